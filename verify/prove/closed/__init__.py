"""The search for a proof of a closed form: an inequality in numbers and scalar functions alone."""

from collections.abc import Sequence
from typing import Any

from verify.terms.term import Term

DEFAULT = 1_600_000  # units of work; one is about the evaluation of one operator on one interval


def prove(goal: Term, conditions: Sequence[Term], budget: int = DEFAULT) -> dict[str, Any] | None:
    """A certificate that `goal` is defined and true wherever the conditions are, or None."""
    from verify.prove.closed.prover import search  # so that a replay does not load it

    return search(goal, conditions, budget)
