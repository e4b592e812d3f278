"""Provers are tried in turn, and none of them is believed."""

import pytest

from verify import Claim, Stuck, dot, exp, variables
from verify.kernel.rejection import Rejected
from verify.prove import derive as deriving
from verify.prove.closed_forms import ClosedForms
from verify.prove.derive import derive
from verify.prove.prover import Prover

(x,), (u,) = variables("x"), variables("u", "vector")


class GivesUp(Prover):
    def takes(self, claim):
        return True

    def goals(self, claim, p):
        raise Stuck("the missing step is", x >= 0)


class ProvesAnother(GivesUp):
    def goals(self, claim, p):
        yield "conclusion", p.scalar(x**2 >= 0)


def tangent(**more):
    return Claim(id="tangent", left=1 + x, printed=exp(x), **more)


def test_a_later_prover_is_tried_when_an_earlier_one_fails(monkeypatch):
    monkeypatch.setattr(deriving, "_provers", lambda claim: [GivesUp(), ClosedForms()])
    assert derive(tangent()).proves


def test_the_missing_step_is_named(monkeypatch):
    monkeypatch.setattr(deriving, "_provers", lambda claim: [GivesUp()])
    assert derive(tangent()).obstacle == "the missing step is `0 <= x`"


def test_a_proof_of_something_else_is_rejected(monkeypatch):
    monkeypatch.setattr(deriving, "_provers", lambda claim: [ProvesAnother()])
    with pytest.raises(Rejected, match="not about this claim"):
        derive(Claim(id="false", left=x, printed=0))


def test_no_automatic_prover_stands_in_for_a_written_proof():
    assert derive(tangent()).proves
    assert not derive(tangent(proof=lambda p: p.given("absent"))).proves


def test_a_claim_that_no_prover_takes_has_no_certificate():
    assert not ClosedForms().takes(Claim(id="square", left=-dot(u, u), printed=0))
