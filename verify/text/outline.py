"""What the form of a statement settles, before any formula in it is given a meaning."""

from collections.abc import Sequence
from typing import NamedTuple

from verify.text import functions, probability
from verify.text.calls import CALLS
from verify.text.clauses import (
    Condition,
    Entry,
    Sorter,
    check_single_values,
    free_names,
    is_bound_alone,
    standing_in,
    with_implicit,
)
from verify.text.declarations import (
    Declared,
    declarations,
)
from verify.text.grammar import Node, arguments, first, parse, rule
from verify.text.limits import CONDITIONS
from verify.text.names import spelt
from verify.text.reader import RANGING
from verify.text.recursions import defined_name
from verify.text.tokens import Piece, tokens


class Outline(NamedTuple):
    claim: Node
    conditions: list[Condition]
    declared: Declared
    standing: set[str]
    recursive: set[str]  # the undeclared sequences
    names: dict[str, Piece]


def _recursive(found: Sequence[Condition], declared: Declared) -> set[str]:
    """The undeclared names that are defined as in `a(k+1) = …`. A function whose name is not
    reserved is one of them only if it is given a first value."""
    names = set()
    for subjects, tree in (condition.clause for condition in found):
        name = defined_name(tree)
        if (
            name is None
            or subjects[1:]
            or spelt(name) in declared.kinds
            or name in probability.CALLS
        ):
            continue
        shared = name in (*functions.SHARED, *CALLS, *RANGING.keys() - functions.FUNCTIONS)
        if shared and [rule(arg) for arg in arguments(subjects[0])] != ["NUMBER"]:
            continue
        is_gradient = spelt(name.removeprefix("grad_").removesuffix("'")) in declared.kinds
        if (shared or name not in functions.FUNCTIONS) and not is_gradient:
            names.add(spelt(name))
    return names


def defines(condition: Condition, recursive: set[str]) -> bool:
    name = defined_name(condition.clause.tree)
    return name is not None and spelt(name) in recursive


def outline(texts: Sequence[str], rough: bool = False) -> Outline:
    """Of a claim and its conditions, in our own notation. A `rough` one may lack declarations, so
    it does not refuse a range that is unclear."""
    pieces = [tokens(text, is_claim=not k) for k, text in enumerate(texts)]
    entries: list[list[Entry]] = [parse(text, cut) for text, cut in zip(texts, pieces)]
    _, claim = entries[0].pop(0)
    if rule(claim) in ("either", "membership", "declaration", "law", "minimiser"):
        first(claim).refuse("a claim of this form is unsupported: write one relation, as `a <= b`")
    if rule(claim) != "chain" or (entries[0] and entries[0][0][0] in (",", "and", ";")):
        place = entries[0][0][1] if rule(claim) == "chain" else claim
        first(place).refuse("a claim is one relation or chain: write it as `a <= b`")
    for _, tree in [entry for listed in entries for entry in listed][CONDITIONS:]:
        first(tree).refuse(f"there are too many conditions: the limit is {CONDITIONS}")
    claimed = set(free_names(claim))
    standing, declared = claimed, Declared()
    # Where a `for` ends depends on the declarations, and on the names that stand elsewhere.
    has_for = any(piece.type == "FOR" for cut in pieces for piece in cut)
    for strict in (False, False, not rough) if has_for else (not rough,):
        sorter = Sorter(standing, declared, strict)
        found = [condition for listed in entries for condition in sorter.conditions(listed)]
        declared = declarations([condition.clause for condition in found])
        recursive = _recursive(found, declared)
        stands = [
            (
                c,
                standing_in(c, declared)
                - set(free_names(c.trees[0]) if defines(c, recursive) else ()),
            )
            for c in found
        ]
        standing = claimed.union(*(names for _, names in stands))
    anchored = claimed.union(*(names for c, names in stands if not is_bound_alone(c.clause)))
    if not rough:
        found = [with_implicit(c, declared, standing, anchored) for c in found]
        check_single_values(stands, claimed, declared)
    names: dict[str, Piece] = {}
    for piece in (piece for cut in pieces for piece in cut if piece.is_name):
        names.setdefault(spelt(piece), piece)
    return Outline(claim, found, declared, standing, recursive, names)
