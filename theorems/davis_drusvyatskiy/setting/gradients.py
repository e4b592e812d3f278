"""The gradients of the envelopes of a risk and of its empirical version, and their graphs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from verify.library.convex.proximal import (
    FERMAT,
    WELL_POSED,
    WeaklyConvex,
    below_graph,
    fermat,
    hessian,
)
from verify.terms.build import eq, forall, function, named
from verify.terms.claim import Definition, Hypothesis
from verify.terms.term import Term, variable

from .risk import Risk

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

y = variable("y", "vector")
S = variable("S", "sample point")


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

    @property
    def given(self) -> dict[str, Hypothesis]:
        smooth = WeaklyConvex("g", self.risk.geometry).smoothness
        danskin, U = smooth["grad_env_g"], self.risk.geometry.U
        assert isinstance(danskin, Definition)
        needs = danskin.needs if self._general else WELL_POSED
        population, empirical = (
            forall(y, U, eq(self(y, s), self.formula(y, s))) for s in (None, S)
        )
        formulas = Definition(
            (population, forall(S, self.risk.samples, empirical)),
            "The gradients of the envelopes of φ and of φ_S, by Danskin's theorem.",
            symbol=self.symbol(),
            source=danskin.source,
            needs=needs,
        )
        shared = {name: smooth[name] for name in ("twice_differentiable", "local_norm")}
        return {**(shared if self._general else {}), "envelope_gradients": formulas}

    def as_prox(self, p: Proof, centre: Term, sample: Term) -> Fact:
        """The gradients differ by rhobar times what the proximal points do."""
        risk, geometry = self.risk, self.risk.geometry
        first = p.given("envelope_gradients", sample, centre, part=1)
        second = p.given("envelope_gradients", centre)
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

    @property
    def given(self) -> dict[str, Hypothesis]:
        risk, geometry, rhobar = self.risk, self.risk.geometry, self.risk.rhobar

        def statements(s: Term | None) -> list[Term]:
            at, prox, distance = (partial(f, sample=s) for f in (self.at, risk.prox, self.distance))
            nearest = below_graph(geometry.X, distance, at, rhobar, geometry.norm)
            said = [nearest, *fermat(geometry.X, prox, at, rhobar)]
            return said if s is None else [forall(s, risk.samples, part) for part in said]

        nearest, solves, stationary = zip(statements(None), statements(S))
        rule = Definition(
            (*solves, *stationary),
            "Fermat's rule: x is the proximal point of x + v/ρ̄ just when v is a subgradient at x.",
            symbol=self.slopes(),
            source=FERMAT,
            needs=WELL_POSED,
        )
        distance = Definition(
            nearest,
            "The distance to a graph is at most the distance to any of its points.",
            symbol=self.reach(),
            source="definition",
        )
        return {
            "graph_distance": distance,
            **({} if geometry.Phi.op == "var" else {"fermat": rule}),
        }
