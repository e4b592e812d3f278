"""A theorem is unlocked by what the hypotheses say, and not by their names."""

from dataclasses import replace

import pytest

from verify import *
from verify.prove.derive import derive

x, v = variables("x v", "vector")
rho, rhobar = variables("rho rhobar")
g, h = WeaklyConvex("g", Euclidean), WeaklyConvex("h", Euclidean)


def is_its_own_proximal_point(f, given):
    """x is the proximal point of x + v / rhobar, for a subgradient v at x."""
    graph, moved = Graph(f), f.prox(x + v / rhobar) - x

    def proof(p):
        p.know(p.prove(within(x + v / rhobar, f.geometry.U)))
        return p.inside(lambda t: dot(t - x, t - x), graph.fermat.solves(p, x, v))

    point = {"point": within(x, f.geometry.X), "slope": within(v, graph.at(x)), "step": rhobar > 0}
    centre = {"centre": within(x + v / rhobar, f.geometry.U)}
    given = {**f.geometry.given, **graph.given, **point, **centre, **given}
    return derive(Claim(id="own", given=given, left=dot(moved, moved), printed=0, proof=proof))


def test_fermats_rule_holds_under_its_conditions_whatever_their_names():
    given = {f"h{k}": p for k, p in enumerate([*weakly_convex(g).values(), rho < rhobar])}
    argument = is_its_own_proximal_point(g, given)
    assert argument.proves and argument.derivation.trusts == {"fermat_converse"}


@pytest.mark.parametrize(
    ("f", "given"),
    [
        # On [-1, 1], g = -x²/2 has rho = 1, and at rhobar <= 1 the ends are proximal points of 0.
        pytest.param(g, {**weakly_convex(g), "gap": rhobar < rho}, id="the gap is backwards"),
        pytest.param(g, {**weakly_convex(g), "gap": rho <= rhobar}, id="the gap may be 0"),
        pytest.param(
            g, {**weakly_convex(g), **weakly_convex(h), "gap": rho < rhobar}, id="a key is reused"
        ),
        pytest.param(
            g, {**weakly_convex(g), "gap": rho < rhobar, "legendre": rho > 0}, id="X is any set"
        ),
        # With Phi = x² and g = x, the proximal point of 1 is 1/2.
        pytest.param(
            bregman := WeaklyConvex("g", Bregman),
            {**weakly_convex(bregman), "gap": rho < rhobar},
            id="the geometry is not Euclidean",
        ),
    ],
)
def test_a_hypothesis_of_the_usual_name_does_not_unlock_fermats_rule(f, given):
    assert not is_its_own_proximal_point(f, given).proves


def test_the_gradient_of_an_envelope_needs_the_proximal_point_of_that_function():
    f = WeaklyConvex("g", Bregman)
    error = f.envelope_gradient(x) - hessian(x, rhobar * (x - f.prox(x)))

    def proof(p):
        return p.inside(
            lambda t: norm(t - hessian(x, rhobar * (x - f.prox(x)))), f.gradient_at(p, x)
        )

    given = {**Bregman.given, **weakly_convex(f), **f.smoothness, "centre": within(x, Bregman.U)}
    claim = Claim(id="gradient", given=given, left=norm(error), printed=0, proof=proof)
    assert derive(claim).proves
    other = {**given, "prox_g": WeaklyConvex("h", Bregman).proximal}
    assert not derive(replace(claim, given=other)).proves


def test_a_definition_binds_an_instance_as_any_hypothesis_does():
    """The claim is true by the definition of the norm, which this family does not meet."""
    setup, k = PNormGeometry(), variable("k", "int")

    @family()
    def euclidean(instance):
        mirror(instance, setup.geometry, d=2)
        free_vectors(instance, 2, v)

    left, printed = Sum(k, 1, setup.geometry.d, abs(v[k])), setup.geometry.norm(v)
    claim = Claim(id="l1", given=setup.given, left=left, printed=printed, families=[euclidean])
    assert audit(claim, Options(effort="quick"))["verdict"] == "undecided"
