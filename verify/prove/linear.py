"""Finds the multipliers of a combination, by elimination. It only suggests them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any

from verify.kernel.ring import Ratio
from verify.terms.term import Term

Row = dict[Any, Ratio]
MOST_TRIES = 200


def _split(r: Ratio, unknown: Callable[[Term], bool]) -> Row:
    """`r` as a combination of monomials in the unknown atoms. The rest of it is left out.

    If the denominator holds an unknown too, it is a part of each monomial's key.
    """
    unknown_below = any(unknown(atom) for m in r.bottom for atom, _ in m)
    parts: dict[Any, dict[Any, Any]] = {}
    for m, c in r.top.items():
        key = frozenset(pair for pair in m if unknown(pair[0]))
        if key or unknown_below:
            parts.setdefault((key, unknown_below and frozenset(r.bottom.items())), {})[m - key] = c
    return {
        k: Ratio.of(top) if unknown_below else Ratio.of(top, r.bottom) for k, top in parts.items()
    }


def _subtract(row: Row, c: Ratio, other: Row) -> Row:
    zero = Ratio.number(0)
    merged = {**row, **{k: row.get(k, zero) - c * value for k, value in other.items()}}
    return {k: value for k, value in merged.items() if value.top}


def _solve(target: Row, columns: dict[int, Row]) -> dict[int, Ratio] | None:
    """Multipliers that give the target. A column that depends on earlier ones gets none."""
    # Gaussian elimination. A row's entry under the int k is the multiple of column k that it holds.
    basis: list[tuple[Any, Row]] = []

    def reduced(row: Row) -> Row:
        for pivot, other in basis:
            if pivot in row:
                row = _subtract(row, row[pivot] / other[pivot], other)
        return row

    for k, column in columns.items():
        row = reduced({**column, k: Ratio.number(1)})
        if pivots := [key for key in row if not isinstance(key, int)]:
            basis.append((pivots[0], row))
    rest = reduced(target)
    if not all(isinstance(key, int) for key in rest):
        return None
    return {k: c.scaled(-1) for k, c in rest.items()}


def multipliers(
    target: Ratio, columns: Sequence[Ratio], signed: Sequence[int], unknown: Callable[[Term], bool]
) -> Iterator[dict[int, Ratio]]:
    """Multiples of `columns` that cancel every unknown atom of `target`.

    The multipliers of the columns in `signed` must be nonnegative, which the caller checks. Later
    solutions leave some of those columns out.
    """
    rows = [_split(column, unknown) for column in columns]
    goal, order = _split(target, unknown), sorted(range(len(rows)), key=signed.__contains__)
    left_out = (out for size in range(len(signed) + 1) for out in combinations(signed, size))
    seen: set[frozenset[int]] = set()
    for out in islice(left_out, MOST_TRIES):
        found = _solve(goal, {k: rows[k] for k in order if k not in out})
        if found is None and not out:
            return
        if found is not None and frozenset(found) not in seen:
            seen.add(frozenset(found))
            yield found
