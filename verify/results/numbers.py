"""Numbers as strings. An end of a bracket is rounded away from the truth."""

from decimal import Decimal
from fractions import Fraction

from flint import arb

from verify.numeric import balls
from verify.numeric.rounding import DOWN, UP, arithmetic, decimal

DIGITS = 40
UNDEFINED = "undefined"
UNKNOWN = "unknown"  # a ball so wide that it gives neither a sign nor a size


def _written(x: Fraction, digits: int, way: int) -> str:
    value = decimal(x, digits, way)
    return format(value, "f" if abs(value.adjusted()) < 12 else "e")


def rounded_down(x: Fraction | None, digits: int = DIGITS) -> str | None:
    return None if x is None else _written(x, digits, DOWN)


def rounded_up(x: Fraction | None, digits: int = DIGITS) -> str | None:
    return None if x is None else _written(x, digits, UP)


def bracket_end(value: str, way: int, digits: int, distance_digits: int) -> tuple[str, Decimal]:
    """A stored end of a bracket, rounded this way for a reader. Near 1 its distance from 1 is what
    matters, so where that says more the result is ("1 + ", distance) or ("1 - ", distance)."""
    distance = arithmetic(distance_digits, way).subtract(Decimal(value), 1)
    if distance and distance.adjusted() < distance_digits - digits:
        return "1 - " if distance < 0 else "1 + ", decimal(distance.copy_abs(), distance_digits)
    return "", decimal(Decimal(value), digits, way)


def exactly(x: Fraction) -> str:
    """A string that `Fraction` reads back: 3/2, or 1e-38 where that is shorter."""
    ratio = f"{Decimal(x.numerator):f}" + (f"/{Decimal(x.denominator):f}" * (x.denominator > 1))
    short = _written(x, 60, DOWN)
    return short if len(ratio) > 9 and len(short) < len(ratio) and Fraction(short) == x else ratio


def approximately(x: balls.Number, digits: int = DIGITS) -> str:
    """For reading only: exact if it is a short rational, else to so many digits. Where the exponent
    alone would be far longer than that, it is rounded too, as in 10^(4.34e+999)."""
    if not isinstance(x, arb) and x.height_bits() < 64:
        return str(x)
    if not balls.is_defined(x):
        return UNDEFINED
    written = str(arb(x).str(digits, radius=False))
    no_digit = written.startswith(("0e", "["))  # Arb has two ways to say so
    vast = len(written.partition("e")[2]) > 3 * max(digits, 4)
    if not (no_digit or vast):
        return written
    if x > 0 or x < 0:
        exponent = abs(arb(x)).log() / arb(10).log()
        return f"{'-' * (x < 0)}10^({exponent.str(digits, radius=False)})"
    if not written.startswith("0e-"):
        return UNKNOWN
    return "0e-999999999" if vast else written  # zero, to within that power of ten
