"""Encloses one integral. Arb integrates the body, and `tails.py` bounds what lies near an end that
is infinite or singular. The result is `NAN` unless the integral converges absolutely."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import reduce
from operator import add, mul

from flint import acb, arb, fmpq

from verify.numeric import balls
from verify.numeric.balls import Number
from verify.numeric.tails import NoBound, Tail
from verify.terms.operators import FUNCTIONS
from verify.terms.term import Term, fresh, substitute, variable

BITS = 80
TOLERANCE = 2.0**-56  # relative
MOST_EVALUATIONS = 6000  # of the body, on one piece
STRIDE, PIECES = 32, 12  # each piece reaches so many times nearer to the end, and there are so many
_NAN = acb(balls.NAN)

# A function on complex balls, which on the real line is the body. Arb's second argument asks for a
# value only if the function is holomorphic on the ball. There is never one where it is undefined.
Extension = Callable[[acb, bool], acb]


def _piecewise(test: acb, above: acb, below: acb, analytic: bool) -> acb:
    if test.real > 0 or test.real < 0:
        return above if test.real > 0 else below
    return _NAN if analytic or not test.is_finite() else acb(balls.hull(above.real, below.real))


def _applied(op: str, args: list[acb], analytic: bool) -> acb:
    z, w = args[0], args[-1]
    if op == "if":
        return _piecewise(*args, analytic)  # type: ignore[call-arg]
    if not all(arg.is_finite() for arg in args):
        return _NAN
    match op:
        case "add" | "mul":
            return reduce(add if op == "add" else mul, args)
        case "neg" | "le" | "lt":
            return -z if op == "neg" else w - z
        case "div":
            return z / w
        case "pow" if w.is_exact() and w.imag == 0 and w.real.is_integer():
            return z ** w.real.unique_fmpz()
        case "pow":
            return (z.log(analytic=True) * w).exp()
        case "log":
            return z.log(analytic=True)
        case "abs":
            return _piecewise(z, z, -z, analytic)
        case "max":
            return reduce(lambda a, b: _piecewise(a - b, a, b, analytic), args)
        case "min":
            return reduce(lambda a, b: _piecewise(b - a, a, b, analytic), args)
        case "atan":
            return z.atan() if abs(z.imag) < 1 or abs(z.real) > 0 else _NAN
        case "asin":
            return z.asin() if abs(z.real) < 1 else _NAN
        case "exp" | "sin" | "cos" | "erfc" | "gamma":
            return getattr(z, op)()
    return _NAN


def _extension(t: Term, x: Term, constants: Mapping[Term, Number]) -> Extension:
    if t is x:
        return lambda z, _: z
    if t in constants or t.op in ("num", "pi"):
        value = acb(
            constants[t] if t in constants else arb.pi() if t.op == "pi" else balls.exact(t.data)
        )
        return lambda *_: value
    if (row := FUNCTIONS.get(t.op)) and row.definition:
        return _extension(row.definition(*t.args), x, constants)
    if not t.args:
        raise NoBound
    parts = [_extension(arg, x, constants) for arg in t.args]
    return lambda z, analytic: _applied(t.op, [part(z, analytic) for part in parts], analytic)


class _Integral:
    def __init__(self, body: Term, x: Term, constants: Mapping[Term, Number]) -> None:
        self.body, self.x, self.constants = body, x, constants
        self.f = _extension(body, x, constants)

    def between(self, a: Number, b: Number, beside: Number = 0) -> Number:
        """`beside` is what it will be added to, which may make its last digits needless."""
        small = abs(arb(beside)).lower() * TOLERANCE
        limits = {"rel_tol": TOLERANCE, "abs_tol": small, "eval_limit": MOST_EVALUATIONS}
        found = acb.integral(self.f, arb(a), arb(b), use_heap=True, **limits)
        if not found.is_finite():
            raise NoBound
        return found.real

    def outwards(self, middle: Number, end: Number | None, side: int) -> Number:
        """Over the part above (`side` 1) or below (-1) `middle`. The variable u rises to infinity
        as x goes to the end."""
        if end is not None and self.f(acb(arb(end) + arb(0, 2.0**-70)), False).is_finite():
            return side * self.between(middle, end)
        u, edge = (fresh(variable(name), self.body, *self.constants) for name in ("u", "edge"))
        if end is None:
            body, constants = substitute(self.body, {self.x: side * u}), self.constants
            reach = arb(4 + 2 * abs(middle)).upper()
        else:
            body = substitute(self.body, {self.x: edge - side / u}) / u**2
            constants = {**self.constants, edge: end}
            reach = arb(4 + 2 / abs(end - middle)).upper()
        total, found = fmpq(0), balls.NAN
        for _ in range(PIECES):
            stop = side * reach if end is None else end - side / reach
            try:
                total += side * self.between(middle, stop, total)
            except NoBound:
                break
            with suppress(NoBound):
                tail = arb(Tail(u, reach, constants).integral(body))
                found = found if found.rad() < arb(total + tail).rad() else total + tail
                if tail.rad() <= arb(total).rad() + abs(found) * TOLERANCE:
                    break
            middle, reach = stop, reach * STRIDE
        return found


def integral(
    body: Term, x: Term, low: Number | None, high: Number | None, constants: Mapping[Term, Number]
) -> Number:
    """An end that is None is infinite. `constants` are the largest parts that do not hold x."""
    ends = [end for end in (low, high) if end is not None]
    if not all(map(balls.is_defined, [*ends, *constants.values()])):
        return balls.NAN
    if len(ends) == 2 and not ends[0] < ends[1]:
        if ends[0] > ends[1]:
            return -integral(body, x, high, low, constants)
        return fmpq(0) if ends[0] == ends[1] else balls.NAN
    middle = sum(ends, fmpq(0)) / max(len(ends), 1) + (high is None) - (low is None)
    with balls.precision(BITS), suppress(NoBound):
        whole = _Integral(body, x, constants)
        return whole.outwards(middle, low, -1) + whole.outwards(middle, high, 1)
    return balls.NAN
