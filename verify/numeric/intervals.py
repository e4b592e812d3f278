"""Enclosures of a term over a box, at the points where it is defined.

An interval is a pair of exact Arb numbers, either of which may be infinite. Keeping the two ends,
and using monotonicity, stays sharp on wide intervals where a ball would not.
"""

from collections.abc import Callable, Mapping
from functools import cache, reduce
from typing import Any

from flint import arb

from verify.numeric import balls
from verify.terms.operators import FUNCTIONS, Span, computable
from verify.terms.signs import ANY, NEGATIVE, NIL, POSITIVE
from verify.terms.term import Term

Interval = tuple[Any, Any]
Box = Mapping[Term, Interval]
INFINITY, NOUGHT, UNIT = arb.pos_inf(), arb(0), arb(1)
LINE = -INFINITY, INFINITY  # all the reals


@cache
def of_span(span: Span) -> Interval:
    low, high = span.low, span.high
    return LINE[0] if low is None else arb(low), LINE[1] if high is None else arb(high)


def outward(low: Any, high: Any) -> Interval:
    """From the lower end of one ball to the upper end of another."""
    return (
        low.lower() if low.is_finite() else LINE[0],
        high.upper() if high.is_finite() else INFINITY,
    )


def intersection(a: Interval, b: Interval) -> Interval:
    return max(a[0], b[0]), min(a[1], b[1])


def ball(a: Interval) -> Any:
    return a[0].union(a[1])


def middle(span: Interval) -> Any:
    """An exact point at which to halve: near the geometric mean if the interval is long."""
    low, high = span
    if low < 0 < high and not high - low < 64:
        return arb(0)
    if high <= 0 and low < 0:
        return -middle((-high, -low))
    if not high.is_finite():
        return max(arb(1), (4 * low).mid(), (low * low).mid())
    if low >= 0 and high > 64 * max(low, arb(1)):
        return (max(low, arb(1)) * high).sqrt().floor().mid()
    return ((low + high) / 2).mid()


def signs_of(a: Interval) -> int:
    return int((a[0] < 0) * NEGATIVE | (a[0] <= 0 <= a[1]) * NIL | (a[1] > 0) * POSITIVE)


def add(a: Interval, b: Interval) -> Interval:
    return outward(a[0] + b[0], a[1] + b[1])


def negate(a: Interval) -> Interval:
    return outward(-a[1], -a[0])


def multiply(a: Interval, b: Interval) -> Interval:
    # An infinite end is not attained, so its product with zero is zero.
    corners = [NOUGHT if x.is_zero() or y.is_zero() else x * y for x in a for y in b]
    return min(c.lower() for c in corners), max(c.upper() for c in corners)


def reciprocal(a: Interval) -> Interval:
    return LINE if a[0] < 0 < a[1] else outward(1 / a[1], 1 / a[0])


def absolute(a: Interval) -> Interval:
    minus = negate(a)
    return max(a[0], minus[0], NOUGHT), max(a[1], minus[1])


def _monotone(op: str, a: Interval) -> Interval:
    """A monotone function has its extreme values at the ends."""
    row = FUNCTIONS[op]
    ends = [
        getattr(x, op)() for x in intersection(absolute(a) if row.even else a, of_span(row.domain))
    ]
    return intersection(outward(*ends[:: row.direction]), of_span(row.values))


def _power(a: Interval, b: Interval, exponent: Term) -> Interval:
    if exponent.op == "num" and exponent.data.denominator == 1:
        n = abs(exponent.data.numerator)
        low, high = a if n % 2 else absolute(a)
        a = outward(low**n, high**n) if n else (UNIT, UNIT)
        return a if exponent.data >= 0 else reciprocal(a)
    if exponent.op == "num":
        low, high = (
            x ** abs(arb(balls.exact(exponent.data))) for x in intersection(a, (NOUGHT, INFINITY))
        )
        a = intersection(outward(low, high), (NOUGHT, INFINITY))
        return a if exponent.data > 0 else reciprocal(a)
    low, high = _monotone("exp", multiply(b, _monotone("log", absolute(a))))
    return (low, high) if a[0] >= 0 else (negate((low, high))[0], high)


def _sin_or_cos(op: str, a: Interval) -> Interval:
    """They are monotone between maxima and minima, which lie at even and odd values of `turns`."""
    if not a[1] - a[0] < 7:
        return -UNIT, UNIT
    ends = [getattr(x, op)() for x in a]
    low, high = min(y.lower() for y in ends), max(y.upper() for y in ends)
    turns = [x / arb.pi() - (0.5 if op == "sin" else 0) for x in a]
    crest, trough = (
        not ((turns[0] - k) / 2).lower().ceil() > ((turns[1] - k) / 2).upper().floor()
        for k in (0, 1)
    )
    return intersection(outward(-UNIT if trough else low, UNIT if crest else high), (-UNIT, UNIT))


def _gamma(a: Interval) -> Interval:
    """On the positive axis gamma is convex, with its least value 0.8856... at 1.4616..."""
    if not a[0] >= 0:
        return _by_ball("gamma", a)
    left, right = (outward(y, y) for y in (a[0].gamma(), a[1].gamma()))
    low = left[0] if a[0] > 1.4617 else right[0] if a[1] < 1.4616 else _by_ball("gamma", a)[0]
    return max(low, arb(0.8856)), max(left[1], right[1])


def _by_ball(op: str, *args: Interval) -> Interval:
    value = arb(balls.FUNCTIONS[op](*map(ball, args)))
    return outward(value, value)


def _apply(t: Term, args: list[Interval]) -> Interval:
    match t.op:
        case "num" | "pi":
            value = arb.pi() if t.op == "pi" else arb(balls.exact(t.data))
            return outward(value, value)
        case "add":
            return reduce(add, args)
        case "mul":
            return reduce(multiply, args)
        case "neg":
            return negate(args[0])
        case "div":
            return multiply(args[0], reciprocal(args[1]))
        case "pow":
            return _power(args[0], args[1], t.args[1])
        case "abs":
            return absolute(args[0])
        case "min" | "max":
            pick = min if t.op == "min" else max
            return pick(a[0] for a in args), pick(a[1] for a in args)
        case "sin" | "cos":
            return _sin_or_cos(t.op, args[0])
        case "tan":
            return multiply(_sin_or_cos("sin", args[0]), reciprocal(_sin_or_cos("cos", args[0])))
        case "gamma":
            return _gamma(args[0])
    return _monotone(t.op, args[0]) if FUNCTIONS[t.op].direction else _by_ball(t.op, *args)


def encloser(box: Box, known: Mapping[Term, int]) -> Callable[[Term], Interval]:
    """Encloses terms over the points of `box` at which the `known` terms have their signs."""
    done: dict[Term, Interval] = {}

    def enclose(t: Term) -> Interval:
        if t not in done:
            u = computable(t)
            low, high = box.get(t, LINE) if t.op == "var" else _apply(u, [*map(enclose, u.args)])
            signs = known.get(t, ANY)
            if not signs & NEGATIVE and low < 0 <= high:
                low = NOUGHT
            if not signs & POSITIVE and low <= 0 < high:
                high = NOUGHT
            done[t] = low, high
        return done[t]

    return enclose
