"""Cases against the algebra."""

from tests.kernel.false_claims.cases import (
    DRAWN,
    HALF,
    A,
    B,
    P,
    S,
    T,
    X,
    attacks,
    by_algebra,
    by_rule,
    by_sides,
    f,
    i,
    j,
    k,
    n,
    v,
    w,
    x,
    y,
    z,
)
from verify import scalar
from verify.terms.build import (
    E,
    Sum,
    Sup,
    cut,
    dot,
    eq,
    exp,
    log,
    maximum,
    named,
    ne,
    put,
    sqrt,
    trace,
)
from verify.terms.term import variable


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
