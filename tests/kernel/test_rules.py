"""Whatever a rule concludes is true in each finite model of what it assumes.

Each rule is tried on steps of its shape, of which many are wrong. Every side condition is granted,
as one more assumption, so a rule that forgets to ask for one is caught.
"""

from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify import scalar
from verify.kernel.axioms import AXIOMS
from verify.kernel.checker import RULES, Sequent, Step, choice, gap, infer
from verify.kernel.rejection import Rejected
from verify.kernel.trusted import TABLE
from verify.terms.build import (
    E,
    Interval,
    Reals,
    Sample,
    Sign,
    Space,
    Sup,
    forall,
    implies,
    lam,
    node,
    total,
    variables,
    within,
)
from verify.terms.properties import finite, nonempty
from verify.terms.term import substitute, term
from verify.terms.unrolling import unrolled

LIBRARY = AXIOMS | {name: theorem.sequent for name, theorem in TABLE.items()}
LIBRARY["above_all"] = Sequent((), node("lt", *variables("a b")), chosen=(*variables("b"),))
SEEDED = settings(derandomize=True, deadline=None, database=None)


def apply(rule, *terms, by=(), data=None):
    """Premises that are given as terms are assumed."""
    premises = tuple(p if hasattr(p, "says") else assumed(p) for p in by)
    return infer(Step(rule, tuple(map(term, terms)), premises, data), assumed, LIBRARY)


def assumed(p):
    return apply("assume", p)


def like(g, x):
    """A term that can stand for x."""
    makers = {"int": g.index, "real": lambda: g.real(0), "vector": lambda: g.vector(0)}
    return makers.get(x.sort, lambda: g.sample(1))()


def throughout(g, x, domain):
    a, b = g.about(x), g.about(x, 0)
    return forall(x, domain, node(g.order(), a, g.pick([a, a + b * b, a + 1, g.real(0), 9])))


def discharge(g):
    p, q = g.real(0) <= g.real(0), g.real(0) < g.real(0)
    return apply("discharge", g.pick([p, q, g.relation()]), by=[apply("product", by=[p, q])])


def generalise(g):
    x, domain = g.domain()
    fact = apply("specialise", x, by=[throughout(g, x, domain)])
    fact = g.pick([fact, fact, assumed(fact.says)])
    return apply("generalise", *g.pick([(x, domain), (x, domain), g.domain()]), by=[fact])


def specialise(g):
    x, domain = g.domain()
    return apply("specialise", like(g, x), by=[throughout(g, x, domain)])


def cases(g):
    a, b, p = g.real(0), g.real(0), g.relation(0)
    one, other = g.pick([("le", "lt"), ("lt", "le"), ("eq", "ne"), (g.order(), g.order())])
    ends = p, g.pick([p, p, g.relation(0)])
    return apply("cases", by=map(implies, (node(one, a, b), node(other, b, a)), ends))


def absurd(g):
    a = g.real(0)
    test = node(g.pick(["lt", "le"]), a, g.pick([a, a, g.real(0)]))
    return apply("discharge", test, by=[apply("absurd", g.relation(), by=[test])])


def congruence(g):
    x, a = g.pick(g.reals), g.real(0)
    premise = node(g.pick(["eq", "eq", "le"]), a, g.pick([g.real(0), a + 0]))
    return apply("congruence", lam(x, g.about(x)), by=[premise])


def cite(g, name=None):
    name = name or g.pick(["szarek", *AXIOMS])
    cited = LIBRARY[name]
    symbols = cited.conclusion.free.union(*(h.free for h in cited.hypotheses))
    some = [x for x in sorted(symbols, key=str) if g.pick([True, True, False])]
    return apply("cite", *(t for x in some for t in (x, like(g, x))), data=name)


def choose(g):
    """There is a y above x. What is shown of such a y may say nothing of it."""
    row, x, y = LIBRARY["above_all"], g.real(0), g.pick(g.reals)
    chosen = choice(row, dict(zip(row.symbols, (x, y))), [])
    fact = apply("detach", by=[apply("discharge", chosen, by=[g.pick([chosen, g.relation(0)])])])
    return apply("choose", x, y, by=[fact], data="above_all")


def restate(g):
    p = g.relation(2)
    a, b = p.args
    c = g.pick([2, 2, -1, g.real(0)])
    others = [node(p.op, c * a, c * b), node(p.op, a + c, b + c), node(g.order(), a, b)]
    return apply("restate", g.pick(others), by=[p])


def combine(g):
    premises = [node(g.pick(["le", "lt", "eq"]), g.real(0), g.real(0)) for _ in range(2)]
    premises = premises[: g.pick([1, 2])]
    multipliers = [term(g.pick([0, 1, 2, -1, g.real(0), g.real(0)])) for _ in premises]
    rest = g.pick([0, 0, 0, 1, -1, (x := g.real(0)) / (x * x) * x - 1])
    whole = total([rest, *(c * gap(p) for c, p in zip(multipliers, premises))])
    goal = node(g.pick(["le", "le", "lt", "eq"]), 0, whole)
    return apply("combine", goal, *multipliers, by=premises)


@cache
def certificate():
    x, s = variables("x s")
    return scalar.prove(x * s <= x * x, [s <= x, x >= 0])


def closed_form(g):
    x, s = variables("x s")
    goal = g.pick([x * s <= x * x] * 4 + [x * s < x * x, x * s <= s * s, 2 * x * s <= x * x])
    premises = g.pick([[s <= x, x >= 0]] * 4 + [[s <= x], [s <= x, x >= -1], [x <= s, x >= 0]])
    return apply("closed_form", goal, by=premises, data=certificate())


def member(g):
    return apply(
        "member",
        *g.one(
            lambda: (g.index(), g.span()),
            lambda: (g.real(0), g.pick([Reals, Interval(g.real(0), g.real(0))])),
            lambda: (g.pick([1, -1, 0, Fraction(1, 2)]), g.pick([Sign, Sign, g.P])),
            lambda: (g.vector(1), Space(g.pick([1, 2]))),
            lambda: (g.spliced(g.sample(0), 0), Sample(g.P, g.n)),
        ),
    )


def bounds(g):
    real = g.real(0), g.pick([Sign, g.P, Interval(g.real(0), g.real(0))])
    return apply("bounds", by=[within(*g.pick([real, (g.index(), g.span())]))])


def otherwise(g):
    p, q, r = (g.relation(0) for _ in range(3))
    return apply("otherwise", g.pick([p, q, r]), by=[node(g.pick(["or", "or", "and"]), p, q)])


def part(g):
    p, q, r = (g.relation(0) for _ in range(3))
    return apply("part", g.pick([p, q, r]), by=[node(g.pick(["and", "and", "implies"]), p, q)])


def upper(g):
    x, domain = g.domain()
    return apply("upper", Sup(x, domain, g.about(x)), like(g, x))


def exchange(g):
    def bind(inner):
        x, domain = g.one(g.law, lambda: (g.pick(g.integers), g.span()))
        return node("sum" if domain.op == "range" else "E", x, domain, inner(x))

    return apply("exchange", bind(lambda x: bind(lambda y: g.about(x, 0) * g.about(y, 0))))


def swap(g):
    S, law = g.pick(g.samples), Sample(g.P, g.n)
    z, other = g.pick([(g.reals[0], g.P), (g.reals[0], g.Q), (g.samples[1], law), g.law()])
    body = g.about(z, 0) * S[g.pick([1, 2])] + S[1]
    return apply("swap", E(S, law, E(z, other, body)), g.index())


def telescope(g):
    i = g.pick(g.integers)
    return apply("telescope", lam(i, g.about(i, 0)), g.pick(g.integers), g.index(), g.index())


def induction(g):
    k, span = g.pick(g.integers), g.span()
    p = g.pick([k <= g.index(), k >= g.index(), g.about(k, 0) <= g.real(0)])
    base = substitute(p, {k: span.args[0] + 1 if g.pick([0, 0, 0, 1]) else span.args[0]})
    following = substitute(p, {k: g.pick([k + 1, k + 1, k + 1, k, k + 2])})
    return apply("induction", by=[base, forall(k, span, implies(p, following))])


def peel(g):
    i = g.pick(g.integers)
    whole = node(g.pick(["sum", "sup"]), i, g.span(), g.about(i, 0))
    return apply("peel", whole, data=g.pick(["first", "last", "one", "none"]))


def unroll(g):
    x, value = g.pick([(g.pick(g.integers), g.pick([0, 1, 2])), (g.pick(g.reals), g.real(0))])
    p, equation = g.relation(2), node(g.pick(["eq", "eq", "eq", "le"]), x, value)
    written = unrolled(p, {x: term(g.pick([value, value, value, 1]))})
    goal, premise = g.pick([(p, written), (written, p), (written, p), (g.relation(0), p)])
    return apply("unroll", goal, by=[apply("restate", premise, by=[premise]), equation])


def evaluate(g):
    x, c = g.pick(g.reals), lambda: term(g.pick([-1, 0, 1, 2]))
    goal = node(g.order(), c() * x + c(), g.pick([c(), x * x, node("sqrt", x + 1), g.real(0)]))
    given = [node(g.pick(["eq"] * 6 + ["le"]), x, c())][: g.pick([1] * 6 + [0])]
    return apply("evaluate", goal, by=given)


def squares(g):
    v, w, c = g.vector(0), g.vector(0), lambda: term(g.pick([-1, 0, 1, 2, 2, node("sqrt", 2)]))
    u = g.pick([v, w, v + w, v - w])
    form = total(c() * node("dot", *pair) for pair in ((v, v), (w, w), (u, g.pick([u, v]))))
    return apply("squares", form, by=[node("eq", u, c() * v + c() * w)][: g.pick([0, 1])])


STEPS = {
    **{f.__name__: f for f in (unroll, evaluate, squares)},
    **{f.__name__: f for f in (discharge, generalise, specialise, cases, absurd, congruence, cite)},
    **{f.__name__: f for f in (restate, combine, closed_form, member, bounds, part, upper)},
    **{f.__name__: f for f in (exchange, swap, telescope, choose, induction, peel)},
    "otherwise": otherwise,
    "conjoin": lambda g: apply("conjoin", by=[g.relation(0), g.relation(0)]),
    "assume": lambda g: assumed(g.relation()),
    "detach": lambda g: apply("detach", by=[implies(g.relation(0), g.relation(0))]),
    "product": lambda g: apply("product", by=[g.relation(0), g.relation(0)]),
    "branch": lambda g: apply("branch", g.piecewise(0), data=g.pick([0, 1])),
    "coordinate": lambda g: apply(
        "coordinate", g.index(), by=[within(g.sample(1), Sample(g.P, g.n))]
    ),
    "monotone": lambda g: apply(
        "monotone", by=[throughout(g, *g.domain())], data=g.pick(["sum", "E", "sup"])
    ),
    "least": lambda g: apply("least", by=[throughout(g, *g.domain())]),
    "split": lambda g: apply("split", g.sum(1), g.index()),
    "listed": lambda g: apply(
        "listed", g.pick([finite(g.sup(1)), finite(g.mean(1)), nonempty(g.domain()[1])])
    ),
    "termwise": lambda g: apply("termwise", g.pick([g.sup, g.mean])(1)),
    "dominated": lambda g: apply(
        "dominated", by=[throughout(g, *g.domain())], data=g.pick(["E", "sup"])
    ),
    "inhabited": lambda g: apply("inhabited", by=[forall(*g.domain(), g.relation(0))]),
    "flip": lambda g: apply("flip", g.mean(1)),
}


def confirmations(step, model, terms, examples):
    """In how many models the step's conclusion was tested. It must be false in none."""
    tested = []

    @settings(SEEDED, max_examples=examples)
    @given(st.randoms(use_true_random=True))
    def sound(random):
        try:
            fact = step(terms(random))
        except Rejected:
            return
        for values in (model(random) for _ in range(4)):
            if values.meets(fact.assumes):
                found = values(fact.says)
                assert found.possible.all(), (fact.says, fact.assumes, values.values)
                tested.append(bool(found.defined.all()))

    sound()
    return sum(tested)


# These models have no matrices, no table of draws and no limits. Those rules have their own files.
ELSEWHERE = ("limit", "multiply_out", "chance")


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule not in ELSEWHERE])
def test_a_conclusion_holds_in_each_model_of_its_premises(rule, model, terms):
    assert confirmations(STEPS[rule], model, terms, 100) >= 10


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_holds_in_each_model_of_its_hypotheses(name, model, terms):
    assert confirmations(lambda g: cite(g, name), model, terms, 30) >= 5


def test_a_false_axiom_is_caught(model, terms, monkeypatch):
    cancel = AXIOMS["cancel"]
    careless = type(cancel)(cancel.hypotheses[:1], cancel.conclusion)
    monkeypatch.setitem(LIBRARY, "cancel", careless)
    with pytest.raises(AssertionError):
        confirmations(lambda g: cite(g, "cancel"), model, terms, 30)
