"""The global optimiser: differential evolution (Storn and Price), on batches of floats."""

from collections.abc import Sequence

import numpy as np

from verify.numeric.arrays import Array
from verify.numeric.floats import Floats, to_float
from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.search.cost import Cost
from verify.search.objective import INADMISSIBLE, Objective
from verify.terms.term import Term

FULL_SIZE = 96  # points in a population
BATCH_CELLS = 4_000  # about the most in one batch, so a large instance gets a small population


class Population:
    """The best points so far on one instance, with their scores.

    A point is held as a *position* in the unit cube, with a coordinate for each knob.
    `Knob.spread` maps a coordinate to the knob's range, mostly on a logarithmic scale.
    """

    def __init__(
        self, objective: Objective, rng: np.random.Generator, worst_cost: bool = False
    ) -> None:
        """The cost is measured at a point of moderate size. With `worst_cost` its integers are at
        their largest, as they may count the terms of a sum, and the constraints are counted too."""
        self.objective, self.rng = objective, rng
        self.instance, self.knobs = objective.instance, objective.instance.knobs
        self.evaluations = self.admissible = 0
        self._alike: dict[Knob, list[int]] = {}  # the coordinates of each range, spread at once
        for k, knob in enumerate(self.knobs.values()):
            self._alike.setdefault(knob, []).append(k)
        typical = [1 if worst_cost and knob.whole else 0.6 for knob in self.knobs.values()]
        self.cost = Cost.measured(
            objective.evaluator(self.values(np.array([typical], float))),
            [objective.part, *(objective.constraints if worst_cost else ())],
        )
        self.size = min(FULL_SIZE, max(8, BATCH_CELLS // self.cost.float_cells))
        self.positions, self.scores = np.zeros((0, len(self.knobs))), np.zeros(0)

    def extremity(self, positions: Array) -> Array:
        """How far each point is from being of moderate size: the largest |log10 d|, where d is
        the distance of a knob from the nearest end of its range, or from 0."""
        found = np.zeros(len(positions))
        for knob, x in zip(self.knobs.values(), self.values(positions).values()):
            ends = np.array([to_float(end) for end in knob.anchors] or [0.0])
            distance = np.abs(x.mid[:, None] - ends).min(1)
            found = np.maximum(found, np.abs(np.log10(np.where(distance > 0, distance, 1e-4))))
        return found

    def values(self, positions: Array) -> dict[Term, Floats]:
        columns, no_error = np.empty(positions.T.shape), np.zeros(len(positions))
        for knob, places in self._alike.items():
            columns[places] = knob.spread(positions.T[places])
        return {x: Floats(column, no_error) for x, column in zip(self.knobs, columns)}

    def score_of(self, positions: Array) -> Array:
        scores = self.objective.scores(self.values(positions), len(positions))
        self.evaluations += len(positions)
        self.admissible += int((scores > INADMISSIBLE).sum())
        return scores

    def add(self, positions: Array) -> None:
        """Score these too, and keep the best of all."""
        merged = np.vstack([self.positions, positions])
        scores = np.concatenate([self.scores, self.score_of(positions)])
        best = np.argsort(-scores, kind="stable")[: self.size]
        self.positions, self.scores = merged[best], scores[best]

    def scatter(self, populations: int) -> None:
        """Add random points, so many times as many as the population holds."""
        self.add(self.rng.random((populations * self.size, len(self.knobs))))

    def adopt(self, relatives: Sequence["Population"]) -> None:
        """Start from the best points of smaller shapes of the family, matching knobs by name."""
        positions = self.rng.random((len(relatives), len(self.knobs)))
        for row, other in zip(positions, relatives):
            best = dict(zip(other.knobs, other.best_position))
            row[:] = [best.get(x, u) for x, u in zip(self.knobs, row)]
        if relatives:
            self.add(positions)

    def evolve(self, generations: int) -> None:
        """Each point tries a step towards one of the best eighth, plus the difference of two
        random points, in some of its coordinates. It moves if that scores no worse."""
        rng, (size, width) = self.rng, self.positions.shape
        for _ in range(generations if width else 0):
            x = self.positions
            leaders = x[np.argsort(-self.scores)[rng.integers(max(size // 8, 1), size=size)]]
            a, b = x[rng.integers(size, size=(2, size))]
            pace = rng.uniform(0.3, 0.9, (size, 1))
            trial = x + pace * (leaders - x + a - b)
            trial = np.where(rng.random(x.shape) < rng.uniform(0.3, 1.2, (size, 1)), trial, x)
            # Some try a leader with one knob drawn afresh instead, to get off a plateau.
            jumps = np.flatnonzero(rng.random(size) < 0.25)
            trial[jumps] = leaders[jumps]
            trial[jumps, rng.integers(width, size=len(jumps))] = rng.random(len(jumps))
            trial = np.clip(trial, 0, 1)
            scores = self.score_of(trial)
            better = scores >= self.scores
            self.positions = np.where(better[:, None], trial, x)
            self.scores = np.where(better, scores, self.scores)

    @property
    def score(self) -> float:
        return float(self.scores.max())

    @property
    def best_position(self) -> Array:
        return np.asarray(self.positions[self.scores.argmax()])

    def point(self, rank: int = 0) -> Point:
        """The best point, or the one that has `rank` better ones before it."""
        return self.point_at(self.positions[np.argsort(-self.scores, kind="stable")[rank]])

    def point_at(self, position: Array) -> Point:
        pairs = zip(self.knobs.items(), position)
        return {x: knob.exact(float(knob.spread(np.array(u)))) for (x, knob), u in pairs}
