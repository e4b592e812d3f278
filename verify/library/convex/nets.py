"""Nets of a set, and the union bound over one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.library.convex.geometry import Geometry
from verify.library.probability.events import by_values, event_of
from verify.terms.build import (
    Pr,
    Range,
    Space,
    Sum,
    forall,
    function,
    indicator,
    placeholders,
    within,
)
from verify.terms.claim import Hypothesis, stated
from verify.terms.defined import negation
from verify.terms.properties import nonempty
from verify.terms.term import Term, substitute, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

x, y = placeholders(__name__, "x y", "vector")
(k,) = placeholders(__name__, "k", "int")
B = variable("B")


@dataclass(frozen=True)
class Net:
    """Centres c(1), ..., c(N) for the set C. `nearest(y)` is the index of the one that serves y."""

    geometry: Geometry
    C: Term = variable("C", "set vector")
    c: Term = function("c", "vector")
    nearest: Term = function("nearest", "int")
    N: Term = variable("N", "int")

    def centre(self, point: Term) -> Term:
        return self.c(self.nearest(point))

    def apart(self, a: Term, b: Term) -> Term:
        """The distance d_Phi, which is that of the gradients in the dual norm."""
        return self.geometry.dual_norm(self.geometry.grad(a) - self.geometry.grad(b))

    @property
    def inside(self) -> Hypothesis:
        words = f"{self.C} lies inside the domain of Φ."
        return stated(words, forall(y, self.C, within(y, self.geometry.U)))

    def within(self, delta: Term) -> Hypothesis:
        return stated(
            f"Each point of {self.C} is within δ, in d_Φ, of one of N centres, which may lie "
            "anywhere inside the domain of Φ.",
            forall(y, self.C, self.apart(y, self.centre(y)) <= delta),
            forall(y, self.C, within(self.nearest(y), Range(1, self.N))),
            forall(k, Range(1, self.N), within(self.c(k), self.geometry.U)),
            self.N >= 1,
            delta >= 0,
        )

    def diameter(self, d: Term) -> Hypothesis:
        return stated(
            f"{self.C} is a nonempty set in {d} dimensions, and its diameter is at most B.",
            forall([x, y], self.C, self.geometry.norm(x - y) <= B),
            forall(y, self.C, within(y, Space(d))),
            B >= 0,
            nonempty(self.C),
        )

    # Moves

    def by_volume(self, p: Proof, d: Term, radius: Term) -> list[Fact]:
        """Choose a net of this radius for a set that has a `diameter`, and keep what is known of it
        as `volume_bound`. The last fact bounds log N."""
        values = {trusted.C: self.C, trusted.d: d, trusted.radius: radius, trusted.N: self.N}
        values |= {trusted.centre: self.c, trusted.nearest: self.nearest}
        values[trusted.size] = self.geometry.primal
        return p.keep("volume_bound", p.choose(trusted.volume_bound, values))


def union(
    p: Proof, x: Term, event: Term, k: Term, rare: Fact, excluded: Callable[..., Fact]
) -> Fact:
    """The union bound over a fixed x, for one rare event at each fixed k of 1..N.

    `excluded` shows the negation of `event`. It is handed a function that shows, for any index,
    that the rare event of that index does not happen.
    """
    cause, size = event_of(rare.says.args[0], x), p.domains[k].args[1]
    count = Sum(k, 1, size, indicator(cause))
    goal = indicator(event) <= count

    def absent(index: Term) -> Fact:
        own, parts = substitute(cause, {k: index}), p.split(count, index)
        (before, _), after = parts.says.args[1].args[0].args, parts.says.args[1].args[1]
        signs = p.prove(before >= 0), p.prove(after >= 0)
        with p.suppose(own):
            steps = [p.step("branch", indicator(own), data=0), parts, few, *signs]
            clash = p.step("combine", count < count, -1, -1, 1, 1, 1, by=steps)
            if_so = p.step("absurd", negation(own), by=[clash])
        with p.suppose(negation(own)) as if_not:
            return p.line("none of the events happens", p.either(own, if_so, if_not))

    with p.suppose(count < 1) as few:
        p.know(p.convert(excluded(absent), negation(event)))
        if_so = p.show(goal, p.step("branch", indicator(event), data=1), p.prove(count >= 0))
    with p.suppose(count >= 1) as some:
        if_not = p.show(goal, by_values(p, event, indicator(event) <= 1, 1), some)
    needs = p.mean(x, p.cases(count < 1, if_so, if_not))
    bound = Pr(x, p.domains[x], event) <= size * rare.says.args[1]
    return p.line("the union bound", p.step("combine", bound, 1, 1, by=[needs, p.sum(k, rare)]))
