"""A sharp bound on norms, divergences or matrices is proved, and a slightly better one is not."""

import pytest

from verify.prove.derive import derive
from verify.text.claims import claim_from_text

LAWS = ["p, q in simplex", "q > 0"]
SANDWICH = ["A pd", "x vector", "0 < mu <= L", "mu*I <= A", "A <= L*I"]
# Each is true with 1 for c, and false with 0.99.
SHARP = [
    ("<x, y> <= c*norm(x, 1)*norm(y, inf)", ["x, y vectors"]),
    ("2*TV(p, q)^2 <= c*KL(p, q)", LAWS),
    ("entropy(p) <= c*log(d)", ["p in R^d", "p in simplex"]),
    ("inv(B) <= c*inv(A)", ["A pd", "B pd", "A <= B"]),
    ("sqrt(A) <= c*sqrt(B)", ["A psd", "B psd", "A <= B"]),
    ("trace(A*B) <= c*eigmax(A)*trace(B)", ["A psd", "B psd"]),
    ("logdet(I + A) <= c*trace(A)", ["A psd"]),
    ("det(A + outer(x, x)) = c*det(A)*(1 + <x, inv(A)*x>)", ["A pd", "x vector"]),
    ("<x, A*x>*<x, inv(A)*x> <= c*(mu + L)^2/(4*mu*L)*norm(x)^4", SANDWICH),
]


@pytest.mark.parametrize(("claim", "where"), SHARP)
def test_a_sharp_bound_is_proved_and_a_smaller_one_is_not(claim, where):
    assert derive(claim_from_text(claim.replace("c*", ""), where)).proves
    assert not derive(claim_from_text(claim.replace("c*", "0.99*"), where)).proves


@pytest.mark.parametrize(("c", "true"), [("1.45", True), ("1.44", False)])
def test_the_constant_of_the_elliptical_potential_is_one_over_log_2(c, true):
    claim = f"sum(min(1, <x(k), inv(V(k-1))*x(k)>), k=1..n) <= {c}*log(det(V(n))/det(V(0)))"
    where = ["x sequence of vectors", "V sequence of matrices", "n integer", "n >= 1", "A pd"]
    where += ["V(0) = A", "V(k) = V(k-1) + outer(x(k), x(k)) for k >= 1"]
    assert derive(claim_from_text(claim, where)).proves == true


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("A^2 <= B^2", ["A psd", "B psd", "A <= B"]),
        ("trace(A*B*M) >= 0", ["A psd", "B psd", "M psd"]),
        ("<x, inv(A)*x> >= 0", ["A psd", "x vector"]),
        ("<x, A*y> = <y, A*x>", ["A matrix", "x, y vectors"]),
    ],
)
def test_what_holds_only_of_positive_numbers_is_not_proved(claim, where):
    assert not derive(claim_from_text(claim, where)).proves
