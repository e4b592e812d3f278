"""A tree as a formula of our own. Whatever has no sure meaning there is refused by name."""

import re
from typing import NoReturn

from verify.text.latex.layout import Unread
from verify.text.latex.symbols import ACCENTS, LETTERS, ORDERS
from verify.text.latex.tree import (
    EULER,
    NAMES,
    NOTHING,
    ONE,
    RANGED,
    Node,
    cause_of,
    shown,
    stem,
    ungrouped,
    walk,
)
from verify.text.names import spelt

SIGNS = ORDERS | {":=": "=", r"\ne": "!=", r"\in": "in", r"\sim": "~", r"\mid": "|", "|": "|"}
SIGNS |= {r"\preceq": "⪯", r"\succeq": "⪰", r"\prec": "≺", r"\succ": "≻"}
_ACCENTS = {ACCENTS["\\" + name]: name for name in ("bar", "hat", "tilde")}
_MARKS = {"*": "_star", "⁺": "_plus", "⁻": "_minus", "'": "'"}
_SPECIAL = {r"\infty": "inf", r"\varepsilon": "epsilon", r"\varphi": "phi"}
_CALLED = {r"\mathcal{N}": "Normal", r"λ_{\max}": "eigmax", r"λ_{\min}": "eigmin"}
_WITH_SUBSCRIPT = {"Pi": "proj", "proj": "proj", "Proj": "proj", "prox": "prox"}
_DOTS = Node("symbol", text=r"\text{..}")
_OPERATOR = re.compile(r"\\(?:mathrm|text)\{[a-z]{2,}\}")  # as `sgn` and `rank` are printed
_ORDERS = {"F": "fro", "op": "2"}  # of a norm


def refuse(node: Node, cause: str) -> NoReturn:
    raise Unread(f"`{shown(node)[:60]}`: {cause}")


def letter(node: Node) -> str:
    """Our name for a letter with its font, accent and marks."""
    if node.op == "symbol":
        bare = re.sub(r"\\(?:math[a-z]+|text)\{(.*)\}", r"\1", node.text)
        if bare.startswith("\\") and bare not in (*LETTERS, *_SPECIAL):
            refuse(node, "this is not read here")
        return _SPECIAL.get(bare, bare.lstrip("\\"))
    if node.op not in ("accent", "mark") or node.text not in _ACCENTS | _MARKS:
        refuse(node, "this is not read as a name: give it a plain one")
    return letter(node.args[0]) + (_ACCENTS | _MARKS)[node.text]


def subscripted(node: Node) -> tuple[Node, Node]:
    """A name as its letter and its subscript or NOTHING, wherever the accent was put."""
    if node.op in ("accent", "mark"):
        base, below = subscripted(node.args[0])
        return node._replace(args=(base,)), below
    return (node.args[0], node.args[1]) if node.op == "sub" else (node, NOTHING)


class Spelling:
    """`indexed` has our names for the letters whose subscripts are indices. Any other subscript is
    part of a name. `lists` has the ends of those that are listed, as in `a_1, …, a_n`."""

    def __init__(
        self, indexed: dict[str, str], euler: bool, lists: dict[str, tuple[Node, Node]]
    ) -> None:
        self.indexed, self._euler, self._lists = indexed, euler, lists
        self.sizes: list[str] = []  # the dimensions that are named in passing
        self._names: dict[str, Node] = {}

    def __call__(self, node: Node) -> str:
        args = node.args
        match node.op:
            case "number":
                return node.text
            case "unread":
                raise Unread(cause_of(node))
            case "add":
                signed = ((a.args[0], "-") if a.op == "neg" else (a, "+") for a in args[1:])
                terms = (f"{sign} {self._tight(term)}" for term, sign in signed)
                return " ".join([self(args[0]), *terms])
            case "neg":
                return f"-{self._tight(args[0])}"
            case "mul" if _DOTS in args:
                refuse(node, "a list with dots is not read: use a vector, a sum or a product")
            case "mul" if args[0] == Node("symbol", text=r"\partial") and args[1].op == "call":
                return "subgrad " + "*".join(map(self._tight, args[1:]))
            case "mul" if any(_OPERATOR.fullmatch(a.text) for a in args[:-1] if a.op == "symbol"):
                refuse(node, "a word may be a function: bracket its argument, or put it last")
            case "mul":
                return "*".join(self._tight(a, "div") for a in args)
            case "div" if args[1].op == "mul" and all(map(_is_differential, args)):
                refuse(node, r"a derivative is not read: write it out, or \nabla f(x)")
            case "div":
                return f"{self._tight(args[0], 'div')}/{self._tight(args[1], 'mul', 'div')}"
            case "pow" if args[0] == EULER:
                return f"e^{self._tight(args[1], 'mul', 'div', 'pow')}"
            case "pow" if (
                args[1].op == "group" and args[0].op in NAMES and args[1].args[0].op != "add"
            ):
                refuse(node, "this may be a power, an index or a derivative: write x^k or x_k")
            case "symbol" if node == EULER and self._euler:
                return "exp(1)"
            case "pow" if args[0].op in NAMES and args[1] == Node("number", text="0"):
                refuse(node, "this may be a power or the first iterate: write x_0, x_k and so on")
            case "pow":
                raised = (_rounded(a) for a in args)
                return "^".join(self._tight(a, "mul", "div", "pow", "transpose") for a in raised)
            case "transpose":
                return f"transpose({self(ungrouped(args[0]))})"
            case "factorial":
                return self._tight(args[0], "mul", "div", "pow", "factorial") + "!"
            case "group" if node.text in ("[]", "{}") and args[0].op in (*NAMES, "div"):
                refuse(node, r"this may be a whole or a fractional part: write \lfloor or (…)")
            case "group" if node.text != "{}" or args[0].op not in ("list", "relation"):
                return self(args[0]).join(node.text if args[0].op == "list" else "()")
            case "group":
                refuse(node, "a set in braces is not read: write an interval, or conditions")
            case "list":
                return ", ".join(map(self, args))
            case "relation":
                signs = ["", *(f" {sign_of(sign)} " for sign in node.text.split())]
                return "".join(sign + self(side) for sign, side in zip(signs, args))
            case "norm" if args[1] != NOTHING:
                if args[1].text == "*":
                    refuse(node, "a dual norm is not read: name the norm, as in ‖x‖_1")
                return f"norm({self(args[0])}, {_ORDERS.get(shown(args[1])) or self(args[1])})"
            case "norm":
                return f"norm({self(args[0])})"
            case "call":
                return self._call(node)
            case "big":
                return self._big(node)
            case "moment" if args[0] != NOTHING:
                refuse(node, "a subscript is not read here: declare what is random, and drop it")
            case "moment" if args[1].op == "relation" and stem(args[1].args[-1]).startswith(
                r"\mathcal"
            ):
                refuse(
                    node, "a filtration is not read: write E[X_k | past], with `X random sequence`"
                )
            case "moment":
                return f"{node.text}[{self(args[1])}]"
            case "symbol" | "sub" | "accent" | "mark":
                return self._name(node)
            case "nabla":
                refuse(node, "a gradient needs its point, as in ∇f(x)")
        if node.text in ("sup", "inf", "lim", "limsup", "liminf"):
            refuse(node, f"`\\{node.text}` is not read")
        return f"{node.text or node.op}({', '.join(map(self, args))})"

    def words(self, plain: str) -> str:
        """Plain text beside the LaTeX, where `a_0` must be the same as it is there."""

        def name(found: re.Match[str]) -> str:
            ours = self.indexed.get(spelt(found[1]))
            return f"{ours}[{found[2]}]" if ours else found[0]

        return re.sub(r"\b([^\W\d_]+)_(\d+|[A-Za-z])\b", name, plain)

    def _tight(self, node: Node, *loose: str) -> str:
        return f"({self(node)})" if node.op in ("add", "neg", "list", *loose) else self(node)

    def _name(self, node: Node) -> str:
        base, below = subscripted(node)
        name = letter(base)
        if name == "pi" and below == NOTHING and node.text != r"\pi":
            refuse(node, "this would be read as the number π: give it another name")
        if name == "E" and below == NOTHING:
            refuse(
                node,
                "this may be a mean, a variable or Euler's number: write E[…], e or another name",
            )
        if stem(base).startswith(r"\mathbb") and below != NOTHING:
            refuse(node, r"this set is not read: write a condition, such as `x > 0` or `x \ge 0`")
        if below != NOTHING and name in self.indexed and not _is_label(below):
            if below.op == "list" or (below.op == "mul" and not _is_multiple(below)):
                refuse(node, "two indices are not read: write x(k)[i] in plain text")
            return f"{self.indexed[name]}[{self(below)}]"
        if below != NOTHING:
            suffix = re.sub(r"^\\", "", shown(below)).replace("·", "").replace("*", "star")
            suffix = letter(below) if below.op == "accent" or suffix == "∞" else suffix
            if not suffix.isalnum():
                refuse(node, "this subscript is not read: give the quantity a plain name")
            name = name.rstrip("'") + f"_{suffix}" + "'" * name.count("'")
        known = self._names.setdefault(name, node)
        if subscripted(known) != (base, below) and r"\mathbb" not in stem(known) + stem(node):
            refuse(node, f"this and `{shown(known)}` would both be `{name}`: rename one")
        return name

    def _call(self, node: Node) -> str:
        head, *args = node.args
        if head.op == "nabla" and head.args[1:] == (NOTHING, NOTHING):
            name = f"grad {self(head.args[0])}"
        elif head.op == "sub" and (known := _WITH_SUBSCRIPT.get(_word(head.args[0]))):
            return f"{known}({self(head.args[1])}, {', '.join(map(self, args))})"
        elif (
            head.op == "sub" and _word(head.args[0]) in "dD" and _word(head.args[1]) in ("KL", "TV")
        ):
            name = _word(head.args[1])
        elif head == EULER and self._euler:
            refuse(node, r"`e` may be a function: rename it, or write e \cdot (…) for a product")
        elif head.op in ("pow", "nabla") or head.text == "'":
            refuse(head, "this power or derivative of a function is not read")
        else:
            name = _CALLED.get(head.text) or _CALLED.get(shown(head)) or self(head)
        if name.endswith("]"):
            refuse(node, r"a sequence of functions is not read: write \cdot (…) for a product")
        if name == "gamma":
            refuse(node, r"this may be a product: write \gamma \cdot (…), or \Gamma(…)")
        if name == "KL" and args[0].op == "relation":  # KL(p ‖ q)
            args = [side for side in args[0].args if shown(side)]
        name = "gamma" if name == "Gamma" else name
        return name + ", ".join(map(self, args)).join("[]" if node.text == "[" else "()")

    def _big(self, node: Node) -> str:
        below, above, body = node.args
        if node.text == "int" and NOTHING not in (below, above):
            *factors, d, x = body.args if body.op == "mul" else (NOTHING, NOTHING)
            if d == Node("symbol", text="d") and x.op == "symbol":
                inside = "*".join(self._tight(f, "div") for f in factors) or "1"
                below = below.args[1] if below.text == "=" and below.args[0] == x else below
                return f"integral({inside}, {self(x)}={self(below)}..{self(above)})"
            refuse(node, "write an integral as one term in brackets, and then dx")
        if node.text == "argmin":
            return self._argmin(below, ungrouped(body))
        if node.text not in RANGED:
            refuse(node, f"`\\{node.text}` is not read with this range")
        if below.op == "relation" and below.text == "=" and above != NOTHING:
            index, first, last = *below.args, above
        elif below.op == "relation" and below.text == r"\le \le" and above == NOTHING:
            first, index, last = below.args
        elif below.op == "relation" and (below.text, above, node.text) == (r"\ge", NOTHING, "sum"):
            index, first, last = *below.args, Node("symbol", text=r"\infty")
        elif above == NOTHING and len(ends := self._listed_ends(below, body)) == 1:
            index, (first, last) = below, *ends
        else:
            refuse(node, rf"the range is not read: give both ends, as in \{node.text}_{{i=1}}^n")
        return f"{node.text}({self(ungrouped(body))}, {self(index)}={self(first)}..{self(last)})"

    def _listed_ends(self, index: Node, body: Node) -> set[tuple[Node, Node]]:
        """Of the lists that `\\sum_i` runs over."""
        terms = map(subscripted, (node for node in walk(body) if node.op in NAMES))
        letters = {letter(base) for base, below in terms if below == index != NOTHING}
        return {ends for name, ends in self._lists.items() if name in letters}

    def _argmin(self, below: Node, body: Node) -> str:
        x, domain = below.args if below.text == r"\in" else (below, NOTHING)
        if stem(domain) == r"\mathbb{R}" and domain.op == "pow":
            self.sizes.append(self._tight(domain.args[1], "mul"))
            domain = NOTHING
        summands = body.args if body.op == "add" else (body,)
        if all(term.op == "call" and term.args[1:] == (x,) for term in summands):
            functions = " + ".join(self(term.args[0]) for term in summands)
            return f"argmin({functions}{'' if domain == NOTHING else ', ' + self(domain)})"
        return f"argmin({self(body)}, {self(x if domain == NOTHING else below)})"


def _rounded(node: Node) -> Node:
    """Under a power, square brackets and braces only group."""
    return node._replace(text="()") if node.op == "group" and node.args[0].op == "div" else node


def _is_differential(node: Node) -> bool:
    """Whether it starts with `d` or a power of `d`."""
    while node.op in ("mul", "pow"):
        node = node.args[0]
    return node.op == "symbol" and node.text in ("d", r"\mathrm{d}")


def _is_multiple(below: Node) -> bool:
    """As the subscript of `a_{2n}` is. Those of `a_{ij}` and `a_{1j}` are a row and a column."""
    return below.args[0].op == "number" and below.args[0] != ONE and len(below.args) == 2


def _is_label(below: Node) -> bool:
    """Whether a subscript can be no index, as in `x_*` and `x_{\\max}`."""
    return below.op == "symbol" and not (below.text.isalpha() or below.text in LETTERS)


def _word(node: Node) -> str:
    """The letters of a symbol in any font, or of several side by side."""
    symbols = node.args if node.op == "mul" else (node,)
    return "".join(re.sub(r"\\\w+\{|\W", "", s.text) or "?" for s in symbols)


def sign_of(command: str) -> str:
    if command not in SIGNS:
        raise Unread(f"`{command}` is not read: write one of ≤, <, =, ≠, ≥, > and ∈")
    return SIGNS[command]
