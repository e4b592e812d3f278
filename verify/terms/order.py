"""Bounds up to a constant: `A <= O(B)`, or `A <= D + O(B)`.

The term `O(B)` is C times B, and the claim says that some one number C > 0 serves wherever its
hypotheses hold. So the term has no value on an instance, and no single instance refutes the claim.
"""

from dataclasses import replace

from verify.terms.build import total
from verify.terms.claim import Claim
from verify.terms.term import Like, Term


def summands(bound: Term) -> tuple[Term, ...]:
    return bound.args if bound.op == "add" else (bound,)


def order_of(claim: Claim) -> Term | None:
    """The B of a claim `A <= O(B)` or `A <= D + O(B)`."""
    return next((t.args[0] for t in summands(claim.bound) if t.op == "O"), None)


def with_constant(claim: Claim, constant: Like) -> Claim:
    """The claim with `constant*B` for `O(B)`. For a positive number, it implies the original."""
    parts = (constant * t.args[0] if t.op == "O" else t for t in summands(claim.bound))
    return replace(claim, printed=total(parts))
