import re
from html import unescape
from unicodedata import normalize

import pytest

from verify.report.mathml import math
from verify.results.formulas import formula
from verify.run.catalogue import select
from verify.terms.build import E, Pr, Sign, Sum, Sup, holds, named, node, norm, total, variables
from verify.terms.operators import FUNCTIONS
from verify.terms.printing import SERIES
from verify.terms.term import term, variable

a, b, x, y, x0 = variables("a b x y x0")
v, w = variables("v w", "vector")
long = total(x / k for k in range(2, 30))
LONG = "+".join(f"x{k}" for k in range(2, 30))


def typeset(t):
    """From the term alone."""
    return str(math({"term": t, "text": "plain"}))


def signs(markup):
    shown = unescape(re.sub(r"<span class=unseen>.*?</span>|<[^>]*>|\s", "", markup))
    return "".join(normalize("NFKC", c) if c.isalpha() else c for c in shown)


@pytest.mark.parametrize(
    ("t", "shown"),
    [
        (a - b <= -x, "a−b≤−x"),
        (abs(x) < named(r"\|#1\|_*", x, v), "|x|<‖v‖∗"),
        (node("ne", node("dot", v, w), node("floor", x)), "⟨v,w⟩≠⌊x⌋"),
        (Sup(x, variable("T", "set real"), x / 2), "supx∈T{x2}"),
        (node("exp", long), f"exp({LONG})"),
        (E(x, Sign, long) <= long**2, f"Ex∼{{±1}}[{LONG}]≤({LONG})2"),
        (long / (a + b) * node("sqrt", long), f"{LONG}a+b{LONG}"),
        (a**long, f"a{LONG}"),
        (node("vec", *range(1, 13)), "(1,2,3,4,5,6,7,8,9,10,11,12)"),
        (term(7**90), str(7**90)),
    ],
)
def test_every_sign_is_kept_in_order_from_a_term_and_from_stored_latex(t, shown):
    assert signs(typeset(t)) == shown
    assert signs(str(math({key: formula(t)[key] for key in ("text", "latex")}))) == shown


@pytest.mark.parametrize("t", [long, 1 / long, node("sqrt", long), a**long, abs(long) ** 2])
def test_a_long_formula_can_break_wherever_it_stands(t):
    assert max(piece.count("<mfrac>") for piece in typeset(t).split("<math>")) < 4


def test_a_formula_breaks_at_its_relation_before_it_breaks_a_side():
    side = total(x / k for k in range(2, 7))
    pieces = re.findall("<math>.*?</math>", typeset(side <= side))
    assert list(map(signs, pieces)) == ["x2+x3+x4+x5+x6", "≤x2+x3+x4+x5+x6"]


@pytest.mark.parametrize(
    "label",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&#60;img src=x&#62;}",
        r"\href{javascript:alert(1)}{x}",
        r'\style{position:fixed}{x}\class{a" onclick="b}{y}',
        r"\operatorname{<b>}",
        r"\left<\frac{1}{2}\right\text{<b>}",
    ],
)
def test_markup_in_a_label_stays_text(label):
    markup = str(math({"latex": label, "text": "<b>"}))
    tags = set(re.findall("</?([^>]*)>", markup)) - {"span class=group", "span", "code"}
    assert tags <= {"math", "mi", "mn", "mo", "mtext", "mrow", "mfrac"}


def test_scripts_and_fractions_keep_their_places():
    assert typeset(a / x0) == (
        "<math><mfrac><mi>a</mi><msub><mi>x</mi><mn>0</mn></msub></mfrac></math>"
    )
    square = "<math><msubsup><mi>x</mi><mn>0</mn><mn>2</mn></msubsup></math>"
    assert typeset(x0**2) == typeset(named("x^2_0", x)) == square
    assert "<msup><mrow><mtext>(</mtext><mi>a</mi><mo>+</mo>" in typeset((a + b) ** 2)


def test_a_multiplier_that_is_a_sum_has_brackets():
    for said in (formula(a - b), {"text": "a - b", "latex": "a - b"}):
        assert signs(str(math(said, SERIES))) == "(a−b)"


def test_every_statement_of_the_catalogue_can_be_typeset():
    claims = [entry.claim for entry in select([])]
    terms = {t for c in claims for t in (c.conclusion, *c.also, *c.assumptions)}
    assert terms and [t for t in terms if "<code>" in typeset(t)] == []


def test_every_operator_can_be_typeset():
    x, n, v = variable("rhobar"), variable("n_max", "int"), variable("grad_Phi", "vector")
    A = variable("A", "matrix")
    terms = [node(op, x) for op, row in FUNCTIONS.items() if row.arity == 1]
    terms += [node(op, A) for op in ("trace", "det", "eigmin", "eigmax", "transpose")]
    terms += [node(op, x, n) for op in ("binomial", "min", "ne", "interval", "finite", "vec")]
    terms += [norm(v), v[n], Sum(n, 1, 9, x), Pr(x, Sign, x < 1), holds("#1 is {50%}", x)]
    assert [t for t in terms if "<code>" in typeset(t)] == []


def test_a_formula_whose_label_cannot_be_read_is_shown_as_its_text():
    assert math({"term": named("x^", x), "text": "x^ <b>"}) == "<code>x^ &lt;b&gt;</code>"
