"""Encloses a function of x for all x past some point, and so the tail of its sum or integral."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from flint import arb, ctx, fmpq

from verify.numeric import balls
from verify.numeric.balls import Number
from verify.terms.build import exp, log
from verify.terms.operators import FUNCTIONS, Span
from verify.terms.term import Term

_NIL, _UNIT, _EITHER = fmpq(0), balls.hull(0, 1), balls.hull(-1, 1)


class NoBound(Exception):
    """No enclosure was found. That says nothing of whether there is one."""


class Growth(NamedTuple):
    """At each x, the function is `constant + size * x^power * exp(rate * x)` for some numbers in
    these four balls."""

    constant: Number
    size: Number = _NIL
    power: Number = _NIL
    rate: Number = _NIL

    @property
    def varying(self) -> "Growth":
        return self._replace(constant=_NIL)

    @property
    def vanishes(self) -> bool:
        """Whether the varying part tends to 0."""
        return bool(self.size == 0 or self.rate < 0 or (self.rate <= 0 and self.power < 0))


def _require(condition: object) -> None:
    if not condition:
        raise NoBound


def _value(t: Term, values: Mapping[Term, Number]) -> Number:
    """Of a closed form, on balls."""
    if t.op in ("num", "var", "pi"):
        return balls.exact(t.data) if t.op == "num" else values[t] if t.op == "var" else arb.pi()
    args = [_value(arg, values) for arg in t.args]
    if t.op in ("add", "mul", "neg"):
        return (
            -args[0]
            if t.op == "neg"
            else reduce(lambda a, b: a + b if t.op == "add" else a * b, args)
        )
    return balls.FUNCTIONS[t.op](*args)


class Tail:
    """For `x >= start >= 2`. A term that it encloses is defined at every such x. `constants` has
    the value of each largest part that does not hold x."""

    def __init__(self, x: Term, start: Number, constants: Mapping[Term, Number]) -> None:
        _require(start >= 2)
        self.x, self.start, self.constants = x, arb(start), constants

    def sum(self, t: Term) -> Number:
        """Over x = start, start + 1, ... It converges absolutely."""
        return self._mass(self._flat(self.of(t)), discrete=True)

    def integral(self, t: Term) -> Number:
        return self._mass(self._flat(self.of(t)), discrete=False)

    def diverges(self, t: Term) -> bool:
        """Whether |t| is certainly at least a multiple of 1/x, so that it has no finite sum."""
        f = self._flat(self.of(t))
        return bool(abs(f.size) > 0 and (f.rate > 0 or (f.rate >= 0 and f.power >= -1)))

    def _mass(self, f: Growth, discrete: bool) -> Number:
        X, p, r = self.start, arb(f.power), arb(f.rate)
        if f.size == 0:
            return _NIL
        if r <= 0 and p < -1 and (r == 0 or not r < 0):
            with balls.precision(min(ctx.prec, 512)):  # Hurwitz's zeta is slow at many digits
                ends = [
                    (-q).zeta(X) if discrete else X ** (q + 1) / -(q + 1)
                    for q in (p.lower(), p.upper())
                ]
            return f.size * balls.hull(ends[0] if r == 0 else 0, ends[1])
        slope = r + balls.maximum(p, _NIL) / X  # x^p <= X^p exp(p (x - X)/X), for p >= 0
        _require(slope < 0)
        most = self._scale(f) / (-slope.expm1() if discrete else -slope)
        return f.size * (most if p == 0 else most * _UNIT)

    def _scale(self, f: Growth) -> Number:
        return (f.power * self.start.log() + f.rate * self.start).exp()

    def _range(self, f: Growth) -> Number:
        """A ball that holds all the values."""
        if f.size == 0 or (f.power == 0 and f.rate == 0):
            return f.constant + f.size
        _require(f.rate <= 0 and f.power + f.rate * self.start <= 0)  # so its scale does not rise
        return f.constant + f.size * balls.hull(0, self._scale(f))

    def _flat(self, f: Growth) -> Growth:
        """The same, with the constant inside the varying part."""
        return self._add(f.varying, Growth(_NIL, f.constant))

    def _sign(self, t: Term) -> int:
        f = self.of(t)
        size = self._range(f) if f.vanishes and not f.constant == 0 else self._flat(f).size  # noqa: SIM201
        _require(size > 0 or size < 0)
        return 1 if size > 0 else -1

    def _add(self, f: Growth, g: Growth) -> Growth:
        constant = f.constant + g.constant
        if f.size == 0 or g.size == 0:
            return (g if f.size == 0 else f)._replace(constant=constant)
        for large, small in ((f, g), (g, f)):
            share = Growth(_NIL, small.size, small.power - large.power, small.rate - large.rate)
            if share.rate <= 0 and share.power + share.rate * self.start <= 0:
                return large._replace(constant=constant, size=large.size + self._range(share))
        power, rate = (arb(balls.maximum(a, b)).upper() for a, b in zip(f[2:], g[2:]))
        return Growth(constant, f.size * _UNIT + g.size * _UNIT, power, rate)

    def _times(self, f: Growth, g: Growth) -> Growth:
        both = Growth(f.constant * g.constant, f.size * g.size, f.power + g.power, f.rate + g.rate)
        crossed = (a.varying._replace(size=a.size * b.constant) for a, b in ((f, g), (g, f)))
        return reduce(self._add, crossed, both)

    def _near(self, function: Term, slope: Term, f: Growth) -> Growth:
        """A function of the variable x, applied to f, by the mean value theorem."""
        steepness = _value(slope, {self.x: self._range(f), **self.constants})
        return f._replace(
            constant=_value(function, {self.x: f.constant, **self.constants}),
            size=f.size * steepness,
        )

    def of(self, t: Term, inverted: bool = False) -> Growth:
        """Of `t`, or of 1/t. A reciprocal is taken inside, since exp(-x^2) has no lower bound."""
        if self.x not in t.free:
            value = self.constants[t] if t in self.constants else _value(t, self.constants)
            found = Growth(balls.divide(fmpq(1), value) if inverted else value)
        else:
            found = self._varying(t, inverted)
        _require(all(map(balls.is_defined, found)))
        return found

    def _varying(self, t: Term, inverted: bool) -> Growth:
        u, last, sign = (t, t, 1) if t is self.x else (t.args[0], t.args[-1], -1 if inverted else 1)
        match t.op:
            case "mul":
                return reduce(self._times, (self.of(arg, inverted) for arg in t.args))
            case "div" if not inverted:
                return self._times(self.of(u), self.of(last, True))
            case "neg":
                return self._times(Growth(fmpq(-1)), self.of(u, inverted))
            case "exp":
                return self._exp(u, fmpq(sign))
            case "pow" if self.x in last.free:
                return self._exponential(u, last, sign)
            case "gamma" if inverted:  # by Stirling, Γ(u) >= exp(u (log u - 3/2)) for u >= 1
                f = self._flat(self.of(u))
                _require(f.size > 0 and f.power >= 0 and f.rate >= 0)
                least = arb(f.size * self._scale(f)).lower()
                _require(least >= 5)
                return self._times(Growth(_NIL, _UNIT), self._exp(u, 1.5 - least.log()))
            case "if" if u.op in ("le", "lt"):
                return self.of(t.args[1 if self._sign(u.args[1] - u.args[0]) > 0 else 2], inverted)
            case "factorial":
                return self.of(FUNCTIONS[t.op].definition(u), inverted)  # type: ignore[misc]
        return self._power(self.of(t), fmpq(-1)) if inverted else self._plain(t, u, last)

    def _plain(self, t: Term, u: Term, last: Term) -> Growth:
        row = FUNCTIONS.get(t.op)
        match t.op:
            case "var":
                return Growth(_NIL, fmpq(1), fmpq(1))
            case "add":
                return reduce(self._add, map(self.of, t.args))
            case "pow":
                return self._power(self.of(u), self.of(last).constant)
            case "min" | "max" if len(t.args) == 2:
                return self.of(last if (self._sign(last - u) > 0) == (t.op == "max") else u)
        if row is None or row.arity != 1:
            raise NoBound
        if row.definition:
            return self.of(row.definition(u))
        f = self.of(u)
        if t.op == "abs" and not (f.vanishes and (f.constant > 0 or f.constant < 0)):
            return (f := self._flat(f))._replace(size=abs(f.size))
        if t.op == "log" and not (f.vanishes and f.constant > 0):
            return self._log(self._flat(f))
        if f.vanishes and row.derivative:
            return self._near(Term(t.op, (self.x,)), row.derivative(self.x), f)
        if t.op == "erfc" and self._sign(u) > 0:
            return self._times(Growth(_NIL, _UNIT), self.of(exp(-(u**2))))
        _require(t.op in ("sin", "cos", "atan", "erfc") and row.domain == Span())
        return Growth(_NIL, _EITHER * (1 if t.op in ("sin", "cos") else 2))

    def _power(self, f: Growth, e: Number) -> Growth:
        if f.vanishes and (f.constant > 0 or f.constant < 0):
            size = f.size * e * balls.power(self._range(f), e - 1)
            return f._replace(constant=balls.power(f.constant, e), size=size)
        f = self._flat(f)
        return Growth(_NIL, balls.power(f.size, e), f.power * e, f.rate * e)

    def _log(self, f: Growth) -> Growth:
        """log x is log(X) (x/X)^p, for some p between 0 and 1/log(X)."""
        first = self.start.log()
        p = balls.hull(0, 1 / first)
        size = balls.hull(first / arb(1).exp(), first)
        logarithm = Growth(balls.FUNCTIONS["log"](f.size), f.power * size, p)
        return self._add(logarithm, Growth(_NIL, f.rate, fmpq(1)))

    def _exponential(self, base: Term, exponent: Term, sign: int) -> Growth:
        if self.x in base.free:
            return self._exp(exponent * log(base), fmpq(sign))
        q = self.of(base).constant
        if q == 0 and sign * self._sign(exponent) > 0 and sign > 0:
            return Growth(_NIL)
        _require(q > 0 or (q < 0 and exponent.sort == "int"))
        size = self._exp(exponent, sign * balls.FUNCTIONS["log"](abs(q)))
        return size if q > 0 else self._times(Growth(_NIL, _EITHER), size)

    def _exp(self, t: Term, factor: Number) -> Growth:
        """exp(factor * t)."""
        f = self._times(Growth(factor), self.of(t))
        outer = balls.FUNCTIONS["exp"](f.constant)
        if f.vanishes or (f.power == 0 and f.rate == 0):
            return f._replace(
                constant=outer, size=f.size * arb(balls.hull(f.constant, self._range(f))).exp()
            )
        if f.power == 1 and f.rate == 0:
            return Growth(_NIL, outer, _NIL, f.size)
        _require(f.size < 0 and f.power > 0 and f.rate >= 0)
        p = arb(f.power).lower()
        height = arb(f.size).upper() * self.start**p  # the exponent is at most height (x/X)^p
        if p >= 1:
            return Growth(_NIL, outer * _UNIT, _NIL, (height / self.start).upper())
        power = (height * p).upper()  # as (x/X)^p >= 1 + p log(x/X)
        return Growth(_NIL, outer * _UNIT * height.exp() / self.start**power, power)
