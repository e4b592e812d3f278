"""Reads a claim on one exact instance, at a precision that rises until the answer is certain."""

from dataclasses import dataclass, replace
from fractions import Fraction

from flint import arb

from verify.errors import Fault
from verify.numeric import balls
from verify.numeric.arrays import TooLarge, Truth
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.instance import Instance, Point
from verify.numeric.rounding import lower_end
from verify.terms.claim import Claim, Definition
from verify.terms.term import Term

PRECISIONS = (256, 1024, 4096, 16384)  # bits; what the last leaves open stays open
LIGHT = 100  # cells: a larger instance stops at the second precision
DIGITS = 40


@dataclass(frozen=True)
class Witness:
    instance: Instance
    point: Point

    def evaluator(self, trusting: bool = False) -> Evaluator:
        return self.instance.evaluator(Enclosures, [self.point], trusting)


@dataclass(frozen=True)
class Reading:
    """What is certain on an instance that meets every hypothesis."""

    witness: Witness
    broken: Term | None  # a part of the claim that is certainly false there
    defined: bool
    ratio: Fraction | None  # at most left / bound, where the bound is certainly positive
    informative: bool  # whether the bound is certainly below the trivial one
    light: bool
    trusts: frozenset[str] = frozenset()  # the constructors whose word is taken for a hypothesis


def requirements(claim: Claim) -> list[Term]:
    """What an instance must meet: all that is given, but definitions that only a proof uses."""
    hypotheses = list(claim.hypotheses.values())
    wanted = [h for h in hypotheses if not isinstance(h, Definition)]
    for _ in hypotheses:
        said = (claim.conclusion, *claim.also, *(p for h in wanted for p in h.parts))
        symbols = frozenset().union(*(p.free for p in said))
        wanted = [h for h in hypotheses if not isinstance(h, Definition) or h.symbol in symbols]
    return [p for h in wanted for p in h.parts]


def constraints(claim: Claim, instance: Instance) -> list[Term]:
    """The requirements that no constructor guarantees, so that each instance must be tested."""
    return [p for p in requirements(claim) if p not in instance.guarantees] + instance.provisos


def truth(ev: Evaluator, p: Term) -> Truth:
    try:
        found: Truth = ev(p)
    except TooLarge:
        return Truth.unknown()
    return found


def _guaranteed(claim: Claim, witness: Witness, screened: bool) -> frozenset[str]:
    """Try each guarantee on the instance, and name the constructors of those left unconfirmed."""
    instance, ev, trusts = witness.instance, witness.evaluator(trusting=True), set()
    rough = instance.evaluator(Floats, [witness.point], trusting=True)
    for p in requirements(claim):
        if p in instance.guarantees:
            passes = screened and truth(rough, p).possible.all()
            found = Truth.unknown() if passes else truth(ev, p)
            if not found.possible.all():
                name = next(name for name, h in claim.hypotheses.items() if p in h.parts)
                raise Fault(
                    f"{claim.id}: the family {instance.family} breaks the hypothesis {name}"
                )
            if not found.sure.all():
                trusts.add(instance.guarantees[p])
    return frozenset(trusts)


def read(claim: Claim, witness: Witness, screened: bool = False) -> Reading | None:
    """None unless the instance certainly meets the hypotheses.

    If `screened`, a guarantee is tried in balls only where floats cast doubt on it.
    """
    if any(witness.point[x] not in knob for x, knob in witness.instance.knobs.items()):
        return None
    reading = None
    for bits in PRECISIONS:
        ev = witness.evaluator()
        with balls.precision(bits):
            met = [truth(ev, p) for p in constraints(claim, witness.instance)]
            if not all(t.possible.all() for t in met):
                return None
            if all(t.sure.all() for t in met):
                reading, settled = _conclude(claim, witness, ev)
                if settled:
                    break
        if ev.most_cells > LIGHT and bits > PRECISIONS[0]:
            break
    if reading is None or not reading.defined:
        return reading
    with balls.precision(PRECISIONS[0]):
        return replace(reading, trusts=_guaranteed(claim, witness, screened))


def _conclude(claim: Claim, witness: Witness, ev: Evaluator) -> tuple[Reading | None, bool]:
    try:
        parts = {p: ev(p) for p in (claim.conclusion, *claim.also)}
    except TooLarge:
        return None, True
    left, bound = ev(claim.left).values[0], ev(claim.bound).values[0]
    quotient = balls.divide(left, bound) if bound > 0 else balls.NAN
    broken = next((p for p, t in parts.items() if not t.possible.all()), None)
    defined = broken is not None or all(t.defined.all() for t in parts.values())
    informative = defined and (claim.trivial is None or bool(bound < claim.trivial))
    sharp = not isinstance(quotient, arb) or quotient.rel_accuracy_bits() > 4 * DIGITS
    decided = broken is not None or all(t.sure.all() for t in parts.values())
    reading = Reading(
        witness, broken, defined, lower_end(quotient), informative, ev.most_cells <= LIGHT
    )
    return reading, decided and (sharp or bool(bound <= 0))
