"""Cases against the rules for a fixed horizon: unrolling, evaluating, and sums of squares."""

from fractions import Fraction

from tests.kernel.false_claims.cases import attacks, by_rule, f, k, n, v, w, x, y
from verify.terms.build import Max, Sum, dot, eq, maximum, sqrt, total
from verify.terms.term import term, variable

u, TINY = variable("u", "vector"), Fraction(1, 10**12)


def by_squares(products, *equations):
    form = total(term(c) * dot(a, b) for c, a, b in products)
    return by_rule(form >= 0, equations, "squares", form)


@attacks("unroll")
def a_sum_has_both_its_ends(true):
    given = total(f(j) for j in range(1, 4 if true else 3)) <= y
    goal = Sum(k, 1, n, f(k)) <= y
    return goal, [given, eq(n, 3), n >= 0], lambda p, *h: p.step("unroll", goal, by=h[:2])


@attacks("unroll")
def a_maximum_has_all_its_terms(true):
    goal = Max(k, 0, 2, f(k)) <= y
    return by_rule(goal, [maximum(f(0), f(1), f(2 if true else 1)) <= y], "unroll", goal)


@attacks("unroll")
def only_an_equation_gives_a_value(true):
    return by_rule(f(x) <= y, [f(2) <= y, eq(x, 2) if true else x <= 2], "unroll", f(x) <= y)


@attacks("evaluate")
def a_root_is_not_its_rounding(true):
    goal = sqrt(x) * sqrt(x) <= 2 + (Fraction(1, 10**100) if true else -TINY)
    return by_rule(goal, [eq(x, 2)], "evaluate", goal)


@attacks("evaluate")
def only_an_equation_fixes_a_number(true):
    return by_rule(x <= 3, [eq(x, 2) if true else x >= 2], "evaluate", x <= 3)


@attacks("squares")
def a_singular_matrix_has_no_room(true):
    return by_squares([(1, v, v), (-2, v, w), (1 if true else Fraction(9, 10), w, w)])


@attacks("squares")
def a_zero_pivot_needs_a_zero_row(true):
    return by_squares([(0, v, v), (0 if true else 1, v, w), (1, w, w)])


@attacks("squares")
def an_equation_between_vectors_is_used_as_it_stands(true):
    return by_squares([(1, u, v)], eq(u, (1 if true else -1) * v + 0 * w))


@attacks("squares")
def the_coefficients_may_be_irrational(true):
    return by_squares([(1, v, v), (2 * sqrt(2), v, w), (3 if true else 1, w, w)])
