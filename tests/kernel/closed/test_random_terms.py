"""Random terms and claims, against values from mpmath, which shares no code with the prover."""

import operator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from random import Random

import mpmath
import pytest
from flint import arb

from verify import scalar
from verify.kernel.closed.limits import limit
from verify.kernel.closed.region import BITS, Region
from verify.kernel.derivatives import derivative
from verify.numeric import balls
from verify.numeric.taylor import taylor
from verify.terms.build import ZERO, node, pi
from verify.terms.operators import FUNCTIONS
from verify.terms.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE
from verify.terms.term import term, variable

x, y, n = variable("x"), variable("y"), variable("n", "int")
NUMBERS = [term(Fraction(q)) for q in ("0", "1", "1", "2", "3", "-1", "1/2", "-1/2", "1/3", "3/2")]
UNARY = [op for op, row in FUNCTIONS.items() if row.arity == 1]
SLACK = mpmath.mpf(10) ** -25


class Undefined(Exception):
    pass


class Unclear(Exception):
    """Rounding may decide the answer."""


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(100), balls.precision(BITS):
        yield


def value(t, point):
    if t.op in ("num", "var"):
        q = t.data if t.op == "num" else point[t]
        return mpmath.mpf(q.numerator) / q.denominator
    args = [value(arg, point) for arg in t.args]
    if t.op not in ("add", "mul", "neg") and any(0 < abs(a - mpmath.nint(a)) < 1e-80 for a in args):
        raise Unclear
    if t.op == "pow" and args[0] == 0 > args[1]:
        raise Undefined
    if t.op == "binomial" and args[0] <= -1:
        raise Undefined
    joins = {"add": operator.add, "mul": operator.mul, "div": operator.truediv}
    joins |= {"pow": operator.pow, "min": min, "max": max}
    try:
        if t.op in joins:
            out = reduce(joins[t.op], args)
        else:
            own = {"neg": operator.neg, "abs": abs, "pi": lambda: +mpmath.pi}
            own |= {"normcdf": mpmath.ncdf, "normpdf": mpmath.npdf}
            out = (own.get(t.op) or getattr(mpmath, t.op))(*args)
    except (ValueError, ZeroDivisionError) as error:
        raise Undefined from error
    if not isinstance(out, mpmath.mpf) or not mpmath.isfinite(out):
        raise Undefined
    if out and not 1e-90 < abs(out) < 1e14:
        raise Unclear
    return out


def any_term(random, leaves, depth):
    if not depth or random.random() < 0.15:
        return random.choice(leaves if random.random() < 0.65 else [*NUMBERS, pi])
    a, b = (any_term(random, leaves, depth - 1) for _ in "ab")
    chance = random.random()
    if chance < 0.45:
        return random.choice([a + b, a - b, a * b, a * b, a / b])
    if chance < 0.6:
        return a ** random.choice([*NUMBERS, b])
    if chance < 0.65:
        return node(random.choice(["min", "max", "binomial"]), a, b)
    common = ("exp", "log", "sqrt", "sin", "cos", "abs")
    return node(random.choice([*UNARY, *common, *common]), a)


def any_span(random):
    ends = sorted(random.sample([-3, -1, 0, 0, Fraction(1, 3), 1, 2, 5], 2))
    return [None if random.random() < 0.25 else Fraction(end) for end in ends]


def any_point(random, spans):
    point = {}
    for v, (low, high) in spans.items():
        low, high = -9 if low is None else low, 9 if high is None else high
        inside = low + (high - low) * Fraction(random.randrange(1025), 1024)
        choices = [inside, inside, inside, low, high, 0, 1, -1, round(inside)]
        point[v] = Fraction(random.choice([q for q in choices if low <= q <= high]))
        if v.sort == "int":
            point[v] = Fraction(random.choice([k for k in range(-9, 10) if low <= k <= high]))
    return point


def any_setting(seed, depth):
    random = Random(seed)
    leaves = random.choice([[x], [x], [x, y], [x, n], [n]])
    return random, any_term(random, leaves, depth), {v: any_span(random) for v in leaves}


def region_of(spans):
    return Region({}, {}).assuming(
        (v - end, signs)
        for v, span in spans.items()
        for end, signs in zip(span, (NONNEGATIVE, NONPOSITIVE))
        if end is not None
    )


def values(random, t, spans, count):
    for _ in range(count):
        point = any_point(random, spans)
        with suppress(Undefined, Unclear):
            yield point, value(t, point)


def encloses(span, number):
    slack = arb(str(SLACK * (1 + abs(number))))
    return span[0] <= arb(str(number)) + slack and arb(str(number)) - slack <= span[1]


def test_normal_forms_enclosures_and_signs_agree_with_values(seeds=range(600)):
    compared = 0
    for seed in seeds:
        random, t, spans = any_setting(seed, 3)
        region = region_of(spans)
        for point, exact in values(random, t, spans, 5):
            assert encloses(region.enclose(t), exact), (seed, t, point)
            if abs(exact) > SLACK:
                assert region.signs(t) & (POSITIVE if exact > 0 else NEGATIVE), (seed, t, point)
            elif exact == 0 and not region.signs(t) & NIL:
                assert region.enclose(t)[1] - region.enclose(t)[0] < 1e-50, (seed, t, point)
            with suppress(Unclear):
                assert abs(value(region.normal(t), point) - exact) < SLACK, (seed, t, point)
                compared += 1
    assert compared > 1000


def test_derivatives_and_taylor_coefficients_agree_with_differences(seeds=range(300)):
    compared, h = 0, Fraction(1, 10**35)
    for seed in seeds:
        random = Random(seed)
        t, at = any_term(random, [x], 3), Fraction(random.randrange(-999, 999), 401)
        with suppress(Undefined, Unclear, scalar.Rejected):
            value(t, {x: at})
            slope = (value(t, {x: at + h}) - value(t, {x: at - h})) * 10**35 / 2
            assert encloses(taylor(t, {x: arb(balls.exact(at))}, x, 2)[1], slope), (seed, t)
            f = region_of({x: (at - h, at + h)}).normal(t)
            assert abs(value(derivative(f, x), {x: at}) - slope) < 1e-12, (seed, t)
            compared += 1
    assert compared > 100


def test_limits_agree_with_values_near_the_end(seeds=range(300)):
    compared = 0
    for seed in seeds:
        random = Random(seed)
        t = any_term(random, [x], 3)
        end, side = random.choice([ZERO, term(1), None]), random.choice([1, -1])
        way = [
            end.data + Fraction(side, 10**k) if end is not None else Fraction(-side * 10**k)
            for k in (3, 6, 12)
        ]
        span = sorted([way[0], end.data]) if end is not None else [None, way[0]][::side]
        region = region_of({x: span})
        region = region if end is None else region.assume(side * (x - end), POSITIVE)
        with suppress(Undefined, Unclear, scalar.Rejected):
            near, nearer = (value(t, {x: at}) for at in way[1:])
            found = value(limit(Region({}, {}), region.normal(t), x, end, side), {})
            assert abs(nearer - found) <= max(1e-3, abs(near - found) * 0.999), (seed, t, end, side)
            compared += 1
    assert compared > 60


def test_claims_that_get_proved_hold_at_random_points(seeds=range(120)):
    """Each claim bounds a term by the least of a few of its values, so that many are just false."""
    proved = 0
    for seed in seeds:
        random, t, spans = any_setting(seed, 3)
        seen = [exact for _, exact in values(random, t, spans, 4)]
        least = Fraction(int(mpmath.floor(min(seen, default=0) * 16)), 16)
        claim = random.choice([least <= t, least <= t, least < t])
        conditions = [v >= span[0] for v, span in spans.items() if span[0] is not None]
        conditions += [v <= span[1] for v, span in spans.items() if span[1] is not None]
        if (certificate := scalar.prove(claim, conditions, 100_000)) is None:
            continue
        scalar.check(claim, conditions, certificate)
        proved += 1
        for _ in range(40):
            with suppress(Unclear):
                gap = value(t - least, point := any_point(random, spans))
                assert gap > -SLACK, (seed, claim, point)
    assert proved > 30
