"""The small edits that may mend a step: a number, a sign, a square, a factor."""

from collections.abc import Iterator
from typing import NamedTuple

from verify.scan.steps import Relation
from verify.scan.trial import Trial
from verify.scan.views import View
from verify.text.latex.tree import NAMES, ONE, Node, bare_names, product, shown

EDITS = 400  # that are tried on one reading
SLIGHT = 3  # the rank of the last edit that is a number, a sign, a square or a factor too many
_TWO = Node("number", text="2")
_OPAQUE = (*NAMES, "call", "unread", "number")


class Edit(NamedTuple):
    rank: int  # the likelier slips are lower
    whole: Node  # the side, once edited
    old: Node
    new: Node

    def __str__(self) -> str:
        if self.new == Node("neg", (self.old,)) or self.old == Node("neg", (self.new,)):
            return f"change the sign of {shown(self.old)}"
        return f"write {shown(self.new)} for {shown(self.old)}"


def _replacements(node: Node, parent: str, letters: list[Node]) -> Iterator[tuple[int, Node]]:
    if node.op == "number" and node.text.isdigit() and len(node.text) < 9:
        n = int(node.text)
        for other in dict.fromkeys((2 * n, n // 2, n + 1, n - 1, n * n, 1, 2, 4)):
            if other not in (0, n):
                yield 1, Node("number", text=str(other))
    if node.op == "neg":
        yield 1, node.args[0]
    elif parent in ("add", ""):
        yield 1, Node("neg", (node,))
    if node.op == "sqrt" or (node.op == "pow" and node.args[1].op == "number"):
        yield 0, node.args[0]
    elif node.op not in ("number", "neg", "mul", "add") and parent != "pow":
        yield 0, Node("pow", (node, _TWO))
        yield 4, Node("sqrt", (node,))
    if parent not in ("mul", "pow") and node.op not in ("add", "neg"):
        for rank, factor in [(2, _TWO), *((5, letter) for letter in letters)]:
            yield rank, Node("mul", (factor, node))
            yield rank + 1, Node("div", (node, factor))
        yield from ((4, Node("mul", (Node("number", text=n), node))) for n in "34")
    if node.op == "mul":
        yield from (
            (3, product([*node.args[:k], *node.args[k + 1 :]])) for k in range(len(node.args))
        )
    if node.op == "div" and node.args[0] != ONE:
        yield 3, node.args[0]


def _edits(node: Node, parent: str, letters: list[Node]) -> Iterator[Edit]:
    for rank, new in _replacements(node, parent, letters):
        yield Edit(rank, new, node, new)
    places = range(len(node.args))
    inside = {"big": places[-1:], "moment": places[-1:], "norm": places[:1]}.get(node.op, places)
    for k in () if node.op in _OPAQUE else inside:
        for edit in _edits(node.args[k], node.op, letters):
            whole = node._replace(args=(*node.args[:k], edit.whole, *node.args[k + 1 :]))
            # A letter or a number may stand in many places, so name the product that holds it.
            small = edit.old.op in (*NAMES, "number") and edit.old == node.args[k]
            wider = small and node.op not in ("neg", "group") and len(node.args) < 4
            yield Edit(edit.rank, whole, node, whole) if wider else edit._replace(whole=whole)


def _edited(left: Node, right: Node) -> list[tuple[Node, Node, Edit]]:
    """Each with the two sides that it gives. The likeliest come first."""
    letters = list(dict.fromkeys([*bare_names(left), *bare_names(right)]))[:4]
    found = [(left, edit.whole, edit) for edit in _edits(right, "", letters)]
    found += [(edit.whole, right, edit) for edit in _edits(left, "", letters)]
    return sorted(found, key=lambda triple: triple[2].rank)


def nearest_repair(r: Relation, view: View, trial: Trial) -> str:
    """The likeliest edit of each side after which the step seems true, in words. One that leaves
    room to spare is offered only if no other is found."""
    names = {q.node for q in trial.quantities}
    exact: dict[str, Edit] = {}
    loose = []
    for left, right, edit in _edited(r.left, r.right)[:EDITS]:
        side = "right" if left == r.left else "left"
        if any(edit.rank > found.rank for found in exact.values()):
            break
        if view.definitions and edit.rank > SLIGHT:  # the definition may be the wrong one
            break
        way = View() if left == right else view  # term by term, nothing would be left
        mended = None if side in exact else way.trial(left, r.sign, right)
        if not mended or not mended.seems_true:
            continue
        if left != right and {q.node for q in mended.quantities} != names:
            continue
        if mended.margins.any():
            loose.append(f"on the {side}, {edit}")
        elif _states_a_property(mended) and not (view.definitions or exact):
            return ""
        else:
            exact[side] = edit
    if exact:
        return "; or ".join(f"on the {side}, {exact[side]}" for side in sorted(exact))
    reverses = r.sign != "=" and trial.reversed().seems_true
    return "; or ".join(["reverse the inequality"] * reverses + loose[:1])


def _states_a_property(mended: Trial) -> bool:
    """Nobody writes `x = x`. An equation that one edit makes so, as `P² = P`, is meant as it is."""
    return mended.sign == "=" and mended.low is mended.high and bool(mended.low.free)
