"""A counterexample as a paragraph of LaTeX for a referee's report. It is all ASCII."""

import re

from verify.explain import tex
from verify.kernel.witness import PRECISIONS, Reading
from verify.numeric import balls
from verify.results import views
from verify.results.numbers import UNKNOWN, approximately
from verify.terms.claim import Claim
from verify.terms.printing import latex
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term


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
        return "There the statement fails."
    for bits in PRECISIONS[2 if reading.light else 1 :]:
        with balls.precision(bits):
            ev = reading.witness.evaluator()
            a, b = (ev(side).values[0] for side in broken.args)
            if a == b:
                return f"There both sides are equal, namely {_value(a, 12)}."
            said = f"There the left side is {_value(a, 12)} and the right side is {_value(b, 12)}"
            if a - b > 0 or a - b < 0:
                return f"{said}: the first less the second is {_value(a - b, 3)}."
    return f"{said}."


def paragraph(claim: Claim, reading: Reading) -> str:
    broken, made = reading.broken, reading.witness.instance
    assert broken is not None
    subject = tex.words(claim.cites) or "The claim"
    subject += ", with its bound changed" * bool(claim.formula)
    subject += "".join(f", without the hypothesis ``{tex.words(name)}''" for name in claim.dropped)
    meanings = views.meanings(claim, reading.witness)
    choices = [
        f"${latex(x(*t.args[:-1]))} = {latex(t.args[-1])}$"
        if t.op == "lam"
        else f"${latex(x)} = {latex(t)}$"
        for x, t in meanings.items()
    ]
    omitted = any(x not in meanings for x in broken.free)
    lines = [
        f"{subject}, as it reads, states that",
        rf"\[ {latex(broken)} . \]",
        "This is false.",
        *map(tex.words, made.words),
        "Take " + ",\n".join(choices) + "." if choices else "",
        "The attached script defines the rest of the instance." * omitted,
        "All the hypotheses hold." * bool(claim.given),
        _sides(reading, broken),
    ]
    return tex.formula("\n".join(filter(None, lines))) + "\n"
