"""The hint for a prover: a quantity, in the index k, that does not increase."""

from verify.terms import build, chance
from verify.terms.term import Term
from verify.text.clauses import free_names
from verify.text.grammar import first, parse
from verify.text.names import spelt, suggestion
from verify.text.notation import plain
from verify.text.reader import CONSTANTS
from verify.text.scope import Scope
from verify.text.tokens import Piece, tokens


def read_potential(scope: Scope, text: str) -> Term:
    """As a `lam` of the index, which is `k` or else the one name that the statement lacks."""
    sequences = [f"{scope.typed[key]} sequence" for key in scope.used if scope.kind(key).sequence]
    text = plain([text, *sequences])[0]
    (_, tree), *rest = parse(text, tokens(text))
    for _, extra in rest:
        first(extra).refuse("a potential is one formula: remove what follows it")
    names = free_names(tree)
    special = (*CONSTANTS, "e", "inf", "I", "T", "past", "fro")
    new = [name for key, name in names.items() if key not in scope.used and key not in special]
    index = names.get("k") or (new[-1] if new else Piece.of("NAME", "k", text, 0))
    for name in new:
        if spelt(name) != spelt(index):
            hint = suggestion(name, scope.used)
            name.refuse(f"the potential has `{name}`, which the claim lacks{hint}: use its names")
    known = set(scope.definitions), set(scope.used), scope.size
    with scope.binding(index) as k:
        body = scope.number(tree)
    if known != (set(scope.definitions), set(scope.used), scope.size):
        first(tree).refuse("the potential has a notion that the claim lacks: use only its terms")
    if chance.is_random(body):
        first(tree).refuse("a potential is not random: write E[…] about it")
    return build.lam(k, body)
