"""How serious a refutation is, in the words that the terminal, the page and FINDINGS.md share."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from verify.results.finding import Finding, Prose


class Words(NamedTuple):
    noun: str
    meaning: str  # of several
    verdict: str  # of one, for the referee's paragraph


# The most serious first. A claim whose module does not say has none.
SEVERITIES = {
    "error": Words(
        "error", "Each fails on the reading that its authors would defend.", "This is false."
    ),
    None: Words("false statement", "Each is false as it reads.", "This is false."),
    "edge_case": Words(
        "edge case",
        "Each fails only where a few words of hypothesis would exclude it.",
        "This overlooks an edge case, which a few words would exclude.",
    ),
    "artefact": Words(
        "likely conversion artefact",
        "Each fails as it reads in the audited copy, which was probably converted wrongly. The "
        "original may well be right: compare the two before you write to its authors.",
        "That copy was probably converted wrongly, and the original may well be right. "
        "Taken literally, it would not hold.",
    ),
}


def rank(finding: Finding) -> int:
    """A key that puts errors first, and the claims that are not refuted last."""
    refuted = finding.get("verdict") == "refuted"
    return list(SEVERITIES).index(finding.get("severity")) if refuted else len(SEVERITIES)


def _is_part(finding: Finding) -> bool:
    return "erratum" in finding and finding["erratum"]["part"]


def by_erratum(refuted: Iterable[Finding]) -> list[list[Finding]]:
    """Errors first. Claims that show parts of one erratum are together."""
    groups: dict[object, list[Finding]] = {}
    for f in sorted(refuted, key=rank):
        erratum = f.get("erratum")
        key = (f.get("source"), erratum["name"]) if erratum else f["id"]
        groups.setdefault(key, []).append(f)
    return [sorted(group, key=_is_part) for group in groups.values()]


def counts(findings: Iterable[Finding]) -> list[str]:
    """As in `4 errors` and `1 edge case`. They count errata, and not claims."""
    errata = by_erratum(f for f in findings if f.get("severity"))
    found = Counter(SEVERITIES[first["severity"]].noun for first, *_ in errata)
    return [f"{n} {noun}{'s' * (n > 1)}" for noun, n in found.items()]


def qualifiers(finding: Finding) -> list[str]:
    """What goes wherever the verdict does: its severity, and how the claim differs from the
    source's."""
    gravity = [SEVERITIES[finding["severity"]].noun] if "severity" in finding else []
    return gravity + [note["text"] for note in finding.get("notes", ()) if note["kind"] == "caveat"]


def as_text(prose: Prose) -> str:
    return "".join(piece if isinstance(piece, str) else piece["text"] for piece in prose)
