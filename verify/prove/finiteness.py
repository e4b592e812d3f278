"""Routine proofs that a mean or a supremum is finite, or that a set has a member."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from verify.kernel.algebra import is_zero, normal, ratio
from verify.kernel.checker import Fact, same
from verify.kernel.finiteness import finitely_many, is_law, termwise
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio, monomial_term
from verify.prove.linear import multipliers
from verify.prove.matching import guesses, opened
from verify.terms.build import all_of, dot, eq, node, total, unnamed, within
from verify.terms.properties import FINITE, FINITE_SUPPORT, NONEMPTY, finite
from verify.terms.sorts import fits
from verify.terms.term import Term, fresh, substitute, subterms

if TYPE_CHECKING:
    from verify.prove.context import Context

PROPERTIES = (FINITE, FINITE_SUPPORT, NONEMPTY)


def remedy(ctx: Context, goal: Term) -> str:
    """Why a proof stops where nothing shows this goal, and what its claim must be given."""
    (t,) = goal.args
    call = {FINITE: "finite", FINITE_SUPPORT: "finite_support", NONEMPTY: "nonempty"}[goal.data]
    wanted, free = f"{call}({t!s:.300})", goal.free
    for x, domain in reversed(ctx.domains.items()):
        if x in free:
            wanted, free = f"forall({x}, {domain}, {wanted})", free | domain.free
    law = t if goal.data == FINITE_SUPPORT else t.args[1] if goal.data == FINITE else None
    options = [f"`{wanted}`"]
    if law is not None and is_law(law) and law.free.isdisjoint(ctx.domains):
        options = [*options * (goal.data == FINITE), f"`finite_laws({law})`"]
    why = {
        FINITE: "a mean or a supremum that the statement does not mention may be infinite",
        FINITE_SUPPORT: "two means may not change places unless a law has finitely many outcomes",
        NONEMPTY: "a set may be empty",
    }
    return f"{why[goal.data]}: add {' or '.join(options)} to `given`"


def shown(ctx: Context, goal: Term) -> Fact | None:
    (t,) = goal.args
    if goal.data == NONEMPTY:
        return _has_member(ctx, goal)
    if goal.data == FINITE_SUPPORT:
        return None if finitely_many(t) == (goal,) else ctx.step("listed", goal)
    if finitely_many(t.args[1]) is not None:
        with suppress(Rejected):
            return ctx.step("listed", goal)
    if not fits(t.sort, "real"):
        return None
    for way in (_as_known, _by_parts, *[_as_combination] * (t.op == "E")):
        with suppress(Rejected):
            if fact := way(ctx, t):
                return fact
    return None


def _has_member(ctx: Context, goal: Term) -> Fact | None:
    (domain,) = goal.args
    if is_law(domain) or unnamed(domain).op in ("finite", "every", "space"):
        return ctx.step("listed", goal)
    if unnamed(domain).op in ("range", "interval"):
        return ctx.step("inhabited", by=[ctx.prove(within(unnamed(domain).args[0], domain))])
    members = (f for f in ctx.relevant(goal) if f.says.op == "in" and same(f.says.args[1], domain))
    return next((ctx.step("inhabited", by=[fact]) for fact in members), None)


def _known(ctx: Context, t: Term) -> Iterator[tuple[Fact, list[Term], Term]]:
    """Each fact that a like term is finite, with values at which it may speak of a part of `t`,
    and that term's body at those values."""
    x, domain, body = t.args
    mirrored = [dot(*part.args[::-1]) for part in subterms(body) if part.op == "dot"]
    target = all_of(body <= body, *(part <= part for part in mirrored))
    for fact in ctx.relevant(t):
        names, said = opened(fact.says)
        if said.data != FINITE or (other := unnamed(said.args[0])).op != t.op:
            continue
        if not same(other.args[1], domain) or not fits(other.sort, "real"):
            continue
        apart = {old: fresh(old, t, x, fact.says, *names) for old in names}
        pattern = substitute(other.args[2], apart | {other.args[0]: x})
        wanted = list(apart.values())
        for values in guesses(pattern, wanted, target) if names else [{}]:
            if all(x not in value.free for value in values.values()):
                yield fact, [values[name] for name in wanted], substitute(pattern, values)


def _alike(ctx: Context, t: Term, other: Term, *facts: Fact) -> Fact:
    """`t` is finite, as its body equals `other`, whose like is."""
    x, domain, body = t.args
    y = ctx.new(x.name, x.sort)
    with ctx.knowing(*facts):
        with ctx.scope():
            ctx.fix({y: domain})
            equal = ctx.for_all(y, ctx.step("combine", substitute(eq(body, other), {x: y})))
        return ctx.step("dominated", by=[equal], data=t.op)


def _as_known(ctx: Context, t: Term) -> Fact | None:
    for fact, values, body in _known(ctx, t):
        with suppress(Rejected):
            if is_zero(body - t.args[2]):
                known = ctx.at(fact, *values)
                return known if same(known.says, finite(t)) else _alike(ctx, t, body, known)
    return None


def _by_parts(ctx: Context, t: Term) -> Fact | None:
    """A body that has no parts as it is written, such as <a + b, c>, may in its normal form."""
    if not any(same(p, finite(t)) for p in termwise(t)):
        return ctx.step("termwise", t)
    plain = normal(t.args[2])
    return None if same(plain, t.args[2]) else _alike(ctx, t, plain)


def _as_combination(ctx: Context, t: Term) -> Fact | None:
    """The body of a mean, as a linear combination of those of finite ones and of bounded terms."""
    x, domain, body = t.args
    facts: dict[Term, Fact] = {}
    for fact, values, part in _known(ctx, t):
        with suppress(Rejected):
            if part not in facts:
                facts[part] = ctx.at(fact, *values)
    target = ratio(body)
    monomials = (monomial_term(m, target.top[m]) for m in target.top)
    parts = [*facts, *(m for m in monomials if not termwise(node("E", x, domain, m)))]
    for found in multipliers(target, list(map(ratio, parts)), [], lambda atom: x in atom.free):
        rest = Ratio.sum([target, *(c * ratio(-parts[k]) for k, c in found.items())])
        combination = total([rest.term(), *(c.term() * parts[k] for k, c in found.items())])
        used = [facts[parts[k]] for k in found if parts[k] in facts]
        whole = ctx.step("termwise", node("E", x, domain, combination), by=used)
        return _alike(ctx, t, combination, whole)
    return None
