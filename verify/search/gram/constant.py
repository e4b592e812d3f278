"""Brackets a constant that stands linearly in a claim: it is the worst ratio of two sides."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction

from verify.kernel.algebra import is_zero, normal
from verify.kernel.checker import gap
from verify.kernel.constant import Bracket, symbol
from verify.options import EFFORTS, Effort
from verify.prove.gram.rounding import without_slack
from verify.search.gram.attack import Trial, worst_trials
from verify.search.gram.configurations import CLOSE
from verify.terms.build import ONE, ZERO, sqrt
from verify.terms.claim import Claim
from verify.terms.term import Term, substitute, term

MOST_EXACT = 40_000  # entries of a program, beyond which a closed form costs more than the bracket
MARGINS = ((3e-10, 11), (1e-7, 8), (1e-3, 4))  # above the solver's value, and the digits written


def _to_digits(x: Fraction, digits: int, rounding: str) -> Fraction:
    return Fraction(Context(digits, rounding).divide(x.numerator, x.denominator))


def _as_ratios(claim: Claim) -> Iterator[tuple[int, Claim]]:
    """A way, and a claim whose worst ratio is the way times the best constant."""
    c = symbol(claim)
    if claim.also or any(c in p.free and p.free != {c} for p in claim.assumptions):
        return
    at_zero, at_one = (substitute(gap(claim.conclusion), {c: x}) for x in (ZERO, ONE))
    if not is_zero(gap(claim.conclusion) - at_zero - c * (at_one - at_zero)):
        return
    given = {n: h for n, h in claim.hypotheses.items() if all(c not in p.free for p in h.parts)}
    plain = replace(claim, given=given, sharpen=None)
    if c not in claim.left.free and is_zero(substitute(claim.bound, {c: ZERO})):
        yield 1, replace(plain, printed=substitute(claim.bound, {c: ONE}))
        return
    for way in (1, -1):
        yield way, replace(plain, left=-at_zero, printed=way * (at_one - at_zero))


def _bounds(best: Trial, is_deep: bool) -> Iterator[Term]:
    """On the worst ratio, the least first."""
    assert best.solution is not None
    value = best.solution.value
    small = best.solution.reduced.program.matrices.size <= MOST_EXACT * (1 + 9 * is_deep)
    if small and (exact := without_slack(best.solution)):
        yield normal(sqrt(exact.factor)) if best.sides.is_squared else term(exact.factor)
    value = max(value, 0) ** 0.5 if best.sides.is_squared else value
    for margin, digits in MARGINS:
        above = value + margin * max(abs(value), 1e-3)
        yield term(_to_digits(Fraction(above), digits, ROUND_CEILING))


def brackets(claim: Claim, effort: Effort) -> Iterator[Bracket]:
    """With one refuted end, and the values at which to try a proof, the best first."""
    for way, ratio in _as_ratios(claim):
        trials = worst_trials(ratio, effort)
        if not trials or not (best := trials[0]).solution or best.solution.reduced.bound is None:
            continue
        bounds, refuted = list(_bounds(best, effort == EFFORTS["deep"])), None
        is_exact = len(bounds) > len(MARGINS)
        for reading in best.readings(CLOSE, is_exact):
            if reading.ratio is not None:
                below = reading.ratio - max(abs(reading.ratio), Fraction(1, 100)) / 10**36
                refuted = (
                    way * _to_digits(below, 36 if is_exact else 13, ROUND_FLOOR),
                    reading.witness,
                )
                break
        yield from (Bracket(claim, t if way > 0 else -t, way, refuted) for t in bounds)
        return
