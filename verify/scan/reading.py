"""What a tree means, with all that cannot be interpreted taken as an opaque quantity."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul

from verify.errors import BadInput
from verify.scan.linearity import is_number, linearised
from verify.terms import build
from verify.terms.term import Term, term, variable
from verify.text import functions, limits
from verify.text.latex.layout import Unread
from verify.text.latex.symbols import LETTERS
from verify.text.latex.tree import (
    NAMES,
    NOTHING,
    Node,
    bare_names,
    bound_by,
    cause_of,
    mentions,
    product,
    shown,
    stem,
    ungrouped,
    walk,
)

QUANTITIES = 30
NATURAL_LOG = "log is natural"
_T, _TWO = Node("symbol", text="T"), Node("number", text="2")
_OPERATORS = {*"CDGKMRT"}  # numbers elsewhere, but perhaps matrices before a vector
_ASYMPTOTIC = re.compile(r"[Oo]|\\Theta|\\Omega|\\omega|\\math[a-z]+\{(O|poly|polylog)\}")
_NO_NUMBER = re.compile(r"I|\\math[a-z]+\{(I|Id)\}|\\infty|\\partial|\\top")


@dataclass(frozen=True)
class Quantity:
    """A `parameter` is a letter that stands for a number. A `size` is nonnegative by its form."""

    node: Node
    variable: Term
    kind: str  # parameter, size, value or vector

    @property
    def label(self) -> str:
        return shown(self.node)


def _is_size(node: Node) -> bool:
    node = ungrouped(node)
    if node.op in ("big", "moment"):
        return node.text in ("P", "Var") or _is_size(node.args[-1])
    if node.op == "pow" and is_number(node.args[0]):
        return node.args[1] == _TWO or _is_size(node.args[0])
    if node.op in ("add", "mul", "div"):
        return all(map(_is_size, node.args))
    return node.op in ("norm", "abs", "sqrt", "number") or node.text == "exp"


@lru_cache(maxsize=4096)
def _plain(node: Node) -> Node:
    """Without brackets, which the tree no longer needs. Those of x^(k) mark an index."""
    if node.op == "group" and node.text in ("()", "[]"):
        return _plain(node.args[0])
    kept = node.args[1:] if node.op == "pow" else ()
    return node._replace(args=(*map(_plain, node.args[: len(node.args) - len(kept)]), *kept))


@lru_cache(maxsize=4096)
def _check_notation(node: Node) -> None:
    if node.op == "refused":
        raise Unread(cause_of(node))
    if node.op == "call" and _ASYMPTOTIC.fullmatch(stem(node.args[0])):
        raise Unread(f"`{shown(node.args[0])}(…)` hides a constant")
    for arg in node.args:
        _check_notation(arg)


def is_explicit(node: Node) -> bool:
    """Whether it is a finite sum with no opaque term that depends on its index, as Σ 1/k² is."""
    if (
        (node.op, node.text) != ("big", "sum")
        or node.args[0].text != "="
        or node.args[1] == NOTHING
    ):
        return False
    opaque = (n for n in walk(node.args[2]) if n.op in (*NAMES[1:], "call", "unread", "moment"))
    return not any(mentions(n, bound_by(node.args[0])) for n in opaque)


def _starts_with_d(node: Node) -> bool:
    return stem(node.args[0] if node.op in ("mul", "call") else node) in ("d", r"\partial")


def _transposed(node: Node, followed: bool) -> Node | None:
    """The x of xᵀ. A plain T is an exponent on what looks like a number, as in (1 − μ)^T."""
    if node.op == "transpose":
        return node.args[0]
    if node.op != "pow" or node.args[1] != _T:
        return None
    base = ungrouped(node.args[0])
    terms = base.args if base.op == "add" else (base,)
    numeric = any(t.op in ("number", "div") for t in terms) or stem(base) == "e"
    return None if numeric or (stem(base) in LETTERS and not followed) else base


class Reading:
    """Gives terms for the sides of one step. `notes` has each choice that a reader should know.

    `binary` takes `log` to the base 2. `explicit` takes a sum of known terms for what it is.
    """

    def __init__(self, *sides: Node, binary: bool = False, explicit: bool = False) -> None:
        self.quantities: dict[Node, Quantity] = {}
        self.notes: dict[str, None] = {}
        self._binary, self._closed = binary, False
        self._sides: dict[Node, Term] = {}
        self._numbers: dict[Node, Term] = {}
        self._sums = {n for side in sides for n in walk(side) if explicit and is_explicit(n)}
        ends = (end for n in self._sums for end in (n.args[0].args[1], n.args[1]))
        self._whole = {name for end in ends for name in bare_names(end)}
        self._indices: dict[Node, Term] = {}
        self._bare = {name for side in sides for name in bare_names(side)}

    def side(self, node: Node) -> Term:
        if node not in self._sides:
            self._sides[node] = self._side(node)
        return self._sides[node]

    def _side(self, node: Node) -> Term:
        _check_notation(node)
        linear = node if self._sums else linearised(node)
        if _plain(linear) != _plain(node) and any(n.op == "moment" for n in walk(node)):
            self.notes["factors that are taken out of a mean are not random"] = None
        try:
            return limits.Gauge().check(self._number(linear))
        except BadInput as cause:
            raise Unread(str(cause)) from None

    def known(self, node: Node) -> Term:
        """As `side`, of a formula that may bring in no new quantity."""
        notes, self._closed = dict(self.notes), True
        try:
            return self.side(node)
        finally:
            self.notes, self._closed, self._indices = notes, False, {}

    def _opaque(self, node: Node, kind: str = "") -> Term:
        if self._indices and mentions(node, {index.text for index in self._indices}):
            raise Unread(f"{shown(node)} is not known at each index")
        node = _plain(node)
        named = node.op in NAMES and not any(
            n.op in ("nabla", "group", "unread") for n in walk(node)
        )
        named = named and stem(node) not in ("f", "F")
        kind = kind or ("parameter" if named else "size" if _is_size(node) else "value")
        if node not in self.quantities:
            if self._closed:
                raise Unread(f"{shown(node)} is not in the step")
            sort = "vector" if kind == "vector" else "int" if node in self._whole else "real"
            x = variable(f"q{len(self.quantities) + 1}", sort)
            self.quantities[node] = Quantity(node, x, kind)
        if self.quantities[node].kind != kind:
            raise Unread(f"{shown(node)} stands both as a vector and as a number")
        if len(self.quantities) > QUANTITIES:
            raise Unread(f"it has too many quantities: the limit is {QUANTITIES}")
        return self.quantities[node].variable

    def _number(self, node: Node) -> Term:
        if self._indices:
            return self._value(node)
        if node not in self._numbers:
            self._numbers[node] = self._value(node)
        return self._numbers[node]

    def _value(self, node: Node) -> Term:
        args = node.args
        match node.op:
            case "number":
                return limits.literal(node.text)
            case "symbol" if node in self._indices:
                return self._indices[node]
            case "big" if node in self._sums:
                return self._sum(node)
            case "symbol" if node.text == r"\pi":
                return build.pi
            case "symbol" if node.text == "e":
                self.notes["e is Euler's number"] = None
                return build.exp(1)
            case "symbol" | "sub" if _NO_NUMBER.fullmatch(stem(node)):
                raise Unread(f"{shown(node)} may not be a number")
            case "group" if args[0].op not in ("list", "relation"):
                return self._number(args[0])
            case "add":
                return reduce(add, map(self._number, args))
            case "neg":
                return -self._number(args[0])
            case "mul":
                return self._product(list(args))
            case "div" if all(map(_starts_with_d, args)):
                if args[0].op == "symbol":
                    raise Unread("it is unclear how far the derivative reaches")
                return self._opaque(node)
            case "div":
                return self._number(args[0]) / self._number(args[1])
            case "pow":
                return self._power(node)
            case "norm" if args[1] in (NOTHING, _TWO):
                self.notes["‖·‖ is Euclidean"] = None
                return build.norm(self._vector(args[0]))
            case "dot":
                return build.dot(*map(self._vector, args))
            case "abs" if not is_number(args[0]):  # the size of a set, or a determinant
                return self._opaque(node)
            case "sqrt" | "abs" | "floor" | "ceil" | "factorial" | "binomial":
                return build.node(node.op, *map(self._number, args))
            case "function" if node.text in functions.FUNCTIONS - {"det", "tr", "Tr", "trace"}:
                return self._function(node)
            case "big" if node.text == "int" and Node("symbol", text="d") not in walk(args[2]):
                raise Unread("it is unclear where the integral ends")
        return self._opaque(node)

    def _sum(self, node: Node) -> Term:
        (index, first), last, body = node.args[0].args, *node.args[1:]
        ends = self._number(first), self._number(last)
        if index in self._indices or any(end.sort != "int" for end in ends):
            raise Unread("the range of a sum is not read")
        k = self._indices[index] = variable(f"k{len(self._indices)}", "int")
        total = build.Sum(k, *ends, self._number(body))
        del self._indices[index]
        return total

    def _function(self, node: Node) -> Term:
        if node.text in ("min", "max") and not node.args[1:]:
            return self._opaque(node)
        values = [*map(self._number, node.args)]
        if node.text == "log" and not values[1:]:
            self.notes[NATURAL_LOG] = None
            values += [term(2)] * self._binary
        return functions.call(node.text, values, lambda: build.ONE)

    def _power(self, node: Node) -> Term:
        base, exponent = node.args
        if base == Node("symbol", text="e"):
            return build.exp(self._number(exponent))
        lettered = any(n.op in ("symbol", "unread") for n in walk(exponent))
        if base.op in NAMES:  # x^k, x^(2) and x^0 may be iterates
            iterate = exponent.op == "group" or exponent.text in ("0", "1")
            if iterate or (lettered and base not in self._bare and not self._indices):
                return self._opaque(node)
        if _transposed(node, False) or (exponent.op != "number" and not is_number(base)):
            return self._opaque(node)
        value, power = self._number(base), self._number(exponent)
        if (
            power.op == "div"
            and all(part.op == "num" for part in power.args)
            and power.args[1].data
        ):
            power = term(Fraction(power.args[0].data, power.args[1].data))
        return value**power

    def _product(self, factors: list[Node]) -> Term:
        for k, factor in enumerate(factors):
            if (row := _transposed(factor, bool(factors[k + 1 :]))) is None:
                continue
            column = factors[k + 1 :]
            lone = all(map(is_number, [*factors[:k], *column[:-1]])) and not stem(row).isupper()
            matrix = any(stem(f).isupper() or f.op == "moment" for f in column[:-1])  # as in xᵀLx
            if matrix or not (column and lone):
                first = next(j for j, f in enumerate(factors) if j == k or not is_number(f))
                inner = self._opaque(product(factors[first:]))
                return reduce(mul, [*map(self._number, factors[:first]), inner])
            inner = build.dot(self._vector(row), self._vector(product(column)))
            return reduce(mul, [*map(self._number, factors[:k]), inner])
        return reduce(mul, map(self._number, factors))

    def _vector(self, node: Node) -> Term:
        node = ungrouped(node)
        match node.op:
            case "add":
                return reduce(add, map(self._vector, node.args))
            case "neg":
                return -self._vector(node.args[0])
            case "div":
                return (1 / self._number(node.args[1])) * self._vector(node.args[0])
            case "mul" if is_number(node.args[0]) and node.args[0].text not in _OPERATORS:
                return self._number(node.args[0]) * self._vector(product(list(node.args[1:])))
            case "number":
                raise Unread(f"the number {node.text} stands as a vector")
        return self._opaque(node, "vector")

    def described(self, t: Term) -> str:
        """A term, in the manuscript's own symbols."""
        labels = {q.variable.name: q for q in self.quantities.values()}

        def label(found: re.Match[str]) -> str:
            q = labels[found[0]]
            return f"({q.label})" if q.node.op in ("big", "mul", "div", "unread") else q.label

        text = re.sub(r"norm\(([^()]*)\)", r"‖\1‖", str(t).replace("‖_2", "‖"))
        text = re.sub(r"dot\(([^()]*)\)", r"⟨\1⟩", text)
        for plain, printed in (("<=", "≤"), (">=", "≥"), ("*", "·"), ("-", "−"), ("!=", "≠")):
            text = text.replace(plain, printed)
        return re.sub(r"\^2(?![\d.])", "²", re.sub(r"\bq\d+\b", label, text))
