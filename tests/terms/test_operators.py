"""Each field of each row of the table is held against mpmath's values."""

from fractions import Fraction as Q
from itertools import pairwise, product

import mpmath
import pytest
from flint import arb

from verify.kernel.trend import Ray
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.terms import build as b
from verify.terms import signs
from verify.terms.defined import conditions
from verify.terms.operators import FUNCTIONS
from verify.terms.term import substitute, term
from verify.text import read_expression

x, y = b.variables("x y")
POINTS = [Q(k, 4) for k in range(-14, 15)]
UNARY = [name for name, row in FUNCTIONS.items() if row.arity == 1]
IN_MPMATH = {"abs": "fabs", "normcdf": "ncdf", "normpdf": "npdf"}


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(50), balls.precision(192):
        yield


def reference(name, q):
    try:
        value = getattr(mpmath, IN_MPMATH.get(name, name))(mpmath.mpf(q.numerator) / q.denominator)
    except ValueError:
        return None
    return value if isinstance(value, mpmath.mpf) and mpmath.isfinite(value) else None


def graph(name):
    return [(q, value) for q in POINTS if (value := reference(name, q)) is not None]


def at(t, q, kind=Enclosures):
    return Evaluator(kind, {x: kind.of([q]), y: kind.of([Q(-3, 2)])}, {})(t)


def agrees(t, q, value, digits=35):
    return abs(at(t, q).values[0] - arb(str(value))) < arb(10) ** -digits


@pytest.mark.parametrize("name", UNARY)
def test_domain_and_value(name):
    call = b.node(name, x)
    for q in POINTS:
        value, met = reference(name, q), all(at(p, q).sure for p in conditions(call))
        assert met == balls.is_defined(at(call, q).values[0]) == (value is not None), q
        rough = at(call, q, Floats).mid[0]
        assert rough == pytest.approx(float("nan" if value is None else value), nan_ok=True), q
        assert value is None or agrees(call, q, value), q


@pytest.mark.parametrize("name", UNARY)
def test_definition_and_derivative(name):
    row, h = FUNCTIONS[name], Q(1, 2**60)
    assert row.floats or row.definition
    for q, value in graph(name):
        assert not row.definition or agrees(row.definition(x), q, value), q
        if row.derivative and balls.is_defined(at(row.derivative(x), q).values[0]):
            below, above = reference(name, q - h), reference(name, q + h)
            assert below is None or agrees(row.derivative(x), q, (above - below) * 2**59, 20), q


@pytest.mark.parametrize("name", UNARY)
def test_sort_range_monotonicity_and_root(name):
    row, points = FUNCTIONS[name], graph(name)
    for q, value in points:
        assert row.sort != "int" or value == int(value)
        exact = Q(*mpmath.libmp.to_rational(value._mpf_))
        assert all(at(p, exact).sure for p in row.values.conditions(x)), q
        assert not row.even or reference(name, -q) == value
        if row.root is not None:
            assert mpmath.sign(value) == row.direction * mpmath.sign(
                (abs(q) if row.even else q) - row.root
            )
    for (q, before), (_, after) in pairwise(points):
        assert (row.even and q < 0) or row.direction * (after - before) >= 0, q


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_spelling_reads_as_the_function(name):
    row = FUNCTIONS[name]
    call = b.node(name, *[x, y][: row.arity])
    for spelling in (name, *row.aliases):
        assert read_expression(str(call).replace(name, spelling), {"x": x, "y": y}) is call


INNER = [x, -x, x**2, x**3, 1 / x, x * y, y / x, x - 1, x * (x + 1), 2**x, (-2) ** x, x**x, x**y]
INNER += [
    b.maximum(x, 0),
    b.minimum(x, y),
    1 / b.floor(x + Q(1, 8)),
    x / (x + 2),
    term(Q(1, 2)) ** -x,
]
TERMS = INNER + [b.node(name, u) for name, u in product(UNARY, (x, 1 / x, y * x**2))]


def test_the_signs_that_a_form_gives_are_true():
    claimed = 0
    for t, q in product(TERMS, POINTS[::2]):
        value, found = at(t, q).values[0], signs.by_form(t)
        seen = (
            signs.POSITIVE * (value > 0) | signs.NEGATIVE * (value < 0) | signs.NIL * (value == 0)
        )
        assert signs.within(seen, found), (t, q)
        claimed += found != signs.ANY
    assert claimed > 300


def test_a_relation_that_is_said_to_last_along_a_ray_does():
    lasting = 0
    for t, start, way in product(TERMS, (Q(-5, 4), Q(1, 4), Q(2)), (1, -1)):
        if not balls.is_defined(at(t, start).values[0]):
            continue
        ray = Ray(
            Evaluator(Enclosures, {x: Enclosures.of([start]), y: at(y, 0)}, {}), x, way, False
        )
        for p in (t <= substitute(t, {x: term(start)}), t >= substitute(t, {x: term(start)})):
            if ray.keeps(p, True):
                lasting += 1
                for q in (start + way * Q(k, 4) for k in range(1, 12)):
                    if not at(p, q).defined:
                        break
                    assert at(p, q).possible, (p, q)
    assert lasting > 150
