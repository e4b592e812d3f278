from functools import cache

import pytest

from verify import Claim, Options, audit
from verify.numeric.instance import Family
from verify.text.expression import with_bound


@cache
def _quickly(claim, bound=None, seed=0):
    return audit(claim if bound is None else with_bound(claim, bound), Options(seed, "quick"))


@pytest.fixture
def quickly():
    return _quickly


@pytest.fixture
def pinned():
    """A claim on one instance, which gives each symbol a meaning."""

    def claim(left, printed, meanings, **more):
        def build(instance):
            instance.real("spare", 0, 1)
            for symbol, meaning in meanings.items():
                instance.define(symbol, meaning)

        more = {"id": "pinned", "families": [Family("pinned", build)], **more}
        return Claim(left=left, printed=printed, **more)

    return claim
