"""What must hold for a term to have a value."""

from functools import lru_cache

from verify.terms.build import ZERO, Every, cos, floor, forall, implies, ne, node, total, unnamed
from verify.terms.sorts import BINDERS, RELATIONS
from verify.terms.term import Term


def negation(p: Term) -> Term:
    """The opposite of a relation between numbers."""
    a, b = p.args
    return node({"le": "lt", "lt": "le", "eq": "ne", "ne": "eq"}[p.op], b, a)


def _own(t: Term) -> list[Term]:
    """The conditions on the arguments of the outermost operator."""
    x = t.args[0] if t.args else t
    match t.op:
        case "div":
            return [ne(t.args[1], 0)]
        case "sqrt":
            return [x >= 0]
        case "log":
            return [x > 0]
        case "pow" if t.args[1].op == "num":
            e = t.args[1].data
            if e.denominator == 1:
                return [] if e >= 0 else [ne(x, 0)]
            return [x >= 0 if e > 0 else x > 0]
        case "pow":
            e = t.args[1]
            return (
                [implies(e < 0, ne(x, 0))] if e.sort == "int" else [x >= 0, implies(e <= 0, x > 0)]
            )
        case "tan":
            return [ne(cos(x), 0)]
        case "asin" | "acos":
            return [x >= -1, x <= 1]
        case "atanh":
            return [x > -1, x < 1]
        case "acosh":
            return [x >= 1]
        case "gamma" | "factorial":
            return [implies(x <= (0 if t.op == "gamma" else -1), ne(x, floor(x)))]
        case "binomial":
            return [x > -1]
        case "law":
            weights = x.args if x.op == "vec" else [ZERO]
            return [*(w >= 0 for w in weights), total(weights) > 0]
        case "sum":  # so that it has last - first + 1 terms
            return [t.args[1].args[0] <= t.args[1].args[1] + 1]
        case "sup" if (domain := unnamed(t.args[1])).op in ("range", "interval"):
            return [domain.args[0] <= domain.args[1]]
    return []


def _plain(p: Term) -> bool:
    """Whether `p` compares two numbers, and is true."""
    if p.op not in ("le", "lt", "ne") or not all(arg.op == "num" for arg in p.args):
        return False
    a, b = (arg.data for arg in p.args)
    return bool({"le": a <= b, "lt": a < b, "ne": a != b}[p.op])


@lru_cache(maxsize=100_000)
def conditions(t: Term) -> tuple[Term, ...]:
    """Propositions that together make `t` defined, those of its inner parts first."""
    found: list[Term] = []
    if t.op in BINDERS:
        bound, domain, body = t.args
        found += conditions(domain)
        found += [forall(bound, domain, c) if bound in c.free else c for c in conditions(body)]
        if t.op == "sum" and any(bound in c.free for c in conditions(body)):
            found.append(
                domain.args[0] <= domain.args[1]
            )  # factors may leave it only if it has a term
    elif t.op == "lam":
        for c in conditions(t.args[-1]):
            for v in filter(c.free.__contains__, t.args[:-1]):
                c = forall(v, Every(v.sort), c)
            found.append(c)
    elif t.op == "implies" or (t.op == "if" and t.args[0].op in RELATIONS):
        test = t.args[0]
        found += [*conditions(test), *(implies(test, c) for c in conditions(t.args[1]))]
        found += [implies(negation(test), c) for arg in t.args[2:] for c in conditions(arg)]
    else:
        found += [c for arg in t.args[: 1 if t.op == "named" else None] for c in conditions(arg)]
    return tuple(c for c in dict.fromkeys(found + _own(t)) if not _plain(c))
