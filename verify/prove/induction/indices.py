"""The parts of a term that have an index: terms of sequences, and sums, products and maxima."""

from collections.abc import Iterator
from functools import lru_cache

from verify.kernel.algebra import normal, ratio
from verify.terms.build import ZERO, dot, unnamed
from verify.terms.defined import conditions
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, substitute, term

RANGED = ("sum", "prod", "sup")


@lru_cache(maxsize=20_000)
def reindexed(t: Term) -> Term:
    """`t` with one spelling for each index, such as k for (k - 1) + 1."""
    if t.sort == "int" and t.op in ("add", "neg") and not conditions(t):
        offset = substitute(t, {x: term(0) for x in t.free if x.sort == "int"})
        if (c := ratio(offset).constant) is not None and all(x.sort == "int" for x in t.free):
            rest = normal(t - c)
            return term(c) if rest is ZERO else rest + c if c else rest
    return Term(t.op, tuple(map(reindexed, t.args)), t.data) if t.args else t


def squared_vector(t: Term) -> Term | None:
    """The v of ‖v‖²."""
    root = unnamed(t.args[0]) if t.op == "pow" and t.args[1] is term(2) else t
    if root is t or root.op != "sqrt" or root.args[0].op != "dot":
        return None
    u, v = root.args[0].args
    return u if u is v else None


@lru_cache(maxsize=20_000)
def _without_roots(t: Term) -> Term:
    if (v := squared_vector(t)) is not None:
        t = dot(v, v)
    return Term(t.op, tuple(map(_without_roots, t.args)), t.data) if t.args else t


def tidy(t: Term) -> Term:
    """`t` with one spelling for each index, and for a squared norm."""
    return reindexed(_without_roots(t))


def at(t: Term, index: Term, value: Term | int) -> Term:
    return tidy(substitute(t, {index: term(value)}))


def moved_to(t: Term, index: Term, value: Term | int) -> Term:
    """As `at`, but squared norms stay as they were typed."""
    return reindexed(substitute(t, {index: term(value)}))


def distance(a: Term, b: Term) -> int | None:
    """b - a, if that is a number."""
    found = ratio(b - a).constant
    return None if found is None else int(found)


def is_read(t: Term) -> bool:
    return t.op == "apply" and [arg.sort for arg in t.args[1:]] == ["int"]


def is_ranged(t: Term) -> bool:
    return t.op in RANGED and t.args[1].op == "range"


def position(t: Term) -> Term:
    """The index of a sequence's term, or the last one of a range."""
    return t.args[1] if t.op == "apply" else t.args[1].args[1]


def previous(t: Term) -> Term:
    """The same part, with a position that is one less."""
    index = tidy(position(t) - 1)
    if t.op == "apply":
        return t.args[0](index)
    return Term(t.op, (t.args[0], Term("range", (t.args[1].args[0], index)), t.args[2]))


def _outermost(t: Term) -> Iterator[Term]:
    t = unnamed(t)
    if is_read(t) or t.op in BINDERS:
        yield t
    else:
        for arg in t.args:
            yield from _outermost(arg)


def outermost(*terms: Term) -> list[Term]:
    """The terms of sequences and the binders that stand inside no other."""
    return list(dict.fromkeys(u for t in terms for u in _outermost(t)))


def indexed(*terms: Term) -> list[Term]:
    return [t for t in outermost(*terms) if is_read(t) or is_ranged(t)]


def in_positions(t: Term, old: Term, new: Term) -> Term:
    """`t` with `new` for `old` only in the indices of sequences and the ends of ranges."""
    if old not in t.free or not t.args:
        return t
    if t.op == "range" or is_read(t):
        return substitute(t, {old: new})
    return Term(t.op, tuple(in_positions(arg, old, new) for arg in t.args), t.data)
