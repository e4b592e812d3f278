from fractions import Fraction

import pytest

from verify.numeric.ranges import constant, ranges
from verify.terms.build import asin, atan, cos, exp, log, maximum, node, sin, sqrt
from verify.terms.solving import bounds, candidates
from verify.terms.term import substitute, term, variable

x = variable("x")
EVERYWHERE = [
    *(3 - x, 2 / (x + 5), x / 7, abs(4 * x), 2**x, exp(-x), log(x + 2), sqrt(1 - x)),
    *(x**2, x**3, x**-2, x**-3, x ** (term(1) + 2), (x + 1) ** Fraction(2, 3), maximum(-9, x)),
    *(sin(5 * x), cos(5 * x), asin(x), atan(x), *(node(op, x) for op in ("sinh", "asinh", "tanh"))),
]


@pytest.mark.parametrize("at", [Fraction(-1, 2), Fraction(2, 3)])
@pytest.mark.parametrize("t", EVERYWHERE, ids=str)
def test_a_point_is_among_the_candidates_for_the_value_there(t, at):
    found = candidates(t, x, substitute(t, {x: term(at)}))
    assert any(abs(constant(root - at)) * 10**50 < 1 for root in found)


def test_there_is_no_candidate_where_the_variable_occurs_twice_or_has_no_effect():
    assert not [*candidates(x * exp(x), x, term(1)), *candidates(x**0, x, term(1))]


@pytest.mark.parametrize(
    ("t", "above_three"),
    [(sqrt(x), (9, None)), (x ** Fraction(1, 2), (9, None)), (6 / x, (0, 2)), (6 * x**-1, (0, 2))],
)
def test_a_positive_term_above_a_negative_number_gives_no_bound(t, above_three):
    idle, binding = (ranges([x], [x > 0, t >= level])[x] for level in (-1, 3))
    assert (idle.low, idle.high) == (0, None)
    assert (binding.low, binding.high) == above_three


@pytest.mark.parametrize("shape", [sqrt, lambda t: t ** Fraction(1, 3), lambda t: 1 / t])
def test_a_side_of_unknown_sign_excludes_no_point_that_meets_the_inequality(shape):
    y = variable("y")
    for side, end in bounds(shape(x) >= y, x, lambda t: int(y not in t.free)):
        assert side * (constant(substitute(end, {y: term(-3)})) - 1) >= 0  # x = 1 meets it
