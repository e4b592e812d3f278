"""The interface of a prover. A prover only suggests: the kernel checks each step that it takes,
and then its whole certificate again."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from math import inf

from verify.kernel.checker import Fact
from verify.prove.proof import Proof
from verify.terms.claim import Claim

Goals = Iterator[tuple[str, Fact]]  # each under its name in `certificate.Derivation`


class Prover(ABC):
    most_work = inf  # that the closed-form prover may do for it, in the units of its budgets

    @abstractmethod
    def takes(self, claim: Claim) -> bool:
        """Whether the claim is of this prover's kind. The answer should cost little."""

    def explains(self, claim: Claim) -> bool:
        """Whether its obstacle is the one to show, should later provers fail too."""
        return True

    @abstractmethod
    def goals(self, claim: Claim, p: Proof) -> Goals:
        """Yield each goal as it is reached, by steps of `p`. Raise `Stuck` to name the step that is
        missing; what was yielded before still counts, such as a bound with a worse constant."""
