"""A certificate in a few plain lines."""

from typing import Any

from verify.kernel.closed.certificate import Step, steps
from verify.kernel.closed.ring import height
from verify.prove.closed.effort import root_order, size
from verify.terms.signs import NEGATIVE, SYMBOLS
from verify.terms.term import Term, term
from verify.terms.tidy import simplified

MOST_LINES = 8
MOST_LETTERS = 60
MOST_HEIGHT = 12
SHARPER = "Compare with a sharper claim, and prove that."
MOST_SHOWN = 150  # operators in a sum of squares that is written out


def _short(t: Term) -> str:
    text = str(simplified(t)) if height(t) <= MOST_HEIGHT else "a long term"
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "…"


def _is_square(t: Term) -> bool:
    return t.op == "pow" and t.args[1] is term(2)


def _terms(t: Term) -> tuple[Term, ...]:
    return t.args if t.op == "add" else (t,)


def _tangents(t: Term) -> str | None:
    """If `t` is what roots lose to their tangents, a line that says where the first one touches."""
    first = _terms(t)[0]
    if first.op == "div" and first.args[0].op == "mul" and _is_square(first.args[0].args[0]):
        first = first.args[0].args[0]
    elif first.op == "div" and _is_square(first.args[0]):
        first = first.args[0]
    if not (_is_square(first) and all(part.op == "div" for part in _terms(t))):
        return None
    sides = _terms(first.args[0])
    rational = [s for s in sides if root_order(s) == 1]
    if len(sides) != 2 or len(rational) != 1:
        return None
    weight = _short(-rational[0] if rational[0] is sides[1] else rational[0])
    return f"Bound each root by a tangent, the first where it equals {weight}. No root is left."


def _squares(t: Term) -> str | None:
    """If `t` is a sum of squares with weights, perhaps over a multiplier, a line that gives it."""
    top, times = t, ""
    if t.op == "div":
        top, times = t.args[0], f" times {_short(t.args[1])}"
    parts = [p for p in _terms(top) if any(map(_is_square, p.args if p.op == "mul" else (p,)))]
    if 2 * len(parts) < len(_terms(top)) or not parts:
        return None
    if size(top) < MOST_SHOWN and len(text := str(top)) <= 4 * MOST_LETTERS:
        return f"The gap{times} is at least {text}, and no term of that is negative."
    return (
        f"The gap{times} is a sum of {len(parts)} square{'s' * (len(parts) > 1)}, "
        "weighted by products of the conditions. The certificate lists them."
    )


def _by_variable(t: Term) -> str | None:
    parts = _terms(t)
    if len(parts) == len(t.free) > 1 and all(len(part.free) == 1 for part in parts):
        return "By the conditions, it is enough to bound the terms in each variable apart."
    return None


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
        case "integer", x, t:
            return f"{_short(t)} is an integer; call it {x}."
        case "rewrite", t, value:
            return f"Put {_short(t)} = {_short(value)}."
        case "chord", a, _, b:
            return f"The logarithm of gamma lies below its chord from {_short(a)} to {_short(b)}."
        case "periodic", x, _:
            return f"It is enough to look at one period in {x}."
        case "powers", _, n:
            return f"Raise both sides to the power {n}."
        case "residues", x, modulus:
            return f"Take each remainder of {x} modulo {modulus}."
        case "parity", t:
            return f"Take {_short(t)} as 1, and as -1."
        case "compare", t:
            return _tangents(t) or _squares(t) or _by_variable(t) or SHARPER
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
    said = [*map(_line, proof), None]
    for i, step in enumerate(proof[1:]):
        if said[i] == SHARPER and step[0] == "compare" and _tangents(step[1]):
            said[i] = None  # the tangents say what the sharper claim is
    lines = [line for line in dict.fromkeys(said) if line]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [f"There are {len(lines) - MOST_LINES + 1} more such steps."]
    if boxes := sum(step[1].count(".") for step in proof if step[0] == "bisection"):
        lines.append(f"Interval arithmetic gives the sign on {boxes} box{'es' * (boxes > 1)}.")
    if asked := sum(step[0] == "z3" for step in proof):
        lines.append(f"z3 decides {asked} polynomial question{'s' * (asked > 1)}.")
    return lines or ["Exact algebra and one interval enclosure give the sign."]
