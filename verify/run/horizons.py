"""Decides a rate at each of its first horizons, where no proof covers them all."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile

from verify.kernel.witness import Witness, read
from verify.options import Effort
from verify.prove.derive import derive
from verify.results.horizons import Case
from verify.search.gram.attack import by_horizon
from verify.search.obstacles import endless_condition
from verify.terms.claim import Claim, fixing

FIRST = 2  # horizons that show whether a table would say anything


def cases(claim: Claim, effort: Effort) -> list[Case]:
    """There are none if the first horizons give neither an instance nor a proof. Where no horizon
    can give an instance, they go on only while they are proved for all the other parameters."""
    every = _cases(claim, effort)
    first = list(islice(every, FIRST))
    if any(case.witnesses for case in first):
        return [*first, *every]
    if not any(case.certificate for case in first):
        return []
    if endless_condition(claim) is None:
        return [*first, *every]
    return list(takewhile(lambda c: c.certificate and len(c.values) == 1, chain(first, every)))


def _cases(claim: Claim, effort: Effort) -> Iterator[Case]:
    """Each is tried for all values of the other parameters, until that has once failed. From then
    on it is tried at the worst values that the search met."""
    in_general = True
    for trial in by_horizon(claim, effort):
        witness = trial.counterexample() or next((r.witness for r in trial.readings()), None)
        # The search may have parameters of its own, such as one size for all the steps.
        values = {x: value for x, value in trial.values.items() if x in claim.symbols}
        alone = dict(list(values.items())[:1])
        in_general = in_general and not trial.is_false and derive(fixing(claim, alone)).proves
        values = alone if in_general else values
        certificate = None if trial.is_false else derive(fixing(claim, values)).certificate
        named = {x.name: value for x, value in values.items()}
        yield Case(named, certificate, [witness] if witness else [])
        if counterexample(claim, [witness] if witness else []):
            return


def counterexample(claim: Claim, witnesses: list[Witness]) -> Witness | None:
    return next((w for w in witnesses if (r := read(claim, w)) and r.broken is not None), None)
