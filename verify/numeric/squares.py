"""Certain values of numbers that equations fix, and of quadratic forms with such coefficients."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from flint import fmpq

from verify.numeric import balls, matrices
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.values import Value
from verify.terms.forms import meant
from verify.terms.term import Term

BITS = 512
_NUMBERS = ("int", "real", "prop", "fun real")  # no vector, whose value depends on the dimension


class Equations:
    """Each gives a number its value, or a vector as `c1*v1 + c2*v2 + ...`, from those before it."""

    @balls.precision(BITS)
    def __init__(self, equations: Iterable[tuple[Term, ...]] = ()) -> None:
        self._ev = Evaluator(Enclosures, {}, {})
        self._vectors: dict[Term, dict[Term, balls.Number]] = {}
        for name, value in equations:
            self.add(name, value)

    def add(self, name: Term, value: Term) -> None:
        if name.sort != "vector":
            self._ev.root.values[name] = self._value(value)
            return
        found: dict[Term, balls.Number] = defaultdict(fmpq)
        for c, v in self._summands(value):
            for u, d in self._spanned(v).items():
                found[u] += c * d
        self._vectors[name] = found

    def _value(self, t: Term) -> Value:
        if not all(u.sort in _NUMBERS for u in meant(t)):
            raise TooLarge
        with balls.precision(BITS):
            return self._ev(t)

    def number(self, t: Term) -> balls.Number:
        """Raises `TooLarge` if the equations do not give it a value."""
        if not balls.is_defined(found := self._value(t).values[0]):
            raise TooLarge
        return found

    def imply(self, p: Term) -> bool:
        return bool(self._value(p).sure.all())

    def _spanned(self, v: Term) -> dict[Term, balls.Number]:
        return self._vectors.get(v, {v: fmpq(1)})

    def _summands(self, t: Term) -> Iterator[tuple[balls.Number, Term]]:
        for part in t.args if t.op == "add" else [t]:
            if part.op != "mul" or len(part.args) != 2:
                raise TooLarge
            yield self.number(part.args[0]), part.args[1]

    @balls.precision(BITS)
    def is_sum_of_squares(self, t: Term) -> bool:
        """Whether `c1*<u1, v1> + c2*<u2, v2> + ...` is certainly never negative."""
        products = list(self._summands(t))
        if any(pair.op != "dot" for _, pair in products):
            return False
        vectors = (u for _, pair in products for v in pair.args for u in self._spanned(v))
        place = {u: k for k, u in enumerate(dict.fromkeys(vectors))}
        form = np.full((len(place), len(place)), fmpq(0))
        for c, pair in products:
            one, other = map(self._spanned, pair.args)
            block = np.ix_([place[u] for u in one], [place[u] for u in other])
            form[block] += np.outer([c * d for d in one.values()], list(other.values()))
        return matrices.is_semidefinite(form + form.T)


@lru_cache(maxsize=4)  # a step is checked when it is taken, and again in its certificate
def is_sum_of_squares(t: Term, equations: tuple[tuple[Term, ...], ...]) -> bool:
    return Equations(equations).is_sum_of_squares(t)
