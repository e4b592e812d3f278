"""A claim, written once as terms for both halves of the audit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from enum import StrEnum
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, Literal

from verify.errors import BadInput
from verify.terms.build import eq
from verify.terms.chance import is_random
from verify.terms.definitions import missing_definitions
from verify.terms.linear import dim, dimension_of
from verify.terms.properties import FINITE, has_dimension
from verify.terms.sorts import fits
from verify.terms.term import Like, Term, skeleton, subterms, term

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.numeric.instance import Family
    from verify.prove.proof import Proof


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    SUPPORTED = "supported"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Hypothesis:
    """Propositions under one name. A tacit one is needed by the text, which does not state it.

    A definition says what a symbol is. It is shown apart and cannot be dropped, and is otherwise
    a hypothesis like any other.
    """

    parts: tuple[Term, ...]
    words: str = ""
    tacit: bool = False
    definition: bool = False


Given = Mapping[str, Term | Hypothesis]


def stated(words: str, *parts: Term) -> Hypothesis:
    return Hypothesis(parts, words)


def tacit(*parts: Term, words: str = "") -> Hypothesis:
    return Hypothesis(parts, words, tacit=True)


def defining(words: str, *parts: Term) -> Hypothesis:
    return Hypothesis(parts, words, definition=True)


def dimension(d: Like) -> Hypothesis:
    return defining(f"All vectors and matrices have the dimension {d}.", has_dimension(d))


def labelled(given: Mapping[str, Hypothesis], **labels: str) -> dict[str, Hypothesis]:
    """Hypotheses of the library, each with the label that a paper has for it, if any."""
    return {
        name: replace(h, words=f"{labels[name]}: {h.words}") if name in labels else h
        for name, h in given.items()
    }


@dataclass(frozen=True)
class Note:
    """A remark on the audited text that no verdict captures.

    A `slip` is in a proof whose statement survives. An `artefact` likely comes from the text's
    conversion. A `reading` says how the text was understood. An `effect` says what else an
    error touches. A `caveat` is a few words on how the claim differs from the text's, such as
    "with a factor log d", which follow the verdict wherever that is shown.
    """

    kind: Literal["slip", "artefact", "reading", "effect", "caveat", "remark"]
    text: str


CONCLUSION = "the conclusion"


class Change:
    """One change that a correction makes, in words. It `covers` the hypotheses of these names, and
    the `CONCLUSION` if that is among them."""

    def __init__(self, words: str, *covers: str) -> None:
        self.words, self.covers = words, covers


@dataclass(frozen=True, kw_only=True)
class Erratum:
    """What an author is told of a refuted claim. What stands between dollar signs is LaTeX.

    An `error` fails on the reading that its authors would defend, and an `edge_case` only where a
    few words of hypothesis would exclude it. An `artefact` likely comes from the text's conversion.
    """

    severity: Literal["error", "edge_case", "artefact"]
    printed: str  # the statement, as its source has it
    why: str
    corrected: Claim
    changes: Sequence[Change] = ()
    shows: str = ""  # what a counterexample to this claim shows, and what it does not
    example: str = ""  # one that is worked by hand, for FINDINGS.md, which no search may change
    effect: str = ""
    hidden: Sequence[str] = ()  # symbols of the encoding, which the instance need not show
    name: str = ""  # if not the result that the claim cites
    part: bool = False  # whether the claim shows only a part, and another of this name the rest

    def __post_init__(self) -> None:
        if self.severity not in ("error", "edge_case", "artefact"):
            raise BadInput(f"a severity is error, edge_case or artefact, not {self.severity!r}")


@dataclass(frozen=True)
class Doubt:
    """A name of a pasted claim may mean something narrower than was read. A proof covers that, but
    a counterexample may not. One that meets `unless` does."""

    symbol: Term
    question: str
    unless: Term | None = None


def suggestion(typed: str, known: Iterable[str]) -> str:
    close = get_close_matches(typed, list(known), n=1, cutoff=0.5)
    return f"; did you mean {close[0]}?" if close else ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Claim:
    """Under `given`: `left <= printed` (or `<`, if `strict`), and each proposition in `also`.

    `proof` never sees `printed`. It returns a fact `left <= bound`, then one for each of `also`.
    """

    id: str
    left: Term
    printed: Like
    cites: str = ""
    title: str = ""
    given: Given = field(default_factory=dict)
    strict: bool = False
    also: Sequence[Term] = ()
    proof: Callable[[Proof], Fact | Sequence[Fact]] | None = None
    families: Sequence[Family] = ()
    expect: str = Verdict.PROVED
    notes: Sequence[Note] = ()
    erratum: Erratum | None = None  # shown if it is refuted
    trivial: int | None = None  # a bound this high says nothing: 1, if `left` is a probability
    dropped: Mapping[str, Hypothesis] = field(default_factory=dict)  # by `without`
    formula: str = ""  # the bound that was typed in place of the printed one
    echo: str = ""  # for a claim from text: how it was understood
    sharpen: Term | None = None  # a constant whose best value is wanted
    potential: Term | None = None  # a hint, never assumed: a `lam` of the index that does not rise
    doubts: Sequence[Doubt] = ()  # one that is left is asked in place of a refutation

    def __post_init__(self) -> None:
        object.__setattr__(self, "left", term(self.left))
        if not all(isinstance(words, str) for words in (self.id, self.cites, self.title)):
            raise BadInput(f"{self.id}: id, cites and title are strings")
        if not all(hasattr(family, "instances") for family in self.families):
            raise BadInput(f"{self.id}: a family is a function under @family()")
        if self.conclusion.sort != "prop" or self.expect not in (*Verdict, "holds"):
            raise BadInput(f"{self.id}: expect is one of {', '.join(Verdict)} or holds")
        for name, h in [*self.hypotheses.items(), ("also", Hypothesis(tuple(self.also)))]:
            if not all(isinstance(p, Term) and p.sort == "prop" for p in h.parts):
                raise BadInput(f"{self.id}: {name} is no proposition; an equation is eq(a, b)")
        if self.potential is not None and getattr(self.potential, "op", "") != "lam":
            raise BadInput(f"{self.id}: the potential is lam(k, …), a function of the index")
        if dim in self.symbols and dimension_of(self.assumptions) is None:
            self._add("dimension", dimension(dim))
        for name, p in missing_definitions(self.propositions):
            self._add(name, defining("", p))
        for random in filter(is_random, self.propositions):
            advice = "take its `randomness.mean`, or say that it holds `randomness.surely`"
            raise BadInput(f"{self.id}: `{random}` is random: {advice}")
        if any((t.op, t.data) == ("holds", FINITE) for t in subterms(*self.also)):
            why = "a statement's means and suprema are taken to be finite"
            raise BadInput(f"{self.id}: `finite(…)` cannot be claimed, since {why}; bound it")
        if len({len(t.args) for t in subterms(*self.propositions) if t.op == "rows"}) > 1:
            raise BadInput(f"{self.id}: its matrices differ in size, but a claim has one dimension")
        names = [v.name for v in self.symbols]
        if twice := {name for name in names if names.count(name) > 1}:
            raise BadInput(f"{self.id}: two variables of different sorts are named {min(twice)}")

    def _add(self, name: str, definition: Hypothesis) -> None:
        name += "'" * (name in self.given)
        object.__setattr__(self, "given", {**self.given, name: definition})

    @property
    def bound(self) -> Term:
        return term(self.printed)

    @property
    def conclusion(self) -> Term:
        return self.left < self.bound if self.strict else self.left <= self.bound

    @property
    def hypotheses(self) -> dict[str, Hypothesis]:
        """Everything in `given`, definitions too."""
        return {
            name: h if isinstance(h, Hypothesis) else Hypothesis((h,))
            for name, h in self.given.items()
        }

    @property
    def droppable(self) -> list[str]:
        return [name for name, h in self.hypotheses.items() if not h.definition]

    @property
    def assumptions(self) -> list[Term]:
        return [p for h in self.hypotheses.values() for p in h.parts]

    @property
    def propositions(self) -> list[Term]:
        return [self.conclusion, *self.also, *self.assumptions]

    @cached_property
    def has_matrices(self) -> bool:
        return any(t.sort == "matrix" for t in subterms(*self.propositions))

    @property
    def symbols(self) -> list[Term]:
        terms = self.propositions
        terms += [p for h in self.dropped.values() for p in h.parts]
        return sorted(frozenset().union(*(t.free for t in terms)), key=lambda v: v.data)

    @property
    def parameters(self) -> dict[str, Term]:
        """The symbols that are numbers."""
        return {v.name: v for v in self.symbols if fits(v.sort, "real")}

    @property
    def fingerprint(self) -> str:
        """Changes when the statement does."""
        given = [(name, [skeleton(p) for p in h.parts]) for name, h in self.hypotheses.items()]
        said = [skeleton(p) for p in (self.conclusion, *self.also)]
        return blake2b(repr((said, sorted(given))).encode(), digest_size=12).hexdigest()

    def expects(self, verdict: str) -> bool:
        """A proof is more than support, so a file keeps passing as the provers grow."""
        if self.expect in ("holds", Verdict.SUPPORTED):
            return verdict in (Verdict.PROVED, Verdict.SUPPORTED)
        return verdict == self.expect

    def without(self, name: str) -> Claim:
        if name not in self.droppable:
            hint = suggestion(name, self.droppable) or f"; it has {', '.join(self.droppable)}"
            raise BadInput(f"{self.id} has no hypothesis {name!r}{hint}")
        given = {other: h for other, h in self.given.items() if other != name}
        dropped = {**self.dropped, name: self.hypotheses[name]}
        return replace(self, given=given, dropped=dropped, expect=Verdict.PROVED, erratum=None)


def fixing(claim: Claim, values: Mapping[Term, Like]) -> Claim:
    """The claim at these values of its parameters."""
    equations = {f"{x} = {term(value)}": eq(x, value) for x, value in values.items()}
    return replace(claim, given={**equations, **claim.given}) if values else claim
