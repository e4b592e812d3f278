"""A Legendre function with its Bregman divergence, a norm, and the set on which they are used."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import cached_property
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.library.squares import inner_at_most, norm_of_sum
from verify.terms.build import (
    Reals,
    Vectors,
    dot,
    forall,
    function,
    lam,
    named,
    norm,
    placeholders,
    within,
)
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.convexity import chord, convex, divergence, is_norm
from verify.terms.properties import legendre
from verify.terms.term import Like, Term, term, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, y, v, w = placeholders(__name__, "x y v w", "vector")
(c,) = placeholders(__name__, "c")
NORM, HOLDER = "What a norm is.", "Hölder's inequality, which defines the dual norm."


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
        return divergence(self.Phi, self.grad, y, x)

    def Dsym(self, x: Term, y: Term) -> Term:
        return named(r"D^{\mathrm{sym}}_\Phi(#1, #2)", self.D(x, y) + self.D(y, x), x, y)

    def convex(self, f: Term) -> Term:
        """The function f is convex on X."""
        return convex(f, self.X)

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
        holder = (
            forall([v, w], Vectors, dot(v, w) <= dual(v) * norm(w)),
            forall(v, Vectors, dual(v) >= 0),
        )
        return {
            "norm": defining(NORM, *is_norm(norm)),
            "holder": defining(HOLDER, *holder),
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
        values = {trusted.F: f, trusted.mu: rate, trusted.least: least, trusted.other: other}
        return p.use(trusted.growth, Bregman.symbols_as(self) | values, *facts)

    def prove_norms(self, p: Proof) -> None:
        """For the Euclidean norm, prove `norms` and keep them under their names."""
        with p.aside():
            p.fix({c: Reals, v: Vectors, w: Vectors})
            sizes, scaled = (self.norm(c * v), abs(c) * self.norm(v)), []
            for (a, b), (s, t) in [(sizes, (c, abs(c))), (sizes[::-1], (abs(c), c))]:
                squares = p.times(p.scalar(s**2 <= t**2), dot(v, v))
                scaled.append(p.axiom("unsquare", squares, x=a, y=b))
            same = p.axiom("antisymmetry", *scaled, x=sizes[0], y=sizes[1])
            sign = p.for_all(v, p.prove(self.norm(v) >= 0))
            homogeneous = p.for_all(c, p.for_all(v, same))
            triangle, holder = (
                p.for_all(v, p.for_all(w, move(p, v, w))) for move in (norm_of_sum, inner_at_most)
            )
        p.keep("norm", sign, homogeneous, triangle)
        p.keep("holder", holder, sign)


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
