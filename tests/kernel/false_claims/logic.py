"""Cases against the rules of logic."""

from tests.kernel.false_claims.cases import attacks, by_rule, f, i, n, x, y, z
from verify.terms.build import (
    E,
    Interval,
    Range,
    Reals,
    Sign,
    all_of,
    any_of,
    eq,
    forall,
    implies,
    named,
)
from verify.terms.term import variable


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


@attacks("otherwise")
def taking_one_alternative_while_the_other_may_hold(true):
    def proof(p, either, _):
        return p.step("restate", y >= 1, by=[p.step("otherwise", y >= 1, by=[either])])

    return y >= 1, [any_of(x >= 0, y >= 1), x < 0 if true else x <= 0], proof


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
