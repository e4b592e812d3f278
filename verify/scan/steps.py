"""The steps of a manuscript, each with what the text around it says."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from verify.scan import prose
from verify.scan.chains import Chain, chains
from verify.scan.document import Formula
from verify.scan.relation import Relation
from verify.text.latex.layout import Item, Unread, tex
from verify.text.latex.parser import IsCall, parse, unread
from verify.text.latex.symbols import ORDERS
from verify.text.latex.tree import NAMES, Node, bare_names, letters, stem, walk

LONGEST = 5000  # tokens of one formula
NEARBY = 60  # formulas before a step, whose definitions and functions are taken to be in force
CLOSE = 8  # formulas on each side of a step, whose relations may be what it rests on

_FUNCTIONS = {*"fghF", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\Gamma"}
_ALWAYS_FUNCTIONS = re.compile(r"[EPOo]|\\Theta|\\Omega|\\(math[a-z]+|text)\{(..+|[A-Z1])\}")


@dataclass(frozen=True, eq=False)
class Step:
    relation: Relation
    latex: tuple[str, str]  # of its two sides
    links: tuple[Relation | None, Relation | None]  # the steps before and after it in its chain
    aside: bool  # it is a condition on its display, or stands in an implication
    supposed: bool  # the text may not be asserting it: it is assumed, or is to be solved
    absurd: bool = False  # it leads to a contradiction
    orthogonal: bool = False  # the prose may have a reason to drop an inner product
    chooses: bool = False  # the prose may give a letter its best value
    for_all: prose.Range | None = None
    definitions: tuple[Relation, ...] = ()
    remarks: tuple[Relation, ...] = ()  # the relations in the prose close by
    facts: tuple[Relation, ...] = ()  # inequalities that were stated earlier, the latest first
    indices: frozenset[str] = frozenset()  # the letters that are subscripts close by

    @property
    def chained(self) -> bool:
        return any(self.links)


def _side(items: Sequence[Item], is_call: IsCall) -> Node:
    try:
        if not items:
            raise Unread("one side of the relation is elsewhere")
        if any(item.text == r"\\" for item in items):
            raise Unread("it is unclear how two of its rows are joined")
        return parse(items, is_call)
    except Unread as cause:
        return unread(items, cause)._replace(op="refused")


def _is_call(functions: set[str], bare: set[Node], head: Node, inside: Node) -> bool:
    """`f(x + y)` is a function's value, and `η(x + y)` a product if η also stands alone."""
    name = head.args[0] if head.op == "pow" else head
    gradient = any(node.op == "nabla" for node in walk(head))
    if gradient or inside.op in ("list", "relation", "unread"):
        return True
    if name in bare and stem(name) not in ("f", "E", "P") and inside.op not in (*NAMES, "number"):
        return False
    return (
        _is_plain(inside)
        or stem(head) in functions
        or bool(_ALWAYS_FUNCTIONS.fullmatch(stem(head)))
    )


def _is_plain(argument: Node) -> bool:
    return argument.op in (*NAMES, "number", "call")


def _chains(formula: Formula) -> list[Chain]:
    try:
        if len(formula.tokens) > LONGEST:
            raise Unread(f"the formula is too long: the limit is {LONGEST} tokens")
        return chains(formula)
    except Unread as cause:
        start = formula.tokens[0]
        return [Chain([[], []], [start.saying("=")], fault=str(cause))]


def _steps(formula: Formula, applied: list[set[str]]) -> Iterator[Step]:
    """Adds to `applied` the letters that this formula shows to be functions."""
    found = _chains(formula)
    calling = [_side(side, lambda *_: True) for chain in found for side in chain.sides]
    calls = [node for side in calling for node in walk(side) if node.op == "call"]
    applied.append({stem(c.args[0]) for c in calls if c.args[2:] or _is_plain(c.args[1])})
    bare = {name for side in calling for name in bare_names(side)}
    is_call = partial(_is_call, _FUNCTIONS.union(*applied[-NEARBY:]), bare)
    supposed = formula.displayed and prose.is_supposed(formula)
    for chain in found:
        sides = [_side(side, is_call) for side in chain.sides]
        if chain.fault:
            sides[0] = unread([], chain.fault)._replace(op="refused")
        doubt = (chain.aside or supposed) and len(chain.signs) == 1
        relations = [
            Relation(left, sign.text, right, sign.file, sign.line)
            for sign, (left, right) in zip(chain.signs, pairwise(sides))
        ]
        padded = [None, *relations, None]
        for k, relation in enumerate(relations):
            latex = tex(chain.sides[k]), tex(chain.sides[k + 1])
            yield Step(relation, latex, (padded[k], padded[k + 2]), chain.aside, doubt)


def _stated(formula: Formula, links: Sequence[Step]) -> list[Relation]:
    relations = [s.relation for s in links if s.relation.sign in (*ORDERS, ":=")]
    listed = any(token.text in (",", r"\in") for token in formula.tokens)
    if listed and not formula.displayed and (found := prose.range_in(formula.tokens)):
        relations += found.bounds
    return [*dict.fromkeys(relations)]


def _subscripts(relations: Sequence[Relation]) -> set[str]:
    scripts = (n.args[1] for r in relations for n in r.nodes if n.op == "sub")
    return set().union(*map(letters, scripts))


def _about(step: Step, relations: Iterable[Relation]) -> tuple[Relation, ...]:
    return tuple(r for r in relations if r.letters <= step.relation.letters)


def steps(formulas: Sequence[Formula]) -> list[Step]:
    """Those of the displays. A formula within a line only tells what a step may rest on."""
    applied: list[set[str]] = []
    links = [list(_steps(formula, applied)) for formula in formulas]
    stated = [_stated(formula, found) for formula, found in zip(formulas, links)]
    defined = [[r for r in relations if r.is_definition] for relations in stated]
    subscripts = [_subscripts(relations) for relations in stated]
    result = []
    for k, formula in enumerate(formulas):
        if not formula.displayed:
            continue
        close = [j for j in range(k - CLOSE, k + CLOSE + 1) if 0 <= j < len(formulas) and j != k]
        remarks = [r for j in close for r in (defined if formulas[j].displayed else stated)[j]]
        asides = [s.relation for s in links[k] if s.aside and s.relation.sign in ORDERS][:CLOSE]
        # A name has its latest definition or, failing that, one that follows the display.
        order = [*(j for j in close[::-1] if j > k), *range(max(k - NEARBY, 0), k)]
        known = [r for j in order for r in defined[j][:CLOSE][::-1]]
        latest = {r.left: r for r in (*known, *(r for r in asides if r.is_definition))}
        told = [j for j in order[::-1] if j < k or not formulas[j].displayed]
        facts = [r for j in told for r in stated[j][:CLOSE] if r.sign not in ("=", ":=")]
        absurd, orthogonal = prose.is_absurd(formula), prose.may_drop_cross_term(formula)
        chooses = prose.may_choose_a_letter(formula)
        for_all = prose.for_all(formulas, k) if links[k] else None
        indices = frozenset(subscripts[k].union(*(subscripts[j] for j in close)))
        for step in links[k]:
            own = [] if step.aside else asides
            result.append(
                replace(
                    step,
                    absurd=absurd,
                    orthogonal=orthogonal,
                    chooses=chooses,
                    for_all=None if step.aside else for_all,
                    definitions=tuple(r for r in latest.values() if r is not step.relation),
                    remarks=_about(step, [*own, *remarks]),
                    facts=_about(step, [*(r for r in own if r.sign != "="), *facts]),
                    indices=indices,
                )
            )
    return result
