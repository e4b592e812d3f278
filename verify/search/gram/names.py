"""Names a function on a line or an operator in a plane, where its table is that of a familiar
one."""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np

from verify.numeric.arrays import Array

Row = tuple[Fraction, Fraction, Fraction]  # a point, a slope there, and the value
ROUGHLY = Fraction(1, 2000)  # the share of each column by which a rounded table may differ


def _fits(rows: Sequence[Row], row: Callable[[Fraction], Row], share: Fraction) -> bool:
    spreads = [
        max(column) - min(column) + abs(column[0]) * (k == 1) for k, column in enumerate(zip(*rows))
    ]
    pairs = (cells for r in rows for cells in zip(r, row(r[0]), spreads))
    return all(abs(a - b) <= share * spread for a, b, spread in pairs)


def _named(
    rows: Sequence[Row], high: Fraction | None, is_convex: bool, share: Fraction
) -> str | None:
    def shown(x: Fraction) -> str:
        return f"{round(float(x), 6) + 0:.4g}" if share else str(x)

    (a, g, value), last = min(rows), max(rows)
    if a == last[0]:
        return None
    if all(shown(u) == "0" for _, u, _ in rows):
        return "a constant"
    q = (last[1] - g) / (last[0] - a)
    if _fits(rows, lambda x: (x, g + q * (x - a), value + (g + q * (x - a) / 2) * (x - a)), share):
        is_flat = shown(q) == "0"
        return f"a line of slope {shown(g)}" if is_flat else f"a parabola of curvature {shown(q)}"
    (centre, _, least), steepest = min(rows, key=lambda r: r[2]), max(abs(u) for _, u, _ in rows)

    def huber(x: Fraction) -> Row:
        u = max(-steepest, min((high or 0) * (x - centre), steepest))
        return x, u, least + u * (x - centre) - u * u / (2 * (high or 1))

    def cone(x: Fraction) -> Row:
        return x, steepest if x > centre else -steepest, least + steepest * abs(x - centre)

    if is_convex and high and _fits(rows, huber, share):
        bend = f"of curvature {shown(high)} up to the slope {shown(steepest)}"
        return f"Huber's function about {shown(centre)}, {bend}"
    away = [r for r in rows if abs(r[0] - centre) > share * (last[0] - a)]
    if is_convex and high is None and _fits(away, cone, share):
        return f"{shown(steepest)} times the distance to {shown(centre)}, plus a constant"
    return None


def name_of(rows: Sequence[Row], high: Fraction | None, is_convex: bool) -> str | None:
    """What the function "can be", or "is close to". `high` is the greatest curvature allowed."""
    if name := _named(rows, high, is_convex, Fraction(0)):
        return f"can be {name}"
    return (name := _named(rows, high, is_convex, ROUGHLY)) and f"is close to {name}"


def name_of_operator(points: Array, values: Array) -> str | None:
    """Of one on a line or in a plane, if it multiplies by a complex number and adds a constant."""
    runs, rises = ((a - a[0]) @ np.array([1, 1j])[: a.shape[1]] for a in (points, values))
    if not (size := np.vdot(runs, runs).real):
        return None
    factor = np.vdot(runs, rises) / size
    if (off := np.linalg.norm(rises - factor * runs)) > float(ROUGHLY) * np.linalg.norm(rises):
        return None
    verb = "is close to" if off > 1e-14 * np.linalg.norm(rises) else "acts as"
    if abs(factor.imag) <= ROUGHLY * abs(factor):
        return f"{verb} an affine map of slope {factor.real:.4g}"
    turn = f"a rotation by {abs(np.angle(factor, deg=True)):.4g}°"
    return f"{verb} {turn}" + f", scaled by {abs(factor):.4g}" * (f"{abs(factor):.4g}" != "1")
