"""The one place where a verdict is decided, from a checked certificate and certified instances."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from verify.errors import Fault
from verify.kernel.argument import Argument
from verify.kernel.checker import Fact
from verify.kernel.lines import try_lines
from verify.kernel.witness import PRECISIONS, Reading, Witness, read
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.rounding import upper_end
from verify.terms.claim import Verdict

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


def _decide(
    argument: Argument, readings: Sequence[Reading], false: Fact | None
) -> tuple[Verdict, str]:
    """The verdict, and what qualifies it. `false` is a line that fails on an instance."""
    if any(reading.broken is not None for reading in readings):
        return Verdict.REFUTED, ""
    informative = any(reading.informative for reading in readings)
    if argument.proves:
        return Verdict.PROVED, "" if informative else VACUOUS if readings else NO_INSTANCE
    gap = argument.obstacle
    if argument.missing:
        gap = f"it rests on {', '.join(argument.missing)}, which is not proved"
    if false:
        return Verdict.UNDECIDED, f"{gap}; its line `{false.says}` is false on an instance"
    if not readings:
        return Verdict.UNDECIDED, f"{gap}; the search certified no instance of the hypotheses"
    if not informative:
        return Verdict.UNDECIDED, f"{gap}; {VACUOUS}"
    return Verdict.SUPPORTED, gap


def judge(
    argument: Argument, witnesses: Sequence[Witness], others: Sequence[Witness] = ()
) -> Judgement:
    """`witnesses` come simplest first. `others` are further instances to try the proof on."""
    claim, derivation = argument.claim, argument.derivation
    attempts = (read(claim, witness, witness in others) for witness in (*witnesses, *others))
    readings = [reading for reading in attempts if reading and reading.defined]
    counterexample = next((r for r in readings if r.broken is not None), None)
    rated = [r for r in readings if r.ratio is not None]
    worst = max(rated, key=lambda r: r.ratio or 0) if rated else next(iter(readings), None)
    low, high = worst.ratio if worst else None, ceiling(argument)

    certified = [r.witness for r in readings if r.witness in witnesses and r.light]
    further = [r.witness for r in readings if r.witness not in certified]
    tried = list(try_lines(claim, derivation, certified, further)) if derivation else []
    false, false_on = next(((f, w) for f, w, stands in tried if stands is False), (None, None))
    if false and false_on and not argument.missing:
        line, family = str(false.says)[:200], false_on.instance.family
        raise Fault(f"{claim.id}: the proof's line `{line}` is false on an instance of {family}")
    crossed = low is not None and high is not None and low > high
    if crossed or (argument.proves and counterexample):
        raise Fault(f"{claim.id}: the ends cross, for an instance exceeds the proved bound")

    verdict, reason = _decide(argument, readings, false)
    telling = next((r for r in (worst, *readings) if r and r.informative), None)
    decisive = [r.witness for r in (counterexample, worst, telling) if r] + [false_on]
    deciding = tuple(r.witness for r in readings if r.witness in decisive)
    basis = counterexample or derivation
    trusts = basis.trusts if basis else frozenset()
    too_large = sum(stands is None for *_, stands in tried)
    counts = len(tried) - too_large, too_large
    return Judgement(verdict, reason, low, high, worst, counterexample, deciding, trusts, *counts)
