"""One-sided derivatives of closed forms, by the chain rule."""

from collections.abc import Mapping
from functools import cache

from verify.numeric.arrays import TooLarge
from verify.terms.build import ZERO, maximum, node, total, where
from verify.terms.operators import FUNCTIONS
from verify.terms.term import Term, term


def is_squared_ramp(t: Term) -> bool:
    """Whether `t` is max(u, 0)^2, which has a continuous derivative."""
    square = t.op == "pow" and t.args[1] is term(2)
    return square and t.args[0].op == "max" and t.args[0].args[1:] == (ZERO,)


def rate(f: Term, velocity: Mapping[Term, Term]) -> Term:
    """The limit of (f(x + s velocity) - f(x)) / s as s falls to 0.

    One-sided derivatives obey the chain rule through abs, min and max, so this is exact at kinks.
    Where `f` and the result are both defined, `f` is defined and Lipschitz nearby. A term that may
    jump, such as a floor or a conditional, is refused.
    """

    @cache
    def of(t: Term) -> Term:
        if t in velocity or t.free.isdisjoint(velocity):
            return velocity.get(t, ZERO)
        u, *rest = t.args
        if is_squared_ramp(t):
            return 2 * u * of(u.args[0])
        if t.op == "pow" and u.op == "abs" and rest[0] is term(3):  # which has two derivatives
            return 3 * u * u.args[0] * of(u.args[0])
        match t.op:
            case "add" | "neg":
                return node(t.op, *map(of, t.args))
            case "mul":
                moving = (k for k, arg in enumerate(t.args) if of(arg) is not ZERO)
                return total(
                    node("mul", *t.args[:k], of(t.args[k]), *t.args[k + 1 :]) for k in moving
                )
            case "div":
                return (of(u) - t * of(rest[0])) / rest[0]
            case "pow" if rest[0].op == "num" and rest[0].sort == "int" and rest[0].data > 0:
                return rest[0] * u ** (int(rest[0].data) - 1) * of(u)
            case "pow":  # the logarithm asks for a positive base
                return t * of(rest[0] * node("log", u)) + 0 * node("log", u)
            case "sqrt":  # which its definition would give with a logarithm
                return of(u) / (2 * t)
            case "abs":
                return of(maximum(u, -u))
            case "min" | "max":
                other = node(t.op, *rest) if len(rest) > 1 else rest[0]
                lead = other - u if t.op == "min" else u - other
                tied = node(t.op, of(u), of(other))
                return where(lead > 0, of(u), where(lead < 0, of(other), tied))
        if (row := FUNCTIONS.get(t.op)) and row.derivative:
            return row.derivative(u) * of(u)
        if row and row.definition:
            return of(row.definition(u))
        raise TooLarge

    return of(f)
