"""Each notion is recognised from its term alone, and a near miss is not."""

import pytest

from verify.terms import build as b
from verify.terms import chance, linear, maps, properties
from verify.terms.chance import outcome
from verify.terms.forms import Form
from verify.terms.objects import ConvexSet, Function, Operator
from verify.terms.sequences import for_each, rule_in, sequences_in
from verify.terms.term import substitute, term, variable

c, t = b.variables("c t")
k, n = b.variables("k n", "int")
x, y = b.variables("x y", "vector")
f, h, C, F = Function("f"), Function("h"), ConvexSet("C"), Operator("F")
# They hold the names that the forms bind, so that a capture would show.
EXAMPLES = {
    "int": variable("i", "int") + 1,
    "real": t * b.dot(x, y),
    "vector": x - t * y,
    "point": x + y,
    "matrix": b.outer(x, y),
    "prop": t > 0,
    "fun point": b.function("G", "vector"),
    "law point": chance.Omega,
    "set point": b.Vectors,
}
FORMS = [v for m in (linear, maps, properties) for v in vars(m).values() if isinstance(v, Form)]


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.build.__name__)
def test_a_form_recognises_what_it_builds_and_no_other_does(form):
    given = tuple(
        EXAMPLES[hole.sort] if hole.sort in EXAMPLES else variable(f"v{j}", hole.sort)
        for j, hole in enumerate(form.holes)
    )
    if form is maps.resolvent:
        given = (F.symbol, *given[1:])
    built = form(*given)
    assert form.read(built) == given
    assert {other for other in FORMS if other.read(built) is not None} == {form}


def test_a_near_miss_is_not_recognised():
    def lipschitz(rise, run, bound=c):
        return b.forall([x, y], b.Vectors, b.norm(rise) ** 2 <= bound**2 * b.norm(run) ** 2)

    assert maps.is_lipschitz.read(lipschitz(F(x) - F(y), x - y)) == (F.symbol, c)
    assert maps.is_lipschitz.read(lipschitz(F(x) - F(x), x - y)) is None
    assert maps.is_lipschitz.read(lipschitz(F(x) - Operator("G")(y), x - y)) is None
    assert maps.is_lipschitz.read(lipschitz(F(x) - F(y), x - y, b.norm(x))) is None


def test_minimisers_and_proximal_maps_are_recognised():
    objective = b.lam(y, f(y) + c * h(y))
    for over in (None, C.symbol):
        assert maps.minimiser_in(maps.minimises(2 * x, objective, over)) == (2 * x, objective, over)
    assert maps.minimiser_in(b.forall(y, b.Vectors, h(x) <= f(y))) is None
    for rho in (term(0), term(2), c):
        assert maps.prox_in(h.has_prox(rho).parts[0]) == (h.symbol, h.prox_symbol, rho)


def test_rules_sequences_and_conditional_means_are_recognised():
    a, X, g = b.function("a"), b.function("X"), Function("g", "real")
    for last in (None, n):
        assert rule_in(for_each(k, 1, last, a(k) > 0)) == (k, term(1), last, a(k) > 0)
    known = chance.whole_past(k, [X], [a(outcome)])
    mean = substitute(chance.mean_given(X(k, outcome) ** 2, known), {k: n + 1})
    body, known = chance.conditional_mean_in(mean)
    assert (body, chance.parts_of_past(known)) == (
        X(n + 1, outcome) ** 2,
        (n + 1, [X], [a(outcome)]),
    )
    assert sequences_in(X(k, outcome) + a(n) + g(n) + f(x), *g.convex().parts) == [X, a]
