"""Classes of functions on a finite law, and linear classes."""

from verify.library.finite import finite_law
from verify.library.probability.processes import FunctionClass, in_unit_ball
from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    ZERO,
    Finite,
    Sample,
    Sign,
    Sum,
    lam,
    norm,
    pick,
    placeholders,
    vec,
    where,
)
from verify.terms.term import Term, term

j, s, z, other = placeholders(__name__, "j s z z'", "int")
(signs,) = placeholders(__name__, "eps", "sample real")


def table_class(
    instance: Instance, family: FunctionClass, functions: int, outcomes: int, m: int
) -> None:
    """Any functions of an outcome, as a table. A shift of one changes nothing, so each starts at
    zero."""
    rows = [
        [ZERO, *(instance.real(f"g{n}_{k}") for k in range(2, outcomes + 1))]
        for n in range(1, functions + 1)
    ]
    instance.define(family.g, lam(s, z, pick(s, *(pick(z, *row) for row in rows))))
    instance.define(family.T, Finite(*range(1, functions + 1)))
    instance.define(family.P, finite_law(instance, outcomes))
    instance.define(family.m, m)
    paths = {
        f"g({n}, z)": [*zip(map(term, range(1, outcomes + 1)), row)]
        for n, row in enumerate(rows, 1)
    }
    instance.picture = Picture("z", paths=paths)


def least_spread(instance: Instance, family: FunctionClass, Y: Term, least: Term) -> None:
    """The least Y that dominates `least`; or any multiple, if `spread` is dropped."""
    share = instance.misstated("spread")
    instance.define(Y, lam(z, other, share * least(z, other)))
    instance.builds_in(family.dominates(Y, least))


def unit_ball(instance: Instance, w: Term, points: Term, T: Term, size: int, d: int) -> None:
    """Any points, and for each choice of signs the unit vector along their signed sum. So the
    supremum over T is that over the whole ball."""
    drawn = [
        instance.vector(f"z{n}_", d) if d > 1 else vec(instance.real(f"z{n}"))
        for n in range(1, size + 1)
    ]
    instance.define(points, lam(j, pick(j, *drawn)))
    walk = Sum(j, 1, size, signs[j] * points(j))
    length = where(norm(walk) > 0, norm(walk), 1) * instance.misstated("unit_ball")
    instance.define(w, lam(signs, walk / length))
    instance.define(T, Sample(Sign, size))
    instance.builds_in(in_unit_ball(w, T))
    instance.say("The class is the whole unit ball: it holds the best w for each choice of signs.")
    marks = [(point[1], point[2] if d > 1 else ZERO) for point in drawn]
    instance.picture = Picture("first coordinate", marks={"z": marks})
