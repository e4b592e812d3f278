"""Clears away what substitution leaves in a formula, such as `1*x` and `i - 1 + 1`. No verdict
rests on it.

`tidy` is for statements, and keeps both the value and the points at which it is defined.
`simplified` is for an instance's formulas. It goes further, and keeps the value where there is one.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod

from verify.terms.build import quotient
from verify.terms.signs import plainly_nonnegative
from verify.terms.sorts import BINDERS, element, fits
from verify.terms.term import Term, substitute, term, variable

_ZERO, _ONE = term(0), term(1)


def is_negative(t: Term) -> bool:
    return t.op == "neg" or (t.op == "num" and t.data < 0)


def negated(t: Term) -> Term:
    return t.args[0] if t.op == "neg" else -t


def _sum(args: list[Term]) -> Term:
    first = args[0].args if args[0].op == "add" else args[:1]
    kept: list[Term] = []
    for arg in (*first, *args[1:]):
        shifts = kept and all(t.op == "num" and t.sort == "int" for t in (kept[-1], arg))
        if shifts and kept[-1].data * arg.data < 0:
            arg = term(kept.pop().data + arg.data)
        if arg is not _ZERO:
            kept.append(arg)
    return Term("add", tuple(kept)) if len(kept) > 1 else kept[0] if kept else _ZERO


def _product(args: list[Term]) -> Term:
    factors = [negated(arg) if is_negative(arg) else arg for arg in args]
    if all(t.sort in ("int", "real") for t in factors):
        factors = [f for t in factors for f in (t.args if t.op == "mul" else [t])]
    kept: list[Term] = []
    for factor in factors:
        if kept and kept[-1] is factor and factor.op != "num":
            kept[-1] = factor**2
        elif factor is not _ONE:
            kept.append(factor)
    product = Term("mul", tuple(kept)) if len(kept) > 1 else kept[0] if kept else _ONE
    return negated(product) if sum(map(is_negative, args)) % 2 else product


@lru_cache(maxsize=20_000)
def tidy(t: Term) -> Term:
    """`t` with its outermost arithmetic tidied. What lies within other operators is left."""
    if t.op == "E" and t.args[2].op == "num" and t.args[1].op in ("var", "sign", "apply", "sample"):
        return t.args[2]
    if t.op in ("min", "max"):
        args = [tidy(arg) for arg in t.args]
        return Term(t.op, tuple(b for a in args for b in (a.args if a.op == t.op else [a])))
    if t.op not in ("add", "mul", "neg", "div", "pow"):
        return t
    args = [tidy(arg) for arg in t.args]
    match t.op:
        case "add":
            return _sum(args)
        case "mul":
            return _product(args)
        case "neg":
            return negated(args[0])
        case "div" if is_negative(args[0]):
            return negated(tidy(negated(args[0]) / args[1]))
    return args[0] if args[1] is _ONE else Term(t.op, tuple(args))


def _factors(t: Term, power: int = 1) -> Iterator[tuple[Term, int]]:
    """Those of a product or quotient of numbers, each with the exponent 1 or -1."""
    if t.op == "neg":
        yield term(-1), 1
    if t.op in ("neg", "mul", "div"):
        for k, arg in enumerate(t.args):
            yield from _factors(arg, -power if t.op == "div" and k else power)
    else:
        yield t, power


def _one_fraction(t: Term) -> Term:
    factors = list(_factors(t))
    if (_ZERO, -1) in factors:
        return t
    c = prod((x.data**e for x, e in factors if x.op == "num"), start=Fraction(1))
    rest = [(x, e) for x, e in factors if x.op != "num"] if c else []
    if c == -1 and [(x.op, e) for x, e in rest] == [("add", 1)]:
        return _one_constant(list(map(negated, rest[0][0].args)))
    return tidy(quotient(c, rest))


def _one_constant(args: Sequence[Term]) -> Term:
    """A sum whose numbers are added up, and which begins with a positive term if it has one."""
    flat = [part for arg in args for part in (arg.args if arg.op == "add" else [arg])]
    kept = [part for part in flat if part.op != "num"]
    kept += [term(c)] if (c := sum(part.data for part in flat if part.op == "num")) else []
    if (first := next((part for part in kept if not is_negative(part)), None)) is not None:
        kept.remove(first)
        kept.insert(0, first)
    return _sum(kept or [_ZERO])


def _is_zero(t: Term) -> bool:
    if t.op == "mul":
        return _ZERO in t.args
    return t is _ZERO or (t.op == "vec" and set(t.args) == {_ZERO})


def _simpler(t: Term) -> Term:
    """The outermost step of `simplified`."""
    args, first, last, scalar = t.args, t.args[0], t.args[-1], fits(t.sort, "real")
    match t.op:
        case "add" if scalar:
            return _one_constant(args)
        case "add":
            return _sum([arg for arg in args if not _is_zero(arg)] or [first])
        case "mul" | "div" | "neg" if scalar:
            return _one_fraction(t)
        case "dot" if _is_zero(first) or _is_zero(last):
            return _ZERO
        case "sum" | "E" | "sup" if last is _ZERO:
            return _ZERO
        case "abs" if is_negative(first):
            return _simpler(abs(negated(first)))
        case "abs" if plainly_nonnegative(first):
            return first
        case "pow" if first.op == "abs" and last.op == "num" and last.data % 2 == 0:
            return first.args[0] ** last
        case "pow" if first.op == "sqrt" and last is term(2):
            return first.args[0]
        case "pow" if first.op == "pow" and plainly_nonnegative(first.args[0]):
            return tidy(first.args[0] ** _one_fraction(first.args[1] * last))
        case "min" if first.op == "max" and args[1:] == (last,) and last in first.args:
            return last
        case "min" | "max" if len(distinct := tuple(dict.fromkeys(args))) < len(args):
            return tidy(Term(t.op, distinct)) if distinct[1:] else first
        case "pick" | "if" if len(set(args[1:])) == 1:
            return last
        case "pick" if first.op == "num" and 1 <= first.data < len(args):
            return args[int(first.data)]
        case "entry" if first.op == "vec" and last.op == "num":
            return first.args[int(last.data) - 1] if 1 <= last.data <= len(first.args) else t
    return tidy(t)


@lru_cache(maxsize=20_000)
def simplified(t: Term) -> Term:
    """`t` with its constants gathered, and without labels and the parts that play no role."""
    if not t.args:
        return t
    if t.op == "named":
        return simplified(t.args[0])
    args = list(map(simplified, t.args))
    return _simpler(rebuilt(t, args))


def rebuilt(t: Term, args: Sequence[Term]) -> Term:
    """`t` on equal arguments. A law on reals may prove to be on integers, and so its variable."""
    if t.op not in BINDERS:
        return Term(t.op, tuple(args), t.data)
    old, domain, body = args
    new = variable(old.name, element(domain.sort))
    return Term(t.op, (new, domain, substitute(body, {old: new})))
