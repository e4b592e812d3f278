"""Subgradients of weakly convex functions, and the slopes of their envelopes."""

from typing import Any

from verify.kernel.derivatives import rate
from verify.kernel.instances.unfolding import Unfolding
from verify.library.convex.envelopes import envelope, envelope_slope, epsilon, frechet, near
from verify.library.convex.mirrors import Box
from verify.library.convex.proximal import WeaklyConvex, rhobar
from verify.library.convex.proximal_instances import proximal_model
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.instance import Instance
from verify.terms.build import ONE, ZERO, dot, lam, maximum, variables, where, within
from verify.terms.term import Term, replace

centre, other = variables("centre other_centre", "vector")


def subgradient_pair(
    instance: Instance, g: WeaklyConvex, at: Term, slope: Term, point: Term, **shape: Any
) -> None:
    """Any point of the graph of g's subdifferential, by Fermat's rule, and any point of X."""
    model = proximal_model(instance, g, centre, other, **shape)
    space, geometry = model.mirror, g.geometry
    assert isinstance(space, Box)
    instance.define(at, g.prox(centre))
    instance.define(point, g.prox(other))
    instance.define(slope, rhobar * (geometry.grad(centre) - geometry.grad(at)))
    # D(a, x) <= steepest ‖a - x‖², and g is a convex function plus (kappa - rhobar) Phi.
    steepest = space.scale * maximum(*map(space.profile.curve, (space.low, space.high)))
    instance.define(near, lam(epsilon, epsilon / (steepest * (1 + abs(model.kappa - rhobar)))))
    members = within(at, geometry.X), within(point, geometry.X)
    instance.builds_in(*frechet(g, at, slope).values(), *members)


def differentiated_envelope(
    instance: Instance,
    g: WeaklyConvex,
    at: Term,
    along: Term,
    slope: Term,
    side: int = 1,
    **shape: Any,
) -> None:
    """The envelope's closed form is differentiated term by term, its proximal point included.
    `along` leads away from the proximal point if `side` is 1, and towards it if -1."""
    proximal_model(instance, g, at, other, **shape)
    uphill = where(dot(at - g.prox(at), other - at) >= 0, side, -side)
    instance.define(along, uphill * (other - at))
    unfold = Unfolding(Evaluator(Enclosures, {}, instance.definitions), [], instance.knobs)
    s = unfold.unknown()
    instance.define(slope, replace(rate(unfold(envelope(g, at + s * along)), {s: ONE}), {s: ZERO}))
    instance.builds_in(envelope_slope(g, at, along, slope))
