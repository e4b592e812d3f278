"""A sequence that is defined by a recursion obeys it, at every index."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from verify.kernel.algebra import ratio
from verify.terms.build import Every, eq, forall, implies
from verify.terms.sequences import is_recursive
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, skeleton


def _reads(t: Term, definitions: Mapping[Term, Term]) -> Iterator[tuple[Term, Term | None]]:
    """Each recursive sequence that `t` reads, with the latest index; None if that is not known."""
    if t.op == "apply" and is_recursive(definitions.get(t.args[0], t)):
        yield t.args[0], t.args[1]
        yield from _reads(t.args[1], definitions)
    elif t.op == "var" and is_recursive(definitions.get(t, t)):
        yield t, None
    elif t.op == "var" and t in definitions:
        yield from ((a, None) for a, _ in _reads(definitions[t], definitions))
    elif t.op in BINDERS and t.args[1].op == "range":
        x, span, body = t.args
        yield from _reads(span, definitions)
        for a, index in _reads(body, definitions):
            fixed = index is not None and x not in index.free
            yield a, span.args[1] if index is x else index if fixed else None
    else:
        hidden = t.op in (*BINDERS, "lam")
        for arg in t.args:
            yield from ((a, None if hidden else index) for a, index in _reads(arg, definitions))


def _is_well_founded(definitions: Mapping[Term, Term]) -> bool:
    """Whether each term of each sequence is computed from terms that come before it."""
    same_index: dict[Term, set[Term]] = {}
    for a, meaning in definitions.items():
        if is_recursive(meaning):
            k, body = meaning.args
            for b, index in _reads(body.args[0], definitions):
                back = None if index is None else ratio(k - index).constant
                if back is None or back < 0:
                    return False
                same_index.setdefault(a, set()).update([b] * (back == 0))
    try:
        TopologicalSorter(same_index).prepare()
    except CycleError:
        return False
    return True


def follows_recursion(p: Term, definitions: Mapping[Term, Term]) -> bool:
    """Whether `p` is just the rule by which the instance defines one of its sequences."""
    for a in p.free:
        if is_recursive(meaning := definitions.get(a, a)):
            k, body = meaning.args
            early, _, step = body.args[0].args
            rule = forall(k, Every("int"), implies(k >= early.args[1], eq(a(k), step)))
            if early is (k < early.args[1]) and skeleton(rule) == skeleton(p):
                return _is_well_founded(definitions)
    return False
