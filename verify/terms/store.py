"""Terms as plain data: a table in which each row names earlier rows as its arguments."""

from fractions import Fraction
from typing import Any

from verify.terms.term import Term, post_order


class Table:
    """Rows are `[op, [arguments]]`, with the operator's data last where it has any."""

    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._index: dict[Term, int] = {}

    def add(self, root: Term) -> int:
        if root not in self._index:
            for t in post_order([root], lambda t: () if t in self._index else t.args):
                if t not in self._index:
                    self._index[t] = len(self.rows)
                    data = (
                        str(t.data) if t.op == "num" else list(t.data) if t.op == "var" else t.data
                    )
                    row = [t.op, [self._index[arg] for arg in t.args]]
                    self.rows.append(row if data is None else [*row, data])
        return self._index[root]


def read(rows: list[list[Any]]) -> list[Term]:
    terms: list[Term] = []
    for op, args, *rest in rows:
        data: Any = None
        if op == "num":
            data = Fraction(*map(int, rest[0].split("/")))
        elif op == "var":
            data = tuple(map(str, rest[0]))
        elif op in ("named", "holds", "every", "named_law"):
            data = rest[0]
        terms.append(Term(op, tuple(terms[i] for i in args), data))
    return terms
