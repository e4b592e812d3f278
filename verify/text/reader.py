"""The meaning of a parsed formula, given the meaning of its names."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

from lark import Tree

from verify.errors import BadInput
from verify.terms import build
from verify.terms.chance import is_random
from verify.terms.defined import whole_exponents
from verify.terms.forms import meant
from verify.terms.term import Term, variable
from verify.text import functions, limits
from verify.text.functions import FUNCTIONS, SHARED
from verify.text.grammar import BRACKET_ADVICE, RELATIONS, Node, arguments, first, rule, ungrouped
from verify.text.names import is_symbol, spelt, suggestion
from verify.text.relations import noun
from verify.text.tokens import DECIMAL_COMMA, Piece
from verify.text.unsupported import advice_on_call

CONSTANTS = {"pi": build.pi, "E": build.exp(1)}
RANGING = {"sum": "sum", "min": "min", "max": "max", "prod": "prod", "product": "prod"}
RANGING |= dict.fromkeys(("integral", "integrate"), "integral")
_Made = TypeVar("_Made")


def at(place: Node, make: Callable[..., _Made], *args: Any) -> _Made:
    """`make(*args)`, with any refusal pointing at `place`."""
    try:
        return make(*args)
    except BadInput as error:
        first(place).refuse(str(error))


def _joined(op: str, parts: list[Term]) -> Term:
    """One flat node, so that a long sum or product is not deep."""
    head = parts[0].args if parts[0].op == op else parts[:1]
    return Term(op, (*head, *parts[1:])) if parts[1:] else parts[0]


def infinity(node: Node) -> int:
    """1 for inf, -1 for -inf, and 0 for anything else."""
    node = ungrouped(node)
    parts = node.children if rule(node) == "sum" else ["+", node]
    return (parts == ["+", "inf"]) - (parts == ["-", "inf"])


def _may_swallow(left: Node, gap: Piece) -> bool:
    """Whether a factor written after `left` may be meant to stand in its exponent or its root."""
    while rule(left) == "signed":
        left = left.children[1]
    if rule(left) not in ("power", "root") or rule(left.children[-1]) == "group":
        return False
    exponent = left.children[-1]
    exponent = exponent.children[1] if rule(exponent) == "signed" else exponent
    plain = isinstance(left.children[-1], Piece) or exponent == "1"  # as in A^-1 x
    return not (rule(left) == "power" and gap.spaced and plain)


def check_factor(parts: Sequence[Node], i: int) -> None:
    """Refuse the unwritten sign `parts[i]` of a product, if it follows a quotient."""
    if parts[i] == "" and i > 1 and parts[i - 2] == "/":
        parts[i].refuse("this factor may be above or below the line: write (a/b)*c or a/(b*c)")


class Reader:
    """Turns trees into terms. A subclass says what the free names stand for."""

    def __init__(self) -> None:
        self.bound: dict[str, Term] = {}
        self.indices: set[str] = set()  # of the sums read so far
        self.letters: set[str] = set()  # those, and the indices of recursions
        self.lengths: set[Term] = set()  # the n of each sum(x[k], k=1..n)
        self.counting = False  # whether what is being read must be a whole number
        self._gauge = limits.Gauge()
        self._depth = 0
        self._values: dict[tuple[object, ...], tuple[Node, Term]] = {}

    def free(self, name: Piece) -> Term:
        raise NotImplementedError

    def is_variable(self, name: str) -> bool:
        """Whether a name that has another meaning, such as `e` or `T`, is that of a variable."""
        return False

    def dimension(self) -> Term:
        raise BadInput("vectors have no dimension here: write a formula in numbers")

    def wants_matrix(self, t: Term) -> None:
        """Notes that a number stands where a matrix should, as `2*I` may."""

    def value(self, node: Node) -> Term:
        node = ungrouped(node)
        if rule(node) in RELATIONS:
            first(node).refuse("a value is needed here, not a relation: write P[…] for its chance")
        key = id(node), self.counting, *self.bound.values()
        if key in self._values:  # a tree may be read twice, as one that may be a vector is
            return self._values[key][1]
        self._depth += 1
        try:
            if self._depth > limits.DEPTH:
                first(node).refuse(limits.TOO_DEEP)
            parts = [node] if isinstance(node, Piece) else node.children
            result = getattr(self, f"_{rule(node).lower()}")(*parts)
        finally:
            self._depth -= 1
        self._values[key] = node, at(node, self._gauge.check, result)
        return self._values[key][1]

    def number(self, node: Node) -> Term:
        if noun(result := self.value(node)) != "number":
            first(node).refuse(f"a number is needed here, not a {noun(result)}")
        return result

    def whole(self, node: Node) -> Term:
        with self.reading_integers(True):
            result = self.value(node)
        if result.sort == "real" and whole_exponents(result):  # as in 2^n
            return build.floor(result)
        if result.sort != "int":
            first(node).refuse("an index or a limit must be a whole number: write floor(…)")
        return result

    @contextmanager
    def binding(self, name: Piece, sort: str = "int") -> Iterator[Term]:
        if name in (*CONSTANTS, "e", "inf") or spelt(name) in self.bound:
            name.refuse(f"`{name}` already has a meaning here: choose another index")
        self.bound[spelt(name)] = variable(str(name), sort)
        self.letters.add(spelt(name))
        try:
            yield self.bound[spelt(name)]
        finally:
            del self.bound[spelt(name)]

    @contextmanager
    def reading_integers(self, counting: bool) -> Iterator[None]:
        before, self.counting = self.counting, counting
        try:
            yield
        finally:
            self.counting = before

    def note_length(self, index: Term, last: Term, body: Term) -> None:
        if any(t.op == "entry" and index in t.args[1].free for t in meant(body)):
            self.lengths |= {n for n in last.free if spelt(n.name) not in self.bound}

    def _number(self, typed: Piece) -> Term:
        return at(typed, limits.literal, str(typed))

    def _name(self, name: Piece) -> Term:
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name == "e" and not self.is_variable(name):
            name.refuse("`e` may be a variable: write E or exp(1) for the constant, or rename it")
        if name == "inf":
            name.refuse("infinity is no number: use it only as an open end, as in `0 < x < inf`")
        if name in FUNCTIONS - SHARED and not is_symbol(name):
            name.refuse(f"`{name}` is a function: write {name}(x), and {name}(x)^2 for its square")
        if len(name) > limits.NAME_LENGTH:
            name.refuse(f"this name is too long: the limit is {limits.NAME_LENGTH} characters")
        return self.bound[spelt(name)] if spelt(name) in self.bound else self.free(name)

    def _group(self, opener: Piece, inside: Node, _: Piece) -> NoReturn:
        if opener == "[" or not inside.children[1:]:
            opener.refuse(BRACKET_ADVICE)
        joint: Piece = inside.children[1]
        joint.refuse(
            DECIMAL_COMMA
            if joint.splits_digits
            else "a list of entries is unsupported: declare `x in R^2`, and write `x[1] = …`"
        )

    def _sum(self, *parts: Node) -> Term:
        terms: list[Term] = []
        negative = False
        for part in parts:
            if rule(part) == "SIGN":
                negative ^= part == "-"
                continue
            t = self.value(part)
            if terms and noun(t) != noun(terms[0]):
                if "matrix" in (t.sort, terms[0].sort):
                    for summand in (t, *terms):
                        self.wants_matrix(summand)
                first(part).refuse(
                    f"a {noun(t)} cannot be added to a {noun(terms[0])}: check the declarations"
                )
            terms.append(-t if negative else t)
            negative = False
        return _joined("add", terms)

    def _signed(self, sign: Piece, operand: Node) -> Term:
        return self._sum(sign, operand)

    def _transposed(self, node: Node) -> tuple[Term, Node | None] | None:
        """The vector x of `x^T` or `transpose(x)`. In `x^T(…)`, also the factor that follows."""
        node, after = ungrouped(node), None
        if rule(node) == "call" and first(node) == "transpose" and not arguments(node)[1:]:
            base = arguments(node)[0]
        elif rule(node) == "power" and first(exponent := node.children[2]) == "T":
            base = node.children[0]
            if rule(exponent) == "call":
                after = Tree("group", exponent.children[1:])
            elif rule(exponent) != "NAME":
                return None
        else:
            return None
        return (x, after) if noun(x := self.value(base)) == "vector" else None

    def _product(self, *parts: Node) -> Term:
        run: list[Term] = []  # factors yet to be multiplied: all numbers, or just one
        row: tuple[Term, list[Term]] | None = None  # a transposed vector, and the run before it
        ahead = list(zip((Piece.of("TIMES", "*", "", 0), *parts[1::2]), parts[::2]))[::-1]
        for i in range(1, len(parts), 2):
            check_factor(parts, i)
        before = None
        while ahead:
            sign, factor = ahead.pop()
            if sign == "" and before is not None and _may_swallow(before, sign):
                sign.refuse("this factor may be inside the power or root: write brackets, or *")
            if sign != "/" and row is None and (found := self._transposed(factor)):
                ahead += [] if found[1] is None else [(sign, found[1])]
                if run and noun(run[0]) == "vector":
                    run, before = [build.outer(run[0], found[0])], None
                else:
                    row, run, before = (found[0], run), [], None
                continue
            t = self.value(factor)
            if sign == "" and before == "E" and is_random(t):
                first(before).refuse("this may be a mean: write E[…], or E*… for the constant")
            before = factor
            if sign == "/" and not run:
                _refuse_row(factor)
            run = self._extended(run, sign, t)
            if row is not None and noun(run[0]) == "vector":
                run, row = self._extended(row[1], sign, build.dot(row[0], run[0])), None
        if row is not None:
            _refuse_row(parts[-1])
        return _joined("mul", run)

    def _extended(self, run: list[Term], sign: Piece, t: Term) -> list[Term]:
        if not run or (sign != "/" and noun(t) == noun(run[0]) == "number"):
            return [*run, t]
        return [at(sign, self._times, _joined("mul", run), sign, t)]

    def _times(self, left: Term, sign: str, right: Term) -> Term:
        if sign == "/" and left.op == right.op == "num" and right.data:
            return limits.exact(left.data / right.data)
        if noun(right) != "number" and sign == "/":
            advice = "multiply by inv(A)" if noun(right) == "matrix" else "divide by a number"
            raise BadInput(f"nothing can be divided by a {noun(right)}: {advice}")
        if noun(right) != "number" and noun(left) == "vector":
            raise BadInput(f"a vector cannot multiply a {noun(right)}: write dot(x, y) or A*x")
        return self._gauge.check(left / right if sign == "/" else left * right)

    def _power(self, base: Node, sign: Piece, exponent: Node) -> Term:
        if rule(base) == "root" and rule(base.children[1]) != "group":
            sign.refuse("this power may be inside the root: write sqrt(x^2) or sqrt(x)^2")
        if rule(base) == "NAME" and (base == "E" or (base == "e" and not self.is_variable(base))):
            return self._function(base, "exp", exponent)
        is_mean = rule(base) == "call" and base.children[:2] == ["E", "("]
        if is_mean and rule(arguments(base)[0]) == "sum":
            sign.refuse("this power may be inside the mean: write E[(X - c)^2] or E[X - c]^2")
        x = self.value(base)
        if noun(x) == "vector" and first(exponent) == "T":
            return self._product(Tree("power", [base, sign, exponent]))
        if noun(x) != "number" and first(exponent).startswith("T") and first(exponent) != "T":
            first(exponent).refuse("a transpose needs a space after it: write x^T A y")
        if noun(x) == "matrix" and exponent == "T":
            if self.is_variable("T"):
                exponent.refuse("`T` may be a power or a transpose: write transpose(A)")
            return build.transpose(x)
        y = self.value(exponent)
        if noun(x) == noun(y) == "number":
            return x**y
        if noun(x) != "matrix" or noun(y) != "number":
            sign.refuse("this power has no meaning: write norm(x)^2, A^2 or transpose(A)")
        if y.op != "num" or y.data.denominator > 2:
            sign.refuse("this power of a matrix is unsupported: write A^2, A^-1 or A^(1/2)")
        if y.sort == "int" and y.data >= 0:
            return x**y
        x = x if y.sort == "int" else build.sqrt(x)
        x, times = x if y.data > 0 else build.inv(x), abs(Fraction(y.data).numerator)
        return x if times == 1 else x**times

    def _function(self, place: Piece, name: str, *args: Node) -> Term:
        values = [self.value(arg) for arg in args]
        if name in functions.OF_MATRICES:
            self.wants_matrix(values[0])
        return at(place, functions.call, name, values, self.dimension)

    def _factorial(self, operand: Node, sign: Piece) -> Term:
        return self._function(sign, "factorial", operand)

    def _root(self, sign: Piece, operand: Node) -> Term:
        return self._function(sign, "sqrt", operand)

    def _angles(self, opener: Piece, x: Node, _: Piece, y: Node, __: Piece) -> Term:
        return self._function(opener, "dot", x, y)

    def _bars(self, opener: Piece, inside: Node, _: Piece, order: Piece | None = None) -> Term:
        if rule(inside) == "bars" and len(inside.children) == 3:
            if order is not None:
                kind = "NUMBER" if order.replace(".", "", 1).isdigit() else "NAME"
                if not (kind == "NUMBER" or order[0].isalpha()):
                    order.refuse("this order is not read: write norm(x, p)")
                order = Piece.of(kind, order, order.source, order.at)
            return self._norm(opener, inside.children[1], order)
        if order is not None:
            order.refuse("only a norm takes an index: write ||x||_2 or norm(x)")
        return self._function(opener, "abs", inside)

    def _norm(self, place: Piece, inside: Node, order: Node = None) -> Term:
        x = self.value(inside)
        p: str | int | None = None
        if order is not None and infinity(order) > 0:
            p = "inf"
        elif noun(x) == "matrix" and isinstance(order, Piece) and order in functions.MATRIX_ORDERS:
            p = functions.MATRIX_ORDERS[order]
        elif order is not None:
            return at(place, functions.norm, x, self.value(order), self.dimension)
        return at(place, functions.norm, x, p, self.dimension)

    def _entry(self, vector: Node, opener: Piece, inside: Node, _: Piece) -> Term:
        return self.entry(self.value(vector), opener, inside)

    def entry(self, vector: Term, place: Piece, inside: Node) -> Term:
        if noun(vector) == "matrix":
            place.refuse("an entry of a matrix is unsupported: write <x, A*y>, with conditions")
        if noun(vector) != "vector":
            place.refuse("only a vector has entries: declare it, as in `x vector`")
        if inside.children[1:]:
            place.refuse("a vector takes one index: write x[k]")
        return vector[self.whole(inside.children[0])]

    def _prefixed(self, prefix: Piece, name: Piece, *_: Node) -> Term:
        prefix.refuse(f"`{name}` is no function: declare it, as in `{name} convex, L-smooth`")

    def _call(self, name: Piece, opener: Piece, inside: Node, _: Piece) -> Term:
        args = inside.children[::2]
        if name not in FUNCTIONS and name not in RANGING:
            _refuse_unknown(name, opener)
        if any(joint != "," for joint in inside.children[1::2]):
            name.refuse("arguments are separated by commas: write max(x, y)")
        with self.reading_integers(False):  # the x of floor(x) need not be whole
            spans = any(rule(arg) in RELATIONS for arg in args[1:])
            if name in RANGING and (spans or name not in FUNCTIONS):
                return self._ranging(name, args)
            if name == "sum" and (args[1:] or noun(self.value(args[0])) != "vector"):
                return self._ranging(name, args)
            if name == "norm" and len(args) <= 2:
                return self._norm(name, *args)
            return self._function(name, str(name), *args)

    def _ranging(self, name: Piece, args: list[Node]) -> Term:
        op = RANGING[name]
        span = args[1].children if len(args) == 2 and rule(args[1]) == "span" else []
        if not span or rule(span[0]) != "NAME" or span[1] not in ("==", "in"):
            example = "exp(-x), x=0..inf" if op == "integral" else "1/k^2, k=1..n"
            name.refuse(f"`{name}` needs a term and a range: write {name}({example})")
        end = self.number if op == "integral" else self.whole
        if op in ("min", "max") and infinity(span[4]):
            name.refuse(f"`{name}` with no end is unsupported: write a bound with `for all k`")
        low = None if op == "integral" and infinity(span[2]) < 0 else end(span[2])
        high = None if infinity(span[4]) > 0 else end(span[4])
        self.indices.add(spelt(span[0]))
        with self.binding(span[0], "real" if op == "integral" else "int") as index:
            body = self.value(args[0]) if op == "sum" else self.number(args[0])
        if op == "integral":
            return build.Integral(index, low, high, body)
        assert low is not None
        if high is None:
            endless = op == "prod"
            return build.Prod(index, low, None, body) if endless else build.Series(index, low, body)
        self.note_length(index, high, body)
        make = {"sum": build.Sum, "prod": build.Prod, "min": build.Min, "max": build.Max}[op]
        return make(index, low, high, body)


def _refuse_row(place: Node) -> NoReturn:
    first(place).refuse("a transposed vector must multiply a vector: write x^T y, or <x, A*y>")


def _refuse_unknown(name: Piece, opener: Piece) -> NoReturn:
    if (advice := advice_on_call(name)) and opener == "(":
        name.refuse(advice + f"; or write `{name}*(…)` for a product" * is_symbol(name))
    if name in ("E", "Var", "P", "Pr", "O"):
        name.refuse(f"`{name}(…)` has no meaning here: write a formula in numbers")
    letter = is_symbol(name) and spelt(name).lower() not in FUNCTIONS  # ε is no slip
    hint = "" if letter else suggestion(name, [*FUNCTIONS, *RANGING], cutoff=0.75)
    if opener == "[":
        advice = f"declare `{name} vector` or `{name} sequence`"
    else:
        advice = (
            f"write `{name}*(…)` for a product, or declare `{name} sequence` or `{name} function`"
        )
    name.refuse(f"`{name}` is no known function{hint}, vector or sequence: {advice}")
