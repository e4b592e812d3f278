"""`A <= O(B)`, and what a verdict says when it is not a proof or a counterexample."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from verify import Options, audit, term, variable
from verify.kernel.argument import Argument
from verify.kernel.constant import RATES, STEP, Bracket, fails_along
from verify.kernel.rejection import Rejected
from verify.options import EFFORTS
from verify.prove.derive import derive
from verify.results.coverage import covered, rising
from verify.results.digest import sealed
from verify.results.judging import judge
from verify.run.catalogue import entries
from verify.run.origins import Line
from verify.search.attack import attack
from verify.terms.build import lam


def claim(text, *where, sharpen=None):
    return entries(Line(text, where, sharpen))[0].claim


def checked(cli, text, *where, more=()):
    ran = cli("check", text, *(f"--where={w}" for w in where), "--out", "out", *more)
    return ran, json.loads(Path("out/results.json").read_text())["claims"][0]


@pytest.mark.parametrize(
    ("text", "where", "verdict", "said"),
    [
        ("log(K + 1) <= O(log(K))", ["K integer", "K >= 2"], "proved", "the constant 2 serves"),
        ("exp(x) <= 1 + x + O(x^2)", ["0 <= x <= 1"], "proved", "the constant 1 serves"),
        ("10^6*x <= O(x + 1)", ["x >= 0"], "proved", "serves"),
        ("sqrt(x) <= O(x)", ["0 < x <= 1"], "refuted", "whatever the constant C is"),
        ("log(1/h)/t <= O(1/t)", ["0 < h < 1", "t > 0"], "refuted", "whatever the constant C is"),
        (
            "sum(a(k)/k, k=1..n) <= O(1)",
            ["a sequence", "a(k) <= 1", "n >= 1"],
            "refuted",
            "and below",
        ),
    ],
)
def test_an_order_is_decided_for_every_constant_and_replays(cli, text, where, verdict, said):
    ran, finding = checked(cli, text, *where)
    assert finding["verdict"] == verdict and said in ran.out
    assert cli("replay", "out/results.json").status == 0


def test_a_failure_where_the_order_is_not_positive_asks_for_a_range(cli):
    ran = cli("check", "log(K + 1) <= O(log(K))", "--where", "K integer", "--where", "K >= 1")
    assert ran.refused("K = 1", "range")


def test_a_counterexample_to_one_constant_refutes_no_order(cli):
    _, finding = checked(cli, "sqrt(x) <= O(x)", "0 < x <= 1")
    for evidence in (
        finding["evidence"]["constant"] | {"certificate": None},
        {
            k: v
            for k, v in finding["evidence"]["constant"].items()
            if k not in ("path", "certificate")
        },
    ):
        results = json.loads(Path("out/results.json").read_text())
        forged = finding | {"evidence": finding["evidence"] | {"constant": evidence}}
        Path("forged.json").write_text(json.dumps(results | {"claims": [sealed(forged)]}))
        assert cli("replay", "forged.json").status == 1


def test_a_path_must_be_of_the_right_kind_and_cover_every_symbol():
    general, n = claim("n <= O(1)", "n integer"), variable("n", "int")
    assert fails_along(general, {n: STEP + 1}).conclusion.op == "lt"
    for path in ({}, {n: STEP + term(1) / 2}, {n: n + STEP}):
        with pytest.raises(Rejected):
            fails_along(general, path)


def test_a_path_may_give_only_a_constant_that_grows_without_bound():
    general, n, c = claim("n <= O(1)", "n integer"), variable("n", "int"), variable("C")
    assert fails_along(general, {n: STEP, c: RATES[0]}).conclusion.free == {STEP}
    for bounded in (term(1) / 2, 1 - 1 / STEP):
        with pytest.raises(Rejected):
            fails_along(general, {n: STEP, c: bounded})
    with pytest.raises(Rejected):  # a smaller constant need not fail too
        fails_along(claim("n <= 1/C", "n integer", sharpen="C"), {n: STEP, c: RATES[0]})


def test_a_path_must_meet_a_condition_at_every_index():
    general = claim("sum(a(k), k=1..n) <= O(1)", "a sequence", "a(k) <= 1/2^k", "n >= 1")
    symbols = {x.name: x for x in general.symbols}
    path = {symbols["n"]: STEP, symbols["a"]: lam(variable("k", "int"), term(1))}
    assert not derive(fails_along(general, path | {variable("C"): RATES[0]})).proves


def test_an_order_whose_ratio_still_rises_is_not_supported():
    bracket = Bracket(claim("x <= O(1)", "0 <= x <= 2"), term(2), way=1, rising=True)
    found = attack(bracket.claim, 0, EFFORTS["quick"])
    judged = bracket.judged(judge(Argument(bracket.claim, None, {}), found.witnesses))
    assert judged.verdict == "undecided" and "still rising" in judged.reason


def test_a_trial_value_that_fails_is_no_refutation():
    bracket = Bracket(claim("x <= C", "0 <= x <= 2", sharpen="C"), term(1), way=1)
    found = attack(bracket.claim, 0, EFFORTS["quick"])
    trial = judge(Argument(bracket.claim, None, {}), found.witnesses)
    assert (trial.verdict, bracket.judged(trial).verdict) == ("refuted", "undecided")
    false_path = replace(bracket, unbounded=({variable("x"): STEP + 1}, None))
    assert false_path.judged(trial).verdict == "undecided"


def test_no_instance_names_the_condition_that_was_missed():
    finding = audit(
        claim("n <= 1", "n integer", "n >= 2", "sin(n) >= 1 - 1/10^50"), Options(0, "quick")
    )
    assert finding["verdict"] != "refuted" and "condition_2" in finding["reason"]


def row(dimension, ratio):
    return {"shape": {"dimension": dimension}, "ratio": ratio, "admissible": ratio is not None}


def test_coverage_tells_the_sizes_that_were_met_from_those_that_were_not():
    rows = [row(1, 0.5), row(2, 0.75), row(3, None)]
    assert covered({"searched": rows, "instances": 1200}) == (
        "Searched 1,200 instances, of dimension 1, 2. None met the hypotheses at dimension 3. "
        "The best ratio was 0.75, and was still rising at dimension 2."
    )
    assert rising([row(1, 0.75), row(2, 0.75)]) is None


def test_a_constant_that_is_reached_only_in_the_limit_is_conjectured_and_proved(cli):
    text = "sum(1/sqrt(k), k=1..n) <= C*sqrt(n)"
    _, finding = checked(cli, text, "n >= 1", more=("--sharpen", "C", "--effort", "quick"))
    found = finding["constant"]
    assert (found["conjecture"], found["high"], found["exact"]) == ("2", "2", None)
    assert 1.95 < float(found["low"]) < 2
