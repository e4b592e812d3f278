"""A primal-dual interior-point method for a semidefinite program.

    minimise z[0]  such that  M[0] + Σ z[j] M[j+1] is positive semidefinite,
                              s[0] + Σ z[j] s[j+1] >= 0,  e[0] + Σ z[j] e[j+1] = 0.

For a Gram model, the z are a proof's multipliers, and the dual variables are a worst case: its Gram
matrix for M, its slacks for s and its function values for e. Steps take the direction of Helmberg,
Kojima and Monteiro with Mehrotra's corrector. The same code runs on floats, and on object arrays of
Arb midpoints.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat

from verify.numeric.arrays import Array

MOST_STEPS = 80
TO_BOUNDARY = 0.95  # the share of the longest feasible step that is taken
LEAST_PIVOT = 1e-10  # as a share of its diagonal entry, for refinement to restore lost digits
SHIFT, MOST_PASSES = 1e-13, 3
SMALL, LOW_RANK = 32, 6  # the order up to which matrices stay whole; a rank that is soon found
SPREAD = 1e12  # of the weights of directions whose inner products floats can add up
STALLED = 4  # steps without progress, after which rounding errors have taken over

Projection = Callable[[Array, Array], tuple[Array, Array]]
_middles = np.frompyfunc(lambda x: arb(x).mid(), 1, 1)


def precise(a: Any) -> Array:
    """The entries as Arb numbers without radius, at the present precision."""
    return np.asarray(_middles(np.asarray(a, object)), object)


def _is_precise(a: Array) -> bool:
    return bool(a.dtype == object)


def _to_arb(a: Array) -> arb_mat:
    return arb_mat(*a.shape, a.ravel().tolist())


def _from_arb(a: arb_mat) -> Array:
    return np.array(a.mid().entries(), object).reshape(a.nrows(), a.ncols())


def times(a: Array, b: Array) -> Array:
    if not (_is_precise(a) and a.size and b.size):
        return np.asarray(a @ b)
    product = _to_arb(a.reshape(-1, a.shape[-1])) * _to_arb(b.reshape(len(b), -1))
    return _from_arb(product).reshape(a.shape[:-1] + b.shape[1:])


def _inverse(a: Array) -> Array:
    if not (_is_precise(a) and a.size):
        return np.asarray(np.linalg.inv(a.astype(float)), a.dtype)
    try:
        return _from_arb(_to_arb(a).solve(_to_arb(np.eye(len(a))), algorithm="approx"))
    except ZeroDivisionError:
        raise np.linalg.LinAlgError from None


def _triangular_inverse(low: Array) -> Array:
    """By halves, as NumPy's own takes no heed of the zeros."""
    if len(low) <= 2 * SMALL:
        return _inverse(low)
    half, found = len(low) // 2, np.zeros_like(low)
    for part in (slice(half), slice(half, None)):
        found[part, part] = _triangular_inverse(low[part, part])
    found[half:, :half] = -found[half:, half:] @ (low[half:, :half] @ found[:half, :half])
    return found


def _cholesky(a: Array) -> Array:
    if not _is_precise(a):
        return np.linalg.cholesky(a)
    low = 0 * a
    for j in range(len(a)):
        column = precise(a[j:, j] - low[j:, :j] @ low[j, :j])
        if not column[0] > 0:
            raise np.linalg.LinAlgError
        low[j:, j] = precise(column / column[0].sqrt())
    return low


def eliminated(rows: Array, tolerance: float, first: int = 0) -> tuple[Array, list[int]]:
    """Gauss-Jordan with complete pivoting among the columns from `first` on: the rows that have a
    pivot, and its column in each. Entries within the tolerance count as zero."""
    rows, pivots = rows.copy(), list[int]()
    sizes = np.abs(rows.astype(float))
    while (k := len(pivots)) < len(rows) and sizes[k:, first:].max(initial=0) > tolerance:
        i, j = np.unravel_index(sizes[k:, first:].argmax(), sizes[k:, first:].shape)
        rows[[k, k + i]], sizes[[k, k + i]] = rows[[k + i, k]], sizes[[k + i, k]]
        pivots.append(int(j) + first)
        rows[k] = rows[k] / rows[k, pivots[-1]]
        others = np.flatnonzero((sizes[:, pivots[-1]] > 0) & (np.arange(len(rows)) != k))
        block = np.ix_(others, np.flatnonzero(sizes[k] > 0))
        rows[block] -= np.outer(rows[others, pivots[-1]], rows[k, block[1][0]])
        sizes[block] = np.abs(rows[block].astype(float))
    return rows[: len(pivots)], pivots


def null_space(rows: Array, tolerance: float, first: int = 0) -> tuple[Array, list[int]]:
    """A basis, as rows: each is 1 in one of the columns returned, and 0 in the others of them."""
    reduced, pivots = eliminated(rows, tolerance, first)
    free = [j for j in range(rows.shape[1]) if j not in pivots]
    basis = np.eye(rows.shape[1], dtype=int)[free].astype(rows.dtype)
    basis[:, pivots] = -reduced[:, free].T
    return basis, free


@dataclass(frozen=True)
class Program:
    matrices: Array  # M
    signs: Array  # s
    equations: Array  # e


@dataclass(frozen=True)
class Iterate:
    multipliers: Array  # z
    squares: Array  # the matrix that they give
    signs: Array  # the numbers that they give
    gram: Array
    slacks: Array
    error: float  # the largest of the relative gap and the two residuals

    @property
    def value(self) -> float:
        return float(self.multipliers[0])


def _refined(rows: Array, root: Array, r: Array) -> tuple[Array, Array]:
    y, reached = np.zeros(len(rows)), np.zeros(rows.shape[1])
    for _ in range(3):
        change = root.T @ (root @ (r - rows @ reached))
        y, reached = y + change, reached + change @ rows
    return y, reached


def _least_squares(rows: Array) -> Callable[[Array], tuple[Array, Array]]:
    """For a right side r: the y with rows rowsᵀ y = r, and rowsᵀ y. In floats, forming the product
    loses half of the digits. So once too few are left, its factor only serves to make the rows
    more nearly orthogonal, and the product is formed again (the shifted Cholesky QR method)."""
    if _is_precise(rows):
        whole = _to_arb(rows)
        inverse = _inverse(_from_arb(whole * whole.transpose()))
        return lambda r: (y := times(inverse, r), _from_arb(_to_arb(y[None]) * whole)[0])
    turned, root = rows, np.eye(len(rows))
    for _ in range(MOST_PASSES):
        product = turned @ turned.T
        low = np.linalg.cholesky(product + SHIFT * np.diag(np.diag(product)))
        inverse = _triangular_inverse(low)
        if (np.diag(low) ** 2 > LEAST_PIVOT * np.diag(product)).all():
            break
        turned, root = inverse @ turned, inverse @ root

    def solve(r: Array) -> tuple[Array, Array]:
        y, reached = _refined(turned, inverse, root @ r)
        return y @ root, reached

    return solve


def _eigenpairs(matrix: Array, span: Array | None) -> tuple[Array, Array]:
    """The eigenvalues that are not zero, and their vectors as rows. They lie in the `span` of the
    matrix's values at random vectors, unless they are as many as those."""
    sizes, axes = np.linalg.eigh(matrix if span is None else span.T @ matrix @ span)
    used = np.abs(sizes) > 1e-14 * np.abs(sizes).max()
    if span is None:
        return sizes[used], axes.T[used]
    return _eigenpairs(matrix, None) if used.all() else (sizes[used], axes.T[used] @ span.T)


class _OuterSquares:
    """The combinations `basis` of matrices, as `weights` on the outer squares of `vectors`. An
    inequality between two points has two or three, and they are sooner scaled than its matrix."""

    def __init__(self, matrices: Array, basis: Array) -> None:
        probes = np.random.default_rng(0).normal(size=(matrices.shape[1], LOW_RANK))
        sizes, vectors = zip(*map(_eigenpairs, matrices, np.linalg.qr(matrices @ probes)[0]))
        self.vectors = np.vstack(vectors)
        self.weights = np.repeat(basis, [*map(len, sizes)], axis=1) * np.concatenate(sizes)

    def projection(self, left: Array, right: Array, signs: Array) -> Projection | None:
        """On the rows that hold `left @ M @ right` and `signs`. None unless this saves work.

        Near the optimum, a few directions outweigh the rest by more than floats can hold. Only the
        entries in those are written out. For the rest, a root of the rows' inner products will do.
        """
        n, (count, squares) = len(left), self.weights.shape
        if squares**2 * (n + count) >= count * n**2 * (2 * n + count):
            return None
        (tall, turn), (wide, spin) = map(np.linalg.eigh, (left @ left.T, right.T @ right))
        if (k := int((tall * wide <= SPREAD * abs(tall[0] * wide[0])).sum())) < 0.8 * n:
            return None
        a, b = self.vectors @ (left.T @ turn), self.vectors @ (right @ spin)
        i, j = np.nonzero(np.maximum.outer(range(n), range(n)) >= k)
        written = np.hstack([self.weights @ (a[:, i] * b[:, j]), signs])
        a, b = a[:, :k], b[:, :k]
        products = a @ a.T.copy()  # of a matrix and its own transpose, NumPy is slower
        products *= b @ b.T.copy()
        noise = SHIFT * (self.weights**2 @ products.diagonal()) + np.finfo(float).tiny
        root = np.linalg.cholesky(self.weights @ products @ self.weights.T + np.diag(noise))
        solve = _least_squares(np.hstack([written, root]))

        def project(aim: Array, short: Array) -> tuple[Array, Array]:
            square = turn.T @ aim[: n * n].reshape(n, n) @ spin
            rest = self.weights @ ((a @ square[:k, :k]) * b).sum(1)
            dz, reached = solve(written @ np.append(square[i, j], aim[n * n :]) + rest - short)
            square[:k, :k], square[i, j] = (a.T * (dz @ self.weights)) @ b, reached[: len(i)]
            return dz, aim - np.append(turn @ square @ spin.T, reached[len(i) : -count])

        return project


def _longest(change: Array, changes: Array) -> float:
    """The step that keeps the identity plus `change`, and ones plus `changes`, positive."""
    least = [*np.linalg.eigvalsh(change.astype(float))[:1], *changes.astype(float), -1e-9]
    return float(-1 / min(least))


def _symmetric(a: Array) -> Array:
    return np.asarray((a + a.T) / 2)


class _Path:
    """The central path of the program, with its equations solved for some of the multipliers."""

    def __init__(self, program: Program, start: Iterate | None) -> None:
        self.tidy: Callable[[Any], Array] = np.asarray
        tolerance = 1e-11
        if _is_precise(program.matrices):
            self.tidy, tolerance = precise, 1e-40
        basis, free = null_space(program.equations.T, tolerance, first=1)
        self.basis = basis = self.tidy(basis)
        if np.abs(times(basis[0], program.equations).astype(float)).max(initial=0) > 1e-7:
            raise np.linalg.LinAlgError  # no multipliers cancel the function values
        self.size = n = program.matrices.shape[1]
        flat = program.matrices.reshape(basis.shape[1], n * n)
        self.rows = times(basis, np.hstack([flat, program.signs]))
        seen = self.rows[1:].astype(float)
        if len(seen) and np.linalg.matrix_rank(seen @ seen.T, hermitian=True) < len(seen):
            kept = [0, *sorted(j + 1 for j in eliminated(seen.T, 1e-10)[1])]  # equations may repeat
            self.rows, self.basis = self.rows[kept], basis[kept]
        self.cost = self.basis[1:, 1]
        is_large = n > SMALL and not _is_precise(flat)
        self.outer = _OuterSquares(program.matrices, self.basis[1:]) if is_large else None
        ones = np.ones(program.signs.shape[1])
        begun = (np.eye(n), ones, np.eye(n), ones)
        if start is not None:
            begun = (start.gram, start.slacks, start.squares, start.signs)
        self.X, self.x, self.S, self.s = map(self.tidy, begun)
        self.z = self.tidy(np.zeros(len(self.cost)))
        if start is not None and len(free) == len(self.basis):
            self.z = self.tidy(start.multipliers[np.array(free[1:], int) - 1])

    def _parts(self, flat: Array) -> tuple[Array, Array]:
        return flat[: self.size**2].reshape(self.size, self.size), flat[self.size**2 :]

    def iterate(self) -> Iterate:
        point = np.concatenate([self.tidy([1.0]), self.z])
        primal, dual = (np.append(*pair) for pair in ((self.X, self.x), (self.S, self.s)))
        self.off = times(point, self.rows) - dual
        self.short = self.cost - times(self.rows[1:], primal)
        self.gap = self.tidy(primal @ dual)[()]
        multipliers = times(point, self.basis)[1:]
        residuals = (np.abs(r.astype(float)).max(initial=0) for r in (self.off, self.short))
        error = max(float(self.gap) / max(abs(float(multipliers[0])), 1e-4), *residuals)
        return Iterate(multipliers, self.S, self.s, self.X, self.x, error)

    def _projection(self, left: Array, right: Array, weights: Array) -> Projection:
        """For an aim and a residual: the combination of the scaled rows that leaves of the aim
        just that residual in each row, and what it leaves."""
        n, count = self.size, len(self.cost)
        signs = self.rows[1:, n * n :] * weights
        if self.outer and (found := self.outer.projection(left, right, signs)):
            return found
        turned = times(self.rows[1:, : n * n].reshape(count * n, n), left.T).reshape(count, n, n)
        blocks = times(turned.transpose(0, 2, 1).reshape(count * n, n), right)
        solve = _least_squares(rows := np.hstack([blocks.reshape(count, n * n), signs]))

        def project(aim: Array, short: Array) -> tuple[Array, Array]:
            dz, reached = solve(self.tidy(times(rows, aim) - short))
            return dz, aim - reached

        return project

    def step(self) -> None:
        """In the scaling by the Cholesky factors of both matrices, Newton's system is a
        projection."""
        n = self.size
        right, low = _cholesky(self.X), _cholesky(self.S)
        left, back = _inverse(low), _inverse(right)
        weights = self.tidy((self.x / self.s) ** 0.5)
        project, (off, offs) = self._projection(left, right, weights), self._parts(self.off)
        fixed = times(low.T, right) + times(times(left, off), right)
        mean, wanted, wanteds = self.gap / (n + len(self.x)), 0 * self.X, 0 * self.x
        for share in (1, TO_BOUNDARY):  # the predictor, then the corrector
            free = times(times(left, wanted), back.T) - fixed
            frees = (wanteds / self.s - self.x) / weights - offs * weights
            aim = self.tidy(np.append(free, frees))
            dz, remainder = project(aim, self.short)
            scaled, scaleds = self._parts(remainder)
            dX, dx = _symmetric(times(times(left.T, scaled), right.T)), scaleds * weights
            dS, ds = self._parts(self.off + times(dz, self.rows[1:]))
            a = min(1, share * _longest(times(times(back, dX), back.T), dx / self.x))
            b = min(1, share * _longest(times(times(left, dS), left.T), ds / self.s))
            new = self.X + a * dX, self.x + a * dx, self.S + b * dS, self.s + b * ds
            fall = float(((new[0] * new[2]).sum() + new[1] @ new[3]) / self.gap)
            centre = mean * min(1, max(fall**2, 1e-3))
            wanted = self.tidy(np.eye(n, dtype=int) * centre - times(dS, dX))
            wanteds = centre - dx * ds
        self.X, self.x, self.S, self.s, self.z = map(self.tidy, (*new, self.z + b * dz))


def follow(program: Program, error: float, start: Iterate | None = None) -> Iterator[Iterate]:
    """The iterates that improve on all before them, until one is within `error` or they stall."""
    least, stalled = np.inf, 0
    try:
        with np.errstate(all="ignore"):
            path = _Path(program, start)
        for _ in range(MOST_STEPS):
            with np.errstate(all="ignore"):
                found = path.iterate()
            if found.error < least:
                least, stalled = found.error, 0
                yield found
            stalled += least < 1e-5
            if least <= error or stalled > STALLED or not found.error < 1e14:
                return
            with np.errstate(all="ignore"):
                path.step()
    except np.linalg.LinAlgError:
        return
