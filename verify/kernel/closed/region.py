"""A set of points, given by facts, and the signs of terms that are evident on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cache, lru_cache, reduce
from typing import NamedTuple

from verify.kernel.closed.normal import Normaliser
from verify.kernel.closed.ring import Form, coefficients, factorise, height
from verify.numeric.intervals import INFINITY, LINE, Box, encloser, intersection, signs_of
from verify.terms import signs as sign
from verify.terms.build import ZERO
from verify.terms.signs import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE
from verify.terms.term import Term

BITS = 192
SINGLE_SIGNS = NEGATIVE, NIL, POSITIVE
Fact = tuple[Term, int]  # this term is defined, and its sign is one of these


class Bound(NamedTuple):
    """x - `end` has one of `signs`."""

    end: Term
    signs: int


class Region:
    """The points of `box` at which the facts hold. Int-sorted variables are whole there.

    What is said of any other term holds at the points where that term is defined.
    """

    def __init__(self, facts: dict[Term, int], box: Box, empty: bool = False) -> None:
        self.facts, self.box, self.empty = facts, box, empty
        self.variables = frozenset(box).union(*(t.free for t in facts))
        self.enclose = encloser(box, facts)
        self._quick_signs = cache(self._by_parts)
        self._signs_with_bounds = cache(self._by_bounds)
        self.bounds = cache(self._bounds)
        self._normaliser = Normaliser(self._signs_with_bounds, self.enclose)

    def form(self, t: Term) -> Form:
        return self._normaliser.form(t)

    def normal(self, t: Term) -> Term:
        return self.form(t).term

    def signs(self, t: Term) -> int:
        return 0 if self.empty else self._quick_signs(t) & self._signs_with_bounds(self.normal(t))

    def shows(self, t: Term, signs: int) -> bool:
        return (
            self.empty
            or sign.within(self._quick_signs(t), signs)
            or sign.within(self.signs(t), signs)
        )

    def _by_bounds(self, t: Term) -> int:
        """Also uses the bounds on each variable: a + b x is (a + b end) + b (x - end)."""
        signs = self._quick_signs(t)
        if signs in SINGLE_SIGNS:
            return signs
        if t.op == "gamma" and self._signs_with_bounds(t.args[0]) == POSITIVE:
            return POSITIVE
        if t.op == "mul":
            return signs & reduce(sign.times, map(self._signs_with_bounds, t.args))
        if t.op == "pow" and t.args[1].op == "num" and t.args[1].sort == "int":
            return signs & sign.power(self._signs_with_bounds(t.args[0]), t.args[1].data.numerator)
        for x in t.free if t.op == "add" and height(t) <= 8 else ():
            for a, b in filter(None, [linear(t, x)]):
                for end, gap in self.bounds(x):
                    at_end = self._quick_signs(factorise(a + b * end).term)
                    signs &= sign.plus(at_end, sign.times(self._quick_signs(b), gap))
        return signs

    def _by_parts(self, t: Term) -> int:
        """From the facts, an interval and the signs of the arguments, with `t` as it is written."""
        signs = self.facts.get(t, ANY) & signs_of(self.enclose(t))
        if signs in SINGLE_SIGNS:
            return signs
        return signs & sign.of_operator(
            t, lambda part: self._quick_signs(part if part in t.args else factorise(part).term)
        )

    def assume(self, t: Term, signs: int) -> Region:
        """The part of this region on which `t` is defined and has one of these signs."""
        region = self._with(t, signs)
        if region is self or region.empty:
            return region
        # What is now known may simplify earlier facts: |x| < 1 and x > 0 give x < 1.
        simpler = {
            f: g for f in self.facts if _may_simplify(f) and (g := region.normal(f)) is not f
        }
        facts = region.facts
        if simpler:
            region = Region({f: s for f, s in facts.items() if f not in simpler}, region.box)
        for f, g in simpler.items():
            region = region._with(g, facts[f])
        return region

    def _with(self, t: Term, signs: int) -> Region:
        if self.empty or not self.signs(t) & signs:
            return Region(self.facts, self.box, empty=True)
        facts = dict(self.facts)
        for f, own in self._consequences(self.form(t), signs):
            # What is evident is kept only if it may be the sharpest bound on a variable.
            if not sign.within(self._quick_signs(f), own) or (
                signs_of(self.enclose(f)) & NIL and any(linear(f, x) for x in f.free)
            ):
                facts[f] = facts.get(f, ANY) & own
        return self if facts == self.facts else Region(facts, self.box)._tightened()

    def _consequences(self, form: Form, signs: int) -> Iterator[Fact]:
        """Facts from the sign of a product. Factors of known sign are divided out of it."""
        signs, left = sign.times(sign.of(form.constant), signs), []
        for f, n in form.factors:
            own = self._quick_signs(f) & (NONZERO if n < 0 or not signs & NIL else ANY)
            if own != self._quick_signs(f):
                yield f, own
            if len(form.factors) > 1 and sign.power(own, n) in (NEGATIVE, POSITIVE):
                signs = sign.times(sign.power(own, n), signs)
            elif signs != NIL or own & NIL:
                left.append((f, n))
        if len(left) > 1:
            yield Form(Fraction(1), tuple(left)).term, signs
        elif left:
            f, n = left[0]
            own = sum(s for s in (NEGATIVE, NIL, POSITIVE) if sign.power(s, n) & signs)
            yield f, own
            own &= self._quick_signs(f)
            if f.sort == "int" and own in (NEGATIVE, POSITIVE):  # a positive integer is at least 1
                constant, factors = factorise(f - 1 if own == POSITIVE else f + 1)
                yield Form(Fraction(1), factors).term, sign.times(sign.of(constant), own | NIL)

    def assuming(self, facts: Iterable[Fact]) -> Region:
        return reduce(lambda region, fact: region.assume(*fact), facts, self)

    def _tightened(self) -> Region:
        """The same points, in a box that is shrunk to the bounds on each variable."""
        box, facts = dict(self.box), dict(self.facts)
        for x in 2 * sorted(self.variables, key=lambda v: v.key):
            enclose = encloser(box, self.facts)
            for end, signs in self.bounds(x):
                if not sign.within(
                    self._quick_signs(x), own := sign.plus(self._quick_signs(end), signs)
                ):
                    facts[x] = facts.get(x, ANY) & own
                low, high = enclose(end)
                if x.sort == "int" and not signs & NIL:
                    low, high = (low.floor() + 1).lower(), (high.ceil() - 1).upper()
                elif x.sort == "int":
                    low, high = low.ceil().lower(), high.floor().upper()
                low = low if low.is_finite() and not signs & NEGATIVE else LINE[0]
                high = high if high.is_finite() and not signs & POSITIVE else INFINITY
                box[x] = intersection(box.get(x, LINE), (low, high))
        if any(low > high for low, high in box.values()):
            return Region(self.facts, self.box, empty=True)
        region = Region(facts, box)
        region.empty = not all(map(region._quick_signs, facts))
        return region

    def _bounds(self, x: Term) -> list[Bound]:
        """What the facts that are linear in `x` say of it."""
        found = []
        for t, signs in self.facts.items():
            if x in t.free and (line := linear(t, x)) is not None:
                slope = self._quick_signs(line[1])
                if slope in (NEGATIVE, POSITIVE):
                    end = factorise(-line[0] / line[1]).term
                    found.append(Bound(end, sign.times(slope, signs)))
        return found

    def without(self, x: Term) -> Region:
        """A region without `x` that contains the projection of this one (Fourier-Motzkin)."""
        facts = {t: signs for t, signs in self.facts.items() if x not in t.free}
        rest = Region(facts, {v: span for v, span in self.box.items() if v is not x}, self.empty)
        bounds = self.bounds(x)
        return rest.assuming(
            (high.end - low.end, sign.plus(low.signs, sign.opposite(high.signs)))
            for low in bounds
            for high in bounds
            if low is not high
            and sign.within(low.signs, NONNEGATIVE)
            and sign.within(high.signs, NONPOSITIVE)
        )


@lru_cache(maxsize=50_000)
def _may_simplify(t: Term) -> bool:
    return t.op in ("abs", "min", "max", "floor", "log") or any(map(_may_simplify, t.args))


@lru_cache(maxsize=50_000)
def linear(t: Term, x: Term) -> tuple[Term, Term] | None:
    """(a, b) such that t = a + b x, if `t` is a polynomial of that shape."""
    row = coefficients(t).get(x, {})
    if max(row, default=0) != 1 or any(x in c.free for c in row.values()):
        return None
    a, b = row.get(0, ZERO), row[1]
    return None if factorise(a + b * x - t).constant else (a, b)


class Goal(NamedTuple):
    """At each point of `region`, where `term` is known to be defined, its sign is in `signs`."""

    region: Region
    term: Term
    signs: int

    @property
    def evident(self) -> bool:
        return self.region.shows(self.term, self.signs)


def goal(region: Region, t: Term, signs: int) -> Goal:
    """A goal of `t < 0` or `t <= 0` is restated for -t, so that rules see one side only."""
    if signs in (NEGATIVE, NONPOSITIVE):
        return Goal(region, -t, sign.opposite(signs))
    return Goal(region, t, signs)
