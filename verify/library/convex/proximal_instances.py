"""Weakly convex functions with known proximal maps: a multiple of Phi, a tilt and a kink."""

from dataclasses import dataclass
from typing import Any

from verify.library.convex.mirrors import Box, Mirror, mirror
from verify.library.convex.proximal import (
    Graph,
    WeaklyConvex,
    closeness,
    hessian,
    l,
    rho,
    rhobar,
    u,
)
from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    ZERO,
    Region,
    dot,
    lam,
    maximum,
    minimum,
    placeholders,
    vec,
    where,
    within,
)
from verify.terms.term import Term, variable

x, v = placeholders(__name__, "x v", "vector")
(t,) = placeholders(__name__, "s")


def step_sizes(instance: Instance, positive: bool) -> Term:
    """Draw rho < rhobar, and return kappa, the curvature of g + rhobar Phi relative to Phi.

    Weak convexity makes kappa at least rhobar - rho. Without it, kappa is any positive number.
    """
    free = instance.relaxed("positive_step") or not positive
    (instance.real if free else instance.positive)(rhobar)
    gap = (instance.real if instance.relaxed("gap") else instance.positive)("gap")
    instance.define(rho, rhobar - gap)
    loose = instance.relaxed("weak_convexity")
    stiffness = instance.positive("stiffness") if loose else instance.real("stiffness", 1)
    if instance.relaxed("gap"):  # any positive kappa exceeds a negative gap
        return instance.let("kappa", where(gap > 0, gap * stiffness, -gap / stiffness))
    return instance.let("kappa", abs(gap) * stiffness)


@dataclass(frozen=True)
class Model:
    """g = (kappa - rhobar) Phi + kappa (weight kink - <pull, .>), which bends down if kappa <
    rhobar.

    So g + rhobar D(., centre) is kappa (Phi - <pull + rhobar grad Phi(centre) / kappa, .> + weight
    kink) up to a constant, and the mirror minimises that.
    """

    mirror: Mirror
    kappa: Term
    pull: Term
    weight: Term

    def value(self, point: Term) -> Term:
        bend = (self.kappa - rhobar) * self.mirror.geometry.Phi(point)
        return bend + self.kappa * (self.weight * self.mirror.kink(point) - dot(self.pull, point))

    def slope(self, centre: Term) -> Term:
        return self.pull + rhobar / self.kappa * self.mirror.geometry.grad(centre)

    def prox(self, centre: Term) -> Term:
        return self.mirror.solve(self.slope(centre), self.weight)


def aimed(space: Mirror, kappa: Term, centre: Term) -> Model:
    """A model whose tilt is solved for, from where the proximal point of `centre` is to fall."""
    instance = space.instance
    pull = space.aim("aim") - rhobar / kappa * space.geometry.grad(centre)
    weight = space.unit * instance.nonnegative("kink") if space.kinked else ZERO
    return Model(space, kappa, instance.let("pull", pull), weight)


def _declare(g: WeaklyConvex, model: Model, level: Term = ZERO) -> None:
    instance = model.mirror.instance
    instance.define(g.symbol, lam(x, model.value(x) + level))
    instance.define(g.prox, lam(x, model.prox(x)))
    instance.builds_in(g.convexity, g.proximal)
    if instance.has(hessian):
        instance.define(g.envelope_gradient, lam(x, hessian(x, rhobar * (x - g.prox(x)))))
        instance.builds_in(*g.smoothness.values())


def _draw(space: Mirror, functions: list[WeaklyConvex], centres: list[Term]) -> None:
    """Picture the functions along the diagonal of a cube, with their proximal points."""
    if isinstance(space, Box):
        curves = {g.name: lam(t, g(vec(*[t] * space.d))) for g in functions}
        proximal = [(g, c, g.prox(c)[1]) for g in functions for c in centres]
        marks = {f"{g.prox(c)}": [(first, curves[g.name](first))] for g, c, first in proximal}
        space.instance.picture = Picture("x", (space.low, space.high), curves, marks)


def proximal_model(
    instance: Instance, g: WeaklyConvex, first: Term, second: Term, **shape: Any
) -> Model:
    """A weakly convex function, and two centres."""
    space = mirror(instance, g.geometry, **shape)
    kappa = step_sizes(instance, True)
    instance.define(first, space.centre(f"at_{first.name}"))
    # In these units a shift of 1 moves the proximal point across its domain, however stiff g is.
    shift = kappa / (kappa + abs(rhobar)) * space.length * space.knobs("shift")
    instance.define(second, first + shift)
    model = aimed(space, kappa, first)
    _declare(g, model)
    _draw(space, [g], [first, second])
    return model


def close_pair(
    instance: Instance, g: WeaklyConvex, h: WeaklyConvex, centre: Term, positive: bool, **shape: Any
) -> tuple[Model, Model]:
    """Two functions that differ by a tilt and a kink. The tightest l and u with l <= h - g <= u are
    computed."""
    space = mirror(instance, g.geometry, **shape)
    kappa = step_sizes(instance, positive)
    instance.define(centre, space.centre("centre"))
    first = aimed(space, kappa, centre)
    tilt = instance.let("tilt", space.unit * space.knobs("lean"))
    weight = space.unit * instance.nonnegative("other_kink") if space.kinked else ZERO
    second, level = Model(space, kappa, first.pull + tilt, weight), instance.real("level")
    _declare(g, first)
    _declare(h, second, level)
    low, high = space.extent(-tilt, weight - first.weight)
    reach = instance.misstated("closeness")
    instance.define(l, level + kappa * low)
    instance.define(u, l + kappa * (high - low) * reach)
    instance.builds_in(closeness(g, h))
    _draw(space, [g, h], [centre])
    return first, second


def height(model: Model, at: Term, side: int) -> Term:
    """A model's slope over rhobar, left or right of the knee. Phi is quadratic, on a line."""
    bend = (model.kappa - rhobar) * model.mirror.geometry.grad(vec(at))[1]
    return (bend + model.kappa * (side * model.weight - model.pull[1])) / rhobar


def graph_distance(model: Model, point: Term, slope: Term) -> Term:
    """The distance to the graph of such a model's subdifferential, in max(|x|, |v| / rhobar).

    On an interval the graph is a ray down, two slopes with an upright piece between, and a ray up.
    The distance to a piece, in the maximum norm, is the widest gap along its normal or an axis.
    """
    space = model.mirror
    assert isinstance(space, Box)
    low, knee, high, a, b = space.low, space.knee, space.high, point[1], slope[1] / rhobar
    incline = (model.kappa - rhobar) * space.scale / rhobar

    def sloping(start: Term, stop: Term, side: int) -> Term:
        ends = height(model, start, side), height(model, stop, side)
        across = abs(b - height(model, a, side)) / (1 + abs(incline))
        return maximum(start - a, a - stop, minimum(*ends) - b, b - maximum(*ends), across)

    return minimum(
        maximum(abs(a - low), b - height(model, low, -1)),
        sloping(low, knee, -1),
        maximum(abs(a - knee), height(model, knee, -1) - b, b - height(model, knee, 1)),
        sloping(knee, high, 1),
        maximum(abs(a - high), height(model, high, 1) - b),
    )


def subgradients(model: Model, point: Term) -> Term:
    """The subdifferential of such a model, with the normal cone at the ends of the interval."""
    space, a, b = model.mirror, point[1], v[1] / rhobar
    assert isinstance(space, Box)
    left = where(a <= space.knee, height(model, a, -1), height(model, a, 1))
    right = where(a < space.knee, height(model, a, -1), height(model, a, 1))
    margin = minimum(where(a <= space.low, 0, b - left), where(a >= space.high, 0, right - b))
    return Region(lam(v, margin), vec(rhobar * left), vec(rhobar * right))


def _graph(
    graph: Graph, model: Model, point: Term, slope: Term, centre: Term
) -> list[tuple[Term, Term]]:
    """Say what the graph is, choose a point on it, and return its corners."""
    space = model.mirror
    assert isinstance(space, Box)
    instance, low, knee, high = space.instance, space.low, space.knee, space.high
    instance.define(graph.reach, lam(x, v, graph_distance(model, x, v)))
    instance.define(graph.slopes, lam(x, subgradients(model, x)))
    instance.define(point, graph.g.prox(centre))
    instance.define(slope, rhobar * (centre - point))
    members = within(point, space.geometry.X), within(slope, graph.at(point))
    instance.builds_in(*graph.given.values(), *members)
    corners = [
        (low, height(model, low, -1)),
        (knee, height(model, knee, -1)),
        (knee, height(model, knee, 1)),
        (high, height(model, high, 1)),
    ]
    return [(low, corners[0][1] - space.length), *corners, (high, corners[-1][1] + space.length)]


def graph_pair(instance: Instance, first: Graph, second: Graph, *points: Term) -> None:
    """A close pair on an interval, with a point (x, v) of the first graph and (y, w) of the
    second."""
    centre = variable("c", "vector")
    models = close_pair(instance, first.g, second.g, centre, True)
    pairs = zip((first, second), models, (points[:2], points[2:]))
    paths = {
        f"graph of ∂{graph.g.name}": _graph(graph, model, at[0], at[1], centre)
        for graph, model, at in pairs
    }
    marks = {f"({a}, {b}/rhobar)": [(a[1], b[1] / rhobar)] for a, b in (points[:2], points[2:])}
    instance.picture = Picture("x", marks=marks, paths=paths)
