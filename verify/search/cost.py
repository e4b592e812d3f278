"""What an instance costs to evaluate. Work is counted and never timed, so that a result does not
depend on the machine. Its unit is one operation on exact numbers."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.terms.term import Term

FLOATS_PER_UNIT = 150  # operations on floats that take as long as one on exact numbers
UNITS_PER_CALL = 6  # the overhead of a call to NumPy, however short the arrays are


class Cost(NamedTuple):
    """Of one point. A cell is one term of a sum or a mean; nested ones multiply their counts."""

    calls: int  # to NumPy
    work: int  # operations on single numbers
    cells: int  # of the largest sum, in exact arithmetic
    float_cells: int  # fewer, where floats estimate a large mean from some of its terms

    @classmethod
    def measured(cls, ev: Evaluator, terms: Iterable[Term]) -> "Cost":
        """`ev` is a fresh evaluator of one point, in floats."""
        ev.entered = None  # each binder counts in full, since large batches share nothing
        for t in terms:
            with suppress(TooLarge):
                ev(t)
        return cls(ev.operations + 10, ev.work + 10, ev.most_cells * ev.thinned, ev.most_cells)

    def float_points(self, budget: int) -> int:
        """How many points can be scored in floats within the budget, all in one batch."""
        return FLOATS_PER_UNIT * budget // self.work

    def float_batches(self, budget: int, size: int) -> int:
        """How many batches of `size` points can be scored in floats within the budget."""
        return int(budget / (UNITS_PER_CALL * self.calls + size * self.work / FLOATS_PER_UNIT))

    def exact_points(self, budget: float) -> int:
        """How many points can be evaluated exactly within the budget. In a long sum the fractions
        grow, so each operation costs more."""
        return int(budget / self.work / (5 if self.cells > 40 else 1))
