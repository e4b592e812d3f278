"""Statements that carry themselves from index to index, and from which a claim may follow."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.prove.factors import factors
from verify.prove.induction import suggestions
from verify.prove.induction.carry import Help, at_last, for_every_index
from verify.prove.induction.indices import (
    at,
    distance,
    in_positions,
    indexed,
    is_ranged,
    is_read,
    position,
    tidy,
)
from verify.prove.induction.steps import SIDE, Steps
from verify.prove.sampling import Variables, replaced, solved_for
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, ZERO, Range, Sum, eq, lam, node, unnamed
from verify.terms.term import Term, fresh, replace, substitute, subterms, term, variable

HALF = Fraction(1, 2)


@dataclass(frozen=True)
class Lemma:
    """It `says` these once it is shown, which `show` does. It is first tried whether they help."""

    says: tuple[Term, ...]
    show: Callable[[], list[Fact]]


def by_induction(
    p: Steps,
    k: Term,
    statement: Term,
    first: Term,
    last: Term,
    why: str,
    helping: Help = lambda _: (),
) -> Lemma:
    def show() -> list[Fact]:
        return at_last(p, for_every_index(p, k, [statement], first, last, helping), last, why)

    return Lemma((at(statement, k, last),), show)


def side_of(t: Term, part: Term) -> int:
    """1 if `t` seems to rise with the part, and -1 if it seems to fall."""
    t = unnamed(t)
    for place, arg in enumerate(t.args if t is not part else ()):
        if part in subterms(arg):
            negative = t.op == "mul" and any(a.op == "num" and a.data < 0 for a in t.args)
            turns = t.op == "neg" or (t.op == "div" and place == 1) or negative
            return side_of(arg, part) * (-1 if turns else 1)
    return 1


def _explicit(p: Steps, t: Term, side: int) -> Term:
    """`t` with its formula for each term of a sequence that has one, as in w(k) = 2^k. Failing
    that, with a bound on the term that raises `t` if `side` is 1, and lowers it if it is -1."""
    for _, rule in sorted(p.rules(), key=lambda pair: pair[1].condition.op != "eq"):
        for way, (read, value) in ((1, rule.condition.args), (-1, rule.condition.args[::-1])):
            if is_read(read) and read.args[1] is rule.k and is_closed_form(value):
                uses = (u for u in indexed(t) if is_read(u) and u.args[0] is read.args[0])
                if rule.condition.op == "eq" or any(side_of(t, u) == side * way for u in uses):
                    t = substitute(t, {read.args[0]: lam(rule.k, value)})
    return t


def primitives(f: Term, i: Term, y: Term) -> Iterator[tuple[Term, str]]:
    """Functions G of y whose differences G(y) - G(y - 1) are near f(y), the simplest first."""
    body = replace(f, {i: y})
    if (F := suggestions.antiderivative(body, y)) is not None:
        for shift in (0, 1, HALF):
            yield lam(y, substitute(F, {y: y + shift}) if shift else F), "compare with an integral"
        yield lam(y, F + body / 2), "compare with an integral, by trapezia"


def bounds_on_sum(p: Steps, whole: Term, upper: bool, start: Term) -> Iterator[Lemma]:
    """For a sum of closed forms. The terms up to the index `start` are kept as they are."""
    (i, span, body), k = whole.args, p.new("m", "int")
    (first, last), f, y = (
        span.args,
        _explicit(p, body, 1 if upper else -1),
        fresh(variable("y"), whole),
    )
    running = Sum(i, first, k, body)
    if not is_closed_form(f):
        return

    def lemma(bound: Term, why: str, start: Term = start) -> Lemma:
        return by_induction(p, k, running <= bound if upper else bound <= running, start, last, why)

    if (G := suggestions.antidifference(f, i)) is not None:
        value = at(f, i, first) + (at(G, i, k) - at(G, i, first))
        yield by_induction(p, k, eq(running, value), first, last, "the sum telescopes")
        yield lemma(value, "compare with a sum that telescopes", first)
    if first.free or not last.free.isdisjoint(f.free):
        for end in (first, last):
            yield lemma(
                (k - first + 1) * at(f, i, end), "bound each term by the extreme one", first
            )
    for G, why in primitives(f, i, y):
        if first.free:
            yield lemma(G(k) - G(tidy(first - 1)), why, first)
        kept = at(f, i, first) if start is first else Sum(i, first, start, body)
        yield lemma(kept + (G(k) - G(start)), why)


def along_running_sum(p: Steps, whole: Term, upper: bool) -> Iterator[Lemma]:
    """Terms b(k) f(S(k)), where S is the running sum of b, are near the integral of f."""
    (i, span, body), k, y = whole.args, p.new("m", "int"), fresh(variable("y"), whole)
    first, last = span.args
    for running in (t for t in indexed(body) if t.op == "sum" and i in position(t).free):
        j, inner, added = running.args
        f = p.simplest(replaced(body, {running: y}) / at(added, j, i))
        F = suggestions.antiderivative(f, y) if is_closed_form(f) and i not in f.free else None
        if F is not None:
            start, end = (Sum(j, inner.args[0], index, added) for index in (first - 1, k))
            rise = replace(F, {y: end}) - replace(F, {y: normal(start)})
            partial = Sum(i, first, k, body)
            statement = partial <= rise if upper else rise <= partial
            yield by_induction(p, k, statement, first, last, "compare with an integral")


def _coefficient(t: Term, atom: Term) -> Term:
    plain = ratio(t).term()
    return normal(replace(plain, {atom: ONE}) - replace(plain, {atom: ZERO}))


def summed_recursions(p: Steps, whole: Term) -> Iterator[Lemma]:
    """A recursion a(k + 1) <= q a(k) - g(k) + ..., weighted and summed over the range of `whole`,
    which is a sum or an extremum of the g(k)."""
    i, span, body = whole.args
    for _, rule in p.rules():
        if rule.condition.op in ("le", "lt", "eq"):
            for shift in (0, -1, 1):
                step = at(gap(rule.condition), rule.k, i + shift)
                if p.applies(rule, tidy(span.args[0] + shift)) and i not in rule.condition.free - {
                    rule.k
                }:
                    yield from _summed(p, whole, step)


def _summed(p: Steps, whole: Term, step: Term) -> Iterator[Lemma]:
    """`step` is nonnegative at each index of the range of `whole`."""
    (i, span, body), k = whole.args, p.new("m", "int")
    (first, last), atoms = span.args, [t for t in ratio(step).atoms() if not is_closed_form(t)]
    pairs = [
        (t, after)
        for t in atoms
        if i in t.free and (after := normal(substitute(t, {i: i + 1}))) in atoms
    ]
    shared = [t for t in ratio(body).atoms() if t in atoms]
    if not pairs or not shared:
        return
    (before, after), g = pairs[0], shared[0]
    rate = _coefficient(step, g) + (_coefficient(step, after) if g is before else 0)
    if not ratio(rate).top:
        return
    weight = p.simplest(-_coefficient(body, g) / rate) if whole.op == "sum" else ONE
    potential = p.simplest(-weight * _coefficient(step, after)) * after
    earlier = p.simplest(weight * _coefficient(step, before)) * before
    earlier = substitute(potential, {i: i - 1}) if g is before else earlier
    rest, helping = ratio(weight * step + potential - earlier).term(), lambda _: list[Fact]()
    if whole.op == "sum":
        left, rest = Sum(i, first, k, body) + at(potential, i, k), normal(rest + body)
    else:
        left, rest = at(potential, i, k), replace(rest, {g: whole / _coefficient(body, g)})

        def helping(index: Term) -> list[Fact]:
            return [p.member(whole, index)]

    added = (k - first + 1) * rest if i not in rest.free else tidy(normal(Sum(i, first, k, rest)))
    bound = at(earlier, i, first) if rest is ZERO else at(earlier, i, first) + added
    yield by_induction(p, k, left <= bound, first, last, "weigh the recursion, and sum it", helping)


def shifted_bounds(p: Steps, goal: Term, n: Term, low: Term) -> Iterator[Lemma]:
    """The goal with n + s for n in its closed parts, as 1/sqrt(3n + 1) is for 1/sqrt(3n)."""
    k = p.new(n.name, "int")
    moved = in_positions(goal, n, k)
    for s in (Fraction(1, 3), HALF, 1, -HALF) if n in moved.free and goal.op != "eq" else ():
        stronger = Term("le", replace(moved, {n: k + s}).args)
        yield by_induction(p, k, stronger, low, n, _stronger(n))


def bounds_on_history(p: Steps, goal: Term, n: Term, low: Term) -> Iterator[Lemma]:
    """Where a term is bounded by a sum of all those before it, as in Gronwall's lemma: the goal
    with that bound in the term's place."""
    k = p.new(n.name, "int")
    for _, rule in p.rules():
        parts = indexed(rule.condition) if rule.condition.op in ("le", "lt") else []
        for t in filter(is_read, parts):
            if any(u.op == "sum" and t.args[0] in u.free for u in parts):
                place = n - (distance(rule.k, t.args[1]) or 0)
                for _, bound in solved_for(p, rule.condition, t)[:1]:
                    stronger = replace(goal, {t.args[0](n): at(bound, rule.k, place)})
                    yield by_induction(p, k, substitute(stronger, {n: k}), low, n, _stronger(n))


def _stronger(n: Term) -> str:
    return f"by induction on {n}, with a stronger claim"


def with_remainders(p: Steps, goal: Term, n: Term, low: Term) -> Iterator[Lemma]:
    """The goal, keeping what a telescoping sum leaves at its end. That is the later of two terms in
    a summand, as in summation by parts; or the like of a first value that stands in the goal."""
    k, stronger = p.new(n.name, "int"), list[Term]()
    for whole in (t for t in indexed(goal) if t.op == "sum" and t.sort == "real"):
        i, span, body = whole.args
        (first, last), states = span.args, _states(body)
        for later in (t for t in states if i in t.free and at(t, i, i - 1) in states):
            kept = p.simplest(replaced(body, {later: ZERO}) - body)
            stronger.append(replaced(goal, {whole: whole + at(kept, i, last)}))
        starts: dict[Term, Term] = {}
        for t in (t for t in _states(goal) if not is_ranged(t)):
            reads = [u for u in indexed(t) if is_read(u) and not position(u).free]
            ends = {u: u.args[0](tidy(position(u) + last - first + 1)) for u in reads}
            starts |= {t: t - replace(t, ends)} if reads else {}
        stronger += [replaced(goal, starts)] if starts else []
    for statement in dict.fromkeys(stronger):
        yield by_induction(p, k, substitute(statement, {n: k}), low, n, _stronger(n))


def _states(t: Term) -> list[Term]:
    """The numbers in `t` that are no closed forms."""
    names = Variables()
    return [unnamed(names.restored(x)) for x in sorted(names.plain(t).free, key=str)]


def product_values(p: Steps, whole: Term) -> Iterator[Lemma]:
    """A product of quotients of linear factors is a quotient of values of gamma."""
    (i, span, body), k = whole.args, p.new("m", "int")
    if not is_closed_form(body):
        return
    (first, last), (scale, parts), value = span.args, factors(body), ONE
    constant = term(scale)
    for base, e in parts:
        if i not in base.free:
            constant *= base**e
        elif (slope := ratio(at(base, i, i + 1) - base).constant) is not None:
            ends = (node("gamma", normal(at(base, i, end) / slope)) for end in (k + 1, first))
            constant, value = constant * slope**e, value * (next(ends) / next(ends)) ** e
        else:
            return
    value = value if normal(constant) is ONE else normal(constant) ** (k - first + 1) * value
    running = node("prod", i, Range(first, k), body)
    yield by_induction(p, k, eq(running, value), first, last, "by induction, as gamma's recursion")


def learn_signs(p: Steps, goal: Term) -> None:
    """Show by induction such simple bounds as hold of the recursions and products in the goal."""
    k = p.new("k", "int")
    for track, first, last in _tracks(p, goal):
        value = track(k)
        for kinds in ([value >= 1, value > 0, value >= 0], [value <= 1]):
            for statement in kinds:
                with suppress(Rejected):
                    if not p.holds(at(statement, k, last)):
                        always = for_every_index(p, k, [statement], first, last, budget=SIDE)
                        p.know(p.line("by induction", always))
                    break


def _tracks(p: Steps, goal: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each such quantity as a function of its index, with the range in which it matters."""
    parts = indexed(goal)
    lasts = [position(t) for t in parts if position(t).free]
    last = max(lasts, key=lambda t: distance(lasts[0], t) or 0, default=None)
    for t in parts:
        if t.op == "prod":
            k, (first, end) = fresh(t.args[0], t, t.args[0]), t.args[1].args
            yield lam(k, node("prod", t.args[0], Range(first, k), t.args[2])), first, end
    for _, rule in p.rules() if last is not None else ():
        reads = [t for t in indexed(rule.condition) if is_read(t)]
        for a in dict.fromkeys(t.args[0] for t in reads if t.sort == "real"):
            shifts = {distance(rule.k, t.args[1]) for t in reads if t.args[0] is a}
            if len(shifts) > 1 and None not in shifts and last is not None:
                yield a, tidy(rule.first + min(d or 0 for d in shifts)), last
