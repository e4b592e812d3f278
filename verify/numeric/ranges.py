"""The range of each number, as far as the conditions on it alone give one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, floor

from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.knobs import Knob
from verify.numeric.rounding import decimal, lower_end, upper_end
from verify.terms import signs
from verify.terms.solving import bounds
from verify.terms.term import Term

BITS, DIGITS = 256, 48  # an irrational end is moved inwards to a decimal of so many digits
Box = Mapping[Term, Knob]


def constant(t: Term) -> balls.Number:
    """The value of a term without variables."""
    try:
        with balls.precision(BITS):
            return Evaluator(Enclosures, {}, {})(t).values[0]
    except TooLarge:
        return balls.NAN


def _signs(box: Box, t: Term) -> int:
    if not t.free:
        value = constant(t)
        return signs.POSITIVE if value > 0 else signs.NEGATIVE if value < 0 else signs.ANY
    if t not in box:
        return signs.of_operator(t, partial(_signs, box))
    if (low := box[t].low) is not None and low >= 0:
        return signs.NONNEGATIVE
    return signs.NONPOSITIVE if (high := box[t].high) is not None and high <= 0 else signs.ANY


def sign(box: Box, t: Term) -> int:
    """1 or -1 if `t` plainly does not take the other sign, else 0."""
    return signs.side(_signs(box, t))


def _fits(x: Fraction) -> bool:
    return max(x.numerator.bit_length(), x.denominator.bit_length()) < balls.MOST_BITS // 2


def narrowed(knob: Knob, side: int, end: Term, strict: bool) -> Knob:
    """The knob with an upper (1) or a lower (-1) end that has no variables."""
    value = constant(end)
    if (x := balls.rational(value)) is None and balls.is_defined(value):
        with balls.precision(BITS):
            x, strict = lower_end(value) if side > 0 else upper_end(value), False
        if x and _fits(x):
            x = Fraction(decimal(x, DIGITS, -side))
    if x is None or not _fits(x):
        return knob
    if knob.whole:
        inner = floor(x) if side > 0 else ceil(x)
        x, strict = Fraction(inner - side * (strict and inner == x)), False
    if side > 0 and (knob.high is None or (x, not strict) < (knob.high, not knob.open_high)):
        return replace(knob, high=x, open_high=strict)
    if side < 0 and (knob.low is None or (x, strict) > (knob.low, knob.open_low)):
        return replace(knob, low=x, open_low=strict)
    return knob


def ranges(variables: Iterable[Term], conditions: Sequence[Term]) -> dict[Term, Knob]:
    box = {x: Knob(whole=x.sort == "int") for x in variables}
    alone = [p for p in conditions if p.op in ("le", "lt") and len(p.free) == 1]
    for p in alone * 2:  # the second reading knows the signs
        for x in p.free & box.keys():
            for side, end in bounds(p, x, partial(sign, box)):
                box[x] = narrowed(box[x], side, end, p.op == "lt")
    return box
