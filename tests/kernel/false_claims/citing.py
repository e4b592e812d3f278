"""Cases against the citing of axioms, theorems and claims."""

from tests.kernel.false_claims.cases import (
    attacks,
    by_rule,
    claim,
    i,
    inhabited,
    k,
    n,
    vacuously,
    x,
    y,
    z,
)
from verify.terms.build import (
    Range,
    function,
    lam,
    log,
)
from verify.terms.term import variable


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
