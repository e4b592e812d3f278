"""Chooses the value at which a claim with a constant to sharpen is audited: the search finds where
counterexamples end, and the best value beyond that which can be proved is taken."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from verify.explain.forms import closed_form
from verify.kernel.abstraction import is_closed_form
from verify.kernel.constant import Bracket
from verify.options import Effort
from verify.prove.derive import derive
from verify.results.closed_forms import neat
from verify.results.instances import closed_form_on
from verify.search.constant import search_constant
from verify.search.domain import undefined
from verify.search.threshold import Threshold, size
from verify.terms.build import ONE, eq
from verify.terms.claim import Claim
from verify.terms.solving import solution
from verify.terms.term import Term, term

MARGINS = (13, 3)  # the digits to which a proof is tried where no closed form is proved


def sharpened(claim: Claim, seed: int, effort: Effort) -> Bracket:
    found, threshold = search_constant(claim, seed, effort)
    if threshold is None:
        return found
    brackets = [replace(found, value=value) for value in _candidates(threshold)]
    defined = (b for b in brackets if undefined(b.claim, seed, effort) is None)
    first = next(defined, brackets[0])
    return next((b for b in chain([first], defined) if derive(b.claim).proves), first)


def _candidates(threshold: Threshold) -> Iterator[Term]:
    """Values at which to try a proof, the best first."""
    value, way = threshold.value, threshold.way
    if (form := closed_form(value, *_at_equality(threshold))) is not None:
        yield form
    for digits in MARGINS:
        unit = size(value) / 10**digits
        yield term(way * (way * value // unit + 2) * unit)


def _at_equality(threshold: Threshold) -> Iterator[Term]:
    """The constant that makes the two sides equal at the simple point nearest to the witness."""
    part, witness = threshold.part, threshold.witness
    if is_closed_form(part) and (solved := solution(eq(*part.args), threshold.constant, ONE)):
        simple = {x: value.limit_denominator(1000) for x, value in witness.point.items()}
        with suppress(ArithmeticError):
            if (form := closed_form_on(replace(witness, point=simple), solved.value)) is not None:
                yield neat(form)
