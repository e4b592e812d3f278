"""The status of single steps. Whether each is right was worked out on paper."""

from fractions import Fraction
from itertools import product

import pytest

from verify.scan.manuscript import Manuscript
from verify.scan.shifts import shifted
from verify.scan.status import status
from verify.text.latex.layout import layout
from verify.text.latex.lexer import tokenize
from verify.text.latex.parser import parse


@pytest.fixture
def scan(tmp_path):
    def statuses(latex):
        (tmp_path / "paper.tex").write_text(latex, "utf-8")
        return [status(step) for step in Manuscript.read(tmp_path / "paper.tex").steps]

    return statuses


# The right step, and the edit that makes a slip of it.
SLIPS = [
    (r"c\sum_{j \ge 1} \langle u, -v_j\rangle = -c\sum_{j \ge 1} \langle u, v_j\rangle", "-c", "c"),
    (
        r"\frac{2}{t+2}\cdot\frac{2}{t+2} + \frac1t = \frac{4}{(t+2)^2} + \frac1t",
        "(t+2)^2",
        "(t+2)",
    ),
    (r"\|x - \eta g\|^2 = \|x\|^2 - 2\eta\langle g, x\rangle + \eta^2\|g\|^2", r"2\eta", r"\eta"),
    (r"||x-y||_2^2 = x^T x - 2 x^\top y + y^T y", "- 2", "+ 2"),
    (r"\eta(f(x_k) - f(x^*)) + \eta f(x^*) = \frac{\eta}{2} f(x_k) \cdot 2", r"\cdot 2", ""),
    (
        r"\sum_{t=1}^T \left(2a_t + \frac{\eta}{2}\right) = 2\sum_{t=1}^T a_t + \frac{\eta T}{2}",
        "{2}",
        "{4}",
    ),
    (
        r"\mathbb{E}\|u+v\|^2 = \mathbb{E}[\|u\|^2 + 2\langle u,v\rangle] + \mathbb{E}\|v\|^2",
        "+ 2",
        "+",
    ),
    (
        r"e^{-\lambda t} e^{\lambda^2/2} = \exp\left(\frac{\lambda^2}{2} - \lambda t\right)",
        "^2/",
        "/",
    ),
    (r"\|x\| \|y\| \ge -\langle x, y\rangle", r"\ge", r"\le"),
    (r"\sqrt{a+b} \le \sqrt a + \sqrt b", r"\le", r"\ge"),
    (r"(a+b)^2 = a^2 + 2ab + b^2", "+ 2ab", ""),
    (r"\|a+b\|^2 \le 2\|a\|^2 + 2\|b\|^2", r"2\|a", r"\|a"),
    (r"\langle a, b\rangle \le \frac{\rho}{2}\|a\|^2 + \frac{1}{2\rho}\|b\|^2", r"b\|^2", r"b\|"),
    (r"\frac{k(k+2)}{4} \le \frac{(k+1)^2}{4}", "k+2", "k+3"),
    (r"\|u - w\|^2 - \|v\|^2 \le \|u - w\|^2", "u - w", "u + w"),
    (r"\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T+1}", "T+1", "T"),
    (r"c(f(x_k) - f(x_{k+1})) + c f(x_{k+1}) = c f(x_k)", "= c f(x_k)", "= c f(x_{k+1})"),
    (r"\mathbb{E}[(X - \mu)^2] = \mathbb{E}[X^2 - 2\mu X] + \mu^2", r"\mu^2", r"\mu"),
    (r"(1 - 1/\kappa)^t \le e^{-t/\kappa}", r"\le", r"\ge"),
    (r"A - \eta\|g\|^2 \le A", "-", "+"),
    (r"\frac{\beta D^2}{2} \le \frac{2\beta D^2}{3}", "D^2", "D"),
    (r"\log(1 + x) \le x", r"\le", r"\ge"),
    (r"\frac12 + \frac13 = \frac56", "56", "25"),
]


@pytest.mark.parametrize(("right", "old", "new"), SLIPS)
def test_a_right_step_holds_and_its_slip_is_doubtful(scan, right, old, new):
    found = scan(rf"\[{right}\] \[{right.replace(old, new, 1)}\]")
    assert [step["status"] for step in found] == ["holds", "doubtful"]


# A chain that is right, and the edit that spoils one of its lines.
CHAINS = [
    (r"\frac{2}{n+1} \le \frac{3}{n} = \frac{6}{2n}", "{3}", "{1}"),
    (r"\log(1 + y^2) \le y^2 \le y^2 + \log(1 + y^2)", r"\le y^2 \le", r"\le y^3 \le"),
    (r"2(n-1)e^{-2n\epsilon^2} \le 2n e^{-2n\epsilon^2} \le \delta", "n e^{-2n", "n e^{-3n"),
    (r"R \le b + \frac{2L^2}{t+1} - \|u\|^2 \le b + \frac{2L^2}{t+1}", "t+1} -", "t-1} -"),
    (
        r"R \le \sum_t \|u_t\| \|v_t\| \le \sum_t (\lambda\|u_t\|^2 + \|v_t\|^2/\lambda)/2",
        r"\| \le",
        r"\| \ge",
    ),
    (r"R \ge \lceil T/3 \rceil + 1 \ge T/3", r"1 \ge", r"1 \le"),
    (r"r \le (1 - a)^T + c/a \le e^{-aT} + c/a", "1 - a", "1 + a"),
    (r"(1 + b) F(\|x + g\|) = F(\|x + g\|) + b F(\|x + g\|) = y", "x + g", "x - g"),
]


@pytest.mark.parametrize(("right", "old", "new"), CHAINS)
def test_a_slip_in_one_line_of_a_chain_is_doubtful(scan, right, old, new):
    before, after = scan(rf"\[{right}\]"), scan(rf"\[{right.replace(old, new, 1)}\]")
    changes = {(a["status"], b["status"]) for a, b in zip(before, after)}
    assert ("holds", "doubtful") in changes and all(a != "doubtful" for a, _ in changes)


def test_an_equation_on_the_way_to_a_contradiction_is_still_checked(scan):
    found = scan(r"\[ 0 > (a + b)^2 = a^2 + ab + b^2, \] a contradiction.")
    assert [step["status"] for step in found] == ["unchecked", "doubtful"]


def test_one_value_of_an_index_proves_no_step(scan):
    (step,) = scan(r"For $t = 1, \dots, T$, \[ \sqrt{t - 1}/\lambda \le \sqrt{T - 1}/\lambda \]")
    assert step["status"] == "conditional"


@pytest.mark.parametrize("stray", [r"\lstset{other={$}}", "It costs $5.", r"$ { x $", r"\[ a = "])
def test_a_stray_dollar_sign_or_bracket_costs_no_later_step(scan, stray):
    found = scan(stray + r" \[ a + a = 2a \] where $a > 0$, and $$ a + a = 3a $$")
    assert [step["status"] for step in found] == ["holds", "doubtful"]


def test_a_sum_of_known_terms_is_added_up(scan):
    (step,) = scan(r"\[ \sum_{k=1}^n k = \frac{n(n-1)}{2} \]")
    assert step["status"] == "doubtful" and "sign" in step["repair"]


def test_a_doubt_has_a_false_point_and_the_repair(scan):
    (step,) = scan(r"\[ (a+b)^2 = a^2 + 2ab + b \]")
    a, b = (float(step["point"][name]) for name in "ab")
    assert (a + b) ** 2 != a**2 + 2 * a * b + b
    assert step["repair"] == "on the right, write a² + 2·a·b + b² for a² + 2·a·b + b"


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (
            r"f(x) - \eta\|g\|^2 + \frac{L\eta^2}{2}\|g\|^2 \le f(x) - \frac\eta2\|g\|^2",
            "needs η ≤ 1/L",
        ),
        (r"\frac{1}{1 - \eta} \le 1 + 2\eta", "needs η ≤ 1/2"),
        (r"T/5 - 2 \ge T/6", "needs 60 ≤ T"),
        (r"e^x \le 1 + x + x^2", "needs x ≤ 1"),
        (r"e^{-\mu\delta^2/(2 + \delta)} \le e^{-\mu\delta/3}", "needs 1 ≤ δ"),
        (r"a(x + 2y + z) \le a(x + y + z) + b", "needs a ≤ b/y"),
        (r"e^x \le 1 + 3x/2", "false at x = 2"),
        (r"e^{-n\epsilon^2/(2 + \epsilon)} \le e^{-n\epsilon^2/3}", "needs ϵ ≤ 1"),
        (r"\log(1/\delta) + \log^2(1/\delta) \le 2\log^2(1/\delta)", "needs 1 ≤ log(1/δ)"),
        (r"\Pr[A]^2 + \Pr[B] - \Pr[C] \le \Pr[A] + \Pr[B]", "needs P[A] ≤ 1"),
        (r"\log(2/\delta) + \frac23\log(2/\delta) \le 2\log(2/\delta)", "needs δ ≤ 1"),
        (r"a + \gamma(f(x) - f(y)) \le a + 2\gamma(f(x) - f(y))", "needs f(y) ≤ f(x)"),
    ],
)
def test_a_conditional_step_says_on_what_it_turns(scan, latex, words):
    (step,) = scan(rf"\[{latex}\]")
    assert step["status"] == "conditional" and words in step["reason"]


def test_a_step_may_rest_on_an_earlier_inequality(scan):
    text = r"Assume $\|g\| \le G$. So \[ a + \eta\|g\|^2 \le a + \eta G^2%s \]"
    (right,), (wrong,) = scan(text % ""), scan(text % "/2")
    assert right["status"] == "conditional" and "‖g‖ ≤ G (paper.tex:1)" in right["conditions"]
    assert "conditions" not in wrong


def test_what_is_asserted_for_all_is_doubtful_within_its_range(scan):
    (step,) = scan(r"For all $x \in [0, 1]$ we have \[ e^{-x} \le 1 - x + x^2/3. \]")
    assert step["status"] == "doubtful" and 0 <= Fraction(step["point"]["x"]) <= 1


def test_a_special_case_in_the_prose_hides_no_slip(scan):
    (step,) = scan(
        r"The case $t = 0$ is clear. \[ \frac{t}{t+2} \cdot \frac{t}{t+2} = \frac{t^2}{t+2} \]"
    )
    assert step["status"] == "doubtful"


@pytest.mark.parametrize("remark", ["k = n", "k < 0"])
def test_a_case_where_the_step_is_undefined_hides_no_slip(scan, remark):
    (step,) = scan(
        rf"${remark}$. \[ \frac{{\sqrt k}}{{n-k}} + \sqrt k = \frac{{n-k+2}}{{n-k}}\sqrt k \]"
    )
    assert step["status"] == "doubtful"


def test_shifted_sums_keep_their_values():
    """Each identity is evaluated here in Python, with a_k = k³ + 5 and T = 7."""

    def value(node, k=None):
        if node.op == "big":
            ends = value(node.args[0].args[1]), value(node.args[1]) + 1
            return sum(value(node.args[2], j) for j in range(*ends))
        if node.op == "sub":
            return value(node.args[1], k) ** 3 + 5
        if node.op in ("add", "neg"):
            return sum(value(arg, k) for arg in node.args) * (-1 if node.op == "neg" else 1)
        return int(node.text) if node.op == "number" else 7 if node.text == "T" else k

    ranges = product("012", ("T-1", "T", "T+1"), ("-1", "", "+1"))
    sums = [rf"\sum_{{k={a}}}^{{{b}}} a_{{k{c}}}" for a, b, c in ranges]
    trees = [parse(layout(tokenize(latex)), lambda *_: True) for latex in sums]
    results = [(other, shifted(model, other)) for model, other in product(trees, trees)]
    assert all(value(new) == value(old) for old, (_, new, _) in results)
    assert sum(bool(used) for _, (_, _, used) in results) > 500


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (r"\|x_{s}\|^2 = \|x_{s-1} - \eta_{s-1} g_{s-1}\|^2", "holds"),
        (r"\|x_{s}\|^2 = \|x_{s-1} - 2\eta_{s-1} g_{s-1}\|^2", "doubtful"),
        (r"\|x_{s}\|^2 = \|x_{s-1} - \eta_s g_s\|^2", "unchecked"),
        (r"2b_i = 2\sum_{i=1}^i a_i", "unchecked"),
    ],
)
def test_a_recursion_is_used_at_another_index(scan, step, expected):
    rules = r"$x_{t+1} = x_t - \eta_t g_t$, $b_t = \sum_{i=1}^t a_i$."
    assert [found["status"] for found in scan(rf"{rules} \[{step}\]")] == [expected]


def test_a_definition_in_the_prose_is_used_and_cited(scan):
    text = (
        "Let $x_{k+1} = x_k - \\eta g$. Then\n"
        r"\[ \|x_{k+1}\|^2 = \|x_k\|^2 %s 2\eta g^\top x_k + \eta^2\|g\|^2 \]"
    )
    (right,), (wrong,) = scan(text % "-"), scan(text % "+")
    assert (right["status"], wrong["status"]) == ("holds", "doubtful")
    assert "x_{k+1} = x_k − η·g (paper.tex:1)" in right["conditions"]


@pytest.mark.parametrize(
    "latex",
    [
        r"\[ \|x+y\|^2 = \|x\|^2 + \|y\|^2 \]",
        r"\[ P^2 = P \]",
        r"\[ \langle u, v\rangle^2 \le |\langle u, v\rangle| \]",
        r"\[ \|Tx\|^2 + 2\langle Tx, x\rangle \le 3\|x\|^2 \]",
        r"As the angle is obtuse, \[ \|x+y\|^2 \le \|x\|^2 + \|y\|^2 \]",
        r"\[ \mathbb{E}\|x+y\|^2 \le \mathbb{E}\|x\|^2 + \mathbb{E}\|y\|^2 \]",
        r"\[ 2\eta \le 1 + \eta \]",
        r"\[ A - \|u - v\|^2 \le A/2 \]",
        r"\[ D \le \|x_k - y\|^2 - \eta^2\|g\|^2 \le \frac12\|x_k - y\|^2 \]",
        r"\[ D \le \|x_{k+1} - y\|^2 - \|g\|^2 \le \|x_k - y\|^2 \le \|x_0 - y\|^2 \]",
        r"\[ D \le \frac{\beta - \alpha}{\alpha + \beta} \le \frac{\beta - \alpha}{\beta} \]",
        r"\[ (1 - \epsilon) a_k \le a_{k+1} \le (1 + \epsilon) a_k \]",
        r"\[ V \ge T V \ge T^2 V \]",
        r"\[ w \le 2^{-k} \le 1/k^2 \]",
        r"\[ 0 \le \alpha\|u - v\|^2 \le 0 \]",
        r"\[ m \le \lfloor n/2 \rfloor + \lceil n/2 \rceil \le n \]",
        r"\begin{align} M &= 1 \text{ if } i = j \\ &= 0 \text{ otherwise} \end{align}",
        r"\begin{align} M &= a + 1 \text{ if } i < j \\ &= a + 2 \text{ if } i > j \end{align}",
        r"\[ \|x_{k+1}\|^2 - \|g\|^2 \le \|x_k\|^2 \]",
        r"\[ (1 - \delta)\|x\|^2 \le \|Ax\|^2 \]",
        r"\[ v^\top M v = \|v\|^2 \]",
        r"\[ (1 - q)\|x_t\| \le (1 - q)^t\|x_1\| \]",
        r"With the best step size, \[ A/\alpha + \alpha B \le 2\sqrt{AB} \]",
        r"For all $x \in [0, 1]$, \[ e^x \le 1 + x + x^2 \]",
        r"For all $a, b \le 1$, \[ a^2 + b^2 \le a + b \]",
        r"For $x$ small enough, \[ e^x \le 1 + 2x \]",
        r"\[ \Pr[X \ge t] + \Pr[-X \ge t] = 2\Pr[X \ge t] \]",
        r"\[ |a - b| = a - b \]",
        r"\[ \sum_{k=m}^n k = \frac{(n - m + 1)(n + m)}{2} \]",
        r"\[ \mathbb{E}[X^2] = \mathbb{E}[X] \]",
        r"\[ E[X^2] = E[X]^2 \]",
        r"\[ \lambda^2 = \lambda + 1 \]",
        r"Since $p + q = 1$, \[ p^2 + pq + q = (p + q)^3 = p + q \]",
        r"\[ (I - A)(I + A) = I - A^2 \]",
        r"\[ (a + ib)(a - ib) = a^2 + b^2 + 0i \]",
        r"\[ \lfloor n/2 \rfloor + \lceil n/2 \rceil = n \]",
        r"\[ \log(2n) = 1 + \log n = \log n + 1 \]",
        r"\[ C x + C x \le C x \]",
        r"\[ \frac13 = 0.333 \]",
        r"\[ O(n) + O(n) = O(n) \]",
        r"\[ a + \Delta \le a \]",
        r"\[ \frac{d}{dx} x^2 = 2x + d - d \]",
        r"\[ \phi(a+b) = \phi(a) + \phi(b) \]",
        r"\[ r^{k+1} = r^k - 2 r^{k-1} \]",
        r"\[ 2ax = x^2 a \implies x = 2 \]",
        r"Assume that \[ a + b \le \frac{a+b}{2} \]",
        r"\[ a + b \le \frac{a+b}{2}, \] a contradiction.",
        r"\begin{align} a + b &= b + a, \\ -a - b &= -(a + b) \end{align}",
        r"\begin{gather} a = 2b \\ a = 3b \end{gather}",
    ],
)
def test_a_step_that_may_be_meant_is_no_false_alarm(scan, latex):
    found = scan(latex)
    assert found and "doubtful" not in [step["status"] for step in found]


@pytest.mark.parametrize(
    "latex",
    [
        r"\sum_{t=1}^T \eta_t a_t = \eta_t \sum_{t=1}^T a_t",
        r"\sum_{i<j} a_i b_j = b_j \sum_{i<j} a_i",
        r"\mathbb{E}[XY] = X\,\mathbb{E}[Y]",
        r"\mathbb{E}[X^2] \le \mathbb{E}[X]^2",
        r"\|Ax\| = |A| \|x\|",
        r"\|x\|_1 \le \|x\|_2",
        r"f(x+y) = f(x) + f(y)",
        r"\max_x (a(x) + b(x)) = \max_x a(x) + \max_x b(x)",
        r"\log x^2 y = y \log x^2",
        r"\sum_{t=1}^T t a_{t+1} = \sum_{t=2}^{T+1} t a_t",
        r"\sum_{t=1}^T (a_t - b_{t+1}) = a_1 - b_{T+1}",
        r"x > 0",
        r"a + b < b + a",
        r"\epsilon = \varepsilon",
    ],
)
def test_a_wrong_step_does_not_hold(scan, latex):
    assert [step["status"] != "holds" for step in scan(rf"\[{latex}\]")] == [True]


@pytest.mark.parametrize(
    ("latex", "cause", "words"),
    [
        (r"\[ \eta := 1/L \]", "definition", "definition"),
        (r"Suppose \[ \|g\|^2 \le G^2 \]", "assumption", "assumption"),
        (r"\[ f(y) \ge f(x) \]", "prose", "f(y)"),
        (r"\[ a \oplus b \le 1 \]", "notation", r"\oplus"),
        (r"\[ a \approx b \]", "notation", r"\approx"),
        (r"\[ x \le " + "(" * 60 + "x" + ")" * 60 + r"\]", "notation", "limit is 50"),
    ],
)
def test_an_unchecked_step_says_why(scan, latex, cause, words):
    (step,) = scan(latex)
    assert (step["status"], step["cause"]) == ("unchecked", cause) and words in step["reason"]


def test_a_repair_drops_a_factor_without_writing_1(scan):
    (step,) = scan(r"\[ a(b + c) = ab + 2ac \]")
    assert step["repair"] == "on the right, write a·c for 2·a·c"
