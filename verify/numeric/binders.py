"""Sums, means, suprema and "for all", by laying the members of a domain along a new axis."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import accumulate, product
from math import comb, prod
from operator import and_, mul
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from verify.numeric import conjugate
from verify.numeric.arrays import EVERYWHERE, Array, Numbers, TooLarge, Truth, raised
from verify.numeric.symmetry import coordinate_read, exchangeable
from verify.numeric.values import FiniteLaw, Runs, Value, across, choose, compare, stack
from verify.terms.build import Law, Reals, Sign, Sup, maximum, member_of, norm, trace, unnamed, vec
from verify.terms.properties import FINITE, FINITE_SUPPORT, NONEMPTY
from verify.terms.term import Term, term

if TYPE_CHECKING:
    from verify.numeric.evaluate import Evaluator, Scope

BULK, THINNING = 31, 1e-5  # counts that stand for a large binomial law, and the error in that
SHARED = 20_000  # cells, up to which the values inside a binder are kept
_SHARES = [Fraction(0), Fraction(1, 3), Fraction(1)]  # where an interval is probed
_NUMBERS = [Fraction(0), Fraction(1), Fraction(-2), Fraction(1, 7)]
_VECTORS = [vec(1), vec(-2, 1), vec(Fraction(1, 3), -1, 2)]


class Members(NamedTuple):
    value: Value
    length: int
    weights: Numbers | None = None
    inside: Array | None = None  # where ranges differ in length, which cells count
    complete: bool = True  # else these are a few probes of an infinite set
    laws: Sequence[FiniteLaw] = ()  # from which they are drawn


def _axis(values: object, depth: int) -> Array:
    return np.asarray(values).reshape((-1,) + (1,) * (depth + 1))


def _defined(laws: Sequence[FiniteLaw]) -> Array:
    return reduce(and_, (law.defined for law in laws if law.defined is not EVERYWHERE), EVERYWHERE)


def uniform(ev: Evaluator, t: Term, scope: Scope) -> int:
    """An integer that is the same throughout the batch."""
    value, *others = set(ev.value(t, scope).whole().ravel().tolist())
    if others or value < 0:
        raise TooLarge
    return int(value)


def _law(ev: Evaluator, domain: Term, scope: Scope) -> FiniteLaw:
    domain, scope = ev.resolve(domain, scope)
    if domain is Sign:
        domain = Law([1, 1], [1, -1])
    elif domain.op == "signs":
        size = uniform(ev, domain.args[0], scope)
        if size > 12:
            raise TooLarge
        domain = Law([1] * 2**size, [vec(*s or [0]) for s in product((1, -1), repeat=size)])
    if domain.op != "law":
        raise TooLarge
    law: FiniteLaw = ev.value(domain, scope)
    return law


def _coordinate_laws(ev: Evaluator, laws: Term, size: int, scope: Scope) -> list[FiniteLaw]:
    """One law if the coordinates share it; else the law of each."""
    f = laws
    while f.op == "var" or (f.args[-1].op == "apply" and f.args[-1].args[1:] == f.args[:1]):
        f = ev.definitions.get(f, term(0)) if f.op == "var" else f.args[-1].args[0]
        if f.op == "num":
            raise TooLarge
    if f.args[0] not in f.args[-1].free:
        return [_law(ev, laws(1), scope)]
    if size > 24:
        raise TooLarge
    return [_law(ev, laws(j), scope) for j in range(1, size + 1)]


def _counts(size: int, kinds: int) -> Array:
    """Each way to share `size` among `kinds`, as the columns of an array."""
    if kinds == 1:
        return np.array([[size]])
    if kinds == 2:
        return np.stack([np.arange(size + 1), np.arange(size, -1, -1)])
    rests = [_counts(size - k, kinds - 1) for k in range(size + 1)]
    return np.hstack([np.vstack([np.full(r.shape[1], k), r]) for k, r in enumerate(rests)])


def _bulk(law: FiniteLaw, size: int, depth: int) -> Members:
    """A few counts across the bulk of a binomial law, with weights that sum to 1. It is only near
    the truth, which is enough to steer a search."""
    p = np.nan_to_num(law.weights[0].floats())
    stride = np.ceil(np.sqrt(size * p * np.abs(1 - p)) / 2.5).clip(1)
    k = (np.rint(size * p) + stride * _axis(np.arange(BULK) - BULK // 2, depth)).astype(int)
    inside, k = (k >= 0) & (k <= size), k.clip(0, size)
    weights = law.weights[0].chances([k, size - k], law.weights).reshaped(lambda a: a * inside)
    mid, error = (weights / weights.fold("sum")).arrays
    weights = type(weights)(mid, error + THINNING * mid)
    return Members(Runs((k,), law.outcomes, size), BULK, weights, laws=[law])


def _ignores_order(ev: Evaluator, binder: Term, size: Term, home: Scope, scope: Scope) -> bool:
    S, _, body = binder.args
    if home.rebinds(size) or scope.rebinds(size):  # in a definition, its name means another number
        return home is scope and exchangeable(body, S, size, {})
    return exchangeable(body, S, size, ev.definitions)


def _samples(ev: Evaluator, binder: Term, domain: Term, home: Scope, scope: Scope) -> Members:
    size = uniform(ev, domain.args[1], home)
    laws = _coordinate_laws(ev, domain.args[0], size, home)
    if len(laws) == 1 and size > 1 and _ignores_order(ev, binder, domain.args[1], home, scope):
        (law,), kinds = laws, len(laws[0].weights)
        if ev.hasty and kinds == 2 and size > 2 * BULK:
            ev.thinned = max(ev.thinned, size // BULK)
            return _bulk(law, size, scope.depth)
        ev.reserve(scope, length := comb(size + kinds - 1, size))
        counts = [_axis(row, scope.depth) for row in _counts(size, kinds)]
        runs = Runs(tuple(accumulate(counts[:-1])), law.outcomes, size)
        return Members(runs, length, ev.kind.chances(counts, law.weights), laws=laws)
    if not 0 < size <= 24:
        raise TooLarge
    laws = laws * size if len(laws) == 1 else laws
    lengths = [len(law.weights) for law in laws]
    ev.reserve(scope, prod(lengths))
    picks = [_axis(row, scope.depth) for row in np.indices(lengths)]
    outcomes = tuple(choose(k, law.outcomes) for k, law in zip(picks, laws))
    weights = reduce(mul, (choose(k, law.weights) for k, law in zip(picks, laws)))
    runs = Runs(tuple(np.array([j]) for j in range(1, size)), outcomes, size)
    return Members(runs, prod(lengths), weights, laws=laws)


def members(ev: Evaluator, binder: Term, scope: Scope) -> Members:
    domain, home = ev.resolve(binder.args[1], scope)

    def listed(terms: list[Term], complete: bool) -> Members:
        values = [ev.value(t, home) for t in terms]
        return Members(stack(values, scope.depth), len(values), complete=complete)

    match domain.op:
        case "range":
            first, last = (ev.value(end, home).whole() for end in domain.args)
            length = max(int((last - first).max()) + 1, 1)
            ev.reserve(scope, length)
            k = first + _axis(np.arange(length), scope.depth)
            inside = k <= last
            value = ev.kind.integers(np.where(inside, k, first))
            return Members(value, length, inside=None if inside.all() else inside)
        case "sample":
            return _samples(ev, binder, domain, home, scope)
        case "finite" | "region":
            return listed(list(domain.args[domain.op == "region" :]), domain.op == "finite")
        case "interval":
            low, high = domain.args
            return listed([low + share * (high - low) for share in _SHARES], False)
        case "every" if domain.data in ("real", "int"):
            return listed([term(c) for c in _NUMBERS[: 3 if domain.data == "int" else None]], False)
        case "every" | "space" if domain.sort == "set vector":
            size = uniform(ev, domain.args[0], home) if domain.args else 1
            probes = ev.definitions.get(domain)
            found = (
                list(probes.args) if probes is not None else [vec(*v.args[:size]) for v in _VECTORS]
            )
            return listed(found, False)
    law = _law(ev, domain, home)
    weights = stack(law.weights, scope.depth)
    return Members(stack(law.outcomes, scope.depth), len(law.weights), weights, laws=[law])


def _fold(x: Numbers, op: str, length: int, depth: int) -> Numbers:
    def spread(a: Array) -> Array:
        a = raised(a, depth + 2)
        return a if len(a) == length else np.broadcast_to(a, (length, *a.shape[1:]))

    return x.reshaped(spread).fold(op)


def _sum_by_runs(ev: Evaluator, t: Term, read: Term, scope: Scope) -> Value:
    """A sum that reads a sample's coordinates and no index: each run counts by its length."""
    runs: Runs = ev.value(read.args[0], scope)
    first, last = (ev.value(end, scope).whole() for end in t.args[1].args)
    if not ((first > last) | (runs.has(first) & runs.has(last))).all():
        raise TooLarge
    read_runs = [run for run in zip(runs.lengths(first, last), runs.outcomes) if run[0].any()]
    lengths, outcomes = zip(*read_runs or [(0 * first, runs.outcomes[0])])
    counts = stack([ev.kind.integers(n) for n in lengths], scope.depth)
    inner = ev.enter(scope, t.args[0], {read: stack(outcomes, scope.depth)}, len(lengths))
    body = ev.value(t.args[2], inner)
    return across(lambda x: _fold(x * counts, "sum", len(lengths), scope.depth), body)


def _cramer(ev: Evaluator, t: Term, scope: Scope) -> Numbers:
    level, means, x = conjugate.read(t)
    inner, weights, lengths = scope, ev.kind.of([Fraction(1)]), list[int]()
    for mean in means:
        if unnamed(mean.args[1]).op == "sample":  # the tilt is no symmetric function of it
            raise TooLarge
        found = members(ev, mean, inner)
        inner = ev.enter(inner, mean.args[0], {mean.args[0]: found.value}, found.length)
        weights, lengths = weights * found.weights, [found.length, *lengths]  # type: ignore[operator]

    def flat(a: Array) -> Array:
        a = raised(a, inner.depth + 1)
        rest = a.shape[len(lengths) :]
        return np.broadcast_to(a, (*lengths, *rest)).reshape(-1, *rest)

    outcomes = ev.value(x, inner).reshaped(flat)
    return conjugate.cramer(ev.value(level, scope), weights.reshaped(flat), outcomes)


def _is_running(t: Term, scope: Scope) -> bool:
    """Whether only the last index depends on the binders around, as in the partial sums of one
    series. A product is always taken so."""
    x, span, body = t.args
    if t.op not in ("sum", "prod", "sup") or span.op != "range":
        return False
    return t.op == "prod" or (
        scope.cells > 1 and not any(map(scope.rebinds, span.args[0].free | (body.free - {x})))
    )


def _running(ev: Evaluator, t: Term, scope: Scope) -> Value:
    """Each is read off one table of partial results, so a sum of such sums takes linear time."""
    x, span, body = t.args
    first, last = (ev.value(end, scope).whole() for end in span.args)
    home = scope if any(map(scope.rebinds, span.args[0].free | (body.free - {x}))) else ev.root
    length = max(int((last - first).max()) + 1, 1)
    ev.reserve(home, length)
    k = ev.kind.integers(first + _axis(np.arange(length), home.depth))
    terms, place = ev.value(body, ev.enter(home, x, {x: k}, length)), last - first
    some = Truth.known(place >= 0)

    def spread(a: Array) -> Array:
        return np.broadcast_to(a := raised(a, home.depth + 2), (length, *a.shape[1:]))

    def picked(table: Array) -> Array:
        table = table.reshape(length, *(1,) * (scope.depth - home.depth), *table.shape[1:])
        return np.asarray(np.take_along_axis(table, raised(place.clip(0), table.ndim), 0)[0])

    def read(part: Numbers) -> Numbers:
        found = part.reshaped(spread).running("max" if t.op == "sup" else t.op).reshaped(picked)
        test = some._replace(defined=some.sure) if t.op == "sup" else some
        return (
            found
            if some.sure.all()
            else found.select(test, found, found.of([Fraction(t.op == "prod")]))
        )

    return across(read, terms)


def _entered(ev: Evaluator, t: Term, scope: Scope) -> tuple[Members, Scope]:
    """The members of a binder's domain, and the scope inside. Small binders of one variable over
    one domain share them, and so the values of what their bodies have in common."""
    x, domain, _ = t.args
    drawn = members(ev, t, scope) if domain.sort.startswith("law sample") else None  # or by counts
    key = scope, x, domain, drawn and drawn.length
    if ev.entered and key in ev.entered:
        return ev.entered[key]
    found = drawn or members(ev, t, scope)
    inner = ev.enter(scope, x, {x: found.value}, found.length)
    if ev.entered is not None and inner.cells * ev.batch <= SHARED:
        ev.entered[key] = found, inner
    return found, inner


def evaluate(ev: Evaluator, t: Term, scope: Scope) -> Value:
    x, domain, body = t.args
    if t.op == "sum" and (read := coordinate_read(t)) is not None:
        return _sum_by_runs(ev, t, read, scope)
    if t.op == "sum" and x not in body.free:
        count = ev.value(maximum(domain.args[1] - domain.args[0] + 1, 0), scope)
        whole, some = across(count.__mul__, ev.value(body, scope)), count.sign("lt")
        if some.sure.all():
            return whole
        return across(lambda x: x.select(some, x, x.of([Fraction(0)])), whole)
    if _is_running(t, scope):
        return _running(ev, t, scope)
    if t.op == "sup" and unnamed(domain) is Reals:
        return _cramer(ev, t, scope)
    found, inner = _entered(ev, t, scope)
    value = ev.value(body, inner)
    if t.op == "forall":
        if found.inside is not None:
            value = Truth.known(found.inside).implies(value)
        plain, home = ev.resolve(domain, scope)
        if plain.op == "interval":  # it may be empty
            value = ev.value(plain.args[0] <= plain.args[1], home).implies(value)
        if plain.op == "region":  # a probe may lie outside it
            inner = ev.enter(scope, x, {}, found.length)
            value = membership(ev, found.value, domain, scope, inner).implies(value)
        truth = Truth._make(raised(a, scope.depth + 2).all(0) for a in value)
        return (truth if found.complete else truth & Truth.unknown()).where(_defined(found.laws))
    if not found.complete:
        raise TooLarge

    def fold(part: Numbers) -> Numbers:
        if t.op == "E" and found.weights is not None:
            part = part * found.weights
        if found.inside is not None:  # a range's spare cells repeat its first member
            test = Truth.known(found.inside)
            if t.op == "sup":
                test = test._replace(defined=found.inside[:1])
            part = part.select(test, part, part if t.op == "sup" else part.of([Fraction(0)]))
        return _fold(part, "max" if t.op == "sup" else "sum", found.length, scope.depth)

    return ev.only(_defined(found.laws), across(fold, value))


def _among(value: Value, choices: tuple[Value, ...]) -> Truth:
    if isinstance(value, Runs):  # samples are not compared
        raise TooLarge
    return ~reduce(and_, (~compare("eq", value, choice) for choice in choices))


def _in_support(value: Value, law: FiniteLaw) -> Truth:
    return _among(value, law.outcomes).where(law.defined)


def membership(
    ev: Evaluator, value: Value, domain: Term, scope: Scope, axes: Scope | None = None
) -> Truth:
    """Whether `value`, which has the axes of `axes` or else of `scope`, lies in the domain."""
    domain, home = ev.resolve(domain, scope)
    match domain.op:
        case "every":
            return Truth.known(True)
        case "range" | "interval":
            low, high = (ev.value(end, home) for end in domain.args)
            inside = compare("le", low, value) & compare("le", value, high)
            floor = ev.kind.call("floor", value) if domain.op == "range" else None
            return inside if floor is None else inside & compare("eq", value, floor)
        case "space":
            spare = value[uniform(ev, domain.args[0], home) :]
            return reduce(and_, (entry.sign("eq") for entry in spare), Truth.known(True))
        case "finite":
            return _among(value, tuple(ev.value(t, home) for t in domain.args))
        case "region":
            v, margin = domain.args[0].args
            inner = replace(axes or scope, values={v: value}, binds=frozenset([v]), parent=home)
            truth: Truth = ev.value(margin, inner).sign("le")
            return truth
        case "sample":
            size = int(ev.value(domain.args[1], home).whole().max())
            laws = _coordinate_laws(ev, domain.args[0], size, home)
            drawn = (
                value.outcomes
                if len(laws) == 1
                else [value.at(np.array([j + 1])) for j in range(size)]
            )
            laws = laws * len(drawn) if len(laws) == 1 else laws
            return reduce(and_, map(_in_support, drawn, laws))
    return _in_support(value, _law(ev, domain, home))


def end_samples(ev: Evaluator, hypotheses: Sequence[Term]) -> None:
    """From now on, a sample that is said to have m draws has no value beyond them."""
    for S, law in (p.args for p in hypotheses if p.op == "in"):
        if S.op == "var" and S.sort.startswith("sample "):
            law, home = ev.resolve(law, ev.root)
            if law.op == "sample":
                ev.root.values[S] = replace(ev(S), size=uniform(ev, law.args[1], home))


def has_property(ev: Evaluator, p: Term, scope: Scope) -> Truth:
    """Listing the members of a set or a law shows that it has some, or finitely many, and that a
    mean or a supremum over it is finite. Of any other property it shows nothing."""
    if p.data == FINITE:
        t = p.args[0]
        size = abs(t) if t.sort == "real" else norm(t) if t.sort == "vector" else abs(trace(t))
        has_value: Truth = ev.value(size > -1, scope)
        return has_value
    if p.data not in (NONEMPTY, FINITE_SUPPORT):
        return Truth.unknown()
    domain, home = ev.resolve(p.args[0], scope)
    if domain.op == "region" and p.data == NONEMPTY:
        probes = (membership(ev, ev.value(x, home), domain, home) for x in domain.args[1:])
        return ~reduce(and_, (~inside for inside in probes), Truth.unknown())
    zero: Numbers = ev.value(Sup(member_of(domain, "x"), domain, 0), home)
    return zero.sign("eq")
