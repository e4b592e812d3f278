"""Where the names of a statement stand for values."""

from collections.abc import Iterator
from typing import NamedTuple

from lark import Tree

from verify.text.clauses import Condition, free_names, is_entry
from verify.text.declarations import Kind, space_in, words_of
from verify.text.grammar import Node, arguments, first, rule
from verify.text.names import spelt
from verify.text.outline import Outline
from verify.text.reader import CONSTANTS
from verify.text.tokens import AVERAGES, Piece

_NO_VARIABLES = (*CONSTANTS, "inf", "fro", "nuc", "past")


class Use(NamedTuple):
    name: Piece
    index: Node  # None, unless it is a term or an entry, as in x[k]
    bound: frozenset[str]  # the indices of the sums about it
    mean: Node  # the innermost mean, variance or chance about it, or None

    @property
    def key(self) -> str:
        return spelt(self.name)


class Relation(NamedTuple):
    """The claim, or what a condition says of one of its subjects."""

    tree: Node
    condition: Condition | None
    uses: list[Use]


def is_transpose(node: Node) -> bool:
    """Whether it is like `x^T`, which may also be a power."""
    return rule(node) == "power" and first(node.children[2]) == "T"


def uses_in(root: Node, form: Outline) -> Iterator[Use]:
    stack = [(root, frozenset[str](), None)]
    while stack:
        node, bound, mean = stack.pop()
        parts = [] if isinstance(node, Piece) else node.children
        if rule(node) == "NAME":
            kind = form.declared.kinds.get(spelt(node), Kind())
            if kind.is_value and spelt(node) not in bound and node not in _NO_VARIABLES:
                yield Use(node, None, bound, mean)
        elif rule(node) == "call":
            name, parts = first(node), arguments(node)
            if is_entry(node) or form.declared.is_sequence(name):
                yield Use(name, parts[0], bound, mean)
            if rule(parts[-1]) == "span" or (name == "argmin" and parts[1:]):
                bound |= {spelt(first(parts[-1]))}
            mean = node if name in AVERAGES else mean
        elif is_transpose(node) and rule(parts[2]) == "NAME":
            parts = parts[:1]
        elif rule(node) == "prefixed" or (rule(node) == "power" and parts[0] == "e"):
            parts = parts[2:]
        elif rule(node) == "law":
            parts = [parts[0], *(arguments(parts[2]) if rule(parts[2]) == "call" else ())]
        elif rule(node) == "membership" and space_in(parts[-1]):
            parts = parts[:1]
        stack += [(part, bound, mean) for part in parts[::-1]]


def relations(form: Outline) -> Iterator[Relation]:
    """The claim comes first. Of a declaration in words, only the constants are relations."""
    yield Relation(form.claim, None, [*uses_in(form.claim, form)])
    for condition in form.conditions:
        ranges = (clause for q in condition.quantifiers for clause in q.ranges)
        for subjects, tree in (condition.clause, *ranges):
            if words := words_of(tree):
                trees = [Tree("number", [w.constant]) for w in words if w.constant is not None]
                trees += [subject for subject in subjects if rule(subject) != "NAME"]
            elif rule(tree) in ("chain", "membership", "law", "span", "minimiser"):
                trees = [Tree(rule(tree), [subject, *tree.children[1:]]) for subject in subjects]
            else:
                trees = [tree]
            yield from (Relation(t, condition, [*uses_in(t, form)]) for t in trees)


def defined(relation: Relation) -> Use | None:
    """The name that stands alone on the left of a condition such as `y = 2*x`."""
    tree, condition, uses = relation
    if condition is None or rule(tree) != "chain" or tree.children[1] != "==" or not uses:
        return None
    left = tree.children[0]
    return uses[0] if rule(left) in ("NAME", "call") and uses[0].name is first(left) else None


def is_declared_in_words(name: Piece, form: Outline) -> bool:
    clauses = (c.clause for c in form.conditions if words_of(c.clause.tree))
    return any(name in clause.subjects for clause in clauses)


def index_letters(uses: list[Use]) -> set[str]:
    """The names in their indices that no sum binds."""
    terms = (use for use in uses if use.index is not None)
    return {key for use in terms for key in free_names(use.index).keys() - use.bound}
