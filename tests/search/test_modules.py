"""Claims of a module that name no family, and the search on those that do."""

from fractions import Fraction

import pytest

from theorems.davis_drusvyatskiy.contraction import contraction
from verify import (
    Claim,
    Differentiable,
    Options,
    Range,
    audit,
    dot,
    function,
    norm,
    recursion,
    variables,
)
from verify.options import EFFORTS
from verify.search.shape_by_shape import SimplePoints
from verify.text.expression import with_bound

f, a = Differentiable("f"), function("a")
(x, y), (L, mu, G), (k, n) = (
    variables("x y", "vector"),
    variables("L mu G"),
    variables("k n", "int"),
)
shift, SLIGHT = f.grad(x) - f.grad(y), Fraction(999_999, 10**6)


def verdict(given, left, printed):
    claim = Claim(id="lemma", given=dict(zip("abc", given)), left=left, printed=printed)
    return audit(claim, Options(effort="quick"))["verdict"]


@pytest.mark.parametrize(
    ("given", "factor", "expected"),
    [
        ([f.smooth(L), f.convex()], 1, "supported"),
        ([f.smooth(L), f.convex()], SLIGHT, "refuted"),
        ([f.smooth(L)], 1, "refuted"),
    ],
)
def test_cocoercivity_is_sharp_and_needs_convexity(given, factor, expected):
    assert verdict(given, norm(shift) ** 2, factor * L * dot(shift, x - y)) == expected


def test_strong_convexity_is_sharp():
    given = [f.strongly_convex(mu), mu > 0]
    assert verdict(given, mu * norm(x - y) ** 2, SLIGHT * dot(shift, x - y)) == "refuted"


def test_no_function_is_built_that_curves_more_than_its_smoothness_allows():
    assert verdict([f.strongly_convex(mu), f.smooth(L)], mu, L) == "supported"


@pytest.mark.parametrize(("factor", "expected"), [(1, "proved"), (SLIGHT, "refuted")])
def test_unroll_finds_the_weight_of_a_varying_factor(factor, expected):
    def proof(p):
        p.fix({k: Range(1, n)})
        return p.bound(a(n), p.unroll(a, k, p.given("step", k)))

    step = recursion(a, [7], k, (1 - 2 / (k + 1)) * a(k - 1) + G / (k * (k + 1)))
    given = {"step": step, "n": n >= 1}
    claim = Claim(id="rate", given=given, left=a(n), printed=factor * G / (n + 1), proof=proof)
    finding = audit(claim, Options(effort="quick"))
    assert (finding["verdict"], finding["derived"]) == (expected, "G/(n + 1)")


@pytest.mark.parametrize(("bound", "broken"), [("(1 - 1e-30)*printed", True), ("printed", False)])
def test_the_lattice_alone_sees_a_sharp_bound_cut(bound, broken):
    claim = with_bound(contraction, bound)
    search = SimplePoints(claim, claim.conclusion, EFFORTS["quick"])
    search.run(list(claim.families[0].instances(claim))[:2], 0)
    assert bool(search.breaking) == broken
