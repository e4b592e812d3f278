"""The instances that users test their own code on. Each condition is checked here in Python."""

from fractions import Fraction

import pytest
import sympy
from hypothesis import find, given, settings

import verify
from verify.strategies import instances

FEW = settings(max_examples=15, derandomize=True, database=None, deadline=None)

POSITIVE = sympy.Symbol("x", positive=True)


@FEW
@given(instances("x*y <= x^p/p + y^q/q", ["x, y > 0", "p > 1", "1/p + 1/q = 1", "x < y"]))
def test_an_equation_holds_exactly(v):
    assert (v["p"] - 1) * (v["q"] - 1) == 1 and 0 < v["x"] < v["y"]


@FEW
@given(instances("x <= y", ["x^2 = y", "y >= 2"]) | instances("x <= y", ["exp(x) = y", "x^2 <= 4"]))
def test_an_irrational_value_is_exact_too(v):
    assert 0 in (sympy.simplify(v["x"] ** 2 - v["y"]), sympy.simplify(sympy.exp(v["x"]) - v["y"]))


@FEW
@given(instances("trace(A) <= trace(B)", ["A, B psd", "A <= B"]))
def test_matrices_are_ordered(v):
    a, b = sympy.Matrix(v["A"]), sympy.Matrix(v["B"])
    assert a == a.T and all((b - a)[:k, :k].det() >= 0 for k in range(1, a.rows + 1))


@FEW
@given(instances("Var[X] <= 1", ["X random", "0 <= X <= 1"]))
def test_a_random_variable_comes_with_its_law(v):
    assert sum(v["ℙ"].values()) == 1 and all(0 <= v["X"](z) <= 1 for z in v["ℙ"])


@FEW
@given(instances("a(n) <= c", ["0 <= n <= 9", "a(0) = c", "a(k+1) = a(k)/2"]))
def test_a_sequence_is_a_function(v):
    assert v["a"](3) == Fraction(v["c"], 8)


@FEW
@given(instances("E[X*Y] <= 1", ["X, Y independent", "0 <= X <= 1", "Y ~ Bernoulli(1/3)"]))
def test_independent_variables_are_their_laws(v):
    assert sum(v["X"].values()) == 1 and all(0 <= x <= 1 for x in v["X"])
    assert v["Y"] == {1: Fraction(1, 3), 0: Fraction(2, 3)}


@FEW
@given(
    instances(
        "f(x(2)) <= f(x(0))",
        ["f convex, L-smooth", "x sequence of vectors", "x(k+1) = x(k) - grad f(x(k))/L"],
    )
)
def test_a_method_comes_with_its_function_and_gradient(v):
    start, slope = v["x"](0), v["grad_f"](v["x"](0))
    assert v["x"](1) == tuple(a - Fraction(g) / v["L"] for a, g in zip(start, slope))
    assert v["f"](v["x"](1)) <= v["f"](start) - Fraction(sum(g * g for g in slope), 2) / v["L"]


@FEW
@given(instances(POSITIVE <= 2, [sympy.Contains(POSITIVE, sympy.Interval(-1, 1))]))
def test_a_sympy_relation_brings_its_assumptions(v):
    assert 0 < v["x"] <= 1


def length_squared(x):
    return sum(entry * entry for entry in x)


@settings(database=None)  # with its health checks, which time the draws
@given(instances("f(x) <= f(y)", ["f convex, G-Lipschitz", "g in subgrad f(x)"]))
def test_a_lipschitz_function_is_drawn_in_good_time(v):
    rise, run = v["f"](v["y"]) - v["f"](v["x"]), [b - a for a, b in zip(v["x"], v["y"])]
    assert rise**2 <= v["G"] ** 2 * length_squared(run)
    assert rise >= sum(a * b for a, b in zip(v["g"], run))


def test_a_lipschitz_function_may_be_as_steep_as_its_constant():
    steep = instances("f(x) <= f(y)", ["f 1-Lipschitz", "x, y in R^1"])
    find(steep, lambda v: v["f"](v["x"]) - v["f"](v["y"]) == abs(v["x"][0] - v["y"][0]) > 0)


@settings(database=None)
@given(instances("x <= y", ["x^2 + y^2 <= 1/100", "0 < 2*x < y"]))
def test_conditions_that_few_points_meet_need_no_filter(v):
    assert 100 * length_squared(v.values()) <= 1 and 0 < 2 * v["x"] < v["y"]


def test_conditions_that_cannot_hold_are_refused():
    with pytest.raises(verify.BadInput, match="no small instance"):
        instances("x <= y", ["x^2 + y^2 <= 1", "x*y >= 1"])


def test_a_failure_shrinks_to_the_smallest_dimension_and_simple_numbers():
    claim = verify.claim_from_text("dot(x, y) <= 0", ["x, y vector"])
    found = find(
        instances(claim),
        lambda v: any(a * b for a, b in zip(v["x"], v["y"])),
        settings=settings(FEW, max_examples=100),
    )
    assert found["x"] == found["y"] == (1,)


def test_a_claim_with_no_instances_says_so():
    claim = verify.Claim(id="c", left=verify.function("f")(0, 0), printed=0)
    with pytest.raises(verify.BadInput, match="give it a family"):
        instances(claim)


@FEW
@given(instances("a(n) <= 1", ["a sequence", "0 < a(k+1) <= a(k)/2 for all k"]))
def test_a_sequence_is_never_read_where_it_has_no_exact_value(v):
    assert all(0 < v["a"](k + 1) <= v["a"](k) / 2 for k in range(6))
