"""A certificate in a few plain lines."""

from typing import Any

from verify.kernel.closed.certificate import Step, steps
from verify.kernel.closed.ring import height
from verify.terms.signs import NEGATIVE, SYMBOLS
from verify.terms.term import Term
from verify.terms.tidy import simplified

MOST_LINES = 8
MOST_LETTERS = 60
MOST_HEIGHT = 12


def _short(t: Term) -> str:
    text = str(simplified(t)) if height(t) <= MOST_HEIGHT else "a long term"
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…"


def _line(step: Step) -> str | None:
    match step:
        case "have", t, signs if signs in SYMBOLS:
            return f"Show first that {_short(t)} {SYMBOLS[signs]} 0."
        case "cases", t, _:
            return f"Take cases on the sign of {_short(t)}."
        case "factors", signs if len(signs) > 1:
            return "Factorise, and find the sign of each factor."
        case "divide", t:
            return f"Divide by {_short(t)}, which is positive."
        case "logarithms", _:
            return "Take logarithms of both sides."
        case "contrapose", t:
            return f"Suppose not, and contradict the condition on {_short(t)}."
        case "substitute", x, t:
            return f"Put {x} = {_short(t)}."
        case "periodic", x, _:
            return f"It is enough to look at one period in {x}."
        case "powers", _, n:
            return f"Raise both sides to the power {n}."
        case "residues", x, modulus:
            return f"Take each remainder of {x} modulo {modulus}."
        case "parity", t:
            return f"Take {_short(t)} as 1, and as -1."
        case "compare", _:
            return "Compare with a sharper claim, and prove that."
        case "let", x, t:
            return f"Let {x} = {_short(t)}."
        case "relax", t, _, _:
            by = "Stirling's series" if t.op == "gamma" else "its argument"
            return f"Bound {_short(t)} on both sides by {by}."
        case "monotone", x, end, gap, by_limit, _, _:
            place = _short(end) if end is not None else "∞" if gap & NEGATIVE else "-∞"
            start = f"the limit as {x} → {place}" if by_limit else f"the value at {x} = {place}"
            return f"Start from {start}, and find the sign of the derivative in {x}."
        case "concave", x, low, high, _, _:
            return f"The gap is concave in {x}, so look at {x} = {_short(low)} and {_short(high)}."
    return None


def describe(certificate: dict[str, Any]) -> list[str]:
    """The main steps, each once, and then how the goals that they leave were closed."""
    proof = steps(certificate)
    lines = [line for line in dict.fromkeys(map(_line, proof)) if line]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [f"There are {len(lines) - MOST_LINES + 1} more such steps."]
    if boxes := sum(step[1].count(".") for step in proof if step[0] == "bisection"):
        lines.append(f"Interval arithmetic gives the sign on {boxes} box{'es' * (boxes > 1)}.")
    if asked := sum(step[0] == "z3" for step in proof):
        lines.append(f"z3 decides {asked} polynomial question{'s' * (asked > 1)}.")
    return lines or ["Exact algebra and one interval enclosure give the sign."]
