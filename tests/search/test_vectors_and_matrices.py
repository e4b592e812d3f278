"""False claims about vectors and matrices are refuted at their real size, through the command."""

import subprocess
import sys

import pytest

from verify import audit
from verify.kernel.witness import Witness, read
from verify.numeric.instance import Instance
from verify.options import Options
from verify.terms.build import lam, variable
from verify.terms.entrywise import diagonal, tabulated
from verify.terms.term import term
from verify.text.claims import claim_from_text


def refuted(cli, tmp_path, claim, *where):
    """The counterexample's values, once its script and its replay have confirmed it."""
    options = [word for condition in where for word in ("--where", condition)]
    (finding,) = cli("check", claim, *options, "--out", "out", "--json").json["claims"]
    assert finding["verdict"] == "refuted"
    script = [sys.executable, tmp_path / "out" / "counterexamples" / "claim.py"]
    assert "violated" in subprocess.run(script, capture_output=True, text=True, check=True).stdout
    assert cli("replay", "out/results.json").status == 0
    return finding["counterexample"]["values"]


def test_the_one_norm_first_exceeds_six_times_the_length_in_dimension_37(cli, tmp_path):
    assert refuted(cli, tmp_path, "norm(x, 1) <= 6*norm(x)", "x vector")["d"] == "37"


def test_a_trace_grows_with_the_dimension(cli, tmp_path):
    where = ["A symmetric", "0 < mu <= L", "mu*I <= A", "A <= L*I"]
    assert refuted(cli, tmp_path, "trace(A) <= 20*L", *where)["d"] == "21"


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("TV(p, q) <= norm(p - q, inf)", ["p, q in simplex"]),
        ("trace(A*P) <= 3/2", ["A pd", "P symmetric", "A*P = A^0"]),
        ("trace(P) <= 2", ["P symmetric", "P*P = P"]),
        ("trace(Q) >= -1", ["Q matrix", "Q^T*Q = I"]),
        ("s >= eigmax(A)", ["A symmetric", "x vector", "norm(x) > 0", "A*x = s*x"]),
        ("eigmin(A + B) >= eigmin(A) + eigmax(B)", ["A psd", "B psd", "A*B = B*A"]),
    ],
)
def test_an_equation_leaves_instances_beyond_dimension_one(claim, where):
    assert audit(claim_from_text(claim, where), Options(effort="quick"))["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("claim", "where", "sizes"),
    [
        ("trace(A^0) >= 1", ["A symmetric"], {"A": 0}),
        ("norm(x, 1) <= sqrt(d)*norm(x)", ["x in R^d"], {"x": 9, "d": 4}),
        ("trace(A) <= norm(x)^2", ["A symmetric", "x vector"], {"A": 9, "x": 4}),
        ("trace(A) >= norm(x, 1)", ["A symmetric", "x in R^d"], {"A": 4, "x": 9, "d": 9}),
    ],
)
def test_formulas_for_entries_count_only_in_the_one_dimension_of_the_claim(claim, where, sizes):
    claim, instance = claim_from_text(claim, where), Instance()
    for x in claim.symbols:
        size = term(sizes[x.name])
        ones = tabulated(lam(variable("i", "int"), 1), size)
        instance.define(x, {"int": size, "vector": ones, "matrix": diagonal(ones)}[x.sort])
    reading = read(claim, Witness(instance, {}))
    assert reading is None or reading.broken is None
