"""Appendix A, Theorem 5.2 and Corollary 5.3: verdicts, ratios, and the families' arithmetic."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from theorems.davis_drusvyatskiy import (
    deviation,
    glm_subgradients,
    glm_values,
    linear_class,
    symmetrisation,
)
from verify import E, Family, Finite, Law, eq, family, indicator, lam, variables, vec
from verify.kernel.verdict import ceiling
from verify.numeric.floats import Floats
from verify.options import EFFORTS
from verify.prove.derive import derive
from verify.results.judging import judge
from verify.search.attack import attack
from verify.terms.build import repeat

CHANCES = [
    deviation.deviation,
    glm_values.values,
    glm_subgradients.corrected,
    glm_subgradients.graph,
]


def each(claims):
    return pytest.mark.parametrize("claim", claims, ids=lambda claim: claim.id)


def simplest(claim):
    (first,) = claim.families
    return replace(claim, families=[Family(first.name, first.build, first.shapes[:1])])


def judged(claim, seed=1):
    argument = derive(claim)
    found = attack(claim, seed, EFFORTS["quick"], ceiling(argument), argument.proves)
    return judge(argument, found.witnesses)


def floats(claim, shape, knobs):
    """Evaluates terms on one instance of the claim's family."""
    instance = claim.families[0].instance(claim, shape)
    point = {x: Fraction(knobs[x.name]) for x in instance.knobs}
    return lambda t: instance.evaluator(Floats, [point])(t).floats().item()


@each(CHANCES)
def test_a_chance_of_failure_is_proved_and_tried_where_the_bound_says_something(claim):
    assert derive(claim).proves
    assert attack(simplest(claim), 1, EFFORTS["quick"], 1, True).informative is not None


@each([symmetrisation.symmetrisation, linear_class.improved])
def test_the_constant_is_best(claim):
    found = judged(claim)
    assert (found.verdict, found.high) == ("proved", 1)
    assert found.low > 1 - Fraction(1, 10**9)


def test_indicators_of_five_points_bring_symmetrisation_to_four_fifths():
    G, (n, z) = symmetrisation.G, variables("n z", "int")

    @family()
    def indicators(instance):
        instance.define(G.g, lam(n, z, instance.positive("height") * indicator(eq(n, z))))
        instance.define(G.T, Finite(*range(1, 6)))
        instance.define(G.P, Law([1] * 5, range(1, 6)))
        instance.define(G.m, 1)

    left = G.opposite.excess(symmetrisation.S)
    claim = symmetrisation.symmetrisation
    turned = replace(claim, left=E(symmetrisation.S, G.samples, left), proof=None)
    assert judged(replace(turned, families=[indicators])).low == Fraction(4, 5)


def test_lemma_a3_as_it_reads_is_loose_by_the_root_of_m():
    (ball,) = linear_class.linear.families
    pairs = Family(ball.name, ball.build, [{"size": 2, "d": 2}])
    found = judged(replace(linear_class.linear, families=[pairs]))
    assert found.verdict == "proved"
    assert float(found.low) == pytest.approx(2**-0.5, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_the_printed_bound_on_gradients_is_refuted(seed):
    assert judged(glm_subgradients.gradient, seed).verdict == "refuted"


@each(CHANCES)
def test_a_negative_level_breaks_the_bound(claim):
    assert judged(simplest(claim).without("level")).verdict == "refuted"


def test_the_complexity_takes_its_constant_from_lemma_a3(monkeypatch):
    cited = linear_class.improved
    weak = replace(cited, proof=lambda p: p.show(cited.left <= 2 * cited.bound, cited.proof(p)))
    monkeypatch.setattr(linear_class, "improved", replace(weak, printed=2 * cited.bound))
    argument = derive(replace(glm_values.complexity))
    assert (argument.proves, ceiling(argument)) == (False, 2)


def test_the_ball_family_has_the_complexity_of_the_whole_ball():
    points = np.array([[1, 2], [-3, 1]])
    knobs = {f"z{n + 1}_{c + 1}": int(points[n, c]) for n in range(2) for c in range(2)}
    lengths = [np.linalg.norm(np.array(signs) @ points) for signs in product((1, -1), repeat=2)]
    value = floats(linear_class.improved, {"size": 2, "d": 2}, knobs)
    assert value(linear_class.complexity) == pytest.approx(np.mean(lengths) / 2)


def test_the_proximal_points_of_a_kinked_model_minimise_its_risks():
    knobs = {"width": 2, "knee": "1/4", "rho": 1, "gap": 1, "curvature": "-1/2", "weight2": 3}
    knobs |= {"tilt1": 1, "tilt2": "-1/3", "kink1": "1/5", "kink2": "1/10", "share": 0, "centre": 0}
    value, pair = floats(glm_subgradients.corrected, {"m": 2}, knobs), glm_subgradients.pair
    x = np.linspace(-2, 2, 400_001)
    first, second = 2 * (abs(x - 0.5) / 5 - x), 2 * (abs(x - 0.5) / 10 + x / 3)
    rest, centre = -(x**2) / 4 + (x - 0.25) ** 2, vec(Fraction(1, 4))
    population, sample = x[np.argmin((first + 3 * second) / 4 + rest)], x[np.argmin(first + rest)]
    assert value(pair.prox(centre)[1]) == pytest.approx(population, abs=1e-4)
    assert value(pair.prox_S(repeat(1), centre)[1]) == pytest.approx(sample, abs=1e-4)
