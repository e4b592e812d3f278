"""The grammar of formulas, and what to say when text does not follow it."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from importlib.util import cache_from_source
from typing import Any

from lark import Lark, Tree, UnexpectedToken

from verify.text.names import suggestion
from verify.text.tokens import DECIMAL_COMMA, Piece
from verify.text.unsupported import advice_on_word
from verify.text.words import HOW_TO_DECLARE, QUALITIES, RESERVED

Node = Any  # a Tree whose leaves are Pieces, or a Piece

_GRAMMAR = """
start: FOR? clause ((COMMA | AND | WHERE | FOR | COLON) clause)*
clauses: clause ((COMMA | AND | GIVEN) clause)*
?clause: relation | relation (OR relation)+ -> either
?relation: sum
    | sum (REL sum)+ -> chain
    | sum (REL | IN) sum DOTS sum -> span
    | sum IS? quality+ -> declaration
    | quality+ -> qualities
    | sum IS? IN sum -> membership
    | sum TILDE sum -> law
    | sum MINIMIZES sum (OVER sum)? -> minimiser
?quality: WORD | CONSTANT sum WORD -> graded
?sum: SIGN* product (SIGN+ product)*
?product: power (TIMES signed)*
?signed: power | SIGN signed
?power: postfix | postfix POWER signed
?postfix: atom | atom BANG -> factorial | ROOT postfix -> root
?atom: NUMBER | NAME | closed
    | closed LSQB clauses RSQB -> entry
    | LANGLE sum COMMA sum RANGLE -> angles
    | LBAR sum RBAR ORDER? -> bars
?closed: NAME (LPAR clauses RPAR | LSQB clauses RSQB) -> call
    | PREFIX NAME LPAR clauses RPAR -> prefixed
    | (LPAR | LSQB) clauses (RPAR | RSQB) -> group
%declare NUMBER NAME WORD CONSTANT PREFIX REL SIGN TIMES POWER BANG ROOT DOTS ORDER
%declare LPAR RPAR LSQB RSQB LBAR RBAR LANGLE RANGLE
%declare COMMA AND OR IN IS WHERE FOR COLON GIVEN TILDE MINIMIZES OVER
"""
RELATIONS = frozenset(
    {"chain", "span", "declaration", "qualities", "membership", "law", "minimiser", "either"}
)
BRACKET_ADVICE = "`[` is out of place: group with ( ), round with floor(x), or write x[k] or E[X]"
_ADVICE = {
    "$END": "the formula stops short: complete it",
    "BANG": "`!` is out of place: write n! or factorial(n), and (n!)! to repeat it",
    "LSQB": BRACKET_ADVICE,
    "WORD": f"this word is reserved and out of place: {HOW_TO_DECLARE}",
    "REL": "a relation is out of place: write one of <=, <, >=, >, == and != between two sides",
}


@cache
def _parser() -> Lark:
    """Its tables are kept beside the bytecode, if that folder can be written. They are a pickle,
    so Lark's own choice, the shared temporary folder, would not be safe."""
    return Lark(_GRAMMAR, parser="lalr", cache=f"{cache_from_source(__file__)}.tables")


def _advice(piece: Piece, before: Sequence[Piece], expected: Collection[str]) -> str:
    if piece.splits_digits:
        return DECIMAL_COMMA
    if before[-2:] == ["independent", "of"]:
        return "this is unsupported: write `X, Y independent`, or `E[X(k) | past] = …`"
    if "PREFIX" in (p.type for p in before[-2:]):
        return "a gradient is that of one function at a point: write grad f(x) + grad h(x)"
    if before and before[-1].type == "WORD" and piece.type == "NAME":
        hint = suggestion(piece, [*RESERVED, *QUALITIES])
        return advice_on_word(piece) or f"`{piece}` is not understood{hint}: {HOW_TO_DECLARE}"
    if "IN" in (p.type for p in before[-3:]) and piece.type != "REL":
        return f"this set is not read: write `x in [0, 1)`, or {HOW_TO_DECLARE}"
    wanted = "a number, a name or `(`" if "NUMBER" in expected else "an operator"
    shown = f"`{piece}`" if piece.isprintable() else ascii(str(piece))
    return _ADVICE.get(piece.type, f"{shown} is not understood here: write {wanted}")


def parse(text: str, pieces: Sequence[Piece]) -> list[tuple[str, Node]]:
    """Each clause, after what joins it to the one before: a comma, `and`, `;`, `where`, `with`,
    `for` or `for all`. A `for` that was typed first is moved behind what it governs."""
    parser = _parser().parse_interactive("")
    for k, piece in enumerate([*pieces, Piece.of("$END", "", text, len(text))]):
        try:
            tree: Node = parser.feed_token(piece)
        except UnexpectedToken as error:
            piece.refuse(_advice(piece, pieces[:k], error.expected))
    parts: list[Node] = tree.children if len(tree.children) % 2 == 0 else [";", *tree.children]
    clauses = [(str(joint), clause) for joint, clause in zip(parts[::2], parts[1::2])]
    colons = [k for k, (joint, _) in enumerate(clauses) if joint == ":"]
    if leads := parts[0] != ";":
        start = colons.pop(0) if colons else len(clauses) - 1
        if not start:
            parts[0].refuse("nothing is said to hold: write `a(k) >= 0 for all k`")
    for k in colons:
        parts[2 * k].refuse("a colon is out of place: write `for all k: …`, or join with `and`")
    if not leads:
        return clauses
    end = next((k for k in range(start + 1, len(clauses)) if clauses[k][0] in (";", "where")), None)
    rest = [] if end is None else clauses[end:]
    return [(";", clauses[start][1]), *clauses[start + 1 : end], *clauses[:start], *rest]


def rule(node: Node) -> str:
    """The rule that made a tree, or the type of a token."""
    return str(node.data if isinstance(node, Tree) else node.type)


def first(node: Node) -> Piece:
    while not isinstance(node, Piece):
        node = node.children[0]
    return node


def ungrouped(node: Node) -> Node:
    """Without the round brackets about it."""
    while rule(node) == "group" and node.children[::2] == ["(", ")"]:
        if node.children[1].children[1:]:
            break
        node = node.children[1].children[0]
    return node


def arguments(call: Node) -> list[Node]:
    return list(call.children[-2].children[::2])


def nodes(root: Node) -> Iterator[Node]:
    """A tree and all that is in it. It does not recurse, as a tree may be too deep to read."""
    stack = [root]
    while stack:
        yield (node := stack.pop())
        stack += [] if isinstance(node, Piece) else node.children[::-1]


def indexed(name: Piece, index: Piece) -> Node:
    """The tree of `name(index)`."""
    opener, closer = (
        Piece.of(*pair, name.source, name.at) for pair in (("LPAR", "("), ("RPAR", ")"))
    )
    return Tree("call", [name, opener, Tree("clauses", [index]), closer])
