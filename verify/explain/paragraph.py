"""A counterexample as a paragraph of LaTeX for a referee's report. It is all ASCII."""

import re
from collections.abc import Iterator

from flint import arb

from verify.explain import tex
from verify.kernel.witness import PRECISIONS, Reading
from verify.numeric import balls
from verify.results import errata
from verify.results.description import description
from verify.results.finding import Prose
from verify.results.numbers import UNKNOWN, approximately
from verify.results.severity import SEVERITIES
from verify.terms.claim import Claim
from verify.terms.printing import latex
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term

DIGITS = 6


def _value(x: balls.Number, digits: int) -> str:
    shown = approximately(x, digits)
    if re.fullmatch(r"-?\d+(/\d+)?", shown) and balls.rational(x) is not None:
        return f"${shown}$"
    if shown == UNKNOWN:
        return "too large to write down"
    shown = re.sub(r"e\+?(-?\d+)", r"\\cdot 10^{\1}", re.sub(r"^0e-\d+", "0", shown))
    return f"about ${shown.replace('(', '{').replace(')', '}')}$"


def _sides(reading: Reading, broken: Term) -> str:
    if broken.op not in RELATIONS or broken.args[0].sort == "vector":
        return "the statement fails."
    for bits in PRECISIONS[2 if reading.light else 1 :]:
        with balls.precision(bits):
            ev = reading.witness.evaluator()
            a, b = (ev(side).values[0] for side in broken.args)
            if a == b:
                return f"both sides are equal, namely {_value(a, DIGITS)}."
            said = f"the left side is {_value(a, DIGITS)} and the right side is {_value(b, DIGITS)}"
            if approximately(arb(a), DIGITS - 1) != approximately(arb(b), DIGITS - 1):
                break
            if a - b > 0 or a - b < 0:
                return f"{said}: the first less the second is {_value(a - b, 3)}."
    return f"{said}."


def _lines(rows: list[list[Term]]) -> list[str]:
    return [" & ".join(map(latex, row)) + r" \\" for row in rows]


def _instance(claim: Claim, reading: Reading) -> Iterator[str]:
    found = description(claim, reading.witness, exact=True)
    choices = [f"${latex(equation)}$" for equation in (*found.formulas, *found.numbers)]
    displays = [
        [f"{latex(name)} = " + rf"\left(\begin{{array}}{{{'c' * len(rows[0])}}}", *_lines(rows)]
        + [r"\end{array}\right)"]
        for name, rows in found.matrices.items()
    ]
    for table in found.tables.values():
        heading, *rows = _lines(table)
        opening = rf"\begin{{array}}{{c|{'c' * len(table[0][1:])}}}"
        displays.append([opening, heading + r" \hline", *rows, r"\end{array}"])
    if choices or displays:
        yield "Take " + ",\n".join(choices) + (", and" if displays else ".") * bool(choices)
    yield from (
        "\n".join([r"\[ \renewcommand{\arraystretch}{1.3}", *lines, r"\]"]) for lines in displays
    )
    yield from map(tex.words, reading.witness.instance.words)
    if found.omitted:
        names = ", ".join(f"${latex(x)}$" for x in found.omitted)
        yield f"The attached script defines what is too long to write here: {names}."
    assert reading.broken is not None
    holding = "Then all the hypotheses hold, but" if claim.given else "Then"
    yield f"{holding} {_sides(reading, reading.broken)}"


def _prose(prose: Prose) -> str:
    def spaced(words: str) -> str:
        return " " * words.startswith(" ") + tex.words(words) + " " * words.endswith(" ")

    return "".join(spaced(p) if isinstance(p, str) else f"${p['latex']}$" for p in prose)


def _erratum(claim: Claim, reading: Reading) -> Iterator[str]:
    assert claim.erratum is not None
    found, severity = errata.written(claim.erratum, claim), claim.erratum.severity
    copy = "In the copy that I read, it" if severity == "artefact" else "It"
    yield rf"\emph{{{tex.words(found['name'])}.}} {copy} says the following."
    yield rf"\begin{{quote}} {_prose(found['printed'])} \end{{quote}}"
    yield f"{SEVERITIES[severity].verdict} {_prose(found['why'])}\n"
    yield _prose(found["shows"])
    yield from _instance(claim, reading)
    changes = list(map(_prose, found["changes"]))
    yield "\nI take the following to be meant." if severity == "artefact" else "\nI suggest this."
    items = [rf"\item {change}" for change in changes]
    yield from [r"\begin{enumerate}", *items, r"\end{enumerate}"] if changes[1:] else changes
    yield _prose(found["effect"])


def _refutation(claim: Claim, reading: Reading) -> Iterator[str]:
    subject = tex.words(claim.cites) or "The claim"
    subject += ", with its bound changed" * bool(claim.formula)
    subject += "".join(f", without the hypothesis ``{tex.words(name)}''" for name in claim.dropped)
    assert reading.broken is not None
    yield f"{subject}, as it reads, states that"
    yield rf"\[ {latex(reading.broken)} . \]"
    yield SEVERITIES[None].verdict
    yield from _instance(claim, reading)


def paragraph(claim: Claim, reading: Reading) -> str:
    lines = (_erratum if claim.erratum else _refutation)(claim, reading)
    return tex.formula("\n".join(filter(None, lines))) + "\n"
