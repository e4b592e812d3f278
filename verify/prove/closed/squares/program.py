"""Gram matrices for the squares: the most definite ones, rounded and repaired exactly."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq

from verify.kernel.closed.ring import Polynomial
from verify.kernel.rejection import Rejected, require
from verify.kernel.ring import limit
from verify.numeric.arrays import Array
from verify.prove.closed.effort import Effort
from verify.prove.closed.squares.faces import Block, blocks
from verify.prove.closed.squares.problem import Exponents, Problem
from verify.prove.semidefinite.exact import exact_rows, repaired
from verify.prove.semidefinite.solver import Iterate, Program, eliminated, follow

MOST_ROWS = 150  # of all the Gram matrices together
MOST_BITS = 6000  # in a coefficient of a square
REDUCTIONS = 4  # times that the squares are restricted to a face which the solver shows
DENOMINATORS = (1, 2, 12, 120, 10**3, 10**4, 10**6, 10**8, 10**11)


class Square(NamedTuple):
    """`coefficient` times the product of the `chosen` conditions times `root` squared."""

    chosen: tuple[int, ...]
    coefficient: Any
    root: Polynomial


def _table(polynomials: Sequence[Polynomial], kind: type) -> Array:
    """Their coefficients, in a row each."""
    places = {ns: k for k, ns in enumerate({ns: 0 for p in polynomials for ns in p.monoms()})}
    table: Array = np.full((len(polynomials), len(places)), fmpq(0), object).astype(kind)
    for row, p in zip(table, polynomials):
        row[[places[ns] for ns in p.monoms()]] = p.coeffs()
    return table


class _Equations:
    """That the squares, summed over the symmetries, have the target's coefficients. The unknowns
    are the entries of a block-diagonal matrix, in an orthonormal basis of each block."""

    def __init__(self, problem: Problem, parts: Sequence[Block], effort: Effort) -> None:
        self.problem, self.parts = problem, parts
        ends = [0, *accumulate(len(b.basis) for b in parts)]
        self.spans, self.size = [slice(*pair) for pair in zip(ends, ends[1:])], ends[-1]
        require(self.size, "nothing is left to square")
        limit(self.size, MOST_ROWS)
        images, places = [problem.symmetrised(problem.target)], []
        for b in parts:
            sums = np.array(b.monomials)[:, None] + np.array(b.monomials)
            distinct, index = np.unique(
                sums.reshape(-1, sums.shape[2]), axis=0, return_inverse=True
            )
            places.append(len(images) + index.reshape(sums.shape[:2]))
            weight = problem.product(b.chosen)
            terms = (weight * self.polynomial([tuple(ns)], [1]) for ns in distinct.tolist())
            images += map(problem.symmetrised, terms)
        effort.spend(sum(10 * len(problem.symmetries) + 2 * len(p) for p in images))
        table = np.unique(_table(images, float), axis=1)
        table /= np.abs(table[1:]).max(0, initial=1e-9)
        self.right, count = table[0], table.shape[1]
        limit(count * self.size**2, 4_000_000)
        self.left, self.back = np.zeros((count, self.size, self.size)), np.eye(self.size)
        for b, span, index in zip(parts, self.spans, places):
            basis = b.basis.astype(float)
            self.left[:, span, span] = basis @ table[index].transpose(2, 0, 1) @ basis.T
            self.back[span, span] = np.linalg.inv(np.linalg.qr(basis.T)[1]).T
        flat = (self.back @ self.left @ self.back.T).reshape(count, -1)
        inside = np.flatnonzero(flat.any(0))
        u, sizes, v = np.linalg.svd(flat[:, inside], full_matrices=False)
        rank = int((sizes > 1e-10 * sizes.max(initial=0)).sum())
        missed = self.right - u[:, :rank] @ (self.right @ u[:, :rank])
        require(np.abs(missed).max() < 1e-9 * np.abs(self.right).max(), "a term cannot be matched")
        self.rows = np.zeros((rank, self.size**2))
        self.rows[:, inside] = v[:rank]
        values = self.right @ u[:, :rank] / sizes[:rank]
        self.scale = float(np.linalg.norm(values))
        self.values, self.traces = values / self.scale, self.rows @ np.eye(self.size).ravel()
        self.cost = 600 + rank * self.size**2 * (self.size + rank) // 6000  # of a step

    def polynomial(self, among: Sequence[Exponents], coefficients: Any) -> Polynomial:
        return self.problem.target.context().from_dict(dict(zip(among, coefficients)))

    def program(self) -> Program:
        """The least value of the target under a linear functional whose moment matrices are
        semidefinite, with trace 1. Its dual is the greatest least eigenvalue of a Gram matrix."""
        moments = self.rows.reshape(-1, self.size, self.size)
        matrices = np.concatenate([np.zeros((2, self.size, self.size)), moments])
        equations = np.array([[0, 1, *-self.values], [-1, 0, *self.traces]]).T
        return Program(matrices, np.zeros((len(matrices), 0)), equations)

    def gram(self, it: Iterate) -> Array:
        """The nearest matrix to the iterate's that meets the equations."""
        gram = (it.gram + it.value * np.eye(self.size)).ravel()
        gram += (self.values - self.rows @ gram) @ self.rows
        return np.asarray(gram.reshape(self.size, self.size))

    def rounded(self, gram: Array) -> Array | None:
        """Short fractions near a definite matrix, in the blocks' own bases, that meet the equations
        exactly. The entries to repair are those on which the equations are best conditioned."""
        gram = self.scale * self.back.T @ gram @ self.back
        i, j = np.nonzero(np.triu(self.left.any(0)))
        columns = self.left[:, i, j] * np.where(i == j, 1, 2)
        pivots = eliminated(columns, 1e-9 * np.abs(columns).max())[1]
        i, j, solve = i[pivots], j[pivots], np.linalg.pinv(columns[:, pivots])
        for denominator in DENOMINATORS:
            whole = np.round((gram + gram.T) / 2 * denominator)
            near = whole / denominator
            near[j, i] = near[i, j] = near[i, j] + solve @ (
                self.right - np.tensordot(self.left, near)
            )
            if np.linalg.eigvalsh(near)[0] > 1e-13 * np.abs(near).max():
                exact = np.frompyfunc(lambda n: fmpq(int(n), denominator), 1, 1)(whole)  # noqa: B023
                return self._repaired(exact, i, j)
        return None

    def _repaired(self, gram: Array, i: Array, j: Array) -> Array | None:
        problem = self.problem
        basis = [self.polynomial(b.monomials, row) for b in self.parts for row in b.basis]
        weights = [problem.product(b.chosen) for b in self.parts for _ in b.basis]
        rows = [sum(c * q for c, q in zip(row, basis) if c) for row in gram]
        off = sum(w * p * row for w, p, row in zip(weights, basis, rows)) - problem.target
        moves = [weights[k] * basis[k] * basis[m] * (1 if k == m else 2) for k, m in zip(i, j)]
        table = _table([problem.symmetrised(p) for p in (off, *moves)], object)
        start = np.array([fmpq(1), *[fmpq(0)] * len(moves)], object)
        if (change := repaired(table, start, range(1, len(table)))) is None:
            return None
        gram[j, i] = gram[i, j] = gram[i, j] + change[1:]
        return gram

    def face(self, it: Iterate) -> list[Block]:
        """The blocks without the directions in which every Gram matrix seems to be singular."""
        found = []
        for b, span in zip(self.parts, self.spans):
            sizes, vectors = np.linalg.eigh(it.gram[span, span])
            moments = np.diag(vectors.T @ it.squares[span, span] @ vectors)
            guesses = (
                exact_rows(np.linalg.solve(self.back[span, span], vectors[:, null]).T, error)
                for null in (sizes < 1e-7, sizes < 1e-5 * moments)
                for error in (1e-9, 1e-7, 1e-5, 1e-4)
                if null.any()
            )
            rows = next((rows for rows in guesses if rows is not None), None)
            found.append(b if rows is None else b.without(rows))
        require(sum(len(b.basis) for b in found) < self.size, "the face is not rational")
        return found


def _completed(gram: Array, effort: Effort) -> Iterator[tuple[Any, Array]]:
    """The squares of a semidefinite matrix's quadratic form, by completing each in turn."""
    for k, row in enumerate(gram):
        require(row[k] > 0 or not row.any(), "the rounded matrix is indefinite")
        if pivot := row[k]:
            limit(bits := pivot.height_bits(), MOST_BITS)
            effort.spend((len(gram) - k) ** 2 * (200 + bits) // 400)
            unit = row / pivot
            yield pivot, unit
            gram[k + 1 :, k:] -= np.outer(row[k + 1 :], unit[k:])


def _squares(equations: _Equations, gram: Array, effort: Effort) -> Iterator[Square]:
    """With the images of each block under the symmetries, gathered by their conditions."""
    problem = equations.problem
    for b, span in zip(equations.parts, equations.spans):
        spelt = b.basis.T @ gram[span, span] @ b.basis / len(problem.symmetries)
        images: dict[tuple[int, ...], list[list[Exponents]]] = {}
        for order in problem.symmetries:
            moved = [tuple(ns[i] for i in order) for ns in b.monomials]
            images.setdefault(problem.image(b.chosen, order), []).append(moved)
        for chosen, lists in images.items():
            among = sorted({ns for moved in lists for ns in moved}, reverse=True)
            whole = np.full((len(among), len(among)), fmpq(0), object)
            for moved in lists:
                whole[np.ix_(*[[among.index(ns) for ns in moved]] * 2)] += spelt
            for c, row in _completed(whole, effort):
                yield Square(chosen, c, equations.polynomial(among, row))


def squares(problem: Problem, effort: Effort) -> list[Square]:
    """Squares whose sum is the target, but for multiples of the equations. Raises `Rejected`."""
    if not problem.reduced(problem.target):
        return []
    parts = blocks(problem, effort)
    for _ in range(REDUCTIONS):
        equations, last = _Equations(problem, [b for b in parts if len(b.basis)], effort), None
        for last in follow(equations.program(), 1e-9):
            effort.spend(equations.cost)
            gram = equations.gram(last)
            least = np.linalg.eigvalsh(gram)[0]
            if (
                least > max(last.value / 2, 1e-10)
                and (exact := equations.rounded(gram)) is not None
            ):
                return list(_squares(equations, exact, effort))
            require(last.value > -1e-7 or last.error > 0.1, "there are no such squares")
        if last is None:
            break
        parts = equations.face(last)
    raise Rejected("there are no such squares")
