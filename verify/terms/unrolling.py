"""A term at a fixed horizon: with values for its parameters, and its finite sums written out."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from math import prod

from verify.terms.build import ZERO, extremum_in, maximum, minimum, product, total
from verify.terms.term import Term, substitute, term

MOST_TERMS = 500  # of a sum, a product or a maximum that is written out
_FOLDS: dict[str, Callable[[list[Term]], Term]] = {
    "sum": total,
    "prod": product,
    "sup": lambda parts: maximum(*parts),
}


def unrolled(t: Term, values: Mapping[Term, Term] | None = None) -> Term:
    """It has the value of `t` where the variables have these values, and is defined just where that
    is. Rational arithmetic is done, so that `x(N + 1)` becomes `x(5)`."""
    return _written_out(
        substitute(t, {x: values[x] for x in t.free if x in values}) if values else t
    )


@lru_cache(maxsize=200_000)
def _written_out(t: Term) -> Term:
    if not t.args:
        return t
    if extremum_in(t):  # whose label shows a range
        plain = _written_out(t.args[0])
        if plain.op == "neg" and plain.args[0].op == "max":
            parts = plain.args[0].args
            return minimum(*(u.args[0] if u.op == "neg" else -u for u in parts))
        return t if plain is t.args[0] else plain
    if t.op in _FOLDS and (span := _written_out(t.args[1])).op == "range":
        x, _, body = t.args
        if all(end.op == "num" for end in span.args):
            indices = range(int(span.args[0].data), int(span.args[1].data) + 1)
            if 0 < indices.stop - indices.start <= MOST_TERMS:
                return _FOLDS[t.op]([unrolled(body, {x: term(k)}) for k in indices])
            if indices.start == indices.stop and (t.op, t.sort) == ("sum", "real"):
                return ZERO
    args = tuple(map(_written_out, t.args))
    if all(arg.op == "num" for arg in args):
        numbers = [arg.data for arg in args]
        if t.op in ("add", "mul", "neg"):
            return term({"add": sum(numbers), "mul": prod(numbers), "neg": -numbers[0]}[t.op])
        if t.op == "div" and numbers[1]:
            return term(numbers[0] / numbers[1])
    return Term(t.op, args, t.data)


def cases_of(p: Term) -> list[Term] | None:
    """The parts of a conjunction, or of a "for all" over a range of numbers."""
    if p.op != "forall" or p.args[1].op != "range":
        return list(p.args) if p.op == "and" else None
    first, last = (end.data if end.op == "num" else None for end in p.args[1].args)
    if first is None or last is None or last - first > MOST_TERMS:
        return None
    return [unrolled(p.args[2], {p.args[0]: term(k)}) for k in range(int(first), int(last) + 1)]
