"""Moves from one chance to another. All are derived."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from verify.library.probability.concentration import BoundedDifferences, chernoff, psi_sign
from verify.terms.build import Pr, exp, indicator, log, total, unnamed
from verify.terms.defined import negation
from verify.terms.term import Term, substitute

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof


def event_of(chance: Term, x: Term) -> Term:
    """The event of which this is the chance, as a statement about x."""
    bound, _, body = unnamed(chance).args
    return substitute(body.args[0], {bound: x})


def by_values(p: Proof, event: Term, goal: Term, multiplier: int) -> Fact:
    """A bound on an indicator, from each of its two values. The event is never looked into."""
    arms = []
    for k, case in enumerate([event, negation(event)]):
        with p.suppose(case):
            value = p.step("branch", indicator(event), data=k)
            arms.append(p.step("combine", goal, multiplier, by=[value]))
    return p.either(event, *arms)


def unless(
    p: Proof, x: Term, event: Term, rare: Sequence[Fact], excluded: Callable[..., Fact]
) -> Fact:
    """The union bound over a fixed x: an event that needs one of some rare events is rare.

    Each of `rare` bounds a chance. `excluded` is handed the negation of each of their events, and
    shows the negation of `event`.
    """
    causes = [event_of(fact.says.args[0], x) for fact in rare]
    counts = [indicator(cause) for cause in causes]
    goal = indicator(event) <= total(counts)
    signs = [by_values(p, cause, indicator(cause) >= 0, -1) for cause in causes]
    at_most_one = by_values(p, event, indicator(event) <= 1, 1)

    def given(absent: list[Fact]) -> Fact:
        if len(absent) == len(causes):
            p.know(p.convert(excluded(*absent), negation(event)))
            steps = [p.step("branch", indicator(event), data=1), *signs]
            return p.step("combine", goal, 1, *[1] * len(signs), by=steps)
        k = len(absent)
        with p.suppose(causes[k]):
            steps = [p.step("branch", counts[k], data=0), at_most_one, *signs[:k], *signs[k + 1 :]]
            if_so = p.step("combine", goal, -1, *[1] * len(signs), by=steps)
        with p.suppose(negation(causes[k])) as fails:
            if_not = given([*absent, fails])
        return p.either(causes[k], if_so, if_not)

    steps = [p.mean(x, p.line("it needs one of these events", given([]))), *rare]
    bound = Pr(x, p.domains[x], event) <= total(fact.says.args[1] for fact in rare)
    return p.line("the union bound", p.step("combine", bound, *[1] * len(steps), by=steps))


def cramer_exponent(
    p: Proof, x: Term, body: Term, level: Term, f: BoundedDifferences, rate: Term, mgf: Fact
) -> Fact:
    """Cramér and Chernoff: c psi*(level / c) <= -log P(body >= level), where that is positive.

    `mgf` says that log E exp(rate body) <= c psi(rate), with x and the real `rate` fixed.
    """
    c = p.coefficient(mgf, f.psi(1, rate))
    with p.suppose(rate >= 0):
        steps = [p.apply("log", chernoff(p, x, body, level, rate)), mgf]
    certain = at_most_one(p, x, body >= level)
    return best_rate(p, rate, c, level / c, f.psi(1, rate), f.conjugate(level / c), steps, certain)


def at_most_one(p: Proof, x: Term, event: Term) -> Fact:
    """The chance of an event about the fixed x is at most 1."""
    return p.mean(x, by_values(p, event, indicator(event) <= 1, 1))


def best_rate(
    p: Proof,
    rate: Term,
    c: Term,
    level: Term,
    psi: Term,
    conjugate: Term,
    steps: Sequence[Fact],
    small: Fact,
) -> Fact:
    """c `conjugate` <= -log q, where `conjugate` is the supremum of `level rate - psi` over the
    fixed real `rate`, and `small` says that q <= 1.

    The `steps` give log q <= c (psi - level rate) if the rate is nonnegative. For a negative
    rate it is enough that psi and the level are nonnegative.
    """
    exponent = -log(small.says.args[0])
    goal = level * rate - psi <= exponent / c
    with p.suppose(rate >= 0):
        if_so = p.show(goal, *steps)
    with p.suppose(rate < 0):
        signs = [p.apply("log", small), psi_sign(p, psi), p.prove(level >= 0)]
        if_not = p.step("combine", goal, 1 / c, 1, -rate, by=signs)
        p.line("a negative rate gains nothing", if_not)
    return p.show(c * conjugate <= exponent, p.sup(rate, p.cases(rate >= 0, if_so, if_not)))


def cramer_tail(p: Proof, chance: Term, exponent: Callable[[], Fact]) -> Fact:
    """chance <= exp(-I), where `exponent` shows I <= -log(chance) if the chance is positive."""
    with p.suppose(chance > 0):
        found = exponent()
        bound = exp(-found.says.args[0])
        if_so = p.show(chance <= bound, p.apply("exp", p.show(log(chance) <= bound.args[0], found)))
    with p.suppose(chance <= 0) as never:
        steps = never, p.axiom("exp_sign", x=bound.args[0])
        if_not = p.line("combine", p.step("combine", chance <= bound, 1, 1, by=steps))
    return p.cases(chance > 0, if_so, if_not)
