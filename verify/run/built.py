"""A digest of what a claim's families build. It changes when a file that they read does."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from hashlib import sha256

from verify.numeric.instance import Instance
from verify.results.stored import plain
from verify.terms.claim import Claim
from verify.terms.term import Term, skeleton


def instances_digest(claim: Claim) -> str:
    """It covers the forms without each hypothesis, on which the table of needed ones rests."""
    digest = sha256()
    for form in (claim, *map(claim.without, claim.droppable)):
        for family in form.families:
            with suppress(Exception):  # it is for the audit to report a family that raises
                for instance in family.instances(form):
                    digest.update(repr(_content(instance)).encode())
    return digest.hexdigest()


def _content(x: object) -> object:
    """The same in every process: it has no address, and no name of a bound variable."""
    if isinstance(x, Term):
        return skeleton(x)
    if isinstance(x, Instance):
        return _content(vars(x) | {"shape": plain(x.shape)})
    if is_dataclass(x):
        return _content(vars(x))
    if isinstance(x, Mapping):
        return _content(list(x.items()))
    return list(map(_content, x)) if isinstance(x, list | tuple) else x
