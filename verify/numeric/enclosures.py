"""Enclosures: arrays of exact rationals, and of Arb balls that contain the true value. They
decide."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from operator import add, mul
from typing import Any, Self

import numpy as np
from flint import arb, fmpq, fmpz

from verify.numeric import balls, matrices
from verify.numeric.arrays import Array, Numbers, TooLarge, Truth

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **balls.FUNCTIONS,
    "root": lambda x: balls.sqrt(x, surely_defined=True),
}
LONG_SUM = 100  # terms, beyond which long fractions are added as balls
BLOCK = 16  # terms of such a sum that are added at a time
_WRITABLE = arb(2) ** balls.MOST_BITS


def each(f: Callable[..., Any], *arrays: Array) -> Array:
    return np.frompyfunc(f, len(arrays), 1)(*arrays)  # type: ignore[no-any-return]


def _count(x: balls.Number) -> int:
    value = balls.whole(x)
    if value is None or abs(value) >= 2**52:
        raise TooLarge
    return value


def _lone_integer(x: balls.Number) -> bool:
    narrow = isinstance(x, arb) and x.is_finite() and x.rad() < 0.25
    return narrow and abs(x) < _WRITABLE and x.contains_integer()


def _shortened(x: balls.Number, bits: int = balls.MOST_BITS // 4) -> balls.Number:
    return arb(x) if isinstance(x, fmpq) and x.height_bits() > bits else x


def _long_sum(terms: Array) -> Array:
    """By blocks, since a running total of fractions grows with each term that joins it."""
    terms = each(partial(_shortened, bits=256), terms)
    while len(terms) > 1:
        blocks = np.add.reduceat(terms, np.arange(0, len(terms), BLOCK))
        terms = each(partial(_shortened, bits=balls.MOST_BITS), blocks)
    return np.asarray(terms[0])


class Enclosures(Numbers):
    __slots__ = ()
    MOST_CELLS = 150_000

    @property
    def values(self) -> Array:
        return self.arrays[0]

    @classmethod
    def holding(cls, values: Sequence[balls.Number]) -> Self:
        array = np.empty(len(values), object)
        array[:] = values
        return cls(array)

    @classmethod
    def of(cls, values: Sequence[Fraction]) -> Self:
        return cls.holding([balls.exact(value) for value in values])

    @classmethod
    def integers(cls, values: Array) -> Self:
        return cls(each(fmpq, values.astype(object)))

    @classmethod
    def chances(cls, counts: Sequence[Array], weights: Sequence[Self]) -> Self:
        size = int(sum(k.flat[0] for k in counts))
        small = size <= 64  # beyond it, exact weights cost more than they give
        factorial = (lambda k: fmpq(fmpz.fac_ui(k))) if small else arb.fac_ui
        parts = [
            each(balls.power, w.values if small else each(arb, w.values), cls.integers(k).values)
            / each(factorial, k.astype(object))
            for k, w in zip(counts, weights)
        ]
        return cls(reduce(mul, parts) * cls.holding([factorial(size)]).values)

    @classmethod
    def call(cls, op: str, *args: Self) -> Self:
        if op == "pi":
            return cls.holding([arb.pi()])
        return cls(each(_FUNCTIONS[op], *(arg.values for arg in args)))

    @classmethod
    def select(cls, test: Truth, if_so: Self, if_not: Self) -> Self:
        def one(sure: bool, possible: bool, defined: bool, a: Any, b: Any) -> balls.Number:
            return balls.NAN if not defined else a if sure else balls.hull(a, b) if possible else b

        return cls(each(one, *test[:3], if_so.values, if_not.values))

    def __add__(self, other: Self) -> Self:
        return type(self)(self.values + other.values)

    def __sub__(self, other: Self) -> Self:
        return type(self)(self.values - other.values)

    def __mul__(self, other: Self) -> Self:
        return type(self)(self.values * other.values)

    def __neg__(self) -> Self:
        return type(self)(-self.values)

    def sign(self, op: str) -> Truth:
        x = self.values
        defined = each(balls.is_defined, x).astype(bool)
        if op == "eq":
            sure, impossible = x == 0, (x > 0) | (x < 0)
        else:
            sure, impossible = (x >= 0, x < 0) if op == "le" else (x > 0, x <= 0)
        return Truth(sure & defined, ~(impossible & defined), defined, ~impossible & defined)

    def floats(self) -> Array:
        return each(lambda x: float(arb(x).mid()), self.values).astype(float)

    def whole(self) -> Array:
        return each(_count, self.values).astype(np.int64)

    def least_eigenvalue(self) -> Self:
        x = np.moveaxis(self.values, (0, 1), (-2, -1))
        each_matrix = x.reshape(-1, *x.shape[-2:]).tolist()
        found = self.holding([matrices.least_eigenvalue(a) for a in each_matrix])
        return type(self)(found.values.reshape(x.shape[:-2]))

    def _each_matrix(self, f: Callable[[matrices.Matrix], matrices.Matrix]) -> Self:
        x = np.moveaxis(self.values, (0, 1), (-2, -1))
        found = [f(a) for a in x.reshape(-1, *x.shape[-2:]).tolist()]
        entries = self.holding([entry for a in found for row in a for entry in row])
        return type(self)(np.moveaxis(entries.values.reshape(x.shape), (-2, -1), (0, 1)))

    def inverse(self) -> Self:
        return self._each_matrix(matrices.inverse)

    def psd_root(self) -> Self:
        return self._each_matrix(matrices.psd_root)

    def shortened(self) -> Self:
        return type(self)(each(_shortened, self.values))

    def as_integer(self) -> Self:
        return type(self)(
            each(lambda x: fmpq(x.unique_fmpz()) if _lone_integer(x) else x, self.values)
        )

    def running(self, op: str) -> Self:
        join = {"sum": add, "prod": mul, "max": balls.maximum}[op]
        bits = 256 if len(self.values) > LONG_SUM else balls.MOST_BITS
        step = np.frompyfunc(lambda a, b: _shortened(join(a, b), bits), 2, 1)
        return type(self)(step.accumulate(self.values, 0))

    def fold(self, op: str) -> Self:
        if op == "sum" and len(self.values) > LONG_SUM:
            return type(self)(_long_sum(self.values))
        if op == "sum":
            return type(self)(self.values.sum(0))
        return type(self)(np.frompyfunc(balls.maximum, 2, 1).reduce(self.values, 0))
