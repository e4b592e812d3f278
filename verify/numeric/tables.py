"""Instances that give a function by a table: `f(x(3))` is defined, though `f` is not.

Such an instance has no value at any other call. That some function of the stated class has these
values is for `kernel/instances/interpolation.py` to show.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING

import numpy as np
from flint import fmpq

from verify.numeric import balls
from verify.numeric.arrays import Array, TooLarge
from verify.numeric.enclosures import Enclosures
from verify.terms.interpolation import ONE_ROW, OTHER_ROW
from verify.terms.maps import SET, SET_VALUED
from verify.terms.sorts import fits
from verify.terms.term import Term, skeleton
from verify.terms.trees import tree_in
from verify.terms.unrolling import unrolled

if TYPE_CHECKING:
    from verify.numeric.evaluate import Evaluator

_NUMERAL = ("num", "int")


class Calls:
    """The calls that `definitions` list. They are written with numbers for the parameters."""

    def __init__(self, definitions: Mapping[Term, Term]) -> None:
        self.listed = [t for t in definitions if t.op == "apply"]
        self._meanings = {skeleton(t): definitions[t] for t in self.listed}
        numbers = (x for x in definitions if x.op == "var" and fits(x.sort, "real"))
        self._numbers = {x: definitions[x] for x in numbers if not definitions[x].free}
        self._meanings |= {x.key: t for x, t in definitions.items() if x.op == "var"}
        indexed = [t for t in self.listed if [(a.op, a.sort) for a in t.args[1:]] == [_NUMERAL]]
        others = {t.args[0] for t in set(self.listed).difference(indexed)}
        self.sequences = {t.args[0] for t in indexed} - others
        self.tree = tree_in(definitions)

    def written(self, t: Term) -> Term:
        """`t` as the table would write it."""
        return self.parts(t, whole=True)[0]

    def parts(self, t: Term, whole: bool = False) -> list[Term]:
        """Those of a hypothesis, which on a tree of outcomes has several."""
        try:
            t = unrolled(t, self._numbers)
            return [t] if not self.tree else [self.tree(t)] if whole else self.tree.parts(t)
        except ValueError:
            raise TooLarge from None

    def meaning(self, t: Term) -> Term:
        """Of a call that is listed, or of a symbol. Any other term is returned as it is."""
        return self._meanings.get(skeleton(t), t)

    def of(self, *symbols: Term) -> list[Term]:
        return [t for t in self.listed if t.args[0] in symbols]

    def indices(self, wanted: Callable[[Term], bool]) -> list[int]:
        """Those at which the sequences that are wanted are listed."""
        return [int(t.args[1].data) for t in self.of(*filter(wanted, self.sequences))]


def is_table(ev: Evaluator, symbols: Iterable[Term]) -> bool:
    """Whether the instance lists calls, or leaves a set to be made of the points said to be in
    it."""
    sets = (x for x in symbols if x.sort in (SET, SET_VALUED))
    return bool(ev.calls.listed) or any(x not in ev.definitions for x in sets)


def holds_between(ev: Evaluator, p: Term, rows: Sequence[Sequence[Term]]) -> bool:
    """Whether all rows are defined, and `p` is certainly true with any of them as `ONE_ROW` and any
    other as `OTHER_ROW`. Of a row with itself, `p` must be true anyway."""
    distinct = {}
    for row in rows:
        cells = (ev(t) if t.sort == "vector" else (ev(t),) for t in row)
        numbers = tuple(tuple(x.values[0] for x in cell) for cell in cells)
        exact = (all(isinstance(x, fmpq) for x in cell) for cell in numbers)
        names = (skeleton(ev.calls.written(ev.calls.meaning(t))) for t in row)
        distinct[tuple(x if so else name for x, so, name in zip(numbers, exact, names))] = numbers
    columns = list(zip(*distinct.values()))
    if not all(balls.is_defined(x) for column in columns for cell in column for x in cell):
        return False
    places: tuple[Array, ...] = (np.arange(len(distinct)),) * 2
    if not p.free.isdisjoint(OTHER_ROW):
        places = np.nonzero(places[0][:, None] != places[1])
    if not len(places[0]):
        return True
    size = max(len(cell) for column in columns for cell in column)
    batch = copy(ev)
    batch.root = type(ev.root)(dict(ev.root.values))
    for variables, place in zip((ONE_ROW, OTHER_ROW), places):
        for x, column in zip(variables, columns):
            padded = np.array([cell + (fmpq(0),) * (size - len(cell)) for cell in column], object)
            entries = tuple(map(Enclosures, padded[place].T))
            batch.root.values[x] = entries if x.sort == "vector" else entries[0]
    return bool(batch.truth(p).sure.all())
