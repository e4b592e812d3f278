"""A counterexample as a paragraph of LaTeX for a referee's report. It is all ASCII."""

import re
import unicodedata

from verify.kernel.witness import PRECISIONS, Reading
from verify.numeric import balls
from verify.results import views
from verify.results.numbers import approximately
from verify.terms.claim import Claim
from verify.terms.printing import latex
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term

_ESCAPES = {
    **{c: f"\\{c}" for c in "{}_%&#$"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"},
    **{c: f"${c}$" for c in "<>|"},
}
_COMMANDS = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega "
    "cdot le ge ne in partial nabla Vert infty times pm to surd sum ell ldots langle rangle"
)
_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ·≤≥≠∈∂∇‖∞×±→√∑ℓ…⟨⟩"
_SIGNS = {c: f"\\{name}" for c, name in zip(_LETTERS, _COMMANDS.split(), strict=True)}
_SIGNS |= {"−": "-", "′": "{}'", "²": "{}^2", "’": r"\text{'}", "–": r"\text{--}"}
_ACCENTS = {"\u0304": r"\bar", "\u0302": r"\hat", "\u0303": r"\tilde"}


def _sign(found: re.Match[str]) -> str:
    c, accent = found.groups("")
    plain = unicodedata.normalize("NFKD", c)[0]
    plain = plain if plain.isascii() and plain.isalnum() else f"[U+{ord(c):04X}]"
    sign = _SIGNS.get(c, rf"\text{{{plain}}}")
    sign = f"{_ACCENTS[accent]}{{{sign}}}" if accent else sign
    return rf"{{\ensuremath{{{sign}}}}}"


def _ascii(source: str) -> str:
    """Other characters as commands, which serve both in words and in formulas."""
    return re.sub(rf"([^\n -~])([{''.join(_ACCENTS)}])?", _sign, source)


def _words(words: str) -> str:
    return "".join(_ESCAPES.get(c, c) for c in " ".join(words.split()))


def _value(x: balls.Number, digits: int) -> str:
    shown = approximately(x, digits)
    if re.fullmatch(r"-?\d+(/\d+)?", shown) and balls.rational(x) is not None:
        return f"${shown}$"
    shown = re.sub(r"e\+?(-?\d+)", r"\\cdot 10^{\1}", shown)
    return f"about ${shown}$"


def _sides(reading: Reading, broken: Term) -> str:
    if broken.op not in RELATIONS or broken.args[0].sort == "vector":
        return "There the statement fails."
    with balls.precision(PRECISIONS[2 if reading.light else 1]):
        ev = reading.witness.evaluator()
        a, b = (ev(side).values[0] for side in broken.args)
        if a == b:
            return f"There both sides are equal, namely {_value(a, 12)}."
        return (
            f"There the left side is {_value(a, 12)} and the right side is {_value(b, 12)}: "
            f"the first less the second is {_value(a - b, 3)}."
        )


def paragraph(claim: Claim, reading: Reading) -> str:
    broken, made = reading.broken, reading.witness.instance
    assert broken is not None
    subject = _words(claim.cites) or "The claim"
    subject += ", with its bound changed" * bool(claim.formula)
    subject += "".join(f", without the hypothesis ``{_words(name)}''" for name in claim.dropped)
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
        *map(_words, made.words),
        "Take " + ",\n".join(choices) + "." if choices else "",
        "The attached script defines the rest of the instance." * omitted,
        "All the hypotheses hold." * bool(claim.given),
        _sides(reading, broken),
    ]
    return _ascii("\n".join(filter(None, lines))) + "\n"
