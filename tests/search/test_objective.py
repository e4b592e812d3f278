from fractions import Fraction
from math import log

import pytest

from verify import variables
from verify.search.objective import INADMISSIBLE, balanced

x, y = variables("x y")


def at(*values):
    return [{x: Fraction(value)} for value in values]


def test_a_score_is_the_logarithm_of_the_ratio(objective):
    scores = objective("x^2 <= 4").scores_at(at(1, 2, 6))
    assert scores == pytest.approx([log(1 / 4), 0, log(9)], abs=1e-12)


def test_scores_keep_their_order_when_signs_change(objective):
    scores = objective("x <= -1").scores_at(at(-8, -2, "-1/2", 3))
    assert list(scores > 0) == [False, False, True, True] and list(scores) == sorted(scores)


def test_rounding_error_is_never_taken_for_a_counterexample(objective):
    """Floats make the left side 0 or 16, depending on x."""
    assert (objective("(x + 10^17) - 10^17 <= x").scores_at(at(*range(1, 40))) <= 0).all()


def test_an_inadmissible_point_scores_higher_nearer_to_the_hypotheses(objective):
    far, near, inside = objective("x <= 1 where x^3 + x >= 10").scores_at(at("1/100", 1, 3))
    assert far < near <= INADMISSIBLE < inside


def test_the_excess_is_exact_and_needs_the_hypotheses(objective):
    found = objective("x^2 <= 4 where x^3 + x >= 1").exact(at(1, 2, 3, -3))
    assert found == [(Fraction(-3, 4), False), (0, False), (Fraction(5, 4), True), (None, False)]


def test_a_tie_breaks_only_a_strict_inequality(objective):
    assert objective("x^2 < 4").breaks(at(2)) == [True]
    assert objective("x^2 <= 4").breaks(at(2)) == [False]


def test_a_difference_is_balanced_into_two_sides():
    assert balanced(x**2 - y >= 0) is (y <= x**2)
    assert balanced(x**2 + y >= 0) is (x**2 + y >= 0)
