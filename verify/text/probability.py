"""Reads means, variances and chances, plain or conditional, and what makes things independent."""

from collections.abc import Iterator, Sequence

from verify.terms import build, chance
from verify.terms.claim import Hypothesis, stated
from verify.terms.forms import apart
from verify.terms.sequences import for_each
from verify.terms.term import Term
from verify.text import conditions
from verify.text.grammar import RELATIONS, Node, arguments, first, rule
from verify.text.indices import Unclear, index_at, latest
from verify.text.names import spelt
from verify.text.randomness import whole_past
from verify.text.reader import at
from verify.text.relations import Link, noun, related
from verify.text.scope import Scope
from verify.text.tokens import Piece

_MEANINGS = {
    "E": (chance.mean, chance.mean_given),
    "Var": (chance.variance, chance.variance_given),
    **dict.fromkeys(("P", "Pr"), (chance.probability, chance.probability_given)),
}
CALLS = tuple(_MEANINGS)


def event(scope: Scope, name: Piece, parts: Sequence[Node]) -> Term:
    """The clauses in the bracket of `name`, with the joints between them."""
    if not all(rule(part) in (*RELATIONS, "group") for part in parts[::2]):
        name.refuse(f"write {name}[X > t], or {name}*(…) for a product")
    defining, scope.defining = scope.defining, False
    try:
        found = conditions.conjunction(scope, parts[::2], parts[1::2]).meaning
    finally:
        scope.defining = defining
    logic = [found]
    while logic:
        p = logic.pop()
        logic += p.args if p.op in ("and", "or") else ()
        if p.op in ("forall", "holds") or (p.op == "eq" and noun(p.args[0]) == "matrix"):
            name.refuse("this event is unsupported: compare numbers, such as min(x) or norm(x)")
    return found


def _time(scope: Scope, place: Piece, body: Term) -> Term:
    """The latest index on which `body` depends."""
    try:
        reach = latest(scope, body)
    except Unclear:
        reach = {}
    if len(reach) == 2 and None in reach and reach[None] <= max(*reach.values(), 0):
        reach = {base: shift for base, shift in reach.items() if base is not None or shift > 0}
    if len(reach) != 1:
        place.refuse("it is unclear which past this is: write past(k) for all before the index k")
    return index_at(*reach.popitem())


def _known(scope: Scope, given: Sequence[Node], body: Term) -> Term:
    head = first(given[0])
    if head == "past" and "past" not in scope.declared.kinds and not given[1:]:
        if rule(given[0]) == "NAME":
            return whole_past(scope, _time(scope, head, body))
        if rule(given[0]) == "call" and len(arguments(given[0])) == 1:
            return whole_past(scope, scope.whole(arguments(given[0])[0]))
    if any(rule(part) in RELATIONS for part in given):
        head.refuse("conditioning on an event is unsupported: write P[A and B]/P[B]")
    if head[0] in "FHℱ" and spelt(head) not in scope.declared.kinds:
        head.refuse("a filtration is unsupported: write E[X(k) | past]")
    values = [scope.value(part) for part in given[::2]]
    if not all(map(chance.is_random, values)):
        head.refuse("this is not random: write E[X(k) | past], or E[X | Y] with `Y random`")
    if values[1:]:
        head.refuse("conditioning on a list is unsupported: write E[X(k) | past], or E[X | Y]")
    return chance.quantity(values[0])


def averaged(scope: Scope, name: Piece, inside: Node) -> Term:
    """One of `CALLS`."""
    parts = inside.children
    bar = next((k for k in range(1, len(parts), 2) if parts[k] == "|"), len(parts))
    if name in ("P", "Pr"):
        body = event(scope, name, parts[:bar])
    elif bar == 1 and rule(parts[0]) not in RELATIONS:
        body = scope.value(parts[0])
    else:
        name.refuse(f"write E[X], Var[X] or P[X > t], or {name}*(…) for a product")
    starts = chance.Omega in body.free and any(
        spelt(x.name) in scope.inferred.computed for x in body.free
    )
    if not (chance.is_random(body) or starts):
        name.refuse(f"nothing here is random: declare `X random`, or write {name}*(…)")
    if name == "Var" and noun(body) != "number":
        name.refuse(f"the variance of a {noun(body)} has two meanings: write E[norm(X - E[X])^2]")
    plain, conditional = _MEANINGS[name]
    if parts[bar:]:
        return at(name, conditional, body, _known(scope, parts[bar + 1 :], body))
    return at(name, plain, body)


def independence(scope: Scope, names: Sequence[Piece], iid: bool) -> tuple[str, Hypothesis]:
    """All the variables, and all the terms of the sequences, are mutually independent."""
    keys = list(dict.fromkeys(map(scope.use, names)))
    if iid and len({scope.kind(key).values for key in keys}) > 1:
        names[0].refuse("these cannot have the same law: check the declarations")
    symbols = [scope.symbol(key) for key in keys]
    plain = [x(chance.outcome) for x, key in zip(symbols, keys) if not scope.kind(key).sequence]
    sequences = [x for x, key in zip(symbols, keys) if scope.kind(key).sequence]
    if len(plain) == len(keys) == 1:
        names[0].refuse("one variable is not independent: write `X, Y independent`")
    (k,) = apart("k", "int", *symbols)
    terms = [X(k, chance.outcome) for X in sequences]
    parts = [
        chance.is_independent(X, chance.past(0, [], plain[:j])) for j, X in enumerate(plain) if j
    ]
    for j, X in enumerate(terms):
        before = chance.past(k, sequences, [*plain, *terms[:j]])
        parts.append(for_each(k, 0, None, chance.is_independent(X, before)))
    if iid:
        model = plain[0] if plain else sequences[0](0, chance.outcome)
        parts += [chance.have_one_law(X, model) for X in plain[1:]]
        parts += [for_each(k, 0, None, chance.have_one_law(X, model)) for X in terms]
    listed = ", ".join(x.name for x in symbols)
    subject = f"The terms of {listed}" if sequences else listed
    words = f"{subject} are independent{' and identically distributed' * iid}."
    return f"{listed} {'iid' if iid else 'independent'}", stated(words, *parts)


def martingale(scope: Scope, name: Piece, words: Sequence[str], k: Term) -> Iterator[Link]:
    """What these words say of the sequence at the index k."""
    signs = {"martingale": "==", "supermartingale": "<=", "submartingale": ">="}
    for sign in (signs[word] for word in words if word in signs):
        time, now = (k, build.ZERO) if "differences" in words else (k + 1, scope.term(name, k))
        mean = chance.mean_given(scope.term(name, time), whole_past(scope, time))
        yield at(name, related, mean, sign, now, scope)
