"""The global search: differential evolution on batches of floats, from a cold start."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from verify.numeric.arrays import Array, TooLarge
from verify.numeric.floats import Floats, to_float
from verify.numeric.instance import Point
from verify.search.score import INADMISSIBLE, Target
from verify.terms.term import Term

POPULATION = 96
CELLS = 4_000  # a batch holds about so many cells at most, so large instances get small ones
FLOATS = 150  # an exact operation costs as much as so many in floats
BATCH = 6  # an operation on an array costs at least as much as so many exact ones


class Population:
    """Points of the unit cube, one coordinate for each knob, with their scores."""

    def __init__(self, target: Target, rng: np.random.Generator, largest: bool = False) -> None:
        """The cost of an instance is taken at a middling one, or at the `largest` integers."""
        self.target, self.rng = target, rng
        self.knobs = target.instance.knobs
        self.evaluations = self.admissible = 0
        self.positions = np.full((1, len(self.knobs)), 0.6)
        self.positions[0, [largest and knob.whole for knob in self.knobs.values()]] = 1
        ev = target.evaluator(self.values(self.positions))
        for p in [target.part, *(target.constraints if largest else ())]:
            with suppress(TooLarge):
                ev(p)
        self.operations, self.work = ev.operations + 10, ev.work + 10
        # The cells that one instance takes to enumerate, and to estimate.
        self.cells, self.float_cells = ev.most_cells * ev.thinned, ev.most_cells
        self.size = min(POPULATION, max(8, CELLS // self.float_cells))
        self.positions, self.scores = self.positions[:0], np.zeros(0)

    def affords(self, work: int) -> int:
        """How many points floats evaluate for so much work, at their share of an exact one's."""
        return FLOATS * work // self.work

    def batches(self, work: int, size: int) -> int:
        """How many batches of that size they evaluate for it."""
        return int(work / (BATCH * self.operations + size * self.work / FLOATS))

    def extremity(self, positions: Array) -> Array:
        """How many decades each point's most extreme knob is from 1, seen from its nearest end."""
        found = np.zeros(len(positions))
        for knob, x in zip(self.knobs.values(), self.values(positions).values()):
            ends = np.array([to_float(end) for end in knob.anchors] or [0.0])
            distance = np.abs(x.mid[:, None] - ends).min(1)
            found = np.maximum(found, np.abs(np.log10(np.where(distance > 0, distance, 1e-4))))
        return found

    def values(self, positions: Array) -> dict[Term, Floats]:
        columns = (knob.spread(u) for knob, u in zip(self.knobs.values(), positions.T))
        return {x: Floats(column, np.zeros(len(column))) for x, column in zip(self.knobs, columns)}

    def score_of(self, positions: Array) -> Array:
        scores = self.target.rough(self.values(positions), len(positions))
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
        self.add(self.rng.random((populations * self.size, len(self.knobs))))

    def adopt(self, relatives: Sequence["Population"]) -> None:
        """Start from the best points of smaller shapes of the family, matching knobs by name."""
        positions = self.rng.random((len(relatives), len(self.knobs)))
        for row, other in zip(positions, relatives):
            best = dict(zip(other.knobs, other.positions[other.scores.argmax()]))
            row[:] = [best.get(x, u) for x, u in zip(self.knobs, row)]
        if relatives:
            self.add(positions)

    def evolve(self, generations: int) -> None:
        rng, (size, width) = self.rng, self.positions.shape
        for _ in range(generations if width else 0):
            x = self.positions
            leaders = x[np.argsort(-self.scores)[rng.integers(max(size // 8, 1), size=size)]]
            a, b = x[rng.integers(size, size=(2, size))]
            pace = rng.uniform(0.3, 0.9, (size, 1))
            trial = x + pace * (leaders - x + a - b)
            trial = np.where(rng.random(x.shape) < rng.uniform(0.3, 1.2, (size, 1)), trial, x)
            # A leader with one knob drawn afresh: so a plateau does not hide a rise along one knob.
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

    def point(self, rank: int = 0) -> Point:
        return self.point_at(self.positions[np.argsort(-self.scores, kind="stable")[rank]])

    def point_at(self, position: Array) -> Point:
        pairs = zip(self.knobs.items(), position)
        return {x: knob.exact(float(knob.spread(np.array(u)))) for (x, knob), u in pairs}
