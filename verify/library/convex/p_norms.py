"""Half the squared p-norm as a Legendre function, measured in the l1 norm."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.library.convex.geometry import Bregman
from verify.terms.build import (
    Range,
    Sup,
    Vectors,
    eq,
    forall,
    function,
    named,
    placeholders,
)
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.term import Term, substitute, variable

if TYPE_CHECKING:
    from verify.prove.proof import Proof

v, w = placeholders(__name__, "v w", "vector")
(k,), n = placeholders(__name__, "k", "int"), variable("n", "int")


@dataclass(frozen=True)
class PNormGeometry:
    """Phi = scale ‖x‖_p² / (2 (p - 1)) on n coordinates. The norm is l1, and its dual l∞."""

    p: Term = variable("p")
    scale: Term = variable("scale")
    symbol = function("p_norm")
    geometry = replace(Bregman, d=n)

    def norm(self, vector: Term) -> Term:
        return named(r"\|#1\|_p", self.symbol(vector), vector)

    @property
    def symbols(self) -> dict[Term, Term]:
        """The values with which to cite a theorem about `PNormGeometry()` for this one."""
        return {trusted.p: self.p, trusted.scale: self.scale}

    @property
    def given(self) -> dict[str, Hypothesis]:
        largest = eq(self.geometry.dual(v - w), Sup(k, Range(1, n), abs(v[k] - w[k])))
        formulas = [*trusted.P_MIRROR, trusted.L1_NORM, trusted.P_NORM]
        formulas.insert(1, forall([v, w], Vectors, largest))
        return {
            "coordinates": stated("The vectors have n coordinates.", n >= 1),
            "p_norm": defining(
                "What Φ, its gradient and the ℓ₁, ℓ_p and ℓ∞ norms are.",
                *(substitute(formula, self.symbols) for formula in formulas),
            ),
        }

    # Moves

    def compare_norms(self, p: Proof) -> None:
        """Keep the order of the norms and Minkowski's inequality, as `p_norm_order`."""
        p.keep("p_norm_order", p.use(trusted.p_norm_order, self.symbols))
