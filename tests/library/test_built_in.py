"""What a constructor says it builds in is never false, whichever hypothesis is dropped."""

from dataclasses import replace

import numpy as np
import pytest

from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.run.catalogue import built_in

DRAWS = 40
# One claim for each family: the one with the most hypotheses.
CLAIMS = {
    f.build.__code__: (claim, f)
    for claim in sorted((entry.claim for entry in built_in()), key=lambda c: len(c.given))
    for f in claim.families
}


def broken(claim, instance):
    """The hypotheses that are built in, yet false at a draw that meets all the tested ones."""
    rng = np.random.default_rng(0)
    columns = {x: k.spread(rng.beta(2, 2, DRAWS)) for x, k in instance.knobs.items()}
    knobs = {x: Floats(column, 0 * column) for x, column in columns.items()}
    ev = Evaluator(Floats, knobs, instance.definitions, True)
    said = [p for p in claim.assumptions if all(map(instance.has, p.free))]
    met = np.ones(DRAWS, bool)
    for p in [*instance.provisos, *(p for p in said if p not in instance.built_in)]:
        met &= ev.truth(p).possible
    false = [p for p in said if p in instance.built_in and (met & ~ev.truth(p).possible).any()]
    return [name for name, h in claim.hypotheses.items() if any(p in false for p in h.parts)]


@pytest.mark.parametrize(
    ("claim", "made"), CLAIMS.values(), ids=[f"{c.id}-{f.name}" for c, f in CLAIMS.values()]
)
def test_nothing_built_in_is_false(claim, made):
    strict = made.instance(claim, made.shapes[0])
    assert broken(claim, strict) == []
    for without in map(claim.without, claim.droppable):
        loose = made.instance(without, strict.shape)
        if (loose.knobs, loose.definitions) != (strict.knobs, strict.definitions):
            assert broken(without, loose) == [], list(without.dropped)


@pytest.mark.parametrize("name", ["weak_convexity", "lipschitz", "second_moment"])
def test_a_hint_that_outlives_its_construction_is_caught(name):
    claim = next(e.claim for e in built_in() if e.id == "stability.prox_error")
    (made,) = claim.families
    strict, loose = (made.instance(c, made.shapes[0]) for c in (claim, claim.without(name)))
    assert broken(claim, replace(loose, built_in=strict.built_in)) == [name]
