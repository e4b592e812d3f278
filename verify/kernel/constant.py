"""Decides about a claim's constant: the bracket on its best value, of which one end is proved and
the other refuted, or that no value serves. `A <= O(B)` is a claim that some positive value does."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from verify.kernel.argument import Argument
from verify.kernel.certificate import Certificate, Derivation
from verify.kernel.rejection import require
from verify.kernel.trend import Ray
from verify.kernel.verdict import SHARP, Judgement
from verify.kernel.witness import PRECISIONS, Witness, read
from verify.numeric import balls, ranges
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms.build import log
from verify.terms.claim import Claim, Hypothesis, Verdict
from verify.terms.defined import negation
from verify.terms.order import order_of, with_constant
from verify.terms.sequences import rule_in
from verify.terms.sorts import fits
from verify.terms.term import Term, fresh, substitute, term, variable

STEP = variable("step", "int")
Path = dict[Term, Term]  # for each symbol of a claim, a value that depends on STEP
RATES = [log(STEP + 1) / 8**k for k in range(1, 5)]  # each grows without bound


def symbol(claim: Claim) -> Term:
    return fresh(variable("C"), *claim.symbols) if claim.sharpen is None else claim.sharpen


def at(claim: Claim, value: Term) -> Claim:
    """The claim with this value for its constant."""
    if order_of(claim) is not None:
        return with_constant(claim, value)

    def put(t: Term) -> Term:
        return substitute(t, {symbol(claim): value})

    given: dict[str, Hypothesis] = {
        name: replace(h, parts=tuple(map(put, h.parts))) for name, h in claim.hypotheses.items()
    }
    left, printed, *also = map(put, (claim.left, claim.bound, *claim.also))
    return replace(claim, left=left, printed=printed, also=also, given=given, sharpen=None)


def fails_along(claim: Claim, path: Path) -> Claim:
    """That at each step from 1 on, the path meets the hypotheses and breaks the claim for every
    constant up to that size. Then no constant serves. For `O(B)` the path may give the constant, as
    one of the `RATES`; since B is positive, each smaller one fails too."""
    c, order = symbol(claim), order_of(claim)
    closed = all(value.free <= {STEP} and fits(value.sort, x.sort) for x, value in path.items())
    rated = {c} if order is not None and path.get(c) in RATES else set()
    whole = path.keys() == set(claim.symbols) - {c} | rated
    require(closed and whole and c is not STEP, "that is no path")
    said = [negation(at(claim, c).conclusion), *claim.assumptions]
    main, *also = (substitute(p, path) for p in said + ([] if order is None else [order > 0]))
    also = [r.condition if (r := rule_in(p)) and r.k not in r.condition.free else p for p in also]
    require(main.op in ("le", "lt"), "that is no inequality")
    given = {"step": STEP >= 1} | ({} if rated else {"above": c <= STEP, "below": c >= -STEP})
    left, printed = main.args
    return Claim(
        id=claim.id, given=given, left=left, printed=printed, strict=main.op == "lt", also=also
    )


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
    side, with its witness. `unbounded` is a path, with a certificate for `fails_along`. `rising`
    says that the ratio had not settled at the largest size that was searched.
    """

    general: Claim
    value: Term
    way: int = 0
    refuted: tuple[Fraction, Witness] | None = None
    unbounded: tuple[Path, Certificate] | None = None
    rising: bool = False

    @cached_property
    def claim(self) -> Claim:
        return at(self.general, self.value)

    def judged(self, judgement: Judgement) -> Judgement:
        """The verdict on the general claim, from that on `self.claim`. The value was only a trial,
        so a counterexample to it refutes nothing unless every other value fails too."""
        name, verdict, trusts = symbol(self.general).name, judgement.verdict, judgement.trusts
        is_order = order_of(self.general) is not None
        require(not is_order or ranges.constant(self.value) > 0, "the constant is not positive")
        if verdict is Verdict.REFUTED and (proof := self._unbounded_proof()):
            path, derivation = proof
            point = ", ".join(f"{x} = {value}" for x, value in path.items())
            why = f"whatever the constant {name} is, it fails at {point}"
            rated = symbol(self.general) in path
            why += " and below, for each integer step >= 1" * rated
            why += f", for each integer step >= max(1, |{name}|)" * (not rated)
            trusts |= derivation.trusts
        elif verdict is Verdict.REFUTED:
            verdict = Verdict.UNDECIDED
            why = f"no value of the constant {name} was found that serves; {self.value} does not"
        elif verdict is Verdict.SUPPORTED and is_order and self.rising:
            verdict = Verdict.UNDECIDED
            why = f"the constant {self.value} served so far, but the ratio was still rising"
        elif verdict is Verdict.PROVED and is_order:
            why = "; ".join(filter(None, [f"the constant {self.value} serves", judgement.reason]))
        else:
            return judgement
        return replace(judgement, verdict=verdict, reason=why, trusts=trusts)

    def _unbounded_proof(self) -> tuple[Path, Derivation] | None:
        if self.unbounded is None:
            return None
        path, certificate = self.unbounded
        argument = Argument(fails_along(self.general, path), certificate, {})
        return (path, argument.derivation) if argument.proves and argument.derivation else None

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
