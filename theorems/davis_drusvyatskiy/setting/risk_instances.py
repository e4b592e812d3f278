"""Risks on a finite law whose losses are a tilt and a kink, with the curvature in the
regulariser."""

from typing import Any

from verify.library.convex.mirrors import Box, Mirror, mirror
from verify.library.convex.proximal_instances import Model, aimed, step_sizes
from verify.library.finite import finite_law
from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    ZERO,
    E,
    Sum,
    Sup,
    cut,
    dot,
    function,
    lam,
    maximum,
    pick,
    placeholders,
    put,
    repeat,
    sqrt,
    vec,
)
from verify.terms.term import Term

from .risk import Risk

x, y = placeholders(__name__, "x y", "vector")
z, j = placeholders(__name__, "z j", "int")
(S,) = placeholders(__name__, "S", "sample int")
(t,) = placeholders(__name__, "s")


def empirical_risk(
    instance: Instance,
    risk: Risk,
    centre: Term,
    outcomes: int = 2,
    m: int | None = None,
    space: Mirror | None = None,
    **shape: Any,
) -> tuple[Model, Model]:
    """A risk that meets `risk.given`, and a centre. Without `m`, the caller says what it is.

    A loss may have a concave kink, which the regulariser then outweighs. Its Lipschitz constant is
    computed, and sigma is the root mean square of those constants.
    It returns phi, and phi_S as a model in the sample S.
    """
    space, labels = space or mirror(instance, risk.geometry, **shape), range(1, outcomes + 1)
    kappa = step_sizes(instance, False)
    P = instance.let("law", finite_law(instance, outcomes))
    instance.define(risk.P, P)
    if m is not None:
        instance.define(risk.m, m)
    instance.define(centre, space.centre("centre"))
    tilts = pick(z, *(space.knobs(f"tilt{k}" + "_" * (space.d > 1)) for k in labels))
    kinks = [instance.real(f"kink{k}") if space.kinked else ZERO for k in labels]
    tilt = instance.define(function("tilt", "vector"), lam(z, tilts))
    kink = instance.define(function("bend"), lam(z, pick(z, *kinks)))
    steepest = space.dual_norm(space.each(lambda a: abs(a) + abs(kink(z)), tilt(z)))
    largest = Sup(z, P, steepest)
    size = instance.let("size", space.unit * instance.positive("noise") / largest)
    understated = [instance.misstated(name) for name in ("lipschitz", "second_moment")]
    instance.define(risk.f, lam(x, z, kappa * size * (kink(z) * space.kink(x) - dot(tilt(z), x))))
    instance.define(risk.L, lam(z, kappa * size * steepest / space.root * understated[0]))
    typical = kappa * size * sqrt(E(z, P, steepest**2)) / space.root
    instance.define(risk.sigma, typical * understated[0] * understated[1])
    base = aimed(space, kappa, centre)
    base = Model(space, kappa, base.pull, base.weight + size * maximum(0, *(-k for k in kinks)))
    instance.define(risk.r, lam(x, base.value(x)))

    def model(tilt: Term, kink: Term) -> Model:
        return Model(space, kappa, base.pull + size * tilt, base.weight + size * kink)

    def mean(f: Term) -> Term:
        return Sum(j, 1, risk.m, f(S[j])) / risk.m

    population = model(E(z, P, tilt(z)), E(z, P, kink(z)))
    instance.define(risk.Astar, lam(y, population.prox(y)))
    empirical = model(mean(tilt), mean(kink))
    instance.define(risk.A, lam(S, y, empirical.prox(y)))
    instance.builds_in(*risk.given.values())
    if isinstance(space, Box):
        point, best = vec(*[t] * space.d), risk.Astar(centre)[1]
        curves = {f"f(x, {k})": lam(t, risk.f(point, k)) for k in labels}
        marks = {"A*": [(best, curve(best)) for curve in curves.values()]}
        instance.picture = Picture("x", (space.low, space.high), curves, marks)
    return population, empirical


def replaced_sample(
    instance: Instance, risk: Risk, sample: Term, i: Term, new: Term, outcomes: int
) -> None:
    """A sample of any size, in three runs, with its middle coordinate and a replacement for it."""
    before, after = instance.integer("before", 0), instance.integer("after", 0)
    early, own, late = (instance.integer(name, 1, outcomes) for name in ("early", "own", "late"))
    instance.define(i, before + 1)
    instance.define(risk.m, i + after)
    instance.define(sample, put(cut(i, repeat(early), repeat(late)), i, own))
    instance.define(new, instance.integer("replacement", 1, outcomes))
