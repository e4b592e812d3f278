"""How near an instance comes to breaking an inequality. A positive score breaks it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import itemgetter

import numpy as np

from verify.kernel.witness import lower_end, truth
from verify.numeric import balls
from verify.numeric.arrays import Array, TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import EPSILON, Floats
from verify.numeric.instance import Instance, Point
from verify.terms.build import ZERO
from verify.terms.term import Term

APART = 1000.0  # beyond the log of any ratio of floats: the score where the two sides' signs differ
INADMISSIBLE = -3 * APART
WORKING_BITS = 400


def _excess(left: Floats, right: Floats) -> Array:
    """The log of the ratio of the sides, with each rounding error counted against it."""
    a, b = left.mid - left.error, right.mid + right.error
    size = (left.error + right.error) / EPSILON + np.abs(a) + np.abs(b) + 1e-300
    crossed = np.where(a > b, APART, -APART) + (a - b) / size
    alike = np.sign(a) * (np.log(np.abs(a)) - np.log(np.abs(b)))
    return np.asarray(np.where(np.sign(a) * np.sign(b) > 0, alike, crossed))


@dataclass(frozen=True)
class Target:
    """One part of a claim on one instance, with the conditions that a point must meet."""

    part: Term
    instance: Instance
    constraints: Sequence[Term]
    bits: int = WORKING_BITS

    def _sides(self) -> list[tuple[Term, ...]]:
        if self.part.op not in ("le", "lt", "eq") or self.part.args[0].sort == "vector":
            return []
        return [self.part.args, self.part.args[::-1]][: 1 + (self.part.op == "eq")]

    def evaluator(self, knobs: Mapping[Term, Floats]) -> Evaluator:
        return Evaluator(Floats, knobs, self.instance.definitions, hasty=True)

    def rough(self, knobs: Mapping[Term, Floats], size: int) -> Array:
        """Scores in floats. An inadmissible point scores by how far it is from being admissible."""
        try:
            return np.broadcast_to(self._rough(self.evaluator(knobs)), size)
        except TooLarge:  # perhaps for the sake of one point
            if size == 1:
                return np.array([2 * INADMISSIBLE])
        halves = np.array_split(np.arange(size), 2)
        parts = ({x: v.reshaped(itemgetter(half)) for x, v in knobs.items()} for half in halves)
        return np.concatenate([self.rough(part, len(half)) for part, half in zip(parts, halves)])

    def _rough(self, ev: Evaluator) -> Array:
        with np.errstate(all="ignore"):
            excesses = [_excess(ev(a), ev(b)) for a, b in self._sides()]
            score = (
                np.max(np.broadcast_arrays(*excesses), 0)
                if excesses
                else np.where(ev(self.part).possible, -1.0, 1.0)
            )
            score = np.broadcast_to(np.where(np.isfinite(score), score, INADMISSIBLE), ev.batch)
            for p in self.constraints:
                found = truth(ev, p)
                miss = np.ones(1)
                if p.op in ("le", "lt") and not found.likely.all():
                    miss = 1 + np.nan_to_num(np.arcsinh(np.abs(_excess(*map(ev, p.args)))), nan=9)
                met = found.likely & found.defined
                score = np.where(met, score, np.minimum(score, INADMISSIBLE) - miss)
        return score

    def estimate(self, points: Sequence[Point]) -> Array:
        knobs = {x: Floats.of([point[x] for point in points]) for x in self.instance.knobs}
        return self.rough(knobs, len(points))

    def exact(self, points: Sequence[Point]) -> list[tuple[Fraction | None, bool]]:
        """For each point, a lower bound on (left - right) / |right|, and whether the part is
        certainly false. If a side is 0 the difference is not divided. The bound is None where a
        constraint may fail or a side be undefined."""
        try:
            return self._exact(points)
        except TooLarge:
            half = len(points) // 2
            return (
                self.exact(points[:half]) + self.exact(points[half:]) if half else [(None, False)]
            )

    def _exact(self, points: Sequence[Point]) -> list[tuple[Fraction | None, bool]]:
        ev, size = self.instance.evaluator(Enclosures, points), len(points)
        with balls.precision(self.bits):
            met = np.ones(size, bool)
            for p in self.constraints:
                met &= truth(ev, p).sure
            broken = met & ~ev(self.part).possible
            merits: list[list[Fraction]] = [[] for _ in points]
            for sides in self._sides():
                lefts, rights = (np.broadcast_to(ev(t).values, size) for t in sides)
                for k in np.flatnonzero(met):
                    a, b = lefts[k], rights[k]
                    merit = lower_end(a - b if ZERO in sides else balls.divide(a - b, abs(b)))
                    merits[k] += [] if merit is None else [merit]
        return [(max(merit, default=None), bool(b)) for merit, b in zip(merits, broken)]
