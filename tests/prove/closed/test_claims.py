import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

from verify.prove.closed.samples import Samples
from verify.scalar import check, describe, prove
from verify.terms.build import Sum, all_of, eq, exp, log, named, norm, pi, sqrt, where
from verify.terms.term import term, variable
from verify.text import read_statement

x = variable("x")


def listed(name):
    lines = (Path(__file__).parent / name).read_text().splitlines()
    claims = [line for line in lines if line and not line.startswith("#")]
    return [c.removeprefix("* ") for c in claims if c[0] == "*" or os.environ.get("EVERY_CLAIM")]


def read(line):
    claim, *conditions = line.split(" ; ")
    statement = read_statement(claim, conditions)
    return all_of(*statement.parts), statement.conditions


@pytest.mark.parametrize("line", listed("true.txt"))
def test_a_true_claim_is_proved_and_its_certificate_replays_from_json(line):
    certificate = prove(*read(line))
    assert certificate is not None
    assert check(*read(line), json.loads(json.dumps(certificate))) <= {"z3"}
    assert 0 < len(describe(certificate)) <= 10


@pytest.mark.parametrize("line", listed("false.txt"))
def test_a_near_miss_is_not_proved_even_if_no_sample_gives_it_away(line, monkeypatch):
    monkeypatch.setattr(Samples, "refute", lambda *_: False)
    assert prove(*read(line), budget=80_000) is None


@pytest.mark.parametrize("slack", ["0", "1e-13"])
@pytest.mark.parametrize(
    "line",
    [
        "x + (1/2 - SLACK)*x^2 + 1 <= exp(x) ; x >= 0",  # at a point of contact
        "log(1+x) <= x - (1 - log(2) - SLACK)*x^2 ; -1 < x <= 1",  # at an end
        "x*exp(-x^2/2) <= exp(-1/2) + SLACK",  # inside
        "x - x^3 <= 2*sqrt(3)/9 + SLACK ; x >= 0",  # at an irrational point
        "(1 + 2/x)^x <= E^2 + SLACK ; x > 0",  # at infinity
    ],
)
def test_a_claim_is_proved_with_its_best_constant(line, slack):
    assert prove(*read(line.replace("SLACK", slack))) is not None


def test_constants_are_compared_to_a_thousand_digits():
    with mpmath.workdps(1100):
        below = Fraction(int(mpmath.floor(mpmath.pi * 10**1000)), 10**1000)
    above = below + Fraction(1, 10**1000)
    assert check(below < pi, [], prove(below < pi, [])) == frozenset()
    assert prove(pi < above, []) is not None
    assert prove(above <= pi, []) is None


def test_a_branch_need_be_defined_only_where_it_is_taken():
    entropy = where(eq(x, 0), 0, -x * log(x))
    assert prove(entropy <= exp(-1), [x >= 0]) is not None
    assert prove(entropy <= exp(-1), [x >= -1]) is None
    assert prove(entropy > 0, [x >= 0, x < 1]) is None
    assert prove(where(all_of(x > 0, x < 1), x, 0) < 1, []) is not None
    assert prove(where(all_of(x > 0, x <= 1), x, 0) < 1, []) is None


def test_conditions_are_assumed_to_be_defined():
    assert prove(x >= 0, [sqrt(x) <= 5]) is not None
    assert prove(x > 0, [sqrt(x) <= 5]) is None


def test_a_name_means_its_term():
    assert prove(named("f", exp(x), x) >= 1 + x, []) is not None


def test_other_terms_give_no_proof():
    k = variable("k", "int")
    assert prove(Sum(k, 1, 3, k) >= 0, []) is None
    assert prove(norm(variable("v", "vector")) >= 0, []) is None


@pytest.mark.parametrize(
    "claim",
    [
        term(9) ** term(9) ** term(9) ** x <= x,
        (x + log(2) + pi + exp(x) + 1) ** 100 <= 0,
        1 / (x - x) >= 0,
    ],
)
def test_an_unwieldy_claim_gives_no_proof(claim):
    assert prove(claim, [], budget=80_000) is None


def test_a_proof_too_long_to_write_is_no_error():
    far = term(10**5000)
    certificate = prove(log(x) - log(far) <= x / far - 1, [x >= far])
    assert certificate is None or json.dumps(certificate)


def test_the_search_stops_when_its_budget_is_spent():
    assert prove(exp(x) >= 1 + x, [], budget=100) is None


def test_z3_is_named_only_when_it_is_used():
    for line, trusted in [
        ("1 - p + p*exp(x) > 0 ; 0 <= p <= 1", set()),
        ("x*y <= x^2 + y^2", {"z3"}),
    ]:
        assert check(*read(line), prove(*read(line))) == trusted


def test_the_description_names_the_anchor():
    lines = describe(prove(log(x) <= x - 1, [x >= 1]))
    assert "Start from the value at x = 1, and find the sign of the derivative in x." in lines


def test_a_new_process_replays_without_the_search_and_then_finds_the_same_proof():
    line = "2*(p-q)^2 <= p*log(p/q) + (1-p)*log((1-p)/(1-q)) ; 0 < p < 1 ; 0 < q < 1"
    script = """
import json, sys
from verify import scalar, text
claim, *conditions = sys.argv[1].split(" ; ")
s, certificate = text.read_statement(claim, conditions), json.loads(sys.argv[2])
scalar.check(s.parts[0], s.conditions, certificate)
assert "verify.prove.closed.prover" not in sys.modules
assert scalar.prove(s.parts[0], s.conditions) == certificate
assert "z3" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, line, json.dumps(prove(*read(line)))], check=True)
