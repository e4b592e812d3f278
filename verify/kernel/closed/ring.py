"""Closed forms as factored rational functions, in the ring of `kernel/ring.py`.

Atoms of one family share a generator: exp(x/2) and exp(x) are u and u^2; sqrt(x) and x are r and
r^2; sin(2x) is 2sc, with c^2 = 1 - s^2. Results equal the term wherever it is defined, since each
denominator met on the way is then nonzero. Stored certificates name these results, so their form
and their order must stay as they are.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from math import gcd, lcm
from typing import Any, NamedTuple

from verify.kernel.ring import ARITHMETIC, Flint, Ratio, arithmetic, limit, multiply, rational
from verify.terms.build import ONE, ZERO, node, total
from verify.terms.term import Term, term

MOST_POWER = 128  # a higher power is an atom
MOST_MONOMIALS, MOST_DEGREE = 1500, 300  # of what is worth factorising
MOST_MULTIPLE = {"exp": 64, "pow": 24, "sin": 12}  # of a generator that a family shares

Polynomial = Any  # fmpq_mpoly
Multiples = frozenset[tuple[Term, tuple[tuple[Term, ...], int]]]  # (atom, (generators, multiple))


def scale(q: Fraction, t: Term) -> Term:
    return multiply([term(q), t])


def unscale(t: Term) -> tuple[Fraction, Term]:
    if t.op == "mul" and t.args[0].op == "num":
        return t.args[0].data, multiply(t.args[1:])
    return (t.data, ONE) if t.op == "num" else (Fraction(1), t)


@lru_cache(maxsize=50_000)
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
    return t.op in ARITHMETIC


@lru_cache(maxsize=50_000)
def _family(atom: Term) -> tuple[str, Term, Fraction]:
    """An atom as (kind, inner, q): exp(q inner), sin or cos(q inner), or inner^q; q may be 1."""
    if atom.op in ("exp", "sin", "cos"):
        q, inner = unscale(atom.args[0])
        if q:
            return "exp" if atom.op == "exp" else "sin", inner, q
    elif atom.op == "pow" and atom.args[1].op == "num" and atom.args[1].data.denominator > 1:
        return "pow", atom.args[0], atom.args[1].data
    return "pow", atom, Fraction(1)


@lru_cache(maxsize=100_000)
def _atoms(t: Term) -> frozenset[Term]:
    """The atoms of `t`, and those under its roots."""
    if _is_arithmetic(t):
        return frozenset().union(*map(_atoms, t.args))
    kind, inner, _ = _family(t)
    return _atoms(inner) | {t} if kind == "pow" and inner is not t else frozenset([t])


@lru_cache(maxsize=10_000)
def _generators(atoms: frozenset[Term]) -> tuple[tuple[Term, ...], Multiples]:
    """Generators for these atoms, and each atom that is no generator as a multiple of some."""
    families: dict[tuple[str, Term], dict[Term, Fraction]] = {}
    for atom in sorted(atoms, key=lambda atom: atom.key):
        kind, inner, q = _family(atom)
        families.setdefault((kind, inner), {})[atom] = q
    order: dict[Term, tuple[Any, ...]] = {}
    multiples: dict[Term, tuple[tuple[Term, ...], int]] = {}
    for (kind, inner), members in families.items():
        qs = [abs(q) for q in members.values()]
        unit = Fraction(gcd(*(q.numerator for q in qs)), lcm(*(q.denominator for q in qs)))
        unit = Fraction(1, unit.denominator) if kind == "pow" else unit
        shared = (1 if kind == "pow" else max(qs)) / unit <= MOST_MULTIPLE[kind]
        for atom, q in members.items():
            step = unit if shared else abs(q)
            if kind == "pow":
                own = [inner if step == 1 else inner**step]
            else:
                ops = ("sin", "cos") if kind == "sin" else ("exp",)
                own = [node(op, scale(step, inner)) for op in ops]
            for i, g in enumerate(own):
                order[g] = bool(inner.free), height(inner), inner.key, g is not inner, kind, step, i
            if atom not in own:
                multiples[atom] = tuple(own), int(q / step)
    # Outer atoms come first, so that dividing by a relation lowers the degree of its root.
    return tuple(sorted(order, key=order.__getitem__, reverse=True)), frozenset(multiples.items())


def _small(r: Ratio) -> Ratio:
    for p in (r.top, r.bottom):
        limit(len(p), MOST_MONOMIALS)
        limit(max([abs(n) for m in p for _, n in m], default=0), MOST_DEGREE)
    return r


def _ratio(t: Term, multiples: Multiples) -> Ratio:
    return _expand(t, multiples and frozenset(m for m in multiples if m[0] in _atoms(t)))


@lru_cache(maxsize=50_000)
def _expand(t: Term, multiples: Multiples) -> Ratio:
    if t.op in ARITHMETIC:
        return _small(arithmetic(t, lambda arg: _ratio(arg, multiples)))
    if _is_arithmetic(t):
        base, n = _ratio(t.args[0], multiples), int(t.args[1].data)
        power = reduce(lambda a, b: _small(a * b), [base] * abs(n), Ratio.number(1))
        return power if n >= 0 else power**-1
    generators, n = dict(multiples).get(t, ((t,), 1))
    if len(generators) == 1:
        return Ratio.atom(generators[0], n)
    s, c = sine, cosine = [Ratio.atom(g) for g in generators]
    for _ in range(abs(n) - 1):
        s, c = s * cosine + c * sine, c * cosine - s * sine
    return c if t.op == "cos" else s.scaled(1 if n > 0 else -1)


class Ring(Flint):
    """FLINT's polynomials in the atoms of some terms. `relations` vanish on `generators`."""

    def __init__(self, *terms: Term) -> None:
        generators, self._multiples = _generators(frozenset().union(*map(_atoms, terms)))
        super().__init__(generators)
        self.relations: list[Polynomial] = []
        for t in generators:
            kind, inner, q = _family(t)
            if kind == "sin" and t.op == "cos":
                self.relations.append(self._parts(t**2 + node("sin", *t.args) ** 2 - 1)[0])
            elif kind == "pow" and q.numerator == 1 < q.denominator <= MOST_MULTIPLE[kind]:
                top, bottom = self._parts(t**q.denominator - inner)
                if top and bottom.is_one():
                    self.relations.append(top)

    def _parts(self, t: Term) -> list[Polynomial]:
        return [self.to_flint(p) for p in _ratio(t, self._multiples).cleared()]

    def fraction(self, t: Term) -> tuple[Polynomial, Polynomial]:
        """The numerator and the denominator, reduced by the relations and coprime."""
        top, bottom = self._parts(t)
        for relation in self.relations:
            top, bottom = top % relation, bottom % relation
        limit(max(len(top), len(bottom)), MOST_MONOMIALS)
        limit(max(top.total_degree(), bottom.total_degree()), MOST_DEGREE)
        return self.lowest(top, bottom)

    def term(self, p: Polynomial) -> Term:
        return self.horner(list(p.terms())) if p else ZERO

    def horner(self, rows: list[tuple[tuple[int, ...], Any]], i: int = 0) -> Term:
        """(exponents, coefficient) pairs in Horner's form, which intervals enclose well."""
        if i == len(self.generators):
            return term(rational(rows[0][1]))
        groups: dict[int, list[Any]] = {}
        for row in rows:  # lexicographic order: the powers fall
            groups.setdefault(int(row[0][i]), []).append(row)
        parts: list[Term] = []
        for n, lower in pairwise([*groups, 0]):
            out = total([*parts, self.horner(groups[n], i + 1)])
            parts = [multiply([out, raised(self.generators[i], n - lower)]) if n > lower else out]
        return parts[0]

    def monomials(self, p: Polynomial) -> list[tuple[Fraction, Term]]:
        return [
            (rational(c), multiply(raised(g, int(n)) for g, n in zip(self.generators, ns) if n))
            for ns, c in p.terms()
        ]


@lru_cache(maxsize=50_000)
def factorise(t: Term) -> Form:
    if t.op == "num":
        return Form(t.data, ())
    ring = Ring(t)
    (c, above), (d, below) = (p.factor() for p in ring.fraction(t))
    factors = [(ring.term(p), int(n)) for p, n in above]
    factors += [(ring.term(p), -int(n)) for p, n in below]
    return Form(rational(c / d), tuple(sorted(factors, key=lambda pair: pair[0].key)))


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
    for i in (i for i, degree in enumerate(top.degrees()) if degree > 0):
        rows: dict[int, list[Any]] = {}
        for ns, c in top.terms():
            rows.setdefault(int(ns[i]), []).append(((*ns[:i], 0, *ns[i + 1 :]), c))
        found[ring.generators[i]] = {n: ring.horner(row) for n, row in rows.items()}
    return found


def combine(parts: Iterable[tuple[Fraction, Term]]) -> Term:
    return total(scale(q, m) for q, m in parts)
