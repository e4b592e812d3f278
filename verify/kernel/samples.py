"""The normal form of a sample that is spliced from others by `cut` and `put`.

A sample is a sequence on all the integers. One drawn from `Sample(law, m)` holds one and the same
dummy at every index outside 1..m, so two such samples differ only inside.
"""

from collections.abc import Callable
from fractions import Fraction

from verify.terms.build import ZERO, cut, put
from verify.terms.term import Term

Scope = tuple[tuple[Term, Term], ...]  # the bound variables in sight, each with its domain
Gap = Callable[[Term, Term], Fraction | None]  # b - a, where that is a constant
Piece = tuple[Term | None, Term]  # up to this index (None: for ever), this sample or this outcome


class _Unordered(Exception):
    """Two indices cannot be compared."""


def _at_most(a: Term, b: Term, scope: Scope, gap: Gap) -> bool:
    """Whether a <= b. An index that is bound to a range is compared by that range's ends."""
    ranges = {v: d.args for v, d in scope if d.op == "range"}
    (a_low, a_high), (b_low, b_high) = ranges.get(a, (a, a)), ranges.get(b, (b, b))
    if (found := gap(a, b)) is not None:
        return found >= 0
    if (found := gap(a_high, b_low)) is not None and found >= 0:
        return True
    if (found := gap(a_low, b_high)) is not None and found < 0:
        return False
    raise _Unordered


def _pieces(t: Term, scope: Scope, gap: Gap) -> list[Piece]:
    def before(s: Term, k: Term) -> list[Piece]:
        out: list[Piece] = []
        for end, source in _pieces(s, scope, gap):
            if end is None or _at_most(k, end, scope, gap):
                return [*out, (k, source)]
            out.append((end, source))
        raise AssertionError("the last piece has no end")

    def after(s: Term, k: Term) -> list[Piece]:
        return [
            p for p in _pieces(s, scope, gap) if p[0] is None or not _at_most(p[0], k, scope, gap)
        ]

    if t.op == "cut":
        return before(t.args[1], t.args[0]) + after(t.args[2], t.args[0])
    if t.op == "put":
        sample, i, outcome = t.args
        own = outcome.op == "at" and gap(outcome.args[1], i) == 0 and outcome.args[0].op == "var"
        source = outcome.args[0] if own else t  # a `put` as a source stands for its one outcome
        return [*before(sample, i - 1), (i, source), *after(sample, i)]
    return [(None, t)]


def splice(t: Term, scope: Scope, gap: Gap, tidy: Callable[[Term], Term]) -> Term:
    """`t`, whose arguments are normal, as a run of pieces from left to right."""
    try:
        pieces = _pieces(t, scope, gap)
    except _Unordered:
        return t
    sizes = {v: d.args[1] for v, d in scope if d.op == "sample"}
    found = {sizes.get(source) for _, source in pieces}
    size = found.pop() if len(found) == 1 else None
    out = first = pieces[-1][1]  # `first` is the sample that `out` reads left of the last cut
    for end, source in reversed(pieces[:-1]):
        assert end is not None
        if size is not None and (short := gap(end, ZERO)) is not None and short >= 0:
            break  # only dummies are left
        if size is not None and (beyond := gap(size, end)) is not None and beyond >= 0:
            out = source
        elif source.op == "put":
            out, source = put(out, tidy(end), source.args[2]), first
        elif source is not first:
            out = cut(tidy(end), source, out)
        first = source
    return out


def coordinate(t: Term, scope: Scope, gap: Gap) -> Term:
    """`sample[j]`, read from the piece in which j is known to lie."""
    sample, j = t.args
    try:
        for end, source in _pieces(sample, scope, gap):
            if end is None or _at_most(j, end, scope, gap):
                return source.args[2] if source.op == "put" else source[j]
    except _Unordered:
        pass
    return t
