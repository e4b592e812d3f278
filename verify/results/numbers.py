"""Numbers as strings. An end of a bracket is rounded away from the truth."""

from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction

from flint import arb

from verify.numeric import balls

DIGITS = 40
UNDEFINED = "undefined"
UNKNOWN = "unknown"  # a ball so wide that it gives neither a sign nor a size


def _decimal(x: Fraction | None, rounding: str, digits: int) -> str | None:
    if x is None:
        return None
    context = Context(digits, rounding, MIN_EMIN, MAX_EMAX)
    value = context.divide(Decimal(x.numerator), Decimal(x.denominator)).normalize(context)
    return format(value, "f" if abs(value.adjusted()) < 12 else "e")


def rounded_down(x: Fraction | None, digits: int = DIGITS) -> str | None:
    return _decimal(x, ROUND_FLOOR, digits)


def rounded_up(x: Fraction | None, digits: int = DIGITS) -> str | None:
    return _decimal(x, ROUND_CEILING, digits)


def exactly(x: Fraction) -> str:
    """A string that `Fraction` reads back: 3/2, or 1e-38 where that is shorter."""
    ratio = f"{Decimal(x.numerator):f}" + (f"/{Decimal(x.denominator):f}" * (x.denominator > 1))
    decimal = rounded_down(x, 60) or ratio
    return (
        decimal
        if len(ratio) > 9 and len(decimal) < len(ratio) and Fraction(decimal) == x
        else ratio
    )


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
