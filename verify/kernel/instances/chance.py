"""Hypotheses about randomness, read from the terms of an instance that is built of draws. Two
quantities are independent if they read different places in the table of draws."""

from collections.abc import Iterator

from verify.numeric.arrays import TooLarge
from verify.numeric.draws import Draws
from verify.terms import properties as has
from verify.terms.chance import Omega, body_of, is_random, law_in, outcome, surely
from verify.terms.defined import conditions
from verify.terms.draws import is_well_founded, named_law, random_recursion
from verify.terms.sequences import for_each, rule_in
from verify.terms.term import Term, fresh, replace, substitute, term

EARLY = 6  # indices that are taken one by one, before all the later ones are taken at once


def ordinary(p: Term, draws: Draws) -> Iterator[Term]:
    """Statements with no table of draws, which together give `p`."""
    if rule := rule_in(p):
        first = draws.whole(rule.first)
        last, later = None if rule.last is None else draws.whole(rule.last), first + EARLY
        for j in range(first, later if last is None else min(later, last + 1)):
            yield from ordinary(substitute(rule.condition, {rule.k: term(j)}), draws)
        if last is None or last >= later:
            k = fresh(rule.k, p, *draws.symbols, *draws.least)
            onward = Draws(draws.definitions, {**draws.least, k: later})
            for q in ordinary(substitute(rule.condition, {rule.k: k}), onward):
                yield for_each(k, later, last, q) if k in q.free else q
    elif p.op == "holds" and Omega in p.args:
        yield from _property(p, draws)
    elif p.op == "forall" and p.args[:2] == (outcome, Omega) and _is_definition(p.args[2], draws):
        yield from (draws(surely(need)) for need in conditions(draws(p.args[2])))
    elif Omega in draws(p).free:
        raise TooLarge
    else:
        yield draws(p)


def _is_definition(p: Term, draws: Draws) -> bool:
    """Whether the sides of an equation are one term, once a recursion on the left takes a step."""
    a, b = map(draws, p.args) if p.op == "eq" else (p, None)
    if random_recursion(a, draws.definitions) and is_well_founded(draws.definitions):
        a = draws(draws.definitions[a.args[0]](*a.args[1:]))
    return a is b


def _property(p: Term, draws: Draws) -> list[Term]:
    body, other = draws(body_of(p.args[0])), p.args[1]
    if p.data == has.INDEPENDENT and draws.unseen(body, other) == draws.reads(body):
        return []
    if p.data == has.DETERMINED:
        adapted = draws.is_adapted(body, other) and is_well_founded(draws.definitions)
        if adapted or draws.is_determined(body, other):
            return []
    if p.data == has.ONE_LAW:  # the same function of one draw from the same law
        twin = draws(body_of(other))
        ours, theirs = draws.reads(body), draws.reads(twin)
        alike = len(ours) < 2 and [d.args[1] for d in ours] == [d.args[1] for d in theirs]
        if alike and replace(body, dict(zip(ours, theirs))) is twin:
            return []
    if (law := law_in(p)) and body.op == "draw" and not any(map(is_random, law[2])):
        parameters = list(map(draws, law[2]))
        if body.args[1] is named_law(law[1], *parameters):
            return has.LAWS[law[1]].needs(*parameters)
    raise TooLarge
