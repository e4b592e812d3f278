"""Corrupted regression on a finite law, with every constant of its hypotheses computed."""

from verify.library.convex.mirrors import clip
from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    ONE,
    E,
    Finite,
    Law,
    Region,
    Sum,
    Vectors,
    lam,
    maximum,
    minimum,
    norm,
    pick,
    placeholders,
    sqrt,
    vec,
    where,
    within,
)
from verify.terms.term import Like, Term, substitute, variable

from .corruption import CorruptedRegression

(x,) = placeholders(__name__, "x", "vector")
(s,) = placeholders(__name__, "s")
z, j = placeholders(__name__, "z j", "int")
(S,) = placeholders(__name__, "S", "sample int")


def _top_eigenvalue(entries: list[Term]) -> Term:
    """Of a symmetric matrix of order 1 or 2, given its upper triangle."""
    if len(entries) == 1:
        return entries[0]
    a, b, c = entries
    return (a + c) / 2 + sqrt((a - c) ** 2 / 4 + b**2)


def corrupted_model(instance: Instance, model: CorruptedRegression, d: int = 1, m: int = 1) -> None:
    """Two data points in dimension 1 or 2, each measured cleanly or with an outlier of its own.

    The link is a line plus a multiple of Huber's function, so that its slope is monotone.
    """

    losses, truth, radius = model.losses, model.truth, model.radius
    points = [
        vec(instance.positive("z1"), *[0] * (d - 1)),
        instance.vector("z2_", d),
    ]
    share, rate = instance.share("share"), instance.real("corrupt", 0, 1)
    other = instance.real("corrupt2", 0, 1) if instance.relaxed("independence") else rate
    weights = share * (1 - rate), (1 - share) * (1 - other), share * rate, (1 - share) * other
    law = instance.let("law", Law(weights, range(1, 5)))
    bend, knot, width = instance.real("bend"), instance.real("knot"), instance.positive("width")
    turn = clip(s - knot, -width, width)
    reach = radius * maximum(*map(norm, points))
    ends = [bend * clip(side * reach - knot, -width, width) for side in (1, -1)]
    least = instance.positive("least_slope")
    base = instance.let("base", least - minimum(*ends))
    products = [
        model.data(z)[a] * model.data(z)[b] for a, b in [(1, 1), (1, 2), (2, 2)][: 2 * d - 1]
    ]
    sampled = [Sum(j, 1, losses.m, substitute(part, {z: S[j]})) / m for part in products]
    # E|<u, data>| is concave between the directions normal to the points, so is least at one.
    shares = share, 1 - share
    if d == 1:
        support = E(z, law, abs(model.data(z)[1]))
    else:
        area = abs(points[0][1] * points[1][2])
        support = area * minimum(*(w / norm(point) for w, point in zip(shares, points[::-1])))
    probes = [truth, -radius * vec(1, *[0] * (d - 1)), radius * vec(*[0] * (d - 1), 1) / 3]
    meanings: dict[Term, Like] = {
        losses.P: law,
        losses.m: m,
        losses.T: Region(lam(x, radius**2 - norm(x) ** 2), *probes),
        model.data: lam(z, pick(z, *points, *points)),
        model.delta: lam(z, pick(z, 0, 0, 1, 1)),
        model.xi: lam(z, pick(z, 0, 0, instance.real("outlier1"), instance.real("outlier2"))),
        model.link: lam(s, z, base * s + bend * turn * (s - knot - turn / 2)),
        model.slope: lam(s, z, base + bend * turn),
        truth: instance.positive("size") * (vec(1) if d == 1 else vec(1, instance.real("turn"))),
        model.a: 1 + instance.positive("room"),
        model.c: support * instance.misstated("support"),
        model.C: sqrt(_top_eigenvalue([E(z, law, part) for part in products]))
        * instance.misstated("second_moment"),
        model.spread: lam(S, _top_eigenvalue(sampled)),
        model.least: least * instance.misstated("monotone"),
        model.most: base + maximum(*ends),
        model.L: abs(bend) * instance.misstated("curvature"),
        model.p_fail: weights[2] + weights[3],
    }
    for symbol, meaning in meanings.items():
        instance.define(symbol, meaning)
    instance.definitions[Vectors] = Finite(*probes)
    given = [*model.given.values(), *model.sampled.values()]
    instance.builds_in(
        *(p for h in given for p in h.parts if p.op not in ("le", "lt")),
    )
    along = lam(s, model.risk(s * truth))
    instance.picture = Picture("multiple of x̄", (-model.a, model.a), {"f": along})


def risk_subgradient(
    instance: Instance, model: CorruptedRegression, point: Term, slope: Term, kappa: Term, d: int
) -> None:
    """A point of the ball, and a mean of subgradients of the losses plus a normal to the ball."""
    law = instance.definitions[model.losses.P]
    aim = instance.vector("x", d)
    beyond = ONE if instance.relaxed("inside") else maximum(norm(aim), 1)
    instance.define(point, model.radius * aim / beyond)
    residual = model.residual(point, z)
    sign = where(residual > 0, 1, where(residual < 0, -1, instance.real("at_kink", -1, 1)))
    mean = E(z, law, sign * model.slope(model.score(point, z), z) * model.data(z))
    instance.define(slope, mean + (beyond - 1) * instance.nonnegative("normal") * aim)
    instance.define(kappa, abs(variable("bend")) * E(z, law, norm(model.data(z)) ** 2))
    inside = within(point, model.losses.T)
    instance.builds_in(model.subgradient(point, slope, kappa), inside)
