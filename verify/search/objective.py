"""What the search maximises: how near a point comes to breaking one part of a claim."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from verify.kernel.witness import PRECISIONS
from verify.numeric import balls
from verify.numeric.arrays import Array, TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import EPSILON, Floats
from verify.numeric.instance import Instance, Point
from verify.numeric.rounding import lower_end
from verify.terms.build import ZERO, total
from verify.terms.term import Term

# Sides of opposite signs have no log-ratio. They score about plus or minus this, which is beyond
# the logarithm of any float.
OPPOSITE_SIGNS = 1000.0
INADMISSIBLE = -3 * OPPOSITE_SIGNS  # a point that fails a hypothesis scores this or less
WORKING_BITS = 400


class Outcome(NamedTuple):
    """What is certain at one point.

    `excess` is at most (left - right) / |right|, or left - right if a side is the number 0. It is
    None where a hypothesis may fail or a side be undefined.
    """

    excess: Fraction | None
    broken: bool  # the hypotheses certainly hold, and the part is certainly false


def balanced(part: Term) -> Term:
    """`0 <= a - b` as `b <= a`, so that the ratio of the sides says how near it is to failing."""
    if part.op not in ("le", "lt") or ZERO not in part.args:
        return part
    sides: tuple[list[Term], list[Term]] = [], []

    def place(t: Term, side: int) -> None:
        if t.op in ("add", "neg"):
            for arg in t.args:
                place(arg, side if t.op == "add" else 1 - side)
        elif t is not ZERO:
            negative = t.op == "num" and t.data < 0
            sides[1 - side if negative else side].append(-t if negative else t)

    for side, t in enumerate(part.args):
        place(t, side)
    return Term(part.op, tuple(map(total, sides))) if all(sides) else part


def bits_for(points: Iterable[Point]) -> int:
    """Enough precision to tell the sides apart at these points, even where their series agree
    up to the fifth power."""
    sizes = (max(abs(x.numerator), x.denominator).bit_length() for p in points for x in p.values())
    return min(PRECISIONS[-1], 300 + 6 * max(sizes, default=0))


def _log_ratio(left: Floats, right: Floats) -> Array:
    """The log of the ratio of the sides, with each rounding error counted against it."""
    a, b = left.mid - left.error, right.mid + right.error
    size = (left.error + right.error) / EPSILON + np.abs(a) + np.abs(b) + 1e-300
    crossed = np.where(a > b, OPPOSITE_SIGNS, -OPPOSITE_SIGNS) + (a - b) / size
    alike = np.sign(a) * (np.log(np.abs(a)) - np.log(np.abs(b)))
    return np.asarray(np.where(np.sign(a) * np.sign(b) > 0, alike, crossed))


@dataclass(frozen=True)
class Objective:
    """One part of a claim on one instance, with the conditions that a point must meet."""

    part: Term
    instance: Instance
    constraints: Sequence[Term]
    bits: int = WORKING_BITS
    confirms: Callable[[Point], bool] | None = None  # a costly last test of the hypotheses

    def _sides(self) -> list[tuple[Term, ...]]:
        """Pairs (left, right) that the part says are in order: two for an equation, and none for
        a part that does not compare numbers."""
        if self.part.op not in ("le", "lt", "eq") or self.part.args[0].sort == "vector":
            return []
        return [self.part.args, self.part.args[::-1]][: 1 + (self.part.op == "eq")]

    def evaluator(self, knobs: Mapping[Term, Floats]) -> Evaluator:
        return Evaluator(Floats, knobs, self.instance.definitions, hasty=True)

    def scores(self, knobs: Mapping[Term, Floats], size: int) -> Array:
        """For a batch of `size` points. An inadmissible point scores less the farther it is from
        meeting the hypotheses, which leads the search towards them."""
        try:
            return np.broadcast_to(self._scores(self.evaluator(knobs)), size)
        except TooLarge:  # one point may be to blame, so the halves are tried apart
            if size == 1:
                return np.array([2 * INADMISSIBLE])
        halves = np.array_split(np.arange(size), 2)
        parts = ({x: v.reshaped(itemgetter(half)) for x, v in knobs.items()} for half in halves)
        return np.concatenate([self.scores(part, len(half)) for part, half in zip(parts, halves)])

    def _scores(self, ev: Evaluator) -> Array:
        with np.errstate(all="ignore"):
            ratios = [_log_ratio(ev(a), ev(b)) for a, b in self._sides()]
            score = reduce(np.maximum, ratios or [np.where(ev(self.part).possible, -1.0, 1.0)])
            score = np.broadcast_to(np.where(np.isfinite(score), score, INADMISSIBLE), ev.batch)
            for p in self.constraints:
                found = ev.truth(p)
                if (met := found.likely & found.defined).all():
                    continue
                miss = np.ones(1)
                if p.op in ("le", "lt") and not found.likely.all():
                    miss = 1 + np.nan_to_num(
                        np.arcsinh(np.abs(_log_ratio(*map(ev, p.args)))), nan=9
                    )
                score = np.where(met, score, np.minimum(score, INADMISSIBLE) - miss)
        return score

    def scores_at(self, points: Sequence[Point]) -> Array:
        knobs = {x: Floats.of([point[x] for point in points]) for x in self.instance.knobs}
        return self.scores(knobs, len(points))

    def exact(self, points: Sequence[Point]) -> list[Outcome]:
        if not points:
            return []
        try:
            return self._exact(points)
        except TooLarge:
            half = len(points) // 2
            return (
                self.exact(points[:half]) + self.exact(points[half:])
                if half
                else [Outcome(None, False)]
            )

    def breaks(self, points: Sequence[Point]) -> list[bool]:
        return [outcome.broken for outcome in self.exact(points)]

    def _exact(self, points: Sequence[Point]) -> list[Outcome]:
        ev, size = self.instance.evaluator(Enclosures, points), len(points)
        with balls.precision(self.bits):
            met = np.ones(size, bool)
            for p in self.constraints:
                met &= ev.truth(p).sure
            broken = met & ~ev(self.part).possible
            for k in np.flatnonzero(broken):
                met[k] = broken[k] = self.confirms is None or self.confirms(points[int(k)])
            excesses: list[list[Fraction]] = [[] for _ in points]
            for sides in self._sides():
                lefts, rights = (np.broadcast_to(ev(t).values, size) for t in sides)
                for k in np.flatnonzero(met):
                    a, b = lefts[k], rights[k]
                    excess = lower_end(a - b if ZERO in sides else balls.divide(a - b, abs(b)))
                    excesses[k] += [] if excess is None else [excess]
        return [Outcome(max(e, default=None), bool(b)) for e, b in zip(excesses, broken)]


class InFloats(Objective):
    """Its outcomes are only what floats say, to a few digits. They steer a quick polish."""

    def exact(self, points: Sequence[Point]) -> list[Outcome]:
        scores = self.scores_at(points).clip(None, 600) if points else np.zeros(0)
        return [
            Outcome(Fraction(round(np.expm1(s), 6)) if s > INADMISSIBLE else None, False)
            for s in scores
        ]
