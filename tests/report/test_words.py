"""A reader has the paper, and none of our names for things."""

import re
from html import unescape

import pytest

from verify import Claim, Options, audit, stated, variables
from verify.report import html
from verify.results.formulas import formula, untabled
from verify.results.notation import notation
from verify.results.reasons import Reasons, losses
from verify.terms.build import dot, function, named
from verify.text.claims import claim_from_text

x, y, lam, rhobar = variables("x y lam rhobar")


def read(page, start, end):
    part = page.partition(start)[2].partition(end)[0]
    return " ".join(unescape(re.sub("<[^>]*>", " ", part)).split())


@pytest.fixture(scope="module")
def finding():
    def proof(p):
        return p.line("lam and rhobar are as in the slam", p.bound(lam, p.given("cap_lam")))

    given = {"cap_lam": stated("The weight is at most 1. That is usual.", lam <= 1, rhobar > 0)}
    claim = Claim(id="weight", given=given, left=lam, printed=2, proof=proof)
    return audit(claim, Options(effort="quick"))


def test_a_reason_gives_a_hypothesis_by_its_words_and_a_symbol_by_its_letter(finding):
    said = [Reasons(finding).of(step["why"]).words for step in finding["derivation"]]
    assert said[:2] == ["H1: The weight is at most 1", "λ and ρ̄ are as in the slam"]
    assert "cap_lam" not in read(html({"claims": [finding]}), '<div class="proof">', "</details>")


def test_a_cited_claim_has_its_words_though_it_is_not_in_the_run(results):
    page = html({"claims": results["claims"][2:]})
    assert "Lemma 1, corrected: A half in place of a third" in read(page, 'class="proof"', "</dl>")
    graph = read(page, '<svg class="graph"', "</svg>")
    assert "Lemma 1, corrected A half in place of a third" in graph


def test_the_slack_table_has_heads_and_factors(finding):
    table = read(html({"claims": [finding]}), '<table class="ledger">', "</table>")
    assert table.startswith("Line Step Gives away Share Bound falls to Factor lost")
    assert table.endswith("compare with the printed bound 1 100.0% 1 2")


@pytest.mark.parametrize(
    ("factors", "words"),
    [
        (["2", "2"], "Each of these 2 steps loses a factor 2."),
        (["2", "3"], ""),
        ([None], ""),
        (["1"], ""),
    ],
)
def test_steps_are_said_to_lose_one_factor_only_if_they_do(factors, words):
    assert losses({"rows": [{"line": 1, "factor": factor} for factor in factors]}) == words


def test_every_symbol_of_a_derivation_is_defined_and_after_those_that_it_uses():
    v, norm = variables("v", "vector")[0], function("norm")

    def pull(t):
        return named("p(#1)", rhobar * (t - y) ** 2, t)

    def cost(t):
        return named("c(#1)", pull(t) + 1, t)

    line = cost(y) + cost(2 * x) <= cost(x) + named(r"\|#1\|", norm(v), v)
    found = notation(
        {
            "statement": {"given": [{"name": "h", "says": [formula(norm(v) <= dot(v, v))]}]},
            "derivation": [formula(line) | {"under": [], "from": []}],
        }
    )
    assert [e["text"] for e in found.abbreviations] == [
        "p(x) = rhobar*(x - y)^2",
        "c(x) = p(x) + 1",
    ]
    assert [([f["text"] for f in s.formulas], s.kind, s.given) for s in found.symbols] == [
        (["rhobar", "x", "y"], "numbers", []),
        (["v"], "a vector", []),
        (["‖v‖"], "a real function", ["h"]),
    ]


def test_a_users_claim_is_typeset_and_named_in_the_table():
    claim = claim_from_text("eps <= sqrt(eps) where 0 <= eps <= 1", id="root")
    finding = audit(claim, Options(effort="quick"))
    row = read(html({"claims": [finding | {"result": "Lemma 7"}]}), '<th scope="row">', "<td>")
    assert row == "Lemma 7 ε ≤ ε where 0 ≤ ε ; ε ≤ 1"
    assert notation(untabled(finding)).symbols == []
