"""Only the checker makes a fact, and no term stands where its rules would not hold of it."""

from dataclasses import replace

import pytest

from verify import scalar
from verify.errors import BadInput
from verify.kernel.checker import Fact, Sequent, Step, infer
from verify.kernel.rejection import Rejected
from verify.terms.build import (
    E,
    Every,
    Finite,
    Interval,
    Law,
    Range,
    Reals,
    Sample,
    Space,
    Sup,
    eq,
    forall,
    function,
    implies,
    lam,
    named,
    ne,
    put,
    repeat,
    sqrt,
    variables,
    vec,
    where,
    within,
)
from verify.terms.term import term, variable

x, y, z = variables("x y z")
j, S, X = variable("j", "int"), variable("S", "sample real"), variable("X", "set real")
f, laws = function("f"), function("P", "law real")
LIBRARY = {
    "mean": Sequent((), E(S, Sample(laws, 1), S[1] ** 2) >= 0),
}


def apply(rule, *terms, by=(), data=None, side=None):
    """Unless `side` says otherwise, each side condition is assumed."""
    return infer(Step(rule, terms, tuple(by), data), side or assumed, LIBRARY)


def assumed(p):
    return apply("assume", p)


def test_a_fact_cannot_be_made_or_changed_outside_the_checker():
    fact = assumed(x <= y)
    with pytest.raises(Rejected):
        Fact(x < x, frozenset(), frozenset(), fact.step, (), fact.seal)
    with pytest.raises(Rejected):
        replace(fact, assumes=frozenset())
    with pytest.raises(AttributeError):
        fact.says = x < x


def test_a_proposition_cannot_pass_for_a_premise():
    assert apply("absurd", x <= y, by=[assumed(x < x)]).assumes == {x < x}
    with pytest.raises(Rejected, match="premise is missing"):
        apply("absurd", x <= y, x < x)
    with pytest.raises(Rejected, match="not a fact"):
        apply("absurd", x <= y, by=[x < x])
    with pytest.raises(Rejected, match="premise is missing"):
        apply("upper", Sup(x, Reals, x), y, forall(x, Reals, x <= 0))


def test_a_side_condition_is_met_only_by_a_fact_that_says_it():
    assert apply("branch", abs(x), data=0).assumes == {x >= 0}
    for side in (lambda p: assumed(y >= 0), lambda p: p):
        with pytest.raises(Rejected, match="side condition"):
            apply("branch", abs(x), data=0, side=side)


def test_only_a_rule_can_be_named_as_one():
    with pytest.raises(Rejected, match="no rule"):
        apply("_drop", x <= y)


def test_only_sums_means_and_suprema_are_monotone():
    order = assumed(forall(f, variable("F", "set fun real"), term(0) <= 1))
    assert apply("monotone", by=[order], data="sup").says.op == "le"
    with pytest.raises(Rejected):  # it would give f(F, 0) <= f(F, 1) of any function f
        apply("monotone", by=[order], data="apply")


@pytest.mark.parametrize(
    "make",
    [
        lambda: forall(X, Every("set real"), y <= Sup(x, X, x)),
        lambda: forall(X, Finite(Reals), y <= Sup(x, X, x)),
        lambda: lam(X, Sup(x, X, x)),
        lambda: lam(laws, E(x, laws(1), x)),
        lambda: put(repeat(Range(1, 1)), 1, Range(1, 0))[1],
    ],
)
def test_a_set_or_a_law_is_neither_bound_nor_held(make):
    with pytest.raises(BadInput):
        make()


def test_a_label_does_not_spare_a_law_its_conditions():
    skewed = lam(j, Law([2, y], [x, 0]))
    for value in (skewed, named("P", skewed)):
        assert (y >= 0) in apply("cite", laws, value, data="mean").assumes


def test_a_function_that_is_applied_to_itself_is_rejected():
    g = function("g")
    said = assumed(forall(f, Every("fun real"), eq(f(f), 0)))
    with pytest.raises(Rejected):
        apply("specialise", lam(g, 1 + g(g)), by=[said])


WEIGHTED, DRAWN = Law([1, y], [x, 0]), Sample(laws(1), 2)


@pytest.mark.parametrize(
    ("rule", "terms", "premises", "data", "needed"),
    [
        ("restate", [x >= 0], [sqrt(x) ** 2 >= 0], None, [x >= 0]),
        ("coordinate", [j], [within(S, DRAWN)], None, [j >= 1, j <= 2]),
        ("monotone", [], [forall(z, WEIGHTED, z <= 1)], "E", [y >= 0]),
        ("least", [], [forall(z, Interval(0, y), z <= 1)], None, [y >= 0]),
        ("exchange", [E(z, WEIGHTED, E(S, DRAWN, z))], [], None, [y >= 0]),
        ("member", [vec(1) / x, Space(1)], [], None, [ne(x, 0)]),
        ("member", [put(S, 1, x), DRAWN], [], None, [within(S, DRAWN), within(x, laws(1))]),
        ("closed_form", [y >= 0], [sqrt(x) <= y], scalar.prove(y >= 0, [sqrt(x) <= y]), [x >= 0]),
    ],
)
def test_a_rule_asks_for_its_side_conditions(rule, terms, premises, data, needed):
    assert set(needed) <= apply(rule, *terms, by=map(assumed, premises), data=data).assumes


@pytest.mark.parametrize(
    ("rule", "terms", "premises", "data", "complaint"),
    [
        ("assume", [x], [], None, "no proposition"),
        ("combine", [x <= y, term(1)], [ne(x, y)], None, "not an inequality"),
        ("combine", [ne(x, x)], [], None, "not an inequality"),
        ("branch", [where(implies(x >= 0, y >= 0), 1, 0)], [], 1, "expected"),
    ],
)
def test_a_rule_refuses_terms_of_another_shape(rule, terms, premises, data, complaint):
    with pytest.raises(Rejected, match=complaint):
        apply(rule, *terms, by=map(assumed, premises), data=data)
