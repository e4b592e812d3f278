"""Theorem 5.4: both forms are proved, a false form is refuted, and the family is right."""

from dataclasses import replace

import pytest

from theorems.davis_drusvyatskiy import landscape
from verify import Pr
from verify.options import EFFORTS
from verify.prove.derive import derive
from verify.results.judging import judge
from verify.search.attack import attack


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
