"""Parts that two formulas have in common, whatever their brackets and the order of their terms."""

from collections import Counter
from functools import lru_cache

from verify.scan.linearity import factors
from verify.text.latex.tree import Node, letters, ungrouped, walk


@lru_cache(maxsize=4096)
def flat(node: Node, any_order: bool = True) -> Node:
    """The same for two ways to bracket a sum or a product, and perhaps to order it."""

    def joined(op: str, nodes: list[Node]) -> Node:
        args = [flat(n, any_order) for n in nodes]
        args = [x for arg in args for x in (arg.args if arg.op == op else (arg,))]
        return args[0] if len(args) == 1 else Node(op, (*(sorted(args) if any_order else args),))

    node = ungrouped(node)
    if node.op == "add":
        return joined("add", [*node.args])
    if node.op in ("mul", "div"):
        above, below = factors(node)
        top = joined("mul", above)
        return Node("div", (top, joined("mul", below))) if below else top
    return node._replace(args=tuple(flat(arg, any_order) for arg in node.args))


@lru_cache(maxsize=512)
def _parts(side: Node) -> Counter[Node]:
    """A whole term counts once more, so that a change of its sign is seen."""
    side = flat(side)
    terms = side.args if side.op == "add" else (side,)
    return Counter([*walk(side), *(Node("term", (term,)) for term in terms)])


def restored(printed: Node, edited: Node, model: Node) -> list[Node]:
    """The parts of `model` that a formula lacks as it is printed, and has once it is edited."""
    before, wanted = _parts(printed), _parts(model)
    return [p for p, n in _parts(edited).items() if min(n, wanted[p]) > before[p] and letters(p)]


def length(part: Node) -> int:
    return sum(node.op in ("symbol", "number") for node in walk(part))
