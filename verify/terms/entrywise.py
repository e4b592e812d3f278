"""Vectors and diagonal matrices, read one entry at a time.

`tabulated(f, d)` is the vector f(1), ..., f(d), and `diagonal(x)` is a diagonal matrix. With these
a claim in thousands of dimensions is a few sums, and needs no term for each entry.
"""

from collections.abc import Callable

from verify.terms.build import ONE, ZERO, Range, Sum, Sup, eq, forall, node, sqrt, unnamed
from verify.terms.term import Term

Leaf = Callable[[Term, Term], Term]  # the entry of a term that is not built by arithmetic
READERS = ("entry", "dot", "trace", "det", "eigmin", "eigmax", "eq")


class NotEntrywise(Exception):
    """A `Leaf` raises it for a vector whose entries it does not know, or a full matrix."""


def tabulated(f: Term, d: Term) -> Term:
    return node("tabulated", f, d)


def diagonal(x: Term) -> Term:
    return node("diagonal", x)


def entry(t: Term, i: Term, leaf: Leaf) -> Term:
    """Entry i of a vector, or of the diagonal of a matrix. Each matrix in `t` is diagonal."""
    if (t := unnamed(t)).sort not in ("vector", "matrix"):
        return t
    if t.op == "identity":
        return ONE
    if t.op == "vec" and set(t.args) == {ZERO}:
        return ZERO
    if t.op in ("add", "neg", "mul", "div", "pow", "transpose", "diagonal", "inv", "matrix_sqrt"):
        first, *rest = (entry(arg, i, leaf) for arg in t.args)
        if t.op in ("inv", "matrix_sqrt"):
            return 1 / first if t.op == "inv" else sqrt(first)
        return first if t.op in ("transpose", "diagonal") else node(t.op, first, *rest)
    return leaf(t, i)


def by_entries(t: Term, i: Term, d: Term, leaf: Leaf) -> Term:
    """One of the `READERS` of vectors and diagonal matrices of dimension d. It may bind `i`."""
    if t.op == "entry":
        return entry(t.args[0], t.args[1], leaf)
    a, b = entry(t.args[0], i, leaf), entry(t.args[-1], i, leaf)
    span = Range(1, d)
    match t.op:
        case "dot" | "trace":
            return Sum(i, 1, d, a if t.op == "trace" else a**2 if a is b else a * b)
        case "det":
            return node("prod", i, span, a)
        case "eq":
            return forall(i, span, eq(a, b))
    return Sup(i, span, a) if t.op == "eigmax" else -Sup(i, span, -a)
