"""A lemma about a few points is proved for all its parameters, with weights that are formulas."""

import tomllib
from fractions import Fraction
from pathlib import Path

import pytest

from verify.kernel.algebra import is_zero
from verify.prove.derive import derive
from verify.prove.parametric.guesses import simplest_between
from verify.terms.build import variables
from verify.text.claims import claim_from_text

CURVED, PAIR = "f mu-strongly convex, L-smooth", "x, y vector"
MOVED = "norm(x - t*grad f(x) - y + t*grad f(y))"
# Each is true as it stands, and false with 0.999 for C.
SHARP = [
    ("2*<x, y> <= C*a*norm(x)^2 + norm(y)^2/a", ["a > 0", PAIR]),
    (f"{MOVED} <= C*max(1 - t*mu, t*L - 1)*norm(x - y)", [CURVED, "0 < mu <= L", "t > 0", PAIR]),
    (
        "norm(prox(t*h, x) - prox(t*h, y)) <= C*norm(x - y)/(1 - t*rho)",
        ["h rho-weakly convex", "rho > 0", "0 < t < 1/rho", PAIR],
    ),
    (
        "f(x(2)) - f(xs) <= C*L*norm(x(0) - xs)^2/(8*L*t + 2)",
        ["f convex, L-smooth", "0 < t <= 1/L", "xs minimizes f", "x sequence of vectors"]
        + ["x(k+1) = x(k) - t*grad f(x(k)) for k >= 0"],
    ),
    (
        "E[f(x - t*(grad f(x) + w))] <= f(x) - t*(1 - L*t/2)*norm(grad f(x))^2 + C*L*t^2*s^2/2",
        ["f L-smooth", "t > 0", "x vector", "w random vector", "E[w] = 0", "E[norm(w)^2] <= s^2"],
    ),
]


@pytest.mark.parametrize(("claim", "where"), SHARP)
def test_a_sharp_lemma_is_proved_and_a_sharper_one_is_not(claim, where):
    argument = derive(claim_from_text(claim.replace("C*", ""), where))
    assert argument.proves, argument.obstacle
    assert not derive(claim_from_text(claim.replace("C*", "0.999*"), where)).proves


def test_the_weights_of_the_contraction_are_those_of_the_textbook():
    where = [CURVED, "0 < mu < L", "0 < t <= 2/(L + mu)", PAIR]
    lines = derive(
        claim_from_text(f"{MOVED}^2 <= (1 - t*mu)^2*norm(x - y)^2", where)
    ).derivation.lines
    (added,) = (fact for fact, line in lines.items() if line.why == "add up")
    t, mu, L = variables("t mu L")
    wanted = [2 * t * (1 - t * mu)] * 2 + [t * (2 - t * (L + mu)) / (L - mu)]
    weights = added.step.terms[1:4]
    assert all(is_zero(a - b) for a, b in zip(weights[:2], wanted))
    assert any(is_zero(weights[2] - c * wanted[2]) for c in (1, mu**2))


def test_a_lemma_that_fails_only_at_the_end_of_a_range_is_not_proved():
    claim = "f(x - t*grad f(x)) <= f(x)"
    assert derive(claim_from_text(claim, ["f L-smooth", "x vector", "0 <= t <= 2/L"])).proves
    wider = ["f L-smooth", "x vector", "0 <= t <= 2.000001/L"]
    assert not derive(claim_from_text(claim, wider)).proves


def test_the_reason_gives_parameters_at_which_it_does_not_follow():
    where = [CURVED, "0 < mu < L", "0 < t <= 2/L", PAIR]
    reason = derive(claim_from_text(f"{MOVED} <= (1 - t*mu)*norm(x - y)", where)).obstacle
    values = dict(pair.split(" = ") for pair in reason[3 : reason.index(", the")].split(", "))
    assert float(values["t"]) >= 2 / (float(values["L"]) + float(values["mu"]))


def test_the_euclidean_lemmas_on_weakly_convex_functions_need_no_written_proof():
    listed = Path(__file__).parents[2] / "examples" / "weakly_convex.toml"
    for case in tomllib.loads(listed.read_text("utf-8"))["claim"]:
        assert derive(claim_from_text(case["claim"], case["where"])).proves, case["id"]


def test_the_simplest_fraction_between_two_numbers():
    assert simplest_between(Fraction(314, 100), Fraction(315, 100)) == Fraction(22, 7)
    assert simplest_between(Fraction(1, 3), Fraction(1, 3)) == Fraction(1, 3)
