"""Proofs of closed-form claims about real numbers and integers. Only `check` is trusted."""

from collections.abc import Sequence
from typing import Any

from verify.kernel.closed.certificate import check
from verify.kernel.closed.signs import Rejected
from verify.prove.closed.description import describe
from verify.terms.term import Term

__all__ = ["DEFAULT", "Rejected", "check", "describe", "prove"]

DEFAULT = 1_600_000  # units of work; one is about the evaluation of one operator on one interval


def prove(goal: Term, conditions: Sequence[Term], budget: int = DEFAULT) -> dict[str, Any] | None:
    """A certificate that `goal` is defined and true wherever the conditions are, or None."""
    from verify.prove.closed.prover import search  # so that a replay loads no search code

    return search(goal, conditions, budget)
