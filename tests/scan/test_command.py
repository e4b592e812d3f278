"""`verify scan`, on small manuscripts."""

import tomllib
from pathlib import Path

import pytest

STYLE = r"""
\newcommand{\sq}[1]{{#1}^2}
\newcommand{\half}[1][1]{\frac{#1}{2}}
\def\both#1#2{\sq{(#1 + #2)}}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
\let\oldle\le \renewcommand{\le}{\oldle}
\newtheorem{lem}{Lemma}
"""
MAIN = r"""\documentclass{article}
\usepackage{amsmath,style}
\begin{document}
\begin{lem}\label{lem:young} For all $a > 0$ and any $b$, \[ ab \le \half[\sq a + \sq b]. \]
\end{lem}
\iffalse \[ 1 = 2 \] \fi % \[ 1 = 3 \]
\begin{verbatim} \[ 1 = 4 \] \end{verbatim}
\input{parts/proof}
\end{document}
\[ 1 = 5 \]
"""
PROOF = r"""\begin{align*}
\both{a}{b}
  &= \sq a + 2ab \\ &\quad + \sq b && \text{by algebra} \\
  &= \sq a + ab + \sq b \tag{slip} \\
  &\le \abs*{\sq a + ab + \sq b}.
\end{align*}
"""


@pytest.fixture
def scan(cli, write):
    def run(text, *options):
        write({"paper.tex": text})
        return cli("scan", "paper.tex", "--jobs", 1, *options)

    write({"style.sty": STYLE, "parts/proof.tex": PROOF})
    return run


def test_each_step_has_its_file_line_and_status(scan):
    ran = scan(MAIN, "--json")
    assert [(s["file"], s["line"], s["status"]) for s in ran.json["steps"]] == [
        ("paper.tex", 4, "holds"),
        ("parts/proof.tex", 3, "holds"),
        ("parts/proof.tex", 4, "doubtful"),
        ("parts/proof.tex", 5, "holds"),
    ]
    assert ran.status == 1
    page = Path("reports/scan.html").read_text("utf-8")
    assert page.index("parts/proof.tex:4") < page.index("paper.tex:4")


def test_the_draft_runs_once_it_is_confirmed_and_is_then_kept(scan, cli):
    (lemma,) = scan(MAIN, "--json").json["statements"]
    assert (lemma["line"], lemma["open"], lemma["conditions"]) == (4, ["a", "b"], ["$a > 0$"])
    draft = Path("reports/draft-claims.toml")
    assert scan(MAIN).status == 1  # an untouched draft is replaced
    assert "For all $a > 0$" in (text := draft.read_text("utf-8"))
    assert cli("run", draft).refused("not confirmed")
    confirmed = "".join(line for line in text.splitlines(True) if "what is it" not in line)
    draft.write_text(confirmed := confirmed.replace('"? ', '"'), "utf-8")
    ran = cli("run", draft, "--json", "--jobs", 1, "--effort", "quick")
    assert [f["verdict"] for f in ran.claims.values()] == ["proved"]
    assert scan(MAIN).refused("draft-claims.toml", "will not be replaced")
    assert draft.read_text("utf-8") == confirmed


def test_a_draft_has_the_hypotheses_in_words_and_each_conclusion(scan, cli):
    paper = r"""\begin{lemma} Let $Y$ be a \emph{non-negative} random variable
        taking values in $[-1, 9]$. Then
        \begin{align} \Pr[Y \ge s] &\le \mathbb{E}[Y]/s \\ \Pr[Y \ge s] &\le \mathbb{E}[Y]/s^2
        \end{align} for all $s > 0$. \end{lemma}
        \begin{lemma} $\|u'\| \le 1$ whenever $\|u'\|^2 \le 1$. \end{lemma}
        \begin{lemma} For $z > 1$, $z^3 > z$. \end{lemma}"""
    first, *_ = scan(paper, "--json").json["statements"]
    assert first["echo"].endswith("where Y random; s real; Y >= 0; -1 <= Y; Y <= 9; s > 0")
    draft = Path("reports/draft-claims.toml")
    lines = [line for line in draft.read_text("utf-8").splitlines() if "what is it" not in line]
    draft.write_text("\n".join(lines).replace("? ", ""), "utf-8")
    ran = cli("run", draft, "--json", "--jobs", 1, "--effort", "quick")
    verdicts = {name: finding["verdict"] for name, finding in ran.claims.items()}
    assert verdicts == {
        "lemma_1": "refuted",
        "lemma_1_2": "proved",
        "lemma_2": "proved",
        "lemma_3": "proved",
    }


def test_a_page_of_the_users_is_not_replaced(scan, write):
    write({"reports/scan.html": "mine"})
    assert scan(r"\[ a = a \]").refused("scan.html")
    assert Path("reports/scan.html").read_text() == "mine"


def test_the_manuscripts_text_stays_text(scan):
    markup = '<script>alert("x")</script>'
    ran = scan(
        rf"\begin{{lemma}}\label{{{markup}}} {markup} \[ a = f(\text{{{markup}}}) \] \end{{lemma}}"
    )
    assert ran.status == 0
    page = Path("reports/scan.html").read_text("utf-8")
    assert "<script" not in page and "&lt;script" in page
    tomllib.loads(Path("reports/draft-claims.toml").read_text("utf-8"))


def test_a_file_that_is_missing_or_outside_the_folder_is_named_and_not_read(cli, write):
    write({"secret.tex": r"\[ 1 = 2 \]"})
    write({"paper/main.tex": r"\input{../secret} \input{link} \input{gone} \[ a + a = 2a \]"})
    Path("paper/link.tex").symlink_to("../secret.tex")
    ran = cli("scan", "paper/main.tex", "--json", "--jobs", 1)
    assert (ran.status, [s["status"] for s in ran.json["steps"]]) == (0, ["holds"])
    assert "../secret is outside" in ran.err and "main.tex:1: gone is missing" in ran.err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\\def\\a{\\a}\n$\\a$", r"paper.tex:2: the macro \a recurses"),
        (r"\def\a{x\b}\def\b{\a\a} \a", r"\a recurses"),
        (r"\def\a#1{\a{#1#1}} \a x", r"\a recurses"),
        (r"\input{paper}", "included within itself"),
        ("x" * 2_000_001, "too large"),
        ("$" + "x" * 600_001 + "$", "tokens in formulas"),
        ("%PDF-1.5", "not LaTeX"),
    ],
    ids=range(7),
)
def test_bad_input_gets_one_line(scan, text, words):
    assert scan(text).refused(words)


def test_a_missing_manuscript_gets_one_line(cli):
    assert cli("scan", "nothing.tex").refused("nothing.tex does not exist")
