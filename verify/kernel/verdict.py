"""The one place where a verdict is decided, from a checked certificate and certified instances."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from verify.errors import Fault
from verify.kernel.argument import Argument
from verify.kernel.checker import Fact
from verify.kernel.finiteness import taken_for_granted
from verify.kernel.lines import try_lines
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
    lines_tried: int  # pairs of a line and an instance
    lines_too_large: int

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


def _decide(argument: Argument, evidence: _Evidence, false: Fact | None) -> tuple[Verdict, str]:
    """The verdict, and what qualifies it. `false` is a line that fails on an instance."""
    if evidence.counterexample:
        return Verdict.REFUTED, ""
    if argument.proves:
        doubt = VACUOUS if evidence.worst else NO_INSTANCE
        return Verdict.PROVED, "" if evidence.informative else doubt
    gap = argument.obstacle
    if argument.missing:
        gap = f"it rests on {', '.join(argument.missing)}, which is not proved"
    if false:
        return Verdict.UNDECIDED, f"{gap}; its line `{false.says}` is false on an instance"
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


def judge(
    argument: Argument, witnesses: Sequence[Witness], others: Sequence[Witness] = ()
) -> Judgement:
    """`witnesses` come simplest first. `others` are further instances to try the proof on."""
    claim, derivation = argument.claim, argument.derivation
    evidence = _Evidence(claim, [*witnesses, *others])
    counterexample, worst = evidence.counterexample, evidence.worst
    low, high = worst.ratio if worst else None, ceiling(argument)

    exact = [r.witness for r in evidence.readings if r.witness in witnesses and r.light]
    further = [r.witness for r in evidence.readings if r.witness not in exact]
    tried = list(try_lines(claim, derivation, exact, further)) if derivation else []
    failures = ((f, w) for f, w, stands in tried if stands is False and evidence.admission(w))
    false, false_on = next(failures, (None, None))
    if false and false_on and not argument.missing:
        line, family = str(false.says)[:200], false_on.instance.family
        raise Fault(f"{claim.id}: the proof's line `{line}` is false on an instance of {family}")
    crossed = low is not None and high is not None and low > high
    if crossed or (argument.proves and counterexample):
        raise Fault(f"{claim.id}: the ends cross, for an instance exceeds the proved bound")

    verdict, reason = _decide(argument, evidence, false)
    decisive = [r.witness for r in (counterexample, worst, evidence.informative) if r] + [false_on]
    decisive += [r.witness for r in evidence.readings if r.broken is not None][:1]
    deciding = tuple(r.witness for r in evidence.readings if r.witness in decisive)
    granted = taken_for_granted(claim.conclusion, *claim.also, *claim.assumptions)
    trusts = derivation.trusts | granted if derivation else frozenset()
    trusts = evidence.admission(counterexample.witness).trusts if counterexample else trusts
    too_large = sum(stands is None for *_, stands in tried)
    counts = len(tried) - too_large, too_large
    return Judgement(verdict, reason, low, high, worst, counterexample, deciding, trusts, *counts)
