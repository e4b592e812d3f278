import re
from html import unescape
from unicodedata import normalize

import pytest

from verify.report.mathml import math
from verify.run.catalogue import select
from verify.terms import printing
from verify.terms.build import Pr, Sign, Sum, holds, node, norm
from verify.terms.sorts import UNARY
from verify.terms.term import variable


def typeset(latex, packed=False):
    return str(math({"latex": latex, "text": "plain"}, packed))


def read(latex, packed=False):
    signs = unescape(re.sub(r"<[^>]*>|\s", "", typeset(latex, packed)))
    return "".join(normalize("NFKC", c) if c.isalpha() else c for c in signs)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("latex", "signs"),
    [
        (r"a - b \le -c", "a−b≤−c"),
        (r"\left|x\right| < \left\|y\right\|_*", "|x|<‖y‖∗"),
        (r"\left\langle x, y\right\rangle \ne \left\lfloor z\right\rfloor ", "⟨x,y⟩≠⌊z⌋"),
        (r"{S}^{i\leftarrow {z}'} \;\Rightarrow\; \mathbb{E}_{z \sim P}", "Si←z′⇒Ez∼P"),
        (r"\sup_{x \in T}\left\{\frac{x}{2}\right\}", "supx∈T{x2}"),
    ],
)
def test_every_sign_is_kept(latex, signs, packed):
    assert read(latex, packed) == signs


def test_a_long_formula_can_break_inside_its_brackets():
    latex = r"\exp\left(" + " + ".join(rf"\frac{{x}}{{{k}}}" for k in range(30)) + r"\right)"
    assert typeset(latex).count("<math>") > 5
    assert read(latex) == "exp(" + "+".join(f"x{k}" for k in range(30)) + ")"


@pytest.mark.parametrize(
    "latex",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&#60;img src=x&#62;}",
        r"\href{javascript:alert(1)}{x}",
        r'\style{position:fixed}{x}\class{a" onclick="b}{y}',
        r"\operatorname{<b>}",
    ],
)
def test_markup_in_latex_stays_text(latex):
    tags = set(re.findall("</?([^>]*)>", typeset(latex) + typeset(latex, packed=True)))
    assert tags <= {"math", "mi", "mn", "mo", "mtext", "code"}


def test_a_long_fraction_or_root_is_rewritten_so_that_it_can_break():
    long = "+".join("x" * 70)
    assert read(rf"\frac{{{long}}}{{2}}y") == f"12({long})y"
    assert read(rf"\frac{{a}}{{{long}}}") == f"(a)({long})−1"
    assert read(rf"\sqrt{{{long}}}") == f"({long})1/2"


def test_scripts_and_fractions_keep_their_places():
    assert typeset(r"\frac{a}{{x}_{0}}") == (
        "<math><mfrac><mi>a</mi><msub><mi>x</mi><mn>0</mn></msub></mfrac></math>"
    )
    square = "<math><msubsup><mi>x</mi><mn>0</mn><mn>2</mn></msubsup></math>"
    assert typeset("x^2_0") == typeset("{{x}_{0}}^{2}") == square
    assert "<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>" in typeset("{a + b}^{2}")


def test_every_statement_of_the_catalogue_can_be_typeset():
    claims = [entry.claim for entry in select([])]
    terms = {t for c in claims for t in (c.conclusion, *c.also, *c.assumptions)}
    assert terms and [t for t in terms if "<code>" in typeset(printing.latex(t))] == []


def test_whatever_the_printer_writes_can_be_typeset():
    x, n, v = variable("rhobar"), variable("n_max", "int"), variable("grad_Phi", "vector")
    A = variable("A", "matrix")
    terms = [node(op, x) for op in (*UNARY, "abs", "floor", "ceil")]
    terms += [node(op, A) for op in ("trace", "det", "eigmin", "eigmax", "transpose")]
    terms += [node(op, x, n) for op in ("binomial", "min", "ne", "interval", "finite", "vec")]
    terms += [norm(v), v[n], Sum(n, 1, 9, x), Pr(x, Sign, x < 1), holds("#1 is {50%}", x)]
    assert [t for t in terms if "<code>" in typeset(printing.latex(t))] == []


def test_latex_that_cannot_be_read_is_shown_as_its_text():
    assert math({"latex": "x^", "text": "x^ <b>"}) == "<code>x^ &lt;b&gt;</code>"
