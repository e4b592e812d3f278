"""The rules on independence and conditional means."""

from random import Random

import pytest
from flint import arb

from tests.kernel.test_draws import MEANS, SMOOTH, X, at, holds, k, sequence, toss, x
from verify.kernel.checker import Step, infer
from verify.kernel.rejection import Rejected
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms import build as b
from verify.terms import chance as c
from verify.terms.properties import FINITE


def model(rng):
    """Terms with two values each, which may depend on the draw before."""
    law = b.Law([rng.randint(1, 3), rng.randint(1, 3)], rng.sample(range(-3, 4), 2))
    return sequence(toss(k, law) + rng.choice([0, toss(k - 1, law) ** 2]))


def applied(rule, *terms):
    def assumed(p):
        return infer(Step("assume", (p,)), assumed, {})

    return infer(Step("chance", terms, (), rule), assumed, {})


PAST = c.past(2, [X])
SQUARE = b.lam(x, x**2 + x)


def bet(stake, source=b.ZERO):
    centre = c.mean_given(at(2), PAST) if source is b.ZERO else c.mean(at(2))
    return "fair_bets", b.eq(10**4 + stake * (at(2) - centre), 10**4), source, PAST, stake, at(2)


def two_bets(stake):
    """On the term 1 and then on the term 2, each as it is about to be drawn."""
    first, second = (at(j) - c.mean_given(at(j), c.past(j, [X])) for j in (1, 2))
    relation = b.eq(10**4 + stake * first + at(1) * second, 10**4)
    return "fair_bets", relation, b.ZERO, c.past(1, [X]), stake, at(1), b.ZERO, PAST, at(1), at(2)


@pytest.mark.parametrize(
    ("step", "sometimes"),
    [
        (("factorise", at(2), PAST, at(2) ** 2, at(1) + at(0)), True),
        (("factorise", at(2), PAST, at(2), at(2)), False),
        (("factorise", at(2), PAST, at(2) + at(1), at(1)), False),
        (bet(at(1)), True),
        (bet(at(1), at(2)), True),
        (bet(c.mean_given(at(2) ** 2, PAST)), True),
        (bet(at(2)), False),
        (two_bets(at(0)), True),
        (two_bets(at(1)), False),
        (bet(b.Sum(k, 0, 2, at(k))), False),
        (bet(c.mean_given(at(2), c.past(3, [X]))), False),
        (("same_law", c.have_one_law(at(1), at(2)), SQUARE, at(1), at(2)), True),
    ],
)
def test_a_conclusion_holds_in_each_model_of_what_its_rule_needs(step, sometimes):
    fact, met = applied(*step), 0
    for definitions in (model(Random(seed)) for seed in range(8)):
        if all(p.data == FINITE or holds(p, definitions) for p in fact.assumes):
            met += 1
            assert holds(fact.says.args[1], definitions)
    assert bool(met) == sometimes


@pytest.mark.parametrize(
    "step",
    [
        ("same_law", c.have_one_law(at(1), at(2)), SQUARE, at(1), at(3)),
        ("same_law", c.have_one_law(at(1), at(2)), b.lam(x, x * at(1)), at(1), at(2)),
        ("same_law", c.is_independent(at(1), c.quantity(at(2))), SQUARE, at(1), at(2)),
        ("law_mean", c.has_law(at(1), "Normal", 0, 1), b.lam(x, x * at(2))),
        ("law_mean", c.has_law(at(1), "Normal", 0, 1), b.lam(x, b.sin(x))),
        ("fair_bets", at(1) < 1, b.ZERO, PAST),
        ("fair_bets", at(1) <= 1, b.ZERO, PAST, b.ZERO, c.past(2, [X], [at(5)])),
        ("remember", at(1), PAST, c.past(3, [b.function("Y")])),
    ],
)
def test_a_rule_refuses_what_it_is_not_about(step):
    with pytest.raises(Rejected):
        applied(*step)


@pytest.mark.parametrize(("earlier", "later"), [(2, 2), (2, 3), (1, 3), (2, 1)])
def test_only_what_was_known_earlier_is_remembered(earlier, later):
    fact = applied("remember", at(1), c.past(earlier, [X]), c.past(later, [X]))
    assert all(holds(p, model(Random(0))) for p in fact.assumes) == (1 < earlier <= later)


@pytest.mark.parametrize("law", MEANS)
def test_the_mean_over_a_named_law_is_that_of_quadrature(law):
    fact = applied("law_mean", c.has_law(at(1), *law), b.lam(x, SMOOTH[0]))
    with balls.precision(128):
        value = Evaluator(Enclosures, {}, {})(fact.says.args[1].args[1]).values[0]
    assert float(arb(value)) == pytest.approx(float(MEANS[law](SMOOTH[1])), rel=1e-7)
