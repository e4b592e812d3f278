"""One-sided derivatives of what a family has defined, by the chain rule on its terms."""

from collections.abc import Mapping
from functools import cache

from verify.terms.build import maximum, minimum, node, total, where
from verify.terms.term import Term, fresh, substitute, variable

hole = variable("hole")


def directional(f: Term, at: Term, along: Term, definitions: Mapping[Term, Term]) -> Term:
    """The limit of (f(at + t along) - f(at)) / t as t falls to 0.

    One-sided derivatives obey the chain rule through abs, min and max, so this is exact at kinks.
    """
    from verify.kernel.closed.calculus import derivative

    x = fresh(variable("moving", at.sort), f)

    @cache
    def rate(t: Term) -> Term:
        if t is x or x not in t.free:
            return along if t is x else 0 * t
        first, *rest = t.args
        moving = [k for k, arg in enumerate(t.args) if x in arg.free]
        match t.op:
            case "named":
                return rate(first)
            case "apply":
                return rate(definitions[first](*rest))
            case "add" | "neg" | "vec":
                return node(t.op, *map(rate, t.args))
            case "entry":
                return rate(first)[rest[0]]
            case "mul" | "dot":
                parts = ((*t.args[:k], rate(t.args[k]), *t.args[k + 1 :]) for k in moving)
                return total(node(t.op, *part) for part in parts)
            case "div":
                return (rate(first) - t * rate(rest[0])) / rest[0]
            case "sqrt":
                return rate(first) / (2 * t)
            case "abs":
                return rate(maximum(first, -first))
            case "min" | "max":
                extreme = minimum if t.op == "min" else maximum
                other = extreme(*rest)
                lead = other - first if t.op == "min" else first - other
                tied = extreme(rate(first), rate(other))
                return where(lead > 0, rate(first), where(lead < 0, rate(other), tied))
        outer = (derivative(node(t.op, *t.args[:k], hole, *t.args[k + 1 :]), hole) for k in moving)
        return total(
            substitute(d, {hole: t.args[k]}) * rate(t.args[k]) for k, d in zip(moving, outer)
        )

    return substitute(rate(f(x)), {x: at})
