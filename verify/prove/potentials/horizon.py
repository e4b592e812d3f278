"""Carries a statement about a method from its first index to its last."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.gram.given import Said
from verify.prove.induction.indices import (
    distance,
    is_ranged,
    moved_to,
    outermost,
    position,
    reindexed,
    squared_vector,
)
from verify.prove.parametric.prover import Question
from verify.prove.potentials.sums import facts_on_sums
from verify.terms.build import Range, all_of, dot, named
from verify.terms.chance import is_random
from verify.terms.forms import meant
from verify.terms.properties import finite
from verify.terms.term import Term, skeleton, substitute, subterms
from verify.terms.term import replace as replaced
from verify.terms.unrolling import unrolled

SQUARE = r"\|#1\|_2^2"


def with_plain_squares(potential: Term) -> Term:
    """A norm has a root in it, and algebra takes a sum of roots only if the sum is not empty."""
    inside = subterms(*(t for t in subterms(potential) if t.op == "sum"))
    vectors = ((t, v) for t in inside if (v := squared_vector(t)) is not None)
    return replaced(potential, {t: named(SQUARE, dot(v, v), v) for t, v in vectors})


@dataclass(frozen=True)
class Horizon:
    """A question about the index `n`, which is at least `low`. `k` is a new variable."""

    question: Question
    n: Term
    low: Term
    k: Term

    def knowing(self, *facts: Said) -> "Horizon":
        return replace(self, question=replace(self.question, facts=[*self.question.facts, *facts]))

    def about(self, goal: Term) -> "Horizon":
        return replace(self, question=replace(self.question, goal=goal))

    def _peeled(self, said: Sequence[Term]) -> Iterator[Said]:
        """Each sum, product or maximum in terms of one that is a term shorter, if that is there."""
        ranged = {
            skeleton(t): t for q in said for t in meant(q) if is_ranged(t) and t.free <= q.free
        }
        for whole in ranged.values():
            others = (t for t in ranged.values() if t.op == whole.op)
            if any(distance(position(t), position(whole)) == 1 for t in others):
                yield Said.of(
                    self._reindexed(self.question.p.step("peel", whole, data="last")),
                    "take out the last term",
                )

    def asking(self, goal: Term, *facts: Said, about: Sequence[Term] = ()) -> Question:
        """`about` are further terms that the question is to cover."""
        goal = unrolled(reindexed(goal))
        said = [goal, *about, *(s.says for s in facts)]
        sums = facts_on_sums(self.question.p, said)
        return replace(self.knowing(*facts, *self._peeled(said), *sums).question, goal=goal)

    def shown(self, statement: Term, what: str, *facts: Fact) -> Fact:
        """One inequality, perhaps joined by `with_means`. A failure is told as that of `what`."""
        p, given = self.question.p, self.question.given
        goal, *exist = statement.args if statement.op == "and" else [statement]
        try:
            said = [given.written(Said.of(self._reindexed(f), p.lines[f].why)) for f in facts]
            means = [unrolled(reindexed(q.args[0])) for q in exist]
            fact = replace(self.asking(goal, *said), means=means).shown_with_history()
        except Rejected as error:
            raise Stuck(f"{what} fails: {error}") from error
        fact = given.unroll(reindexed(statement), fact)
        return self._respelt(statement, p.line(what, fact))

    def _reindexed(self, fact: Fact) -> Fact:
        return self._respelt(reindexed(fact.says), fact)

    def _respelt(self, says: Term, fact: Fact) -> Fact:
        """With its indices written in another way."""
        p = self.question.p
        if says.op == "and":
            return p.step("conjoin", by=list(map(self._respelt, says.args, self._parts(fact))))
        if says.op != "holds":
            return p.restated(fact, says)
        with p.knowing(fact):
            return p.prove(says)

    def with_means(self, statement: Term) -> Term:
        """And that its means at `k` are finite, which only the induction can show."""
        means = (t for t in outermost(statement) if t.op == "E" and self.k in t.free)
        return all_of(statement, *map(finite, means))

    @contextmanager
    def at_any_index(self, first: Term, last: Term) -> Iterator[None]:
        """Within it, `k` is an index from which there is a step to take."""
        with self.question.p.scope():
            self.question.p.fix({self.k: Range(first, reindexed(last - 1))})
            yield

    def always(
        self, statement: Term, first: Term, last: Term, base: Fact, step: Callable[[Fact], Fact]
    ) -> Fact:
        """That a statement about `k` holds from first to last. `step` gets the one at `k`."""
        p = self.question.p
        with self.at_any_index(first, last):
            before = p.line("the induction hypothesis", p.step("assume", statement))
            return p.induction(self.k, base, before, step(before))

    def _parts(self, fact: Fact) -> list[Fact]:
        p = self.question.p
        return (
            [p.step("part", q, by=[fact]) for q in fact.says.args]
            if fact.says.op == "and"
            else [fact]
        )

    def by_induction(self, inequality: Term) -> Fact:
        """The inequality in `k` at `n`, where it carries itself."""
        p, k, statement = self.question.p, self.k, self.with_means(inequality)
        with self.at_any_index(self.low, self.n):  # the likelier to fail
            before = p.line("the induction hypothesis", p.step("assume", statement))
            after = self.shown(
                substitute(statement, {k: k + 1}), f"the step from {k} to {k} + 1", before
            )
        base = self.shown(substitute(statement, {k: self.low}), f"the case {k} = {self.low}")
        always = self.always(statement, self.low, self.n, base, lambda _: after)
        return self._parts(p.at(always, self.n))[0]

    def _at_start(self, exists: Term) -> Fact:
        """That a mean is finite, where the terms that it reads are not random."""
        p, given, (mean,) = self.question.p, self.question.given, exists.args
        with suppress(Rejected):
            return p.prove(exists)
        sure = (
            part.says.args for s in given.said for part in given.parts(s) if part.says.op == "eq"
        )
        value = replaced(reindexed(mean.args[2]), {a: b for a, b in sure if not is_random(b)})
        if is_random(value):
            raise Stuck("this mean may be infinite:", mean)
        with p.aside():
            return self._parts(self.shown(all_of(mean <= value, exists), "the first mean"))[1]

    def descent(self, potential: Term, first: Term, last: Term) -> list[Fact]:
        """That a potential, which is a term in `k`, is no greater at `last` than at `first`; and
        that its means are finite at both."""
        p, k, potential = self.question.p, self.k, with_plain_squares(potential)
        start, following = moved_to(potential, k, first), moved_to(potential, k, k + 1)
        statement = self.with_means(potential <= start)
        exist = statement.args[1:] if statement.op == "and" else ()

        def joined(*facts: Fact) -> Fact:
            return p.step("conjoin", by=facts) if exist else facts[0]

        def step(before: Fact) -> Fact:
            below, *known = (p.line("the induction hypothesis", f) for f in self._parts(before))
            goal = all_of(following <= potential, *(substitute(q, {k: k + 1}) for q in exist))
            what = f"the potential's step from {k} to {k} + 1"
            falls, *later = self._parts(self.shown(goal, what, *known))
            goal = substitute(potential <= start, {k: k + 1})
            return joined(p.step("combine", goal, 1, 1, by=[below, falls]), *later)

        early = [self._at_start(substitute(q, {k: first})) for q in exist]
        base = joined(p.step("combine", substitute(potential <= start, {k: first})), *early)
        fell, *late = self._parts(p.at(self.always(statement, first, last, base, step), last))
        means = (p.line("the mean is finite", fact) for fact in (*early, *late))
        return [p.line("the potential does not rise", self._reindexed(fell)), *means]

    def by_potential(self, potential: Term, first: Term, last: Term) -> Fact:
        p, goal = self.question.p, self.question.goal
        if p.holds(first <= last):
            return self.shown(goal, "the conclusion", *self.descent(potential, first, last))
        with p.suppose(first <= last):
            late = self.by_potential(potential, first, last)
        with p.suppose(last < first):
            p.know(p.prove(self.n <= self.low))
            early = self.shown(goal, f"the case {self.n} = {self.low}")
        return p.cases(first <= last, late, early)
