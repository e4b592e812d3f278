"""Model-labelled claims, each of which needs one kind of instance that is built for it."""

import os
import subprocess
import sys

import pytest

from verify import BadInput, Options, audit, claim_from_text
from verify.kernel.witness import Witness, admission, read
from verify.numeric.instance import Instance
from verify.options import EFFORTS
from verify.search.attack import attack
from verify.search.domain import undefined
from verify.search.generic import instances
from verify.terms.build import lam, rows, vec
from verify.terms.sequences import recursive
from verify.terms.term import variable

QUICK = EFFORTS["quick"]
TAIL = "X random; X >= 0; X = floor(X)"
RICCATI = "P sequence of matrices; P(k+1) = inv(inv(P(k)) + I) for k >= 0"


def counterexample(text, effort=QUICK):
    claim = claim_from_text(text)
    witness = attack(claim, 0, effort).counterexample
    return bool(witness and (found := read(claim, witness)) and found.broken is not None)


@pytest.mark.parametrize(
    "text",
    [
        "E[max(X(k)^2, k=0..n)] <= E[X(n)^2] where X martingale",
        "E[X(n)] <= E[X(0)] where X submartingale",
        f"E[X] = sum(P[X > k], k=1..inf) where {TAIL}",
        f"trace(P(n)) <= trace(P(0))/(n + 2) where {RICCATI}",
        "det(M(1) + M(2)) <= 2*det(M(1)) + 2*det(M(2)) where M sequence of psd matrices",
        "norm(x(1) + x(2)) <= 1 where x sequence of vectors; norm(x(k)) = 1 for all k",
        "a(1)*b(1) >= 0 where a, b sequences; a(k) >= 0 or b(k) >= 0 for all k",
        "A(3) >= 5 where A, a sequences; A(0) = 0; a(k)^2 = A(k) for k >= 1; "
        "A(k) = A(k-1) + a(k) for k >= 1; a(k) > 0 for all k",
        "a(2) <= 3/2 where a sequence; a(k)^2 = sum(a(j), j=1..k) for k >= 1; a(k) > 0 for all k",
        "x = 0 where A psd; x vector; A*x = 0",
        "a <= sqrt(b*c) where a, b, c > 0; a <= b/t + c*t for all t > 0",
        "c <= 0 where c <= t + 1/1000 for all t > 0",
    ],
)
def test_a_false_claim_is_refuted(text):
    assert counterexample(text)


@pytest.mark.parametrize(
    "text",
    [
        "E[X(n)] <= E[X(0)] where X supermartingale",
        f"E[X] = sum(P[X >= k], k=1..inf) where {TAIL}",
        "b^2 <= 4*c where t^2 + b*t + c >= 0 for all t",
    ],
)
def test_a_true_claim_has_an_instance_and_no_counterexample(text):
    claim = claim_from_text(text)
    found = attack(claim, 0, QUICK.glance())
    assert found.counterexample is None and read(claim, found.worst).broken is None


@pytest.mark.parametrize(("start", "goes_on"), [(1, True), (-1 / 40, False)])
def test_a_recursion_whose_inverse_ceases_to_exist_is_no_instance(start, goes_on):
    """The inverse of P(k) is that of P(0) plus k, so from -1/40 the 40th term does not exist."""
    claim = claim_from_text(f"trace(P(0)) <= 0 where {RICCATI}")
    symbols, k = {x.name: x for x in claim.symbols}, variable("k", "int")
    made, step = Instance("test", {}), claim.assumptions[-1].args[2].args[1].args[1]
    made.define(symbols["d"], 1)
    first = rows(vec(1)) / round(1 / start)
    made.define(symbols["P"], recursive(0, [first], k, lam(k, step)(k - 1)))
    assert bool(admission(claim, Witness(made, {}))) == goes_on


@pytest.mark.parametrize(
    ("said", "met"),
    [("a(k) <= 50 or a(k) >= 50", True), ("a(k) <= 50 or a(k) >= 52", False)],
)
def test_alternatives_are_shown_at_every_index(said, met):
    claim, k = claim_from_text(f"a(0) <= 1 where a sequence; {said}"), variable("k", "int")
    made = Instance("test", {})
    made.define(claim.symbols[0], lam(k, k + 0))
    assert bool(admission(claim, Witness(made, {}))) == met


@pytest.mark.parametrize(
    ("text", "diverges"),
    [
        ("sum(1/k, k=1..inf) <= 100", True),
        ("sum((-1)^k/k, k=1..inf) <= 0", True),
        ("sum(q^k, k=0..inf) <= 1/(1 - q) where q > 0; q != 1", True),
        ("integral(x^p, x=0..1) >= 0 where p >= -1", True),
        ("integral(x^p, x=0..1) >= 0 where p > -1", False),
        ("sum(1/k^p, k=1..inf) >= 0 where p > 1", False),
        ("sum(1/k - 1/(k + 1), k=1..inf) <= 1", False),
    ],
)
def test_a_claim_with_a_divergent_series_is_undefined(text, diverges):
    assert (undefined(claim_from_text(text), 0, QUICK) is not None) == diverges


def test_a_nonnegative_sequence_is_built_with_no_negative_term():
    claim = claim_from_text("a(n) <= 1 where a sequence; a(k) >= 0 for all k")
    made = next(i for i in instances(claim) if i.shape.get("terms") == "geometric")
    assert made.knobs[variable("a_ratio")].low == 0


def test_an_equation_is_solved_for_a_real_number_before_an_integer():
    made = next(instances(claim_from_text("h <= 1 where n integer; n >= 1; h = sqrt(2/n)")))
    assert list(made.knobs) == [variable("n", "int")]


def test_a_sum_to_a_square_is_kept_short():
    claim = claim_from_text("sum(1/k, k=1..n^2) <= n where n >= 1")
    assert max(i.knobs[variable("n", "int")].high for i in instances(claim)) ** 2 <= 20_000


def test_a_divergent_series_is_refused_with_its_place():
    with pytest.raises(BadInput, match=r"at p = 1: it needs sum\(.*\) to converge absolutely"):
        audit(claim_from_text("sum(1/k^p, k=1..inf) >= 1 where p >= 1"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("integral(1/(x - a)^2, x=0..1) >= 0 where a > 0, a != 1", "at a = 1/2"),
        ("integral(abs(tan(x)), x=0..a) >= 0 where a > 0", r"needs cos\(x\) != 0"),
        ("sum(1/(k - a)^2, k=1..inf) >= 0 where a > 3/2", "at a = 2"),
    ],
)
def test_a_pole_inside_an_integral_or_a_series_is_refused(text, words):
    with pytest.raises(BadInput, match=words):
        audit(claim_from_text(text))


@pytest.mark.skipif(not os.environ.get("EVERY_CLAIM"), reason="it takes some seconds")
def test_the_script_for_a_nested_mean_is_short_and_runs():
    text = "E[max(X, Y)] <= 1/2 where X, Y iid; X ~ Uniform(0, 1)"
    script = audit(claim_from_text(text), Options(0, "quick"))["counterexample"]["script"]
    ran = subprocess.run([sys.executable], input=script, text=True, capture_output=True)
    assert len(script) < 200_000 and "violated" in ran.stdout and "0.66666" in ran.stdout
