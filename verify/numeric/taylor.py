"""Taylor coefficients on balls, and the enclosures that they give over a small box."""

from collections.abc import Mapping
from functools import reduce
from operator import add, mul
from typing import Any

from flint import arb, arb_series, ctx

from verify.numeric import balls, intervals
from verify.numeric.intervals import LINE, Box, Interval, ball, encloser, middle, outward
from verify.terms.build import pi
from verify.terms.operators import FUNCTIONS, Function
from verify.terms.term import Term

ORDER = 8  # of the Taylor form in one variable


def _is_analytic(row: Function, x: Any) -> bool:
    """At every point of the ball x."""
    if row.name in ("sqrt", "gamma"):
        return bool(x > 0)
    low, high = intervals.of_span(row.domain)
    return row.derivative is not None and row.name != "abs" and low < x < high


def _series(t: Term, done: dict[Term, Any], length: int) -> Any:
    """Taylor coefficients at every point of some balls. Raises unless `t` is analytic there."""
    if t in done:
        return done[t]
    if (row := FUNCTIONS.get(t.op)) and row.definition and t.op != "sqrt":
        return _series(row.definition(*t.args), done, length)
    args = [_series(arg, done, length) for arg in t.args]
    if t.op == "num" or t is pi:
        out = arb_series([arb.pi() if t is pi else arb(balls.exact(t.data))], prec=length)
    elif t.op in ("add", "mul"):
        out = reduce(add if t.op == "add" else mul, args)
    elif t.op == "neg" or (t.op == "abs" and args[0][0] < 0):
        out = -args[0]
    elif t.op == "abs" and args[0][0] > 0:
        out = args[0]
    elif t.op == "div" and abs(args[1][0]) > 0:
        out = args[0] / args[1]
    elif t.op == "pow" and t.args[1].op == "num" and t.args[1].data in range(1, 65):
        out = reduce(mul, [args[0]] * int(t.args[1].data))
    elif t.op == "pow" and args[0][0] > 0:
        out = (args[0].log() * args[1]).exp()
    elif t.op == "pow" and args[0][0] < 0 and t.args[1].op == "num" and t.args[1].sort == "int":
        out = ((-args[0]).log() * args[1]).exp() * (-1 if t.args[1].data % 2 else 1)
    elif row and _is_analytic(row, args[0][0]):
        out = getattr(args[0], t.op)()
    else:
        raise ArithmeticError
    if out.prec < length or not all(c.is_finite() for c in out.coeffs()):
        raise ArithmeticError
    done[t] = out
    return out


def taylor(t: Term, point: Mapping[Term, Any], x: Term, length: int) -> list[Interval]:
    """Encloses the first Taylor coefficients in `x`, over the balls of `point`."""
    start = {v: arb_series([b, int(v is x)], prec=length) for v, b in point.items()}
    before, ctx.cap = ctx.cap, length
    try:
        series = _series(t, start, length)
    except ArithmeticError:
        return [LINE] * length
    finally:
        ctx.cap = before
    return [outward(series[k], series[k]) for k in range(length)]


def centred(t: Term, box: Box) -> Interval:
    """Taylor's form in one variable, and the mean value form in several."""
    spans = {x: box.get(x, LINE) for x in sorted(t.free, key=lambda x: x.key)}
    if not all(end.is_finite() for span in spans.values() for end in span):
        return LINE
    centre = {x: middle(span) for x, span in spans.items()}
    whole = {x: ball(span).union(centre[x]) for x, span in spans.items()}
    steps = {x: outward(low - centre[x], high - centre[x]) for x, (low, high) in spans.items()}
    if len(spans) == 1:
        ((x, step),) = steps.items()
        out = taylor(t, whole, x, ORDER + 1)[ORDER]
        for c in [] if out == LINE else reversed(taylor(t, centre, x, ORDER)):
            out = intervals.add(c, intervals.multiply(out, step))
        return out
    change = (arb(0), arb(0))
    for x, (low, high) in spans.items():
        slope = taylor(t, whole, x, 2)[1]
        if slope[0] >= 0 or slope[1] <= 0:  # the least value is on this face, so only it is bounded
            whole[x] = centre[x] = low if slope[0] >= 0 else high
        else:
            change = intervals.add(change, intervals.multiply(slope, steps[x]))
        if slope == LINE:
            return LINE
    value = encloser({x: (c, c) for x, c in centre.items()}, {})(t)
    return intervals.add(value, change)[0], LINE[1]
