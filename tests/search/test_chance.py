"""False claims about independence, martingales and named laws are refuted, with a script."""

import subprocess
import sys

import pytest

from verify.explain.script import script
from verify.kernel.witness import Witness, read
from verify.numeric.instance import Instance
from verify.options import EFFORTS
from verify.results.description import description
from verify.search.attack import attack
from verify.terms.build import Law, lam, vec, where
from verify.terms.chance import Omega, outcome
from verify.terms.draws import DRAWS, draw
from verify.terms.term import variable
from verify.text.claims import claim_from_text

WALK = "X random sequence; n integer; n >= 1; "
FALSE = [
    ("Var[X*Y] = Var[X]*Var[Y]", "X, Y random; X, Y independent"),
    ("E[X(1)^2*X(2)^2] = E[X(1)^2]*E[X(2)^2]", "X random sequence; X martingale differences"),
    ("P[X >= n + 2*sqrt(n*t)] <= exp(-t)", "X ~ ChiSquared(n); n integer; n >= 1; t > 0"),
    ("P[X >= n/2 + sqrt(n)] <= 0.0225", "X ~ Binomial(n, 1/2); n integer; n >= 1000"),
    (
        "P[sum(X(k), k=1..n)/n >= t] <= exp(-n*t^2)",
        WALK + "X iid; X(k) ~ Normal(0, 1) for all k; t > 0",
    ),
    (
        "E[x(n)^2] <= 1",
        WALK + "X martingale differences; E[X(k)^2 | past] <= 1 for all k; x sequence; x(0) = 0; "
        "x(k+1) = x(k)/2 + X(k) for k >= 0",
    ),
]


@pytest.mark.parametrize(("text", "where"), FALSE)
def test_a_false_claim_has_a_certified_counterexample_whose_script_runs(text, where):
    claim = claim_from_text(text, where.split("; "))
    reading = read(claim, attack(claim, 0, EFFORTS["quick"]).counterexample)
    assert reading.broken is not None
    ran = subprocess.run([sys.executable, "-c", script(claim, reading)], capture_output=True)
    assert ran.returncode == 0 and b"The claim is violated." in ran.stdout, ran.stderr


@pytest.mark.parametrize("size", [1, 2])
def test_random_vectors_that_depend_on_each_other_are_written_out(size):
    claim = claim_from_text("E[norm(e(1))^2] <= 1", ["e random sequence of vectors"])
    (e,) = (x for x in claim.symbols if x.name == "e")
    k, law = variable("k", "int"), Law([1, 1], [vec(*[2] * size), vec(*[-2] * size)])
    first, second = (draw(outcome, law, 1, j) for j in (0, 1))
    both = lam(k, outcome, where(k <= 0, first, where(first[1] > 0, 2, 1) * second))
    instance = Instance(shape={"dimension": size}, definitions={Omega: DRAWS, e: both})
    assert any("U2" in str(t) for t in description(claim, Witness(instance, {}), True).formulas)


def test_a_counterexample_with_a_named_law_is_stored_and_replays(cli, tmp_path):
    claim = "P[Z >= t] <= exp(-t^2/2)/3"
    cli("check", claim, "--where", "Z ~ Normal(0, 1)", "--where", "t > 0", "--out", tmp_path)
    assert '"refuted"' in (tmp_path / "results.json").read_text("utf-8")
    assert cli("replay", tmp_path / "results.json").status == 0
