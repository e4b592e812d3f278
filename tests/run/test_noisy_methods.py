"""Stochastic gradients at a fixed horizon. On f(x) = x²/4 with steps of 1/2 and noise ±1, each
step takes the mean squared distance from d to 9d/16 + 1/4, and nothing in the class is worse."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from random import Random

import pytest

from verify import check
from verify.kernel.witness import Witness, admission
from verify.search.gram.attack import trial
from verify.terms.build import vec
from verify.terms.term import term
from verify.terms.trees import SETTLED
from verify.text.claims import claim_from_text

START = ["xs vector", "x sequence of vectors", "norm(x(0) - xs) <= 1", "xs minimizes f"]
START += ["f (1/2)-strongly convex, 1-smooth", "w random sequence of vectors"]
UNBIASED, STEP = (
    "E[w(k) | past] = 0 for k >= 0",
    "x(k+1) = x(k) - (grad f(x(k)) + w(k))/2 for k >= 0",
)
SMALL = "E[norm(w(k))^2 | past] <= 1 for k >= 0"
NOISE = [*START, UNBIASED, SMALL, STEP]
ORACLE = [*START, "E[w(k) | past] = grad f(x(k)) for k >= 0", "x(k+1) = x(k) - w(k)/2 for k >= 0"]
ORACLE += ["E[norm(w(k) - grad f(x(k)))^2] <= 1 for k >= 0"]
DISTANCE, WORST = "E[norm(x(2) - xs)^2]", Fraction(9, 16) * Fraction(13, 16) + Fraction(1, 4)


def test_the_worst_case_gets_its_closed_form():
    found = check("E[norm(x(1) - xs)^2] <= C", NOISE, sharpen="C", effort="quick")
    assert found.finding["constant"]["exact"] == "13/16"


def test_a_cut_is_refuted_on_a_tree_with_a_script():
    found = check(f"{DISTANCE} <= (1 - 1e-9)*{WORST}", ORACLE, effort="quick").finding
    assert "4 equally likely" in found["counterexample"]["words"]
    script = found["counterexample"]["script"]
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0 and "violated" in ran.stdout, ran.stderr


def test_noise_that_may_follow_the_past_is_worse():
    """With mean 0 alone, the second noise may repeat the first."""
    where = [*START, "E[w(k)] = 0 for k = 0..1", "E[norm(w(k))^2] <= 1 for k = 0..1", STEP]
    claim = claim_from_text(f"{DISTANCE} <= {WORST}", where)
    assert trial(claim, {}, claim.conclusion).excess > 0.1


@pytest.fixture(scope="module")
def on_a_tree():
    claim = claim_from_text(f"{DISTANCE} <= 1/2", NOISE)
    return claim, trial(claim, {}, claim.conclusion).counterexample()


def changed(witness, values):
    definitions = witness.instance.definitions | values
    return Witness(replace(witness.instance, definitions=definitions), {})


def test_a_tree_with_any_term_moved_is_no_instance(on_a_tree):
    claim, witness = on_a_tree
    terms = [t for t in witness.instance.definitions if str(t).startswith(("w_", "x_"))]
    assert admission(claim, witness) and len(terms) == 4 * 5
    for t in Random(0).sample(terms, 6):
        moved = witness.instance.definitions[t] + vec(Fraction(1, 1000))
        assert not admission(claim, changed(witness, {t: moved}))


def test_a_tree_is_not_settled_before_its_last_fork(on_a_tree):
    claim, witness = on_a_tree
    assert not admission(claim, changed(witness, {SETTLED: term(1)}))


@pytest.mark.parametrize(
    "condition",
    [
        "E[norm(w(k))^2 | past] >= 1/100 for k >= 0",
        "E[norm(w(k))^2] <= 4 - k for k >= 0",
        "E[norm(w(k))^2] <= 1 + 0/(k - 5) for k >= 0",
        "w iid",
        "E[w(k+1) | w(0)] = w(0) for k >= 0",
    ],
)
def test_a_tree_does_not_meet_what_fails_later(on_a_tree, condition):
    claim = claim_from_text(f"{DISTANCE} <= 1/2", [*NOISE, condition])
    assert not admission(claim, on_a_tree[1])
