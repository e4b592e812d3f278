"""The trusted theorems behind bounds on Rademacher complexities in a normed space, with their
symbols."""

from verify.kernel import trusted
from verify.terms.build import lam, placeholders, vec
from verify.terms.claim import defining
from verify.terms.term import Term

p_smoothness, self_bounding = trusted.p_smoothness, trusted.self_bounding
stacked_signs, stacked_product = trusted.stacked_signs, trusted.stacked_product
g, rest, m, M, rate = trusted.g, trusted.rest, trusted.m, trusted.M, trusted.rate
stack, top, bottom, other = trusted.stack, trusted.top, trusted.bottom, trusted.lower
T = trusted.T
stacking = defining("stack(u, v) has the K coordinates of u, and then those of v.", *trusted.STACK)


def stacked(size: int) -> Term:
    """What `stack` is where K is this number."""
    a, b = placeholders(__name__, "a b", "vector")
    return lam(a, b, vec(*(half[k] for half in (a, b) for k in range(1, size + 1))))
