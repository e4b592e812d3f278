"""Newton's method on the exact merit. At a smooth summit each step doubles the digits, also along
a ridge, where steps of one knob at a time crawl."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from verify.numeric.floats import to_float
from verify.numeric.instance import Point
from verify.search.score import Target
from verify.search.simplify import anchor, decade, rounded

STEP = Fraction(1, 10**24)  # of the differences, as a share of a knob's size
MOST_KNOBS = 8
_SHARES = [Fraction(1), Fraction(1, 2), Fraction(1, 8), Fraction(3)]


def newton(target: Target, point: Point) -> tuple[list[Point], int]:
    """Points along the step, and the number of evaluations that it took."""
    knobs = target.instance.knobs
    offsets = {x: point[x] - anchor(knob, point[x]) for x, knob in knobs.items() if not knob.whole}
    sizes = {x: decade(offset) for x, offset in offsets.items() if offset}
    if not 0 < len(sizes) <= MOST_KNOBS:
        return [], 0
    axes = np.eye(len(sizes), dtype=int)
    pairs = list(combinations(range(len(sizes)), 2))
    stencil = [0 * axes[0], *axes, *-axes, *(axes[i] + axes[j] for i, j in pairs)]

    def moved(steps: list[Fraction]) -> Point:
        return point | {x: point[x] + size * s for (x, size), s in zip(sizes.items(), steps) if s}

    found = target.exact([moved([STEP * int(k) for k in row]) for row in stencil])
    merits = [merit for merit, _ in found if merit is not None]
    if len(merits) < len(stencil):
        return [], len(stencil)
    here, ups, downs = merits[0], merits[1 : len(axes) + 1], merits[len(axes) + 1 :]
    slope = np.array([to_float((up - down) / (2 * STEP)) for up, down in zip(ups, downs)])
    curve = np.diag([to_float((up + down - 2 * here) / STEP**2) for up, down in zip(ups, downs)])
    for (i, j), both in zip(pairs, downs[len(axes) :]):
        curve[i, j] = curve[j, i] = to_float((both - ups[i] - ups[j] + here) / STEP**2)
    if not (np.isfinite(curve).all() and np.isfinite(slope).all() and curve.any()):
        return [], len(stencil)
    values, ways = np.linalg.eigh(curve)
    trials = []
    for flat in (1e-5, 1e-13):  # along a curve of summits there is no step to take
        steep = np.abs(values) > flat * np.abs(values).max()
        with np.errstate(all="ignore"):
            step = ways[:, steep] @ (slope @ ways[:, steep] / np.abs(values[steep]))
        if 1e-60 < np.abs(step).max() < 10:
            short = [rounded(Fraction(s), 16) if abs(s) > 1e-60 else Fraction(0) for s in step]
            trials += [moved([share * s for s in short]) for share in _SHARES]
        if steep.all():
            break
    return trials, len(stencil)
