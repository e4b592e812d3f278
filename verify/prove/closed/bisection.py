"""Branch and bound, depth first, giving up early where a goal is tight."""

from typing import NamedTuple

from verify.kernel.closed import boxes
from verify.kernel.closed.region import Goal
from verify.kernel.rejection import Rejected
from verify.numeric import balls
from verify.numeric.intervals import LINE, Box, encloser, middle, signs_of
from verify.prove.closed.effort import Effort, size

DEEPEST = 56  # halvings of one axis
DEEPEST_AT_END = 9  # of a box that reaches an end where the goal's term is zero or singular


class Outcome(NamedTuple):
    """A proof for the rule `bisection`, or the box that it could not settle, or a false goal."""

    tree: str | None = None
    stuck: Box | None = None
    false: bool = False


def _is_false(goal: Goal, box: Box) -> bool:
    centre = {x: middle(box.get(x, LINE)) for x in boxes.axes(goal)}
    centre = {x: c.floor() if x.sort == "int" else c for x, c in centre.items()}
    at = encloser({x: (c, c) for x, c in centre.items()}, {})
    return not signs_of(at(goal.term)) & goal.signs and all(
        not signs_of(at(t)) & ~signs for t, signs in goal.region.facts.items()
    )


def bisect(goal: Goal, tight: tuple[bool, bool], most: int, effort: Effort) -> Outcome:
    """`tight` says, for one variable, at which ends small boxes are unlikely to help."""
    axes, whole = boxes.axes(goal), goal.region.box
    cost = 60 + 4 * size(goal.term) * len(axes) + sum(map(size, goal.region.facts))
    pending, tree = [(whole, 0)], []
    while pending:
        box, depth = pending.pop()
        effort.spend(cost)
        if boxes.holds(goal, box):
            tree.append(".")
            continue
        if depth % 3 == 2 and _is_false(goal, box):
            return Outcome(false=True)
        wide = [x for x in axes if box.get(x, LINE)[0] < box.get(x, LINE)[1]]
        ends = zip(tight, box.get(axes[0], LINE), whole.get(axes[0], LINE))
        deepest = DEEPEST_AT_END if any(h and a == b for h, a, b in ends) else DEEPEST
        if not wide or len(tree) > most or depth > (deepest if len(axes) == 1 else 16 * len(axes)):
            return Outcome(stuck=box)
        x = wide[depth % len(wide)]
        try:
            pending += [(half, depth + 1) for half in boxes.halves(box, x)]
        except Rejected:
            return Outcome(stuck=box)
        tree.append(chr(97 + axes.index(x)))
    return Outcome("".join(tree))


def enough_bits(goal: Goal, effort: Effort) -> int | None:
    """A precision at which one enclosure settles the goal."""
    for bits in (512, 2048, 8192):
        effort.spend(size(goal.term) * bits // 64)
        goal.region.normal(goal.term)
        with balls.precision(bits):
            if boxes.holds(goal, goal.region.box):
                return bits
    return None
