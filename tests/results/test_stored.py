"""Files that a release wrote must open in every later one. Never write them again."""

import json
from pathlib import Path

from verify import Bregman, Claim, dot, report, variables
from verify.results.digest import sealed
from verify.results.replay import recheck, replay
from verify.scalar import check
from verify.terms.build import all_of
from verify.text import read_statement


def test_results_of_format_1_replay_and_render():
    results = json.loads(Path(__file__).with_name("format-1.json").read_bytes())
    assert [finding["verdict"] for finding in results["claims"]] == ["proved", "refuted"]
    assert replay(results, {}) == []
    assert "tangent" in report.html(results)


def test_of_the_proofs_about_powers_only_the_one_that_assumed_a_base_nonnegative_is_rejected():
    results = json.loads(Path(__file__).with_name("powers-0.1.json").read_bytes())
    assert [finding["verdict"] for finding in results["claims"]] == ["proved"] * 3
    ((name, complaint),) = replay(results, {})
    assert name == "roots"
    assert "rejected" in complaint
    assert "0 <= x" in complaint


def test_closed_form_certificates_that_name_factors_in_order_still_check():
    stored = json.loads(Path(__file__).with_name("closed-forms-0.1.json").read_bytes())
    for line, certificate in stored.items():
        claim, *conditions = line.split(" ; ")
        statement = read_statement(claim, conditions)
        assert check(all_of(*statement.parts), statement.conditions, certificate) <= {"z3"}


def test_a_proof_that_needs_a_withdrawn_assumption_is_not_rechecked_and_the_others_stand():
    """`empty` took a set to have a member. `holder` took a definition as an axiom, and stands only
    beside a claim that has it as a hypothesis. `linear` takes a mean, but only by algebra."""
    results = json.loads(Path(__file__).with_name("assumptions-0.1.json").read_bytes())
    v, w = variables("v w", "vector")
    given, printed = {"holder": Bregman.norms["holder"]}, Bregman.dual_norm(v) * Bregman.norm(w)
    holder = Claim(id="holder", given=given, left=dot(v, w), printed=printed)
    for current, names in [({}, ["empty", "holder"]), ({"holder": holder}, ["empty"])]:
        found = recheck(results, current)
        assert [(c.id, c.wrong) for c in found] == [(name, False) for name in names]
    assert "finite_suprema" in found[0].words


def test_the_instances_of_a_proof_that_cannot_be_rechecked_are_checked_all_the_same():
    results = json.loads(Path(__file__).with_name("assumptions-0.1.json").read_bytes())
    results["claims"] = [finding for finding in results["claims"] if finding["id"] == "empty"]
    (honest,) = recheck(results, {})
    assert honest.words.endswith("its instances stand")
    results["claims"][0]["ratio"]["low"] = "7"
    results["claims"][0] = sealed(results["claims"][0])
    (forged,) = recheck(results, {})
    assert forged.wrong and "ratio" in forged.words
