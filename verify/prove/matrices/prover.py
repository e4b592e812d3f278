"""The prover for claims about matrices."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from verify.kernel import trusted
from verify.kernel.algebra import is_zero
from verify.kernel.certificate import claim_goals
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.matrices.algebra import EXTREMES, Algebra, is_gram, letters, nodes
from verify.prove.matrices.congruence import by_congruence
from verify.prove.matrices.forms import by_bounds, by_squares
from verify.prove.matrices.potential import Potential, updates_among
from verify.prove.matrices.spectrum import by_spectrum
from verify.prove.numbers import BUDGET, MOST_WORK, shown
from verify.prove.pointwise.prover import QUICK, relations
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.prove.sampling import Samples, Variables, replaced
from verify.terms.build import inv
from verify.terms.claim import Claim
from verify.terms.defined import conditions
from verify.terms.forms import meant
from verify.terms.linear import identity
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term, substitute, variable

DEEPEST = 4  # side conditions within side conditions


def _products(goal: Term) -> list[Term]:
    """The inner products and traces that are not within a matrix whose eigenvalue is taken."""
    outside = replaced(goal, {t: variable("eigenvalue ") for t in nodes(EXTREMES, goal)})
    return nodes(("dot", "trace"), outside)


def _to_attain(goal: Term) -> list[Term]:
    """The extreme eigenvalues for which a bound on each quadratic form would not be enough."""
    names, found = Variables(), []
    spare = names.plain(gap(goal))
    samples = Samples([spare], [x > 0 for x in spare.free])
    for extreme in nodes(EXTREMES, goal):
        x = names.plain(extreme)
        outward = samples.values(substitute(spare, {x: 2 * x})) - samples.values(spare)
        if (np.sign(outward) == (-1 if extreme.op == "eigmax" else 1)).any():
            found.append(extreme)
    return found if found or _products(goal) else nodes(EXTREMES, goal)


class MatrixSearch:
    def __init__(self, p: Proof) -> None:
        self.p, self._open = p, list[Term]()
        self.algebra = Algebra(p, self.prove)
        self.algebra.learn_hypotheses()

    def prove(self, goal: Term) -> Fact:
        if goal in self._open or len(self._open) > DEEPEST:
            raise Stuck("cannot show", goal)
        self._open.append(goal)
        try:
            self.algebra.require_defined(goal)
            with self.algebra.scope():
                return self._prove(goal)
        finally:
            self._open.pop()

    def _prove(self, goal: Term) -> Fact:
        """Extreme eigenvalues become quadratic forms, and all products are multiplied out."""
        p, algebra = self.p, self.algebra
        attained = [algebra.attained(extreme) for extreme in _to_attain(goal)]
        steps = [algebra.expanded(value) for *_, value in attained]
        steps += self._updated_determinants(goal)
        products = (t for t in _products(goal) if algebra.multiplied_out(t) is not t)
        steps += [p.line("multiply out", algebra.expansion(t)) for t in products]
        p.hide(*(step for step in steps if is_zero(gap(step.says))))
        values = {step.says.args[0]: step.says.args[1] for step in steps}
        plain = replaced(goal, values)
        for need in (need for need in conditions(goal, simple=True) if need.op in RELATIONS):
            if (new := replaced(need, values)) is not need:
                p.hide(p.know(self._restated(new, p.prove(need), steps)))
        seeds = [v for t in nodes(("dot",), goal) for v in t.args]
        for v, _, value in attained:
            if is_gram(square := value.says.args[0].args[0]):
                seeds.append(square.args[1] * v)
        if any(is_gram(t.args[0]) for t in nodes(("trace",), goal)):
            kept = steps[: len(attained)]
            columns = replaced(goal, {f.says.args[0]: f.says.args[1] for f in kept})
            squares = [t.args[0] for t in nodes(EXTREMES, goal) if is_gram(t.args[0])]
            for matrix in [*squares[: len(attained)], identity(algebra.d)]:
                with suppress(Rejected), algebra.scope():
                    return self._restated(goal, by_spectrum(algebra, columns, matrix, []), kept)
        failures = []
        for attempt in self._attempts(plain, attained, seeds):
            try:
                with algebra.scope():
                    fact = attempt()
                return self._restated(goal, fact, steps)
            except Rejected as error:
                failures.append(error)
        raise failures[min(2, len(failures) - 1) if len(letters(goal)) == 1 else 1]

    def _restated(self, goal: Term, fact: Fact, steps: Sequence[Fact]) -> Fact:
        if not steps:
            return fact
        with suppress(Rejected):
            if goal.op != "ne":
                return self.p.show(goal, fact, *steps, why="that is")
        return self.p.line("that is", shown(self.p, goal, fact, *steps))

    def _updated_determinants(self, goal: Term) -> list[Fact]:
        facts = []
        for t in nodes(("det",), goal):
            if update := self.algebra.rank_one(t.args[0]):
                self.algebra.define(inv(update[trusted.Q]))
                fact = self.algebra.row(trusted.inverse, 4, update)
                facts.append(self.p.line("an update of rank one", fact))
        return facts

    def _attempts(
        self, goal: Term, attained: Sequence[tuple[Term, Fact, Fact]], seeds: Sequence[Term]
    ) -> Iterator[Callable[[], Fact]]:
        """The cheapest first."""
        p, algebra, units = self.p, self.algebra, [v for v, *_ in attained]
        orders = {fact.says.args[1] for fact in algebra.semidefinite()}
        said = [q for q in relations(p) if nodes(EXTREMES, q) and orders.isdisjoint(q.args)]

        def between_eigenvalues() -> Fact:
            links = [algebra.expanded(value) for *_, value in attained]
            also = [*said, *(link.says for link in links)]
            return by_bounds(algebra, goal, units, also, BUDGET, *links)

        def with_eigenvectors() -> Fact:
            for _, eigen, _ in attained:
                algebra.learn(eigen)
            links = [algebra.expansion(t) for t in nodes(("dot",), goal)]
            links += [algebra.expanded(value) for *_, value in attained]
            return by_bounds(algebra, goal, units, said, BUDGET, *links)

        yield partial(by_bounds, algebra, goal, units, said, QUICK)
        yield partial(by_squares, algebra, goal, seeds)
        inner = set().union(*map(letters, nodes(("inv", "matrix_sqrt", "det"), goal)))
        if len(every := letters(goal)) == 1 or nodes(("trace",), goal):
            for matrix in sorted(every, key=lambda x: (x not in inner, str(x))):
                yield partial(by_spectrum, algebra, goal, matrix, said)
        if len(compared := [t.args[0] for t in nodes(("det",), goal)]) == 2:
            for pair in (compared, compared[::-1]):
                yield partial(by_congruence, algebra, goal, *pair)
        yield partial(by_bounds, algebra, goal, units, said, BUDGET)
        if len(attained) > 1:
            yield between_eigenvalues
        if attained:
            yield with_eigenvectors


def _without_choices(p: Proof, goal: Term, fact: Fact) -> Fact:
    """The last step asks again that the goal is defined, which may rest on choices too."""
    shown = p.step("restate", goal, by=[fact])
    fact, *sides = map(p.without_choices, (fact, *shown.sides))
    with p.scope():
        p.proved = {side.says: side for side in sides}
        return p.step("restate", goal, by=[fact])


class Matrices(Prover):
    most_work = MOST_WORK

    def takes(self, claim: Claim) -> bool:
        return any(t.sort == "matrix" for t in meant(*claim_goals(claim).values()))

    def goals(self, claim: Claim, p: Proof) -> Goals:
        search = MatrixSearch(p)
        for name, goal in claim_goals(claim).items():
            sums = [t for t in nodes(("sum",), goal) if t.sort == "real"]
            if sums and (updates := next(updates_among(p.known), None)):
                fact = Potential(search.algebra, search.prove, updates, sums[0]).prove(goal)
            else:
                fact = search.prove(goal)
            yield name, _without_choices(p, goal, fact)
