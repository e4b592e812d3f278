"""Claims about sums, products, recursions, series and integrals need no written proof."""

import pytest

from verify.prove.derive import derive
from verify.text.claims import claim_from_text

N = ["n integer", "n >= 1"]
DESCENT = [
    "a, g sequences",
    "h > 0",
    "a(k) >= 0 for all k",
    "a(k+1) <= a(k) - h*g(k) for all k",
    *N,
]
# Each is true as it stands, and false with 0.99 for C.
SHARP = [
    ("sum(1/k, k=1..3) <= C*11/6", []),
    ("sum(k, k=1..n) = C*n*(n + 1)/2", N),
    ("sum(1/k^2, k=1..n) <= C*1.65", N),
    ("sum(1/k, k=n+1..2*n) <= C*log(2)", N),
    (
        "sum(b(k)/sqrt(sum(b(j), j=1..k)), k=1..n) <= C*2*sqrt(sum(b(k), k=1..n))",
        ["b sequence", "b(k) >= 0 for k >= 1", "b(1) > 0", *N],
    ),
    (
        "prod(1 + a(k), k=1..n) <= C*exp(sum(a(k), k=1..n))",
        ["a sequence", "a(k) >= 0 for k = 1..n", *N],
    ),
    ("min(g(k), k=0..n-1) <= C*a(0)/(h*n)", DESCENT),
    ("u(n) <= C*2^n", ["u sequence", "u(k) <= 1 + sum(u(j), j=0..k-1) for all k", *N]),
    ("sum(k*q^k, k=1..inf) <= C*q/(1 - q)^2", ["0 < q < 1"]),
    ("integral(exp(-x^2/2), x=t..inf) <= C*exp(-t^2/2)/t", ["t > 0"]),
    ("integral(x^(-p), x=1..inf) = C/(p - 1)", ["p > 1"]),
]


@pytest.mark.parametrize(("claim", "where"), SHARP)
def test_a_sharp_bound_is_proved(claim, where):
    argument = derive(claim_from_text(claim.replace("C", "1"), where))
    assert argument.proves, argument.obstacle


@pytest.mark.parametrize(("claim", "where"), [*SHARP[:2], *SHARP[-3:]])
def test_a_smaller_bound_is_not(claim, where):
    assert not derive(claim_from_text(claim.replace("C", "0.99"), where)).proves


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        ("sum(1/sqrt(k), k=1..n) <= 2*sqrt(n)", True),
        ("sum(1/sqrt(k), k=1..n) < 2*sqrt(n)", False),
        ("c*sum(1/(c*k), k=1..n) + 1 >= c/c", False),
    ],
)
def test_a_sum_of_quotients_may_be_empty(claim, true):
    assert derive(claim_from_text(claim, ["n integer", "n >= 0"])).proves is true


def test_a_series_that_diverges_is_not_bounded_below():
    assert not derive(claim_from_text("sum(1/k, k=1..inf) >= 1")).proves


def test_the_proof_says_that_it_is_an_induction_with_a_stronger_claim():
    argument = derive(claim_from_text("prod((2*k - 1)/(2*k), k=1..n) <= 1/sqrt(3*n)", N))
    reasons = [line.why for line in argument.derivation.lines.values()]
    assert "by induction on n, with a stronger claim" in reasons


def test_the_reason_names_the_missing_case():
    where = ["a sequence", "a(k+1) <= a(k) for all k", *N]
    assert "lacks the first case" in derive(claim_from_text("a(n) <= 1", where)).obstacle
