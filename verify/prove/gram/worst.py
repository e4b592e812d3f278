"""Solves a model's program, on few of its inequalities where those suffice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

import numpy as np

from verify.numeric import balls
from verify.numeric.arrays import Array
from verify.prove.gram.model import Inequality
from verify.prove.gram.sampled import Reduced, Sampled, gaps
from verify.prove.semidefinite.exact import BITS
from verify.prove.semidefinite.solver import Iterate, Program, follow

ERROR, PRECISE_ERROR = 1e-13, 1e-32
LARGE, LARGE_ERROR = 100_000, 4e-11  # entries, and an error that will do for a bracket
SOLVED = 1e-5  # the error up to which an iterate says anything
MOST_ENTRIES = 8_000_000  # of all the matrices of one program
MOST_PRECISE = 10_000  # likewise, for one that is solved in high precision
PRICE = 1e-4  # as a share of the value
FAR = 30  # times the size of the other vectors
ROUNDS = 5
VERY_FEW = 130  # inequalities, among which it does not pay to choose
FEW = 600  # inequalities, which are as soon solved at once as round by round
_SOLVED: dict[bytes, list[Iterate]] = {}  # the search, the bracket and the proof ask the same


def _remembered(reduced: Reduced, precisely: bool, start: Iterate | None = None) -> list[Iterate]:
    program = reduced.program
    parts = (program.matrices, program.signs, program.equations)
    key = sha256(repr((precisely, *(a.shape for a in parts))).encode())
    for part in parts:
        key.update(np.ascontiguousarray(part).data)
    if key.digest() not in _SOLVED:
        if len(_SOLVED) > 20:
            del _SOLVED[next(iter(_SOLVED))]
        error = ERROR if program.matrices.size < LARGE else LARGE_ERROR
        with balls.precision(BITS):
            asked = (reduced.precise_program(), PRECISE_ERROR) if precisely else (program, error)
            _SOLVED[key.digest()] = [it for it in follow(*asked, start) if it.error < SOLVED]
    return _SOLVED[key.digest()]


def _least(equations: Array, wanted: Array, room: Array) -> Array:
    """A small u at which `equations @ u` is as wanted, or else at most `room` above that. Where the
    worst cases are unbounded, the solver's own drift far away."""
    exact = room == 0
    while True:
        found = np.linalg.lstsq(equations[exact], (wanted + room)[exact], 1e-7)[0]
        excess = np.where(exact, 0, equations @ found - wanted - room)
        if not excess.max() > 1e-12:
            return np.asarray(found)
        exact[excess.argmax()] = True


@dataclass(frozen=True)
class Configuration:
    """A vector for each atom of the basis, as rows, and each of the model's values."""

    atoms: Array
    values: Array


@dataclass(frozen=True)
class Solution:
    reduced: Reduced

    @cached_property
    def iterates(self) -> list[Iterate]:
        """The best comes last. There are none if the solver failed."""
        return _remembered(self.reduced, False)

    @cached_property
    def precise(self) -> Iterate | None:
        """To some forty digits, if the program is small."""
        size = self.reduced.program.matrices.size + self.reduced.program.signs.size
        if not self.iterates or size > MOST_PRECISE:
            return None
        found = _remembered(self.reduced, True, self.iterates[len(self.iterates) // 2])
        return found[-1] if found and found[-1].error < 1e-22 else None

    @property
    def value(self) -> float:
        """The worst ratio, as far as floats can tell."""
        return float(self.reduced.unscaled(self.iterates[-1].multipliers)[0])

    @property
    def is_at_infinity(self) -> bool:
        """Whether the worst case is only approached as the vectors grow."""
        is_scaled = self.reduced.signs.shape[1] > len(self.reduced.signed)
        return is_scaled and bool(self.iterates[-1].slacks[-1] < 1e-6)

    def on(self, rows: Sequence[Inequality]) -> "Solution":
        return Solution(Reduced(self.reduced.sampled, rows, self.reduced.left, self.reduced.bound))

    @cached_property
    def sparser(self) -> "Solution":
        """Without the inequalities whose multipliers tend to zero."""
        last, signed = self.iterates[-1], self.reduced.signed
        idle = {k for k, y, slack in zip(signed, last.signs, last.slacks) if y < max(slack, 1e-9)}
        return self.on([row for k, row in enumerate(self.reduced.rows, 2) if k not in idle])

    @property
    def most_accurate(self) -> "Solution":
        """A large program may stall early, on account of inequalities that no proof uses."""
        error = self.iterates[-1].error
        if error < 10 * LARGE_ERROR or self.reduced.program.matrices.size < LARGE:
            return self
        other = self.sparser.iterates[-1:]
        is_better = other and other[0].error < error and self.sparser.value <= self.value
        return self.sparser if is_better else self

    @cached_property
    def shortest(self) -> "Solution":
        """On as few inequalities as a small price on each multiplier leaves, if the value stays."""
        reduced, program = self.reduced, self.reduced.program
        if len(reduced.rows) > VERY_FEW or not self.iterates:
            return self.sparser
        prices = [0 if row.is_equation else 1 if row.is_near else 10 for row in reduced.rows]
        shift = PRICE * abs(self.iterates[-1].value) * np.array([0, 0, *prices])
        parts = (program.matrices, program.signs, program.equations)
        priced = Program(*(a - np.multiply.outer(shift, a[1]) for a in parts))
        for last in list(follow(priced, ERROR))[-1:]:
            idle = {k for k, y in zip(reduced.signed, last.signs) if y < 1e-4 * last.signs.max()}
            found = self.on([row for k, row in enumerate(reduced.rows, 2) if k not in idle])
            if found.iterates and found.value < self.value + 1e-11 * (1 + abs(self.value)):
                return found.sparser
        return self.sparser

    @cached_property
    def complete(self) -> "Solution":
        """On all the model's inequalities, unless they are too many."""
        rows = self.reduced.sampled.rows
        wanted = len(self.reduced.rows) < len(rows) and fits_in_memory(
            self.reduced.sampled, 2 * len(rows)
        )
        found = self.on(rows) if wanted else self
        return found if found.iterates else self

    def configuration(self, it: Iterate, cut: float = 0) -> Configuration:
        """The worst case of an iterate, in the dimensions whose eigenvalues are above `cut` times
        the largest. The most important dimension comes first."""
        reduced, program = self.reduced, self.reduced.program
        count = len(reduced.sampled.model.values)
        wanted = -np.tensordot(program.matrices, it.gram) - program.signs @ it.slacks
        wanted[1] += 1
        sizes, axes = np.linalg.eigh(it.gram)
        large = np.flatnonzero(sizes > cut * sizes.max(initial=0))[::-1]
        kept = axes[:, large] * np.sqrt(sizes[large])
        shape = (len(wanted) - 1, len(reduced.origins), len(reduced.kept))
        by_origins = program.equations[1:, count:].reshape(shape) @ kept
        equations = np.hstack([program.equations[1:, :count], by_origins.reshape(shape[0], -1)])
        for columns in (count, equations.shape[1]):  # if it can be, with no help from origins
            unknowns = np.zeros(equations.shape[1])
            unknowns[:columns] = np.linalg.lstsq(equations[:, :columns], wanted[1:], 1e-11)[0]
            if np.abs(equations @ unknowns - wanted[1:]).max() < 1e-11 + 10 * it.error:
                break
        if np.abs(unknowns[count:]).max(initial=0) > FAR * np.abs(kept).max(initial=0):
            room = np.zeros(len(wanted))
            room[reduced.signed] = np.where(it.slacks > it.signs, it.slacks, 0)[
                : len(reduced.signed)
            ]
            unknowns = _least(equations, wanted[1:], room[1:])
        atoms = np.zeros((len(reduced.sampled.basis), max(len(large), 1)), np.longdouble)
        atoms[reduced.kept, : len(large)] = kept
        origins = unknowns[count:].reshape(len(reduced.origins), len(large))
        atoms[:, : len(large)] += reduced.directions.astype(float).T @ origins
        unit = 1 if reduced.is_homogeneous else it.slacks[-1]
        return Configuration(atoms / np.sqrt(unit), unknowns[:count] / unit)

    def violated(self) -> list[Inequality]:
        """The model's other inequalities that this worst case breaks, the most broken first."""
        sampled, have = self.reduced.sampled, set(self.reduced.rows)
        others, found = (
            [r for r in sampled.rows if r not in have],
            self.configuration(self.iterates[-1]),
        )
        vectors = sampled.floats @ found.atoms.astype(float)
        short = gaps(sampled.blocks(others), vectors, found.values)
        short = np.where([row.is_equation for row in others], -np.abs(short), short)
        limit = -max(1e-7, self.iterates[-1].error ** 0.5) * np.abs(found.values).max(initial=1)
        return [others[k] for k in np.argsort(short) if short[k] < limit]


def fits_in_memory(sampled: Sampled, count: int) -> bool:
    return count * (len(sampled.basis) ** 2 + count) <= MOST_ENTRIES


def solved(
    sampled: Sampled,
    left: Inequality,
    bound: Inequality | None,
    suffices: Callable[[Solution], bool] = lambda found: False,
) -> Solution | None:
    """First on neighbouring points, then with the inequalities that the worst case breaks, while
    that lowers the value, or until a solution of a large model `suffices`. None if no bound
    follows, or the program is too large."""
    few, best = len(sampled.rows) <= VERY_FEW, None
    rows = [row for row in sampled.rows if few or row.is_near or row.is_equation]
    for _ in range(ROUNDS):
        if not fits_in_memory(sampled, len(rows)):
            break
        found = Solution(Reduced(sampled, rows, left, bound))
        if not found.iterates:
            new = sampled.rows
        elif best and found.value > best.value - 1e-8 * abs(best.value):
            break
        else:
            best, new = found, found.violated()
            if new and len(sampled.rows) > FEW // 2 and suffices(found):
                break
            new = sampled.rows if new and len(sampled.rows) <= FEW else new[: len(rows)]
        wanted = {*rows, *new}
        if len(wanted) == len(rows):
            break
        rows = [row for row in sampled.rows if row in wanted]
    return best and best.most_accurate
