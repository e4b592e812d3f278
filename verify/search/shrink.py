"""Shrinking: moves a point to the simplest rationals at which it keeps some property, such as
being a counterexample. `keeps` tests that property on a batch of points."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import compress
from math import inf, log10
from operator import itemgetter

import numpy as np

from verify.numeric.arrays import Array
from verify.numeric.floats import Floats
from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.search.lattice import distinct_rows
from verify.search.objective import Objective
from verify.terms.term import Term

GRID_POINTS, GRID_ROUNDS = 240, 10  # the size and the generations of `simplest_on_grid`
SCAN = 64  # values of an integer that are tried at once
_SIMPLE = {
    Fraction(sign * n, d)
    for n, d in [(0, 1), (1, 1), (2, 1), (1, 2), (3, 1), (4, 1), (1, 4), (10, 1), (100, 1)]
    for sign in (1, -1)
}


def decade(x: Fraction) -> Fraction:
    """A power of ten near |x|, or 1 for zero."""
    return (
        Fraction(10) ** int((log10(abs(x.numerator)) - log10(x.denominator)) // 1)
        if x
        else Fraction(1)
    )


def rounded(x: Fraction, digits: int) -> Fraction:
    unit = decade(x) / 10 ** (digits - 1)
    return Fraction(round(x / unit) * unit)


def anchor(knob: Knob, x: Fraction) -> Fraction:
    """The end of the knob's range, or 0, that is nearest to x."""
    return min(knob.anchors or [Fraction(0)], key=lambda end: abs(x - end))


def complexity(x: Fraction) -> float:
    """Roughly the effort of writing x down. Trailing zeros come cheap, as in 1e-30."""
    cost = 0.05 * (x.numerator < 0)
    for n in (abs(x.numerator), x.denominator):
        zeros = 0
        while n and n % 10 == 0:
            n, zeros = n // 10, zeros + 1
        cost += log10(n + 1) + log10(1 + 9 * zeros)
    return cost


@lru_cache(maxsize=4096)  # many knobs have one range, and come to the same simple values
def simpler_values(knob: Knob, x: Fraction, cost: float | None = None) -> tuple[Fraction, ...]:
    """Values that are simpler than x, or than `cost`, the simplest first."""
    base = anchor(knob, x)
    scale = decade(x - base) * (1 if x >= base else -1)
    found = _SIMPLE | {*knob.anchors, base + scale, base + 10 * scale}
    found |= {base + rounded(x - base, digits) for digits in (1, 2, 3, 5, 8, 13, 21, 34)}
    found |= {x.limit_denominator(most) for most in (1, 4, 12, 100, 10**4)}
    if base.denominator > 10**20:  # it stands for an irrational end
        found |= {
            rounded(x, digits) - k * decade(x) / 10 ** (digits - 1)
            for digits in (2, 5, 13, 21)
            for k in (-1, 0, 1)
        }
    most = cost or complexity(x)
    simpler = sorted((effort, c) for c in found if (effort := complexity(c)) < most and c in knob)
    return tuple(c for _, c in simpler)


def _milder(knob: Knob, x: Fraction) -> list[Fraction]:
    """For a huge or a tiny x, powers of ten between it and 1."""
    exponent = int(log10(abs(x.numerator)) - log10(x.denominator)) if x else 0
    exponents = {int(exponent / n) for n in (2, 3, 4, 6, 8, 12)} if abs(exponent) > 6 else ()
    powers = (Fraction(10) ** n * (1 if x > 0 else -1) for n in sorted(exponents))
    return [c for c in powers if c in knob]


def simplest_on_grid(
    objective: Objective, floor: float, near: Point, rng: np.random.Generator, patient: bool = False
) -> list[Point]:
    """The simplest points of a coarse grid whose score reaches `floor`, as far as a short
    genetic search finds them. Unlike `shrink`, it can change many knobs at once. If `patient`, it
    goes on for longer while it has found none."""
    knobs = objective.instance.knobs
    if not knobs:
        return []
    grids = [simpler_values(knob, near[x], inf)[:14] or [near[x]] for x, knob in knobs.items()]
    values, costs = (
        [Floats.of(grid) for grid in grids],
        [np.array(list(map(complexity, g))) for g in grids],
    )

    def drawn(count: int) -> Array:  # the simpler a value, the likelier
        return (rng.random((count, len(grids))) ** 2 * [len(grid) for grid in grids]).astype(int)

    def fitness(picks: Array, least: float) -> Array:
        """A point is not scored if it is too long to be as fit as `least`."""
        cost = sum(c[picks[:, k]] for k, c in enumerate(costs))
        fit, score = 1 / (1 + cost), np.full(len(picks), -inf)
        kept = picks[fit >= least]
        columns = {x: v.reshaped(itemgetter(k)) for x, v, k in zip(knobs, values, kept.T)}
        score[fit >= least] = objective.scores(columns, len(kept))
        return np.where(score >= floor, fit, -np.log1p(np.abs(floor - score)) - 1e-2 * cost)

    picks, least = drawn(4 * GRID_POINTS), -inf
    for rounds in range(3 * GRID_ROUNDS):
        picks = distinct_rows(picks)
        fit = fitness(picks, least)
        order = np.argsort(-fit, kind="stable")
        best = picks[order[: GRID_POINTS // 12]]
        least = fit[order[len(best) - 1]]
        if rounds >= GRID_ROUNDS and (fit.max() > 0 or not patient):
            break
        parents = best[rng.integers(len(best), size=(2, GRID_POINTS))]
        children = np.where(rng.random(parents[0].shape) < 0.3, parents[0], parents[1])
        picks = np.vstack(
            [
                best,
                np.where(
                    rng.random(children.shape) < 1.5 / len(grids), drawn(GRID_POINTS), children
                ),
            ]
        )
    return [
        {x: grid[k] for x, grid, k in zip(knobs, grids, row)}
        for row in best[fit[order[: len(best)]] > 0]
    ]


def shrink(
    point: Point,
    knobs: Mapping[Term, Knob],
    keeps: Callable[[Sequence[Point]], Sequence[bool]],
    passes: int = 3,
) -> Point:
    """Each pass finds the simplest value that each knob can take alone, then takes as many of
    those together as it can."""
    for _ in range(passes):
        trials = [
            (x, c)
            for x, knob in knobs.items()
            for c in sorted(
                [*simpler_values(knob, point[x]), *_milder(knob, point[x])], key=complexity
            )
        ]
        passed = keeps([point | {x: c} for x, c in trials]) if trials else []
        simplest: Point = {}
        for x, c in compress(trials, passed):
            simplest.setdefault(x, c)
        changes = list(simplest.items())
        if not changes:
            break
        while changes:
            runs = [point | dict(changes[: k + 1]) for k in range(len(changes))]
            kept = max((k for k, ok in enumerate(keeps(runs)) if ok), default=-1)
            # The change after the longest run that passed is the one that failed: skip it.
            point, changes = runs[kept] if kept >= 0 else point, changes[kept + 2 :]
    return point


def shrink_integers(
    point: Point, knobs: Mapping[Term, Knob], keeps: Callable[[Sequence[Point]], Sequence[bool]]
) -> Point:
    """Each integer is moved towards 0, or the end of its range nearest to 0: by powers of ten, and
    then by two ever finer scans."""
    for x, knob in knobs.items():
        start = min(knob.anchors, key=abs)
        if knob.whole and abs(point[x] - start) >= SCAN**2:
            ladder = [start + (10**k if point[x] > start else -(10**k)) for k in range(1, 13)]
            ladder = [value for value in ladder if abs(value - start) < abs(point[x] - start)]
            passed = keeps([point | {x: value} for value in ladder])
            point = point | {x: next(compress(ladder, passed), point[x])}
        for _ in range(2 if knob.whole and 1 < abs(point[x] - start) < SCAN**2 else 0):
            values = list(
                dict.fromkeys(start + (point[x] - start) * k // SCAN for k in range(SCAN))
            )
            passed = keeps([point | {x: value} for value in values])
            k = next((k for k, ok in enumerate(passed) if ok), len(values))
            point, start = point | {x: [*values, point[x]][k]}, values[max(k - 1, 0)]
            if abs(point[x] - start) <= 1:
                break
    return point
