"""A random claim on a binary tree of outcomes, where it is an ordinary claim about more points."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from verify.prove.gram.given import Given
from verify.prove.gram.model import indices_in
from verify.terms.build import ONE, ZERO, eq
from verify.terms.chance import Omega, mean_given, outcome, sources, surely
from verify.terms.claim import Claim
from verify.terms.forms import meant
from verify.terms.steps import step_in
from verify.terms.term import Term, term
from verify.terms.trees import OUTCOMES, SETTLED, Tree
from verify.terms.unrolling import unrolled

MOST_FORKS = 3


@dataclass(frozen=True)
class Binary(Tree):
    """It forks in each of the last steps before it is settled. Before those, the noise is 0."""

    def alike(self, known: Term, i: int, j: int) -> Term:
        unseen = max(self.settled - int(sources(known)[0].data), 0)
        return ONE if (i - 1) >> unseen == (j - 1) >> unseen else ZERO

    @property
    def definitions(self) -> dict[Term, Term]:
        return {OUTCOMES: term(self.size), SETTLED: term(self.settled)}

    @property
    def words(self) -> str:
        said = f"There are {self.size} equally likely outcomes, and _𝜔1 marks a value on the first."
        return said + f" From step {self.settled} on, nothing is left to chance."

    def claim(self, given: Given) -> Claim:
        """Each term of a random sequence depends on no later fork than its own."""
        claim = given.claim
        said = [unrolled(p, given.values) if Omega in p.free else p for p in claim.assumptions]
        for known in [t for t in meant(*said) if t.op == "past"][:1]:
            for X in sources(known)[1]:
                for k in range(self.settled):
                    after = Term("past", (term(k + 1), *known.args[1:]))
                    said.append(surely(eq(X(k, outcome), mean_given(X(k, outcome), after))))
        parts = dict.fromkeys(q for p in said for q in self.parts(p))
        plain = [p for p in said if Omega not in p.free]
        left, bound = (self(unrolled(t, given.values)) for t in (claim.left, claim.bound))
        wanted = (p for p in parts if p in plain or not _bounds_later_noise(p))
        hypotheses = {str(n): p for n, p in enumerate(wanted)}
        return replace(claim, given=hypotheses, left=left, printed=bound, also=(), dropped={})


def _bounds_later_noise(p: Term) -> bool:
    """There is none, so such a condition would only bring in more points."""
    return (step := step_in(p)) is not None and step.head is None


def trees(given: Given) -> Iterator[Binary]:
    """The likeliest to hold the worst case first."""
    last = max(indices_in(unrolled(given.claim.conclusion, given.values)), default=1)
    for settled in (last, last + 1, last - 1):
        for forks in range(min(settled, MOST_FORKS), 0, -1):
            yield Binary(2**forks, settled)
