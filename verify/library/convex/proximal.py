"""Weakly convex functions, with their proximal maps, envelopes and subdifferential graphs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.library.convex.geometry import Geometry
from verify.terms.build import (
    Vectors,
    eq,
    forall,
    function,
    lam,
    maximum,
    named,
    norm,
    variables,
    within,
)
from verify.terms.claim import Definition, Hypothesis, stated
from verify.terms.properties import hessian_of
from verify.terms.term import Term, fresh

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, y, v, w = variables("x y v w", "vector")
rho, rhobar, l, u = variables("rho rhobar l u")
hessian, inverse = function("hessian", "vector"), function("inverse_hessian", "vector")
WELL_POSED = "weak_convexity", "gap"  # the hypotheses that make a proximal problem convex


def minimises(geometry: Geometry, point: Term, objective: Term) -> tuple[Term, Term]:
    """`point` is in X, and `objective` is least there."""
    other = fresh(x, point, objective)
    return within(point, geometry.X), forall(
        other, geometry.X, objective(point) <= objective(other)
    )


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
        point = fresh(x, centre)
        return lam(point, self(point) + rhobar * self.geometry.D(point, centre))

    @property
    def convexity(self) -> Term:
        return self.geometry.convex(lam(x, self(x) + rho * self.geometry.Phi(x)))

    @property
    def proximal(self) -> Definition:
        least = minimises(self.geometry, self.prox(y), self.objective(y))
        return Definition(
            tuple(forall(y, self.geometry.U, p) for p in least),
            f"The proximal point of {self.name} minimises {self.name} + ρ̄ D(·, centre). One exists "
            f"where {self.name} is closed and bounded below.",
            symbol=self.prox,
            source="Bauschke, Dao and Lindstrom, Regularizing with Bregman-Moreau envelopes",
        )

    @property
    def smoothness(self) -> dict[str, Hypothesis]:
        """What the gradient of the envelope is, and the local norm in which it is measured."""
        U, Phi = self.geometry.U, self.geometry.Phi
        formula = eq(self.envelope_gradient(y), hessian(y, rhobar * (y - self.prox(y))))
        undone = eq(inverse(y, hessian(y, v) - hessian(y, w)), v - w)
        return {
            "twice_differentiable": stated("Φ is twice differentiable.", hessian_of(Phi, hessian)),
            self.envelope_gradient.name: Definition(
                (forall(y, U, formula),),
                f"The gradient of the envelope of {self.name}, by Danskin's theorem.",
                symbol=self.envelope_gradient,
                source="Bauschke, Dao and Lindstrom, Regularizing with Bregman-Moreau envelopes",
                needs=("twice_differentiable", *WELL_POSED),
            ),
            "local_norm": Definition(
                (forall(y, U, forall([v, w], Vectors, undone)),),
                "The local norm applies the inverse of the Hessian, so it is defined only where "
                "there is one.",
                symbol=inverse,
                source="definition",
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

    def gradient_gap(self, p: Proof, other: WeaklyConvex, at: Term) -> Fact:
        """The envelopes' gradients differ, in the local norm, by rhobar times what the proximal
        points do."""
        f, g = self.envelope_gradient(at), other.envelope_gradient(at)
        first, second = (p.given(h.envelope_gradient.name, at) for h in (self, other))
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


FERMAT = "Rockafellar and Wets, Variational Analysis"
Map = Callable[[Term], Term]


def fermat(X: Term, prox: Map, slopes: Map, step: Term) -> tuple[Term, Term]:
    """In Euclidean space, x is the proximal point of x + v / step just when v is a slope at x."""
    return (
        forall(x, X, forall(v, slopes(x), eq(prox(x + v / step), x))),
        forall(y, Vectors, within(step * (y - prox(y)), slopes(prox(y)))),
    )


def below_graph(
    X: Term, distance: Callable[[Term, Term], Term], slopes: Map, step: Term, size: Map = norm
) -> Term:
    """The distance to a graph, in max(‖x‖, ‖v‖ / step), is at most that to any of its points."""
    apart = maximum(size(x - y), size(v - w) / step)
    return forall([x, v], Vectors, forall(y, X, forall(w, slopes(y), distance(x, v) <= apart)))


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
            self.slopes.name: Definition(
                fermat(X, g.prox, self.at, rhobar),
                f"Fermat's rule: x is the proximal point of x + v/ρ̄ just when v is in "
                f"∂{g.name}(x).",
                symbol=self.slopes,
                source=FERMAT,
                needs=WELL_POSED,
            ),
            self.reach.name: Definition(
                (below_graph(X, self.distance, self.at, rhobar),),
                "The distance to a graph is at most the distance to any of its points.",
                symbol=self.reach,
                source="definition",
            ),
        }
