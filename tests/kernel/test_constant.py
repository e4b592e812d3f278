"""The ends of a best constant, from proposals that are right and wrong."""

from fractions import Fraction

import pytest

from verify import claim_from_text, term, variables
from verify.kernel.constant import Bracket, Ends, at
from verify.kernel.witness import Witness
from verify.search.generic import instances
from verify.terms.claim import Verdict

(x,) = variables("x")
QUARTER, HALF = Fraction(1, 4), Fraction(1, 2)


def ends(refuted, point, verdict=Verdict.PROVED, way=1, formula="x*(1 - x) <= C"):
    claim = claim_from_text(formula, sharpen="C")
    witness = Witness(next(instances(at(claim, term(refuted)))), {x: Fraction(point)})
    return Bracket(claim, term(QUARTER), way, (refuted, witness)).ends(verdict)


def test_a_proved_and_a_refuted_value_bracket_the_constant():
    assert ends(Fraction(1, 5), HALF) == Ends(Fraction(1, 5), QUARTER)


@pytest.mark.parametrize(("refuted", "point"), [(QUARTER, HALF), (Fraction(1, 5), 0)])
def test_a_witness_that_does_not_break_the_claim_gives_no_end(refuted, point):
    assert ends(refuted, point) == Ends(None, QUARTER)


def test_a_value_that_is_only_supported_gives_no_end():
    assert ends(Fraction(1, 5), HALF, Verdict.SUPPORTED) == Ends(Fraction(1, 5), None)


def test_a_counterexample_gives_no_end_on_the_wrong_side():
    assert ends(Fraction(1, 5), HALF, Verdict.SUPPORTED, way=-1) == Ends(None, None)


@pytest.mark.parametrize(("digits", "meet"), [(29, False), (32, True)])
def test_the_ends_meet_only_at_thirty_digits(digits, meet):
    assert ends(QUARTER - Fraction(1, 10**digits), HALF).meet == meet
