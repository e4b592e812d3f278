"""Series, endless products and integrals are enclosed, and only if they converge absolutely."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from flint import arb

from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.tails import NoBound, Tail
from verify.terms.build import Prod, Range, Sum, Sup, atan, erfc, exp, log, sin, sqrt, variable
from verify.terms.term import term
from verify.text.claims import claim_from_text

mp = mpmath.mp
KNOWN = [
    ("sum(1/k^2, k=1..inf)", mp.pi**2 / 6),
    ("sum(k^(-1.5), k=1..inf)", mp.zeta(1.5)),
    ("sum(1/(k*(k + 1)), k=1..inf)", 1),
    ("sum(k*0.9^k, k=1..inf)", 90),
    ("sum(0.999^k, k=0..inf)", 1000),
    ("sum((-1/2)^k, k=0..inf)", mp.mpf(2) / 3),
    ("sum(3^k/factorial(k), k=0..inf)", mp.e**3),
    ("sum(log(k)/k^3, k=1..inf)", -mp.zeta(3, derivative=1)),
    ("prod(1 - 1/k^2, k=2..inf)", 0.5),
    ("integral(exp(-x^2/2), x=-inf..inf)", mp.sqrt(2 * mp.pi)),
    ("integral(1/sqrt(1 - x), x=0..1)", 2),
    ("integral(log(x), x=0..1)", -1),
    ("integral(1/(1 + x^2), x=0..inf)", mp.pi / 2),
    ("integral(abs(x - 1/3), x=1..0)", -mp.mpf(5) / 18),
    ("integral(sqrt(x)*exp(-x), x=0..inf)", mp.gamma(1.5)),
]
UNDEFINED = [
    "sum(1/k, k=1..inf)",
    "sum((-1)^k/k, k=1..inf)",
    "sum(1.001^k/k^9, k=1..inf)",
    "sum(1/(k - 5000)^2, k=1..inf)",
    "prod(1 - 1/k, k=2..inf)",
    "integral(1/x, x=0..1)",
    "integral(1/x^2, x=-1..2)",
    "integral(sin(x)/x, x=1..inf)",
    "integral(log(x), x=-1..3)",
    "integral(sqrt(x^2 - 1/100), x=-1..2)",
]


def value(text, kind=Enclosures):
    with balls.precision(256):
        return Evaluator(kind, {}, {})(claim_from_text(f"{text} <= 0").left).arrays[0][0]


@pytest.mark.parametrize(("text", "true"), KNOWN)
def test_a_known_value_is_enclosed_and_estimated(text, true):
    found = arb(value(text))
    assert found.overlaps(arb(float(true), 1e-13 * abs(float(true))))
    assert found.rad() < 1e-3
    assert value(text, Floats) == pytest.approx(float(true), rel=1e-2)


@pytest.mark.parametrize("text", UNDEFINED)
def test_what_does_not_converge_absolutely_or_has_no_value_is_undefined(text):
    assert not balls.is_defined(value(text))


def _random_term(random, x, depth):
    if not depth:
        return random.choice([x, x, 1 / x, term(Fraction(random.randint(-6, 6), 2))])
    a, b = (_random_term(random, x, depth - 1) for _ in range(2))
    unary = random.choice([exp, log, sqrt, sin, atan, erfc, abs])
    return random.choice(
        [a + b, a - b, a * b, a / b, a**-2, a**b, unary(a), unary(-a), exp(-a) * b]
    )


def test_a_function_stays_within_the_enclosure_of_its_growth():
    x, random, enclosed = variable("x"), Random(0), 0
    with balls.precision(200):
        for _ in range(1500):
            t = _random_term(random, x, random.randint(1, 3))
            try:
                f = Tail(x, 8, {}).of(t)
            except NoBound:
                continue
            enclosed += 1
            for place in (8, 9, 30, 400):
                true = Evaluator(Enclosures, {x: Enclosures.of([Fraction(place)])}, {})(t).values[0]
                scale = (f.power * arb(place).log() + f.rate * place).exp()
                assert arb(true).overlaps(arb(f.constant + f.size * scale)), (t, place)
    assert enclosed > 500


def test_partial_sums_products_and_maxima_are_read_off_one_table():
    j, k = variable("j", "int"), variable("k", "int")
    inner = Sum(j, 2, k, j) + Prod(j, 1, k - 1, j + 1) + Sup(j, Range(0, k), j * (5 - j))
    by_hand = (0 + 1 + 4) + (2 + 2 + 6) + (5 + 6 + 6) + (9 + 24 + 6)
    assert Evaluator(Enclosures, {}, {})(Sum(k, 1, 4, inner)).values[0] == by_hand
    assert Evaluator(Floats, {}, {})(Sum(k, 1, 4, inner)).mid[0] == by_hand
    assert (
        Evaluator(Enclosures, {}, {})(Sum(k, 1, 5000, Sum(j, 1, k, 2 * j - 1) / k**2)).values[0]
        == 5000
    )
