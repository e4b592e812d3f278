"""What the declarations of a statement say each name is."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verify.text.grammar import Node, arguments, first, rule, ungrouped
from verify.text.names import spelt
from verify.text.reader import CONSTANTS
from verify.text.tokens import Piece
from verify.text.words import HOW_TO_DECLARE, SIGNS

MATRICES = ("matrix", "symmetric", "psd")
FUNCTIONS, OPERATORS, SET = (
    ("function", "real function"),
    ("operator", "maximal monotone"),
    "convex set",
)
OF_CHANCE = ("independent", "iid", "martingale", "supermartingale", "submartingale")
DEFINITE = ("psd", "definite", "pd")
_OF_FUNCTIONS = {"function", "convex", "concave", "smooth", "differentiable", "quadratic"}
_OF_OPERATORS = {"operator", "monotone", "nonexpansive", "cocoercive"}
_OF_VALUES = {*SIGNS, *DEFINITE, "symmetric", "matrix", "number"}  # may be said of any formula
_SORTS = {"integer": "int", "real": "real", "vector": "vector", **dict.fromkeys(MATRICES, "matrix")}


class Kind(NamedTuple):
    values: str = "real"  # of a sequence, those of its terms
    random: bool = False
    sequence: bool = False

    @property
    def is_value(self) -> bool:
        """It is no function, operator or set."""
        return self.values in _SORTS

    @property
    def has_entries(self) -> bool:
        return self.values in ("vector", *MATRICES)

    @property
    def sort(self) -> str:
        """Of one value."""
        return _SORTS[self.values]

    def __str__(self) -> str:
        if self.sequence:
            plural = {"vector": " of vectors", "matrix": " of matrices"}.get(self.sort, "")
            return "random " * self.random + "sequence" + plural
        return f"random {self.values}".removesuffix(" real") if self.random else self.values


class Word(NamedTuple):
    """A word of a declaration, and the constant before its hyphen."""

    word: Piece
    constant: Node = None


class Clause(NamedTuple):
    """A condition, and all that it speaks of: `a, b > 0` has two subjects."""

    subjects: Sequence[Node]
    tree: Node


def words_of(tree: Node) -> list[Word]:
    if rule(tree) not in ("declaration", "qualities"):
        return []
    said = tree.children[rule(tree) == "declaration" :]
    return [
        Word(w) if rule(w) == "WORD" else Word(w.children[2], w.children[1])
        for w in said
        if rule(w) != "IS"
    ]


def declared_name(subject: Node, words: Iterable[Word]) -> Piece | None:
    """The name that a declaration is about. `X(k) iid` is about X."""
    if rule(subject) == "call" and any(w.word in OF_CHANCE for w in words):
        (index, *rest) = arguments(subject)
        return first(subject) if rule(index) == "NAME" and not rest else None
    return subject if rule(subject) == "NAME" else None


def space_in(node: Node) -> tuple[str, Node] | None:
    """The kind of the members of a set such as `R^d`, and the dimension that it names, if any."""
    node = ungrouped(node)
    if rule(node) == "NAME":
        kind = {"R": "real", "Z": "integer", "simplex": "vector"}.get(node)
        return None if kind is None else (kind, None)
    if rule(node) == "call" and first(node) == "simplex" and len(arguments(node)) == 1:
        return "vector", arguments(node)[0]
    if rule(node) != "power" or node.children[0] != "R":
        return None
    size = ungrouped(node.children[2])
    factors = [f for f in size.children[::2] if f != "x"] if rule(size) == "product" else []
    if len(factors) == 2 and rule(factors[0]) == rule(factors[1]) and "/" not in size.children:
        if factors[0] != factors[1]:
            first(size).refuse("a matrix that is not square is unsupported: write `A in R^(d*d)`")
        return "matrix", factors[0]
    return "vector", size


def named_dimension(tree: Node) -> Node:
    """The d of `d = dim(x)`, or the 3 of `dim(x) = 3`."""
    if rule(tree) == "chain" and tree.children[1::2] == ["=="]:
        for size, call in (tree.children[::2], tree.children[::-2]):
            if rule(call) == "call" and first(call) == "dim" and rule(size) in ("NAME", "NUMBER"):
                return size
    return None


def _values(name: Piece, words: set[str]) -> str:
    if "set" in words:
        if "convex" not in words:
            name.refuse(f"a set that is not convex is unsupported: write `{name} convex set`")
        words = words - {"convex"}
    groups = {
        "integer": {"integer"},
        "vector": {"vector"},
        "matrix": {"matrix", "symmetric", *DEFINITE},
        "function": _OF_FUNCTIONS - ({"function"} if words & _OF_OPERATORS else set()),
        "operator": _OF_OPERATORS,
        SET: {"set"},
    }
    found = [kind for kind, marks in groups.items() if words & marks]
    if len(found) > 1:
        name.refuse(f"`{name}` cannot be both {found[0]} and {found[1]}: keep one of the two")
    if words.intersection(DEFINITE) or "symmetric" in words:
        return "psd" if words.intersection(DEFINITE) else "symmetric"
    kind = found[0] if found else "function" if "Lipschitz" in words else "real"
    if kind == "function" and "real" in words:
        return "real function"
    return "maximal monotone" if kind == "operator" and "maximal" in words else kind


def kind_of(name: Piece, words: set[str]) -> Kind:
    sequence = bool(words & {"sequence", *OF_CHANCE[2:]})
    kind = Kind(_values(name, words), bool(words & {"random", *OF_CHANCE}), sequence)
    if name in (*CONSTANTS, "inf") or (name == "e" and kind in (Kind(), Kind("integer"))):
        name.refuse(f"`{name}` is a constant: give the variable another name")
    if kind.random or kind.sequence:
        what = "sequence" if kind.sequence else "random variable"
        if kind.values == "integer":
            whole = f"{name}(k)" if kind.sequence else name
            name.refuse(f"a {what} of integers is unsupported: write `{whole} = floor({whole})`")
        if not kind.is_value:
            name.refuse(f"a {what} of {kind.values}s is unsupported: state it for one of them")
        kind = kind._replace(values=kind.sort)  # being symmetric is then a condition
    return kind


@dataclass
class Declared:
    """The tables are keyed by `spelt` names."""

    kinds: dict[str, Kind] = field(default_factory=dict)
    words: dict[str, list[Word]] = field(default_factory=dict)
    dimension: Piece | None = None

    def name_dimension(self, size: Node) -> None:
        if rule(size) not in ("NAME", "NUMBER") or (rule(size) == "NUMBER" and not size.isdigit()):
            first(size).refuse("a dimension is a name or a whole number: write R^d, and `d = …`")
        if self.dimension is not None and spelt(self.dimension) != spelt(size):
            size.refuse(
                f"two dimensions are unsupported: all vectors have `{self.dimension}` entries; "
                "write the same in each place"
            )
        self.dimension = size

    def is_sequence(self, name: str) -> bool:
        return self.kinds.get(spelt(name), Kind()).sequence


def _said(clause: Clause, declared: Declared) -> Iterator[tuple[Piece, list[Word]]]:
    """Each name that a clause declares, with what it says of it."""
    subjects, tree = clause
    words = words_of(tree)

    def implied(word: str) -> list[Word]:
        return [Word(Piece.of("WORD", word, first(tree).source, first(tree).at))]

    if len(subjects) == 1 and any(w.word in OF_CHANCE for w in words):
        words += implied("sequence")
    if rule(tree) == "law":
        words = implied("random")
    if rule(tree) == "span":
        words = implied("integer")
    if rule(tree) == "membership" and (space := space_in(tree.children[-1])):
        words = implied(space[0])
        if space[1] is not None:
            declared.name_dimension(space[1])
    is_kind = bool(words_of(tree)) or any(w.word == "integer" for w in words)
    for subject in subjects if words else ():
        if name := declared_name(subject, words):
            yield name, words
        elif is_kind and not {w.word for w in words} <= _OF_VALUES:
            if {w.word for w in words} & {
                "smooth",
                "Lipschitz",
                "strongly",
                "weakly",
                "cocoercive",
            }:
                first(subject).refuse("a constant needs its hyphen: write `f L-smooth`")
            first(subject).refuse("only a name can be declared: write `m integer` and `m == …`")


def declarations(clauses: Sequence[Clause]) -> Declared:
    declared, names = Declared(), {}
    shadowed = {  # a set may be called R, Z or simplex
        spelt(subject)
        for subjects, tree in clauses
        if any(w.word == "set" for w in words_of(tree))
        for subject in subjects
        if rule(subject) == "NAME"
    }
    for clause in clauses:
        if rule(clause.tree) == "membership" and spelt(first(clause.tree.children[-1])) in shadowed:
            continue
        for name, words in _said(clause, declared):
            names[spelt(name)] = name
            declared.words.setdefault(spelt(name), []).extend(words)
    for size in (named_dimension(clause.tree) for clause in clauses):
        if size is not None and declared.dimension is None:
            declared.name_dimension(size)
    for key, words in declared.words.items():
        if said := {str(w.word) for w in words} - {*SIGNS, "number", "variable"}:
            if not said - {"of", "closed", "nonempty", "continuous", "mutually", "square"}:
                names[key].refuse(f"this declaration is unsupported: {HOW_TO_DECLARE}")
            declared.kinds[key] = kind_of(names[key], said)
    return declared
