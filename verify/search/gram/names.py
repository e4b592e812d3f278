"""Names a function on a line, where its table is exactly that of a familiar one."""

from collections.abc import Sequence
from fractions import Fraction

Row = tuple[Fraction, Fraction, Fraction]  # a point, a slope there, and the value


def _huber(rows: Sequence[Row], centre: Row, curvature: Fraction) -> bool:
    steepest = max(abs(g) for _, g, _ in rows)

    def row(x: Fraction) -> Row:
        g = max(-steepest, min(curvature * (x - centre[0]), steepest))
        return x, g, centre[2] + g * (x - centre[0]) - g * g / (2 * curvature)

    return all(r == row(r[0]) for r in rows)


def name_of(rows: Sequence[Row], high: Fraction | None, is_convex: bool) -> str | None:
    """`high` is the greatest curvature that its class allows."""
    (a, g, value), others = rows[0], [r for r in rows if r[0] != rows[0][0]]
    if not others:
        return None
    q = (others[0][1] - g) / (others[0][0] - a)
    if all((u, fx) == (g + q * (x - a), value + (g + u) * (x - a) / 2) for x, u, fx in rows):
        return f"a parabola of curvature {q}" if q else f"a line of slope {g}"
    centre, steepest = min(rows, key=lambda r: r[2]), max(abs(u) for _, u, _ in rows)
    if is_convex and high and _huber(rows, centre, high):
        return f"Huber's function about {centre[0]}, of curvature {high} up to the slope {steepest}"
    if is_convex and high is None:
        on_cone = (
            fx - centre[2] == steepest * abs(x - centre[0]) == u * (x - centre[0])
            for x, u, fx in rows
        )
        return (
            f"{steepest} times the distance to {centre[0]}, plus a constant"
            if all(on_cone)
            else None
        )
    return None
