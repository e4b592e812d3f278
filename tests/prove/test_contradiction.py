"""Hypotheses that contradict each other are refused, and a proof with no instance says so."""

import pytest

from verify import (
    BadInput,
    Claim,
    E,
    Interval,
    Options,
    Reals,
    audit,
    dot,
    eq,
    family,
    forall,
    function,
    norm,
    term,
    variable,
    variables,
    within,
)
from verify.kernel.argument import Argument
from verify.prove.contradiction import is_contradictory

(x, y), (u, v), f = variables("x y"), variables("u v", "vector"), function("f")
P, Q = variables("P Q", "law real")
QUICK = Options(effort="quick")
APART = {"low": x > 1, "high": x < 0}


@family()
def line(instance):
    instance.real(x)


def absurd(p):
    return p.scalar(term(1) <= 0, p.given("low"), p.given("high"))


@pytest.mark.parametrize("proof", [None, absurd])
@pytest.mark.parametrize("families", [[], [line]])
def test_a_contradiction_is_refused_with_or_without_a_proof_or_a_family(proof, families):
    claim = Claim(id="a", given=APART, left=term(1), printed=0, proof=proof, families=families)
    with pytest.raises(BadInput, match="cannot all hold"):
        audit(claim, QUICK)


def contradicts(*given):
    claim = Claim(id="a", given=dict(zip("abc", given)), left=term(0), printed=1)
    return is_contradictory(Argument(claim, None, {}))


@pytest.mark.parametrize(
    "given",
    [
        [f(x) > 1, f(x) ** 2 < 1],
        [norm(u) <= 1, norm(u) > 2],
        [dot(u, u) + 1 <= dot(u, v) ** 2, eq(dot(u, v), 0)],
        [E(x, P, f(x)) > 1, E(y, P, f(y)) < 0],
        [within(x, Interval(0, 1)), x**2 > 2],
        [forall(y, Reals, f(y) >= 1), f(x) < 0],
        [forall(x, P, x > 1), forall(y, P, y < 0)],
    ],
    ids=str,
)
def test_a_contradiction_is_seen_beyond_closed_forms(given):
    assert contradicts(*given)


@pytest.mark.parametrize(
    "given",
    [
        [],
        [f(x) > 1, f(y) < 0],
        [dot(u, v) < 0, norm(u) > 0],
        [forall(x, P, x > 1), forall(x, Q, x < 0)],  # two laws
        [forall(x, P, x > 1), x < 0],  # a bound variable, and a symbol of the same name
        [forall(y, Interval(1, x), y < 0)],  # the interval may be empty
        [eq(u, v), variable("n", "int") > 0],
    ],
    ids=str,
)
def test_hypotheses_that_can_hold_are_not_refused(given):
    assert not contradicts(*given)


def test_a_contradiction_that_the_proof_itself_derives_is_refused():
    def proof(p):
        return p.show(term(1) <= 0, p.given("rises", 0), p.given("rises", 1), p.given("returns"))

    given = {"rises": forall(y, Reals, f(y) + 1 <= f(y + 1)), "returns": f(2) <= f(0)}
    with pytest.raises(BadInput, match="cannot all hold"):
        audit(Claim(id="a", given=given, left=term(1), printed=0, proof=proof), QUICK)


def test_the_command_refuses_in_one_line(cli, module):
    mine = module("bad = lemma('bad', given={'low': x > 1, 'high': x < 0})")
    assert cli("run", mine).refused("cannot all hold")


# Only irrational points meet this, and the family `plane` has none.
THIN = "from verify import eq\nthin = lemma('thin', given={'root': eq(x**2, 2)})"


def test_a_proof_with_no_instance_says_so_on_the_line_of_its_verdict(cli, module, tmp_path):
    ran = cli("run", module(THIN, "wide = lemma('wide')"), "--effort", "quick")
    rows = {row.split()[0]: row for row in ran.out.splitlines() if row.strip()}
    assert ran.status == 0 and "proved, no instance found" in rows["thin"]
    assert "no instance" not in rows["wide"]
    assert "proved</span> <small>no instance found" in (tmp_path / "reports/index.html").read_text()
    finding = cli("show", "mine.py::thin", "--json", "--effort", "quick").json
    assert finding["reason"].startswith("no instance of the hypotheses was found")


def test_pytest_says_so_though_the_test_passes(pytester, module, tmp_path):
    module(THIN, "wide = lemma('wide')")
    ran = pytester.runpytest_subprocess("-q", "-W", "error", "--theorem-effort=quick", tmp_path)
    ran.assert_outcomes(passed=2)
    assert [line.partition(" of ")[0] for line in ran.outlines if "instance" in line] == [
        "thin: proved, but no instance"
    ]
