"""Work is counted in operators handled, so that the outcome does not depend on the machine."""

from functools import lru_cache
from math import lcm

from verify.terms.term import Term, subterms


class Spent(Exception):
    """The budget has run out."""


class Effort:
    def __init__(self, budget: int) -> None:
        self.left = budget

    def spend(self, units: int) -> None:
        self.left -= units
        if self.left < 0:
            raise Spent


@lru_cache(maxsize=50_000)
def size(t: Term) -> int:
    return sum(1 for _ in subterms(t))


def root_order(t: Term) -> int:
    """The least power that may rid a normal form of its roots."""
    powers = (s.args[1] for s in subterms(t) if s.op == "pow")
    return lcm(*(q.data.denominator for q in powers if q.op == "num"))
