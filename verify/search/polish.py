"""The local search, in exact rationals and balls: it goes on where floats see only noise.

It follows a rise beyond the ranges of the float search, and lands on kinks and simple rationals.
"""

from collections.abc import Iterator
from fractions import Fraction

from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.search.newton import newton
from verify.search.score import Target
from verify.search.simplify import anchor, decade, rounded
from verify.terms.term import Term

CLOSE = Fraction(1, 10**34)  # to the proved ceiling; a little beyond the 30 reported digits
FINEST = 40  # the smallest step, in decades below a knob's size
PATIENCE = 4  # rounds in a row that close little of the gap to a proved ceiling
FARTHEST = Fraction(10) ** 400


def _moves(
    knob: Knob, x: Fraction, level: int, others: set[Fraction]
) -> Iterator[tuple[Fraction, int]]:
    """New values for one knob, each with the level of steps to go on from."""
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


def _zooms(point: Point, target: Target) -> Iterator[Point]:
    """All knobs at once towards a simple point near by, where a supremum may be approached."""
    for digits in (1, 2, 4):
        near = {}
        for x, knob in target.instance.knobs.items():
            simple = rounded(point[x], digits)
            simple = min(
                simple, point[x].limit_denominator(3 * digits), key=lambda c: abs(c - point[x])
            )
            close = abs(simple - point[x]) <= abs(point[x]) / 10 ** (digits + 1)
            near[x] = simple if close and not knob.whole else point[x]
        for shrink in (Fraction(0), Fraction(1, 10**16), Fraction(1, 10**4)):
            yield {x: near[x] + (point[x] - near[x]) * shrink for x in point}


def polish(
    target: Target,
    point: Point,
    ceiling: Fraction | None,
    rounds: int,
    most: int | None = None,
    until_broken: bool = False,
) -> tuple[Point, int]:
    """A better point, and the number of evaluations. `ceiling` is a proved upper bound
    on the merit: it only says when to stop. Given `most`, a number of evaluations, it spends
    them on Newton's steps and on ever finer ones too."""
    knobs = target.instance.knobs
    ((merit, _),) = target.exact([point])
    levels, active, spent, slow = dict.fromkeys(knobs, 2), list(knobs), 1, 0
    for _ in range(rounds):
        if merit is None or (ceiling is not None and ceiling - merit <= CLOSE * abs(1 + ceiling)):
            break
        if (most is not None and spent > most) or (until_broken and merit > 0):
            break
        leaps, cost = ([], 0) if most is None else newton(target, point)
        spent += cost
        values = set(point.values())
        moves = [
            (x, c, level)
            for x in active
            for c, level in _moves(knobs[x], point[x], levels[x], values)
            if c in knobs[x] and c != point[x]
        ]
        zooms = [*_zooms(point, target), *leaps]
        zooms = [z for z in zooms if z != point and all(z[x] in knobs[x] for x in z)]
        trials = [point | {x: c} for x, c, _ in moves] + zooms
        merits = [merit if m is None else m for m, _ in target.exact(trials)] if trials else []
        least = merit + abs(1 + merit) / 10 ** (FINEST + 6)
        best: dict[Term, Fraction] = {}
        for (x, c, level), m in sorted(zip(moves, merits), key=lambda pair: pair[1]):
            if m > least:
                best.pop(x, None)
                best[x], levels[x] = c, level
        if max(merits, default=merit) <= least:
            spent += len(merits)
            if len(active) == len(knobs):
                finer = most is not None and cost and not leaps and min(levels.values()) < FINEST
                if not finer:
                    break
                levels = {x: level + 4 for x, level in levels.items()}
            active = list(knobs)
            continue
        gains = list(best.items())[::-1]
        joint = [point | dict(gains[: k + 1]) for k in range(1, len(gains))]
        merits += [merit if m is None else m for m, _ in target.exact(joint)] if joint else []
        before, (merit, point) = merit, max(zip(merits, trials + joint), key=lambda pair: pair[0])
        active, spent = [x for x in knobs if x in best] or list(knobs), spent + len(merits)
        # Far below a ceiling that no counterexample is under, a creeping rise is worth little.
        creeping = ceiling is not None and ceiling <= 0 and merit - before < (ceiling - merit) / 50
        if (slow := (slow + 1) * creeping) == PATIENCE:
            break
    return point, spent
