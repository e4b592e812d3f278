"""Homogeneous polynomials: one to be shown nonnegative, and those that are known to be."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations
from math import prod

from verify.kernel.closed.ring import Polynomial

Exponents = tuple[int, ...]
MOST_PERMUTED = 5  # variables among which symmetries are sought
FEW_CONDITIONS = 5  # up to which all their products are used, and not just those of three


def monomials(p: Polynomial) -> list[Exponents]:
    return [tuple(map(int, ns)) for ns in p.monoms()]


def by_degree(p: Polynomial) -> dict[int, Polynomial]:
    """The homogeneous parts."""
    parts: dict[int, dict[Exponents, object]] = {}
    for ns, c in p.terms():
        parts.setdefault(int(sum(ns)), {})[ns] = c
    return {n: p.context().from_dict(part) for n, part in parts.items()}


def homogenised(
    p: Polynomial, high: Polynomial, low: Polynomial
) -> tuple[Polynomial, Polynomial] | None:
    """A homogeneous polynomial that equals `p` times a power of `low` wherever the homogeneous
    `high` and `low` are equal, and that power. None if the degrees do not allow it."""
    parts, step = by_degree(p), int(high.total_degree() - low.total_degree())
    least, most = min(parts), max(parts)
    if any((n - least) % step for n in parts):
        return None
    pieces = (
        part * high ** ((most - n) // step) * low ** ((n - least) // step)
        for n, part in parts.items()
    )
    return sum(pieces), low ** ((most - least) // step)


def permuted(p: Polynomial, order: Sequence[int]) -> Polynomial:
    return p.context().from_dict({tuple(ns[i] for i in order): c for ns, c in p.terms()})


def divided(p: Polynomial, by: Sequence[Polynomial]) -> tuple[list[Polynomial], Polynomial]:
    """The quotients, and a remainder that no leading monomial divides. Both are linear in `p`."""
    quotients, before = [0 * p for _ in by], None
    while p != before:
        before = p
        for i, divisor in enumerate(by):
            quotient, p = divmod(p, divisor)
            quotients[i] += quotient
    return quotients, p


@dataclass(frozen=True)
class Problem:
    """`target` should be nonnegative where the `conditions` are, and the `equations` are zero."""

    target: Polynomial
    conditions: tuple[Polynomial, ...]
    equations: tuple[Polynomial, ...]

    @cached_property
    def used(self) -> list[int]:
        """The places of the variables that occur."""
        degrees = [p.degrees() for p in (self.target, *self.conditions, *self.equations)]
        return [i for i, column in enumerate(zip(*degrees)) if max(column) > 0]

    @cached_property
    def variables(self) -> list[Polynomial]:
        return [self.target.context().gen(i) for i in self.used]

    @cached_property
    def symmetries(self) -> list[list[int]]:
        """The permutations of the variables that change nothing, the identity first."""
        same, found = list(range(self.target.context().nvars())), []
        zeros = [*self.equations, *(-e for e in self.equations)]
        moved = self.used[:MOST_PERMUTED]
        for places in permutations(moved):
            order = [dict(zip(moved, places)).get(i, i) for i in same]
            if (
                all(permuted(g, order) in self.conditions for g in self.conditions)
                and all(permuted(e, order) in zeros for e in self.equations)
                and permuted(self.target, order) == self.target
            ):
                found.append(order)
        return found

    def reduced(self, p: Polynomial) -> Polynomial:
        return divided(p, self.equations)[1]

    def symmetrised(self, p: Polynomial) -> Polynomial:
        """The sum of its images under the symmetries, reduced by the equations."""
        return self.reduced(sum((permuted(p, order) for order in self.symmetries[1:]), p))

    def image(self, chosen: Sequence[int], order: Sequence[int]) -> tuple[int, ...]:
        """The conditions to which a symmetry takes these."""
        images = (permuted(self.conditions[i], order) for i in chosen)
        return tuple(sorted(map(self.conditions.index, images)))

    def product(self, chosen: Sequence[int]) -> Polynomial:
        return prod((self.conditions[i] for i in chosen), start=self.target**0)

    def products(self) -> Iterator[tuple[tuple[int, ...], int]]:
        """Sets of conditions, one of each orbit, whose product times a square may have the target's
        degree. Each comes with the degree of what is squared."""
        count = len(self.conditions)
        for size in range(1 + (count if count <= FEW_CONDITIONS else 3)):
            for chosen in combinations(range(count), size):
                rest = int(self.target.total_degree() - self.product(chosen).total_degree())
                images = (self.image(chosen, order) for order in self.symmetries)
                if rest >= 0 and rest % 2 == 0 and chosen == min(images):
                    yield chosen, rest // 2

    def times(self, multiplier: Polynomial) -> "Problem":
        return replace(self, target=self.target * multiplier)
