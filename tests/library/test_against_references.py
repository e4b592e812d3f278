"""The constructors' closed forms against SciPy, and exact means against plain enumeration."""

from fractions import Fraction
from itertools import product
from math import exp, log, prod

import numpy as np
import pytest
from scipy import optimize

from theorems.davis_drusvyatskiy import attouch, contraction, lipschitz_prox, mcdiarmid, stability
from verify import GEOMETRIES, Bregman, cut, variable, vec
from verify.numeric.enclosures import Enclosures
from verify.numeric.floats import Floats
from verify.terms.build import repeat
from verify.terms.term import term


class Drawn:
    """A random instance at moderate values."""

    def __init__(self, claim, shape, seed, family=0):
        self.instance, rng = (
            claim.families[family].instance(claim, shape),
            np.random.default_rng(seed),
        )
        self.point = {}
        for x, knob in self.instance.knobs.items():
            values = (Fraction(int(n), 1 if knob.whole else 8) for n in rng.integers(-12, 13, 999))
            self.point[x] = next(value for value in values if value in knob)
        self.ev = self.instance.evaluator(Floats, [self.point], trusting=True)

    def __call__(self, t):
        value = self.ev(t)
        return np.array([v.mid[0] for v in value]) if isinstance(value, tuple) else value.mid[0]


def exact(point):
    return vec(*map(Fraction, point))


@pytest.mark.parametrize("shape", GEOMETRIES, ids=str)
@pytest.mark.parametrize("seed", range(2))
def test_a_proximal_point_is_what_a_general_solver_finds(shape, seed):
    at, g, x = Drawn(lipschitz_prox.lipschitz_prox, shape, seed), lipschitz_prox.g, lipschitz_prox.x
    probes = np.array([at(t) for t in at.instance.definitions[Bregman.X].args[1:]])
    limits = {"bounds": [(probes.min(), probes.max())] * shape["d"], "method": "Powell"}
    if shape["kind"] == "simplex":
        sums = {"type": "eq", "fun": lambda y: y.sum() - 1}
        limits = {"bounds": [(1e-12, 1)] * shape["d"], "constraints": sums, "method": "SLSQP"}
    elif shape["kind"] == "p-norm":
        limits = {"method": "Nelder-Mead"}
    solved = optimize.minimize(
        lambda y: at(g.objective(x)(exact(y))), probes[0], tol=1e-12, **limits
    )
    assert at(g.prox(x)) == pytest.approx(solved.x, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_an_empirical_proximal_point_is_what_a_general_solver_finds(seed):
    at, risk, y = Drawn(stability.prox_error, {"m": 5}, seed), stability.risk, stability.y
    width = float(next(v for x, v in at.point.items() if x.name == "width"))
    for sample in (None, cut(2, repeat(1), repeat(2))):
        objective = risk.objective(y, sample)
        solved = optimize.minimize_scalar(
            lambda s, f=objective: at(f(exact([s]))),
            bounds=(-width, width),
            options={"xatol": 1e-9},
        )
        assert at(risk.prox(y, sample)) == pytest.approx([solved.x], abs=1e-5)


def test_the_envelope_gradient_is_the_slope_of_the_envelope():
    at, g = Drawn(attouch.gradient, {"kind": "entropy", "d": 1}, 0), attouch.g
    centre, step = at(attouch.x)[0], 1e-6
    high, low = (
        at(g.objective(c)(g.prox(c))) for c in (exact([centre + step]), exact([centre - step]))
    )
    assert at(g.envelope_gradient(attouch.x)) == pytest.approx(
        [(high - low) / (2 * step)], rel=1e-5
    )


@pytest.mark.parametrize("seed", range(6))
def test_the_distance_to_a_graph_is_that_to_its_nearest_point(seed):
    at, rhobar = Drawn(attouch.graph, {}, seed), attouch.rhobar
    ev = at.instance.evaluator(Floats, [at.point])
    centres = np.linspace(-40, 40, 400_001)  # Minty: each centre gives one point of the graph
    ev.root.values[variable("c0")] = Floats.rounded(centres)
    points = ev(attouch.H.g.prox(vec(variable("c0"))))[0].mid
    gaps = np.abs(points - at(attouch.x)), np.abs(centres - points - at(attouch.v / rhobar))
    assert at(attouch.H.distance(attouch.x, attouch.v)) == pytest.approx(
        np.max(gaps, 0).min(), abs=2e-3
    )


def listed(outcomes):
    sample = repeat(outcomes[-1])
    for k in reversed(range(1, len(outcomes))):
        sample = cut(k, repeat(outcomes[k - 1]), sample)
    return sample


def weights(at, names):
    raw = [Fraction(1), *(v for x, v in at.point.items() if x.name in names)]
    return [w / sum(raw) for w in raw]


@pytest.mark.parametrize("outcomes", [2, 3])
def test_a_mean_over_counts_is_exactly_the_mean_over_all_samples(outcomes):
    at = Drawn(stability.prox_error, {"m": 3, "outcomes": outcomes}, 4)
    risk, y, chance = stability.risk, stability.y, weights(at, ("weight2", "weight3"))
    total = term(0)
    for sample in product(range(1, outcomes + 1), repeat=3):
        error = Bregman.D(risk.prox(y, listed(sample)), risk.prox(y))
        total += prod(chance[z - 1] for z in sample) * error
    ev = at.instance.evaluator(Enclosures, [at.point])
    gap, size = (float(ev(t).values[0]) for t in (total - stability.error, total))
    assert abs(gap) < 1e-12 < size


def test_the_generating_function_and_its_conjugate_agree_with_enumeration():
    at, f = Drawn(mcdiarmid.tail, {"m": 4}, 2, family=1), mcdiarmid.f
    p = list(map(float, weights(at, ["weight2"])))
    law = [(prod(p[z - 1] for z in s), at(f.g(listed(s)))) for s in product((1, 2), repeat=4)]
    mean = sum(w * g for w, g in law)
    assert at(f.mean) == pytest.approx(mean)
    assert at(mcdiarmid.chance) == pytest.approx(
        sum(w for w, g in law if g - mean >= at(mcdiarmid.t))
    )
    moves = [
        (p[a - 1] * p[b - 1] / 2, e * at(f.omega(1, a, b)))
        for a, b, e in product((1, 2), (1, 2), (1, -1))
    ]
    level = max(move for _, move in moves) / 3
    best = optimize.minimize_scalar(
        lambda s: log(sum(w * exp(s * x) for w, x in moves)) - s * level
    )
    assert at(f.conjugate(term(Fraction(level)))) == pytest.approx(-best.fun)


def test_rademacher_complexities_agree_with_enumeration():
    at, pair = Drawn(contraction.contraction, {"points": 3, "m": 2, "K": 2}, 1), contraction.pair
    F = np.array([[at(pair.F(i, s)) for i in (1, 2)] for s in (1, 2, 3)])
    G = np.array([np.concatenate([at(pair.G(i, s)) for i in (1, 2)]) for s in (1, 2, 3)])
    for rows, complexity in ((F, pair.scalar_complexity), (G, pair.vector_complexity)):
        signs = np.array(list(product((1, -1), repeat=rows.shape[1])))
        assert at(complexity) == pytest.approx((signs @ rows.T).max(1).mean() / rows.shape[1])


CLAIMS = [
    lipschitz_prox.lipschitz_prox,
    attouch.gradient,
    attouch.graph,
    stability.prox_error,
    mcdiarmid.tail,
    contraction.contraction,
]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_nothing_built_in_is_false_anywhere_in_the_range_of_the_knobs(claim):
    rng = np.random.default_rng(0)
    for whole in claim.families:
        for instance in (i for i in whole.instances(claim) if i.shape.get("m", 1) <= 5):
            points = [
                {
                    x: k.exact(float(k.spread(np.array(rng.random()))))
                    for x, k in instance.knobs.items()
                }
                for _ in range(12)
            ]
            ev = instance.evaluator(Floats, points, trusting=True)
            for p in set(claim.assumptions) & instance.built_in:
                for k in np.flatnonzero(~ev.truth(p).possible):
                    exact = instance.evaluator(Enclosures, [points[k]], True)
                    assert exact.truth(p).possible.all()
