"""Least absolute deviations through a monotone link, where some measurements are corrupted."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from verify.library import calculus
from verify.library.convex.geometry import Euclidean
from verify.library.probability.processes import FunctionClass
from verify.library.scalars import always
from verify.library.squares import abs_at_most, inner_at_most
from verify.terms.build import (
    ONE,
    E,
    Interval,
    Reals,
    Sum,
    Vectors,
    dot,
    eq,
    forall,
    function,
    lam,
    named,
    norm,
    placeholders,
    total,
    within,
)
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.term import Term, variable

from .feature_losses import FeatureLoss

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, y, u = placeholders(__name__, "x y u", "vector")
(z,) = placeholders(__name__, "z", "point")
(S,) = placeholders(__name__, "S", "sample point")
(j,) = placeholders(__name__, "j", "int")
s, t, theta = placeholders(__name__, "s t theta")
X = Euclidean.X


@dataclass(frozen=True)
class CorruptedRegression:
    """An outcome z has data(z), and the measurement link(<truth, data>, z) + delta(z) xi(z)."""

    data: Term = function("data", "vector")
    delta: Term = function("delta")
    xi: Term = function("xi")
    link: Term = function("link")
    slope: Term = function("link'")
    truth: Term = variable("xbar", "vector")
    spread: Term = function("spread")
    a: Term = variable("a")
    c: Term = variable("c")
    C: Term = variable("C")
    least: Term = variable("c_sigma")
    most: Term = variable("C_sigma")
    L: Term = variable("L")
    p_fail: Term = variable("p_fail")

    def score(self, point: Term, draw: Term) -> Term:
        return dot(point, self.data(draw))

    def fit(self, point: Term, draw: Term) -> Term:
        return self.link(self.score(point, draw), draw)

    def residual(self, point: Term, draw: Term) -> Term:
        return self.fit(point, draw) - self.fit(self.truth, draw) - self.delta(draw) * self.xi(draw)

    def loss(self, point: Term, draw: Term) -> Term:
        return named("f(#1, #2)", abs(self.residual(point, draw)), point, draw)

    @property
    def losses(self) -> FunctionClass:
        return FunctionClass(lam(x, z, self.loss(x, z)), X)

    @property
    def as_features(self) -> FeatureLoss:
        """The same losses, as those of one feature."""
        features, steepest = lam(j, z, self.data(z)), lam(z, self.most)
        return FeatureLoss(self.losses.g, features, steepest, ONE, self.radius, 0 * self.truth)

    def risk(self, point: Term, sample: Term | None = None) -> Term:
        mean = self.losses.mean(point, sample)
        return (
            named("f(#1)", mean, point)
            if sample is None
            else named("f_{#2}(#1)", mean, point, sample)
        )

    @property
    def radius(self) -> Term:
        return self.a * norm(self.truth)

    def scores(self, draw: Term) -> Term:
        """The values that <x, data> takes on the ball."""
        reach = self.radius * norm(self.data(draw))
        return Interval(-reach, reach)

    @property
    def margin(self) -> Term:
        return named("D", self.least * self.c - 2 * self.p_fail * self.most * self.C)

    @cached_property
    def smooth(self) -> dict[str, Hypothesis]:
        """What weak convexity rests on."""
        P, moves = self.losses.P, abs(self.slope(s, z) - self.slope(t, z))
        derivative = calculus.derivative(lam(s, self.link(s, z)), lam(s, self.slope(s, z)))
        return {
            "second_moment": stated(
                "E⟨x, z⟩² ≤ C²‖x‖².",
                forall(u, Vectors, E(z, P, self.score(u, z) ** 2) <= self.C**2 * norm(u) ** 2),
                self.C > 0,
            ),
            "differentiable": stated("The link has the derivative σ′.", forall(z, P, derivative)),
            "curvature": stated(
                "σ′ is L-Lipschitz.",
                forall(z, P, forall([s, t], Reals, moves <= self.L * abs(s - t))),
                self.L >= 0,
            ),
        }

    @cached_property
    def sampled(self) -> dict[str, Hypothesis]:
        m, samples = self.losses.m, self.losses.samples
        below = Sum(j, 1, m, self.score(u, S[j]) ** 2) / m <= self.spread(S) * norm(u) ** 2
        return {
            "size": stated("There is a sample.", m >= 1),
            "spread": defining(
                "spread(S) is the operator norm of the mean of z zᵀ over the sample, or more.",
                forall(S, samples, forall(u, Vectors, below)),
            ),
        }

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        P, delta, size = self.losses.P, self.delta(z), abs(self.score(u, z))
        between = within(theta * x + (1 - theta) * y, X)
        slopes = self.least <= self.slope(s, z), self.slope(s, z) <= self.most
        return {
            **self.smooth,
            "support": stated(
                "E|⟨x, z⟩| ≥ c‖x‖.",
                forall(u, Vectors, self.c * norm(u) <= E(z, P, size)),
                self.c > 0,
            ),
            "corruption": stated(
                "δ is 0 or 1, and is 1 with probability p_fail.",
                forall(z, P, eq(delta**2, delta)),
                eq(E(z, P, delta), self.p_fail),
                self.p_fail >= 0,
            ),
            "independence": stated(
                "δ is independent of the data, and so is uncorrelated with each |⟨x, z⟩|.",
                forall(u, Vectors, eq(E(z, P, delta * size), self.p_fail * E(z, P, size))),
            ),
            "monotone": stated(
                "0 < c_σ ≤ σ′ ≤ C_σ at each ⟨x, z⟩ with ‖x‖ ≤ a‖x̄‖.",
                *(forall(z, P, forall(s, self.scores(z), part)) for part in slopes),
                self.least > 0,
                self.least <= self.most,
            ),
            "ball": stated(
                "X is the ball of radius a‖x̄‖, with a > 1. So it is convex, and holds x̄ and 0.",
                forall(x, X, norm(x) <= self.radius),
                forall([x, y], X, forall(theta, Interval(0, 1), between)),
                within(self.truth, X),
                within(0 * self.truth, X),
                self.a > 1,
            ),
        }

    def subgradient(self, point: Term, slope: Term, kappa: Term) -> Hypothesis:
        tangent = self.risk(point) + dot(slope, y - point) - kappa / 2 * norm(y - point) ** 2
        return stated(
            "v is a subgradient at x of f, or of f plus the indicator of X. By weak convexity "
            "it then supports f on X, up to a quadratic of some curvature κ.",
            forall(y, X, tangent <= self.risk(y)),
            kappa >= 0,
        )

    # Moves

    def _link(self, draw: Term) -> dict[Term, Term]:
        return {calculus.f: lam(s, self.link(s, draw)), calculus.first: lam(s, self.slope(s, draw))}

    def near_tangent(self, p: Proof, point: Term, base: Term, draw: Term) -> Fact:
        """The fit at `point` is within L/2 <point - base, data>² of its tangent at `base`."""
        ends = {calculus.a: self.score(point, draw), calculus.b: self.score(base, draw)}
        facts = p.given("differentiable", draw), p.given("curvature", draw)
        return p.use(calculus.descent, self._link(draw) | ends | {calculus.modulus: self.L}, *facts)

    def _in_range(self, p: Proof, point: Term, draw: Term) -> list[Fact]:
        """The score of a point of X is among the `scores`."""
        data, reach = self.data(draw), self.scores(draw).args[1]
        short = p.times(p.given("ball", point), norm(data))
        return [
            p.show(goal, inner_at_most(p, side * point, data), short)
            for side, goal in ((1, dot(point, data) <= reach), (-1, -reach <= dot(point, data)))
        ]

    def has_risk(self, p: Proof) -> None:
        """From now on it is known that every point's loss has a mean, if ξ has: the fit is near its
        tangent at the truth."""
        point, draw = p.new("x", "vector"), p.new("z", "point")
        run, at = self.score(point - self.truth, draw), self.score(self.truth, draw)
        with p.aside():
            p.fix({draw: self.losses.P, point: Vectors})
            for fact in self._in_range(p, self.truth, draw):
                p.know(fact)
            for part in (0, 1):
                p.know(p.given("monotone", draw, at, part=part))
            p.know(p.given("corruption", draw))
            p.know(always(p, [s], abs(s) <= 1, eq(s**2, s))(self.delta(draw)))
            p.know(always(p, [s, t], abs(s) <= t, s >= 0, s <= t)(self.slope(at, draw), self.most))
            scaled = always(p, [s, t, theta], abs(s * t) <= theta * abs(t), abs(s) <= theta)
            bend = self.near_tangent(p, point, self.truth, draw)
            sizes = [
                p.convert(bend, bend.says.args[0] <= self.L / 2 * run**2),
                scaled(self.slope(at, draw), run, self.most),
                scaled(self.delta(draw), self.xi(draw), 1),
            ]
            ends = [
                p.show(side * fact.says.args[0].args[0] <= fact.says.args[1], fact)
                for fact in sizes
                for side in (1, -1)
            ]
            most = total(fact.says.args[1] for fact in sizes)
            p.dominate(abs_at_most(p, self.residual(point, draw), most, *ends))

    def chord(self, p: Proof, first: Term, second: Term, draw: Term) -> Fact:
        """The mean value theorem between two points of X: with R the rise of the fit and r that of
        the score, (R - least r)(R - most r) <= 0."""
        data, reach = self.data(draw), self.scores(draw).args[1]
        facts = [
            p.given("differentiable", draw),
            *(p.given("monotone", draw, part=k) for k in (0, 1)),
            *(fact for point in (first, second) for fact in self._in_range(p, point, draw)),
        ]
        c = calculus
        values = {
            c.a: dot(first, data),
            c.b: dot(second, data),
            c.low: self.least,
            c.high: self.most,
        }
        return p.use(c.mean_value, self._link(draw) | values | {c.reach: reach}, *facts)
