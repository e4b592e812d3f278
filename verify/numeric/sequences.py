"""Sequences that are defined by a recursion, computed upwards into a table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from verify.numeric.arrays import Array, Numbers, TooLarge, Truth, raised
from verify.numeric.values import Value, across
from verify.terms.term import Term

if TYPE_CHECKING:
    from verify.numeric.evaluate import Evaluator, Scope

LONGEST = 10_000


class Table:
    """The values of one sequence on a batch of instances."""

    def __init__(self, meaning: Term) -> None:
        self.index, body = meaning.args
        test, early, self.step = body.args[0].args
        self.initial, self.values = early.args[1:], list[Value]()
        self.first = int(test.args[1].data) - len(self.initial)
        self.busy = False

    def _extend(self, ev: Evaluator, length: int) -> None:
        if length <= len(self.values):
            return
        if length > LONGEST or self.busy:  # busy: a value is defined by itself or a later one
            raise TooLarge
        ev.reserve(ev.root, length)
        self.busy = True
        try:
            for t in self.initial[len(self.values) : length]:
                self.values.append(ev.value(t, ev.root))
            while len(self.values) < length:
                k = ev.kind.integers(np.array([self.first + len(self.values)]))
                value = ev.value(self.step, ev.outside(ev.root, {self.index: k}))
                self.values.append(across(lambda x: x.shortened(), value))
        finally:
            self.busy = False

    def at(self, ev: Evaluator, position: Term, scope: Scope) -> Value:
        places = ev.value(position, scope).whole() - self.first
        last = max(int(places.max()), 0)
        self._extend(ev, last + 1)
        if places.size == 1 and places.item() >= 0:
            return self.values[last]

        def join(arrays: Sequence[Array]) -> Array:
            table = np.stack(np.broadcast_arrays(*arrays))
            return np.asarray(table[places.clip(0), raised(np.arange(table.shape[1]), places.ndim)])

        def read(*column: Numbers) -> Numbers:
            found = column[0].joined(join, column)
            return found.select(Truth.known(True)._replace(defined=places >= 0), found, found)

        return across(read, *self.values[: last + 1])
