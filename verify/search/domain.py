"""Searches for a point that meets a claim's hypotheses, and at which the claim has no value."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from verify.kernel.witness import PRECISIONS, Witness, read
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.instance import Instance, Point
from verify.numeric.ranges import constant, sign
from verify.options import Effort
from verify.prove.closed import prove
from verify.search.generic import instances
from verify.search.population import Population
from verify.search.shape_by_shape import ShapeByShape, SimplePoints
from verify.search.unknowns import is_rational
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, ZERO, Sum, floor, lam, sqrt, total
from verify.terms.claim import Claim
from verify.terms.classes import Recurrence
from verify.terms.defined import conditions, negation
from verify.terms.monotonicity import is_even
from verify.terms.sequences import Rule, rule_in
from verify.terms.signs import plainly_nonnegative
from verify.terms.solving import bounds
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term, fresh, substitute, subterms, term

SMALL_BUDGET = 12_000  # of the prover, for a condition that is likely to be obvious
HALVINGS = 64  # of the bisection that encloses a zero
SHAPES = 4  # that are searched: the larger ones show no other way of being undefined


class Between(NamedTuple):
    """Somewhere on the segment between two near points."""

    instance: Instance
    ends: tuple[Point, Point]


class Undefined(NamedTuple):
    """The claim has a value only where `need` holds or converges, and it does not at `place`. A
    dictionary gives each variable as a closed form, such as pi/2. A rule is a condition that has no
    value at its first index."""

    need: Term
    place: Witness | Between | Rule | dict[Term, Term]


def _core(p: Term) -> Term:
    """A condition without the "for all" and the "if" in front of it."""
    return _core(p.args[-1]) if p.op in ("forall", "implies") else p


def needs(claim: Claim) -> list[Term]:
    """What must hold for the claim to have a value. An empty sum is 0."""
    parts = [claim.conclusion, *claim.also]
    for h in claim.hypotheses.values():
        if isinstance(h, Recurrence):  # a value needs an index in range, and all that came before
            n = fresh(h.index, h.step, h.index)
            steps = Sum(h.index, h.first + len(h.initial), n, h.step)
            in_range = sqrt(n - h.first if h.first else n)
            reads = in_range * total([*h.initial, steps])
            value = lam(n, floor(reads) if h.symbol.sort == "fun int" else reads)
            parts += [substitute(p, {h.symbol: value}) for p in parts[: 1 + len(claim.also)]]
    spans = [t.args for t in subterms(*parts) if t.op == "range"]
    ordered = {p for first, last in spans for p in (first <= last, first <= last + 1)}
    found = dict.fromkeys(c for p in parts for c in conditions(p))
    stated = (c for c in found if _core(c).op in RELATIONS)  # the search cannot test the others
    return [c for c in stated if _core(c) not in ordered and not _is_obvious(_core(c))]


def _is_obvious(p: Term) -> bool:
    return p.op == "le" and p.args[0] is ZERO and plainly_nonnegative(p.args[1])


def _factors(t: Term) -> Iterator[Term]:
    """`t` is 0 where one of these is."""
    if t.op == "mul":
        for arg in t.args:
            yield from _factors(arg)
    elif is_even(t) or t.op in ("neg", "sqrt", "named", "div"):
        yield from _factors(t.args[0])
    else:
        yield t


def _kept_from_zero(need: Term) -> list[Term]:
    """`need` fails where one of these is 0."""
    if need.op not in ("ne", "lt") or ZERO not in need.args:
        return []
    return [t for side in need.args if side is not ZERO for t in _factors(side)]


def _sign_change(population: Population, t: Term) -> tuple[Point, Point] | None:
    """Two near points between which `t` is certainly 0, under the conditions."""
    objective, knobs = population.objective, population.knobs
    positions = population.rng.random((400, len(knobs)))
    integers = [knob.whole for knob in knobs.values()]
    population.scatter(1)
    positions[:, integers] = population.best_position[integers]
    ev = objective.evaluator(population.values(positions))
    signs = np.broadcast_to(np.sign(ev(t).mid), len(positions))
    for p in objective.constraints:
        signs = signs * ev.truth(p).likely

    def is_positive(point: Point) -> bool:
        return bool(objective.instance.evaluator(Enclosures, [point])(t).values[0] > 0)

    order = np.argsort(population.extremity(positions), kind="stable")
    for i, j in zip(order[signs[order] < 0][:3], order[signs[order] > 0]):
        ends = [population.point_at(positions[k]) for k in (i, j)]
        if is_positive(ends[0]) or not is_positive(ends[1]):  # the floats saw rounding errors
            continue
        for _ in range(HALVINGS):
            middle = {x: (ends[0][x] + ends[1][x]) / 2 for x in knobs}
            ends[is_positive(middle)] = middle
        if _vanishes(population, t, ends):
            return ends[0], ends[1]
    return None


def _vanishes(population: Population, t: Term, ends: Sequence[Point]) -> bool:
    """By the intermediate value theorem, on a box that lies wholly in the domain."""
    objective, knobs = population.objective, population.knobs
    spans = {x: [balls.exact(end[x]) for end in ends] for x in knobs}
    box = {
        x: Enclosures.holding([a if a == b else balls.hull(a, b)]) for x, (a, b) in spans.items()
    }
    ev = Evaluator(Enclosures, box, objective.instance.definitions)
    below, above = np.broadcast_to(objective.instance.evaluator(Enclosures, ends)(t).values, 2)
    integers = (ev(x).values[0] for x in t.free if x.sort == "int")
    return (
        bool(below < 0 < above)
        and balls.is_defined(ev(t).values[0])
        and all(balls.rational(n) is not None for n in integers)
        and all(ev.truth(p).sure.all() for p in objective.constraints)
    )


def _failing_end(claim: Claim, need: Term, inside: Witness) -> dict[Term, Term] | None:
    """At an irrational end of a range, such as pi/2, only the prover can show a zero."""
    if not all(map(is_closed_form, [need, *claim.assumptions])) or inside.instance.definitions:
        return None
    for p in (p for p in claim.assumptions if p.op == "le" and len(p.free) == 1):
        (x,) = p.free
        for _, end in bounds(p, x, partial(sign, {})):
            if x.sort == "real" and x in need.free and not is_rational(end):
                point = {y: term(value) for y, value in inside.point.items()} | {x: end}
                said = (substitute(q, point) for q in (negation(need), *claim.assumptions))
                if all(prove(q, [], SMALL_BUDGET) is not None for q in said):
                    return point
    return None


def _is_continuous(t: Term) -> bool:
    return not any(u.op in ("floor", "ceil", "if", "apply") for u in subterms(t))


def _follows(need: Term, closed: list[Term]) -> bool:
    core = _core(need) if need.op == "implies" else need
    return is_closed_form(core) and prove(core, closed, SMALL_BUDGET) is not None


def _at_first_index(claim: Claim) -> Undefined | None:
    """Nothing meets `a(k) <= 1/k for k >= 0`, so anything would follow from it."""
    for rule in filter(None, map(rule_in, claim.assumptions)):
        for need in conditions(rule.condition):
            first = (substitute(t, {rule.k: rule.first}) for t in _kept_from_zero(need))
            if any(not t.free and constant(t) == 0 for t in first):
                return Undefined(need, rule)
    return None


def undefined(claim: Claim, seed: int, effort: Effort) -> Undefined | None:
    """None if no such point is found. One that is returned is certain."""
    if at_start := _at_first_index(claim):
        return at_start
    if any(t.op in ("series", "integral") for t in subterms(claim.conclusion, *claim.also)):
        from verify.search.divergence import divergent  # few claims need it

        for instance in islice(instances(claim), 2):
            if endless := divergent(claim, instance, seed):
                return Undefined(*endless)
    closed = [p for p in claim.assumptions if is_closed_form(p)]
    doubtful = [need for need in needs(claim) if not _follows(need, closed)]
    shapes = list(islice(instances(claim), SHAPES)) if doubtful else []
    for need in doubtful:
        if opened := _opened(claim, need):
            hole = _hole(*opened, list(islice(instances(opened[0]), SHAPES)), seed, effort)
        else:
            hole = _hole(claim, need, shapes, seed, effort)
        if hole:
            return hole
    return None


def _has_only_numbers(claim: Claim) -> bool:
    return all(x.sort in ("int", "real") for x in claim.symbols)


def _opened(claim: Claim, need: Term) -> tuple[Claim, Term] | None:
    """A need throughout an integral or a series, as one of a claim in which the bound variable is
    free. A search can then move to a pole, which a grid would only straddle."""
    guards, taken = list[Term](), list(claim.symbols)
    while need.op == "implies" or (need.op == "forall" and need.args[1].op == "every"):
        if need.op == "implies":
            guard, need = need.args
            guards += guard.args if guard.op == "and" else [guard]
        else:
            taken.append(fresh(need.args[0], *taken))
            need = substitute(need.args[2], {need.args[0]: taken[-1]})
    if taken == claim.symbols or need.op not in RELATIONS or not _has_only_numbers(claim):
        return None
    given = {**claim.given, **{str(p): p for p in guards}}
    # Each symbol stays in the claim, so that the point gives a value to all of them.
    return replace(claim, left=total(taken), printed=ZERO, also=[need], given=given), need


def _hole(
    claim: Claim, need: Term, shapes: Sequence[Instance], seed: int, effort: Effort
) -> Undefined | None:
    # The kernel admits no recursion that stops, which is just what may be sought.
    given = {name: h for name, h in claim.hypotheses.items() if not isinstance(h, Recurrence)}
    # Among many knobs, a term is undefined at a simple point if it is anywhere.
    strategy = ShapeByShape if _has_only_numbers(claim) else SimplePoints
    zeros = [t for t in _kept_from_zero(need) if t.free]
    for part in [abs(t) > 0 for t in zeros] if need.op == "ne" and zeros else [need]:
        search = strategy(claim, part, effort.lighter())
        search.run(shapes, seed)
        if not search.breaking:
            search.worst()  # a simpler point that is as near may be the zero itself
        witness = search.counterexample()
        need_alone = replace(claim, left=ZERO, printed=ONE, also=[need], given=given)
        if witness and (found := read(need_alone, witness)) and found.broken is need:
            return Undefined(_core(need), witness)
        inside = search.admissible[0] if zeros and search.admissible else None
        if inside and (end := _failing_end(claim, need, inside)):
            return Undefined(_core(need), end)
        for t in filter(_is_continuous, zeros):
            for population in search.populations:
                with balls.precision(PRECISIONS[0]), suppress(TooLarge):
                    if population.knobs and (ends := _sign_change(population, t)):
                        return Undefined(_core(need), Between(population.instance, ends))
    return None
