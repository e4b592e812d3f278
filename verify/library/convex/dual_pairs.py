"""The norms that an instance may have: the p-norms, each with its dual.

The hypotheses `Geometry.norms` say only what proofs use. A seminorm meets them too, and so does any
function above the dual norm, and with either an instance could break a true claim.
"""

from collections.abc import Iterator
from fractions import Fraction

from verify.errors import BadInput
from verify.library.convex.geometry import HOLDER, NORM
from verify.numeric.instance import Instance
from verify.terms.build import lam, maximum, norm, placeholders, total, vec
from verify.terms.claim import Claim
from verify.terms.linear import widest
from verify.terms.term import Like, Term, skeleton, subterms

Order = Fraction | int | None  # None stands for infinity
(v,) = placeholders(__name__, "v", "vector")


def p_norm(entries: list[Term], p: Like | None) -> Term:
    """None stands for infinity."""
    if len(entries) == 1 or p is None:
        return maximum(*map(abs, entries))
    if p in (1, 2):
        return total(map(abs, entries)) if p == 1 else norm(vec(*entries))
    return total(abs(t) ** p for t in entries) ** (1 / (p if isinstance(p, Term) else Fraction(p)))


def _norm(d: int, p: Order) -> Term:
    """The Euclidean norm reads no entry, so the kernel may rotate the vectors that it tests."""
    return lam(v, norm(v) if p == 2 and d > 1 else p_norm([v[k] for k in range(1, d + 1)], p))


def dual_pair(d: int, p: Order) -> tuple[Term, Term]:
    """The p-norm on d coordinates and its dual, as functions."""
    return _norm(d, p), _norm(d, None if p == 1 else 1 if p is None else p / (p - Fraction(1)))


def _entries(f: Term) -> int:
    return sum(t.op == "entry" for t in subterms(f))


def _pairs_like(f: Term) -> Iterator[tuple[Term, Term]]:
    powers = {t.args[1].data for t in subterms(f) if t.op == "pow" and t.args[1].op == "num"}
    return (dual_pair(_entries(f) or 2, p) for p in {1, 2, None, *(p for p in powers if p > 1)})


def _symbols(claim: Claim) -> Iterator[list[Term]]:
    """Of each norm that the claim defines: its symbol, and then that of its dual if it has one."""
    for h in claim.hypotheses.values():
        if h.words.endswith((NORM, HOLDER)):  # a paper's label may come first
            relation = next(t for t in subterms(h.parts[0]) if t.op == "le")
            factors = relation.args[1].args[::-1] if h.words.endswith(HOLDER) else relation.args[1:]
            yield [t.args[0] for factor in factors for t in subterms(factor) if t.op == "apply"]


def check_norms(claim: Claim, instance: Instance) -> Instance:
    """The instance, unless it gives a norm of the claim a meaning that may not be one."""
    every = [symbols for symbols in _symbols(claim) if symbols and instance.has(symbols[0])]
    for symbols in every:
        own = [instance.definitions[f] for f in symbols if instance.has(f)]
        known = (zip(own, pair) for pair in _pairs_like(own[0]))
        fault = None
        if not any(all(skeleton(f) == skeleton(g) for f, g in pairs) for pairs in known):
            fault = "by hand, so that it may be no norm or lack its exact dual"
        elif not any(others[0] is symbols[0] and others[1:] for others in every):
            # Hölder's inequality would show that the norm reads each entry.
            width = max(map(widest, (*claim.propositions, *instance.definitions.values())))
            fault = "on too few coordinates" if 0 < _entries(own[0]) < width else None
        if fault:
            raise BadInput(
                f"{claim.id}: the family {instance.family} defines {symbols[0]} {fault}: "
                "use `mirror` or `normed_space`, in the dimension of its vectors"
            )
    return instance
