"""Findings of release 0.1, some of which rest on what is no longer assumed.

That release took the library's definitions as axioms, some of which were theorems. It also took
every mean and supremum of a proof to be finite, and not only those of the statement.
"""

from verify.results.finding import Finding
from verify.terms.claim import Claim

_ALL_FINITE = (
    "Every expectation in the proof exists and is finite.",
    "Every supremum is finite, and its set is not empty.",
)


def _definitions(finding: Finding) -> set[str]:
    """Those that were axioms, in the claim and in the claims that it cites."""
    evidence = finding["evidence"]
    claims = [evidence["claim"], *(cited["claim"] for cited in evidence["cited"].values())]
    return {name for c in claims for name, row in c["given"].items() if "needs" in row}


def _finiteness(finding: Finding) -> set[str]:
    return {row["name"] for row in finding["trusted"] if row["words"] in _ALL_FINITE}


def had_axioms(finding: Finding) -> bool:
    return bool(_definitions(finding) or _finiteness(finding))


def trusted_definitions(finding: Finding) -> set[str]:
    return _definitions(finding).intersection(finding["trusts"])


def withdrawn(finding: Finding, then: Claim, today: Claim | None) -> list[str]:
    """The names of what its proof trusted, and today's claim does not have as a hypothesis."""
    kept = {name for name, _ in _parts(then).items() & _parts(today).items()} if today else set()
    return sorted(_finiteness(finding) | trusted_definitions(finding) - kept)


def _parts(claim: Claim) -> dict[str, object]:
    return {name: h.parts for name, h in claim.hypotheses.items()}


def differ_in_definitions(then: Claim, today: Claim) -> bool:
    """Whether they are otherwise one statement."""

    def rest(claim: Claim) -> tuple[object, ...]:
        stated = {name: _parts(claim)[name] for name in claim.droppable}
        return claim.conclusion, tuple(claim.also), claim.trivial, stated, list(claim.dropped)

    return rest(then) == rest(today)
