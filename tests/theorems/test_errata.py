"""What an author is told is whole and fair, and each example that is worked by hand is right."""

import json
from dataclasses import replace
from fractions import Fraction as Q
from pathlib import Path

import pytest
from mpmath import diff, e, exp, log, mpf, sqrt

from verify import CONCLUSION, BadInput, Change, Claim, Erratum, report, variables
from verify.report.spellings import boxed
from verify.results.errata import Wording, differences, written
from verify.results.severity import as_text
from verify.run.catalogue import built_in, one
from verify.terms.printing import Spelling

REFUTED = {entry.id: entry.claim for entry in built_in() if entry.claim.expect == "refuted"}
SEVERITIES = {
    "error": "graphs.inclusion graphs.inclusion.euclidean l1_geometry.holder glm.gradient "
    "dominance.robust excess_risk.robust",
    "edge_case": "l1_geometry.convexity lipschitz_prox.negative_step links.tukey",
    "artefact": "composite.growth chain_rule",
}


def test_each_refuted_claim_has_its_severity():
    wanted = {name: severity for severity, names in SEVERITIES.items() for name in names.split()}
    assert {name: claim.erratum.severity for name, claim in REFUTED.items()} == wanted


@pytest.mark.parametrize("name", REFUTED)
def test_an_erratum_tells_of_every_change_in_words_and_can_be_typeset(name):
    erratum = REFUTED[name].erratum
    told = written(erratum, REFUTED[name])
    assert len(told["changes"]) == len(erratum.changes), as_text(told["changes"][-1])
    assert one(told["corrected"]).claim.fingerprint == erratum.corrected.fingerprint
    assert told["example"]
    for prose in (*told["changes"], *(told[k] for k in ("printed", "why", "shows", "example"))):
        assert "\\" not in as_text(prose)
        assert all(boxed(Spelling(p["latex"])).markup for p in prose if not isinstance(p, str))


x, y = variables("x y")
loose = Claim(id="a", given={"sign": x >= -1, "small": y <= 1, "spare": y >= 0}, left=x, printed=y)
mended = replace(
    loose, id="b", given={"sign": x >= -2, "small": y <= 1, "new": x <= y}, printed=2 * y
)


def test_a_hypothesis_that_is_weakened_is_not_also_assumed():
    assert list(map(as_text, differences(Wording.of(loose), Wording.of(mended)))) == [
        "The conclusion becomes x <= 2*y.",
        "It assumes -2 <= x in place of -1 <= x.",
        "It no longer assumes 0 <= y.",
        "It also assumes x <= y.",
    ]


def test_a_change_that_the_words_leave_out_is_added():
    changes = [Change("Double $y$.", CONCLUSION, "sign", "spare")]
    erratum = Erratum(severity="error", printed="", why="", corrected=mended, changes=changes)
    told = written(erratum, loose)["changes"]
    assert list(map(as_text, told)) == ["Double y.", "It also assumes x <= y."]
    with pytest.raises(BadInput, match="severity"):
        replace(erratum, severity="grave")


def test_errors_come_first_and_an_artefact_is_not_called_false(cli):
    chosen = ("chain_rule", "links.tukey", "dominance.robust", "--effort=quick", "--jobs=1")
    ran = cli("run", *chosen, "--out=out")
    assert "Errata: 1 error, 1 edge case, 1 likely conversion artefact" in ran.out
    results = json.loads(Path("out/results.json").read_bytes())
    assert [f["severity"] for f in results["claims"]] == ["artefact", "edge_case", "error"]
    for shown in (ran.out, report.findings(results), report.html(results)):
        places = [
            shown.index(words) for words in ("excess-risk", "example of Tukey", "s chain rule")
        ]
        assert places == sorted(places)
        assert all(
            words in shown for words in ("only near 0", "in place of", "norm around the sum")
        )
    paragraphs = [f["counterexample"]["paragraph"] for f in results["claims"]]
    assert ["This is false." in said for said in paragraphs] == [False, False, True]
    assert "norm around the sum" in paragraphs[0]


def test_a_changed_claim_has_no_severity(cli):
    ran = cli("run", "links.tukey", "--bound", "printed - 1", "--effort=quick", "--json")
    [finding] = ran.json["claims"]
    assert finding["verdict"] == "refuted" and not {"severity", "erratum"} & finding.keys()


def conjugate(t):
    """Of log cosh, which is ψ for a variable that is ±1."""
    return ((1 + t) * log(1 + t) + (1 - t) * log(1 - t)) / 2


def test_the_examples_of_theorem_4_5():
    alpha, sigma, s, r = 4, Q(1, 8), Q(1, 16), Q(1, 64)  # L = σ, as D^sym is 4(x - y)²
    assert alpha * r == Q(1, 16)
    assert 2 * (sigma + s) / 2 + 2 * alpha * r / alpha == Q(7, 32) < Q(1, 4)
    assert 0.877 < exp(-conjugate(mpf(1) / 2)) < 0.878
    assert 2 * Q(1 + 1, 10) + 2 * Q(1, 5) ** 2 < Q(1, 2)
    assert round(float(1 - 1 / e), 3) == 0.632  # (1 - 1/d)^d is below 1/e
    assert round(float(exp(-100 * conjugate(mpf(1) / 10))), 3) == 0.606


def test_the_examples_in_the_l1_geometry():
    def potential(x, d):
        p = 1 + 1 / log(d)
        return sum(abs(mpf(c)) ** p for c in x) ** (2 / p) / (2 * (p - 1))

    power = 1 / log(100)
    assert round(float(diff(lambda t: potential([t], 100), 16)), 2) == 73.68
    assert round(float(4 * 32**power * log(100) * 16**power), 2) == 71.39
    slope = [diff(lambda a, b: potential([a, b], 2), (0.01, 1), n) for n in ((1, 0), (0, 1))]
    divergence = e**2 * (potential([0, 1], 2) - potential([0.01, 1], 2) + slope[0] / 100)
    assert round(float(divergence), 7) == 0.0000394


def test_the_examples_of_corollary_5_3_and_of_section_3_1():
    assert 19.75 < sqrt(2) * sqrt(sqrt(32 * 20**2) + 2 * 41) < 19.76
    assert 41 > 2 * 20  # t exceeds Y, so that the conjugate is infinite
    slope = diff(lambda t: (3 + 7) / 3 * t**3 + t**6 / 6, 2)  # of Φ, with a₁ = b₄ = 1
    assert round(float(sqrt(2 * 100) * sqrt(slope * 2)), 1) == 169.7


def test_the_example_of_robust_regression():
    def risk(w):
        return sum(p * (w - y) ** 2 / (1 + (w - y) ** 2) for y, p in {-2: 25, 0: 22, 2: 25}.items())

    assert (risk(Q(1)) - risk(Q(0))) / 72 == Q(1, 12)
    assert abs(diff(risk, 1)) < 1e-12
    assert float(diff(risk, 0, 2)) / 72 == pytest.approx(22 / 45)


def test_the_samples_that_the_improved_theorem_5_4_saves():
    """The confidence is m ψ*(t), and the radius is its constant times (1/√m + t)."""
    m, t = 2**21, mpf(1) / 256
    assert (m // 64) * conjugate(4 * t) / (m * conjugate(t)) == pytest.approx(1 / 4, rel=1e-3)
    for saving, radius in ((16, 2), (4, 1)):
        fewer, level = m // saving, sqrt(saving) * t
        assert fewer * conjugate(level) / (m * conjugate(t)) == pytest.approx(1, rel=1e-3)
        assert 8 * (1 / sqrt(fewer) + level) / (16 * (1 / sqrt(m) + t)) == pytest.approx(radius)
