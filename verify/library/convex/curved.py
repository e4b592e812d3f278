"""Piecewise quadratic functions of a vector, whose curvature lies between two bounds."""

from verify.numeric.instance import Instance
from verify.terms.build import dot, lam, maximum, minimum, placeholders, total, vec
from verify.terms.classes import Curvature, Differentiable
from verify.terms.term import Term

(x,) = placeholders(__name__, "x", "vector")


def curved(instance: Instance, f: Differentiable, dimension: int, *given: Curvature) -> None:
    """Say what `f` and its gradient are, so that these hypotheses on it hold.

    It is a quadratic of the least curvature, plus a mix of two functions of curvature between 0
    and 1, scaled by the room that is left: one is separable, the other a ridge.
    """
    places = range(1, dimension + 1)

    def huber(t: Term, name: str) -> tuple[Term, Term]:
        """A function whose second derivative is 1 on an interval and in [0, 1] outside it, and
        its derivative."""
        start = instance.real(f"{f.name}_from{name}")
        stop = start + instance.nonnegative(f"{f.name}_width{name}")
        outside = instance.real(f"{f.name}_outside{name}", 0, 1)
        rise, fall = maximum(t - start, 0), maximum(t - stop, 0)
        value = outside * t**2 / 2 + (1 - outside) * (start * t + (rise**2 - fall**2) / 2)
        return value, outside * t + (1 - outside) * (start + rise - fall)

    low = maximum(*(h.low for h in given)) if given else instance.real(f"{f.name}_least")
    highs = [h.high for h in given if h.high is not None]
    room = minimum(*highs) - low if highs else instance.nonnegative(f"{f.name}_room")
    instance.provisos += [room >= 0, abs(low) > -1]  # the second says that it is defined
    pieces = [huber(x[k], str(k)) for k in places]
    value, slope = total(v for v, _ in pieces), vec(*(s for _, s in pieces))
    if dimension > 1:
        way = vec(1, *(instance.real(f"{f.name}_ridge{k}") for k in places[1:]))
        share = instance.real(f"{f.name}_mix", 0, 1)
        height, rate = huber(dot(way, x), "")
        value = (1 - share) * value + share * height / dot(way, way)
        slope = (1 - share) * slope + share * rate / dot(way, way) * way
    tilt = vec(*(instance.real(f"{f.name}_tilt{k}") for k in places))
    level = instance.real(f"{f.name}_level")
    instance.define(f.value, lam(x, level + dot(tilt, x) + low * dot(x, x) / 2 + room * value))
    instance.define(f.grad, lam(x, tilt + low * x + room * slope))
    instance.builds_in(*(p for h in given for p in h.parts if p.op == "forall"))
