import ast
import shutil
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as Q
from pathlib import Path

import pytest

from theorems.davis_drusvyatskiy import attouch, contraction, mcdiarmid, stability
from verify.explain import tex
from verify.explain.paragraph import paragraph
from verify.explain.script import script
from verify.kernel.witness import Witness, read
from verify.numeric import balls
from verify.results.numbers import approximately
from verify.terms import build as b
from verify.terms.operators import FUNCTIONS
from verify.terms.sequences import recursive
from verify.terms.term import variable

x, y, s = b.variables("x y s")
j, k, m, z = b.variables("j k m z", "int")
v, w = b.variables("v w", "vector")
A, S, P = variable("A", "matrix"), variable("S", "sample int"), variable("P", "law int")
a, f = b.function("a"), b.function("f")
MEANINGS = {
    x: Q(2, 7),
    y: Q(-5, 3),
    m: 3,
    v: b.vec(1, Q(1, 2)),
    A: b.rows(b.vec(2, 1), b.vec(1, Q(-1, 3))),
    P: b.Law([1, 2, 4], [1, 2, 5]),
    f: b.lam(s, s / 3 + x),
    a: recursive(0, [b.ONE, x], k, a(k - 1) / 2 + a(k - 2) / k),
}
CUT = "(1 - 1e-30) * printed"
SHARP = [attouch.gradient, stability.replace_one, mcdiarmid.mgf, contraction.contraction]
FEW = b.Sample(P, m)
TERMS = [
    *(
        b.node(op, x + int(op == "acosh"))
        for op, row in FUNCTIONS.items()
        if row.arity == 1 and row.sort == "real"
    ),
    b.pi * abs(y) - b.maximum(x, y) + b.minimum(x, y, 0),
    b.floor(7 * x) + b.ceil(y) / b.floor(y) + b.sqrt(2),
    b.floor(7 * x) + b.ceil(y) / b.floor(y),
    x**y + y**-3 + (-x) ** 2 - m**2 + (1 / m) ** m,
    b.binomial(m, 2) + b.binomial(m, 5) + b.factorial(m) + b.sqrt(x * 14) / 3,
    b.binomial(x + 2, y + 2),
    b.dot(v - b.vec(1), x * v / 3) + v[m - 1] + b.norm(-v),
    b.trace(A * A - 2 * A) + b.det(b.transpose(A) + A**3 / 2) + b.dot(A * v, v),
    b.eigmin(A) - 2 * b.eigmax(A * A),
    b.where(b.eq(7 * x, 2), b.exp(x), 0) + b.indicator(b.all_of(y < x, b.ne(x, 0))),
    b.indicator(b.implies(x <= y, x < 0)) + b.indicator(b.within(x, b.Interval(0, 1))),
    b.indicator(b.eq(v, 2 * v)) + b.pick(m, x, y, x * y),
    b.Sum(j, 0, m, f(j) / (j + 1)) + b.Sum(j, m, 1, j) + b.Sup(s, b.Finite(x, y), f(-s)),
    b.E(z, P, f(z) ** 2) + b.Sup(z, P, f(z)) + b.E(s, b.Sign, b.exp(s)),
    b.E(w, b.Signs(2), abs(b.dot(w, v))) + b.E(z, P, z * v)[2],
    b.E(S, FEW, S[1] * b.put(S, 2, 7)[2] / b.cut(2, S, b.repeat(3))[m] + S[2] ** 2 / S[3]),
    b.E(S, FEW, abs(b.Sum(j, 1, m, f(S[j])) - 4)),
    b.E(S, b.Sample(b.lam(j, b.Law([1, j], [0, 1])), m), b.Sum(j, 1, m, S[j]) ** 2),
    b.E(S, b.Sample(b.Law([1, 2], [0, 1]), 1500), b.sqrt(b.Sum(j, 1, 1500, S[j]))),
    b.Sup(s, b.Reals, 2 * s - b.log(b.E(z, P, b.exp(s * z)))),
    a(m + 2),
    a(1200),
]


def run(program):
    return subprocess.run(
        [sys.executable, "-I", "-"], input=program, capture_output=True, text=True
    )


def sides(output):
    rows = (line.split(" = ") for line in output.splitlines() if " = " in line)
    return {row[0].strip(): row[1] for row in rows}


def reading(claim):
    made = claim.families[0].instance(claim, {})
    return read(claim, Witness(made, dict.fromkeys(made.knobs, Q(0))))


@pytest.mark.parametrize("left", TERMS, ids=range(len(TERMS)))
def test_a_script_computes_what_the_balls_enclose(left, pinned, capsys):
    claim = pinned(left, -1000, MEANINGS)
    found = reading(claim)
    with pytest.raises(SystemExit) as stop:
        exec(script(claim, found), {})
    with balls.precision(256):
        wanted = Q(approximately(found.witness.evaluator()(left).values[0]))
    assert not stop.value.code
    assert abs(Q(sides(capsys.readouterr().out)["left"]) - wanted) < abs(wanted) / 10**35


@pytest.mark.parametrize("claim", SHARP)
def test_a_cut_of_one_part_in_1e30_shows_in_the_script(claim, quickly):
    program = quickly(claim, CUT)["counterexample"]["script"]
    done = run(program)
    left, right = (Decimal(sides(done.stdout)[side]) for side in ("left", "right"))
    assert done.returncode == 0
    assert 0 < (left - right) / right < Decimal("1.1e-30")
    imports = {n.module for n in ast.walk(ast.parse(program)) if isinstance(n, ast.ImportFrom)}
    assert imports - sys.stdlib_module_names == {"mpmath"}


def test_an_equality_that_breaks_a_strict_claim_is_shown_exactly(pinned):
    claim = pinned(b.sqrt(x**2) + b.exp(x - x), x + 1, {x: Q(1, 3)}, strict=True)
    done = run(script(claim, reading(claim)))
    assert done.returncode == 0
    assert done.stdout.count("= 4/3") == 2


def test_a_script_fails_where_the_claim_holds(pinned):
    claim = pinned(b.exp(x), 2, {x: 1})
    done = run(script(claim, reading(claim)).replace("x = Q(1)", "x = Q(0)"))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "The claim holds here.")


def test_a_false_side_statement_is_the_one_that_is_printed(pinned):
    claim = pinned(x, 1, MEANINGS, also=[b.forall(z, P, f(z) <= 1)])
    assert run(script(claim, reading(claim))).stdout.endswith("The claim is violated.\n")


HOSTILE = ["lambda", "left", "Q", "sum", "z'", "z_prime", "ρ", "ｘ", "x", "1a", 'a"\nimport os#']


def hostile(pinned):
    names = [variable(name) for name in HOSTILE]
    meanings = {name: 2**n for n, name in enumerate(names)}
    words = "100% \\bad{ _ ^ ~ # $ & ρ̄ ≤ Φ 中 é\n\nprint('run')"
    return pinned(b.total(names), 1, meanings, id='"""\n' + words, cites=words)


def test_names_and_words_stay_text(pinned):
    claim = hostile(pinned)
    done = run(script(claim, reading(claim)))
    assert done.returncode == 0
    assert Q(sides(done.stdout)["left"]) == 2 ** len(HOSTILE) - 1
    assert "run" not in done.stdout.splitlines()


def test_the_paragraph_gives_the_statement_the_instance_and_both_values(pinned):
    claim = pinned(x**2, x, {x: Q(3, 2)}, cites="Lemma 1")
    said = paragraph(claim, reading(claim))
    for part in ("Lemma 1, as it reads", r"{x}^{2} \le x", r"x = \frac{3}{2}", "$9/4$", "$3/2$"):
        assert part in said


@pytest.mark.parametrize(
    ("cites", "written"),
    [
        ("Erdős — §3", r"Erd{\H{o}}s --- {\S}3"),
        ("Erdo\u030bs–Rényi", r"Erd{\H{o}}s--R{\'{e}}nyi"),
        ("“Łojasiewicz”, Gauß", r"``{\L}ojasiewicz'', Gau{\ss}"),
        ("ℝ²", r"{\ensuremath{\mathbb{R}}}{\ensuremath{{}^{2}}}"),
        ("ρ̄ & 中", r"{\ensuremath{\bar{\rho}}} \& {\ensuremath{\text{[U+4E2D]}}}"),
    ],
)
def test_the_paragraph_keeps_accents_and_punctuation(cli, cites, written):
    Path("c.toml").write_text(f'[[claim]]\nclaim = "x <= 1"\ncites = "{cites}"', "utf-8")
    [finding] = cli("c.toml", "--json", "--effort=quick").json["claims"]
    assert finding["counterexample"]["paragraph"].startswith(f"{written}, as it reads")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_paragraphs_compile(pinned, quickly, tmp_path):
    claims = [hostile(pinned), *(pinned(left, -1000, MEANINGS) for left in TERMS[:-4])]
    said = [paragraph(claim, reading(claim)) for claim in claims]
    said += [quickly(claim, CUT)["counterexample"]["paragraph"] for claim in SHARP]
    letters = [chr(k) for k in (*range(0x80, 0x400), *range(0x1E00, 0x2B00))]
    said += [f"a{tex.words(c)} ${tex.formula(c)}$\n" for c in letters]
    head = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "a.tex").write_text("\n".join([head, *said, r"\end{document}"]), "ascii")
    done = subprocess.run(["pdflatex", "-halt-on-error", "a"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-600:]
