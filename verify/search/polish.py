"""A pattern search in exact rationals and balls. It goes on where floats see only noise.

It follows a rise beyond the ranges of the float search, and lands on kinks and simple rationals.
"""

from collections.abc import Iterator
from fractions import Fraction
from operator import itemgetter

from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.search.newton import newton
from verify.search.objective import Objective
from verify.search.shrink import anchor, decade, rounded
from verify.terms.term import Term

CLOSE = Fraction(1, 10**34)  # ratios this near count as equal: only 30 digits are reported
FINEST = 40  # the smallest step, in decades below a knob's size
PATIENCE = 4  # it gives up after so many rounds in a row that gain little on a proved ceiling
FARTHEST = Fraction(10) ** 400


def reaches(excess: Fraction, ceiling: Fraction | None) -> bool:
    return ceiling is not None and ceiling - excess <= CLOSE * abs(1 + ceiling)


def _moves(
    knob: Knob, x: Fraction, level: int, others: set[Fraction]
) -> Iterator[tuple[Fraction, int]]:
    """New values for one knob, each with the level to go on from. At level k a step changes about
    the k-th digit. `others` are the values of all the knobs."""
    base = anchor(knob, x)
    offset = x - base
    for depth in (level - 1, level, level + 1, level + 3, FINEST):
        step = decade(offset) / Fraction(10) ** depth
        for count in (1, -1) if depth > level + 1 else (1, -1, 3, -3):
            yield x + count * step, min(depth, level + 4)
    for decades in (1, 4, 16):
        for far in (offset * 10**decades, offset / 10**decades):
            if 1 / FARTHEST < abs(far) < FARTHEST:
                yield base + far, level
    if knob.whole:
        yield from ((Fraction(n), level) for n in (x - 1, x + 1, x // 2, 2 * x))
    for other in others:  # a kink often lies where two knobs are equal
        if x and other not in (x, -x) and abs(abs(other / x) - 1) < Fraction(1, 10):
            yield abs(other) * (1 if x > 0 else -1), level


def _towards_simple(point: Point, objective: Objective) -> Iterator[Point]:
    """Moves of all knobs at once, to or towards a simple point near by. A supremum is often
    attained at one, or approached."""
    for digits in (1, 2, 4):
        near = {}
        for x, knob in objective.instance.knobs.items():
            simple = rounded(point[x], digits)
            simple = min(
                simple, point[x].limit_denominator(3 * digits), key=lambda c: abs(c - point[x])
            )
            close = abs(simple - point[x]) <= abs(point[x]) / 10 ** (digits + 1)
            near[x] = simple if close and not knob.whole else point[x]
        for left in (Fraction(0), Fraction(1, 10**16), Fraction(1, 10**4)):
            yield {x: near[x] + (point[x] - near[x]) * left for x in point}


def _gains(
    moves: list[tuple[Term, Fraction, int]], excesses: list[Fraction], least: Fraction
) -> dict[Term, tuple[Fraction, int]]:
    """The best move of each knob that can raise the excess above `least`, the best knob first."""
    best: dict[Term, tuple[Fraction, int]] = {}
    for (x, value, level), excess in sorted(zip(moves, excesses), key=itemgetter(1))[::-1]:
        if excess > least:
            best.setdefault(x, (value, level))
    return best


def polish(
    objective: Objective,
    point: Point,
    rounds: int,
    *,
    ceiling: Fraction | None = None,
    budget: int | None = None,
    until_broken: bool = False,
) -> tuple[Point, int]:
    """A point that is at least as good, and the number of evaluations that it took.

    Each round tries moves of single knobs, and then the best of those together. `ceiling` is a
    proved upper bound on the excess: it only says when to stop. Given a `budget` of evaluations,
    it also takes Newton's steps, and finer moves where those are no help.
    """

    def excesses_of(points: list[Point], unknown: Fraction) -> list[Fraction]:
        return [unknown if e is None else e for e, _ in objective.exact(points)]

    knobs = objective.instance.knobs
    ((excess, _),) = objective.exact([point])
    levels, spent, slow_rounds = dict.fromkeys(knobs, 2), 1, 0
    active = list(knobs)  # those that gained in the last round
    for _ in range(rounds):
        if excess is None or reaches(excess, ceiling) or (until_broken and excess > 0):
            break
        if budget is not None and spent > budget:
            break
        newton_steps, newton_cost = ([], 0) if budget is None else newton(objective, point)
        values = set(point.values())
        moves = [
            (x, value, level)
            for x in active
            for value, level in _moves(knobs[x], point[x], levels[x], values)
            if value in knobs[x] and value != point[x]
        ]
        trials = [point | {x: value} for x, value, _ in moves] + [
            trial
            for trial in (*_towards_simple(point, objective), *newton_steps)
            if trial != point and all(trial[x] in knobs[x] for x in trial)
        ]
        excesses = excesses_of(trials, excess)
        spent += newton_cost + len(trials)
        least = excess + abs(1 + excess) / 10 ** (FINEST + 6)  # a smaller gain is none
        if max(excesses, default=excess) <= least:
            if len(active) == len(knobs):
                at_kink = newton_cost and not newton_steps
                if not at_kink or min(levels.values()) >= FINEST:
                    break
                levels = {x: level + 4 for x, level in levels.items()}
            active = list(knobs)
            continue
        gains = _gains(moves, excesses, least)
        levels |= {x: level for x, (_, level) in gains.items()}
        changes = [(x, value) for x, (value, _) in gains.items()]
        together = [point | dict(changes[: k + 1]) for k in range(1, len(changes))]
        excesses += excesses_of(together, excess)
        spent += len(together)
        before, (excess, point) = excess, max(zip(excesses, trials + together), key=itemgetter(0))
        active = [x for x in knobs if x in gains] or list(knobs)
        # A proved claim has no counterexample to find, so a slow rise is not worth following.
        slow = ceiling is not None and ceiling <= 0 and excess - before < (ceiling - excess) / 50
        slow_rounds = slow_rounds + 1 if slow else 0
        if slow_rounds == PATIENCE:
            break
    return point, spent
