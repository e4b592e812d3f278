"""Functions of independent variables, and the moves of a concentration proof. All are derived."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.library.squares import abs_at_most
from verify.terms.build import (
    E,
    Pr,
    Range,
    Reals,
    Sample,
    Sign,
    Sum,
    Sup,
    dot,
    eq,
    exp,
    forall,
    function,
    indicator,
    lam,
    log,
    named,
    placeholders,
    put,
    unnamed,
)
from verify.terms.claim import Hypothesis, stated
from verify.terms.sorts import element
from verify.terms.term import Like, Term, substitute, variable

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

z, other = placeholders(__name__, "z z'", "point")
(i,) = placeholders(__name__, "i", "int")
(S,) = placeholders(__name__, "S", "sample point")
sign, tilt = placeholders(__name__, "eps lam")


def marginal(p: Proof, sample: Term, k: Term, body: Callable[[Term], Term]) -> Fact:
    """E_S body(S[k]) = E_z body(z), for a fixed sample: a coordinate has its own law."""
    law = unnamed(p.domains[sample]).args[0](k)
    draw = p.new("z", element(law.sort))
    with p.scope():
        p.fix({draw: law})
        swapped = p.swap(sample, draw, k, body(draw))
    goal = eq(E(sample, p.domains[sample], body(sample[k])), E(draw, law, body(draw)))
    p.hide(swapped)
    return p.line(f"the law of {sample[k]}", p.convert(swapped, goal))


def variance(p: Proof, sample: Term, e: Term, centred: Callable[[Term], Fact]) -> Fact:
    """E ‖sum of e(S[j])‖² <= the sum of E ‖e‖², for a fixed sample of one law: cross terms vanish.

    `centred(v)` must show that E <e(z), v> = 0, and E ‖e‖² must be known to be finite.
    """
    samples = p.domains[sample]
    laws, size = unnamed(samples).args
    k, j, draw = p.new("i", "int"), p.new("j", "int"), p.new("z", element(laws(1).sort))

    def first(count: Term) -> Term:
        return Sum(j, 1, count, e(sample[j]))

    with p.aside():
        a, b = (p.new("z", draw.sort) for _ in range(2))
        p.fix({a: laws(1), b: laws(1)})
        squares = (p.square(e(a) + side * e(b)) for side in (1, -1))
        most = (dot(e(a), e(a)) + dot(e(b), e(b))) / 2
        p.dominate(abs_at_most(p, dot(e(a), e(b)), most, *squares))
    square = lam(k, E(sample, samples, dot(first(k), first(k))))
    with p.scope():
        p.fix({k: Range(1, size), draw: laws(k)})
        step = p.show(
            square(k) <= square(k - 1) + E(draw, laws(k), dot(e(draw), e(draw))),
            p.mean(sample, p.inside(lambda v: dot(v, v), p.split(first(k), k))),
            p.swap(sample, draw, k, dot(e(draw), first(k - 1))),
            p.mean(sample, centred(first(k - 1))),
            marginal(p, sample, k, lambda x: dot(e(x), e(x))),
            why="the cross term has mean zero",
        )
        return p.unroll(square, k, step)


def jensen(p: Proof, x: Term, body: Term) -> Fact:
    """exp(E body) <= E exp(body) over a fixed x, as exp lies above its tangent at the mean."""
    mean = E(x, p.domains[x], body)
    below, unit = exp(mean) * (1 + body - mean) <= exp(body), p.axiom("exp_tangent", x=body - mean)
    tangent = p.line("exp lies above its tangent", p.step("combine", below, exp(mean), by=[unit]))
    goal = exp(mean) <= E(x, p.domains[x], exp(body))
    return p.line("Jensen's inequality", p.convert(p.mean(x, tangent), goal))


def chernoff(p: Proof, x: Term, body: Term, level: Term, rate: Term) -> Fact:
    """P(body >= level) <= E exp(rate (body - level)) over a fixed x, for a rate >= 0."""
    event, above = body >= level, exp(rate * (body - level))
    with p.suppose(event):
        if_so = p.show(
            indicator(event) <= above,
            p.unfold(indicator(event)),
            p.axiom("exp_monotone", x=0, y=rate * (body - level)),
        )
    with p.suppose(body < level):
        steps = p.unfold(indicator(event)), p.axiom("exp_sign", x=above.args[0])
        if_not = p.step("combine", indicator(event) <= above, 1, 1, by=steps)
    p.hide(if_so, if_not)
    pointwise = p.line("an indicator lies below an exponential", p.either(event, if_so, if_not))
    goal = Pr(x, p.domains[x], event) <= E(x, p.domains[x], above)
    return p.line("Chernoff's bound", p.convert(p.mean(x, pointwise), goal))


def psi_sign(p: Proof, psi: Term) -> Fact:
    """0 <= psi, which is log E ... E exp(X) for an X that has a random sign, and so mean zero."""
    mgf = body = unnamed(psi).args[0]
    draws: list[Term] = []
    with p.scope():
        while body.op == "E":
            old, law, inner = body.args
            draws.append(p.new(old.name, old.sort))
            p.fix({draws[-1]: law})
            body = substitute(inner, {old: draws[-1]})
        fact = p.axiom("exp_tangent", x=body.args[0])
        for x in reversed(draws):
            fact = p.step("monotone", by=[p.for_all(x, fact)], data="E")
            fact = p.convert(fact, fact.says.args[1] >= 1)
    logs = p.axiom("log_monotone", fact, x=1, y=mgf)
    return p.line("a random sign has mean zero", p.convert(logs, psi >= 0))


@dataclass(frozen=True)
class BoundedDifferences:
    """g of m independent variables, the i-th of law Z(i), which moves by at most omega(i, z,
    z')."""

    g: Term = function("g")
    omega: Term = function("omega")
    Z: Term = function("Z", "law point")
    m: Term = variable("m", "int")

    @property
    def samples(self) -> Term:
        return Sample(self.Z, self.m)

    @property
    def mean(self) -> Term:
        return named(r"\mathbb{E}g", E(S, self.samples, self.g(S)))

    def cosh(self, k: Like, rate: Term, a: Term, b: Term) -> Term:
        """Of rate omega(k, a, b), as a mean over a random sign."""
        return E(sign, Sign, exp(rate * (sign * self.omega(k, a, b))))

    def mgf(self, k: Like, rate: Term) -> Term:
        """E exp(rate eps omega_k), with a random sign eps."""
        return E(z, self.Z(k), E(other, self.Z(k), self.cosh(k, rate, z, other)))

    def psi(self, k: Like, rate: Term) -> Term:
        return named(r"\psi_{\varepsilon\omega_{#1}}(#2)", log(self.mgf(k, rate)), k, rate)

    def conjugate(self, level: Term) -> Term:
        """The Fenchel conjugate of psi_1."""
        return named(
            r"\psi^*_{\varepsilon\omega}(#1)",
            Sup(tilt, Reals, level * tilt - self.psi(1, tilt)),
            level,
        )

    @property
    def given(self) -> dict[str, Hypothesis]:
        moves = abs(self.g(put(S, i, z)) - self.g(put(S, i, other))) <= self.omega(i, z, other)
        each = forall(S, self.samples, forall([z, other], self.Z(i), moves))
        return {
            "sample_size": stated("There is at least one variable.", self.m >= 1),
            "bounded_differences": stated(
                "Changing the i-th variable from z to z′ moves g by at most ω(i, z, z′).",
                forall(i, Range(1, self.m), each),
            ),
        }

    @property
    def one_function(self) -> Term:
        alike = eq(self.omega(i, z, other), self.omega(1, z, other))
        return forall(i, Range(1, self.m), forall([z, other], self.Z(i), alike))

    @property
    def one_law(self) -> Term:
        """The omega_i have one law, as far as their generating functions tell."""
        return forall(
            i, Range(1, self.m), forall(tilt, Reals, eq(self.psi(i, tilt), self.psi(1, tilt)))
        )
