"""Chooses the value at which a claim with a constant to sharpen is audited: the search finds where
counterexamples end, and the best value beyond that which can be proved is taken."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from math import ceil, floor, log2

from verify.errors import BadInput
from verify.explain.forms import closed_form
from verify.explain.undefined import where_undefined
from verify.kernel.constant import Bracket, at, fails_along, symbol
from verify.kernel.witness import Witness, read
from verify.options import Effort
from verify.prove.derive import derive
from verify.results.closed_forms import neat
from verify.results.instances import closed_form_on, exact_values
from verify.search.attack import attack
from verify.search.constant import search_constant
from verify.search.domain import undefined
from verify.search.threshold import BEYOND, Threshold, size
from verify.search.unbounded import paths
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, eq
from verify.terms.chance import Omega
from verify.terms.claim import Claim
from verify.terms.declared import is_about_methods
from verify.terms.order import order_of
from verify.terms.solving import solution
from verify.terms.term import Term, term

MARGINS = (13, 3)  # the digits to which a proof is tried where no closed form is proved
NEARBY = Fraction(1, 25)  # the share by which a conjecture may lie beyond a threshold that creeps
PATHS = 3  # that a prover is tried on


def sharpened(claim: Claim, seed: int, effort: Effort) -> tuple[Bracket, Term | None]:
    """The bracket, and a closed form that its refuted end suggests."""
    if (order := order_of(claim)) is not None:
        return _up_to_a_constant(claim, order, seed, effort), None
    if is_about_methods(claim):
        from verify.search.gram.constant import brackets as by_gram_model

        if solved := list(by_gram_model(claim, effort)):
            best = next((b for b in solved if derive(b.claim).proves), solved[0])
            if best.refuted is None and Omega in claim.symbols:  # no finite tree is an instance
                drawn = search_constant(claim, seed, effort)[0]
                best = replace(best, refuted=drawn.refuted) if drawn.way == best.way else best
            return best, None
    found, threshold = search_constant(claim, seed, effort)
    if threshold is None:
        return _with_path(found, found.refuted and found.refuted[1]), None
    conjecture = _conjecture(threshold)
    values = [*([] if conjecture is None else [conjecture]), *_beyond(threshold)]
    if not is_closed_form(claim.conclusion):
        values += _round_values(threshold)
    return _best_proved([replace(found, value=value) for value in values], seed, effort), conjecture


def _best_proved(brackets: list[Bracket], seed: int, effort: Effort) -> Bracket:
    defined = (b for b in brackets if undefined(b.claim, seed, effort) is None)
    first = next(defined, brackets[0])
    return next((b for b in chain([first], defined) if derive(b.claim).proves), first)


def _with_path(bracket: Bracket, start: Witness | None) -> Bracket:
    """With a proof that no constant serves, if one is found. Any value then does for a trial."""
    claim = bracket.general
    for path in islice(paths(claim, start), PATHS) if start else ():
        if (argument := derive(fails_along(claim, path))).proves and argument.certificate:
            return replace(bracket, value=ONE, refuted=None, unbounded=(path, argument.certificate))
    return bracket


def _up_to_a_constant(claim: Claim, order: Term, seed: int, effort: Effort) -> Bracket:
    """For `A <= O(B)`. The constant is sought where B is positive."""
    if hole := undefined(at(claim, ONE), seed, effort):
        raise BadInput(where_undefined(at(claim, ONE), hole))
    c, bracket = symbol(claim), Bracket(claim, ONE, way=1)
    positive = replace(at(claim, c), given={**claim.given, "order": order > 0}, sharpen=c)
    glanced = attack(at(positive, ONE), seed, effort.glance())  # a slow growth has a threshold too
    if (unbounded := _with_path(bracket, next(iter(glanced.witnesses), None))).unbounded:
        return unbounded
    found, threshold = search_constant(positive, seed, effort)
    if threshold is None and found.refuted:
        bracket = _with_path(replace(bracket, value=term(BEYOND)), found.refuted[1])
    if not bracket.unbounded:
        _ask_for_a_range(claim, order, seed, effort)
    if threshold is None:
        return bracket
    least = max(1, ceil(threshold.value * (1 + NEARBY)))
    values = [term(least), term(10 * least)]
    if threshold.value > 0 and (form := _conjecture(threshold)) is not None:
        values.append(form)
    return _best_proved([replace(bracket, value=value) for value in values], seed, effort)


def _ask_for_a_range(claim: Claim, order: Term, seed: int, effort: Effort) -> None:
    """`log(K + 1) <= O(log(K))` fails at K = 1, but its author means large K."""
    rest = replace(at(claim, term(BEYOND)), given={**claim.given, "order": order <= 0})
    witness = attack(rest, seed, effort.lighter()).counterexample
    if witness and (reading := read(rest, witness)) and reading.broken is not None:
        place = ", ".join(f"{x} = {value}" for x, value in exact_values(rest, witness).items())
        advice = "no constant serves there: add a condition that gives the range"
        raise BadInput(f"{order} is not positive at {place:.200}, so {advice}")


def _conjecture(threshold: Threshold) -> Term | None:
    """A closed form that agrees with the threshold. Where that still creeps up with a size, as from
    1.97 to 2, it is a half-integer just beyond."""
    value, way = threshold.value, threshold.way
    if (form := closed_form(value, *_at_equality(threshold))) is not None:
        return form
    if any(type(size) is int for size in threshold.witness.instance.shape.values()):
        for parts in (1, 2):
            simple = way * Fraction(ceil(way * value * parts), parts)
            if abs(simple - value) <= NEARBY * abs(value):
                return term(simple)
    return None


def _beyond(threshold: Threshold) -> Iterator[Term]:
    """Values just on the safe side, the nearest first."""
    value, way = threshold.value, threshold.way
    for digits in MARGINS:
        unit = size(value) / 10**digits
        yield term(way * (way * value // unit + 2) * unit)


def _round_values(threshold: Threshold) -> list[Term]:
    """The next two powers of 2 on the safe side. A method such as Chernoff's loses a factor."""
    if not 2**-20 < threshold.value < 2**20:
        return []
    way = threshold.way
    nearest = way * (floor(way * log2(threshold.value)) + 1)
    return [term(Fraction(2) ** (nearest + way * step)) for step in (0, 1)]


def _at_equality(threshold: Threshold) -> Iterator[Term]:
    """The constant that makes the two sides equal at the simple point nearest to the witness."""
    part, witness = threshold.part, threshold.witness
    if is_closed_form(part) and (solved := solution(eq(*part.args), threshold.constant, ONE)):
        simple = {x: value.limit_denominator(1000) for x, value in witness.point.items()}
        with suppress(ArithmeticError):
            if (form := closed_form_on(replace(witness, point=simple), solved.value)) is not None:
                yield neat(form)
