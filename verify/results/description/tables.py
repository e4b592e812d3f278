"""An instance that is a table of values: the terms of its sequences, and the rows of its maps."""

from collections.abc import Sequence
from functools import partial

from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.results.closed_forms import rounded
from verify.results.description.writer import WIDEST, Writer, cell_of, rank
from verify.results.tables import Checked
from verify.terms.build import (
    vec,
)
from verify.terms.term import Term, term, variable


def _listed_value(w: Writer, t: Term) -> Term:
    def entry(x: balls.Number) -> Term:
        exact = balls.rational(x)
        return (
            rounded(term(balls.rational(x.mid()) or 0)) if exact is None else w.short(term(exact))
        )

    cells = w.ev(t) if t.sort == "vector" else [w.ev(t)]
    if len(cells) > WIDEST:
        raise TooLarge
    entries = [entry(cell.values[0]) for cell in cells]
    return cell_of(vec(*entries) if entries[1:] else entries[0])


def _in_columns(
    w: Writer, symbol: Term, headings: list[Term], columns: Sequence[Sequence[Term]]
) -> None:
    try:
        cells = [list(map(partial(_listed_value, w), column)) for column in columns]
        width = max(2, WIDEST // max(len(cell.args) or 1 for column in cells for cell in column))
        if len(cells) > 3 * width:
            raise TooLarge
    except TooLarge:
        w.found.omitted.append(symbol)
        return
    for start in range(0, len(cells), width):
        table = [list(row) for row in zip(headings, *cells[start : start + width])]
        w.add(
            (headings[0], *table[0]) if headings[0].sort == "int" else (symbol, *table[0]),
            table,
        )


def describe_tables(w: Writer, checked: Checked) -> None:
    """The terms of each sequence, and the rows of each function, set and operator."""
    k = variable("k", "int")
    for a in sorted(w.ev.calls.sequences, key=rank):
        calls = sorted(w.ev.calls.of(a), key=lambda call: call.args[1].data)
        _in_columns(w, a, [k, a(k)], [(call.args[1], call) for call in calls])
    for f, listed in checked.distinct.items():
        _in_columns(w, f, checked.headings(f), listed)
