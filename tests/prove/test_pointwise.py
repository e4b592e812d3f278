"""Claims about sums and means follow from one inequality at each index or outcome."""

import pytest

from verify.prove.derive import derive
from verify.text.claims import claim_from_text

PAIR = ["X random", "Y random"]
ENTRIES = ["x vector", "n integer", "n >= 1"]
# Each is true with 1 for c, and false with 0.99.
SHARP = [
    ("P[X >= t] <= c*E[X]/t", ["X random", "X >= 0", "t > 0"]),
    ("E[X*Y]^2 <= c*E[X^2]*E[Y^2]", PAIR),
    ("exp(E[X]) <= c*E[exp(X)]", ["X random"]),
    ("sum(abs(x[k]), k=1..n)^2 <= c*n*sum(x[k]^2, k=1..n)", ENTRIES),
    ("sum(x[k]^2, k=1..n) <= c*sum(abs(x[k]), k=1..n)^2", ENTRIES),
]


@pytest.mark.parametrize(("claim", "where"), SHARP)
def test_a_sharp_bound_is_proved_and_a_smaller_one_is_not(claim, where):
    assert derive(claim_from_text(claim.replace("c*", ""), where)).proves
    assert not derive(claim_from_text(claim.replace("c*", "0.99*"), where)).proves


def test_no_outcome_is_bounded_by_the_mean():
    argument = derive(claim_from_text("E[X^2] <= E[abs(X)]^2", ["X random"]))
    assert not argument.proves and "E[X^2] <= E[abs(X)]^2" in argument.obstacle
