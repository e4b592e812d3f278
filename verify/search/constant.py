"""Searches for the value of a constant at which a claim stops having counterexamples."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from verify.kernel.constant import Bracket, at, symbol
from verify.kernel.witness import Witness
from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.numeric.ranges import ranges
from verify.options import Effort
from verify.search.attack import attack
from verify.search.shrink import shrink
from verify.search.threshold import BEYOND, FARTHEST, ROUNDS, Threshold, counterexamples, size
from verify.terms.claim import Claim
from verify.terms.term import term

STARTS = [Fraction(10) ** k for k in (0, -2, 2, -9, 9)]  # where a first counterexample is sought
STARTS += [-STARTS[0], -STARTS[-1]]
LEAPS = (Fraction(1, 2), 3, 30)  # beyond a threshold, in multiples of it


def _broken_at(
    claim: Claim, value: Fraction, seed: int, effort: Effort
) -> tuple[Threshold, list[Point]] | None:
    """A counterexample with this value for the constant, and all the points found with it."""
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


def _short_counterexample(last: Threshold) -> tuple[Fraction, Witness]:
    """A refuted value near the threshold, and a witness of few digits for it."""
    value = last.value - last.way * BEYOND * size(last.value)
    objective = last.objective(last.part)

    def breaks(points: Sequence[Point]) -> list[bool]:
        return objective.breaks([p | {last.constant: value} for p in points])

    made, point = last.witness.instance, last.witness.point
    if not breaks([point])[0]:
        value = last.value
    elif len(point) < 6 and not last.is_costly:
        point = shrink(point, made.knobs, breaks, 1)
    return value, Witness(made, point)


def _from_afar(last: Threshold, seed: int, effort: Effort) -> Threshold:
    """A search stops at the first size that breaks a claim, so it may creep for ever. At a safe
    value it runs in full, as a plain check does, and its worst instance has a threshold too."""
    for leap in LEAPS:
        value = last.value + last.way * leap * max(abs(last.value), size(last.value))
        found = attack(at(last.claim, term(value)), seed, effort)
        if witness := found.counterexample or found.worst:
            solved = replace(last, witness=witness).solved(last.way)
            last = solved.pushed(effort) if solved else last
        if not found.counterexample:
            break
    return last


def search_constant(claim: Claim, seed: int, effort: Effort) -> tuple[Bracket, Threshold | None]:
    """A bracket with its refuted end, and the threshold beyond which no counterexample was found.
    If there is no such threshold, the bracket's value is the best there is to audit."""
    c = symbol(claim)
    allowed = ranges([c], claim.assumptions)[c]
    ends = [end + step for end in allowed.anchors for step in (0, STARTS[1], -STARTS[1])]
    starts = [x for x in STARTS + ends * (allowed != Knob()) if x in allowed] or STARTS[:1]
    tries = (_broken_at(claim, x, seed, e) for e in (effort.lighter(), effort) for x in starts)
    found = next(filter(None, tries), None)
    if found is None or not (way := _way(found[0])):
        value = term(found[0].value if found else starts[0])
        return Bracket(claim, value), None
    for attempt in range(ROUNDS):
        last = replace(found[0], way=way).farthest(found[1])
        solved = last.solved(way) or found[0].solved(way)
        last = solved.pushed(effort) if solved else last
        if solved is None or abs(last.value) > FARTHEST:  # no value seems to serve
            value = term(found[0].value)
            return Bracket(claim, value, way, (value.data, found[0].witness)), None
        if attempt == 0 and last.witness.instance.shape.keys() - {"tied"}:  # it has a size
            last = _from_afar(last, seed, effort)
        if last.is_costly:
            break
        beyond = last.value + way * BEYOND * size(last.value)
        if (found := _broken_at(claim, beyond, seed, effort)) is None:
            break
    else:
        last = _from_afar(last, seed, effort)
    return Bracket(claim, term(last.value), way, _short_counterexample(last)), last
