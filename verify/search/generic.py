"""The instances of a claim: those of its families, or else those read off its own statement."""

from collections.abc import Iterator

from verify.numeric.instance import Instance
from verify.search.spaces.space import Space
from verify.terms import chance
from verify.terms.claim import Claim
from verify.terms.classes import Recurrence
from verify.terms.sequences import sequences_in


def _spaces(claim: Claim) -> Iterator[Space]:
    """In the order in which they are searched. Each is loaded only for a claim of its kind."""
    if chance.is_structured(*claim.propositions):
        from verify.search.spaces.chance import Chance

        yield Chance(claim)
        return
    if any(x.sort == "fun real" for x in claim.symbols):
        from verify.search.spaces.real_functions import RealFunctions, real_functions

        yield from [RealFunctions(claim)] if real_functions(claim) else ()
    said = claim.propositions
    defined = {h.symbol for h in claim.hypotheses.values() if isinstance(h, Recurrence)}
    sequences = [a for a in sequences_in(*said) if a in claim.symbols]
    if not defined.issuperset(sequences) and not any(
        x.sort.startswith("law") for x in claim.symbols
    ):
        from verify.search.spaces.sequences import Sequences

        yield Sequences(claim, sequences)
        return
    yield Space(claim)
    if any(x.sort in ("vector", "matrix") for x in claim.symbols):
        from verify.search.spaces.long_vectors import LongVectors

        yield LongVectors(claim)


def instances(claim: Claim) -> Iterator[Instance]:
    """Simplest first. A space gives none if it cannot say what some symbol of the claim is."""
    if not claim.families:
        return (instance for space in _spaces(claim) for instance in space.instances())
    from verify.library.convex.dual_pairs import check_norms  # only a module has families

    built = (instance for family in claim.families for instance in family.instances(claim))
    return (check_norms(claim, instance) for instance in built)
