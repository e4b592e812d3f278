"""Which terms of its sequences a formula reads: the earliest, and the latest random ones."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

from verify.terms import chance
from verify.terms.build import ends, total, unnamed
from verify.terms.sequences import rule_in
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, term
from verify.text.names import spelt
from verify.text.scope import Scope

Position = tuple[Term | None, int]  # an index, as a term plus a number
Reach = dict[Term | None, int]  # for each such term, the extreme number


class Unclear(Exception):
    """The form of an index does not say which term comes last."""


def position(index: Term) -> Position:
    parts = index.args if index.op == "add" else (index,)
    rest = [part for part in parts if part.op != "num"]
    return total(rest) if rest else None, int(sum(p.data for p in parts if p.op == "num"))


def index_at(base: Term | None, shift: int) -> Term:
    if base is None or not shift:
        return term(shift) if base is None else base
    return total([*(base.args if base.op == "add" else [base]), shift])


def _merged(pick: Callable[[int, int], int], positions: Iterable[Position]) -> Reach:
    found: Reach = {}
    for base, shift in positions:
        found[base] = pick(shift, found.get(base, shift))
    return found


def is_term(scope: Scope, t: Term) -> bool:
    """Whether `t` is a term of a declared sequence."""
    return t.op == "apply" and scope.kind(spelt(t.args[0].name)).sequence


def earliest(of_sequence: Callable[[Term], bool], root: Term) -> Reach:
    """The least indices at which `root` reads sequences, where its form shows them."""

    def positions(t: Term) -> Iterator[Position]:
        if of_sequence(t):
            yield position(t.args[1])
        if t.op in BINDERS and t.args[0].sort == "int":
            index, body = t.args[0], t.args[2]
            found = rule_in(t) if t.op == "forall" else None
            low = found.first if found else None if t.op == "forall" else ends(t.args[1])[0]
            for base, shift in reach(body).items():
                if base is index and low is not None:
                    yield position(low)[0], position(low)[1] + shift
                elif base is None or index not in base.free:
                    yield base, shift
        elif t.op != "past":
            for arg in t.args[:1] if t.op == "named" else t.args:
                yield from reach(arg).items()

    @cache
    def reach(t: Term) -> Reach:
        return _merged(min, positions(t))

    return reach(root)


def latest(scope: Scope, *roots: Term) -> Reach:
    """The greatest indices of the declared random sequences on which the `roots` depend."""

    def positions(t: Term) -> Iterator[Position]:
        if t.op == "apply" and t.args[-1] is chance.outcome:
            key = spelt(t.args[0].name)
            computed = scope.inferred.computed.get(key)
            if key in scope.inferred.derived:
                raise Unclear
            if is_term(scope, t) and (lag := computed.lag if computed else 0) is not None:
                yield position(t.args[1])[0], position(t.args[1])[1] + lag
        elif t.op == "given" and (known := unnamed(t.args[2])).op == "past":
            yield position(known.args[0])[0], position(known.args[0])[1] - 1
        elif t.op == "given":
            yield from reach(chance.body_of(t.args[2])).items()
        elif t.op in BINDERS:
            for base, shift in reach(t.args[2]).items():
                if base is t.args[0] and t.args[1].op == "range":
                    last = position(t.args[1].args[1])
                    yield last[0], last[1] + shift
                elif base is not None and t.args[0] in base.free:
                    raise Unclear
                else:
                    yield base, shift
        else:
            for arg in t.args[:1] if t.op == "named" else t.args:
                yield from reach(arg).items()

    @cache
    def reach(t: Term) -> Reach:
        return _merged(max, positions(t)) if chance.is_random(t) else {}

    return _merged(max, (pair for root in roots for pair in reach(root).items()))
