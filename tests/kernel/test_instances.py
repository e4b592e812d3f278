"""An instance meets a hypothesis only if its own terms show it. Each true case has a false twin."""

import random
from fractions import Fraction as Q

import pytest

from verify import (
    Claim,
    Differentiable,
    Finite,
    Instance,
    Interval,
    Law,
    Reals,
    Sample,
    Sum,
    Vectors,
    dot,
    eq,
    exp,
    floor,
    forall,
    function,
    lam,
    log,
    maximum,
    minimum,
    psd,
    recursion,
    rows,
    sqrt,
    stated,
    symmetric,
    term,
    variable,
    variables,
    vec,
    where,
)
from verify.kernel.witness import Witness, admission
from verify.terms import properties
from verify.terms.build import Region, holds, put
from verify.terms.sequences import recursive

x, y, v = variables("x y v", "vector")
s, t, c = variables("s t c")
k, n = variables("k n", "int")
f, slope, a, b = function("f"), function("slope"), function("a"), function("b")
grad, X, A = function("grad_f", "vector"), variable("X", "set vector"), variable("A", "matrix")
TINY = Q(1, 10**40)
SEGMENT = Region(lam(x, minimum(x[1] + 1, 1 - x[1])), vec(0))


def meets(hypothesis, meanings):
    instance = Instance("test")
    for symbol, meaning in meanings.items():
        instance.define(symbol, meaning)
    claim = Claim(id="test", given={"it": hypothesis}, left=term(0), printed=0)
    return bool(admission(claim, Witness(instance, {})))


def convex(points=Vectors):
    chord = f(t * x + (1 - t) * y) <= t * f(x) + (1 - t) * f(y)
    return forall([x, y], points, forall(t, Interval(0, 1), chord))


def ramp(u):
    return maximum(u, 0) ** 2


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (abs(x[1] - 3), -TINY * abs(x[1] - 10**9)),
        ((x[1] + x[2] / 2) ** 2, (x[1] + x[2] / 2) ** 2 - TINY * x[2] ** 2),
        (ramp(x[1]) - ramp(x[1] - 1), ramp(x[1] - TINY) - ramp(x[1])),
        (x[1] ** 2 - ramp(x[1] - 5), x[1] ** 2 - (1 + TINY) * ramp(x[1] - 5)),
        (maximum(x[1], exp(x[2])), minimum(x[1], x[2])),
        (sqrt(x[1] ** 2 + (x[2] - 1) ** 2), sqrt(x[1] ** 2) * sqrt(x[2] ** 2)),
        (x[1] ** 4, x[1] ** 3),
        (x[1] ** 2, x[1] ** 3 / x[1]),  # which is undefined at 0
    ],
)
def test_convexity_is_read_off_the_function(true, false):
    given = stated("", convex(), eq(v, v))
    assert meets(given, {f: lam(x, true), v: vec(0, 0)})
    assert not meets(given, {f: lam(x, false), v: vec(0, 0)})


def test_a_function_may_be_convex_on_its_set_alone():
    cubic = {f: lam(x, x[1] ** 3 + 3 * x[1] ** 2), X: SEGMENT}
    assert meets(convex(X), cubic)
    assert not meets(convex(X), cubic | {f: lam(x, x[1] ** 3 + (3 - TINY) * x[1] ** 2)})


@pytest.mark.parametrize("dimension", [1, 3])
def test_smoothness_needs_the_right_gradient_and_the_right_constant(dimension):
    g, way = Differentiable("f"), vec(*range(1, dimension + 1))
    u = dot(way, x)
    huber = {f: lam(x, (ramp(u + 1) - ramp(u - 1)) / 2), c: dot(way, way)}
    huber[grad] = lam(x, (maximum(u + 1, 0) - maximum(u - 1, 0)) * way)
    assert meets(g.smooth(c), huber)
    assert meets(g.convex(), huber)
    assert not meets(g.smooth(c - TINY), huber)
    assert not meets(g.strongly_convex(TINY), huber)
    assert not meets(g.convex(), huber | {grad: lam(x, huber[grad](x) + TINY * way)})


def test_a_minimiser_is_checked_at_every_centre():
    best = function("best", "vector")
    given = forall(y, Vectors, forall(x, X, f(best(y), y) <= f(x, y)))
    model = {f: lam(x, y, abs(x[1]) + (x[1] - y[1]) ** 2 / 2), X: SEGMENT}

    def shrunk(by, end):
        free = y[1] - minimum(maximum(y[1], -by), by)
        return model | {best: lam(y, vec(minimum(maximum(free, -1), end)))}

    assert meets(given, shrunk(1, 1))
    assert not meets(given, shrunk(1 + TINY, 1))
    assert not meets(given, shrunk(1, 1 - TINY))


def test_all_vectors_are_those_of_the_widest_that_the_claim_holds():
    first = {f: lam(x, abs(x[1]))}
    holder = forall([x, y], Vectors, dot(x, y) <= f(x) * f(y))
    assert meets(stated("", holder, eq(v, v)), first | {v: vec(1)})
    assert not meets(stated("", holder, eq(v, v)), first | {v: vec(1, 0)})
    assert not meets(stated("", holder, dot(vec(0, 1), vec(0, 1)) >= 0), first)


@pytest.mark.parametrize(
    ("function", "right", "wrong"),
    [
        (s**3, 3 * s**2, 3 * s**2 + TINY),
        (1 / (1 + exp(-s)), exp(-s) / (1 + exp(-s)) ** 2, exp(s) / (1 + exp(-s)) ** 2),
        (s * abs(s), 2 * abs(s), 2 * s),
        (abs(s), None, where(s > 0, 1, where(s < 0, -1, 0))),
        (where(s > 0, 1, 0), None, term(0)),
        (floor(s), None, term(0)),
        (log(s), None, 1 / s),
        (s / s, None, term(0)),
    ],
)
def test_a_derivative_is_one_at_every_point(function, right, wrong):
    given = properties.derivative(f, slope)
    assert right is None or meets(given, {f: lam(s, function), slope: lam(s, right)})
    assert not meets(given, {f: lam(s, function), slope: lam(s, wrong)})


def test_a_subdifferential_has_no_slope_too_many_and_none_too_few():
    slopes = function("slopes", "set vector")

    def between(left, right, normals=True):
        low, high = where(x[1] <= 0, left, 1), where(x[1] < 0, -1, right)
        margins = [v[1] - low, high - v[1]]
        if normals:
            margins = [where(x[1] <= -1, 0, margins[0]), where(x[1] >= 1, 0, margins[1])]
        model = {f: lam(x, abs(x[1])), X: SEGMENT}
        return model | {slopes: lam(x, Region(lam(v, minimum(*margins)), vec(0)))}

    given = properties.subdifferential(f, X, slopes)
    assert meets(given, between(-1, 1))
    assert not meets(given, between(-1, 1 + TINY))
    assert not meets(given, between(-1, 1 - TINY))
    assert not meets(given, between(-1, 1, normals=False))


def test_a_legendre_function_is_strictly_convex_and_its_set_is_convex():
    given = properties.legendre(f, grad, X, Vectors)
    model = {f: lam(x, dot(x, x)), grad: lam(x, 2 * x), X: SEGMENT}
    assert meets(given, model)
    assert not meets(given, model | {grad: lam(x, x)})
    assert not meets(given, model | {f: lam(x, x[1]), grad: lam(x, vec(1))})
    assert not meets(given, model | {X: Finite(vec(0), vec(1))})
    assert not meets(given, model | {X: Region(lam(x, abs(x[1]) - 1), vec(1))})


def test_an_equation_with_irrational_sides_is_settled_by_algebra():
    assert meets(eq(c**2 + c, 1), {c: (sqrt(5) - 1) / 2})
    assert meets(eq(exp(c), 3), {c: log(3)})
    assert not meets(eq(exp(c), 3), {c: log(3) + exp(-100_000)})
    assert not meets(eq(c - c, 0), {c: 1 / (sqrt(2) ** 2 - 2)})


def test_a_matrix_is_symmetric_and_semidefinite_by_its_entries():
    root, unit = sqrt(2), rows(vec(1, 0), vec(0, 1))
    assert meets(psd(A - root * unit), {A: rows(vec(1 + root, 1), vec(1, 1 + root))})
    assert not meets(symmetric(A), {A: rows(vec(1, root), vec(root + exp(-100_000), 1))})
    assert not meets(psd(A), {A: rows(vec(1, 1), vec(1, 1 - TINY))})


def test_a_sequence_obeys_its_own_recursion_only_if_that_defines_it():
    def obeys(step, defined=None, other=None):
        meaning = recursive(0, [term(1)], k, step if defined is None else defined)
        return meets(
            recursion(a, [1], k, step), {a: meaning} | ({} if other is None else {b: other})
        )

    assert obeys(a(k - 1) / 2)
    assert obeys(Sum(n, 0, k - 1, a(n)))
    assert not obeys(a(k - 1) / 2, defined=where(k < 10**6, a(k - 1) / 2, 0))
    assert not obeys(a(k) + 1)
    assert not obeys(Sum(n, 0, k, a(n)) + 1)
    assert obeys(b(k) + 1, other=recursive(0, [term(0)], k, a(k - 1)))
    assert not obeys(b(k) + 1, other=recursive(0, [term(0)], k, a(k)))
    assert not obeys(b(k) + 1, other=lam(k, a(k)))


def test_every_order_of_a_sample_is_tried_unless_none_matters():
    S, P = variable("S", "sample real"), variable("P", "law real")
    coin = {P: Law([1, 1], [0, 1]), n: 3}

    def always(statement):
        return meets(forall(S, Sample(P, n), forall(s, Interval(0, 1), statement)), coin)

    assert always(s * Sum(k, 1, n, S[k]) <= 3)
    assert not always(s * Sum(k, 1, n, S[k]) <= 2)
    assert not always(s * S[1] <= S[3])
    assert not always(s * S[3] <= S[1])


def test_a_large_sample_is_known_by_how_often_each_outcome_occurs():
    S, P, size = variable("S", "sample real"), variable("P", "law real"), 10**6
    die = {P: Law([1, 1, 1], [0, 1, 3]), n: size}

    def always(statement):
        return meets(forall(S, Sample(P, n), forall(s, Interval(0, 1), statement)), die)

    def heap(sample, last=n):
        return Sum(k, 1, last, sample[k])

    assert always(s * heap(S) <= 3 * size) and not always(s * heap(S) <= 3 * size - TINY)
    assert not always(s * heap(S) <= Sum(k, 1, n, 2 * S[k] - S[k] ** 2))
    assert not always(s * heap(S) <= heap(S, n - 1)) and not always(s * S[1] <= S[2])
    assert always(s * (heap(put(S, 7, 3)) - heap(put(S, 7, 1))) <= 2)
    assert not always(s * (heap(put(S, 7, 3)) - heap(put(S, 8, 1))) <= 2)
    assert not always(s <= heap(put(S, size + 1, 3)))  # which replaces no draw
    assert not always(s * Sum(k, 1, n, (S[k] - heap(S) / n) ** 2) <= 1)  # two sums over k


def test_a_sum_in_separate_variables_is_shown_part_by_part():
    def nonnegative(last):
        parts = sum(abs(x[i]) ** 3 - x[i] * minimum(x[i], 1) ** 2 for i in (1, 2, 3)) + last
        corner = Region(lam(y, 1 + minimum(*(y[i] for i in range(1, 5)))), vec(0, 0, 0, 0))
        return meets(forall(x, corner, parts >= 0), {})

    assert nonnegative(x[4] ** 2)
    assert not nonnegative(x[4] ** 2 - TINY) and not nonnegative(x[4] ** 2 - TINY * x[1])


def test_a_property_of_unknown_words_is_never_met():
    assert not meets(holds("#1 is fine", c), {c: 1})


def _piecewise(rng, depth):
    if not depth:
        return rng.choice([s, s, t, term(rng.randint(-2, 2))])
    one, other = _piecewise(rng, depth - 1), _piecewise(rng, depth - 1)
    forms = [one + other, one * other, one / other, abs(one), sqrt(one), one**-1, floor(one)]
    forms += [minimum(one, other), maximum(one, 0) ** 2, where(one < other, one, 1), exp(one)]
    return rng.choice(forms)


def test_what_is_shown_for_all_numbers_is_true_at_each_of_them():
    rng, shown = random.Random(0), 0
    for _ in range(150):
        p = _piecewise(rng, 2) <= _piecewise(rng, 2)
        if meets(forall([s, t], Reals, p), {}):
            shown += 1
            for one in (-2, -1, 0, Q(1, 2), 1):
                for other in (-1, 0, Q(1, 3), 2):
                    instance = Instance(definitions={s: term(one), t: term(other)})
                    found = Witness(instance, {}).evaluator()(p)
                    assert found.defined.all() and found.possible.all(), p
    assert shown > 3


def test_a_statement_about_inner_products_is_shown_in_any_dimension():
    def everywhere(statement, size):
        return meets(
            stated("", forall([x, y], Vectors, statement), eq(v, v)),
            {f: lam(x, size), v: vec(0, 0, 0, 0, 1)},
        )

    length, parallel = sqrt(dot(x, x)), dot(x, x) * dot(y, y) <= dot(x, y) ** 2
    assert everywhere(f(x + y) <= f(x) + f(y), length)
    assert everywhere(dot(x, y) <= f(x) * f(y), length)
    assert not everywhere(parallel, length)
    assert not everywhere(f(y) <= 0, abs(x[3]))
    assert not everywhere(f(y) <= 0, abs(dot(x, v)))
