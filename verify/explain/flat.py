"""A table of values with a name for each entry, and its checks, as a script wants them."""

import re
from collections.abc import Iterator
from functools import cache

from verify.explain.concrete import Concrete
from verify.explain.python import Python
from verify.kernel.witness import Witness
from verify.numeric.instance import Instance
from verify.results.tables import Checked
from verify.terms import maps
from verify.terms.build import unnamed
from verify.terms.claim import Claim
from verify.terms.interpolation import ONE_ROW, OTHER_ROW
from verify.terms.term import Term, fresh, skeleton, term, variable

LONGEST_NAME = 24
_ROWS = {
    maps.FUNCTION: "each point, a subgradient there, and the value",
    maps.SET: "each point, a normal there, and 0. The set is the convex hull of the points",
}
_WHY = [
    "# Rows that meet these inequalities extend to a member of the stated class. For functions and",
    "# sets see Taylor, Hendrickx and Glineur (2017); for operators, Minty and Kirszbraun.",
]


class Flat:
    def __init__(self, claim: Claim, witness: Witness) -> None:
        self.checked, definitions = Checked(claim, witness), witness.instance.definitions
        self.names: dict[bytes, Term] = {}
        self._rewritten = cache(self._rewrite)
        taken = [x for x in definitions if x.op == "var"]
        for call in self.checked.calls.listed:
            spelt = re.sub(r"\W+", "_", str(call).replace("∂", "subgrad_")).strip("_")
            short = spelt if len(spelt) <= LONGEST_NAME else f"{spelt.split('_')[0]}_{len(taken)}"
            taken.append(fresh(variable(short, call.sort), *taken))
            self.names[skeleton(call)] = taken[-1]
        named = {self.names.get(skeleton(x), x): self(t) for x, t in definitions.items()}
        self.witness = Witness(Instance(witness.instance.family, definitions=named), {})
        self.relations = list(dict.fromkeys(map(self, self.checked.relations)))
        rows = sorted(self.checked.rows.items(), key=lambda pair: pair[0].name)
        self.rows = {
            f: dict.fromkeys(tuple(map(self, r)) for r in some) for f, some in rows if some
        }

    def __call__(self, t: Term) -> Term:
        return self._rewritten(self.checked.calls.written(t))

    def _rewrite(self, t: Term) -> Term:
        if t.op in ("named", "provided"):
            return self._rewritten(t.args[t.op == "provided"])
        if t.op == "pow" and t.args[1] is term(2) and (root := unnamed(t.args[0])).op == "sqrt":
            return self._rewritten(root.args[0])  # which stays rational
        plain = self.names.get(skeleton(t)) if t.op == "apply" else None
        return Term(t.op, tuple(map(self._rewritten, t.args)), t.data) if plain is None else plain

    @property
    def terms(self) -> list[Term]:
        """All whose symbols the checks need."""
        return [*self.relations, *(t for rows in self.rows.values() for row in rows for t in row)]

    def checks(self, python: Python) -> Iterator[str]:
        concrete, row_symbols = Concrete(self.witness), frozenset(ONE_ROW + OTHER_ROW)
        yield from ["", *_WHY] if self.rows else ()
        for f, rows in self.rows.items():
            name = python.name(variable(f"rows_of_{f.name}"))
            yield f"# {ascii(f.name)}: {_ROWS.get(f.sort, 'each point, a value there, and 0')}."
            yield from (f"{name} = [", *(f"    ({', '.join(map(python, r))})," for r in rows), "]")
            for p in (self(p) for other, p in self.checked.throughout if other is f):
                loops = [row for row in (ONE_ROW, OTHER_ROW) if not p.free.isdisjoint(row)]
                heads = (f"for {', '.join(map(python, row))} in {name}" for row in loops)
                yield f"assert all({python(concrete(p, row_symbols))} {' '.join(heads)})"
