"""Compares two positive definite matrices A and B by the eigenvalues of M = R B R, where R is the
inverse of the root of A. Then det B is det A det M, and forms of A and B are those of I and M."""

from verify.kernel import trusted
from verify.kernel.algebra import is_zero
from verify.kernel.checker import Fact
from verify.prove.context import Stuck
from verify.prove.inner_products import cauchy_schwarz
from verify.prove.matrices.algebra import Algebra, nodes
from verify.prove.matrices.spectrum import Eigenbasis
from verify.prove.numbers import shown, unseen
from verify.prove.pointwise.prover import Search
from verify.prove.sampling import replaced
from verify.terms.build import ONE, ZERO, det, dot, eigmin, eq, inv, log, sqrt, trace
from verify.terms.linear import identity
from verify.terms.term import Term


class Pencil:
    def __init__(self, algebra: Algebra, A: Term, B: Term) -> None:
        self.algebra, self.p, self.A, self.B = algebra, algebra.p, A, B
        self.root, self.R = sqrt(A), inv(sqrt(A))
        self.M = self.R * (B * self.R)
        for matrix in (A, B):
            algebra.positive_determinant(matrix)
        algebra.define(self.M)

    def _product(self, left: Term, right: Term) -> Fact:
        values = {trusted.d: self.algebra.d, trusted.Q: left, trusted.R: right}
        return self.p.instance(trusted.determinant.id, values)

    def determinants(self) -> Fact:
        p, S = self.p, self.root
        with unseen(p):
            pairs = (self.A, S * S), (self.B, S * (self.M * S))
            steps = [p.inside(det, self.algebra.equal(eq(*pair))) for pair in pairs]
        steps += [self._product(*pair) for pair in ((S, S), (S, self.M * S), (self.M, S))]
        goal = eq(det(self.B), det(self.A) * det(self.M))
        return p.line("determinants multiply", shown(p, goal, *steps))

    def restated(self, t: Term) -> Fact:
        """An inner product or a trace, as one of M or of the identity."""
        p, algebra, A = self.p, self.algebra, self.A
        if t.op == "dot":
            (y,) = [self.root * x for x in t.free if x.sort == "vector"][:1] or [t.args[0]]
            for value in (dot(y, y), dot(y, self.M * y)):
                if is_zero(algebra.multiplied_out(t - value)):
                    return p.line("change the basis", algebra.equal(eq(t, value)))
        elif is_zero(algebra.multiplied_out(t - trace(inv(A) * self.B))):
            unit = algebra.equal(eq(identity(algebra.d), A * self.R * self.R))
            with unseen(p):
                put = p.inside(lambda X: trace(inv(A) * X * self.B), unit)
            (before, after), cancels = (
                put.says.args,
                algebra.row(trusted.inverse, 1, {trusted.Q: A}),
            )
            last = p.step("multiply_out", eq(after, trace(self.M)), algebra.d, by=[cancels])
            steps = [algebra.equal(eq(t, before)), put, last]
            return p.line(
                "change the basis", p.step("combine", eq(t, trace(self.M)), 1, 1, 1, by=steps)
            )
        raise Stuck("the eigenvalues of one matrix relative to the other do not give", t)

    def definite(self) -> Fact:
        """0 < eigmin(M). R v is not 0 for a unit vector v, as its product with the root's is 1."""
        p, algebra = self.p, self.algebra
        with algebra.scope(), unseen(p):
            v, _, value = algebra.attained(eigmin(self.M))
            w = self.R * v
            steps = [
                value,
                algebra.rayleigh(eigmin(self.B), w),
                cauchy_schwarz(p, w, self.root * v),
            ]
            steps += [algebra.equal(eq(dot(w, self.root * v), 1)), p.axiom("inner_square", v=w)]
            steps.append(algebra.equal(eq(value.says.args[1], dot(w, self.B * w))))
            return shown(p, eigmin(self.M) > 0, *steps)


def by_congruence(algebra: Algebra, goal: Term, A: Term, B: Term) -> Fact:
    p, pencil = algebra.p, Pencil(algebra, A, B)
    links = [pencil.determinants(), *map(pencil.restated, nodes(("dot", "trace"), goal))]
    p.know(pencil.definite())
    basis = Eigenbasis(algebra, pencil.M, [], images=[pencil.R])
    whole = basis.determinant(det(pencil.M))
    for link in links[1:]:
        basis.add(link.says.args[1])
    logs, values = whole.says.args[1].args[0], {f.says.args[0]: f.says.args[1] for f in links[1:]}
    values |= {det(A): ONE, log(det(A)): ZERO, det(B): whole.says.args[1], log(det(B)): logs}
    fact = Search(basis.totals).prove(replaced(goal, values))  # if a factor of det A cancels
    return p.line("closed-form inequality", shown(p, goal, fact, whole, *links))
