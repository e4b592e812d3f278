"""A norm with its dual: smoothness, and the norm as a supremum of linear functions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.kernel import trusted
from verify.library.convex.geometry import Bregman
from verify.library.squares import is_bounded
from verify.terms.build import (
    E,
    Range,
    Sum,
    Sup,
    Vectors,
    dot,
    eq,
    forall,
    function,
    lam,
    log,
    placeholders,
    sqrt,
    vec,
)
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.term import Like, Term, substitute, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

u, v, w = placeholders(__name__, "u v w", "vector")
(s,) = placeholders(__name__, "s", "point")
(k,) = placeholders(__name__, "k", "int")
Field = Callable[[Term], Term]  # a vector for each w, or for each index
AXES = trusted.AXES


@dataclass(frozen=True)
class NormedSpace:
    """A set W in the dual of a normed space. A proof may choose T, which holds the pairs of a point
    of W and a direction of the dual unit ball."""

    W: Term = variable("W", "set vector")
    T: Term = placeholders(__name__, "T", "set point")[0]
    Psi: Term = function("Psi")
    beta: Term = variable("beta")
    d: Term = Bregman.d
    point: Term = placeholders(__name__, "point", "fun vector")[0]
    direction: Term = placeholders(__name__, "direction", "fun vector")[0]
    norming: Term = placeholders(__name__, "norming", "fun point")[0]

    axes = AXES
    norm = staticmethod(Bregman.norm)
    dual = staticmethod(Bregman.dual_norm)

    @property
    def norms(self) -> dict[str, Hypothesis]:
        return Bregman.norms

    @property
    def plane(self) -> dict[str, Hypothesis]:
        return {"plane": stated("The space has a second axis.", *trusted.axes.sequent.hypotheses)}

    def midpoint(self, beta: Term) -> Term:
        Psi = self.Psi
        return (Psi(u + v) + Psi(u - v)) / 2 <= Psi(u) + beta * self.norm(v) ** 2

    @property
    def smooth(self) -> dict[str, Hypothesis]:
        words = (
            "The norm is β-smooth: its square lies below a Ψ that is 0 at 0 and curves by at most "
            "β. The Euclidean norm has β = 1."
        )
        curved = forall([u, v], Vectors, self.midpoint(self.beta))
        above = forall(v, Vectors, self.norm(v) ** 2 <= self.Psi(v)), self.Psi(vec(0)) <= 0
        return {"smooth_norm": stated(words, *above, curved, self.beta > 0)}

    @property
    def maximum_norm(self) -> dict[str, Hypothesis]:
        largest = substitute(trusted.MAXIMUM_NORM, self._symbols)
        sums = (
            forall(u, self.W, eq(self.dual(u), Sum(k, 1, self.d, abs(u[k])))),
            forall([u, v], self.W, eq(self.dual(u - v), Sum(k, 1, self.d, abs(u[k] - v[k])))),
        )
        return {
            "maximum_norm": stated("The norm is ℓ∞, and its dual ℓ₁.", largest, self.d >= 1, *sums)
        }

    @property
    def power(self) -> Term:
        """The p for which the ℓp norm is within √e of the ℓ∞ norm."""
        return 2 + 2 * log(self.d)

    @property
    def p_norm(self) -> dict[str, Hypothesis]:
        words = "Ψ is the square of the ℓp norm, for p = 2 + 2 log d."
        return {"p_norm": defining(words, substitute(trusted.SQUARED_NORM, self._symbols))}

    @property
    def _symbols(self) -> dict[Term, Term]:
        return {trusted.d: self.d, trusted.Psi: self.Psi}

    # Moves

    def choose_directions(self, p: Proof) -> None:
        """Choose T, and keep what is known of it as `duality`. W must not be empty."""
        chosen = trusted.T, trusted.point, trusted.direction, trusted.norming
        values = dict(zip(chosen, (self.T, self.point, self.direction, self.norming)))
        p.keep("duality", p.choose(trusted.hahn_banach, values | {trusted.W: self.W}))
        with p.aside():
            p.fix({w: self.W})
            some = p.step("inhabited", by=[p.given("duality", w, w, part=2)])
            some = p.step("inhabited", by=[p.for_all(w, some)])
        p.know(some)
        with p.aside():
            p.fix({v: Vectors, s: self.T})
            reading = dot(self.direction(s), v)
            each = p.for_all(v, is_bounded(p, s, reading, self.norm(v), *self.along(p, s, v)))
        p.know(each)

    def choose_axes(self, p: Proof) -> None:
        """Keep what is known of the first two axes, as `axes`."""
        p.keep("axes", p.use(trusted.axes))

    def p_smoothness(self, p: Proof) -> list[Fact]:
        """The maximum norm is `smooth`, by the `p_norm`."""
        with p.scope():
            p.fix({u: Vectors, v: Vectors})
            curved = p.use(trusted.p_smoothness, self._symbols | {trusted.u: u, trusted.v: v})
            return [p.use(trusted.p_norm_above, self._symbols), p.for_all(u, p.for_all(v, curved))]

    def scales(self, p: Proof, factor: Like, vector: Term) -> Fact:
        return Bregman.scales(p, factor, vector)

    def divided(self, p: Proof, vector: Term, count: Term, side: int = 1) -> Fact:
        """‖±vector / count‖ = ‖vector‖ / count, for a positive count."""
        steps = self.scales(p, side / count, vector), p.unfold(abs(1 / count))
        goal = eq(self.norm(side * vector / count), self.norm(vector) / count)
        return p.step("combine", goal, 1, self.norm(vector), by=steps)

    def holder(self, p: Proof, a: Term, b: Term, small: Fact, short: Fact | None) -> list[Fact]:
        """<a, b> and -<a, b> are at most B R, from ‖a‖* <= B and ‖b‖ <= R (or R = ‖b‖)."""
        B, R = small.says.args[1], short.says.args[1] if short else self.norm(b)
        sizes = [p.times(small, self.norm(b)), *([p.times(short, B)] if short else [])]
        even = p.times(self.scales(p, -1, b), self.dual(a))
        p.hide(*sizes, even)
        return [
            p.show(side * dot(a, b) <= B * R, p.given("holder", a, side * b), *same, *sizes)
            for side, same in ((1, [p.times(self.scales(p, 1, b), self.dual(a))]), (-1, [even]))
        ]

    def along(self, p: Proof, pair: Term, b: Term, short: Fact | None = None) -> list[Fact]:
        """<u, b> and -<u, b> are at most R, for the direction u of a pair in T, from ‖b‖ <= R (or
        R = ‖b‖)."""
        R, sizes = short.says.args[1] if short else self.norm(b), [short] if short else []
        return [
            p.show(
                side * dot(self.direction(pair), b) <= R,
                p.given("duality", pair, side * b, part=1),
                self.scales(p, side, b),
                *sizes,
            )
            for side in (1, -1)
        ]

    def random_sum(self, p: Proof, signs: Term, axis: Term, x: Field, R: Term) -> Fact:
        """E ‖sum of <signs[j], axis> x(j)‖ <= R √β √n over fixed signs, where ‖x(j)‖ <= R."""
        law, n = p.domains[signs].args
        i, j = p.new("i", "int"), p.new("j", "int")
        V = lam(i, Sum(j, 1, i, dot(signs[j], axis) * x(j)))
        potential = lam(i, E(signs, p.domains[signs], self.Psi(V(i))))
        with p.scope():
            p.fix({i: Range(1, n), w: law(i)})
            new = dot(w, axis) * x(i)
            unit = p.times(p.given("axes", w, part=AXES.index(axis)), self.norm(x(i)))
            short = p.show(
                self.norm(new) <= R,
                self.scales(p, dot(w, axis), x(i)),
                unit,
                p.prove(self.norm(x(i)) <= R),
            )
            curved = p.show(
                (self.Psi(V(i - 1) + new) + self.Psi(V(i - 1) - new)) / 2
                <= self.Psi(V(i - 1)) + self.beta * R**2,
                p.given("smooth_norm", V(i - 1), new, part=2),
                p.times(short, p.prove(self.norm(new) + R >= 0)),
            )
            step = p.show(
                potential(i) <= potential(i - 1) + self.beta * R**2,
                p.mean(signs, p.inside(self.Psi, p.split(V(i), i))),
                p.swap(signs, w, i, self.Psi(V(i - 1) + new)),
                p.mean(signs, p.flip(E(w, law(i), self.Psi(V(i - 1) + new)))),
                p.mean(signs, p.mean(w, curved)),
            )
            summed = p.unroll(potential, i, step)
        mean = E(signs, p.domains[signs], self.norm(V(n)))
        squared = p.show(
            mean**2 <= R**2 * self.beta * n,
            p.mean(signs, p.square(self.norm(V(n)) - mean)),
            p.mean(signs, p.given("smooth_norm", V(n))),
            summed,
            p.given("smooth_norm", part=1),
        )
        root = p.axiom("unsquare", squared, x=mean, y=R * sqrt(self.beta) * sqrt(n))
        return p.line("take roots", root)

    def linear(self, field: Field, pair: Term) -> Term:
        return dot(self.direction(pair), field(self.point(pair)))

    def attained(self, p: Proof, at: Term, vector: Term) -> tuple[Term, Fact]:
        """A pair in T whose direction u has ‖vector‖ <= <u, vector>. `at` is any point of W."""
        best = p.know(p.given("duality", at, vector, part=2)).says.args[0]
        return best, p.given("duality", at, vector, part=4)

    def linearised(self, p: Proof, field: Field) -> Fact:
        """sup over W of ‖field‖ <= sup over T of `linear`."""
        with p.scope():
            p.fix({w: self.W})
            best, large = self.attained(p, w, field(w))
            same = p.given("duality", w, field(w), part=3)
            moved = p.inside(lambda a: dot(self.direction(best), field(a)), same)
            p.hide(same, moved)
            whole = Sup(s, self.T, self.linear(field, s))
            member = p.member(whole, best)
            return p.sup(w, p.show(self.norm(field(w)) <= whole, large, moved, member))

    def normed(self, p: Proof, field: Field) -> Fact:
        """The converse of `linearised`."""
        with p.scope():
            p.fix({s: self.T})
            at = p.know(p.given("duality", s)).says.args[0]
            pairing = p.given("duality", s, field(at), part=1)
            whole = Sup(w, self.W, self.norm(field(w)))
            below = p.show(self.linear(field, s) <= whole, pairing, p.member(whole, at))
            bounded, converse = p.finite(s, below), p.sup(s, below)
        p.know(bounded)
        return converse
