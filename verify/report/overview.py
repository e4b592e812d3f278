"""What a set of findings says as a whole. The page and FINDINGS.md both word it from here."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from verify.report.numbers import below, upper
from verify.results import severity
from verify.results.errata import Wording, differences
from verify.results.finding import Finding, Given, Needed, Prose, Results, SourceRecord, given_in
from verify.results.reasons import result_name, variant
from verify.results.severity import SEVERITIES

VERDICTS = ("proved", "refuted", "supported", "undecided")
STANDINGS = {
    "error": "false as stated",
    "edge_case": "false in an edge case",
    "artefact": "probably converted wrongly",
    "open": "not proved",
}


def _decimal(end: str | None) -> Decimal | None:
    return None if end is None else Decimal(end)


@dataclass(frozen=True, eq=False)
class ClaimView:
    """A finding, with what the report works out from it."""

    data: Finding

    if not TYPE_CHECKING:  # for the templates; Python code reads `data`, whose fields are typed

        def __getattr__(self, field: str) -> object:
            """A field of the finding, or None where it has none."""
            if field.startswith("_") or field == "data":
                raise AttributeError(field)
            return self.data.get(field)

    @property
    def id(self) -> str:
        return self.data["id"]

    @property
    def result(self) -> str:
        return self.data.get("result", "")

    @property
    def title(self) -> str:
        return self.data.get("title", "")

    @property
    def rests_on(self) -> list[str]:
        return self.data.get("rests_on") or []

    @property
    def verdict(self) -> str:
        return str(self.data["verdict"]) if self.data.get("verdict") in VERDICTS else "undecided"

    @property
    def name(self) -> str:
        return result_name(str(self.id), self.result)

    @property
    def anchor(self) -> str:
        """One to one, and safe in an address. The page's own anchors have a lone hyphen."""
        return re.sub(r"[^\w.]", lambda c: f"-{ord(c[0]):x}-", self.id, flags=re.ASCII)

    @property
    def change(self) -> str:
        """How the claim was changed for this run, in words. Empty if it was not."""
        if not (changes := self.data.get("changes")):
            return ""
        bound = [f"with the bound {changes['bound']}"] if changes.get("bound") else []
        without = [f"without {', '.join(changes['without'])}"] if changes.get("without") else []
        return " and ".join([*bound, *without])

    @property
    def variant(self) -> str:
        """`corrected` or `improved`, for a form that the audit proposes."""
        return variant(str(self.id))

    @property
    def as_printed(self) -> bool:
        """Whether this is a statement of an audited text, so that its faults are the text's."""
        return not (self.change or self.variant or self.data.get("echo"))

    @property
    def low(self) -> Decimal | None:
        return _decimal(self.data["ratio"]["low"]) if self.data.get("ratio") else None

    @property
    def high(self) -> Decimal | None:
        return _decimal(self.data["ratio"]["high"]) if self.data.get("ratio") else None

    @property
    def factor(self) -> str:
        """A number below 1 by which the bound is proved to bear multiplying, or nothing."""
        loose = self.verdict == "proved" and self.high is not None and self.high < 1
        return upper(str(self.data["ratio"]["high"])) if loose else ""

    @property
    def vacuous(self) -> bool:
        """Whether the bound says nothing on the worst instance, like a probability of 1."""
        statement, worst = self.data.get("statement"), self.data.get("worst")
        trivial = statement and statement.get("trivial")
        return bool(trivial and worst and not below(worst["bound"], str(trivial), 20))

    @property
    def has_no_instance(self) -> bool:
        """Whether the claim is proved, but no instance is known to meet its hypotheses."""
        return self.verdict == "proved" and "statement" in self.data and not self.data.get("worst")

    @property
    def unsettled(self) -> bool:
        """Whether the bound is proved, and the worst instance found stays well short of it."""
        if self.verdict != "proved" or self.low is None or self.high is None:
            return False
        return self.low < self.high * Decimal("0.99")

    def need(self, hypothesis: str) -> Needed | None:
        return next((n for n in self.data.get("needed") or () if n["name"] == hypothesis), None)

    def given(self, *kinds: str) -> list[Given]:
        return [h for h in given_in(self.data) if h["kind"] in kinds]

    @property
    def qualifier(self) -> str:
        return ", ".join(severity.qualifiers(self.data))

    @property
    def wording(self) -> Wording:
        statement = self.data.get("statement")
        return Wording(statement["parts"] if statement else [], given_in(self.data))

    def remarks(self, *kinds: str) -> list[str]:
        return [note["text"] for note in self.data.get("notes") or () if note["kind"] in kinds]


class Overview:
    def __init__(self, results: Results) -> None:
        self.findings = [ClaimView(entry) for entry in results["claims"]]
        self.sources = results.get("sources") or []
        self.by_id = {f.id: f for f in self.findings}
        self.counts = Counter(f.verdict for f in self.findings)
        self.changed = [f for f in self.findings if f.change]
        self.printed = [f for f in self.findings if f.as_printed]
        self.by_severity: dict[str | None, list[list[ClaimView]]] = defaultdict(list)
        for claims in severity.by_erratum(f.data for f in self.printed if f.verdict == "refuted"):
            views = [self.by_id[f["id"]] for f in claims]
            self.by_severity[claims[0].get("severity")].append(views)
        self.errata = [f for errata in self.by_severity.values() for fs in errata for f in fs]
        self.open = [f for f in self.findings if f.verdict in ("supported", "undecided")]
        self.users: dict[str, list[ClaimView]] = defaultdict(list)
        for f in self.findings:
            for name in f.rests_on:
                self.users[name].append(f)

    def form(self, f: ClaimView, variant: str) -> ClaimView | None:
        """The corrected or the improved form of a claim, if this run has it unchanged."""
        told = f.data.get("erratum") if variant == "corrected" else None
        other = self.by_id.get(told["corrected"] if told else f"{f.id}.{variant}")
        return other if other and not (other.change or f.change) else None

    def lead(self, f: ClaimView) -> ClaimView:
        """The first claim of the erratum to which this one belongs."""
        return next(fs[0] for errata in self.by_severity.values() for fs in errata if f in fs)

    def changes(self, f: ClaimView, other: ClaimView | None) -> list[Prose]:
        """Every way in which a corrected or an improved form differs from the claim."""
        if "erratum" in f.data:
            return f.data["erratum"]["changes"]
        return list(differences(f.wording, other.wording)) if other else []

    def stronger(self, f: ClaimView) -> ClaimView | None:
        better = self.form(f, "improved")
        return better if better and better.verdict == "proved" else None

    def dependants(self, f: ClaimView | None) -> list[ClaimView]:
        """The results that rest on this one, directly or not."""
        found = dict.fromkeys(self.users.get(f.id, ()) if f else ())
        queue = list(found)
        for user in queue:
            fresh = [other for other in self.users.get(user.id, ()) if other not in found]
            found.update(dict.fromkeys(fresh))
            queue += fresh
        return queue

    @cached_property
    def _mended(self) -> set[ClaimView]:
        """An edge case's correction is a tacit hypothesis, which is reported as such."""
        errors = (f for f in self.errata if f.data.get("severity") != "edge_case")
        return {user for f in errors for user in self.dependants(self.form(f, "corrected"))}

    def fate(self, f: ClaimView) -> str:
        """What becomes of a conclusion, in words that follow its name."""
        if f.verdict == "refuted":
            mended = self.form(f, "corrected")
            failure = {
                "edge_case": "false in an edge case",
                "artefact": "probably converted wrongly in the audited copy",
            }.get(f.data.get("severity", ""), "false as it reads")
            return failure + {
                "proved": ", and proved once corrected",
                "supported": "; a corrected form has no known counterexample, but is not proved",
            }.get(mended.verdict if mended else "", "")
        if f.verdict != "proved":
            return "not proved" + {"supported": ", with no counterexample found"}.get(f.verdict, "")
        provisos = severity.qualifiers(f.data) + ["in its corrected form"] * (
            f.variant == "corrected"
        )
        provisos += ["given what it assumes tacitly"] * bool(f.given("tacit"))
        provisos += ["by way of a corrected result"] * (f in self._mended)
        read = any(note["kind"] in ("reading", "artefact") for note in f.data.get("notes") or ())
        provisos += ["on the reading that its notes give"] * read
        return " ".join(["proved", ", ".join(provisos) or "as it reads"])

    def main(self, source: SourceRecord) -> list[ClaimView]:
        found = (self.by_id.get(name) for name in source.get("main", ()))
        return [f for f in found if f and not f.change]

    def standing(self, source: SourceRecord) -> dict[str, list[ClaimView]]:
        """A source's main conclusions by where they stand, the worst first."""

        def where(f: ClaimView) -> str:
            if f.verdict == "refuted":
                return STANDINGS[f.data.get("severity", "error")]
            return STANDINGS["open"] if f.verdict != "proved" else f"proved {f.qualifier}".strip()

        found = self._gathered((where(f), f) for f in self.main(source))
        proved = sorted(found.keys() - STANDINGS.values(), key=lambda words: (-len(words), words))
        return {words: found[words] for words in (*STANDINGS.values(), *proved) if words in found}

    @property
    def headline(self) -> dict[str, list[ClaimView]]:
        main = [f for source in self.sources for f in self.main(source) if f.verdict != "refuted"]
        errata = {
            f"{SEVERITIES[gravity].noun.capitalize()}s": [f for claims in errata for f in claims]
            for gravity, errata in self.by_severity.items()
        }
        return errata | {"Main conclusions": main}

    @property
    def by_source(self) -> dict[str, list[ClaimView]]:
        return self._gathered((f.data.get("source") or "", f) for f in self.findings)

    def _gathered(self, pairs: Iterator[tuple[str, ClaimView]]) -> dict[str, list[ClaimView]]:
        shared: dict[str, list[ClaimView]] = defaultdict(list)
        for words, f in pairs:
            shared[words].append(f)
        return dict(shared)

    def notes(self, kind: str) -> dict[str, list[ClaimView]]:
        """Each note of this kind on the audited text, with the claims that carry it."""
        told = set(self.errata if kind == "slip" else ())  # there the statement does not stand
        unchanged = (f for f in self.findings if not f.change and f not in told)
        return self._gathered((text, f) for f in unchanged for text in f.remarks(kind))

    @cached_property
    def tacit(self) -> list[tuple[Given, list[ClaimView]]]:
        """Each hypothesis that the text leaves unsaid, with the claims that have it."""
        found = [
            (repr((h["words"], h["says"])), h, f) for f in self.printed for h in f.given("tacit")
        ]
        first = {key: h for key, h, _ in reversed(found)}
        shared = self._gathered((key, f) for key, _, f in found)
        return [(first[key], claims) for key, claims in shared.items()]

    def tightness(self, f: ClaimView) -> str:
        """For a proved bound: `sharp`, `loose`, or nothing where that is open."""
        if f.verdict != "proved":
            return ""
        if f.factor or self.stronger(f):
            return "loose"
        return "sharp" if f.data.get("sharp") and not f.vacuous else ""

    @cached_property
    def kinds(self) -> dict[str, list[ClaimView]]:
        """The claims that each of the page's filters shows."""
        return {
            kind: [f for f in self.findings if kind in (f.verdict, self.tightness(f))]
            for kind in (*VERDICTS, "sharp", "loose")
        }

    def bounds(self, tightness: str) -> list[ClaimView]:
        return [f for f in self.printed if self.tightness(f) == tightness]

    @cached_property
    def tally(self) -> str:
        """As in `12 claims: 9 proved, 2 refuted and 1 supported`."""
        parts = [f"{self.counts[v]:,} {v}" for v in VERDICTS if self.counts[v]]
        return counted(len(self.findings), "claim") + ": " * bool(parts) + listed(parts)


def counted(n: int, noun: str, plural: str = "") -> str:
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
