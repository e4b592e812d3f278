"""Theorem 5.4: both forms are proved, a false form is refuted, and the family is right."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from theorems.davis_drusvyatskiy import landscape, landscape_setting
from verify import Pr, vec
from verify.kernel.verdict import judge
from verify.numeric.floats import Floats
from verify.options import EFFORTS
from verify.prove.derive import derive
from verify.search.attack import attack
from verify.terms.build import cut, repeat


@pytest.mark.parametrize("claim", [landscape.improved, landscape.landscape], ids=lambda c: c.id)
def test_the_theorem_is_proved(claim):
    assert derive(claim).proves


def test_it_rests_on_the_corollary_and_on_the_three_claims():
    cited = derive(landscape.improved).cited
    assert {"glm.graph", "regression.weak_convexity.improved"} <= cited.keys()
    assert "regression.subgradients" in cited["regression.subgradients.length"].cited


def test_nearly_stationary_points_need_not_be_the_truth_itself():
    left = Pr(landscape.S, landscape.G.samples, landscape.failure(0))
    claim = replace(landscape.improved, left=left, proof=None)
    assert judge(derive(claim), attack(claim, 1, EFFORTS["quick"]).witnesses).verdict == "refuted"


@pytest.mark.parametrize("centre", [-9, 0, 1, 2, 3, 4, 9])
def test_the_proximal_point_minimises_a_risk_with_two_kinks(centre):
    instance = landscape.improved.families[0].instance(landscape.improved, {"m": 4})
    knobs = {"gain": 2, "z": 1, "truth": 1, "offset": 1, "corrupt": "1/4", "margin": 2, "place": 0}
    knobs |= {"share": "1/100", "room": "1/2"}
    evaluate = instance.evaluator(Floats, [{x: Fraction(knobs[x.name]) for x in instance.knobs}])
    weight = evaluate(landscape.rhobar).floats().item()
    centre = 1 + Fraction(centre - 2, 2) / Fraction(weight)
    x = np.linspace(-3, 3, 600_001)
    risk = 2 * (abs(x - 1) + 3 * abs(x - 2)) / 4
    best = x[np.argmin(risk + weight / 2 * (x - float(centre)) ** 2)]
    found = landscape_setting.pair.prox_S(cut(1, repeat(1), repeat(2)), vec(centre))
    assert evaluate(found[1]).floats().item() == pytest.approx(best, abs=1e-4)
