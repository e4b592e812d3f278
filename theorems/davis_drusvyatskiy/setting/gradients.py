"""The gradients of the envelopes of a risk and of its empirical version, and their graphs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from verify.library.convex.proximal import Fermat, WeaklyConvex, envelope_gradient, hessian
from verify.terms.build import eq, forall, function, lam, named, placeholders
from verify.terms.claim import Hypothesis, defining
from verify.terms.convexity import below_graph
from verify.terms.properties import gradient, subdifferential
from verify.terms.term import Term

from .risk import Risk

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

(y,) = placeholders(__name__, "y", "vector")
(S,) = placeholders(__name__, "S", "sample point")


def _at(sample: Term | None) -> list[Term]:
    return [] if sample is None else [sample]


@dataclass(frozen=True)
class EnvelopeGradients:
    risk: Risk

    def symbol(self, sample: Term | None = None) -> Term:
        return function("grad_env" if sample is None else "grad_env_S", "vector")

    def __call__(self, centre: Term, sample: Term | None = None) -> Term:
        return self.symbol(sample)(*_at(sample), centre)

    @property
    def _general(self) -> bool:
        return self.risk.geometry.Phi.op == "var"

    def formula(self, centre: Term, sample: Term | None = None) -> Term:
        move = self.risk.rhobar * (centre - self.risk.prox(centre, sample))
        return hessian(centre, move) if self._general else move

    def _size(self, gradient: Term, centre: Term) -> Term:
        geometry = self.risk.geometry
        local = WeaklyConvex("g", geometry).local_norm(gradient, centre)
        return local if self._general else geometry.norm(gradient)

    def gap(self, centre: Term, sample: Term) -> Term:
        """How far apart the two gradients are, in the local norm at the centre."""
        return self._size(self(centre, sample) - self(centre), centre)

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        smooth = WeaklyConvex("g", self.risk.geometry).smoothness
        risk = self.risk
        population, empirical = (
            gradient(lam(y, risk.envelope(y, s)), lam(y, self(y, s)), risk.geometry.U)
            for s in (None, S)
        )
        formulas = defining(
            "The envelopes of φ and of φ_S have these gradients.",
            population,
            forall(S, risk.samples, empirical),
        )
        shared = {name: smooth[name] for name in ("twice_differentiable", "local_norm")}
        return {**(shared if self._general else {}), "envelope_gradients": formulas}

    def _by_formula(self, p: Proof, centre: Term, sample: Term | None) -> Fact:
        risk, read = self.risk, _at(sample)
        value, prox, slope = (lam(y, f(y, sample)) for f in (risk.value, risk.prox, self))
        exists = p.given("envelope_gradients", *read, part=len(read))
        rule = envelope_gradient(p, risk.geometry, value, prox, risk.rhobar, slope, exists)
        return p.at(rule, centre)

    def as_prox(self, p: Proof, centre: Term, sample: Term) -> Fact:
        """The gradients differ by rhobar times what the proximal points do."""
        risk, geometry = self.risk, self.risk.geometry
        first, second = (self._by_formula(p, centre, s) for s in (sample, None))
        apart = risk.prox(centre, sample) - risk.prox(centre)
        steps = [
            p.inside(lambda t: self._size(t - self(centre), centre), first),
            p.inside(lambda t: self._size(first.says.args[1] - t, centre), second),
            geometry.scales(p, -risk.rhobar, apart),
            p.times(p.prove(eq(abs(-risk.rhobar), risk.rhobar)), geometry.norm(apart)),
        ]
        if self._general:
            moves = [self.formula(centre, s).args[-1] for s in (sample, None)]
            steps.append(p.inside(geometry.norm, p.given("local_norm", centre, *moves)))
        return p.show(eq(self.gap(centre, sample), risk.rhobar * geometry.norm(apart)), *steps)


@dataclass(frozen=True)
class RiskGraphs:
    """The graphs of the subdifferentials of phi and phi_S, under max(‖x‖, ‖v‖ / rhobar)."""

    risk: Risk

    def slopes(self, sample: Term | None = None) -> Term:
        return function("subgradients" if sample is None else "subgradients_S", "set vector")

    def reach(self, sample: Term | None = None) -> Term:
        return function("distance" if sample is None else "distance_S")

    def at(self, point: Term, sample: Term | None = None) -> Term:
        label = r"\partial\varphi(#1)" if sample is None else r"\partial\varphi_{#2}(#1)"
        return named(label, self.slopes(sample)(*_at(sample), point), point, *_at(sample))

    def distance(self, point: Term, slope: Term, sample: Term | None = None) -> Term:
        graph = r"\operatorname{gph}\partial\varphi" + ("" if sample is None else "_{#3}")
        value = self.reach(sample)(*_at(sample), point, slope)
        return named(
            rf"\operatorname{{dist}}((#1, #2), {graph})", value, point, slope, *_at(sample)
        )

    @cached_property
    def given(self) -> dict[str, Hypothesis]:
        risk, geometry = self.risk, self.risk.geometry

        def statements(s: Term | None) -> list[Term]:
            at, distance = partial(self.at, sample=s), partial(self.distance, sample=s)
            rule = self._rule(s)
            nearest = below_graph(geometry.X, distance, at, risk.rhobar, geometry.norm)
            said = [nearest, subdifferential(rule.g, geometry.X, rule.slopes)]
            return said if s is None else [forall(s, risk.samples, part) for part in said]

        nearest, slopes = zip(statements(None), statements(S))
        return {
            "graph_distance": defining(
                "The distance to a graph is at most the distance to any of its points.", *nearest
            ),
            "subdifferentials": defining(
                "These are the subdifferentials of φ and φ_S, which are infinite outside X.",
                *slopes,
            ),
        }

    def _rule(self, sample: Term | None) -> Fermat:
        value, prox, slopes = (
            lam(y, f(y, sample)) for f in (self.risk.value, self.risk.prox, self.at)
        )
        return Fermat(self.risk.geometry, value, prox, slopes)

    # Moves

    def fermat(self, p: Proof, sample: Term | None) -> Fermat:
        """Fermat's rule for phi or phi_S, whose conditions are known from now on."""
        p.know(p.given("subdifferentials", *_at(sample), part=len(_at(sample))))
        p.know(self.risk.convexity(p, sample))
        return self._rule(sample)
