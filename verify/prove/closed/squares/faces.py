"""Which polynomials may be squared.

No term of a sum of squares exceeds the sum. So each vanishes where the target does, and as fast.
Unless that is built in, the Gram matrices are singular, and rounding makes them indefinite.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from math import gcd, prod
from random import Random
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat, fmpq_poly

from verify.kernel.closed.ring import Polynomial
from verify.kernel.rejection import require
from verify.kernel.ring import limit
from verify.numeric.arrays import Array
from verify.prove.closed.effort import Effort
from verify.prove.closed.squares.problem import Exponents, Problem, monomials

MOST_MONOMIALS = 260  # in all the squares together, before any is ruled out by a zero
MOST_GRID, MOST_ZEROS, CURVES = 1500, 40, 10
Curve = list[Any]  # a polynomial in a small positive number, for each variable


@dataclass(frozen=True)
class Block:
    """Squares, times the product of the `chosen` conditions. What is squared is a combination of
    the rows of `basis`, which hold coefficients of the `monomials`."""

    chosen: tuple[int, ...]
    monomials: list[Exponents]
    basis: Array

    def without(self, rows: Array) -> "Block":
        """Only the combinations of the basis that are orthogonal to these exact rows."""
        if not rows.size:
            return self
        echelon, rank = fmpq_mat(rows.tolist()).rref()
        reduced = np.array(echelon.tolist(), object)[:rank]
        pivots = [int(np.flatnonzero(row != 0)[0]) for row in reduced]
        free = [j for j in range(len(self.basis)) if j not in pivots]
        basis = self.basis[free] - reduced[:, free].T @ self.basis[pivots]
        return Block(self.chosen, self.monomials, basis)


def _zeros(problem: Problem, effort: Effort) -> list[list[int]]:
    """The points of a small grid at which the target vanishes. Rejects one that is negative."""
    context, found = problem.target.context(), []
    for reach in (4, 3, 2, 1):
        axes = [
            range(0 if x in problem.conditions else -reach, reach + 1)
            if x in problem.variables
            else [0]
            for x in context.gens()
        ]
        if prod(map(len, axes)) <= MOST_GRID:
            break
    limit(count := prod(map(len, axes)), 2 * MOST_GRID)
    effort.spend(count * (4 + len(problem.target) // 30))
    for point in sorted(product(*axes), key=lambda point: sum(map(abs, point))):
        if gcd(*point) == 1 and not any(e(*point) for e in problem.equations):
            least = min((g(*point) for g in problem.conditions), default=1)
            value = problem.target(*point) if least >= 0 else 1
            require(value >= 0 or least == 0, "the polynomial is negative somewhere")
            found += [list(point)] if value == 0 else []
    return found[:MOST_ZEROS]


def _along(curve: Curve, ns: Sequence[int]) -> Any:
    return prod((x**n for x, n in zip(curve, ns) if n), start=fmpq_poly(1))


def _lowest(p: Polynomial, curve: Curve) -> tuple[int, Any] | None:
    """The order and the coefficient of the first term of `p` along a curve, if it has any."""
    series = sum((c * _along(curve, ns) for ns, c in p.terms()), fmpq_poly(0))
    return next(((k, c) for k, c in enumerate(series.coeffs()) if c), None)


def _curves(problem: Problem, effort: Effort) -> Iterator[tuple[Curve, int]]:
    """Curves that leave a zero within the conditions, each with the target's order along it."""
    random = Random(0)
    for point in _zeros(problem, effort):
        yield [fmpq_poly(x) for x in point], 1
        for k in range(0 if problem.equations else CURVES):
            curve = [
                x + random.choice([0, 1] if k % 2 else range(1, 9)) * fmpq_poly([0, 1])
                if i in problem.used
                else fmpq_poly(0)
                for i, x in enumerate(point)
            ]
            effort.spend(3 * len(problem.target))
            if all((_lowest(g, curve) or (0, 1))[1] > 0 for g in problem.conditions):
                first = _lowest(problem.target, curve)
                yield curve, first[0] if first else int(problem.target.total_degree()) + 1


def _candidates(problem: Problem, chosen: Sequence[int], degree: int) -> list[Exponents]:
    """The monomials of this degree that the equations do not reduce. If only the variables' signs
    are known, just those whose squares lie in the target's Newton polytope."""
    count = problem.target.context().nvars()
    choices = combinations_with_replacement(problem.used, degree)
    found = np.array([[choice.count(i) for i in range(count)] for choice in choices], int)
    for e in problem.equations:
        found = found[(found < monomials(e)[0]).any(1)]
    if not problem.equations and all(g in problem.variables for g in problem.conditions):
        directions = np.random.default_rng(0).integers(-4, 5, (count, 2000))
        furthest = (np.array(monomials(problem.target)) @ directions).max(0)
        squares = 2 * found + monomials(problem.product(chosen))[0]
        found = found[(squares @ directions <= furthest).all(1)]
    return [tuple(ns) for ns in found.tolist()]


def blocks(problem: Problem, effort: Effort) -> list[Block]:
    whole: list[tuple[tuple[int, ...], list[Exponents]]] = []
    for chosen, degree in problem.products():
        limit(len(problem.used) * degree, 48)
        whole.append((chosen, _candidates(problem, chosen, degree)))
        limit(sum(len(among) for _, among in whole), MOST_MONOMIALS)
    curves, found = list(_curves(problem, effort)), []
    for chosen, among in whole:
        rows, weight = set[tuple[Any, ...]](), problem.product(chosen)
        for curve, order in curves:
            if (first := _lowest(weight, curve)) and first[0] < order:
                effort.spend(4 * len(among))
                series = [_along(curve, ns) for ns in among]
                rows |= {tuple(s[k] for s in series) for k in range((order - first[0] + 1) // 2)}
        block = Block(chosen, among, np.eye(len(among), dtype=int).astype(object) * fmpq(1))
        found.append(block.without(np.array(list(rows), object)))
    return found
