"""Routine proofs that a quantity is nonnegative, positive or not zero.

The gap of a relation is its right side less its left. An atom is a part that the algebra does not
look into, such as a variable or log(x). Each strategy gives a checked fact, or None.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

from verify.kernel.algebra import BOUNDED, normal, ratio
from verify.kernel.checker import PIECEWISE, Fact, branches, gap
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio, monomial_term, ordered, rational
from verify.prove.factors import factors
from verify.prove.scalar_steps import closed_form
from verify.terms.build import ZERO, forall, unnamed
from verify.terms.term import Term, term

if TYPE_CHECKING:
    from verify.prove.context import Context

DEPTH = 4  # of the steps that guess: uses of known facts, case splits and squarings


@lru_cache(maxsize=50_000)
def proportion(goal: Term, premise: Term) -> Fraction | None:
    """The number c such that the goal is c times the premise, or that weakened by a constant."""
    if (goal.args[0].sort == "vector") != (premise.args[0].sort == "vector"):
        return None
    a, b = ratio(gap(goal)), ratio(gap(premise))
    if a.bottom != b.bottom:
        return None
    first = ordered(b.top)[0] if b.constant is None else None
    c = Fraction(1) if first is None else rational(a.top.get(first, 0) / b.top[first])
    c = a.constant / b.constant if a.constant and b.constant else c
    spare = (a - b.scaled(c)).constant if abs(len(a.top) - len(b.top)) <= 1 else None
    if not c or spare is None or spare < 0 or (c < 0 and premise.op != "eq"):
        return None
    if goal.op == "eq":
        return c if premise.op == "eq" and not spare else None
    return c if goal.op == "le" or spare or premise.op == "lt" else None


def relation(ctx: Context, goal: Term) -> Fact | None:
    """A proof of an inequality, an equation or a `!=`."""
    a, b = goal.args
    t = b if a is ZERO else -a if b is ZERO else b - a
    if goal.op in ("le", "lt"):
        fact = nonnegative(ctx, t, goal.op == "lt")
        return fact and ctx.convert(fact, goal)
    if goal.op == "eq" and not ratio(t).top:
        return ctx.step("combine", goal)
    if found := ctx.lookup(goal):
        return found
    if goal.op == "eq":
        sides = [relation(ctx, p) for p in (a <= b, b <= a)] if a.sort != "vector" else [None]
        return ctx.axiom("antisymmetry", *filter(None, sides), x=a, y=b) if all(sides) else None
    for name, p in (("above", b < a), ("below", a < b)):
        if fact := relation(ctx, p):
            return ctx.axiom(name, fact, x=a, y=b)
    return None


def nonnegative(ctx: Context, t: Term, strict: bool = False, depth: int = DEPTH) -> Fact | None:
    """A proof of 0 <= t, or of 0 < t, or of an algebraically equal inequality."""
    goal = t > 0 if strict else t >= 0
    key = ("sign", normal(goal))
    if key in ctx.proved:
        return ctx.convert(ctx.proved[key], goal)
    if (attempt := (key, t, depth, ctx.use_closed_forms)) in ctx.failed:
        return None
    ctx.spend(len(ratio(t).top))
    ctx.failed.add(attempt)  # in advance, so that the search cannot go round in a circle
    if (c := ratio(t).constant) is not None:
        fact = ctx.step("combine", goal) if c > 0 or (c == 0 and not strict) else None
    else:
        fact = ctx.lookup(goal) or _by_any_strategy(ctx, goal, depth)
    if fact:
        ctx.proved[key] = fact
        ctx.failed.discard(attempt)
    return fact


def _by_any_strategy(ctx: Context, goal: Term, depth: int) -> Fact | None:
    c, parts = factors(goal.args[1])
    strategies: list[Callable[[Context, Term, int], Fact | None]] = [_as_written]
    if len(parts) > 1 or parts[0][1] != 1:
        strategies += [_by_factors]
    elif ratio(parts[0][0]).atoms() == [parts[0][0]] and c > 0:
        strategies += [_by_operator]
    else:
        strategies += [_by_monomials]
    if depth and strategies[1] is not _by_factors:
        strategies += [_by_pieces, _by_squares, _by_known]
    if ctx.use_closed_forms and depth == DEPTH:
        strategies += [lambda ctx, goal, _: closed_form(ctx, goal)]
    for strategy in strategies:
        with suppress(Rejected):
            if fact := strategy(ctx, goal, depth):
                return ctx.convert(fact, goal)
    return None


def _sum(ctx: Context, goal: Term, parts: list[Term], depth: int) -> Fact | None:
    """Each part is nonnegative, and for a strict goal one of them is positive."""
    facts = []
    for part in parts:
        fact = nonnegative(ctx, part, True, depth) if goal.op == "lt" else None
        if not (fact := fact or nonnegative(ctx, part, False, depth)):
            return None
        facts.append(fact)
    return ctx.step("combine", goal, *[1] * len(facts), by=facts)


def _product(ctx: Context, facts: Sequence[Fact | None]) -> Fact | None:
    proved = list(filter(None, facts))
    if len(proved) < len(facts):
        return None
    return reduce(lambda p, q: ctx.step("product", by=[p, q]), proved)


def _as_written(ctx: Context, goal: Term, depth: int) -> Fact | None:
    """A sum or a product of terms that are nonnegative as they stand, labels and all."""
    t, strict = unnamed(goal.args[1]), goal.op == "lt"
    if t.op == "add" and not any(arg.op == "neg" for arg in t.args):
        return _sum(ctx, goal, list(t.args), min(depth, 1))
    if t.op == "mul":
        return _product(ctx, [nonnegative(ctx, arg, strict, min(depth, 1)) for arg in t.args])
    if t.op == "div" and (top := nonnegative(ctx, t.args[0], strict, min(depth, 1))):
        return _product(ctx, [top, _inverse(ctx, t.args[1], min(depth, 1))])
    if t.op == "pow" and t.args[1] is term(2) and not strict:
        return ctx.axiom("square", x=t.args[0])
    return _by_operator(ctx, goal, depth, t)


def _inverse(ctx: Context, t: Term, depth: int) -> Fact | None:
    """0 < 1/t."""
    positive = nonnegative(ctx, t, True, depth)
    return positive and ctx.axiom("inverse_sign", positive, x=t)


def _by_factors(ctx: Context, goal: Term, depth: int) -> Fact | None:
    """Find the sign of each factor, and multiply."""
    c, parts = factors(goal.args[1])
    strict, facts = goal.op == "lt", list[Fact | None]()
    for base, e in parts:
        if e % 2 == 0:
            root = base ** (e // 2)
            facts.append(ctx.axiom("square_nonzero" if strict else "square", x=root))
            continue
        for side in (base, -base):
            if fact := nonnegative(ctx, side, strict or e < 0, depth):
                c *= 1 if side is base else -1
                facts += [_inverse(ctx, side, depth) if e < 0 else fact] * abs(e)
                break
        else:
            return None
    return _product(ctx, facts) if c > 0 else None


def _by_operator(ctx: Context, goal: Term, depth: int, t: Term | None = None) -> Fact | None:
    """From the outermost operator of `t`, which by default is the goal's one atom."""
    t = ratio(goal.args[1]).atoms()[0] if t is None else t
    x, strict = t.args[0] if t.args else t, goal.op == "lt"
    match t.op:
        case "exp":
            return ctx.axiom("exp_sign", x=x)
        case "sqrt" if strict:
            return ctx.axiom("unsquare_strict", ctx.prove(x > 0), x=0, y=t)
        case "sqrt":
            return ctx.axiom("sqrt_sign", x=x)
        case "log":
            return ctx.axiom("log_sign", x=x) if strict else ctx.axiom("log_monotone", x=1, y=x)
        case "pow" if t.args[1].op != "num" or t.args[1].data.denominator > 2:
            return ctx.axiom("power_sign", x=x, y=t.args[1])
        case "dot" if normal(x) is normal(t.args[1]) and not strict:
            return ctx.axiom("inner_square", v=x)
        case "sum" if strict:  # its first term is positive, and no other is negative
            opened = ctx.step("peel", t, data="first")
            rest, head = opened.says.args[1].args
            each = ctx.prove(forall(x, rest.args[1], t.args[2] >= 0))
            parts = [opened, ctx.step("monotone", by=[each], data="sum"), ctx.prove(head > 0)]
            return ctx.step("combine", t > 0, -1, 1, 1, by=parts)
        case "sum" | "E" | "sup" if t.op != "sup" or unnamed(t.args[1]).op in BOUNDED:
            inside = ctx.prove(forall(x, t.args[1], t.args[2] > 0 if strict else t.args[2] >= 0))
            return ctx.step("monotone", by=[inside], data=t.op)
    return None


def _by_monomials(ctx: Context, goal: Term, depth: int) -> Fact | None:
    top = ratio(goal.args[1]).top
    parts = [monomial_term(m, top[m]) for m in ordered(top)]
    return _sum(ctx, goal, parts, min(depth, 1)) if len(parts) > 1 else None


def _coefficient(r: Ratio, atom: Term) -> Ratio:
    """The part of the polynomial `r` that `atom` divides, over `atom`."""
    inside = {m: c for m, c in r.top.items() if dict(m).get(atom, 0) >= 1}
    return Ratio.of(inside) / Ratio.atom(atom)


def _eliminate(ctx: Context, goal: Term, fact: Fact, atom: Term, depth: int) -> Fact | None:
    """Take multiples of a fact that is linear in `atom` off the goal, until `atom` is gone."""
    known, rest, multiple = ratio(gap(fact.says)), ratio(goal.args[1]), Ratio.number(0)
    slope = _coefficient(known, atom).constant
    if not slope or len(known.bottom) > 1 or len(rest.bottom) > 1:
        return None
    while (part := _coefficient(rest, atom).scaled(1 / slope)).top:
        rest, multiple = rest - part * known, multiple + part
    strict = goal.op == "lt"
    if not multiple.top:
        return None
    if fact.says.op != "eq" and not nonnegative(ctx, multiple.term(), False, depth - 1):
        return None
    remainder = nonnegative(ctx, rest.term(), strict, depth - 1)
    if not remainder and fact.says.op == "lt" and strict:
        remainder = nonnegative(ctx, rest.term(), False, depth - 1)
    return remainder and ctx.step("combine", goal, 1, multiple.term(), by=[remainder, fact])


def _facts_sharing_an_atom(ctx: Context, goal: Term) -> Iterator[tuple[Fact, Term]]:
    atoms = ratio(goal.args[1]).atoms()
    for fact in ctx.relevant(goal):
        if fact.says.op in ("le", "lt", "eq") and fact.says.args[0].sort != "vector":
            known = ratio(gap(fact.says))
            if len(known.top) > 1 or fact.says.op == "eq":  # bare signs are found by factors
                yield from ((fact, atom) for atom in known.atoms() if atom in atoms)


def _by_known(ctx: Context, goal: Term, depth: int) -> Fact | None:
    """Use a known relation to remove an atom from the goal."""
    for fact, atom in _facts_sharing_an_atom(ctx, goal):
        with suppress(Rejected):
            if found := _eliminate(ctx, goal, fact, atom, depth):
                return found
    return None


def _by_pieces(ctx: Context, goal: Term, depth: int) -> Fact | None:
    """Split an `abs`, `min`, `max` or `if` into its two cases."""
    atoms = ratio(goal.args[1]).atoms()
    atom = next((a for a in atoms if a.op in PIECEWISE), None)
    if atom is None:
        return None
    arms = []
    for k, (test, _) in enumerate(branches(atom)):
        with ctx.suppose(test) as case:
            value = ctx.step("branch", atom, data=k)
            arm = _eliminate(ctx, goal, value, atom, depth) or vacuous(ctx, case, goal, depth)
            if not arm:
                return None
            arms.append(arm)
    return ctx.either(branches(atom)[0][0], *arms)


def vacuous(ctx: Context, case: Fact, goal: Term, depth: int = DEPTH) -> Fact | None:
    """The goal, in a case that cannot arise."""
    if case.says.op not in ("le", "lt"):
        return None
    opposite = nonnegative(ctx, -gap(case.says), case.says.op == "le", min(depth - 1, 2))
    clash = opposite and ctx.step("combine", ZERO < 0, 1, 1, by=[case, opposite])
    return clash and ctx.step("absurd", goal, by=[clash])


def _by_squares(ctx: Context, goal: Term, depth: int) -> Fact | None:
    """Compare the squares of what is added and what is taken away, where roots are involved."""
    r = ratio(goal.args[1])
    if not any(atom.op == "sqrt" for atom in r.atoms()):
        return None
    root = next(atom for atom in r.atoms() if atom.op == "sqrt")
    rooted = _coefficient(r, root) * Ratio.atom(root)
    for large in (Ratio.of({m: c for m, c in r.top.items() if c > 0}), rooted, r - rooted):
        x, y = (large - r).term(), large.term()
        if ZERO not in (x, y) and nonnegative(ctx, y, False, depth - 1):
            squares = nonnegative(ctx, normal(y * y - x * x), goal.op == "lt", depth - 1)
            if squares:
                name = "unsquare" if goal.op == "le" else "unsquare_strict"
                return ctx.axiom(name, squares, x=x, y=y)
    return None
