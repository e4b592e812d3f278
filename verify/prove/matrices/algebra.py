"""What is known of the matrices in a proof, as equations by which their products multiply out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from verify.kernel import trusted
from verify.kernel.algebra import is_zero, ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.products import Products
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.numbers import shown
from verify.prove.pointwise.prover import dimension_in, parts
from verify.prove.proof import Proof
from verify.terms.build import ZERO, det, dot, eigmin, eq, inv, ne, sqrt, unnamed
from verify.terms.defined import conditions
from verify.terms.properties import is_symmetric
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term

EXTREMES = ("eigmin", "eigmax")


def nodes(ops: Sequence[str], *roots: Term) -> list[Term]:
    """The subterms with one of these operators, inner ones first."""
    found = [unnamed(t) for t in parts(*roots)]
    return [t for t in dict.fromkeys(reversed(found)) if t.op in ops]


def letters(t: Term) -> set[Term]:
    """The matrices that `t` is a function of."""
    return {u for u in nodes(("var", "apply", "sum"), t) if u.sort == "matrix"}


def is_gram(matrix: Term) -> bool:
    """Whether it is written as X'X, as in a spectral norm or Frobenius' norm."""
    return matrix.op == "mul" and matrix.args[0].op == "transpose"


def part(p: Proof, conjunction: Fact, k: int) -> Fact:
    return p.step("part", conjunction.says.args[k], by=[conjunction])


class Algebra:
    """`prove` is the prover itself. It is asked that a matrix is definite, for one."""

    def __init__(self, p: Proof, prove: Callable[[Term], Fact]) -> None:
        self.p, self._prove = p, prove
        while (d := dimension_in(p)) is None:
            p.hide(p.know(p.choose(trusted.dimension, {trusted.d: p.new("d", "int")})))
        self.d = d
        self.equations: list[Fact] = []
        self._understood: set[Term] = set()
        self._rayleigh: dict[Term, Fact] = {}

    def learn_hypotheses(self) -> None:
        for fact in sorted(self.p.known, key=lambda fact: fact.says.op == "eq"):
            said = fact.says
            if is_symmetric.read(said) or (
                said.op == "eq" and said.args[0].sort in ("vector", "matrix")
            ):
                with suppress(Rejected):
                    self.learn(fact)

    @contextmanager
    def scope(self) -> Iterator[None]:
        saved = list(self.equations), set(self._understood), dict(self._rayleigh)
        try:
            with self.p.scope():
                yield
        finally:
            self.equations, self._understood, self._rayleigh = saved

    def learn(self, equation: Fact, first: bool = False) -> None:
        """Rewrite by it from now on, unless the rewriting would fail or never end."""
        self.define(equation.says)
        rules = [equation, *self.equations] if first else [*self.equations, equation]
        with suppress(Rejected, RecursionError):
            Products(self.d, [fact.says for fact in rules]).shows(equation.says)
            self.equations = rules

    def multiplied_out(self, t: Term) -> Term:
        try:
            return ratio(Products(self.d, [fact.says for fact in self.equations]).number(t)).term()
        except RecursionError:
            raise Stuck("the equations between matrices go round in a circle, in", t) from None

    def equal(self, goal: Term) -> Fact:
        """An equation, or that a matrix is symmetric."""
        self.define(goal)
        try:
            return self.p.step("multiply_out", goal, self.d, by=self.equations)
        except Rejected:
            raise Stuck("multiplying out does not show", goal) from None

    def expansion(self, t: Term) -> Fact:
        return self.equal(eq(t, self.multiplied_out(t)))

    def expanded(self, fact: Fact) -> Fact:
        """The same inequality, with its products multiplied out."""
        a, b = map(self.multiplied_out, fact.says.args)
        goal = Term(fact.says.op, (a, b))
        return self.p.step("combine", goal, 1, 1, by=[fact, self.equal(eq(gap(fact.says), b - a))])

    def row(self, theorem: trusted.Theorem, k: int, values: dict[Term, Term], *facts: Fact) -> Fact:
        """Fact number k of a theorem. If it is an implication, `facts` meet its condition."""
        p = self.p
        fact = part(p, p.instance(theorem.id, {trusted.d: self.d, **values}), k)
        if len(facts) > 1:
            facts = (p.step("conjoin", by=facts),)
        with p.knowing(*facts):
            return p.at(fact)

    def symmetric(self, matrix: Term) -> Fact:
        return self.p.know(self.equal(is_symmetric(matrix)))

    # Inverses and roots

    def define(self, t: Term) -> None:
        """Show that the inverses and roots of matrices in `t` exist, and learn what they are."""
        for u in nodes(("inv", "matrix_sqrt"), t):
            if u not in self._understood:
                self._understood.add(u)
                try:
                    (self._inverse if u.op == "inv" else self._root)(u.args[0])
                except Rejected:
                    self._understood.remove(u)
                    raise

    def require_defined(self, t: Term) -> None:
        """Also the roots, logarithms and quotients of numbers."""
        self.define(t)
        for need in conditions(t, simple=True):
            if need.op in RELATIONS:
                self.p.know(self.sign(need))

    def sign(self, need: Term) -> Fact:
        p = self.p
        with suppress(Rejected):
            return p.prove(need)
        for u in nodes(("det",), need):
            with suppress(Rejected):
                self.positive_determinant(u.args[0])
        with suppress(Rejected):
            return p.prove(need)
        if need.op == "ne":
            with suppress(Rejected):
                p.know(self._prove(need.args[0] > need.args[1]))
                return p.prove(need)
        return self._prove(need) if nodes(("dot", "trace", *EXTREMES), need) else shown(p, need)

    def positive_determinant(self, matrix: Term) -> None:
        p = self.p
        with suppress(Rejected):
            p.know(p.prove(det(matrix) > 0))
            return
        definite = self.sign(eigmin(matrix) > 0)
        with p.knowing(definite):
            fact = p.at(part(p, self._extremes(matrix), 6))
        p.know(definite)
        p.know(p.line("the matrix is positive definite", fact))

    def _inverse(self, matrix: Term) -> None:
        p, values = self.p, {trusted.Q: matrix}
        p.know(self.sign(ne(det(matrix), 0)))
        with suppress(Rejected):
            self.learn(self.row(trusted.inverse, 2, values, self.symmetric(matrix)))
        if update := self.rank_one(matrix):
            with suppress(Rejected):
                gain = 1 + dot(update[trusted.v], inv(update[trusted.Q]) * update[trusted.u])
                self.require_defined(1 / gain)
                fact = self.row(trusted.inverse, 5, update, p.prove(ne(gain, 0)))
                self.learn(p.line("Sherman and Morrison's formula", fact))
                return
        for k in (0, 1):
            self.learn(self.row(trusted.inverse, k, values))

    def rank_one(self, matrix: Term) -> dict[Term, Term] | None:
        """The parts of A + outer(u, v), under the names that the trusted table has for them."""
        if matrix.op == "add" and len(matrix.args) == 2 and matrix.args[1].op == "outer":
            parts = matrix.args[0], *matrix.args[1].args
            return dict(zip((trusted.Q, trusted.u, trusted.v), parts))
        return None

    def _root(self, matrix: Term) -> None:
        p, values = self.p, {trusted.Q: matrix}
        self.symmetric(matrix)
        p.know(self.sign(eigmin(matrix) >= 0))
        for k in (1, 0):
            self.learn(p.know(self.row(trusted.square_root, k, values)))
        p.know(self.row(trusted.square_root, 2, values))
        least = eigmin(sqrt(matrix))
        p.know(p.prove(least >= 0))
        with suppress(Rejected):
            p.know(p.prove(least > 0))

    # Extreme eigenvalues

    def _extremes(self, matrix: Term) -> Fact:
        p = self.p
        if matrix not in self._rayleigh:
            values = {
                trusted.Q: matrix,
                trusted.x: p.new(f"u{len(self._rayleigh) or ''}", "vector"),
                trusted.y: p.new(f"v{len(self._rayleigh) or ''}", "vector"),
            }
            before = set(p.lines)
            self._rayleigh[matrix] = p.choose(trusted.rayleigh, values, self.symmetric(matrix))
            p.hide(*p.lines.keys() - before)
        return self._rayleigh[matrix]

    def attained(self, extreme: Term) -> tuple[Term, Fact, Fact]:
        """A unit eigenvector v of this eigenvalue s, and that A v = s v and s = <v, A v>."""
        p, (matrix,), k = self.p, extreme.args, 2 + 2 * EXTREMES.index(extreme.op)
        eigen, unit = (part(p, self._extremes(matrix), j) for j in (k, k + 1))
        v = unit.says.args[0].args[0]
        self.learn(p.know(unit))
        scaled = p.inside(lambda w: dot(v, w), eigen)
        p.hide(scaled)
        value = p.step("combine", eq(extreme, dot(v, matrix * v)), -1, -extreme, by=[scaled, unit])
        return v, eigen, p.line(f"{v} is a unit eigenvector", value)

    def rayleigh(self, extreme: Term, v: Term) -> Fact:
        """The quadratic form at v, against an extreme eigenvalue."""
        row = part(self.p, self._extremes(extreme.args[0]), EXTREMES.index(extreme.op))
        return self.p.at(row, v)

    def semidefinite(self) -> list[Fact]:
        """The known facts 0 <= eigmin(M) and 0 < eigmin(M), the stronger one of each M."""
        found = [f for f in self.p.known if f.says.op in ("le", "lt") and f.says.args[0] is ZERO]
        found = sorted(found, key=lambda f: f.says.op == "lt")
        return list({f.says.args[1]: f for f in found if f.says.args[1].op == "eigmin"}.values())

    def nonnegative_form(self, order: Fact, v: Term) -> Fact:
        """0 <= <v, M v>, from 0 <= eigmin(M). For a unit vector it stays strict."""
        p, least = self.p, order.says.args[1]
        form, bound = dot(v, least.args[0] * v), self.rayleigh(least, v)
        self.define(form)
        if is_zero(self.multiplied_out(dot(v, v)) - 1):
            goal, steps = (
                Term(order.says.op, (ZERO, form)),
                [bound, order, self.equal(eq(dot(v, v), 1))],
            )
            fact = p.step("combine", goal, 1, 1, -least, by=steps)
        else:
            scaled = p.step("product", by=[order, p.axiom("inner_square", v=v)])
            fact = p.step("combine", form >= 0, 1, 1, by=[bound, scaled])
        return self.expanded(p.line("the matrix is positive semidefinite", fact))

    def at_unit_vector(self, v: Term, *said: Term) -> list[Fact]:
        """What the hypotheses, and the extreme eigenvalues in `said`, say of forms at v."""
        p, orders = self.p, self.semidefinite()
        facts = []
        for order in orders:
            with suppress(Rejected):
                facts.append(self.nonnegative_form(order, v))
        for extreme in nodes(EXTREMES, *said):
            with suppress(Rejected):
                facts.append(p.line("Rayleigh's bound", self.expanded(self.rayleigh(extreme, v))))
        return [fact for fact in facts if ratio(gap(fact.says)).constant is None]

    def projected(self, w: Term, v: Term) -> Fact:
        """<v, w>^2 <= <w, w>, for a unit vector v."""
        p, along = self.p, dot(v, w)
        steps = [p.axiom("inner_square", v=w - along * v), self.equal(eq(dot(v, v), 1))]
        fact = p.step("combine", along * along <= dot(w, w), 1, along**2, by=steps)
        return p.line("Cauchy and Schwarz", self.expanded(fact))
