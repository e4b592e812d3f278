"""Whether a claim needs each hypothesis: what shows it, and how that is written in a finding."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from verify.kernel.argument import Argument
from verify.kernel.witness import Witness, read
from verify.results import instances, stored
from verify.results.finding import Data, Example, Needed
from verify.terms.claim import Claim


@dataclass(frozen=True)
class Need:
    status: Literal["needed", "unused", "open"]
    reason: str
    witness: Witness | None = None


def is_unused(argument: Argument, name: str) -> bool:
    derivation = argument.derivation
    return argument.proves and derivation is not None and name not in derivation.used


def refutes(claim: Claim, witness: Witness) -> bool:
    reading = read(claim, witness)
    return reading is not None and reading.broken is not None


def shown(claim: Claim, witness: Witness) -> Example:
    return instances.instance(claim, witness, refuting=True, drawn=False)


def table(claim: Claim, found: Mapping[str, Need]) -> list[Needed]:
    return [
        {
            "name": name,
            "status": row.status,
            "reason": row.reason,
            "counterexample": shown(claim.without(name), row.witness) if row.witness else None,
        }
        for name, row in found.items()
    ]


def evidence(found: Mapping[str, Need]) -> Data:
    witnesses = {name: row.witness for name, row in found.items() if row.witness}
    return {"without": list(witnesses), **stored.write_witnesses(list(witnesses.values()))}
