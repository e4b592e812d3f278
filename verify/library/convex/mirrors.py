"""Legendre functions whose proximal problems have closed-form solutions.

Each is scaled by a knob, and its modulus of strong convexity is computed from its domain. The
kernel can show the hypotheses of the piecewise polynomial ones. The others give no witness, but the
search and the lines of a proof are tried on them too.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.errors import BadInput
from verify.library.convex.dual_pairs import dual_pair, p_norm
from verify.library.convex.geometry import Geometry
from verify.library.convex.p_norms import PNormGeometry
from verify.library.convex.proximal import hessian, inverse
from verify.numeric.instance import Instance
from verify.numeric.knobs import Knob
from verify.terms.build import (
    ONE,
    ZERO,
    Finite,
    Region,
    Vectors,
    exp,
    lam,
    log,
    maximum,
    minimum,
    placeholders,
    sqrt,
    total,
    vec,
    where,
)
from verify.terms.term import Like, Term, term

x, v = placeholders(__name__, "x v", "vector")
Scalar = Callable[[Term], Term]

GEOMETRIES: list[dict[str, Any]] = [
    {"kind": "quadratic", "d": 1},
    {"kind": "quadratic", "d": 2},
    {"kind": "entropy", "d": 1},
    {"kind": "Burg", "d": 2, "p": 1},
    {"kind": "cubic", "d": 2, "p": None},
    {"kind": "simplex", "d": 3, "p": 1},
    {"kind": "p-norm", "d": 2, "p": Fraction(3, 2)},
    {"kind": "quadratic", "d": 4},
    {"kind": "stiffening", "d": 1},
]


@dataclass(frozen=True)
class Profile:
    """A convex function of one number, its derivatives, and the inverse of the first."""

    value: Scalar
    slope: Scalar
    curve: Scalar  # monotone, so that it is least at an end of any interval
    unslope: Scalar


PROFILES = {
    "quadratic": Profile(lambda t: t**2 / 2, lambda t: t, lambda t: ONE, lambda s: s),
    "entropy": Profile(lambda t: t * log(t) - t, log, lambda t: 1 / t, exp),
    "Burg": Profile(lambda t: -log(t), lambda t: -1 / t, lambda t: 1 / t**2, lambda s: -1 / s),
    "cubic": Profile(
        lambda t: abs(t) ** 3 / 3,
        lambda t: t * abs(t),
        lambda t: 2 * abs(t),
        sqrt,
    ),
    "stiffening": Profile(
        lambda t: t**2 / 2 + abs(t) ** 3 / 3,
        lambda t: t + t * abs(t),
        lambda t: 1 + 2 * abs(t),
        lambda s: (sqrt(1 + 4 * s) - 1) / 2,
    ),
}


def clip(t: Term, low: Like, high: Like) -> Term:
    return minimum(maximum(t, low), high)


class Mirror:
    """A geometry on one instance: `Phi` is `root`²-strongly convex, and its slopes span twice
    `unit`."""

    kinked = False  # whether `solve` takes a kink
    bounded = True
    positive = True  # whether X and the centres lie in the positive orthant
    everywhere = False  # whether Phi is finite on the whole space; else it is on that orthant
    unit: Term
    length: Term  # half the width of the domain

    def __init__(self, instance: Instance, geometry: Geometry, d: int, p: Fraction | int | None):
        self.instance, self.geometry, self.d, self.p = instance, geometry, d, p
        self.general = geometry.Phi.op == "var"
        self.root = instance.positive("root") if self.general else ONE

    def entries(self, t: Term) -> list[Term]:
        return [t[k] for k in range(1, self.d + 1)]

    def each(self, f: Scalar, t: Term) -> Term:
        return vec(*map(f, self.entries(t)))

    def knobs(self, name: str, make: Callable[[str], Term] | None = None) -> Term:
        names = [name] if self.d == 1 else [f"{name}{k}" for k in range(1, self.d + 1)]
        return vec(*map(make or self.instance.real, names))

    def dual_norm(self, t: Term) -> Term:
        return dual_pair(self.d, self.p)[1](t)

    def centre(self, name: str) -> Term:
        """A point anywhere in the interior of Phi's domain."""
        return self.length * self.knobs(name, self.instance.positive if self.positive else None)

    def aim(self, name: str) -> Term:
        """A slope, drawn so that what `solve` makes of it may lie inside X, on its edge or
        beyond."""
        return self.unit * self.knobs(name)

    def solve(self, slope: Term, weight: Term) -> Term:
        """The minimiser over X of Phi - <slope, .> + weight kink."""
        raise NotImplementedError

    def kink(self, point: Term) -> Term:
        return ZERO

    def extent(self, slope: Term, weight: Term) -> tuple[Term, Term]:
        """The least and the greatest value of <slope, .> + weight kink on X."""
        raise NotImplementedError

    def declare(
        self, Phi: Term, grad: Term, margin: Term, probes: list[Term], curve: Term | None
    ) -> None:
        """Say what the geometry's symbols are. The terms are functions of `x`."""
        instance, geometry = self.instance, self.geometry
        instance.define(geometry.d, self.d)
        instance.define(geometry.X, Region(lam(x, margin), *probes))
        instance.definitions[Vectors] = Finite(*probes, -probes[-1])
        instance.builds_in(geometry.legendre)
        inside = ONE if self.everywhere else where(minimum(*self.entries(x)) > 0, 0, -1)
        if geometry.U.op == "var":
            instance.define(geometry.U, Region(lam(x, inside), *probes))
        if not self.general:
            return
        instance.define(geometry.Phi, lam(x, Phi))
        instance.define(geometry.grad, lam(x, grad))
        primal, dual = dual_pair(self.d, self.p)
        instance.define(geometry.primal, primal)
        instance.define(geometry.dual, dual)
        slack = Knob(
            Fraction(0), None if instance.relaxed("strong_convexity") else Fraction(1), True
        )
        instance.define(geometry.alpha, self.root**2 * instance.knob("tightness", slack))
        instance.builds_in(geometry.strong_convexity, *geometry.norms.values())
        if curve is not None:
            pairs = list(zip(self.entries(curve), self.entries(v)))
            instance.define(hessian, lam(x, v, vec(*(h * t for h, t in pairs))))
            instance.define(inverse, lam(x, v, vec(*(t / h for h, t in pairs))))


class Box(Mirror):
    """A separable Phi on a cube, with a kink on one plane across each axis."""

    kinked = True

    def __init__(self, instance: Instance, geometry: Geometry, d: int, p: Any, profile: Profile):
        super().__init__(instance, geometry, d, p)
        self.profile, self.positive = profile, profile is not PROFILES["quadratic"]
        self.everywhere = profile not in (PROFILES["entropy"], PROFILES["Burg"])
        self.length = instance.positive("width")
        middle = self.length * (1 + instance.positive("start")) if self.positive else ZERO
        self.low = middle - self.length if self.positive else -self.length
        self.high = middle + self.length if self.positive else self.length
        self.knee = self.length * instance.real("knee", -1, 1)
        self.knee = middle + self.knee if self.positive else self.knee
        flattest = (
            minimum(profile.curve(self.low), profile.curve(self.high)) if self.positive else ONE
        )
        # ‖v‖_1² <= d ‖v‖_2², and the other norms in use are at most ‖v‖_2.
        scale = self.root**2 * (d if p == 1 else 1) / flattest
        self.scale = instance.let("scale", scale) if self.general else ONE
        span = (profile.slope(self.high) - profile.slope(self.low)) / 2
        self.unit = self.scale * (span if self.positive else self.length)
        ends = (self.low, self.knee, self.high, (self.low + 2 * self.high) / 3)
        self.declare(
            self.scale * total(map(profile.value, self.entries(x))),
            self.scale * self.each(profile.slope, x),
            minimum(*(minimum(t - self.low, self.high - t) for t in self.entries(x))),
            [vec(*(ends[(n + k) % 4] for k in range(d))) for n in range(4)],
            self.scale * self.each(profile.curve, x),
        )

    def aim(self, name: str) -> Term:
        middle = self.scale * self.profile.slope(self.low) + self.unit
        return super().aim(name) + vec(*[middle] * self.d) if self.positive else super().aim(name)

    def kink(self, point: Term) -> Term:
        return total(abs(t - self.knee) for t in self.entries(point))

    def solve(self, slope: Term, weight: Term) -> Term:
        low, knee, high = map(self.profile.slope, (self.low, self.knee, self.high))

        def entry(s: Term) -> Term:  # soft thresholding, then clipping, both among the slopes
            free = clip(knee, (s - weight) / self.scale, (s + weight) / self.scale)
            return self.profile.unslope(clip(free, low, high))

        return self.each(entry, slope)

    def extent(self, slope: Term, weight: Term) -> tuple[Term, Term]:
        corners = (self.low, self.knee, self.high)
        rows = [[s * t + weight * abs(t - self.knee) for t in corners] for s in self.entries(slope)]
        return total(minimum(*row) for row in rows), total(maximum(*row) for row in rows)


class Simplex(Mirror):
    """Shannon's entropy on the open simplex, 1-strongly convex in the l1 norm by Pinsker."""

    def __init__(self, instance: Instance, geometry: Geometry, d: int):
        super().__init__(instance, geometry, d, 1)
        self.unit, self.length, entropy = self.root**2, ONE, PROFILES["entropy"]
        shares = [
            [Fraction(1 + 3 * n * (k == n - 1), d + 3 * n) for k in range(d)] for n in range(3)
        ]
        self.declare(
            self.unit * total(map(entropy.value, self.entries(x))),
            self.unit * self.each(log, x),
            minimum(*self.entries(x), -abs(total(self.entries(x)) - 1)),
            [vec(*row) for row in shares],
            self.unit * self.each(entropy.curve, x),
        )

    def solve(self, slope: Term, weight: Term) -> Term:
        top = maximum(*self.entries(slope))
        odds = [exp((s - top) / self.unit) for s in self.entries(slope)]
        return vec(*odds) / total(odds)

    def extent(self, slope: Term, weight: Term) -> tuple[Term, Term]:
        return minimum(*self.entries(slope)), maximum(*self.entries(slope))


class PNorm(Mirror):
    """Half the squared p-norm on the whole space, (p - 1)-strongly convex in it for 1 < p <= 2."""

    bounded, positive, everywhere = False, False, True
    q: Fraction | Term

    def __init__(self, instance: Instance, geometry: Geometry, d: int, p: Fraction):
        super().__init__(instance, geometry, d, p)
        self.unit, self.length, self.q = self.root**2 / (p - 1), ONE, p / (p - 1)
        self.declare_power(p)

    def declare_power(self, p: Fraction | Term) -> None:
        probes = [vec(*(term(n - k) + Fraction(1, 2) for k in range(self.d))) for n in (-1, 0, 2)]
        Phi = self.unit * p_norm(self.entries(x), p) ** 2 / 2
        self.declare(Phi, self.unit * self._gradient(x, p), ONE, probes, None)

    def _gradient(self, point: Term, p: Fraction | Term) -> Term:
        """Of half the squared p-norm. That of the dual norm is its inverse."""
        signed = self.each(lambda t: maximum(t, 0) ** (p - 1) - maximum(-t, 0) ** (p - 1), point)
        size = p_norm(self.entries(point), p)
        slope = size ** (2 - p) * signed
        return (
            point if self.d == 1 else where(term(p) > 2, where(size > 0, slope, 0 * point), slope)
        )

    def solve(self, slope: Term, weight: Term) -> Term:
        return self._gradient(slope / self.unit, self.q)


class L1Mirror(PNorm):
    """On n coordinates. Its modulus in the l1 norm, scale n^(2/p - 2), holds only for p <= 2."""

    def __init__(self, instance: Instance, setup: PNormGeometry, n: int):
        Mirror.__init__(self, instance, setup.geometry, n, 1)
        p = setup.p
        self.unit, self.length, self.q = setup.scale / (p - 1), ONE, p / (p - 1)
        instance.define(setup.symbol, lam(x, p_norm(self.entries(x), p)))
        self.declare_power(p)
        instance.tie(root=sqrt(setup.scale) * n ** (1 / p - 1), tightness=1)
        instance.built_in.remove(setup.geometry.strong_convexity.parts[0])
        instance.builds_in(*setup.given.values())
        instance.say("A vector is given by its leading coordinates, and any others are 0.")


def mirror(
    instance: Instance, geometry: Geometry, kind: Any = "quadratic", d: Any = 1, p: Any = 2
) -> Mirror:
    """One of `GEOMETRIES`. It makes Phi Legendre and strongly convex in the p-norm."""
    if geometry.Phi.op != "var" and (kind, p) != ("quadratic", 2):
        raise BadInput("a Euclidean claim takes only the quadratic mirror with p = 2")
    if kind == "p-norm" and 1 < p <= 2:
        return PNorm(instance, geometry, d, Fraction(p))
    if kind == "simplex":
        return Simplex(instance, geometry, d)
    if kind not in PROFILES or not (p is None or p == 1 or p >= 2):
        raise BadInput(f"there is no mirror {kind!r} with p = {p}")
    return Box(instance, geometry, d, p, PROFILES[kind])
