"""Theorems 4.4 and 4.5, the l1 geometry and the rates of Section 4."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from theorems.davis_drusvyatskiy import (
    concentration,
    cumulants,
    graphs,
    l1_geometry,
    l1_rates,
    l2_rates,
    lipschitz_prox,
)
from verify import Options, Range, Reals, audit, exp, substitute, variable, variables, vec
from verify.kernel.algebra import is_zero
from verify.kernel.rejection import Rejected
from verify.kernel.witness import Witness, read
from verify.library.convex.nets import union
from verify.library.scalars import always
from verify.numeric.floats import Floats
from verify.prove.derive import derive
from verify.prove.proof import Proof

QUICK = Options(effort="quick")
TAILS = ("subgaussian", "bounded", "subexponential")


def each(claims):
    return pytest.mark.parametrize("claim", claims, ids=lambda claim: claim.id)


def witness(claim, shape=0, **knobs):
    """An instance of the claim's family. A knob that is not named is 1."""
    instance = list(claim.families[0].instances(claim))[shape]
    assert knobs.keys() <= {x.name for x in instance.knobs}
    return Witness(instance, {x: Fraction(knobs.get(x.name, 1)) for x in instance.knobs})


def value(at, t):
    return float(at.instance.evaluator(Floats, [at.point])(t).mid.item())


@each(
    [
        concentration.prox,
        concentration.gradient,
        graphs.corrected,
        l1_geometry.convexity_corrected,
        l1_geometry.holder_corrected,
        *(getattr(module, tail) for module in (cumulants, l2_rates, l1_rates) for tail in TAILS),
    ]
)
def test_the_true_statements_are_proved(claim):
    assert derive(claim).proves


@each([graphs.printed, l1_geometry.convexity, l1_geometry.holder])
def test_a_cold_search_refutes_the_false_statements(claim):
    assert audit(claim, QUICK)["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        (concentration.prox, "slack"),
        (concentration.prox, "positive_step"),
        (concentration.gradient, "slack"),
        (concentration.gradient, "gap"),
        (graphs.corrected, "slack"),
        (l1_rates.bounded, "gap"),
        (l2_rates.bounded, "gap"),
    ],
)
def test_each_tacit_hypothesis_is_needed(claim, name):
    assert claim.hypotheses[name].tacit
    assert audit(replace(claim.without(name), proof=None), QUICK)["verdict"] == "refuted"


def test_the_results_rest_on_what_the_paper_says():
    used = {"stability.replace_one", "stability.prox_error", "mcdiarmid.mgf", "concentration.drift"}
    assert derive(concentration.any_rate).cited.keys() == used
    assert "lipschitz_prox" in derive(concentration.drift).cited
    assert "l1_geometry.holder.corrected" in derive(l1_rates.bounded).cited


def test_a_weaker_lemma_4_3_moves_the_bounds_of_theorem_4_4(monkeypatch):
    def weaker(p):
        fact = lipschitz_prox.proof(p)
        left, bound = fact.says.args
        return p.show(left <= 2 * bound, fact, p.prove(bound >= 0))

    lemma = replace(lipschitz_prox.lipschitz_prox, proof=weaker)
    before = derive(concentration.drift).derivation.bound
    monkeypatch.setattr(lipschitz_prox, "lipschitz_prox", lemma)
    for name in ("drift", "any_rate"):
        monkeypatch.setattr(concentration, name, replace(getattr(concentration, name)))
    assert is_zero(derive(concentration.drift).derivation.bound - 2 * before)

    main = derive(replace(concentration.prox))
    assert "conclusion" not in main.derivation.goals
    at = witness(concentration.prox, 2, excess=2, point2_=2, point3_="11/10")
    assert value(at, main.derivation.bound) > value(at, concentration.prox.bound) > 0


def test_too_small_a_constant_is_not_proved(monkeypatch):
    monkeypatch.setattr(l2_rates, "K", 11)  # the proof needs sqrt(4² + 8² + 7²), or 11.36
    argument = derive(l2_rates.euclidean_rate(l2_rates.rates.TAILS[0]))
    assert argument.derivation.bound is not None and not argument.proves


def test_the_chance_and_its_bound_match_a_computation_by_hand():
    # One draw of a tilt that is 0, or rarely 1. The error is 9/10 of L at the rare outcome, and
    # sigma is L / sqrt(10). So the radius 2 (sigma + s) is exceeded there, as s = sigma / 4.
    knobs = {"weight2": "1/9", "tilt1": 0, "noise": "1/100", "aim": 0, "excess": "1/4"}
    at = witness(concentration.prox, **knobs)
    rates = np.linspace(0, 2, 200_001)
    conjugate = (rates / 4 / math.sqrt(10) - np.log(0.9 + 0.1 * np.cosh(rates))).max()
    assert value(at, concentration.prox.left) == pytest.approx(0.1)
    assert value(at, concentration.prox.bound) == pytest.approx(math.exp(-conjugate))


def test_the_graphs_stay_apart_where_phi_is_fifty_times_the_square():
    # f(x, z) = -z x / 100 with z = 1 or -1, rho = 0, rhobar = 1 and r = 1/10^4: the graphs are
    # level lines 1/100 apart, while the radius is (2 (1 + 1/2) + 2) / 10^4.
    at = witness(graphs.printed, place=0, root=10, noise="1/10000", excess="1/2", reach="1/100")
    sample = variable("S", "sample point")
    assert value(at, graphs.tolerance(concentration.Bregman)) == pytest.approx(5e-4, rel=1e-3)
    farther = graphs.Sup(sample, graphs.samples, graphs.strays(concentration.Bregman)[1])
    assert value(at, farther) == pytest.approx(0.01)
    assert read(graphs.printed, at).broken is not None


@pytest.mark.parametrize("place", [-1, Fraction(1, 3)])
def test_the_even_net_serves_each_point_by_its_nearest_centre(place):
    at = witness(graphs.corrected, 1, place=place, reach="1/7")
    net, start = concentration.net, float(place) - value(at, graphs.reach)
    cell = value(at, graphs.reach) / 2
    for share in np.linspace(0.01, 3.99, 8):
        point = vec(Fraction(start + share * cell))
        assert value(at, net.centre(point)[1]) == pytest.approx(start + (int(share) + 0.5) * cell)
    assert value(at, graphs.delta) == pytest.approx(cell / 2)


def test_the_holder_bound_fails_by_the_known_figures():
    at = witness(l1_geometry.holder, d=100, scale=16, x_=0)
    sides = [value(at, side) for side in l1_geometry.holder.conclusion.args]
    assert sides == pytest.approx([73.68, 71.39], abs=0.01)


def test_the_corrected_holder_bound_has_a_quarter_at_worst_and_three_quarters_by_proof():
    ratio = audit(l1_geometry.holder_corrected, QUICK)["ratio"]
    assert [float(ratio["low"]), float(ratio["high"])] == pytest.approx([0.25, 0.75], abs=0.01)


def test_the_l1_mirror_has_the_divergence_of_numerical_differentiation():
    x, y, p = np.array([0.5, -0.25, 1.0]), np.array([-0.75, 0.125, 0.5]), 1 + 1 / math.log(7)
    knobs = {f"{name}_{k + 1}": t for name, v in (("x", x), ("y", y)) for k, t in enumerate(v)}
    at = witness(l1_geometry.convexity, 2, d=7, **knobs)

    def phi(v):
        return math.e**2 * np.linalg.norm(v, p) ** 2 / (2 * (p - 1))

    slope = (phi(y + 1e-6 * (x - y)) - phi(y - 1e-6 * (x - y))) / 2e-6
    assert value(at, l1_geometry.convexity.bound) == pytest.approx(phi(x) - phi(y) - slope)


def test_an_elementary_inequality_is_refused_if_false_or_used_out_of_its_range():
    p, (a, t) = Proof({}, [], None), variables("a t")
    with pytest.raises(Rejected):
        always(p, [a], exp(a) <= 1 + 2 * a, a >= 0)
    rises = always(p, [a], exp(a) >= 1, a >= 0)
    assert rises(t**2).says is substitute(exp(a) >= 1, {a: t**2})
    with pytest.raises(Rejected):
        rises(t)


def test_the_union_bound_is_refused_where_the_rare_events_do_not_cover():
    k, N = variables("k N", "int")
    z, P, f = variable("z", "point"), variable("P", "law point"), concentration.function("f")
    chance = concentration.Pr(z, P, f(k, z) >= 1)
    each = concentration.forall(k, Range(1, N), chance <= variable("q"))
    p = Proof({}, [N >= 1, each], None)
    p.fix({z: P, k: Range(1, N), variable("t"): Reals})
    rare = p.at(p.prove(each), k)

    def bound(level):
        event = f(1, z) > level
        return union(p, z, event, k, rare, lambda no: p.show(f(1, z) <= level, no(N - N + 1)))

    assert bound(1).says.args[1] is N * variable("q")
    with pytest.raises(Rejected):
        bound(0)
