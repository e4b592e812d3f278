"""Notions of convex analysis, as formulas. The trusted table and the library state them alike."""

from collections.abc import Callable

from verify.terms.build import (
    Interval,
    Reals,
    Vectors,
    dot,
    eq,
    forall,
    implies,
    maximum,
    named,
    norm,
    placeholders,
    within,
)
from verify.terms.term import Term

Map = Callable[[Term], Term]
x, y, v, w = placeholders(__name__, "x y v w", "vector")
c, theta = placeholders(__name__, "c theta")


def chord(f: Map, a: Term, b: Term, share: Term) -> Term:
    """f lies below its chord from a to b, at this share of the way."""
    return f(share * a + (1 - share) * b) <= share * f(a) + (1 - share) * f(b)


def convex(f: Map, X: Term) -> Term:
    return forall([x, y], X, forall(theta, Interval(0, 1), chord(f, x, y, theta)))


def minimises(point: Term, f: Map, X: Term) -> tuple[Term, Term]:
    return within(point, X), forall(x, X, f(point) <= f(x))


def divergence(Phi: Map, slope: Map, to: Term, start: Term) -> Term:
    """Bregman's, of the function Phi with the gradient `slope`."""
    rise = Phi(to) - Phi(start) - dot(slope(start), to - start)
    return named(r"D_\Phi(#1, #2)", rise, to, start)


def is_norm(size: Map) -> tuple[Term, ...]:
    """It is nonnegative, homogeneous and subadditive. It may vanish away from 0."""
    return (
        forall(v, Vectors, size(v) >= 0),
        forall(c, Reals, forall(v, Vectors, eq(size(c * v), abs(c) * size(v)))),
        forall([v, w], Vectors, size(v + w) <= size(v) + size(w)),
    )


def is_ball(X: Term, radius: Term) -> tuple[Term, Term]:
    """X is the closed Euclidean ball of this radius about 0."""
    inside = norm(x) <= radius
    return forall(x, X, inside), forall(x, Vectors, implies(inside, within(x, X)))


def below_graph(
    X: Term, distance: Callable[[Term, Term], Term], slopes: Map, step: Term, size: Map = norm
) -> Term:
    """The distance to a graph, in max(‖x‖, ‖v‖ / step), is at most that to any of its points."""
    apart = maximum(size(x - y), size(v - w) / step)
    return forall([x, v], Vectors, forall(y, X, forall(w, slopes(y), distance(x, v) <= apart)))
