from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.report.numbers import about, below, figures, lower, reached, sides, upper


def value(shown):
    return sum(map(Fraction, shown.replace("- ", "+ -").split("+ ")))


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([0, 1]), st.integers(-(10**9), 10**9), st.integers(0, 45))
def test_the_ends_of_a_bracket_are_rounded_outward_and_keep_their_side_of_one(near, gap, places):
    written = f"{near * 10**places + gap}e-{places}"
    x, low, high = Fraction(written), value(lower(written)), value(upper(written))
    assert low <= x <= high
    assert (low > 1, high < 1) == (x > 1, x < 1)


def test_an_end_that_is_not_rounded_outward_says_so():
    assert reached("0.24" + "9" * 30) == "≈0.25"
    assert reached("0.24999") == "0.2499"
    assert reached("0." + "9" * 40) == "1 - 1e-40"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("3/7", "3/7"),
        ("1234567891/3703703673", "≈0.333333"),
        ("2.5000000000000000", "2.5"),
        ("sqrt(2)/3", "sqrt(2)/3"),
        ("0e-152", "0"),
        ("10^(-4.342944819e+199)", "≈10^(-4.34294e199)"),
        ("9.9999999e+1000000", "≈1e1000001"),
        ("-2.50e-999999999999", "-2.5e-999999999999"),
        ("6.5e-43429448190325182765", "≈10^(-4.34294e19)"),
        pytest.param("-3e+" + "7" * 5000, "≈-10^(7.77778e4999)", id="a vast exponent"),
        ([["1", "0"], ["0", "1/2"]], "((1, 0), (0, 1/2))"),
    ],
)
def test_a_value_is_marked_where_it_is_rounded(written, shown):
    assert about(written) == shown


def test_the_sides_of_a_narrow_counterexample_are_told_apart():
    assert sides("2.00000000000000000003", "2") == ("2.00000000000000000003", "2")


def test_powers_of_ten_are_set_as_in_print():
    assert figures("1 - 3e-12 <b>") == "1 − 3×10<sup>−12</sup> &lt;b&gt;"


def test_numbers_of_any_size_are_ordered_and_told_apart():
    e = 10**30
    rising = [f"-2e+{e}", f"-1e+{e}", "-3/2", f"-1e-{e}", "0", f"9e-{e + 1}", f"1e-{e}", f"1e+{e}"]
    for i, a in enumerate(rising):
        assert [below(a, b) for b in rising] == [i < j for j in range(len(rising))]
    assert sides(f"2.0e+{e}", f"1.0e+{e}") == (f"2e{e}", f"1e{e}")
    assert (lower("1.23456e-2000000"), upper("1.23456e+2000000")) == (
        "1.234e-2000000",
        "1.235e2000000",
    )
