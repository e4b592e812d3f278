"""The small edits that may mend a step: a number, a sign, a square, a factor, an index."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.scan.linearity import is_number
from verify.scan.shifts import plus
from verify.text.latex.tree import NAMES, ONE, Node, bare_names, letters, product, shown, ungrouped

SLIGHT = 3  # the rank of the last edit that is a number, a sign, a square, a factor 2 or an index
_TWO = Node("number", text="2")


class Edit(NamedTuple):
    rank: int  # the likelier slips are lower
    whole: Node  # the side, once edited
    old: Node
    new: Node
    of_index: bool = False  # whether it shifts an index

    @property
    def is_of_sign(self) -> bool:
        return self.new == Node("neg", (self.old,)) or self.old == Node("neg", (self.new,))

    def __str__(self) -> str:
        if self.is_of_sign:
            return f"change the sign of {shown(self.old)}"
        return f"write {shown(self.new)} for {shown(self.old)}"


def _replacements(node: Node, parent: str, names: list[Node]) -> Iterator[tuple[int, Node]]:
    if node.op == "number" and node.text.isdigit() and len(node.text) < 9:
        n = int(node.text)
        for other in dict.fromkeys((2 * n, n // 2, n + 1, n - 1, n * n, 1, 2, 4)):
            if other not in (0, n):
                yield 1, Node("number", text=str(other))
    if node.op == "neg":
        yield 1, node.args[0]
    elif parent not in ("mul", "div", "neg", "pow", "sqrt", "abs", "norm"):
        yield 1, Node("neg", (node,))
    if node.op == "sqrt" or (node.op == "pow" and node.args[1].op == "number"):
        yield 0, node.args[0]
    elif node.op not in ("number", "neg", "mul", "add") and parent != "pow":
        yield 0, Node("pow", (node, _TWO))
        yield 4, Node("sqrt", (node,))
    if parent not in ("mul", "pow") and node.op not in ("add", "neg"):
        for rank, factor in [(2, _TWO), *((5, name) for name in names)]:
            yield rank, Node("mul", (factor, node))
            yield rank + 1, Node("div", (node, factor))
        yield from ((4, Node("mul", (Node("number", text=n), node))) for n in "34")
    if node.op == "add" and not parent:
        yield 3, Node("mul", (_TWO, node))
    for k, factor in enumerate(node.args if node.op == "mul" else ()):
        if is_number(factor):  # a matrix may be the identity
            yield 4 if letters(factor) else 3, product([*node.args[:k], *node.args[k + 1 :]])
    if node.op == "div" and node.args[0] != ONE:
        yield 4 if letters(node.args[1]) else 3, node.args[0]


def _shifts(node: Node) -> Iterator[Node]:
    """With a subscript, an exponent or an end of a sum that is a little greater or less."""
    if node.op in ("sub", "pow") or (node.op, node.text) == ("big", "sum"):
        base, script, *rest = node.args
        raised = script.op == "group"  # as in x^(k)
        index = ungrouped(script)
        plain = index.op in ("symbol", "add") or (node.op == "sub" and index.text in ("0", "1"))
        moves = (1, -1, 2, -2) if index.op == "add" else (1, -1)  # k − 1 for k + 1
        for new in (plus(index, n) for n in moves if plain and index.text != "*"):
            yield node._replace(args=(base, script._replace(args=(new,)) if raised else new, *rest))
    if node.op == "big" and (below := node.args[0]).text == "=":
        for n in (1, -1):
            moved = below._replace(args=(below.args[0], plus(below.args[1], n)))
            yield node._replace(args=(moved, *node.args[1:]))
    if node.op in ("accent", "mark", "nabla", "call"):
        yield from (node._replace(args=(new, *node.args[1:])) for new in _shifts(node.args[0]))


def _may_be_even(node: Node, argument: Node, edit: Edit) -> bool:
    """Whether the sign that is edited may not matter, as by the symmetry of a law or of a set."""
    if node.op == "call":
        return edit.old == argument
    return node.op in ("big", "moment") and node.text not in ("sum", "E")


def _edits(node: Node, parent: str, names: list[Node]) -> Iterator[Edit]:
    for rank, new in _replacements(node, parent, names):
        yield Edit(rank, new, node, new)
    yield from (Edit(SLIGHT, new, node, new, of_index=True) for new in _shifts(node))
    places = range(len(node.args))
    inside = {"big": places[-1:], "moment": places[-1:], "norm": places[:1], "call": places[1:]}
    for k in () if node.op in NAMES else inside.get(node.op, places):
        for edit in _edits(node.args[k], "" if node.op == "relation" else node.op, names):
            if edit.is_of_sign and _may_be_even(node, node.args[k], edit):
                continue
            whole = node._replace(args=(*node.args[:k], edit.whole, *node.args[k + 1 :]))
            if node.op == "mul" and edit.whole == ONE:
                whole = product([*node.args[:k], *node.args[k + 1 :]])
            # A letter or a number may stand in many places, so name the product that holds it.
            small = edit.old.op in (*NAMES, "number") and edit.old == node.args[k]
            wider = small and node.op not in ("neg", "group") and len(node.args) < 4
            wider = wider and not edit.is_of_sign
            yield (
                edit._replace(whole=whole, old=node, new=whole)
                if wider
                else edit._replace(whole=whole)
            )


def edited(left: Node, right: Node) -> list[tuple[Node, Node, Edit]]:
    """Each with the two sides that it gives. The likeliest come first."""
    names = list(dict.fromkeys([*bare_names(left), *bare_names(right)]))[:4]
    found = [(left, edit.whole, edit) for edit in _edits(right, "", names)]
    found += [(edit.whole, right, edit) for edit in _edits(left, "", names)]
    return sorted(found, key=lambda triple: triple[2].rank)
