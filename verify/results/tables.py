"""What the kernel checked of a table of values, for a reader and for a script."""

from functools import cached_property

from verify.kernel.instances.interpolation import Extension
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.terms import maps
from verify.terms.build import named
from verify.terms.claim import Claim
from verify.terms.interpolation import ONE_ROW
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term, variable


class Checked(Extension):
    """`relations` are true of the table, and `throughout` of all rows of a function or a set."""

    @balls.precision(PRECISIONS[0])
    def __init__(self, claim: Claim, witness: Witness) -> None:
        super().__init__(witness.evaluator())
        self.relations, self.throughout = list[Term](), list[tuple[Term, Term]]()
        self.meets(claim.assumptions)

    def sure(self, p: Term) -> None:
        self.relations += [p] * bool(p.free)

    def takes(self, p: Term) -> bool:
        taken = super().takes(p)
        self.relations += [p] * (taken and p.op in RELATIONS and bool(p.free))
        return taken

    def between_rows(self, f: Term, p: Term) -> None:
        self.throughout.append((f, p))

    @cached_property
    def distinct(self) -> dict[Term, list[tuple[Term, Term, Term]]]:
        """The rows of each function, set and operator, without those that repeat another."""

        def numbers(row: tuple[Term, ...]) -> str:
            cells = (self.ev(t) if t.sort == "vector" else [self.ev(t)] for t in row)
            return str([[x.values[0] for x in cell] for cell in cells])

        with balls.precision(PRECISIONS[0]):
            found = {f: {numbers(row): row for row in rows[::-1]} for f, rows in self.rows.items()}
        return {f: [*found[f].values()][::-1] for f in sorted(found, key=str) if found[f]}

    def headings(self, f: Term) -> list[Term]:
        """For a row's point and slope, and its value if f is a function."""
        x, name = variable("x", "vector"), variable(f.name)
        if f.sort == maps.SET:
            return [named(r"#1 \in #2", x, x, name), named(r"\text{a normal there}", x)]
        if f.sort != maps.FUNCTION:
            return [x, named("#1(#2)" if f.sort == maps.OPERATOR else r"\in #1(#2)", x, name, x)]
        slope = r"\nabla #1(#2)" if self.said[f]["gradient"] else r"\in\partial #1(#2)"
        return [x, named(slope, ONE_ROW[1], name, x), f(x)]
