"""Pasted LaTeX means what the same statement means in plain text."""

import pytest

from verify.errors import BadInput
from verify.text import read_statement

# A statement in LaTeX and in plain text, with @ before each condition.
SAME = [
    (r"\max_{i \in [n]} i \le \sum_{i=1,2,\dots,n} i", "max(i, i=1..n) <= sum(i, i=1..n)"),
    (r"\ln(1+x) \le x, \qquad\qquad x \ge 0.", "log(1 + x) <= x @ x >= 0"),
    (r"$(1 + 1/n)^n < e$", "(1 + 1/n)^n < exp(1)"),
    (r"x^2 \le x \text{ if $0 \le x \le 1$}", "x^2 <= x @ 0 <= x <= 1"),
    (r"t \le t^2, \quad t = 1, 2, \dots", "t <= t^2 @ t integer @ t >= 1"),
    (r"(1 - \frac1n)^n \le \frac{1}{\mathrm{e}}", "(1 - 1/n)^n <= 1/exp(1)"),
    (r"e^{\lambda x} \le e^{\lambda^2 (b-a)^2}", "exp(lambda*x) <= exp(lambda^2*(b - a)^2)"),
    (r"\text{Reg}_\text{a} \le v_\infty + d_{\rm TV}", "Reg_a <= v_inf + d_TV"),
    (
        r"\sum_{t=1}^T a_t \ge 0 @ a sequence @ a_1, \dots, a_T > 0",
        "sum(a(t), t=1..T) >= 0 @ a sequence @ a(i) > 0 for i = 1..T @ T >= 1",
    ),
    (
        r"\sum_{1 \le k \le n} k + n \le \sum_{1 \le k \le n} k^2 + \sum_{1 \le k \le n} 2",
        "sum(k, k=1..n) + n <= sum(k^2, k=1..n) + sum(2, k=1..n)",
    ),
    (r"\ln(1+x) \geq x - \frac{x^2}{2}, \quad \forall x \ge 0.", "log(1+x) >= x - x^2/2 @ x >= 0"),
    (r"$$\left(1+\tfrac1n\right)^{n} \leqslant 3\,.$$", "(1 + 1/n)^n <= 3"),
    (r"$\sqrt[3]{abc} \le a$ for all $a,b,c>0$.", "(a*b*c)^(1/3) <= a @ a, b, c > 0"),
    (
        r"\begin{align} 2ab &= 2ba \\ &\le a^2+b^2 \label{e}\end{align}",
        "2*a*b = 2*b*a <= a^2 + b^2",
    ),
    (r"\sum_{k=1}^n k + \frac1k + c \le 1", "sum(k + 1/k, k=1..n) + c <= 1"),
    (
        r"\sum_{i=1}^n x_i \sum_{i=1}^n y_i \le \|x\|_1 @ x, y \in \mathbb{R}^n",
        "sum(x[i], i=1..n)*sum(y[i], i=1..n) <= norm(x, 1) @ x, y in R^n",
    ),
    (
        r"\langle \nabla f(x), x^* \rangle \le x^\top x"
        r" @ f \text{ is } L\text{-smooth} @ x, x^* vectors",
        "dot(grad f(x), x_star) <= dot(x, x) @ f L-smooth @ x, x_star vectors",
    ),
    (
        r"\mathbb{P}(|X - \mathbb{E}X| \ge t) \le \mathrm{Var}(X)/t^2 @ X random",
        "P[|X - E[X]| >= t] <= Var[X]/t^2 @ X random",
    ),
    (
        r"a_n \le 1 @ a sequence @ a_0 = 1 @ a_{k+1} \le a_k, \quad k = 0, 1, \dots, n",
        "a(n) <= 1 @ a sequence @ a(0) = 1 @ a(k+1) <= a(k) for k = 0..n",
    ),
    (
        r"\gamma(1-\gamma) \le \sin^2 x_1 + \log_2 L_f",
        "gamma*(1-gamma) <= sin(x_1)^2 + log(L_f, 2)",
    ),
    (r"c(x+y) \le |x|\,|y| @ c > 0", "c*(x+y) <= abs(x)*abs(y) @ c > 0"),
    (r"\int_0^1 x^p \,\mathrm{d}x \le \max\{1, p\}", "integral(x^p, x=0..1) <= max(1, p)"),
    (
        r"\operatorname{tr}(AB) \le \lambda_{\max}(A) @ A, B psd",
        "trace(A*B) <= eigmax(A) @ A, B psd",
    ),
    (
        r"\max_{1 \le i \le n} i \prod_{j=1}^n j \sum_{k=1}^n k \ge 0",
        "max(i, i=1..n)*prod(j, j=1..n)*sum(k, k=1..n) >= 0",
    ),
    (r"\sum_{r=1}^n a_r \ge 0", "sum(a(r), r=1..n) >= 0 @ a sequence"),
    (
        r"(1 + a_1)(1 + a_2) \cdots (1 + a_n) \ge 1 + a_1 + \dots + a_n",
        "prod(1 + a(i), i=1..n) >= 1 + sum(a(i), i=1..n) @ a sequence @ n >= 1",
    ),
    (r"x_0^2 + x_1^2 + \ldots + x_9^2 \ge i @ i real", "sum(x(j)^2, j=0..9) >= i @ x sequence"),
    (
        r"\mathbb{E}[X + 1]^{1/2} \le \left[\frac{c}{2}\right]^2",
        "E[X + 1]^(1/2) <= (c/2)^2 @ X random",
    ),
    (r"x^{n+1} <= sqrt(x) where x in [0, 1]", "x^(n+1) <= sqrt(x) where x in [0, 1]"),
]


def echo(statement):
    claim, *where = statement.split(" @ ")
    return read_statement(claim, where).echo


@pytest.mark.parametrize(("latex", "plain"), SAME)
def test_latex_is_read_as_its_plain_text_is(latex, plain):
    assert echo(latex) == echo(plain)


@pytest.mark.parametrize(
    ("latex", "named"),
    [
        (r"\norm{x} \le 1", r"`\norm` is not known"),
        (r"x \le y \qquad\qquad z > y", "one relation"),
        (r"f(x_1, \dots, x_n) \le 1", "a list with dots"),
        (r"\sum_{k=1,3,\dots,n} k \le n^2", "the range is not read"),
        (r"\Psi^k \le \Psi^0", "first iterate"),
        (r"e \le \frac{x}{2} @ e < x", "may be a variable"),
        (r"x \le e \text{ where } e > 0", "may be a variable"),
        (r"x \le 1 @ x \in \{\pm 1\}", "`x^2 = 1`"),
        (r"x \lesssim y", r"\lesssim"),
        (r"1/2x \le 1", "two ways"),
        (r"\log 2x \le x", r"how far `\log` reaches"),
        (r"\log(x)^2 \le x", "inside or outside"),
        (r"\sin^{-1} x \le 2", r"superscript of `\sin`"),
        (r"x^{(k)} \le 1", "a power, an index or a derivative"),
        (r"x^23 \le 1", "^23"),
        (r"(2n)!! \le 2^n n!", "double factorial"),
        (r"x \le 1\,000", "digits stand apart"),
        (r"2\frac{1}{3} \le x", "mixed number"),
        (r"\sum_i x_i \le 1", "give both ends"),
        (r"x \le 1 + \cdots + n", r"\dots"),
        (r"x_1 + x_3 + \dots + x_n \ge 0", r"\dots"),
        (r"x_1 + \dots + x_{2n-1} \ge 0", r"\dots"),
        (r"x_1 - x_2 + \dots + x_n \ge 0", r"\dots"),
        (r"a_1 b_n + \dots + a_n b_1 \ge 0", r"\dots"),
        (r"x_1 + x_2 + \dots \ge 0", r"\dots"),
        (r"\mathbb{E}[X - \mathbb{E}X]^2 = \mathrm{Var}(X)", "inside or outside"),
        (r"\log (n+1)! \le n^2", "inside or outside"),
        (r"\mathbb{E}(x - a)(x - b) \le 0", r"how far `\mathbb{E}` reaches"),
        (r"\mathbb{E}|x| \cdot |y| \le 1", r"how far `\mathbb{E}` reaches"),
        (r"\prod_{i=1}^n (1 - a_i) c \le c", r"how far `\prod` reaches"),
        (r"\prod_{k=1}^n k / n! = 1", r"how far `\prod` reaches"),
        (r"\sum_{i=1}^n \sum_{j=1}^n a_{ij} \ge 0", "two indices"),
        (r"\sum_{j=1}^n a_{1j} \ge 0", "two indices"),
        (r"\{x\} < 1", "a fractional part"),
        (r"[n/2] \le \frac{n}{2}", "a fractional part"),
        (r"\frac{d}{dx} x^2 = 2x", "a derivative"),
        (r"\operatorname{sgn} x \le 1", "may be a function"),
        (r"x \le 1e-3", "Euler's number"),
        (r"\epsilon \le \varepsilon", "both be `epsilon`"),
        (r"c(x+y) \le 1", "`c` is no known function"),
        (r"\frac{1}{2 \le x", "no partner"),
        (r"{a+b}^2 \ge 0", "braces"),
        (r"\mathbb{E}_x[f] \ge 0", "subscript"),
        ("(" * 200 + "x" + ")" * 200 + r"\ge 0", "nested too deeply"),
    ],
)
def test_what_is_unknown_or_ambiguous_is_refused_by_name(latex, named):
    with pytest.raises(BadInput) as refusal:
        echo(latex)
    assert named in str(refusal.value)


def test_the_command_echoes_and_decides_it(cli):
    ran = cli("check", r"\frac{x}{1+x} \le \ln(1+x)", "--where", r"x \geq 0", "--effort", "quick")
    assert ran.status == 0 and "x/(1 + x) <= log(1 + x)" in ran.out
