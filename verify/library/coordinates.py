"""Inner products of vectors that are given by their coordinates."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.terms.build import eq, placeholders, unnamed
from verify.terms.term import Term

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

(k,) = placeholders(__name__, "k", "int")


@dataclass(frozen=True)
class Coordinates:
    """A vector that is known to lie in R^K. `entries` says what vector[k] is, for k in 1..K."""

    vector: Term
    entries: Fact

    def dot(self, p: Proof, other: Coordinates | Term) -> Fact:
        """<vector, other> is a sum over k, in which the entries that are known are spelt out."""
        span, second = self.entries.says.args[1], other if isinstance(other, Term) else other.vector
        values = {trusted.u: self.vector, trusted.v: second, trusted.K: unnamed(span).args[1]}
        product = p.use(trusted.inner_product, values)
        with p.scope():
            p.fix({k: span})
            own = p.at(self.entries, k)
            steps, theirs = [own], second[k]
            if isinstance(other, Coordinates):
                steps.append(p.at(other.entries, k))
                theirs = steps[1].says.args[1]
            goal = eq(self.vector[k] * second[k], own.says.args[1] * theirs)
            factors = (second[k], own.says.args[1])[: len(steps)]
            summed = p.sum(k, p.step("combine", goal, *factors, by=steps))
        whole = eq(product.says.args[0], summed.says.args[1])
        p.hide(product, summed)
        return p.line("in coordinates", p.step("combine", whole, 1, 1, by=[product, summed]))
