from fractions import Fraction

import numpy as np
import pytest

from verify import variables
from verify.numeric.knobs import Knob
from verify.search.shrink import shrink, shrink_integers, simplest_on_grid

(x, y), (n,) = variables("x y"), variables("n", "int")


def keeping(test):
    return lambda points: [test(point) for point in points]


@pytest.mark.parametrize(
    ("start", "test", "simplest"),
    [
        ("0.33331", lambda v: abs(v - Fraction(1, 3)) < 1e-3, Fraction(1, 3)),
        ("1e36", lambda v: v > 650, 1000),
        ("1.2345", lambda v: v > 0, 1),
        ("3.14159", lambda v: abs(v - Fraction("3.14159")) < 1e-9, Fraction("3.14159")),
        ("1.2345e-30", lambda v: 0 < v < 2e-30, Fraction(1, 10**30)),
    ],
)
def test_a_number_shrinks_to_the_simplest_that_keeps_the_property(start, test, simplest):
    assert shrink({x: Fraction(start)}, {x: Knob()}, keeping(lambda p: test(p[x]))) == {x: simplest}


def test_a_number_stays_within_its_range():
    open_unit = {x: Knob(Fraction(0), Fraction(1), open_low=True, open_high=True)}
    assert shrink({x: Fraction("0.987")}, open_unit, keeping(bool)) == {x: Fraction(1, 2)}


def test_changes_that_are_harmless_alone_are_not_made_together():
    start = {x: Fraction("1.7"), y: Fraction("2.9")}
    found = shrink(start, {x: Knob(), y: Knob()}, keeping(lambda p: p[x] + p[y] > 1))
    assert sorted(found.values()) == [0, 2]


@pytest.mark.parametrize("least", [2, 83, 1234])
def test_an_integer_shrinks_to_the_least_that_keeps_the_property(least):
    counts = {n: Knob(Fraction(1), whole=True)}
    assert (
        shrink_integers({n: Fraction(4000)}, counts, keeping(lambda p: p[n] >= least))[n] == least
    )


def test_the_grid_moves_knobs_together_along_a_ridge(objective):
    """The ratio is 1 just where x = y, so neither can change alone."""
    ridge, near = objective("2*x*y <= x^2 + y^2"), dict.fromkeys((x, y), Fraction("7.31"))
    simplest, *_ = simplest_on_grid(ridge, -1e-9, near, np.random.default_rng(0))
    assert simplest[x] == simplest[y] and abs(simplest[x]) <= 1
