"""The ring under both checkers, against evaluation in exact fractions."""

import random
from fractions import Fraction
from math import prod

import pytest
from flint import fmpz

from verify.kernel import algebra
from verify.kernel.closed import ring as closed
from verify.kernel.rejection import Rejected
from verify.prove.factors import factors
from verify.terms.build import cos, dot, exp, sin, sqrt, total, variables
from verify.terms.term import term

x, y, t, angle = variables("x y t angle")
PLAIN = [x, y, t, exp(t), exp(t / 2), exp(-2 * t / 3), sqrt(x)]
MULTIPLES = [exp(term(Fraction(n, 6)) * t) for n in (6, 3, -4)]
ROOTS = [x ** Fraction(1, 2), x ** Fraction(-2, 3), (x + 2 * x**2 + x**3) ** Fraction(1, 2)]
WAVES = [sin(angle), cos(angle), sin(-2 * angle), cos(3 * angle)]
ATOMS = {"general": PLAIN, "closed": [x, y, *MULTIPLES, *ROOTS, *WAVES]}
FORMS = {"general": algebra.normal, "closed": lambda u: closed.factorise(u).term}


class Point:
    """Values at which every atom is rational: x is a sixth power, exp(t/6) is a fraction, and so
    is the tangent of half the angle."""

    def __init__(self, rng):
        root, self.sixth, half, *rest = (
            Fraction(rng.randint(1, 999), rng.randint(1, 999)) for _ in range(5)
        )
        self.values = {x: root**6, y: -rest[0], t: rest[1]}
        self.turn = (1 - half**2) / (1 + half**2), 2 * half / (1 + half**2)

    def __call__(self, u):
        if u.op in ("exp", "sin", "cos"):
            saved, self.values = self.values, {t: Fraction(6), angle: Fraction(1)}
            n, self.values = self(u.args[0]), saved
            assert n.denominator == 1
            return self.sixth**n if u.op == "exp" else self.turned(int(n))[u.op == "sin"]
        parts = [self(arg) for arg in u.args]
        match u.op:
            case "num" | "var":
                return self.values.get(u, u.data)
            case "add":
                return sum(parts)
            case "mul":
                return prod(parts)
            case "neg":
                return -parts[0]
            case "div":
                return parts[0] / parts[1]
        base, power = (parts[0], Fraction(1, 2)) if u.op == "sqrt" else parts
        return self.root(base, power.denominator) ** power.numerator

    def turned(self, n):
        (a, b), c, s = self.turn, 1, 0
        for _ in range(abs(n)):
            c, s = c * a - s * b, s * a + c * b
        return c, s if n > 0 else -s

    @staticmethod
    def root(q, n):
        if n == 1:
            return q
        found = Fraction(*(int(fmpz(part).root(n)) for part in q.as_integer_ratio()))
        assert found**n == q
        return found


def draw(rng, atoms, depth):
    if not depth or rng.random() < 0.1:
        return rng.choice([*atoms, term(Fraction(rng.randint(-4, 4), rng.randint(1, 3)))])
    a, b = (draw(rng, atoms, depth - 1) for _ in range(2))
    return rng.choice([a + b, a + b, a - b, a * b, a / b, a ** rng.choice([-2, -1, 0, 2])])


def defined_terms(kind, count, depth=3):
    rng = random.Random(f"{kind} {count}")
    while count:
        u, point = draw(rng, rng.sample(ATOMS[kind], 4), depth), Point(rng)
        try:
            value = point(u)
        except ZeroDivisionError:
            continue
        count -= 1
        yield u, point, value


@pytest.mark.parametrize("kind", FORMS)
def test_a_normal_form_has_the_exact_value_of_its_term(kind):
    for u, point, value in defined_terms(kind, 200):
        assert point(FORMS[kind](u)) == value, u


def test_factors_and_summands_give_back_the_term():
    for u, point, value in defined_terms("general", 100):
        c, parts = factors(u)
        assert c * prod(point(base) ** n for base, n in parts) == value, u
    for u, point, value in defined_terms("closed", 100, depth=2):
        assert sum(c * point(m) for c, m in closed.summands(u)) == value, u


@pytest.mark.parametrize("kind", FORMS)
def test_equal_terms_are_found_equal_and_near_misses_are_not(kind):
    drawn = list(defined_terms(kind, 60, depth=2))
    for (a, point, _), (b, _, _) in zip(drawn[::2], drawn[1::2]):
        left = (a + b) ** 2 / (y**2 + 1) - a * b / (y**2 + 1)
        right = (a**2 + a * b + b**2) * (y + 3) / (y**3 + 3 * y**2 + y + 3)
        assert FORMS[kind](left - right) is term(0)
        for wrong in (right + Fraction(1, 10**40), right * (1 + x**9), right + a - b):
            assert (FORMS[kind](left - wrong) is term(0)) == (point(left) == point(wrong))


@pytest.mark.parametrize("kind", FORMS)
def test_a_hidden_division_by_zero_and_a_huge_power_are_rejected(kind):
    with pytest.raises(Rejected, match="a division by zero"):
        FORMS[kind](1 / ((x + y) ** 2 - x**2 - 2 * x * y - y**2))
    with pytest.raises(Rejected, match="too large"):
        FORMS[kind](total(variables(" ".join(f"a{k}" for k in range(500)))) ** 2)


@pytest.mark.parametrize("kind", FORMS)
def test_a_long_product_has_its_exact_value(kind):
    point, root = Point(random.Random(1)), exp(term(Fraction(1, 2)) * t)
    product = (x + 1 / y + root) ** 5 * (2 / x - y + root**-3) ** 5 + 1
    assert point(FORMS[kind](product)) == point(product)


def test_a_square_of_many_vectors_is_expanded():
    vectors = variables(" ".join(f"v{k}" for k in range(20)), "vector")
    square = algebra.ratio(dot(total(vectors), total(vectors)) / (1 + x))
    assert sorted(square.top.values()) == [1] * 20 + [2] * (20 * 19 // 2)
