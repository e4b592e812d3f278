"""What is certified of a rate at each of its first horizons, where it is open for all of them."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from verify.kernel.argument import Argument
from verify.kernel.certificate import Certificate
from verify.kernel.verdict import decide
from verify.kernel.witness import Witness
from verify.results import stored
from verify.results.finding import Data, Horizon, Horizons
from verify.results.numbers import exactly, rounded_down, rounded_up
from verify.terms.claim import Claim, Verdict, fixing


class Case(NamedTuple):
    """The claim at these values of its horizon, which comes first, and perhaps of its other
    parameters."""

    values: Mapping[str, Fraction]
    certificate: Certificate | None
    witnesses: Sequence[Witness]

    def row(self, claim: Claim) -> Horizon:
        fixed = fixing(claim, {claim.parameters[name]: x for name, x in self.values.items()})
        judgement = decide(Argument(fixed, self.certificate, {}), self.witnesses)
        (_, steps), *others = self.values.items()
        return {
            "steps": int(steps),
            "at": {name: exactly(x) for name, x in others},
            "low": rounded_down(judgement.low),
            "high": rounded_up(judgement.high),
            "proved": judgement.verdict is Verdict.PROVED,
        }


def table(claim: Claim, cases: Sequence[Case]) -> Horizons:
    (name,) = {next(iter(case.values)) for case in cases}
    return {"name": name, "rows": [case.row(claim) for case in cases]}


def write_cases(cases: Sequence[Case]) -> list[Data]:
    return [
        {
            "values": [[name, exactly(x)] for name, x in case.values.items()],
            "certificate": case.certificate,
            "witnesses": stored.write_witnesses(case.witnesses),
        }
        for case in cases
    ]


def read_cases(evidence: Sequence[Data]) -> list[Case]:
    for certificate in filter(None, (row["certificate"] for row in evidence)):
        stored.read_terms(certificate["terms"])
    return [
        Case(
            {name: stored.read_number(x) for name, x in row["values"]},
            row["certificate"],
            stored.read_witnesses(row["witnesses"]),
        )
        for row in evidence
    ]
