"""The search for a best constant, with no prover."""

from fractions import Fraction

import mpmath
import pytest

from verify import claim_from_text
from verify.options import EFFORTS
from verify.search.constant import search_constant


def searched(formula):
    return search_constant(claim_from_text(formula, sharpen="C"), 0, EFFORTS["quick"])


@pytest.mark.parametrize(
    ("formula", "way", "best"),
    [
        ("x*y <= C*(x^2 + 4*y^2)", 1, lambda: mpmath.mpf(1) / 4),
        ("x*exp(-x) <= C where x >= 0", 1, lambda: 1 / mpmath.e),
        ("x + 2/x >= C where x > 0", -1, lambda: mpmath.sqrt(8)),
        ("x/(1 + x) <= C where x >= 0", 1, lambda: mpmath.mpf(1)),  # approached, never attained
        ("n^2 <= C*2^n where n integer, n >= 0", 1, lambda: mpmath.mpf(9) / 8),
    ],
)
def test_the_threshold_is_found_to_thirty_digits_from_the_false_side(formula, way, best):
    bracket, threshold = searched(formula)
    refuted, _ = bracket.refuted
    assert bracket.way == threshold.way == way
    with mpmath.workdps(60):
        assert 0 < way * (best() - mpmath.mpf(refuted.numerator) / refuted.denominator) < 1e-30


def test_an_unbounded_constant_has_no_threshold():
    bracket, threshold = searched("x^2 <= C*x where x > 0")
    assert threshold is None and bracket.refuted[0] > Fraction(0)


def test_a_constant_that_does_not_matter_has_no_refuted_end():
    bracket, threshold = searched("0 <= x^2 + C^2")
    assert (threshold, bracket.refuted, bracket.way) == (None, None, 0)
