"""What a subgradient is, and what the derivative of an envelope is, before any formula for them."""

from verify.library.convex.proximal import WeaklyConvex
from verify.terms.build import (
    Interval,
    Reals,
    dot,
    forall,
    function,
    implies,
    lam,
    norm,
    placeholders,
    within,
)
from verify.terms.claim import Hypothesis, stated
from verify.terms.properties import one_sided_derivative
from verify.terms.term import Term

a, b = placeholders(__name__, "a b", "vector")
epsilon, theta = placeholders(__name__, "epsilon theta")
near = function("near")  # how near is near enough, for each epsilon


def little_o(g: WeaklyConvex, at: Term, error: Term) -> Term:
    """error(a) <= o(‖a - at‖) as a tends to `at` within X."""
    apart = norm(a - at)
    small = forall(a, g.geometry.X, implies(apart <= near(epsilon), error(a) <= epsilon * apart))
    return forall(epsilon, Reals, implies(epsilon > 0, small))


def frechet(g: WeaklyConvex, at: Term, slope: Term) -> dict[str, Hypothesis]:
    """`slope` is a subgradient of g at `at`, where Phi is differentiable."""
    X = g.geometry.X
    return {
        "domain": stated(
            f"X, where {g.name} is finite, is convex.",
            forall(
                [a, b], X, forall(theta, Interval(0, 1), within(theta * a + (1 - theta) * b, X))
            ),
        ),
        "differentiable": stated(
            "D(a, x) is o(‖a − x‖), as Φ is differentiable: near(ε) > 0 is near enough for ε.",
            little_o(g, at, lam(a, g.geometry.D(a, at))),
            forall(epsilon, Reals, implies(epsilon > 0, near(epsilon) > 0)),
        ),
        "subgradient": stated(
            f"{g.name}(a) ≥ {g.name}(x) + ⟨v, a − x⟩ + o(‖a − x‖).",
            little_o(g, at, lam(a, g(at) + dot(slope, a - at) - g(a))),
        ),
    }


def envelope(g: WeaklyConvex, at: Term) -> Term:
    return g.envelope(at)


def envelope_slope(g: WeaklyConvex, at: Term, along: Term, slope: Term) -> Hypothesis:
    return stated(
        "The slope is the one-sided derivative of the envelope at x, along u.",
        one_sided_derivative(lam(a, envelope(g, a)), at, along, slope),
    )
