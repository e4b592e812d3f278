"""Rademacher complexities of scalar and of vector-valued classes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.library.probability.concentration import marginal
from verify.terms.build import (
    E,
    Range,
    Sample,
    Sign,
    Signs,
    Space,
    Sum,
    Sup,
    dot,
    forall,
    function,
    named,
    norm,
    placeholders,
    within,
)
from verify.terms.claim import Hypothesis, stated
from verify.terms.properties import finite
from verify.terms.term import Term, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

s, u = placeholders(__name__, "s u", "point")
i, j = placeholders(__name__, "i j", "int")
(eps,) = placeholders(__name__, "eps", "sample real")
(delta,) = placeholders(__name__, "delta", "sample vector")
(w,) = placeholders(__name__, "w", "vector")


@dataclass(frozen=True)
class LipschitzPair:
    """F(i, s) in R and G(i, s) in R^K for s in a set T, such that F(i, .) moves no more than
    G(i, .)."""

    F: Term = function("F")
    G: Term = function("G", "vector")
    T: Term = variable("T", "set point")
    m: Term = variable("m", "int")
    K: Term = variable("K", "int")

    @property
    def scalar_complexity(self) -> Term:
        best = Sup(s, self.T, Sum(j, 1, self.m, eps[j] * self.F(j, s)))
        return named(r"\mathcal{R}(F \circ T)", E(eps, Sample(Sign, self.m), best) / self.m)

    @property
    def vector_complexity(self) -> Term:
        """Of the set of all m K coordinates, so it is divided by m K."""
        best = Sup(s, self.T, Sum(j, 1, self.m, dot(delta[j], self.G(j, s))))
        mean = E(delta, Sample(Signs(self.K), self.m), best)
        return named(r"\mathcal{R}(G \circ T)", mean / (self.m * self.K))

    @property
    def given(self) -> dict[str, Hypothesis]:
        F, G, indices = self.F, self.G, Range(1, self.m)
        inside = forall(i, indices, forall(s, self.T, within(G(i, s), Space(self.K))))
        moves = F(i, s) - F(i, u) <= norm(G(i, s) - G(i, u))
        return {
            "sizes": stated(
                "There are m functions G, with values in R^K.", self.m >= 1, self.K >= 1, inside
            ),
            "lipschitz": stated(
                "Each F(i, ·) moves by no more than G(i, ·).",
                forall(i, indices, forall([s, u], self.T, moves)),
            ),
        }

    @property
    def bounded(self) -> dict[str, Hypothesis]:
        F, G = (finite(Sup(s, self.T, abs(a))) for a in (self.F(i, s), dot(w, self.G(i, s))))
        parts = (forall(i, Range(1, self.m), p) for p in (F, forall(w, Signs(self.K), G)))
        return {"bounded_class": stated("Each F(i, ·) and G(i, ·) is bounded on T.", *parts)}

    def sign(self, p: Proof) -> Fact:
        """The scalar complexity is nonnegative, as each point alone has mean zero."""
        with p.scope():
            p.fix({eps: Sample(Sign, self.m), s: self.T, j: Range(1, self.m)})
            alone = Sum(j, 1, self.m, eps[j] * self.F(j, s))
            below = p.mean(eps, p.member(Sup(s, self.T, alone), s))
            centred = p.sum(j, marginal(p, eps, j, lambda e: e * self.F(j, s)))
            each = p.show(self.scalar_complexity >= 0, below, centred)
            return p.convert(p.sup(s, each), self.scalar_complexity >= 0)
