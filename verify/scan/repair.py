"""The small edits that may mend a step: a number, a sign, a square, a factor, an index."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from verify.scan.linearity import is_number
from verify.scan.relation import Relation
from verify.scan.shifts import plus
from verify.scan.trial import Trial
from verify.scan.views import View
from verify.text.latex.tree import (
    NAMES,
    ONE,
    Node,
    bare_names,
    letters,
    product,
    shown,
    ungrouped,
    walk,
)

EDITS = 300  # that are tried on one reading
SLIGHT = 3  # the rank of the last edit that is a number, a sign, a square, a factor 2 or an index
_LENGTHS = {*"DRGL", r"\sigma"}  # nobody supposes that one of these is above or below 1
_TWO = Node("number", text="2")

# What a repair makes of a step, the most telling first: an `identity` that takes some algebra, a
# `sharp` inequality, one with a norm as the other side has it (`copy`), two sides that are the
# `same`, or a `loose` inequality.
Fit = Literal["identity", "sharp", "copy", "same", "loose"]
_FITS: tuple[Fit, ...] = ("identity", "sharp", "copy", "same", "loose")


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


class Repair(NamedTuple):
    words: str
    fit: Fit
    scales: bool = False  # whether it only multiplies a whole side by a number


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


def _may_be_even(node: Node) -> bool:
    """Whether a sign within it may not matter, as by the symmetry of a law or of a set."""
    return node.op == "call" or (node.op in ("big", "moment") and node.text not in ("sum", "E"))


def _edits(node: Node, parent: str, names: list[Node]) -> Iterator[Edit]:
    for rank, new in _replacements(node, parent, names):
        yield Edit(rank, new, node, new)
    yield from (Edit(SLIGHT, new, node, new, of_index=True) for new in _shifts(node))
    places = range(len(node.args))
    inside = {"big": places[-1:], "moment": places[-1:], "norm": places[:1], "call": places[1:]}
    for k in () if node.op in NAMES else inside.get(node.op, places):
        for edit in _edits(node.args[k], "" if node.op == "relation" else node.op, names):
            if edit.is_of_sign and _may_be_even(node):
                continue
            whole = node._replace(args=(*node.args[:k], edit.whole, *node.args[k + 1 :]))
            # A letter or a number may stand in many places, so name the product that holds it.
            small = edit.old.op in (*NAMES, "number") and edit.old == node.args[k]
            wider = small and node.op not in ("neg", "group") and len(node.args) < 4
            wider = wider and not edit.is_of_sign
            yield (
                edit._replace(whole=whole, old=node, new=whole)
                if wider
                else edit._replace(whole=whole)
            )


def _edited(left: Node, right: Node) -> list[tuple[Node, Node, Edit]]:
    """Each with the two sides that it gives. The likeliest come first."""
    names = list(dict.fromkeys([*bare_names(left), *bare_names(right)]))[:4]
    found = [(left, edit.whole, edit) for edit in _edits(right, "", names)]
    found += [(edit.whole, right, edit) for edit in _edits(left, "", names)]
    return sorted(found, key=lambda triple: triple[2].rank)


def _flat(node: Node, any_order: bool) -> Node:
    """The same for two ways to bracket a sum or a product, and perhaps to order it."""
    node = ungrouped(node)
    args = [_flat(arg, any_order) for arg in node.args]
    if node.op in ("add", "mul"):
        args = [x for arg in args for x in (arg.args if arg.op == node.op else (arg,))]
        args = [x for x in args if node.op == "add" or x != ONE] or [ONE]
        if not args[1:]:
            return args[0]
    return node._replace(
        args=(*(sorted(args) if any_order and node.op in ("add", "mul") else args),)
    )


def _copies(side: Node) -> Counter[Node]:
    """Its norms, and its powers of norms and of lengths such as D."""
    powers = (n for n in walk(side) if n.op == "pow" and n.args[1].op == "number")
    lengths = (n for n in powers if n.args[0].op == "norm" or n.args[0].text in _LENGTHS)
    return Counter([*(n for n in walk(side) if n.op == "norm"), *lengths])


def _is_copy(edit: Edit, edited: Node, other: Node) -> bool:
    """Whether it makes one of those just as the other side has it."""
    gained = _copies(edit.whole) - _copies(edited)
    return edit.rank <= SLIGHT and not edit.of_index and bool(gained & _copies(other))


def _fit(r: Relation, left: Node, right: Node, edit: Edit, mended: Trial) -> Fit:
    if not mended.margins.any():
        # Where the edit changes a quantity, the step may as well put equals for equals.
        renames = mended.original is None or mended.quantities != mended.original.quantities
        same = _flat(left, renames) == _flat(right, renames) and bool(mended.quantities)
        return "same" if same or (edit.of_index and r.sign != "=") else "identity"
    if edit.rank <= SLIGHT and mended.is_sharp:
        return "sharp"
    sides = (r.right, r.left) if left == r.left else (r.left, r.right)
    return "copy" if _is_copy(edit, *sides) else "loose"


def nearest_repair(r: Relation, view: View, trial: Trial, slight: bool) -> Repair | None:
    """The most telling edit after which the step seems true: the likeliest on each side."""
    found: dict[tuple[Fit, str], Edit] = {}
    for left, right, edit in _edited(r.left, r.right)[:EDITS]:
        if (slight and edit.rank > SLIGHT) or any(
            edit.rank > earlier.rank for (fit, _), earlier in found.items() if fit in _FITS[:2]
        ):
            break
        if left == right:  # term by term, nothing would be left
            mended = View().trial(left, r.sign, right)
        else:
            mended = view.trial(left, r.sign, right, like=trial)
        if mended and mended.seems_true:
            fit, side = _fit(r, left, right, edit, mended), "right" if left == r.left else "left"
            if fit == "same" and r.sign == "=" and not found:
                return Repair(f"on the {side}, {edit}", fit)
            if fit != "loose" or not (edit.is_of_sign and edit.old in (r.left, r.right)):
                found.setdefault((fit, side), edit)
    reverses = r.sign != "=" and trial.reversed().seems_true
    best: Fit = next((fit for fit in _FITS if any(fit == f for f, _ in found)), "loose")
    edits = {side: edit for (fit, side), edit in sorted(found.items()) if fit == best}
    words = [f"on the {side}, {edit}" for side, edit in edits.items()]
    if reverses and best != "identity":
        best = "sharp" if trial.reversed().is_sharp else best
        return Repair("; or ".join(["reverse the inequality", *words[:1]]), best)
    sides = {"left": r.left, "right": r.right}
    scales = any(edit.old == sides[side] and edit.rank > 1 for side, edit in edits.items())
    return Repair("; or ".join(words), best, scales) if words else None
