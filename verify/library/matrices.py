"""Symmetric matrices, and those that are positive semidefinite by construction."""

from collections.abc import Callable, Sequence

from verify.numeric.instance import Instance
from verify.terms.build import ONE, ZERO, rows, transpose, vec
from verify.terms.classes import psd
from verify.terms.properties import is_symmetric
from verify.terms.term import Term

Entry = Callable[[str], Term]  # makes a number, given a label for it


def symmetric_entries(size: int, entry: Entry) -> Term:
    places = range(1, size + 1)
    upper = {(i, j): entry(f"{i}{j}") for i in places for j in places if i <= j}
    return rows(*(vec(*(upper[min(i, j), max(i, j)] for j in places)) for i in places))


def gram(pivots: Sequence[Term], entry: Entry) -> Term:
    """L D L', which for nonnegative pivots is any positive semidefinite matrix."""
    places = range(1, len(pivots) + 1)
    lower = [
        [entry(f"{i}{j}") if j < i else ONE if j == i else ZERO for j in places] for i in places
    ]
    scaled = [[x if x is ZERO else x * d for x, d in zip(row, pivots)] for row in lower]
    return rows(*(vec(*row) for row in scaled)) * transpose(rows(*(vec(*row) for row in lower)))


def symmetric_matrix(instance: Instance, matrix: Term, dimension: int) -> None:
    instance.define(matrix, symmetric_entries(dimension, lambda k: instance.real(f"{matrix}_{k}")))
    instance.builds_in(is_symmetric(matrix))


def psd_matrix(instance: Instance, matrix: Term, dimension: int) -> None:
    pivots = [instance.nonnegative(f"{matrix}_pivot{k}") for k in range(1, dimension + 1)]
    instance.define(matrix, gram(pivots, lambda k: instance.real(f"{matrix}_{k}")))
    instance.builds_in(psd(matrix))
