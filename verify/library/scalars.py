"""Inequalities between numbers, proved once on plain variables and then used at any terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from verify.kernel.rejection import Rejected
from verify.terms.build import Every, Interval, forall, implies
from verify.terms.term import Like, Term

if TYPE_CHECKING:
    from verify.kernel.checker import Fact
    from verify.prove.proof import Proof


def _closed_form(p: Proof, goal: Term, conditions: Sequence[Fact]) -> Fact:
    with suppress(Rejected):
        return p.prove(goal)
    return p.scalar(goal, *conditions)


def always(
    p: Proof, names: Sequence[Term], goal: Term | Callable[[], Fact], *conditions: Term
) -> Callable[..., Fact]:
    """An inequality for all `names` that meet the conditions: a closed form, or what a
    function proves. The result takes a term for each name, and proves the conditions of them."""
    with p.aside():
        p.known, outside = [], p.known  # so that the other hypotheses do not crowd the prover
        try:
            p.domains = {}
            supposed = [p.know(p.step("assume", condition)) for condition in conditions]
            fact = _closed_form(p, goal, supposed) if isinstance(goal, Term) else goal()
        finally:
            p.known = outside
            p.failed.clear()
        for condition in reversed(conditions):
            fact = p.step("discharge", condition, by=[fact])
        for name in reversed(names):
            fact = p.step("generalise", name, Every(name.sort), by=[fact])

    def at(*values: Like) -> Fact:
        return p.line("an elementary inequality", p.at(fact, *values))

    return at


def in_the_limit(
    p: Proof, theta: Term, left: Term, rate: Term, steps: Callable[[], Sequence[Fact]]
) -> Fact:
    """left <= 0, where rate >= 0 and the steps give left <= theta rate for 0 < theta <= 1.

    No limit is taken: one small enough theta does as well.
    """
    a, b, share = map(p.new, ("limit", "rate", "share"))
    always_below = forall(share, Interval(0, 1), implies(share > 0, a <= share * b))

    def limit() -> Fact:
        with p.suppose(a > 0):
            small = p.at(p.prove(always_below), a / (a + b))
            if_so = p.step("combine", a <= 0, (a + b) / a, by=[small])
        with p.suppose(a <= 0) as if_not:
            return p.either(a > 0, if_so, if_not)

    with p.scope():
        p.fix({theta: Interval(0, 1)})
        with p.suppose(theta > 0):
            below = p.show(left <= theta * rate, *steps())
        everywhere = p.for_all(theta, p.step("discharge", theta > 0, by=[below]))
    with p.scope():
        p.know(everywhere)
        fact = always(p, [a, b], limit, b >= 0, always_below)(left, rate)
        return p.line(f"let {theta} fall to 0", fact)
