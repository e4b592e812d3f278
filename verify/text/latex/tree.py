"""A formula of LaTeX as a tree. It says what is printed; what that means is decided later."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from verify.text.latex.symbols import LETTERS


class Node(NamedTuple):
    """
    | `op` | `args` | `text` |
    | --- | --- | --- |
    | number, symbol | | the digits, the name |
    | unread, refused | | the LaTeX of a part or of a whole side, a line break, and the cause |
    | add, mul, div, neg, pow, sqrt, abs, floor, ceil, factorial, binomial, dot | operands | |
    | sub, accent, mark | the base, and a subscript | the accent; a raised `*`, `+` or `'` |
    | transpose | the base | |
    | nabla | the function, and the two scripts or NOTHING | |
    | norm | the vector, and the subscript or NOTHING | |
    | group | what is enclosed | the two brackets |
    | list, relation | items, sides | the signs, with blanks between |
    | function | arguments | a known name, such as `log` |
    | call | the author's function, and its arguments | the opening bracket |
    | big | below, above, body | `sum`, `prod`, `int`, `max` and so on |
    | moment | the subscript or NOTHING, body | `E`, `Var` or `P` |
    """

    op: str
    args: tuple["Node", ...] = ()
    text: str = ""


NOTHING = Node("list")
ONE = Node("number", text="1")
EULER = Node("symbol", text="e")
NAMES = ("symbol", "sub", "accent", "mark", "nabla")
RANGED = ("sum", "prod", "max", "min")  # the big operators that run over an index


def walk(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += node.args[::-1]


def cause_of(unread: Node) -> str:
    return unread.text.partition("\n")[2]


def ungrouped(node: Node) -> Node:
    while node.op == "group":
        node = node.args[0]
    return node


def stem(node: Node) -> str:
    """The letter of a name, without scripts and accents."""
    while node.op in (*NAMES[1:], "pow"):
        node = node.args[0]
    return node.text if node.op == "symbol" else ""


def is_name(node: Node) -> bool:
    """Also an iterate whose index is raised, as x^{k+1} and x^{(k)} are."""
    raised = node.op == "pow" and node.args[0].op in NAMES and node.args[1].op != "number"
    return node.op in NAMES or (raised and node.args[0] != EULER)


def product(factors: list[Node]) -> Node:
    return Node("mul", (*factors,)) if factors[1:] else factors[0] if factors else ONE


def bare_names(node: Node) -> Iterator[Node]:
    """The names that stand as quantities: not as a function, and not within another name."""
    if node.op in NAMES:
        yield node
    elif node.op == "pow" and node.args[0] == EULER:
        yield from bare_names(node.args[1])
    elif not is_name(node):
        for arg in node.args[node.op == "call" :]:
            yield from bare_names(arg)


def letters(node: Node) -> set[str]:
    if node.op == "unread":
        return set(re.findall(r"\\[A-Za-z]+|[A-Za-z]", shown(node)))
    return {node.text} if node.op == "symbol" else set().union(*map(letters, node.args))


def indices(below: Node) -> set[str]:
    """Those that a sum with this subscript surely binds: the `i` of `i = 1` and of `1 ≤ i ≤ n`."""
    sides = (below.args[1:-1] or below.args[:1]) if below.op == "relation" else (below,)
    listed = (ungrouped(side) for side in sides)
    names = (name for side in listed for name in (side.args if side.op == "list" else (side,)))
    return {name.text for name in names if name.op == "symbol"}


def bound_by(below: Node) -> set[str]:
    """All the letters that it may bind, as both of `i < j`."""
    plain = below.op == "relation" and below.text in ("=", r"\in")
    return letters(below.args[0] if plain else below)


def mentions(node: Node, names: set[str]) -> bool:
    """Whether one of these symbols may stand free in the node."""
    if node.op in ("symbol", "unread"):
        return not names.isdisjoint(letters(node))
    if node.op == "big" and node.text != "int":
        names = names - indices(node.args[0])
    return any(mentions(arg, names) for arg in node.args)


_STYLES = {"mathbf": "BOLD", "mathcal": "BOLD SCRIPT", "mathbb": "DOUBLE-STRUCK"}
_SIGNS = {r"\le": "≤", r"\ge": "≥", r"\ne": "≠", r"\in": "∈", r"\infty": "∞", r"\mid": "|"}
_SIGNS |= {r"\to": "→", r"\sim": "∼", "sum": "Σ", "prod": "Π", "int": "∫", r"\partial": "∂"}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉", "dot": "⟨⟩", "norm": "‖‖"}


def _name(text: str) -> str:
    if not (styled := re.fullmatch(r"\\(\w+)\{(.*)\}", text)):
        return LETTERS.get(text) or _SIGNS.get(text, text)
    font, word = styled.groups()
    letter = f"{'CAPITAL' if word.isupper() else 'SMALL'} {word.upper()}"
    try:
        name = unicodedata.name(word) if word in ("0", "1") else letter
        return unicodedata.lookup(f"MATHEMATICAL {_STYLES[font]} {name}")
    except KeyError:
        return _name(word)


def _tight(node: Node, *loose: str) -> str:
    return f"({shown(node)})" if node.op in ("add", "neg", *loose) else shown(node)


def _script(sign: str, node: Node) -> str:
    text = shown(node).replace(" ", "")
    return "" if not text else sign + (text if len(text) == 1 else f"{{{text}}}")


def shown(node: Node) -> str:
    """In one line, for a person."""
    args, listed = node.args, ", ".join
    match node.op:
        case "number" | "symbol":
            return _name(node.text)
        case "unread" | "refused":
            return node.text.partition("\n")[0]
        case "add":
            rest = (
                shown(a).replace("−", "− ", 1) if a.op == "neg" else f"+ {shown(a)}"
                for a in args[1:]
            )
            return " ".join([shown(args[0]), *rest])
        case "neg":
            return "−" + _tight(args[0])
        case "mul":
            return "·".join(_tight(a, "div") for a in args)
        case "div":
            return f"{_tight(args[0], 'div', 'big')}/{_tight(args[1], 'mul', 'div', 'big')}"
        case "pow":
            power = _script("^", args[1])
            return _tight(args[0], "mul", "div", "pow") + ("²" if power == "^2" else power)
        case "sub":
            return shown(args[0]) + _script("_", args[1])
        case "accent" if args[0].op == "sub":
            return shown(args[0].args[0]) + node.text + _script("_", args[0].args[1])
        case "accent" | "mark":
            return shown(args[0]) + node.text
        case "transpose" | "factorial":
            return _tight(args[0], "mul", "div") + ("ᵀ" if node.op == "transpose" else "!")
        case "nabla":
            scripts = (_script(sign, arg) for sign, arg in zip("_^", args[1:]))
            return f"∇{''.join(scripts).replace('^2', '²')}{shown(args[0])}"
        case "norm":
            return f"‖{shown(args[0])}‖{_script('_', args[1])}"
        case "abs" | "floor" | "ceil" | "dot":
            return listed(map(shown, args)).join(_FENCES[node.op])
        case "group":
            return shown(args[0]).join(node.text)
        case "list":
            return listed(map(shown, args))
        case "relation":
            signs = ["", *(f" {_name(sign)} " for sign in node.text.split())]
            return "".join(sign + shown(side) for sign, side in zip(signs, args))
        case "call":
            return f"{shown(args[0])}({listed(map(shown, args[1:]))})"
        case "big":
            head = _name(node.text) + _script("_", args[0]) + _script("^", args[1])
            return f"{head} {_tight(args[2])}"
        case "moment":
            return f"{node.text}{_script('_', args[0])}[{shown(args[1])}]"
    return f"{node.text or node.op}({listed(map(shown, args))})"
