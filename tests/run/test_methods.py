"""First-order methods at a fixed horizon. The right values are those of the literature."""

import json
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

from verify import check
from verify.results.digest import sealed
from verify.results.replay import replay

START = ["N integer", "xs vector", "x sequence of vectors", "norm(x(0) - xs) <= 1"]
SMOOTH = [*START, "f convex, 1-smooth", "xs minimizes f"]
GAP, DESCENT = "f(x(N)) - f(xs)", "x(k+1) = x(k) - grad f(x(k)) for k >= 0"
COMPOSITE = [*START, "f convex, 1-smooth", "h convex", "xs minimizes f + h"]
SUBGRADIENT = [*START, "f convex, 1-Lipschitz", "xs minimizes f", "g sequence of vectors"]
SUBGRADIENT += ["g(k) in subgrad f(x(k)) for k >= 0"]
EXACT = {
    "gradient (Drori, Teboulle)": (GAP, [*SMOOTH, "N = 3", DESCENT], "1/14"),
    "a norm that is not squared": ("norm(grad f(x(N)))", [*SMOOTH, "N = 3", DESCENT], "1/4"),
    "proximal gradient (Taylor, Hendrickx, Glineur)": (
        f"{GAP} + h(x(N)) - h(xs)",
        [*COMPOSITE, "N = 2", "x(k+1) = prox(1*h, x(k) - grad f(x(k))) for k >= 0"],
        "1/8",
    ),
    "the best iterate (Drori, Teboulle)": (
        "min(f(x(k)) - f(xs), k=0..N)",
        [*SUBGRADIENT, "N = 3", "x(k+1) = x(k) - g(k)/2 for k >= 0"],
        "1/2",
    ),
    "an average": (
        "f(sum(x(k), k=0..N)/(N + 1)) - f(xs)",
        [*SUBGRADIENT, "N = 3", "x(k+1) = x(k) - g(k)/2 for k >= 0"],
        "1/2",
    ),
    "resolvents (Gu, Yang)": (
        "norm(x(N) - x(N-1))^2",
        [
            *START,
            "N = 3",
            "A maximal monotone",
            "0 in A(xs)",
            "x(k+1) = resolvent(1*A, x(k)) for k >= 0",
        ],
        "4/27",
    ),
    "a quadratic (Bousselmi, Hendrickx, Glineur)": (
        GAP,
        [*SMOOTH, "f quadratic", "N = 1", DESCENT],
        "2/27",
    ),
}


@pytest.mark.parametrize("name", EXACT)
def test_a_worst_case_gets_its_closed_form(name):
    left, where, value = EXACT[name]
    found = check(f"{left} <= C", where=where, sharpen="C", effort="quick")
    assert found.finding["constant"]["exact"] == value


def test_irrational_steps_are_bracketed():
    """One silver step, whose worst value is 1/(2 + 4√2) (Taylor, Hendrickx and Glineur)."""
    where = [*SMOOTH, "N = 1", "x(k+1) = x(k) - sqrt(2)*grad f(x(k)) for k >= 0"]
    constant = check(f"{GAP} <= C", where=where, sharpen="C").finding["constant"]
    low, high = Fraction(constant["low"]), Fraction(constant["high"])
    assert (1 / high - 2) ** 2 < 32 < (1 / low - 2) ** 2 and high - low < high / 10**9


def test_random_steps_are_proved_at_their_worst_value_and_refuted_just_below():
    """For a step t <= 1 that value is 1/(4Nt + 2) (Drori and Teboulle)."""
    random = Random(0)
    for _ in range(4):
        n, t = random.randint(1, 4), Fraction(random.randint(1, 8), 8)
        where = [*SMOOTH, f"N = {n}", f"x(k+1) = x(k) - ({t})*grad f(x(k)) for k >= 0"]
        assert check(f"{GAP} <= 1/({4 * n * t + 2})", where, effort="quick").verdict == "proved"
        assert check(f"{GAP} <= (1 - 1e-9)/({4 * n * t + 2})", where=where).verdict == "refuted"


FALSE = [
    f"{GAP} <= 1/(5*N) where {'; '.join(SMOOTH)}; N >= 1; {DESCENT}",
    f"{GAP} <= 1/9 where {'; '.join(SMOOTH)}; N = 1; x(1) = x(0) - sqrt(2)*grad f(x(0))",
    "norm(prox(t*h, x) - prox(t*h, y)) <= norm(x - y) where h 1-weakly convex; 0 < t < 1; "
    "x, y vector",
    "norm(x - F(x) - y + F(y)) <= norm(x - y) where F operator, monotone, 1-Lipschitz; x, y vector",
    "dot(x, y) >= 0 where K convex set; x, y vector; x in K; y in K; diam(K) <= 1",
    "norm(proj(K, x)) <= norm(x) where K convex set; x vector",
    "f(x) - f(xs) <= norm(grad f(x))*norm(x - xs)/2 where f convex, L-smooth; x, xs vector; "
    "xs minimizes f",
    "f(x(1)) <= f(x(0)) where f convex, 1-smooth; x sequence of vectors; s sequence; "
    "0 < s(k) <= 3 for k >= 0; x(k+1) = x(k) - s(k)*grad f(x(k)) for k >= 0",
    "g(a + b) <= g(a) + g(b) where g real function, convex; g(0) = 0",
]


@pytest.mark.parametrize("claim", FALSE)
def test_a_false_claim_is_refuted_with_a_script(claim):
    script = check(claim, effort="quick").finding["counterexample"]["script"]
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0 and "violated" in ran.stdout, ran.stderr


def test_the_first_false_horizon_is_found_and_the_script_checks_the_class(cli, tmp_path):
    """1/(4N + 2) exceeds 1/(5N) from N = 3 on, and Huber's function attains it."""
    cli("check", FALSE[0], "--out", "reports", "--jobs", 1)
    (finding,) = json.loads((tmp_path / "reports/results.json").read_text())["claims"]
    found = finding["counterexample"]
    assert found["values"]["N"] == "3" and "Huber" in found["words"]
    assert "1 of 1" in cli("replay", "reports/results.json").out
    spoilt = found["script"].replace("\nf_x_3 = ", "\nf_x_3 = 1 + ")
    ran = subprocess.run([sys.executable, "-c", spoilt], capture_output=True, text=True)
    assert "AssertionError" in ran.stderr


def test_a_subgradient_that_no_inequality_mentions_stops_nothing():
    found = check("f(x) >= 0", ["f convex", "f(y) >= 0 for all y"], effort="quick")
    assert found.verdict == "proved"


def test_an_open_rate_is_tabulated_by_horizon_and_a_forged_row_is_noticed(cli, tmp_path):
    """The worst value is 1/(4N + 2). The bound fails, but only from N = 500 on."""
    claim = f"{GAP} <= 2/(4*N + 2) - floor(N/500) where {'; '.join(SMOOTH)}; N >= 1; {DESCENT}"
    ran = cli("check", claim, "--out", "reports", "--jobs", 1, "--effort", "quick")
    assert "It is proved for N = 1 to " in ran.out
    assert "Each horizon" in (tmp_path / "reports/index.html").read_text()
    results = json.loads((tmp_path / "reports/results.json").read_text())
    (finding,) = results["claims"]
    for row in finding["horizons"]["rows"]:
        assert 0.5 - 1e-9 < Fraction(row["low"]) <= 0.5 <= Fraction(row["high"]) < 0.5 + 1e-9
    assert not replay(results, {})
    finding["horizons"]["rows"][-1]["steps"] = 500
    assert "horizons" in replay(results | {"claims": [sealed(finding)]}, {})[0][1]


def test_the_reviewer_is_told_what_is_needed_and_shown_the_worst_function():
    where = [*SMOOTH, "N = 1", DESCENT, "norm(xs) <= 5"]
    found = check(f"{GAP} <= 1/6", where).finding
    assert [row["status"] for row in found["needed"]] == ["needed"] * 6 + ["unused"]
    (curve,) = (
        check(f"{GAP} <= 1/7", where[:-1]).finding["counterexample"]["picture"]["lines"].values()
    )
    for x, y in curve:  # Huber's function, up to the slope 1/3
        assert y == pytest.approx(x * x / 2 if abs(x) < 1 / 3 else abs(x) / 3 - 1 / 18, abs=1e-5)


def test_the_proof_has_the_inequalities_and_weights_of_drori_and_teboulle():
    """From each iterate to the one before, and to the minimiser; the first with i/(2N + 1 - i)."""
    found = check(f"{GAP} <= 1/14", [*SMOOTH, "N = 3", DESCENT], effort="quick").finding
    *lines, last = found["derivation"]
    assert sum(line["why"] == "two_points" and "0*" not in line["text"] for line in lines) == 7
    assert {"1/6", "2/5", "3/4"} <= {use["times"]["text"] for use in last["from"] if use["times"]}


def test_an_operator_in_a_variational_inequality_is_known_at_its_solution():
    """A projected step of a cocoercive operator comes no further from a solution."""
    where = ["F operator, 1-cocoercive", "K convex set", "x, xs vector", "xs in lmo(K, F(xs))"]
    found = check("norm(proj(K, x - F(x)) - xs) <= norm(x - xs)", where, effort="quick")
    assert found.verdict == "proved"


def test_halpern_s_worst_case_is_found_on_a_line_without_the_whole_program():
    """Lieder's example attains 4/(N + 1)²."""
    where = [*START, "N = 24", "T operator, nonexpansive", "T(xs) = xs"]
    where += ["x(k+1) = (x(0) + (k + 1)*T(x(k)))/(k + 2) for k >= 0"]
    found = check("norm(x(N) - T(x(N)))^2 <= (1 - 1e-9)*4/625", where, effort="quick").finding
    assert found["counterexample"]["shape"] == {"dimension": 1}


def test_a_potential_that_never_rises_has_the_best_constant_0():
    rise = "f(y) - f(xs) + norm(y - xs)^2/2 - norm(x - xs)^2/2"
    where = ["f convex, 1-smooth", "x, y, xs vector", "xs minimizes f", "y = x - grad f(x)"]
    found = check(f"{rise} <= C", where, sharpen="C", effort="quick").finding["constant"]
    assert -1e-9 < Fraction(found["low"]) <= 0 <= Fraction(found["high"]) < 1e-9


def subgradient_rate(left, factor, *where):
    claim = f"{left} - f(xs) <= norm(x(0) - xs)^2/({factor}*t*N) + t*G^2/2"
    given = ["f convex", "x, g sequences of vectors", "t > 0", "N integer", "N >= 1"]
    return check(claim, where=[*given, "g(k) in subgrad f(x(k)) for k >= 0", *where])


BEST, SHORT = "min(f(x(k)), k=0..N-1)", "norm(g(k)) <= G for k >= 0"
PLAIN = ["xs minimizes f", "x(k+1) = x(k) - t*g(k) for k >= 0"]
PROJECTED = ["K convex set", "xs minimizes f over K", "x(0) in K"]
PROJECTED += ["x(k+1) = proj(K, x(k) - t*g(k)) for k >= 0"]


@pytest.mark.parametrize(
    ("left", "method"), [(BEST, PLAIN), ("f(sum(x(k), k=0..N-1)/N)", PROJECTED)]
)
def test_a_false_rate_is_refuted_under_an_endless_bound_on_the_subgradients(left, method):
    assert subgradient_rate(left, 4, SHORT, *method).verdict == "refuted"


def test_an_endless_condition_that_no_table_shows_is_named_and_nothing_is_tabulated():
    found = subgradient_rate(BEST, 4, "norm(g(k)) < G for k >= 0", "G = 1", "t = 1", *PLAIN)
    assert found.verdict == "undecided" and "horizons" not in found.finding
    assert "< G` holds for ever" in found.finding["reason"]


def test_a_claim_whose_weights_the_search_made_equal_gets_a_verdict():
    claim = "norm(sum(w(i)*x(i), i=1..n))^2 <= sum(w(i)*norm(x(i))^2, i=1..n)"
    where = ["w nonnegative sequence", "x sequence of vectors", "sum(w(i), i=1..n) = 1"]
    assert check(claim, where, effort="quick").verdict != "refuted"


def bracket(left, *where):
    constant = check(f"{left} <= C", where, sharpen="C", effort="quick").finding["constant"]
    return Fraction(constant["low"]), Fraction(constant["high"])


def test_a_long_method_is_bracketed_on_outer_squares():
    low, high = bracket(GAP, *SMOOTH, "N = 40", DESCENT)
    assert low <= Fraction(1, 162) <= high < low * (1 + Fraction(1, 10**9))


def test_a_worst_case_at_which_every_inequality_is_tight_has_a_witness():
    """Krasnoselskii and Mann's is a rotation, with the residual of Gu and Yang's resolvents."""
    where = [*START, "N = 24", "T operator, nonexpansive", "T(xs) = xs"]
    step = "x(k+1) = (x(k) + T(x(k)))/2 for k >= 0"
    low, high = bracket("norm(x(N) - T(x(N)))^2", *where, step)
    assert low <= 4 * Fraction(24, 25) ** 24 / 25 <= high < low * (1 + Fraction(1, 10**9))
