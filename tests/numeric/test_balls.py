"""Each way in which Arb misleads is closed. The right values come from exact arithmetic."""

import math
from fractions import Fraction
from itertools import product

import pytest
from flint import arb, ctx, fmpq

from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.rounding import lower_end

WIDE, HALF = arb(0, 1), fmpq(1, 2)  # WIDE is 0 ± 1
BINARY = ("div", "pow", "max", "min", "binomial", "gamma_tail")


def sign(op, x):
    truth = Enclosures.holding([x]).sign(op)
    return "true" if truth.sure.all() else "unknown" if truth.possible.all() else "false"


def encloses(ball, *values):
    return balls.is_defined(ball) and all(arb(ball).contains(arb(value)) for value in values)


@pytest.mark.parametrize("op", ["le", "lt", "eq"])
@pytest.mark.parametrize("x", [WIDE, balls.NAN, arb("inf")], ids=str)
def test_an_uncertain_comparison_is_unknown_and_so_is_its_negation(op, x):
    opposite = ~Enclosures.holding([x]).sign(op)
    assert sign(op, x) == "unknown"
    assert opposite.possible.all() and not opposite.sure.any()


@pytest.mark.parametrize("zero", [arb(0), fmpq(0)])
def test_zero_is_zero_though_its_ball_is_truthy(zero):
    assert [sign(op, zero) for op in ("le", "lt", "eq")] == ["true", "false", "true"]
    assert not balls.is_defined(balls.divide(fmpq(1), zero))
    assert balls.rational(zero) == 0


def test_a_ball_that_may_be_zero_divides_nothing():
    assert not balls.is_defined(balls.divide(fmpq(0), WIDE))


def test_the_greater_of_overlapping_balls_is_neither_of_them():
    for a, b in ((WIDE, HALF), (HALF, WIDE)):
        assert encloses(balls.maximum(a, b), HALF, 1)
        assert encloses(balls.minimum(a, b), -1, HALF)
        assert encloses(Enclosures.holding([a, b]).fold("max").arrays[0], HALF, 1)


def test_an_uncertain_test_selects_both_branches():
    test = Enclosures.holding([WIDE]).sign("le")
    found = Enclosures.select(test, Enclosures.holding([fmpq(3)]), Enclosures.holding([fmpq(5)]))
    assert encloses(found.values[0], 3, 5)


@pytest.mark.parametrize("name", balls.FUNCTIONS)
def test_an_undefined_argument_gives_an_undefined_value(name):
    others = product([balls.NAN], [fmpq(0), fmpq(1)])
    pairs = [args for pair in others for args in (pair, pair[::-1])]
    for args in pairs if name in BINARY else [(balls.NAN,)]:
        assert not balls.is_defined(balls.FUNCTIONS[name](*args))


def test_a_power_of_a_ball_about_zero_is_defined():
    square = balls.power(WIDE, fmpq(2))
    assert encloses(square, 0, 1) and square > -1e-6
    assert encloses(balls.power(WIDE, fmpq(3)), -1, 1)
    assert not balls.is_defined(balls.power(WIDE, HALF))
    assert not balls.is_defined(balls.power(WIDE, fmpq(-2)))


def test_a_root_of_a_ball_below_zero_needs_the_word_that_it_is_a_square():
    assert not balls.is_defined(balls.sqrt(WIDE * WIDE))
    assert encloses(balls.sqrt(WIDE * WIDE, surely_defined=True), 0, 1)


def test_a_radius_is_never_dropped():
    near_two = arb(2, 1e-30)
    assert balls.rational(near_two) is None
    assert lower_end(near_two) < 2
    with pytest.raises(TooLarge):
        Enclosures.holding([near_two]).whole()
    assert encloses(balls.floor(near_two), 1, 2)


def test_an_end_of_a_ball_leaves_as_a_fraction():
    with balls.precision(200):
        low = lower_end(balls.sqrt(fmpq(2)))
    assert type(low) is Fraction and 2 - Fraction(1, 2**190) < low**2 < 2


def test_the_precision_is_restored_even_after_an_error():
    before = ctx.prec
    with pytest.raises(ZeroDivisionError), balls.precision(before + 100):
        assert ctx.prec == before + 100
        raise ZeroDivisionError
    assert ctx.prec == before


def test_an_exponential_is_enclosed_where_interval_libraries_miss_it():
    x = Fraction(5, 2**40)
    low = sum(x**k / math.factorial(k) for k in range(6))
    with balls.precision(53):
        found = balls.FUNCTIONS["exp"](balls.exact(x))
        assert lower_end(found) <= low and low + x**6 <= -lower_end(-found)


def test_a_long_sum_is_exact_while_it_is_short_to_write_and_enclosed_after():
    def total(terms):
        return Enclosures(Enclosures.holding(terms).values[:, None]).fold("sum").values[0]

    assert total([fmpq(1, k * (k + 1)) for k in range(1, 5001)]) == fmpq(5000, 5001)
    with balls.precision(200):
        harmonic = total([fmpq(1, k) for k in range(1, 30_001)])
        assert isinstance(harmonic, arb) and harmonic.rad() < 1e-50
        assert harmonic.overlaps(arb(30_001).digamma() + arb.const_euler())
