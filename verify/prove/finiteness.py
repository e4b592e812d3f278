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
from verify.prove.matching import guesses, matched, opened
from verify.terms.build import all_of, dot, eq, node, product, total, unnamed, within
from verify.terms.properties import FINITE, FINITE_SUPPORT, NONEMPTY, finite
from verify.terms.sorts import fits
from verify.terms.term import Term, fresh, skeleton, substitute, subterms

if TYPE_CHECKING:
    from verify.prove.context import Context

PROPERTIES = (FINITE, FINITE_SUPPORT, NONEMPTY)
_TAKEN_APART = ("named", "add", "div", "abs", "sqrt", "min", "max", "sum")  # by `termwise`, at once
MOST_FAILURES = 100  # means and suprema, after which one side condition is given up


def remedy(ctx: Context, goal: Term) -> str:
    """Why a proof stops where nothing shows this goal, and what its claim must be given."""
    (t,) = goal.args
    call = {FINITE: "finite", FINITE_SUPPORT: "finite_support", NONEMPTY: "nonempty"}[goal.data]
    wanted, free = f"{call}({t!s:.300})", goal.free
    for x, domain in reversed(ctx.domains.items()):
        if x in free:
            wanted, free = f"forall({x}, {domain}, {wanted})", free | domain.free
    why = {
        FINITE: "a mean or a supremum that the statement does not mention may be infinite",
        FINITE_SUPPORT: "a law may have infinitely many outcomes",
        NONEMPTY: "a set may be empty",
    }
    return f"{why[goal.data]}: add `{wanted}` to `given`"


def shown(ctx: Context, goal: Term) -> Fact | None:
    (t,) = goal.args
    if goal.data == NONEMPTY:
        return _has_member(ctx, goal)
    if goal.data == FINITE_SUPPORT:
        return None if finitely_many(t) == (goal,) else ctx.step("listed", goal)
    few = finitely_many(t.args[1])
    if few == () or (few and any(opened(f.says)[1].data == FINITE_SUPPORT for f in ctx.known)):
        with suppress(Rejected):
            return ctx.step("listed", goal)
    if skeleton(t) in ctx.unshown or len(ctx.unshown) > MOST_FAILURES:
        return None
    ctx.unshown.add(skeleton(t))  # in advance, so that the search cannot go round in a circle
    ways = [_by_size, _as_equal, _by_parts, *[_as_combination] * (t.op == "E")]
    for way in (_as_known, *(ways if fits(t.sort, "real") else ())):
        with suppress(Rejected):
            if fact := way(ctx, t):
                ctx.unshown.discard(skeleton(t))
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
    for fact in ctx.relevant(t):
        names, said = opened(fact.says)
        if said.data == FINITE and (found := matched(said.args[0], names, t)) is not None:
            with suppress(Rejected):
                return _at(ctx, fact, found)
    return None


def _as_equal(ctx: Context, t: Term) -> Fact | None:
    for fact, values, body in _known(ctx, t):
        with suppress(Rejected):
            if is_zero(body - t.args[2]):
                known = ctx.at(fact, *values)
                return known if same(known.says, finite(t)) else _alike(ctx, t, body, known)
    return None


def _by_size(ctx: Context, t: Term) -> Fact | None:
    """Under its binders `t` has a term, or its absolute value, that one of `ctx.sizes` bounds."""
    binders: list[tuple[str, Term]] = []
    with ctx.scope():
        while ctx.sizes and (t := unnamed(t)).op in ("E", "sup"):
            if t.op == "sup" and t.args[0] not in t.args[2].free:  # a bound may itself be that
                break
            x = ctx.new(t.args[0].name, t.args[0].sort)
            ctx.fix({x: t.args[1]})
            binders.append((t.op, x))
            t = substitute(t.args[2], {t.args[0]: x})
            ops = " ".join(op for op, _ in binders)
            if ops == "sup" and unnamed(t).op != "abs":
                continue
            for fact in _sizes(ctx, t if unnamed(t).op == "abs" else abs(t)):
                with suppress(Rejected):
                    for _, x in reversed(binders):
                        fact = ctx.for_all(x, fact)
                    kept = unnamed(t).op == "abs"
                    return ctx.step("dominated", by=[fact], data=ops + " abs" * kept)
    return None


def _sizes(ctx: Context, size: Term) -> Iterator[Fact]:
    """Upper bounds on this absolute value."""
    for fact in ctx.sizes[::-1]:
        names, said = opened(fact.says)
        if (values := matched(said.args[0], names, size)) is not None:
            with suppress(Rejected):
                yield _at(ctx, fact, values)


def _at(ctx: Context, fact: Fact, values: dict[Term, Term]) -> Fact:
    """A universal fact at these values. For another variable, the latest fixed in its domain."""
    fact = ctx.at(fact)
    for name in opened(fact.says)[0]:
        fixed = (x for x, d in reversed(ctx.domains.items()) if same(d, fact.says.args[1]))
        fact = ctx.at(fact, values[name] if name in values else next(fixed, name))
    return fact


def _by_parts(ctx: Context, t: Term) -> Fact | None:
    """A body that has no parts as it is written, such as <a + b, c>, may in its normal form."""
    if not any(same(p, finite(t)) for p in termwise(t)):
        with suppress(Rejected):
            return ctx.step("termwise", t, by=list(_known_parts(ctx, t)))
    plain, attempt = _spread(normal(t.args[2])), normal(t).key
    if same(plain, t.args[2]) or attempt in ctx.unshown:
        return None
    ctx.unshown.add(attempt)
    fact = _alike(ctx, t, plain)
    ctx.unshown.discard(attempt)
    return fact


def _spread(t: Term) -> Term:
    """A normal form, with the factors of a sum over a range moved inside it."""
    if t.op == "mul" and (whole := next((a for a in t.args if a.op == "sum"), None)) is not None:
        k, rest = fresh(whole.args[0], t), product(a for a in t.args if a is not whole)
        inside = rest * substitute(whole.args[2], {whole.args[0]: k})
        return node("sum", k, whole.args[1], inside)
    return Term(t.op, tuple(map(_spread, t.args))) if t.op in ("add", "neg", "abs") else t


def _known_parts(ctx: Context, t: Term, part: Term | None = None) -> Iterator[Fact]:
    """That a summand of the body is finite as a whole, where its own parts may not be."""
    x, domain, body = t.args
    if part is not None and part.op in _TAKEN_APART and x in part.free:
        whole = node(t.op, x, domain, part if t.op == "E" else abs(part))
        if fact := _as_known(ctx, whole) or _by_size(ctx, whole):
            yield fact
            return
    part = unnamed(body if part is None else part)
    if part.op in ("add", "neg", "abs", "mul", "div") and part.sort == "real":
        for arg in part.args:
            yield from _known_parts(ctx, t, arg)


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
