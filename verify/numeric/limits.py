"""Series, endless products and integrals. Enclosures hold their true values, and are undefined
unless absolute convergence is certain. Floats estimate them by double exponential quadrature."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np
from flint import ctx

from verify.numeric import balls, quadrature
from verify.numeric.arrays import Array, Numbers, TooLarge, raised
from verify.numeric.enclosures import Enclosures, each
from verify.numeric.floats import Floats
from verify.numeric.tails import NoBound, Tail
from verify.terms.build import ONE, ends, log, node, total, unnamed
from verify.terms.sequences import is_recursive
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, fresh, substitute, variable

if TYPE_CHECKING:
    from verify.numeric.evaluate import Evaluator, Scope

HEAD, LONG_HEAD = 128, 2048  # terms that are added one by one; the second at a high precision
STEP = 1 / 16
_GRID = np.arange(-64, 65) * STEP
_SPREAD, _SPEED = np.pi / 2 * np.sinh(_GRID), np.pi / 2 * np.cosh(_GRID) * STEP


def evaluate(ev: Evaluator, t: Term, scope: Scope) -> Numbers:
    x, domain, body = t.args
    if t.sort != "real" or any(is_recursive(ev.definitions.get(a, a)) for a in body.free):
        raise TooLarge
    if t.op == "integral":
        return (_estimated if ev.kind is Floats else _enclosed)(ev, t, scope)
    count = LONG_HEAD if ev.kind is Enclosures and ctx.prec > 1000 and ev.batch == 1 else HEAD
    if t.op == "prod":
        head: Numbers = ev.value(
            node("prod", x, node("range", domain.args[0], domain.args[0] + (count - 1)), body),
            scope,
        )
        rest = evaluate(
            ev, node("series", x, node("onward", domain.args[0] + count), log(body)), scope
        )
        return head * ev.kind.call("exp", rest)
    first: Numbers = ev.value(domain.args[0], scope)
    steps = ev.kind.integers(_along(np.arange(count), scope))
    terms = _at(ev, t, scope, (first + steps).as_integer(), count)
    start = first + ev.kind.integers(np.array([count]))
    if isinstance(start, Floats):
        return terms.fold("sum") + _estimated_tail(ev, t, scope, start)
    body, constants = _prepared(ev, t, scope)

    def tail(start: balls.Number, *values: balls.Number) -> balls.Number:
        with suppress(NoBound):
            return Tail(x, start, dict(zip(constants, values))).sum(body)
        return balls.NAN

    return terms.fold("sum") + _by_cell(tail, [start, *constants.values()])


def _along(values: Array, scope: Scope) -> Array:
    return values.reshape((-1,) + (1,) * (scope.depth + 1))


def _at(ev: Evaluator, t: Term, scope: Scope, places: Numbers, count: int) -> Numbers:
    """The body at `places`, which lie along a new first axis."""
    found: Numbers = ev.value(t.args[2], ev.enter(scope, t.args[0], {t.args[0]: places}, count))
    return found.reshaped(
        lambda a: np.broadcast_to(b := raised(a, scope.depth + 2), (count, *b.shape[1:]))
    )


# Enclosures


def _prepared(ev: Evaluator, t: Term, scope: Scope) -> tuple[Term, dict[Term, Numbers]]:
    """The body as a closed form in its variable and in new ones, and the values of those."""
    x, constants = t.args[0], dict[Term, Numbers]()

    def walk(u: Term, depth: int) -> Term:
        u = unnamed(u)
        if u is x or u.op == "num":
            return u
        if x not in u.free and u.sort in ("int", "real"):
            name = fresh(variable(f"c{len(constants)}", u.sort), x)
            constants[name] = ev.value(u, scope)
            return name
        if u.op == "apply" and depth < 8 and (f := ev.definition(u.args[0])).op == "lam":
            if x in f.free or any(
                map(scope.rebinds, f.free | {u.args[0]})
            ):  # a name has two meanings
                raise TooLarge
            return walk(f(*u.args[1:]), depth + 1)
        if u.op == "E" and u.sort == "real":
            return walk(_written_mean(ev, u, x, scope), depth)
        if u.op in (*BINDERS, "apply", "lam") or u.sort not in ("int", "real", "prop"):
            raise TooLarge
        return Term(u.op, tuple(walk(arg, depth) for arg in u.args), u.data)

    return walk(t.args[2], 0), constants


def _written_mean(ev: Evaluator, mean: Term, x: Term, scope: Scope) -> Term:
    """A mean over a finite law that does not depend on x, as a sum over its outcomes. The mean of 1
    is a factor, since it is defined only if the weights make a law."""
    z, domain, body = mean.args
    law = unnamed(domain)
    if law.op == "var" and not scope.rebinds(law):
        law = unnamed(ev.definition(law))
    is_listed = law.op == "law" and law.args[0].op == "vec"
    if not is_listed or x in law.free or any(map(scope.rebinds, law.free)):
        raise TooLarge
    weights = law.args[0].args
    parts = (w * substitute(body, {z: at}) for w, at in zip(weights, law.args[1:], strict=True))
    return node("E", z, domain, ONE) * total(parts) / total(weights)


def _by_cell(f: Callable[..., balls.Number], arguments: list[Numbers]) -> Numbers:
    return Enclosures(each(f, *(a.arrays[0] for a in arguments)))


def _enclosed(ev: Evaluator, t: Term, scope: Scope) -> Numbers:
    low, high = ends(t.args[1])
    body, constants = _prepared(ev, t, scope)
    ev.reserve(scope, 8 * len(_GRID))

    def one(a: balls.Number, b: balls.Number, *values: balls.Number) -> balls.Number:
        a, b = None if low is None else a, None if high is None else b
        return quadrature.integral(body, t.args[0], a, b, dict(zip(constants, values)))

    limits = [
        ev.kind.integers(np.zeros(1, int)) if end is None else ev.value(end, scope)
        for end in (low, high)
    ]
    return _by_cell(one, [*limits, *constants.values()])


# Floats


def _weighed(parts: Array) -> Floats:
    """The sum of a quadrature's parts. Far out, one that has overflowed counts as nothing, if the
    last that has not is negligible. Halving the nodes shows the error."""
    finite = np.isfinite(parts)
    sizes = np.abs(parts := np.where(finite, parts, 0))
    outermost = finite & ((finite.cumsum(0) == 1) | (finite[::-1].cumsum(0)[::-1] == 1))
    gaps = (finite[1:] & ~finite[:-1]).sum(0) + finite[0] != 1
    edge, whole = (sizes * outermost).sum(0) / STEP, parts.sum(0)
    value = np.where(gaps | (edge > 1e-2 * sizes.sum(0)), np.nan, whole)
    return Floats(value, np.abs(whole - 2 * parts[::2].sum(0)) + edge + 1e-13 * sizes.sum(0))


def _estimated(ev: Evaluator, t: Term, scope: Scope) -> Numbers:
    low, high = (None if end is None else ev.value(end, scope).mid for end in ends(t.args[1]))
    s, speed = _along(_SPREAD, scope), _along(_SPEED, scope)
    if low is not None and high is not None:
        x, weight = low + (high - low) / (1 + np.exp(-2 * s)), (high - low) / 2 / np.cosh(s) ** 2
    elif low is None and high is None:
        x, weight = np.sinh(s), np.cosh(s)
    else:
        x, weight = high - np.exp(s) if low is None else low + np.exp(s), np.exp(s)
    ev.work += 10_000 * scope.cells  # an enclosure takes far longer than this estimate
    return _weighed(_at(ev, t, scope, Floats(x, 0 * x), len(s)).floats() * weight * speed)


def _estimated_tail(ev: Evaluator, t: Term, scope: Scope, start: Floats) -> Floats:
    """As the integral of the broken line through the terms."""
    distance = np.abs(start.mid) * np.exp(_along(_SPREAD, scope))
    x = start.mid - 0.5 + distance
    k, beyond = np.floor(np.minimum(x, 2.0**50)), x > 2.0**50
    below, above = (_at(ev, t, scope, Floats(j, 0 * j), len(x)).floats() for j in (k, k + 1))
    line = np.where(beyond, np.nan, below + (above - below) * (x - k))
    return _weighed(line * distance * _along(_SPEED, scope))
