"""Which names are numbers, vectors or matrices.

Each name starts with every shape that its letter may have. A shape is struck out once some relation
cannot be well-formed with it, whatever shapes the other names take.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from verify.text.declarations import FUNCTIONS, OPERATORS, SET, Kind, space_in
from verify.text.functions import FUNCTIONS as KNOWN
from verify.text.functions import MATRIX_ORDERS, OF_MATRICES
from verify.text.grammar import Node, arguments, first, nodes, rule, ungrouped
from verify.text.names import spelt
from verify.text.outline import Outline
from verify.text.settled.uses import Relation, is_transpose
from verify.text.tokens import Piece

Shapes = frozenset[str]
NUMBER, VECTOR, ROW, MATRIX = (frozenset({s}) for s in ("number", "vector", "row", "matrix"))
ANY, NONE = NUMBER | VECTOR | ROW | MATRIX, Shapes()
LOEWNER = ("⪯", "⪰", "≺", "≻")
_PRODUCTS = {
    **{("number", shape): shape for shape in ANY},
    **{(shape, "number"): shape for shape in ANY},
    **{("matrix", "vector"): "vector", ("matrix", "matrix"): "matrix", ("row", "matrix"): "row"},
    **{("row", "vector"): "number", ("vector", "row"): "matrix"},
}
_TRANSPOSES = {"vector": "row", "row": "vector", "matrix": "matrix"}
# What a call gives, and what its arguments may be. Any call that is not here is among numbers.
_CALLS = {
    **dict.fromkeys(OF_MATRICES, (NUMBER, [MATRIX])),
    **dict.fromkeys(("KL", "kl", "TV", "tv", "entropy"), (NUMBER, [VECTOR, VECTOR])),
    **dict.fromkeys(("inv", "inverse", "sqrtm"), (MATRIX, [MATRIX])),
    **dict.fromkeys(("proj", "prox", "resolvent", "lmo"), (VECTOR, [ANY, VECTOR])),
    **dict.fromkeys(("P", "Pr", "indicator", "dim", "diam"), (NUMBER, [ANY])),
    **dict.fromkeys(("argmin", "grad", "subgrad"), (NUMBER | VECTOR, [ANY, ANY])),
    "outer": (MATRIX, [VECTOR, VECTOR]),
    "moreau": (NUMBER, [ANY, NUMBER, VECTOR]),
}


def _common(shapes: Iterable[Shapes]) -> Shapes:
    return ANY.intersection(*shapes)


def _times(left: Shapes, right: Shapes) -> Shapes:
    return Shapes(_PRODUCTS[a, b] for a in left for b in right if (a, b) in _PRODUCTS)


def _transposed(shapes: Shapes) -> Shapes:
    return Shapes(_TRANSPOSES[shape] for shape in shapes - NUMBER)


def _if(possible: object, shapes: Shapes) -> Shapes:
    return shapes if possible else NONE


def key_of(name: Piece, indexed: bool) -> str:
    """`x` and `x[k]` have a shape each, since the second may be an entry of the first."""
    return spelt(name) + "[]" * indexed


class Shaping:
    """`possible` holds the shapes that are left for each `key_of`."""

    def __init__(self, form: Outline, relations: Sequence[Relation]) -> None:
        self.form, self.relations = form, relations
        self.possible = {
            key_of(use.name, use.index is not None): self._at_first(use.name, use.index is not None)
            for relation in relations
            for use in relation.uses
        }
        self._found: dict[int, Shapes] = {}  # of each node of the relation last looked at
        self.consistent = self._narrow()

    def _at_first(self, name: Piece, indexed: bool) -> Shapes:
        kind = self.form.declared.kinds.get(spelt(name), Kind())
        said = {w.word for w in self.form.declared.words.get(spelt(name), ())}
        if kind.has_entries and kind.sequence == indexed:
            return Shapes({kind.sort})
        if not (indexed and not kind.sequence) and said & {"real", "integer", "number"}:
            return NUMBER
        if name == "I":
            return NUMBER | MATRIX
        return NUMBER | VECTOR | _if(name[0].isupper(), MATRIX)

    def _narrow(self) -> bool:
        """Whether all the relations may be well-formed."""
        before: dict[str, Shapes] = {}
        while before != self.possible:
            before = dict(self.possible)
            for tree, _, uses in self.relations:
                if not self._look_at(tree):
                    return False
                for key in dict.fromkeys(key_of(use.name, use.index is not None) for use in uses):
                    if len(shapes := self.possible[key]) > 1:
                        left = [shape for shape in sorted(shapes) if self._fits(key, shape, tree)]
                        self.possible[key] = Shapes(left)
                        if not left:
                            return False
        return True

    def _fits(self, key: str, shape: str, tree: Node) -> bool:
        self.possible[key] = Shapes({shape})
        return bool(self._look_at(tree))

    def _look_at(self, tree: Node) -> Shapes:
        for node in reversed([*nodes(tree)]):
            parts = [] if isinstance(node, Piece) else node.children
            self._found[id(node)] = _if(all(map(self._of, parts)), ANY) and self._shapes(node)
        return self._of(tree)

    def _of(self, node: Node) -> Shapes:
        return self._found[id(node)]

    def _kind(self, name: Piece) -> str:
        return self.form.declared.kinds.get(spelt(name), Kind()).values

    def _shapes(self, node: Node) -> Shapes:
        parts = [] if isinstance(node, Piece) else node.children
        of = [self._of(part) for part in parts]
        match rule(node):
            case "NUMBER":
                return ANY if node == "0" else NUMBER
            case "NAME" if self._kind(node) == SET:
                return VECTOR
            case "NAME":
                return self.possible.get(spelt(node), NUMBER if node in ("pi", "e") else ANY)
            case "sum" | "signed":
                return _common(of)
            case "chain":
                return _common([*of, *(MATRIX for sign in parts[1::2] if sign in LOEWNER)])
            case "membership" if space := space_in(parts[-1]):
                return of[0] & (NUMBER if space[0] in ("real", "integer") else {space[0]})
            case "membership":
                return of[0] & of[-1]
            case "product":
                signs = ["*", *parts[1::2]]
                return reduce(
                    _times, (s & NUMBER if by == "/" else s for by, s in zip(signs, of[::2]))
                )
            case "power" if is_transpose(node):
                return _transposed(of[0]) | (of[0] & NUMBER) if rule(parts[2]) == "NAME" else ANY
            case "power" if parts[0] == "R":  # a space
                return ANY
            case "power":
                return _if(of[2] & NUMBER, of[0] & (NUMBER | MATRIX))
            case "group":
                return _common(map(self._of, arguments(node)))
            case "span":
                return _common(of[::2]) & NUMBER
            case "number" | "factorial" | "law":
                return of[0] & NUMBER
            case "angles":
                return self._call("dot", parts[1::2])
            case "bars" | "entry":
                return NUMBER
            case "prefixed":
                return self._of(arguments(node)[0]) & self._takes(parts[1])
            case "call" if key_of(parts[0], True) in self.possible:
                indices = _common(map(self._of, arguments(node)))
                return _if(indices & NUMBER, self.possible[key_of(parts[0], True)])
            case "call":
                return self._call(parts[0], arguments(node))
        return ANY

    def _takes(self, function: Piece) -> Shapes:
        return NUMBER if self._kind(function) == "real function" else VECTOR

    def _call(self, name: Piece | str, args: Sequence[Node]) -> Shapes:
        x, last = self._of(args[0]), self._of(args[-1])
        if isinstance(name, Piece) and self._kind(name) in (*FUNCTIONS, *OPERATORS):
            return _if(x & self._takes(name), NUMBER if self._kind(name) in FUNCTIONS else VECTOR)
        if name == "E" or (name == "sum" and args[1:]):
            return x
        if name in ("dot", "inner"):
            return _if(x & last & (VECTOR | MATRIX), NUMBER)
        if name == "norm":
            of_matrix = args[1:] and first(args[1]) in MATRIX_ORDERS
            order = last & (NUMBER | MATRIX) if args[1:] else ANY
            return _if(order and x & (MATRIX if of_matrix else ANY - NUMBER), NUMBER)
        if name in ("max", "min", "sum") and not args[1:]:
            return _if(x & VECTOR, NUMBER)
        if name == "transpose":
            return _transposed(x)
        if name == "sqrt":
            return x & (NUMBER | MATRIX)
        if name not in (*_CALLS, *KNOWN, "Var", "O", "prod", "integral"):
            return ANY  # the reader will ask what it is
        gives, takes = _CALLS.get(name, (NUMBER, [NUMBER] * len(args)))
        return _if(all(self._of(arg) & shapes for arg, shapes in zip(args, takes)), gives)

    def among_vectors(self) -> Iterator[tuple[Piece, str]]:
        """The names of unsettled shape in a formula that is surely no number, as in `norm(a*b)`,
        or in the order of a norm. It would be a guess to take them for numbers."""
        for tree, _, _ in self.relations:
            self._look_at(tree)
            stack = [(tree, False)]
            while stack:
                node, inside = stack.pop()
                key = key_of(first(node), rule(node) == "call")
                if rule(node) in ("NAME", "call") and key in self.possible:
                    if inside and len(self.possible[key]) > 1:
                        yield first(node), key
                elif rule(node) == "call":
                    inside = first(node) in ("norm", "dot", "transpose", *OF_MATRICES)
                    inside |= self._kind(first(node)) in ("function", *OPERATORS)
                    stack += [(arg, inside) for arg in arguments(node)[::-1]]
                elif not isinstance(node, Piece) and rule(node) != "membership":
                    inside |= any(not self._of(part) & NUMBER for part in node.children)
                    stack += [(part, inside) for part in node.children[::-1]]

    def ordered(self) -> set[str]:
        """The names that are a side of an order between matrices, or a summand of one and nowhere
        transposed. By convention they are symmetric."""
        every = [node for relation in self.relations for node in nodes(relation.tree)]
        chains = (n for n in every if rule(n) == "chain" and n.children[1] in LOEWNER)
        sides = [ungrouped(side) for chain in chains for side in chain.children[::2]]
        summands = [part for side in sides if rule(side) == "sum" for part in side.children]
        calls = (n for n in every if rule(n) == "call" and first(n) == "transpose")
        transposed = [
            *(arguments(n)[0] for n in calls),
            *(first(n) for n in every if is_transpose(n)),
        ]
        names = [*sides, *(part for part in summands if part not in transposed)]
        return {spelt(first(name)) for name in names if rule(name) in ("NAME", "call")}
