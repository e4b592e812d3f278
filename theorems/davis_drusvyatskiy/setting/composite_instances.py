"""Compositions whose inner map is a polynomial of a real or a complex number."""

from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    ONE,
    ZERO,
    Finite,
    Vectors,
    lam,
    norm,
    pick,
    placeholders,
    vec,
)
from verify.terms.term import Term

from .composite import Composition
from .radial import degree, i

x, u = placeholders(__name__, "x u", "vector")
(s,) = placeholders(__name__, "s")


def polynomial_map(
    instance: Instance, model: Composition, d: int, k: int, linear: bool = True
) -> None:
    """c(x) = tilt x + bend x^(k + 1) / (k + 1), for k = 1 or 2. The plane multiplies as the complex
    numbers do, so the Jacobian has the operator norm |tilt + bend x^k|."""

    def times(a: Term, b: Term) -> Term:
        return (
            vec(a[1] * b[1])
            if d == 1
            else vec(a[1] * b[1] - a[2] * b[2], a[1] * b[2] + a[2] * b[1])
        )

    def coefficients(symbol: Term, values: dict[int, Term]) -> None:
        instance.define(
            symbol, lam(i, pick(i + 1, *(values.get(n, ZERO) for n in range(2 * k + 1))))
        )

    tilt, bend = instance.real("tilt") if linear else ZERO, instance.real("bend")
    power, axis = x if k == 1 else times(x, x), vec(1, *[0] * (d - 1))
    instance.define(model.c, lam(x, tilt * x + bend * times(power, x) / (k + 1)))
    instance.define(model.jacobian, lam(x, u, tilt * u + bend * times(power, u)))
    steep = instance.positive("steepness")
    cone = instance.real("cone", -1 if instance.relaxed("convexity") else 0, 1)
    outer = cone * norm(x - instance.real("apex") * axis) + (1 - abs(cone)) * x[1]
    instance.define(model.h, lam(x, steep * outer))
    instance.define(model.ell, steep * instance.misstated("lipschitz"))
    # |x² - y²| <= (|x| + |y|) |x - y|, and q is the square of |tilt| + |bend| |x|^k over L1².
    curve, unit = abs(bend) * instance.misstated("smoothness"), instance.positive("unit")
    instance.define(model.L1, unit * instance.misstated("growth"))
    instance.define(degree, 2 * k)
    coefficients(model.p.coefficient, {0: curve / 2} if k == 1 else {1: curve})
    square = {0: tilt**2, k: 2 * abs(tilt * bend), 2 * k: bend**2}
    coefficients(model.q.coefficient, {n: b / unit**2 for n, b in square.items()})
    instance.definitions[Vectors] = Finite(axis, vec(*[-2, 1][:d]), vec(*[0, 3][:d]))
    instance.builds_in(*model.given.values(), *model.growing.values())
    if k == 1:
        instance.define(model.beta, curve)
        instance.builds_in(*model.smooth.values())
    instance.picture = Picture("x", (-2 * ONE, 2 * ONE), {"f": lam(s, model.f(s * axis))})
