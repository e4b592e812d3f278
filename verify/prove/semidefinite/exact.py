"""From the solver's numbers to fractions."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

import numpy as np
from flint import fmpq, fmpq_mat

from verify.numeric import balls
from verify.numeric.arrays import Array
from verify.prove.semidefinite.solver import eliminated, precise

BITS = 400  # of the numbers in a precise solution


def simple(a: Array, denominator: int) -> Array:
    """The nearest fractions with at most this denominator, to floats, fractions or Arb
    midpoints."""

    def nearest(x: object) -> fmpq:
        exact = Fraction(x) if isinstance(x, float) else balls.rational(x)
        return balls.exact((exact or Fraction(0)).limit_denominator(denominator))

    return np.array([nearest(x) for x in a.ravel().tolist()], object).reshape(a.shape)


def repaired(equations: Array, point: Array, order: Sequence[int]) -> Array | None:
    """A point with `point @ equations == 0`, that differs only in the first of the places in
    `order` that will do. None if there is none."""
    equations = equations[:, equations.astype(bool).any(0)]
    if not equations.size:
        return point
    # FLINT clears each row of its denominators, so a long one would swell all the row's entries.
    unit = fmpq(lcm(*(int(x.denominator) for x in point)))
    columns = np.vstack([equations[list(order)], (point * unit) @ equations]).T
    echelon, rank = fmpq_mat(*columns.shape, columns.ravel().tolist()).rref()
    point, pivot = point.copy(), 0
    for k in range(rank):
        while echelon[k, pivot] == 0:
            pivot += 1
        if pivot == len(order):
            return None
        point[order[pivot]] -= echelon[k, len(order)] / unit
    return point


def exact_rows(rows: Array, error: float) -> Array | None:
    """A basis of small fractions for the span of these rows, if they are within `error` of one.
    What is smaller than the root of the error is taken for noise."""
    largest = np.abs(rows.astype(float)).max(initial=0)
    with balls.precision(BITS):
        basis, _ = eliminated(rows, error**0.5 * max(largest, 1e-2))
        basis = precise(basis) if basis.dtype.hasobject else basis
        found = simple(basis, int(0.1 / error**0.5))
        near = np.abs((basis - found.astype(basis.dtype)).astype(float)).max(initial=0) < error
    return found if near else None
