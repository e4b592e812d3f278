"""Regression on a line with one outlier. Its risks have two kinks."""

from verify.library.convex.geometry import Euclidean
from verify.library.convex.mirrors import clip
from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    ZERO,
    Finite,
    Law,
    Region,
    Sum,
    Vectors,
    lam,
    maximum,
    minimum,
    pick,
    placeholders,
    vec,
    where,
)
from verify.terms.convexity import is_ball
from verify.terms.term import Like, Term

from .corruption import CorruptedRegression
from .feature_losses import FeatureLoss, RiskPair

x, v = placeholders(__name__, "x v", "vector")
z, j = placeholders(__name__, "z j", "int")
(S,) = placeholders(__name__, "S", "sample int")
(s,) = placeholders(__name__, "s")


def line_with_outlier(
    instance: Instance,
    model: CorruptedRegression,
    pair: RiskPair,
    point: Term,
    slope: Term,
    m: int,
) -> None:
    """One data point and a straight link; a corrupted measurement plants a second signal, to the
    right of the truth. `point` is any point of X, and `slope` the shortest subgradient there.

    The caller says what rho is.
    """
    losses, gain, data = model.losses, instance.positive("gain"), instance.positive("z")
    truth, radius = instance.real("truth"), model.radius
    planted = instance.let("planted", truth + abs(truth) * instance.nonnegative("offset"))
    rate = instance.share("corrupt") / 2
    probes = vec(truth), vec(-radius), vec(radius / 3)
    meanings: dict[Term, Like] = {
        losses.P: Law([1 - rate, rate], [1, 2]),
        losses.m: m,
        losses.T: Region(lam(x, radius - abs(x[1])), *probes),
        Euclidean.d: 1,
        model.data: lam(z, vec(data)),
        model.delta: lam(z, pick(z, 0, 1)),
        model.xi: lam(z, gain * data * (planted - truth)),
        model.link: lam(s, z, gain * s),
        model.slope: lam(s, z, gain),
        model.truth: vec(truth),
        model.a: 1 + instance.positive("margin"),
        model.spread: lam(S, data**2),
        model.p_fail: rate,
        model.L: 0,
        pair.p_m: 0,
        FeatureLoss.scores: lam(x, z, vec(data * x[1])),
        **dict.fromkeys((model.c, model.C), data),
        **dict.fromkeys((model.least, model.most), gain),
    }
    for symbol, meaning in meanings.items():
        instance.define(symbol, meaning)
    instance.definitions[Vectors] = Finite(*probes)
    steepest = gain * data
    pull = steepest * Sum(j, 1, losses.m, model.delta(S[j])) / m  # the weight of the second kink
    between = steepest - 2 * pull

    def sides(at: Term) -> tuple[Term, Term]:
        left = where(at <= truth, -steepest, where(at <= planted, between, steepest))
        return left, where(at < truth, -steepest, where(at < planted, between, steepest))

    left, right = sides(x[1])
    inside = minimum(where(x[1] <= -radius, 0, v[1] - left), where(x[1] >= radius, 0, right - v[1]))
    instance.define(pair.slopes_S, lam(S, x, Region(lam(v, inside), vec(left), vec(right))))
    place = clip(truth + (planted - truth) * instance.real("place"), -radius, radius)
    left, right = sides(place)
    shortest = where(place <= -radius, minimum(right, 0), clip(ZERO, left, right))
    instance.define(point, lam(S, vec(place)))
    instance.define(slope, lam(S, vec(where(place >= radius, maximum(left, 0), shortest))))
    given = {**model.given, **model.sampled, **Euclidean.given}
    built = [*given.values(), pair.graphs[pair.slopes_S.name]]
    built += [model.as_features.given["scores"]]
    instance.builds_in(*built, *is_ball(losses.T, radius))
    instance.builds_in(*pair.on_graph(point, slope, True))
    instance.say("There is one data point and a straight link. An outlier plants a second signal.")
    instance.picture = Picture("x", (-radius, radius), {"f": lam(s, model.risk(vec(s)))})
