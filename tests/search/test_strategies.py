"""The strategies answer alike through their one interface."""

from fractions import Fraction

import pytest

from verify import claim_from_text, variables
from verify.options import EFFORTS
from verify.search.best_first import BestFirst
from verify.search.generic import instances
from verify.search.shape_by_shape import ShapeByShape, SimplePoints

x, y = variables("x y")
THOROUGH = pytest.mark.parametrize("strategy", [BestFirst, ShapeByShape])


def searched(strategy, formula, seed=0):
    claim = claim_from_text(formula)
    search = strategy(claim, claim.conclusion, EFFORTS["quick"])
    search.run(list(instances(claim)), seed)
    return search


@pytest.mark.parametrize("strategy", [BestFirst, ShapeByShape, SimplePoints])
def test_a_bound_that_fails_by_less_than_floats_can_see_is_broken_at_a_short_point(strategy):
    search = searched(strategy, "x*(1 - x) <= 1/4 - 1/10^25 where 0 <= x <= 1")
    assert search.counterexample().point == {x: Fraction(1, 2)}


@THOROUGH
def test_the_worst_point_of_a_true_bound_is_its_case_of_equality(strategy):
    search = searched(strategy, "12*x*y <= 4*x^2 + 9*y^2 where x > 0, y > 0")
    point = search.worst().point
    assert search.counterexample() is None and abs(2 * point[x] / (3 * point[y]) - 1) < 1e-6


@THOROUGH
def test_the_simplest_shape_that_breaks_is_returned(strategy):
    """In one dimension Cauchy-Schwarz is an equation."""
    search = searched(strategy, "norm(u)^2*norm(v)^2 <= dot(u, v)^2 where u, v vector")
    assert search.counterexample().instance.shape == {"dimension": 2}


@THOROUGH
def test_a_seed_fixes_the_result(strategy):
    first, again = (searched(strategy, "sin(x) + sin(3*x) <= 2", seed=5) for _ in range(2))
    assert (first.worst().point, first.evaluations) == (again.worst().point, again.evaluations)
