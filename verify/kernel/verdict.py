"""The one place where a verdict is decided, from a checked certificate and certified instances."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from verify.errors import Fault
from verify.kernel.argument import Argument
from verify.kernel.finiteness import taken_for_granted
from verify.kernel.witness import PRECISIONS, Reading, Witness, admission, conclusion
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.rounding import upper_end
from verify.terms.claim import Claim, Verdict

VACUOUS = "the bound is vacuous on every instance within reach"
NO_INSTANCE = "no instance of the hypotheses was found, so they may contradict each other"
SHARP = Fraction(1, 10**30)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str
    low: Fraction | None  # the bracket on left / bound
    high: Fraction | None
    worst: Reading | None
    counterexample: Reading | None
    deciding: tuple[Witness, ...]  # the instances from which all of this can be had again
    trusts: frozenset[str]
    readings: Sequence[Reading]  # of every instance on which the claim is defined
    lines_tried: int = 0  # pairs of a proof's line and an instance, as a check on the kernel
    lines_too_large: int = 0

    @property
    def sharp(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.high - self.low <= SHARP * abs(self.high)


def ceiling(argument: Argument) -> Fraction | None:
    """The proved upper end of the bracket."""
    derivation = argument.derivation
    if derivation is None or argument.missing:
        return None
    if derivation.factor is None:
        return Fraction(1) if "conclusion" in derivation.goals else None
    with balls.precision(PRECISIONS[0]):
        return upper_end(Evaluator(Enclosures, {}, {})(derivation.factor).values[0])


class _Evidence:
    """The instances that bear on a verdict. Showing that one meets the hypotheses is the costly
    part, so it is done only for those that would count."""

    def __init__(self, claim: Claim, witnesses: Sequence[Witness]) -> None:
        self.witnesses, self.admission = witnesses, partial(admission, claim)
        attempts = (conclusion(claim, witness) for witness in witnesses)
        self.readings = [reading for reading in attempts if reading and reading.defined]
        by_ratio = sorted(self.readings, key=lambda r: (r.ratio is None, -(r.ratio or 0)))
        self.counterexample = self._first(r for r in self.readings if r.broken is not None)
        self.worst = self._first(by_ratio)
        self.informative = self._first(
            r for r in (self.worst, *self.readings) if r and r.informative
        )

    def _first(self, readings: Iterable[Reading]) -> Reading | None:
        return next((r for r in readings if self.admission(r.witness)), None)

    def described(self, reading: Reading) -> str:
        family, name = reading.witness.instance.family, self.admission(reading.witness).unmet
        return (
            f"an instance of the family {family}, which is not shown to meet the hypothesis {name}"
        )


def _verdict(argument: Argument, evidence: _Evidence) -> tuple[Verdict, str]:
    """The verdict, and what qualifies it."""
    if evidence.counterexample:
        return Verdict.REFUTED, ""
    if argument.proves:
        doubt = VACUOUS if evidence.worst else NO_INSTANCE
        return Verdict.PROVED, "" if evidence.informative else doubt
    gap = argument.gap
    if suspect := next((r for r in evidence.readings if r.broken is not None), None):
        return Verdict.UNDECIDED, f"{gap}; it fails on {evidence.described(suspect)}"
    if not evidence.worst:
        unmet = next(filter(None, (evidence.admission(w).unmet for w in evidence.witnesses)), None)
        nearest = f"; the nearest is not shown to meet the hypothesis {unmet}" if unmet else ""
        why = f"the search certified no instance of the hypotheses{nearest}"
        return Verdict.UNDECIDED, f"{gap}; {why}"
    if not evidence.informative:
        return Verdict.UNDECIDED, f"{gap}; {VACUOUS}"
    return Verdict.SUPPORTED, gap


def decide(argument: Argument, witnesses: Sequence[Witness]) -> Judgement:
    """`witnesses` come simplest first."""
    claim, derivation = argument.claim, argument.derivation
    evidence = _Evidence(claim, witnesses)
    counterexample, worst, readings = evidence.counterexample, evidence.worst, evidence.readings
    low, high = worst.ratio if worst else None, ceiling(argument)
    crossed = low is not None and high is not None and low > high
    if crossed or (argument.proves and counterexample):
        raise Fault(f"{claim.id}: the ends cross, for an instance exceeds the proved bound")

    verdict, reason = _verdict(argument, evidence)
    decisive = [r.witness for r in (counterexample, worst, evidence.informative) if r]
    decisive += [r.witness for r in readings if r.broken is not None][:1]
    deciding = tuple(r.witness for r in readings if r.witness in decisive)
    granted = taken_for_granted(*claim.propositions)
    trusts = derivation.trusts | granted if derivation else frozenset()
    trusts = evidence.admission(counterexample.witness).trusts if counterexample else trusts
    return Judgement(verdict, reason, low, high, worst, counterexample, deciding, trusts, readings)
