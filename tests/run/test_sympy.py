"""SymPy relations go in, and SymPy expressions come out."""

import subprocess
import sys
from dataclasses import replace

import pytest
import sympy as sp

import verify
from examples import sgd as example
from verify.results.to_sympy import to_sympy
from verify.terms.operators import FUNCTIONS
from verify.terms.term import Term, term
from verify.text import read_statement
from verify.text.from_sympy import as_text

x, C = sp.symbols("x C")
t = sp.Symbol("t", positive=True)
n, k = sp.Symbol("n", integer=True, positive=True), sp.Symbol("k", integer=True)


def test_an_assumption_decides_the_verdict():
    assert verify.check(t + 1 / t >= 2).verdict == "proved"
    assert verify.check(x + 1 / x >= 2, where=[sp.Ne(x, 0)]).verdict == "refuted"
    assert verify.check(2**n >= n**2, where=[n >= 2]).witness == {"n": "3"}
    even = sp.Symbol("n", even=True, positive=True)
    assert verify.check(2**even >= even**2).verdict != "refuted"


def test_the_best_constant_is_an_expression_only_where_it_is_proved():
    result = verify.check(sp.log(1 + t) <= t - C * t**2, where=[t <= 1], sharpen=C)
    assert sp.simplify(result.best - (1 - sp.log(2))) == 0
    assert verify.check("x^2 >= 0").best is None
    assert verify.check("x^2 <= C*x", where="x > 0", sharpen="C").best is None


def _unrolled(p):
    a, k, n, q = example.a, example.k, example.n, example.q
    p.fix({k: verify.Range(1, n)})
    unrolled = p.unroll(a, k, p.given("step", k))
    return p.bound(a(n), unrolled, p.times(p.given("step", part=1), q**n), keep=[q**n])


def test_a_module_s_derived_bound_is_ready_to_simplify():
    mu, eta, sigma, r = sp.symbols("mu eta sigma r", real=True)
    steps = sp.Symbol("n", integer=True)
    bound = verify.derived_bound(replace(example.sgd, proof=_unrolled))
    at = {mu: 1, eta: sp.Rational(1, 2), sigma: 2, r: 8, steps: 3}
    assert (
        bound.subs(at) == sp.Rational(8 - 2, 2**3) + 2
    )  # the excess over the floor 2 halves thrice


@pytest.mark.parametrize(
    "side",
    [
        -(x**2) / (1 + sp.sqrt(t)) ** sp.Rational(-2, 3),
        sp.Max(x, 1) - sp.Abs(x) * sp.ceiling(t) + sp.Float("0.1") * 0 + sp.pi**x,
        sp.Sum(k * x**2, (k, 1, n)) / sp.binomial(n, 2) + sp.factorial(n),
        sp.Piecewise((1 / x, (x < -2) | (x > 0)), (sp.log(-x), (x < 0) & (t < 1)), (7, True)),
        sp.Piecewise((1, (x < 0) & (t > 1)), (2, (x > 0) | (t < 1)), (3, True)),
        2 ** (x**2) * sp.exp(-x) + sp.log(t, 2) + sp.erfc(x) + sp.E,
    ],
    ids=str,
)
def test_a_formula_keeps_its_value_there_and_back(side):
    claim, where, _ = as_text(sp.Le(side, C, evaluate=False), [], None)
    back = to_sympy(read_statement(claim, where).parts[0].args[0])
    values = {"x": sp.Rational(-3, 2), "t": sp.Rational(5, 7), "n": 4}
    one, other = (e.subs({s: values[s.name] for s in e.free_symbols}).doit() for e in (side, back))
    assert abs(sp.N(one - other, 30)) < 1e-20


@pytest.mark.parametrize(
    "row", [row for row in FUNCTIONS.values() if row.arity == 1], ids=lambda row: row.name
)
def test_each_function_has_a_counterpart(row):
    value = to_sympy(Term(row.name, (term(2) if row.name == "acosh" else term(1) / 3,)))
    assert value.is_number


A, v = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("v", n, 1)
a, w, f = sp.IndexedBase("a"), sp.IndexedBase("w", positive=True), sp.Function("f")
j = sp.Symbol("j", integer=True, positive=True)


@pytest.mark.parametrize(
    ("relation", "where", "plain"),
    [
        (sp.Implies(x > 1, x**2 > x), [], "x^2 > x where x > 1"),
        (t <= x, [t > 0, sp.Q.integer(x)], "t <= x where t > 0, x integer"),
        (x >= 0, [sp.Or(x > 3, sp.And(x > 0, x < 1))], "x >= 0 where x > 3 or (x > 0 and x < 1)"),
        (w[1] >= x, [], "w(1) >= x where w positive sequence"),
        (a[2] <= 1, [a[j] <= 1], "a(2) <= 1 where a sequence; a(j) <= 1 for all j >= 1"),
        (f(x) >= 0, ["f real function"], "f(x) >= 0 where f real function"),
        (
            sp.Sum(j, (j, k + 1, n), (k, 1, n)) <= x,
            [],
            "sum(sum(j, j=k+1..n), k=1..n) <= x where n > 0",
        ),
        (v[0, 0] <= 1, [], "v[1] <= 1 where v in R^n, n > 0"),
        (
            sp.Trace(A.inv() * A.T) <= sp.Determinant(A),
            [sp.Q.positive_definite(A)],
            "trace(inv(A)*transpose(A)) <= det(A) where A in R^(n*n); n > 0; A pd",
        ),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_a_relation_means_what_its_text_does(relation, where, plain):
    assert read_statement(*as_text(relation, where, None)[:2]) == read_statement(plain)


def test_a_condition_that_sympy_found_true_is_not_lost_beside_text():
    with pytest.raises(verify.BadInput, match="evaluate=False"):
        verify.check("t^3 > 0", where=[t > 0])


def test_a_piece_need_be_defined_only_where_it_is_taken(cli):
    assert verify.check(sp.Piecewise((1 / x, x > 0), (0, True)) >= 0).verdict == "proved"
    assert cli("check", "cases(x > 1 or x < -1, 1/x, x) <= 1/2").status == 1


def test_a_float_is_its_decimal():
    assert "1/10" in read_statement(*as_text(x <= 0.1, [], None)[:2]).echo


@pytest.mark.parametrize(
    ("relation", "words"),
    [
        (t > 0, "evaluate=False"),
        (sp.Symbol("p", prime=True) >= x, "not supported: prime"),
        (sp.Symbol("q", rational=True) >= x, "assumption on q"),
        (sp.Piecewise((x, x > 0)) >= 0, "a last piece"),
        (sp.Trace(sp.MatrixSymbol("A", 2, 3) * sp.MatrixSymbol("B", 3, 2)) <= 1, "square"),
        (sp.zeta(t) >= 1, "zeta is not supported"),
        (sp.Function("sin")(x) <= 1, "sin is not supported"),
        (sp.Symbol("x", positive=True) >= x, "both named x"),
        (sp.Sum(sp.Symbol("k") * k, (k, 1, 3)) >= 0, "both named k"),
        (sp.Sum(sp.Dummy("k"), (k, 1, 3)) >= 6, "both named k"),
        (sp.Symbol("z", complex=True) ** 2 >= 0, "not supported: complex"),
        (sp.Eq(sp.Symbol("u", commutative=False) ** 2, x), "not supported: commutative"),
        (t ** (1 / 3) <= sp.cbrt(t), "may be rounded"),
        (sp.Eq(sp.Sum(k, (k, 3, 1)), -2, evaluate=False), "backwards"),
        (sp.Sum(sp.Product(j, (j, k, 2)), (k, 1, 5)) <= x, "backwards"),
        (sp.Trace(sp.Identity(3)) <= sp.Trace(sp.MatrixSymbol("B", 2, 2)), "two dimensions"),
        (sp.Implies(~sp.Contains(x, sp.Interval(0, 1)), x > 1), "not supported"),
        (sp.Symbol("x - 1") >= x, "rename it"),
        (sp.Symbol("pi") >= 3, "rename it"),
    ],
    ids=str,
)
def test_what_cannot_be_said_is_refused_by_name(relation, words):
    with pytest.raises(verify.BadInput, match=words):
        verify.check(relation)


def test_neither_library_is_loaded_until_it_is_used():
    code = "import sys, verify; verify.audit(verify.claim_from_text('x^2 >= 0'))\n"
    code += "assert not {'sympy', 'hypothesis'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
