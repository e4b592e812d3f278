"""Exact rational functions of opaque atoms.

A `Ratio` keeps this promise: wherever the term it came from is defined, its denominator and each
atom with a negative exponent are not zero. Only `exp` atoms have fractional exponents.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import gcd, lcm
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from verify.terms.build import ZERO, exp, node, total, vec
from verify.terms.term import Term, term

Monomial = frozenset[tuple[Term, Any]]  # (atom, exponent), an int or a Fraction
Polynomial = dict[Monomial, Fraction]
UNIT: Monomial = frozenset()
_ONE: Polynomial = {UNIT: Fraction(1)}
MOST_TERMS, MOST_DEGREE = 200_000, 2_000


class TooBig(ArithmeticError):
    """The exact algebra would take too long."""


def times(a: Monomial, b: Monomial, power: Any = 1) -> Monomial:
    exponents = dict(a)
    for atom, e in b:
        exponents[atom] = exponents.get(atom, 0) + power * e
    return frozenset(item for item in exponents.items() if item[1])


def _collect(terms: Iterable[tuple[Monomial, Fraction]]) -> Polynomial:
    out: Polynomial = {}
    for monomial, c in terms:
        out[monomial] = out[monomial] + c if monomial in out else c
    return {monomial: c for monomial, c in out.items() if c}


def _multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    if p is _ONE or q is _ONE:
        return q if p is _ONE else p
    if len(p) * len(q) > MOST_TERMS:
        raise TooBig
    return _collect((times(a, b), c * d) for a, c in p.items() for b, d in q.items())


def ordered(p: Polynomial) -> list[Monomial]:
    """The monomials in an order that is the same in every process, the constant last."""
    return sorted(p, key=lambda m: (not m, sorted((atom.key, e) for atom, e in m)))


def _common(p: Polynomial) -> Monomial:
    """The greatest monomial that divides `p`."""
    tables = [dict(m) for m in p]
    least = {atom: min(t.get(atom, 0) for t in tables) for m in p for atom, _ in m}
    return frozenset(item for item in least.items() if item[1])


def _divided(p: Polynomial, by: Monomial, c: Fraction | int = 1) -> Polynomial:
    return {times(m, by, -1): d / c for m, d in p.items()}


def _in_flint(*polynomials: Polynomial) -> tuple[list[Any], Any]:
    """Polynomials without negative exponents as FLINT's, and the way back."""
    steps: dict[Term, Fraction] = {}
    for atom, e in (pair for p in polynomials for m in p for pair in m):
        old = steps.get(atom, Fraction(e))
        steps[atom] = Fraction(gcd(old.numerator, e.numerator), lcm(old.denominator, e.denominator))
    atoms = sorted(steps, key=lambda atom: atom.key)
    steps = {a: Fraction(1, steps[a].denominator) for a in atoms}
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")

    def degrees(m: Monomial) -> tuple[int, ...]:
        table = dict(m)
        found = tuple(int(table.get(a, 0) * steps[a].denominator) for a in atoms)
        if max(found) > MOST_DEGREE:
            raise TooBig
        return found

    def back(p: Any) -> Polynomial:
        return {
            frozenset(
                (a, int(e) if steps[a] == 1 else int(e) * steps[a]) for a, e in zip(atoms, es) if e
            ): Fraction(int(c.p), int(c.q))
            for es, c in p.terms()
        }

    rings = [
        ring.from_dict({degrees(m): fmpq(c.numerator, c.denominator) for m, c in p.items()})
        for p in polynomials
    ]
    return rings, back


def factorise(p: Polynomial) -> tuple[Fraction, list[tuple[Polynomial, int]]]:
    """A nonzero polynomial as a constant times powers of irreducible ones."""
    common = _common(p)
    found: list[tuple[Polynomial, int]] = [
        (
            {frozenset([(atom, e if atom.op == "exp" else 1)]): Fraction(1)},
            1 if atom.op == "exp" else e,
        )
        for atom, e in sorted(common, key=lambda pair: pair[0].key)
    ]
    if len(p) == 1:
        return p[common], found
    (rest,), back = _in_flint(_divided(p, common))
    c, parts = rest.factor()
    return Fraction(int(c.p), int(c.q)), found + [(back(q), int(e)) for q, e in parts]


@dataclass(frozen=True)
class Ratio:
    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def number(c: Fraction | int) -> Ratio:
        return Ratio({UNIT: Fraction(c)} if c else {}, _ONE)

    @staticmethod
    def atom(t: Term, exponent: Any = 1) -> Ratio:
        return Ratio({frozenset([(t, exponent)]): Fraction(1)}, _ONE)

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial = _ONE) -> Ratio:
        """top/bottom in lowest terms, with a monic denominator that no atom divides."""
        if not bottom:
            raise ZeroDivisionError
        if not top or bottom is _ONE:
            return Ratio(top, _ONE)
        common = _common(bottom)
        top, bottom = _divided(top, common), _divided(bottom, common)
        if len(bottom) > 1 and len(top) > 1:
            common = _common(top)
            (p, q), back = _in_flint(_divided(top, common), bottom)
            divisor = p.gcd(q)
            if not divisor.is_constant():
                top, bottom = _multiply(back(p / divisor), {common: Fraction(1)}), back(q / divisor)
        lead = bottom[ordered(bottom)[0]]
        bottom = _divided(bottom, UNIT, lead) if len(bottom) > 1 else _ONE
        return Ratio(_divided(top, UNIT, lead), bottom)

    @staticmethod
    def sum(parts: Iterable[Ratio]) -> Ratio:
        groups: dict[Any, list[Ratio]] = {}
        for part in parts:
            groups.setdefault(frozenset(part.bottom.items()), []).append(part)
        out = Ratio.number(0)
        for group in groups.values():
            top, bottom = _collect(t for r in group for t in r.top.items()), group[0].bottom
            crossed = [*_multiply(out.top, bottom).items(), *_multiply(top, out.bottom).items()]
            out = Ratio.of(_collect(crossed), _multiply(out.bottom, bottom))
        return out

    @property
    def constant(self) -> Fraction | None:
        plain = len(self.bottom) == 1 and self.top.keys() <= {UNIT}
        return self.top.get(UNIT, Fraction(0)) if plain else None

    @property
    def lead(self) -> Fraction:
        """The first coefficient of the numerator; 1 for zero."""
        return self.top[ordered(self.top)[0]] if self.top else Fraction(1)

    def atoms(self) -> list[Term]:
        found = {atom for p in (self.top, self.bottom) for m in p for atom, _ in m}
        return sorted(found, key=lambda atom: atom.key)

    def scaled(self, c: Fraction | int) -> Ratio:
        return Ratio({m: c * d for m, d in self.top.items()}, self.bottom) if c else Ratio.number(0)

    def __add__(self, other: Ratio) -> Ratio:
        return Ratio.sum([self, other])

    def __sub__(self, other: Ratio) -> Ratio:
        return self + other.scaled(-1)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio.of(_multiply(self.top, other.top), _multiply(self.bottom, other.bottom))

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio.of(_multiply(self.top, other.bottom), _multiply(self.bottom, other.top))

    def __pow__(self, n: int) -> Ratio:
        out = Ratio.number(1)
        for _ in range(abs(n)):
            out = out * self
        return out if n >= 0 else Ratio.number(1) / out

    def term(self, sort: str = "real") -> Term:
        if not self.top:
            return vec(0) if sort == "vector" else ZERO
        top = polynomial_term(self.top)
        return top if len(self.bottom) == 1 else top / polynomial_term(self.bottom)


def monomial_term(m: Monomial, c: Fraction = Fraction(1)) -> Term:
    def power(atom: Term, e: Any) -> Term:
        if atom.op == "exp" and e != 1:
            return exp(Fraction(e) * atom.args[0])
        return atom if e == 1 else atom ** Fraction(e)

    def multiplied(parts: list[Term]) -> Term:
        return node("mul", *parts) if len(parts) > 1 else parts[0] if parts else term(1)

    pairs = sorted(m, key=lambda p: (p[0].op != "var", p[0].data if p[0].op == "var" else p[0].key))
    above = [power(a, e) for a, e in pairs if a.sort != "vector" and (e > 0 or a.op == "exp")]
    below = [power(a, -e) for a, e in pairs if e < 0 and a.op != "exp"]
    vectors = [a for a, _ in pairs if a.sort == "vector"]
    out = multiplied(([term(abs(c))] if abs(c) != 1 else []) + above)
    out = out / multiplied(below) if below else out
    if vectors:
        out = vectors[0] if out is term(1) else out * vectors[0]
    return out if c > 0 else -out


def polynomial_term(p: Polynomial) -> Term:
    return total(monomial_term(m, p[m]) for m in sorted(ordered(p), key=lambda m: p[m] < 0))
