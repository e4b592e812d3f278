"""The derivatives of maps F_1, ..., F_n into R^K, given by the gradients of their coordinates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from verify.library.convex.norms import NormedSpace
from verify.library.coordinates import Coordinates
from verify.prove.proof import Proof
from verify.terms.build import (
    Range,
    Space,
    Sum,
    Vectors,
    dot,
    eq,
    forall,
    function,
    placeholders,
    within,
)
from verify.terms.claim import Hypothesis, defining
from verify.terms.term import Term, variable

i, k = placeholders(__name__, "i k", "int")
u, w = placeholders(__name__, "u w", "vector")


@dataclass(frozen=True)
class Jacobians:
    """`row(t, w, k)` is the gradient of the k-th coordinate of F_t, and `along(t, w, u)` the
    derivative of F_t in the direction u."""

    row: Term = function("grad_F", "vector")
    along: Term = function("derivative_F", "vector")
    n: Term = variable("n", "int")
    K: Term = variable("K", "int")
    space: NormedSpace = NormedSpace()

    def times(self, t: Term, at: Term, weights: Term) -> Term:
        return Sum(k, 1, self.K, weights[k] * self.row(t, at, k))

    def frobenius(self, t: Term, at: Term) -> Term:
        """The sum of the squared norms of the rows."""
        return Sum(k, 1, self.K, self.space.norm(self.row(t, at, k)) ** 2)

    def everywhere(self, statement: Callable[[Term, Term], Term]) -> Term:
        """For each index, and each point of W."""
        return forall(i, Range(1, self.n), forall(w, self.space.W, statement(i, w)))

    @cached_property
    def directional(self) -> dict[str, Hypothesis]:
        along, row = self.along(i, w, u), self.row(i, w, k)
        parts = within(along, Space(self.K)), forall(k, Range(1, self.K), eq(along[k], dot(u, row)))
        words = "The derivative of F in the direction u has the coordinates ⟨u, ∇F_k⟩."
        return {
            "directional": defining(
                words,
                *(
                    forall(i, Range(1, self.n), forall(w, self.space.W, forall(u, Vectors, p)))
                    for p in parts
                ),
            )
        }

    def derivative(self, p: Proof, t: Term, at: Term, direction: Term) -> Coordinates:
        p.know(p.given("directional", t, at, direction))
        entries = p.given("directional", t, at, direction, part=1)
        return Coordinates(self.along(t, at, direction), entries)
