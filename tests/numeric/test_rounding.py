import random
from decimal import Decimal
from fractions import Fraction

from flint import arb

from verify.numeric.rounding import DOWN, UP, decimal, lower_end, upper_end
from verify.results.numbers import bracket_end


def test_a_number_lies_between_its_two_roundings_which_differ_in_the_last_digit():
    rng = random.Random(0)
    for _ in range(500):
        x = Fraction(rng.randint(-(10**30), 10**30), rng.randint(1, 10 ** rng.randint(0, 60)))
        digits = rng.randint(1, 45)
        low, high = (Fraction(decimal(x, digits, way)) for way in (DOWN, UP))
        assert low <= x <= high
        assert high - low <= abs(x) / 10 ** (digits - 1)


def test_the_ends_of_a_ball_enclose_it():
    root = arb(2).sqrt()
    assert lower_end(root) ** 2 < 2 < upper_end(root) ** 2
    assert upper_end(arb(-1).log()) is None
    assert lower_end(arb(10) ** 10**18) is None


def test_a_shown_end_is_beyond_the_stored_one_and_on_its_side_of_one():
    rng = random.Random(0)
    for _ in range(500):
        stored = f"{10**40 + rng.randint(-9999, 9999) * 10 ** rng.randint(0, 38)}e-40"
        for way in (DOWN, UP):
            prefix, x = bracket_end(stored, way, *rng.choice([(4, 1), (6, 2)]))
            shown = {"": Fraction(x), "1 + ": 1 + Fraction(x), "1 - ": 1 - Fraction(x)}[prefix]
            assert way * (shown - Fraction(stored)) >= 0
            assert (shown - 1) * (Fraction(stored) - 1) > 0


def test_a_vast_end_is_rounded_without_being_written_out():
    assert bracket_end(f"1.23456e{10**17}", UP, 4, 1) == ("", Decimal(f"1.235e{10**17}"))
    assert bracket_end(f"1.23456e-{10**17}", DOWN, 4, 1) == ("", Decimal(f"1.234e-{10**17}"))
