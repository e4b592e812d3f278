"""Square matrices, as tuples of rows. The algebra serves numbers and terms alike."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, reduce
from itertools import product
from operator import add, itemgetter, mul
from typing import Any

import numpy as np
from flint import arb, arb_mat, arb_poly, ctx, fmpq, fmpq_mat

from verify.numeric import balls
from verify.numeric.arrays import Array, Numbers, TooLarge

Matrix = Sequence[Sequence[Any]]
LARGEST = 10  # rows
NEWTON_STEPS = 120  # what they leave open is a wider ball


def square(a: Matrix) -> Matrix:
    if len(a) > LARGEST or any(len(row) != len(a) for row in a):
        raise TooLarge
    return a


def transpose(a: Matrix) -> Matrix:
    return tuple(zip(*a))


def trace(a: Matrix) -> Any:
    return reduce(add, (row[k] for k, row in enumerate(a)))


def det(a: Matrix) -> Any:
    """By Laplace's expansion, which divides by nothing."""

    @cache
    def minor(columns: tuple[int, ...]) -> Any:
        row = a[len(a) - len(columns)]
        if len(columns) == 1:
            return row[columns[0]]
        parts = (row[j] * minor(columns[:k] + columns[k + 1 :]) for k, j in enumerate(columns))
        return reduce(add, (-part if k % 2 else part for k, part in enumerate(parts)))

    return minor(tuple(range(len(a))))


def applied(a: Matrix, v: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(reduce(add, map(mul, row, v)) for row in a)


def identity(kind: type[Numbers], size: int) -> Matrix:
    if not 1 <= size <= LARGEST:
        raise TooLarge
    return entrywise(kind.integers(np.eye(size, dtype=int)[..., None]))


def outer(x: Sequence[Numbers], y: Sequence[Numbers], size: int) -> Matrix:
    if size > LARGEST:
        raise TooLarge
    x, y = ([*v, *[v[0].integers(np.zeros(1, int))] * (size - len(v))] for v in (x, y))
    return tuple(tuple(a * b for b in y) for a in x)


def entrywise(whole: Numbers) -> Matrix:
    """The matrix whose rows and columns are the first two axes of one array."""
    places = range(len(whole.arrays[0]))
    return tuple(tuple(whole.reshaped(itemgetter((i, j))) for j in places) for i in places)


def packed(*matrices: Matrix) -> Numbers:
    """One array, whose first three axes are the matrix, the row and the column."""
    entries, size = [x for a in matrices for row in a for x in row], len(matrices[0])

    def join(arrays: Sequence[Array]) -> Array:
        whole = np.empty((len(arrays), *max(a.shape for a in arrays)), arrays[0].dtype)
        if len({a.shape for a in arrays} - {(1,)}) > 1:
            whole = np.stack(np.broadcast_arrays(*arrays))
        else:
            for k, array in enumerate(arrays):
                whole[k] = array
        return whole.reshape(len(matrices), size, size, *whole.shape[1:])

    joined: Numbers = entries[0].joined(join, entries)
    return joined


def times(a: Matrix, b: Matrix) -> Matrix:
    """The product of two matrices of numbers."""
    if len(square(a)) != len(square(b)):
        raise TooLarge
    both = packed(transpose(a), b)
    left, right = both.reshaped(lambda x: x[0, :, :, None]), both.reshaped(lambda x: x[1, :, None])
    return entrywise((left * right).fold("sum"))


def _undefined(a: Matrix) -> Matrix:
    return [[balls.NAN] * len(a)] * len(a)


def _is_exact(a: Matrix) -> bool:
    return all(isinstance(x, fmpq) for row in a for x in row)


def inverse(a: Matrix) -> Matrix:
    """Of one matrix of certified numbers. Both libraries refuse one that may be singular."""
    try:
        found: Matrix = (fmpq_mat if _is_exact(a) else arb_mat)(a).inv().tolist()
    except ZeroDivisionError:
        return _undefined(a)
    return found


def _near_fourth_root(a: Matrix) -> fmpq_mat:
    """Some B for which BB' is near the square root. Nothing rests on how near it is."""
    import mpmath

    with mpmath.workprec(ctx.prec + 20):
        middles = mpmath.matrix([[arb(x).mid() for x in row] for row in a])
        values, vectors = mpmath.eigsy((middles + middles.T) / 2)
        near = vectors * mpmath.diag([mpmath.root(max(v, 0), 4) for v in values])
        return fmpq_mat([[arb(x).mid().fmpq() for x in row] for row in near.tolist()])


def psd_root(a: Matrix) -> Matrix:
    """Of one matrix of certified numbers that is known to be symmetric.

    For psd A and S, ‖√A - S‖ <= ‖A - S²‖^(1/2), since the root is operator monotone. It is also at
    most ‖A - S²‖ over the least eigenvalue of √A, since X = √A - S solves √A X + X S = A - S². The
    spectral norm is at least each entry, and at most the sum of the entries' sizes.
    """
    if not (least := least_eigenvalue(a)) >= 0:
        return _undefined(a)
    places = range(len(a))
    if all(a[i][j] == 0 for i in places for j in places if i != j):
        return [[balls.sqrt(a[i][j], surely_defined=True) for j in places] for i in places]
    factor = _near_fourth_root(a)
    near = factor * factor.transpose()
    if _is_exact(a):
        short = [[_shortened(x) for x in row] for row in near.tolist()]
        if fmpq_mat(short) ** 2 == fmpq_mat(a) and least_eigenvalue(short) >= 0:
            return short
    square = near * near
    miss = sum(abs(arb(a[i][j] - square[i, j])).upper() for i in places for j in places)
    reach = arb(miss).upper().sqrt().upper()
    if least > 0:
        reach = reach.min((miss / arb(least).sqrt()).upper())
    return [[near[i, j] + balls.hull(-reach, reach) for j in places] for i in places]


def _shortened(x: fmpq) -> fmpq:
    return balls.exact(Fraction(int(x.p), int(x.q)).limit_denominator(10**9))


def least_eigenvalue(a: Matrix) -> balls.Number:
    """Of one matrix of certified numbers. It is `NAN` if an eigenvalue is not real, or if the
    entries are balls and the matrix is not symmetric."""
    pairs = list(product(range(len(a)), repeat=2))
    if _is_exact(a):
        return _least_root(a)
    if any(not balls.is_defined(a[i][j]) or not arb(a[i][j]).overlaps(a[j][i]) for i, j in pairs):
        return balls.NAN
    middles = {(i, j): balls.rational(arb(a[min(i, j)][max(i, j)]).mid()) for i, j in pairs}
    exact = {place: balls.exact(x) for place, x in middles.items() if x is not None}
    if len(exact) < len(pairs) or any(x.height_bits() > balls.MOST_BITS for x in exact.values()):
        return balls.NAN
    # Bauer and Fike: each eigenvalue lies in a chain of at most len(a) discs of this radius,
    # around those of the symmetric matrix of midpoints.
    reach = 2 * len(a) * sum(abs(arb(a[i][j] - exact[i, j])).upper() for i, j in pairs)
    near = [[exact[i, j] for j in range(len(a))] for i in range(len(a))]
    return _least_root(near) + balls.hull(-reach, reach)


def _least_root(a: Matrix) -> balls.Number:
    factors = (p / p[p.degree()] for p, _ in fmpq_mat(list(map(list, a))).charpoly().factor()[1])
    symmetric = tuple(map(tuple, a)) == transpose(a)
    roots = (_first_root(p) if symmetric or _has_real_roots(p) else balls.NAN for p in factors)
    return reduce(balls.minimum, roots)


def _has_real_roots(p: Any) -> bool:
    """For a monic p without repeated roots: its Sturm chain is full, and leads with plus signs."""
    q = p.derivative()
    while q.degree() > 0 and q.degree() == p.degree() - 1 and q[q.degree()] > 0:
        p, q = q, -(p % q)
    return bool(p.degree() == 1 and q[0] > 0)


def _first_root(p: Any) -> balls.Number:
    """Of a monic p whose n roots are real. From below, Newton's step is 1 / sum(1/(root - x)), so
    the first root is between one and n steps away. Arb's own isolation can take minutes."""
    n = p.degree()
    mean = -p[n - 1] / n
    if n == 1:
        return mean
    spread = ((p[n - 1] ** 2 - 2 * p[n - 2]) / n - mean**2) * (n - 1)
    low, high = mean - arb(spread).sqrt(), arb(mean)  # Samuelson's bound, which for n = 2 is exact
    if n == 2:
        return low
    f = arb_poly(p.coeffs())
    slope, low = f.derivative(), low.lower()
    for _ in range(NEWTON_STEPS):
        if not (step := -f(low) / slope(low)) > 0:
            break
        low, high = (low + step).lower(), (low + n * step).upper()
    if (step := abs(f(low) / slope(low))).is_finite():
        high = (low + n * step).upper()
    return balls.hull(low, high)


def is_semidefinite(a: Array) -> bool:
    """Whether a symmetric matrix of certified numbers is certainly positive semidefinite, by
    Gaussian elimination. Balls go first, since exact entries grow long."""

    def by_elimination(whole: Array) -> bool:
        rest = [row[k:] for k, row in enumerate(whole)]  # each row from the diagonal on
        while rest:
            row, *rest = rest
            if row[0] > 0:
                rest = [other - row[k:] * (row[k] / row[0]) for k, other in enumerate(rest, 1)]
            elif not all(x == 0 for x in row):
                return False
        return True

    rounded = np.frompyfunc(arb, 1, 1)(a)
    return by_elimination(rounded) or (
        all(isinstance(x, fmpq) for x in a.flat) and by_elimination(a)
    )
