"""The probability space on which instances build their random variables.

An outcome of `DRAWS` is a table of independent uniform numbers, with one row for each *stream* and
one column for each integer. A `draw` turns one of them into a value of some law. So draws at
different places are independent, and a sequence of them goes on for ever.
"""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from verify.terms.build import node
from verify.terms.chance import Omega, is_random, outcome
from verify.terms.forms import meant
from verify.terms.sequences import is_recursive, offset
from verify.terms.sorts import BINDERS
from verify.terms.term import Like, Term, term

DRAWS = Term("draws")


def is_drawn(definitions: Mapping[Term, Term]) -> bool:
    return definitions.get(Omega) is DRAWS


def draw(table: Term, law: Term, stream: Like, index: Like = 0) -> Term:
    return node("draw", table, law, stream, index)


def named_law(name: str, *parameters: Like) -> Term:
    """`name` is a key of `properties.LAWS`."""
    return Term("named_law", tuple(map(term, parameters)), name)


def random_recursion(
    t: Term, definitions: Mapping[Term, Term]
) -> tuple[Term, int, list[Term]] | None:
    """If `t` is a term of a recursion that starts from fixed values: the index of its step, the
    first index at which that is taken, and the random terms through which alone it is random."""
    meaning = definitions.get(t.args[0], t) if t.op == "apply" and t.args[2:] == (outcome,) else t
    if meaning.op != "lam" or not is_recursive(meaning) or meaning.args[1:-1] != (outcome,):
        return None
    k, (test, early, step) = meaning.args[0], meaning.args[-1].args[0].args
    if test.op != "lt" or test.args[0] is not k or test.args[1].op != "num" or is_random(early):
        return None
    calls, unread = [], [step]
    while unread:
        if (u := unread.pop()).op == "apply" and u.args[-1] is outcome:
            calls.append(u)
            unread += u.args[1:-1]
        elif is_random(u) and (u is outcome or u.op in (*BINDERS, "lam")):
            return None
        elif is_random(u):
            unread += u.args[:1] if u.op == "named" else u.args
    return k, int(test.args[1].data), calls


def is_well_founded(definitions: Mapping[Term, Term]) -> bool:
    """Whether each term of each random recursion is computed from terms that come before it."""
    functions = [x for x, meaning in definitions.items() if meaning.op == "lam"]
    found = {x: r for x in functions if (r := random_recursion(x(0, outcome), definitions))}
    if any(not t.free.isdisjoint(found) for x, t in definitions.items() if x not in found):
        return False
    same_index = TopologicalSorter[Term]()
    for x, (k, _, calls) in found.items():
        reads = [t for t in meant(definitions[x]) if t.op == "apply" and t.args[0] in found]
        ahead = {t: offset(t.args[1], k) if t in calls else None for t in reads}
        if Omega in definitions[x].free or any(d is None or d > 0 for d in ahead.values()):
            return False
        same_index.add(x, *(t.args[0] for t, d in ahead.items() if d == 0))
    try:
        same_index.prepare()
    except CycleError:
        return False
    return True
