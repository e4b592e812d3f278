"""The cumulant generating function of a random variable with a random sign, and its conjugate."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from verify.kernel.rejection import Rejected
from verify.library.probability.events import (
    at_most_one,
    best_rate,
    cramer_tail,
    event_of,
)
from verify.prove.factors import factors
from verify.terms.build import (
    E,
    Reals,
    Sign,
    Sup,
    exp,
    log,
    named,
    placeholders,
    product,
    sqrt,
    where,
)
from verify.terms.defined import negation
from verify.terms.term import Term

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof

(z,) = placeholders(__name__, "z", "point")
sign, tilt = placeholders(__name__, "eps lam")


@dataclass(frozen=True)
class Symmetrised:
    """eps L(z), where z has the law P and eps is a random sign."""

    P: Term
    L: Term

    def cosh(self, rate: Term, draw: Term) -> Term:
        return E(sign, Sign, exp(rate * (sign * self.L(draw))))

    def mgf(self, rate: Term) -> Term:
        return E(z, self.P, self.cosh(rate, z))

    def psi(self, rate: Term) -> Term:
        return named(r"\psi_{\varepsilon L}(#1)", log(self.mgf(rate)), rate)

    def conjugate(self, level: Term) -> Term:
        return named(
            r"\psi^*_{\varepsilon L}(#1)", Sup(tilt, Reals, level * tilt - self.psi(tilt)), level
        )

    def psi_at_most(self, p: Proof, rate: Term, bound: Term, *steps: Fact) -> Fact:
        """psi <= bound, where the steps give that the generating function is at most exp(bound)."""
        logs = p.apply("log", p.show(self.mgf(rate) <= exp(bound), *steps))
        return p.convert(logs, self.psi(rate) <= bound)

    def optimised(self, p: Proof, x: Term, rate: Term, chernoff: Fact) -> Fact:
        """From a chance <= N exp(m (psi(rate) - rate t)), for the fixed real rate if it is
        nonnegative: the chance <= N exp(-m psi*(t)). Only t >= 0 gives anything."""
        chance, (N, _) = chernoff.says.args[0], chernoff.says.args[1].args
        m, _, level = exponent_of(chernoff)
        level = p.simplest(level)
        certain = at_most_one(p, x, event_of(chance, x))

        def exponent() -> Fact:
            share = p.show(chance / N <= chernoff.says.args[1].args[1], chernoff)
            small = p.show(chance / N <= 1, certain, p.prove(N >= 1))
            psi, conjugate = self.psi(rate), self.conjugate(level)
            return best_rate(p, rate, m, level, psi, conjugate, [p.apply("log", share)], small)

        def tail() -> Fact:
            share = cramer_tail(p, chance / N, exponent)
            return p.show(chance <= N * share.says.args[1], share)

        return provided(p, level >= 0, tail, certain)


def exponent_of(chernoff: Fact) -> tuple[Term, Term, Term]:
    """The m, the psi and the t of a bound that is written N exp(m (psi - rate t))."""
    m, difference = chernoff.says.args[1].args[1].args[0].args
    return m, difference.args[0], difference.args[1].args[0].args[1]


def provided(p: Proof, test: Term, proof: Callable[[], Fact], otherwise: Fact) -> Fact:
    """The bound that `proof` gives under `test`. If that may fail, the other bound stands there."""
    with p.suppose(test):
        wanted = proof()
    with suppress(Rejected):
        return p.at(p.step("discharge", test, by=[wanted]))
    bound = where(test, wanted.says.args[1], otherwise.says.args[1])
    arms = []
    for k, (case, fact) in enumerate([(test, wanted), (negation(test), otherwise)]):
        with p.suppose(case):
            value = p.step("branch", bound, data=k)
            arms.append(p.step("combine", wanted.says.args[0] <= bound, 1, -1, by=[fact, value]))
    return p.cases(test, *arms)


def split_root(p: Proof, square: Term) -> Term:
    """A root of a product, factor by factor, so that the algebra can cancel within it."""
    c, parts = factors(square)
    roots = (sqrt(base) ** e if e % 2 else base ** (e // 2) for base, e in parts)
    root = sqrt(c) * product(roots)
    with suppress(Rejected):
        p.prove(-root >= 0)
        root = -root
    return p.simplest(root)
