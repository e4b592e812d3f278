"""A claim with its proof, and with the proofs of all that it cites."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from verify.kernel import certificate
from verify.kernel.certificate import Certificate, Derivation
from verify.kernel.checker import Sequent, same
from verify.terms.claim import Claim


@dataclass(frozen=True, eq=False)
class Argument:
    """A claim with its certificate, if it has one, and the arguments for those that it cites."""

    claim: Claim
    certificate: Certificate | None
    cited: Mapping[str, Argument]
    obstacle: str = ""  # why the proof stopped short

    @cached_property
    def derivation(self) -> Derivation | None:
        if self.certificate is None:
            return None
        library = {name: argument.sequent for name, argument in self.cited.items()}
        return certificate.check(self.claim, self.certificate, library)

    @cached_property
    def sequent(self) -> Sequent:
        """What others may cite: the derived bound; or, without one, the statement on credit."""
        goals = self.derivation.goals if self.derivation else {}
        fact = goals.get("cited") or goals.get("derived") or goals.get("conclusion")
        if fact is None or self.derivation is None:
            return Sequent(tuple(self.claim.assumptions), self.claim.conclusion)
        assumed = [
            p for p in certificate.granted(self.claim) if any(same(p, q) for q in fact.assumes)
        ]
        return Sequent(tuple(assumed), fact.says, self.derivation.trusts)

    @property
    def proves(self) -> bool:
        return self.derivation is not None and self.derivation.complete and not self.missing

    @property
    def gap(self) -> str:
        unproved = ", ".join(self.missing)
        return f"it rests on {unproved}, which is not proved" if unproved else self.obstacle

    @cached_property
    def missing(self) -> tuple[str, ...]:
        """The claims that this one rests on, directly or not, and that are not proved."""
        found: list[str] = []
        for name, argument in self.cited.items():
            whole = argument.derivation is not None and argument.derivation.complete
            found += argument.missing if whole else [name]
        return tuple(dict.fromkeys(found))
