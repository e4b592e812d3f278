"""The instances of a claim: those of its families, or else those read off its own statement."""

from collections.abc import Iterator

from verify.numeric.instance import Instance
from verify.search.spaces.space import Space
from verify.terms.claim import Claim


def _spaces(claim: Claim) -> Iterator[Space]:
    """In the order in which they are searched. Each is loaded only for a claim of its kind."""
    yield Space(claim)
    if any(x.sort in ("vector", "matrix") for x in claim.symbols):
        from verify.search.spaces.long_vectors import LongVectors

        yield LongVectors(claim)


def instances(claim: Claim) -> Iterator[Instance]:
    """Simplest first. A space gives none if it cannot say what some symbol of the claim is."""
    if not claim.families:
        return (instance for space in _spaces(claim) for instance in space.instances())
    return (instance for family in claim.families for instance in family.instances(claim))
