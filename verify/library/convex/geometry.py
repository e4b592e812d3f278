"""A Legendre function with its Bregman divergence, a norm, and the set on which they are used."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING

from verify.terms.build import (
    Interval,
    Reals,
    Vectors,
    dot,
    eq,
    forall,
    function,
    lam,
    named,
    norm,
    variables,
    within,
)
from verify.terms.claim import Definition, Hypothesis, stated
from verify.terms.properties import legendre
from verify.terms.term import Like, Term, fresh, term, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, y, v, w = variables("x y v w", "vector")
c, theta = variables("c theta")


def chord(f: Term, a: Term, b: Term, share: Term) -> Term:
    """f lies below its chord from a to b, at this share of the way."""
    return f(share * a + (1 - share) * b) <= share * f(a) + (1 - share) * f(b)


def above_chord(f: Term, a: Term, b: Term, share: Term) -> Term:
    """How far f lies above that chord. It is at most 0 where f is convex."""
    value, line = chord(f, a, b, share).args
    return value - line


@dataclass(frozen=True)
class Geometry:
    """`X` is where the functions at hand are finite, within `U`, the interior of Phi's domain."""

    Phi: Term
    grad: Term
    primal: Term
    dual: Term
    alpha: Term
    U: Term
    X: Term = variable("X", "set vector")
    d: Term = variable("d", "int")

    def norm(self, v: Term) -> Term:
        return named(r"\|#1\|", self.primal(v), v)

    def dual_norm(self, v: Term) -> Term:
        return named(r"\|#1\|_*", self.dual(v), v)

    def D(self, y: Term, x: Term) -> Term:
        divergence = self.Phi(y) - self.Phi(x) - dot(self.grad(x), y - x)
        return named(r"D_\Phi(#1, #2)", divergence, y, x)

    def Dsym(self, x: Term, y: Term) -> Term:
        return named(r"D^{\mathrm{sym}}_\Phi(#1, #2)", self.D(x, y) + self.D(y, x), x, y)

    def convex(self, f: Term) -> Term:
        """The function f is convex on X."""
        a, b, share = fresh(x, f), fresh(y, f), fresh(theta, f)
        return forall([a, b], self.X, forall(share, Interval(0, 1), chord(f, a, b, share)))

    def symbols_as(self, other: Geometry) -> dict[Term, Term]:
        """What this geometry's symbols are in another, for a claim that is used there."""
        pairs = ((getattr(self, f.name), getattr(other, f.name)) for f in fields(self))
        return {old: new for old, new in pairs if old.op == "var" and old is not new}

    @cached_property
    def legendre(self) -> Hypothesis:
        return stated(
            "Φ is a Legendre function, compatible with the functions at hand.",
            legendre(self.Phi, self.grad, self.X, self.U),
            forall([x, y], self.X, self.D(x, y) >= 0),
            forall(x, self.X, within(x, self.U)),
            self.d >= 1,
        )

    @cached_property
    def strong_convexity(self) -> Hypothesis:
        curved = self.alpha / 2 * self.norm(y - x) ** 2 <= self.D(x, y)
        words = "Φ is α-strongly convex with respect to the norm."
        return stated(words, forall([x, y], self.X, curved), self.alpha > 0)

    @cached_property
    def norms(self) -> dict[str, Hypothesis]:
        norm, dual = self.norm, self.dual_norm
        axioms = (
            forall(v, Vectors, norm(v) >= 0),
            forall(c, Reals, forall(v, Vectors, eq(norm(c * v), abs(c) * norm(v)))),
            forall([v, w], Vectors, norm(v + w) <= norm(v) + norm(w)),
        )
        holder = (
            forall([v, w], Vectors, dot(v, w) <= dual(v) * norm(w)),
            forall(v, Vectors, dual(v) >= 0),
        )
        return {
            "norm": Definition(axioms, "What a norm is.", symbol=self.primal, source="definition"),
            "holder": Definition(
                holder,
                "Hölder's inequality, which defines the dual norm.",
                symbol=self.dual,
                source="Boyd and Vandenberghe, Convex Optimization",
            ),
        }

    @property
    def given(self) -> dict[str, Hypothesis]:
        general = {"strong_convexity": self.strong_convexity, **self.norms}
        return {"legendre": self.legendre, **(general if self.Phi.op == "var" else {})}

    # Moves

    def scales(self, p: Proof, factor: Like, v: Term) -> Fact:
        """‖factor v‖ = |factor| ‖v‖."""
        return p.given("norm", factor, v, part=1)

    def curves(self, p: Proof, a: Term, b: Term) -> Fact:
        """alpha ‖a - b‖² <= Dsym(a, b), by strong convexity both ways."""
        turned = p.inside(lambda t: t**2, self.scales(p, -1, a - b))
        ways = p.given("strong_convexity", a, b), p.given("strong_convexity", b, a)
        return p.show(self.alpha * self.norm(a - b) ** 2 <= self.Dsym(a, b), *ways, turned)

    def grows(self, p: Proof, f: Term, rate: Term, least: Term, other: Term, *facts: Fact) -> Fact:
        """f(least) + rate D(other, least) <= f(other), where f - rate Phi is convex and `least`
        minimises f."""
        from verify.library import lemmas

        values = {lemmas.F: f, lemmas.mu: rate, lemmas.least: least, lemmas.other: other}
        return p.use(lemmas.growth, Bregman.symbols_as(self) | values, *facts)


Bregman = Geometry(
    function("Phi"),
    function("grad_Phi", "vector"),
    function("norm"),
    function("dual_norm"),
    variable("alpha"),
    variable("U", "set vector"),
)
Euclidean = Geometry(
    lam(x, dot(x, x) / 2), lam(x, x), lam(v, norm(v)), lam(v, norm(v)), term(1), Vectors
)
