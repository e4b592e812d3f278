"""Rounding in a stated direction, so that a bound stays a bound."""

from decimal import (
    MAX_EMAX,
    MIN_EMIN,
    ROUND_CEILING,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    Context,
    Decimal,
)
from fractions import Fraction

from flint import arb

from verify.numeric import balls

DOWN, NEAREST, UP = -1, 0, 1
_MODES = {DOWN: ROUND_FLOOR, NEAREST: ROUND_HALF_EVEN, UP: ROUND_CEILING}


def arithmetic(digits: int, way: int = NEAREST) -> Context:
    """Decimal operations that round this way to so many digits, with exponents up to 10^18."""
    return Context(digits, _MODES[way], MIN_EMIN, MAX_EMAX)


def decimal(x: Fraction | Decimal, digits: int, way: int = NEAREST) -> Decimal:
    """`x` to so many significant digits, without trailing zeros."""
    context = arithmetic(digits, way)
    return context.normalize(x if isinstance(x, Decimal) else context.divide(*x.as_integer_ratio()))


def lower_end(x: balls.Number) -> Fraction | None:
    """A rational at most x, and close to it. None if x is undefined or too vast to write down."""
    return balls.rational(x.lower() if isinstance(x, arb) and x.is_finite() else x)


def upper_end(x: balls.Number) -> Fraction | None:
    below = lower_end(-x)
    return None if below is None else -below
