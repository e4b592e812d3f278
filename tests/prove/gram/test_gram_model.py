"""A model takes symbolic parameters and a symbolic index, with multipliers that are formulas."""

import pytest

from verify.kernel.rejection import Rejected
from verify.prove.gram.conclude import concluded
from verify.prove.gram.model import Model
from verify.search.gram.attack import given_by
from verify.terms.build import function, norm, variable
from verify.terms.term import term
from verify.text.claims import claim_from_text

L, k, f, x = variable("L"), variable("k", "int"), function("f"), function("x", "vector")
DESCENT = [
    "f convex, L-smooth",
    "x sequence of vectors",
    "x(k+1) = x(k) - grad f(x(k))/L for k >= 0",
]


def one_step(factor):
    """f(x(k+1)) <= f(x(k)) - factor L ‖x(k+1) - x(k)‖², by one inequality between the two
    points."""
    given = given_by(claim_from_text("f(x(1)) <= f(x(0))", DESCENT))
    goal = f(x(k + 1)) <= f(x(k)) - factor * L * norm(x(k + 1) - x(k)) ** 2
    with given.p.suppose(k >= 0):
        model = Model(given, goal.args, sample={L: 3, k: 5}, indices=[k])
        for row in model.inequalities:
            try:
                return concluded(model, goal, {row: term(1)})
            except Rejected:
                continue
    raise Rejected("no one inequality serves")


def test_one_gradient_step_descends_for_every_constant_and_index():
    fact = one_step(term(1) / 2)
    assert {L, k} <= fact.says.free and "two_points" in fact.trusts


def test_it_does_not_descend_by_more():
    with pytest.raises(Rejected):
        one_step(term(51) / 100)
