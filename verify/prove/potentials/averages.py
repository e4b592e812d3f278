"""Bounds a minimum over iterates, or a convex function of their average, by a weighted sum."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

from verify.kernel import trusted
from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact, gap
from verify.prove.context import Stuck
from verify.prove.gram.nonlinear import has_norm
from verify.prove.gram.shapes import by_unknowns, linear
from verify.prove.induction.indices import is_ranged, moved_to, reindexed
from verify.prove.parametric.parameters import is_scalar
from verify.prove.potentials.horizon import Horizon
from verify.prove.potentials.sums import value_of
from verify.terms.build import ONE, dot, node, unnamed
from verify.terms.declared import qualities_in
from verify.terms.forms import meant
from verify.terms.term import Term, fresh, replace, subterms, variable

MOST_WEIGHTS = 3


@dataclass(frozen=True)
class Summed:
    """A goal with sums alone, and the way back from a proof of it to the goal that was asked."""

    goal: Term
    back: Callable[[Fact], Fact]


def squared(t: Term) -> Term:
    """Factor by factor, and with no square of a root."""
    if t.op in ("mul", "div"):
        return Term(t.op, tuple(map(squared, t.args)))
    return t.args[0] if t.op == "sqrt" else t**2


def _least_of(t: Term) -> tuple[Term, Term, Term] | None:
    """The index, the range and the body of a minimum."""
    if (t := unnamed(t)).op != "neg" or (whole := t.args[0]).op != "sup" or not is_ranged(whole):
        return None
    j, span, body = whole.args
    return j, span, body.args[0] if body.op == "neg" else -body


def _averaged(
    horizon: Horizon, j: Term, span: Term, weight: Term, each: Callable[[Term], Fact]
) -> tuple[Fact, Fact]:
    """The weighted sum of what `each` shows at each index; and what the weights add up to."""
    p = horizon.question.p
    i = p.new(j.name, "int")
    with p.aside():
        p.fix({i: span})
        summed = p.sum(i, p.times(each(i), moved_to(weight, j, i)))
    return summed, value_of(p, node("sum", j, span, weight))


def _weights(goal: Term, hint: Term | None, j: Term, span: Term, body: Term) -> Iterator[Term]:
    """Those of a like sum in the potential, or of a sum of numbers in the goal; then plain ones."""
    own = [a for a in ratio(body).atoms() if j in a.free and not is_scalar(a)][:1]
    for whole in (t for t in meant(hint) if t.op == "sum") if hint is not None else ():
        parts = by_unknowns(ratio(moved_to(whole.args[2], whole.args[0], j)), is_scalar)
        yield from (
            reindexed(parts[a].term()) for a in own if a in parts and j in parts[a].term().free
        )
    below = [t.args[1] for t in meant(goal) if t.op == "div"]
    for whole in (t for t in meant(*below) if t.op == "sum" and is_scalar(t)):
        yield moved_to(whole.args[2], whole.args[0], j)
    yield from (ONE, reindexed(j + 1 - span.args[0]))


def _of_minimum(
    horizon: Horizon, least: Term, parts: tuple[Term, Term, Term], weight: Term
) -> tuple[Term, Term, Callable[[], Fact]]:
    """The minimum, or its square if it is of norms, is at most the weighted mean."""
    p, (j, span, body) = horizon.question.p, parts
    supremum, is_squared = unnamed(least).args[0], has_norm(body)
    left, summand = (least**2, body**2) if is_squared else (least, body)

    def each(i: Term) -> Fact:
        value = moved_to(body, j, i)
        below = p.convert(p.member(supremum, i), least <= value)
        if not is_squared:
            return below
        sign = p.step("least", by=[p.for_all(i, p.prove(-value <= 0))])
        both = p.step("combine", least + value >= 0, 1, 2, by=[below, sign])
        return p.convert(p.times(below, both), left <= value**2)

    weights = value_of(p, node("sum", j, span, weight))
    size = weights.says.args[1]
    mean = node("sum", j, span, summand if weight is ONE else weight * summand) / size

    def show() -> Fact:
        summed, _ = _averaged(horizon, j, span, weight, each)
        fact = p.step("combine", left <= mean, 1 / size, -left / size, by=[summed, weights])
        return p.line("the least term is at most their mean", fact)

    return left, mean, show


def _of_average(horizon: Horizon, value: Term) -> tuple[Term, Term, Callable[[], Fact]]:
    """Jensen's inequality, from the tangent at the average."""
    p, given, (f, average) = horizon.question.p, horizon.question.given, value.args
    (whole,) = {t for t in meant(average) if t.op == "sum" and t.sort == "vector"}
    (j, span, body), factor = whole.args, p.simplest(_coefficient(average, whole))
    parts = linear(body, is_scalar)
    qualities = ((said, found) for said in given.said if (found := qualities_in(said.says)))
    lows = [(said, q["low"]) for said, (g, q) in qualities if g is f and "low" in q]
    convex = next((pair for pair in lows if p.holds(pair[1] >= 0)), None)
    if len(parts) != 1 or convex is None:
        raise Stuck("no rule bounds", value)
    ((point, c),), (said, low) = parts.items(), convex
    point, weight = reindexed(point), reindexed(c.term())
    mean = factor * node("sum", j, span, f(point) if weight is ONE else weight * f(point))

    def show() -> Fact:
        slope = given.new(f"g_{f.name}", "fun vector")
        some = given.cite("subgradients", {trusted.f: f, trusted.mu: low, trusted.e: slope}, said)
        tangent = value - dot(slope(average), average)

        def each(i: Term) -> Fact:
            y = moved_to(point, j, i)
            values = {trusted.f: f, trusted.mu: low, trusted.x: average, trusted.y: y}
            values[trusted.u] = slope(average)
            above = given.cite("lower_model", values, said, given.at(some, average)).fact
            goal = tangent + dot(slope(average), y) <= f(y)
            return p.step("combine", goal, 1, low / 2, by=[above, p.square(y - average)])

        summed, weights = _averaged(horizon, j, span, weight, each)
        fact = p.step("combine", value <= mean, factor, -factor * tangent, by=[summed, weights])
        return p.line("Jensen's inequality", p.without_choices(fact))

    return value, mean, show


def _coefficient(t: Term, part: Term) -> Term:
    """Of a part in which `t` is linear."""
    x = fresh(variable("x", part.sort), t)
    found = by_unknowns(ratio(replace(t, {part: x})), lambda a: is_scalar(a) and a is not x)
    if x not in found or any(x in u.free for u in found if u is not x):
        raise Stuck("it is not linear in", part)
    return reindexed(found[x].term())


def _with_bound(
    horizon: Horizon, goal: Term, part: Term, bound: Term, show: Callable[[], Fact]
) -> Summed:
    p, (left, right) = horizon.question.p, goal.args
    if part.op == "pow":  # the square of a minimum of norms

        def unsquared(fact: Fact) -> Fact:
            squares = p.step("combine", part <= right**2, 1, 1, by=[fact, show()])
            return p.axiom("unsquare", squares, x=left, y=right)

        if left is not part.args[0]:
            raise Stuck("a minimum of norms must stand alone in", goal)
        return Summed(bound <= squared(right), unsquared)
    c = p.simplest(-_coefficient(gap(goal), part))
    stronger = replace(goal, {part: bound})
    return Summed(stronger, lambda fact: p.step("combine", goal, 1, c, by=[fact, show()]))


def summed(horizon: Horizon, goal: Term, hint: Term | None) -> Iterator[Summed]:
    """Stronger goals in which each such term has given way to a sum, the likeliest first."""
    inside = [t for t in subterms(goal) if t.free <= goal.free and not is_scalar(t)]
    least = next(((t, parts) for t in inside[::-1] if (parts := _least_of(t))), None)
    calls = (t for t in inside if t.op == "apply" and t.sort == "real" and len(t.args) == 2)
    value = next((t for t in calls if any(map(is_ranged, meant(t.args[1])))), None)
    if least is not None:
        weights = dict.fromkeys(_weights(goal, hint, *least[1]))
        bounds = (_of_minimum(horizon, *least, w) for w in islice(weights, MOST_WEIGHTS))
    elif value is not None:
        bounds = (_of_average(horizon, t) for t in [value])
    else:
        yield Summed(goal, lambda fact: fact)
        return
    for bound in bounds:
        first = _with_bound(horizon, goal, *bound)
        for rest in summed(horizon, first.goal, hint):
            yield Summed(rest.goal, lambda fact, a=first, b=rest: a.back(b.back(fact)))  # type: ignore[misc]
