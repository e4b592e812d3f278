"""The rule `multiply_out` keeps the value of a product of matrices, and lets none commute."""

from random import Random

import pytest

from verify.kernel.checker import Step, infer
from verify.kernel.products import Products
from verify.kernel.rejection import Rejected
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms.build import dot, eq, inv, outer, rows, trace, transpose, variables, vec
from verify.terms.linear import identity
from verify.terms.properties import is_symmetric
from verify.terms.term import term

A, B, C, S = variables("A B C S", "matrix")
x, y, e = variables("x y e", "vector")
d, n = variables("d n", "int")
EQUATIONS = [is_symmetric(S), eq(A * inv(A), identity(d)), eq(S * e, 2 * e), eq(dot(e, e), 1)]


def multiplied_out(goal, *equations):
    def assumed(p):
        return infer(Step("assume", (p,)), assumed, {})

    return infer(Step("multiply_out", (goal, d), tuple(map(assumed, equations))), assumed, {})


def drawn(rng, sort, depth):
    def part(sort):
        return drawn(rng, sort, depth - 1)

    if depth <= 0:
        leaves = {"matrix": [A, B, S, inv(A), identity(d)], "vector": [x, y, e], "real": [term(3)]}
        return rng.choice(leaves[sort])
    ways = {
        "real": [lambda: dot(part("vector"), part("vector")), lambda: trace(part("matrix"))],
        "vector": [lambda: part("matrix") * part("vector"), lambda: part("vector") / 2],
        "matrix": [
            lambda: part("matrix") * part("matrix"),
            lambda: transpose(part("matrix")),
            lambda: outer(part("vector"), part("vector")),
            lambda: part("matrix") ** rng.randrange(3),
        ],
    }[sort]
    ways += [lambda: part(sort) - part(sort), lambda: part("real") * part(sort)]
    return rng.choice(ways)()


@pytest.mark.parametrize("seed", range(8))
def test_multiplying_out_keeps_the_value_on_a_random_model(seed):
    rng = Random(seed)

    def vector():
        return vec(*(rng.randint(-5, 5) for _ in range(3)))

    model = {d: term(3), x: vector(), y: vector(), e: vec(1, 0, 0)}
    model |= {A: rows(vector(), vector(), vector()) + 20 * identity(3)}
    model |= {
        B: rows(vector(), vector(), vector()),
        S: rows(vec(2, 0, 0), vec(0, 1, 4), vec(0, 4, 7)),
    }
    ev = Evaluator(Enclosures, {}, model)
    for _ in range(40):
        t = drawn(rng, "real", 4)
        assert ev(t).values[0] == ev(Products(d, EQUATIONS).number(t)).values[0], t


@pytest.mark.parametrize(
    "true",
    [
        eq(trace(A * B * C), trace(C * A * B)),
        eq(trace(A * outer(x, y)), dot(y, A * x)),
        eq(dot(x, S * y), dot(y, S * x)),
        eq(trace(identity(d)), d),
        eq(A * (inv(A) * x), x),
        is_symmetric(transpose(B) * S * B),
    ],
)
def test_what_follows_is_shown(true):
    assert multiplied_out(true, *EQUATIONS).says is true


@pytest.mark.parametrize(
    "false",
    [
        eq(A * B, B * A),
        eq(trace(A * B * C), trace(A * C * B)),
        eq(trace(A * B), trace(A * transpose(B))),
        eq(dot(x, A * y), dot(y, A * x)),
        eq(outer(x, y), outer(y, x)),
        eq(identity(n) * x, x),
        eq(trace(A**0), 1),
        eq(S * x, 2 * x),
        is_symmetric(S * transpose(B) * B),
        dot(x, x) <= dot(x, x),
    ],
)
def test_nothing_else_is(false):
    with pytest.raises(Rejected):
        multiplied_out(false, *EQUATIONS)


def test_an_equation_about_one_vector_is_not_taken_for_all():
    (v,) = variables("v", "vector")
    with pytest.raises(Rejected):
        multiplied_out(eq(A, B), eq(A * v, B * v))


def test_an_equation_is_not_divided_by_what_may_be_zero():
    with pytest.raises(Rejected):
        multiplied_out(eq(A, 0 * B), eq(n * A, 0 * B))
