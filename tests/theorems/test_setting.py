"""Sections 2 and 3, the sine example and Claims 1 to 3: verdicts, ratios and tacit hypotheses."""

from dataclasses import replace

import pytest

from theorems.davis_drusvyatskiy import (
    attouch_sine,
    composite,
    envelope,
    polynomial_growth,
    regression,
)
from verify import Options, audit, dot, sqrt
from verify.prove.derive import derive
from verify.text.expression import with_bound

QUICK = Options(effort="quick", seed=1)
RATIOS = [
    (regression.weak_convexity, 1 / 2),
    (regression.improved, 1),
    (regression.empirical, 1 / 2),
    (regression.subgradients, 1),
    (regression.length, 1),
    (envelope.subgradient, 1),
    (envelope.remainder, 1),
    (envelope.stationarity, 1),
    (polynomial_growth.lipschitz, 7**-0.5),
    (composite.weak_convexity, 1),
    (composite.corrected, 1),
    (attouch_sine.sine, 1 / 8),
]


def ids(value):
    return getattr(value, "id", None)


@pytest.mark.parametrize(("claim", "ratio"), RATIOS, ids=ids)
def test_the_proof_and_the_search_meet_at_the_worst_ratio(claim, ratio):
    found = audit(claim, QUICK)
    assert found["verdict"] == "proved"
    assert [float(found["ratio"][end]) for end in ("low", "high")] == pytest.approx([ratio] * 2)


@pytest.mark.parametrize(
    ("claim", "name"),
    [
        (regression.subgradients, "inside"),
        (regression.subgradients, "independence"),
        (envelope.stationarity, "inside"),
        (envelope.subgradient, "weak_convexity"),
        (composite.weak_convexity, "convexity"),
    ],
    ids=ids,
)
def test_the_hypothesis_is_needed(claim, name):
    assert audit(claim.without(name), QUICK)["verdict"] == "refuted"


def test_the_printed_growth_constant_fails_even_without_constant_terms():
    assert "from_one" in composite.as_printed.hypotheses
    assert audit(composite.as_printed, QUICK)["verdict"] == "refuted"


def test_the_likely_original_of_the_growth_constant_is_true():
    meant = sqrt(2) * composite.corrected.bound
    assert derive(replace(composite.corrected, printed=meant)).proves


def test_two_sevenths_of_the_printed_modulus_is_reached_under_growth():
    found = audit(composite.relative, QUICK)
    assert (found["verdict"], float(found["ratio"]["low"])) == ("supported", pytest.approx(2 / 7))


def test_the_gradient_formula_stands_and_is_not_among_its_own_hypotheses():
    assert audit(envelope.gradient, QUICK)["verdict"] == "supported"
    assert envelope.g.envelope_gradient not in envelope.gradient.symbols


def test_the_gradient_formula_needs_the_hessian():
    plain = envelope.rhobar * dot(envelope.x - envelope.px, envelope.u)
    wrong = replace(envelope.gradient, printed=plain, also=[])
    assert audit(wrong, QUICK)["verdict"] == "refuted"


def test_the_limit_gives_no_smaller_modulus_than_is_true():
    smaller = with_bound(envelope.subgradient, "printed - 1/1000")
    assert not derive(smaller).proves


def test_the_gradient_of_the_envelope_rests_on_the_envelope_theorem_and_its_conditions():
    assert derive(envelope.stationarity).derivation.trusts == {"envelope_theorem"}
    for name in ("legendre", "twice_differentiable"):
        assert not derive(envelope.stationarity.without(name)).proves
