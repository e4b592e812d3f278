"""Whether a condition that goes without saying, such as `L > 0`, has in effect been said."""

from collections.abc import Sequence

from verify.numeric.ranges import ranges
from verify.terms.defined import is_true
from verify.terms.solving import degree
from verify.terms.term import Term


def follows(p: Term, known: Sequence[Term]) -> bool:
    """Whether a relation is among those `known`, or follows from the range of its one variable."""
    if p in known or not p.free:
        return p in known or is_true(p)
    if p.op not in ("le", "lt") or len(p.free) > 1 or degree(p.args[0] - p.args[1], p.free) != 1:
        return False
    plain = [q.args for q in known if q.op == "eq" and q.args[0].sort in ("int", "real")]
    known = [*known, *(q for a, b in plain for q in (a <= b, b <= a))]
    narrows = ranges(p.free, [p]) != ranges(p.free, [])
    return narrows and ranges(p.free, [*known, p]) == ranges(p.free, known)
