import re
from pathlib import Path

import pytest

from verify.errors import BadInput
from verify.terms import build as b
from verify.terms.term import term, variable
from verify.text import Omega, Recursion, outcome, read_statement

x, y, c = b.variables("x y c")
n, k = b.variables("n k", "int")
A, B = b.variables("A B", "matrix")
u, v = b.variables("u v", "vector")
a, X = b.function("a"), b.function("X")
HALVING = ["a(0) = 1", "a(k+1) = a(k)/2"]


def read(*texts):
    statement = read_statement(*texts)
    assert read_statement(statement.echo) == statement
    return statement


def test_a_chain_has_one_part_for_each_link():
    statement = read("x ≥ y > c")
    assert statement.parts == (y <= x, c < y)
    assert statement.flipped
    assert statement.echo == "x >= y > c where c, x, y real"
    assert not read("x = y <= c").flipped


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("0 < x <= y", (term(0) < x, x <= y)),
        ("x = y and y != 1, x > 2", (b.eq(x, y), b.ne(y, 1), x > 2)),
        ("x in [0,1)", (x >= 0, x < 1)),
        ("x ∈ (0, ∞)", (x > 0,)),
        ("-inf < x < inf", ()),
        ("inf > x >= 1", (x >= 1,)),
        ("x, y > 0", (x > 0, y > 0)),
        ("x, y in (0, 1]", (x > 0, x <= 1, y > 0, y <= 1)),
        ("x <= y, c <= 1", (x <= y, c <= 1)),
        ("n is a positive integer", (n > 0,)),
        ("n a non-negative integer", (n >= 0,)),
        ("x nonzero", (b.ne(x, 0),)),
        ("A positive semidefinite", ()),
        ("A is positive definite", (b.eigmin(A) > 0,)),
        ("u vector, u != 0", (b.ne(b.norm(u), 0),)),
    ],
)
def test_conditions_are_split_in_the_order_typed(text, conditions):
    assert read("x <= y", [text]).conditions == conditions


def test_library_names_are_variables_and_greek_keeps_its_first_spelling():
    statement = read("λ*gamma(gamma) + N <= lambda + I*S*P + beta", ["β > 0", "N, I in ℤ"])
    assert list(statement.variables) == ["λ", "gamma", "N", "I", "S", "P", "beta"]
    assert statement.conditions == (variable("beta") > 0,)
    assert [name for name, kind in statement.kinds.items() if kind == "integer"] == ["N", "I"]


def test_a_limit_of_a_sum_is_an_integer_unless_it_is_rounded():
    statement = read("n >= sum(1/k, k=1..n)")
    assert statement.parts == (b.Sum(k, 1, n, 1 / k) <= n,)
    assert statement.echo.endswith("where n integer")
    assert read("sum(k, k=1..floor(x)) <= x^2").kinds == {"x": "real"}


def test_vectors_and_matrices_keep_their_sorts():
    where = ["u, v vectors", "A symmetric", "B psd", "A ⪯ B"]
    statement = read("dot(u, 2*A*v) + u[n] <= ||u||‖v‖", where)
    assert statement.parts == (b.dot(u, 2 * A * v) + u[n] <= b.norm(u) * b.norm(v),)
    assert statement.conditions == (b.eigmin(B - A) >= 0,)
    assert read("B^2 > A^2", where).parts == (b.eigmin(B**2 - A**2) > 0,)
    assert statement.kinds["B"] == "psd"


@pytest.mark.parametrize("side", ["A*B + B*A", "2*A*B*c*A", "(A - B)^2/2", "transpose(A*B)*A*B"])
def test_a_symmetric_product_can_be_ordered(side):
    assert read(f"{side} >= 0", ["A, B psd"]).parts[0].args[1].op == "eigmin"


def test_random_variables_share_one_space_and_conditions_on_them_hold_surely():
    statement = read("P[X >= c] <= E[X]/c", ["X random", "X >= 0"])
    chance, bound = statement.parts[0].args
    assert b.unnamed(chance) is b.Pr(outcome, Omega, X(outcome) >= c)
    assert b.unnamed(bound.args[0]) is b.E(outcome, Omega, X(outcome))
    assert statement.parts[0].free == {X, c, Omega}
    assert statement.conditions == (b.forall(outcome, Omega, X(outcome) >= 0),)
    assert str(statement.parts[0]) == "P[c <= X] <= E[X]/c"


def test_a_rule_is_shifted_to_define_the_value_at_its_index():
    statement = read("a(n) <= 1", [], ["a(0) = 1", "a(k+1) = k*a(k) + c"])
    assert statement.sequences == (Recursion(a, 0, (term(1),), k, (k - 1) * a(k - 1) + c),)
    assert statement.variables == {"n": n, "c": c}


def test_second_order_and_coupled_sequences_are_read_among_the_conditions():
    where = ["a[2] = 3, a[1] = 2", "a[k] = a[k-1] + f(k-2)", "f(1) = c", "f(k+1) = a(k)"]
    f = b.function("f")
    assert read("a[n] <= f(n)", where).sequences == (
        Recursion(a, 1, (term(2), term(3)), k, a(k - 1) + f(k - 2)),
        Recursion(f, 1, (c,), k, a(k - 1)),
    )


@pytest.mark.parametrize(
    ("claim", "where", "advice"),
    [
        ("x <= y >= c", [], "one way"),
        ("x != y != c", [], "one way"),
        ("x + 1", [], "one relation"),
        ("x < inf", [], "claims nothing"),
        ("x <= 1", ["x > inf"], "no number"),
        ("e^x >= 1", ["e > 0"], "may be a variable"),
        ("e^x >= 1", ["e integer"], "constant"),
        ("E*x >= 0", ["E > 0"], "constants"),
        ("x <= 1", ["x intger"], "`intger`"),
        ("x <= 1", ["x in N"], "n integer"),
        ("x <= y", ["0 < x, y < 1"], "both bounds"),
        ("x <= y", ["0 < x, y"], "nothing is said"),
        ("x <= 1", ["x integer", "x vector"], "both integer and vector"),
        ("2xy <= x^2 + y^2", [], "`x*y`"),
        ("exp(λx) >= 1 + x", [], "`lambda*x`"),
        ("trace(AB) >= 0", ["A, B psd"], "`A*B`"),
        ("sin2x <= 2*x", [], "sin(…)"),
        ("n!=n*(n-1)!", [], "factorial"),
        ("logn <= n", [], "log(…)"),
        ("lam <= λ", [], "may be"),
        ("sum(x_k, k=1..n) <= n", [], "x[k]"),
        ("sum(k, k=1..n) <= k", [], "index of a sum"),
        ("sum(k, k=1..n/2) <= n", [], "floor"),
        ("sum(k, k=1..n) <= n", ["n real"], "whole"),
        ("sum(u[k], k=1..n) >= 0", ["u vector", "u[j] >= 0"], "all `j`"),
        ("u <= 1", ["u vector"], "vector is compared with a number"),
        ("u*v <= 1", ["u, v vector"], "dot"),
        ("norm(x) <= 1", [], "x vector"),
        ("norm(A) <= 1", ["A psd"], "several norms"),
        ("trace(A'*A) >= 0", ["A psd"], "transpose"),
        ("det(A) >= 0", ["A negative definite"], "sign"),
        ("A*B >= 0", ["A, B psd"], "only symmetric"),
        ("(A + B)*(A - B) <= A^2", ["A, B psd"], "only symmetric"),
        ("A ⪯ B", [], "A symmetric"),
        ("E[x^2] <= E[x]^2", [], "X random"),
        ("a <= 1", HALVING, "a(n)"),
        ("a(n) <= 1", HALVING[1:], "first values"),
        ("a(n) <= 1", [*HALVING, "a(2) = 1"], "follow one another"),
        ("a(n) <= 1", ["a(0) = 1", "a(k) = a(k)/2"], "earlier values"),
        ("a(n) <= 1", ["a(0) = 1", "a(k+1) = a(n)"], "earlier values"),
        ("a(n) <= 1", ["a(0) = 1", "a(k+1) = a(k-1)"], "a(-1)"),
        ("a(n) <= 1", ["a(0) = 1", "a(2*k) = a(k)"], "cannot be defined"),
        ("a(n) <= 1", ["a(0) = a(0)", HALVING[1]], "first value cannot"),
    ],
)
def test_a_doubtful_statement_is_refused_with_what_to_write(claim, where, advice):
    with pytest.raises(BadInput, match=r"^column \d+ of .*" + re.escape(advice)):
        read_statement(claim, where)


def test_a_declaration_settles_a_doubtful_name():
    assert list(read("xy <= x*y", ["xy real"]).variables) == ["xy", "x", "y"]


def test_the_examples_of_the_manual_are_echoed_as_it_says():
    docs = Path(__file__).parents[2] / "docs"
    page = "".join(p.read_text("utf-8") for p in (docs / "formulas.md", *docs.glob("formulas/*")))
    examples = re.findall(r"^typed: +(.*)\necho: +(.*)$", page, re.MULTILINE)
    assert examples
    assert [(typed, read(typed).echo) for typed, _ in examples] == examples
