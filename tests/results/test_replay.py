import json
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from theorems.davis_drusvyatskiy import attouch
from verify import Claim, Options, audit, variable
from verify.errors import BadInput
from verify.kernel.argument import Argument
from verify.kernel.closed import certificate as closed_certificate
from verify.results.digest import sealed
from verify.results.formulas import tabled
from verify.results.judging import judge
from verify.results.record import record
from verify.results.replay import replay
from verify.text.claims import claim_from_text
from verify.text.expression import with_bound
from verify.text.files import read_claims

GRADIENT = attouch.gradient  # it cites attouch.prox
CURRENT = {claim.id: claim for claim in (GRADIENT, attouch.prox)}
CHANGED = with_bound(GRADIENT, "2 * printed").without("weak_convexity")


@cache
def _written(claim):
    return json.dumps(audit(claim, Options(effort="quick")))


def finding(claim=GRADIENT):
    return json.loads(_written(claim))


def complaints(found, current=CURRENT):
    pairs = replay({"format": 1, "claims": [found]}, current)
    assert all(name == found["id"] for name, _ in pairs)
    return "; ".join(complaint for _, complaint in pairs)


def edited(found, path, value):
    *way, last = (int(key) if key.lstrip("-").isdigit() else key for key in path.split())
    place = found
    for key in way:
        place = place[key]
    place[last] = value
    return found


@pytest.mark.parametrize("current", [CURRENT, {}])
@pytest.mark.parametrize("claim", [GRADIENT, CHANGED])
def test_an_honest_finding_stands_with_no_search(claim, current, monkeypatch):
    found = finding(claim) | {"seconds": 99}
    monkeypatch.delattr("verify.search.population.Population.__init__")
    monkeypatch.delattr("verify.prove.proof.Proof.__init__")
    assert not complaints(found, current)


def test_an_edit_to_any_field_is_named():
    for key in finding().keys() - {"id", "digest", "seconds"}:
        assert complaints(finding() | {key: "other"}).endswith(f"in {key}")


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("verdict", "refuted", "verdict"),
        ("ratio low", "0.5", "ratio"),
        ("trusts", [], "trusts"),
        ("witness rho", "-7", "witness"),
        ("derivation 0 text", "0 <= 1", "derivation"),
        ("derivation 0 term", 0, "derivation"),
        ("worst left", "17", "worst"),
        ("evidence certificate", None, "verdict"),
        ("evidence certificate steps -1 from", [0], "rejected"),
        ("evidence cited attouch.prox certificate steps -1 from", [0], "rejected"),
        ("evidence cited attouch.prox claim strict", True, "attouch.prox, on which it rests"),
        ("evidence claim strict", True, "statement has changed"),
        ("evidence witnesses instances", [], "ratio"),
        ("evidence witnesses instances 0 knobs 0 1", "1e999999999", "no stored number"),
        ("statement given 0 words", "nothing", "hypotheses that its statement shows"),
        ("needed 0 status", "unused", "no proof does without"),
        ("needed -1 counterexample left", "17", "positive_step is needed"),
        ("changes bound", "__import__('os')", "column"),
        ("evidence", [], "malformed"),
    ],
)
def test_a_forgery_with_a_fresh_digest_is_caught(path, value, complaint):
    assert complaint in complaints(sealed(edited(finding(), path, value)))


def test_a_counterexample_cannot_be_passed_off_as_one_to_the_whole_claim():
    forged = finding() | {"verdict": "refuted"}
    forged["evidence"] |= {"certificate": None}
    forged["evidence"]["witnesses"] = finding(CHANGED)["evidence"]["witnesses"]
    assert "verdict does not follow" in complaints(sealed(forged))


def test_a_statement_that_has_changed_since_is_named():
    today = replace(GRADIENT, printed=2 * GRADIENT.bound)
    assert "statement has changed" in complaints(finding(), CURRENT | {today.id: today})


def test_a_term_that_doubles_at_each_row_is_refused_at_once():
    found = finding()
    rows = found["evidence"]["claim"]["terms"]
    rows.append(["num", [], "1"])
    rows.extend(["add", [len(rows) - 1] * 2] for _ in range(200))
    assert "too large" in complaints(sealed(edited(found, "evidence claim printed", -1)), {})


def test_an_audit_that_stopped_claims_nothing():
    nothing = Argument(GRADIENT, None, {})
    stopped = json.loads(json.dumps(tabled(record(nothing, judge(nothing, [])))))
    assert not complaints(sealed(stopped))
    assert "verdict" in complaints(sealed(stopped | {"verdict": "proved"}))


@pytest.mark.parametrize(
    "results", [[], {"format": 2, "claims": []}, {"format": 1}, {"format": 1, "claims": [3]}]
)
def test_what_is_no_results_file_is_refused(results):
    with pytest.raises(BadInput):
        replay(results, CURRENT)


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("sum(k, k=1..n) <= n^2/2", "sum(k, k=1..n) <= n^2 where n integer; n >= 0"),
        ("x^2 <= x where x >= 0; x <= 1", "x^2 <= x where x >= 0"),
    ],
)
def test_a_formula_must_read_as_the_statement_that_was_audited(text, other):
    found = finding(claim_from_text(text))
    assert not complaints(found, {})
    assert "statement" in complaints(sealed(found | {"echo": other}), {})


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("statement given", []),
        ("statement given 0 says 0 text", "0 <= 1"),
        ("statement given 0 says 0 latex", "0 \\le 1"),
        ("statement given 0 name", "other"),
        ("statement given 0 used", "no"),
        ("changes without", ["positive_step"]),
    ],
)
def test_shown_hypotheses_are_held_to_the_evidence_without_the_claims_module(path, value):
    assert "statement" in complaints(sealed(edited(finding(), path, value)), {})


def as_jq_writes(text):
    def number(written):
        return int(float(written)) if float(written).is_integer() else float(written)

    return json.dumps(json.loads(text, parse_float=number), indent=2)


@pytest.mark.parametrize("stored", [False, True])
def test_a_file_stands_after_whole_floats_lose_their_point(cli, tmp_path, stored):
    text = json.dumps({"format": 1, "claims": [finding()]})
    if stored:
        text = (Path(__file__).parent / "format-1.json").read_text(encoding="utf-8")
    assert as_jq_writes(text) != json.dumps(json.loads(text), indent=2)
    (tmp_path / "r.json").write_text(as_jq_writes(text))
    assert cli("replay", "r.json").status == 0


def test_a_number_whose_value_changes_is_an_edit():
    assert complaints(edited(finding(), "searched 0 ratio", 0.123)).endswith("in searched")


@pytest.fixture
def by_z3():
    found = finding(claim_from_text("x^4*y^2 + x^2*y^4 + 1 >= 3*x^2*y^2"))
    assert "z3" in found["trusts"]
    return found


def test_a_proof_stands_though_this_z3_needs_more_effort_than_it_names(by_z3):
    text, steps = re.subn(r'("z3", \w+), \d+', r"\1, 1", json.dumps(by_z3))
    assert steps and not complaints(sealed(json.loads(text)), {})


def test_a_proof_that_could_not_be_rechecked_is_not_called_wrong(by_z3, cli, write, monkeypatch):
    wrong = finding(claim_from_text("x^2 >= 0", id="edited")) | {"verdict": "refuted"}
    monkeypatch.setattr("verify.kernel.closed.polynomials.CHECK_EFFORT", 1)
    closed_certificate._replay.cache_clear()
    for name, claims in (("one.json", [by_z3]), ("two.json", [by_z3, wrong])):
        write({name: json.dumps({"format": 1, "claims": claims})})
    ran = cli("replay", "one.json")
    assert ran.status == 3 and "1 could not be rechecked" in ran.out and "reject" not in ran.out
    ran = cli("replay", "two.json", "--json")
    named = [[row["id"] for row in ran.json[key]] for key in ("complaints", "not_rechecked")]
    assert (ran.status, ran.json["stands"], named) == (1, False, [["edited"], ["claim"]])


def test_a_finding_stands_if_its_left_side_has_only_been_simplified_since():
    x = variable("x")
    then = Claim(id="flat", left=0 * x, printed=x**2)
    assert not complaints(finding(then), {"flat": replace(then, left=0)})
    assert "statement has changed" in complaints(finding(then), {"flat": replace(then, left=-1)})


@pytest.mark.parametrize("with_file", [True, False])
def test_formulas_whose_hypotheses_were_stored_in_another_form_still_stand(with_file):
    results = json.loads(Path(__file__).with_name("formulas-0.1.json").read_bytes())
    claims = read_claims(Path(__file__).with_name("formulas-0.1.txt"))
    current = {claim.id: claim for claim in claims if with_file}
    assert replay(results, current) == []
    other = claim_from_text("dot(u, v) <= 0", ["u, v vector", "u = -v"], id="equal_vectors")
    assert [name for name, _ in replay(results, current | {other.id: other})] == [other.id]
