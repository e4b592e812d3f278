"""Sums of squares and tangent bounds, without the search that might prove the same claims."""

import json
import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest

from verify.kernel.closed.certificate import goals
from verify.kernel.closed.region import BITS
from verify.numeric import balls
from verify.prove.closed.effort import Effort, Spent
from verify.prove.closed.points import Points
from verify.prove.closed.prover import directly
from verify.prove.writing import closed_form_certificate as write
from verify.scalar import DEFAULT, Rejected, check, describe
from verify.terms.build import total
from verify.terms.signs import POSITIVE
from verify.terms.term import variable
from verify.text import read_statement

POSITIVE_ABC = ["a > 0", "b > 0", "c > 0"]
# Each is true and tight with the constant given, so false with the other one.
TIGHT = [
    ("a^3 + b^3 + c^3 + K*a*b*c >= a*b*(a+b) + b*c*(b+c) + c*a*(c+a)", [], "3", "3 - 1e-12"),
    ("a^4 + b^4 + c^4 >= K*(a^3 + b^3 + c^3)", ["a*b*c = 1"], "1", "1 + 1e-12"),
    ("a^2*b + b^2*c + c^2*a + a*b*c <= K", ["a + b + c = 3"], "4", "4 - 1e-12"),
    ("a/sqrt(a^2+15*b*c) + b/sqrt(b^2+15*c*a) + c/sqrt(c^2+15*a*b) >= K", [], "3/4", "3/4 + 1e-12"),
    ("exp(a) + exp(b) + exp(c) >= K*exp(2)", ["a + b + c = 6"], "3", "3 + 1e-12"),
]


def direct(goal, conditions):
    with balls.precision(BITS):
        steps = directly(goals(goal, conditions), Effort(DEFAULT))
    return json.loads(json.dumps(write(steps)))


def read(claim, where, constant):
    statement = read_statement(claim.replace("K", f"({constant})"), POSITIVE_ABC + where)
    return statement.parts[0], statement.conditions


@pytest.mark.parametrize(("claim", "where", "best", "beyond"), TIGHT)
def test_the_best_constant_is_proved_and_its_proof_shows_no_better_one(claim, where, best, beyond):
    certificate = direct(*read(claim, where, best))
    check(*read(claim, where, best), certificate)
    with pytest.raises(Rejected):
        check(*read(claim, where, beyond), certificate)


def test_a_near_miss_has_no_squares_even_if_no_point_gives_it_away(monkeypatch):
    monkeypatch.setattr(Points, "side", lambda *_: POSITIVE)
    claim, where, _, beyond = TIGHT[0]
    with pytest.raises((Rejected, Spent)):
        direct(*read(claim, where, beyond))


def test_squares_need_the_conditions_that_weight_them():
    goal, conditions = read(*TIGHT[0][:3])
    with pytest.raises(Rejected):
        check(goal, conditions[:2], direct(goal, conditions))


@pytest.mark.parametrize("seed", range(4))
def test_a_random_sum_of_squares_is_recovered_without_z3(seed):
    random, (x, y, z) = Random(seed), map(variable, "xyz")
    differences = [x * x - y * z, x * y - z * z, x - y, y * y - 1, z - 1]  # all zero at (1, 1, 1)
    gap = total(
        total(Fraction(random.randint(-5, 5), 2) * t for t in differences) ** 2 for _ in range(6)
    )
    shifted = gap + (x + y) ** 2 - x * x - 2 * x * y - y * y  # so that it is not evident
    assert check(shifted >= 0, [], direct(shifted >= 0, [])) == frozenset()


def test_the_description_gives_the_tangent_and_the_squares():
    lines = describe(direct(*read(*TIGHT[3][:3])))
    assert any("tangent" in line and "a/(" in line for line in lines)
    assert any(")^2" in line for line in lines)


def test_the_page_gives_the_squares(tmp_path):
    claim = "a^4 + b^4 + c^4 + a*b*c*(a+b+c) >= a^3*(b+c) + b^3*(c+a) + c^3*(a+b)"
    command = ["check", claim, "--effort", "quick", "--out", str(tmp_path)]
    subprocess.run([sys.executable, "-m", "verify", *command], capture_output=True, check=True)
    assert "no term of that is negative" in (tmp_path / "index.html").read_text()
