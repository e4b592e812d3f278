"""Floats that carry an estimate of their own rounding error. They propose; they never decide.

Without the estimate a search climbs the noise of cancellation, and not the ratio.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import isfinite, lgamma
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np

from verify.numeric.arrays import Array, Numbers, TooLarge, Truth
from verify.terms.operators import FUNCTIONS

# As arrays: NumPy would convert a Python float at each use, which doubles the time of a call.
EPSILON, TINY, _ZERO, _NAN = map(np.array, (2.3e-16, 1e-305, 0.0, np.nan))
_HUGE = 10**308


def to_float(value: Fraction) -> float:
    top, bottom = value.as_integer_ratio()
    return top / bottom if abs(top) < _HUGE * bottom else np.inf if top > 0 else -np.inf


@cache
def _function(op: str) -> Callable[..., Array]:
    if op == "pow":  # NumPy takes nan^0 and 1^nan to be 1
        return lambda x, y: np.where(np.isnan(x + y), np.nan, np.power(x, y))
    if op == "root":
        return lambda x: np.sqrt(np.maximum(x, 0))
    f: Callable[..., Array] = resolve_name(str(FUNCTIONS[op].floats))
    if op == "binomial":  # SciPy's has a wider domain
        return lambda n, k: np.where(n > -1, f(n, k), np.nan)
    if op == "gamma_tail":  # and this one a narrower
        return lambda a, x: np.where(a > 0, f(a, np.maximum(x, 0)), np.nan)
    return f


@cache
def _can_underflow(op: str) -> bool:
    """Whether it comes near a value that it never takes, as exp does 0."""
    return op == "pow" or (op in FUNCTIONS and FUNCTIONS[op].values.open)


@lru_cache(maxsize=16)
def _log_factorials(most: int) -> Array:
    return np.array([lgamma(k + 1) for k in range(most + 1)])


class Floats(Numbers):
    __slots__ = ("_size",)
    MOST_CELLS = 3_000_000
    STEERS = True

    def __init__(self, mid: Array, error: Array, size: Array | None = None) -> None:
        """`size` is |mid|, if it is at hand. A product needs that of each factor."""
        self.arrays, self._size = (mid, error), size

    @property
    def mid(self) -> Array:
        return self.arrays[0]

    @property
    def error(self) -> Array:
        return self.arrays[1]

    @classmethod
    def rounded(cls, mid: Array, error: Any = _ZERO) -> Self:
        size = np.abs(mid)
        return cls(mid, size * EPSILON + error, size)

    @classmethod
    def of(cls, values: Sequence[Fraction]) -> Self:
        mid = np.array([to_float(value) for value in values])
        pairs = zip(mid.tolist(), values)
        inexact = [
            not isfinite(m) or m.as_integer_ratio() != q.as_integer_ratio() for m, q in pairs
        ]
        return cls(mid, np.where(inexact, np.abs(mid) * EPSILON + TINY, 0.0))

    @classmethod
    def integers(cls, values: Array) -> Self:
        return cls(values.astype(float), np.zeros(values.shape))

    @classmethod
    def chances(cls, counts: Sequence[Array], weights: Sequence[Self]) -> Self:
        size = int(sum(k.flat[0] for k in counts))
        log_factorial = _log_factorials(size)
        logs = sum(
            np.where(k, k * np.log(w.mid), 0) - log_factorial[k] for k, w in zip(counts, weights)
        )
        mid = np.exp(logs + log_factorial[size])
        spread = np.nan_to_num(np.abs(logs), posinf=0) + log_factorial[size] + 4 * size
        return cls(mid, mid * spread * EPSILON)

    @classmethod
    def call(cls, op: str, *args: Self) -> Self:
        if op == "pi":
            return cls.rounded(np.array([np.pi]))
        (x, dx), (y, dy) = args[0].arrays, args[-1].arrays
        if op == "abs":
            return cls(size := np.abs(x), dx, size)
        if op in ("min", "max"):
            mid = np.minimum(x, y) if op == "min" else np.maximum(x, y)
            return cls(mid, np.maximum(dx - np.abs(x - mid), dy - np.abs(y - mid)))
        if op == "div":
            return args[0] / args[1]
        f = _function(op)
        mids = [arg.mid for arg in args]
        mid = f(*mids)
        # Where nothing underflows, a tiny error would only breed slow subnormal numbers.
        error = np.where(np.abs(mid) < TINY, TINY, _ZERO) if _can_underflow(op) else _ZERO
        for k, arg in enumerate(args):
            at, off = arg.arrays
            if np.count_nonzero(off):
                up = f(*mids[:k], at + off, *mids[k + 1 :])
                down = f(*mids[:k], at - off, *mids[k + 1 :])
                change = np.fmax(np.abs(up - mid), np.abs(down - mid))
                if op == "pow" and k:  # the exponent of a negative base is whole, and cannot move
                    change = np.where(x < 0, 0, change)
                error = error + change
        return cls.rounded(np.where(np.isinf(mid), _NAN, mid), error)

    @classmethod
    def select(cls, test: Truth, if_so: Self, if_not: Self) -> Self:
        (x, dx), (y, dy) = if_so.arrays, if_not.arrays
        mid = np.where(test.defined, np.where(test.likely, x, y), _NAN)
        doubt = np.where(test.sure == test.possible, _ZERO, np.abs(x - y))
        return cls(mid, np.where(test.likely, dx, dy) + doubt)

    def __add__(self, other: Self) -> Self:
        (x, dx), (y, dy) = self.arrays, other.arrays
        return self.rounded(x + y, dx + dy)

    def __sub__(self, other: Self) -> Self:
        (x, dx), (y, dy) = self.arrays, other.arrays
        return self.rounded(x - y, dx + dy)

    def __mul__(self, other: Self) -> Self:
        (x, dx), (y, dy) = self.arrays, other.arrays
        return self.rounded(x * y, (self._absolute() + dx) * dy + other._absolute() * dx)

    def __truediv__(self, other: Self) -> Self:
        (x, dx), (y, dy) = self.arrays, other.arrays
        room = other._absolute() - dy
        size = np.abs(mid := np.where(room > _ZERO, x / y, _NAN))
        return type(self)(mid, size * EPSILON + (dx + size * dy) / room, size)

    def _absolute(self) -> Array:
        if self._size is None:
            self._size = np.abs(self.arrays[0])
        return self._size

    def __neg__(self) -> Self:
        x, dx = self.arrays
        return type(self)(-x, dx, self._size)

    def sign(self, op: str) -> Truth:
        x, dx = self.arrays
        defined = np.isfinite(x)
        if op == "eq":
            near = np.abs(x) <= dx
            return Truth((x == 0) & (dx == 0), near | ~defined, defined, near)
        if op == "le":
            return Truth(x >= dx, ~(x < -dx), defined, x >= _ZERO)
        return Truth(x > dx, ~(x <= -dx), defined, x > _ZERO)

    def floats(self) -> Array:
        return self.mid

    def whole(self) -> Array:
        if not (self._absolute() < 2**52).all():
            raise TooLarge
        return np.rint(self.mid).astype(np.int64)

    def _matrices(self) -> tuple[Array, Array, Array]:
        """Those along the first two axes as NumPy takes them, which of them are defined, and the
        error in the norm of each."""
        x, dx = (np.moveaxis(a, (0, 1), (-2, -1)) for a in np.broadcast_arrays(*self.arrays))
        finite = np.isfinite(x).all((-2, -1))
        x = np.where(finite[..., None, None], x, 0)
        return x, finite, (dx + 4 * EPSILON * np.abs(x)).sum((-2, -1))

    @classmethod
    def _from_matrices(cls, x: Array, defined: Array, error: Array) -> Self:
        mid = np.moveaxis(np.where(defined[..., None, None], x, np.nan), (-2, -1), (0, 1))
        return cls.rounded(mid, error)

    def inverse(self) -> Self:
        x, finite, error = self._matrices()
        least = np.linalg.svdvals(x)[..., -1]
        regular = finite & (least > 2 * error)
        x = np.where(regular[..., None, None], x, np.eye(x.shape[-1]))
        return self._from_matrices(np.linalg.inv(x), regular, error / (least * (least - error)))

    def psd_root(self) -> Self:
        x, finite, error = self._matrices()
        values, vectors = np.linalg.eigh(x)
        roots = np.sqrt(np.maximum(values, 0))
        root = (vectors * roots[..., None, :]) @ vectors.mT
        spread = np.fmin(np.sqrt(error), error / roots[..., 0])
        return self._from_matrices(root, finite & (values[..., 0] >= -error), spread)

    def least_eigenvalue(self) -> Self:
        x, finite, error = self._matrices()
        if not (np.abs(x - x.mT).max((-2, -1)) > error).any():
            return type(self)(np.where(finite, np.linalg.eigvalsh(x)[..., 0], np.nan), error)
        values, error = np.linalg.eigvals(x), 1e4 * error  # these are less well conditioned
        real = finite & (np.abs(values.imag).max(-1) <= error)
        return type(self)(np.where(real, values.real.min(-1), np.nan), error)

    def as_integer(self) -> Self:
        x, dx = self.arrays
        return type(self)(x, np.where(dx < 0.5, _ZERO, dx), self._size)

    def running(self, op: str) -> Self:
        x, dx = self.arrays
        if op == "sum":
            return type(self)(x.cumsum(0), (dx + np.abs(x) * EPSILON).cumsum(0))
        if op == "max":
            return type(self)(np.maximum.accumulate(x), np.maximum.accumulate(dx))
        mid, most = x.cumprod(0), (np.abs(x) * (1 + 2 * EPSILON) + dx).cumprod(0)
        return type(self)(mid, most - np.abs(mid) + np.where(np.abs(mid) < TINY, TINY, 0))

    def fold(self, op: str) -> Self:
        x, dx = self.arrays
        if op == "sum":
            return type(self)(x.sum(0), (dx + np.abs(x) * EPSILON).sum(0))
        top = x.max(0)
        return type(self)(top, (x + dx - top).max(0) + np.abs(top) * EPSILON)
