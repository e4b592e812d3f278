"""The closed form of the bracket's lower end."""

from verify.errors import Unanswered
from verify.explain.concrete import rational
from verify.explain.forms import closed_form
from verify.kernel.argument import Argument
from verify.kernel.verdict import Judgement
from verify.results.closed_forms import neat
from verify.results.finding import Limit
from verify.results.formulas import formula
from verify.terms.build import ONE
from verify.terms.term import term

SHORT = 10**12  # of a ratio that is known exactly
VAST = 10**1000  # any number beyond it matches its own whole part, which is too long to be stored


def limit(argument: Argument, judgement: Judgement) -> Limit:
    claim, low, worst = argument.claim, judgement.low, judgement.worst
    if low is None or worst is None:
        raise Unanswered("no instance has a positive bound")
    if judgement.sharp and argument.derivation:
        factor = argument.derivation.factor
        return {**formula(ONE if factor is None else neat(factor)), "exact": True}
    attained = (
        rational(worst.witness.evaluator(), claim.left / claim.bound) if worst.light else None
    )
    guess = closed_form(low) if abs(low) < VAST else None
    # The lower end lies below the supremum, so a rational beneath it is not the limit.
    if guess is not None and not (guess.op == "num" and guess.data < low):
        return {**formula(guess), "exact": guess.op == "num" and guess.data == attained}
    if attained is not None and max(abs(attained.numerator), attained.denominator) < SHORT:
        return {**formula(term(attained)), "exact": True}
    raise Unanswered("the lower end matches no short closed form")
