from dataclasses import replace
from fractions import Fraction
from functools import cache

import mpmath
import pytest

from theorems.davis_drusvyatskiy import contraction
from theorems.foster_sekhari_sridharan import (
    chain_rule,
    dominance,
    excess_risk,
    gradients,
    links,
    lipschitz_fields,
    margin_rate,
    normed_complexity,
    relu_lower_bound,
    robust_regression,
    sample_complexity,
    soft_margin,
)
from verify import Options, audit, substitute
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.prove.derive import derive
from verify.terms.term import term

QUICK = Options(effort="quick")


@cache
def found(claim):
    return audit(claim, QUICK)


def value(t, **values):
    symbols = {x: term(Fraction(values[x.name])) for x in t.free}
    return float(Evaluator(Floats, {}, {})(substitute(t, symbols)).mid.item())


@pytest.mark.parametrize(
    "claim",
    [
        dominance.sparse,
        dominance.corrected_low_dim,
        dominance.corrected_sparse,
        links.tukey_corrected,
        normed_complexity.lemma,
        lipschitz_fields.mean,
        lipschitz_fields.tail,
        gradients.lipschitz,
        gradients.uniform,
        gradients.uniform_robust,
        excess_risk.smooth,
        excess_risk.smooth_robust,
        excess_risk.low_dim,
        excess_risk.sparse,
        sample_complexity.samples_needed,
        sample_complexity.comparison,
        robust_regression.reduction,
        soft_margin.soft_margin,
        margin_rate.rate,
    ],
    ids=lambda claim: claim.id,
)
def test_the_checker_proves(claim):
    assert derive(claim).proves


@pytest.mark.parametrize(
    ("claim", "ratio"),
    [
        (dominance.smooth, 1),
        (dominance.low_dim, 1),
        (dominance.corrected, 1),
        (links.logistic, 1 / 4),
        (chain_rule.corrected, 2**-0.5),
        (relu_lower_bound.as_read, 1),
    ],
    ids=lambda x: getattr(x, "id", ""),
)
def test_the_worst_ratio_is_found(claim, ratio):
    assert found(claim)["verdict"] == "proved"
    assert float(found(claim)["ratio"]["low"]) == pytest.approx(ratio, rel=1e-3)


@pytest.mark.parametrize(
    "claim",
    [
        robust_regression.gradient_dominance,
        robust_regression.excess_risk,
        links.tukey,
        chain_rule.as_read,
    ],
    ids=lambda claim: claim.id,
)
def test_a_false_statement_is_refuted(claim):
    assert found(claim)["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        (gradients.lipschitz, "absolute"),
        (normed_complexity.lemma, "bounded"),
        (dominance.smooth, "lower"),
        (dominance.corrected, "upper"),
    ],
    ids=lambda x: getattr(x, "id", x),
)
def test_a_hypothesis_is_needed(claim, name):
    assert audit(claim.without(name), QUICK)["verdict"] == "refuted"


def test_the_dimension_dependent_bound_withstands_small_cases():
    assert found(relu_lower_bound.improved)["verdict"] == "supported"


def test_a_weaker_contraction_moves_the_derived_constants(monkeypatch):
    old = contraction.contraction
    monkeypatch.setattr(contraction, "contraction", replace(old, printed=2 * old.bound, proof=None))
    for claim in (chain_rule.corrected, lipschitz_fields.mean):
        assert derive(replace(claim)).derivation.factor is term(2)


def test_the_derivatives_are_those_of_the_logistic_link_and_of_tukeys_loss():
    def link(s):
        return 1 / (1 + mpmath.exp(-s))

    def tukey(s):
        return 1 - (1 - (s / 2) ** 2) ** 3

    pairs = (link, (links.slope, links.curvature)), (tukey, (links.influence, links.bending))
    for f, derivatives in pairs:
        for order, derivative in enumerate(derivatives, 1):
            expected = float(mpmath.diff(f, 0.75, order))
            assert value(derivative, s=0.75, t0=2) == pytest.approx(expected)


def test_the_rate_is_the_posters_bound_for_a_root_margin():
    n, gamma, delta = 2**12, 1 / 81, 1 / 4
    printed = (4 * gamma) ** 0.25 + mpmath.sqrt(mpmath.log(1 / delta) / n) / gamma
    printed += 1 / (gamma**0.5 * n**0.25)
    ours = value(margin_rate.poster(margin_rate.g), g=Fraction(1, 3), r=2, delta=delta)
    assert ours == pytest.approx(float(printed))
