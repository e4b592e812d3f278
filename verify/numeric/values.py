"""Values that are more than one number: vectors (tuples), samples and finite laws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import zip_longest
from operator import add, and_, sub
from typing import Any

import numpy as np

from verify.numeric.arrays import EVERYWHERE, Array, Numbers, TooLarge, Truth

Value = Any  # Numbers, a tuple of values, Runs or Truth


def across(f: Callable[..., Numbers], *values: Value) -> Value:
    """`f` on numbers, or entry by entry on vectors and matrices. Missing entries are zero."""
    if not isinstance(values[0], tuple):
        return f(*values)
    if len(set(map(len, values))) == 1:
        nested = values[0] and isinstance(values[0][0], tuple)
        return tuple(map(partial(across, f) if nested else f, *values))
    zero = across(lambda x: x.integers(np.zeros(1, int)), values[0][0])
    return tuple(across(f, *entries) for entries in zip_longest(*values, fillvalue=zero))


def stack(values: Sequence[Value], depth: int) -> Value:
    """The values along a new first axis, in front of those of `depth` binders."""

    def join(arrays: Sequence[Array]) -> Array:
        alike = all(a.shape == arrays[0].shape for a in arrays)
        whole = np.array(arrays if alike else np.broadcast_arrays(*arrays))
        return whole.reshape(len(arrays), *(1,) * (depth + 2 - whole.ndim), *whole.shape[1:])

    return across(lambda *parts: parts[0].joined(join, parts), *values)


def choose(index: Array, values: Sequence[Value]) -> Value:
    """values[index], for each cell."""
    if index.size == 1:
        return values[index.item()]

    chosen = [index == k for k in range(1, len(values))]

    def join(arrays: Sequence[Array]) -> Array:
        out = arrays[0]
        for cells, array in zip(chosen, arrays[1:]):
            out = np.where(cells, array, out)
        return out

    return across(lambda *parts: parts[0].joined(join, parts), *values)


def compare(op: str, a: Value, b: Value) -> Truth:
    if op == "ne":
        return ~compare("eq", a, b)
    if isinstance(a, tuple) and isinstance(a[0], tuple):  # matrices
        if len(a) != len(b):
            raise TooLarge
        return reduce(and_, map(partial(compare, op), a, b))
    gaps = across(sub, b, a)
    truths: list[Truth] = [gap.sign(op) for gap in (gaps if isinstance(gaps, tuple) else [gaps])]
    return reduce(and_, truths)


@dataclass(frozen=True)
class Runs:
    """A sample: `outcomes[k]` from after `ends[k-1]` up to `ends[k]`. The last run has no end.

    It has no value at an index below 1; one that was drawn has none beyond its `size` either.
    """

    ends: tuple[Array, ...]
    outcomes: tuple[Value, ...]
    size: int | None = None

    def has(self, j: Array) -> Array:
        return j >= 1 if self.size is None else (j >= 1) & (j <= self.size)

    def at(self, j: Array) -> Value:
        return choose(sum((j > end for end in self.ends), np.zeros(1, int)), self.outcomes)

    def cut(self, k: Array, after: "Runs") -> "Runs":
        ends = [*(np.minimum(e, k) for e in self.ends), k, *(np.maximum(e, k) for e in after.ends)]
        outcomes = self.outcomes + after.outcomes
        live = [n for n, end in enumerate(ends) if not n or (end > ends[n - 1]).any()]
        size = min((s.size for s in (self, after) if s.size is not None), default=None)
        kept = (*(outcomes[n] for n in live), outcomes[-1])
        return Runs(tuple(ends[n] for n in live), kept, size)

    def put(self, i: Array, outcome: Value) -> "Runs":
        return self.cut(i - 1, Runs((), (outcome,)).cut(i, self))

    def lengths(self, first: Array, last: Array) -> list[Array]:
        """How much of each run lies in first..last."""
        marks = [
            first - 1,
            *(np.maximum(first - 1, np.minimum(e, last)) for e in (*self.ends, last)),
        ]
        return [b - a for a, b in zip(marks, marks[1:])]


def sort_of(value: Value) -> str:
    """Any number counts as real."""
    if isinstance(value, Runs):
        return f"sample {sort_of(value.outcomes[0])}"
    if isinstance(value, tuple):
        return "matrix" if isinstance(value[0], tuple) else "vector"
    return "real"


@dataclass(frozen=True)
class FiniteLaw:
    """The weights sum to 1, and each outcome is in the support."""

    weights: tuple[Numbers, ...]
    outcomes: tuple[Value, ...]
    defined: Array

    @staticmethod
    def of(weights: Sequence[Numbers], outcomes: Sequence[Value]) -> "FiniteLaw":
        """An outcome of weight 0 is outside the support. So that nothing looks at it, an outcome of
        positive weight takes its place."""
        kind, mass = type(weights[0]), reduce(add, weights)
        positive = [w.sign("lt") for w in weights]
        defined = EVERYWHERE

        def select(test: Truth, if_so: Value, if_not: Value) -> Value:
            return across(partial(kind.select, test._replace(defined=EVERYWHERE)), if_so, if_not)

        if not all(test.sure.all() for test in positive):
            defined = reduce(and_, (w.sign("le").sure for w in weights), mass.sign("lt").sure)
            mass = kind.select(Truth.known(True).where(defined), mass, mass)
            drawn = outcomes[0]
            for test, outcome in zip(positive[1:], outcomes[1:]):
                drawn = select(test, outcome, drawn)
            outcomes = [select(test, z, drawn) for test, z in zip(positive, outcomes)]
        return FiniteLaw(tuple(w / mass for w in weights), tuple(outcomes), defined)
