"""Derivatives, Jacobians and regression constants against difference quotients and grids."""

from fractions import Fraction

import numpy as np
import pytest

from tests.library.test_against_references import Drawn, exact
from theorems.davis_drusvyatskiy import composite, envelope, polynomial_growth, regression
from verify import dot, maximum, minimum, variable
from verify.kernel.derivatives import rate
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.terms.term import term

STEP = Fraction(1, 10**6)
CIRCLE = np.array([np.cos(t := np.linspace(0, np.pi, 20001)), np.sin(t)])
seeds = pytest.mark.parametrize("seed", range(3))


@pytest.mark.parametrize(("along", "slope"), [(1, 1 + 2 + 0), (-1, 1 + 0 - 3)])
def test_a_derivative_at_a_kink_is_one_sided(along, slope):
    s = variable("s")
    found = rate(abs(s) + maximum(2 * s, 0) + minimum(3 * s, 0), {s: term(along)})
    assert Evaluator(Floats, {}, {s: term(0)})(found).mid[0] == slope


@seeds
@pytest.mark.parametrize("shape", envelope.differentiated.shapes, ids=str)
def test_the_slope_of_an_envelope_is_its_difference_quotient(shape, seed):
    at, g, x = Drawn(envelope.gradient, shape, seed), envelope.g, envelope.x
    rise = envelope.envelope(g, x + STEP * envelope.u) - envelope.envelope(g, x)
    assert at(envelope.slope) == pytest.approx(at(rise / STEP), rel=1e-3, abs=1e-4)


@seeds
def test_a_radial_divergence_is_that_of_its_potential(seed):
    m = polynomial_growth
    at, step = Drawn(m.lipschitz, {"d": 2, "r": 4}, seed), STEP * (m.x - m.y)
    slopes = [
        (m.Phi.potential(v + step) - m.Phi.potential(v - step)) / (2 * STEP) for v in (m.x, m.y)
    ]
    assert at(m.Phi.Dsym(m.x, m.y)) == pytest.approx(at(slopes[0] - slopes[1]), rel=1e-6)


@seeds
@pytest.mark.parametrize("k", [1, 2])
def test_the_jacobian_of_a_polynomial_map_obeys_its_stated_bounds(k, seed):
    at, model = Drawn(composite.corrected, {"d": 2, "k": k}, seed), composite.model
    x, y, axes = composite.x, composite.y, [exact(e) for e in ((1, 0), (0, 1))]

    def jacobian(v):
        return np.array(
            [at((model.c(v + STEP * e) - model.c(v - STEP * e)) / (2 * STEP)) for e in axes]
        )

    assert jacobian(x) == pytest.approx(
        np.array([at(model.jacobian(x, e)) for e in axes]), abs=1e-6
    )
    assert np.linalg.norm(jacobian(x), 2) <= at(model.L1) * at(model.q(x)) ** 0.5 + 1e-6
    allowed = at(model.p(x) + model.p(y)) * np.linalg.norm(at(x - y))
    assert np.linalg.norm(jacobian(x) - jacobian(y), 2) <= allowed + 1e-6


@seeds
def test_the_regression_constants_are_the_extremes_over_directions(seed):
    at, model = Drawn(regression.empirical, {"d": 2, "m": 3}, seed), regression.model
    data = np.array([at(model.data(n)) for n in (1, 2)])
    share = at(variable("share"))
    weights, sizes = np.array([share, 1 - share]), abs(data @ CIRCLE)
    assert at(model.c) == pytest.approx((weights @ sizes).min(), abs=1e-3)
    assert at(model.C) ** 2 == pytest.approx((weights @ sizes**2).max(), rel=1e-6)
    drawn = np.array([at(model.data(regression.S[n])) for n in (1, 2, 3)])
    assert at(model.spread(regression.S)) == pytest.approx(np.linalg.norm(drawn, 2) ** 2 / 3)


@seeds
def test_a_drawn_subgradient_supports_the_risk_on_the_ball(seed):
    m = regression
    at, rng = Drawn(m.subgradients, {"d": 2}, seed), np.random.default_rng(seed)
    for target in rng.uniform(-0.7, 0.7, (6, 2)):
        for share in (STEP * 1000, 1):
            step = share * (m.model.radius * exact(target) - m.x)
            tangent = m.model.risk(m.x) + dot(m.v, step) - m.kappa / 2 * dot(step, step)
            assert at(tangent) <= at(m.model.risk(m.x + step)) + 1e-9
