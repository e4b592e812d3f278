"""A knob is a free number of an instance, such as a step size or one coordinate of a vector. The
search chooses its value, within its range."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify.numeric.arrays import Array
from verify.numeric.floats import to_float

DECADES = 9  # the float search spans 1e-9 to 1e9; polishing goes on beyond
EDGE = 0.08  # the share of the search's range that sits exactly on a closed end, or on zero


def _magnitude(u: Array) -> Array:
    """[0, 1] onto 1e-9..1e9, with half of the mass between 1e-2 and 1e2."""
    v = 2 * u - 1
    return np.asarray(10.0 ** (3 * v + (DECADES - 3) * v**3))


def _float(end: Fraction) -> float:
    return min(max(to_float(end), -1e300), 1e300)


@dataclass(frozen=True)
class Knob:
    """A number between `low` and `high`; None is no limit. An open end is left out."""

    low: Fraction | None = None
    high: Fraction | None = None
    open_low: bool = False
    open_high: bool = False
    whole: bool = False

    def __contains__(self, x: Fraction) -> bool:
        above = self.low is None or x > self.low or (x == self.low and not self.open_low)
        below = self.high is None or x < self.high or (x == self.high and not self.open_high)
        return above and below and (x.denominator == 1 or not self.whole)

    @cached_property
    def anchors(self) -> list[Fraction]:
        """The points from which distances are taken on a log scale."""
        ends = [end for end in (self.low, self.high) if end is not None]
        return ends + [Fraction(0)] * (Fraction(0) in self and 0 not in ends)

    def spread(self, u: Array) -> Array:
        """The value for each position in [0, 1]. Closed ends get a share of their own."""
        low, high = (None if end is None else _float(end) for end in (self.low, self.high))
        if low is not None and high is not None and not (self.whole and high - low > 64):
            if self.whole:
                return np.minimum(np.floor(low + u * (high - low + 1)), high)
            v = (2 * (u - EDGE) / (1 - 2 * EDGE) - 1).clip(-1, 1)
            x = low + (high - low) / (1 + 10.0 ** -(v + (DECADES - 1) * v**5))
            x = np.where((u < EDGE) & (not self.open_low), low, x)
            return np.where((u > 1 - EDGE) & (not self.open_high), high, x)
        if low is None and high is None:
            sign, start, closed, u = np.sign(u - 0.5), 0.0, True, np.abs(2 * u - 1)
        elif low is None:
            sign, start, closed = np.array(-1.0), high or 0.0, not self.open_high
        else:
            sign, start, closed = np.array(1.0), low, not self.open_low
        v = ((u - EDGE) / (1 - EDGE)).clip(0, 1)
        if self.whole:
            most = 10.0**DECADES if low is None or high is None else high - low
            return np.asarray(start + sign * np.rint((most + 1) ** (v * v) - 1))
        return np.asarray(start + sign * np.where((u < EDGE) & closed, 0, _magnitude(v)))

    def exact(self, x: float) -> Fraction:
        """The rational that a float of `spread` stands for."""
        ends = [end for end in (self.low, self.high) if end is not None and _float(end) == x]
        return ends[0] if ends else Fraction(repr(x))
