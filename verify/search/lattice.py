"""Points that a random search would never draw: simple rationals, the ends of ranges, and numbers
very near to those or very large. A lattice takes such values for each knob, in every combination.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import floor, isqrt, prod
from operator import itemgetter

import numpy as np

from verify.numeric.arrays import Array, TooLarge
from verify.numeric.floats import Floats
from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.search.objective import Objective

TINY = Fraction(1, 10**36)
HALF = Fraction(1, 2)
Table = dict[Fraction, float]  # values for a knob, each with a cost: the cheapest is tried first
SAFE, UNSURE, BROKEN = 0, 1, 2  # what floats make of a point
_SIMPLE = [(Fraction(0), 0.0), (Fraction(1), 0.3), (HALF, 0.6), (Fraction(2), 0.7)]
_SIMPLE += [(Fraction(3), 1.2), (Fraction(1, 3), 1.4), (Fraction(1, 4), 1.5), (Fraction(10), 1.6)]
_OFFSETS = [(Fraction(1), 1.0), (TINY, 1.3), (1 / TINY, 1.7), (Fraction(1, 1000), 2.2)]
_OFFSETS += [(Fraction(1000), 2.3), (Fraction(10**12), 3.0), (Fraction(1, 10**12), 3.0)]
_OFFSETS += [(Fraction(10) ** (s * k), 4 + k / 1000) for k in (100, 400, 3000) for s in (1, -1)]


def _special_values(knob: Knob, hints: Iterable[Fraction], run: int) -> Table:
    """`hints` are numbers that the claim mentions. An integer knob also gets the `run` integers
    next to each end of its range."""
    found = [(x, 0.2) for x in knob.anchors] + _SIMPLE + [(x, 1.8) for x in hints]
    found += [(x + TINY, cost + 1.3) for x, cost in _SIMPLE[1:3]]
    found += [(-x, cost + 0.1) for x, cost in found]
    if knob.low is not None and knob.high is not None:
        middle = (knob.low + knob.high) / 2
        found += [(middle, 0.5), (middle + TINY, 1.8), (Fraction(floor(middle)), 1.9)]
        root = Fraction(isqrt(floor(abs(middle) * 144)), 12)  # where square roots are exact
        found.append((root**2, 2.0))
    for end in knob.anchors:
        steps = _OFFSETS + [(Fraction(k), 1.5 + k / 8) for k in range(2, run * knob.whole)]
        for step, cost in steps:
            start = 0 if step > 1000 * (1 + abs(end)) else end
            found += [(start + step, cost), (start - step, cost + 0.1)]
        if end and not TINY < abs(end) < 10**9:  # steps on the scale of such an end
            found += [(end * factor, 2.5) for factor in (HALF, 2, 1 / TINY, 10**400)]
    costs: Table = {}
    for x, cost in sorted(found, key=itemgetter(1)):
        if x in knob:
            costs.setdefault(x, cost)
    return costs


def _consecutive(knob: Knob, count: int) -> Table:
    """The `count` integers of the knob's range that are nearest to 0."""
    start = min(knob.anchors, key=abs)
    near = (start + step for k in range(count) for step in (k, -k - 1))
    return {x: float(abs(x - start)) for x in islice(filter(knob.__contains__, near), count)}


def distinct_rows(picks: Array) -> Array:
    """As `np.unique(picks, axis=0)`, which is many times slower."""
    rows = picks[np.lexsort(picks.T[::-1])]
    return np.asarray(rows[np.append(True, (rows[1:] != rows[:-1]).any(1))])


class Lattice:
    """At most `size` points, the simplest first: every combination of the tables' values, or a
    sample of them. A row of `picks` is a point, as an index into each table."""

    def __init__(
        self, objective: Objective, tables: Sequence[Table], size: int, rng: np.random.Generator
    ) -> None:
        self.objective = objective
        self.grids = [list(table) for table in tables]
        lengths = [len(grid) for grid in self.grids]
        if prod(lengths) <= size:
            picks = np.indices(lengths).reshape(len(lengths), prod(lengths)).T
        elif not all(lengths):
            picks = np.zeros((0, len(lengths)), int)
        else:
            picks = self._sample(lengths, size, rng)
        costs = (np.array(list(table.values()))[column] for table, column in zip(tables, picks.T))
        self.picks = picks[np.argsort(sum(costs, np.zeros(len(picks))), kind="stable")]
        nothing: tuple[Array, Array] = np.zeros(0), np.zeros(0, bool)
        self._doubts, met = self._screen(self.picks) if len(picks) else nothing
        self._admissible = self.picks[np.broadcast_to(met, len(picks))]

    def __len__(self) -> int:
        return len(self.picks)

    def _sample(self, lengths: list[int], size: int, rng: np.random.Generator) -> Array:
        """Most coordinates are very simple. In some points many are equal, as at an extremum."""
        reach = np.minimum(rng.choice([2, 3, 5, 8, 1000], (size, 1)), lengths)
        shares = rng.random((size, len(lengths)))
        alike = rng.random(shares.shape) < rng.choice([0, 0, 0.7, 1], (size, 1))
        shares = np.where(alike, rng.random((size, 1)), shares)
        reach = np.where(rng.random(shares.shape) < 1 / len(lengths), lengths, reach)
        return distinct_rows((shares * reach).astype(int))

    def _screen(self, picks: Array) -> tuple[Array, Array]:
        """For each point, what floats make of it, and whether it seems admissible. One that
        surely fails a hypothesis is SAFE."""
        objective = self.objective
        pairs = zip(objective.instance.knobs, self.grids, picks.T)
        ev = objective.evaluator(
            {x: Floats.of(grid).reshaped(itemgetter(k)) for x, grid, k in pairs}
        )
        try:
            found = ev(objective.part)
        except TooLarge:
            return np.full(len(picks), SAFE), np.zeros(1, bool)
        doubt = np.select(
            [~found.defined, found.sure, found.possible], [UNSURE, SAFE, UNSURE], BROKEN
        )
        admissible = found.defined
        for p in objective.constraints:
            met = ev.truth(p)
            admissible = admissible & met.likely & met.defined
            doubt = np.where(met.likely, doubt, np.minimum(doubt, UNSURE))
            doubt = np.where(met.possible | ~met.defined, doubt, SAFE)
        return np.broadcast_to(doubt, len(picks)), admissible

    def _points(self, picks: Array) -> Iterator[Point]:
        knobs = self.objective.instance.knobs
        return ({x: grid[k] for x, grid, k in zip(knobs, self.grids, row)} for row in picks)

    def admissible(self) -> Iterator[Point]:
        """The points that seem to meet the hypotheses, the simplest first."""
        return self._points(self._admissible)

    def doubtful(self) -> Iterator[Point]:
        """The points at which floats cannot rule a counterexample out, the likeliest first."""
        broken, unsure = (self.picks[self._doubts == kind] for kind in (BROKEN, UNSURE))
        return self._points(np.vstack([broken[:24], unsure]))


def lattices(
    objective: Objective, hints: Sequence[Fraction], size: int, rng: np.random.Generator
) -> Iterator[Lattice]:
    """The special values of each knob; then, if all are integers, a box of consecutive ones."""
    knobs = objective.instance.knobs.values()
    integers = sum(knob.whole for knob in knobs)
    run = int((size / 30 ** min(len(knobs) - integers, 2)) ** (1 / max(integers, 1)) / 2)
    yield Lattice(
        objective, [_special_values(k, hints, max(8, min(run, 100))) for k in knobs], size, rng
    )
    if knobs and integers == len(knobs) and all(knob.anchors for knob in knobs):
        count = min(int(size ** (1 / integers)), 2000)
        yield Lattice(objective, [_consecutive(knob, count) for knob in knobs], size, rng)
