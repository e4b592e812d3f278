"""Symmetric matrices, and those that are positive semidefinite or ordered by construction."""

from collections.abc import Callable, Sequence

from verify.numeric.instance import Instance
from verify.numeric.matrices import LARGEST
from verify.terms.build import ONE, ZERO, rows, total, trace, transpose, vec
from verify.terms.claim import Claim
from verify.terms.classes import psd
from verify.terms.properties import is_symmetric
from verify.terms.term import Term

Entry = Callable[[str], Term]  # makes a number, given a label for it


def _symmetric(size: int, entry: Entry) -> Term:
    places = range(1, size + 1)
    upper = {(i, j): entry(f"{i}{j}") for i in places for j in places if i <= j}
    return rows(*(vec(*(upper[min(i, j), max(i, j)] for j in places)) for i in places))


def _gram(pivots: Sequence[Term], entry: Entry) -> Term:
    """L D L', which for nonnegative pivots is any positive semidefinite matrix."""
    places = range(1, len(pivots) + 1)
    lower = [
        [entry(f"{i}{j}") if j < i else ONE if j == i else ZERO for j in places] for i in places
    ]
    scaled = [[x if x is ZERO else x * d for x, d in zip(row, pivots)] for row in lower]
    return rows(*(vec(*row) for row in scaled)) * transpose(rows(*(vec(*row) for row in lower)))


def symmetric_matrix(instance: Instance, matrix: Term, dimension: int) -> None:
    instance.define(matrix, _symmetric(dimension, lambda k: instance.real(f"{matrix}_{k}")))
    instance.builds_in(is_symmetric(matrix))


def psd_matrix(instance: Instance, matrix: Term, dimension: int) -> None:
    pivots = [instance.nonnegative(f"{matrix}_pivot{k}") for k in range(1, dimension + 1)]
    instance.define(matrix, _gram(pivots, lambda k: instance.real(f"{matrix}_{k}")))
    instance.builds_in(psd(matrix))


def _is_symmetric(t: Term) -> bool:
    """Whether `t` is plainly symmetric, as all matrix variables are."""
    inner = [arg for arg in t.args if arg.sort == "matrix"]
    linear = t.op in ("add", "neg", "pow") or (t.op in ("mul", "div") and len(inner) == 1)
    return t.op == "var" or (linear and all(map(_is_symmetric, inner)))


def ordered_matrices(instance: Instance, claim: Claim, dimension: int, new: Entry) -> list[Term]:
    """Say what each matrix of the claim is. One that is a summand of something positive
    semidefinite is solved for. Returns what the new numbers must meet."""
    needs: list[Term] = []
    if dimension > LARGEST:
        return needs

    def reaches(t: Term, x: Term) -> bool:
        meanings = (instance.definitions[y] for y in t.free if y in instance.definitions)
        return x in t.free or any(reaches(meaning, x) for meaning in meanings)

    orders = [p for p in claim.assumptions if p.op in ("le", "lt") and p.args[0] is ZERO]
    orders = [p for p in orders if p.args[1].op == "eigmin" and _is_symmetric(p.args[1].args[0])]
    for p in sorted(orders, key=lambda p: p.args[1].args[0].op == "var"):
        gap = p.args[1].args[0]
        parts = gap.args if gap.op == "add" else (gap,)
        for k in sorted(range(len(parts)), key=lambda k: parts[k].op == "neg"):
            negative, rest = parts[k].op == "neg", parts[:k] + parts[k + 1 :]
            x = parts[k].args[0] if negative else parts[k]
            if x.op == "var" and not instance.has(x) and not any(reaches(t, x) for t in rest):
                pivots = [new(f"{x}_pivot{i}") for i in range(1, dimension + 1)]
                needs += [d > 0 if p.op == "lt" else d >= 0 for d in pivots]
                gram = _gram(pivots, lambda label: new(f"{x}_{label}"))  # noqa: B023
                value = total([gram, *(-t for t in rest)])
                instance.define(x, -value if negative else value)
                if rest:  # which may be undefined, and then so is the hypothesis
                    instance.provisos.append(abs(trace(x)) > -1)
                instance.builds_in(p)
                break
    for x in claim.symbols:
        if x.sort == "matrix" and not instance.has(x):
            instance.define(x, _symmetric(dimension, lambda label: new(f"{x}_{label}")))  # noqa: B023
    for p in claim.assumptions:
        if p.op == "holds" and p.args and p is is_symmetric(p.args[0]) and _is_symmetric(p.args[0]):
            instance.builds_in(p)
    return needs
