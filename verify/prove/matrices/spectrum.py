"""Writes a claim in the eigenbasis of one symmetric matrix. Inner products, traces and logarithms
of determinants become sums over its eigenvalues."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.kernel import trusted
from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.prove.matrices.algebra import EXTREMES, Algebra, is_gram, letters, nodes, part
from verify.prove.numbers import shown
from verify.prove.pointwise.prover import Search
from verify.prove.pointwise.totals import Totals
from verify.prove.sampling import replaced
from verify.terms.build import Range, dot, eq, lam, log, ne, transpose
from verify.terms.properties import is_symmetric
from verify.terms.term import Term


class Eigenbasis:
    """Of `matrix`. `said` are the goal and the hypotheses that bear on it. The known orders
    are read at each eigenvector, and at its `images` under some matrices."""

    def __init__(
        self, algebra: Algebra, matrix: Term, said: Sequence[Term], images: Sequence[Term] = ()
    ) -> None:
        self.algebra, self.p, p = algebra, algebra.p, algebra.p
        basis, values, self.k = p.new("e", "fun vector"), p.new("λ", "fun real"), p.new("k", "int")
        self._symbols = {trusted.d: algebra.d, trusted.basis: basis}
        with suppress(Rejected):
            algebra.symmetric(matrix)
        if not any(f.says is is_symmetric(matrix) for f in p.known):  # then any basis will do
            matrix = matrix**0
        chosen = {**self._symbols, trusted.Q: matrix, trusted.f: values}
        row = p.choose(trusted.spectral, chosen, algebra.symmetric(matrix))
        unit, self._parseval, eigen = (part(p, row, k) for k in range(3))
        self.e, self.totals = basis(self.k), Totals(p, "sum", self.k, Range(1, algebra.d))
        p.know(unit)
        p.know(self._parseval)
        with self.totals.at_point():
            algebra.learn(p.at(unit, self.k))
            algebra.learn(p.at(eigen, self.k), first=True)
            if not images:
                self._functions(matrix, said)
            for image in images:
                self.totals.facts += algebra.at_unit_vector(image * self.e)
            self.totals.facts += algebra.at_unit_vector(self.e, *said)
            self.totals.facts += self._columns(said)
            for other in nodes(("var", "matrix_sqrt"), *said):
                if other.sort == "matrix" and letters(other) != {matrix}:
                    moved = (other * self.e, transpose(other) * self.e)
                    facts = (algebra.projected(w, self.e) for w in moved)
                    self.totals.facts += {fact.says: fact for fact in facts}.values()

    def _columns(self, said: Sequence[Term]) -> Iterator[Fact]:
        """For each trace of X'X: the column X e has a square, which a factor's norm may bound."""
        algebra = self.algebra
        for X in (t.args[0].args[1] for t in nodes(("trace",), *said) if is_gram(t.args[0])):
            yield algebra.expanded(self.p.square(X * self.e))
            for extreme in nodes(EXTREMES, *said) if X.op == "mul" else ():
                yield algebra.expanded(algebra.rayleigh(extreme, X.args[1] * self.e))

    def _eigenvalue(self, matrix: Term) -> tuple[Term, Fact]:
        value = self.algebra.multiplied_out(dot(self.e, matrix * self.e))
        return value, self.algebra.equal(eq(matrix * self.e, value * self.e))

    def _functions(self, matrix: Term, said: Sequence[Term]) -> None:
        """Learn the eigenvalues of the inverses and roots that share these eigenvectors."""
        algebra, p = self.algebra, self.p
        roots = [f for f in algebra.equations if f.says.op == "eq" and f.says.args[0] is matrix]
        algebra.equations = [f for f in algebra.equations if f not in roots]
        for t in nodes(("inv", "matrix_sqrt"), *said):
            if letters(t) == {matrix}:
                value, eigen = self._eigenvalue(t.args[0])
                need = ne(value, 0) if t.op == "inv" else value >= 0
                sign = p.know(self._at_point(need, t.args[0]))
                theorem = trusted.inverse if t.op == "inv" else trusted.square_root
                values = {trusted.Q: t.args[0], trusted.v: self.e, trusted.s: value}
                algebra.learn(algebra.row(theorem, 3, values, eigen, sign), first=True)
                self.totals.facts.append(sign)

    def _at_point(self, need: Term, matrix: Term) -> Fact:
        return shown(self.p, need, *self.algebra.at_unit_vector(self.e))

    def _summed(self, whole: Fact, term: Term) -> None:
        """`whole` says that `term` is a sum over the basis. Its summand is multiplied out."""
        p, totals = self.p, self.totals
        k, _, body = whole.says.args[1].args
        with totals.at_point():
            expansion = self.algebra.expansion(lam(k, body)(self.k))
            summed = p.step("monotone", by=[p.for_all(self.k, expansion)], data="sum")
        summand = expansion.says.args[1]
        totals.require_defined(totals.whole(summand))
        link = p.step("combine", eq(term, totals.whole(summand)), 1, 1, by=[whole, summed])
        totals.add(term, summand, p.line("in the eigenbasis", link))

    def add(self, t: Term) -> None:
        """An inner product or a trace."""
        if t.op == "dot":
            self._summed(self.p.at(self._parseval, *t.args), t)
        else:
            self._summed(
                self.algebra.row(trusted.in_a_basis, 0, {**self._symbols, trusted.Q: t.args[0]}), t
            )

    def determinant(self, t: Term) -> Fact:
        """It is the exponential of the sum of the logarithms of the eigenvalues."""
        p, totals = self.p, self.totals
        with totals.at_point():
            value, eigen = self._eigenvalue(t.args[0])
            always = [p.for_all(self.k, fact) for fact in (eigen, shown(p, value > 0))]
        values = {**self._symbols, trusted.Q: t.args[0], trusted.f: lam(self.k, value)}
        totals.add(totals.whole(log(value)), log(value))
        fact = self.algebra.row(trusted.in_a_basis, 1, values, *always)
        return p.line("the product of the eigenvalues", fact)


def by_spectrum(algebra: Algebra, goal: Term, matrix: Term, said: Sequence[Term]) -> Fact:
    p = algebra.p
    basis = Eigenbasis(algebra, matrix, [goal, *said])
    determinants = [basis.determinant(t) for t in nodes(("det",), goal)]
    products = nodes(("dot", "trace"), goal)
    vectors = (v for t in products for v in t.free if v.sort == "vector")
    weights = [t for v in sorted(set(vectors), key=str) for t in (dot(v, v), dot(v, matrix * v))]
    for t in products:
        basis.add(t)
    for t in weights if len(weights) == 2 else weights[::2]:
        with suppress(Rejected):
            basis.add(t)
    search = Search(basis.totals)
    if not determinants:
        return search.prove(goal)
    values = {fact.says.args[0]: fact.says.args[1] for fact in determinants}
    values |= {log(t): value.args[0] for t, value in values.items()}
    plain = replaced(goal, values)
    return p.line("closed-form inequality", shown(p, goal, search.prove(plain), *determinants))
