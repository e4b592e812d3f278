"""A mean or a supremum is taken to be finite only if the statement mentions it, and a set is never
taken to have a member."""

from dataclasses import replace

import pytest

from verify import *
from verify.kernel.checker import Step, infer
from verify.kernel.finiteness import absolutely, mentioned
from verify.kernel.rejection import Rejected
from verify.prove.derive import derive
from verify.terms.build import Region

a, x, y = variables("a x y")
j, n = variables("j n", "int")
X, (P, Q), S = variable("X", "set real"), variables("P Q", "law real"), variable("S", "sample real")
f, g, ZERO = function("f"), function("g"), term(0)
LAWS = function("laws", "law real")
TOP, MEAN = Sup(x, X, x), E(x, P, x)


def claim(goal, proof, *given, id="case"):
    hypotheses = {f"h{k}": h for k, h in enumerate(given)}
    return Claim(id=id, left=goal.args[0], printed=goal.args[1], given=hypotheses, proof=proof)


def stops(case, advice):
    argument = derive(case)
    assert not argument.proves
    assert advice in argument.obstacle
    return True


# Each false claim below has a proof that goes through once the advice is taken.


def cone(*more):
    """A set that holds the double of each member has no positive member, if it is bounded."""

    def proof(p):
        with p.scope():
            p.fix({x: X})
            p.know(p.given("h1", x))
            half = p.sup(x, p.show(x <= TOP / 2, p.member(TOP, 2 * x)))
        return p.show(a <= 0, half, p.member(TOP, a))

    return claim(a <= 0, proof, within(a, X), forall(x, X, within(2 * x, X)), *more)


def test_a_supremum_that_only_the_proof_takes_may_be_infinite():
    assert stops(cone(), "`finite(sup(x, x in X))`")
    assert derive(cone(finite(TOP))).proves
    assert derive(cone(y >= TOP)).proves


@pytest.mark.parametrize(
    "mention",
    [
        forall(j, Range(1, n), j >= TOP),
        implies(y > 0, y >= TOP),
        where(y > 0, TOP, 0) <= y,
        Sum(j, 1, n, TOP) <= y,
        pick(n, TOP, 0) <= y,
        named("c_{#1}", y, TOP) <= 1,
        Sup(x, X, -x) <= y,
    ],
    ids=str,
)
def test_a_mention_grants_nothing_where_its_value_is_not_taken(mention):
    assert not derive(cone(mention)).proves


def vacuous(*more, domain=X, id="case"):
    def proof(p):
        p.fix({x: domain})
        return p.show(a <= 0, p.sup(x, p.given("h0", x)))

    return claim(a <= 0, proof, forall(x, domain, a <= 0), *more, id=id)


def test_a_set_may_be_empty():
    assert stops(vacuous(), "`nonempty(X)`")
    assert not derive(vacuous(forall(y, X, y >= TOP))).proves
    for enough in (nonempty(X), within(y, X), y >= TOP):
        assert derive(vacuous(enough)).proves


@pytest.mark.parametrize(
    "domain", [Region(lam(x, -1), y), function("sets", "set real")(y), where(y > 0, X, X)], ids=str
)
def test_so_may_any_set_that_is_not_a_list(domain):
    assert not derive(vacuous(domain=domain)).proves


def test_a_citation_must_show_what_the_cited_statement_mentions():
    below = claim(y <= TOP, lambda p: p.member(TOP, y), within(y, X), id="largest")

    def cites(domain, *given):
        top = Sup(x, domain, x)

        def proof(p):
            return p.show(a <= 0, p.use(below, {X: domain, y: top + a}))

        return claim(a <= 0, proof, *given)

    assert derive(below).proves
    assert stops(cites(Reals), "finite(sup(x, x in R))")
    assert not derive(replace(cites(Reals), left=a + 0 * Sup(x, Reals, x))).proves
    listed = claim(a <= Sup(x, Finite(a), x), lambda p: p.use(below, {X: Finite(a), y: a}))
    assert derive(replace(listed, given={"in": within(a, Finite(a))})).proves


def test_two_means_change_places_only_if_the_size_of_their_body_has_a_mean():
    """Both orders may exist and differ: on the positive integers, take 1 on the diagonal and -1
    just above it, each over its chance."""
    one, other = E(x, P, E(y, Q, f(x, y))), E(y, Q, E(x, P, f(x, y)))
    by_rule, size = (
        claim(one <= other, lambda p: p.exchange(one)),
        E(x, P, E(y, Q, abs(f(x, y)))),
    )
    assert stops(by_rule, f"`finite({size})`")
    for enough in (finite(size), stated("Few.", finite_support(P), finite_support(Q))):
        assert derive(replace(by_rule, given={"enough": enough})).proves
    assert not derive(claim(one <= other, lambda p: p.show(one <= other), finite(size))).proves


def test_algebra_takes_a_finite_sum_out_of_any_mean():
    signs = Sample(Sign, n)
    one, other = E(x, P, E(S, signs, f(x, S[1]))), E(S, signs, E(x, P, f(x, S[1])))
    assert derive(claim(one <= other, lambda p: p.show(one <= other))).proves


def test_so_do_two_draws():
    samples = Sample(P, 1)
    one, other = (E(S, samples, E(x, P, f(*pair))) for pair in ((S[1], x), (x, S[1])))

    def proof(p):
        p.fix({S: samples, x: P})
        return p.swap(S, x, 1, f(S[1], x))

    assert not derive(claim(one <= other, proof)).proves
    assert derive(claim(one <= other, proof, finite(E(y, P, E(x, P, abs(f(y, x))))))).proves


def test_a_sample_counts_as_one_draw_only_if_one_fixed_coordinate_is_read():
    around = [("E", S, Sample(P, n))]
    z = variable("z")
    assert absolutely(around, f(S[j])) == [j >= 1, j <= n, finite(E(z, P, f(z)))]
    for body in (f(S[1], S[2]), Sum(j, 1, n, S[j]) ** 2, S[j] * Sum(j, 1, n, S[j])):
        assert absolutely(around, body) == [finite(E(S, Sample(P, n), body))]
    chosen = [*around, ("sup", j, variable("J", "set int"))]
    assert S in absolutely(chosen, S[j])[0].args[0].args


def test_a_bound_on_the_size_serves_under_several_means():
    one, other = E(x, P, E(y, Q, f(x, y))), E(y, Q, E(x, P, f(x, y)))

    def exchanged(most, *given):
        def proof(p):
            p.fix({x: P, y: Q})
            p.dominate(p.given("h0", x, y))
            return p.exchange(one)

        size = forall(x, P, forall(y, Q, abs(f(x, y)) <= most))
        return derive(claim(one <= other, proof, size, *given)).proves

    each = finite(E(x, P, g(x))), finite(E(y, Q, g(y)))
    assert exchanged(a) and exchanged(g(x) * g(y), *each) and exchanged(g(x) + g(y), *each)
    assert not exchanged(g(x) * g(y), each[0])
    assert not exchanged(g(x) * (g(x) + g(y)), *each)
    assert not exchanged(g(x + y), *each)


def test_a_citation_learns_only_what_was_passed_on():
    def lemma(passes):
        def proof(p):
            p.fix({x: P})
            if passes:
                p.pass_on(p.finite(x, p.given("h0", x)))
            return p.mean(x, p.show(f(x) <= 1, p.given("h0", x)))

        return claim(E(x, P, f(x)) <= 1, proof, forall(x, P, abs(f(x)) <= 1), id=f"mean{passes}")

    assert finite(E(x, P, f(x))) in derive(lemma(False)).sequent.hypotheses
    sequent = derive(lemma(True)).sequent
    assert sequent.hypotheses == (forall(x, P, abs(f(x)) <= 1),)
    assert sequent.conclusion.args[1] is finite(E(x, P, f(x)))


def averaged_over(fact, goal, *given):
    def proof(p):
        p.fix({x: P})
        return p.show(goal, p.mean(x, fact(p)))

    return claim(goal, proof, *given)


def test_a_mean_that_only_the_proof_takes_may_not_exist():
    variance = averaged_over(lambda p: p.square(x - MEAN), E(x, P, x**2) >= MEAN**2)
    assert derive(variance).proves and not derive(variance).derivation.used
    sign = averaged_over(lambda p: p.square(x - MEAN), E(x, P, x**2) >= ZERO)
    sign = replace(sign, proof=lambda p: p.show(sign.conclusion, variance.proof(p), p.square(MEAN)))
    assert stops(sign, "`finite(E_{x ~ P}[(x - E_{x ~ P}[x])^2])`")
    for enough in (finite(MEAN), finite_support(P)):
        assert derive(replace(sign, given={"enough": enough})).proves


def test_a_bounded_or_a_dominated_body_has_a_mean():
    chance = Pr(x, P, x > a)

    def dominated(p):
        p.fix({x: P})
        below = p.given("h0", x)
        p.finite(x, below)
        return p.mean(x, p.show(-g(x) <= g(x), below))

    both = averaged_over(lambda p: p.prove(indicator(x > y) * indicator(x > a) >= 0), ZERO <= ZERO)
    assert derive(both).proves
    assert derive(averaged_over(lambda p: p.prove(indicator(x > a) <= 1), chance <= 1)).proves
    goal = E(x, P, -g(x)) <= E(x, P, g(x))
    assert derive(claim(goal, dominated, forall(x, P, abs(f(x)) <= g(x)))).proves


def test_one_coordinate_of_a_sample_has_the_mean_of_any_law():
    samples = Sample(P, n)

    def proof(p):
        p.fix({S: samples})
        return marginal(p, S, term(1), f)

    assert derive(claim(E(S, samples, f(S[1])) <= E(x, P, f(x)), proof, n >= 1)).proves


def test_a_finding_says_that_the_statements_own_are_taken_to_be_finite():
    found = audit(
        claim(y <= TOP, lambda p: p.member(TOP, y), within(y, X)), Options(effort="quick")
    )
    assert (found["verdict"], found["trusts"]) == ("proved", ["finite_suprema"])
    assert mentioned(Sup(x, Reals, x) <= 0) == ()


# The rules, with each side condition assumed


def apply(rule, *terms, by=(), data=None):
    return infer(Step(rule, terms, tuple(map(assumed, by)), data), assumed, {})


def assumed(p):
    return infer(Step("assume", (p,)), assumed, {})


def bounded(t):
    return finite(Sup(x, X, abs(t)))


@pytest.mark.parametrize(
    ("t", "needs"),
    [
        (E(x, P, 2 * f(x) - abs(g(x))), [finite(E(x, P, f(x))), finite(E(x, P, g(x)))]),
        (E(x, P, a * sqrt(f(x))), [finite(E(x, P, f(x)))]),
        (E(x, P, E(y, Q, f(x) * g(y))), [finite(E(x, P, f(x))), finite(E(y, Q, g(y)))]),
        (E(x, P, E(y, Q, f(x, y))), [finite(E(x, P, E(y, Q, abs(f(x, y)))))]),
        (E(x, P, E(y, Q, f(x, y))), [forall(x, P, finite(E(y, Q, abs(f(x, y)))))]),
        (E(x, P, E(y, LAWS(x), f(x) * y)), [finite(E(x, P, E(y, LAWS(x), abs(f(x) * y))))]),
        (E(x, P, E(y, LAWS(x), y)), [finite(E(x, P, E(y, LAWS(x), abs(y))))]),
        (E(y, P, Sup(x, X, exp(f(x, y)))), [finite(E(y, P, Sup(x, X, abs(exp(f(x, y))))))]),
        (E(y, P, Sup(x, X, g(y))), [nonempty(X), finite(E(y, P, g(y)))]),
        (E(x, P, indicator(x > 0) * f(x)), [finite(E(x, P, f(x)))]),
        (E(x, P, f(x) * g(x)), [finite(E(x, P, f(x) * g(x)))]),
        (E(x, P, exp(f(x)) + f(x) ** 2), [finite(E(x, P, exp(f(x)))), finite(E(x, P, f(x) ** 2))]),
        (Sup(x, X, exp(f(x)) * g(x)), [nonempty(X), bounded(f(x)), bounded(g(x))]),
        (Sup(x, X, -f(x)), [bounded(f(x))]),
        (Sup(x, X, 1 + 1 / f(x)), [bounded(1 / f(x))]),
        (Sup(x, X, 1 + f(x) ** -1), [bounded(f(x) ** -1)]),
        (Sup(x, X, f(x) / a), [ne(a, 0)]),
        (Sup(x, X, E(y, P, f(x, y))), [finite(Sup(x, X, E(y, P, abs(f(x, y)))))]),
        (Sup(x, X, 1 + Sum(j, 1, floor(x), 1)), [bounded(Sum(j, 1, floor(x), 1))]),
    ],
    ids=str,
)
def test_a_body_is_finite_by_its_parts(t, needs):
    assert set(needs) <= apply("termwise", t).assumes


@pytest.mark.parametrize(
    ("rule", "terms", "premises", "data"),
    [
        ("listed", [finite(TOP)], [], None),
        ("listed", [finite(Sup(x, Interval(0, 1), x))], [], None),
        ("listed", [nonempty(X)], [], None),
        ("listed", [nonempty(Range(1, 0))], [], None),
        ("listed", [calculus.derivative(f, g)], [], None),
        ("inhabited", [], [forall(x, X, x <= 0)], None),
        ("dominated", [], [forall(x, P, x <= 0)], "E"),
        ("dominated", [], [forall(j, Range(1, n), j <= 0)], "sum"),
        ("dominated", [], [forall(x, P, forall(y, X, f(x, y) <= 1))], "E sup"),
        ("dominated", [], [forall(x, P, abs(x) <= 1)], "E E"),
        ("termwise", [a + y], [], None),
        ("restate", [finite(E(x, P, x - MEAN))], [finite(E(x, P, 0))], None),
    ],
    ids=str,
)
def test_a_rule_refuses_what_does_not_follow(rule, terms, premises, data):
    with pytest.raises(Rejected):
        apply(rule, *terms, by=premises, data=data)


@pytest.mark.parametrize(
    ("rule", "terms", "premises", "data", "needed"),
    [
        ("listed", [finite(MEAN)], [], None, finite_support(P)),
        ("listed", [finite(Sup(j, Range(1, n), j))], [], None, term(1) <= n),
        ("listed", [finite_support(Sample(P, n))], [], None, finite_support(P)),
        ("inhabited", [], [forall(x, X, a <= 0)], None, nonempty(X)),
        ("dominated", [], [forall(x, X, f(x) <= x)], "sup", finite(TOP)),
        (
            "dominated",
            [],
            [forall([x, y], P, abs(a) <= f(x, y))],
            "E E",
            forall(x, P, finite(E(y, P, f(x, y)))),
        ),
        ("swap", [E(S, Sample(P, 1), MEAN), term(1)], [], "finite", finite(MEAN)),
        ("monotone", [], [forall(x, X, f(x) <= x)], "sup", finite(TOP)),
        ("monotone", [], [forall(x, P, f(x) < x)], "E", finite(E(x, P, x - f(x)))),
        ("least", [], [forall(x, X, x <= a)], None, nonempty(X)),
        ("combine", [Sup(x, X, a) <= a], [], None, nonempty(X)),
        ("swap", [E(S, Sample(P, 1), MEAN), term(1)], [], None, finite(MEAN)),
    ],
    ids=str,
)
def test_a_rule_asks_for_what_it_needs(rule, terms, premises, data, needed):
    assert needed in apply(rule, *terms, by=premises, data=data).assumes
