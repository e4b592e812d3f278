"""Simple formulas that take given values at some samples: a small fraction times a few of the
factors that the problem itself has, or their inverses."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import ceil, log2, prod

import numpy as np

from verify.numeric import balls
from verify.numeric.arrays import Array
from verify.prove.parametric.formulas import Field, Formula

MOST_FACTORS, MOST_TAKEN = 10, 4  # to choose from; in one formula
LARGEST_FRACTION = 16  # bits, of its numerator times its denominator


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator, between two positive numbers."""
    if (whole := ceil(low)) <= high:
        return Fraction(whole)
    return whole - 1 + 1 / simplest_between(1 / (high - whole + 1), 1 / (low - whole + 1))


class Guesser:
    def __init__(self, field: Field, samples: Sequence[int], seen: Iterable[Formula]) -> None:
        found = {str(p): p for x in seen if x for p, _ in field.factors(x)[1]}
        positive = (p for p in found.values() if (field.signs(p)[list(samples)] > 0).all())
        factors = sorted(map(field.polynomial, positive), key=len)[:MOST_FACTORS]
        self.field, self.factors = field, [field.one, *factors, *(field.one / x for x in factors)]
        picks = combinations_with_replacement(range(len(self.factors)), MOST_TAKEN)
        self.picks = np.array(list(picks))
        values = np.array([x.values()[list(samples)] for x in self.factors])
        self.values = values[self.picks].prod(1)
        self.costs = np.array([0, *(1 + len(x) / 4 for x in self.factors[1:])])[self.picks].sum(1)

    def between(self, low: Array, high: Array) -> Iterator[Formula]:
        """Those that lie between these bounds at each sample, the simplest first."""
        if (low <= 0).all() and (high >= 0).all():
            yield self.field.zero
            return
        sign = 1 if (high > 0).all() else -1
        low, high = (low, high) if sign > 0 else (-high, -low)
        least, most = (low / self.values).max(1), (high / self.values).min(1)
        fitting = np.flatnonzero((least <= most) & (least > 0))
        found = []
        for k in fitting[np.argsort(self.costs[fitting], kind="stable")[:200]]:
            c = simplest_between(Fraction(least[k]), Fraction(most[k]))
            if (bits := log2(c.numerator * c.denominator)) <= LARGEST_FRACTION:
                found.append((self.costs[k] + bits / 2, int(k), sign * c))
        seen = set[str]()
        for _, k, c in sorted(found):
            parts = (self.factors[n] for n in self.picks[k])
            guess = prod(parts, start=self.field.number(balls.exact(c)))
            if (key := f"{guess.top} / {guess.bottom}") not in seen:
                seen.add(key)
                yield guess

    def near(self, values: Array, error: float = 1e-3) -> Iterator[Formula]:
        room = error * np.abs(values) + 2e-4
        return self.between(values - room, values + room)
