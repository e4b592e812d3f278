"""The prover for a claim about a method at a free horizon."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verify.kernel.algebra import ratio
from verify.kernel.certificate import claim_goals
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck, Unsuited
from verify.prove.gram.nonlinear import is_better_squared
from verify.prove.induction.indices import is_ranged, moved_to, reindexed
from verify.prove.induction.steps import Spent
from verify.prove.parametric.instances import horizons_in, reads, shifts
from verify.prove.parametric.parameters import is_scalar
from verify.prove.parametric.prover import Question, as_typed
from verify.prove.potentials.averages import Summed, squared, summed
from verify.prove.potentials.candidates import Candidates, Plan
from verify.prove.potentials.horizon import Horizon
from verify.prove.potentials.invariants import recursions, with_invariants
from verify.prove.potentials.search import Search
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.terms.claim import Claim
from verify.terms.declared import is_about_vectors
from verify.terms.forms import meant
from verify.terms.sequences import rule_in
from verify.terms.term import Term, substitute, term
from verify.terms.unrolling import unrolled

Attempt = Callable[[], Fact]


def _horizon(question: Question, n: Term) -> Horizon:
    p = question.p
    low = term(int(question.parameters().values(n).min(initial=1000)))
    p.know(p.prove(low <= n))
    return with_invariants(Horizon(question, n, low, p.new("k" if n.name != "k" else "i", "int")))


def _with_hint(horizon: Horizon, hint: Term) -> Iterator[Attempt]:
    """It is taken up to the index at which it has most in common with the goal."""
    k, n, goal = horizon.k, horizon.n, horizon.question.goal
    wanted = {a for a in ratio(gap(goal)).atoms() if n in a.free}
    lasts = [n, n + 1, reindexed(n - 1)]
    last = max(lasts, key=lambda i: len(wanted.intersection(ratio(moved_to(hint, k, i)).atoms())))
    start = min((first for first, _ in recursions(horizon).values()), default=0)
    for first in map(term, (start, start + 1)):
        if all(i.op != "num" or i.data >= start for _, i in reads(moved_to(hint, k, first))):
            yield partial(horizon.by_potential, hint, first, last)


def _by_search(horizon: Horizon, plan: Plan) -> Fact:
    if (potential := Search(horizon, plan).potential()) is None:
        raise Stuck("no potential was found")
    return horizon.by_potential(potential, plan.first, plan.last)


def _squared(horizon: Horizon, goal: Term) -> Summed:
    left, bound = goal.args
    if goal.op != "le" or not is_better_squared(left, bound):
        return Summed(goal, lambda fact: fact)
    p = horizon.question.p
    return Summed(
        squared(left) <= squared(bound), lambda fact: p.axiom("unsquare", fact, x=left, y=bound)
    )


def _attempts(horizon: Horizon, hint: Term | None) -> Iterator[tuple[Summed, Attempt]]:
    """The hint; then the goal as its own induction hypothesis; then potentials that are sought."""
    goal, k = horizon.question.goal, horizon.k
    if hint is not None and any(t.op == "sup" for t in meant(hint)):
        yield from ((Summed(goal, lambda fact: fact), way) for way in _with_hint(horizon, hint))
    square = _squared(horizon, goal)
    forms = [square] if square.goal is not goal else list(summed(horizon, goal, hint))
    if hint is not None:
        yield from (
            (form, way) for form in forms for way in _with_hint(horizon.about(form.goal), hint)
        )
    if not any(is_ranged(t) and not is_scalar(t) for t in meant(goal)):
        yield square, partial(horizon.by_induction, substitute(square.goal, {horizon.n: k}))
    for width in range(3):
        for form in forms:
            own = horizon.about(form.goal)
            yield from ((form, partial(_by_search, own, p)) for p in Candidates(own).plans(width))


def _for_every_horizon(question: Question, potential: Term | None) -> Fact:
    failures = list[Rejected]()
    with suppress(Spent):
        if not horizons_in(question.goal):
            return question.shown()
        for n in horizons_in(question.goal):
            horizon = _horizon(question, n)
            hint = None if potential is None else potential(horizon.k)
            hint = None if hint is None else unrolled(hint, question.given.values)
            for form, attempt in _attempts(horizon, hint):
                try:
                    return form.back(question.p.restated(attempt(), form.goal))
                except (Rejected, ArithmeticError) as error:
                    failures.append(Stuck(str(error)))
    if potential is not None and failures:
        raise failures[0]
    raise Stuck("no potential was found; if you know one, give it as `potential`")


class EveryHorizon(Prover):
    def takes(self, claim: Claim) -> bool:
        goals = claim_goals(claim).values()
        are_bounds = all(goal.op in ("le", "lt") for goal in goals)
        rules = filter(None, map(rule_in, claim.assumptions))
        steps = ({d for a, d in shifts(rule) if a.sort == "fun vector"} for rule in rules)
        is_method = claim.potential is not None or any(len(step) > 1 for step in steps)
        return (
            are_bounds and is_method and is_about_vectors(*goals) and any(map(horizons_in, goals))
        )

    def goals(self, claim: Claim, p: Proof) -> Goals:
        question = Question.about(claim, p)
        for name, typed in claim_goals(claim).items():
            own = replace(question, goal=unrolled(typed, question.given.values))
            if not horizons_in(own.goal) and name == "conclusion":
                raise Unsuited("the horizon is fixed")
            yield name, as_typed(question, typed, _for_every_horizon(own, claim.potential))
