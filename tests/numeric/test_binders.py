"""The evaluator's short cuts change no value. The right values here are worked out by hand."""

from fractions import Fraction

import pytest

from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms.build import (
    E,
    Every,
    Interval,
    Law,
    Reals,
    Sample,
    Sign,
    Sum,
    Sup,
    cut,
    exp,
    forall,
    function,
    lam,
    log,
    put,
    variables,
    where,
)
from verify.terms.term import term, variable

j, k, m = variables("j k m", "int")
s, x = variables("s x")
S = variable("S", "sample int")
f, P = function("f"), variable("P", "law sample int")
COINS = Sample(Law([1, 1], [0, 1]), m)


def evaluate(t, definitions=None):
    return Evaluator(Enclosures, {}, {m: term(3), **(definitions or {})})(t)


def value(t, definitions=None):
    return balls.rational(evaluate(t, definitions).values[0])


def heads(count):
    return Sum(j, 1, count, S[j])


@pytest.mark.parametrize(
    ("t", "definitions"),
    [
        (E(S, COINS, Sum(m, 1, 1, heads(m)) * heads(m)), {}),
        (E(S, COINS, Sum(j, 1, m, S[j] * Sum(j, 1, 1, S[j]))), {}),
        (E(S, COINS, f(S, 1) * heads(m)), {f: lam(S, m, heads(m))}),
        (Sum(m, 1, 1, E(S, P, heads(m) * heads(m + 2))), {P: COINS}),
    ],
)
def test_a_name_that_is_bound_again_does_not_make_the_order_of_a_sample_irrelevant(t, definitions):
    assert value(t, definitions) == 1  # E S[1] (S[1] + S[2] + S[3]) = 1/2 + 1/4 + 1/4


def test_the_size_of_a_sample_is_not_the_bound_variable_of_that_name():
    assert value(Sum(m, 1, 1, E(S, P, heads(m))), {P: COINS}) == Fraction(1, 2)
    assert value(Sum(m, 3, 3, E(S, COINS, f(S))), {m: term(1), f: lam(S, heads(m))}) == 0.5


def test_a_sum_within_a_sum_is_still_taken_over_counts():
    square = E(S, COINS, Sum(j, 1, m, S[j] * heads(m)))
    assert value(square, {m: term(40)}) == 20**2 + 10


@pytest.mark.parametrize("read", [S[0], S[m + 1], put(S, 1, 0)[0], cut(1, S, S)[m + 1]])
def test_a_sample_has_no_value_outside_its_size(read):
    assert value(E(S, COINS, read)) is None


def test_a_sum_that_runs_off_a_sample_has_no_value_unless_it_is_empty_or_guarded():
    with pytest.raises(TooLarge):
        value(E(S, COINS, heads(m + 1)))
    assert value(E(S, COINS, Sum(j, m + 1, m, S[j]))) == 0
    assert value(E(S, COINS, Sum(j, 1, m, where(j > 1, S[j - 1], 0)))) == 1


def test_everything_holds_on_an_empty_interval():
    assert evaluate(forall(s, Interval(1, 0), s <= 0)).possible.all()
    assert not evaluate(forall(s, Interval(0, 1), s <= 0)).possible.all()


def test_a_supremum_over_the_integers_is_not_taken_over_the_reals():
    def tilted(s):
        return Fraction(1, 10) * s - log(E(x, Sign, exp(s * x)))

    assert evaluate(Sup(s, Reals, tilted(s)) > Fraction(1, 200)).sure.all()
    with pytest.raises(TooLarge):  # it is 0, at k = 0
        evaluate(Sup(k, Every("int"), tilted(k)))
