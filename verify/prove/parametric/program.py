"""Small semidefinite programs, in floats. A search asks hundreds of them, with no interior as a
rule, so they go to Clarabel, which takes about a millisecond for one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import clarabel
import numpy as np
from scipy.sparse import csc_matrix

from verify.numeric.arrays import Array
from verify.prove.gram.model import Inequality
from verify.prove.gram.sampled import Sampled
from verify.prove.induction.steps import Spent

TOLERANCE = 1e-6  # by which a matrix may fall short of being semidefinite
LARGEST = 2e3  # of the sum of the multipliers, when each form's largest coefficient is 1


class Budget:
    """Counts the work of the solver, so that the outcome does not depend on the machine."""

    def __init__(self, work: int) -> None:
        self.left = work

    def spend(self, work: int) -> None:
        self.left -= work
        if self.left < 0:
            raise Spent


def _settings() -> Iterator[object]:
    """The first suit most programs here, whose equations may repeat. The solver's own come next."""
    for is_usual in (False, True):
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads, settings.max_iter = False, 1, 60
        settings.chordal_decomposition_enable, settings.equilibrate_enable = False, is_usual
        settings.static_regularization_constant = 1e-8 if is_usual else 1e-7
        yield settings


@cache
def _triangle(n: int) -> tuple[Array, Array, Array]:
    rows, columns = np.tril_indices(n)
    return rows, columns, np.where(rows == columns, 1, np.sqrt(2))


@dataclass(frozen=True)
class Forms:
    """The gaps of some inequalities at one sample. Each is a row of all three arrays."""

    matrices: Array
    values: Array
    constants: Array

    @staticmethod
    def of(sampled: Sampled, rows: Sequence[Inequality]) -> "Forms":
        n, count = len(sampled.basis), len(sampled.model.values)
        found = Forms(
            np.zeros((len(rows), n, n)), np.zeros((len(rows), count)), np.zeros(len(rows))
        )
        for k, row in enumerate(rows):
            matrix, weights, constant = sampled.numbers(row.shape)
            vectors = sampled.floats[list(row.vectors)]
            found.matrices[k] = vectors.T @ matrix.astype(float) @ vectors
            np.add.at(found.values[k], list(row.values), weights.astype(float))
            found.constants[k] = float(constant)
        return found

    @property
    def sizes(self) -> Array:
        flat = np.column_stack([self.matrices.reshape(len(self.values), -1), self.values])
        largest = np.abs(np.column_stack([flat, self.constants])).max(1)
        return np.where(largest > 1e-11, largest, 1)

    def mixed(self, weights: Array) -> "Forms":
        """One form for each row of `weights`."""
        parts = (self.matrices, self.values, self.constants)
        return Forms(*(np.tensordot(weights, part, 1) for part in parts))


class Program:
    """Conditions on some unknowns z. Each is given as an array whose first row is its constant
    part, and whose further rows go with the unknowns in `places`. All inequalities are eased by one
    more unknown, the *shortfall*, which is made least."""

    def __init__(self, count: int, budget: Budget) -> None:
        self.count, self.budget = count, budget
        self._parts: list[tuple[object, Array]] = []
        self._add(clarabel.NonnegativeConeT(1), np.zeros((1, 1)), [], np.ones(1))

    def _add(self, cone: object, rows: Array, places: Sequence[int], eased: Array) -> None:
        whole = np.zeros((self.count + 2, rows.shape[1]))
        whole[[0, *(k + 1 for k in places)]], whole[-1] = rows, eased
        self._parts += [(cone, whole)] * bool(whole.size)

    def zero(self, rows: Array, places: Sequence[int]) -> None:
        rows = rows[:, np.abs(rows).max(0) > 1e-11]
        self._add(clarabel.ZeroConeT(rows.shape[1]), rows, places, np.zeros(rows.shape[1]))

    def nonnegative(self, rows: Array, places: Sequence[int], eased: float = 0) -> None:
        cone = clarabel.NonnegativeConeT(rows.shape[1])
        self._add(cone, rows, places, np.full(rows.shape[1], eased))

    def follows(self, forms: Forms, places: Sequence[int], signed: Sequence[bool]) -> None:
        """The first form plus these multiples of the others is a sum of squares and a constant that
        is not negative. The `signed` multiples are not negative."""
        self.zero(forms.values, places)
        self.nonnegative(forms.constants[:, None], places, 1)
        own = np.eye(len(places) + 1)[:, 1:]
        room = np.append(1, -np.array(signed, float) / LARGEST)
        self.nonnegative(np.column_stack([own[:, np.array(signed, bool)], room]), places)
        used = np.flatnonzero(np.abs(forms.matrices).max((0, 1), initial=0) > 1e-11)
        i, j, weights = _triangle(len(used))
        entries = forms.matrices[:, used[i], used[j]] * weights
        self._add(clarabel.PSDTriangleConeT(len(used)), entries, places, (i == j).astype(float))

    def solved(self, cost: Array | None = None) -> tuple[float, Array]:
        """The shortfall and the unknowns, where the shortfall plus `cost` times them is least."""
        whole = np.hstack([rows for _, rows in self._parts])
        if not np.isfinite(whole).all():
            return np.inf, np.zeros(self.count)
        size, aim = self.count + 1, np.append(np.zeros(self.count) if cost is None else cost, 1)
        cones = [cone for cone, _ in self._parts]
        problem = csc_matrix((size, size)), aim, csc_matrix(-whole[1:].T), whole[0], cones
        for settings in _settings():
            self.budget.spend(4 + whole.size // 2000)
            found = clarabel.DefaultSolver(*problem, settings).solve()
            *unknowns, shortfall = found.x
            if "Infeasible" in str(found.status):
                break
            if found.r_prim < 1e-6 and (shortfall < TOLERANCE or "Solved" in str(found.status)):
                return shortfall, np.array(unknowns)
        return np.inf, np.array(unknowns)
