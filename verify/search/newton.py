"""Newton's method on the exact excess. Near a smooth maximum each step doubles the digits, even
along a ridge, where steps of one knob at a time crawl."""

from fractions import Fraction
from itertools import combinations

import numpy as np

from verify.numeric.floats import to_float
from verify.numeric.instance import Point
from verify.search.objective import Objective
from verify.search.shrink import anchor, decade, rounded

STEP = Fraction(1, 10**24)  # of the finite differences, as a share of a knob's size
MOST_KNOBS = 8
_SHARES = [Fraction(1), Fraction(1, 2), Fraction(1, 8), Fraction(3)]  # of the step, to try


def newton(objective: Objective, point: Point) -> tuple[list[Point], int]:
    """Points to try along Newton's step, and the number of evaluations that it took. Integers, and
    knobs at an end of their range, stay as they are."""
    knobs = objective.instance.knobs
    offsets = {x: point[x] - anchor(knob, point[x]) for x, knob in knobs.items() if not knob.whole}
    sizes = {x: decade(offset) for x, offset in offsets.items() if offset}
    if not 0 < len(sizes) <= MOST_KNOBS:
        return [], 0
    axes = np.eye(len(sizes), dtype=int)
    pairs = list(combinations(range(len(sizes)), 2))
    stencil = [0 * axes[0], *axes, *-axes, *(axes[i] + axes[j] for i, j in pairs)]

    def moved(steps: list[Fraction]) -> Point:
        return point | {x: point[x] + size * s for (x, size), s in zip(sizes.items(), steps) if s}

    found = objective.exact([moved([STEP * int(k) for k in row]) for row in stencil])
    heights = [excess for excess, _ in found if excess is not None]
    if len(heights) < len(stencil):
        return [], len(stencil)
    here, ups, downs = heights[0], heights[1 : len(axes) + 1], heights[len(axes) + 1 :]
    gradient = np.array([to_float((up - down) / (2 * STEP)) for up, down in zip(ups, downs)])
    hessian = np.diag([to_float((up + down - 2 * here) / STEP**2) for up, down in zip(ups, downs)])
    for (i, j), both in zip(pairs, downs[len(axes) :]):
        hessian[i, j] = hessian[j, i] = to_float((both - ups[i] - ups[j] + here) / STEP**2)
    if not (np.isfinite(hessian).all() and np.isfinite(gradient).all() and hessian.any()):
        return [], len(stencil)
    values, directions = np.linalg.eigh(hessian)
    trials = []
    for flat in (1e-5, 1e-13):  # a direction with so little curvature is left alone
        steep = np.abs(values) > flat * np.abs(values).max()
        with np.errstate(all="ignore"):
            step = directions[:, steep] @ (gradient @ directions[:, steep] / np.abs(values[steep]))
        if 1e-60 < np.abs(step).max() < 10:
            short = [rounded(Fraction(s), 16) if abs(s) > 1e-60 else Fraction(0) for s in step]
            trials += [moved([share * s for s in short]) for share in _SHARES]
        if steep.all():
            break
    return trials, len(stencil)
