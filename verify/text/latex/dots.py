"""Sums and products that are printed with dots, as `x_1 + \\dots + x_n` is.

One is read only if its terms differ in nothing but a subscript, which counts up from 0 or 1.
"""

from collections.abc import Sequence
from typing import NoReturn

from verify.text.latex.layout import Item, Unread
from verify.text.latex.parser import IsCall, parse
from verify.text.latex.tree import Node, walk

DOTS = Node("symbol", text=r"\mathrm{dots}")  # what stands for them while a formula is parsed
_RANGED = {"add": "sum", "mul": "prod"}


def _refuse() -> NoReturn:
    raise Unread(
        r"`\dots` is read only as in a_1, \dots, a_n or a_1 + \dots + a_n: "
        r"write \sum or \prod, or a condition on a_i"
    )


def _is_plain_end(last: Node) -> bool:
    """As `n` and `n + 1` are. Up to `2n - 1`, the subscripts may go in steps of 2."""
    parts = last.args if last.op == "add" else (last,)
    return all((p.args[0] if p.op == "neg" else p).op in ("symbol", "number") for p in parts)


def _with(node: Node, old: Node, new: Node) -> Node:
    return new if node == old else node._replace(args=tuple(_with(a, old, new) for a in node.args))


class Dotted:
    """`index` is a letter that the statement does not use. `ends` are those of each range read."""

    def __init__(self, index: str) -> None:
        self.index = Node("symbol", text=index)
        self.ends: dict[tuple[Node, Node], None] = {}

    def parse(self, items: Sequence[Item], is_call: IsCall) -> Node:
        tree = self._ranged(
            parse(items, lambda head, inside: head != DOTS and is_call(head, inside))
        )
        return _refuse() if DOTS in walk(tree) else tree

    def _ranged(self, node: Node) -> Node:
        args = [self._ranged(arg) for arg in node.args]
        while node.op in _RANGED and DOTS in args[1:-1]:
            at = args.index(DOTS, 1)
            subscripts: set[tuple[Node, Node]] = set()
            body = self._general(args[at - 1], args[at + 1], subscripts)
            if len(subscripts) != 1 or not self.index.text:
                _refuse()
            (first, last), start = subscripts.pop(), at - 1
            if not (first.op == "number" and first.text.isdigit() and _is_plain_end(last)):
                _refuse()
            while start and args[start - 1] == _with(body, self.index, before := _less_one(first)):
                start, first = start - 1, before
            if first.text not in ("0", "1") or last.text in ("0", "1"):
                _refuse()
            self.ends[first, last] = None
            below = Node("relation", (self.index, first), "=")
            args[start : at + 2] = [Node("big", (below, last, body), _RANGED[node.op])]
        return args[0] if node.op in _RANGED and not args[1:] else node._replace(args=(*args,))

    def _general(self, a: Node, b: Node, subscripts: set[tuple[Node, Node]]) -> Node:
        """The term of which both are cases. The `subscripts` in which they differ are collected."""
        if (a.op, a.text, len(a.args)) != (b.op, b.text, len(b.args)):
            _refuse()
        if a.op == "sub" and a.args[0] == b.args[0] and a != b:
            subscripts.add((a.args[1], b.args[1]))
            return a._replace(args=(a.args[0], self.index))
        return a._replace(args=tuple(self._general(*p, subscripts) for p in zip(a.args, b.args)))


def _less_one(number: Node) -> Node:
    return number._replace(text=str(int(number.text) - 1))
