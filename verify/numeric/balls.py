"""Functions of one certified number: an exact rational (`fmpq`) or an Arb ball.

This module closes Arb's traps. A result is exact where that is cheap and a ball otherwise. It is
`NAN` unless the function is certainly defined on the whole of its argument, and `NAN` spreads.
Comparisons mean "certainly", so none is ever negated.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from math import factorial as whole_factorial
from threading import RLock
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from verify.terms import operators

Number = Any  # fmpq | arb
NAN = arb("nan")
MOST_BITS = 20_000  # of an exact power, factorial or floor; beyond it a ball serves
LARGEST_SHAPE = 20_000  # beyond it, Arb is slow to find an incomplete gamma function
_PRECISION = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Arb's precision is global to the process, so other threads wait until this block ends."""
    with _PRECISION:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def exact(value: Fraction | int) -> Number:
    return fmpq(value.numerator, value.denominator)


def rational(x: Number) -> Fraction | None:
    """The value of `x`, if it is known exactly and is of a size that can be written down."""
    if isinstance(x, fmpq):
        return Fraction(int(x.p), int(x.q))
    if not (x.is_finite() and x.is_exact()):
        return None
    mantissa, exponent = x.man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent) if abs(exponent) < 10**6 else None


def is_defined(x: Number) -> bool:
    return not isinstance(x, arb) or bool(x.is_finite())


def _finite(x: Number) -> Number:
    return x if is_defined(x) else NAN


def whole(x: Number) -> int | None:
    """The value of `x`, if it is known to be that integer."""
    if isinstance(x, fmpq):  # a Fraction is slow to make
        return int(x.p) if x.q == 1 else None
    value = rational(x)
    return int(value) if value is not None and value.denominator == 1 else None


def divide(a: Number, b: Number) -> Number:
    nonzero = bool(b) if isinstance(b, fmpq) else b > 0 or b < 0
    return a / b if nonzero else NAN


def hull(a: Number, b: Number) -> Number:
    return arb(a).union(arb(b)) if is_defined(a) and is_defined(b) else NAN


def maximum(a: Number, b: Number) -> Number:
    if not (is_defined(a) and is_defined(b)):
        return NAN
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def minimum(a: Number, b: Number) -> Number:
    return -maximum(-a, -b)


def _root(x: Number, n: int) -> Number | None:
    """The n-th root of a nonnegative rational, if it is rational."""
    if not isinstance(x, fmpq) or n > MOST_BITS:
        return None
    root = fmpq(x.p.root(n), x.q.root(n))
    return root if root**n == x else None


def sqrt(x: Number, surely_defined: bool = False) -> Number:
    """`surely_defined` says that the true value is nonnegative, whatever the ball reaches."""
    if x >= 0:
        root = _root(x, 2)
        return arb(x).sqrt() if root is None else root
    if surely_defined and is_defined(x) and arb(x).upper() >= 0:
        return hull(0, arb(x).upper().sqrt())
    return NAN


def power(x: Number, y: Number) -> Number:
    if not (is_defined(x) and is_defined(y)):
        return NAN
    n = whole(y)
    if n is not None and n.bit_length() > MOST_BITS // 10:  # too many squarings
        if x < 0:
            return power(-x, y) * (-1 if n % 2 else 1)
        return _finite((arb(x).log() * y).exp()) if x > 0 else x if x == 0 and n > 0 else NAN
    if n is not None and n < 0:
        return divide(fmpq(1), power(x, -y))
    if n is not None and isinstance(x, fmpq) and n * x.height_bits() <= MOST_BITS:
        return x**n
    if n is not None and (x > 0 or x < 0):
        return _finite(arb(x) ** fmpz(n))
    if n == 0:
        return fmpq(1)
    if n is not None or (x >= 0 and y > 0 and not x > 0):  # Arb's own power fails around zero
        if x == 0:
            return fmpq(0)
        reach = _finite(abs(arb(x)).upper() ** arb(y))
        return hull(-reach if n is not None and n % 2 else 0, reach)
    if not x > 0:
        return NAN
    root = _root(x, int(y.q)) if isinstance(y, fmpq) else None
    return _finite(arb(x) ** arb(y)) if root is None else power(root, fmpq(y.p))


def floor(x: Number) -> Number:
    return fmpq(x.floor()) if isinstance(x, fmpq) else x.floor()


def gamma(x: Number) -> Number:
    n = whole(x)
    if n is not None and 0 < n <= MOST_BITS // 12:
        return fmpq(whole_factorial(n - 1))
    return _finite(arb(x).gamma())


def binomial(n: Number, k: Number) -> Number:
    if not (n > -1 and is_defined(k)):
        return NAN
    top, bottom = whole(n), whole(k)
    if top is not None and bottom is not None:
        if not 0 <= bottom <= top:
            return fmpq(0)
        if (least := min(bottom, top - bottom)) * top.bit_length() <= MOST_BITS:
            return fmpq(fmpz(top - least + 1).rising(least), whole_factorial(least))
    return _finite(arb(n + 1).gamma() * arb(k + 1).rgamma() * arb(n - k + 1).rgamma())


def gamma_tail(a: Number, x: Number) -> Number:
    if not (a > 0 and is_defined(x)):
        return NAN
    if x <= 0:
        return fmpq(1)
    value = arb(x).gamma_upper(arb(a), regularized=1) if x > 0 and a < LARGEST_SHAPE else NAN
    return value if is_defined(value) else hull(0, 1)


def _arb(name: str) -> Callable[[Number], Number]:
    def function(x: Number) -> Number:
        if not is_defined(x):  # Arb gives sin(nan) as [-1, 1]
            return NAN
        y = _finite(getattr(arb(x), name)())
        n = whole(y) if isinstance(x, fmpq) else None  # exp(0), log(1) and the like stay exact
        return y if n is None else fmpq(n)

    return function


def erfc(x: Number) -> Number:
    """It decreases. Far out, Arb's own error bound for a ball swamps the value."""
    if isinstance(x, arb) and x.is_finite() and x > 1000:
        return hull(x.upper().erfc(), x.lower().erfc())
    return _arb("erfc")(x)


FUNCTIONS: dict[str, Callable[..., Number]] = {
    **{name: _arb(name) for name, row in operators.FUNCTIONS.items() if row.floats},
    # These take the place of Arb's own, which would lose an exact value or mislead.
    **{f.__name__: f for f in (abs, sqrt, floor, erfc, gamma, binomial, gamma_tail)},
    "div": divide,
    "pow": power,
    "max": maximum,
    "min": minimum,
}
