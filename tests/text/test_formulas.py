from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.errors import BadInput
from verify.terms import build as b
from verify.terms.term import term
from verify.text import read_expression, read_statement
from verify.text.claims import claim_from_text
from verify.text.expression import with_bound

x, y, z, n = b.variables("x y z n")
NAMES = {"x": x, "y": y, "z": z, "n": n}


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("-x^2", -(x**2)),
        ("-2**2", -(term(2) ** 2)),
        ("2^-x*y", 2**-x * y),
        ("x^y^z", x ** (y**z)),
        ("x/y/z", (x / y) / z),
        ("x/y*z", (x / y) * z),
        ("x - y - z", b.total([x, -y, -z])),
        ("x − (y - z)", x - (y - z)),
        ("x·y×z", b.node("mul", x, y, z)),
        ("x/x", x / x),
        ("1/3", term(Fraction(1, 3))),
        ("1/0", b.node("div", 1, 0)),
        ("-0.1", term(Fraction(-1, 10))),
        ("1e-12", term(Fraction(1, 10**12))),
        ("e^x", b.exp(x)),
        ("E^-x^2", b.exp(-(x**2))),
        ("2e^x", 2 * b.exp(x)),
        ("E", b.exp(1)),
        ("x²y⁻¹", x**2 * y**-1),
        ("xⁿ⁺¹", x ** (n + 1)),
        ("x¹²", x**12),
        ("√x/2", b.sqrt(x) / 2),
        ("√(2πn)", b.sqrt(b.node("mul", 2, b.pi, n))),
        ("ln(x)\u00a0+\u202farctan(y)", b.log(x) + b.atan(y)),
        ("log(x, 2)", b.log(x) / b.log(2)),
        ("log10(x)", b.log(x) / b.log(10)),
        ("||x| - |y||", abs(abs(x) - abs(y))),
        ("2|x||y|", b.node("mul", 2, abs(x), abs(y))),
        ("|x - |y||", abs(x - abs(y))),
        ("2^n!", 2 ** b.factorial(n)),
        ("2(x+1)", 2 * (x + 1)),
        ("(x+y)(x-y)", (x + y) * (x - y)),
        ("x^2 y", x**2 * y),
        ("x sin(x)cos(x)", b.node("mul", x, b.sin(x), b.cos(x))),
        ("⌊x⌋ + max(0,5)", b.floor(x) + b.maximum(0, 5)),
    ],
)
def test_a_formula_means_what_a_mathematician_reads(text, meaning):
    assert read_expression(text, NAMES) is meaning


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("0,5*x", 2, "decimal"),
        ("exp((0,5))", 7, "decimal"),
        ("min(x, 0,5)", 9, "decimal"),
        ("exp(0,5)", 1, "decimals with a point"),
        ("x + e", 5, "may be a variable"),
        ("1/2x", 4, "(a/b)*c"),
        ("x/(y)(z)", 6, "(a/b)*c"),
        ("e^2x", 4, "inside the power"),
        ("√2x", 3, "root"),
        ("√x^2", 3, "root"),
        ("x²^3", 2, "not understood"),
        ("x(y+1)", 1, "x*(…)"),
        ("sin x", 1, "sin(x)"),
        ("sin^2(x)", 1, "sin(x)^2"),
        ("sqr(x)", 1, "`sqrt`"),
        ("x mod 2", 3, "unsupported"),
        ("2 3", 3, "no operator"),
        ("|2|x|-1|", 4, "two ways"),
        ("n!!", 3, "(n!)!"),
        ("|x", 1, "never closed"),
        ("(x", 1, "never closed"),
        ("x)", 2, "closes nothing"),
        ("x +", 4, "stops short"),
        ("", 1, "stops short"),
        ("x\n+\x1b", 4, "not understood"),
        ("x <= 1", 1, "not a relation"),
        ("__import__('os')", 1, "not understood"),
    ],
)
def test_doubtful_text_is_refused_at_its_place_in_one_line(text, column, advice):
    with pytest.raises(BadInput) as refusal:
        read_expression(text, NAMES)
    message = str(refusal.value)
    assert message.startswith(f"column {column} of")
    assert advice in message
    assert message.isprintable()


def test_greek_letters_find_known_names():
    known = {v.name: v for v in b.variables("rho rhobar alpha lam")}
    rho, rhobar, alpha, lam = known.values()
    assert read_expression("ρ + ρ̄ + α + λ + lambda", known) is b.total(
        [rho, rhobar, alpha, lam, lam]
    )
    with pytest.raises(BadInput, match="did you mean `rhobar`.*rho, rhobar, alpha, lam"):
        read_expression("rhobr", known)


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "2^-(10^100)",
        "exp(exp(exp(exp(3))))",
        "(10^9)!",
        "1e999999999",
        "1e-1001",
        "9" * 5000,
        "1e1000/1e-1000",
        "(" * 5000 + "x" + ")" * 5000,
        "|" * 5000 + "x+1" + "+1|" * 5000,
        "x^" * 5000 + "x",
        "√" * 5000 + "x",
        "x*" + "-" * 5000 + "x",
        "x/" * 5000 + "x",
        "x+" * 30000 + "x",
        "x" * 5000,
        "+".join(f"x{i}" for i in range(101)),
    ],
    ids=lambda text: text[:20],
)
def test_text_past_a_limit_is_refused_briefly(text):
    with pytest.raises(BadInput, match="the limit is") as refusal:
        read_statement(f"{text} <= 1")
    assert len(str(refusal.value)) < 200


@pytest.mark.parametrize("text", ["10^400", "(1 + 1e-9)^(10^9)", "2^0.123456789", "1000!", "0^2"])
def test_large_constants_of_real_use_are_read(text):
    assert read_expression(text, {}).op in ("pow", "factorial")


def test_a_long_polynomial_is_one_flat_sum():
    polynomial = read_expression(" + ".join(f"{i}*x^{i}*y" for i in range(500)), NAMES)
    assert polynomial is b.total(b.node("mul", i, x**i, y) for i in range(500))


formulas = st.recursive(
    st.sampled_from(["x", "λ", "2", "0", "0.5", "pi", "E", "X", "E[X]", "norm(v)", "v[n]"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [*(f"{{}}{op}{{}}" for op in "+-*/"), "({})^({})", "({})", "-{}", "|{}|", "log2({})"]
            + ["Var[X*{}]", "P[X > {}]", "max({}, {})", "({})!", "norm(({})*v)"]
        ),
        inner,
        inner,
    ),
    max_leaves=12,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(formulas, st.sampled_from(["<=", ">", "=", "≠"]), formulas)
def test_the_echo_reads_back_to_the_same_statement(left, sign, right):
    statement = read_statement(f"{left} {sign} {right}", ["X random", "v vector"])
    assert read_statement(statement.echo) == statement


PIECES = [*"xyAvXaeEPk012.,;+-*/^!|()[]<>=²√‖ ", "sum(", "..", " in ", "inf", " psd", " where "]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.booleans())
def test_any_text_is_read_or_refused_in_one_line(text, as_claim):
    claim, where = (f"{text} <= 1", []) if as_claim else ("x <= 1", [text])
    try:
        statement = read_statement(claim, ["A psd", "v vector", "X random", *where])
    except BadInput as refusal:
        assert str(refusal).startswith(("column", "this LaTeX")) and str(refusal).isprintable()
    else:
        assert read_statement(statement.echo) == statement


def test_a_greek_letter_before_a_bracket_is_not_taken_for_a_misspelt_function():
    with pytest.raises(BadInput, match=r"`ε` is no known function, vector or sequence: write `ε\*"):
        read_statement("ε(e^ε - 1) <= 2ε²")
    with pytest.raises(BadInput, match="did you mean `sqrt`"):
        read_statement("sqr(x) >= 0")


def descent(bound):
    where = ["f convex, 1-smooth", "xs minimizes f", "x sequence of vectors", "s sequence"]
    where += ["x(k+1) = x(k) - s(k)*grad f(x(k)) for k >= 0", "N integer", "N >= 1"]
    return claim_from_text(f"f(x(N)) - f(xs) <= {bound}", where)


@pytest.mark.parametrize(
    "bound", ["norm(x(0) - xs)^2/sum(s(k), k=0..N-1)", "f(x[1]) + norm(grad f(x(N+1)))"]
)
def test_another_bound_means_what_it_would_in_the_claim(bound):
    assert with_bound(descent("1"), bound).bound is descent(bound).bound


@pytest.mark.parametrize(
    "bound",
    ["s(-1)", "s(N-2)", "sum(s(k-1), k=0..N)", "s(1/2)", "s(0, 1)", "f(1)", "x(0)", "grad s(xs)"],
)
def test_another_bound_is_refused_where_it_has_no_number_as_its_value(bound):
    with pytest.raises(BadInput):
        with_bound(descent("1"), bound)
