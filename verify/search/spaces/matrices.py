"""Matrices that meet their conditions by construction.

A symmetric matrix with conditions on its spectrum is built from its eigenvalues. Any other
symmetric one is put above, below or between the matrices that bound it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from verify.library.matrices import gram, symmetric_entries
from verify.numeric.matrices import LARGEST
from verify.search.spaces.vectors import Arrays, arrays, is_identity, is_order, isolated
from verify.search.unknowns import SINGULAR
from verify.terms.build import (
    ONE,
    ZERO,
    all_of,
    eigmin,
    eq,
    holds,
    inv,
    maximum,
    minimum,
    product,
    rows,
    total,
    transpose,
    unnamed,
    vec,
)
from verify.terms.entrywise import NotEntrywise, entry
from verify.terms.forms import meant
from verify.terms.properties import is_symmetric
from verify.terms.term import Term
from verify.text import relations

if TYPE_CHECKING:
    from verify.search.spaces.space import Draft

MOST_ROWS = 3  # of an equation that is solved entry by entry: the solutions grow too fast
UNWRITTEN = holds("it is too large to write out")


def _diagonal(values: Sequence[Term]) -> Term:
    return rows(
        *(vec(*(x if i == j else 0 for j in range(len(values)))) for i, x in enumerate(values))
    )


def _of_eigenvalues(p: Term, values: Sequence[Term]) -> Term:
    """A condition on one symmetric matrix, as one on its eigenvalues."""

    def leaf(u: Term, value: Term) -> Term:
        if u.op != "var":
            raise NotEntrywise
        return value

    def each(t: Term) -> list[Term]:
        return [entry(t, value, leaf) for value in values]

    def number(t: Term) -> Term:
        match (t := unnamed(t)).op:
            case "trace" | "det":
                return (total if t.op == "trace" else product)(each(t.args[0]))
            case "eigmin" | "eigmax":
                return (minimum if t.op == "eigmin" else maximum)(*each(t.args[0]))
        return Term(t.op, tuple(map(number, t.args)), t.data)

    if is_order(p):
        return all_of(*(Term(p.op, (ZERO, x)) for x in each(p.args[1].args[0])))
    if p.op == "eq" and p.args[0].sort == "matrix":
        return all_of(*map(eq, *map(each, p.args)))
    if p.op == "eq" and p.args[0].op in ("eigmin", "eigmax") and p.args[0].args[0].op == "var":
        least = p.args[0].op == "eigmin"
        end = values[0 if least else -1]
        others = (end <= x if least else x <= end for x in values if x is not end)
        return all_of(eq(end, number(p.args[1])), *others)
    return number(p)


class Matrices(Arrays):
    def __init__(self, draft: Draft, hypotheses: Sequence[Term], said: Sequence[Term]) -> None:
        super().__init__(draft, hypotheses)
        self.places = range(1, draft.dimension + 1)
        self.identity = _diagonal([ONE] * draft.dimension)
        self._frames: dict[Term, Term | None] = {}
        # If the claim reads no entry, a rotation of everything makes one matrix diagonal.
        self._may_rotate = not any(t.op in ("entry", "rows", "apply") for t in meant(*said))

    def build(self) -> None:
        if self.draft.dimension > LARGEST:
            return
        for x in self.free("matrix"):
            if x in self.symmetric and (
                self._commuting(x) or self._has_spectral_conditions(x) or self._eigenvectors(x)
            ):
                self._from_eigenvalues(x)
            elif x not in self.symmetric:
                self._general(x)
        while waiting := self.free("matrix"):
            self._bounded(min(waiting, key=lambda x: sum(1 for _ in self._orders(x, 1))))
        built = {x for x in self.symmetric if x.op == "var"}
        plain = (a for a in self.symmetric if relations.is_symmetric(a, built.__contains__))
        self.instance.builds_in(*map(is_symmetric, plain))
        for p in self.hypotheses:
            unsolved = (
                p.op == "eq" and p.args[0].sort == "matrix" and p not in self.instance.built_in
            )
            if unsolved and self.draft.dimension > MOST_ROWS:
                self.draft.restated.setdefault(p, UNWRITTEN)

    def _rotation(self, name: str) -> Term:
        """By Cayley's transform, which is rational."""
        turn = {
            (i, j): self.draft.number(f"{name}_turn{i}{j}")
            for i in self.places
            for j in self.places
            if i < j
        }
        upper = rows(*(vec(*(turn.get((i, j), 0) for j in self.places)) for i in self.places))
        skew = upper - transpose(upper)
        return (self.identity - skew) * inv(self.identity + skew)

    def _general(self, x: Term) -> None:
        squares = (transpose(x) * x, x * transpose(x))
        unit = [
            p
            for p in self.own(x)
            if p.op == "eq" and p.args[0] in squares and is_identity(p.args[1])
        ]
        if not unit:
            self.instance.define(x, self.draft.drawn(x.name, x.sort))
            return
        flips = [self.draft.number(f"{x}_flip{k}", "int") for k in self.places]
        self.draft.conditions += [p for flip in flips for p in (flip >= 0, flip <= 1)]
        self.define(x, self._rotation(x.name) * _diagonal([1 - 2 * flip for flip in flips]), *unit)

    def _has_spectral_conditions(self, x: Term) -> bool:
        return any(not is_order(p) or p.args[1].args[0] is not x for p in self.own(x))

    def _commuting(self, x: Term) -> dict[Term, Term]:
        """The symmetric matrices that are said to commute with x, each with that hypothesis."""
        return {
            y: p
            for p in self.hypotheses
            for y in self.symmetric - {x}
            if p.op == "eq" and set(p.args) == {x * y, y * x}
        }

    def _eigenvectors(self, x: Term) -> list[tuple[Term, Term, Term]]:
        """Each hypothesis that x v = s v for a vector that is still free, with s and v."""
        return [
            (p, scaled.args[0], v)
            for p in self.hypotheses
            for v in self.free("vector")
            if p.op == "eq"
            for image, scaled in (p.args, p.args[::-1])
            if image is x * v and scaled.op == "mul" and scaled.args[1] is v
            if scaled.args[0].sort != "matrix" and v not in scaled.args[0].free
        ]

    def _from_eigenvalues(self, x: Term) -> None:
        values = [self.draft.number(f"{x}_eigenvalue{k}") for k in self.places]
        shared = {y: p for y, p in self._commuting(x).items() if y in self._frames}
        if shared:
            frame = self._frames[min(shared, key=str)]
            self.instance.builds_in(*(p for y, p in shared.items() if self._frames[y] is frame))
        else:
            frame = None if self._may_rotate and not self._frames else self._rotation(x.name)
        self._frames[x], middle = frame, _diagonal(values)
        self.instance.define(x, middle if frame is None else frame * middle * transpose(frame))
        for k, (p, s, v) in enumerate(self._eigenvectors(x)[: len(values)]):
            length = self.draft.number(f"{v}_length")
            axis = vec(*(length if j == k else 0 for j in range(len(values))))
            if not self.instance.has(v):
                self.instance.define(v, axis if frame is None else frame * axis)
                self.draft.restated[p] = eq(s, values[k])
        for p in self.own(x):
            with suppress(NotEntrywise):
                self.draft.restated[p] = _of_eigenvalues(p, values)

    def _orders(self, x: Term, side: int) -> Iterator[tuple[Term, Term]]:
        """Each hypothesis that x is above (1) or below (-1) some matrix, with that matrix."""
        for p in filter(is_order, self.hypotheses):
            gap = p.args[1].args[0]
            parts = gap.args if gap.op == "add" else (gap,)
            if (x if side > 0 else -x) in parts and self.is_plainly_symmetric(gap):
                end = isolated(gap, x, 0 * self.identity)
                if end is not None and not self.reaches(end, x):
                    yield p, end

    def _bounded(self, x: Term) -> None:
        """Between its nearest bounds among the matrices that are built already."""
        draft, waiting = self.draft, set(self.free("matrix"))

        def nearest(side: int) -> list[tuple[Term, Term]]:
            ready = (
                pair
                for pair in self._orders(x, side)
                if not any(self.reaches(pair[1], y) for y in waiting)
            )
            return sorted(ready, key=lambda pair: len(arrays(pair[1])))[-1:]

        lows, highs = nearest(1), nearest(-1)
        if not lows + highs:
            self.instance.define(
                x, symmetric_entries(draft.dimension, lambda k: draft.number(f"{x}_{k}"))
            )
            return
        met = [p for p, _ in lows + highs]
        rank = draft.dimension - (SINGULAR in self.instance.shape and met[0].op != "lt")
        pivots = [draft.number(f"{x}_pivot{k}") if k <= rank else ZERO for k in self.places]
        draft.conditions += [d > 0 if met[0].op == "lt" else d >= 0 for d in pivots[:rank]]
        spare = gram(pivots, lambda k: draft.number(f"{x}_{k}"))
        if lows and highs:  # for H > 0 and P >= 0, the matrix H (H + P)^-1 H lies in (0, H]
            room = highs[0][1] - lows[0][1]
            self.instance.provisos.append(eigmin(room) > 0)
            self.define(x, highs[0][1] - room * inv(room + spare) * room, *met)
        elif met[0].args[1].args[0] is x:
            self.instance.define(x, spare)
            self.instance.builds_in(*met)
        else:
            self.define(x, lows[0][1] + spare if lows else highs[0][1] - spare, *met)
