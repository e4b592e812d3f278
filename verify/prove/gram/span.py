"""The vectors of a model, and the equations between them, each solved for one atom."""

from contextlib import suppress
from dataclasses import dataclass
from graphlib import TopologicalSorter

from flint import fmpq

from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import gap
from verify.kernel.ring import Ratio
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.squares import Equations
from verify.prove.gram.given import Given, Said
from verify.prove.gram.shapes import UNITY, Linear, collected, linear, written
from verify.terms.build import eq
from verify.terms.term import Term

Weighted = list[tuple[Ratio, Said]]


class Sample:
    """Rational values for coefficients. An irrational one is rounded to some 150 digits."""

    def __init__(self) -> None:
        self.equations, self.is_exact = Equations(), True
        self._known: dict[Term, fmpq | None] = {}

    def add(self, name: Term, value: Term) -> None:
        for key in {name, normal(name)}:
            self.equations.add(key, value)
        self._known = {t: x for t, x in self._known.items() if x is not None}

    def _value(self, t: Term) -> fmpq | None:
        if t not in self._known:
            self._known[t] = None
            with suppress(TooLarge):
                x = self.equations.number(t)
                self.is_exact &= isinstance(x, fmpq)
                self._known[t] = x if isinstance(x, fmpq) else x.mid().fmpq()
        return self._known[t]

    def knows(self, t: Term) -> bool:
        return t.sort in ("int", "real") and t.op != "dot" and self._value(t) is not None

    def __call__(self, c: Ratio | Term) -> fmpq:
        r = ratio(c) if isinstance(c, Term) else c
        found = self._value(r.term()) if r.constant is None else balls.exact(r.constant)
        if found is None:
            raise ZeroDivisionError("a coefficient has no value")
        return found


@dataclass(frozen=True)
class Definition:
    """An atom is `value`. The gap of that equation, value - atom, is this sum of others' gaps."""

    value: Linear
    sum_of: Weighted


class Span:
    def __init__(self, given: Given, sample: Sample) -> None:
        self.given, self.sample = given, sample
        self.definitions: dict[Term, Definition] = {}
        self._linear: dict[Term, Linear] = {}
        self._marks: dict[Term, fmpq] = {}
        self._rounded: dict[Term, int] = {}

    def linear(self, v: Term) -> Linear:
        if v not in self._linear:
            self._linear[v] = linear(v, self.sample.knows)
        return self._linear[v]

    def ordered(self) -> list[Term]:
        """The atoms that are defined, each after those in its definition."""
        graph = {atom: list(d.value) for atom, d in self.definitions.items()}
        return [atom for atom in TopologicalSorter(graph).static_order() if atom in graph]

    def _rests_on(self, atoms: list[Term], pivot: Term) -> bool:
        seen, stack = set(), atoms
        while stack:
            if (atom := stack.pop()) not in seen and atom in self.definitions:
                stack += self.definitions[atom].value
            seen.add(atom)
        return pivot in seen

    def _expanded(self, v: Linear) -> tuple[Linear, Weighted]:
        """`v` with its latest atom replaced by its definition, and the gaps that this adds."""
        atom = next(a for a in reversed(self.ordered()) if a in v)
        c, definition = v[atom], self.definitions[atom]
        others = [pair for pair in v.items() if pair[0] is not atom]
        new = collected([*others, *((a, c * d) for a, d in definition.value.items())])
        return new, [(c * d, said) for d, said in definition.sum_of]

    def define(self, said: Said) -> None:
        """Solves an equation between vectors, for its left side if that will do."""
        rest, sum_of = self.linear(gap(said.says)), [(UNITY, said)]
        while rest:
            for atom in (*map(normal, said.says.args), *reversed(rest)):
                if atom in rest and atom not in self.definitions and self.sample(rest[atom]):
                    others, c = [a for a in rest if a is not atom], Ratio.number(-1) / rest[atom]
                    if not self._rests_on([*others], atom):
                        value = {a: c * rest[a] for a in others}
                        self.definitions[atom] = Definition(value, [(c * d, s) for d, s in sum_of])
                        self._marks, self._rounded = {}, {}
                        return
            if self.definitions.keys().isdisjoint(rest):
                return
            rest, more = self._expanded(rest)
            sum_of = sum_of + more

    def equation(self, a: Term, b: Term, sum_of: Weighted) -> Said:
        pairs = collected((said, c) for c, said in sum_of).items()
        return self.given.combined(eq(a, b), "", *((c.term(), said) for said, c in pairs))

    def defining(self, atom: Term) -> Said:
        definition = self.definitions[atom]
        return self.equation(atom, written(definition.value), definition.sum_of)

    def in_free_atoms(self, v: Term) -> tuple[Linear, Weighted]:
        rest, sum_of = self.linear(v), Weighted()
        while not self.definitions.keys().isdisjoint(rest):
            rest, more = self._expanded(rest)
            sum_of += more
        return rest, sum_of

    def equal(self, a: Term, b: Term) -> Said | None:
        """That a = b, if the equations show it."""
        rest, sum_of = self.in_free_atoms(a - b)
        return None if rest else self.equation(a, b, sum_of)

    def mark(self, v: Term) -> int:
        """A number that equal vectors share: a random linear function of them, rounded."""
        if not self._marks:
            for atom in self.ordered():
                self._marks[atom] = self._mark(self.definitions[atom].value)
        if v not in self._rounded:
            self._rounded[v] = int((self._mark(self.linear(v)) * 3**100 + fmpq(1, 7)).floor())
        return self._rounded[v]

    def _mark(self, v: Linear) -> fmpq:
        marks = (self._marks.get(atom, int.from_bytes(atom.key[:8])) for atom in v)
        return sum((self.sample(c) * x for c, x in zip(v.values(), marks)), fmpq(0))
