"""Numbers for the reader. The end of a bracket is still rounded away from the truth."""

import re
from decimal import MAX_PREC, Decimal
from typing import Any, NamedTuple

from markupsafe import Markup, escape

from verify.numeric.rounding import DOWN, UP, arithmetic, decimal
from verify.results.numbers import bracket_end

LONGEST_EXPONENT = 12  # digits; a longer one is itself rounded
_FINE, _EXACT = arithmetic(200), arithmetic(MAX_PREC)
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)(?:e([-+]?\d+))?(?:/(\d+))?")


class _Scientific(NamedTuple):
    """mantissa × 10^exponent, where the mantissa is 0 or has one digit before its point.

    A Decimal's own exponent stops at 10^18, which exp(-x^2) passes at x = 10^10.
    """

    mantissa: Decimal
    exponent: Decimal

    @classmethod
    def of(cls, x: Decimal, exponent: Decimal | int = 0) -> "_Scientific":
        if not x:
            return cls(Decimal(0), Decimal(0))
        mantissa = _EXACT.scaleb(x, -x.adjusted()).normalize(_EXACT)
        return cls(mantissa, _EXACT.add(exponent, x.adjusted()))

    def rounded(self, digits: int) -> "_Scientific":
        return self.of(decimal(self.mantissa, digits), self.exponent)

    @property
    def order(self) -> tuple[Decimal, ...]:
        """A key that sorts as the numbers do."""
        sign = self.mantissa.compare(0)
        return sign, _EXACT.multiply(sign, self.exponent), self.mantissa

    def __str__(self) -> str:
        if -5 < self.exponent < 7:
            return f"{_EXACT.scaleb(self.mantissa, self.exponent):f}"
        return f"{self.mantissa}e{self.exponent}"


def _read(written: str) -> _Scientific | None:
    """A decimal or a fraction as a number. Anything else, such as a closed form, is None."""
    if not (found := _NUMBER.fullmatch(written)):
        return None
    value = _FINE.divide(Decimal(found[1]), Decimal(found[3] or 1))
    return _Scientific.of(value, Decimal(found[2] or 0))


def _short(x: Decimal, digits: int) -> str:
    return str(_Scientific.of(x).rounded(digits))


def _end(value: str, way: int) -> str:
    prefix, x = bracket_end(value, way, 4, 1)
    return f"{prefix}{_Scientific.of(x)}"


def lower(value: str) -> str:
    """A short number that is at most `value`, and on the same side of 1."""
    return _end(value, DOWN)


def reached(value: str) -> str:
    """As `lower`, but 0.2499…9 with twenty nines or more is ≈0.25."""
    nearest = _short(Decimal(value), 22)
    short = len(nearest) < 7 and nearest not in ("1", lower(value))
    return f"≈{nearest}" if short else lower(value)


def upper(value: str) -> str:
    return _end(value, UP)


def _marked(x: _Scientific, digits: int) -> str:
    return "≈" * (x.rounded(digits) != x) + str(x.rounded(digits))


def about(value: Any, digits: int = 6) -> str:
    """A number, a vector or a matrix: as it is written if that is short, else rounded after ≈."""
    if isinstance(value, list):
        return f"({', '.join(about(entry, digits) for entry in value)})"
    written = str(value)
    if (power := re.fullmatch(r"(-?10)\^\((.*e.*)\)", written)) and (x := _read(power[2])):
        return f"≈{power[1]}^({x.rounded(digits)})"
    if (x := _read(written)) is None or re.fullmatch(r"[-/\d]{1,10}", written):
        return written
    if x.exponent.adjusted() >= LONGEST_EXPONENT:
        return f"≈{'-' * (x.mantissa < 0)}10^({_short(x.exponent, digits)})"
    return _marked(x, digits) if isinstance(value, str) else str(x.rounded(digits))


def below(left: str, bound: str, digits: int = 30) -> bool:
    """Whether the first number is plainly the smaller, for all that both may be rounded."""
    a, b = _read(left), _read(bound)
    return a is not None and b is not None and a.rounded(digits).order < b.rounded(digits).order


def sides(left: str, bound: str) -> tuple[str, str]:
    """The two sides of an inequality, to as many digits as tell them apart."""
    a, b = _read(left), _read(bound)
    for digits in range(6, 41):
        if a and b and a.rounded(digits) != b.rounded(digits):
            shown = about(left, digits), about(bound, digits)
            return shown if shown[0] != shown[1] else (_marked(a, digits), _marked(b, digits))
    return about(left), about(bound)


def figures(text: str) -> Markup:
    """Numbers as they are set in print, with true minus signs and powers of ten."""

    def power(found: re.Match[str]) -> str:
        return f"{found[1]}×" * (found[1] != "1") + f"10<sup>{found[2]}</sup>"

    signed = re.sub(r"-(?=[\d ])", "−", str(escape(text)))
    return Markup(re.sub(r"\b([\d.]+)e\+?(−?\d+)\b", power, signed))
