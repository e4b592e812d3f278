"""The rules that add a fact, rewrite a term or drop a fact never lose a point of the region."""

from fractions import Fraction
from random import Random

import mpmath
import pytest

from verify.kernel.closed.ring import factorise
from verify.kernel.closed.rules import chord_gap
from verify.prove.writing import closed_form_certificate as write
from verify.scalar import Rejected, check
from verify.terms.build import eq, gamma, log
from verify.terms.defined import whole_exponents
from verify.terms.signs import POSITIVE
from verify.terms.term import term, variable

x, y = variable("x"), variable("y")
j, k, n = (variable(name, "int") for name in "jkn")
Z3 = "z3", False, 100_000


def next_integer(t):
    """Steps from j < t to j + 1 <= t."""
    return [("integer", n, t), ("have", n - j, POSITIVE)]


def test_a_power_is_whole_only_if_its_exponent_is_whole_and_not_negative():
    check(j + 1 <= 2**k, [j < 2**k, k >= 0], write(next_integer(2**k)))
    for t, conditions in [(2**k, [k >= -1]), (2**x, [x >= 0]), (x**k, [k >= 0, x > 0])]:
        with pytest.raises(Rejected):
            check(j + 1 <= t, [j < t, *conditions], write(next_integer(t)))


@pytest.mark.parametrize("name", [j, k, y])
def test_the_name_of_an_integer_is_a_new_integer(name):
    with pytest.raises(Rejected, match="not new"):
        check(j >= 1, [k >= 0], write([("integer", name, 2**k), Z3]))


def test_a_term_is_rewritten_only_by_its_value():
    steps = write([("rewrite", x**3, y**2)])
    check(x**3 >= 0, [eq(x**3, y**2)], steps)
    with pytest.raises(Rejected):
        check(x**3 >= 0, [x**3 <= y**2], steps)


def test_a_dropped_fact_is_gone():
    check(x * y >= 1, [x * y >= 2], write([("drop", x), Z3]))
    with pytest.raises(Rejected):
        check(x * y >= 1, [x * y >= 2], write([("drop", factorise(x * y - 2).term), Z3]))


@pytest.mark.parametrize(
    ("conditions", "holds"),
    [
        ([x > 0, y >= 0, y <= 1], True),
        ([x > 0, y >= 0, y <= 2], False),
        ([x > 1, y >= -1, y <= 1], False),
    ],
)
def test_the_chord_of_log_gamma_is_a_bound_only_between_its_ends(conditions, holds):
    claim = log(gamma(x + y)) <= log(gamma(x)) + y * log(x)
    steps = write([("chord", x, x + y, x + 1)])
    if holds:
        check(claim, conditions, steps)
    else:
        with pytest.raises(Rejected):
            check(claim, conditions, steps)


def value(t, point):
    """By mpmath and Python's own arithmetic, not by the evaluator."""
    if not t.args:
        return point[t] if t.op == "var" else t.data
    first, *rest = (value(arg, point) for arg in t.args)
    match t.op:
        case "add":
            return first + sum(rest)
        case "mul":
            return first * rest[0]
        case "pow":
            return first ** rest[0]
        case "neg":
            return -first
    return getattr(mpmath, t.op)(mpmath.mpf(first) if t.op == "log" else float(first))


def test_the_chord_lies_above_at_random_points():
    random = Random(0)
    for _ in range(200):
        ends = sorted(2 ** random.uniform(-9, 6) for _ in range(3))
        names = [x, y, variable("z")]
        assert value(chord_gap(*names), dict(zip(names, ends))) >= 0


def test_random_terms_that_are_called_whole_are_whole():
    random, accepted = Random(0), 0
    leaves = [j, k, x, term(2), term(-3), term(Fraction(1, 2))]
    for _ in range(600):
        a, b, c, d = random.choices(leaves, k=4)
        t = random.choice([a**b * c + d, (a + c) ** (b - d), a ** (b * c) - d])
        point = {j: Fraction(random.choice([-2, 1, 3])), k: Fraction(random.choice([-1, 2]))}
        point[x] = Fraction(3, 2)
        exponents = whole_exponents(t)
        if exponents is not None and all(value(e, point) >= 0 for e in exponents):
            accepted += 1
            assert Fraction(value(t, point)).denominator == 1
    assert accepted > 50
