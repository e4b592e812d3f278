"""What the two kinds of number share: arrays whose last axis is the batch of instances.

Each binder in force adds one axis in front, so broadcasting does the bookkeeping.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
EVERYWHERE = np.broadcast_to(True, 1)  # true in every cell; it cannot be written to


class TooLarge(Exception):
    """The term cannot be enumerated on this instance."""


class Truth(NamedTuple):
    """A three-valued answer for each instance. Where it is not `defined`, it is unknown."""

    sure: Array
    possible: Array
    defined: Array
    likely: Array  # by the midpoints; it steers the search and decides nothing

    @staticmethod
    def known(value: Any) -> Truth:
        value = np.atleast_1d(value)
        return Truth(value, value, EVERYWHERE, value)

    @staticmethod
    def unknown() -> Truth:
        return Truth.known(True)._replace(sure=np.zeros(1, bool))

    def __and__(self, other: Truth) -> Truth:
        return Truth(*(a & b for a, b in zip(self, other)))

    def __or__(self, other: Truth) -> Truth:
        """One true part is enough, even if the other is undefined."""
        defined = (self.defined & other.defined) | self.sure | other.sure
        likely = self.likely | other.likely
        return Truth(self.sure | other.sure, self.possible | other.possible, defined, likely)

    def __invert__(self) -> Truth:
        return Truth(~self.possible, ~self.sure, self.defined, ~self.likely)

    def where(self, defined: Array) -> Truth:
        """The same in these cells, and undefined in the others."""
        if defined.all():
            return self
        sure, possible, known, likely = self
        return Truth(sure & defined, possible | ~defined, known & defined, likely & defined)

    def implies(self, other: Truth) -> Truth:
        either = ~(self & ~other)
        return either._replace(defined=self.defined & (other.defined | ~self.possible))


def raised(array: Array, ndim: int) -> Array:
    return array.reshape((1,) * (ndim - array.ndim) + array.shape)


class Numbers(ABC):
    """An array of real numbers, each of which may be undefined."""

    __slots__ = ("arrays",)
    MOST_CELLS: int  # of one array
    STEERS = False  # whether these numbers only steer a search, and decide nothing

    def __init__(self, *arrays: Array) -> None:
        self.arrays = arrays

    @classmethod
    @abstractmethod
    def of(cls, values: Sequence[Fraction]) -> Self: ...

    @classmethod
    @abstractmethod
    def integers(cls, values: Array) -> Self: ...

    @classmethod
    @abstractmethod
    def chances(cls, counts: Sequence[Array], weights: Sequence[Self]) -> Self:
        """The multinomial probability of each count vector."""

    @classmethod
    @abstractmethod
    def call(cls, op: str, *args: Self) -> Self:
        """One of `balls.FUNCTIONS`, or `pi`, or `root`: sqrt of what is known to be nonnegative."""

    @classmethod
    @abstractmethod
    def select(cls, test: Truth, if_so: Self, if_not: Self) -> Self: ...

    @abstractmethod
    def __add__(self, other: Self) -> Self: ...

    @abstractmethod
    def __mul__(self, other: Self) -> Self: ...

    @abstractmethod
    def __neg__(self) -> Self: ...

    @abstractmethod
    def sign(self, op: str) -> Truth:
        """Whether 0 <= self, 0 < self or 0 == self, for `le`, `lt` and `eq`."""

    @abstractmethod
    def floats(self) -> Array:
        """Approximate values, nan where undefined."""

    @abstractmethod
    def whole(self) -> Array:
        """The values as machine integers. `TooLarge` unless each is certainly a small integer."""

    @abstractmethod
    def fold(self, op: str) -> Self:
        """The `sum` or the `max` along the first axis."""

    @abstractmethod
    def running(self, op: str) -> Self:
        """The `sum`, `prod` or `max` of each beginning of the first axis."""

    @abstractmethod
    def least_eigenvalue(self) -> Self:
        """Of the matrices along the first two axes. It is undefined unless all are real."""

    @abstractmethod
    def inverse(self) -> Self:
        """Of the matrices along the first two axes. It is undefined if one may be singular."""

    @abstractmethod
    def psd_root(self) -> Self:
        """The square roots of the symmetric matrices along the first two axes. It is undefined
        unless one is positive semidefinite."""

    def shortened(self) -> Self:
        """The same numbers, in a form that does not grow with each step of a recursion."""
        return self

    def as_integer(self) -> Self:
        """The same numbers, which are known to be integers."""
        return self

    def __sub__(self, other: Self) -> Self:
        return self + -other

    def __truediv__(self, other: Self) -> Self:
        return self.call("div", self, other)

    def reshaped(self, change: Callable[[Array], Array]) -> Self:
        return type(self)(*map(change, self.arrays))

    @classmethod
    def joined(cls, join: Callable[[Sequence[Array]], Array], parts: Sequence[Self]) -> Self:
        return cls(*map(join, zip(*(part.arrays for part in parts))))
