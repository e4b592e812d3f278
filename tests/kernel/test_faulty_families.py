"""A true claim is not refuted, whatever slip its family makes."""

import pytest

from verify import (
    BadInput,
    Bregman,
    Claim,
    NormedSpace,
    Options,
    PNormGeometry,
    Sum,
    audit,
    dot,
    eigmax,
    eigmin,
    family,
    lam,
    mirror,
    norm,
    normed_space,
    psd,
    rows,
    trace,
    variable,
    variables,
    vec,
)

a, b = variables("a b", "vector")
space, setup = NormedSpace(), PNormGeometry()
k = variable("k", "int")


@family(size=[3])
def longer_than_the_space(instance, size):
    normed_space(instance, space, 2, "max")
    instance.define(a, instance.vector("a", size))
    instance.define(b, instance.vector("b", size))


@family()
def a_line(instance):
    mirror(instance, Bregman, d=1)


@family()
def the_wrong_norm(instance):
    mirror(instance, setup.geometry, d=2)
    instance.define(a, instance.vector("a", 2))


A, B = variables("A B", "matrix")
THREE, TWO = rows(vec(1, 0, 0), vec(0, 1, 0), vec(0, 0, 1)), rows(vec(1, 0), vec(0, 1))


@family()
def two_sizes(instance):
    instance.define(A, THREE)
    instance.define(B, TWO)


up = vec(0, 1)
CLAIMS = [
    Claim(
        id="traces",
        given={"A": psd(A), "B": psd(B), "below": eigmax(A) <= 1, "above": eigmin(B) >= 1},
        left=trace(A),
        printed=trace(B),
        families=[two_sizes],
    ),
    Claim(
        id="holder",
        given=space.norms,
        left=dot(a, b),
        printed=space.dual(a) * space.norm(b),
        families=[longer_than_the_space],
    ),
    Claim(
        id="axis",
        given=Bregman.given,
        left=dot(up, up),
        printed=Bregman.dual_norm(up) * Bregman.norm(up),
        families=[a_line],
    ),
    Claim(
        id="definition",
        given=setup.given,
        left=Sum(k, 1, setup.geometry.d, abs(a[k])),
        printed=setup.geometry.norm(a),
        families=[the_wrong_norm],
    ),
]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_the_reason_names_the_hypothesis_that_the_family_misses(claim):
    found = audit(claim, Options(effort="quick"))
    assert found["verdict"] in ("undecided", "proved")
    assert found["counterexample"] is None
    assert "hypothes" in found["reason"]


def test_a_statement_with_matrices_of_two_sizes_is_refused():
    with pytest.raises(BadInput, match="differ in size"):
        Claim(id="traces", left=trace(THREE), printed=trace(TWO))


EUCLIDEAN, FIRST = lam(a, norm(a)), lam(a, abs(a[1]))


@pytest.mark.parametrize(
    ("primal", "dual", "given", "words"),
    [
        (EUCLIDEAN, lam(a, 2 * norm(a)), ["norm", "holder"], "by hand"),
        (lam(a, 0 * norm(a)), EUCLIDEAN, ["norm"], "by hand"),
        (FIRST, FIRST, ["norm"], "too few coordinates"),
    ],
    ids=["an inexact dual", "a seminorm", "a norm of the first entry"],
)
def test_a_norm_or_a_dual_that_may_be_none_is_refused(primal, dual, given, words):
    @family()
    def by_hand(instance):
        instance.define(Bregman.primal, primal)
        instance.define(Bregman.dual, dual)
        instance.define(b, up)

    given = {name: Bregman.norms[name] for name in given}
    claim = Claim(
        id="definite", given=given, left=0, printed=Bregman.norm(b), strict=True, families=[by_hand]
    )
    with pytest.raises(BadInput, match=words):
        audit(claim, Options(effort="quick"))
