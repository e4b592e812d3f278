"""A table of values is admitted only if it extends to objects of the stated classes, and its
sequences go on for ever. Each false table here has a true neighbour."""

from fractions import Fraction as Q
from random import Random

import pytest

from verify.kernel.witness import Witness, admission
from verify.numeric.instance import Instance
from verify.terms.build import function, sqrt, vec
from verify.terms.interpolation import slope_symbol
from verify.terms.term import term, variable
from verify.text.claims import claim_from_text

f, h, s = map(function, "fhs")
grad, x, g, F, prox, proj = (
    function(n, "vector") for n in ("grad_f", "x", "g", "F", "prox_h", "proj_K")
)
a, b, slope = variable("a", "vector"), variable("b", "vector"), slope_symbol(h)


def admits(where, table, claim="dot(a, b) <= 0"):
    def written(name, value):
        if name.sort != "vector" or hasattr(value, "op"):
            return term(value)
        return vec(*value) if isinstance(value, tuple) else vec(value)

    definitions = {name: written(name, value) for name, value in ({a: 0, b: 1} | table).items()}
    stated = claim_from_text(claim, ["a, b vector", *where])
    return bool(admission(stated, Witness(Instance(definitions=definitions), {})))


def smooth(at_b, slope_at_b, slope_at_a=0):
    return {f(a): 0, grad(a): slope_at_a, f(b): at_b, grad(b): slope_at_b}


def kinked(at_b, slope_at_b):
    return {h(a): 0, slope(a): 0, h(b): at_b, slope(b): slope_at_b}


def with_prox(centre):
    p = prox(1, b)
    return {b: centre, p: 0, h(p): 0, h(a): 0, slope(a): 0, h(b): 1, slope(b): 1, slope(p): 0}


HALF, OFF = Q(1, 2), Q(1, 10**30)
CLASSES = {
    "smooth and convex": (["f convex, 1-smooth"], smooth(HALF, 1), smooth(HALF - OFF, 1)),
    "two models are not enough": (
        ["f convex, 1-smooth"],
        smooth(Q(1, 8), HALF),
        smooth(Q(1, 9), HALF),
    ),
    "strongly convex": (["h 1-strongly convex"], kinked(HALF, 1), kinked(HALF - OFF, 1)),
    "concave": (["f concave, differentiable"], smooth(-HALF, -1), smooth(HALF, 1)),
    "differentiable": (["f convex, differentiable"], smooth(HALF, 1), smooth(1, 1)),
    "Lipschitz": (["h convex, 1-Lipschitz"], kinked(1, 1), kinked(1, 1 + OFF)),
    "Lipschitz alone": (["h 1-Lipschitz"], kinked(1, 1), kinked(2, 0)),
    "a minimiser": (["f convex, 1-smooth", "a minimizes f"], smooth(HALF, 1), smooth(1, 1, 1)),
    "a step promises less": (["f 1-smooth", "a minimizes f"], smooth(HALF, 1), smooth(0, Q(1, 10))),
    "a local minimiser": (["h 9-weakly convex", "a minimizes h"], kinked(0, 0), kinked(-1, 0)),
    "a subgradient": (["h convex", "b in subgrad h(a)"], kinked(1, 1), kinked(HALF, 1)),
    "a proximal point": (["h convex", "prox(1*h, b) = a"], with_prox(1), with_prox(2)),
    "one value": (["F operator, monotone"], {b: 0, F(a): 0, F(b): 0}, {b: 0, F(a): 0, F(b): 1}),
    "no class": (["h function", "h(a) <= h(b)"], {b: 0, **kinked(0, 0)}, {b: 0, **kinked(1, 0)}),
    "nonexpansive": (["F operator, nonexpansive"], {F(a): 0, F(b): -1}, {F(a): 0, F(b): -1 - OFF}),
    "cocoercive": (
        ["F operator, 1-cocoercive"],
        {F(a): 0, F(b): (HALF, HALF)},
        {F(a): 0, F(b): (0, HALF)},
    ),
    "a set of values": (
        ["A maximal monotone", "0 in A(a)", "b in A(b - 2*a)", "-a in A(b)"],
        {},
        {a: 1, b: 3},
    ),
    "a diameter": (["K convex set", "diam(K) <= 1", "a in K", "b in K"], {}, {b: 1 + OFF}),
    "a projection": (
        ["K convex set", "a in K", "proj(K, b) = proj(K, b)"],
        {proj(b): HALF},
        {proj(b): -1},
    ),
    "a linear minimiser": (["K convex set", "b in K", "a in lmo(K, b)"], {}, {a: 2}),
}


@pytest.mark.parametrize("name", CLASSES)
def test_a_table_is_held_to_its_class(name):
    where, true, false = CLASSES[name]
    assert admits(where, true) and not admits(where, false)


@pytest.mark.parametrize(
    "where",
    [
        ["f quadratic"],
        ["f 1-strongly convex, 1-Lipschitz, differentiable"],
        ["f 2-strongly convex, 1-smooth"],
        ["f convex, 1-smooth", "y vector", "f(y) <= 1 for all y"],
    ],
)
def test_a_table_shows_nothing_that_no_theorem_extends(where):
    assert not admits(where, smooth(HALF, 1))


STEP = "x(k+1) = x(k)/2 for k >= 0"


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ([STEP], [STEP, "x(k+2) = x(k)/4 + (k/9)*x(k) for k >= 0"]),
        ([STEP], [STEP, "norm(x(k)) >= 1/4 for k >= 0"]),
        (["x(k+1) = 3*x(k)/(6 + k) for k >= 0"], ["x(k+1) = 3*x(k)/(6 - k) for k >= 0"]),
        (["norm(x(k)) <= 1 for k >= 0"], ["norm(x(k)) <= 1 - k/9 for k >= 0"]),
        (["norm(x(k)) <= 1 for k >= 0"], ["norm(x(k+1)) <= norm(x(k)) - 1/4 for k >= 0"]),
        (["x(k+1) = s(k)*x(k) for k >= 0", "s(k+1) = s(k) - 1/8 for k >= 0"],
         ["x(k+1) = x(k)/(4*s(k)) for k >= 0", "s(k+1) = s(k) - 1/8 for k >= 0"]),
        ([STEP, "g(k) = x(k) for k >= 1"],
         ["x(k) = g(k) + (k - 1)*a for k >= 1", "g(k) = x(k) for k >= 1"]),
        (["x(k+1) = x(1) + b for k >= 4"], ["x(k+1) = x(5) + b for k >= 4"]),
        (["s(k) = s(0) + 1 for k >= 3"], ["s(k) = s(2^3) + 1 for k >= 3"]),
        (["g(k) = x(9) + b for k >= 4"], ["g(k) = x(9) + b for k >= 4", "x(k) = g(9) for k >= 4"]),
    ],
)  # fmt: skip
def test_a_sequence_must_go_on_for_ever(true, false):
    table = {x(0): 1, x(1): HALF, s(0): HALF, s(1): Q(3, 8), g(1): HALF}
    kinds = ["x, g sequences of vectors", "s sequence"]
    assert admits(kinds + true, table) and not admits(kinds + false, table)


PICKED, SHORT = "g(k) in subgrad h(x(k)) for k >= 0", "norm(g(k)) <= 1 for k >= 0"
ALONG = ["x, g, y sequences of vectors", "x(k+1) = x(k) - g(k) for k >= 0"]
DESCENT = {x(0): 1, g(0): 1, x(1): 0, h(x(0)): 1, slope(x(0)): 1}


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ([SHORT], ["norm(g(k)) <= 99/100 for k >= 0"]),
        (["norm(g(k))^2 <= 1 for k >= 0"], ["norm(g(k))^2 <= 99/100 for k >= 0"]),
        ([SHORT], ["norm(g(k)) < 1 for k >= 0"]),
        ([SHORT], ["norm(g(k)) <= 2 - k/9 for k >= 0"]),
        ([SHORT], ["norm(x(k)) <= 1 for k >= 0"]),
        ([SHORT], ["y(k) = k*g(k) for k >= 1", "norm(y(k)) <= 1 for k >= 1"]),
        (["norm(g(k+1)) <= 1 for k >= 3"], ["h 1/9-strongly convex", SHORT]),
    ],
)
def test_an_endless_bound_on_subgradients_is_met_by_a_lipschitz_function(true, false):
    where = [*ALONG, "h convex", PICKED]
    assert admits(where + true, DESCENT) and not admits(where + false, DESCENT)


def test_an_endless_bound_says_nothing_of_terms_before_the_first_subgradient():
    where = [*ALONG, "h convex", "g(k) in subgrad h(x(k)) for k >= 1"]
    table = {x(0): 5, g(0): 5, x(1): 0, g(1): 0, x(2): 0, h(x(1)): 0, slope(x(1)): 0}
    assert admits([*where, "norm(g(k)) <= 1 for k >= 1"], table)
    assert not admits([*where, SHORT], table)


def test_an_endless_bound_on_gradients_needs_short_slopes_at_points_that_exist():
    random, where = Random(0), ["f convex, 1-smooth", "x sequence of vectors", STEP]
    for _ in range(20):
        v, square = Q(random.randint(0, 6), 6), Q(random.randint(0, 6), 6) ** 2
        table = {x(0): 1, x(1): HALF, **smooth(v / 2, v)}
        bound = f"norm(grad f(x(k)))^2 <= {square} for k >= 0"
        assert admits([*where, bound], table) == (v * v <= square)
    assert not admits([*where, "norm(grad f(x(k)/(9 - k))) <= 1 for k >= 0"], table)


def test_an_irrational_step_is_met_by_its_formula_alone():
    where = ["x sequence of vectors", "x(k+1) = sqrt(2)*x(k) for k >= 0"]
    assert admits(where, {x(0): 1, x(1): sqrt(2) * x(0)})
    assert not admits(where, {x(0): 1, x(1): sqrt(2 + OFF**9) * x(0)})


def test_two_points_on_a_line_are_admitted_just_if_some_slope_joins_them():
    """A slope that rises from 0 to v, at a rate of at most 1, gains between v²/2 and v - v²/2."""
    random, admitted = Random(0), 0
    for _ in range(60):
        v, gain = Q(random.randint(-2, 14), 12), Q(random.randint(-1, 14), 24)
        admitted += (found := admits(["f convex, 1-smooth"], smooth(gain, v)))
        assert found == (0 <= v <= 1 and v * v / 2 <= gain <= v - v * v / 2)
    assert 5 < admitted < 55
