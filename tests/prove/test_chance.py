"""Textbook bounds are proved, and a slightly stronger copy of each is not."""

import re

import pytest

from verify.prove.derive import derive
from verify.text.claims import claim_from_text

SUM = "sum(X(k), k=1..n)"
WALK = "X random sequence; n integer; n >= 1; s > 0; "
FAIR = WALK + "X martingale differences; "
# Each has a place for a constant, with a value that makes it true and one that makes it false.
BOUNDS = [
    (f"P[{SUM} >= s] <= exp(-s^2/(C*n))", FAIR + "abs(X(k)) <= 1 for all k", "2", "1"),
    (
        f"P[{SUM} >= s and sum(Var[X(k) | past], k=1..n) <= q] <= exp(-s^2/(2*q + C*s))",
        FAIR + "X(k) <= 1 for all k; q > 0",
        "2/3",
        "0",
    ),
    (
        f"P[abs({SUM}) > s] <= C*exp(-s^2/(2*n))",
        WALK + "X iid; X(k) ~ Rademacher for all k",
        "2",
        "1",
    ),
    ("P[X >= n + 2*sqrt(n*t) + C*t] <= exp(-t)", "X ~ ChiSquared(n); n >= 1; t > 0", "2", "0"),
    ("E[exp(t*X)] <= exp(t^2/C)", "X random; E[X] = 0; -1 <= X <= 1; t real", "2", "3"),
    (
        "E[max(X(k), k=1..n)] <= s*sqrt(C*log(n))",
        WALK + "X(k) ~ Normal(0, s^2) for all k",
        "2",
        "1",
    ),
    (f"E[{SUM}^2] <= C*n*s", FAIR + "E[X(k)^2 | past] <= s for all k", "1", "1/2"),
    ("E[(X - Y)^2] = C*Var[X]", "X, Y random; X, Y iid", "2", "1"),
    ("P[X - E[X] >= t] <= Var[X]/(C*Var[X] + t^2)", "X random; t > 0", "1", "2"),
    ("C*g(E[X]) <= E[g(X)]", "X random; g real function; g convex", "1", "2"),
    ("Var[X] = C/r^2", "X ~ Exponential(r); r > 0", "1", "2"),
]


@pytest.mark.parametrize(("claim", "where", "right", "wrong"), BOUNDS)
def test_the_true_constant_is_proved_and_the_false_one_is_not(claim, where, right, wrong):
    def argument(constant):
        return derive(claim_from_text(re.sub(r"\bC\b", f"({constant})", claim), where.split("; ")))

    assert argument(right).proves, argument(right).obstacle
    assert not argument(wrong).proves
