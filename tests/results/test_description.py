"""An instance is shown as a person would write it, and what is shown is the instance."""

from fractions import Fraction as Q
from itertools import islice
from random import Random

import pytest

from verify import Claim, family
from verify.kernel.witness import Witness
from verify.numeric.floats import Floats
from verify.results.closed_forms import plainest, shortened
from verify.results.description import description
from verify.results.instances import same_values
from verify.run.catalogue import one
from verify.terms import build as b
from verify.terms.printing import latex, text
from verify.terms.term import substitute, term, variable
from verify.terms.tidy import simplified

x, u = b.variables("x u", "vector")
s, t = b.variables("s t")
j, z, S = variable("j", "int"), variable("z", "int"), variable("S", "sample int")
X, P = variable("X", "set vector"), variable("P", "law int")
f, g = b.function("f"), b.function("g")


def shown(left, meanings, given=(), exact=True):
    @family()
    def pinned(instance):
        for symbol, meaning in meanings.items():
            instance.define(symbol, meaning)

    claim = Claim(id="c", left=left, printed=0, given=dict(zip("abc", given)))
    found = description(claim, Witness(next(pinned.instances(claim)), {}), exact)
    rows = [" | ".join(map(text, row)) for table in found.tables.values() for row in table]
    return [*map(text, [*found.formulas, *found.numbers]), *rows, *map(text, found.omitted)]


@pytest.mark.parametrize(
    ("inside", "d", "written"),
    [
        (b.minimum(x[1] + 1, 1 - x[1]), 1, "[-1, 1]"),
        (Q(1, 16) - abs(x[1] - 1), 1, "[15/16, 17/16]"),
        (4 - b.dot(x, x), 1, "[-2, 2]"),
        (3 - 2 * x[1], 1, "(-∞, 3/2]"),
        (b.ONE, 1, "R"),
        (b.ONE, 2, "R^2"),
        (1 - b.maximum(abs(x[1]), abs(x[2])), 2, "[-1, 1]^2"),
        (1 - b.dot(x, x), 2, "{x : x[1]^2 + x[2]^2 <= 1}"),
        (abs(x[1]) - 1, 1, "{x : 1 <= abs(x)}"),
        (x[1] ** 2 - 1, 1, "{x : 1 <= x^2}"),
        (
            b.minimum(x[1], x[2], -abs(x[1] + x[2] - 1)),
            2,
            "{x : 0 <= x[1] and 0 <= x[2] and x[1] + x[2] == 1}",
        ),
    ],
)
def test_a_set_is_an_interval_only_where_it_is_one(inside, d, written):
    region = b.Region(b.lam(x, inside), b.vec(*[0] * d))
    assert shown(b.Sup(x, X, x[1]), {X: region}) == [f"X = {written}"]


def test_a_law_is_a_table_with_a_row_for_each_function_on_it():
    loss = b.lam(x, z, -b.dot(b.pick(z, b.vec(10), b.vec(-10), b.vec(7)), x) / 40)
    meanings = {P: b.Law([2, 2, 0], [1, 2, 3]), f: loss, u: b.vec(3)}
    assert shown(b.E(z, P, f(u, z)), meanings) == [
        "u = 3",
        "z ~ P | 1 | 2",
        "probability | 1/2 | 1/2",
        "f(x, z) | -x/4 | x/4",
    ]


def test_a_function_of_a_sample_has_no_sum_left_and_a_large_one_is_named_as_left_out():
    def lines(m):
        count = b.lam(S, b.Sum(j, 1, m, b.pick(S[j], 5, 7)))
        return shown(b.E(S, b.Sample(P, m), g(S)), {P: b.Law([1, 1], [1, 2]), g: count})[2:]

    assert lines(1) == ["S | 1 | 2", "g(S) | 5 | 7"]
    assert lines(30) == ["g"]


@pytest.mark.parametrize(
    ("t", "written"),
    [
        (s + 0 * s**2 / 2, "s"),
        (1 / (1 / b.log(100)) * abs(s) ** 2 / 2, "log(100)*s^2/2"),
        ((2 * s + 1) / 2, "s + 1/2"),
        (abs(abs(-s)), "abs(s)"),
        (b.minimum(b.maximum(b.sqrt(2) / 2, -1), 1), "sqrt(2)/2"),
    ],
)
def test_a_formula_is_as_a_person_would_write_it(t, written):
    assert text(plainest(t)) == written


def test_names_that_differ_only_in_case_have_a_fixed_order():
    names = b.variables("a A b B c C")
    assert [line[0] for line in shown(b.total(names), dict.fromkeys(names, 1))] == list("AaBbCc")


def test_only_a_rounded_number_is_marked_as_one():
    third = Q(10**20 + 1, 3 * 10**20)
    assert shown(s + t, {s: third, t: Q(3, 10**40)}, exact=False) == ["s ≈ 0.333333", "t = 3e-40"]
    assert shown(s, {s: third}) == [f"s = {third}"]
    assert latex(shortened(term(Q(-3, 10**40)), 16)) == r"-3 \cdot 10^{-40}"


def random_form(rng, depth):
    if not depth:
        return rng.choice([s, t, *map(term, (0, 1, -1, 2, Q(-1, 3)))])
    a, c = random_form(rng, depth - 1), random_form(rng, rng.randrange(depth))
    powers = [a**2, a**3, abs(a) ** Q(3, 2), b.sqrt(abs(a)), b.sqrt(a**2)]
    forms = [a + c, a - c, a * c, a / (c**2 + 1), -a, abs(a), b.minimum(a, c), b.maximum(a, c)]
    return rng.choice(forms + powers)


def test_simplifying_keeps_the_value():
    rng, points = Random(0), [{s: Q(-7, 5), t: Q(3, 8)}, {s: Q(9, 4), t: Q(-1, 6)}]

    @family()
    def plane(instance):
        instance.real(s), instance.real(t)

    ev = next(plane.instances(Claim(id="c", left=s, printed=t))).evaluator(Floats, points)
    for form in (random_form(rng, 4) for _ in range(200)):
        for simple in (simplified(form), plainest(form)):
            assert ev(simple + 0 * s).mid == pytest.approx(ev(form + 0 * s).mid, abs=1e-6), form


@pytest.mark.parametrize(
    "name", ["lipschitz_prox", "stability.prox_error", "composite.growth", "dominance.robust"]
)
def test_the_formulas_shown_have_the_values_of_the_instance(name):
    claim, rng, compared = one(name).claim, Random(1), 0
    for instance in islice(claim.families[0].instances(claim), 2):
        choices = [Q(k, 4) for k in range(1, 9)]
        point = {x: rng.choice([v for v in choices if v in k]) for x, k in instance.knobs.items()}
        ev = instance.evaluator(Floats, [point])
        for f, meaning in description(claim, Witness(instance, point), True).meanings.items():
            if f.sort == "fun real" and [v.sort for v in meaning.args[:-1]] == ["real"]:
                at = Q(3, 7)
                argument = b.vec(at) if instance.definitions[f].args[0].sort == "vector" else at
                value = ev(substitute(meaning.args[-1], {meaning.args[0]: term(at)})).mid
                assert value == pytest.approx(ev(f(argument)).mid)
                compared += 1
    assert compared


def test_the_terminal_and_the_paragraph_have_a_matrix_and_a_table(cli):
    ran = cli("check", "A^2 <= B^2", "--where", "A, B psd", "--where", "A <= B", "--effort=quick")
    assert "  A = [ " in ran.out and "family" not in ran.out
    claim = ("check", "E[X*Y] <= E[X]*E[Y]", "--where", "X, Y random", "--effort=quick")
    assert "probability" in cli(*claim).out
    [finding] = cli(*claim, "--json").json["claims"]
    assert r"\begin{array}{c|cc}" in finding["counterexample"]["paragraph"]


def test_stored_values_are_compared_by_value():
    assert same_values({"a": "1/(1/log(3))", "v": ["1/2"]}, {"a": "log(3)", "v": ["1/2"]})
    assert not same_values({"a": "1/(1/log(4))"}, {"a": "log(3)"})
    assert not same_values({"v": ["1/2"]}, {"v": ["1/2", "0"]})
    assert not same_values({"a": "1/2"}, {})
