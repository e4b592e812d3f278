"""Half the squared p-norm as a Legendre function, measured in the l1 norm."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify.library.convex.geometry import Bregman
from verify.terms.build import (
    Range,
    Space,
    Sum,
    Sup,
    Vectors,
    eq,
    forall,
    function,
    implies,
    maximum,
    named,
    variables,
    within,
)
from verify.terms.claim import Definition, Hypothesis, stated
from verify.terms.term import Term, variable

v, w = variables("v w", "vector")
k, n = variables("k n", "int")


@dataclass(frozen=True)
class PNormGeometry:
    """Phi = scale ‖x‖_p² / (2 (p - 1)) on n coordinates. The norm is l1, and its dual l∞."""

    p: Term = variable("p")
    scale: Term = variable("scale")
    symbol = function("p_norm")
    geometry = replace(Bregman, d=n)

    def norm(self, vector: Term) -> Term:
        return named(r"\|#1\|_p", self.symbol(vector), vector)

    def slope(self, vector: Term, index: Term) -> Term:
        """A coordinate of the gradient of Phi."""
        t, power = vector[index], self.p - 1
        signed = maximum(t, 0) ** power - maximum(-t, 0) ** power
        return self.scale / power * self.norm(vector) ** (2 - self.p) * signed

    @property
    def given(self) -> dict[str, Hypothesis]:
        geometry, p, norm, span = self.geometry, self.p, self.norm, Range(1, n)
        formulas = (
            forall(v, Vectors, forall(k, span, eq(geometry.grad(v)[k], self.slope(v, k)))),
            forall([v, w], Vectors, eq(geometry.dual(v - w), Sup(k, span, abs(v[k] - w[k])))),
            forall(v, Vectors, eq(geometry.primal(v), Sum(k, 1, n, abs(v[k])))),
            forall(v, Vectors, eq(norm(v), Sum(k, 1, n, abs(v[k]) ** p) ** (1 / p))),
            forall(v, Vectors, eq(geometry.Phi(v), self.scale * norm(v) ** 2 / (2 * (p - 1)))),
            forall(v, Vectors, within(geometry.grad(v), Space(n))),
        )
        comparisons = (
            forall(v, Vectors, norm(v) >= 0),
            forall(v, Vectors, norm(v) <= geometry.norm(v)),
            forall(v, Vectors, geometry.norm(v) <= n ** (1 - 1 / p) * norm(v)),
            forall([v, w], Vectors, norm(v) <= norm(w) + norm(v - w)),
            forall(v, Vectors, forall(k, span, abs(v[k]) <= norm(v))),
            forall([v, w], Vectors, forall(k, span, abs(v[k] - w[k]) <= geometry.norm(v - w))),
        )
        return {
            "coordinates": stated("The vectors have n coordinates.", n >= 1),
            "p_norm": Definition(
                formulas,
                "What Φ, its gradient and the ℓ₁, ℓ_p and ℓ∞ norms are.",
                symbol=geometry.grad,
                source="definition",
            ),
            "p_norm_order": Definition(
                tuple(implies(p >= 1, part) for part in comparisons),
                "For p ≥ 1: ‖v‖∞ ≤ ‖v‖_p ≤ ‖v‖₁ ≤ n^(1 − 1/p) ‖v‖_p, and Minkowski's inequality.",
                symbol=self.symbol,
                source="Hardy, Littlewood and Pólya, Inequalities",
            ),
        }
