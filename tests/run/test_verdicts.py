import json
from fractions import Fraction
from pathlib import Path

import mpmath
import numpy as np
import pytest

from verify import BadInput, check
from verify.results.replay import replay
from verify.run import pipeline

FALSE = Path(__file__).with_name("false.txt").read_text().splitlines()[1:]


@pytest.mark.parametrize("claim", FALSE)
def test_a_false_claim_is_refuted_without_the_prover_and_replays(claim, monkeypatch):
    monkeypatch.setattr(pipeline, "derive", lambda _: pytest.fail("the prover was asked"))
    result = check(claim)
    assert result.verdict == "refuted"
    assert replay(json.loads(json.dumps({"format": 1, "claims": [result.finding]})), {}) == []


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("cosh(x) <= exp(x^2/2)", "proved"),
        ("x <= 2 where x^2 == 2", "proved"),
        ("y <= 1 where exp(x)^2 + y^2 == 1", "proved"),  # no x goes with y = 2
        ("y >= 0 where sqrt(x) == y", "proved"),  # nor with y = -1, though (-1)^2 solves for it
        ("sum(k, k=1..n) >= n*(n + 1)/2 where n <= 5", "proved"),  # n = -2 is not meant
        ("norm(x) <= sum(abs(x[k]), k=1..n) where x vector, n <= 2", "proved"),
        ("eigmin(A*B) >= 0 where A, B psd", "supported"),
        ("det(A) <= det(B) where A, B psd, A <= B", "supported"),
        ("t >= 0 where A, B psd, sqrt(t)*A <= B", "supported"),
        ("E[X^2] >= 1 where X random, E[X] == 1", "proved"),
    ],
)
def test_a_true_claim_is_not_refuted(claim, verdict):
    assert check(claim, effort="quick").verdict == verdict


@pytest.mark.parametrize(
    ("claim", "words"),
    [
        ("0 <= 1/(x - 2.718)^2", "undefined at x = 1359/500"),
        ("0 <= 1/(9*x^2 - 42*x + 49)", "undefined at x = 7/3"),
        ("0 <= 1/(x^2 - 2)^2 where x > 0", "1.41421356237 <= x <= 1.41421356238"),
        ("x <= tan(x) where 0 <= x <= pi/2", "undefined at x = pi/2"),
        ("x^y >= 0", "undefined at x = -1, y = 1/2"),
        ("log(x) <= -5", "undefined at x = 0"),  # though it is false at 1
        ("gamma(x) <= 1e9 where -3.5 < x < -2.5", "undefined at x = -3"),
        ("sum(1/(k - 7), k=1..n) <= n", "undefined at n = 7"),
        ("a(n) <= 1 where a(0) = 1, a(k+1) = a(k)/2", "undefined at n = -1"),
        ("a(n) <= 9 where n >= 0, a(0) = 1, a(k+1) = a(k)/(k - 5)", "undefined at n = 6"),
        ("E[log(X)] <= log(E[X]) where X random, X >= 0", "needs 0 < X"),
        ("eigmin(A*B) <= 1 where A, B symmetric", "need not be real"),
        ("x <= 1 where x^2 + y^2 < 1, x*y > 1", "cannot all hold"),
        ("n <= 1 where n integer, 0 < n < 1", "cannot all hold"),
        ("E[X] <= 1 where X random, X > 2, X < 1", "cannot all hold"),
    ],
)
def test_an_undefined_or_empty_claim_is_refused(claim, words):
    with pytest.raises(BadInput, match=words):
        check(claim)


@pytest.mark.parametrize(
    "claim",
    [
        "0 < 1/(n^2 - 2)^2 where n integer",  # the sign changes between integers
        "0 < 1/(x^2 - 2)^2 where abs(x^2 - 2) > 1e-40",
        "abs(1/(floor(x) - 1/2)) <= 2",
    ],
)
def test_a_change_of_sign_outside_the_domain_is_no_pole(claim):
    assert check(claim, effort="quick").verdict in ("proved", "supported")


def test_a_proof_with_no_point_of_the_domain_says_so():
    result = check("x <= 1 where x^5 + x == 1", effort="quick")
    assert result.verdict == "proved" and result.reason.startswith("no instance")


def test_witnesses_are_exact_and_stand_in_other_arithmetic():
    with mpmath.workdps(90):
        x = Fraction(check("x*exp(-x) <= 0.36787944117144232159552 where x > 0").witness["x"])
        x = mpmath.mpf(x.numerator) / x.denominator
        assert x * mpmath.exp(-x) > mpmath.mpf("0.36787944117144232159552")
    witness = check("A^2 <= B^2", ["A, B psd", "A <= B"]).witness
    a, b = (np.array([[float(Fraction(x)) for x in row] for row in witness[m]]) for m in "AB")
    least = [np.linalg.eigvalsh(m)[0] for m in (a, b - a, b @ b - a @ a)]
    assert min(least[:2]) > -1e-12 and least[2] < -1e-3


def test_the_least_failing_count_is_reported():
    assert check("sum(1/k, k=1..n) <= 5").witness == {"n": "83"}  # H(82) = 4.99, H(83) = 5.002


def test_a_result_reads_as_text_and_as_escaped_html():
    result = check("x < x^2", "x >= 1")
    assert repr(result) == "refuted: x < x^2 where x real; x >= 1\nfalse at: x = 1"
    assert "x &lt; x^2" in result._repr_html_()
    with pytest.raises(TypeError, match="verdict"):
        bool(result)
