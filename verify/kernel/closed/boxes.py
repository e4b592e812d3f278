"""Branch and bound: how a box is halved, and when a goal holds on one."""

from verify.kernel.closed.region import Goal
from verify.kernel.rejection import require
from verify.numeric.intervals import LINE, Box, encloser, middle, signs_of
from verify.numeric.taylor import centred
from verify.terms.signs import within
from verify.terms.term import Term


def axes(goal: Goal) -> list[Term]:
    return sorted(goal.term.free | goal.region.variables, key=lambda x: x.key)


def halves(box: Box, x: Term) -> list[Box]:
    low, high = box.get(x, LINE)
    left = right = middle((low, high))
    if x.sort == "int":
        left = left.floor().upper()
        right = (right.floor() + 1).lower()
    require(low <= left and right <= high, "a box cannot be halved")
    return [{**box, x: (low, left)}, {**box, x: (right, high)}]


def holds(goal: Goal, box: Box) -> bool:
    """Whether the goal is certain on the part of its region that lies in `box`."""
    region = goal.region
    enclose = encloser(box, region.facts)
    if within(signs_of(enclose(goal.term)), goal.signs):
        return True
    if any(not signs_of(enclose(t)) & signs for t, signs in region.facts.items()):
        return True
    return within(signs_of(enclose(region.normal(goal.term))), goal.signs) or (
        bool(goal.term.free) and within(signs_of(centred(goal.term, box)), goal.signs)
    )
