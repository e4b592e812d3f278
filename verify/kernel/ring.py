"""Exact rational functions of opaque atoms: the arithmetic under both checkers.

A `Ratio` keeps this promise: wherever the term it came from is defined, it has that term's value,
and its denominator and each atom with a negative exponent are not zero. Only `exp` atoms have
fractional exponents.

A monomial lists only its own atoms, since a sum of inner products may hold thousands. FLINT's
monomials list every atom, so FLINT is given just divisors, factors, remainders and long products.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from math import lcm
from typing import Any

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from verify.kernel.rejection import Unworkable, require
from verify.terms.build import ONE, ZERO, exp, total, vec
from verify.terms.term import Term, term

Monomial = frozenset[tuple[Term, Any]]  # (atom, exponent), an int or a Fraction
Polynomial = dict[Monomial, fmpq]  # no coefficient is zero
UNIT: Monomial = frozenset()
_ONE: Polynomial = {UNIT: fmpq(1)}
ARITHMETIC = ("num", "add", "neg", "mul", "div")
MOST_PRODUCTS, MOST_DEGREE = 200_000, 2_000  # of monomials in one product; of what is factorised


def limit(size: int, most: int) -> None:
    require(size <= most, "the algebra is too large", Unworkable)


def rational(c: fmpq) -> Fraction:
    return Fraction(int(c.p), int(c.q))


def _times(a: Monomial, b: Monomial, power: int = 1) -> Monomial:
    exponents = dict(a)
    for atom, e in b:
        if e := exponents.pop(atom, 0) + power * e:
            exponents[atom] = e
    return frozenset(exponents.items())


def _collect(terms: Iterable[tuple[Monomial, fmpq]]) -> Polynomial:
    out: Polynomial = {}
    for m, c in terms:
        if c := out.pop(m) + c if m in out else c:
            out[m] = c
    return out


def _multiply(p: Polynomial, q: Polynomial) -> Polynomial:
    if p is _ONE or q is _ONE:
        return q if p is _ONE else p
    limit(len(p) * len(q), MOST_PRODUCTS)
    if min(len(p), len(q)) > 16 and len(atoms := atoms_in(p, q)) <= 16:  # then FLINT is faster
        flint, a, b = Flint(atoms, p, q), common_monomial(p), common_monomial(q)
        product = flint.to_flint(divided(p, a)) * flint.to_flint(divided(q, b))
        p, q = flint.from_flint(product), {_times(a, b): fmpq(1)}
    return _collect([(_times(a, b), c * d) for a, c in p.items() for b, d in q.items()])


def atoms_in(*polynomials: Polynomial) -> list[Term]:
    return sorted({atom for p in polynomials for m in p for atom, _ in m}, key=lambda a: a.key)


def _place(m: Monomial) -> tuple[bool, list[tuple[bytes, Any]]]:
    return not m, sorted([(atom.key, e) for atom, e in m])


def ordered(p: Polynomial) -> list[Monomial]:
    """The monomials in an order that is the same in every process, the constant last."""
    return sorted(p, key=_place)


def common_monomial(p: Polynomial) -> Monomial:
    """The greatest monomial that divides `p` and leaves no negative exponent."""
    found: dict[Term, list[Any]] = {}
    for m in p:
        for atom, e in m:
            found.setdefault(atom, []).append(e)
    least = ((atom, min(es) if len(es) == len(p) else min(0, *es)) for atom, es in found.items())
    return frozenset(pair for pair in least if pair[1])


def divided(p: Polynomial, by: Monomial) -> Polynomial:
    return {_times(m, by, -1): c for m, c in p.items()} if by else p


class Flint:
    """Takes polynomials without negative exponents to FLINT, and back. Its variables stand for
    `atoms`, in lexicographic order, or for roots of them where `polynomials` hold such."""

    def __init__(self, atoms: Sequence[Term], *polynomials: Polynomial) -> None:
        self.generators, self._index = atoms, {atom: i for i, atom in enumerate(atoms)}
        self._roots = dict.fromkeys(atoms, 1)
        for atom, e in {pair for p in polynomials for m in p for pair in m}:
            self._roots[atom] = lcm(self._roots[atom], e.denominator)
        self._context = fmpq_mpoly_ctx.get(("x", len(atoms)), "lex")

    def _degrees(self, m: Monomial) -> tuple[int, ...]:
        degrees = [0] * len(self.generators)
        for atom, e in m:
            degrees[self._index[atom]] = int(e * self._roots[atom])
        return tuple(degrees)

    def _power(self, atom: Term, n: Any) -> tuple[Term, Any]:
        return atom, int(n) if self._roots[atom] == 1 else Fraction(int(n), self._roots[atom])

    def to_flint(self, p: Polynomial) -> fmpq_mpoly:
        return self._context.from_dict({self._degrees(m): c for m, c in p.items()})

    def from_flint(self, p: fmpq_mpoly) -> Polynomial:
        return {
            frozenset(self._power(a, n) for a, n in zip(self.generators, ns) if n): c
            for ns, c in p.terms()
        }

    @staticmethod
    def lowest(top: fmpq_mpoly, bottom: fmpq_mpoly) -> tuple[fmpq_mpoly, fmpq_mpoly]:
        """top/bottom in lowest terms, with a monic denominator."""
        require(bottom, "a division by zero", Unworkable)
        limit(max([0, *top.degrees(), *bottom.degrees()]), MOST_DEGREE)
        divisor = top.gcd(bottom) * bottom.leading_coefficient()
        return top / divisor, bottom / divisor


@dataclass(slots=True)
class Ratio:
    """top/bottom in lowest terms, with a monic denominator that no atom divides. So two ratios are
    the same function of their atoms just if their parts are equal. `Ratio.of` takes any parts."""

    top: Polynomial
    bottom: Polynomial

    @staticmethod
    def number(c: Fraction | int) -> Ratio:
        return Ratio(_ONE, _ONE).scaled(c)

    @staticmethod
    def atom(t: Term, exponent: Fraction | int = 1) -> Ratio:
        return Ratio({frozenset([(t, exponent)] if exponent else []): fmpq(1)}, _ONE)

    @staticmethod
    def of(top: Polynomial, bottom: Polynomial = _ONE) -> Ratio:
        require(bottom, "a division by zero", Unworkable)
        if not top or bottom is _ONE:
            return Ratio(top, _ONE)
        common = common_monomial(bottom)
        top, bottom = divided(top, common), divided(bottom, common)
        if len(bottom) > 1 and len(top) > 1:
            rest = divided(top, common := common_monomial(top))
            flint = Flint(atoms_in(rest, bottom), rest, bottom)
            p, q = flint.lowest(flint.to_flint(rest), before := flint.to_flint(bottom))
            if q.total_degree() < before.total_degree():
                top, bottom = _multiply(flint.from_flint(p), {common: fmpq(1)}), flint.from_flint(q)
        if (lead := bottom[min(bottom, key=_place)]) != 1:
            top, bottom = ({m: c / lead for m, c in part.items()} for part in (top, bottom))
        return Ratio(top, bottom if len(bottom) > 1 else _ONE)

    @staticmethod
    def sum(parts: Iterable[Ratio]) -> Ratio:
        groups: dict[Any, list[Ratio]] = {}  # by denominator
        for r in parts:
            groups.setdefault(r.bottom is _ONE or frozenset(r.bottom.items()), []).append(r)
        out = Ratio({}, _ONE)
        for group in groups.values():
            top, bottom = _collect([t for r in group for t in r.top.items()]), group[0].bottom
            if out.top:
                crossed = _multiply(out.top, bottom), _multiply(top, out.bottom)
                top = _collect([t for p in crossed for t in p.items()])
            out = Ratio.of(top, _multiply(out.bottom, bottom))
        return out

    @property
    def constant(self) -> Fraction | None:
        plain = len(self.bottom) == 1 and self.top.keys() <= {UNIT}
        return rational(self.top.get(UNIT, fmpq(0))) if plain else None

    @property
    def lead(self) -> Fraction:
        """The first coefficient of the numerator; 1 for zero."""
        return rational(self.top[min(self.top, key=_place)]) if self.top else Fraction(1)

    def atoms(self) -> list[Term]:
        return atoms_in(self.top, self.bottom)

    def cleared(self) -> tuple[Polynomial, Polynomial]:
        """The numerator and the denominator, without negative exponents."""
        below = frozenset(pair for pair in common_monomial(self.top) if pair[1] < 0)
        return divided(self.top, below), divided(self.bottom, below)

    def scaled(self, c: Fraction | int) -> Ratio:
        factor = fmpq(c.numerator, c.denominator)
        return Ratio({m: factor * d for m, d in self.top.items() if c}, self.bottom if c else _ONE)

    def __add__(self, other: Ratio) -> Ratio:
        return Ratio.sum([self, other])

    def __sub__(self, other: Ratio) -> Ratio:
        return self + other.scaled(-1)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio.of(_multiply(self.top, other.top), _multiply(self.bottom, other.bottom))

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio.of(_multiply(self.top, other.bottom), _multiply(self.bottom, other.top))

    def __pow__(self, n: int) -> Ratio:
        top, bottom = (reduce(_multiply, [p] * abs(n), _ONE) for p in (self.top, self.bottom))
        return Ratio.of(top, bottom) if n >= 0 else Ratio.of(bottom, top)

    def term(self, sort: str = "real") -> Term:
        if not self.top:
            return vec(0) if sort == "vector" else ZERO
        top = polynomial_term(self.top)
        return top if len(self.bottom) == 1 else top / polynomial_term(self.bottom)


def arithmetic(t: Term, part: Callable[[Term], Ratio]) -> Ratio:
    """A term whose operator is in `ARITHMETIC`, from the ratio of each argument."""
    if t.op == "num":
        return Ratio.number(t.data)
    if t.op == "add":
        return Ratio.sum(map(part, t.args))
    if t.op == "neg":
        return part(t.args[0]).scaled(-1)
    return reduce(Ratio.__mul__ if t.op == "mul" else Ratio.__truediv__, map(part, t.args))


def multiply(factors: Iterable[Term]) -> Term:
    kept = tuple(f for f in factors if f is not ONE)
    return Term("mul", kept) if len(kept) > 1 else kept[0] if kept else ONE


@lru_cache(maxsize=100_000)
def monomial_term(m: Monomial, c: fmpq) -> Term:
    def power(atom: Term, e: Any) -> Term:
        return atom if e == 1 else exp(e * atom.args[0]) if atom.op == "exp" else atom**e

    pairs = sorted(m, key=lambda p: (p[0].op != "var", p[0].data if p[0].op == "var" else p[0].key))
    above = [power(a, e) for a, e in pairs if a.sort != "vector" and (e > 0 or a.op == "exp")]
    below = [power(a, -e) for a, e in pairs if e < 0 and a.op != "exp"]
    out = multiply([term(rational(abs(c))), *above])
    out = out / multiply(below) if below else out
    out = multiply([out, *(a for a, _ in pairs if a.sort == "vector")])
    return out if c > 0 else -out


def polynomial_term(p: Polynomial) -> Term:
    return total(monomial_term(m, p[m]) for m in sorted(ordered(p), key=lambda m: p[m] < 0))
