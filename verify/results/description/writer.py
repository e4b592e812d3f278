"""What a description holds, and how a number, a vector or a set is written in it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

from verify.kernel.instances.unfolding import Entries, Unfolding
from verify.kernel.witness import Witness
from verify.numeric.arrays import TooLarge
from verify.results.closed_forms import ROUNDED, plainest, rounded, shortened, size
from verify.results.regions import region
from verify.terms.build import (
    Interval,
    Range,
    Reals,
    Space,
    holds,
    lam,
    member_of,
    named,
    rows,
    vec,
)
from verify.terms.claim import Claim
from verify.terms.entrywise import diagonal, entry, tabulated
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, fresh, substitute, subterms, term, variable

READABLE, MOST_BRANCHES = 60, 4  # operators in a formula that is shown; its min, max and if
WORKED_ON = 3000  # operators in a formula before it is simplified
WIDEST, MOST_ROWS = 9, 6  # columns of a table, and its rows for one function
LONGEST = 40  # entries of a sample or a set
LETTERS = {True: 200, False: 16}  # in a constant that is not rounded, by whether it is to be exact
NUMERIC = ("int", "real", "vector")


@dataclass
class Description:
    """Each row of a table begins with its heading. The first row lists the cases."""

    numbers: list[Term] = field(default_factory=list)  # equations, for vectors too
    formulas: list[Term] = field(default_factory=list)  # equations, for sets and functions
    matrices: dict[Term, list[list[Term]]] = field(default_factory=dict)
    tables: dict[tuple[Term, ...], list[list[Term]]] = field(default_factory=dict)
    omitted: list[Term] = field(default_factory=list)
    meanings: dict[Term, Term] = field(default_factory=dict)  # of the symbols in `formulas`


def equation(name: Term, value: Term) -> Term:
    return named(r"#1 \approx #2" if ROUNDED in value.free else "#1 = #2", value, name, value)


def cell_of(value: Term) -> Term:
    return named(r"\approx #1", value, value) if ROUNDED in value.free else value


def _listed(opener: str, items: Sequence[Term], closer: str) -> Term:
    inside = reduce(lambda rest, item: holds("#1, #2", item, rest), reversed(items))
    return named(f"{opener}#1{closer}", Reals, inside)


def _uses(t: Term, domains: Mapping[Term, Term]) -> Iterator[tuple[Term, Mapping[Term, Term]]]:
    """Each call and each binder in `t`, with the domains of the variables that are bound there."""
    seen, stack = set(), [t]
    while stack:
        if (t := stack.pop()) in seen:
            continue
        seen.add(t)
        if t.op == "apply" or t.op in BINDERS:
            yield t, domains
        if t.op in BINDERS:
            yield from _uses(t.args[2], {**domains, t.args[0]: t.args[1]})
        stack += t.args[1:2] if t.op in BINDERS else t.args[: 1 if t.op == "named" else None]


class Writer:
    def __init__(self, claim: Claim, witness: Witness, exact: bool) -> None:
        given = [h for h in claim.hypotheses.values() if not h.definition]
        given += claim.dropped.values()
        self.said = [claim.conclusion, *claim.also, *(p for h in given for p in h.parts)]
        self.witness, self.letters, self.ev = witness, LETTERS[exact], witness.evaluator()
        members = (p for p in claim.assumptions if p.op == "in" and p.args[0].op == "var")
        self.domains = {p.args[0]: p.args[1] for p in members}
        self.found = Description()
        self.draws: dict[Term, Term] = {}  # with their names
        self.parameters_in_use: list[Term] = []
        self.unfold = Unfolding(self.ev, self.said)

    @cached_property
    def uses(self) -> list[tuple[Term, Mapping[Term, Term]]]:
        return [use for p in self.said for use in _uses(p, self.domains)]

    @cached_property
    def labels(self) -> list[Term]:
        return [t for t in subterms(*self.said) if t.op == "named" and t.data != "#1"]

    def number(self, t: Term) -> Term:
        if size(t) > WORKED_ON:
            raise TooLarge
        return self.short(plainest(t))

    def short(self, t: Term) -> Term:
        """An irrational constant that has no closed form is an unknown between two bounds."""
        lows = {p.args[1]: p.args[0] for p in self.unfold.known if p.args[1] in t.free}
        t = rounded(substitute(t, lows)) if lows else shortened(t, self.letters)
        branches = sum(part.op in ("min", "max", "if") for part in subterms(t))
        if size(t) > READABLE or branches > MOST_BRANCHES:
            raise TooLarge
        return t

    def _entries(self, value: Entries) -> Term:
        """A vector on a line is a number."""
        if not isinstance(value, tuple):
            return self.number(value)
        if isinstance(value[0], tuple):
            return rows(*(vec(*map(self.number, row)) for row in value))
        return vec(*map(self.number, value)) if value[1:] else self.number(value[0])

    def tabulated(self, x: Term) -> Term | None:
        """A long vector or a diagonal matrix, by the formula for its entries."""
        if not any(t.op == "tabulated" for t in self.unfold.arrays):
            return None

        def leaf(u: Term, k: Term) -> Term:
            return u.args[0](k) if u.op == "tabulated" else entry(self.ev.definition(u), k, leaf)

        k, i = self.unfold.unknown("int"), variable("i", "int")
        formula = substitute(self.number(self.unfold(entry(x, k, leaf))), {k: i})
        vector = tabulated(lam(i, formula), term(self.unfold.dimension))
        return diagonal(vector) if x.sort == "matrix" else vector

    def value(self, t: Term, domain: Term | None = None) -> Term:
        if t.sort.startswith(("set ", "law ")):
            return self._set(self.unfold.resolve(t))
        if not t.sort.startswith("sample "):
            return self._entries(self.unfold(t))
        if domain is None or (law := self.unfold.resolve(domain)).op != "sample":
            raise TooLarge
        if (m := self.unfold.whole(law.args[1])) > LONGEST:
            raise TooLarge
        draws = [self.value(t[j]) for j in range(1, m + 1)]
        return _listed("(", draws, ")") if draws[1:] else draws[0]

    def _set(self, t: Term) -> Term:
        match t.op:
            case "interval" | "range":
                return (Interval if t.op == "interval" else Range)(*map(self.value, t.args))
            case "every" | "space":
                d = self.unfold.whole(t.args[0]) if t.args else self.unfold.dimension
                return t if t.sort != "set vector" else Space(d) if d > 1 else Reals
            case "sign" | "signs":
                return Term(t.op, tuple(map(self.value, t.args)))
            case "region":
                member = fresh(member_of(t, "x"), *self.parameters_in_use)
                unknown, names = self.unknown(member)
                g = self.unfold(self.unfold.resolve(t.args[0])(unknown))
                if size(g) > WORKED_ON or any(part.op == "if" for part in subterms(g)):
                    raise TooLarge
                return substitute(self.short(region(g, member, list(names))), names)
        if len(members := self.unfold.members(t)) > LONGEST:
            raise TooLarge
        listed = dict.fromkeys(self.value(member, t) for member in members)
        return _listed(r"\{", list(listed), r"\}")

    def unknown(self, x: Term) -> tuple[Term, dict[Term, Term]]:
        """What a parameter is to the unfolding, and how each unknown in that is written."""
        if x.sort not in NUMERIC:
            self.unfold.unknowns.add(unknown := variable(f"unknown {x.name}", x.sort))
            return unknown, {unknown: x}
        unknown = self.unfold.unknown(x.sort)
        if x.sort != "vector":
            return unknown, {unknown: x}
        if not unknown.args[1:]:
            return unknown, {unknown.args[0]: variable(x.name)}
        return unknown, {part: x[k] for k, part in enumerate(unknown.args, 1)}

    def add(self, cases: tuple[Term, ...], table: list[list[Term]]) -> None:
        """Tables over the same cases become one. That of a law keeps its heading."""
        self.found.tables.setdefault(cases, table[:1]).extend(table[1:])


def rank(x: Term) -> tuple[int, str, str]:
    """Sets and laws come first, since functions are tabled over them."""
    return not x.sort.startswith(("set ", "law ")), x.name.lower(), x.name
