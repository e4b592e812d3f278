"""How much text is read, and how large its numbers and terms may be."""

import math
import re
from fractions import Fraction
from typing import Any

from verify.errors import BadInput
from verify.terms.operators import computable
from verify.terms.term import Term, term

LENGTH = 50_000  # characters, of a claim and its conditions together
NAME_LENGTH = 60
BRACKETS = 50
DEPTH = 100  # of a term
VARIABLES = 100
CONDITIONS = 1000
DIGITS = 1000  # of the numerator or the denominator of a number that is written out
MAGNITUDE = 10**6  # of the decimal exponent of a constant such as 9^9^6

_LARGEST = 10**DIGITS
TOO_DEEP = f"operations are nested too deeply: the limit is {DEPTH}"
_TOO_LONG = f"this number is too large or too long: the limit is {DIGITS} digits"
_GROWING = frozenset({"pow", "exp", "sinh", "cosh", "gamma", "factorial", "binomial"})


def exact(value: Fraction) -> Term:
    if max(abs(value.numerator), value.denominator) > _LARGEST:
        raise BadInput(_TOO_LONG)
    return term(value)


def literal(typed: str) -> Term:
    if len(typed) > DIGITS + 10 or re.search(r"[eE][-+]?0*[1-9]\d{4}", typed):
        raise BadInput(_TOO_LONG)
    return exact(Fraction(typed))


class Gauge:
    """Measures terms as they are built, and refuses those past the limits."""

    def __init__(self) -> None:
        self._depths: dict[Term, int] = {}
        self._balls: dict[Term, Any] = {}

    def check(self, t: Term) -> Term:
        if self._depth(t) > DEPTH:
            raise BadInput(TOO_DEEP)
        if t.op in _GROWING and not t.free and abs(self._logarithm(t)) > MAGNITUDE * math.log(10):
            raise BadInput(f"this constant is too large or too small: the limit is 10^±{MAGNITUDE}")
        return t

    def _depth(self, t: Term) -> int:
        if t not in self._depths:
            self._depths[t] = 1 + max(map(self._depth, t.args), default=0)
        return self._depths[t]

    def _logarithm(self, t: Term) -> Any:
        """About log |t|, found without computing t. It only ever leads to a refusal."""
        x, y = self._ball(t.args[0]), self._ball(t.args[-1])
        match t.op:
            case "pow":
                return abs(x).log() * y
            case "gamma" | "factorial":
                return (abs(x) + 1).lgamma()
            case "binomial":
                return (x + 1).lgamma() - (y + 1).lgamma() - (x - y + 1).lgamma()
        return x

    def _ball(self, t: Term) -> Any:
        from flint import arb

        if t not in self._balls:
            balls = [self._ball(arg) for arg in t.args]
            match t.op, balls:
                case "num", _:
                    ball = arb(t.data.numerator) / t.data.denominator
                case "pi", _:
                    ball = arb.pi()
                case "add" | "mul", _:
                    ball = sum(balls) if t.op == "add" else math.prod(balls)
                case "div" | "pow", [x, y]:
                    ball = x / y if t.op == "div" else x**y
                case "neg" | "abs", [x]:
                    ball = -x if t.op == "neg" else abs(x)
                case _ if computable(t) is not t:
                    ball = self._ball(computable(t))
                case op, [x] if hasattr(x, op):
                    ball = getattr(x, op)()
                case _:
                    ball = arb("nan")
            self._balls[t] = ball
        return self._balls[t]
