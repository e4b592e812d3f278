"""Files that a release wrote must open in every later one. Never write them again."""

import json
from pathlib import Path

from verify import report
from verify.results.replay import replay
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
