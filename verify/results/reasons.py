"""The reasons of a finding's lines in a reader's words, for the page and for the terminal.

A certificate gives a line's reason by the name of a hypothesis, a lemma or a claim, or in a few
words that spell symbols as they are typed. The finding holds the words behind each name.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

from verify.results.finding import Finding, Ledger, Slack, given_in
from verify.terms.labels import symbol

_NAME = re.compile(r"(?<![\w.'])([^\W\d]\w*'*)(?:\[(\w'*)\])?")


class Reason(NamedTuple):
    words: str
    kind: Literal["hypothesis", "claim", "lemma", "step"] = "step"
    name: str = ""  # of what it cites


def variant(claim: str) -> str:
    """`corrected` or `improved`, for the id of a form that the audit proposes."""
    stem, _, last = claim.rpartition(".")
    return last if stem and last in ("corrected", "improved") else ""


def result_name(claim: str, result: str | None) -> str:
    """What a reader calls a claim: `Theorem 4.5, corrected`, or its id if it cites nothing."""
    unsaid = result and variant(claim) not in result
    return f"{result}, {variant(claim)}" if unsaid else result or claim


def _first_sentence(words: str) -> str:
    return re.split(r"(?<=[^.\s]{2}|\s\w)\.\s+(?=[A-Z])", words, maxsplit=1)[0].removesuffix(".")


class Reasons:
    def __init__(self, finding: Finding) -> None:
        self.finding = finding
        self.given = {h["name"]: h for h in given_in(finding)}

    @cached_property
    def marks(self) -> dict[str, str]:
        """The hypotheses are H1, H2 and so on, and the definitions Def. 1, Def. 2."""
        definitions = [name for name, h in self.given.items() if h["kind"] == "definition"]
        hypotheses = [name for name in self.given if name not in definitions]
        groups = {"H": hypotheses, "Def. ": definitions}
        return {n: f"{c}{k}" for c, names in groups.items() for k, n in enumerate(names, 1)}

    @cached_property
    def _variables(self) -> set[str]:
        evidence = self.finding.get("evidence")
        parts = (evidence.get("claim"), evidence.get("certificate")) if evidence else ()
        return {row[2][0] for part in parts if part for row in part["terms"] if row[0] == "var"}

    def in_symbols(self, words: str) -> str:
        """`rhobar` as ρ̄ and `eps[i]` as ε_i, where these are variables of the claim."""

        def spelt(found: re.Match[str]) -> str:
            if found[1] not in self._variables:
                return found[0]
            return (symbol(found[1]) + f"_{found[2]}" * bool(found[2])).replace("'", "′")

        return _NAME.sub(spelt, words)

    def in_words(self, reason: str) -> str:
        """The reason for a verdict, with what a hypothesis says beside its name."""

        def spelt(found: re.Match[str]) -> str:
            if (h := self.given.get(found[1])) is None:
                return found[0]
            words = _first_sentence(h["words"]) or " and ".join(p["text"] for p in h["says"])
            return f"{found[0]} ({words:.200})"

        return re.sub(r"the hypothesis (\S+)$", spelt, reason)

    def of(self, why: str) -> Reason:
        lemmas = {t["name"]: t for t in self.finding.get("trusted") or () if t["kind"] == "lemma"}
        is_claim = why in (self.finding.get("rests_on") or ())
        if (why in self.given) + (why in lemmas) + is_claim != 1:  # no name, or one of two things
            return Reason(self.in_symbols(why))
        if why in lemmas:
            return Reason(lemmas[why]["words"] or why, "lemma", why)
        if is_claim:
            cited = self.finding.get("citations", {}).get(why)
            words = [result_name(why, cited["result"]), cited["title"]] if cited else [why]
            return Reason(": ".join(filter(None, words)), "claim", why)
        words = [self.marks[why], _first_sentence(self.given[why]["words"])]
        return Reason(": ".join(filter(None, words)), "hypothesis", why)

    def of_slack(self, row: Slack) -> Reason:
        """For a row of the ledger, which may name further lines that share it."""
        why, shared, others = row["why"].partition(", with line ")
        reason = self.of(why)
        return Reason(reason.words + shared + others, reason.kind, reason.name)


def losses(ledger: Ledger, rounded: Callable[[str], str] = str) -> str:
    """As in `Each of these 2 steps loses a factor 2.`, or nothing if there is no one factor."""
    rows = ledger["rows"]
    factors = {row.get("factor") if row["line"] else None for row in rows}
    if len(factors) != 1 or (factor := factors.pop()) is None or factor == "1":
        return ""
    steps = f"Each of these {len(rows)} steps" if rows[1:] else "This one step"
    return f"{steps} loses a factor {rounded(factor)}."
