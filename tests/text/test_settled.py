"""A pasted statement has the kinds that its notation settles, and no kind is guessed."""

import re

import pytest

import verify
from verify.errors import BadInput
from verify.text import read_statement

# A statement as it is pasted and with every declaration, with @ before each condition.
SAME = [
    (r"\langle x, y\rangle \le \|x\| \|y\|", "<x, y> <= norm(x)*norm(y) @ x, y vector"),
    (
        r"x_{k+1} \le x_\star @ x sequence @ x_star real",
        "x(k+1) <= x_star @ x sequence @ x_star real",
    ),
    (r"f(0) \le n @ f \colon \mathbb{R}^n \to \mathbb{R}", "f(0) <= n @ f function @ 0 in R^n"),
    (
        r"\sum_{t=1}^T \mathrm{TV}(p_t, q) \le T",
        "sum(TV(p(t), q), t=1..T) <= T @ p sequence of vectors @ p in simplex @ q in simplex",
    ),
    (r"a^\top b \le 1", "<a, b> <= 1 @ a, b vector"),
    (r"\|\lambda x\| = |\lambda| \|x\|", "norm(lambda*x) = |lambda|*norm(x) @ x vector"),
    (r"\|x - \eta g\| \le \|g\|", "norm(x - eta*g) <= norm(g) @ x, g vector"),
    (r"x^\top A x \ge 0 @ A \succeq 0", "<x, A*x> >= 0 @ x vector @ A symmetric @ A >= 0"),
    (r"\mathrm{KL}(p \| q) \ge 0", "KL(p, q) >= 0 @ p in simplex @ q in simplex"),
    (r"\mathbb{E}[cX] = c\,\mathbb{E}[X]", "E[c*X] = c*E[X] @ X random"),
    (r"\Pr[X \ge t] \le 1/t", "P[X >= t] <= 1/t @ X random"),
    (r"\mathbb{E}\|g\| \ge 0", "E[norm(g)] >= 0 @ g random vector"),
    (
        r"\mathbb{E}\|y\| \le \eta \|x\| @ y = x - \eta g @ \mathbb{E}\|g\| \le 1",
        "E[norm(y)] <= eta*norm(x) @ y = x - eta*g @ E[norm(g)] <= 1 @ g random vector @ x vector",
    ),
    (
        r"\|\sum_{i=1}^n x_i\| \le n @ \|x_1\|, \dots, \|x_n\| \le 1",
        "norm(sum(x(i), i=1..n)) <= n @ x sequence of vectors"
        " @ norm(x(i)) <= 1 for i = 1..n @ n >= 1",
    ),
    (
        r"\sum_{i=1}^n x_i \le n\|x\| @ x_i \ge 0",
        "sum(x[i], i=1..n) <= n*norm(x) @ x vector @ x[i] >= 0 for all i",
    ),
    (
        r"\sum_i a_i \ge c @ Let $c, a_1, a_2, \ldots, a_n$ be positive real numbers.",
        "sum(a(i), i=1..n) >= c @ a sequence @ c > 0 @ a(i) > 0 for i = 1..n @ n >= 1",
    ),
    (
        r"\mathbb{E}[X] = 0 @ X = \sum_{i=1}^n X_i"
        r" @ X_1, \dots, X_n \overset{\text{iid}}{\sim} \mathcal{N}(0, 1)",
        "E[X] = 0 @ X = sum(X_(i), i=1..n) @ X_ iid @ n >= 1 @ X_(i) ~ Normal(0, 1) for i = 1..n",
    ),
    (
        r"\sum_{i=1}^n \gamma_i \ge 0 @ \gamma_i > 0",
        "sum(gamma_(i), i=1..n) >= 0 @ gamma_ sequence @ gamma_(i) > 0",
    ),
    (
        r"\|x_{t+1}\| \le \|x_t\| + \|g_t\| @ x_{t+1} = x_t - g_t",
        "norm(x(t+1)) <= norm(x(t)) + norm(g(t)) @ x, g sequence of vectors @ x(t+1) = x(t) - g(t)",
    ),
    (
        r"\|\nabla f(x^*)\| \le n @ $f \colon \mathbb{R}^n \to \mathbb{R}$ is convex"
        r" @ x^* = \arg\min_x f(x)",
        "norm(grad f(x_star)) <= n @ f convex, differentiable @ x_star in R^n @ x_star minimizes f",
    ),
    (
        r"\|\Pi_C(x)\| \le \|\mathrm{prox}_{t h}(x)\| @ C convex set @ h convex",
        "norm(proj(C, x)) <= norm(prox(t*h, x)) @ C convex set @ h convex",
    ),
    (
        r"\mathbb{E}X \le \exp{(k)} x @ $X \sim \chi^2_k$ a.s. @ k \in \mathbb{N}_+"
        r" @ x \in \mathbb{R}_{>0}",
        "E[X] <= exp(k)*x @ X ~ ChiSquared(k) @ k = 1..inf @ 0 < x",
    ),
]
# A statement, what its refusal names, and a condition that it offers.
ASKED = [
    (r"\|Ax\|_2 \le \|A\|_2 \|x\|_2", "`A` is a matrix", "A matrix"),
    (r"\|Ax\| \le L\|x\|", "`A` may be a number or a matrix", "A matrix"),
    (r"x^\top A y = y^\top A x @ x, y \in \mathbb{R}^d", "`A` may be a number", "A matrix"),
    (r"\|x\|_A \ge 0", "`A` may be a number or a matrix", "A matrix"),
    (r"\|X + Y\| \le \|X\| + \|Y\|", "`X` may be a vector or a matrix", "X vector"),
    (r"\|a b\| \ge 0", "`a` may be a number or a vector", "a real"),
    (r"x^T x \ge 0", "`x` may be a number or a vector", "x vector"),
    (r"\mathbf{A} b = b \mathbf{A}", "`A` may be a number", "A real"),
    (r"\|x\|_1 \le \sqrt{d} \|x\|_2", "`d` may be the dimension", "x in R^d"),
    (r"\mathrm{tr}(A) \le n @ A \preceq I", "`n` may be the dimension", "A in R^(n*n)"),
    (r"\|x\|_1 \le n \|x\|_2 @ x vector @ n integer", "`n` may be the dimension", "n real"),
    (r"\mathrm{TV}(p, (p + q)/2) \le 1", "`q` may be a distribution", "q in simplex"),
    (r"\|f\|_1 \le \|f\|_2", "the norm of a function", "f vector"),
    (r"\langle e_1, x \rangle \le \|x\|", "a vector of the basis", "e_1 vector"),
    (r"\mathrm{Var}(X) \le \mathbb{E}[(X - c)^2]", "`c` may be random or fixed", "c real"),
    (r"\mathbb{E}[XY] \le \mathbb{E}[X]", "`Y` may be random or fixed", "Y random"),
    (r"\mathbb{E}[c] = c", "both inside and outside a mean", "c random"),
    (r"H_n \le 1 + \ln n", "nothing is said of the terms of `H`", "H sequence"),
    (r"\sum_{i=1}^n x_i = n \bar{x}", "nothing is said of `xbar`", "xbar real"),
    (r"\sum_{i=1}^n a_i \ge 0 @ a \ge 0", "stands alone and with an index", "a vector"),
    (r"\|x_t\| \le \|x_0\| @ x_{t+1} = x_t/2", "may hold for every `t`", "x sequence"),
    (r"\sum_{t=1}^T x_t^T x_t \ge 0", "`x` may be a number or a vector", "x sequence of vectors"),
    (r"(A^{T})^T = A", "`A` may be a number or a vector", "A matrix"),
    (r"\mathrm{Var}(X) \le 1 @ |X - Y| \le 1", "`Y` may be random or fixed", "Y random"),
    (r"\mathbb{E}[X] \le Z @ X random", "`Z` may be random or fixed", "Z real"),
    (r"(AB)^{-1} = A^{-1} B^{-1}", "`A` may be a matrix", "A real"),
    (r"|e^{ix}| = 1", "the imaginary unit", "i real"),
    (r"\mathbb{E}[x^2] = 1 @ x \sim \mathcal{N}(0, I)", "the identity", "I real"),
    (r"\Delta x^2 \ge 0", "a difference", "Delta real"),
    (r"x^{k+1} \le x^k @ x^{k+1} = x^k - 1", "a raised index", "x real"),
]
# A statement that is false only on the widest reading, and a condition that says it is meant.
DOUBTED = [
    (r"(1+x)^n \ge 1 + nx @ x > -1 @ n \ge 0", "n real"),
    (r"\frac{1}{n} \le O(1) @ n > 0", "n real"),
    (r"\sum_{k=0}^{n-1} 2^k \ge 1", "n >= 0"),
    (r"\|x_T\| \le 1 @ \|x_t\| \le 1, t = 1, \dots, T", "T >= 0"),
    (r"f(x) \ge f^* @ f convex", "f_star real"),
    (r"x^+ \ge x", "x_plus real"),
    (r"\lambda_{\min} \|x\|^2 \le x^\top A x @ A \succeq 0", "lambda_min real"),
    (r"\Pr(X \ge a) \le \mu/a @ a > 0 @ X \ge 0", "mu real"),
    (r"x_2 \le x_1 @ x_t = 1/t", "x_t real"),
]


def echo(statement, *more):
    claim, *where = statement.split(" @ ")
    return read_statement(claim, [*where, *more]).echo


@pytest.mark.parametrize(("latex", "plain"), SAME)
def test_notation_settles_a_kind(latex, plain):
    assert echo(latex) == echo(plain) == echo(echo(latex))


@pytest.mark.parametrize(("latex", "named", "offered"), ASKED)
def test_a_kind_that_is_not_settled_is_asked_for_and_the_answer_is_read(latex, named, offered):
    with pytest.raises(BadInput, match=re.escape(named)) as refusal:
        echo(latex)
    assert f"`{offered}`" in str(refusal.value)
    echo(latex, offered)


@pytest.mark.parametrize(
    ("latex", "named"),
    [
        (r"\mathcal{E}(x) \le 1", "may be a mean, a variable"),
        (r"\boldsymbol{\pi} \le 4", "the number π"),
        (r"e(t) \le 1", "`e` may be a function"),
        (r"A \preceq I_d", "may be the identity"),
        (r"x \cdot y \le \|x\| \|y\|", "both for a number and for a vector"),
        (r"\|x_n\| \le \|x_1\| @ x_{k+1} = x_k/2", "may start at `x_0` or at `x_1`"),
        (r"E_{k+1} \le E_k", "nothing is said of the terms"),
        (r"\mathbb{E}[X_t \mid \mathcal{F}_{t-1}] = 0", "a filtration"),
        (r"\mathbb{E}X = \mathbb{E}Y @ X \overset{d}{=} Y", "give the law of each"),
        (r"f(x) \ge 0 @ f \colon C \to \mathbb{R}", "defined everywhere"),
        (r"a_n \ge 0 @ a_1, a_3, \dots, a_n \ge 0", "this list is not read"),
    ],
)
def test_what_has_another_reading_is_refused(latex, named):
    with pytest.raises(BadInput, match=re.escape(named)):
        echo(latex)


def audited(statement, *more, sharpen=None):
    claim, *where = statement.split(" @ ")
    stated = verify.claim_from_text(claim, [*where, *more], sharpen)
    return verify.audit(stated, verify.Options(effort="quick"))


@pytest.mark.parametrize(("latex", "offered"), DOUBTED)
def test_a_counterexample_that_a_narrower_reading_excludes_is_asked_about(latex, offered):
    with pytest.raises(BadInput, match=f"fails as it was read.*`{offered}`"):
        audited(latex)
    assert audited(latex, offered)["verdict"] == "refuted"


def test_no_question_is_asked_where_the_readings_agree():
    assert audited(r"\|x - x^*\| \le \|x\| + \|x^*\|")["verdict"] == "proved"
    assert audited(r"2^n \ge n^2")["witness"] == {"n": "3"}
    assert audited(r"\sum_{k=1}^n \frac1k \ge 2")["witness"] == {"n": "1"}
    assert audited(r"x \le k @ 0 \le x \le 1/2", sharpen="k")["constant"]["exact"] == "1/2"


def test_a_best_constant_is_not_bounded_by_a_doubtful_counterexample():
    with pytest.raises(BadInput, match="`n` may be a count"):
        audited(r"3n - n^2 \le C @ n \ge 1", sharpen="C")


def test_a_pasted_potential_knows_the_sequences_of_its_claim():
    statement = r"\|x_n\| \le \|x_0\|", [r"x_{k+1} = x_k/2"]
    pasted, plain = (read_statement(*statement, potential=p) for p in (r"\|x_k\|", "norm(x(k))"))
    assert pasted.potential is plain.potential


def test_plain_text_still_needs_its_declarations():
    with pytest.raises(BadInput, match="declare `x vector`"):
        echo("norm(x) >= 0")


def test_a_bare_paste_is_decided_by_the_command_in_a_file_and_from_python(cli, write):
    ran = cli("check", r"\langle x, y\rangle \le \|x\| \|y\|", "--effort", "quick")
    assert ran.status == 0 and "x, y vector" in ran.out
    markov = r"claim = '\Pr[X \ge t] \le \mathbb{E}[X]/t'" + "\nwhere = ['X >= 0', 't > 0']"
    write({"paper.toml": f"[[claim]]\n{markov}"})
    assert cli("run", "paper.toml", "--effort", "quick", "--jobs", 1).status == 0
    false = verify.check(r"\|x + y\|^2 \le \|x\|^2 + \|y\|^2", effort="quick")
    assert false.verdict == "refuted"
