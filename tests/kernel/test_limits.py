"""What the rule for series and integrals concludes is so, by mpmath's sums and quadrature."""

from contextlib import suppress
from random import Random

import mpmath

from verify.kernel.rejection import Rejected
from verify.prove.induction.limits import by_partial_sums
from verify.prove.induction.prover import Search
from verify.prove.induction.steps import Steps
from verify.prove.proof import Proof
from verify.terms.build import Integral, Series, exp, lam, log, variables
from verify.terms.term import substitute, term

(y,), (k,) = variables("y"), variables("k", "int")
# A body, an antiderivative, the body again, and whether it has a pole at 0 or grows without bound.
BODIES = [
    (exp(-y), -exp(-y), lambda x: mpmath.exp(-x), False, False),
    (1 / y**2, -1 / y, lambda x: 1 / x**2, True, False),
    (y, y**2 / 2, lambda x: x, False, True),
    (1 / y, log(y), lambda x: 1 / x, True, True),
]


def rows(p, whole, F, by_limits):
    found = p.step("limit", whole, lam(y, F), data=by_limits)
    return [p.step("part", row, by=[found]) for row in found.says.args]


def test_a_comparison_with_an_antiderivative_is_true():
    random, tested = Random(0), 0
    for _ in range(60):
        f, F, body, pole, grows = random.choice(BODIES)
        low, high = random.choice([-1, 0, 1, 2]), random.choice([None, 3])
        series, p = high is None and random.random() < 0.5, Steps(Proof({}, [], None))
        whole = Series(k, low, substitute(f, {y: k})) if series else Integral(y, low, high, f)
        by_limits, side = not series and random.random() < 0.5, random.choice([1, 2])
        try:
            p.know(p.at(rows(p, whole, 3 * F, by_limits)[0]))
            assert not (pole and low <= 0) and not (grows and high is None), whole
            bound = p.at(rows(p, whole, random.choice([1, 1, 2, -1]) * F, by_limits)[side])
        except Rejected:
            continue
        true = (mpmath.nsum if series else mpmath.quad)(body, [low, high or mpmath.inf])
        above = term(round(10**6 * true)) - 10**6 * bound.says.args[2 - side]
        assert p.scalar(above <= 1 if side == 1 else above >= -1)
        tested += 1
    assert tested >= 10


def test_bounded_partial_sums_bound_only_a_series_of_nonnegative_terms():
    def shown(body, bound):
        p = Steps(Proof({}, [], None))
        with suppress(Rejected):
            whole = Series(k, 1, body)
            return by_partial_sums(p, whole, term(bound), lambda q: Search(p, q, []).proof())

    assert shown(1 / (k * (k + 1)), 1)
    assert not shown(term(-1), 0)
