"""Decides a rate at each of its first horizons, where no proof covers them all."""

from collections.abc import Iterator

from verify.kernel.witness import Witness, read
from verify.options import Effort
from verify.prove.derive import derive
from verify.results.horizons import Case
from verify.search.gram.attack import by_horizon
from verify.terms.claim import Claim, fixing


def cases(claim: Claim, effort: Effort) -> Iterator[Case]:
    """Each is tried for all values of the other parameters, until that has once failed. From then
    on it is tried at the worst values that the search met."""
    in_general = True
    for trial in by_horizon(claim, effort):
        witness = trial.counterexample() or next((r.witness for r in trial.readings()), None)
        values = trial.values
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
