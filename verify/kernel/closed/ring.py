"""Terms as factored rational functions of their atoms, by FLINT.

Atoms of one family share a generator: exp(x/2) and exp(x) are u and u^2; sqrt(x) and x are r and
r^2; sin(2x) is 2sc, with c^2 = 1 - s^2. Results equal the term wherever it is defined, since each
denominator met on the way is then nonzero.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import gcd, lcm
from typing import Any, NamedTuple

from flint import fmpq_mpoly_ctx

from verify.kernel.closed.signs import require
from verify.numeric.balls import exact
from verify.terms.build import ONE, ZERO, node, total
from verify.terms.term import Term, term

MOST_POWER = 128  # a higher power is an atom
MOST_MONOMIALS = 1500
MOST_MULTIPLE = {"exp": 64, "pow": 24, "sin": 12}  # of a generator that a family shares

Polynomial = Any  # fmpq_mpoly


def multiply(factors: Iterable[Term]) -> Term:
    kept = tuple(f for f in factors if f is not ONE)
    return Term("mul", kept) if len(kept) > 1 else kept[0] if kept else ONE


def scale(q: Fraction, t: Term) -> Term:
    return multiply([term(q), t])


def unscale(t: Term) -> tuple[Fraction, Term]:
    if t.op == "mul" and t.args[0].op == "num":
        return t.args[0].data, multiply(t.args[1:])
    return (t.data, ONE) if t.op == "num" else (Fraction(1), t)


def raised(t: Term, n: int) -> Term:
    if n == 1:
        return t
    if t.op == "exp":
        q, inner = unscale(t.args[0])
        return node("exp", scale(q * n, inner))
    if t.op == "pow" and t.args[1].op == "num" and t.args[1].data.denominator > 1:
        q = t.args[1].data * n
        return t.args[0] if q == 1 else t.args[0] ** q
    return t**n


@lru_cache(maxsize=100_000)
def height(t: Term) -> int:
    return 1 + max(map(height, t.args), default=0)


class Form(NamedTuple):
    """A rational number times whole powers of irreducible polynomials in atoms."""

    constant: Fraction
    factors: tuple[tuple[Term, int], ...]

    @property
    def term(self) -> Term:
        return multiply([term(self.constant), *(raised(f, n) for f, n in self.factors)])


def _is_arithmetic(t: Term) -> bool:
    if t.op == "pow" and t.args[1].op == "num":
        return bool(t.args[1].data.denominator == 1 and abs(t.args[1].data) <= MOST_POWER)
    return t.op in ("num", "add", "neg", "mul", "div")


def _family(atom: Term) -> tuple[str, Term, Fraction]:
    """An atom as (kind, inner, q): exp(q inner), sin or cos(q inner), inner^q, or just itself."""
    if atom.op in ("exp", "sin", "cos"):
        q, inner = unscale(atom.args[0])
        if q:
            return "exp" if atom.op == "exp" else "sin", inner, q
    elif atom.op == "pow" and atom.args[1].op == "num" and atom.args[1].data.denominator > 1:
        return "pow", atom.args[0], atom.args[1].data
    return "atom", atom, Fraction(1)


class Ring:
    """The polynomials in the atoms of some terms. `relations` vanish on `generators`."""

    def __init__(self, *terms: Term) -> None:
        families: dict[tuple[str, Term], set[Fraction]] = {}
        stack, seen = list(terms), set()
        while stack:
            if (t := stack.pop()) in seen:
                continue
            seen.add(t)
            if _is_arithmetic(t):
                stack += t.args
            else:
                kind, inner, q = _family(t)
                families.setdefault((kind, inner), set()).add(abs(q))
                stack += [inner] if kind == "pow" else []
        self._unit: dict[tuple[str, Term, Fraction], Fraction] = {}
        self._roots: dict[Term, Term] = {}  # atoms that are written as a power of their root
        order: dict[Term, tuple[Any, ...]] = {}
        for (kind, inner), qs in families.items():
            unit = Fraction(gcd(*(q.numerator for q in qs)), lcm(*(q.denominator for q in qs)))
            unit = Fraction(1, unit.denominator) if kind == "pow" else unit
            shared = (1 if kind == "pow" else max(qs)) / unit <= MOST_MULTIPLE.get(kind, 1)
            for q in qs:
                self._unit[kind, inner, q] = g = unit if shared else q
                for i, generator in enumerate(self._generators(kind, inner, g)):
                    order[generator] = bool(inner.free), height(inner), inner.key, kind, g, i
            if kind == "pow" and shared and ("atom", inner) in families:
                self._roots[inner] = inner**unit
        # Outer atoms come first, so that dividing by a relation lowers the degree of its root.
        self.generators = sorted(order.keys() - self._roots, key=order.__getitem__, reverse=True)
        context = fmpq_mpoly_ctx.get(("x", max(1, len(self.generators))), "lex")
        self._one = context.constant(1)
        self._of = dict(zip(self.generators, context.gens()))
        self._done: dict[Term, tuple[Polynomial, Polynomial]] = {}
        self.relations: list[Polynomial] = []
        for t, x in self._of.items():
            kind, inner, q = _family(t)
            if kind == "sin" and t.op == "cos":
                self.relations.append(x**2 + self._of[node("sin", *t.args)] ** 2 - 1)
            elif kind == "pow" and q.numerator == 1 and q.denominator <= MOST_MULTIPLE[kind]:
                top, bottom = self._fraction(inner)
                if inner not in self._roots and bottom.is_constant():
                    self.relations.append(x**q.denominator * bottom - top)

    @staticmethod
    def _generators(kind: str, inner: Term, q: Fraction) -> list[Term]:
        if kind in ("atom", "pow"):
            return [inner if kind == "atom" else inner**q]
        return [node(op, scale(q, inner)) for op in (("sin", "cos") if kind == "sin" else [kind])]

    def fraction(self, t: Term) -> tuple[Polynomial, Polynomial]:
        """The numerator and the denominator, reduced by the relations and coprime."""
        top, bottom = self._fraction(t)
        for relation in self.relations:
            top, bottom = top % relation, bottom % relation
        return self._lowest(top, bottom)

    def _lowest(self, top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
        require(not bottom.is_zero(), "a division by zero")
        for p in (top, bottom):
            require(len(p) <= MOST_MONOMIALS and p.total_degree() <= 300, "too large a polynomial")
        if bottom.is_one():
            return top, bottom
        common = top.gcd(bottom)
        common *= bottom.leading_coefficient()
        return top / common, bottom / common

    def _fraction(self, t: Term) -> tuple[Polynomial, Polynomial]:
        if t not in self._done:
            self._done[t] = self._arithmetic(t) if _is_arithmetic(t) else self._atom(t)
        return self._done[t]

    def _arithmetic(self, t: Term) -> tuple[Polynomial, Polynomial]:
        if t.op == "num":
            return self._one * exact(t.data), self._one
        a, b = self._fraction(t.args[0])
        if t.op == "neg":
            return -a, b
        if t.op == "pow":
            top = bottom = self._one
            for _ in range(abs(int(t.args[1].data))):
                top, bottom = self._lowest(top * a, bottom * b)
            return (top, bottom) if t.args[1].data >= 0 else self._lowest(bottom, top)
        for c, d in map(self._fraction, t.args[1:]):
            if t.op == "add":
                a, b = self._lowest(a * d + c * b, b * d)
            else:
                a, b = self._lowest(a * c, b * d) if t.op == "mul" else self._lowest(a * d, b * c)
        return a, b

    def _atom(self, t: Term) -> tuple[Polynomial, Polynomial]:
        if t in self._roots:
            root = self._roots[t]
            return self._of[root] ** root.args[1].data.denominator, self._one
        kind, inner, q = _family(t)
        unit = self._unit[kind, inner, abs(q)]
        n, xs = int(abs(q) / unit), [self._of[g] for g in self._generators(kind, inner, unit)]
        if kind != "sin":
            return (xs[0] ** n, self._one) if q > 0 else (self._one, xs[0] ** n)
        s, c = xs
        for _ in range(n - 1):
            s, c = s * xs[1] + c * xs[0], c * xs[1] - s * xs[0]
        return c if t.op == "cos" else s if q > 0 else -s, self._one

    def term(self, p: Polynomial) -> Term:
        """In Horner's form, which intervals enclose well."""
        return self._horner(list(p.terms()), 0) if p else ZERO

    def _horner(self, rows: list[tuple[tuple[int, ...], Any]], i: int) -> Term:
        if i == len(self.generators):
            return term(_rational(rows[0][1]))
        groups: dict[int, list[Any]] = {}
        for row in rows:  # lexicographic order: the powers fall
            groups.setdefault(int(row[0][i]), []).append(row)
        out, powers = None, [*groups, 0]
        for n, lower in zip(powers, powers[1:]):
            part = self._horner(groups[n], i + 1)
            out = part if out is None else out + part
            out = multiply([out, raised(self.generators[i], n - lower)]) if n > lower else out
        return out if out is not None else ZERO

    def monomials(self, p: Polynomial) -> list[tuple[Fraction, Term]]:
        return [
            (_rational(c), multiply(raised(g, int(n)) for g, n in zip(self.generators, ns) if n))
            for ns, c in p.terms()
        ]


def _rational(c: Any) -> Fraction:
    return Fraction(int(c.p), int(c.q))


@lru_cache(maxsize=50_000)
def factorise(t: Term) -> Form:
    if t.op == "num":
        return Form(t.data, ())
    ring = Ring(t)
    (c, above), (d, below) = (p.factor() for p in ring.fraction(t))
    factors = [(ring.term(p), int(n)) for p, n in above]
    factors += [(ring.term(p), -int(n)) for p, n in below]
    return Form(_rational(c / d), tuple(sorted(factors, key=lambda pair: pair[0].key)))


@lru_cache(maxsize=50_000)
def summands(t: Term) -> tuple[tuple[Fraction, Term], ...]:
    """`t` as a sum of multiples of monomials, some of them over its denominator."""
    ring = Ring(t)
    top, bottom = ring.fraction(t)
    whole, rest = divmod(top, bottom)
    over = [factorise(c * m / ring.term(bottom)) for c, m in ring.monomials(rest)]
    return (
        *ring.monomials(whole),
        *((f.constant, Form(Fraction(1), f.factors).term) for f in over),
    )


@lru_cache(maxsize=50_000)
def coefficients(t: Term) -> dict[Term, dict[int, Term]]:
    """The coefficients of the numerator of `t`, as a polynomial in each of its atoms."""
    ring = Ring(t)
    top = ring.fraction(t)[0]
    found: dict[Term, dict[int, Term]] = {}
    for i, atom in enumerate(ring.generators):
        if top.degrees()[i] > 0:
            rows: dict[int, dict[tuple[int, ...], Any]] = {}
            for ns, c in top.terms():
                rows.setdefault(int(ns[i]), {})[(*ns[:i], 0, *ns[i + 1 :])] = c
            found[atom] = {n: ring.term(top.context().from_dict(row)) for n, row in rows.items()}
    return found


def combine(parts: Iterable[tuple[Fraction, Term]]) -> Term:
    return total(scale(q, m) for q, m in parts)
