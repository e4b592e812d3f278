"""Hands a scalar step of a proof to the closed-form prover."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from verify.kernel.checker import Fact
from verify.prove.closed import DEFAULT
from verify.prove.closed.effort import Effort
from verify.terms.abstraction import abstracted, is_closed_form
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term

if TYPE_CHECKING:
    from verify.prove.context import Context


@lru_cache(maxsize=256)  # many proofs ask for the same inequality
def _prove(goal: Term, conditions: tuple[Term, ...], budget: int) -> tuple[object, int]:
    """The certificate or None, and the work that it took."""
    from verify.prove.closed.prover import search  # so that a replay does not load it

    effort = Effort(budget)
    return search(goal, conditions, effort), budget - effort.left


def closed_form(
    ctx: Context, goal: Term, steps: Sequence[Fact] = (), budget: int = DEFAULT
) -> Fact | None:
    """The goal from `steps` and the known relations that bear on it, opaque parts as variables."""
    known = [f for f in ctx.relevant(goal) if f.says.op in RELATIONS and f not in steps]
    plain, *all_plain = abstracted(goal, *(f.says for f in (*steps, *known)))
    linked = plain.free.union(*(p.free for p in all_plain[: len(steps)]))
    others = [(f, p) for f, p in zip(known, all_plain[len(steps) :]) if is_closed_form(p)]
    for _ in others:  # enough rounds to follow any chain of shared variables from the goal
        linked = linked.union(*(p.free for _, p in others if p.free & linked))
    premises = [*steps, *(f for f, p in others[::-1] if p.free & linked)]
    plain, *conditions = abstracted(goal, *(f.says for f in premises))
    if ctx.work_left <= 0:
        return None
    certificate, work = _prove(plain, tuple(conditions), budget)
    ctx.work_left -= work
    if certificate is None:
        return None
    return ctx.step("closed_form", goal, by=premises, data=certificate)
