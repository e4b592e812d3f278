from fractions import Fraction

import numpy as np
import pytest

from verify.search.lattice import distinct_rows, lattices


def broken(objective, hints=()):
    """The first doubtful point of the lattices that is a counterexample, by name."""
    for lattice in lattices(objective, hints, 2000, np.random.default_rng(0)):
        points = list(lattice.doubtful())
        for point, breaks in zip(points, objective.breaks(points)):
            if breaks:
                return {x.name: value for x, value in point.items()}
    return None


@pytest.mark.parametrize(
    ("formula", "only"),
    [
        ("x*(1 - x) < 1/4", {"x": Fraction(1, 2)}),
        ("x < 7 where 5 <= x <= 7", {"x": 7}),
        ("(x - 1)^2 + (y + 2)^2 > 0", {"x": 1, "y": -2}),
        ("n^2 <= 2^n where n integer, 0 <= n <= 500", {"n": 3}),
        ("(n - 777)^2 > 0 where n integer, n >= 0", {"n": 777}),
    ],
)
def test_a_lone_counterexample_at_a_simple_point_is_found(objective, formula, only):
    assert broken(objective(formula)) == only


def test_a_number_of_the_claim_is_tried_if_it_is_given_as_a_hint(objective):
    needle = objective("(x - 22/7)^2 > 0")
    assert (broken(needle), broken(needle, [Fraction(22, 7)])) == (None, {"x": Fraction(22, 7)})


def test_the_limits_of_a_range_are_tried(objective):
    assert 0 < broken(objective("x >= 1/10^30 where x > 0"))["x"] < Fraction(1, 10**30)
    assert broken(objective("log(x) <= 200 where x > 1"))["x"] > 10**86


def test_a_large_lattice_is_sampled_and_its_admissible_points_meet_the_hypotheses(objective):
    wide = objective("a + b + c + d <= 1 where a*b > c + d + 1/7")
    (lattice,) = lattices(wide, (), 300, np.random.default_rng(0))
    simplest = [{x.name: v for x, v in point.items()} for point in lattice.admissible()][:10]
    assert 100 < len(lattice) <= 300 and len(simplest) == 10
    assert all(p["a"] * p["b"] > p["c"] + p["d"] + Fraction(1, 7) for p in simplest)


@pytest.mark.parametrize("shape", [(1, 1), (50, 1), (300, 4)])
def test_distinct_rows_are_numpys_unique_ones(shape):
    picks = np.random.default_rng(0).integers(3, size=shape)
    assert np.array_equal(distinct_rows(picks), np.unique(picks, axis=0))
