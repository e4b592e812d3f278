"""The five theorems: verdicts, worst ratios, and the power and soundness of the search."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from theorems.davis_drusvyatskiy import (
    attouch,
    contraction,
    lipschitz_prox,
    mcdiarmid,
    mcdiarmid_classical,
    stability,
    stability_euclidean,
)
from verify import Family
from verify.kernel.verdict import ceiling
from verify.options import EFFORTS
from verify.prove.derive import derive
from verify.results.judging import judge
from verify.search.attack import attack
from verify.search.objective import Objective
from verify.search.population import Population
from verify.text.expression import with_bound

LOOSE = [stability.prox_error, stability.envelope_bias]
SHARP = [
    stability.replace_one,
    mcdiarmid.mgf,
    mcdiarmid.tail,
    lipschitz_prox.lipschitz_prox,
    attouch.prox,
    attouch.gradient,
    attouch.graph,
    contraction.contraction,
]
IMPROVED = [
    stability_euclidean.prox_error,
    stability_euclidean.envelope_bias,
    mcdiarmid_classical.against_classical,
]


def each(claims):
    return pytest.mark.parametrize("claim", claims, ids=lambda claim: claim.id)


def judged(claim, seed=1, effort="quick"):
    argument = derive(claim)
    found = attack(claim, seed, EFFORTS[effort], ceiling(argument), argument.proves)
    return judge(argument, found.witnesses)


@each(SHARP + IMPROVED)
def test_a_sharp_bound_is_proved_and_attained_to_30_digits(claim):
    found = judged(claim, effort="standard")
    assert (found.verdict, found.high, found.sharp) == ("proved", 1, True)


@each(LOOSE)
def test_the_euclidean_quarter_is_reached(claim):
    found = judged(claim, effort="standard")
    assert (found.verdict, found.high) == ("proved", 1)
    assert found.low >= Fraction(1, 4)


def test_contraction_on_a_line_has_the_ratio_one_over_root_two():
    (sets,) = contraction.contraction.families
    lines = Family(sets.name, sets.build, [{"points": 2, "m": 1, "K": 1}])
    low = judged(replace(contraction.contraction, families=[lines])).low
    assert 0 <= Fraction(1, 2) - low**2 < Fraction(1, 10**30)


@each(SHARP)
def test_a_sharp_bound_cut_by_one_part_in_1e30_is_refuted(claim):
    assert (
        judged(with_bound(claim, "(1 - 1e-30) * printed"), effort="standard").verdict == "refuted"
    )


@pytest.mark.parametrize(
    ("claim", "bound"),
    [
        (lipschitz_prox.lipschitz_prox, "printed * alpha"),
        (attouch.gradient, "printed / sqrt(rhobar)"),
        (contraction.contraction, "printed / sqrt(K)"),
        (lipschitz_prox.lipschitz_prox, "printed * (1 - 1e-9 * min(1, floor(d / 3)))"),
        (mcdiarmid.tail, "printed^1.1"),
        (stability.replace_one, "printed * min(1, 1e6 / m)"),
        (stability_euclidean.prox_error, "printed * min(1, 5000 / m)"),
        (mcdiarmid.mgf, "printed * min(1, 1000 / m)"),
        (lipschitz_prox.lipschitz_prox, "printed * min(1, 1e7 * (rhobar - rho) / rhobar)"),
    ],
    ids=lambda value: getattr(value, "id", value),
)
def test_a_bound_that_is_wrong_only_in_a_corner_is_refuted(claim, bound):
    assert judged(with_bound(claim, bound)).verdict == "refuted"


@each(SHARP + LOOSE)
@pytest.mark.parametrize("bound", ["1.001 * printed", "printed + 1", "max(printed, printed^2)"])
def test_a_weaker_bound_is_still_proved(claim, bound):
    assert derive(with_bound(claim, bound)).proves


@pytest.mark.parametrize(
    "bound", ["2 * sigma^2 / ((rhobar - rho)^2 * sqrt(m))", "printed * (1 + log(m))"]
)
def test_a_weaker_rate_is_still_proved(bound):
    assert derive(with_bound(stability.prox_error, bound)).proves


@each(SHARP + LOOSE)
def test_no_seed_refutes_a_true_claim(claim):
    """The search and the balls alone, with no proof to stop them. Each seed takes one shape."""
    made = [i for f in claim.families for i in f.instances(claim) if i.shape.get("m", 1) <= 5]
    certified = 0
    for seed in range(50):
        instance = made[seed % len(made)]
        objective = Objective(claim.conclusion, instance, instance.constraints(claim))
        population = Population(objective, np.random.default_rng(seed))
        population.scatter(2)
        population.evolve(3)
        ((merit, broken),) = objective.exact([population.point()])
        assert not broken
        certified += merit is not None
    assert certified >= 45
