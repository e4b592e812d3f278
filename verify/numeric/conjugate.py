"""The one supremum over all reals that can be enclosed: the Cramér transform of a finite law."""

from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, ctx

from verify.numeric import balls
from verify.numeric.arrays import Array, Numbers, TooLarge
from verify.numeric.enclosures import Enclosures, each
from verify.numeric.floats import Floats
from verify.terms.build import unnamed
from verify.terms.term import Term

REACH = 40.0  # asinh of the largest tilt, in units of the largest outcome


def read(supremum: Term) -> tuple[Term, list[Term], Term]:
    """The t, the means and the X of sup over s of `t*s - log(E ... E exp(s*X))`."""
    s, _, body = supremum.args

    def parts(t: Term, op: str, count: int) -> tuple[Term, ...]:
        if unnamed(t).op != op or len(unnamed(t).args) != count:
            raise TooLarge
        return unnamed(t).args

    linear, rest = parts(body, "add", 2)
    (t, first), (inner,) = parts(linear, "mul", 2), parts(parts(rest, "neg", 1)[0], "log", 1)
    means = []
    while unnamed(inner).op == "E":
        means.append(unnamed(inner))
        inner = means[-1].args[2]
    second, x = parts(parts(inner, "exp", 1)[0], "mul", 2)
    moving = [t, x, *(part for mean in means for part in mean.args[:2])]
    if first is not s or second is not s or any(s in part.free for part in moving):
        raise TooLarge
    return t, means, x


def _tilt(t: Array, weights: Array, outcomes: Array) -> Array:
    """Where the tilted mean is t, by bisection in floats. The outcomes lie along the first axis."""
    scale = np.maximum(np.abs(outcomes).max(0), 1e-300)
    excess, logs = (outcomes - t) / scale, np.log(weights)
    u, step = np.zeros(excess.shape[1:]), REACH / 2
    for _ in range(36):
        exponents = logs + np.sinh(u) * excess
        u = u - step * np.sign((excess * np.exp(exponents - exponents.max(0))).sum(0))
        step /= 2
    return np.where(np.abs(u) < REACH - 1, np.sinh(u) / scale, np.nan)


def cramer(t: Numbers, weights: Numbers, outcomes: Numbers) -> Numbers:
    """sup over s of t s - log E exp(s X); undefined where it is infinite or not attained."""
    start = _tilt(t.floats(), weights.floats(), outcomes.floats())
    excess = outcomes - t

    def moments(s: Any, count: int) -> list[Any]:
        terms = [weights * t.call("exp", s * excess)]
        while len(terms) < count:
            terms.append(terms[-1] * excess)
        return [part.fold("sum") for part in terms]

    if isinstance(t, Floats):
        return -t.call("log", moments(Floats(start, np.zeros(start.shape)), 1)[0])
    s = Enclosures(each(arb, start.astype(object)))
    for _ in range(int(np.log2(ctx.prec / 24)) + 2):  # Newton
        _, slope, curve = moments(s, 3)
        s = Enclosures(each(lambda x: arb(x).mid(), (s - slope / curve).values))
    # M(s) = E exp(s (X - t)) is convex. If its slope changes sign within `reach` of s, its least
    # value lies there, and the tangent at s bounds it from below.
    mass, slope, curve = moments(s, 3)
    unit = Enclosures.call("sqrt", mass / curve) + Enclosures.call("abs", s)
    reach = unit * Enclosures.of([Fraction(1, 2 ** (ctx.prec // 2))])
    reach = Enclosures(each(lambda x: arb(x).mid(), reach.values))
    turns = (-moments(s - reach, 2)[1]).sign("le") & moments(s + reach, 2)[1].sign("le")
    least = each(balls.hull, mass.values, (mass - Enclosures.call("abs", slope) * reach).values)
    return -Enclosures.call("log", Enclosures(np.where(turns.sure, least, balls.NAN)))
