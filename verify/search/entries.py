"""A condition on vectors, matrices or random variables, as conditions on their entries."""

from collections.abc import Iterator, Mapping
from functools import cache, reduce
from itertools import zip_longest
from operator import add, mul, neg
from typing import Any

from verify.numeric import balls, matrices
from verify.numeric.ranges import constant
from verify.terms.build import ZERO, eq, node, rows, total, vec
from verify.terms.sorts import BINDERS, RELATIONS
from verify.terms.term import Term, substitute, subterms, term

LONGEST = 40  # terms of a sum that is written out


class _Opaque(Exception):
    """The term cannot be written out."""


def _whole(t: Term) -> int:
    value = None if t.free else balls.rational(constant(t))
    if value is None:
        raise _Opaque
    return int(value)


def _each(f: Any, *values: Any) -> Any:
    if isinstance(values[0], tuple):
        return tuple(_each(f, *entries) for entries in zip(*values))
    return f(*values)


def _flat(value: Any) -> list[Term]:
    return [x for part in value for x in _flat(part)] if isinstance(value, tuple) else [value]


def _members(t: Term) -> list[Term]:
    """The body of a binder at each member of its domain."""
    x, domain, body = t.args
    if domain.op == "law":
        members = list(domain.args[1:])
    elif domain.op == "range" and _whole(domain.args[1] - domain.args[0]) < LONGEST:
        members = [term(k) for k in range(_whole(domain.args[0]), _whole(domain.args[1]) + 1)]
    else:
        raise _Opaque
    return [substitute(body, {x: member}) for member in members]


def _written_out(whole: Term) -> Any:
    @cache
    def walk(t: Term) -> Any:
        if t.op == "named":
            return walk(t.args[0])
        if t.op in BINDERS:
            if t.op not in ("sum", "E") or t.sort != "real":
                raise _Opaque
            parts = list(map(walk, _members(t)))
            if t.op == "sum":
                return total(parts)
            weights = t.args[1].args[0].args
            return total(map(mul, weights, parts)) / total(weights)
        if t.op in ("apply", "lam", "provided", "or") or (
            t.op == "var" and t.sort not in ("int", "real")
        ):
            raise _Opaque
        args = list(map(walk, t.args))
        match t.op:
            case "identity":
                places = range(_whole(args[0]))
                return tuple(tuple(term(int(i == j)) for j in places) for i in places)
            case "vec" | "rows":
                return tuple(args)
            case "entry" | "pick":
                k, choices = (args[1], args[0]) if t.op == "entry" else (args[0], args[1:])
                if not 1 <= _whole(k) <= len(choices):
                    raise _Opaque
                return choices[_whole(k) - 1]
            case _ if not any(isinstance(arg, tuple) for arg in args):
                return Term(t.op, tuple(args), t.data)
            case "add" | "neg":
                return _each(neg if t.op == "neg" else lambda *xs: reduce(add, xs), *args)
            case "mul" | "div" if isinstance(args[1], Term):
                return _each(lambda x: node(t.op, x, args[1]), args[0])
            case "mul" if isinstance(args[0], Term):
                return _each(args[0].__mul__, args[1])
            case "mul" if t.sort == "vector":
                return matrices.applied(*args)
            case "mul":
                return tuple(matrices.applied(matrices.transpose(args[1]), r) for r in args[0])
            case "outer" if len(args[0]) == len(args[1]):
                return tuple(tuple(a * b for b in args[1]) for a in args[0])
            case "dot":
                return total(x**2 if x is y else x * y for x, y in zip(*args))
            case "trace" | "det" | "transpose":
                return getattr(matrices, t.op)(args[0])
            case "eigmin" | "eigmax":
                return node(t.op, rows(*(vec(*row) for row in args[0])))
        raise _Opaque

    return walk(whole)


def entrywise(p: Term, meanings: Mapping[Term, Term]) -> list[Term] | None:
    """Relations between numbers that together say `p`, or None if it cannot be written so."""

    def relations(p: Term) -> Iterator[Term]:
        if p.op in ("and", "forall"):
            for part in p.args if p.op == "and" else _members(p):
                yield from relations(part)
        elif p.op == "in" and p.args[1].op in ("range", "interval"):
            x, (low, high) = p.args[0], p.args[1].args
            yield from map(_written_out, (low <= x, x <= high))
        elif p.op == "eq" and p.args[0].sort in ("vector", "matrix"):
            for a, b in zip_longest(*(_flat(_written_out(side)) for side in p.args)):
                yield eq(ZERO if a is None else a, ZERO if b is None else b)
        elif p.op in RELATIONS:
            yield _written_out(p)
        else:
            raise _Opaque

    if any(t.op in ("holds", "given") for t in subterms(p)):  # which speak of whole functions
        return None
    while known := p.free & meanings.keys():
        p = substitute(p, {x: meanings[x] for x in known})
    try:
        return list(relations(p))
    except _Opaque:
        return None
