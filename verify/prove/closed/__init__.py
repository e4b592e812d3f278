"""The search for certificates of closed forms. Nothing here is trusted: `kernel/closed/` checks it.

A *move* is a few steps of the checker that are worth trying together. `moves.py` and `slopes.py`
propose moves, `order.py` ranks them, and `prover.py` tries them. A goal's term is called its *gap*:
the larger side of an inequality less the smaller. The gap is *tight* where it is zero.
"""

from collections.abc import Sequence
from typing import Any

from verify.prove.closed.effort import Effort
from verify.terms.term import Term

DEFAULT = 1_600_000  # units of work; one is about the evaluation of one operator on one interval


def prove(goal: Term, conditions: Sequence[Term], budget: int = DEFAULT) -> dict[str, Any] | None:
    """A certificate that `goal` is defined and true wherever the conditions are, or None."""
    from verify.prove.closed.prover import search  # so that a replay does not load it

    return search(goal, conditions, Effort(budget))
