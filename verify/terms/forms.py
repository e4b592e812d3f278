"""Builders that can also recognise what they build, so that the two cannot drift apart.

    @form("vector", "real")
    def is_short(x, r):
        return norm(x) <= r

`is_short(u, 1)` builds the term, and `is_short.read(p)` gives `(u, 1)` back, or None. The kernel
reads hypotheses on classes of functions in this way, so a match must be exact.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from verify.terms.build import holds, unnamed
from verify.terms.sorts import BINDERS, fits
from verify.terms.term import Like, Term, fresh, skeleton, term, variable

Arguments = tuple[Term, ...]


class Form:
    """`build` must give the same shape of term whatever its arguments, which have these sorts."""

    def __init__(self, build: Callable[..., Term], sorts: Iterable[str]) -> None:
        self.build, self.__doc__ = build, build.__doc__
        self.holes = [
            holds(f"hole {k}") if sort == "prop" else variable(f"hole {k}", sort)
            for k, sort in enumerate(sorts)
        ]

    def __call__(self, *arguments: Like) -> Term:
        return self.build(*map(term, arguments))

    @cached_property
    def _template(self) -> Term:
        return self.build(*self.holes)

    def read(self, t: Term) -> Arguments | None:
        """The arguments from which `t` is built, whatever its bound variables are called."""
        found: dict[Term, Term] = {}
        if self._matches(self._template, t, {}, found) and len(found) == len(self.holes):
            return tuple(found[hole] for hole in self.holes)
        return None

    def among(self, terms: Iterable[Term]) -> list[Arguments]:
        """The arguments of each of `terms` that has this form."""
        return [found for t in terms if (found := self.read(t)) is not None]

    def _matches(
        self, pattern: Term, t: Term, bound: dict[Term, Term], found: dict[Term, Term]
    ) -> bool:
        if pattern in self.holes:
            closed = t.free.isdisjoint(bound.values()) and fits(t.sort, pattern.sort)
            return closed and skeleton(found.setdefault(pattern, t)) == skeleton(t)
        if pattern in bound:
            return bound[pattern] is t
        if pattern.op == "neg" and t.op == "num":  # the negative of a number is a number
            return self._matches(pattern.args[0], -t, bound, found)
        if (pattern.op, pattern.data, len(pattern.args)) != (t.op, t.data, len(t.args)):
            return False
        binds = len(t.args) - 1 if t.op == "lam" else int(t.op in BINDERS)
        names = list(zip(pattern.args[:binds], t.args[:binds]))
        if any(old.sort != new.sort or new in bound.values() for old, new in names):
            return False
        pairs = zip(pattern.args[binds:], t.args[binds:])
        return all(self._matches(p, arg, bound | dict(names), found) for p, arg in pairs)


def form(*sorts: str) -> Callable[[Callable[..., Term]], Form]:
    return lambda build: Form(build, sorts)


def apart(names: str, sort: str, *avoid: Term) -> list[Term]:
    """Variables to bind around the terms `avoid`, which they do not capture."""
    return [fresh(variable(name, sort), *avoid) for name in names.split()]


def meant(*roots: Term) -> Iterator[Term]:
    """Every distinct subterm that has a part in the meaning: not those that labels only show."""
    seen, stack = set(), list(roots)
    while stack:
        if (t := stack.pop()) not in seen:
            seen.add(t)
            yield t
            stack += [unnamed(t)] if t.op == "named" else t.args
