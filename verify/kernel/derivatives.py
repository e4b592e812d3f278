"""Derivatives of closed forms, two-sided and one-sided, by the chain rule."""

from collections.abc import Callable, Mapping
from functools import cache, lru_cache

from verify.kernel.rejection import Rejected
from verify.kernel.ring import multiply
from verify.terms.build import ONE, ZERO, log, maximum, node, total, where
from verify.terms.operators import FUNCTIONS
from verify.terms.term import Term, term


def _chain_rule(t: Term, of: Callable[[Term], Term]) -> Term:
    """The derivative of `t`, from that of each argument."""
    u, last = t.args[0], t.args[-1]
    moving = [(k, slope) for k, slope in enumerate(map(of, t.args)) if slope is not ZERO]
    match t.op:
        case "add":
            return total(slope for _, slope in moving)
        case "neg":
            return -of(u)
        case "mul":
            return total(multiply([*t.args[:k], slope, *t.args[k + 1 :]]) for k, slope in moving)
        case "div":
            return (of(u) - t * of(last)) / last
        case "pow" if last.op == "num" and last.data:
            return multiply([last, u ** (last.data - 1), of(u)])
    if (row := FUNCTIONS.get(t.op)) is None or row.derivative is None:
        raise Rejected(f"`{t.op}` has no derivative here")
    return multiply([row.derivative(u), of(u)])


@lru_cache(maxsize=50_000)
def derivative(t: Term, x: Term) -> Term:
    """The derivative, wherever it is defined. Rejects a `t` that may jump inside its domain."""
    if x not in t.free or t is x:
        return ONE if t is x else ZERO
    return _chain_rule(t, lambda arg: derivative(arg, x))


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
            case "pow" if rest[0].op != "num" or rest[0].sort != "int" or rest[0].data < 1:
                return t * of(rest[0] * log(u)) + 0 * log(u)  # which asks for a positive base
            case "sqrt":  # which its definition would give with a logarithm
                return of(u) / (2 * t)
            case "abs":
                return of(maximum(u, -u))
            case "min" | "max":
                other = node(t.op, *rest) if len(rest) > 1 else rest[0]
                lead = other - u if t.op == "min" else u - other
                tied = node(t.op, of(u), of(other))
                return where(lead > 0, of(u), where(lead < 0, of(other), tied))
        if (row := FUNCTIONS.get(t.op)) and row.definition and not row.derivative:
            return of(row.definition(u))
        return _chain_rule(t, of)

    return of(f)
