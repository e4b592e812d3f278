"""Solves a relation between numbers for one of its variables."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf
from typing import NamedTuple

from verify.terms.build import (
    ZERO,
    acos,
    asin,
    exp,
    log,
    maximum,
    node,
    pi,
    product,
    sin,
    sqrt,
    tan,
    total,
    unnamed,
)
from verify.terms.monotonicity import Side, direction, is_even
from verify.terms.term import Like, Term, substitute

# The arguments at which a function may take the value y, the principal one first. Of a periodic
# function's, those near 0.
_PREIMAGES: dict[str, Callable[[Term], list[Term]]] = {
    "neg": lambda y: [-y],
    "abs": lambda y: [y, -y],
    "min": lambda y: [y],
    "max": lambda y: [y],
    "sqrt": lambda y: [y**2],
    "exp": lambda y: [log(y)],
    "log": lambda y: [exp(y)],
    "sin": lambda y: [asin(y), pi - asin(y), -pi - asin(y), 2 * pi + asin(y)],
    "cos": lambda y: [acos(y), -acos(y), 2 * pi - acos(y)],
    "asin": lambda y: [sin(y)],
    "atan": lambda y: [tan(y)],
    "sinh": lambda y: [node("asinh", y)],
    "asinh": lambda y: [node("sinh", y)],
    "tanh": lambda y: [node("atanh", y)],
}
_ONE_TO_ONE = ("add", "neg", "mul", "div", "pow", "sqrt", "exp", "log", "sinh", "asinh", "tanh")


@lru_cache(maxsize=20_000)
def degree(t: Term, xs: frozenset[Term]) -> float:
    """At least the degree of `t` as a polynomial in `xs`; infinite if it is not plainly one."""
    if t.free.isdisjoint(xs):
        return 0
    degrees = [degree(arg, xs) for arg in t.args]
    match t.op:
        case "var":
            return 1
        case "add" | "neg":
            return max(degrees)
        case "mul":
            return sum(degrees)
        case "div" if not degrees[1]:
            return degrees[0]
        case "pow" if t.args[1].op == "num" and t.args[1].sort == "int" and t.args[1].data > 0:
            return degrees[0] * min(int(t.args[1].data), 99)
    return inf


def coefficients(t: Term, x: Term) -> tuple[Term, Term, Term]:
    """a, b, c with t = a x^2 + b x + c, for a `t` of degree 2 at most."""
    at = [substitute(t, {x: ZERO + k if k else ZERO}) for k in (-1, 0, 1)]
    return (at[2] + at[0]) / 2 - at[1], (at[2] - at[0]) / 2, at[1]


@lru_cache(maxsize=20_000)
def slope(t: Term, x: Term) -> Term:
    """The derivative of a `t` of degree 1."""
    if t is x or x not in t.free:
        return product([]) if t is x else ZERO
    if t.op == "add":
        return total(slope(arg, x) for arg in t.args if x in arg.free)
    if t.op == "pow":
        return slope(t.args[0], x)
    return Term(t.op, tuple(slope(arg, x) if x in arg.free else arg for arg in t.args))


def preimages(t: Term, k: int, value: Term) -> list[Term]:
    """Values of its argument number k at which `t` may equal `value`, the principal one first.
    Some may be undefined or wrong, so the caller tests them."""
    rest = t.args[:k] + t.args[k + 1 :]
    match t.op:
        case "add":
            return [value - total(rest)]
        case "mul":
            return [value / product(rest)]
        case "div":
            return [rest[0] / value if k else value * rest[0]]
        case "pow" if k:
            return [log(value) / log(rest[0])]
        case "pow":
            return _bases(rest[0], value)
    return _PREIMAGES[t.op](value) if t.op in _PREIMAGES else []


def _bases(exponent: Term, value: Term) -> list[Term]:
    """The positive base whose power is `value`; and the negative, if the exponent may be whole."""
    if exponent.op != "num":
        return [value ** (1 / exponent), -(abs(value) ** (1 / exponent))]
    n = exponent.data
    if n in (0, 1):
        return [value] if n else []
    positive, negative = (sqrt(y) if n == 2 else y ** (1 / n) for y in (value, -value))
    return [positive] if n.denominator > 1 else [positive, -(negative if n % 2 else positive)]


def quadratic_root(a: Term, b: Term, c: Term, branch: Like) -> Term:
    """A root of a x^2 + b x + c. `branch` is 1 or -1."""
    return (branch * sqrt(b**2 - 4 * a * c) - b) / (2 * a)


def _inverted(t: Term, x: Term, value: Term) -> tuple[Term, list[Term]]:
    """For `t = value`: the argument that holds x, and its values. There are none if x is in
    several arguments."""
    inner = [k for k, arg in enumerate(t.args) if x in arg.free]
    return (t.args[inner[0]], preimages(t, inner[0], value)) if len(inner) == 1 else (t, [])


def candidates(t: Term, x: Term, value: Term) -> Iterator[Term]:
    """Values of x at which `t` may equal `value`, where x occurs once. The caller tests them."""
    if unnamed(t) is x:
        yield value
    u, values = _inverted(unnamed(t), x, value)
    for inner in values:
        yield from candidates(u, x, inner)


def _peeled(t: Term, x: Term, value: Term) -> tuple[Term, Term] | None:
    """For `t = value`: the argument that holds x, and its value. None unless the operator is
    one-to-one there, a power's base being positive."""
    u, values = _inverted(t, x, value)
    return (u, values[0]) if values and t.op in _ONE_TO_ONE and not is_even(t) else None


def _apart(a: Term, b: Term, x: Term) -> tuple[Term, Term, int]:
    """`a <= b` as a term in x, what it is compared with, and 1 if it is the smaller."""
    if x in a.free and x in b.free:
        return a - b, ZERO, 1
    return (a, b, 1) if x in a.free else (b, a, -1)


def bounds(p: Term, x: Term, sign: Side, goal: bool = False) -> Iterator[tuple[int, Term]]:
    """Upper (1) and lower (-1) bounds on x that an inequality suggests. They only steer the
    search, which still tests the inequality. The bounds for a `goal` may say more than it does:
    x >= y^2 is enough for sqrt(x) >= y, but follows from it only if y is not negative."""

    def descend(t: Term, value: Term, side: int) -> Iterator[tuple[int, Term]]:
        if t is x:
            yield side, value
        elif (inner := _peeled(t, x, value)) is not None:
            root = t.op in ("sqrt", "pow") and inner[0] is t.args[0]
            reciprocal = t.op == "div" and inner[0] is t.args[1]  # inverted for a positive u only
            if (root and sign(value) < 0) or (reciprocal and sign(inner[1]) < 0):
                return  # sqrt(u) >= -1 and 1/u >= -1 say nothing of a positive u
            way = direction(t, t.args.index(u := inner[0]), sign)
            if not goal and value.free and not sign(value):
                if reciprocal and side * way > 0:
                    return  # nor does 1/u >= y
                if root and side < 0 < way and (t.op == "sqrt" or t.args[1].sort != "int"):
                    inner = _peeled(t, x, maximum(value, ZERO)) or inner
            if way and (not reciprocal or sign(u) > 0):
                yield from descend(u, inner[1], side * way)
        elif is_even(t):
            u, size = t.args[0], preimages(t, 0, value)[0]
            if side > 0 or sign(u) > 0:
                yield from descend(u, size, side)
            if side > 0 or sign(u) < 0:
                yield from descend(u, -size, -side)
        elif t.op == ("max" if side > 0 else "min"):
            for u in t.args:
                yield from descend(u, value, side) if x in u.free else ()
        elif degree(t, frozenset([x])) == 1 and (s := sign(slope(t, x))):
            yield side * s, (value - substitute(t, {x: ZERO})) / slope(t, x)

    return descend(*_apart(p.args[0], p.args[1], x))


class Solution(NamedTuple):
    """The equation holds at x = `value`, wherever its sides are defined and `provisos` hold."""

    value: Term
    provisos: tuple[Term, ...]


def _may_have_negative_base(t: Term, x: Term) -> bool:
    """Whether `t` is a power with x in its base alone, whose exponent is odd or may be whole."""
    if t.op != "pow" or x in t.args[1].free or is_even(t):
        return False
    return t.args[1].op != "num" or t.args[1].sort == "int"


def solution(
    p: Term, x: Term, branch: Term, is_negative: Callable[[Term], bool] = lambda _: False
) -> Solution | None:
    """`branch` is a term that is 1 or -1, and picks one of two roots. The base of any other power
    is taken to be positive, unless it could be negative and `is_negative` says so of it."""
    t, value, _ = _apart(p.args[0], p.args[1], x)
    provisos: list[Term] = []
    while t is not x:
        provisos += [value >= 0] if t.op in ("sqrt", "abs") else []
        if _may_have_negative_base(t, x) and is_negative(t.args[0]):
            provisos.append(value * (-1) ** t.args[1] > 0)
            t, value = t.args[0], -(abs(value) ** (1 / t.args[1]))
        elif (inner := _peeled(t, x, value)) is not None:
            provisos += [value > 0] if t.op == "pow" else []
            t, value = inner
        elif is_even(t):
            t, value = t.args[0], branch * preimages(t, 0, value)[0]
        elif degree(t, frozenset([x])) == 1:
            t, value = x, (value - substitute(t, {x: ZERO})) / slope(t, x)
        elif degree(t, frozenset([x])) == 2:
            t, value = x, quadratic_root(*coefficients(t - value, x), branch)
        else:
            return None
    return Solution(value, tuple(provisos))
