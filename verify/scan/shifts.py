"""Shifts of an index: in a recursion, and between sums, as in a telescoping sum.

`Σ_{t=1}^T a_{t+1}` is written as `Σ_{t=1}^T a_t − a_1 + a_{T+1}`. The reason shows each such
identity, since the kernel sees only its result.
"""

from collections.abc import Iterator

from verify.text.latex.tree import NOTHING, Node, bound_by, is_name, shown, ungrouped, walk

FARTHEST = 2  # of a shift, and the most terms by which an end of a range moves
SUMS = 12  # that are compared in one step
_RUNNING = {*"ijknst"}


def _offset(node: Node) -> tuple[tuple[Node, ...], int]:
    """A sum as its other terms and a whole number."""
    node = ungrouped(node) if node.text == "()" else node
    if node.op == "number" and node.text.isdigit() and len(node.text) < 9:
        return (), int(node.text)
    if node.op == "neg" and not (inner := _offset(node.args[0]))[0]:
        return (), -inner[1]
    if node.op != "add":
        return (node,), 0
    parts = [_offset(arg) for arg in node.args]
    return tuple(t for terms, _ in parts for t in terms), sum(n for _, n in parts)


def plus(node: Node, n: int) -> Node:
    """`node + n`, as an author would write it."""
    terms, n = (found := _offset(node))[0], found[1] + n
    if n or not terms:
        number = Node("number", text=str(abs(n)))
        terms = (*terms, Node("neg", (number,)) if n < 0 else number)
    return Node("add", terms) if terms[1:] else terms[0]


def _at(body: Node, index: Node, value: Node) -> Node:
    if body == index:
        return value
    new = body._replace(args=tuple(_at(arg, index, value) for arg in body.args))
    return plus(new, 0) if body.op == "add" and index in body.args else new


def _index(name: Node) -> tuple[Node, int] | None:
    """The k and the 1 of x_{k+1} or x^{k+1}."""
    if name.op not in ("sub", "pow") or not is_name(name):
        return None
    terms, n = _offset(name.args[1])
    return (terms[0], n) if len(terms) == 1 and terms[0].text in _RUNNING else None


def reindexed(name: Node, meaning: Node, other: Node) -> Node | None:
    """What `other` means, if it is the `name` of a recursion at another index."""
    ours, theirs = _index(name), _index(other)
    if not (ours and theirs) or (name.op, name.args[0]) != (other.op, other.args[0]):
        return None
    bound = {letter for n in walk(meaning) if n.op == "big" for letter in bound_by(n.args[0])}
    if bound & {ours[0].text, theirs[0].text} or any(n.op == "unread" for n in walk(meaning)):
        return None
    return _at(meaning, ours[0], plus(theirs[0], theirs[1] - ours[1]))


def _is_shiftable(node: Node) -> bool:
    if (node.op, node.text) != ("big", "sum") or node.args[0].text != "=":
        return False
    (index, _), last, body = node.args[0].args, *node.args[1:]
    rebinds = any(n.op == "big" and index.text in bound_by(n.args[0]) for n in walk(body))
    unknown = any(n.op == "unread" or n.text == r"\infty" for n in walk(node))
    return index.op == "symbol" and last != NOTHING and not (rebinds or unknown)


def _distance(start: Node, end: Node) -> int | None:
    (a, m), (b, n) = _offset(start), _offset(end)
    return n - m if a == b and abs(n - m) <= FARTHEST else None


def _in_terms_of(model: Node, other: Node) -> Node | None:
    """The sum `other`, as the sum `model` with terms added or taken away at its ends."""
    (i, first), last, body = model.args[0].args, *model.args[1:]
    (j, start), end, term = other.args[0].args, *other.args[1:]
    if i != j and j in walk(body):
        return None

    def between(low: Node, count: int) -> Iterator[Node]:
        """The terms from `low` on. A negative count takes away those before it."""
        yield from (_at(body, i, plus(low, n)) for n in range(count))
        yield from (Node("neg", (_at(body, i, plus(low, n)),)) for n in range(count, 0))

    for shift in sorted(range(-FARTHEST, FARTHEST + 1), key=abs):
        early, late = _distance(plus(start, shift), first), _distance(last, plus(end, shift))
        if early is not None and late is not None and _at(body, i, plus(j, shift)) == term:
            terms = model, *between(plus(start, shift), early), *between(plus(last, 1), late)
            return Node("add", terms) if terms[1:] else model
    return None


def shifted(left: Node, right: Node) -> tuple[Node, Node, list[str]]:
    """The two sides with their sums made alike, and the identities that did it."""
    models: list[Node] = []
    used: dict[str, None] = {}

    def rewritten(node: Node) -> Node:
        if node.op in ("add", "neg", "mul", "div", "group", "sqrt"):
            return node._replace(args=tuple(map(rewritten, node.args)))
        if not _is_shiftable(node) or node in models:
            return node
        for model in models:
            if same := _in_terms_of(model, node):
                used[f"{shown(node)} = {shown(same)}"] = None
                return same
        models.extend([node] * (len(models) < SUMS))
        return node

    return rewritten(left), rewritten(right), [*used]
