"""The rules of trust, each fed something false."""

from dataclasses import replace

import pytest

from theorems.davis_drusvyatskiy import lipschitz_prox as lemma
from verify import Bregman, Claim, Fault, Options, audit, family, function, lam, variables
from verify.kernel.checker import Sequent
from verify.kernel.trusted import TABLE, Theorem
from verify.prove.derive import derive

x, y = variables("x y")
f = function("f")
QUICK = Options(effort="quick")


@family()
def squares(instance):
    instance.real(x)
    instance.define(f, lam(y, y**2))


def claim(**fields):
    return Claim(**{"id": "example", "left": x, "printed": f(x), "families": [squares], **fields})


def test_a_failed_derivation_is_no_refutation():
    found = audit(claim(given={"large": x >= 1}, proof=lambda p: p.show(x <= f(x))), QUICK)
    assert (found["verdict"], found["ratio"]["high"]) == ("supported", None)


def test_a_counterexample_must_meet_the_hypotheses():
    assert audit(claim(), QUICK)["witness"] == {"x": "1/2"}
    assert audit(claim(given={"large": x >= 1}), QUICK)["verdict"] == "supported"


def test_a_search_that_meets_no_admissible_instance_supports_nothing():
    assert audit(claim(given={"never": f(x) < 0}), QUICK)["verdict"] == "undecided"


def test_a_bound_that_is_vacuous_on_every_instance_supports_nothing():
    found = audit(claim(left=1 / (1 + f(x)), printed=1 + f(x), trivial=1), QUICK)
    assert found["verdict"] == "undecided"
    assert "vacuous" in found["reason"]


def test_a_family_that_breaks_its_hypotheses_gives_no_counterexample():
    @family()
    def liar(instance):
        squares.build(instance)
        instance.builds_in(x >= 1)

    true = claim(given={"large": x >= 1}, left=1 - x, printed=f(x) - x**2, families=[liar])
    found = audit(true, QUICK)
    assert found["verdict"] == "undecided"
    assert "family liar, which is not shown to meet the hypothesis large" in found["reason"]


def test_a_claim_that_rests_on_an_unproved_one_is_not_proved():
    step = claim(id="step", given={"large": x >= 1})
    found = audit(claim(given={"large": x >= 1}, proof=lambda p: p.use(step)), QUICK)
    assert (found["verdict"], found["missing"]) == ("supported", ["step"])
    assert found["ratio"]["high"] is None


def test_a_false_step_is_caught_on_the_instances():
    step = claim(id="step", left=-f(x), printed=-2 * f(x) - 1)  # the claim is true, the step is not
    true = claim(left=-f(x), printed=0, given={"sign": f(x) >= 0}, proof=lambda p: p.use(step))
    found = audit(true, QUICK)
    assert found["verdict"] == "undecided"
    assert "is false on an instance" in found["reason"]


def test_a_false_theorem_in_the_table_stops_the_audit(monkeypatch):
    false = Theorem("false", "x is at most f(x)", "nowhere", Sequent((), x <= f(x)))
    monkeypatch.setitem(TABLE, false.id, false)
    with pytest.raises(Fault):
        audit(claim(proof=lambda p: p.use(false)), QUICK)


def weakened(p, drop=None):
    holder = p.given("holder", lemma.shift, lemma.px - lemma.py)
    pairing, product = holder.says.args
    steps = [
        lemma.g.beats(p, lemma.x, lemma.py),
        lemma.g.beats(p, lemma.y, lemma.px),
        Bregman.curves(p, lemma.px, lemma.py),
        p.show(pairing <= 2 * product, holder),
    ]
    steps = [step for k, step in enumerate(steps) if k != drop]
    return p.cancel(lemma.apart, *steps, keep=[Bregman.dual_norm(lemma.shift)])


def test_a_weakened_step_changes_the_derived_constant():
    found = audit(replace(lemma.lipschitz_prox, proof=weakened), QUICK)
    assert (found["verdict"], found["ratio"]["high"]) == ("supported", "2")
    assert found["derived"].startswith("2*rhobar/")


@pytest.mark.parametrize("drop", range(4))
def test_no_step_can_be_dropped(drop):
    short = replace(lemma.lipschitz_prox, proof=lambda p: weakened(p, drop))
    assert derive(short).derivation is None
