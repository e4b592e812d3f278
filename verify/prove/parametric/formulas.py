"""Rational functions of the parameters and of some unknowns, in FLINT's polynomials.

The equations between parameters are built in. One that is linear in a parameter removes it, so
that with a root s = sqrt(mu/L) the constant mu becomes L s². By any other, numerators are reduced.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import gcd, lcm

import numpy as np
from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import gap
from verify.kernel.ring import Polynomial, Ratio, limit, rational
from verify.numeric.arrays import Array
from verify.prove.induction.indices import reindexed
from verify.prove.parametric.parameters import Parameters, plainer_power, sign_of_sum
from verify.terms.build import exp, product, quotient, total
from verify.terms.term import Term, term

MOST_MONOMIALS = 3000


@dataclass(frozen=True, eq=False, slots=True)
class Formula:
    field: "Field"
    top: fmpq_mpoly
    bottom: fmpq_mpoly

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __len__(self) -> int:
        """A measure of how long it is to write."""
        return int(sum(len(p) + max(p.total_degree(), 0) for p in (self.top, self.bottom)))

    def __neg__(self) -> "Formula":
        return Formula(self.field, -self.top, self.bottom)

    def __add__(self, other: "Formula") -> "Formula":
        if not (self and other):
            return self or other
        top = self.top * other.bottom + other.top * self.bottom
        return self.field.fraction(top, self.bottom * other.bottom)

    def __sub__(self, other: "Formula") -> "Formula":
        return self + -other

    def __mul__(self, other: "Formula") -> "Formula":
        if not (self and other):
            return self.field.zero
        return self.field.fraction(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Formula") -> "Formula":
        return self.field.fraction(self.top * other.bottom, self.bottom * other.top)

    def with_value(self, place: int, value: "Formula") -> "Formula":
        """With `value` for one of the field's variables."""

        def put(p: fmpq_mpoly) -> Formula:
            powers = coefficients(p, place)
            found = self.field.polynomial(powers[-1])
            for c in powers[-2::-1]:
                found = found * value + self.field.polynomial(c)
            return found

        absent = self.top.degrees()[place] <= 0 and self.bottom.degrees()[place] <= 0
        return self if absent else put(self.top) / put(self.bottom)

    def values(self) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.field.values(self.top) / self.field.values(self.bottom))


def coefficients(p: fmpq_mpoly, place: int) -> list[fmpq_mpoly]:
    """Of the powers of one variable, the constant first."""
    found = [p.subs({place: 0})]
    while p := p.derivative(place) / len(found):
        found.append(p.subs({place: 0}))
    return found


def _atoms(r: Ratio) -> Iterator[tuple[Term, Fraction]]:
    for p in (r.top, r.bottom):
        yield from ((atom, Fraction(e)) for m in p for atom, e in m)


class Field:
    """Its variables are `unknowns` many unknowns, and then the atoms of the given numbers."""

    def __init__(self, parameters: Parameters, numbers: Iterable[Ratio], unknowns: int) -> None:
        self.parameters, self.unknowns = parameters, unknowns
        relations = [ratio(gap(p)) for p in parameters.equations]
        self._roots: dict[Term, int] = {}  # the variable for exp(x) is a root of it
        waiting = [*relations, *numbers]
        while waiting:
            for atom, e in _atoms(waiting.pop()):
                if atom not in self._roots and (found := self._relation_of(atom)):
                    relations.append(found)
                    waiting.append(found)
                self._roots[atom] = lcm(self._roots.get(atom, 1), e.denominator)
        self.atoms = sorted(self._roots, key=lambda a: (a.op == "var", a.op == "apply", str(a)))
        self.context = fmpq_mpoly_ctx.get(("x", unknowns + len(self.atoms)), "lex")
        self._one, self._moduli = self.context.constant(1), list[fmpq_mpoly]()
        self.zero, self.one = self.number(0), self.number(1)
        self.variables = [self.polynomial(x) for x in self.context.gens()]
        self._images = dict(zip(self.atoms, self.variables[unknowns:]))
        self.factors = cache(self._factors)
        for relation in relations:
            self._impose(relation)

    @staticmethod
    def _relation_of(atom: Term) -> Ratio | None:
        if atom.op == "sqrt":
            return Ratio.atom(atom, 2) - ratio(atom.args[0])
        return None if (plainer := plainer_power(atom)) is None else ratio(atom - plainer)

    def _impose(self, relation: Ratio) -> None:
        vanishing = (p for p, _ in self(relation).top.factor()[1] if not self.signs(p).any())
        if (p := next(vanishing, None)) is None:
            return
        linear = [k for k, degree in enumerate(p.degrees()) if degree == 1]
        linear = [k for k in linear if self.signs(p.derivative(k)).any()]
        if not linear:
            self._moduli.append(p)
            return
        place = min(linear, key=lambda k: self._wish_to_keep(k, p))
        rest, slope = map(self.polynomial, coefficients(p, place))
        value, moduli, self._moduli = -rest / slope, self._moduli, []
        self._images = {a: x.with_value(place, value) for a, x in self._images.items()}
        self._moduli = [self.polynomial(q).with_value(place, value).top for q in moduli]

    def _wish_to_keep(self, place: int, relation: fmpq_mpoly) -> tuple[int, ...]:
        atom, slope = self.atoms[place - self.unknowns], relation.derivative(place)
        return atom.op == "var", len(slope), slope.total_degree(), -len(str(atom))

    def number(self, c: int | fmpq) -> Formula:
        return Formula(self, self._one * c, self._one)

    def polynomial(self, p: fmpq_mpoly) -> Formula:
        return self.fraction(p, self._one)

    def fraction(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Formula:
        for modulus in self._moduli:
            top, bottom = top % modulus, bottom % modulus
        limit(len(top) + len(bottom), MOST_MONOMIALS)
        divisor = top.gcd(bottom) * bottom.leading_coefficient() if bottom else bottom
        return Formula(self, top / divisor, bottom / divisor)

    def __call__(self, r: Ratio) -> Formula:
        def converted(p: Polynomial) -> Formula:
            found = self.zero
            for m, c in p.items():
                part = self.number(c)
                for atom, e in m:
                    x, n = self._images[atom], int(e * self._roots[atom])
                    power = Formula(self, x.top ** abs(n), x.bottom ** abs(n))
                    part = part * power if n > 0 else part / power
                found += part
            return found

        return converted(r.top) / converted(r.bottom)

    def unknowns_in(self, p: fmpq_mpoly) -> list[int]:
        return [k for k, degree in enumerate(p.degrees()[: self.unknowns]) if degree > 0]

    # Values and signs, at the samples

    def _monomials(self, p: fmpq_mpoly) -> Array:
        found = np.ones((len(p), self.parameters.count))
        powers = np.array(p.monoms(), float).reshape(len(p), len(self.variables))
        with np.errstate(all="ignore"):
            for atom, column in zip(self.atoms, powers.T[self.unknowns :]):
                if column.any():
                    found *= self.parameters.values(atom) ** (column[:, None] / self._roots[atom])
            return np.asarray(found * np.array([float(c) for c in p.coeffs()])[:, None])

    def values(self, p: fmpq_mpoly) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self._monomials(p).sum(0))

    def signs(self, p: fmpq_mpoly) -> Array:
        """0 where rounding leaves the sign in doubt."""
        return sign_of_sum(self._monomials(p))

    # Terms

    def _factors(self, x: Formula) -> tuple[Fraction, list[tuple[fmpq_mpoly, int]]]:
        """A constant and powers of polynomials, each positive at most of the samples."""
        c, found = fmpq(1), []
        for p, side in ((x.top, 1), (x.bottom, -1)):
            d, parts = p.factor()
            c *= d**side
            for q, e in parts:
                numbers = q.coeffs()
                unit = fmpq(gcd(*(int(n.p) for n in numbers)), lcm(*(int(n.q) for n in numbers)))
                unit *= -1 if self.signs(q).sum() < 0 else 1
                c *= unit ** (side * int(e))
                found.append((q / unit, side * int(e)))
        return rational(c), found

    def written(self, p: fmpq_mpoly) -> Term:
        def power(atom: Term, n: int) -> Term:
            e = Fraction(n, self._roots[atom])
            if atom.op == "sqrt" and n > 1:
                return product([atom.args[0] ** (n // 2), *[atom] * (n % 2)])
            return atom if e == 1 else exp(e * atom.args[0]) if atom.op == "exp" else atom**e

        def monomial(powers: tuple[int, ...], c: fmpq) -> Term:
            parts = [power(a, int(n)) for a, n in zip(self.atoms, powers[self.unknowns :]) if n]
            return normal(product([term(rational(c)), *parts]))

        return reindexed(
            total(monomial(*pair) for pair in sorted(p.terms(), key=lambda t: t[1] < 0))
        )

    def term(self, x: Formula) -> Term:
        """As a person would write it: a product of positive factors."""
        c, parts = self.factors(x)
        return quotient(c, [(self.written(p), e) for p, e in parts])
