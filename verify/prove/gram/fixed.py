"""The prover for a claim at a fixed horizon, whose coefficients are numbers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import islice

from verify.kernel.algebra import is_zero, ratio
from verify.kernel.certificate import claim_goals
from verify.kernel.checker import Fact, branches, gap
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.gram.conclude import concluded, in_numbers
from verify.prove.gram.given import Given, Said, has_free_parameters
from verify.prove.gram.model import Model
from verify.prove.gram.nonlinear import is_better_squared
from verify.prove.gram.rounding import Proposal, with_slack, without_slack
from verify.prove.gram.sampled import Sampled
from verify.prove.gram.worst import Solution, solved
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.terms.build import ZERO, sqrt
from verify.terms.claim import Claim
from verify.terms.declared import is_about_vectors
from verify.terms.forms import meant
from verify.terms.sequences import sequences_in
from verify.terms.term import Term, term
from verify.terms.unrolling import unrolled

TRIES = 3  # proposals that are put to the kernel
NEAR = 1e-6  # to the printed bound, within which a proof without slack is sought


class Comparison:
    """The two sides of `left <= bound` in one model, squared if that is what makes them linear."""

    def __init__(self, given: Given, goal: Term, facts: Sequence[Said] = ()) -> None:
        left, bound = goal.args
        self.given, self.facts, self.typed = given, facts, (left, bound)
        self.is_squared = is_better_squared(left, bound)
        self.left, self.bound = (t**2 if self.is_squared else t for t in self.typed)
        self.model = Model(given, [self.left, self.bound, self.left - self.bound], facts)
        self.sampled = Sampled(self.model)

    def by_ratio(
        self, suffices: Callable[[Solution], bool] = lambda found: found.value <= 1
    ) -> Solution | None:
        left, bound, _ = self.model.goals
        return None if is_zero(self.bound) else solved(self.sampled, left, bound, suffices)

    def by_difference(self) -> Solution | None:
        return solved(self.sampled, self.model.goals[2], None)

    def checked(self, factor: Fraction, proposal: Proposal) -> Fact:
        goal = self.left <= (self.bound if factor == 1 else factor * self.bound)
        squares = partial(in_numbers, self.model, proposal.reduced.shifts)
        return concluded(self.model, goal, proposal.multipliers, squares)

    def unsquared(self, fact: Fact, factor: Fraction) -> Fact:
        """`left <= c*bound` as the sides were typed."""
        (left, bound), c = self.typed, sqrt(factor) if self.is_squared else term(factor)
        if self.is_squared:
            return self.given.p.axiom("unsquare", fact, x=left, y=c * bound)
        return self.given.step("restate", left <= c * bound, by=[fact])


def _proposals(solution: Solution, wanted: float) -> Iterator[Proposal]:
    """One without slack is sought where the value is all but the one that is wanted."""
    if solution.value < wanted - 1e-10:
        yield from (p for p in islice(with_slack(solution), TRIES) if p.factor <= wanted)
    if abs(solution.value - wanted) < NEAR and (exact := without_slack(solution)):
        yield exact
    yield from islice(with_slack(solution), TRIES)


def _least_factor(sides: Comparison) -> tuple[Fraction, Fact] | None:
    solution = sides.by_ratio()
    for proposal in _proposals(solution, 1) if solution else ():
        with suppress(Rejected):
            fact = sides.checked(proposal.factor, proposal)
            return proposal.factor, sides.unsquared(fact, proposal.factor)
    return None


def _by_difference(sides: Comparison) -> Fact:
    solution = sides.by_difference()
    for proposal in _proposals(solution, 0) if solution and solution.value < NEAR else ():
        with suppress(Rejected):
            return sides.unsquared(sides.checked(Fraction(1), proposal), Fraction(1))
    raise Stuck("the inequalities between the points do not give", sides.left <= sides.bound)


def adverse_piece(goal: Term) -> Term | None:
    """A maximum or an absolute value on the lesser side, or a minimum on the greater."""
    r = ratio(gap(goal))
    for m, c in r.top.items():
        for atom, _ in m:
            convex = {"max": 1, "abs": 1, "min": -1}.get(atom.op, 0)
            if c * convex < 0 and any(t.sort == "vector" for t in meant(atom)):
                return atom
    return None


def _by_cases(given: Given, goal: Term, piece: Term, facts: Sequence[Said]) -> Fact:
    arms, p = [], given.p
    for k, (test, value) in enumerate(branches(piece)):
        with p.suppose(test):
            equal = Said.of(p.step("branch", piece, data=k), "in this case")
            arms.append(shown(given, goal, [*facts, equal], [value]))
    return p.either(branches(piece)[0][0], *arms)


def shown(
    given: Given, goal: Term, facts: Sequence[Said] = (), pieces: Sequence[Term] | None = None
) -> Fact:
    """An inequality whose parameters have been unrolled. `pieces` are those that may still need
    cases."""
    if pieces is None:
        piece = adverse_piece(goal)
    else:
        piece = next((t for t in pieces if t.op in ("min", "max", "abs")), None)
    if piece is not None:
        return _by_cases(given, goal, piece, facts)
    sides = Comparison(given, goal, facts)
    with suppress(Rejected):
        if (found := _least_factor(sides)) and found[0] <= 1:
            return _weakened(given, goal, found[1], facts)
    return given.step("combine", goal, 1, by=[_by_difference(sides)])


def _weakened(given: Given, goal: Term, fact: Fact, facts: Sequence[Said] = ()) -> Fact:
    """`left <= bound` from `left <= c*bound`."""
    c, bound = fact.says.args[1].args
    if is_zero(c - 1):
        return given.step("combine", goal, 1, by=[fact])
    sign = Term(goal.op, (ZERO, bound))
    try:
        positive = given.prove(sign)
    except Rejected:
        positive = given.step(
            "combine", sign, 1, by=[_by_difference(Comparison(given, sign, facts))]
        )
    return given.step("combine", goal, 1, 1 - c, by=[fact, positive])


class FixedHorizon(Prover):
    def takes(self, claim: Claim) -> bool:
        goals = claim_goals(claim).values()
        return all(goal.op in ("le", "lt") for goal in goals) and is_about_vectors(*goals)

    def explains(self, claim: Claim) -> bool:
        sequences = sequences_in(claim.conclusion, *claim.assumptions)
        return not has_free_parameters(claim) and any(
            x.sort not in ("int", "real", "vector") for x in claim.symbols if x not in sequences
        )

    def goals(self, claim: Claim, p: Proof) -> Goals:
        given = Given(claim, p)

        def as_typed(goal: Term, fact: Fact) -> Fact:
            typed = given.unroll(goal, p.without_choices(fact))
            return p.step("restate", goal, by=[typed])

        for name, typed in claim_goals(claim).items():
            goal = unrolled(typed, given.values)
            if name != "conclusion" or adverse_piece(goal) is not None:
                yield name, as_typed(typed, shown(given, goal))
                continue
            sides, fact = Comparison(given, goal), None
            if found := _least_factor(sides):
                yield (
                    "ratio",
                    as_typed(claim.left <= found[1].says.args[1].args[0] * claim.bound, found[1]),
                )
                if found[0] > 1 + NEAR:
                    raise Stuck(f"the best proof found has {float(found[0]):.9g} times the bound")
                with suppress(Rejected):
                    fact = _weakened(given, goal, found[1]) if found[0] <= 1 else None
            fact = fact or given.step("combine", goal, 1, by=[_by_difference(sides)])
            yield name, as_typed(typed, fact)
