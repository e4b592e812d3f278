"""The checkers, the evaluator, the intervals and the scripts agree on where a term is defined and
on its value. The scripts work in mpmath, which shares no code with the others."""

from contextlib import suppress
from fractions import Fraction as Q
from functools import cache
from random import Random

import mpmath
import numpy as np
import pytest
from flint import arb

import verify
from verify.explain import script
from verify.explain.python import Python
from verify.kernel.algebra import normal
from verify.kernel.closed.certificate import goals, is_evident
from verify.kernel.closed.region import BITS, Region
from verify.kernel.rejection import Rejected
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.intervals import encloser
from verify.terms import build as b
from verify.terms.defined import conditions
from verify.terms.linear import KL, TV, entropy, identity, logdet, norm
from verify.terms.operators import FUNCTIONS
from verify.terms.signs import NEGATIVE, NIL, POSITIVE
from verify.terms.sorts import BINDERS
from verify.terms.term import subterms, term

x, y, s = b.variables("x y s")
n, k = b.variables("n k", "int")
S = verify.variable("S", "sample real")
VALUES = [Q(q) for q in ("-3", "-2", "-1", "-1", "-1/2", "0", "0", "1/4", "1", "1", "3/2", "2")]
UNARY = [op for op, row in FUNCTIONS.items() if row.arity == 1]


@pytest.fixture(autouse=True)
def precision():
    with mpmath.workdps(60), balls.precision(BITS):
        yield


def any_term(random, depth, leaves=(x, y, n)):
    if not depth or random.random() < 0.1:
        return random.choice([*leaves, *leaves, term(random.choice(VALUES))])
    u, v, w = (any_term(random, depth - 1, leaves) for _ in "uvw")
    test = random.choice([v < w, v <= w, b.eq(v, 0), b.all_of(v > 0, b.ne(w, 1))])
    return random.choice(
        [u + v, u - v, u * v, u / v, u**v, u**v, u**v, b.where(test, u, w)]
        + [b.node(random.choice(["min", "max", "binomial"]), u, v)]
        + [b.node(random.choice(UNARY), u) for _ in range(5)]
    )


def any_binder(random):
    body, weights = any_term(random, 2, (s, x)), [y, abs(n), abs(x)]
    law = b.Law(random.sample(weights, 3), [*random.sample(VALUES, 2), x])
    indexed = any_term(random, 2, (k, x))
    return random.choice(
        [
            b.E(s, law, body),
            b.Sup(s, law, body),
            b.indicator(b.forall(s, law, body <= 1)),
            b.E(S, b.Sample(law, 2), b.Sum(k, 1, 2, b.lam(s, body)(S[k]))),
            b.Sum(k, 0, n, indexed),
            b.Sup(k, b.Range(0, n), indexed),
        ]
    )


def any_matrix(random, depth):
    """Of size 2, often singular, unsymmetric or indefinite."""

    def vector():
        return b.vec(*random.choices([x, y, n, 0, 1, 2, b.sqrt(2)], k=2))

    if not depth:
        u, v = vector(), vector()
        return random.choice([b.rows(u, v), b.outer(u, u), b.outer(u, v), x * identity(2)])
    A, B = (any_matrix(random, depth - 1) for _ in "AB")
    gram = b.transpose(A) * A
    roots = [b.sqrt(gram), b.sqrt(gram - y * identity(2)), b.sqrt(A)]
    return random.choice([A + B, A * B, b.inv(A), b.inv(A + B), *roots])


def any_compound(random):
    """Matrices, norms and divergences, least and largest values, and `or`."""
    A, B = (any_matrix(random, random.choice([0, 1, 1, 2])) for _ in "AB")
    u, v = (b.vec(*random.choices([x, y, abs(x), 0, Q(1, 3), 2], k=3)) for _ in "uv")
    p, q, indexed = any_term(random, 1), any_term(random, 1), any_term(random, 1, (k, x))
    return random.choice(
        [b.trace(A * B), (A * b.vec(1, 3))[2], b.trace(A), logdet(A), norm(A, "fro")]
        + [b.indicator(b.eq(b.transpose(A * B), A * B)), b.indicator(b.any_of(p < 1, q > 0))]
        + [norm(u, random.choice([1, "inf", y, 3]), 3), KL(u, v, 3), TV(u, v, 3), entropy(u, 3)]
        + [b.Min(k, 0, n, indexed), b.Max(k, 0, n, indexed)]
    )


def on(kind, t, point):
    return Evaluator(kind, {v: kind.of([q]) for v, q in point.items()}, {})(t)


def is_clear(t, point):
    """Whether rounding decides nothing: no part is huge, tiny, or inexactly near an integer.
    The parts of the conditions count too, so that tan(pi/2) is left out."""
    for part in subterms(t, *conditions(t)):
        if part.sort in ("int", "real") and part.free <= point.keys():
            value = on(Enclosures, part, point).values[0]
            if balls.is_defined(value) and balls.rational(value) != 0:
                size, exact = float(arb(value)), not isinstance(value, arb)
                if not 1e-6 < abs(size) < 1e6 or (not exact and abs(size - round(size)) < 1e-6):
                    return False
    return True


@cache
def cases(make, count):
    """(term, point, its enclosure or None), at negative, zero and whole values above all."""
    found = []
    for random in map(Random, range(count)):
        t = any_term(random, random.choice([1, 2, 2, 3])) if make is any_term else make(random)
        point = {x: random.choice(VALUES), y: random.choice(VALUES), n: Q(random.randint(-2, 3))}
        if is_clear(t, point):
            value = arb(on(Enclosures, t, point).values[0])
            if not value.is_finite() or value.rad() < 1e-40:  # else a test was too close to call
                found.append((t, point, value if value.is_finite() else None))
    undefined = sum(value is None for *_, value in found)
    assert count / 8 < undefined < len(found) - count / 4
    return found


def closed():
    return cases(any_term, 800)


def every():
    return closed() + cases(any_binder, 200) + cases(any_compound, 250)


def near(number, value, digits):
    return abs(arb(str(number)) - value) < (1 + abs(value)) / 10**digits


def test_the_conditions_of_a_closed_form_hold_exactly_where_it_has_a_value():
    for t, point, value in closed():
        met = on(Enclosures, b.all_of(b.ZERO <= 1, *conditions(t)), point)
        assert (met.sure.all(), met.possible.all()) == (value is not None,) * 2, (t, point)


def test_what_a_proof_may_show_instead_is_enough_for_a_value():
    for t, point, value in every():
        for asked in (conditions(t), conditions(t, simple=True)):
            if value is None:
                assert not on(Enclosures, b.all_of(b.ZERO <= 1, *asked), point).sure.all(), t


def test_floats_agree_with_balls():
    for t, point, value in every():
        (mid,), (error,) = on(Floats, t, point).arrays
        assert np.isnan(mid) if value is None else near(mid, value, 8), (t, point)
        assert value is None or error >= 0, (t, point)


@pytest.mark.parametrize("exact", [False, True])
def test_scripts_agree_with_balls(exact):
    names = {"mp": mpmath.mp, "Q": Q if exact else mpmath.mpf}
    for module, wanted in script._IMPORTS.items():
        exec(f"from {module} import {', '.join(wanted)}", names)
    exec("\n".join(script._preamble().values()), names)
    for t, point, value in every():
        python = Python(exact, {}, names)
        given = {python.name(v): eval(python(term(q)), names) for v, q in point.items()}
        try:
            found = eval(f"decimal({python(t)})" if exact else python.number(t), names | given)
        except (ArithmeticError, ValueError):
            found = None
        if value is not None:
            assert found is not None and near(found, value, 30), (t, point)
        elif not any(u.op in (*BINDERS, "and") for u in subterms(t)):
            assert found is None, (t, point)  # Python stops at the first part of a test that fails


def test_normal_forms_intervals_and_signs_agree_with_balls():
    for t, point, value in every():
        if value is not None and on(Enclosures, b.all_of(b.ZERO <= 1, *conditions(t)), point).sure:
            assert arb(on(Enclosures, normal(t), point).values[0]).overlaps(value), (t, point)
    for t, point, value in closed():
        if value is None or any(u.op == "if" for u in subterms(t)):
            continue
        sign = POSITIVE if value > 0 else NEGATIVE if value < 0 else NIL
        for below, above in ((0, 0), (1, 0), (0, 1), (2, 2)):
            box = {v: (arb(float(q - below)), arb(float(q + above))) for v, q in point.items()}
            region, (low, high) = Region({}, box), encloser(box, {})(t)
            assert not (value < low or value > high), (t, point, box)
            assert region.signs(t) & sign, (t, point, box)
            same = arb(on(Enclosures, region.normal(t), point).values[0])
            assert same.overlaps(value), (t, point, box)


def test_the_closed_form_checker_assumes_no_more_and_asks_no_less_than_a_value():
    shown = 0
    for t, point, value in closed()[:500]:
        here = [b.eq(v, q) for v, q in point.items() if v in t.free]
        if value is not None:
            assert not is_evident(b.ONE <= 0, [*here, t <= t + 1]), (t, point)
            shown += not goals(t <= t + 1, here, simple=False)
        else:
            for simple in (True, False):
                with suppress(Rejected):
                    assert goals(t <= t + 1, here, simple), (t, point)
    assert shown > 200


def test_a_hypothesis_says_nothing_of_the_branch_that_it_does_not_take():
    hypothesis = b.where(b.all_of(x > 0, x < 1), b.log(x), 0) <= 5
    assert not is_evident(x > 0, [hypothesis])
    assert not goals(hypothesis, [x < -1], simple=False)


def test_an_outcome_of_weight_0_is_outside_the_support():
    law, at = b.Law([y, 1, 3], [0, 1, 2]), {y: Q(0)}
    assert on(Enclosures, b.E(k, law, 2 / k), at).values[0] == balls.exact(Q(5, 4))
    assert on(Enclosures, b.Sup(k, law, -k), at).values[0] == -1
    assert on(Enclosures, b.forall(k, law, k >= 1), at).sure
    assert not on(Enclosures, b.within(0, law), at).possible
    assert on(Enclosures, b.within(0, law), {y: Q(1, 10**50)}).sure
    for p in (b.within(1, law), b.forall(k, law, k >= 0), b.Sup(k, law, k) <= 2):
        assert not on(Enclosures, p, {y: Q(-1)}).defined


ROOTS = ["x^(2^n) = 1", "n integer", "n >= 1"]


def test_a_negative_root_refutes():
    assert verify.check("x = 1", ROOTS).verdict == "refuted"


def test_the_best_constant_allows_for_a_negative_root():
    result = verify.check("abs(x - 1) <= C", ROOTS, sharpen="C")
    assert (result.verdict, result.finding["constant"]["exact"]) == ("proved", "2")
