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


def test_a_float_is_its_decimal():
    assert "1/10" in read_statement(*as_text(x <= 0.1, [], None)[:2]).echo


@pytest.mark.parametrize(
    ("relation", "words"),
    [
        (t > 0, "evaluate=False"),
        (sp.Symbol("p", prime=True) >= x, "not supported: composite"),
        (sp.Symbol("q", rational=True) >= x, "assumption on q"),
        (sp.zeta(t) >= 1, "zeta is not supported"),
        (sp.Function("sin")(x) <= 1, "sin is not supported"),
        (sp.Symbol("x", positive=True) >= x, "both named x"),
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
