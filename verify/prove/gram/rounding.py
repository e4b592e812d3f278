"""Exact multipliers near those of a solution. The kernel has the last word on each."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq

from verify.kernel.ring import rational
from verify.numeric import balls, matrices
from verify.numeric.arrays import Array
from verify.prove.gram.model import Inequality
from verify.prove.gram.sampled import Reduced
from verify.prove.gram.worst import LARGE, Solution
from verify.prove.semidefinite.exact import exact_rows, repaired, simple
from verify.prove.semidefinite.solver import Iterate
from verify.terms.term import Term, term

SMALL = 150  # inequalities, up to which it pays to solve again for a shorter proof
MOST_EXACT = 250_000  # entries of all matrices, for a proof that has no slack
ROUNDED = 400  # bits: a longer coefficient stands for an irrational one


@dataclass(frozen=True)
class Proposal:
    """`factor*bound - left` should be these multiples of inequalities, plus a sum of squares."""

    reduced: Reduced
    factor: Fraction
    multipliers: dict[Inequality, Term]

    @staticmethod
    def of(reduced: Reduced, point: Array) -> "Proposal":
        factor, *others = map(rational, reduced.unscaled(point[1:]))
        return Proposal(
            reduced, factor, {row: term(c) for row, c in zip(reduced.rows, others) if c}
        )


def _largest_first(point: Array) -> list[int]:
    return sorted((k for k in range(2, len(point)) if point[k]), key=lambda k: -abs(point[k]))


def _with_slack(solution: Solution) -> Iterator[Proposal]:
    """An iterate lies strictly inside the cone, so it stays there if rounding moves it little."""
    reduced = solution.reduced
    rational_only = [all(x.height_bits() < ROUNDED for x in e) for e in reduced.equations.T]
    for it in solution.iterates[::-1]:
        decimals = (balls.exact(Fraction(f"{x:.15e}")) for x in it.multipliers)
        point = np.array([fmpq(1), *decimals], object)
        found = repaired(reduced.equations[:, rational_only], point, _largest_first(point))
        if found is not None and (found @ reduced.signs[:, -1:] >= 0).all():
            rough = found.astype(float)
            least = np.linalg.eigvalsh(np.tensordot(rough, reduced.program.matrices, 1))[:1]
            if (least > 0).all() and (rough[reduced.signed] >= 0).all():
                yield Proposal.of(reduced, found)


def with_slack(solution: Solution) -> Iterator[Proposal]:
    """Proposals whose factors are a little above the worst ratio."""
    small = len(solution.reduced.rows) <= SMALL and solution.reduced.program.matrices.size < LARGE
    for sparse in (small, not small):
        yield from _with_slack(solution.shortest if sparse else solution)


def ranges(solution: Solution, precisely: bool = True) -> Iterator[tuple[Iterate, Array]]:
    """Guesses at the span of the worst cases: from floats, and then from many more digits."""
    if solution.iterates and solution.reduced.program.matrices.size <= MOST_EXACT:
        last = solution.iterates[-1]
        for error in (1e-10, 1e-8, 1e-6):
            if (found := exact_rows(last.gram, error)) is not None:
                yield last, found
        if precisely and (it := solution.precise):
            for error in (it.error**0.8, it.error**0.42):
                if (found := exact_rows(it.gram, error)) is not None:
                    yield it, found


def _holds(reduced: Reduced, point: Array) -> bool:
    if not (point @ reduced.signs >= 0).all():
        return False
    return matrices.is_semidefinite(np.tensordot(point, reduced.exact_matrices, 1))


def without_slack(solution: Solution) -> Proposal | None:
    """One whose factor is the worst ratio itself, if that and the data are rational.

    The sum of squares then vanishes on every worst case. Those are linear equations on the
    multipliers, and the others of them are rounded within these.
    """
    if not solution.reduced.sampled.sample.is_exact:
        return None
    for each in (solution.shortest, solution.sparser, solution):
        reduced = each.reduced
        for it, span in ranges(each, precisely=each is not solution):
            vanishing = (reduced.exact_matrices @ span.T).reshape(len(reduced.forms), -1)
            idle = it.signs.astype(float) < np.maximum(it.slacks.astype(float), it.error**0.6)
            equations = np.hstack([reduced.equations, vanishing + fmpq(0), reduced.signs[:, idle]])
            for denominator in (12, 10**3, 10**8):
                point = np.array([fmpq(1), *simple(it.multipliers, denominator)], object)
                order = sorted(
                    range(2, len(point)), key=lambda k: -abs(float(it.multipliers[k - 1]))
                )
                if (found := repaired(equations, point, [1, *order])) is None:
                    break
                if abs(float(found[1]) - it.value) < 1e-6 and _holds(reduced, found):
                    return Proposal.of(reduced, found)
    return None
