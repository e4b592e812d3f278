"""A vector as a combination of atoms, and a number as a quadratic form in such atoms, plus a linear
form in *values*, plus a constant. A value is any number that is neither a coefficient nor an inner
product: f(x), a minimum, a norm. Coefficients are exact, and may hold parameters."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from flint import fmpq

from verify.kernel.algebra import ratio
from verify.kernel.ring import Ratio, monomial_term
from verify.prove.context import Stuck
from verify.terms.build import total, vec
from verify.terms.forms import meant
from verify.terms.term import Term

Linear = dict[Term, Ratio]
Known = Callable[[Term], bool]  # whether an atom may stand in a coefficient
K = TypeVar("K")
UNITY = Ratio.number(1)


def collected(pairs: Iterable[tuple[K, Ratio]]) -> dict[K, Ratio]:
    groups: dict[K, list[Ratio]] = {}
    for key, c in pairs:
        groups.setdefault(key, []).append(c)
    sums = ((key, cs[0] if len(cs) == 1 else Ratio.sum(cs)) for key, cs in groups.items())
    return {key: c for key, c in sums if c.top}


def by_unknowns(r: Ratio, known: Known) -> dict[Term, Ratio]:
    """The coefficient of each product of atoms that are not known. The empty product is 1."""
    if not all(known(atom) for m in r.bottom for atom, _ in m):
        raise Stuck("a Gram model cannot divide by", Ratio.of(r.bottom).term())

    def parts() -> Iterator[tuple[Term, Ratio]]:
        for m, c in r.top.items():
            kept = frozenset(pair for pair in m if known(pair[0]))
            yield monomial_term(m - kept, fmpq(1)), Ratio.of({kept: c}, r.bottom)

    return collected(parts())


def linear(v: Term, known: Known) -> Linear:
    found = by_unknowns(ratio(v), known)
    if any(atom.op in ("mul", "div") and ratio(atom).atoms() != [atom] for atom in found):
        raise Stuck("a Gram model needs fixed coefficients in", v)
    return found


def written(v: Linear) -> Term:
    """In the form that the kernel's rule `squares` reads."""
    return total(c.term() * atom for atom, c in v.items()) if v else 0 * vec(0)


def _products(number: Term) -> list[Term]:
    """The inner products as they are written, but none of an index that a sum binds."""
    return [t for t in meant(number) if t.op == "dot" and t.free <= number.free]


@dataclass(frozen=True, eq=False)
class Shape:
    vectors: list[Term]
    products: dict[tuple[int, int], Ratio]  # by the places of two vectors
    values: Linear
    constant: Ratio
    factors: list[tuple[Linear, Linear]]  # of each inner product as it was written

    @staticmethod
    def of(number: Term | Ratio, known: Known) -> "Shape":
        parts = by_unknowns(ratio(number) if isinstance(number, Term) else number, known)
        dots = _products(number) if isinstance(number, Term) else []
        factors = [(linear(t.args[0], known), linear(t.args[1], known)) for t in dots]
        atoms = [v for t in parts if t.op == "dot" for v in t.args]
        atoms += [v for pair in factors for side in pair for v in side]
        place = {v: k for k, v in enumerate(dict.fromkeys(atoms))}
        return Shape(
            list(place),
            {(place[t.args[0]], place[t.args[1]]): c for t, c in parts.items() if t.op == "dot"},
            {t: c for t, c in parts.items() if t.op not in ("dot", "num")},
            next((c for t, c in parts.items() if t.op == "num"), Ratio.number(0)),
            factors,
        )
