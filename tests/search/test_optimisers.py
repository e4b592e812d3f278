"""Each optimiser alone, on functions whose maxima are known from calculus."""

from fractions import Fraction
from math import e, log, sqrt

import numpy as np
import pytest

from verify import variables
from verify.search.climb import climb
from verify.search.descent import descend
from verify.search.newton import newton
from verify.search.polish import polish

x, y = variables("x y")
SEEDS = pytest.mark.parametrize("seed", range(3))


def evolved(population, generations=60):
    population.scatter(4)
    population.evolve(generations)
    return population


@SEEDS
def test_evolution_finds_the_maximum(population, seed):
    """x exp(-x) peaks at 1, and y^2 exp(-y) at 2."""
    found = evolved(population("x*y^2*exp(-x - y) <= 1 where x > 0, y > 0", seed))
    assert found.score == pytest.approx(log(4 / e**3), abs=1e-6)
    assert [float(found.point()[v]) for v in (x, y)] == pytest.approx([1, 2], abs=0.01)


@SEEDS
@pytest.mark.parametrize("peak", ["1/10^6", "10^6"])
def test_evolution_finds_a_maximum_of_any_size(population, seed, peak):
    found = evolved(population(f"x/({peak}) <= 1 + (x/({peak}))^2 where x > 0", seed))
    assert found.score == pytest.approx(log(1 / 2), abs=1e-6)


@SEEDS
def test_evolution_is_led_into_a_small_admissible_region(population, seed):
    """On this disc of radius 1/10, x + y is largest along the diagonal."""
    found = evolved(population("x + y <= 10 where (x - 3)^2 + (y - 4)^2 <= 1/100", seed), 150)
    assert found.score == pytest.approx(log((7 + sqrt(2) / 10) / 10), abs=1e-3)


def test_a_seed_fixes_the_evolution(population):
    first, again, other = (evolved(population("sin(x) <= 2", seed), 3) for seed in (0, 0, 1))
    assert np.array_equal(first.positions, again.positions)
    assert not np.array_equal(first.positions, other.positions)


@SEEDS
def test_climbing_finds_a_lower_maximum_as_well(population, seed):
    start = population("exp(-(x - 2)^2) + exp(-4*(x + 3)^2)/2 <= 2 where -5 <= x <= 5", seed)
    positions, scores = climb(start, 400, 40)
    places = [float(start.point_at(position)[x]) for position in positions[:2]]
    assert places == pytest.approx([2, -3], abs=1e-3)
    assert scores[:2] == pytest.approx([log(1 / 2), log(1 / 4)], abs=1e-6)


def test_newton_crosses_a_narrow_ridge_in_one_step(objective):
    ridge = objective("1 - 1000*(x - y)^2 - (x + y - 4)^2 <= 1")
    trials, _ = newton(ridge, {x: Fraction(3), y: Fraction(3)})
    assert max(abs(trials[0][v] - 2) for v in (x, y)) < 1e-10


def test_polishing_gives_thirty_digits_of_an_irrational_maximum(objective):
    """x - x^3 is at most 2/sqrt(27) on [0, 1]."""
    cubic = objective("x - x^3 <= 1 where 0 <= x <= 1")
    point, _ = polish(cubic, {x: Fraction(1, 2)}, 60)
    assert 0 <= Fraction(4, 27) - (point[x] - point[x] ** 3) ** 2 < 1e-30


def test_polishing_lands_on_a_kink(objective):
    point, _ = polish(objective("1 - abs(x - 1/3) <= 1"), {x: Fraction("0.3334")}, 30)
    assert point == {x: Fraction(1, 3)}


def test_polishing_follows_a_supremum_beyond_the_range_of_the_float_search(objective):
    rising = objective("x/(1 + x) <= 1 - 1/10^30 where x > 0")
    point, _ = polish(rising, {x: Fraction(10)}, 30, until_broken=True)
    assert point[x] >= 10**30


def test_polishing_keeps_to_the_hypotheses(objective):
    point, _ = polish(objective("x <= 5 where x^3 + x <= 10"), {x: Fraction(1)}, 60)
    assert 2 - Fraction(1, 10**20) < point[x] <= 2


def test_polishing_stops_at_a_proved_ceiling(objective):
    best = {x: Fraction(1)}
    assert polish(objective("2*x <= 1 + x^2"), best, 30, ceiling=Fraction(0)) == (best, 1)


@SEEDS
@pytest.mark.parametrize(("n", "fails"), [(12, False), (14, True)])
def test_descent_finds_that_shapiros_inequality_first_fails_at_14(population, seed, n, fails):
    cyclic = " + ".join(f"x{k}/(x{(k + 1) % n} + x{(k + 2) % n})" for k in range(n))
    positive = ", ".join(f"x{k} > 0" for k in range(n))
    found = population(f"{cyclic} >= {n // 2} where {positive}", seed)
    assert (found.score_of(descend(found, 50)).max() > 0) == fails
