"""A witness's sequences must meet their conditions for ever, not only as far as they are read."""

from fractions import Fraction
from random import Random

import pytest

from verify.kernel.witness import Witness, admission
from verify.numeric.instance import Instance
from verify.terms.build import Sum, eq, function, lam, maximum, node, sqrt, variables, vec, where
from verify.terms.claim import Claim
from verify.terms.sequences import for_each, recursive

j, k = variables("j k", "int")
a, x = function("a"), function("x", "vector")


def is_admitted(meaning, *conditions, symbol=a):
    given = {f"h{n}": for_each(k, 0, None, p) for n, p in enumerate(conditions)}
    instance = Instance(definitions={symbol: meaning})
    return bool(admission(Claim(id="c", left=0, printed=1, given=given), Witness(instance, {})))


def after(first, step):
    return recursive(0, [node("add", first, 0)], k, step)


def test_a_long_beginning_is_no_instance():
    falling = after(10**6, a(k - 1) - 1)
    assert is_admitted(falling, a(k + 1) <= a(k) - 1)
    assert not is_admitted(falling, a(k + 1) <= a(k) - 1, a(k) >= 0)


def test_each_later_term_must_be_defined():
    assert is_admitted(after(9, sqrt(a(k - 1)) + 1), eq(a(k + 1), sqrt(a(k)) + 1))
    dying = after(10**9, a(k - 1) - 1 + 0 * sqrt(a(k - 1)))
    assert not is_admitted(dying, a(k + 1) <= a(k))
    assert not is_admitted(after(1, a(k - 1) + 1 / (k - 900) ** 2), a(k + 1) >= a(k))


@pytest.mark.parametrize("step", [a(k), a(k + 1), where(k <= 50, 0, a(k) + 1), a(2 * k - 60)])
def test_a_term_that_is_not_computed_from_earlier_ones_is_refused(step):
    assert not is_admitted(after(0, step), a(k) <= a(k))


def test_an_irrational_recursion_may_sit_on_its_bound_and_then_stop():
    steps = after(2, where(k <= 300, sqrt(a(k - 1) + 1), 0))
    assert is_admitted(steps, a(k + 1) <= sqrt(a(k) + 1), a(k) >= 0)
    assert not is_admitted(steps, a(k + 1) >= sqrt(a(k) + 1))


def test_one_late_index_is_enough_to_fail():
    assert is_admitted(lam(k, where(eq(k, 10**7), 1, 0)), a(k) <= 1)
    assert not is_admitted(lam(k, where(eq(k, 10**7), 2, 0)), a(k) <= 1)


def test_a_running_sum_is_followed_for_ever():
    total = Sum(j, 0, k, a(j))
    assert is_admitted(lam(k, where(k <= 9, 1, 0)), total <= 10)
    assert not is_admitted(lam(k, where(k <= 9, 0, Fraction(1, 10**6))), total <= 10)


def test_vectors_are_followed_too():
    halving = recursive(0, [vec(sqrt(2), 1)], k, x(k - 1) / 2)
    assert is_admitted(halving, eq(x(k + 1), x(k) / 2), symbol=x)
    assert not is_admitted(halving, x(k)[2] >= Fraction(1, 10**9), symbol=x)


def test_what_is_admitted_holds_far_beyond_the_horizon():
    random, admitted = Random(0), 0
    for _ in range(12):
        first, q, b, floor, bound = (Fraction(random.randint(-4, 6), 4) for _ in range(5))
        b, value, values = b / 50, first, [first]
        for index in range(1, 400):
            value = max(floor - 2, q * value + b / index)
            values.append(value)
        meaning = after(first, maximum(floor - 2, q * a(k - 1) + b / k))
        for p, true in (
            (a(k) >= bound - 1, min(values) >= bound - 1),
            (a(k) <= bound + 1, max(values) <= bound + 1),
        ):
            shown = is_admitted(meaning, p)
            assert true or not shown, (meaning, p)
            admitted += shown
    assert admitted > 5
