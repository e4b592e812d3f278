"""An instance as a person would write it down: numbers, intervals, matrices, formulas, and a table
for each finite law. The kernel's unfolding writes each symbol out, so no knob is left in it."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

from verify.kernel.instances.unfolding import UNDEFINED, Entries, Unfolding
from verify.kernel.rejection import Unworkable
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.draws import draws_in, is_drawn
from verify.numeric.tables import is_table
from verify.results.closed_forms import ROUNDED, plainest, rounded, shortened, size
from verify.results.draws import random_terms
from verify.results.notation import variable_behind
from verify.results.regions import region
from verify.results.tables import Checked
from verify.terms.build import (
    Interval,
    Pr,
    Range,
    Reals,
    Space,
    eq,
    function,
    holds,
    lam,
    member_of,
    named,
    rows,
    unnamed,
    vec,
)
from verify.terms.chance import outcome
from verify.terms.claim import Claim
from verify.terms.draws import DRAWS
from verify.terms.entrywise import diagonal, entry, tabulated
from verify.terms.sequences import starts_with_list
from verify.terms.sorts import BINDERS, element
from verify.terms.term import Term, fresh, replace, substitute, subterms, term, variable

READABLE, MOST_BRANCHES = 60, 4  # operators in a formula that is shown; its min, max and if
WORKED_ON = 3000  # operators in a formula before it is simplified
WIDEST, MOST_ROWS = 9, 6  # columns of a table, and its rows for one function
LONGEST = 40  # entries of a sample or a set
FIRST_TERMS = 4  # of a sequence that goes on by a formula
LETTERS = {True: 200, False: 16}  # in a constant that is not rounded, by whether it is to be exact
_NUMERIC = ("int", "real", "vector")
_PROBABILITY = holds("probability")

Parameter = tuple[Term, Term | None]  # of a function, with the set over which the claim takes it


class _Argument(NamedTuple):
    value: Term
    shown: Term
    domain: Term


Case = dict[Term, _Argument]  # by parameter


@dataclass
class Description:
    """Each row of a table begins with its heading. The first row lists the cases."""

    numbers: list[Term] = field(default_factory=list)  # equations, for vectors too
    formulas: list[Term] = field(default_factory=list)  # equations, for sets and functions
    matrices: dict[Term, list[list[Term]]] = field(default_factory=dict)
    tables: dict[tuple[Term, ...], list[list[Term]]] = field(default_factory=dict)
    omitted: list[Term] = field(default_factory=list)
    meanings: dict[Term, Term] = field(default_factory=dict)  # of the symbols in `formulas`


def _equation(name: Term, value: Term) -> Term:
    return named(r"#1 \approx #2" if ROUNDED in value.free else "#1 = #2", value, name, value)


def _cell(value: Term) -> Term:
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


def _domain(t: Term, domains: Mapping[Term, Term]) -> Term | None:
    """Of a variable, or of a draw in a sample."""
    if t.op == "at" and (law := domains.get(t.args[0], t)).op == "sample":
        return law.args[0](t.args[1])
    return domains.get(t)


class _Writer:
    def __init__(self, claim: Claim, witness: Witness, exact: bool) -> None:
        given = [h for h in claim.hypotheses.values() if not h.definition]
        given += claim.dropped.values()
        self.said = [claim.conclusion, *claim.also, *(p for h in given for p in h.parts)]
        self.witness, self.letters, self.ev = witness, LETTERS[exact], witness.evaluator()
        members = (p for p in claim.assumptions if p.op == "in" and p.args[0].op == "var")
        self.domains = {p.args[0]: p.args[1] for p in members}
        self.found = Description()
        self._draws: dict[Term, Term] = {}  # with their names
        self._parameters_in_use: list[Term] = []
        self.unfold = Unfolding(self.ev, self.said)

    @cached_property
    def uses(self) -> list[tuple[Term, Mapping[Term, Term]]]:
        return [use for p in self.said for use in _uses(p, self.domains)]

    @cached_property
    def labels(self) -> list[Term]:
        return [t for t in subterms(*self.said) if t.op == "named" and t.data != "#1"]

    def describe(self, x: Term) -> None:
        """Raises TooLarge, and adds nothing, if the symbol cannot be written in a few lines."""
        meaning = self.witness.instance.definitions.get(x, x)
        self.unfold, self._parameters_in_use = Unfolding(self.ev, self.said), []
        if meaning is DRAWS:
            return
        if meaning.op == "lam" and meaning.args[-2] is outcome and is_drawn(self.ev.definitions):
            for name, body in random_terms(x, self.witness.instance):
                self._random(name, body)
        elif starts_with_list(meaning):
            self._sequence(x, meaning)
        elif x.sort.startswith("fun "):
            self._function(x)
        elif x.sort.startswith("law ") and self.unfold.resolve(x).op == "law":
            self._add(*self._law(x, x))
        elif x.sort in ("vector", "matrix") and (long := self._tabulated(x)) is not None:
            self.found.formulas.append(_equation(x, long))
            self.found.meanings[x] = long
        elif x.sort == "matrix":
            self.found.matrices[x] = [[_cell(self._number(e)) for e in r] for r in self.unfold(x)]
        else:
            value = self._value(x, self.domains.get(x))
            is_set = x.sort.startswith(("set ", "law "))
            (self.found.formulas if is_set else self.found.numbers).append(_equation(x, value))
            self.found.meanings |= {x: value} if is_set else {}

    # Values

    def _number(self, t: Term) -> Term:
        if size(t) > WORKED_ON:
            raise TooLarge
        return self._short(plainest(t))

    def _short(self, t: Term) -> Term:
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
            return self._number(value)
        if isinstance(value[0], tuple):
            return rows(*(vec(*map(self._number, row)) for row in value))
        return vec(*map(self._number, value)) if value[1:] else self._number(value[0])

    def _tabulated(self, x: Term) -> Term | None:
        """A long vector or a diagonal matrix, by the formula for its entries."""
        if not any(t.op == "tabulated" for t in self.unfold.arrays):
            return None

        def leaf(u: Term, k: Term) -> Term:
            return u.args[0](k) if u.op == "tabulated" else entry(self.ev.definition(u), k, leaf)

        k, i = self.unfold.unknown("int"), variable("i", "int")
        formula = substitute(self._number(self.unfold(entry(x, k, leaf))), {k: i})
        vector = tabulated(lam(i, formula), term(self.unfold.dimension))
        return diagonal(vector) if x.sort == "matrix" else vector

    def _value(self, t: Term, domain: Term | None = None) -> Term:
        if t.sort.startswith(("set ", "law ")):
            return self._set(self.unfold.resolve(t))
        if not t.sort.startswith("sample "):
            return self._entries(self.unfold(t))
        if domain is None or (law := self.unfold.resolve(domain)).op != "sample":
            raise TooLarge
        if (m := self.unfold.whole(law.args[1])) > LONGEST:
            raise TooLarge
        draws = [self._value(t[j]) for j in range(1, m + 1)]
        return _listed("(", draws, ")") if draws[1:] else draws[0]

    def _set(self, t: Term) -> Term:
        match t.op:
            case "interval" | "range":
                return (Interval if t.op == "interval" else Range)(*map(self._value, t.args))
            case "every" | "space":
                d = self.unfold.whole(t.args[0]) if t.args else self.unfold.dimension
                return t if t.sort != "set vector" else Space(d) if d > 1 else Reals
            case "sign" | "signs":
                return Term(t.op, tuple(map(self._value, t.args)))
            case "region":
                member = fresh(member_of(t, "x"), *self._parameters_in_use)
                unknown, names = self._unknown(member)
                g = self.unfold(self.unfold.resolve(t.args[0])(unknown))
                if size(g) > WORKED_ON or any(part.op == "if" for part in subterms(g)):
                    raise TooLarge
                return substitute(self._short(region(g, member, list(names))), names)
        if len(members := self.unfold.members(t)) > LONGEST:
            raise TooLarge
        listed = dict.fromkeys(self._value(member, t) for member in members)
        return _listed(r"\{", list(listed), r"\}")

    def _unknown(self, x: Term) -> tuple[Term, dict[Term, Term]]:
        """What a parameter is to the unfolding, and how each unknown in that is written."""
        if x.sort not in _NUMERIC:
            self.unfold.unknowns.add(unknown := variable(f"unknown {x.name}", x.sort))
            return unknown, {unknown: x}
        unknown = self.unfold.unknown(x.sort)
        if x.sort != "vector":
            return unknown, {unknown: x}
        if not unknown.args[1:]:
            return unknown, {unknown.args[0]: variable(x.name)}
        return unknown, {part: x[k] for k, part in enumerate(unknown.args, 1)}

    # Laws and sequences

    def _add(self, cases: tuple[Term, ...], table: list[list[Term]]) -> None:
        """Tables over the same cases become one. That of a law keeps its heading."""
        self.found.tables.setdefault(cases, table[:1]).extend(table[1:])

    def _law(self, law: Term, name: Term) -> tuple[tuple[Term, ...], list[list[Term]]]:
        symbol = law.args[0] if law.args else law
        binders = (t for t, _ in self.uses if t.op in BINDERS and symbol in t.args[1].free)
        drawn = next((t.args[0].name for t in binders if t.args[0].sort == element(law.sort)), "z")
        z = member_of(self.unfold.resolve(law), unicodedata.normalize("NFKC", drawn))
        outcomes = {self._value(member): member for member in self.unfold.members(law)}
        if len(outcomes) > WIDEST:
            raise TooLarge
        resolved = self.unfold.resolve(law)
        unknown = variable("an outcome", z.sort)
        chances = [self._value(Pr(unknown, resolved, eq(unknown, v))) for v in outcomes.values()]
        heading = [named(r"#1 \sim #2", z, z, name), *map(_cell, outcomes)]
        return (resolved, *outcomes), [heading, [_PROBABILITY, *map(_cell, chances)]]

    def _random(self, name: Term, body: Term) -> None:
        """A quantity that is made of independent draws, each of which gets a name and its law."""
        draws = draws_in(body)
        for d in (d for d in draws if d not in self._draws):
            self._draws[d] = name if d is body else variable(f"U{len(self._draws) + 1}")
            if (law := d.args[1]).op == "law":
                (heading, chances), own = self._law(law, law)[1], self._draws[d]
                self._add((d,), [[own, *heading[1:]], chances])
            else:
                law = Term(law.op, tuple(map(self._value, law.args)), law.data)
                self.found.formulas.append(named(r"#1 \sim #2", law, self._draws[d], law))
        if self._draws.get(body) is name:
            return
        if len(draws) == 1 and draws[0].args[1].op == "law":
            members = {self._value(z): z for z in self.unfold.members(draws[0].args[1])}
            values = (self._value(replace(body, {draws[0]: z})) for z in members.values())
            self.found.tables[(draws[0],)].append([name, *map(_cell, values)])
            return
        unknowns = {d: self._unknown(variable(f"draw {k}", d.sort)) for k, d in enumerate(draws)}
        value = self._value(replace(body, {d: unknown for d, (unknown, _) in unknowns.items()}))
        for k, (d, (_, names)) in enumerate(unknowns.items()):
            shown = {variable(f"draw {k}", sort): self._draws[d] for sort in _NUMERIC}
            value = replace(substitute(value, names), shown)
        self.found.formulas.append(_equation(name, value))

    def _sequence(self, x: Term, meaning: Term) -> None:
        """Its first terms, and formulas for the later ones unless a hypothesis gives them."""
        k, (test, initial, step) = meaning.args[0], unnamed(meaning.args[1]).args
        start = self.unfold.whole(test.args[1])
        first, stretches = start - len(initial.args[1:]), [(k >= start, step)]
        end = first + FIRST_TERMS
        if step.op == "if" and step.args[0].op == "le" and step.args[0].args[0] is k:
            last = self.unfold.whole(step.args[0].args[1])
            stretches = [(holds(r"#1 = #2, …, #3", k, term(start), term(last)), step.args[1])]
            if last < first + WIDEST - 1:
                stretches, end = [], max(last + 1, start)
            stretches.append((k >= max(last + 1, start), step.args[2]))
        indices = list(map(term, range(first, max(end, start))))
        values = [_cell(self._value(x(j))) for j in indices]
        self._add(tuple(indices), [[k, *indices], [x(k), *values]])
        defined = any(
            p.op == "eq" and x in p.args[0].free
            for p in subterms(*self.said[1:])
            if k.name in {v.name for v in p.free}
        )
        for where, formula in () if defined else stretches:
            with suppress(TooLarge, Unworkable):
                value = self._step(k, formula)
                label = r"#1 \text{ for } #2"
                self.found.formulas.append(named(label, value, _equation(x(k), value), where))

    def _step(self, k: Term, formula: Term) -> Term:
        """In the index, and in the terms of sequences that it reads."""
        calls = [t for t in subterms(formula) if t.op == "apply" or t.op in BINDERS]
        parts = [t for t in calls if k in t.free and t.free - {k} <= self.ev.definitions.keys()]
        if any(t.sort != "real" for t in parts):
            raise TooLarge
        names = {t: self.unfold.unknown(t.sort) for t in (*parts, k)}
        found = self._value(replace(formula, names))
        return replace(found, {unknown: t for t, unknown in names.items()})

    # Tables of values

    def _listed_value(self, t: Term) -> Term:
        def entry(x: balls.Number) -> Term:
            exact = balls.rational(x)
            return (
                rounded(term(balls.rational(x.mid()) or 0))
                if exact is None
                else self._short(term(exact))
            )

        cells = self.ev(t) if t.sort == "vector" else [self.ev(t)]
        if len(cells) > WIDEST:
            raise TooLarge
        entries = [entry(cell.values[0]) for cell in cells]
        return _cell(vec(*entries) if entries[1:] else entries[0])

    def _in_columns(
        self, symbol: Term, headings: list[Term], columns: Sequence[Sequence[Term]]
    ) -> None:
        try:
            cells = [list(map(self._listed_value, column)) for column in columns]
            width = max(
                2, WIDEST // max(len(cell.args) or 1 for column in cells for cell in column)
            )
            if len(cells) > 3 * width:
                raise TooLarge
        except TooLarge:
            self.found.omitted.append(symbol)
            return
        for start in range(0, len(cells), width):
            table = [list(row) for row in zip(headings, *cells[start : start + width])]
            self._add(
                (headings[0], *table[0]) if headings[0].sort == "int" else (symbol, *table[0]),
                table,
            )

    def tabulated(self, checked: Checked) -> None:
        """The terms of each sequence, and the rows of each function, set and operator."""
        k = variable("k", "int")
        for a in sorted(self.ev.calls.sequences, key=_rank):
            calls = sorted(self.ev.calls.of(a), key=lambda call: call.args[1].data)
            self._in_columns(a, [k, a(k)], [(call.args[1], call) for call in calls])
        for f, listed in checked.distinct.items():
            self._in_columns(f, checked.headings(f), listed)

    # Functions

    def _parameters(self, f: Term, own: Sequence[Term]) -> list[Parameter]:
        """As in the claim's plainest call of `f`, and of the sorts that the instance gives them."""

        def read(call: Term, domains: Mapping[Term, Term]) -> list[Parameter]:
            plain = (arg if arg.op == "var" else x for arg, x in zip(call.args[1:], own))
            return [(x, _domain(arg, domains)) for x, arg in zip(plain, call.args[1:])]

        def cost(found: list[Parameter]) -> tuple[int, ...]:
            names = {x.name for x, _ in found}
            return -len(names), sum(domain is None for _, domain in found), len("".join(names))

        calls = [read(*use) for use in self.uses if use[0].op == "apply" and use[0].args[0] is f]
        return min([*calls, [(x, None) for x in own]], key=cost)

    def _name(self, f: Term, arguments: Sequence[Term]) -> Term:
        """The call as the claim spells it: ‖v‖, and not `norm(v)`."""
        for label in self.labels:
            shown, passed = label.args[1:], label.args[0].args[1:]
            if variable_behind(label) is f and len(shown) == len(set(passed)) == len(arguments):
                return named(label.data, f, *(arguments[passed.index(arg)] for arg in shown))
        return f(*arguments)

    def _function(self, f: Term) -> None:
        """Case by case in its discrete arguments. Failing that, by a formula in its integers too,
        or else case by case in all."""
        *own, body = self.unfold.resolve(f).args
        called = self._parameters(f, own)
        for unknown in (("real", "vector"), ("int", "real", "vector"), ()):
            listed = [x.sort not in unknown and x in body.free for x in own]
            names = [theirs if so else x for (theirs, _), x, so in zip(called, own, listed)]
            if len({x.name for x in names}) < len(names):
                names = [variable(theirs.name, x.sort) for (theirs, _), x in zip(called, own)]
            domains = {x: domain for x, (_, domain), so in zip(names, called, listed) if so}
            with suppress(TooLarge):
                return self._by_cases(f, names, domains)
        raise TooLarge

    def _cases(self, domains: Mapping[Term, Term | None]) -> list[Case]:
        """All the values that these parameters take together."""
        cases: list[Case] = [{}]
        for x, domain in domains.items():
            if domain is None:
                raise TooLarge
            longer: list[Case] = []
            for case in cases:
                here = substitute(domain, {y: earlier.value for y, earlier in case.items()})
                if len(values := dict.fromkeys(self.unfold.members(here))) > WIDEST:
                    raise TooLarge
                longer += [case | {x: _Argument(v, self._value(v, here), here)} for v in values]
            if not 0 < len(cases := longer) <= WIDEST * MOST_ROWS:
                raise TooLarge
        return cases

    def _by_cases(self, f: Term, names: list[Term], domains: Mapping[Term, Term | None]) -> None:
        self._parameters_in_use, cases = names, self._cases(domains)
        unknowns = {x: self._unknown(x) for x in names if x not in domains}
        written = {old: new for _, pairs in unknowns.values() for old, new in pairs.items()}
        calls = [
            f(*(case[x].value if x in case else unknowns[x][0] for x in names)) for case in cases
        ]
        drawn = [x for x in domains if cases[0][x].domain.sort.startswith("law ")]
        varying = [x for x in domains if len({case[x].value for case in cases}) > 1]

        def name(case: Case, general: Sequence[Term]) -> Term:
            fixed = {x: case[x].shown for x in domains if x not in general}
            return self._name(f, [fixed.get(x, _letter(x)) for x in names])

        if f.sort.startswith("fun law "):
            laws = [self._law(call, name(case, [])) for call, case in zip(calls, cases)]
            if len({(*table[0][1:], *table[1]) for _, table in laws}) == 1:
                laws = [self._law(calls[0], name(cases[0], drawn or varying))]
            if len(laws) > MOST_ROWS:
                raise TooLarge
            self.found.tables |= {(table[0][0], *key): table for key, table in laws}
            return
        values = [substitute(self._value(call), written) for call in calls]
        if UNDEFINED in subterms(*values):  # a choice by an unknown index, which a table can show
            raise TooLarge
        if len(set(values)) == 1 and set(varying) <= set(drawn):
            self.found.formulas.append(_equation(name(cases[0], drawn), values[0]))
            numbers = {x.name: x for x in written.values() if x.op == "var"}  # vectors on a line
            self.found.meanings[f] = lam(*(numbers.get(x.name, x) for x in names), values[0])
            return
        across, lines = varying[-1], dict[Term, dict[Term, Term]]()
        for case, value in zip(cases, values):
            lines.setdefault(name(case, [across]), {})[case[across].shown] = _cell(value)
        columns = list(next(iter(lines.values())))
        even = all(list(line) == columns for line in lines.values())
        short = len(lines) <= MOST_ROWS and sum(map(size, values)) <= 2 * READABLE * len(lines)
        if not (even and short):
            raise TooLarge
        heading = [_letter(across), *map(_cell, columns)]
        table = [heading, *([head, *line.values()] for head, line in lines.items())]
        self._add((self.unfold.resolve(cases[0][across].domain), *columns), table)


def _letter(x: Term) -> Term:
    return variable(unicodedata.normalize("NFKC", x.name), x.sort)


def _rank(x: Term) -> tuple[int, str, str]:
    """Sets and laws come first, since functions are tabled over them."""
    return not x.sort.startswith(("set ", "law ")), x.name.lower(), x.name


@balls.precision(PRECISIONS[0])
def description(claim: Claim, witness: Witness, exact: bool) -> Description:
    """Of the symbols that the statement and its hypotheses name, but not those that only a
    definition names. A function stands in for its gradient. Unless it is to be `exact`, long
    numbers are rounded."""
    writer = _Writer(claim, witness, exact)
    gradients = {
        function(f"grad_{x.name}", "vector"): x for x in claim.symbols if x.sort == "fun real"
    }
    symbols = {gradients.get(x, x) for p in writer.said for x in p.free}
    defined = {
        x for h in claim.hypotheses.values() if h.definition for p in h.parts for x in p.free
    }
    symbols -= {x for x in symbols if claim.erratum and x.name in claim.erratum.hidden}
    for x in sorted(filter(witness.instance.has, symbols), key=_rank):
        try:
            writer.describe(x)
        except (TooLarge, Unworkable, RecursionError):
            if x not in defined.intersection(map(variable_behind, writer.labels)):
                writer.found.omitted.append(x)
    if is_table(writer.ev, claim.symbols):
        writer.tabulated(Checked(claim, witness))
    return writer.found
