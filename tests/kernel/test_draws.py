"""Independence, conditional means and named laws, on instances that are built of draws."""

from fractions import Fraction as Q

import mpmath
import pytest
from flint import arb

from verify.kernel.instances.chance import ordinary
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.draws import Draws
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms import build as b
from verify.terms import chance as c
from verify.terms.chance import Omega, outcome
from verify.terms.draws import DRAWS, draw, named_law
from verify.terms.sequences import for_each, recursive
from verify.terms.term import term

X, Y, k, x = b.function("X"), b.function("Y"), b.variable("k", "int"), b.variable("x")
COIN = b.Law([1, 1], [1, -1])


def at(j):
    return X(j, outcome)


def holds(p, definitions):
    try:
        ev = Evaluator(Enclosures, {}, definitions := {Omega: DRAWS, **definitions})
        return all(ev.truth(q).sure.all() for q in ordinary(p, Draws(definitions)))
    except TooLarge:
        return False


def sequence(value):
    return {X: b.lam(k, outcome, value)}


def toss(index, law=COIN):
    return draw(outcome, law, 1, index)


INDEPENDENT = for_each(k, 0, None, c.is_independent(at(k), c.past(k, [X])))
ALIKE = for_each(k, 0, None, c.have_one_law(at(k), at(0)))
FAIR = for_each(k, 0, None, c.surely(b.eq(c.mean_given(at(k), c.past(k, [X])), 0)))
SIGNS = for_each(k, 0, None, c.has_law(at(k), "Rademacher"))


@pytest.mark.parametrize(
    ("p", "value"),
    [
        (INDEPENDENT, toss(0)),
        (INDEPENDENT, toss(k) + toss(k - 1)),
        (INDEPENDENT, toss(b.minimum(k, 500))),
        (INDEPENDENT, b.where(k < 500, toss(k), toss(k - 100))),
        (ALIKE, b.where(k < 500, 1, 2) * toss(k)),
        (FAIR, toss(0)),
        (FAIR, toss(k, b.Law([1, 2], [1, -1]))),
        (FAIR, toss(k) + b.where(k < 500, 0, 1)),
        (SIGNS, toss(k, named_law("Normal", 0, 1))),
    ],
)
def test_an_instance_is_not_believed_even_where_it_fails_only_far_out(p, value):
    assert holds(p, sequence(toss(k, named_law("Rademacher"))))
    assert not holds(p, sequence(value))


def test_a_recursion_that_reads_itself_shows_nothing():
    circle = recursive(0, [term(0)], k, b.where(k < 50, Y(k - 1, outcome), Y(k, outcome) + 1))
    rule = c.surely(b.eq(Y(k, outcome), circle.args[-1].args[0].args[2]))
    assert not holds(for_each(k, 1, None, rule), {Y: b.lam(k, outcome, circle.args[-1])})


def test_a_recursion_is_adapted_only_if_it_reads_no_later_term():
    adapted = for_each(k, 0, None, c.is_determined(Y(k, outcome), c.past(k, [X])))
    for step, expected in ((at(k - 1), True), (b.where(k < 50, at(k - 1), at(k)), False)):
        meaning = recursive(0, [term(0)], k, Y(k - 1, outcome) + step).args[-1]
        assert holds(adapted, sequence(toss(k)) | {Y: b.lam(k, outcome, meaning)}) == expected


def integral(density, *points):
    return lambda f: mpmath.quad(lambda t: f(t) * density(t), points)


def series(chance):
    return lambda f: mpmath.fsum(f(mpmath.mpf(j)) * chance(j) for j in range(70))


MEANS = {
    ("Normal", 1, 4): integral(lambda t: mpmath.npdf(t, 1, 2), -30, -2, 0, 1, 2, 40),
    ("Exponential", 2): integral(lambda t: 2 * mpmath.exp(-2 * t), 0, 1, 2, 40),
    ("ChiSquared", 4): integral(lambda t: t * mpmath.exp(-t / 2) / 4, 0, 1, 2, 30, 300),
    ("Uniform", -3, 5): integral(lambda t: 1 / 8, -3, -2, 0, 1, 2, 5),
    ("Poisson", 3): series(lambda j: mpmath.exp(-3) * 3**j / mpmath.factorial(j)),
    ("Binomial", 9, Q(1, 4)): series(lambda j: mpmath.binomial(9, j) * 3.0 ** (9 - j) / 4**9),
    ("Bernoulli", Q(1, 4)): lambda f: (3 * f(0) + f(1)) / 4,
    ("Rademacher",): lambda f: (f(-1) + f(1)) / 2,
}
SMOOTH = (x**3 - x) * b.exp(x / 4), lambda t: (t**3 - t) * mpmath.exp(t / 4)
BODIES = [
    SMOOTH,
    (b.indicator(abs(x) > 2), lambda t: abs(t) > 2),
    (b.indicator(-x >= -2) * x**2, lambda t: (t <= 2) * t**2),
    (b.maximum(x, 1) * b.exp(-x / 3), lambda t: max(t, 1) * mpmath.exp(-t / 3)),
]


@pytest.mark.parametrize("law", MEANS)
def test_the_mean_over_a_named_law_is_that_of_quadrature(law):
    ev = Evaluator(Enclosures, {}, {Omega: DRAWS} | sequence(toss(k, named_law(*law))))
    means = [(c.mean(b.lam(x, body)(at(1))), f) for body, f in BODIES]
    with balls.precision(128):
        for t, f in means:
            assert float(arb(ev(t).values[0])) == pytest.approx(float(MEANS[law](f)), rel=1e-7)


def test_an_infinite_mean_has_no_value():
    for law, body in (
        (("Exponential", 1), b.exp(2 * at(0))),
        (("Normal", 0, 1), b.exp(at(0) ** 2)),
    ):
        ev = Evaluator(Enclosures, {}, {Omega: DRAWS} | sequence(toss(k, named_law(*law))))
        assert not balls.is_defined(ev(c.mean(body)).values[0])
