"""Evaluates terms on an instance whose vectors are given by a formula for their entries."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from verify.terms.build import ONE, all_of, provided
from verify.terms.entrywise import READERS, NotEntrywise, by_entries, entry
from verify.terms.term import Term, subterms, variable

if TYPE_CHECKING:
    from verify.numeric.evaluate import Evaluator, Scope


def sizes_of(meanings: Iterable[Term]) -> set[Term]:
    """Of those that are tabulated vectors, or diagonal matrices of such."""
    vectors = (t.args[0] if t.op == "diagonal" else t for t in meanings)
    return {t.args[1] for t in vectors if t.op == "tabulated"}


def written_by_entries(ev: Evaluator, t: Term, scope: Scope) -> Term | None:
    """`t` in numbers alone. None unless it is one of the `READERS`, and all its vectors and
    diagonal matrices are tabulated and of one dimension."""
    if t.op not in READERS or t.args[0].sort not in ("vector", "matrix"):
        return None
    sizes, i = set(ev.tabulated_sizes), variable(f"index {scope.depth}", "int")

    def leaf(u: Term, k: Term) -> Term:
        if u.op == "tabulated":
            sizes.add(u.args[1])
            return u.args[0](k)
        meaning = ev.definitions.get(u, u) if u.op == "var" else u
        if meaning is u or any(map(scope.rebinds, {u, *meaning.free})):
            raise NotEntrywise
        return inner(meaning, k)

    def inner(u: Term, k: Term) -> Term:
        for part in subterms(u):
            if part.op == "identity":
                sizes.add(part.args[0])
            if t.op == "entry" and part.op in ("inv", "matrix_sqrt"):  # it needs every entry
                raise NotEntrywise
        return entry(u, k, leaf)

    try:
        for arg in t.args:
            inner(arg, i)
    except NotEntrywise:
        return None
    if len(sizes) != 1 or i in t.free:
        return None
    (d,) = sizes
    found = by_entries(t, i, d, leaf)
    k = t.args[1] if t.op == "entry" else ONE
    return found if t.op == "eq" else provided(all_of(k >= 1, k <= d), found)
