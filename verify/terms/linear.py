"""Vectors and matrices: their one dimension, norms, divergences, and relations entry by entry.

The dimension `d` is an ordinary integer: a variable or a number. What ties it to the vectors is the
hypothesis `has_dimension(d)`. A claim without that hypothesis does not depend on the dimension.
Each `form` can also recognise its terms: `p_norm.read(t)` is `(x, p, d)` or None.
"""

from collections.abc import Iterable
from functools import lru_cache

from verify.errors import BadInput
from verify.terms import build, spellings
from verify.terms.build import ONE, ZERO, Range, Sum, eq, forall, log, named, node, where
from verify.terms.forms import apart, form
from verify.terms.properties import has_dimension
from verify.terms.term import Like, Term, term

# The dimension, in a module that has no name for it. A claim that holds it gets that hypothesis.
(dim,) = build.placeholders(__name__, "dim", "int")
ORIGIN = build.vec(0)  # in every dimension, since a shorter vector is padded with zeros


def dimension_of(hypotheses: Iterable[Term]) -> Term | None:
    return next((d for (d,) in has_dimension.among(hypotheses)), None)


@lru_cache(maxsize=10_000)
def widest(t: Term) -> int:
    """The length of the longest vector that is written out in `t`. A law's weights are none."""
    parts = [*t.args[0].args, *t.args[1:]] if t.op == "law" else t.args
    return max([len(t.args) * (t.op in ("vec", "rows")), *map(widest, parts)])


def _factors(t: Term) -> list[Term]:
    """The matrices that `t` is a multiple of the product of."""
    if t.op in ("mul", "div", "neg"):
        return [f for arg in t.args if arg.sort == "matrix" for f in _factors(arg)]
    return [t]


def symmetric_if(t: Term) -> list[Term] | None:
    """Smaller matrices such that `t` is symmetric if they are. None if its form names none."""
    if t.op in ("matrix_sqrt", "identity") or (t.op == "outer" and t.args[0] is t.args[1]):
        return []
    if t.op == "pow" and t.args[1] is ZERO:
        return []
    if t.op == "rows" and all(row.op == "vec" for row in t.args):
        entries = [row.args for row in t.args]
        return [] if entries == list(zip(*entries)) else None
    if t.op in ("add", "inv", "pow", "transpose", "named"):
        return list(t.args if t.op == "add" else t.args[:1])
    if t.op not in ("mul", "div", "neg"):
        return None
    factors, found = _factors(t), []
    for a, b in zip(factors, factors[::-1]):
        if a is b:
            found.append(a)
        elif a is not build.transpose(b) and b is not build.transpose(a):
            return None
    return found


def identity(d: Like = dim) -> Term:
    return node("identity", d)


@form("vector", "int")
def one_norm(x: Term, d: Term) -> Term:
    (i,) = apart("i", "int", x, d)
    return named(spellings.ONE_NORM, Sum(i, 1, d, abs(x[i])), x)


@form("vector", "real", "int")
def p_norm(x: Term, p: Term, d: Term) -> Term:
    """It is defined for p >= 1."""
    (i,) = apart("i", "int", x, p, d)
    root = Sum(i, 1, d, abs(x[i]) ** p) ** (1 / p)
    return named(spellings.P_NORM, build.provided(p >= 1, root), x, p)


@form("vector", "int")
def max_norm(x: Term, d: Term) -> Term:
    (i,) = apart("i", "int", x, d)
    return named(spellings.MAX_NORM, build.Sup(i, Range(1, d), abs(x[i])), x)


@form("vector", "int")
def largest_entry(x: Term, d: Term) -> Term:
    (i,) = apart("i", "int", x, d)
    return named(spellings.LARGEST_ENTRY, build.Sup(i, Range(1, d), x[i]), x)


@form("vector", "int")
def least_entry(x: Term, d: Term) -> Term:
    (i,) = apart("i", "int", x, d)
    return named(spellings.LEAST_ENTRY, -build.Sup(i, Range(1, d), -x[i]), x)


@form("vector", "int")
def sum_of_entries(x: Term, d: Term) -> Term:
    (i,) = apart("i", "int", x, d)
    return Sum(i, 1, d, x[i])


@form("vector", "vector", "int")
def kullback_leibler(p: Term, q: Term, d: Term) -> Term:
    """With 0 log 0 = 0. It needs q > 0 wherever p > 0."""
    (i,) = apart("i", "int", p, q, d)
    summand = where(eq(p[i], 0), 0, p[i] * log(p[i] / q[i]))
    return named(spellings.KL, Sum(i, 1, d, summand), p, q)


@form("vector", "vector", "int")
def total_variation(p: Term, q: Term, d: Term) -> Term:
    (i,) = apart("i", "int", p, q, d)
    return named(spellings.TV, Sum(i, 1, d, abs(p[i] - q[i])) / 2, p, q)


@form("vector", "int")
def shannon_entropy(p: Term, d: Term) -> Term:
    (i,) = apart("i", "int", p, d)
    return named(spellings.ENTROPY, -Sum(i, 1, d, where(eq(p[i], 0), 0, p[i] * log(p[i]))), p)


@form("matrix")
def spectral_norm(a: Term) -> Term:
    return named(r"\|#1\|_2", build.sqrt(build.eigmax(build.transpose(a) * a)), a)


@form("matrix")
def frobenius_norm(a: Term) -> Term:
    return named(spellings.FROBENIUS, build.sqrt(build.trace(build.transpose(a) * a)), a)


@form("matrix")
def logdet(a: Term) -> Term:
    return named(spellings.LOGDET, log(build.det(a)), a)


def entrywise(op: str, low: Term, high: Term, d: Like = dim) -> Term:
    """`low[i] <= high[i]`, or `<` if `op` is "lt", at each i. Either side may be the number 0."""
    (i,) = apart("i", "int", low, high, term(d))
    return forall(i, Range(1, d), node(op, *(x if x is ZERO else x[i] for x in (low, high))))


@form("vector", "int")
def is_nonnegative(x: Term, d: Term) -> Term:
    return entrywise("le", ZERO, x, d)


@form("vector", "int")
def is_positive(x: Term, d: Term) -> Term:
    return entrywise("lt", ZERO, x, d)


@form("vector", "int")
def sums_to_one(p: Term, d: Term) -> Term:
    return eq(sum_of_entries(p, d), 1)


@form("vector", "int")
def in_simplex(p: Term, d: Term) -> Term:
    return build.all_of(is_nonnegative(p, d), sums_to_one(p, d))


def norm(x: Term, order: Like | str | None = None, d: Like = dim) -> Term:
    """Of a vector: Euclidean, or of the order p >= 1 or "inf". Of a matrix: 2 or "fro"."""
    p = order if order is None or isinstance(order, str) else term(order)
    if x.sort == "matrix":
        if p == "fro" or p is term(2):
            return frobenius_norm(x) if p == "fro" else spectral_norm(x)
        cause = "a matrix has several norms" if p is None else "this matrix norm is unsupported"
        raise BadInput(f"{cause}: write norm(A, 2) or norm(A, fro)")
    if p is None or p is term(2):
        return build.norm(x)
    if p is ONE or p == "inf":
        return one_norm(x, d) if p is ONE else max_norm(x, d)
    if isinstance(p, str) or (p.op == "num" and p.data < 1):
        raise BadInput("the order of a vector's norm is inf, or a number that is at least 1")
    return p_norm(x, p, d)


def KL(p: Term, q: Term, d: Like = dim) -> Term:
    return kullback_leibler(p, q, d)


def TV(p: Term, q: Term, d: Like = dim) -> Term:
    return total_variation(p, q, d)


def entropy(p: Term, d: Like = dim) -> Term:
    return shannon_entropy(p, d)


def simplex(p: Term, d: Like = dim) -> Term:
    """The proposition that p is in the simplex."""
    return in_simplex(p, d)
