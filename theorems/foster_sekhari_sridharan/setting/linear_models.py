"""Losses of a linear prediction <w, x>: the generalised linear model, and robust regression."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import TYPE_CHECKING

from verify.library import calculus
from verify.library.convex.norms import NormedSpace
from verify.terms.build import (
    E,
    Interval,
    Reals,
    Sample,
    Sum,
    dot,
    eq,
    forall,
    function,
    implies,
    indicator,
    named,
    placeholders,
    variables,
    within,
)
from verify.terms.claim import Hypothesis, stated, tacit
from verify.terms.term import Term, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

(z,) = placeholders(__name__, "z", "point")
(u,) = placeholders(__name__, "u", "vector")
(k,) = placeholders(__name__, "k", "int")
t, y = placeholders(__name__, "t y")


class LinearData:
    """An example z of law P has features x(z) and a label y(z), whose law given x(z) is Y(z)."""

    space = NormedSpace()
    P, n = variable("P", "law point"), variable("n", "int")
    x, y, Y = function("x", "vector"), function("label"), function("labels", "law real")
    B, R, eigenvalue, psi, sparsity = variables("B R lambda_min psi_min s")
    truth = variable("w_star", "vector")
    samples = Sample(P, n)

    @cached_property
    def bounded(self) -> dict[str, Hypothesis]:
        space = self.space
        return {
            **space.norms,
            "radii": stated("B and R are positive.", self.B > 0, self.R > 0),
            "features": stated("‖x‖ ≤ R.", forall(z, self.P, space.norm(self.x(z)) <= self.R)),
            "weights": stated("‖w‖* ≤ B on W.", forall(u, space.W, space.dual(u) <= self.B)),
        }

    def predicts(self, p: Proof, w: Term, at: Term) -> Term:
        """<w, x>, which from now on is known to lie in [-BR, BR]."""
        sizes = p.given("weights", w), p.given("features", at)
        for fact in self.space.holder(p, w, self.x(at), *sizes):
            p.know(fact)
        return dot(w, self.x(at))

    def moment(self, w: Term) -> Term:
        v = w - self.truth
        return named(r"\|#1\|_\Sigma^2", E(z, self.P, dot(v, self.x(z)) ** 2), v)

    @cached_property
    def well_conditioned(self) -> dict[str, Hypothesis]:
        least = self.eigenvalue * self.space.dual(u - self.truth) ** 2 <= self.moment(u)
        words = "λ_min > 0 is at most the least eigenvalue of Σ = E x xᵀ."
        return {"eigenvalue": stated(words, forall(u, self.space.W, least), self.eigenvalue > 0)}

    def supported(self, index: Term) -> Term:
        return indicator(abs(self.truth[index]) > 0)

    def masses(self, w: Term) -> tuple[Term, Term, Term]:
        """Of w - w*: the ℓ₁ norm on the support of w*, that off it, and the squared ℓ₂ norm."""
        v, on = abs(w[k] - self.truth[k]), self.supported(k)
        inside, outside, square = (Sum(k, 1, self.space.d, a) for a in (on * v, (1 - on) * v, v**2))
        return inside, outside, square

    @cached_property
    def sparse(self) -> dict[str, Hypothesis]:
        inside, outside, square = self.masses(u)
        least = implies(outside <= inside, self.psi * square <= self.moment(u))
        return {
            **self.space.maximum_norm,
            "boundary": stated(
                "‖w*‖₁ = B, and w* has at most s coordinates that are not 0.",
                eq(self.space.dual(self.truth), self.B),
                Sum(k, 1, self.space.d, self.supported(k)) <= self.sparsity,
                self.sparsity > 0,
            ),
            "restricted_eigenvalue": stated(
                "vᵀΣv ≥ ψ_min ‖v‖₂² > 0 where v has at least half its ℓ₁ norm on w*'s support.",
                forall(u, self.space.W, least),
                self.psi > 0,
            ),
        }


class LinearModel(LinearData, ABC):
    """The loss is built on `f`, whose derivatives are bounded by C on [-reach, reach]."""

    C, c = variables("C c")
    f: Term
    first: Term
    second: Term

    @abstractmethod
    def loss(self, prediction: Term, label: Term) -> Term: ...

    @abstractmethod
    def slope(self, prediction: Term, label: Term) -> Term:
        """The derivative of the loss in the prediction."""

    @property
    @abstractmethod
    def given(self) -> dict[str, Hypothesis]:
        """Hypotheses under which the gradient dominates the excess risk."""

    @property
    def reach(self) -> Term:
        return self.B * self.R

    def throughout(self, statement: Term) -> Term:
        return forall(t, Interval(-self.reach, self.reach), statement)

    def risk(self, w: Term) -> Term:
        mean = E(z, self.P, E(y, self.Y(z), self.loss(dot(w, self.x(z)), y)))
        return named(r"L_{\mathcal{D}}(#1)", mean, w)

    def excess(self, w: Term) -> Term:
        return self.risk(w) - self.risk(self.truth)

    def gradient(self, w: Term) -> Term:
        mean = E(z, self.P, E(y, self.Y(z), self.slope(dot(w, self.x(z)), y)) * self.x(z))
        return named(r"\nabla L_{\mathcal{D}}(#1)", mean, w)

    def example_gradient(self, w: Term, at: Term) -> Term:
        return self.slope(dot(w, self.x(at)), self.y(at)) * self.x(at)

    @cached_property
    def joint(self) -> dict[str, Hypothesis]:
        tower = eq(E(z, self.P, self.example_gradient(u, z)), self.gradient(u))
        return {
            "conditional_law": stated(
                "An example's label has the law Y given its features.",
                forall(z, self.P, within(self.y(z), self.Y(z))),
                forall(u, self.space.W, tower),
            )
        }

    @cached_property
    def regular(self) -> dict[str, Hypothesis]:
        slopes = (
            calculus.derivative(self.f, self.first),
            calculus.derivative(self.first, self.second),
        )
        above = (self.throughout(g(t) <= self.C) for g in (self.first, self.second))
        return {
            **self.bounded,
            "smooth": stated("The function has two derivatives.", *slopes),
            "upper": stated("Both derivatives are at most C, and C ≥ 1.", *above, self.C >= 1),
            "positive": stated("c is positive.", self.c > 0),
            "realisable": stated("w* lies in W.", within(self.truth, self.space.W)),
        }

    @cached_property
    def two_sided(self) -> dict[str, Hypothesis]:
        words = "C bounds the absolute value of the second derivative."
        return {"absolute": tacit(self.throughout(self.second(t) >= -self.C), words=words)}

    def chord(self, p: Proof, order: int, a: Term, b: Term, low: Term, high: Term) -> Fact:
        """The mean value theorem for `f` (order 0) or its derivative (order 1)."""
        f, first = (self.f, self.first, self.second)[order : order + 2]
        c = calculus
        with p.scope():
            p.fix({t: Interval(-self.reach, self.reach)})
            p.know(p.given("upper", t, part=order))
            p.know(p.given("absolute" if order else "lower", t))
            bounds = [p.for_all(t, p.prove(goal)) for goal in (low <= first(t), first(t) <= high)]
        values = {c.f: f, c.first: first, c.a: a, c.b: b, c.low: low, c.high: high}
        return p.use(c.mean_value, values | {c.reach: self.reach}, *bounds)

    def parabola(self, p: Proof, a: Term, b: Term) -> Fact:
        c = calculus
        values = {c.f: self.f, c.first: self.first, c.second: self.second, c.a: a, c.b: b}
        return p.use(c.taylor, values | {c.high: self.C, c.reach: self.reach})


class GeneralisedLinear(LinearModel):
    f, first, second = function("sigma"), function("sigma'"), function("sigma''")

    def loss(self, prediction: Term, label: Term) -> Term:
        return (self.f(prediction) - label) ** 2

    def slope(self, prediction: Term, label: Term) -> Term:
        return 2 * (self.f(prediction) - label) * self.first(prediction)

    @cached_property
    def link(self) -> dict[str, Hypothesis]:
        unit = self.throughout(self.f(t) >= 0), self.throughout(self.f(t) <= 1)
        return {
            **self.regular,
            "range": stated("The link takes values in [0, 1].", *unit),
            "lower": stated("σ′ ≥ c.", self.throughout(self.c <= self.first(t))),
        }

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        mean = eq(E(y, self.Y(z), y), self.f(dot(self.truth, self.x(z))))
        unit = (forall(z, self.P, forall(y, self.Y(z), part)) for part in (y >= 0, y <= 1))
        return {
            **self.link,
            "labels": stated("Labels lie in [0, 1].", *unit),
            "mean": stated("E[y | x] = σ(⟨w*, x⟩).", forall(z, self.P, mean)),
        }


class RobustRegression(LinearModel):
    f, first, second = function("rho"), function("rho'"), function("rho''")
    most = variable("Y")

    def loss(self, prediction: Term, label: Term) -> Term:
        return self.f(prediction - label)

    def slope(self, prediction: Term, label: Term) -> Term:
        return self.first(prediction - label)

    @property
    def reach(self) -> Term:
        return self.B * self.R + self.most

    def noise(self, at: Term) -> Term:
        return named(r"\zeta", y - dot(self.truth, self.x(at)))

    def h(self, shift: Term, at: Term, side: int = 1) -> Term:
        return E(y, self.Y(at), self.first(shift + side * self.noise(at)))

    @cached_property
    def _shared(self) -> dict[str, Hypothesis]:
        sizes = (forall(z, self.P, forall(y, self.Y(z), a <= self.most)) for a in (y, -y))
        return {
            **self.regular,
            "labels": stated("|y| ≤ Y.", *sizes),
            "odd": stated(
                "ρ′ is odd, and positive on the positive numbers.",
                forall(t, Reals, eq(self.first(-t), -self.first(t))),
                forall(t, Reals, implies(t > 0, self.first(t) > 0)),
            ),
            "symmetric": stated(
                "Given x, the noise ζ = y − ⟨w*, x⟩ is symmetric.",
                forall(z, self.P, forall(t, Reals, eq(self.h(t, z), self.h(t, z, -1)))),
            ),
        }

    @cached_property
    def local(self) -> dict[str, Hypothesis]:
        steep = forall(z, self.P, self.c < E(y, self.Y(z), self.second(self.noise(z))))
        return {**self._shared, "lower": stated("h(t) = E ρ′(t + ζ) has h′(0) > c.", steep)}

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        span = Interval(-2 * self.B * self.R, 2 * self.B * self.R)
        steep = forall(z, self.P, forall(t, span, self.c * t**2 <= t * self.h(t, z)))
        words = "Given x, h(t) = E ρ′(t + ζ) has h(t)/t ≥ c for 0 < |t| ≤ 2BR."
        return {**self._shared, "lower": stated(words, steep)}
