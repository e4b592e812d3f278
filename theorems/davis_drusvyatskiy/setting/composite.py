"""A convex Lipschitz function of a smooth map."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from verify.library import calculus
from verify.terms.build import (
    Interval,
    Vectors,
    dot,
    forall,
    function,
    lam,
    named,
    norm,
    placeholders,
    sqrt,
)
from verify.terms.claim import Hypothesis, stated
from verify.terms.convexity import chord
from verify.terms.term import Term, variable

from .radial import Radial

x, y, u, w = placeholders(__name__, "x y u w", "vector")
s, theta = placeholders(__name__, "s theta")


@dataclass(frozen=True)
class Composition:
    """f = h(c(.)). `jacobian(x, u)` is the derivative of c at x along u."""

    h: Term = function("h")
    c: Term = function("c", "vector")
    jacobian: Term = function("jacobian", "vector")
    ell: Term = variable("ell")
    beta: Term = variable("beta")
    L1: Term = variable("L1")
    p: Radial = Radial(function("a"), "p")
    q: Radial = Radial(function("b"), "q")

    @property
    def f(self) -> Term:
        return lam(x, named("f(#1)", self.h(self.c(x)), x))

    def along(self, weights: Term, start: Term, step: Term) -> dict[Term, Term]:
        """<weights, c> on a line, and its derivative, for the lemmas of calculus."""
        point = start + s * step
        return {
            calculus.f: lam(s, dot(weights, self.c(point))),
            calculus.first: lam(s, dot(weights, self.jacobian(point, step))),
        }

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        h, ell = self.h, self.ell
        return {
            "convexity": stated(
                "h is convex.",
                forall([x, y], Vectors, forall(theta, Interval(0, 1), chord(h, x, y, theta))),
            ),
            "lipschitz": stated(
                "h is ℓ-Lipschitz.",
                forall([x, y], Vectors, h(x) - h(y) <= ell * norm(x - y)),
                ell >= 0,
            ),
            "differentiable": stated(
                "c has this Jacobian.",
                forall([w, x, u], Vectors, calculus.derivative(*self.along(w, x, u).values())),
            ),
        }

    def _jacobian_moves(self, rate: Term) -> Term:
        moves = norm(self.jacobian(x, u) - self.jacobian(y, u))
        return forall([x, y, u], Vectors, moves <= rate * norm(x - y) * norm(u))

    @cached_property
    def smooth(self) -> dict[str, Hypothesis]:
        words = "The Jacobian is β-Lipschitz."
        return {"smoothness": stated(words, self._jacobian_moves(self.beta), self.beta >= 0)}

    @cached_property
    def growing(self) -> dict[str, Hypothesis]:
        size = norm(self.jacobian(x, u)) <= self.L1 * sqrt(self.q(x)) * norm(u)
        return {
            "p": self.p.nonnegative,
            "q": self.q.nonnegative,
            "smoothness": stated(
                "‖∇c(x) − ∇c(y)‖ ≤ (p(‖x‖) + p(‖y‖)) ‖x − y‖.",
                self._jacobian_moves(self.p(x) + self.p(y)),
            ),
            "growth": stated("‖∇c(x)‖ ≤ L₁ √q(‖x‖).", forall([x, u], Vectors, size), self.L1 >= 0),
        }
