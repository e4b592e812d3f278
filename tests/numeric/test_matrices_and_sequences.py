from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy.linalg
from flint import arb

from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.terms.build import (
    Sum,
    det,
    eigmax,
    eigmin,
    erfc,
    exp,
    function,
    inv,
    outer,
    rows,
    sqrt,
    trace,
    vec,
)
from verify.terms.linear import identity
from verify.terms.sequences import recursive
from verify.terms.term import variable

k, a, b = variable("k", "int"), function("a"), function("b")


def matrix(entries):
    return rows(*(vec(*row) for row in entries))


def certain(t, definitions=None):
    with balls.precision(256):
        return Evaluator(Enclosures, {}, definitions or {})(t).values[0]


@pytest.mark.parametrize("kind", [Floats, Enclosures])
@pytest.mark.parametrize("size", [1, 2, 3, 5])
def test_matrix_functions_agree_with_numpy(kind, size):
    x, y = np.random.default_rng(size).integers(-5, 6, (2, size, size))
    A, B, S = (matrix(m.tolist()) for m in (x, y, x + x.T))
    values = np.linalg.eigvalsh(x + x.T)
    pairs = [(det(A * B + A), np.linalg.det(x @ y + x)), (trace(A**3 * B), np.trace(x @ x @ x @ y))]
    pairs += [(eigmin(S), values[0]), (eigmax(S), values[-1]), (trace(A**0), size)]
    pairs += [((A * B * vec(*[1] * size))[1], (x @ y).sum(1)[0])]
    for t, right in pairs:
        assert Evaluator(kind, {}, {})(t).floats()[0] == pytest.approx(right, abs=1e-7)


def test_a_rational_eigenvalue_is_exact_and_an_irrational_one_is_enclosed():
    assert certain(eigmin(matrix([[1, 2], [2, 4]]))) == 0
    repeated = matrix([[sqrt(2), 0, 0], [0, 2 * sqrt(2), sqrt(2)], [0, sqrt(2), 2 * sqrt(2)]])
    gap = certain(eigmin(repeated) - sqrt(2))
    assert gap.contains(0) and gap.rad() < 1e-60


def test_eigenvalues_that_are_not_real_are_undefined():
    turn = eigmin(matrix([[0, 1], [-1, 0]]))
    assert not balls.is_defined(certain(turn))
    assert np.isnan(Evaluator(Floats, {}, {})(turn).mid[0])
    assert certain(eigmin(matrix([[1, 100], [0, 2]]))) == 1


def test_a_recursion_runs_for_thousands_of_steps_and_has_no_value_before_its_start():
    sequences = {
        a: recursive(1, [sqrt(1)], k, b(k - 1) + 1),
        b: recursive(1, [sqrt(4)], k, a(k - 1) + 1),
    }
    assert certain(a(3001), sequences) == 3001
    assert certain(Sum(k, 1, 3, a(k)), sequences) == 1 + 3 + 3
    assert not balls.is_defined(certain(a(0), sequences))


def test_a_recursion_that_squares_its_digits_stays_short():
    half = sqrt(Fraction(1, 4))
    value = certain(a(500), {a: recursive(0, [half], k, a(k - 1) - a(k - 1) ** 2)})
    assert 1 / 512 < float(value) < 1 / 502


def test_a_value_that_is_defined_by_a_later_one_is_not_computed():
    with pytest.raises(TooLarge):
        certain(a(2), {a: recursive(0, [sqrt(1)], k, a(k + 1))})


def test_erfc_keeps_its_digits_far_out():
    x = sqrt(2) * 10**12
    with mpmath.workdps(60):
        right = 1 / mpmath.sqrt(mpmath.pi)
        assert float(certain(erfc(x) * exp(x * x) * x)) == pytest.approx(float(right), rel=1e-14)


@pytest.mark.parametrize("scale", [1, 10**8, 10**400])
def test_the_least_eigenvalue_is_enclosed_at_any_scale(scale):
    rng = np.random.default_rng(0)
    for size in (2, 3, 4, 6):
        x = rng.integers(-9, 10, (size, size))
        entries = (x + x.T).tolist()
        entries[0][0] += scale
        ball = certain(eigmin(matrix(entries)))
        with mpmath.workdps(900), balls.precision(3000):
            right = min(mpmath.eigsy(mpmath.matrix(entries), eigvals_only=True))
            assert arb(ball).overlaps(arb(mpmath.nstr(right, 300), "1e-200"))
        assert scale > 10**8 or arb(ball).rad() < 1e-50


def test_real_roots_are_told_from_complex_ones():
    def companion(c):  # of x^3 - 3x + c, whose roots are real for |c| <= 2
        return eigmin(matrix([[0, 1, 0], [0, 0, 1], [-c, 3, 0]]))

    assert float(certain(companion(1))) == pytest.approx(min(np.roots([1, 0, -3, 1])))
    assert not balls.is_defined(certain(companion(3)))


@pytest.mark.parametrize("kind", [Floats, Enclosures])
@pytest.mark.parametrize("size", [1, 2, 4])
def test_inverses_and_roots_agree_with_scipy(kind, size):
    x = np.random.default_rng(size).integers(-5, 6, (size, size)) + 11 * np.eye(size, dtype=int)
    A, S = matrix(x.tolist()), matrix((x @ x.T).tolist())
    root = scipy.linalg.sqrtm((x @ x.T).astype(float))
    pairs = [(trace(inv(A) * S), np.trace(np.linalg.inv(x) @ x @ x.T))]
    pairs += [(trace(sqrt(S) * A), np.trace(root @ x)), (trace(identity(size) * A), np.trace(x))]
    pairs += [(trace(sqrt(sqrt(S) * S * sqrt(S))), np.trace(x @ x.T))]
    for t, right in pairs:
        assert Evaluator(kind, {}, {})(t).floats()[0] == pytest.approx(right, rel=1e-6)


def test_a_rational_root_is_exact_and_the_root_of_a_singular_matrix_is_enclosed():
    assert certain(trace(sqrt(matrix([[5, 4], [4, 5]])))) == 4
    gap = certain(trace(sqrt(matrix([[1, 1], [1, 1]]))) - sqrt(2))
    assert gap.contains(0) and gap.rad() < 1e-30


@pytest.mark.parametrize(
    "t",
    [
        inv(matrix([[1, 2], [2, 4]])),
        inv(sqrt(2) * matrix([[1, 2], [2, 4]])),
        sqrt(matrix([[1, 2], [2, 1]])),
        sqrt(matrix([[2, 1], [0, 2]])),
        sqrt(matrix([[2, sqrt(2)], [sqrt(2) + Fraction(1, 10**200), 2]])),
    ],
)
def test_a_singular_matrix_has_no_inverse_and_only_a_symmetric_psd_one_has_a_root(t):
    assert not balls.is_defined(certain(trace(t)))


def test_a_short_vector_does_not_make_a_small_matrix():
    u, v = variable("u", "vector"), variable("v", "vector")
    assert certain(det(outer(u, u)), {u: vec(3), v: vec(1, 1)}) == 0
    with pytest.raises(TooLarge):
        certain(trace(matrix([[1]]) + identity(2)))
