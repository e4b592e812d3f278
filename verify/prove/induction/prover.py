"""The prover for claims about sums, products, recursions, series and integrals."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, permutations, product

from verify.kernel.algebra import normal
from verify.kernel.certificate import claim_goals
from verify.kernel.checker import Fact, gap, same
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.induction import lemmas
from verify.prove.induction.carry import apart_from_first, at_last, for_every_index
from verify.prove.induction.indices import (
    at,
    distance,
    in_positions,
    indexed,
    is_ranged,
    position,
    previous,
    tidy,
)
from verify.prove.induction.lemmas import Lemma
from verify.prove.induction.limits import Limit, by_partial_sums, limits_in
from verify.prove.induction.steps import SIDE, Spent, Steps
from verify.prove.inner_products import products_in
from verify.prove.numbers import compares_numbers
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.prove.sampling import solved_for
from verify.terms.build import eq
from verify.terms.claim import Claim
from verify.terms.sequences import sequences_in
from verify.terms.term import Term, substitute

LATER_STARTS = (1, 3)  # how many more first cases are taken by themselves, in each further round
ONLY = 800_000  # budget of the closed-form prover, where there is nothing to do induction on
MOST_COMBINATIONS = 24  # of bounds on the sums of one goal


class Search:
    """For one goal. `missing` is the first step that was found wanting."""

    def __init__(self, p: Steps, goal: Term, others: Sequence[Term]) -> None:
        self.p, self.goal, self.others = p, tidy(goal), others
        self.missing: Rejected | None = None

    def proof(self) -> Fact:
        p, goal = self.p, self.goal
        with suppress(Spent):
            if wholes := limits_in(goal):
                return self._first(self._by_limits(wholes))
            starts = list(self._starts())
            with suppress(Rejected):
                return p.direct(goal, budget=SIDE if starts else ONLY)
            lemmas.learn_signs(p, goal)
            for n, low in starts:
                with suppress(Rejected):
                    return self._from(n, low, 0, LATER_STARTS[: 1 if products_in(goal) else None])
        if not indexed(goal):
            raise Stuck("expanding, with the inequality of Cauchy and Schwarz, does not give", goal)
        raise self.missing or Stuck("the conditions at its own indices do not give", goal)

    def _starts(self) -> Iterator[tuple[Term, Term]]:
        """Each integer on which to do induction, with its least value."""
        p, parts = self.p, indexed(self.goal)
        for n in dict.fromkeys(x for t in parts for x in sorted(position(t).free, key=str)):
            for fact in list(p.known):
                low, high = fact.says.args if fact.says.op in ("le", "lt") else (n, None)
                if high is n and n.sort == low.sort == "int" and n not in low.free:
                    if fact.says.op == "lt":
                        p.know(
                            p.convert(
                                p.axiom("whole_step", fact, n=n - low), (low := tidy(low + 1)) <= n
                            )
                        )
                    yield n, low

    def _first(self, attempts: Iterable[Fact | None]) -> Fact:
        if (found := next(filter(None, attempts), None)) is None:
            raise self.missing or Stuck("no bound that was found gives", self.goal)
        return found

    def _from(self, n: Term, low: Term, skipped: int, later: Sequence[int]) -> Fact:
        """For n >= low, once `skipped` first cases are taken by themselves."""
        if not skipped:
            try:
                return self._first(self._attempts(n, low))
            except Rejected:
                if not later:
                    raise
                skipped, *later = later
        return apart_from_first(
            self.p, self.goal, n, low, lambda: self._from(n, tidy(low + 1), skipped - 1, later)
        )

    def _attempts(self, n: Term, low: Term) -> Iterator[Fact | None]:
        p, goal, k = self.p, self.goal, self.p.new(n.name, "int")
        forms = dict.fromkeys([substitute(goal, {n: k}), in_positions(goal, n, k)])
        for statement in forms:
            yield self._carried(k, [statement], n, low)
        if self.others:
            yield self._carried(k, [substitute(q, {n: k}) for q in (goal, *self.others)], n, low)
        yield from (self._with([lemma]) for lemma in lemmas.bounds_on_history(p, goal, n, low))
        yield from (self._with([lemma]) for lemma in lemmas.with_remainders(p, goal, n, low))
        ranged = [t for t in indexed(goal) if is_ranged(t) and t.sort == "real"]
        sums = [t for t in ranged if t.op == "sum"]
        for whole in (t for t in ranged if t.op != "prod"):
            for lemma in lemmas.summed_recursions(p, whole):
                yield self._with([lemma])
                others = (self._bounds(t, n, low) for t in sums if t is not whole)
                if weights := [found for each in others for found in islice(each, 1)]:
                    yield self._with([lemma, *weights])
        for whole in sums:  # a recursion may be needed only before the last term
            for lemma in islice(lemmas.summed_recursions(p, previous(whole)), 1):
                yield self._with([lemma], position(previous(whole)))
            yield from (
                self._with([lemma])
                for lemma in lemmas.along_running_sum(
                    p, whole, lemmas.side_of(gap(goal), whole) < 0
                )
            )
        for small, large in permutations(sums, 2):
            if lemmas.side_of(gap(goal), small) < 0 < lemmas.side_of(gap(goal), large):
                both = [substitute(q, {n: k}) for q in (goal, small <= large)]
                yield self._carried(k, both, n, low) if self._termwise(small, large) else None
        options = [list(self._bounds(t, n, low)) for t in sums]
        combinations = product(*filter(None, options)) if any(options) else ()
        yield from map(self._with, islice(combinations, MOST_COMBINATIONS))
        if not any(options):
            yield from (self._with([lemma]) for lemma in lemmas.shifted_bounds(p, goal, n, low))
        for whole in (t for t in ranged if t.op == "prod"):
            yield from (self._with([lemma]) for lemma in lemmas.product_values(p, whole))

    def _by_limits(self, wholes: Sequence[Term]) -> Iterator[Fact | None]:
        p, goal = self.p, self.goal
        try:
            limits = [Limit(p, whole, goal) for whole in wholes]
            for limit in limits:
                p.know(limit.converges())
            options = [x.bounds(lemmas.side_of(gap(goal), x.whole) < 0) for x in limits]
            yield from map(self._with, islice(product(*options), MOST_COMBINATIONS))
        except Stuck as error:
            self.missing = error
        if len(wholes) == 1 and wholes[0].op == "series":
            for side, bound in solved_for(p, goal, wholes[0]):
                if side > 0:
                    fact = by_partial_sums(p, wholes[0], bound, self._anew)
                    yield p.direct(goal, fact)

    def _anew(self, goal: Term) -> Fact:
        return self.p.restated(Search(self.p, goal, []).proof(), goal)

    def _termwise(self, small: Term, large: Term) -> bool:
        """Whether one sum is below the other, term by term."""
        p, i = self.p, self.p.new("i", "int")
        with suppress(Rejected), p.scope():
            p.fix({i: small.args[1]})
            a, b = (at(t.args[2], t.args[0], i) for t in (small, large))
            return small.args[1] is large.args[1] and bool(p.direct(a <= b, budget=SIDE))
        return False

    def _bounds(self, whole: Term, n: Term, low: Term) -> Iterator[Lemma]:
        first, last = whole.args[1].args
        start = at(last, n, low)
        start = start if 0 < (distance(first, start) or 0) < 12 else first
        return lemmas.bounds_on_sum(self.p, whole, lemmas.side_of(gap(self.goal), whole) < 0, start)

    def _carried(self, k: Term, statements: Sequence[Term], n: Term, low: Term) -> Fact | None:
        try:
            always = for_every_index(self.p, k, statements, low, n)
            return at_last(self.p, self.p.know(always), n, f"by induction on {n}")[0]
        except Rejected as error:
            self.missing = self.missing or error
        return None

    def _with(self, chosen: Sequence[Lemma], floor: Term | None = None) -> Fact | None:
        """The goal from these lemmas, which are shown only if they would give it."""
        p = self.p
        with suppress(Rejected):
            says = [q for lemma in chosen for q in lemma.says]
            self._concluded([p.step("assume", q) for q in says], floor)
            return self._concluded([fact for lemma in chosen for fact in lemma.show()], floor)
        return None

    def _concluded(self, facts: Sequence[Fact], floor: Term | None) -> Fact:
        """Sums that differ only by constant factors are matched by their normal forms."""
        p, parts = self.p, indexed(self.goal, *(tidy(fact.says) for fact in facts))
        sums = [t for t in parts if t.op == "sum"]
        split = [eq(t, normal(t)) for t in sums if not same(t, tidy(normal(t)))] if sums[1:] else []
        with suppress(Rejected):
            if split:
                return p.direct(self.goal, *facts, floor=floor)
        links = (p.line("linearity", p.step("combine", q)) for q in split)
        return p.direct(self.goal, *facts, *links, floor=floor)


class Induction(Prover):
    def takes(self, claim: Claim) -> bool:
        goals = list(claim_goals(claim).values())
        sequences = sequences_in(*goals, *claim.assumptions)
        plain = all(x.sort in ("int", "real", "vector") or x in sequences for x in claim.symbols)
        ranged = any(indexed(q) or limits_in(q) or products_in(q) for q in goals)
        return plain and ranged and all(map(compares_numbers, goals))

    def goals(self, claim: Claim, p: Proof) -> Goals:
        steps, goals = Steps(p), claim_goals(claim)
        for fact in list(steps.known):
            if compares_numbers(fact.says) and tidy(fact.says) is not fact.says:
                with suppress(Rejected):
                    steps.know(steps.tidied(fact))
        for name, goal in goals.items():
            others = [q for q in goals.values() if q is not goal and indexed(q)]
            yield name, steps.step("restate", goal, by=[Search(steps, goal, others).proof()])
