"""The least value of one variable at which a closed form comes down to a target.

Bisection only suggests the value. That no smaller one serves is left to the closed-form prover.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from verify import scalar
from verify.kernel.algebra import is_zero
from verify.kernel.checker import gap
from verify.kernel.witness import PRECISIONS
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.rounding import lower_end
from verify.results.closed_forms import neat
from verify.terms.solving import candidates
from verify.terms.term import Term, substitute, term

DECADES = 60  # the first look spans 1e-60 to 1e60, on both sides of zero
CLOSE = Fraction(1, 10**45)


@dataclass(frozen=True)
class Threshold:
    """`least` is proved. `near` is a value that serves, and is as small as any that was found."""

    least: Term | None
    near: Fraction | None
    note: str = ""


def holds(p: Term) -> bool | None:
    """Whether a closed form without variables is defined and true; None if that stays open."""
    with balls.precision(PRECISIONS[1]):
        found = Evaluator(Enclosures, {}, {})(p)
    if not (found.defined.all() and found.possible.all()):
        return False
    if found.sure.all():
        return True
    with suppress(ArithmeticError):
        if p.op in ("le", "lt", "eq", "ne") and is_zero(gap(p)):
            return p.op in ("le", "eq")
    return None


def value(t: Term) -> Fraction | None:
    """A rational just below a closed form without variables, if it is defined."""
    with balls.precision(PRECISIONS[1]):
        return lower_end(Evaluator(Enclosures, {}, {})(t).values[0])


class _Problem:
    def __init__(self, x: Term, goal: Term, conditions: Sequence[Term]) -> None:
        self.x, self.goal, self.conditions = x, goal, conditions
        self.parts = [goal, *conditions]

    def serves(self, points: Sequence[Fraction]) -> list[bool]:
        ev = Evaluator(Enclosures, {self.x: Enclosures.of(points)}, {})
        with balls.precision(PRECISIONS[0]):
            found = ev(Term("and", tuple(self.parts)))
        return [bool(ok) for ok in np.broadcast_to(found.sure & found.defined, len(points))]

    def fails_wherever(self, *below: Term) -> bool:
        """Whether it is proved that no such value meets both the conditions and the target."""
        above, conditions = self.goal.args[0] > self.goal.args[1], [*self.conditions, *below]
        certificate = scalar.prove(above, conditions)
        if certificate is not None:
            scalar.check(above, conditions, certificate)
        return certificate is not None

    def roots(self) -> dict[Term, Fraction]:
        found = {}
        for p in (p for p in self.parts if p.op in ("le", "lt", "eq")):
            for root in candidates(gap(p), self.x, term(0)):
                with suppress(ArithmeticError):
                    if (near := value(root)) is not None:
                        found[neat(root)] = near
        return found


def _bracket(problem: _Problem, marks: list[Fraction]) -> tuple[Fraction | None, Fraction | None]:
    """A value that fails and the next that serves, as close as need be."""
    whole = problem.x.sort == "int"
    points = {
        s * c * Fraction(10) ** k
        for k in range(-DECADES, DECADES)
        for c in (1, 2, 5)
        for s in (1, -1)
    }
    points |= {Fraction(0), *marks, *((a + b) / 2 for a in marks for b in marks)}
    grid = sorted({Fraction(p // 1 + k) for p in points for k in (0, 1)} if whole else points)
    serving = problem.serves(grid)
    if not any(serving) or serving[0]:
        return None, grid[0] if serving[0] else None
    low, high = grid[serving.index(True) - 1 : serving.index(True) + 1]
    for _ in range(1000):
        if high - low <= (1 if whole else CLOSE * max(abs(high), Fraction(1, 10**DECADES))):
            break
        middle = Fraction((low + high) // 2) if whole else (low + high) / 2
        low, high = (low, middle) if problem.serves([middle])[0] else (middle, high)
    return low, high


def threshold(x: Term, bound: Term, target: Term, conditions: Sequence[Term]) -> Threshold:
    """The least x that meets the conditions and has `bound <= target`."""
    problem, name = _Problem(x, bound <= target, conditions), x.name
    roots = problem.roots()
    low, high = _bracket(problem, list(roots.values()))
    if high is None:
        none = "there is no" if problem.fails_wherever() else "the search found no"
        return Threshold(None, None, f"{none} value of {name} that brings the bound so low")
    if low is None:
        return Threshold(None, None, f"no least {name} was found: even {float(high):g} serves")
    unproved = Threshold(
        None, high, f"no smaller {name} was found to serve, but that is not proved"
    )
    if x.sort == "int":
        return Threshold(term(high), high) if problem.fails_wherever(x <= low) else unproved
    width = high - low
    simple = high.limit_denominator(10**15)
    for root, near in (roots | {term(simple): simple}).items():
        if low - width <= near <= high + width and problem.fails_wherever(x < root):
            answers = [holds(substitute(p, {x: root})) for p in problem.parts]
            if all(answers):
                return Threshold(root, high)
            if False in answers:
                note = f"there is no least {name}: values just above {root} serve, but it does not"
                return Threshold(None, None, note)
    if problem.fails_wherever(x <= high - abs(high) / 10**12):
        return Threshold(None, high, f"the least {name} is known only as a decimal")
    return unproved
