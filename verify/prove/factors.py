"""Factorises a normal form, to suggest steps. The checker only multiplies out."""

from fractions import Fraction
from functools import lru_cache

from flint import fmpq

from verify.kernel.algebra import ratio
from verify.kernel.ring import (
    MOST_DEGREE,
    Flint,
    Ratio,
    atoms_in,
    common_monomial,
    divided,
    limit,
    polynomial_term,
    rational,
)
from verify.terms.term import Term


def factors_of(r: Ratio) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
    """A constant, and whole powers of irreducible polynomials, whose product `r` is."""
    common, c, found = common_monomial(r.top), fmpq(1), []
    for atom, e in sorted(common, key=lambda pair: pair[0].key):
        found.append((Ratio.atom(atom, e).term(), 1) if atom.op == "exp" else (atom, e))
    for p, side in ((divided(r.top, common), 1), (r.bottom, -1)):
        flint = Flint(atoms_in(p), p)
        limit(max([0, *(whole := flint.to_flint(p)).degrees()]), MOST_DEGREE)
        d, parts = whole.factor()
        c *= d**side
        found += [(polynomial_term(flint.from_flint(q)), side * int(e)) for q, e in parts]
    return rational(c), tuple(found)


@lru_cache(maxsize=10_000)
def factors(t: Term) -> tuple[Fraction, tuple[tuple[Term, int], ...]]:
    """`t` as a constant times whole powers of irreducible factors."""
    return factors_of(ratio(t))
