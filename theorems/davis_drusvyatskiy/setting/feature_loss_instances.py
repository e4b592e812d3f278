"""Lipschitz losses of a few features, on finite laws."""

from verify.library.convex.geometry import Euclidean
from verify.library.convex.mirrors import Box, mirror
from verify.library.convex.proximal import rho, rhobar
from verify.library.convex.proximal_instances import Model, graph_distance, subgradients
from verify.library.finite import finite_law
from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    E,
    Finite,
    Sum,
    dot,
    function,
    lam,
    maximum,
    minimum,
    norm,
    pick,
    placeholders,
    sqrt,
    vec,
)
from verify.terms.term import Like, Term

from .feature_losses import FeatureLoss, RiskPair

j, k, z = placeholders(__name__, "j k z", "int")
x, v = placeholders(__name__, "x v", "vector")
(S,) = placeholders(__name__, "S", "sample int")
(t,) = placeholders(__name__, "s")


def _vector(instance: Instance, name: str, d: int) -> Term:
    return instance.vector(f"{name}_", d) if d > 1 else vec(instance.real(name))


def finite_model(
    instance: Instance, model: FeatureLoss, m: int, points: int = 2, d: int = 1, K: int = 1
) -> None:
    """A finite X and two outcomes. Each loss is extended over X by McShane's formula."""
    losses, labels = model.losses, range(1, points + 1)
    instance.define(losses.P, finite_law(instance, 2))
    instance.define(losses.m, m)
    instance.define(model.K, K)
    features = [[_vector(instance, f"phi{c}{n}", d) for n in (1, 2)] for c in range(1, K + 1)]
    instance.define(model.phi, lam(k, z, pick(k, *(pick(z, *row) for row in features))))
    scores = vec(*(dot(x, model.phi(c, z)) for c in range(1, K + 1)))
    instance.define(model.scores, lam(x, z, scores))
    places = [vec(*[0] * d), *(_vector(instance, f"x{n}", d) for n in labels[:-1])]
    instance.define(losses.T, Finite(*places))
    instance.define(model.x0, places[0])
    instance.define(model.B, maximum(*map(norm, places[1:])) * instance.misstated("region"))
    steep = pick(z, *(instance.nonnegative(f"L{n}") for n in (1, 2)))
    instance.define(model.L, lam(z, steep * instance.misstated("lipschitz")))
    wishes = [pick(z, *(instance.real(f"f{n - 1}{c}") for c in (1, 2))) for n in labels]
    cones = (w + steep * sqrt(model.apart(x, at, z)) for w, at in zip(wishes, places))
    instance.define(model.f, lam(x, z, minimum(*cones)))
    instance.builds_in(model.given["lipschitz"], model.given["region"].parts[0])
    instance.say(f"X has {points} points, z two values, and f is extended by McShane's formula.")
    marks = {f"f(x, {n})": [(at[1], model.f(at, n)) for at in places] for n in (1, 2)}
    instance.picture = Picture("first coordinate of x", marks=marks)


def kinked_model(instance: Instance, model: FeatureLoss, pair: RiskPair, m: int) -> Box:
    """An interval and two outcomes. Each loss is a tilt and a kink, and r is a quadratic.

    The caller says what rhobar is; it must exceed rho.
    """
    space, losses = mirror(instance, Euclidean), model.losses
    assert isinstance(space, Box)
    unit = instance.positive(rho) * space.length
    tilts = pick(z, *(instance.real(f"tilt{n}") for n in (1, 2)))
    kinks = pick(z, *(instance.nonnegative(f"kink{n}") for n in (1, 2)))
    tilt = instance.define(function("tilt"), lam(z, unit * tilts))
    kink = instance.define(function("bend"), lam(z, unit * kinks))
    curvature = rho * instance.real("curvature", -1)
    law = instance.let("law", finite_law(instance, 2))
    meanings: dict[Term, Like] = {
        losses.P: law,
        losses.m: m,
        model.K: 1,
        model.phi: lam(k, z, vec(1)),
        model.scores: lam(x, z, x),
        model.x0: vec(0),
        model.B: space.length * instance.misstated("region"),
        model.f: lam(x, z, kink(z) * space.kink(x) - tilt(z) * x[1]),
        model.L: lam(z, (kink(z) + abs(tilt(z))) * instance.misstated("lipschitz")),
        pair.r: lam(x, curvature * Euclidean.Phi(x)),
        pair.modulus: lam(S, rho),
        pair.p_m: 0,
    }
    for symbol, meaning in meanings.items():
        instance.define(symbol, meaning)
    kappa = rhobar + curvature
    means = [E(z, law, part(z)) for part in (tilt, kink)]
    sampled = [Sum(j, 1, losses.m, part(S[j])) / m for part in (tilt, kink)]
    for first, (pull, weight), (prox, slopes, reach) in (
        ([], means, (pair.prox, pair.slopes, pair.reach)),
        ([S], sampled, (pair.prox_S, pair.slopes_S, pair.reach_S)),
    ):
        risk = Model(space, kappa, vec(pull / kappa), weight / kappa)
        instance.define(prox, lam(*first, x, risk.prox(x)))
        instance.define(slopes, lam(*first, x, subgradients(risk, x)))
        instance.define(reach, lam(*first, x, v, graph_distance(risk, x, v)))
    given = {**model.given, **pair.given, **pair.graphs}
    instance.builds_in(*given.values())
    curves = {f"f(x, {n})": lam(t, model.f(vec(t), n)) for n in (1, 2)}
    instance.picture = Picture("x", (space.low, space.high), curves)
    return space


def graph_point(
    instance: Instance, pair: RiskPair, point: Term, slope: Term, centre: Term, empirical: bool
) -> None:
    """The point of a graph that belongs to this centre, by Fermat's rule. Every point has one."""
    nearest = pair.prox_S(S, centre) if empirical else pair.prox(centre)
    instance.define(point, lam(S, nearest))
    instance.define(slope, lam(S, rhobar * (centre - nearest)))
    instance.builds_in(*pair.on_graph(point, slope, empirical))
