"""A true claim is not refuted, whatever slip its family makes."""

import pytest

from verify import (
    Bregman,
    Claim,
    NormedSpace,
    Options,
    PNormGeometry,
    Sum,
    audit,
    dot,
    family,
    mirror,
    normed_space,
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


up = vec(0, 1)
CLAIMS = [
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
