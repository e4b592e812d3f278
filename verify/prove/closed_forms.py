"""The automatic prover for a claim about numbers alone. `prove/closed/` does the work."""

from verify.kernel.certificate import claim_goals
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.terms.abstraction import is_closed_form
from verify.terms.claim import Claim


class ClosedForms(Prover):
    def takes(self, claim: Claim) -> bool:
        return all(map(is_closed_form, claim_goals(claim).values()))

    def goals(self, claim: Claim, p: Proof) -> Goals:
        return ((name, p.scalar(goal)) for name, goal in claim_goals(claim).items())
