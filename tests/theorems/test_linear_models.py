from fractions import Fraction

import numpy as np
import pytest

from theorems.foster_sekhari_sridharan.setting import (
    GeneralisedLinear,
    RobustRegression,
    linear_model,
)
from verify import Instance, variable, vec
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.terms.term import term

GLM, ROBUST, w = GeneralisedLinear(), RobustRegression(), variable("w", "vector")
SHAPES = [
    (GLM, {"d": 2, "atoms": 2}),
    (GLM, {"d": 2, "atoms": 2, "norm": "max", "link": "logistic"}),
    (GLM, {"d": 2, "atoms": 3, "norm": "lp"}),
    (ROBUST, {"d": 2, "atoms": 2}),
]


def drawn(model, shape, seed):
    instance, rng = Instance(), np.random.default_rng(seed)
    linear_model(instance, model, **shape)
    knobs = {
        x: Floats.of([Fraction(rng.uniform(-1 if knob.low == -1 else 0.1, 1))])
        for x, knob in instance.knobs.items()
    }
    return instance, Evaluator(Floats, knobs, instance.definitions, trusting=True)


def number(ev, t):
    return ev(t).mid.item()


@pytest.mark.parametrize(("model", "shape"), SHAPES)
def test_nothing_built_in_fails_on_random_instances(model, shape):
    for seed in range(5):
        instance, ev = drawn(model, shape, seed)
        assert all(ev(p).possible.all() for p in instance.built_in)


@pytest.mark.parametrize(("model", "shape"), SHAPES)
def test_the_derivatives_and_the_gradient_match_finite_differences(model, shape):
    _, ev = drawn(model, shape, 0)
    h, t = term(Fraction(1, 10**5)), model.reach / 3
    for f, slope in ((model.f, model.first), (model.first, model.second)):
        expected = number(ev, (f(t + h) - f(t - h)) / (2 * h))
        assert number(ev, slope(t)) == pytest.approx(expected, rel=1e-5)
    change = (model.risk(w + vec(0, h)) - model.risk(w - vec(0, h))) / (2 * h)
    assert number(ev, model.gradient(w)[2]) == pytest.approx(number(ev, change), rel=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_the_eigenvalues_are_the_least_rayleigh_quotients(seed):
    for norm, symbol, reach in (("l2", GLM.eigenvalue, 2), ("lp", GLM.psi, 4)):
        _, ev = drawn(GLM, {"d": 2, "atoms": 2, "norm": norm}, seed)
        x = np.array([[number(ev, variable(f"x{k}", "vector")[c]) for c in (1, 2)] for k in (1, 2)])
        weights = np.array([1, number(ev, variable("weight2"))])
        angles = np.linspace(-np.pi / reach, np.pi / reach, 20001)
        quotients = weights @ (x @ [np.cos(angles), np.sin(angles)]) ** 2 / weights.sum()
        assert number(ev, symbol) == pytest.approx(quotients.min(), abs=1e-7)
