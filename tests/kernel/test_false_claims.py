"""False claims with plausible proofs. None is proved, though its true neighbour is."""

from random import Random

import pytest

from tests.kernel.false_claims import algebra, binders, citing, logic, squares  # noqa: F401
from tests.kernel.false_claims.cases import CASES, claim
from verify.kernel.checker import RULES
from verify.prove.derive import derive
from verify.terms.defined import conditions


def has_counterexample(goal, hypotheses, model):
    """Whether in some model of the hypotheses the goal is false or undefined."""
    models = (model(Random(seed)) for seed in range(400))
    return any(
        values.meets(hypotheses)
        and not all(values(p).possible.all() for p in (goal, *conditions(goal)))
        for values in models
    )


EVERY_CASE = pytest.mark.parametrize(
    ("rule", "case"),
    [pytest.param(rule, case, id=case.__name__) for rule in CASES for case in CASES[rule]],
)


def test_every_rule_is_attacked():
    elsewhere = {"choose", "listed", "inhabited", "dominated", "termwise"}  # in files of their own
    elsewhere |= {"chance", "multiply_out"}
    assert {*CASES, *elsewhere} == set(RULES)
    assert sum(map(len, CASES.values())) >= 30


@EVERY_CASE
def test_the_true_neighbour_is_proved_by_the_rule(rule, case):
    argument = derive(claim(*case(True)))
    assert argument.proves, argument.obstacle
    assert rule in {step["rule"] for step in argument.certificate["steps"]}


@EVERY_CASE
def test_the_false_claim_is_not_proved(rule, case, model):
    goal, hypotheses, proof = case(False)
    assert not derive(claim(goal, hypotheses, proof)).proves
    assert has_counterexample(goal, hypotheses, model)
