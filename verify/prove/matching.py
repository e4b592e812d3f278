"""Guesses the values at which a universal fact speaks of a goal."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from verify.terms.build import unnamed
from verify.terms.sorts import BINDERS, fits
from verify.terms.term import Term, subterms

_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "pow", "le", "lt", "eq", "ne", "var"})
MOST_GUESSES = 40


def _match(pattern: Term, t: Term, names: frozenset[Term], found: dict[Term, Term]) -> bool:
    if pattern in names:
        return fits(t.sort, pattern.sort) and found.setdefault(pattern, t) is t
    if pattern.free.isdisjoint(names):
        return pattern is t
    if (pattern.op, pattern.data, len(pattern.args)) != (t.op, t.data, len(t.args)):
        return False
    first = 1 if pattern.op == "named" else 0  # a label matches by its shown arguments alone
    return all(_match(p, a, names, found) for p, a in zip(pattern.args[first:], t.args[first:]))


@lru_cache(maxsize=5000)
def _parts(t: Term) -> tuple[Term, ...]:
    return tuple(part for part in subterms(t) if part.op not in _ARITHMETIC)


def opened(p: Term) -> tuple[list[Term], Term]:
    """The variables of a universal fact, and what it says of them under its conditions."""
    names: list[Term] = []
    while p.op in ("forall", "implies"):
        names += p.args[:1] if p.op == "forall" else []
        p = p.args[-1]
    return names, p


def guesses(body: Term, names: list[Term], goal: Term) -> Iterator[dict[Term, Term]]:
    """Values for `names` under which parts of `body` become parts of `goal`, larger parts first."""
    wanted = frozenset(names)
    patterns = [t for t in _parts(body) if t.free & wanted][::-1]
    targets = [t for t in _parts(goal) if t.free <= goal.free]

    def extend(found: dict[Term, Term], start: int) -> Iterator[dict[Term, Term]]:
        if len(found) == len(wanted):
            yield found
            return
        for k, pattern in enumerate(patterns[start:], start):
            if not pattern.free & wanted <= found.keys():
                for t in targets:
                    more = dict(found)
                    if _match(pattern, t, wanted, more) and len(more) > len(found):
                        yield from extend(more, k + 1)

    seen: set[tuple[Term, ...]] = set()
    for found in islice(extend({}, 0), 20 * MOST_GUESSES):
        values = tuple(found[name] for name in names)
        if values not in seen and len(seen) < MOST_GUESSES:
            seen.add(values)
            yield found


def matched(pattern: Term, names: list[Term], t: Term) -> dict[Term, Term] | None:
    """Values for the `names` in `pattern` that make it `t`, but for labels and bound names."""
    found: dict[Term, Term] = {}

    def alike(a: Term, b: Term, bound: dict[Term, Term]) -> bool:
        a, b = unnamed(a), unnamed(b)
        if a in bound:
            return bound[a] is b
        if a in names:
            closed = b.free.isdisjoint(bound.values())
            return closed and fits(b.sort, a.sort) and found.setdefault(a, b) is b
        if (a.op, a.data, len(a.args)) != (b.op, b.data, len(b.args)):
            return False
        count = 1 if a.op in BINDERS else len(a.args) - 1 if a.op == "lam" else 0
        inner = bound | dict(zip(a.args[:count], b.args)) if count else bound
        domains = zip(a.args[count:-1], b.args[count:-1])
        return all(alike(*pair, bound) for pair in domains) and (
            not a.args or alike(a.args[-1], b.args[-1], inner)
        )

    return found if alike(pattern, t, {}) else None
