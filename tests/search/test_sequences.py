"""Claims about free sequences, series and integrals are refuted at the size where they fail."""

import subprocess
import sys

import pytest

import verify
from verify.kernel.witness import read
from verify.options import EFFORTS
from verify.search.attack import attack
from verify.text.claims import claim_from_text

N = ["n integer", "n >= 1"]
ADAGRAD = "sum(b(k)/sqrt(sum(b(j), j=1..k)), k=1..n) <= 1.9*sqrt(sum(b(k), k=1..n))"
FALSE = [
    (
        "a(n) <= 5",
        [
            "a, b sequences",
            "a(k+1) <= a(k) + b(k+1) for all k",
            "a(k)*a(k+1) <= b(k+1) for all k",
            "a(0) = 0",
            *N,
        ],
    ),
    (
        "a(n) <= q^n*a(0) + 10",
        ["a sequence", "0 < q < 1", "0 <= a(k+1) <= q*a(k) + 1 for all k", *N],
    ),
    ("a(n) <= sqrt(2*n + 4)", ["a sequence", "a(0) = 1", "a(k+1) = a(k) + 1/a(k) for all k", *N]),
    (
        "sum(w(k)^2, k=1..n) <= 2/n",
        ["w sequence", "w(k) >= 0 for k = 1..n", "sum(w(k), k=1..n) = 1", *N],
    ),
    (
        "norm(x(n) - x(0)) <= sqrt(n)",
        [
            "x, g sequences of vectors",
            "norm(g(k)) <= 1 for all k",
            "x(k+1) = x(k) - g(k) for all k",
            *N,
        ],
    ),
    (
        "trace(V(n)) <= trace(V(0)) + 1",
        [
            "V sequence of matrices",
            "x sequence of vectors",
            "V(k+1) = V(k) + outer(x(k), x(k)) for all k",
            *N,
        ],
    ),
]


def broken(claim, effort="quick"):
    witness = attack(claim, 0, EFFORTS[effort]).counterexample
    return bool(witness and (found := read(claim, witness)) and found.broken is not None)


@pytest.mark.parametrize(("claim", "where"), FALSE)
def test_a_false_claim_has_a_certified_witness(claim, where):
    assert broken(claim_from_text(claim, where))


def test_a_series_over_a_free_sequence_has_one_at_the_usual_effort():
    where = ["a sequence", "0 < q < 1", "0 <= a(k+1) <= q*a(k) for all k"]
    assert broken(claim_from_text("sum(a(k), k=0..inf) <= 3*a(0)", where), "standard")


def test_conditions_that_no_sequence_meets_for_ever_refute_nothing():
    where = ["a sequence", "a(k) >= 0 for all k", "a(k+1) <= a(k) - 1 for all k"]
    assert not broken(claim_from_text("a(1) <= 0", where))


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        (ADAGRAD, ["b sequence", "b(k) > 0 for k >= 1", *N]),
        ("sum(k^(-1.5), k=1..inf) <= 2.6", []),
        ("prod(1 + 1/k^2, k=1..inf) <= 3.67", []),
        ("integral(exp(-x^2/2), x=t..inf) <= exp(-t^2/2)", ["t >= 0"]),
    ],
)
def test_the_script_shows_the_failure_and_the_witness_replays(cli, tmp_path, claim, where):
    conditions = [word for p in where for word in ("--where", p)]
    cli("check", claim, *conditions, "--effort", "quick", "--jobs", 1, "--out", tmp_path)
    script = tmp_path / "counterexamples" / "claim.py"
    ran = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert "The claim is violated." in ran.stdout
    assert cli("replay", tmp_path / "results.json").status == 0


def test_a_family_of_laws_is_no_sequence_of_numbers():
    f = verify.BoundedDifferences()
    claim = verify.Claim(id="tilt", given=f.given, left=f.psi(1, 2), printed=f.psi(1, 1))
    assert verify.audit(claim, verify.Options(effort="quick"))["verdict"] != "proved"
