"""Tangent bounds: for a sum of roots, and for a sum of functions of one variable each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, islice, permutations, product
from math import gcd, lcm
from typing import NamedTuple

import numpy as np

from verify.kernel.closed.region import Goal, Region
from verify.kernel.closed.ring import Form, raised, summands
from verify.kernel.derivatives import derivative
from verify.kernel.rejection import Rejected, require
from verify.kernel.ring import multiply
from verify.numeric.arrays import Array
from verify.prove.closed.effort import Effort, root_order, size
from verify.prove.closed.points import Points
from verify.prove.closed.roots import roots
from verify.prove.closed.view import atoms
from verify.terms.build import ONE, log, total
from verify.terms.signs import NONZERO, POSITIVE
from verify.terms.term import Term, replace, term

COEFFICIENTS = (0, 1, 2, 3, 4, 5, 7, 10)  # of the linear factor of a weight
MOST_FORMS, MOST_WEIGHTS = 1500, 4  # linear factors that are tested, and weights that are compared


def parts(t: Term) -> list[Term]:
    """The terms of a sum as it is written, with constant factors multiplied in."""
    if t.op == "add":
        return [part for arg in t.args for part in parts(arg)]
    if t.op == "neg":
        return [-part for part in parts(t.args[0])]
    if t.op == "div" and not t.args[1].free:
        return [part / t.args[1] for part in parts(t.args[0])]
    if t.op == "mul" and len(moving := [arg for arg in t.args if arg.free]) == 1:
        return [replace(t, {moving[0]: part}) for part in parts(moving[0])]
    return [t]


def _fraction(form: Form) -> Term:
    above = multiply(
        [term(form.constant.numerator), *(raised(f, n) for f, n in form.factors if n > 0)]
    )
    below = [raised(f, -n) for f, n in form.factors if n < 0]
    return above / multiply([term(form.constant.denominator), *below])


def _excess(x: Term, y: Term, n: int) -> Term:
    """x^n less its tangent at y, as a square times a sum of positive terms."""
    rest = total(multiply([term(n - 1 - j), *[x] * j, *[y] * (n - 2 - j)]) for j in range(n - 1))
    return multiply([(x - y) ** 2, rest])


class RootSum:
    """A goal that bounds a sum of positive roots by one `bound`, from above or from below.

    Let s be a root over the bound, with s^k rational, and let p be weights that sum to 1. By the
    tangent at s = p, the sum of the s is at most 1 if that of s^k/p^(k-1) is, and at least 1 if
    that of p^(k+1)/s^k is at most 1. The best p are proportional to the s; simple ones are sought.
    """

    def __init__(self, g: Goal, points: Points) -> None:
        self.region, self.points = region, _ = g.region, points
        whole = parts(g.term)
        rooted = [t for t in whole if any(a.op == "pow" for a in atoms(region.normal(t)))]
        positive = [t for t in rooted if points.side(t) == POSITIVE]
        self.from_below = 2 * len(positive) > len(rooted)
        mine = positive if self.from_below else [t for t in rooted if t not in positive]
        rest = total(t for t in whole if t not in mine)
        self.bound = region.normal(-rest if self.from_below else rest)
        sizes, normal = [t if self.from_below else -t for t in mine], region.normal
        self.shares = [t / self.bound for t in sizes]
        require(len(mine) > 1 and points.side(self.bound) == POSITIVE, "not a sum of roots")
        self.order = lcm(*(root_order(region.normal(s)) for s in self.shares))
        self.powers = [
            normal(normal(t**self.order) / normal(self.bound**self.order)) for t in sizes
        ]
        require(self.order <= 4 and not any(map(atoms, self.powers)), "the roots are nested")
        self._first = region.form(mine[0] ** self.order).factors
        self._mine, self._values = mine, np.array([points.values(t) for t in self.powers])

    def _symmetries(self) -> list[dict[Term, Term]] | None:
        """For each root, a renaming of the variables that takes the first root to it. Rotations
        are preferred, since they suit a cyclic sum."""
        xs = list(self.points.variables)
        rotations = [xs[k:] + xs[:k] for k in range(len(xs))]
        orders = [dict(zip(xs, order)) for order in (*rotations, *islice(permutations(xs), 120))]
        found = []
        for t in self._mine:
            same = (
                o for o in orders if not self.region.form(replace(self._mine[0], o) - t).constant
            )
            if (order := next(same, None)) is None:
                return None
            found.append(order)
        return found

    def _suffice(self, weights: Array, count: int) -> Array:
        """Which of many choices of weights work at the first points. The axes are the choice, the
        root and the point."""
        p, k, powers = weights / weights.sum(1, keepdims=True), self.order, self._values[:, :count]
        sums = (p ** (k + 1) / powers if self.from_below else powers / p ** (k - 1)).sum(1)
        return np.asarray(((sums < 1 + 1e-10) & (p > 0).all(1)).all(1))

    def _working(self, base: Array, forms: Array, values: Array, way: int) -> Iterator[list[int]]:
        """The linear `forms` of the `values` whose power `way`, times `base`, will do."""
        for count in (8, 60, self.points.count):
            linear = np.tensordot(forms, values[..., :count], 1)
            forms = forms[self._suffice(base[:, :count] * linear**way, count)]
        yield from forms[:1].tolist()

    def _weights(self, effort: Effort) -> Iterator[list[Term]]:
        """Factors of a root times or over a linear form, alike for all the roots. Without a
        symmetry, constants times the like factors of each root."""
        at, count = self.points.values, len(self.shares)
        if (orders := self._symmetries()) is None:
            own = [self.region.form(t**self.order).factors for t in self._mine]
            values = np.eye(count)[:, :, None] * np.ones(self.points.count)
            for keep in ((), (1,), (2,), (-1,), (1, 2), (-1, 2)):
                bases = [multiply(f ** (n // abs(n)) for f, n in fs if n in keep) for fs in own]
                for form in self._working(np.array([*map(at, bases)]), _forms(count), values, 1):
                    yield [multiply([term(c), base]) for c, base in zip(form, bases)]
            return
        xs = [*self.points.variables, ONE]
        values = np.array([[at(replace(x, o)) for o in orders] for x in xs])
        factors = [f if n > 0 else 1 / f for f, n in self._first[:4]]
        for chosen in (c for n in range(len(factors) + 1) for c in combinations(factors, n)):
            bases = [replace(multiply(chosen), o) for o in orders]
            for way in (1, -1):
                effort.spend(5000)
                for form in self._working(
                    np.array([*map(at, bases)]), _forms(len(xs)), values, way
                ):
                    linear = total(multiply([term(c), x]) for c, x in zip(form, xs) if c) ** way
                    yield [base * replace(linear, o) for base, o in zip(bases, orders)]

    def relaxations(self, effort: Effort) -> list[tuple[Term, Term]]:
        """Pairs of a rational term and of what the gap over the bound exceeds it by, which is
        evidently nonnegative. The smallest rational terms come first."""
        found, k, normal = {}, self.order, self.region.normal
        for weights in islice(self._weights(effort), MOST_WEIGHTS):
            with suppress(Rejected):
                ps = [_fraction(self.region.form(w / total(weights))) for w in weights]
                rows = list(zip(map(normal, self.shares), self.powers, ps))
                if self.from_below:
                    used = total(p ** (k + 1) / power for _, power, p in rows)
                    lost = total(_excess(p, s, k + 1) / (k * power) for s, power, p in rows)
                else:
                    used = total(power / p ** (k - 1) for _, power, p in rows)
                    lost = total(_excess(s, p, k) / (k * p ** (k - 1)) for s, _, p in rows)
                effort.spend(40_000)
                left = normal((1 - used) / k)
                found[left] = lost
        return sorted(found.items(), key=lambda pair: size(pair[0]))


def _forms(count: int) -> Array:
    """Rows of small coefficients, the simplest first."""
    most = max(2, int(MOST_FORMS ** (1 / count)))
    rows = [row for row in product(COEFFICIENTS[:most], repeat=count) if gcd(*row) == 1]
    return np.array(sorted(rows, key=lambda row: (any(row[:-1]), row[-1] > 0, sum(row))), int)


def separated(terms: Sequence[Term]) -> dict[Term, Term] | None:
    """For each variable the sum of its terms, if no term has two variables."""
    if any(len(t.free) > 1 for t in terms):
        return None
    variables = sorted({x for t in terms for x in t.free}, key=lambda x: x.name)
    return {x: total(t for t in terms if x in t.free) for x in variables}


class Constraint(NamedTuple):
    fact: Term
    parts: dict[Term, Term]  # their sum is constant, or bounded


def _constraints(region: Region) -> Iterator[Constraint]:
    """The facts that are sums over the variables, or become so by logarithms."""
    for t, signs in region.facts.items():
        terms = [c * m for c, m in summands(t)] if len(t.free) > 1 and signs != NONZERO else []
        if len(terms) == 2 and not terms[1].free and len(terms[0].free) > 1:
            terms = [n * log(f) for f, n in region.form(terms[0]).factors]
        if found := separated(terms):
            yield Constraint(t, found)


def _contacts(g: Goal, fact: Term, points: Points) -> Iterator[dict[Term, Term]]:
    """Where the gap may be least: at equal variables, or at simple fractions found by a search."""
    x, *others = points.variables
    for root in roots(g.region, replace(fact, dict.fromkeys(others, x)), x):
        yield dict.fromkeys(points.variables, root)
    simple = (term(Fraction(y).limit_denominator(30)) for y in points.least(g.term))
    yield dict(zip(points.variables, simple))


def tangent_lines(g: Goal, points: Points) -> Iterator[list[Term]]:
    """For a gap that is a sum of f(x) under a constraint on a sum of c(x): the terms
    f(x) - f(a) - λ (c(x) - c(a)), with Lagrange's λ at a contact a, if none seems negative."""
    functions, normal = separated(parts(g.term)), g.region.normal
    for fact, costs in _constraints(g.region) if functions else ():
        if functions is None or costs.keys() != functions.keys():
            continue
        x = next(iter(costs))
        for contact in _contacts(g, fact, points):
            with suppress(Rejected):
                ratio = derivative(functions[x], x) / derivative(costs[x], x)
                slope = normal(replace(ratio, contact))
                tilted = [f - slope * costs[y] for y, f in functions.items()]
                lemmas = [t - normal(replace(t, contact)) for t in tilted]
                if all(points.side(t) == POSITIVE for t in (*lemmas, g.term - total(lemmas))):
                    yield lemmas
