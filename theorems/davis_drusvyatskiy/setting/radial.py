"""Polynomials in the norm, of any degree, and the Legendre functions that are made of them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from verify.library.scalars import always
from verify.library.squares import inner_at_most
from verify.terms.build import Range, Sum, dot, forall, named, norm, placeholders
from verify.terms.claim import Hypothesis, stated
from verify.terms.term import Term, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

i, n = placeholders(__name__, "i n", "int")
degree = variable("r", "int")
s, t, u, share = placeholders(__name__, "s t u share")
powers = Range(0, degree)


@dataclass(frozen=True)
class Radial:
    """The sum of coefficient(i) ‖x‖^i for i = 0..r. Times x, it is the gradient of `potential`."""

    coefficient: Term
    name: str = "p"

    def __call__(self, x: Term) -> Term:
        return named(
            rf"{self.name}(\|#1\|_2)", Sum(i, 0, degree, self.coefficient(i) * norm(x) ** i), x
        )

    def mean(self, x: Term, y: Term) -> Term:
        return (self(x) + self(y)) / 2

    def potential(self, x: Term) -> Term:
        return named(
            r"\Phi(#1)", Sum(i, 0, degree, self.coefficient(i) / (i + 2) * norm(x) ** (i + 2)), x
        )

    def Dsym(self, x: Term, y: Term) -> Term:
        """The symmetrised Bregman divergence of the potential."""
        return named(r"D^{\mathrm{sym}}_\Phi(#1, #2)", dot(self(x) * x - self(y) * y, x - y), x, y)

    @cached_property
    def nonnegative(self) -> Hypothesis:
        words = f"{self.name} has the degree r at most, and no negative coefficient."
        return stated(words, forall(i, powers, self.coefficient(i) >= 0), degree >= 0)

    # Moves

    def sign(self, p: Proof, x: Term) -> Fact:
        """0 <= self(x)."""
        with p.scope():
            p.fix({i: powers})
            return p.convert(p.sum(i, p.times(_power(p, x), self.coefficient(i))), self(x) >= 0)

    def curves(self, p: Proof, other: Radial, factor: Term | int, x: Term, y: Term) -> Fact:
        """factor other.mean(x, y) ‖x - y‖² <= Dsym(x, y), if each coefficient is at least `factor`
        times that of `other`."""
        with p.scope():
            p.fix({i: powers})
            own, least = self.coefficient(i), factor * other.coefficient(i)
            a, b = norm(x) ** i, norm(y) ** i
            alike = always(p, [s, t, n], (s**n - t**n) * (s**2 - t**2) >= 0, s >= 0, t >= 0, n >= 0)
            spare = p.times(p.prove(least <= own), norm(x - y) ** 2)
            steps = [
                p.times(alike(norm(x), norm(y), i), own),
                *(p.times(spare, _power(p, v)) for v in (x, y)),
            ]
            goal = least * (a + b) / 2 * norm(x - y) ** 2 <= own * dot(a * x - b * y, x - y)
            summed = p.sum(i, p.show(goal, *steps))
        return p.show(factor * other.mean(x, y) * norm(x - y) ** 2 <= self.Dsym(x, y), summed)

    def convex(self, p: Proof, x: Term, y: Term, theta: Term) -> Fact:
        """self lies below its chord, as the norm does, and each power is convex and increasing."""
        point, mean = theta * x + (1 - theta) * y, theta * norm(x) + (1 - theta) * norm(y)
        squared = p.times(inner_at_most(p, x, y), 2 * theta * (1 - theta))
        short = p.axiom("unsquare", squared, x=norm(point), y=mean)
        rises = always(p, [s, t, n], s**n <= t**n, s >= 0, s <= t, n >= 0)
        chord = (share * s + (1 - share) * t) ** n <= share * s**n + (1 - share) * t**n
        bends = always(p, [s, t, share, n], chord, s >= 0, t >= 0, share >= 0, share <= 1, n >= 0)
        with p.scope():
            p.know(short)
            p.fix({i: powers})
            steps = rises(norm(point), mean, i), bends(norm(x), norm(y), theta, i)
            below = p.show(steps[0].says.args[0] <= steps[1].says.args[1], *steps)
            summed = p.sum(i, p.times(below, self.coefficient(i)))
        return p.show(self(point) <= theta * self(x) + (1 - theta) * self(y), summed)


def _power(p: Proof, x: Term) -> Fact:
    return always(p, [s, n], s**n >= 0, s >= 0, n >= 0)(norm(x), i)
