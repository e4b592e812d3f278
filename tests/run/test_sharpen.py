import json
from fractions import Fraction

import mpmath
import pytest

from verify import BadInput, check
from verify.results.digest import sealed
from verify.results.replay import replay


@pytest.mark.parametrize(
    ("claim", "direction", "best"),
    [
        ("1 - cos(x) <= C*x^2", "min", lambda: mpmath.mpf(1) / 2),
        ("cosh(x) <= exp(x^2/C)", "max", lambda: mpmath.mpf(2)),
        ("C*x <= sin(x) where 0 <= x <= pi/2", "max", lambda: 2 / mpmath.pi),
        ("log(x) <= C*sqrt(x) where x > 0", "min", lambda: 2 / mpmath.e),
        ("(1 + 1/x)^(x + C) >= E where x > 0", "min", lambda: mpmath.mpf(1) / 2),
        ("x^2 + 2*x >= C", "max", lambda: mpmath.mpf(-1)),
    ],
)
def test_a_known_constant_is_bracketed_to_thirty_digits(claim, direction, best):
    result = check(claim, sharpen="C")
    constant = result.constant
    assert (result.verdict, constant["direction"]) == ("proved", direction)
    assert constant["exact"] is not None
    with mpmath.workdps(60):
        low, high = (mpmath.mpf(constant[end]) for end in ("low", "high"))
        assert low <= best() <= high and high - low < 1e-30


def test_a_constant_without_a_closed_form_gets_twelve_digits_and_is_not_called_exact():
    constant = check("1 - cos(x) <= C*x where x >= 0", sharpen="C").constant
    with mpmath.workdps(60):
        best = mpmath.sin(mpmath.findroot(lambda x: mpmath.tan(x / 2) - x, 2.3))
        low, high = (mpmath.mpf(constant[end]) for end in ("low", "high"))
        assert low <= best <= high and high - low < 1e-12 and constant["exact"] is None


def test_an_unbounded_constant_has_no_proved_end():
    result = check("exp(x) <= C", sharpen="C")
    assert (result.verdict, result.constant["high"]) == ("refuted", None)


def test_a_counterexample_is_no_end_where_the_claim_is_not_monotone():
    """It is false at 1 and true from 2 on, but also true from -1/2 down."""
    constant = check("x <= (C - 3/4)^2 where 0 <= x <= 25/16", sharpen="C").constant
    assert constant["low"] is None and constant["exact"] is None


def test_replay_checks_the_refuted_end():
    finding = json.loads(json.dumps(check("x*(1 - x) <= C", sharpen="C").finding))
    assert replay({"format": 1, "claims": [finding]}, {}) == []
    finding["evidence"]["constant"]["refuted"] = "1/4"
    finding["constant"]["low"] = "0.25"
    ((_, complaint),) = replay({"format": 1, "claims": [sealed(finding)]}, {})
    assert "constant" in complaint


def test_without_a_proof_only_the_refuted_end_is_given():
    result = check("det(A) <= C*det(B) where A, B psd, A <= B", sharpen="C", effort="quick")
    assert (result.verdict, result.constant["high"]) == ("supported", None)
    assert 1 - Fraction(1, 10**20) < Fraction(result.constant["low"]) < 1


@pytest.mark.parametrize("where", ["K integer", "x > 0"])
def test_only_a_real_constant_of_the_claim_is_sharpened(where):
    with pytest.raises(BadInput, match="K"):
        check("x <= K" if "K" in where else "x <= C", where, sharpen="K")
