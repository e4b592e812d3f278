"""The meaning of a parsed formula, given the meaning of its names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from verify.errors import BadInput
from verify.terms import build
from verify.terms.term import Term, variable
from verify.text import chance, functions, limits
from verify.text.functions import FUNCTIONS
from verify.text.grammar import Node, first, rule
from verify.text.names import is_symbol, spelt, suggestion
from verify.text.relations import FALLING, RISING, Link, noun
from verify.text.tokens import Piece

CONSTANTS = {"pi": build.pi, "E": build.exp(1)}
_MOMENTS = {"E": chance.mean, "Var": chance.variance}
_CHANCES = ("P", "Pr")
CALLS = frozenset({*FUNCTIONS, *_MOMENTS, *_CHANCES})


def at(place: Node, make: Callable[..., Term], *args: Any) -> Term:
    """`make(*args)`, with any refusal pointing at `place`."""
    try:
        return make(*args)
    except BadInput as error:
        first(place).refuse(str(error))


def _joined(op: str, parts: list[Term]) -> Term:
    """One flat node, so that a long sum or product is not deep."""
    head = parts[0].args if parts[0].op == op else parts[:1]
    return Term(op, (*head, *parts[1:])) if parts[1:] else parts[0]


def _infinity(node: Node) -> int:
    """1 for inf, -1 for -inf, and 0 for anything else."""
    parts = node.children if rule(node) == "sum" else ["+", node]
    return (parts == ["+", "inf"]) - (parts == ["-", "inf"])


def _may_swallow(left: Node, gap: Piece) -> bool:
    """Whether a factor written after `left` may be meant to stand in its exponent or its root."""
    while rule(left) == "signed":
        left = left.children[1]
    if rule(left) not in ("power", "root") or rule(left.children[-1]) == "group":
        return False
    return not (rule(left) == "power" and gap.spaced and isinstance(left.children[-1], Piece))


class Reader:
    """Turns trees into terms. A subclass says what the free names stand for."""

    def __init__(self) -> None:
        self.bound: dict[str, Term] = {}
        self.indices: set[str] = set()  # of the sums read so far
        self.letters: set[str] = set()  # those, and the indices of recursions
        self.counting = False  # whether what is being read must be a whole number
        self._gauge = limits.Gauge()
        self._depth = 0

    def free(self, name: Piece) -> Term:
        raise NotImplementedError

    def indexed(self, name: Piece) -> Term | None:
        """The sequence or the vector of this name, if there is one."""
        return None

    def value(self, node: Node) -> Term:
        while rule(node) == "group":
            node = node.children[1]
        if rule(node) in ("chain", "span", "declaration", "interval", "membership"):
            first(node).refuse("a value is needed here, not a relation: write P[…] for its chance")
        self._depth += 1
        if self._depth > limits.DEPTH:
            first(node).refuse(limits.TOO_DEEP)
        parts = [node] if isinstance(node, Piece) else node.children
        result = getattr(self, f"_{rule(node).lower()}")(*parts)
        self._depth -= 1
        return at(node, self._gauge.check, result)

    def whole(self, node: Node) -> Term:
        with self._counting(True):
            result = self.value(node)
        if result.sort != "int":
            first(node).refuse("an index or a limit must be a whole number: write floor(…)")
        return result

    def links(self, clause: Node, subject: Node = None) -> list[Link]:
        """The links of a chain or an interval, with `subject` in place of what stands first."""
        if rule(clause) not in ("chain", "interval"):
            first(clause).refuse("a relation is needed here: write one such as `x <= 1`")
        parts = [clause.children[0] if subject is None else subject, *clause.children[1:]]
        if rule(clause) == "interval":
            middle, _, opener, low, _, high, closer = parts
            sides = [low, middle, high]
            signs = ["<=" if opener == "[" else "<", "<=" if closer == "]" else "<"]
        else:
            sides, signs = parts[::2], parts[1::2]
        rising, falling = ([s for s in signs if s in way] for way in (RISING, FALLING))
        if (rising and falling) or ("!=" in signs and signs[1:]):
            first(signs[-1]).refuse("a chain must run one way, without !=: write its links apart")
        if _infinity(sides[0]) == (1 if falling else -1) and signs[0] in rising + falling:
            sides, signs = sides[1:], signs[1:]
        if (
            signs
            and _infinity(sides[-1]) == (-1 if falling else 1)
            and signs[-1] in rising + falling
        ):
            sides, signs = sides[:-1], signs[:-1]
        values = [self.value(side) for side in sides]
        links = [Link(a, str(sign), b) for a, sign, b in zip(values, signs, values[1:])]
        for link, side in zip(links, sides):
            at(side, link.meaning)
        return links

    @contextmanager
    def binding(self, name: Piece) -> Iterator[Term]:
        if name in (*CONSTANTS, "e", "inf") or spelt(name) in self.bound:
            name.refuse(f"`{name}` already has a meaning here: choose another index")
        index = self.bound[spelt(name)] = variable(str(name), "int")
        self.letters.add(spelt(name))
        yield index
        del self.bound[spelt(name)]

    @contextmanager
    def _counting(self, counting: bool) -> Iterator[None]:
        before, self.counting = self.counting, counting
        yield
        self.counting = before

    def _number(self, typed: Piece) -> Term:
        return at(typed, limits.literal, str(typed))

    def _name(self, name: Piece) -> Term:
        if name in CONSTANTS:
            return CONSTANTS[name]
        if name == "e":
            name.refuse("`e` may be a variable: write E or exp(1) for the constant, or rename it")
        if name == "inf":
            name.refuse("infinity is no number: use it only as an open end, as in `0 < x < inf`")
        if name in FUNCTIONS and not is_symbol(name):
            name.refuse(f"`{name}` is a function: write {name}(x), and {name}(x)^2 for its square")
        if len(name) > limits.NAME_LENGTH:
            name.refuse(f"this name is too long: the limit is {limits.NAME_LENGTH} characters")
        return self.bound[spelt(name)] if spelt(name) in self.bound else self.free(name)

    def _sum(self, *parts: Node) -> Term:
        terms: list[Term] = []
        negative = False
        for part in parts:
            if rule(part) == "SIGN":
                negative ^= part == "-"
                continue
            t = self.value(part)
            if terms and noun(t) != noun(terms[0]):
                first(part).refuse(
                    f"a {noun(t)} cannot be added to a {noun(terms[0])}: check the declarations"
                )
            terms.append(-t if negative else t)
            negative = False
        return _joined("add", terms)

    def _signed(self, sign: Piece, operand: Node) -> Term:
        return self._sum(sign, operand)

    def _product(self, *parts: Node) -> Term:
        run = [self.value(parts[0])]  # factors yet to be multiplied: all numbers, or just one
        for i in range(1, len(parts), 2):
            sign = parts[i]
            if sign == "" and i > 1 and parts[i - 2] == "/":
                sign.refuse("this factor may be above or below the line: write (a/b)*c or a/(b*c)")
            if sign == "" and _may_swallow(parts[i - 1], sign):
                sign.refuse("this factor may be inside the power or root: write brackets, or *")
            t = self.value(parts[i + 1])
            if sign != "/" and noun(t) == noun(run[0]) == "number":
                run.append(t)
            else:
                run = [at(sign, self._times, _joined("mul", run), sign, t)]
        return _joined("mul", run)

    def _times(self, left: Term, sign: str, right: Term) -> Term:
        if sign == "/" and left.op == right.op == "num" and right.data:
            return limits.exact(left.data / right.data)
        if noun(right) != "number" and sign == "/":
            raise BadInput(f"nothing can be divided by a {noun(right)}: divide by a number")
        if noun(right) != "number" and noun(left) == "vector":
            raise BadInput(f"a vector cannot multiply a {noun(right)}: write dot(x, y) or A*x")
        return self._gauge.check(left / right if sign == "/" else left * right)

    def _power(self, base: Node, sign: Piece, exponent: Node) -> Term:
        if rule(base) == "root" and rule(base.children[1]) != "group":
            sign.refuse("this power may be inside the root: write sqrt(x^2) or sqrt(x)^2")
        if rule(base) == "NAME" and base in ("e", "E"):
            return at(base, functions.call, "exp", [self.value(exponent)])
        x, y = self.value(base), self.value(exponent)
        whole = y.op == "num" and y.sort == "int" and y.data >= 0
        if not (noun(x) == noun(y) == "number" or (noun(x) == "matrix" and whole)):
            sign.refuse("this power has no meaning: write norm(x)^2, A^2 or transpose(A)")
        return x**y

    def _factorial(self, operand: Node, sign: Piece) -> Term:
        return at(sign, functions.call, "factorial", [self.value(operand)])

    def _root(self, sign: Piece, operand: Node) -> Term:
        return at(sign, functions.call, "sqrt", [self.value(operand)])

    def _bars(self, opener: Piece, inside: Node, _: Piece, order: Piece | None = None) -> Term:
        if rule(inside) == "bars" and len(inside.children) == 3:
            x = self.value(inside.children[1])
            p = None if order is None else build.ONE if order != "2" else limits.literal(order)
            return at(opener, functions.norm, x, p)
        if order is not None:
            order.refuse("only a norm takes an index: write ||x||_2 or norm(x)")
        return at(opener, functions.call, "abs", [self.value(inside)])

    def _entry(self, *parts: Node) -> Term:
        vector = self.value(parts[1])
        if noun(vector) != "vector":
            parts[3].refuse("only a vector has entries: declare it, as in `x vector`")
        return vector[self.whole(parts[4])]

    def _call(self, name: Piece, opener: Piece, inside: Node, _: Piece) -> Term:
        args, target = inside.children[::2], self.indexed(name)
        if target is not None and (opener == "[" or target.sort != "vector"):
            if args[1:]:
                name.refuse(f"`{name}` takes one index: write {name}[k]")
            index = self.whole(args[0])
            return target[index] if target.sort == "vector" else target(index)
        if name in _CHANCES or name in _MOMENTS:
            return self._averaged(name, args)
        if name not in FUNCTIONS:
            letter = is_symbol(name) and spelt(name).lower() not in FUNCTIONS  # ε is no slip
            hint = "" if letter else suggestion(name, FUNCTIONS)
            name.refuse(
                f"`{name}` is no known function{hint}, vector or sequence: "
                + (f"write `{name}*(…)` for a product" if opener == "(" else "declare it a vector")
            )
        if "and" in inside.children[1::2]:
            name.refuse("arguments are separated by commas: write max(x, y)")
        if name == "sum":
            return self._series(name, args)
        if name == "norm" and args[1:] and rule(args[1]) == "NAME":
            return at(name, functions.norm, self.value(args[0]), build.ONE)
        with self._counting(False):  # the x of floor(x) need not be whole
            return at(name, functions.call, str(name), [self.value(arg) for arg in args])

    def _series(self, name: Piece, args: list[Node]) -> Term:
        span = args[1].children if len(args) == 2 and rule(args[1]) == "span" else []
        if not span or rule(span[0]) != "NAME" or span[1] != "==":
            name.refuse("a sum needs a term and a range: write sum(1/k^2, k=1..n)")
        low, high = self.whole(span[2]), self.whole(span[4])
        self.indices.add(spelt(span[0]))
        with self.binding(span[0]) as index, self._counting(False):
            return build.Sum(index, low, high, self.value(args[0]))

    def _averaged(self, name: Piece, args: list[Node]) -> Term:
        relations = all(rule(arg) in ("chain", "interval") for arg in args)
        if not (relations if name in _CHANCES else len(args) == 1):
            name.refuse(f"write E[X], Var[X] or P[X > t], or {name}*(…) for a product")
        with self._counting(False):
            if name in _MOMENTS:
                body = self.value(args[0])
            else:
                events = [link.meaning() for arg in args for link in self.links(arg)]
                body = build.all_of(*events) if events else build.ZERO
        if not chance.is_random(body):
            name.refuse(f"nothing here is random: declare `X random`, or write {name}*(…)")
        return at(name, _MOMENTS.get(name, chance.probability), body)
