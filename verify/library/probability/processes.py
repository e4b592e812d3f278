"""Empirical processes: a class of functions, its deviation and its Rademacher complexity."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from verify.library.probability.concentration import BoundedDifferences
from verify.terms.build import (
    E,
    Range,
    Reals,
    Sample,
    Sign,
    Sum,
    Sup,
    eq,
    forall,
    function,
    lam,
    member_of,
    named,
    norm,
    placeholders,
    unnamed,
)
from verify.terms.claim import Hypothesis, stated, tacit
from verify.terms.properties import finite
from verify.terms.sorts import element
from verify.terms.term import Term, fresh, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

i, j = placeholders(__name__, "i j", "int")
z, other = placeholders(__name__, "z z'", "point")
(S,) = placeholders(__name__, "S", "sample point")
(eps,) = placeholders(__name__, "eps", "sample real")
(rate,) = placeholders(__name__, "lam")
(member,) = placeholders(__name__, "s", "point")
Summand = Callable[[Term], Term]  # the j-th term of a sum


def _member(T: Term) -> Term:
    return fresh(member, sort=element(T.sort))


def hybrid(
    p: Proof,
    draws: Sequence[Term],
    s: Term,
    old: Summand,
    new: Summand,
    replaced: Callable[[Term, Summand], Sequence[Fact]],
) -> Fact:
    """E sup of the sum of old(j) <= E sup of the sum of new(j), by replacing one term at a time.

    The means are over the fixed samples `draws`, outermost first, and the supremum over the fixed
    s. `replaced(i, best)` gives facts from which E best(old(i)) <= E best(new(i)) follows, where
    best(t) is the supremum of the sum that has t for its i-th term.
    """
    size, k = unnamed(p.domains[draws[0]]).args[1], p.new("i", "int")
    n = p.new("j", "int")

    def mixed(last: Term, first: Term) -> Term:
        return Sum(n, 1, last, new(n)) + Sum(n, first, size, old(n))

    def stage(last: Term) -> Term:
        value = Sup(s, p.domains[s], mixed(last, last + 1))
        for draw in reversed(draws):
            value = E(draw, p.domains[draw], value)
        return value

    def regrouped(last: Term, whole: Term, own: Term) -> Fact:
        split = p.show(eq(mixed(last, last + 1), mixed(k - 1, k + 1) + own), p.split(whole, k))
        fact = p.sup(s, split)
        for draw in reversed(draws):
            p.hide(fact, split)
            fact = p.mean(draw, fact)
        return fact

    with p.scope():
        p.fix({k: Range(1, size)})
        step = p.show(
            -stage(k) <= -stage(k - 1),
            *replaced(k, lambda own: Sup(s, p.domains[s], mixed(k - 1, k + 1) + own)),
            regrouped(k - 1, Sum(n, k, size, old(n)), old(k)),
            regrouped(k, Sum(n, 1, k, new(n)), new(k)),
            why="one term is replaced",
        )
        return p.unroll(lam(k, -stage(k)), k, step)


def averaged(p: Proof, signs: Term, k: Term, body: Summand) -> Fact:
    """E body(signs[k]) = E (body(1) + body(-1)) / 2, if `body` reads only the other signs."""
    sign = p.new("e")
    with p.scope():
        p.fix({sign: Sign})
        return p.swap(signs, sign, k, body(sign))


@dataclass(frozen=True)
class FunctionClass:
    """The functions g(s, .) for s in T, and m independent draws from P."""

    g: Term = function("g")
    T: Term = variable("T", "set point")
    P: Term = variable("P", "law point")
    m: Term = variable("m", "int")

    @property
    def s(self) -> Term:
        """A variable for a proof to fix in T."""
        return member_of(self.T, "s")

    def _largest(self, value: Callable[[Term], Term]) -> Term:
        s = _member(self.T)
        return Sup(s, self.T, value(s))

    @property
    def samples(self) -> Term:
        return Sample(self.P, self.m)

    @property
    def signs(self) -> Term:
        return Sample(Sign, self.m)

    @property
    def given(self) -> dict[str, Hypothesis]:
        return {"sample_size": stated("The sample is not empty.", self.m >= 1)}

    @property
    def bounded(self) -> dict[str, Hypothesis]:
        words = (
            "The largest |g(z)| of the class has a mean, so that means over a sample and over a "
            "ghost sample may be taken in either order."
        )
        return {"bounded_class": tacit(finite(E(z, self.P, self.envelope(z))), words=words)}

    def envelope(self, draw: Term) -> Term:
        return self._largest(lambda s: abs(self.g(s, draw)))

    def know_bounded(self, p: Proof) -> None:
        """From now on, means and suprema of g are finite by `bounded`."""
        s, draw = p.new("s", element(self.T.sort)), p.new("z", "point")
        with p.aside():
            p.fix({s: self.T, draw: self.P})
            p.dominate(p.member(self.envelope(draw), s))

    @property
    def opposite(self) -> FunctionClass:
        s = _member(self.T)
        return FunctionClass(lam(s, z, -self.g(s, z)), self.T, self.P, self.m)

    @property
    def symbols(self) -> dict[Term, Term]:
        """The values with which to cite a claim about `FunctionClass()` for this class."""
        pairs = ((getattr(FunctionClass, f.name), getattr(self, f.name)) for f in fields(self))
        return {old: new for old, new in pairs if old is not new}

    def mean(self, at: Term, sample: Term | None = None) -> Term:
        """Under P, or over the sample."""
        if sample is None:
            return E(z, self.P, self.g(at, z))
        return Sum(j, 1, self.m, self.g(at, sample[j])) / self.m

    def error(self, at: Term, sample: Term) -> Term:
        return self.mean(at) - self.mean(at, sample)

    def excess(self, sample: Term) -> Term:
        """The most by which a mean exceeds its sample mean."""
        return self._largest(lambda s: self.error(s, sample))

    def deviation(self, sample: Term) -> Term:
        return self._largest(lambda s: abs(self.error(s, sample)))

    def correlation(self, sample: Term, signs: Term) -> Term:
        """The supremum of the sum of signs[j] g(s, sample[j])."""
        return self._largest(lambda s: Sum(j, 1, self.m, signs[j] * self.g(s, sample[j])))

    def complexity(self, sample: Term) -> Term:
        mean = E(eps, self.signs, self.correlation(sample, eps))
        return named(r"\mathcal{R}(\mathcal{G} \circ #1)", mean / self.m, sample)

    @property
    def expected_complexity(self) -> Term:
        return E(S, self.samples, self.complexity(S))

    @property
    def spread(self) -> Term:
        """The function (z, z') -> sup |g(z) - g(z')|."""
        return lam(z, other, self._largest(lambda s: abs(self.g(s, z) - self.g(s, other))))

    def differences(self, Y: Term, g: Term = BoundedDifferences.g) -> BoundedDifferences:
        """A function of the sample whose differences are at most Y(z, z')."""
        return BoundedDifferences(g, lam(i, z, other, Y(z, other)), lam(i, self.P), self.m)

    def psi(self, Y: Term, tilt: Term) -> Term:
        """The logarithm of the generating function of eps Y(z, z')."""
        return unnamed(self.differences(Y).psi(1, tilt))

    def conjugate(self, Y: Term, level: Term) -> Term:
        meaning = unnamed(self.differences(Y).conjugate(level))
        return named(r"\psi^*_{\varepsilon Y}(#1)", meaning, level)

    def dominates(self, Y: Term, least: Term) -> Term:
        """The generating function of eps Y is at least that of eps `least`."""
        return forall(rate, Reals, self.psi(least, rate) <= self.psi(Y, rate))

    def compared(self, p: Proof, small: Term, large: Term, tilt: Term, *steps: Fact) -> Fact:
        """psi of `small` is at most psi of `large`, where the steps compare their exponentials."""
        a, b = (self.psi(Y, tilt).args[0] for Y in (small, large))
        return p.apply("log", p.show(a <= b, *steps))

    def reflection(self, p: Proof, sample: Term) -> Fact:
        """The opposite class has no more complexity, on a fixed sample."""
        s, eps = p.new("s", element(self.T.sort)), p.new("eps", "sample real")
        with p.scope():
            p.fix({eps: self.signs, s: self.T})

            def replaced(k: Term, best: Summand) -> list[Fact]:
                own = self.g(s, sample[k])
                return [
                    averaged(p, eps, k, lambda sign: best(sign * own)),
                    averaged(p, eps, k, lambda sign: best(-sign * own)),
                ]

            def signed(n: Term) -> Term:
                return eps[n] * self.g(s, sample[n])

            turned = hybrid(p, [eps], s, lambda n: -signed(n), signed, replaced)
        goal = self.opposite.complexity(sample) <= self.complexity(sample)
        return p.show(goal, turned, why="signs are symmetric")


def in_unit_ball(w: Term, T: Term) -> Hypothesis:
    s = _member(T)
    return stated("Each w(s) lies in the unit ball.", forall(s, T, norm(w(s)) <= 1))
