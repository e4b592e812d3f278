"""Losses that depend on x through K inner products, and the two risks that a loss gives."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.library.convex.geometry import Euclidean
from verify.library.convex.proximal import Fermat, Graph, WeaklyConvex, rho
from verify.library.coordinates import Coordinates
from verify.library.probability.processes import FunctionClass
from verify.library.squares import (
    cauchy_schwarz,
    has_mean,
    has_mean_near,
    inner_is_bounded,
    squared,
)
from verify.terms.build import (
    E,
    Pr,
    Range,
    Space,
    Sum,
    Sup,
    Vectors,
    dot,
    eq,
    forall,
    function,
    implies,
    lam,
    named,
    norm,
    placeholders,
    sqrt,
    within,
)
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.term import Term, substitute, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, y, v = placeholders(__name__, "x y v", "vector")
(k,) = placeholders(__name__, "k", "int")
(z,) = placeholders(__name__, "z", "point")
(S,) = placeholders(__name__, "S", "sample point")


@dataclass(frozen=True)
class FeatureLoss:
    """f(x, z) for x in X, a Lipschitz function of the inner products of x with phi(1..K, z)."""

    f: Term = function("f")
    phi: Term = function("phi", "vector")
    L: Term = function("L")
    K: Term = variable("K", "int")
    B: Term = variable("B")
    x0: Term = variable("x0", "vector")
    scores: Term = function("scores", "vector")

    @property
    def losses(self) -> FunctionClass:
        return FunctionClass(self.f, Euclidean.X)

    def size(self, draw: Term) -> Term:
        """The sum of the squared lengths of the features."""
        return Sum(k, 1, self.K, norm(self.phi(k, draw)) ** 2)

    def swing(self, draw: Term) -> Term:
        """The most by which the loss of an outcome can differ from its value at x0."""
        return self.B * self.L(draw) * sqrt(self.size(draw))

    def apart(self, a: Term, b: Term, draw: Term) -> Term:
        """The squared distance between the inner products of a and those of b."""
        return Sum(k, 1, self.K, dot(a - b, self.phi(k, draw)) ** 2)

    def combination(self, weights: Term, draw: Term) -> Term:
        return Sum(k, 1, self.K, weights[k] * self.phi(k, draw))

    @property
    def moment(self) -> Term:
        mean = E(z, self.losses.P, self.L(z) ** 2 * norm(self.phi(k, z)) ** 2)
        return Sup(k, Range(1, self.K), mean)

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        X, P, f, scores = Euclidean.X, self.losses.P, self.f, self.scores
        moves = abs(f(x, z) - f(y, z)) <= self.L(z) * sqrt(self.apart(x, y, z))
        entries = forall(k, Range(1, self.K), eq(scores(x, z)[k], dot(x, self.phi(k, z))))
        return {
            "sizes": stated("There is a sample, and a feature.", self.losses.m >= 1, self.K >= 1),
            "region": stated(
                "X holds x₀, and lies within B of it.",
                forall(x, X, norm(x - self.x0) <= self.B),
                within(self.x0, X),
                self.B > 0,
            ),
            "lipschitz": stated(
                "f(x, z) is an L(z)-Lipschitz function of the ⟨x, φ_k(z)⟩.",
                forall(z, P, forall([x, y], X, moves)),
                forall(z, P, self.L(z) >= 0),
            ),
            "scores": defining(
                "scores(x, z) is the vector of R^K whose k-th coordinate is ⟨x, φ_k(z)⟩.",
                forall(z, P, forall(x, X, within(scores(x, z), Space(self.K)))),
                forall(z, P, forall(x, X, entries)),
            ),
        }

    # Moves

    def swings(self, p: Proof, point: Term, draw: Term) -> list[Fact]:
        """The loss at a point of X is above and below that at x0 by at most `swing`."""
        n, move = p.new("k", "int"), self.f(point, draw) - self.f(self.x0, draw)
        away, feature = point - self.x0, self.phi(n, draw)
        close = p.show(dot(away, away) <= self.B**2, squared(p, p.given("region", point)))
        with p.scope():
            p.fix({n: Range(1, self.K)})
            steps = cauchy_schwarz(p, away, feature), p.times(close, norm(feature) ** 2)
            summed = p.sum(
                n, p.show(dot(away, feature) ** 2 <= (self.B * norm(feature)) ** 2, *steps)
            )
        sizes = sqrt(self.apart(point, self.x0, draw)), self.B * sqrt(self.size(draw))
        root = p.times(p.axiom("unsquare", summed, x=sizes[0], y=sizes[1]), self.L(draw))
        both = p.show(
            abs(move) <= self.swing(draw), p.given("lipschitz", draw, point, self.x0), root
        )
        return [p.show(side * move <= self.swing(draw), both) for side in (1, -1)]

    def bounded(self, p: Proof) -> None:
        """From now on it is known that the losses, and all linear functions, are bounded on X."""
        s, way, draw = p.new("s", "vector"), p.new("v", "vector"), p.new("z", "point")
        with p.aside():
            p.fix({draw: self.losses.P, way: Vectors, s: Euclidean.X})
            start, swing = self.f(self.x0, draw), self.swing(draw)
            has_mean_near(p, self.f(s, draw), start, swing, *self.swings(p, s, draw))
            has_mean(p, swing)
            steps = squared(p, p.given("region", s)), p.square(s - 2 * self.x0)
            short = p.show(dot(s, s) <= 2 * self.B**2 + 2 * dot(self.x0, self.x0), *steps)
            linear = p.know(p.for_all(way, inner_is_bounded(p, s, s, way, short)))
            scored = p.finite(s, p.inside(abs, self.scores_weighed(p, s, way, draw)))
            facts = linear, p.for_all(draw, p.for_all(way, scored))
        for fact in facts:
            p.know(fact)

    def _scored(self, p: Proof, point: Term, draw: Term) -> Coordinates:
        p.know(p.given("scores", draw, point))
        return Coordinates(self.scores(point, draw), p.given("scores", draw, point, part=1))

    def scores_apart(self, p: Proof, a: Term, b: Term, draw: Term) -> Fact:
        """The squared distance between the scores of a and those of b is `apart`."""
        first, second = (self._scored(p, point, draw) for point in (a, b))
        gap, pairs = (
            first.vector - second.vector,
            [(first, first), (first, second), (second, second)],
        )
        products = (one.dot(p, other) for one, other in pairs)
        return p.show(eq(dot(gap, gap), self.apart(a, b, draw)), *products)

    def scores_weighed(self, p: Proof, point: Term, weights: Term, draw: Term) -> Fact:
        """<weights, scores> is the inner product of the point with that `combination`."""
        scored = self._scored(p, point, draw)
        goal = eq(dot(weights, scored.vector), dot(point, self.combination(weights, draw)))
        return p.show(goal, scored.dot(p, weights))


@dataclass(frozen=True)
class RiskPair:
    """phi = E f + r and phi_S on X, both rho-weakly convex unless modulus(S) exceeds rho.

    A claim about two weakly convex functions g and h is cited for them with `symbols`.
    """

    losses: FunctionClass
    r: Term = function("r")
    modulus: Term = function("modulus")
    p_m: Term = variable("p_m")
    prox: Term = function("prox", "vector")
    slopes: Term = function("subgradients", "set vector")
    reach: Term = function("distance")
    prox_S: Term = function("prox_S", "vector")  # these three take the sample first
    slopes_S: Term = function("subgradients_S", "set vector")
    reach_S: Term = function("distance_S")
    near: Term = function("xhat", "vector")
    near_slope: Term = function("vhat", "vector")

    g = Graph(WeaklyConvex("g", Euclidean))
    h = Graph(WeaklyConvex("h", Euclidean))

    def value(self, point: Term, sample: Term | None = None) -> Term:
        whole = self.losses.mean(point, sample) + self.r(point)
        if sample is None:
            return named(r"\varphi(#1)", whole, point)
        return named(r"\varphi_{#2}(#1)", whole, point, sample)

    def symbols(self, sample: Term) -> dict[Term, Term]:
        """What g and h are: phi, and phi_S for this sample."""
        g, h = self.g, self.h
        return {
            g.g.symbol: lam(x, self.value(x)),
            g.g.prox: self.prox,
            g.slopes: self.slopes,
            g.reach: self.reach,
            h.g.symbol: lam(x, self.value(x, sample)),
            h.g.prox: lam(x, self.prox_S(sample, x)),
            h.slopes: lam(x, self.slopes_S(sample, x)),
            h.reach: lam(x, v, self.reach_S(sample, x, v)),
        }

    def _read(self, p: Term) -> Term:
        """A statement about g or h, as one about phi, or about each weakly convex phi_S."""
        said = substitute(p, self.symbols(S))
        if S not in said.free:
            return said
        return forall(S, self.losses.samples, implies(self.modulus(S) <= rho, said))

    def _definitions(self, symbols: list[Term], found: list[Hypothesis]) -> dict[str, Hypothesis]:
        out: dict[str, Hypothesis] = {}
        for symbol, h in zip(symbols, found, strict=True):
            words = h.words + " Here g is φ, and h is φ_S."
            parts = tuple(map(self._read, h.parts))
            out[symbol.name] = replace(h, parts=parts, words=words)
        return out

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        pair = self.g.g, self.h.g
        return {
            **Euclidean.given,
            "weak_convexity": stated(
                "φ is ρ-weakly convex, and so is φ_S except with probability p_m.",
                *(self._read(g.convexity) for g in pair),
                Pr(S, self.losses.samples, self.modulus(S) > rho) <= self.p_m,
                rho > 0,
            ),
            **self._definitions([self.prox, self.prox_S], [g.proximal for g in pair]),
        }

    @cached_property
    def graphs(self) -> dict[str, Hypothesis]:
        symbols = [self.slopes, self.reach, self.slopes_S, self.reach_S]
        return self._definitions(symbols, [*self.g.given.values(), *self.h.given.values()])

    @property
    def fermat(self) -> Fermat:
        """Fermat's rule for phi."""
        return Fermat(Euclidean, lam(x, self.value(x)), self.prox, self.slopes)

    def choose_graphs(self, p: Proof, radius: Term, population: Fact, sampled: Fact) -> None:
        """Where X is a ball, choose the proximal maps, and the graph of phi with its nearest
        points. The facts say that phi, and each phi_S whose modulus allows it, is weakly convex
        throughout the space. What is known of the graph is kept as `nearest`."""
        ball = {trusted.radius: radius, trusted.g: self.fermat.g}
        p.keep(
            self.prox.name,
            p.choose(trusted.proximal_point, ball | {trusted.prox: self.prox}, population),
        )
        graph = {trusted.slopes: self.slopes, trusted.distance: self.reach}
        graph |= {trusted.near: self.near, trusted.tilt: self.near_slope}
        p.keep("nearest", p.choose(trusted.nearest_point, ball | graph, population))
        ball |= {trusted.g: lam(x, self.value(x, S)), trusted.prox: lam(x, self.prox_S(S, x))}
        each, good = p.choose(trusted.proximal_point, ball, over=[S]), self.modulus(S) <= rho
        with p.scope():
            p.fix({S: self.losses.samples})
            with p.suppose(good), p.knowing(p.at(sampled, S)):
                both = p.at(each, S)
            parts = (p.step("part", part, by=[both]) for part in both.says.args)
            least = [p.for_all(S, p.step("discharge", good, by=[part])) for part in parts]
        p.keep(self.prox_S.name, *least)

    def on_graph(self, point: Term, slope: Term, empirical: bool) -> tuple[Term, ...]:
        """(point(S), slope(S)) lies on the graph of the subdifferential of phi, or of phi_S."""
        slopes = self.slopes_S(S, point(S)) if empirical else self.slopes(point(S))
        return self._read(within(point(S), Euclidean.X)), self._read(within(slope(S), slopes))
