"""Sequences that are defined by their first values and a rule."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from verify.terms.chance import Omega, outcome
from verify.terms.sequences import offset
from verify.terms.term import Term, substitute, subterms
from verify.text.conditions import links
from verify.text.grammar import Node, first, rule
from verify.text.relations import Link, noun
from verify.text.scope import Scope
from verify.text.tokens import Piece


@dataclass(frozen=True)
class Recursion:
    """`symbol(first + j) = initial[j]`, and `symbol(index) = step` for every later index.

    `index` is an integer variable, bound here. Each sequence in `step` is taken at `index - d`
    with a number d >= 1, or at a fixed number, and always where it has an earlier value.
    """

    symbol: Term
    first: int
    initial: tuple[Term, ...]
    index: Term
    step: Term


@dataclass(frozen=True)
class Definition:
    """`symbol(index + offset) = value`, or `symbol(offset) = value` if there is no index."""

    name: Piece
    index: Term | None
    offset: int
    link: Link

    @property
    def symbol(self) -> Term:
        return self.link.left.args[0]


def defined_name(clause: Node) -> Piece | None:
    """The `a` of a clause such as `a(k+1) = …`."""
    if rule(clause) != "chain" or clause.children[1::2] != ["=="]:
        return None
    head = clause.children[0]
    return first(head) if rule(head) == "call" else None


def _free(name: Piece) -> str:
    return f"declare `{name} sequence`"


def _declare(name: Piece, holds: str) -> str:
    kind = {"vector": " of vectors", "matrix": " of matrices"}.get(holds, "")
    return (
        f"an undeclared sequence is of numbers that are not random: declare `{name} sequence{kind}`"
    )


def read_definition(reader: Scope, clause: Node) -> Definition:
    name, inside = first(clause), clause.children[0].children[2]
    letters = [p for tree in inside.iter_subtrees() for p in tree.children if rule(p) == "NAME"]
    index = None
    if letters:
        with reader.binding(letters[0]) as index:
            (link,) = links(reader, clause)
    else:
        (link,) = links(reader, clause)
    shift = offset(link.left.args[1], index)
    if shift is None:
        name.refuse(f"this index cannot be defined: write a(k+1) on the left, or {_free(name)}")
    if noun(link.right) != "number" or not link.right.free.isdisjoint((outcome, Omega)):
        name.refuse(_declare(name, noun(link.right)))
    return Definition(name, index, shift, link)


def recursions(definitions: Sequence[Definition]) -> tuple[Recursion, ...]:
    symbols = dict.fromkeys(d.symbol for d in definitions)
    own = {symbol: [d for d in definitions if d.symbol is symbol] for symbol in symbols}
    starts = {symbol: _starts(own[symbol]) for symbol in symbols}
    return tuple(_recursion(own[symbol], starts) for symbol in symbols)


def _starts(own: list[Definition]) -> list[Definition]:
    """The initial values of one sequence, in order."""
    name = own[0].name
    starts = sorted((d for d in own if d.index is None), key=lambda d: d.offset)
    if not starts or len(own) != len(starts) + 1:
        own[-1].name.refuse(
            f"a sequence needs first values and one rule: write `{name}(0) = …` and "
            f"`{name}(k+1) = …`, or {_free(name)}"
        )
    for before, start in zip(starts, starts[1:]):
        if start.offset != before.offset + 1:
            start.name.refuse("first values must follow one another: give each of them once")
    return starts


def _recursion(own: list[Definition], starts: Mapping[Term, list[Definition]]) -> Recursion:
    law, index = next((d, d.index) for d in own if d.index is not None)
    initial = starts[law.symbol]
    for start in initial:
        if not start.link.right.free.isdisjoint(starts):
            start.name.refuse("a first value cannot use a sequence: write the value itself")
    begins = initial[-1].offset + 1  # the first index that the rule defines
    lags: dict[Term, Term] = {}
    for t in subterms(law.link.right):
        if t.op != "apply":
            continue
        moving, fixed = offset(t.args[1], index), offset(t.args[1], None)
        earliest = fixed if moving is None else begins + moving - law.offset
        if earliest is None or earliest >= begins:
            law.name.refuse(
                f"`{t}` is not a fixed number of steps back: use earlier values only, "
                f"or {_free(law.name)}"
            )
        if earliest < starts[t.args[0]][0].offset:
            law.name.refuse(f"the rule needs `{t.args[0]}({earliest})`: give that first value too")
        lags[t] = t if moving is None else t.args[0](index + (earliest - begins))
    values = tuple(start.link.right for start in initial)
    step = _shifted(law.link.right, index, law.offset, lags)
    return Recursion(law.symbol, initial[0].offset, values, index, step)


def _shifted(t: Term, index: Term, shift: int, done: dict[Term, Term]) -> Term:
    """`t` with `index - shift` for `index`, but for the subterms that are `done` already."""
    if t not in done:
        if not t.args:
            return substitute(t, {index: index - shift}) if shift else t
        done[t] = Term(t.op, tuple(_shifted(arg, index, shift, done) for arg in t.args), t.data)
    return done[t]
