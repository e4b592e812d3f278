"""False claims with plausible proofs. None is proved, though its true neighbour is.

A case is one argument, written for both: `case(True)` is the true claim and `case(False)` the false
one. Each is (goal, hypotheses, proof), and the proof is given the hypotheses as facts.
"""

from collections import defaultdict
from fractions import Fraction
from random import Random

import pytest

from verify import scalar
from verify.kernel.checker import RULES
from verify.prove.derive import derive
from verify.terms.build import (
    E,
    Interval,
    Law,
    Range,
    Reals,
    Sample,
    Sign,
    Space,
    Sum,
    Sup,
    all_of,
    cut,
    dot,
    eq,
    exp,
    forall,
    function,
    implies,
    lam,
    log,
    maximum,
    named,
    ne,
    put,
    sqrt,
    trace,
    variables,
    where,
    within,
)
from verify.terms.claim import Claim
from verify.terms.defined import conditions
from verify.terms.term import term, variable

x, y, z = variables("x y z")
i, j, k, n = variables("i j k n", "int")
v, w = variables("v w", "vector")
A, B = variables("A B", "matrix")
S, T = variables("S T", "sample real")
P, Q = variables("P Q", "law real")
f, X, HALF, ZERO = function("f"), variable("X", "set real"), Fraction(1, 2), term(0)
DRAWN = Sample(P, n)
CASES = defaultdict(list)


def attacks(rule):
    return CASES[rule].append


def by_algebra(a, b, *hypotheses):
    return a <= b, hypotheses, lambda p, *_: p.step("combine", a <= b)


def by_rule(goal, hypotheses, rule, *terms, data=None):
    return goal, hypotheses, lambda p, *facts: p.step(rule, *terms, by=facts, data=data)


def by_sides(goal, hypotheses, rule, *terms, data=None):
    """The rule has no premise: the hypotheses serve its side conditions."""
    return goal, hypotheses, lambda p, *_: p.step(rule, *terms, data=data)


# Logic


@attacks("assume")
def assuming_what_is_to_be_shown(true):
    return x <= y, [x <= (y if true else y + 1)], lambda p, _: p.step("assume", x <= y)


@attacks("assume")
def a_hypothesis_about_a_namesake_of_another_sort(true):
    whole = variable("x", "int")

    def proof(p, _):
        return p.axiom("whole_step", p.step("assume", whole > 0), n=whole)

    return (whole if true else x) >= 1, [(whole if true else x) > 0], proof


@attacks("discharge")
def discharging_one_supposition_for_another(true):
    supposed = x >= 0 if true else y >= 0

    def proof(p):
        return p.step("discharge", supposed, by=[p.step("assume", x >= 0)])

    return implies(supposed, x >= 0), [], proof


@attacks("detach")
def detaching_without_the_premise(true):
    def proof(p, rule, _):
        return p.step("detach", by=[rule])

    return y >= 1, [implies(x > 0, y >= 1), x > 0 if true else x >= 0], proof


@attacks("generalise")
def generalising_what_a_hypothesis_constrains(true):
    def proof(p, h):
        return p.step("generalise", z if true else x, Sign, by=[h])

    return forall(z if true else x, Sign, x >= 0), [x >= 0], proof


@attacks("generalise")
def generalising_to_a_larger_set(true):
    wider = Interval(0 if true else -1, 1)

    def proof(p):
        p.fix({x: Interval(0, 1)})
        return p.step("generalise", x, wider, by=[p.prove(x >= 0)])

    return forall(x, wider, x >= 0), [], proof


@attacks("generalise")
def a_label_that_hides_the_variable(true):
    bound = z if true else x

    def proof(p, h):
        return p.step("generalise", bound, Sign, by=[h])

    return forall(bound, Sign, named("c", x) >= 0), [named("c", x) >= 0], proof


@attacks("specialise")
def specialising_outside_the_range(true):
    at = n if true else n + 1

    def proof(p, h, _):
        return p.step("specialise", at, by=[h])

    return f(at) <= 0, [forall(i, Range(1, n), f(i) <= 0), n >= 1], proof


@attacks("specialise")
def specialising_to_a_variable_that_would_be_captured(true):
    def proof(p):
        general = p.step("generalise", x, Reals, by=[p.step("combine", E(y, Sign, x * y) <= 0)])
        return p.step("specialise", y, by=[general])

    return E(z, Sign, (y if true else z) * z) <= 0, [], proof


@attacks("cases")
def cases_that_miss_zero(true):
    def proof(p, *arms):
        return p.step("cases", by=arms)

    return y >= 1, [implies(x > 0, y >= 1), implies(x <= 0 if true else x < 0, y >= 1)], proof


@attacks("cases")
def cases_that_end_differently(true):
    return by_rule(y >= 1, [implies(x > 0, y >= 1), implies(x <= 0, y >= int(true))], "cases")


@attacks("absurd")
def a_contradiction_that_is_none(true):
    test = x < x if true else x <= x

    def proof(p):
        return p.step("discharge", test, by=[p.step("absurd", y < 0, by=[p.step("assume", test)])])

    return implies(test, y < 0), [], proof


@attacks("congruence")
def a_function_that_need_not_increase(true):
    return by_rule(f(x) <= f(y), [eq(x, y) if true else x <= y], "congruence", f)


@attacks("part")
def a_part_of_an_implication(true):
    return by_rule(y >= 0, [(all_of if true else implies)(x >= 0, y >= 0)], "part", y >= 0)


# Citing


@attacks("cite")
def a_real_number_for_an_integer(true):
    number = k if true else x
    return by_rule(number >= 1, [number > 0], "cite", n, number, data="whole_step")


@attacks("cite")
def roots_of_both_sides_whatever_their_sign(true):
    hypotheses = [x * x <= y * y, y >= (0 if true else -2)]
    return by_rule(x <= y, hypotheses, "cite", data="unsquare")


@attacks("cite")
def a_partial_mapping_that_leaves_a_hypothesis_unmet(true):
    hypotheses = [z <= y, (z if true else x) > 0]
    return by_rule(log(z) <= log(y), hypotheses, "cite", x, z, data="log_monotone")


@attacks("cite")
def a_cited_claim_that_is_itself_false(true):
    c = 2 if true else 3
    goal = c * x * y <= x**2 + y**2
    lemma = claim(goal, [], lambda p: p.show(goal, p.square(x - y)), "lemma")
    return c * x * z <= x**2 + z**2, [], lambda p: p.use(lemma, {y: z})


@attacks("cite")
def a_claim_that_takes_the_name_of_a_lemma(true):
    impostor = claim(x * x - int(not true) >= 0, [], lambda p: p.square(x), "szarek"[true:])
    return impostor.conclusion, [], lambda p: p.use(impostor)


def inhabited(domain, x):
    """A true claim of a set variable, since its suprema are taken to be finite."""

    def proof(p, h):
        return p.step("least", by=[h])

    return claim(y >= 0, [forall(x, domain, y >= 0)], proof, "inhabited")


def vacuously(p, domain):
    """For all i in the domain, y >= 0: as a hypothesis says, or since there is no such i."""
    with p.scope():
        p.fix({i: domain})
        if any(fact.says is (y >= 0) for fact in p.known):
            return p.for_all(i, p.prove(y >= 0))
        low, high = p.known[-2:]
        never = p.step("combine", ZERO < 0, 1, 1, by=[low, high])
        return p.for_all(i, p.step("absurd", y >= 0, by=[never]))


@attacks("cite")
def an_empty_set_for_a_set_variable(true):
    I, span = variable("I", "set int"), Range(1, int(true))
    return (
        y >= 0,
        [y >= 0][:true],
        lambda p, *_: p.use(inhabited(I, i), {I: span}, vacuously(p, span)),
    )


@attacks("cite")
def sets_that_are_nonempty_only_where_their_index_is_captured(true):
    I, span = function("I", "set int"), Range(1, int(true))
    sets = lam(k, span if true else Range(1, k))

    def proof(p, *_):
        return p.use(inhabited(I(0), i), {I: sets}, vacuously(p, span))

    return y >= 0, [k >= 1, y >= 0][: 1 + true], proof


# Algebra


@attacks("combine")
def a_negative_multiplier(true):
    c = 2 if true else -2
    return by_rule(c * x <= c * y, [x <= y], "combine", c * x <= c * y, c)


@attacks("combine")
def a_multiplier_of_unknown_sign(true):
    c = z * z if true else z
    return by_rule(c * x <= c * y, [x <= y], "combine", c * x <= c * y, c)


@attacks("combine")
def a_division_by_what_may_be_zero(true):
    def proof(p, h, _):
        return p.step("combine", x <= y, 1 / z, by=[h])

    return x <= y, [z * x <= z * y, z > 0 if true else z >= 0], proof


@attacks("combine")
def a_dropped_step(true):
    def proof(p, *facts):
        return p.step("combine", x <= z, *[1] * len(facts), by=facts)

    return x <= z, [x <= y, y <= z][: 1 + true], proof


@attacks("combine")
def strictness_through_a_multiplier_that_may_be_zero(true):
    c = z * z + int(true)
    return by_rule(c * x < c * y, [x < y], "combine", c * x < c * y, c)


@attacks("combine")
def an_equation_from_an_inequality(true):
    return by_rule(eq(x, y), [eq(x, y) if true else x <= y], "combine", eq(x, y), 1)


@attacks("combine")
def the_root_of_a_square(true):
    return by_algebra(sqrt(x) ** 2 if true else sqrt(x**2), x, x >= (0 if true else -2))


@attacks("combine")
def the_square_of_a_root_that_is_undefined(true):
    def proof(p, _):
        return p.step("combine", x >= 0, 1, by=[p.square(sqrt(x))])

    return x >= 0, [x >= (0 if true else -2)], proof


@attacks("combine")
def the_exponential_of_a_logarithm_that_is_undefined(true):
    def proof(p, _):
        return p.step("combine", x > 0, 1, by=[p.axiom("exp_sign", x=log(x))])

    return x > 0, [x > 0 if true else x >= 0], proof


@attacks("combine")
def a_power_of_a_power(true):
    return by_algebra((x**2) ** (2 if true else HALF), x ** (4 if true else 1))


@attacks("combine")
def matrices_that_commute(true):
    return by_algebra(dot(v, A * (B * v)), dot(v, A * (B * v) if true else B * (A * v)))


@attacks("combine")
def a_trace_that_multiplies(true):
    return by_algebra(trace(A * B), trace(A * B) if true else trace(A) * trace(B))


@attacks("combine")
def inner_products_that_associate(true):
    return by_algebra(dot(v, w) ** 2 if true else dot(v, v) * dot(w, w), dot(dot(v, w) * w, v))


@attacks("combine")
def a_sum_of_negative_length(true):
    return by_algebra(Sum(i, 1, k, 1), k, k >= (0 if true else -1))


@attacks("combine")
def a_mean_that_passes_through_a_square(true):
    return by_algebra(E(x, P, x * (E(x, P, x) if true else x)), E(x, P, x) ** 2)


@attacks("combine")
def a_negative_factor_that_leaves_a_supremum(true):
    c = 2 if true else -2
    return by_algebra(Sup(x, X, c * x), c * Sup(x, X, x))


@attacks("combine")
def a_bound_variable_that_is_taken_for_a_free_one(true):
    return by_algebra(
        Sum(i, 1, n, i * j), j * Sum(k, 1, n, k) if true else Sum(j, 1, n, j * j), n >= 0
    )


@attacks("combine")
def two_quantities_under_one_label(true):
    return by_algebra(named("c", x), named("d", x) if true else named("c", y))


@attacks("combine")
def a_splice_that_stops_short_of_the_end(true):
    spliced = cut(n if true else n - 1, S, T)

    def moment(sample):
        return E(S, DRAWN, E(T, DRAWN, S[n] * Sum(i, 1, n, sample[i])))

    return by_algebra(moment(S), moment(spliced), n >= 1)


@attacks("combine")
def a_coordinate_that_may_have_been_replaced(true):
    return by_algebra(put(S, i, x)[i + 1 if true else j], S[i + 1 if true else j])


@attacks("restate")
def restating_with_the_sign_turned(true):
    goal = (2 if true else -2) * x <= 0
    return by_rule(goal, [x <= 0], "restate", goal)


@attacks("restate")
def cancelling_what_may_be_zero(true):
    def proof(p, h, _):
        return p.step("restate", x / x <= y, by=[h])

    return x / x <= y, [y >= 1, ne(x, 0) if true else x >= 0], proof


@attacks("product")
def a_strict_product_with_a_factor_that_may_be_zero(true):
    return by_rule(x * y > 0, [x > 0, y > 0 if true else y >= 0], "product")


@attacks("branch")
def the_wrong_branch(true):
    return by_sides(
        maximum(x, y) <= x, [y <= x if true else x <= y], "branch", maximum(x, y), data=0
    )


@attacks("closed_form")
def the_certificate_of_another_inequality(true):
    goal = (1 if true else 2) + x <= exp(x)
    return by_rule(goal, [], "closed_form", goal, data=scalar.prove(1 + x <= exp(x), []))


@attacks("closed_form")
def two_opaque_terms_read_as_one_variable(true):
    goal, q = f(x) * f(x if true else y) >= 0, variable("q0")
    return by_rule(goal, [], "closed_form", goal, data=scalar.prove(q * q >= 0, []))


# Binders


@attacks("member")
def zero_as_a_sign(true):
    s = term(-int(true))
    return by_rule(within(s, Sign), [], "member", s, Sign)


@attacks("member")
def a_sum_with_a_vector_from_outside_the_space(true):
    hypotheses = [within(v, Space(1)), within(w, Space(1 if true else 2))]
    return by_sides(within(v + w, Space(1)), hypotheses, "member", v + w, Space(1))


@attacks("member")
def an_outcome_of_another_law_put_in_a_sample(true):
    hypotheses = [within(S, DRAWN), within(x, P if true else Q), n >= 1]
    return by_sides(within(put(S, 1, x), DRAWN), hypotheses, "member", put(S, 1, x), DRAWN)


@attacks("bounds")
def any_law_as_if_of_signs(true):
    def proof(p, h):
        return p.step("part", x * x >= 1, by=[p.step("bounds", by=[h])])

    return x * x >= 1, [within(x, Sign if true else P)], proof


@attacks("coordinate")
def a_coordinate_under_the_law_of_another(true):
    laws = lam(j, Law([1], [j * HALF]))

    def proof(p, h):
        return p.step("coordinate", 1, by=[h])

    goal = within(S[1], laws(1 if true else 2))
    return goal, [within(S, Sample(laws, 1))], proof


@attacks("monotone")
def a_strict_sum_that_may_be_empty(true):
    a, b = Sum(i, 1, k, f(i)), Sum(i, 1, k, f(i) + 1)

    def proof(p, _):
        p.fix({i: Range(1, k)})
        return p.step("monotone", by=[p.for_all(i, p.prove(f(i) < f(i) + 1))], data="sum")

    return a <= b if true else a < b, [k >= 0], proof


@attacks("monotone")
def a_mean_with_a_negative_weight(true):
    law = Law([2, 1 if true else -1], [0, HALF])

    def proof(p):
        p.fix({x: law})
        return p.mean(x, p.square(x))

    return E(x, law, 0) <= E(x, law, x * x), [], proof


@attacks("upper")
def a_value_from_outside_the_range(true):
    top, at = Sup(i, Range(1, n), i), n if true else n + 1
    return at <= top, [n >= 1], lambda p, _: p.step("upper", top, at)


@attacks("upper")
def a_supremum_that_is_infinite(true):
    top = Sup(x, X if true else Reals, x)

    def proof(p, *_):
        return p.step("combine", y <= 0, 1, by=[p.step("upper", top, top + y)])

    return y <= 0, [within(top + y, X)][:true], proof


@attacks("least")
def a_bound_that_moves_with_the_variable(true):
    return by_rule(
        Sup(x, X, x) <= (y if true else x), [forall(x, X, x <= (y if true else x))], "least"
    )


@attacks("least")
def a_supremum_over_an_empty_range(true):
    span = Range(1, int(true))
    return y >= 0, [y >= 0][:true], lambda p, *_: p.step("least", by=[vacuously(p, span)])


@attacks("least")
def a_label_that_hides_an_empty_range(true):
    span = named("I", Range(1, int(true)))
    return y >= 0, [y >= 0][:true], lambda p, *_: p.step("least", by=[vacuously(p, span)])


@attacks("split")
def splitting_off_a_term_that_is_not_there(true):
    whole, at = Sum(i, 1, n, f(i)), n if true else ZERO
    parts = Sum(i, 1, at - 1, f(i)) + f(at) + Sum(i, at + 1, n, f(i))
    return by_sides(whole <= parts, [n >= 1], "split", whole, at)


@attacks("telescope")
def telescoping_backwards(true):
    whole, hypotheses = Sum(i, 1, k, f(i) - f(i - 1)), [k >= (0 if true else -1)]
    return by_sides(whole <= f(k) - f(0), hypotheses, "telescope", f, i, 1, k)


@attacks("telescope")
def telescoping_a_sequence_that_holds_the_index(true):
    a = lam(j, (k if true else i) * j)
    whole = Sum(i, 1, n, a(i) - a(i - 1))
    return by_sides(whole <= a(n) - a(0), [n >= 1], "telescope", a, i, 1, n)


@attacks("exchange")
def exchanging_a_triangular_sum(true):
    last = n if true else i
    whole, turned = Sum(i, 1, n, Sum(j, 1, last, j)), Sum(j, 1, last, Sum(i, 1, n, j))
    return by_sides(whole <= turned, [n >= 1, i >= 0], "exchange", whole)


@attacks("swap")
def swapping_draws_of_unlike_laws(true):
    def mean(body):
        return E(S, DRAWN, E(z, P if true else Q, body))

    return by_sides(mean(S[1]) <= mean(z), [n >= 1], "swap", mean(S[1]), 1)


@attacks("swap")
def swapping_at_an_index_that_the_sample_chooses(true):
    at = term(1) if true else where(S[1] <= S[2], 1, 2)
    mean = E(S, Sample(P, 2), E(z, P, z))
    return by_sides(mean <= E(S, Sample(P, 2), E(z, P, S[at])), [], "swap", mean, at)


@attacks("flip")
def flipping_a_law_that_is_not_symmetric(true):
    law = Sign if true else P
    return by_sides(E(x, law, f(x)) <= E(x, law, f(-x)), [], "flip", E(x, law, f(x)))


def claim(goal, hypotheses, proof, name="case"):
    """A goal that is no inequality goes in `also`, beside 0 <= 0."""
    given, bound = {f"h{k}": h for k, h in enumerate(hypotheses)}, goal.op in ("le", "lt")

    def whole(p):
        fact = proof(p, *(p.step("assume", h) for h in hypotheses))
        return fact if bound else [p.prove(ZERO <= 0), fact]

    left, printed = goal.args if bound else (ZERO, ZERO)
    more = {"strict": goal.op == "lt", "also": [] if bound else [goal]}
    return Claim(id=name, left=left, printed=printed, given=given, proof=whole, **more)


def has_counterexample(goal, hypotheses, model):
    """Whether in some model of the hypotheses the goal is false or undefined."""
    models = (model(Random(seed)) for seed in range(400))
    return any(
        values.meets(hypotheses)
        and not all(values(p).possible.all() for p in (goal, *conditions(goal)))
        for values in models
    )


EVERY_CASE = pytest.mark.parametrize(
    ("rule", "case"),
    [pytest.param(rule, case, id=case.__name__) for rule in CASES for case in CASES[rule]],
)


def test_every_rule_is_attacked():
    assert {*CASES, "choose"} == set(RULES)  # tests/kernel/trusted/test_choice.py attacks that one
    assert sum(map(len, CASES.values())) >= 30


@EVERY_CASE
def test_the_true_neighbour_is_proved_by_the_rule(rule, case):
    argument = derive(claim(*case(True)))
    assert argument.proves, argument.obstacle
    assert rule in {step["rule"] for step in argument.certificate["steps"]}


@EVERY_CASE
def test_the_false_claim_is_not_proved(rule, case, model):
    goal, hypotheses, proof = case(False)
    assert not derive(claim(goal, hypotheses, proof)).proves
    assert has_counterexample(goal, hypotheses, model)
