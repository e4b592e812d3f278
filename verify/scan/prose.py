"""What the words around a display say of it. They never make a step hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from verify.scan.document import Formula
from verify.scan.relation import Relation
from verify.text.latex.layout import Group, Unread, layout
from verify.text.latex.lexer import Token, source_of, tokenize
from verify.text.latex.parser import parse
from verify.text.latex.symbols import ORDERS
from verify.text.latex.tree import NAMES, Node, stem, walk

SHORT = 80  # tokens of a formula that gives a range

_SUPPOSES = re.compile(
    r"\b(assum\w*|suppos\w*|if|iff|unless|whenever|provided|such that|satisf\w*|solv\w*"
    r"|solutions?|roots?|let|set|setting|defin\w*|denote\w*|choos\w*|condition|requir\w*|need|want"
    r"|suffic\w*|constraints?|equivalent\w*|when|fixed point|update|not|never|false|wrong)\b",
    re.IGNORECASE,
)
_ASSERTS = re.compile(  # as in "If we expand the square, we get"
    r"(?!.*\b(?:solv|zero|root|optimal))(?s:.*)"
    r"\b(we (have|get|obtain|find|see)|yields|gives|then|hence|thus|therefore|follows|identity"
    r"|shows|implies)( that)?\W*",
    re.IGNORECASE,
)
_CROSS_TERM = re.compile(
    r"orthogon|perpendic|pythag|independ|uncorrel|unbiased|zero.mean|mean.zero|martingale|obtuse"
    r"|acute|angle|project|monoton|disjoint|cross.term|inner product",
    re.IGNORECASE,
)
_CHOOSES = re.compile(
    r"cho[oi]|optim|m(in|ax)imi|\b(set|tak|pick|put|best|plug|tun|select)|balanc|substit",
    re.IGNORECASE,
)
_FOR_ALL = re.compile(
    r"\bfor\s+((all|any|every|each|two|reals?|positive|non-?negative|vectors?|numbers?|scalars?)"
    r"\s+)*\$",
    re.IGNORECASE,
)
_RESTRICTS = re.compile(
    r"small|large|enough|close|near|integer|some|unit|bounded|with\b|where|satisf|such|at most"
    r"|at least|less|greater|between|\bin\b|\bof\b(?!.*ineq)|under|lemma|assum",
    re.IGNORECASE,
)
_FOR_ALL_IN_DISPLAY = re.compile(r"\\forall|\\(?:text|mbox)\w*\{\s*for (?:all|any|every)?\s*\}")


@dataclass(frozen=True)
class Range:
    """The names of a "for all", and their bounds."""

    names: frozenset[Node]
    bounds: tuple[Relation, ...]


def _sentence_before(formula: Formula) -> str:
    return re.split(r"[.!?]\s", formula.before.rstrip(". "))[-1]


def _sentence_after(formula: Formula) -> str:
    """What is left of the sentence that the display is in."""
    if source_of(formula.tokens[-3:]).endswith(".") or formula.after.lstrip(". ")[:1].isupper():
        return ""
    return re.split(r"[.!?](?:\s|$)", formula.after.lstrip(". "))[0]


def is_supposed(formula: Formula) -> bool:
    """Whether the display may be assumed, or be there to be solved."""
    sentence = _sentence_before(formula)
    return formula.premise or bool(_SUPPOSES.search(sentence) and not _ASSERTS.fullmatch(sentence))


def is_absurd(formula: Formula) -> bool:
    return "contradict" in formula.after[:200] or "absurd" in formula.after[:200]


def may_drop_cross_term(formula: Formula) -> bool:
    return bool(_CROSS_TERM.search(formula.before + source_of(formula.tokens) + formula.after))


def may_choose_a_letter(formula: Formula) -> bool:
    return bool(_CHOOSES.search(formula.before + source_of(formula.tokens) + formula.after))


def _listed(node: Node) -> tuple[Node, ...]:
    return node.args if node.op == "list" else (node,)


def _bounds(name: Node, sign: str, other: Node) -> Iterator[tuple[Node, str, Node]]:
    if sign in ORDERS:
        yield name, sign, other
    elif sign == r"\in" and other.op == "group" and other.text != "{}":
        if len(ends := _listed(other.args[0])) != 2:
            raise Unread("it is no interval")
        yield ends[0], "<" if other.text[0] == "(" else r"\le", name
        if ends[1].text != r"\infty":
            yield name, "<" if other.text[1] == ")" else r"\le", ends[1]
    elif (sign, stem(other)) != (r"\in", r"\mathbb{R}"):
        raise Unread("it is no range")


def range_in(tokens: Sequence[Token]) -> Range | None:
    """Of a formula such as `a, b`, `0 < p, q ≤ 1` or `x ∈ [0, 1)`."""
    if not 0 < len(tokens) <= SHORT:
        return None
    try:
        items = layout(tokens)
        items = items[:-1] if items and items[-1].text in (".", ",") else items
        tree = parse([Group(Token("{"), (*items,), "}")], lambda *_: True)
        sides = tree.args if tree.op == "relation" else (tree,)
        bounds = [
            Relation(*bound, tokens[0].file, tokens[0].line)
            for sign, (left, right) in zip(tree.text.split(), pairwise(sides))
            for a, b in product(_listed(left), _listed(right))
            for bound in _bounds(a, sign, b)
        ]
    except Unread:
        return None
    middles = sides[1:-1]  # `a > 0, b > 0` is not `a > (0, b) > 0`
    if any(n.op == "unread" for n in walk(tree)) or any(
        item.op not in NAMES for side in middles if side.op == "list" for item in side.args
    ):
        return None
    names = (name for side in sides for name in _listed(side) if name.op in NAMES)
    return Range(frozenset(names), (*bounds,))


def for_all(formulas: Sequence[Formula], k: int) -> Range | None:
    """For what display `k` is asserted, if its sentence says "for all" and adds nothing unread."""
    before, after = _sentence_before(formulas[k]), _sentence_after(formulas[k])
    display, *tails = _FOR_ALL_IN_DISPLAY.split(source_of(formulas[k].tokens))
    words = f"{before} {after}"
    if not (tails or _FOR_ALL.search(words)) or _RESTRICTS.search(words) or r"\text" in display:
        return None
    first, last = max(k - before.count("$"), 0), k + after.count("$")
    inline = [*formulas[first:k], *formulas[k + 1 : last + 1]]
    place = formulas[k].tokens[-1]
    parts = [[place.saying(t.text) for t in tokenize(tail)] for tail in tails]
    ranges = [range_in(tokens) for tokens in (*parts, *(f.tokens for f in inline))]
    if None in ranges:
        return None
    names = frozenset(name for r in ranges if r for name in r.names)
    return Range(names, tuple(bound for r in ranges if r for bound in r.bounds))
