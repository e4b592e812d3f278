"""A regularised risk, its empirical version, and their proximal points."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.library.convex.geometry import Bregman, Geometry
from verify.library.convex.proximal import rho, rhobar
from verify.library.probability.concentration import marginal
from verify.library.squares import has_mean, has_mean_near
from verify.terms.build import (
    E,
    Interval,
    Range,
    Sample,
    Sum,
    eq,
    forall,
    function,
    lam,
    named,
    placeholders,
    sqrt,
)
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.convexity import chord, minimises
from verify.terms.properties import finite
from verify.terms.term import Term, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, other, y = placeholders(__name__, "x x' y", "vector")
(j,) = placeholders(__name__, "j", "int")
(z,) = placeholders(__name__, "z", "point")
(S,) = placeholders(__name__, "S", "sample point")


@dataclass(frozen=True)
class Risk:
    """phi = E f(., z) + r with z ~ P, and phi_S with the mean over a sample of size m."""

    geometry: Geometry
    f: Term = function("f")
    r: Term = function("r")
    L: Term = function("L")
    A: Term = function("A", "vector")  # A(S, y): the proximal point of y under phi_S
    Astar: Term = function("Astar", "vector")  # and under phi
    e: Term = function("e", "vector")
    P: Term = variable("P", "law point")
    m: Term = variable("m", "int")
    sigma: Term = variable("sigma")
    rhobar: Term = rhobar

    @property
    def samples(self) -> Term:
        return Sample(self.P, self.m)

    def losses(self, point: Term, sample: Term) -> Term:
        return Sum(j, 1, self.m, self.f(point, sample[j]))

    def value(self, point: Term, sample: Term | None = None) -> Term:
        """phi at a point, or phi_S."""
        if sample is None:
            return named(r"\varphi(#1)", E(z, self.P, self.f(point, z)) + self.r(point), point)
        mean = self.losses(point, sample) / self.m
        return named(r"\varphi_{#2}(#1)", mean + self.r(point), point, sample)

    def objective(self, centre: Term, sample: Term | None = None) -> Term:
        """What the proximal point of `centre` minimises."""
        shown = [] if sample is None else [sample]
        penalised = self.value(x, sample) + self.rhobar * self.geometry.D(x, centre)
        label = r"\hat{\varphi}_{#2}(#1)" if shown else r"\hat{\varphi}(#1)"
        return lam(x, named(label, penalised, x, *shown))

    def prox(self, centre: Term, sample: Term | None = None) -> Term:
        return self.Astar(centre) if sample is None else self.A(sample, centre)

    def envelope(self, centre: Term, sample: Term | None = None) -> Term:
        least = self.objective(centre, sample)(self.prox(centre, sample))
        if sample is None:
            return named(r"\varphi_{1/\bar{\rho}}(#1)", least, centre)
        return named(r"(\varphi_{#2})_{1/\bar{\rho}}(#1)", least, centre, sample)

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        geometry, f, L, P = self.geometry, self.f, self.L, self.P
        convex = geometry.convex(lam(x, f(x, z) + self.r(x) + rho * geometry.Phi(x)))
        changes = abs(f(x, z) - f(other, z)) <= L(z) * sqrt(geometry.Dsym(x, other))
        population = minimises(self.prox(y), self.objective(y), geometry.X)
        empirical = minimises(self.prox(y, S), self.objective(y, S), geometry.X)
        return {
            "sample_size": stated("The sample is not empty.", self.m >= 1),
            "weak_convexity": stated(
                "Each f(·, z) + r is ρ-weakly convex relative to Φ.", forall(z, P, convex)
            ),
            "lipschitz": stated(
                "Each f(·, z) is L(z)-Lipschitz in the root of the symmetrised divergence.",
                forall(z, P, forall([x, other], geometry.X, changes)),
                forall(z, P, L(z) >= 0),
            ),
            "second_moment": stated(
                "The root mean square of L is at most σ.",
                E(z, P, L(z) ** 2) <= self.sigma**2,
                self.sigma >= 0,
            ),
            "prox_population": defining(
                "A*(y) minimises φ + ρ̄ D(·, y).", *(forall(y, geometry.U, p) for p in population)
            ),
            "prox_empirical": defining(
                "A(S, y) minimises φ_S + ρ̄ D(·, y).",
                *(forall(S, self.samples, forall(y, geometry.U, p)) for p in empirical),
            ),
        }

    # Moves

    def has_means(self, p: Proof) -> None:
        """From now on it is known that each loss has a mean, as the definition of A* takes it."""
        each = forall(x, self.geometry.X, finite(E(z, self.P, self.f(x, z))))
        with p.scope():
            p.fix({other: self.geometry.X})
            known = p.for_all(other, p.at(p.prove(forall(y, self.geometry.U, each)), other, other))
        p.know(known)

    def stays_near(self, p: Proof, centre: Term, sample: Term) -> tuple[Term, list[Fact]]:
        """A crude bound, for a fixed sample, which shows that means over it exist: a term that has
        a mean, and steps which give that it exceeds φ̂(A) − φ̂(A*) + φ̂_S(A*) − φ̂_S(A)."""
        A, best, L, mu = self.prox(centre, sample), self.prox(centre), self.L, self.rhobar - rho
        k, draw, apart = p.new("j", "int"), p.new("z", "point"), sqrt(self.geometry.Dsym(A, best))
        true, drawn = E(z, self.P, L(z)), Sum(j, 1, self.m, L(sample[j])) / self.m
        with p.aside():
            p.fix({k: Range(1, self.m), draw: self.P})
            has_mean(p, L(draw))
            steps = [self.beats(p, centre, None, A), self.beats(p, centre, sample, best)]
            steps += [p.mean(draw, self.rises(p, draw, A, best))]
            steps += [p.sum(k, self.rises(p, sample[k], best, A))]
            close = p.cancel(apart, *steps, keep=[true + drawn])
            moves = [self.rises(p, draw, *ends) for ends in ((A, best), (best, A))]
            swing = p.times(close, L(draw))
            has_mean_near(p, self.f(A, draw), self.f(best, draw), swing.says.args[1], swing, *moves)
            most = 2 * (true**2 + Sum(j, 1, self.m, L(sample[j]) ** 2) / self.m) / mu
            squares = p.square(true - drawn), p.sum(k, p.square(L(sample[k]) - drawn))
            small = p.show((true + drawn) * apart <= most, p.times(close, true + drawn), *squares)
        return most, [
            *steps,
            small,
            *(p.prove(self.geometry.D(*ends) >= 0) for ends in ((A, best), (best, A))),
        ]

    def convexity(self, p: Proof, sample: Term | None = None) -> Fact:
        """phi + rho Phi is convex, as a mean of convex functions; or phi_S + rho Phi."""
        a, b, share = p.new("x", "vector"), p.new("w", "vector"), p.new("theta")
        draw, k = p.new("z", "point"), p.new("j", "int")
        lifted = lam(a, self.value(a, sample) + rho * self.geometry.Phi(a))
        with p.scope():
            p.fix({a: self.geometry.X, b: self.geometry.X, share: Interval(0, 1)})
            if sample is None:
                p.fix({draw: self.P})
                inside = p.use(trusted.convex_set, Bregman.symbols_as(self.geometry))
                p.hide(inside)
                self.has_means(p)
                p.know(p.at(inside, a, b, share))
                mean = p.mean(draw, p.given("weak_convexity", draw, a, b, share))
            else:
                p.fix({k: Range(1, self.m)})
                mean = p.sum(k, p.given("weak_convexity", sample[k], a, b, share))
            fact = p.show(
                chord(lifted, a, b, share), mean, why="a mean of convex functions is convex"
            )
            return p.for_all(a, p.for_all(b, p.for_all(share, fact)))

    def beats(self, p: Proof, centre: Term, sample: Term | None, other: Term) -> Fact:
        """The proximal point beats `other` by (rhobar - rho) D(other, that point)."""
        objective, best = self.objective(centre, sample), self.prox(centre, sample)
        return self.geometry.grows(
            p, objective, self.rhobar - rho, best, other, self.convexity(p, sample)
        )

    def balance(self, p: Proof, centre: Term) -> None:
        """In Euclidean space, choose subgradients e(z) of the penalised losses at A*, of mean zero.
        What is known of them is kept as `balanced_subgradients`."""
        X, D, best = self.geometry.X, self.geometry.D, self.prox(centre)
        rest = lam(x, self.r(x) + self.rhobar * D(x, centre) - (self.rhobar - rho) * D(x, best))
        values = {trusted.f: self.f, trusted.F: rest, trusted.L: self.L, trusted.e: self.e}
        values |= {trusted.P: self.P, trusted.least: best, **Bregman.symbols_as(self.geometry)}
        with p.scope():
            p.fix({other: X})
            least = p.for_all(other, self.beats(p, centre, None, other))
        p.keep("balanced_subgradients", p.choose(trusted.balanced_subgradients, values, least))

    def rises(self, p: Proof, outcome: Term, to: Term, start: Term) -> Fact:
        """One side of the Lipschitz bound."""
        both = p.given("lipschitz", outcome, to, start)
        return p.show(self.f(to, outcome) - self.f(start, outcome) <= both.says.args[1], both)

    def unbiased(self, p: Proof, sample: Term, point: Term) -> Fact:
        """E phi_S = phi at a point that does not depend on the fixed sample."""
        k = p.new("j", "int")
        with p.scope():
            p.fix({k: Range(1, self.m)})
            each = p.sum(k, marginal(p, sample, k, lambda draw: self.f(point, draw)))
        goal = eq(E(sample, self.samples, self.value(point, sample)), self.value(point))
        return p.show(goal, each, why="the empirical risk is unbiased")
