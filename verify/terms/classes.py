"""Hypotheses that say what kind of thing a symbol is."""

from collections.abc import Sequence
from dataclasses import dataclass

from verify.terms.build import (
    ZERO,
    Every,
    Vectors,
    dot,
    eigmin,
    eq,
    forall,
    function,
    implies,
    norm,
    placeholders,
)
from verify.terms.claim import Hypothesis
from verify.terms.properties import is_symmetric
from verify.terms.sequences import recursive
from verify.terms.term import Like, Term, term


def symmetric(matrix: Term) -> Hypothesis:
    return Hypothesis((is_symmetric(matrix),))


def psd(matrix: Term) -> Hypothesis:
    """Symmetric and positive semidefinite. `psd(B - A)` says that A ⪯ B."""
    return Hypothesis((is_symmetric(matrix), eigmin(matrix) >= 0))


def positive_definite(matrix: Term) -> Hypothesis:
    return Hypothesis((is_symmetric(matrix), eigmin(matrix) > 0))


@dataclass(frozen=True, kw_only=True)
class Recurrence(Hypothesis):
    symbol: Term
    first: int
    initial: tuple[Term, ...]
    index: Term
    step: Term

    @property
    def meaning(self) -> Term:
        return recursive(self.first, self.initial, self.index, self.step)


def recursion(
    sequence: Term, initial: Sequence[Like], index: Term, step: Term, first: int = 0
) -> Recurrence:
    """The sequence takes the `initial` values from `first` on, and then is `step` at each `index`.

    Part 0 of the hypothesis is the rule, and the next parts are the initial values.
    """
    values = tuple(map(term, initial))
    rule = implies(index >= first + len(values), eq(sequence(index), step))
    starts = (eq(sequence(k), value) for k, value in enumerate(values, first))
    parts = forall(index, Every("int"), rule), *starts
    return Recurrence(parts, symbol=sequence, first=first, initial=values, index=index, step=step)


@dataclass(frozen=True, kw_only=True)
class Curvature(Hypothesis):
    """The function curves by at least `low` and at most `high` in every direction."""

    function: "Differentiable"
    low: Term
    high: Term | None = None


@dataclass(frozen=True)
class Differentiable:
    """A real function of a vector, with its gradient."""

    name: str

    @property
    def value(self) -> Term:
        return function(self.name)

    @property
    def grad(self) -> Term:
        return function(f"grad_{self.name}", "vector")

    def __call__(self, x: Term) -> Term:
        return self.value(x)

    def _curved(self, low: Term, high: Term | None, words: str) -> Curvature:
        x, y = placeholders(__name__, "x y", "vector")
        rise, square = self(y) - self(x) - dot(self.grad(x), y - x), norm(y - x) ** 2
        parts = [forall([x, y], Vectors, (ZERO if low is ZERO else low / 2 * square) <= rise)]
        if high is not None:
            parts += [forall([x, y], Vectors, rise <= high / 2 * square), high >= 0]
        return Curvature(tuple(parts), words, function=self, low=low, high=high)

    def convex(self) -> Curvature:
        """Part 0, at x and y: the function lies above its tangent at x."""
        return self._curved(ZERO, None, f"{self.name} is convex.")

    def strongly_convex(self, mu: Like) -> Curvature:
        """Part 0, at x and y: it lies above its tangent at x by mu/2 ‖y - x‖²."""
        return self._curved(term(mu), None, f"{self.name} is {mu}-strongly convex.")

    def smooth(self, L: Like) -> Curvature:
        """Parts 0 and 1, at x and y: it is within L/2 ‖y - x‖² of its tangent at x, below and
        above. That is so exactly when the gradient is L-Lipschitz."""
        return self._curved(-term(L), term(L), f"{self.name} is {L}-smooth.")
