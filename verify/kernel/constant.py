"""Decides the bracket on a claim's best constant: one end is proved, and the other refuted."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from verify.kernel.trend import Ray
from verify.kernel.verdict import SHARP
from verify.kernel.witness import PRECISIONS, Witness, read
from verify.numeric import balls, ranges
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms.claim import Claim, Hypothesis, Verdict
from verify.terms.term import Term, substitute, term


def symbol(claim: Claim) -> Term:
    assert claim.sharpen is not None
    return claim.sharpen


def at(claim: Claim, value: Term) -> Claim:
    """The claim with this value for its constant."""

    def put(t: Term) -> Term:
        return substitute(t, {symbol(claim): value})

    given: dict[str, Hypothesis] = {
        name: replace(h, parts=tuple(map(put, h.parts))) for name, h in claim.hypotheses.items()
    }
    left, printed, *also = map(put, (claim.left, claim.bound, *claim.also))
    return replace(claim, left=left, printed=printed, also=also, given=given, sharpen=None)


def _stays_false(claim: Claim, value: Fraction, witness: Witness, way: int) -> bool:
    """Whether the witness refutes the claim at `value`, and at every worse one of its sign."""
    c, fixed = symbol(claim), at(claim, term(value))
    reading = read(fixed, witness)
    if reading is None or reading.broken is None:
        return False
    part = [claim.conclusion, *claim.also][[fixed.conclusion, *fixed.also].index(reading.broken)]
    knobs = {x: Enclosures.of([v]) for x, v in {**witness.point, c: value}.items()}
    ev = Evaluator(Enclosures, knobs, witness.instance.definitions)
    ray = Ray(ev, c, -way, signed=bool(value))
    with balls.precision(PRECISIONS[-2]):
        met = all(ray.keeps(p, True) for p in claim.assumptions if p.free != {c})
        return met and ray.keeps(part, False)


@dataclass(frozen=True)
class Ends:
    """The best constant lies between these. An end that is not established is None."""

    low: Fraction | None
    high: Fraction | None

    @property
    def meet(self) -> bool:
        """Whether they agree to 30 digits or, if the constant is about 0, to 30 decimal places."""
        if self.low is None or self.high is None:
            return False
        return self.high - self.low <= SHARP * (abs(self.high) if abs(self.high) > SHARP else 1)


@dataclass(frozen=True)
class Bracket:
    """What the search proposes, none of it checked yet.

    The `general` claim is audited with its constant at `value`. `way` is 1 if larger values are
    safer, -1 if smaller ones are, and 0 if that is unknown. `refuted` is a value on the unsafe
    side, with its witness.
    """

    general: Claim
    value: Term
    way: int = 0
    refuted: tuple[Fraction, Witness] | None = None

    @cached_property
    def claim(self) -> Claim:
        return at(self.general, self.value)

    def ends(self, verdict: Verdict) -> Ends:
        """`verdict` is the one on `self.claim`."""
        true = false = None
        if self.refuted and _stays_false(self.general, *self.refuted, self.way):
            false = self.refuted[0]
        x = ranges.constant(self.value)
        if verdict is Verdict.PROVED and self.way and (true := balls.rational(x)) is None:
            with balls.precision(PRECISIONS[0]):
                true = balls.rational(x.upper() if self.way > 0 else x.lower())
        if true is not None and false is not None and self.way * (true - false) < 0:
            return Ends(None, None)  # they lie on two sides of a pole
        return Ends(false, true) if self.way > 0 else Ends(true, false)
