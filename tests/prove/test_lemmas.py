"""Lemmas of appendices are proved with their own constant, and not with a better one."""

import os

import pytest

from verify.prove.derive import derive
from verify.text.claims import claim_from_text

N, XY = ["n integer", "n >= 1"], ["x, y vectors"]
PD, SIMPLEX = ["A pd", "B pd"], ["p, q in simplex", "q > 0"]
STEPS = ["x, g sequences of vectors", "u vector", "x(k+1) = x(k) - g(k) for k >= 1", *N]
SLOWING = ["D, h sequences", "0 <= D(k) <= R for k >= 1", "0 < h(k+1) <= h(k) for k >= 0", *N]
FAIR = ["X random sequence", "X martingale differences", "X(k) <= 1 for all k", "0 < h < 1", *N]
GROWTH = "E[exp(r*X)] <= exp(r^2/2) or abs(r) > 1 for all r"
# Each is true with 1 for C, and false with 0.4. The first few are quick.
LEMMAS = [
    ("norm(x + y)^2 <= C*((1 + c)*norm(x)^2 + (1 + 1/c)*norm(y)^2)", [*XY, "c > 0"]),
    ("norm(E[X]) <= C*E[norm(X)]", ["X random vector"]),
    ("abs(max(x) - max(y)) <= C*norm(x - y, inf)", XY),
    ("<x, B*x> <= C*<x, A*x>*det(B)/det(A)", [*PD, "A <= B", "x vector"]),
    ("P[X >= t] <= C*exp(-min(t^2, t)/2)", ["X random", "t > 0", "r real", GROWTH]),
    ("KL(p, q) <= C*log(1/min(q))", SIMPLEX),
    ("sum((D(k) - D(k+1))/h(k), k=1..n) <= C*R/h(n)", SLOWING),
    ("2*sum(<g(k), x(k) - u>, k=1..n) <= C*norm(x(1) - u)^2 + sum(norm(g(k))^2, k=1..n)", STEPS),
    ("prod(1 - 1/(2*k), k=1..n) <= C/sqrt(pi*n)", N),
    (
        "sum(q^k*r(k), k=0..inf) <= C/(1 - q)",
        ["r sequence", "0 <= r(k) <= 1 for all k", "0 < q < 1"],
    ),
    ("norm(x/norm(x) - y/norm(y)) <= 2*C*norm(x - y)/norm(x)", [*XY, "norm(x) > 0", "norm(y) > 0"]),
    ("<x, y> <= C*norm(x, p)*norm(y, q)", [*XY, "p > 1", "q > 1", "1/p + 1/q = 1"]),
    ("norm(x + y, p) <= C*(norm(x, p) + norm(y, p))", [*XY, "p >= 1"]),
    ("exp(-KL(p, q))/2 <= C*(1 - TV(p, q))", SIMPLEX),
    ("logdet(A) - logdet(B) <= C*trace(inv(B)*(A - B))", PD),
    ("norm(A*B, fro) <= C*norm(A, 2)*norm(B, fro)", ["A matrix", "B matrix"]),
    ("P[Z >= t] <= C*exp(-t^2/2)/2", ["Z random", "Z ~ Normal(0, 1)", "t >= 0"]),
    ("P[sum(X(k), k=1..n) > sum(E[X(k)^2 | past], k=1..n) + C^3*log(1/h)] <= h", FAIR),
]
CHOSEN = LEMMAS if os.environ.get("EVERY_CLAIM") else LEMMAS[:7]


def proves(claim, where, constant):
    return derive(claim_from_text(claim.replace("C", constant), where))


@pytest.mark.parametrize(("claim", "where"), CHOSEN)
def test_a_lemma_is_proved(claim, where):
    argument = proves(claim, where, "1")
    assert argument.proves, argument.obstacle


@pytest.mark.parametrize(("claim", "where"), CHOSEN if CHOSEN is LEMMAS else LEMMAS[:4])
def test_a_better_constant_is_not(claim, where):
    assert not proves(claim, where, "0.4").proves


@pytest.mark.parametrize(
    ("claim", "where", "words"),
    [
        ("norm(x + y)^2 <= (1 + c)*norm(x)^2", [*XY, "c > 0"], "Cauchy and Schwarz"),
        ("E[X^3] <= E[X^2]", ["X random"], "at each outcome"),
        ("sum(1/k, k=1..inf) >= 1", [], "convergence"),
    ],
)
def test_the_reason_comes_from_the_prover_that_suits_the_claim(claim, where, words):
    assert words in derive(claim_from_text(claim, where)).obstacle
