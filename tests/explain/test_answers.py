"""The limit, the ledger, the needed hypotheses and the units."""

from dataclasses import replace
from fractions import Fraction as Q
from math import isqrt

import mpmath
import pytest

from theorems.davis_drusvyatskiy import attouch, contraction, lipschitz_prox, mcdiarmid, stability
from verify import Claim, Options, family
from verify.explain import answers, needed
from verify.explain.forms import closed_form
from verify.explain.ledger import ledger
from verify.kernel.witness import Witness
from verify.prove.derive import derive
from verify.results.judging import judge
from verify.terms.build import E, Interval, Law, Pr, Sup, exp, holds, lam, log, pi, sqrt, variables
from verify.terms.printing import text
from verify.terms.properties import derivative
from verify.terms.term import variable
from verify.text.claims import claim_from_text

x, y, t = variables("x y t")


@family()
def plane(instance):
    for symbol in (x, y):
        instance.real(symbol)


def about(left, printed, **given):
    return Claim(id="about", left=left, printed=printed, given=given, families=[plane])


def digits(value):
    with mpmath.workdps(40):
        return Q(str(value()))


def test_closed_forms_are_recognised_only_from_enough_digits():
    assert text(closed_form(Q(1, 4) - Q(1, 10**34))) == "1/4"
    assert text(closed_form(Q(isqrt(10**80 // 2), 10**40))) == "sqrt(2)/2"
    assert text(closed_form(digits(lambda: 2 / mpmath.pi))) == text(2 / pi)
    assert closed_form(Q(1, 4) - Q(1, 10**20)) is None
    assert closed_form(digits(lambda: mpmath.zeta(3))) is None


def test_a_limit_is_exact_only_where_that_is_proved(quickly, pinned):
    limit = quickly(mcdiarmid.mgf)["limit"]
    assert (limit["text"], limit["latex"], limit["exact"]) == ("1", "1", True)
    attained = quickly(pinned(x, 4 * y, {x: 1, y: 1}))["limit"]
    guessed = quickly(pinned(x, 4 * y, {x: 1 - Q(1, 10**35), y: 1}))["limit"]
    assert [(f["text"], f["exact"]) for f in (attained, guessed)] == [("1/4", True), ("1/4", False)]


def test_a_ratio_just_above_one_is_not_called_one(quickly, pinned):
    finding = quickly(pinned(x, y, {x: 1 + sqrt(2) / 10**32, y: 1}))
    assert finding["limit"] is None
    assert "closed form" in finding["unanswered"]["limit"]


def test_the_ledger_names_each_step_with_what_it_loses(quickly):
    @family()
    def point(instance):
        instance.define(x, instance.real("zero", 0, 0))
        instance.define(y, 1)
        instance.define(t, 5)

    def proof(p):
        return p.apply("exp", p.show(x <= t, p.given("first"), p.given("second")))

    given = {"first": x <= y, "second": y <= t}
    claim = Claim(
        id="c", left=exp(x), printed=2 * exp(t), given=given, proof=proof, families=[point]
    )
    lost = {row["why"]: float(row["amount"]) for row in quickly(claim)["ledger"]["rows"]}
    e5 = float(mpmath.exp(5))
    wanted = {"first": (e5 - 1) / 5, "second": 4 * (e5 - 1) / 5}
    assert lost == pytest.approx(wanted | {"compare with the printed bound": e5})


def test_lines_that_cannot_be_evaluated_share_a_row(quickly, pinned):
    def proof(p):
        peak = Sup(t, Interval(0, 1), x + t)
        with p.scope():
            p.fix({t: Interval(0, 1)})
            each = p.prove(x + t <= y)
            low, high = p.member(peak, 0, p.for_all(t, each)), p.sup(t, each)
        return p.show(x <= y, low, high)

    families = pinned(x, y, {x: 0, y: 3}).families
    claim = Claim(
        id="c", left=x, printed=y + 1, given={"gap": x + 1 <= y}, proof=proof, families=families
    )
    rows = quickly(claim)["ledger"]["rows"]
    assert [row["amount"] for row in rows] == ["3", "1"]


def test_the_ledger_finds_the_factor_four(quickly):
    finding = quickly(stability.prox_error)
    rows, left = finding["ledger"]["rows"], Q(finding["ledger"]["left"])
    assert float(sum(Q(row["amount"]) for row in rows)) == pytest.approx(3 * left)
    assert {"stability.replace_one", "prox_empirical"} <= {row["why"] for row in rows}
    assert all(finding["derivation"][row["line"] - 1]["why"] == row["why"] for row in rows)
    assert [float(Q(row["factor"])) for row in rows] == pytest.approx([2, 2])


@pytest.mark.parametrize(
    "claim",
    [
        attouch.gradient,
        attouch.graph,
        stability.replace_one,
        mcdiarmid.mgf,
        contraction.contraction,
    ],
)
def test_the_ledger_adds_up_far_from_the_worst_instance(claim):
    made = claim.families[0].instance(claim, claim.families[0].shapes[0])
    values = [Q(k + 3, 2 * k + 7) for k in range(len(made.knobs))]
    point = {x: c if c in k else k.low for (x, k), c in zip(made.knobs.items(), values)}
    point = {x: c if c in made.knobs[x] else c + 1 for x, c in point.items()}
    found = ledger(derive(claim), judge(derive(claim), [Witness(made, point)]))
    amounts = [Q(row["amount"]) for row in found["rows"]]
    assert min(amounts) > 0
    assert float(sum(amounts)) == pytest.approx(float(Q(found["bound"]) - Q(found["left"])), 1e-9)


def test_the_ledger_of_a_bound_that_is_too_small_ends_in_the_shortfall(quickly):
    found = quickly(attouch.gradient, "printed / 2")["ledger"]
    assert found["rows"][-1]["line"] is None
    assert float(Q(found["rows"][-1]["amount"])) == pytest.approx(-float(Q(found["bound"])))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("claim", "name"),
    [
        (lipschitz_prox.lipschitz_prox, "positive_step"),
        (attouch.gradient, "positive_step"),
        (mcdiarmid.tail, "one_law"),
    ],
)
def test_tacit_hypotheses_are_needed(claim, name, seed):
    searched = [made for family in claim.families for made in family.instances(claim)]
    witness = needed.need(claim, name, searched, Options(seed)).witness
    assert needed.refutes(claim.without(name), witness)
    assert not needed.refutes(claim, witness)


def test_hypotheses_are_needed_unused_or_open(quickly):
    table = {row["name"]: row for row in quickly(stability.prox_error)["needed"]}
    assert table["strong_convexity"]["status"] == "unused"
    assert table["legendre"]["status"] == "open"
    for name in ("weak_convexity", "lipschitz", "second_moment", "gap"):
        example = table[name]["counterexample"]
        assert Q(example["left"]) > Q(example["bound"])
    values = table["gap"]["counterexample"]["values"]
    assert Q(values["rho"]) > Q(values["rhobar"])


def test_a_condition_that_only_excludes_a_tie_is_needed(quickly):
    claim = replace(about(x, x + y**2, apart=y > 0), strict=True)
    assert quickly(claim)["needed"][0]["counterexample"]["values"]["y"] == "0"


def test_a_missing_factor_is_flagged_with_its_exponent(quickly):
    assert quickly(attouch.gradient)["units"]["status"] == "consistent"
    units = quickly(attouch.gradient, "printed / sqrt(rhobar)")["units"]
    assert units["flagged"]
    assert (units["repairs"][0]["parameter"], units["repairs"][0]["exponent"]) == ("rhobar", "1/2")


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        (about(2 * x * y, x**2 + y**2), "consistent"),
        (about(x * y, x**2 * y, order=x >= y, sign=y > 0), "mismatch"),
        (about(x, x**2 + 1), "inhomogeneous"),
        (about(-(x**2), x**4), "inconclusive"),
        (about(x - x, y**2), "inconclusive"),
        (about(0, y**2), "consistent"),
        (about(x + y, x**2 + y**2, first=x >= 1, second=y >= 1), "none"),
        (about(log(x * y), x * y), "consistent"),
    ],
)
def test_only_a_false_claim_is_flagged(claim, status, quickly):
    finding = quickly(claim)
    assert finding["units"]["status"] == status
    assert finding["units"]["flagged"] == (finding["verdict"] == "refuted")


def test_a_hypothesis_in_words_may_fix_the_unit(quickly):
    units = quickly(about(x, x**2, large=holds("#1 is at least 1", x)))["units"]
    assert units["status"] == "inconclusive"
    assert "in words" in units["words"]


def test_a_false_claim_is_not_flagged_for_a_symmetry_that_words_may_break(quickly, pinned):
    half = derivative(lam(t, y * t), lam(t, x / 2))
    families = pinned(x, y, {x: 4, y: 2}).families
    finding = quickly(Claim(id="c", left=x, printed=y, given={"half": half}, families=families))
    assert (finding["verdict"], finding["units"]["status"]) == ("refuted", "inconclusive")


def test_the_sides_of_an_event_are_compared(quickly, pinned):
    P = variable("P", "law real")
    meanings, given = {P: Law([1, 1], [0, Q(1, 2)]), t: Q(1, 4)}, {"mean": E(x, P, abs(x)) <= t}
    claim = pinned(Pr(x, P, x > 4 * t**2), Q(1, 4), meanings, given=given, trivial=1)
    assert [(r["parameter"], r["exponent"]) for r in quickly(claim)["units"]["repairs"]] == [
        ("t", "-1")
    ]


def test_a_question_that_crashes_leaves_the_verdict(quickly, monkeypatch):
    monkeypatch.setattr(answers, "units", lambda *_: 1 // 0)
    finding = quickly(about(2 * x * y, x**2 + y**2))
    assert (finding["verdict"], finding["units"]) == ("proved", None)
    assert "ZeroDivisionError" in finding["unanswered"]["units"]


def test_a_search_that_still_meets_the_dropped_hypothesis_says_so(quickly):
    finding = quickly(contraction.contraction.without("sizes"))
    assert "no family has a form without sizes" in finding["reason"]


def test_the_witness_of_a_random_variable_is_its_law_and_its_values(quickly):
    witness = quickly(claim_from_text("E[X^2] <= E[X]^2", ["X random"]))["witness"]
    values = [Q(value) for value in witness.pop("X")]
    (chances,) = ([Q(p) for p in law] for law in witness.values())
    first, second = (sum(p * x**k for p, x in zip(chances, values, strict=True)) for k in (1, 2))
    assert sum(chances) == 1
    assert second > first**2


def test_each_condition_of_a_formula_is_dropped_in_turn(quickly):
    table = quickly(claim_from_text("x^2 <= x", ["x >= 0", "x <= 1", "x >= -1"]))["needed"]
    assert [row["status"] == "needed" for row in table] == [True, True, False]
