"""A rate is proved for every horizon, from a potential that is given or found."""

import pytest

from verify.prove.derive import derive
from verify.text.claims import claim_from_text

N, X = ["N integer", "N >= 1"], "x sequence of vectors"
SMOOTH = [*N, "f convex, L-smooth", "xs minimizes f"]
DESCENT = [*SMOOTH, X, "0 < t <= 1/L", "x(k+1) = x(k) - t*grad f(x(k)) for k >= 0"]
RATE = "f(x(N)) - f(xs) <= norm(x(0) - xs)^2/(2*t*N)"
POTENTIAL = "k*(f(x(k)) - f(xs)) + norm(x(k) - xs)^2/(2*t)"
SUBGRADIENT = [*N, "f convex, G-Lipschitz", "xs minimizes f", "x, g sequences of vectors", "t > 0"]
SUBGRADIENT += ["g(k) in subgrad f(x(k)) for k >= 0", "x(k+1) = x(k) - t*g(k) for k >= 0"]
NOISY = [*N, "f convex, differentiable", "xs minimizes f", X, "w random sequence of vectors"]
NOISY += [
    "t > 0",
    "E[w(k) | past] = 0 for k >= 0",
    "E[norm(grad f(x(k)) + w(k))^2] <= G^2 for k >= 0",
]
NOISY += ["x(k+1) = x(k) - t*(grad f(x(k)) + w(k)) for k >= 0"]
REGRET = "norm(x(0) - xs)^2/(2*t*N) + C*t*G^2/2"
# Each is true with 1 for C, and false with 0.99.
SHARP = [
    (f"f(sum(x(k), k=0..N-1)/N) - f(xs) <= {REGRET}", SUBGRADIENT),
    (f"min(E[f(x(k)) - f(xs)], k=0..N-1) <= {REGRET}", NOISY),
    (
        "norm(x(N) - T(x(N)))^2 <= C*4*norm(x(0) - xs)^2/(N + 1)^2",
        [*N, "T operator, nonexpansive", "xs vector", "T(xs) = xs", X]
        + ["x(k+1) = (x(0) + (k + 1)*T(x(k)))/(k + 2) for k >= 0"],
    ),
]


def reasons(argument):
    return [line.why for line in argument.derivation.lines.values()]


@pytest.mark.parametrize(("claim", "where"), SHARP)
def test_a_potential_is_found(claim, where):
    argument = derive(claim_from_text(claim.replace("C*", ""), where))
    assert argument.proves, argument.obstacle
    assert "the potential does not rise" in reasons(argument)


def test_none_is_found_for_a_rate_that_is_too_good():
    argument = derive(claim_from_text(SHARP[0][0].replace("C*", "0.99*"), SUBGRADIENT))
    assert not argument.proves and "no potential was found" in argument.obstacle


def test_a_given_potential_is_the_one_that_is_used():
    lines = derive(claim_from_text(RATE, DESCENT, potential=POTENTIAL)).derivation.lines
    (fall,) = (str(fact.says) for fact, line in lines.items() if "does not rise" in line.why)
    assert fall.startswith("N*(f(x(N)) - f(xs)) + ")


@pytest.mark.parametrize(
    ("potential", "failure"),
    [
        ("3*k*(f(x(k)) - f(xs)) + norm(x(k) - xs)^2/(2*t)", "step from k to k + 1"),
        (POTENTIAL, "conclusion"),
    ],
)
def test_a_potential_is_not_assumed_and_the_reason_says_what_fails(potential, failure):
    argument = derive(claim_from_text(RATE.replace("2*t", "6*t"), DESCENT, potential=potential))
    assert not argument.proves and f"{failure} fails" in argument.obstacle


def test_the_iterates_of_frank_wolfe_stay_in_their_set_only_if_the_steps_are_short():
    where = [*N, "K convex set", "diam(K) <= D", "x, s, g sequences of vectors", "x(0) in K"]
    where += ["s(k) in lmo(K, g(k)) for k >= 0"]
    for step, holds in (("2/(k + 2)", True), ("3/(k + 2)", False)):
        method = f"x(k+1) = x(k) + {step}*(s(k) - x(k)) for k >= 0"
        assert (
            derive(claim_from_text("norm(x(N) - x(0))^2 <= D^2", [*where, method])).proves == holds
        )


def test_the_rate_of_fista_follows_from_the_growth_of_its_sequence():
    where = [*SMOOTH, "x, y sequences of vectors", "t sequence", "t(0) = 1", "y(0) = x(0)"]
    where += ["t(k+1) = (1 + sqrt(1 + 4*t(k)^2))/2 for k >= 0"]
    where += ["x(k+1) = y(k) - grad f(y(k))/L for k >= 0"]
    where += ["y(k+1) = x(k+1) + (t(k) - 1)*(x(k+1) - x(k))/t(k+1) for k >= 0"]
    potential = "(t(k)^2 - t(k))*(f(x(k)) - f(xs)) + L*norm(t(k)*y(k) - (t(k) - 1)*x(k) - xs)^2/2"
    rate = "f(x(N)) - f(xs) <= 2*L*norm(x(0) - xs)^2/(N + 1)^2"
    assert derive(claim_from_text(rate, where, potential=potential)).proves
