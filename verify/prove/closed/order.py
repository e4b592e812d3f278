"""The order in which moves are tried on a goal."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from typing import NamedTuple

from verify.kernel.closed import boxes, polynomials
from verify.kernel.closed.certificate import Step
from verify.kernel.closed.region import BITS, Region
from verify.kernel.closed.ring import coefficients
from verify.kernel.rejection import Rejected
from verify.numeric.intervals import LINE
from verify.prove.closed import bounds, moves, slopes
from verify.prove.closed.bisection import bisect, enough_bits
from verify.prove.closed.effort import Spent
from verify.prove.closed.view import PIECEWISE, Move, View, atoms, is_algebraic
from verify.terms.signs import ANY, NEGATIVE, NONZERO, POSITIVE
from verify.terms.term import replace, subterms

Z3_EFFORT = (120_000, 800_000, 2_000_000, 2_000_000, 2_000_000)  # in each round
Z3_EFFORT_ON_ROOTS = 60_000  # with two roots or more, each unit of effort takes ever longer
Z3_SECONDS = 4  # a last guard, since z3 does not count the growth of its numbers as effort
BOXES = (30, 200, 1000, 4000, 4000)  # in each round
Finisher = Callable[[int], Step | None]  # given the round, a step that leaves no goal


class Option(NamedTuple):
    cost: int  # how much of the search's depth it uses
    move: Move | Finisher
    most: int = 99  # the greatest depth to which the goals that it leaves are searched


def _each(cost: int, found: Iterable[Move | None], most: int = 99) -> Iterator[Option]:
    with suppress(Rejected):
        yield from (Option(cost, move, most) for move in found if move is not None)


def _is_polynomial(v: View) -> bool:
    """Whether little is lost when z3 reads each atom as a new variable: no variable occurs in two
    atoms between which z3 knows no relation."""
    hard = [a for a in v.atoms if not is_algebraic(a)]
    inside = {a for atom in v.atoms if is_algebraic(atom) for a in coefficients(atom.args[0])}
    return all(
        a.free.isdisjoint(b.free) or a is b or {a.op, b.op} == {"sin", "cos"}
        for a in hard
        for b in {*coefficients(v.f), *inside}
        if not (b.args and is_algebraic(b))
    )


def _is_exact_for_z3(region: Region) -> bool:
    """Whether the facts are algebraic, so that a point that z3 finds is a true counterexample."""
    return all(
        t.op in ("num", "var", "add", "neg", "mul", "div") or is_algebraic(t)
        for t in subterms(*region.facts)
    )


def _by_z3(v: View, share: int) -> Finisher:
    """With one part in `share` of the round's effort."""
    hopeless: set[bool] = set()

    @cache
    def attempt(effort: int) -> Step | None:
        with suppress(Rejected):
            against = v.region.assume(v.f, ANY & ~v.goal.signs)
            kinds = {t.sort for fact in against.facts for t in [*fact.free, *atoms(fact)]}
            for whole in sorted({False, "int" in kinds} - hopeless):
                answer, used = polynomials.ask(against, whole, effort, Z3_SECONDS)
                if answer == "timeout":
                    raise Spent
                v.effort.spend(6000 + used // 5)
                if answer == "unsat":
                    return "z3", whole, effort
                if answer == "sat":
                    hopeless.add(whole)
                    v.false |= (whole or "int" not in kinds) and _is_exact_for_z3(against)
        return None

    roots = {a for t in (v.f, *v.region.facts) for a in atoms(t) if a.op == "pow"}
    most = Z3_EFFORT_ON_ROOTS if len(roots) > 1 else Z3_EFFORT[-1]
    return lambda level: (
        attempt(min(most, Z3_EFFORT[level] // share)) if level or share == 1 else None
    )


def _by_boxes(v: View) -> Finisher:
    @cache
    def attempt(most: int) -> Step | None:
        tree, _, v.false = bisect(v.goal, (False, False), most, v.effort)
        return None if tree is None else ("bisection", tree, BITS)

    return lambda level: attempt(BOXES[level])


def _is_tight_at_end(v: View, side: int) -> bool:
    """Whether boxes may never settle the goal at the lower (POSITIVE) or the upper end of its
    variable: that end is infinite, or the gap is not seen to be positive there."""
    (x,) = v.variables
    ends = v.ends(x, side)
    return not ends or v.samples.signs(replace(v.f, {x: ends[0].end})) != POSITIVE


def _reshaping(v: View) -> Iterator[Option]:
    """Moves that remove what has no derivative, or changes sign."""
    yield from _each(0, moves.by_integers(v, few_only=True))
    yield from _each(0, moves.by_pieces(v, [*v.region.facts, v.f]))
    yield from _each(1, moves.by_changing_factors(v))
    yield from _each(1, moves.by_signs(v))
    yield from _each(1, moves.by_residues(v))
    yield from _each(1, moves.by_parity(v))
    yield from _each(1, bounds.by_log_convexity(v))
    yield from _each(1, moves.relaxations(v))


def _in_one_variable(v: View, z3: list[Option]) -> Iterator[Option]:
    (x,) = v.variables
    if pieces := [*_each(0, moves.by_pieces(v, v.region.facts))]:
        yield from pieces + z3
        return
    yield from _each(0, bounds.by_powers_of_constants(v), most=0)
    yield from _each(0, islice(moves.by_conditions(v), 1))
    if any(atom.op in ("floor", "sin", "cos") for atom in v.atoms) and len(v.region.facts) < 2:
        yield from z3
    yield from _each(0, bounds.by_written_angles(v))
    yield from _each(0, moves.by_periods(v))
    if cut := [*_each(0, moves.zeros(v, None))]:
        yield from cut + z3
        return
    tight = _is_tight_at_end(v, POSITIVE), _is_tight_at_end(v, NEGATIVE)
    kinked = any(atom.op in PIECEWISE for atom in v.atoms)
    tree, stuck, v.false = bisect(v.goal, tight, BOXES[1 if kinked else 2], v.effort)
    yield Option(0, lambda _: None if tree is None else ("bisection", tree, BITS))
    if stuck is None:
        return
    yield from _reshaping(v)
    at = [a == b for a, b in zip(stuck.get(x, LINE), v.region.box.get(x, LINE))]
    if not any(at):
        yield from _each(0, moves.zeros(v, stuck))
    if z3:
        yield from _each(1, slopes.monotone_moves(v), most=1)
    yield from z3
    yield from _each(1, slopes.root_moves(v))
    yield from _each(1, slopes.logarithm_moves(v, simplifying=True))
    yield from _each(1, slopes.monotone_moves(v))
    for side, there, singular in zip((POSITIVE, NEGATIVE), at, tight):
        if there or (singular and not any(at)):
            yield from _each(1, slopes.near_end(v, x, side))
    yield from _each(1, moves.inversions(v))
    if not any(tight):
        yield Option(0, _by_boxes(v))
    yield from _each(1, slopes.logarithm_moves(v, simplifying=False))


def _in_several_variables(v: View, z3: list[Option]) -> Iterator[Option]:
    if z3:
        yield from _each(1, slopes.linear_moves(v), most=0)
    yield from z3
    yield from _reshaping(v)
    yield from _each(0, islice(slopes.linear_moves(v), 1))
    yield from _each(0, bounds.by_trigonometric_bounds(v))
    yield from _each(1, moves.changes_of_variable(v))
    yield from _each(1, moves.without_roots(v))
    yield from _each(1, slopes.root_moves(v))
    yield from _each(1, slopes.logarithm_moves(v, simplifying=True))
    yield from _each(1, slopes.monotone_moves(v))
    yield from _each(1, slopes.logarithm_moves(v, simplifying=False))
    if v.samples.signs(v.f) == POSITIVE:
        yield Option(0, _by_boxes(v))
    yield from _each(1, moves.by_conditions(v))


def _options(v: View) -> Iterator[Option]:
    yield from _each(0, moves.roundings(v))
    yield from _each(0, islice(bounds.given_roots(v), 1))
    yield from _each(0, bounds.by_chained_conditions(v))
    yield from _each(0, bounds.by_both_branches(v))
    yield from _each(0, bounds.by_whole_powers(v))
    if only := [*_each(0, moves.forced(v))][:1] or [*_each(0, moves.by_factors(v))]:
        yield from only
        return
    if not v.variables and v.f.op != "num" and (bits := enough_bits(v.goal, v.effort)):
        yield Option(0, lambda _: ("bisection", ".", bits))
    z3 = [Option(0, _by_z3(v, 1))] if _is_polynomial(v) else []
    if not (v.samples.count and v.variables):
        yield from _each(0, moves.by_pieces(v, [*v.region.facts, v.f]))
        yield from z3 or [Option(0, _by_z3(v, 1))]
        if boxes.axes(v.goal):
            yield Option(0, _by_boxes(v))
        yield from _each(1, moves.by_conditions(v))
    elif v.goal.signs == NONZERO:
        yield from _each(0, moves.by_parity(v))
        yield from _each(0, [[("have", v.f, side)]] if (side := v.samples.side(v.f)) else [])
        yield from z3
        yield from _each(1, [v.decide_sign(v.f)] if not side else [])
    else:
        yield from _in_one_variable(v, z3) if v.in_one_variable else _in_several_variables(v, z3)
    if not z3:
        yield Option(0, _by_z3(v, 10))
    yield from _each(1, moves.by_integers(v, few_only=False))
    yield from _each(1, moves.contrapositions(v))
    yield from _each(1, ([("forget", x)] for x in boxes.axes(v.goal) if x not in v.f.free))
    yield from _each(2, moves.open_ends(v))


def options(v: View) -> Iterator[Option]:
    with suppress(Rejected):
        yield from _options(v)
