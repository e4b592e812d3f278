"""Cases against the rules for sums, means, suprema and samples."""

from tests.kernel.false_claims.cases import (
    DRAWN,
    HALF,
    ZERO,
    P,
    Q,
    S,
    X,
    attacks,
    by_rule,
    by_sides,
    f,
    i,
    j,
    k,
    n,
    v,
    vacuously,
    w,
    x,
    y,
    z,
)
from verify.prove.induction.limits import by_partial_sums
from verify.prove.induction.prover import Search
from verify.prove.induction.steps import Steps
from verify.terms.build import (
    ONE,
    E,
    Integral,
    Law,
    Range,
    Reals,
    Sample,
    Series,
    Sign,
    Space,
    Sum,
    Sup,
    exp,
    forall,
    lam,
    named,
    put,
    where,
    within,
)
from verify.terms.properties import finite_support
from verify.terms.term import term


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


def _compared(whole, F, bound):
    def proof(p, *_):
        p = Steps(p)
        rows = p.step("limit", whole, lam(x, F), data=False)
        converges, above = (p.step("part", q, by=[rows]) for q in rows.says.args[:2])
        p.know(p.at(converges))
        return p.direct(whole <= bound, p.at(above))

    return whole <= bound, [], proof


@attacks("limit")
def an_antiderivative_that_rises_too_slowly(true):
    c = 1 if true else HALF
    return _compared(Integral(x, 0, None, exp(-x)), -c * exp(-x), c)


@attacks("limit")
def an_antidifference_with_a_pole_among_the_terms(true):
    F, first = -2 / (2 * x - 1), int(true)
    return _compared(Series(i, first, 1 / (i**2 + 1)), F, 2 if true else -2)


@attacks("limit")
def an_antiderivative_that_jumps(true):
    low = 1 if true else -1
    return _compared(Integral(x, low, 2, 1 / (1 + x * x)), -1 / x, ONE / low - HALF)


@attacks("limit")
def a_bound_on_only_the_first_partial_sums(true):
    whole, bound = Series(i, 1, 1 / (i * (i + 1))), ONE if true else HALF

    def proof(p, *_):
        p = Steps(p)
        fact = by_partial_sums(p, whole, bound, lambda goal: Search(p, goal, []).proof())
        return p.direct(whole <= bound, fact)

    return whole <= bound, [], proof


@attacks("peel")
def peeling_an_empty_sum(true):
    whole = Sum(i, 1, k, f(i))
    rest = Sum(i, 1, k - 1, f(i)) + f(k)
    return by_sides(whole <= rest, [k >= int(true)], "peel", whole, data="last")


@attacks("peel")
def a_sum_that_may_have_more_than_one_term(true):
    whole = Sum(i, 1, k, f(i))
    return by_sides(whole <= f(k), [k >= 1, k <= 2 - true], "peel", whole, data="one")


@attacks("conjoin")
def a_conjunction_with_a_part_that_was_not_shown(true):
    def proof(p, *_):
        both = p.step("conjoin", by=[p.prove(x >= 0), p.step("assume", y >= 0)])
        return p.step("part", y >= 0, by=[both])

    return y >= 0, [x >= 0, y >= 0][: 1 + true], proof


def _rising(start, by):
    rises = forall(i, Range(-1, -1), f(i) <= f(i + by))

    def proof(p, *_):
        p.fix({i: Range(-1, -1)})
        with p.suppose(f(i) >= 0) as before:
            after = p.show(f(i + by) >= 0, before, p.at(p.step("assume", rises), i))
        step = p.for_all(i, p.step("discharge", before.says, by=[after]))
        return p.at(p.step("induction", by=[p.prove(f(start) >= 0), step]), 0)

    return f(0) >= 0, [f(start) >= 0, rises], proof


@attacks("induction")
def an_induction_whose_base_is_another_case(true):
    return _rising(-1 if true else 3, 1)


@attacks("induction")
def an_induction_that_skips_cases(true):
    return _rising(-1, 1 if true else 2)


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

    return by_sides(mean(S[1]) <= mean(z), [n >= 1, finite_support(P)], "swap", mean(S[1]), 1)


@attacks("swap")
def swapping_at_an_index_that_the_sample_chooses(true):
    at = term(1) if true else where(S[1] <= S[2], 1, 2)
    mean = E(S, Sample(P, 2), E(z, P, z))
    return by_sides(mean <= E(S, Sample(P, 2), E(z, P, S[at])), [], "swap", mean, at)


@attacks("flip")
def flipping_a_law_that_is_not_symmetric(true):
    law = Sign if true else P
    return by_sides(E(x, law, f(x)) <= E(x, law, f(-x)), [], "flip", E(x, law, f(x)))
