"""The steps of a manuscript, each with what the text around it says."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from verify.scan.chains import Chain, chains
from verify.scan.document import Formula
from verify.text.latex.layout import Item, Unread, tex
from verify.text.latex.parser import IsCall, parse, unread
from verify.text.latex.symbols import ORDERS
from verify.text.latex.tree import NAMES, Node, bare_names, shown, stem, walk

LONGEST = 5000  # tokens of one formula
NEARBY = 60  # formulas before a step, whose definitions and functions are taken to be in force
CLOSE = 8  # formulas on each side of a step, whose relations may be what it rests on

_FUNCTIONS = {*"fghF", r"\ell", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\Gamma"}
_ALWAYS_FUNCTIONS = re.compile(r"[EPOo]|\\Theta|\\Omega|\\(math[a-z]+|text)\{(..+|[A-Z1])\}")
_SUPPOSES = re.compile(
    r"\b(assum\w*|suppos\w*|if|iff|unless|whenever|provided|such that|so that|satisf\w*|solv\w*"
    r"|solutions?|roots?|let|set|setting|defin\w*|denote\w*|choos\w*|condition|requir\w*|need|want"
    r"|suffic\w*|constraints?|equivalent\w*|when|fixed point|update|not|never|false|wrong)\b",
    re.IGNORECASE,
)


_ASSERTS = re.compile(  # as in "If we expand the square, we get"
    r"(?!.*\b(?:solv|zero|root|optimal))"
    r"(?s:.*)\b(we (have|get|obtain|find)|yields|gives)( that)?\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Relation:
    left: Node
    sign: str  # as LaTeX has it
    right: Node
    file: str
    line: int  # of the sign

    def __str__(self) -> str:
        return shown(Node("relation", (self.left, self.right), self.sign))

    @property
    def is_definition(self) -> bool:
        named = self.left.op in (*NAMES, "call") and self.left not in walk(self.right)
        return named and self.sign in ("=", ":=")


@dataclass(frozen=True, eq=False)
class Step:
    """`supposed` says that the text may not be asserting it: it is assumed, or is to be solved."""

    relation: Relation
    latex: tuple[str, str]  # of its two sides
    chained: bool
    supposed: bool
    definitions: tuple[Relation, ...] = ()
    remarks: tuple[Relation, ...] = ()  # the relations in the prose close by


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


def _is_supposed(formula: Formula) -> bool:
    sentence = re.split(r"[.!?]\s", formula.before.rstrip(". "))[-1]
    return bool(_SUPPOSES.search(sentence)) and not _ASSERTS.fullmatch(sentence)


def _steps(formula: Formula, applied: list[set[str]]) -> Iterator[Step]:
    """Adds to `applied` the letters that this formula shows to be functions."""
    found = _chains(formula)
    calling = [_side(side, lambda *_: True) for chain in found for side in chain.sides]
    calls = [node for side in calling for node in walk(side) if node.op == "call"]
    applied.append({stem(c.args[0]) for c in calls if c.args[2:] or _is_plain(c.args[1])})
    bare = {name for side in calling for name in bare_names(side)}
    is_call = partial(_is_call, _FUNCTIONS.union(*applied[-NEARBY:]), bare)
    absurd = "contradict" in formula.after[:200] or "absurd" in formula.after[:200]
    for chain in found:
        sides = [_side(side, is_call) for side in chain.sides]
        if chain.fault:
            sides[0] = unread([], chain.fault)._replace(op="refused")
        chained = len(chain.signs) > 1
        doubt = chain.aside or formula.premise or _is_supposed(formula)
        for k, sign in enumerate(chain.signs):
            relation = Relation(sides[k], sign.text, sides[k + 1], sign.file, sign.line)
            latex = tex(chain.sides[k]), tex(chain.sides[k + 1])
            yield Step(relation, latex, chained, absurd or (doubt and not chained))


def steps(formulas: Sequence[Formula]) -> list[Step]:
    """Those of the displays. A formula within a line only tells what a step may rest on."""
    applied: list[set[str]] = []
    links = [list(_steps(formula, applied)) for formula in formulas]
    stated = [[s.relation for s in found if s.relation.sign in (*ORDERS, ":=")] for found in links]
    defined = [[r for r in relations if r.is_definition] for relations in stated]
    result = []
    for k, formula in enumerate(formulas):
        if not formula.displayed:
            continue
        close = [j for j in range(k - CLOSE, k + CLOSE + 1) if 0 <= j < len(formulas) and j != k]
        remarks = [r for j in close for r in (defined if formulas[j].displayed else stated)[j]]
        # A name has its latest definition or, failing that, one that follows the display.
        order = [*(j for j in close[::-1] if j > k), *range(max(k - NEARBY, 0), k)]
        latest = {r.left: r for j in order for r in defined[j][::-1]}
        result += [
            replace(step, definitions=(*latest.values(),), remarks=(*remarks,)) for step in links[k]
        ]
    return result
