"""Inequalities that say that a square is nonnegative. All are derived."""

from __future__ import annotations

from typing import TYPE_CHECKING

from verify.terms.build import E, dot, norm, sqrt, total
from verify.terms.term import Term

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof


def cauchy_schwarz(p: Proof, a: Term, b: Term) -> Fact:
    """<a, b>² <= ‖a‖² ‖b‖²."""
    A, H, Q = dot(a, a), dot(a, b), dot(b, b)
    goal = H**2 <= A * Q
    with p.suppose(Q > 0):
        if_so = p.step("combine", goal, 1 / Q, by=[p.axiom("inner_square", v=Q * a - H * b)])
    with p.suppose(Q <= 0) as flat:
        # With c = A + 1, the square of H a - c b is then at most -(A + 2) H².
        c, rest = A + 1, A + 2
        steps = [p.axiom("inner_square", v=H * a - c * b), flat, p.prove(A * Q >= 0)]
        if_not = p.step("combine", goal, 1 / rest, c**2 / rest, 1, by=steps)
    return p.line("Cauchy-Schwarz", p.either(Q > 0, if_so, if_not))


def inner_at_most(p: Proof, a: Term, b: Term) -> Fact:
    """<a, b> <= ‖a‖ ‖b‖."""
    return p.axiom("unsquare", cauchy_schwarz(p, a, b), x=dot(a, b), y=norm(a) * norm(b))


def norm_of_sum(p: Proof, a: Term, b: Term) -> Fact:
    """‖a + b‖ <= ‖a‖ + ‖b‖."""
    below = p.axiom("unsquare", inner_at_most(p, a, b), x=norm(a + b), y=norm(a) + norm(b))
    return p.line("the triangle inequality", below)


def mean_root(p: Proof, x: Term, body: Term) -> Fact:
    """E sqrt(body) <= sqrt(E body) over a fixed x, as a variance is nonnegative."""
    mean, square = (E(x, p.domains[x], t) for t in (sqrt(body), body))
    spread = p.step("monotone", by=[p.for_all(x, p.axiom("square", x=sqrt(body) - mean))], data="E")
    return p.line("Jensen's inequality", p.axiom("unsquare", spread, x=mean, y=sqrt(square)))


def square_at_most(p: Proof, x: Term, most: Term | int, *steps: Fact) -> Fact:
    """x² <= most², where the steps give -most <= x <= most."""
    ends = [p.show(side * x <= most, *steps) for side in (1, -1)]
    return p.convert(p.times(*ends), x**2 <= most**2)


def abs_at_most(p: Proof, x: Term, most: Term, *steps: Fact) -> Fact:
    """|x| <= most, where the steps give -most <= x <= most."""
    arms = []
    for k, (test, side) in enumerate([(x >= 0, 1), (x < 0, -1)]):
        end = p.show(side * x <= most, *steps)
        with p.suppose(test):
            value = p.step("branch", abs(x), data=k)
            arms.append(p.step("combine", abs(x) <= most, 1, 1, by=[end, value]))
    return p.cases(x >= 0, *arms)


def product_at_most(p: Proof, first: Fact, second: Fact) -> Fact:
    """x y <= X Y, from x <= X and y <= Y, where y and X are nonnegative."""
    (x, X), (y, Y) = first.says.args, second.says.args
    return p.line("multiply", p.step("combine", x * y <= X * Y, y, X, by=[first, second]))


def sum_below_norm(p: Proof, parts: tuple[Term, Term], v: Term, *steps: Fact) -> Fact:
    """x + y <= ‖v‖, where the steps give 2x² + 2y² <= ‖v‖²."""
    x, y = parts
    squared = p.show((x + y) ** 2 <= dot(v, v), p.square(x - y), *steps)
    return p.line("take roots", p.axiom("unsquare", squared, x=x + y, y=norm(v)))


def squared(p: Proof, fact: Fact) -> Fact:
    """x² <= y², from x <= y, where both are plainly nonnegative."""
    x, y = fact.says.args
    return p.line("square both sides", p.step("combine", x**2 <= y**2, x + y, by=[fact]))


def is_bounded(p: Proof, x: Term, value: Term, most: Term, *steps: Fact) -> Fact:
    """The supremum of |value| over a fixed x is finite, where the steps give -most <= value <= most
    and `most` does not hold x."""
    with p.aside():
        below = abs_at_most(p, value, most, *steps)
    return p.finite(x, below)


def inner_is_bounded(p: Proof, x: Term, a: Term, b: Term, *squares: Fact) -> Fact:
    """The same of <a, b>. `squares` bound <a, a> and <b, b>, unless they do not hold x."""
    most = total(dot(v, v) for v in (a, b) if x not in v.free) + total(
        f.says.args[1] for f in squares
    )
    signs = (p.axiom("inner_square", v=a + side * b) for side in (1, -1))
    return is_bounded(p, x, dot(a, b), most / 2, *signs, *squares)


def has_mean(p: Proof, value: Term) -> None:
    """From now on `value` has a mean wherever its square has, as |value| <= 1 + value²."""
    with p.aside():
        squares = (p.square(2 * value + side) for side in (1, -1))
        p.dominate(abs_at_most(p, value, 1 + value**2, *squares))


def has_mean_near(p: Proof, value: Term, other: Term, most: Term, *steps: Fact) -> None:
    """From now on `value` has a mean wherever `other` and `most` have, where the steps give that it
    is within `most` of `other`."""
    with p.aside():
        sizes = (p.prove(side * other <= abs(other)) for side in (1, -1))
        p.dominate(abs_at_most(p, value, abs(other) + most, *sizes, *steps))


def mean_of_gap(p: Proof, x: Term, fact: Fact, most: Term, *steps: Fact) -> Fact:
    """The mean of an inequality, where the steps give that its sides are at most `most` apart."""
    small, large = fact.says.args
    with p.scope():
        with p.aside():
            size = abs_at_most(p, large - small, most, fact, *steps)
        p.finite(x, size)
        return p.mean(x, fact)
