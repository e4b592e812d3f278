"""Sums along a sequence of updates of rank one, V(k) = V(k-1) + x(k) x(k)'.

With w = <x(k), inv(V(k-1)) x(k)>, each update multiplies the determinant by 1 + w. So a summand
that is at most c log(1 + w) telescopes, and the trace bounds the last determinant.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from verify.kernel import trusted
from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.matrices.algebra import Algebra, nodes, part
from verify.prove.matrices.spectrum import Eigenbasis
from verify.prove.numbers import shown
from verify.prove.pointwise.totals import Totals
from verify.prove.sampling import Variables, replaced
from verify.terms.build import (
    ONE,
    Range,
    all_of,
    det,
    dot,
    eigmin,
    eq,
    inv,
    lam,
    log,
    outer,
    trace,
)
from verify.terms.linear import identity
from verify.terms.properties import is_symmetric
from verify.terms.sequences import offset, rule_in
from verify.terms.solving import bounds
from verify.terms.term import Term, substitute


@dataclass(frozen=True)
class Updates:
    """`rule` says, at the index k - `shift`, that V(k) = V(k-1) + outer(x(k), x(k))."""

    rule: Fact
    shift: int
    V: Term
    x: Term


def updates_among(facts: list[Fact]) -> Iterator[Updates]:
    for fact in facts:
        if (rule := rule_in(fact.says)) is None or rule.condition.op != "eq":
            continue
        after, value = rule.condition.args
        is_update = after.op == "apply" and value.op == "add" and value.args[-1].op == "outer"
        if is_update and (shift := offset(after.args[1], rule.k)) is not None:
            x = substitute(value.args[-1].args[0], {rule.k: rule.k - shift})
            yield Updates(fact, shift, after.args[0], lam(rule.k, x))


class Potential:
    """For the sum `whole`, whose term k meets the update that gives V(k + shift)."""

    def __init__(
        self, algebra: Algebra, prove: Callable[[Term], Fact], updates: Updates, whole: Term
    ) -> None:
        self.algebra, self.p, self._prove = algebra, algebra.p, prove
        self.updates, self.whole, self.V = updates, whole, updates.V
        first, last = whole.args[1].args
        self.start, self.end = normal(first + updates.shift - 1), normal(last + updates.shift)
        self.totals = Totals(self.p, "sum", self.p.new(whole.args[0].name, "int"), whole.args[1])
        k = self.totals.point
        self.before, self.after = (normal(k + updates.shift - back) for back in (1, 0))
        self.x = normal(updates.x(self.after))

    def _update(self, before: Term, after: Term) -> Fact:
        x, p = normal(self.updates.x(after)), self.p
        said = eq(self.V(after), self.V(before) + outer(x, x))
        return p.step("restate", said, by=[p.at(self.updates.rule, after - self.updates.shift)])

    def _is_definite(self, j: Term) -> Fact:
        facts = self.algebra.symmetric(self.V(j)), self._prove(eigmin(self.V(j)) > 0)
        return self.p.without_choices(self.p.step("conjoin", by=facts))

    def _always_definite(self) -> Fact:
        p, algebra, j = self.p, self.algebra, self.p.new("j", "int")
        base = self._is_definite(self.start)
        with algebra.scope():
            p.fix({j: Range(self.start, self.end - 1)})
            with p.suppose(all_of(is_symmetric(self.V(j)), eigmin(self.V(j)) > 0)) as before:
                algebra.learn(part(p, before, 0))
                algebra.learn(self._update(j, j + 1))
                return p.induction(j, base, before, self._is_definite(j + 1))

    def _use(self, j: Term) -> None:
        """V(j) is positive definite."""
        self.algebra.learn(part(self.p, self.p.know(self.p.at(self._definite, j)), 0))
        self.algebra.positive_determinant(self.V(j))

    def _telescoped(self, f: Callable[[Term], Term], left: Term, c: Term, step: Fact) -> Fact:
        """`step` says at each k that a summand is at most c (f(V after) - f(V before)).
        `left` is the sum of those summands."""
        p, k, (first, last) = self.p, self.totals.point, self.totals.domain.args
        shift, hole = self.updates.shift, p.new("M", "matrix")

        def moved(i: Term, j: Term) -> Fact:  # two spellings of one index
            itself = self.algebra.equal(eq(self.V(j), self.V(j)))
            same = p.step("restate", eq(self.V(i), self.V(j)), by=[itself])
            return p.step("congruence", lam(hole, f(hole)), by=[same])

        j = p.new("j", "int")
        a = lam(j, f(self.V(j + shift)))
        pairs = [(k, self.after), (k - 1, self.before)]
        with self.totals.at_point():
            links = [moved(i + shift, spelt) for i, spelt in pairs]
            each = step.says.args[0] <= c * (a(k) - a(k - 1))
            summed = p.sum(k, p.step("combine", each, 1, -c, c, by=[step, *links]))
        ends = [moved(last + shift, self.end), moved(first - 1 + shift, self.start)]
        whole = p.step("telescope", a, k, first, last)
        goal = left <= c * (f(self.V(self.end)) - f(self.V(self.start)))
        fact = p.step("combine", goal, 1, c, c, -c, by=[summed, whole, *ends])
        return p.line("the sum telescopes", fact)

    def _step(self) -> tuple[Term, Fact]:
        """A number c, and that the summand is at most c times the rise of the log-determinant."""
        p, algebra, k = self.p, self.algebra, self.totals.point
        before, after = self.V(self.before), self.V(self.after)
        update, w = self._update(self.before, self.after), dot(self.x, inv(before) * self.x)
        summand = substitute(self.whole.args[2], {self.whole.args[0]: k})
        algebra.define(w)
        p.know(self._prove(w >= 0))
        if inv(after) in nodes(("inv",), summand):
            algebra.define(inv(update.says.args[1]))
            algebra.learn(p.inside(inv, update), first=True)
        forms = [
            p.know(algebra.expansion(t)) for t in dict.fromkeys([w, *nodes(("dot",), summand)])
        ]
        values = {trusted.Q: before, trusted.u: self.x, trusted.v: self.x}
        steps = [p.inside(det, update), algebra.row(trusted.inverse, 4, values)]
        grown = p.show(eq(det(after), det(before) * (1 + w)), *steps, why="an update of rank one")
        logs = shown(p, log(1 + w) <= log(det(after)) - log(det(before)), grown)
        at_one = replaced(summand, dict.fromkeys(nodes(("dot",), summand), ONE))
        for c in (ONE, normal(at_one) / log(2)):
            with suppress(Rejected):
                below = p.line(
                    "closed-form inequality", shown(p, summand <= c * log(1 + w), *forms)
                )
                p.know(shown(p, c >= 0))
                return c, p.show(summand <= c * logs.says.args[1], below, logs)
        raise Stuck("no multiple of log(1 + w) was shown to bound", summand)

    def _trace(self) -> Fact:
        """A bound on the last trace, if the hypotheses bound each x(k)."""
        p, algebra, k = self.p, self.algebra, self.totals.point
        names, square = Variables(), dot(self.x, self.x)
        with algebra.scope(), self.totals.at_point():
            algebra.learn(self._update(self.before, self.after))
            said = (names.plain(f.says) for f in self.totals.facts if f.says.op in ("le", "lt"))
            x = names.plain(square)
            ends = (
                end for q in said if x in q.free for s, end in bounds(q, x, lambda _: 1) if s > 0
            )
            if (
                most := next((e for e in map(names.restored, ends) if k not in e.free), None)
            ) is None:
                raise Stuck("no hypothesis bounds", square)
            rise = trace(self.V(self.after)) - trace(self.V(self.before))
            step = p.show(-most <= -rise, shown(p, square <= most), algebra.equal(eq(rise, square)))
        first, last = self.totals.domain.args
        total = self._telescoped(lambda M: -trace(M), -most * (last - first + 1), ONE, step)
        start = algebra.expansion(trace(self.V(self.start)))
        bound = start.says.args[1] + most * normal(last - first + 1)
        return p.show(trace(self.V(self.end)) <= bound, total, start, why="the trace grows")

    def prove(self, goal: Term) -> Fact:
        p, algebra, k = self.p, self.algebra, self.totals.point
        self._definite = self._always_definite()
        with algebra.scope():
            j = p.new("j", "int")
            p.fix({j: Range(self.start, self.end)})
            self._use(j)
            regular = p.for_all(j, p.without_choices(p.prove(det(self.V(j)) > 0)))
        p.know(regular)
        with algebra.scope(), self.totals.at_point():
            for j in (self.before, self.after):
                self._use(j)
            c, step = self._step()
            sign = p.for_all(k, p.without_choices(shown(p, step.says.args[0] >= 0)))
            step = p.without_choices(step)
        p.know(sign)
        for j in (self.start, self.end):
            self._use(j)
        rise = self._telescoped(lambda M: log(det(M)), self.whole, c, step)
        p.know(p.prove(self.whole >= 0))
        algebra.require_defined(goal)
        if nodes(("det",), goal):
            return p.line("closed-form inequality", shown(p, goal, rise))
        last, d, size = self.V(self.end), algebra.d, self._trace()
        mean = self._prove(log(det(last)) <= d * log(trace(last) / d))
        with algebra.scope():
            start = Eigenbasis(algebra, identity(d), []).determinant(det(self.V(self.start)))
        least = ratio(start.says.args[1].args[0]).term()
        start = p.show(eq(log(det(self.V(self.start))), least), p.inside(log, start))
        most = d * log(size.says.args[1] / d)
        end = shown(p, log(det(last)) <= most, mean, size)
        bound = p.show(self.whole <= c * (most - least), rise, end, start)
        return p.line("closed-form inequality", shown(p, goal, bound))
