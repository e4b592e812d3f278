"""What must hold for a term to have a value.

For a closed form, `conditions` hold exactly where the evaluator gives a value, so they may be
assumed of a hypothesis. Of a sum they ask more: that its ends be in order, as algebra on it needs.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce

from verify.terms.build import (
    ZERO,
    Every,
    any_of,
    between,
    ends,
    floor,
    forall,
    implies,
    maximum,
    minimum,
    ne,
    node,
    total,
    unnamed,
)
from verify.terms.operators import FUNCTIONS
from verify.terms.properties import converges, is_symmetric
from verify.terms.sorts import BINDERS, RELATIONS, fits
from verify.terms.term import Term, fresh, substitute, subterms


def negation(p: Term) -> Term:
    """The opposite of a relation between numbers."""
    a, b = p.args
    return node({"le": "lt", "lt": "le", "eq": "ne", "ne": "eq"}[p.op], b, a)


def whole_exponents(t: Term) -> list[Term] | None:
    """Exponents in `t` such that it is whole if none is negative. None if its form does not say."""
    if t.sort == "int":
        return []
    if t.op not in ("add", "neg", "mul", "pow", "factorial", "binomial"):
        return None
    found = [t.args[1]] if t.op == "pow" else []
    for arg in t.args:
        if (inner := whole_exponents(arg)) is None:
            return None
        found += inner
    return found


def _of_power(base: Term, e: Term, simple: bool) -> list[Term]:
    """A negative base needs an exponent whose value is whole, and 0 one that is not negative."""
    if e.op == "num":
        if e.sort == "int":
            return [] if e.data >= 0 else [ne(base, 0)]
        return [base >= 0 if e.data > 0 else base > 0]
    if simple and e.sort != "int":
        return [base >= 0, implies(e <= 0, base > 0)]
    root = implies(ne(e, floor(e)), base >= 0)
    inner = whole_exponents(e)  # 2^n, for one, can fail to be whole only where n < 0
    roots = [root] if inner is None else [implies(n < 0, root) for n in inner]
    return [*roots, implies(e < 0, ne(base, 0))]


def _own(t: Term, simple: bool) -> list[Term]:
    """The conditions on the arguments of the outermost operator."""
    x = t.args[0] if t.args else t
    if row := FUNCTIONS.get(t.op):
        return row.domain.conditions(x) + ([row.unless_pole(x)] if row.unless_pole else [])
    match t.op:
        case "div":
            return [ne(t.args[1], 0)]
        case "pow":
            return _of_power(x, t.args[1], simple)
        case "law":
            weights = x.args if x.op == "vec" else [ZERO]
            return [*(w >= 0 for w in weights), total(weights) > 0]
        case "sum":  # so that it has last - first + 1 terms
            return [t.args[1].args[0] <= t.args[1].args[1] + 1]
        case "sup" if (domain := unnamed(t.args[1])).op in ("range", "interval"):
            return [domain.args[0] <= domain.args[1]]
        case "series" | "integral" | "prod" if t.args[1].op != "range":
            return [converges(t)]
        case "provided":
            return list(x.args) if x.op == "and" else [x]
        case "identity":
            return [x >= 1]
        case "inv":
            return [ne(node("det", x), 0)]
        case "matrix_sqrt":
            return [is_symmetric(x), node("eigmin", x) >= 0]
    return []


def _strictly_inside(x: Term, domain: Term, p: Term) -> Term:
    """`p` holds between the ends of an integral, whichever of them is the greater."""
    low, high = ends(domain)
    if low is not None and high is not None:
        ordered = low.op == high.op == "num" and low.data <= high.data
        low, high = (low, high) if ordered else (minimum(low, high), maximum(low, high))
    return between(x, low, high, p)


def is_true(p: Term) -> bool:
    """Whether `p` is a true comparison of two numbers."""
    if p.op not in ("le", "lt", "ne") or not all(arg.op == "num" for arg in p.args):
        return False
    a, b = (arg.data for arg in p.args)
    return bool({"le": a <= b, "lt": a < b, "ne": a != b}[p.op])


def _provided(test: Term, true: bool, needs: Sequence[Term]) -> list[Term]:
    """The needs, each only where `test` is true, or false. Of a test that is not made of relations
    between numbers, no use is made."""
    if test.op == "and" and true:
        return reduce(lambda inner, part: _provided(part, True, inner), test.args[::-1], [*needs])
    if test.op == "and":
        return [p for part in test.args for p in _provided(part, False, needs)]
    if test.op not in RELATIONS or not (true or fits(test.args[0].sort, "real")):
        return [*needs]
    return [implies(test if true else negation(test), p) for p in needs]


def _is_about(index: Term, p: Term) -> bool:
    """Whether `p` is made of the index and numerals alone, so that it guards no other factor."""
    return all(t.op == "num" or t.free == {index} for t in subterms(p))


@lru_cache(maxsize=100_000)
def conditions(t: Term, simple: bool = False) -> tuple[Term, ...]:
    """Propositions that together make `t` defined, those of its inner parts first.

    The `simple` ones ask more, and are most often true and easier to prove: that the base of a real
    power is not negative, and that both branches of a compound test are defined. A proof may show
    these instead. It may never assume them.
    """
    found: list[Term] = []
    if t.op in ("integral", "series") or (t.op == "prod" and t.args[1].op == "onward"):
        x, domain = fresh(t.args[0], t), t.args[1]
        found += conditions(domain, simple)
        for c in conditions(substitute(t.args[2], {t.args[0]: x}), simple):
            if x in c.free and t.op == "integral":
                c = _strictly_inside(x, domain, c)
            elif x in c.free:
                c = forall(x, Every("int"), implies(x >= domain.args[0], c))
            found.append(c)
    elif t.op == "or":  # a part need not be defined where another, which always is, holds
        plain = [part for part in t.args if not conditions(part, simple)]
        found += [any_of(*plain, c) for part in t.args for c in conditions(part, simple)]
    elif t.op == "given" and (quantity := unnamed(t.args[1])).op == "lam":
        mean = node("E", quantity.args[0], t.args[0], quantity.args[-1])
        found += [*conditions(mean, simple), *conditions(t.args[2], simple)]
    elif t.op in BINDERS:
        bound, domain, body = t.args
        inside = conditions(body, simple)
        found += conditions(domain, simple)
        found += [forall(bound, domain, c) if bound in c.free else c for c in inside]
        if t.op == "sum" and any(bound in c.free and not _is_about(bound, c) for c in inside):
            found.append(domain.args[0] <= domain.args[1])  # a factor may leave only if it occurs
    elif t.op == "lam":
        for c in conditions(t.args[-1], simple):
            for v in filter(c.free.__contains__, t.args[:-1]):
                c = forall(v, Every(v.sort), c)
            found.append(c)
    elif t.op == "implies":
        test, then = t.args
        found += [*conditions(test, simple), *(implies(test, c) for c in conditions(then, simple))]
    elif t.op == "if" and (t.args[0].op in RELATIONS or not simple):
        test, if_so, if_not = t.args
        found += conditions(test, simple)
        found += _provided(test, True, conditions(if_so, simple))
        found += _provided(test, False, conditions(if_not, simple))
    else:
        parts = t.args[:1] if t.op == "named" else t.args
        found += [c for part in parts for c in conditions(part, simple)]
    return tuple(c for c in dict.fromkeys(found + _own(t, simple)) if not is_true(c))
