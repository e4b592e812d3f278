"""The best value of a constant, bracketed by a counterexample and a proof."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain

from verify.errors import BadInput
from verify.kernel.abstraction import is_closed_form
from verify.kernel.trend import Ray
from verify.kernel.witness import PRECISIONS, Witness, read
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.numeric.ranges import constant as enclosure
from verify.numeric.ranges import ranges
from verify.options import EFFORTS, Effort, Options
from verify.prove.derive import derive
from verify.results import forms, stored
from verify.results.concrete import Concrete, neat
from verify.results.numbers import exactly, rounded_down, rounded_up
from verify.results.stored import Data
from verify.results.views import exact_values
from verify.search.domain import require_defined
from verify.search.generic import instances
from verify.search.shrink import shrink
from verify.search.threshold import BEYOND, FARTHEST, ROUNDS, Threshold, counterexamples, size
from verify.terms.build import ONE, eq
from verify.terms.claim import Claim, Hypothesis
from verify.terms.solving import solution
from verify.terms.store import Table
from verify.terms.term import Term, substitute, term

STARTS = [Fraction(10) ** k for k in (0, -2, 2, -9, 9)]
STARTS += [-STARTS[0], -STARTS[-1]]
EXACT = Fraction(1, 10**30)  # how near a refuted value makes a proved one the best
MARGINS = (13, 3)  # the digits to which a proof is tried where no closed form is proved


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
    ray = Ray(
        Evaluator(Enclosures, knobs, witness.instance.definitions), c, -way, signed=bool(value)
    )
    with balls.precision(PRECISIONS[-2]):
        met = all(ray.keeps(p, True) for p in claim.assumptions if p.free != {c})
        return met and ray.keeps(part, False)


@dataclass(frozen=True)
class Bracket:
    """The claim is audited at `value`. `way` is 1 if larger values are safer, -1 if smaller ones
    are, and 0 if that is unknown. `refuted` is a value on the other side, with its witness."""

    general: Claim
    claim: Claim
    value: Term
    way: int = 0
    refuted: tuple[Fraction, Witness] | None = None

    def fields(self, proved: bool) -> Data:
        """The `constant` of a finding, given whether the claim is proved at `value`."""
        sure = self.refuted is not None and _stays_false(self.general, *self.refuted, self.way)
        false = self.refuted[0] if self.refuted and sure else None
        true, x = None, enclosure(self.value)
        if proved and self.way and (true := balls.rational(x)) is None:
            with balls.precision(PRECISIONS[0]):
                true = balls.rational(x.upper() if self.way > 0 else x.lower())
        if true is not None and false is not None and self.way * (true - false) < 0:
            true = false = None  # they lie on two sides of a pole
        low, high = (false, true) if self.way > 0 else (true, false)
        exact = low is not None and high is not None and high - low <= EXACT * size(high)
        shown = self.refuted and at(self.general, term(self.refuted[0]))
        return {
            "name": symbol(self.general).name,
            "direction": {1: "min", -1: "max", 0: None}[self.way],
            "low": rounded_down(low),
            "high": rounded_up(high),
            "exact": str(self.value) if exact else None,
            "audited_at": str(self.value),
            "witness": exact_values(shown, self.refuted[1]) if shown and self.refuted else None,
        }

    def evidence(self) -> Data:
        table = Table()
        return {
            "claim": stored.write_claim(self.general),
            "symbol": table.add(symbol(self.general)),
            "value": table.add(self.value),
            "terms": table.rows,
            "way": self.way,
            "refuted": self.refuted and exactly(self.refuted[0]),
            "witnesses": stored.write_witnesses(self.refuted[1:] if self.refuted else ()),
        }


def read_bracket(name: str, evidence: Data) -> Bracket:
    terms = stored.read_terms(evidence["terms"])
    general = replace(stored.read_claim(name, evidence["claim"]), sharpen=terms[evidence["symbol"]])
    value, witnesses = terms[evidence["value"]], stored.read_witnesses(evidence["witnesses"])
    refuted = (stored.read_number(evidence["refuted"]), witnesses[0]) if witnesses else None
    return Bracket(general, at(general, value), value, evidence["way"], refuted)


def _found(
    claim: Claim, value: Fraction, seed: int, effort: Effort
) -> tuple[Threshold, list[Point]] | None:
    k, witnesses = counterexamples(at(claim, term(value)), seed, effort)
    if not witnesses:
        return None
    part = [claim.conclusion, *claim.also][k]
    return Threshold(symbol(claim), claim, part, witnesses[0], value), [w.point for w in witnesses]


def _way(found: Threshold) -> int:
    """The direction in which the witness comes nearer to meeting the claim."""
    step = size(found.value) / 10**6
    (below, _), (above, _) = found.at([found.value - step, found.value + step])
    if below is not None and above is not None and below != above:
        return 1 if above < below else -1
    return next((way for way in (1, -1) if found.solved(way)), 0)


def _candidates(last: Threshold) -> Iterator[Term]:
    """Values at which to try a proof, the best first."""
    hints, witness, c = [], last.witness, last.constant
    if is_closed_form(last.part):  # the value that makes an equation of it at a plain witness
        plain = {x: term(v.limit_denominator(1000)) for x, v in witness.point.items()}
        made = replace(witness, point={x: t.data for x, t in plain.items()})
        if solved := solution(eq(*last.part.args), c, ONE):
            with suppress(ArithmeticError):
                hints.append(neat(Concrete(made).closed(solved.value)))
    if (form := forms.closed_form(last.value, *hints)) is not None:
        yield form
    for digits in MARGINS:
        unit = size(last.value) / 10**digits
        yield term(last.way * (last.way * last.value // unit + 2) * unit)


def _plainer(
    claim: Claim,
    last: Threshold,
) -> tuple[Fraction, Witness] | None:
    """A refuted value near the threshold, and a witness of few digits for it."""
    value = last.value - last.way * BEYOND * size(last.value)
    objective = last.objective(last.part)

    def breaks(points: Sequence[Point]) -> list[bool]:
        return objective.breaks([p | {last.constant: value} for p in points])

    made, point = last.witness.instance, last.witness.point
    if not breaks([point])[0]:
        value = last.value
    elif len(point) < 6:
        point = shrink(point, made.knobs, breaks, 1)
    again = (new for new in instances(at(claim, term(value))) if new.shape == made.shape)
    return next(
        ((value, Witness(new, point)) for new in again if new.knobs.keys() == point.keys()), None
    )


def bracket(claim: Claim, options: Options) -> Bracket:
    seed, effort, c = options.seed, EFFORTS[options.effort], symbol(claim)
    allowed = ranges([c], claim.assumptions)[c]
    ends = [end + step for end in allowed.anchors for step in (0, STARTS[1], -STARTS[1])]
    starts = [x for x in STARTS + ends * (allowed != Knob()) if x in allowed] or STARTS[:1]
    tries = (_found(claim, x, seed, e) for e in (effort.lighter(), effort) for x in starts)
    found = next(filter(None, tries), None)
    if found is None or not (way := _way(found[0])):
        value = term(found[0].value if found else starts[0])
        return Bracket(claim, at(claim, value), value)
    for _ in range(ROUNDS):
        last = replace(found[0], way=way).farthest(found[1])
        solved = last.solved(way) or found[0].solved(way)
        last = solved.pushed(effort) if solved else last
        if solved is None or abs(last.value) > FARTHEST:  # no value seems to serve
            value = term(found[0].value)
            return Bracket(claim, at(claim, value), value, way, (value.data, found[0].witness))
        beyond = last.value + way * BEYOND * size(last.value)
        if (found := _found(claim, beyond, seed, effort)) is None:
            break
    refuted = _plainer(claim, last)
    brackets = [Bracket(claim, at(claim, v), v, way, refuted) for v in _candidates(last)]
    defined = (b for b in brackets if _is_defined(b.claim, seed, effort))
    first = next(defined, brackets[0])
    return next((b for b in chain([first], defined) if derive(b.claim).proves), first)


def _is_defined(claim: Claim, seed: int, effort: Effort) -> bool:
    try:
        require_defined(claim, seed, effort)
    except BadInput:
        return False
    return True
