"""Suggests combinations from which a bound on one total, in terms of the others, would follow."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, floor

import numpy as np

from verify.kernel.algebra import is_zero, normal
from verify.kernel.derivatives import derivative
from verify.numeric.arrays import Array
from verify.numeric.ranges import ranges, sign
from verify.prove.pointwise.totals import Combination, Total, Totals, at_points
from verify.prove.sampling import Samples, Variables
from verify.terms.build import ONE, ZERO, exp, log, total
from verify.terms.solving import bounds
from verify.terms.term import Term, replace, substitute, subterms, term

SLACK = 1e-9  # by which floats may miss a sampled inequality, relative to its terms
LARGEST = 1000  # weight
MOST_WEIGHTS = 10


@dataclass(frozen=True)
class Bound:
    """`target <= value` if `side` is 1, and `target >= value` if it is -1. Both are plain."""

    target: Term
    side: int
    value: Term


def slope(t: Term, x: Term) -> Term:
    """The derivative in x, wherever the bases of its roots and real powers are positive."""
    powers: dict[Term, Term] = {}
    for u in subterms(t):
        if x in u.free and (u.op == "sqrt" or (u.op == "pow" and u.args[1].sort != "int")):
            base, e = replace(u.args[0], powers), (*u.args, term(Fraction(1, 2)))[1]
            powers[u] = exp(replace(e, powers) * log(base))
    return replace(derivative(replace(t, powers), x), {new: u for u, new in powers.items()})


def _simplest(low: float, high: float) -> Fraction:
    for denominator in range(1, 1000):
        first, last = ceil(low * denominator - 1e-6), floor(high * denominator + 1e-6)
        if first <= last:
            return Fraction(min(max(0, first), last), denominator)
    return Fraction((low + high) / 2).limit_denominator(10**9)


def weights(base: Array, columns: Sequence[Array]) -> list[Fraction] | None:
    """Simple numbers w for which base + sum of w*column is nonnegative at every sample."""
    from scipy.optimize import linprog

    rows = np.column_stack([*columns, base])
    rows = rows[np.isfinite(rows).all(1) & rows.any(1)]
    rows /= np.abs(rows).max(1, keepdims=True)
    limits, found = [(-LARGEST, LARGEST)] * len(columns), list[Fraction]()
    for k, axis in enumerate(np.eye(len(columns))):
        ends = []
        for way in (1, -1):
            best = linprog(way * axis, -rows[:, :-1], rows[:, -1] + SLACK, bounds=limits)
            if not best.success:
                return None
            ends.append(best.x[k])
        found.append(_simplest(*ends))
        limits[k] = found[-1], found[-1]  # type: ignore[assignment]
    return found


class Combinations:
    """`known` is all that is known of the totals, the parameters and the point."""

    def __init__(self, totals: Totals, goal: Term, known: Sequence[Term]) -> None:
        self.totals, self.names = totals, Variables()
        self.plain = plain = self.names.plain
        self.by_name = {plain(t.term): t for t in totals.members}
        self.goal, self.known = plain(goal), [plain(p) for p in known]
        members = [*totals.members, totals.unit]
        self._terms = [self.goal, *(plain(x) for t in members for x in (t.term, t.summand))]
        self.samples = Samples(self._terms, self.known)

    def knowing(self, p: Term) -> "Combinations":
        other = copy(self)
        other.samples = Samples(self._terms, [*self.known, self.plain(p)])
        return other

    def bounds(self) -> Iterator[list[Bound]]:
        """The goal, solved for each total or supremum in turn. It may need two bounds on one."""
        targets = [*self.by_name, *map(self.plain, self.totals.suprema)]
        signs = partial(sign, ranges(frozenset().union(*(t.free for t in self._terms)), self.known))
        for goal in dict.fromkeys([self.goal, self._tightened(signs)]):
            for x in sorted(targets, key=lambda x: x not in goal.args[0].free):
                if x in goal.free and (found := list(bounds(goal, x, signs, goal=True))):
                    yield [Bound(x, side, value) for side, value in found]

    def _tightened(self, signs: partial[int]) -> Term:
        """The goal with sqrt(S) for R, if a hypothesis such as sqrt(S) <= R ties R to a total."""
        goal = self.goal
        for p in self.known:
            if p.op in ("le", "lt", "eq") and len(rest := p.free - self.by_name.keys()) == 1:
                (x,) = rest
                if x.sort == "real" and len(p.free) > 1 and self.names.restored(x) is x:
                    ends = [end for _, end in bounds(p.args[0] <= p.args[1], x, signs, goal=True)]
                    goal = substitute(goal, {x: ends[0]}) if len(ends) == 1 else goal
        return goal

    def holds(self, combination: Combination) -> bool:
        return self.samples.allow(self.plain(at_points(combination)))

    def _combined(self, pairs: Sequence[tuple[Total, Term]]) -> Combination:
        """With like terms gathered, and the totals back in the coefficients."""
        found = {}
        for t in dict(pairs):
            if not self._cancel(parts := [c for other, c in pairs if other is t]):
                found[t] = self.names.restored(self.totals.p.simplest(total(parts)))
        return found

    def _plane(self, bound: Bound) -> tuple[list[tuple[Total, Term]], Term]:
        """The tangent plane of the bound at the totals' own values, and its constant term."""
        side = bound.side
        slopes = {x: slope(bound.value, x) for x in self.by_name if x in bound.value.free}
        pairs = [(self.by_name[bound.target], term(-side))]
        pairs += [(self.by_name[x], side * c) for x, c in slopes.items()]
        parts = [side * bound.value, *(-side * c * x for x, c in slopes.items())]
        return pairs, ZERO if self._cancel(parts) else total(parts)

    def _cancel(self, parts: Sequence[Term]) -> bool:
        size = sum(np.abs(self.samples.values(part)) for part in parts)
        return not (np.abs(self.samples.values(total(parts))) > SLACK * size).any()

    def _masses(self) -> list[Total]:
        """The totals among whose terms a constant can be shared out."""
        given = [t for x, t in self.by_name.items() if self._is_given(x)]
        return [t for t in [*given, self.totals.unit] if self._value(t) is not ZERO]

    def planes(self, bound: Bound) -> Iterator[Combination]:
        """The bound is replaced by its tangent plane. The plane's constant is shared out among the
        points: as a probability vector is, or evenly."""
        pairs, rest = self._plane(bound)
        for mass in self._masses()[-1 if rest is ZERO else 0 :]:
            if self.holds(found := self._combined([*pairs, (mass, rest / self._value(mass))])):
                yield found

    def tangents(self, bound: Bound) -> Iterator[Combination]:
        """The `planes`, and then one that is adjusted by what is known of other totals."""
        yield from self.planes(bound)
        (pairs, rest), mass = self._plane(bound), self._masses()[0]
        others = [
            t for x, t in self.by_name.items() if self._is_given(x) or x not in self.goal.free
        ]
        others = [t for t in [*others, self.totals.unit] if t is not mass]
        pairs, extremes = [*pairs, (mass, rest / self._value(mass))], self.totals.suprema
        for scales in ([rest], [c for _, c in pairs[1:-1]], list(map(self.plain, extremes))):
            yield from self.adjusted(pairs, mass, others, scales) if scales else ()
        yield from self._at_zero(bound)

    def _at_zero(self, bound: Bound) -> Iterator[Combination]:
        """The tangent plane where the other totals are 0, as 1 + u is to exp(u)."""
        zero = dict.fromkeys(self.by_name, ZERO)
        with suppress(ArithmeticError):
            pairs = [(t, normal(substitute(c, zero))) for t, c in self._plane(bound)[0]]
            level = normal(bound.side * substitute(bound.value, zero))
            for mass in self._masses():
                if self.holds(found := self._combined([*pairs, (mass, level / self._value(mass))])):
                    yield found

    def _is_given(self, x: Term) -> bool:
        return any(p.op == "eq" and p.args[0] is x and not p.args[1].free for p in self.known)

    def _value(self, t: Total) -> Term:
        """A number, if a hypothesis gives one."""
        x = self.plain(t.term)
        given = (p.args[1] for p in self.known if p.op == "eq" and p.args[0] is x)
        return next((value for value in given if not value.free), x)

    def adjusted(
        self,
        pairs: Sequence[tuple[Total, Term]],
        mass: Total,
        others: Sequence[Total],
        scales: Sequence[Term],
    ) -> Iterator[Combination]:
        """Each of the `others`, less its share of the `mass`, has the total 0. So any multiple of
        that may be added to the combination. It is sought as a number times 1 or a scale."""
        scales = [ONE, *(c for c in scales if normal(c).free)]
        shifts = [
            [(t, c), (mass, -c * self._value(t) / self._value(mass))]
            for t in reversed(others)
            for c in (scale / t.term if t is self.totals.unit else scale for scale in scales)
        ][-MOST_WEIGHTS:]
        if not shifts or not self.samples.count:
            return

        def values(pairs: Sequence[tuple[Total, Term]]) -> Array:
            return self.samples.values(total(c * self.plain(t.summand) for t, c in pairs))

        if (found := weights(values(pairs), list(map(values, shifts)))) and any(found):
            added = [(t, w * c) for w, shift in zip(found, shifts) if w for t, c in shift]
            if self.holds(combination := self._combined([*pairs, *added])):
                yield combination

    def shares(self, bound: Bound, other: Total) -> Iterator[Combination]:
        """Each term has no larger a share of the bound than it has of the other total."""
        if (x := self.plain(other.term)) in bound.value.free:
            target = self.by_name[bound.target], term(-bound.side)
            if self.holds(found := self._combined([target, (other, bound.side * bound.value / x)])):
                yield found

    def chords(self) -> Iterator[list[Combination]]:
        """Where a number at the point lies between two ends, a summand that is convex or concave in
        it lies to one side of its chord. The chord must be a combination of other summands. The
        last two of each list say that the number's own total lies between the ends."""
        summands = {t: self.plain(t.summand) for t in [*self.totals.members, self.totals.unit]}
        for x, low, high in self._intervals():
            levels = [(t, f) for t, f in summands.items() if x not in f.free]
            for (level, weight), (line, g) in product(levels, summands.items()):
                if not is_zero(g - weight * x):
                    continue
                found = []
                for t, f in ((t, f) for t, f in summands.items() if t is not line and x in f.free):
                    with suppress(ArithmeticError):  # it may be undefined at an end
                        first, last = (substitute(f, {x: end}) / weight for end in (low, high))
                        rise = normal((last - first) / (high - low))
                        pairs = [(line, rise), (level, normal(first - low * rise)), (t, -ONE)]
                        found += [self._combined([(u, s * c) for u, c in pairs]) for s in (1, -1)]
                if found := [c for c in found if self._is_constant(*c.values()) and self.holds(c)]:
                    ends = [(line, ONE), (level, -low)], [(line, -ONE), (level, high)]
                    yield [*found, *map(self._combined, ends)]

    def _is_constant(self, *terms: Term) -> bool:
        return not any(self.totals.point in t.free for t in terms)

    def _intervals(self) -> Iterator[tuple[Term, Term, Term]]:
        """Each number that varies with the point, with a constant lower and upper bound on it."""
        signs = partial(sign, ranges(frozenset().union(*(t.free for t in self._terms)), self.known))
        inside = frozenset().union(*(self.plain(t.summand).free for t in self.totals.members))
        for x in sorted(inside, key=str):
            if not self._is_constant(self.names.restored(x)):
                known = (p for p in self.known if p.op in ("le", "lt") and x in p.free)
                ends = [pair for p in known for pair in bounds(p, x, signs)]
                ends = [(s, end) for s, end in ends if self._is_constant(self.names.restored(end))]
                yield from ((x, a, b) for s, a in ends for t, b in ends if s < t and a is not b)

    def undefined_at_zero(self, t: Total, c: Term) -> bool:
        """Whether the coefficient `c` needs the total `t` not to be 0."""
        x = self.plain(t.term)
        if x not in self.plain(c).free or not self.samples.can_vanish(x):
            return False
        return not np.isfinite(self.samples.values(self.plain(c), zero=x)).any()
