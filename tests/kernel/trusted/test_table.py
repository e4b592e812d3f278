"""Each trusted theorem withstands a numeric attack that a falsified copy of it does not."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from verify import Claim, E, Instance, Vectors, dot, eq, forall, log, sqrt, substitute, vec, within
from verify.kernel import trusted as t
from verify.kernel.trusted import TABLE
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.prove.derive import derive
from verify.terms import properties
from verify.terms.build import node
from verify.terms.interpolation import above_tangent
from verify.terms.term import Term, term

DRAWS = 300


def numeric(p):
    """A fact as a formula. The second difference of a quadratic gives its Hessian exactly. That
    the chosen `slopes` are the subdifferential only says what they are, and on a finite law every
    mean is finite."""
    if p.op == "forall" and p.args[2].op == "holds":
        return [Term("forall", (*p.args[:2], *numeric(p.args[2])))]
    if found := properties.is_subgradient.read(p):  # of a function whose curvature is known
        f, x, u = found
        low = next(low for h, low, _ in t.SUMMANDS if h is f)
        return [above_tangent(x, u, f(x), t.y, f(t.y), low)]
    if p.op == "implies":
        return [Term("implies", (numeric(p.args[0])[0], q)) for q in numeric(p.args[1])]
    if properties.is_symmetric.read(p):
        return [eq(p.args[0], node("transpose", p.args[0]))]
    if properties.has_dimension.read(p):
        return [eq(p.args[0], node("trace", t.Q**0))]
    if p.op != "holds":
        return [p]
    if p is properties.subdifferential(t.g, t.X, t.slopes) or p.data == properties.FINITE:
        return []
    Phi, hessian = p.args
    curve = Phi(t.u + t.v) - 2 * Phi(t.u) + Phi(t.u - t.v)
    return [eq(curve, dot(hessian(t.u, t.v), t.v))]


def facts(row):
    parts = row.conclusion.args if row.conclusion.op == "and" else [row.conclusion]
    return [formula for part in parts for formula in numeric(part)]


def draws(families, conditions):
    """Each instance at random knobs, and the draws at which no condition is false."""
    rng = np.random.default_rng(0)
    for family in families:
        for shape in family.shapes:
            instance = Instance(family.name, shape)
            family.build(instance, **shape)
            columns = {x: k.spread(rng.beta(2, 2, DRAWS)) for x, k in instance.knobs.items()}
            knobs = {x: Floats(column, 0 * column) for x, column in columns.items()}
            ev, met = Evaluator(Floats, knobs, instance.definitions, True), np.ones(DRAWS, bool)
            for p in conditions:
                met &= ev.truth(p).possible
            yield ev, met


def failures(drawn, fact):
    if fact.op == "implies":  # floats are never sure of an equation
        drawn = [(ev, met & ev.truth(fact.args[0]).possible) for ev, met in drawn]
        return failures(drawn, fact.args[1])
    return sum(int((met & ~ev.truth(fact).possible).sum()) for ev, met in drawn)


def spoilt(p):
    """The same statement, but that its innermost relation is broken."""
    if p.op == "forall":
        return Term("forall", (*p.args[:2], spoilt(p.args[2])))
    a, b = p.args
    if p.op == "implies":
        return Term("implies", (a, spoilt(b)))
    if b.sort == "matrix":
        return eq(a, 2 * b + b**0)
    if p.op == "in":
        return within(10**9 if a.sort == "int" else vec(10**9, 0, 10**9), b)
    return (
        b + 1 <= a if p.op in ("le", "lt") else eq(a, 2 * b + (vec(1) if b.sort == "vector" else 1))
    )


@pytest.mark.parametrize("name", TABLE)
def test_a_theorem_has_a_source_and_withstands_an_attack_that_tests_each_fact(name, families):
    row = TABLE[name].sequent
    assert TABLE[name].source and families[name]
    drawn = list(draws(families[name], row.hypotheses))
    assert all(met.sum() > DRAWS / 10 for _, met in drawn)
    for fact in facts(row):
        assert failures(drawn, fact) == 0, fact
        assert failures(drawn, spoilt(fact)) > 0, fact


def tighter(theorem, factor, part=-1):
    a, b = facts(theorem.sequent)[part].args
    return theorem, a <= factor * b


def one_half_for_both():
    left, halves = t.stacked_signs.sequent.conclusion.args
    half, law, inner = halves.args
    return t.stacked_signs, left <= E(half, law, substitute(inner.args[2], {inner.args[0]: half}))


NEAR_MISSES = [
    tighter(t.szarek, Fraction(99, 100)),
    tighter(t.parallelogram, Fraction(999, 1000)),
    tighter(t.descent, Fraction(99, 100)),
    tighter(t.p_norm_convexity, Fraction(99, 100)),
    tighter(t.self_bounding, Fraction(99, 100)),
    tighter(t.balanced_subgradients, Fraction(9, 10)),
    (t.volume_bound, log(t.N) <= t.d * log(1 + t.B / (2 * t.radius))),
    (t.growth, substitute(t.growth.sequent.conclusion, {t.mu: 2 * t.mu})),
    (t.envelope_theorem, forall(t.y, t.U, eq(t.G(t.y), t.rhobar * (t.y - t.prox(t.y))))),
    (t.fermat, within(t.rhobar * (t.least - t.y), t.slopes(t.least))),
    (t.p_norm_order, forall(t.v, Vectors, t.size(t.v) <= sqrt(t.n) * t.p_norm(t.v))),
    one_half_for_both(),
    (
        TABLE["two_points"],
        substitute(
            TABLE["two_points"].sequent.conclusion, {t.modulus: (t.mu + 9 * t.modulus) / 10}
        ),
    ),
    (TABLE["lower_model"], substitute(TABLE["lower_model"].sequent.conclusion, {t.mu: t.modulus})),
    (TABLE["two_curvatures"], t.modulus <= t.mu),
    (TABLE["one_curvature"], eq(t.v, t.u + t.mu * (t.x - t.y))),
    (TABLE["segment"], within(t.x + 2 * t.s * (t.y - t.x), t.C)),
    tighter(TABLE["bounded_slope"], Fraction(99, 100)),
]


@pytest.mark.parametrize(("theorem", "false"), NEAR_MISSES, ids=[m[0].id for m in NEAR_MISSES])
def test_a_near_miss_is_caught(theorem, false, families):
    assert failures(draws(families[theorem.id], theorem.sequent.hypotheses), false) > 0


def test_a_theorem_without_one_of_its_conditions_is_caught(families):
    row = t.p_norm_convexity.sequent
    careless = [p for p in row.hypotheses if p is not (t.p <= 2)]
    assert failures(draws(families["p_norm_convexity"], careless), row.conclusion) > 0


def cites(theorem):
    def proof(p):
        p.use(theorem)
        return p.prove(term(0) <= 0)

    return derive(Claim(id="cites", left=0, printed=0, proof=proof)).proves


def test_a_space_need_not_have_a_second_axis():
    assert cites(t.euclidean_hessian) and not cites(t.axes)


def test_a_module_cannot_add_a_theorem():
    false = replace(t.szarek.sequent, hypotheses=(), conclusion=node("le", 1, 0))
    for name in ("szarek", "mine"):
        forged = replace(t.szarek, id=name, sequent=false)
        claim = Claim(id="false", left=1, printed=0, proof=lambda p, row=forged: p.use(row))
        assert not derive(claim).proves


def test_the_page_on_the_library_lists_every_theorem():
    page = (Path(__file__).parents[3] / "docs" / "library.md").read_text(encoding="utf-8")
    assert [name for name in TABLE if f"{name}`" not in page] == []
