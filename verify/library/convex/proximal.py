"""Weakly convex functions, with their proximal maps, envelopes and subdifferential graphs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.kernel.trusted import Theorem
from verify.library.convex.geometry import Bregman, Geometry
from verify.terms.build import (
    Vectors,
    eq,
    forall,
    function,
    lam,
    named,
    placeholders,
    variables,
)
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.convexity import below_graph, minimises
from verify.terms.properties import gradient, hessian_of, subdifferential
from verify.terms.term import Term

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, y, v, w = placeholders(__name__, "x y v w", "vector")
rho, rhobar, l, u = variables("rho rhobar l u")
hessian, inverse = function("hessian", "vector"), function("inverse_hessian", "vector")


def envelope_gradient(
    p: Proof, geometry: Geometry, g: Term, prox: Term, step: Term, gradient: Term, *facts: Fact
) -> Fact:
    """By the envelope theorem: throughout U, the gradient of the envelope of g is the Hessian at y
    of `step` (y - prox(y))."""
    values = {trusted.g: g, trusted.prox: prox, rhobar: step, trusted.G: gradient}
    if geometry.Phi.op != "var":
        values[hessian], facts = lam(y, v, v), (*facts, p.use(trusted.euclidean_hessian))
    return p.use(trusted.envelope_theorem, Bregman.symbols_as(geometry) | values, *facts)


@dataclass(frozen=True)
class WeaklyConvex:
    """A function g such that g + rho Phi is convex, with the proximal map of g / rhobar."""

    name: str
    geometry: Geometry

    @property
    def symbol(self) -> Term:
        return function(self.name)

    @property
    def prox(self) -> Term:
        return function(f"prox_{self.name}", "vector")

    @property
    def envelope_gradient(self) -> Term:
        return function(f"grad_env_{self.name}", "vector")

    def __call__(self, point: Term) -> Term:
        return self.symbol(point)

    def objective(self, centre: Term) -> Term:
        """What the proximal point of `centre` minimises."""
        return lam(x, self(x) + rhobar * self.geometry.D(x, centre))

    @property
    def convexity(self) -> Term:
        return self.geometry.convex(lam(x, self(x) + rho * self.geometry.Phi(x)))

    @property
    def proximal(self) -> Hypothesis:
        least = minimises(self.prox(y), self.objective(y), self.geometry.X)
        return defining(
            f"The proximal point of {self.name} minimises {self.name} + ρ̄ D(·, centre). One exists "
            f"where {self.name} is closed and bounded below.",
            *(forall(y, self.geometry.U, p) for p in least),
        )

    def envelope(self, centre: Term) -> Term:
        least = self.objective(centre)(self.prox(centre))
        return named(rf"{self.name}^\Phi_{{1/\bar{{\rho}}}}(#1)", least, centre)

    @property
    def smoothness(self) -> dict[str, Hypothesis]:
        """What the gradient of the envelope is, and the local norm in which it is measured."""
        U, Phi = self.geometry.U, self.geometry.Phi
        undone = eq(inverse(y, hessian(y, v) - hessian(y, w)), v - w)
        return {
            "twice_differentiable": stated("Φ is twice differentiable.", hessian_of(Phi, hessian)),
            self.envelope_gradient.name: defining(
                f"The envelope of {self.name} has this gradient.",
                gradient(lam(y, self.envelope(y)), self.envelope_gradient, U),
            ),
            "local_norm": defining(
                "The local norm applies the inverse of the Hessian, so it is defined only where "
                "there is one.",
                forall(y, U, forall([v, w], Vectors, undone)),
            ),
        }

    def local_norm(self, gradient: Term, at: Term) -> Term:
        return named(r"\|#1\|_{#2}^*", self.geometry.primal(inverse(at, gradient)), gradient, at)

    # Moves

    def beats(self, p: Proof, centre: Term, other: Term) -> Fact:
        """The proximal point of `centre` beats `other` by (rhobar - rho) D(other, that point)."""
        return self.geometry.grows(
            p, self.objective(centre), rhobar - rho, self.prox(centre), other
        )

    def gradient_at(self, p: Proof, centre: Term) -> Fact:
        """The gradient of the envelope, by the proximal point."""
        symbols = self.symbol, self.prox, rhobar, self.envelope_gradient
        return p.at(envelope_gradient(p, self.geometry, *symbols), centre)

    def gradient_gap(self, p: Proof, other: WeaklyConvex, at: Term) -> Fact:
        """The envelopes' gradients differ, in the local norm, by rhobar times what the proximal
        points do."""
        f, g = self.envelope_gradient(at), other.envelope_gradient(at)
        first, second = (h.gradient_at(p, at) for h in (self, other))
        moves = [rhobar * (at - h.prox(at)) for h in (self, other)]
        apart = other.prox(at) - self.prox(at)
        return p.show(
            eq(self.local_norm(f - g, at), rhobar * self.geometry.norm(apart)),
            p.times(p.unfold(abs(rhobar)), self.geometry.norm(apart)),
            p.inside(lambda t: self.local_norm(t - g, at), first),
            p.inside(lambda t: self.local_norm(first.says.args[1] - t, at), second),
            p.inside(self.geometry.norm, p.given("local_norm", at, *moves)),
            self.geometry.scales(p, rhobar, apart),
        )


def weakly_convex(*functions: WeaklyConvex) -> dict[str, Hypothesis]:
    """The hypothesis that these functions are weakly convex, and what their proximal maps are."""
    names = " and ".join(g.name for g in functions) + (" are" if len(functions) > 1 else " is")
    convex = stated(f"{names} ρ-weakly convex relative to Φ.", *(g.convexity for g in functions))
    return {"weak_convexity": convex, **{g.prox.name: g.proximal for g in functions}}


def closeness(g: WeaklyConvex, h: WeaklyConvex) -> Hypothesis:
    X, apart = g.geometry.X, h(x) - g(x)
    words = f"{h.name} − {g.name} lies between l and u."
    return stated(words, forall(x, X, l <= apart), forall(x, X, apart <= u))


@dataclass(frozen=True)
class Fermat:
    """Fermat's rule for g on X, in Euclidean space: x is the proximal point of x + v / rhobar just
    when v is one of the `slopes` at x."""

    geometry: Geometry
    g: Term
    prox: Callable[[Term], Term]
    slopes: Term

    def _use(self, p: Proof, rule: Theorem, at: dict[Term, Term], facts: Sequence[Fact]) -> Fact:
        values = {trusted.g: self.g, trusted.slopes: self.slopes}
        return p.use(rule, Bregman.symbols_as(self.geometry) | values | at, *facts)

    def stationary(self, p: Proof, centre: Term, *facts: Fact) -> Fact:
        """rhobar (centre - its proximal point) is a slope at that point."""
        at = {trusted.y: centre, trusted.least: self.prox(centre)}
        return self._use(p, trusted.fermat, at, facts)

    def solves(self, p: Proof, point: Term, slope: Term, *facts: Fact) -> Fact:
        """The proximal point of point + slope / rhobar is `point`."""
        at = {trusted.x: point, trusted.v: slope, trusted.least: self.prox(point + slope / rhobar)}
        return self._use(p, trusted.fermat_converse, at, facts)


@dataclass(frozen=True)
class Graph:
    """The graph of the subdifferential of g, in Euclidean space, under max(‖x‖, ‖v‖ / rhobar)."""

    g: WeaklyConvex

    @property
    def slopes(self) -> Term:
        return function(f"subgradients_{self.g.name}", "set vector")

    @property
    def reach(self) -> Term:
        return function(f"distance_{self.g.name}")

    def at(self, point: Term) -> Term:
        return named(rf"\partial {self.g.name}(#1)", self.slopes(point), point)

    def distance(self, point: Term, slope: Term) -> Term:
        label = rf"\operatorname{{dist}}((#1, #2), \operatorname{{gph}} \partial {self.g.name})"
        return named(label, self.reach(point, slope), point, slope)

    @property
    def given(self) -> dict[str, Hypothesis]:
        g, X = self.g, self.g.geometry.X
        return {
            self.slopes.name: defining(
                f"∂{g.name} is the subdifferential of {g.name}, which is infinite outside X.",
                subdifferential(g.symbol, X, self.slopes),
            ),
            self.reach.name: defining(
                "The distance to a graph is at most the distance to any of its points.",
                below_graph(X, self.distance, self.at, rhobar),
            ),
        }

    @property
    def fermat(self) -> Fermat:
        return Fermat(self.g.geometry, self.g.symbol, self.g.prox, self.slopes)
