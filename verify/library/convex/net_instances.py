"""Sets of points, with their nets."""

from verify.library.convex.mirrors import Box, Mirror
from verify.library.convex.nets import B, Net
from verify.numeric.instance import Instance
from verify.terms.build import (
    Finite,
    Region,
    ceil,
    lam,
    maximum,
    minimum,
    pick,
    placeholders,
    vec,
    where,
)
from verify.terms.claim import Hypothesis
from verify.terms.term import Term, term

(x,) = placeholders(__name__, "y", "vector")
(k,) = placeholders(__name__, "k", "int")


def finite_set(space: Mirror, C: Term, first: Term, size: int) -> list[Term]:
    """A set of so many points inside the domain of Phi, of which one is given."""
    points = [first, *(space.centre(f"point{n}_") for n in range(2, size + 1))]
    space.instance.define(C, Finite(*points))
    return points


def finite_net(instance: Instance, net: Net, delta: Term, points: list[Term], size: int) -> None:
    """The first one or two points as a net of them all. Its radius is computed."""
    centres = points[:size]
    distances = [net.apart(x, centre) for centre in centres]
    instance.define(net.N, size)
    instance.define(net.c, lam(k, pick(k, *centres)))
    nearest = where(distances[0] <= distances[-1], 1, size) if size > 1 else term(1)
    instance.define(net.nearest, lam(x, nearest))
    reach = lam(x, minimum(*distances))
    instance.define(delta, maximum(0, *map(reach, points[size:])) * instance.misstated("net"))
    instance.builds_in(net.inside, net.within(delta))


def diameter(instance: Instance, least: Term) -> None:
    """B, which is at least `least` unless the hypothesis on the diameter is dropped."""
    instance.define(B, least * instance.real("room", 0 if instance.relaxed("diameter") else 1))


def even_net(
    space: Mirror, net: Net, delta: Term, middle: Term, reach: Term, size: int, holds: Hypothesis
) -> None:
    """An interval about `middle`, cut into equal cells, for a quadratic Phi on a line. `holds`
    says that it holds the ball of radius `reach`."""
    assert isinstance(space, Box)
    instance, start, half = space.instance, middle[1] - reach, reach / size
    ends = vec(start), middle, vec(middle[1] + reach)
    instance.define(net.C, Region(lam(x, reach - abs(x[1] - middle[1])), *ends))
    instance.define(net.N, size)
    instance.define(net.c, lam(k, vec(start + (2 * k - 1) * half)))
    cell = minimum(maximum(ceil((x[1] - start) / (2 * half)), 1), size)
    instance.define(net.nearest, lam(x, cell))
    instance.define(delta, space.scale * half * instance.misstated("net"))
    instance.builds_in(holds, net.inside, net.within(delta))
