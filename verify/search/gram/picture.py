"""Draws a worst case: a function on a line with its points, or else the iterates in a plane."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

import numpy as np

from verify.numeric.arrays import Array
from verify.numeric.instance import Picture
from verify.terms.term import Term, term

Points = list[tuple[float, float]]
STEEP = 1e4  # stands in for a curvature that has no bound, in units of the rows' own
SAMPLES = 80


def _between(one: Array, other: Array, low: float, high: float, xs: Array) -> Array:
    """The values of a function with these two rows. Its slope is a blend of the one that first
    bends most and the one that first bends least."""
    (a, g, value), run, rise = one, other[0] - one[0], other[1] - one[1]

    def area(first: float, second: float, t: Array) -> Array:
        turn = np.clip((rise - second * run) / (first - second), 0, run)
        later = np.maximum(t - turn, 0)
        return np.asarray(value + g * t + first * t**2 / 2 + (second - first) * later**2 / 2)

    upper, lower = (area(*pair, np.append(xs - a, run)) for pair in ((high, low), (low, high)))
    share = (other[2] - lower[-1]) / (upper[-1] - lower[-1]) if upper[-1] > lower[-1] else 0
    return np.asarray(lower + np.clip(share, 0, 1) * (upper - lower))[:-1]


def curve(rows: Array, low: float | None, high: float | None) -> Points:
    """A function with these rows (point, slope, value), and curvature between these bounds."""
    rows = np.unique(rows, axis=0)
    width = rows[-1, 0] - rows[0, 0]
    steep = STEEP * max(
        np.abs(rows[:, 1]).max() / (width or 1), abs(low or 0), abs(high or 0), 1e-9
    )
    ends = -steep if low is None else low, steep if high is None else high
    found = [(rows[0, 0], rows[0, 2])]
    for one, other in zip(rows, rows[1:]):
        if other[0] > one[0] and ends[0] < ends[1]:
            xs = np.linspace(one[0], other[0], 2 + int(SAMPLES * (other[0] - one[0]) / width))[1:]
            found += zip(xs, _between(one, other, *ends, xs))
    return found


def picture(axis: str, lines: Mapping[str, Points], marks: Mapping[str, Points]) -> Picture:
    def exact(named: Mapping[str, Points]) -> dict[str, Sequence[tuple[Term, Term]]]:
        def pairs(points: Points) -> Iterator[tuple[Term, Term]]:
            return ((term(Fraction(f"{x:.6g}")), term(Fraction(f"{y:.6g}"))) for x, y in points)

        return {label: [*pairs(points)] for label, points in named.items() if points}

    return Picture(axis, paths=exact(lines), marks=exact(marks))
