"""Reads the factor off a step of a recursion, and suggests the weight that makes it telescope."""

from verify.kernel.algebra import is_zero, normal, ratio
from verify.kernel.checker import gap
from verify.prove.factors import factors
from verify.terms.build import ONE, ZERO, lam, product
from verify.terms.term import Term, substitute

MOST_SHIFT = 12  # of the index, between a factor of the numerator and one of the denominator


def _replaced(t: Term, old: Term, new: Term) -> Term:
    if t is old or t.op not in ("add", "neg", "mul", "div", "pow"):
        return new if t is old else t
    return Term(t.op, tuple(_replaced(arg, old, new) for arg in t.args))


def affine(a: Term, i: Term, step: Term) -> tuple[Term, Term] | None:
    """q and b, where the step says a(i) <= q a(i-1) + b with a q other than 0 and 1."""
    before, rest = normal(a(i - 1)), ratio(gap(step) + a(i)).term()
    if ratio(before).atoms() != [before]:
        return None
    b = _replaced(rest, before, ZERO)
    q = ratio(_replaced(rest, before, ONE) - b)
    return None if q.constant in (0, 1) else (q.term(), normal(b))


def weight_for(q: Term, i: Term, last: Term) -> Term | None:
    """w with w(i) q = w(i-1), for a constant times factors such as (i - 1)/(i + 1)."""
    c, parts = factors(q)
    rate = normal(product([c, *(base**e for base, e in parts if i not in base.free)]))
    above = [base for base, e in parts if i in base.free for _ in range(e)]
    below = [base for base, e in parts if i in base.free for _ in range(-e)]
    weights = [] if rate is ONE else [(rate if above or below else q) ** (last - i)]
    for top in above:
        shifted = {
            s: normal(substitute(top, {i: i + s})) for s in range(-MOST_SHIFT, MOST_SHIFT + 1)
        }
        pairs = ((s, base) for s, t in shifted.items() for base in below if is_zero(t - base))
        if (pair := next(pairs, None)) is None:
            return None
        below.remove(pair[1])
        weights += [shifted[s] for s in range(1, pair[0] + 1)]
        weights += [1 / shifted[s] for s in range(pair[0] + 1, 1)]
    return None if below else lam(i, product(weights))
