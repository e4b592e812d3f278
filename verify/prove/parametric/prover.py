"""Shows one inequality for all values of its parameters, case by case where that is needed."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from verify.kernel import trusted
from verify.kernel.algebra import normal, ratio
from verify.kernel.certificate import claim_goals
from verify.kernel.checker import PIECEWISE, Fact, branches, gap, same
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.factors import factors_of
from verify.prove.gram.fixed import adverse_piece
from verify.prove.gram.given import Given, Said, has_free_parameters
from verify.prove.gram.model import Model
from verify.prove.gram.nonlinear import is_better_squared
from verify.prove.induction.indices import reindexed
from verify.prove.induction.steps import Spent, Steps
from verify.prove.numbers import compares_numbers
from verify.prove.parametric.conclude import added_up
from verify.prove.parametric.instances import horizons_in, instances, reads
from verify.prove.parametric.multipliers import Numeric, Symbolic, Weights
from verify.prove.parametric.parameters import Parameters, is_scalar
from verify.prove.parametric.program import Budget
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.terms.build import ZERO, all_of, eq
from verify.terms.chance import outcome
from verify.terms.claim import Claim
from verify.terms.declared import is_about_maps, is_about_vectors, qualities_in
from verify.terms.defined import negation
from verify.terms.forms import meant
from verify.terms.properties import FINITE, finite
from verify.terms.sequences import sequences_in
from verify.terms.term import Term
from verify.terms.unrolling import unrolled

WORK = 18_000  # of the solver, for one claim: up to about ten seconds
DEEPEST = 5  # of case splits within one another
SAMPLES, ROUNDS, TRIED = 3, 3, 4  # at first; each with one more sample; solutions in each round
MOST_INEQUALITIES = 400


class DoesNotFollow(Stuck):
    """No multipliers prove the goal, at some values of the parameters."""


class Brief(Steps):
    """Routine reasoning squares its way out of roots, which is slow on long formulas. So it gives
    those up soon, and the closed-form prover takes them."""

    def spend(self, monomials: int) -> None:
        super().spend(2 * monomials + monomials**2)


@dataclass(frozen=True)
class Question:
    """Whether `goal` follows from the hypotheses and `facts`. `back` is as for `instances`.
    The proof also shows that the `means` are finite."""

    given: Given
    p: Steps
    budget: Budget
    goal: Term
    facts: Sequence[Said] = ()
    back: int = 0
    means: Sequence[Term] = ()
    settled: frozenset[Term] = frozenset()  # the piecewise terms whose branch is known
    depth: int = 0

    @staticmethod
    def about(claim: Claim, p: Proof) -> "Question":
        given = Given(claim, steps := Brief(p))
        return Question(given, steps, Budget(WORK), unrolled(claim.conclusion, given.values))

    @property
    def says(self) -> Term:
        return all_of(self.goal, *map(finite, self.means))

    def parameters(self, *more: Term) -> Parameters:
        return Parameters([*more, *(fact.says for fact in self.p.known)], self.given.claim.symbols)

    def posed(self, *numbers: Term) -> tuple[list[Said], Parameters]:
        """The hypotheses that bear on these. Those on parameters become known, so call it within a
        scope."""
        said = instances(self.given, numbers, self.facts, self.back)
        for s in (s for s in said if compares_numbers(s.says) and is_scalar(s.says)):
            plain = Term(s.says.op, tuple(reindexed(normal(side)) for side in s.says.args))
            is_closed = all(t.op not in ("sum", "prod") for t in meant(s.says))
            for says in (
                {reindexed(s.says)} if is_closed else dict.fromkeys([reindexed(s.says), plain])
            ):
                if not any(same(says, fact.says) for fact in self.p.known):
                    self.p.know(self.p.restated(s.fact, says))
        return said, self.parameters()

    def model(self, numbers: Sequence[Term], said: list[Said], parameters: Parameters) -> Model:
        given = copy(self.given)
        given.said = [s for s in said if not is_scalar(s.says) or not compares_numbers(s.says)]
        model = Model(given, numbers, sample=parameters.at(0))
        if len(model.inequalities) > MOST_INEQUALITIES:
            raise Stuck("these are too many points for multipliers that are formulas")
        return model

    def shown(self) -> Fact:
        if self.depth > DEEPEST:
            raise Stuck("there are too many cases in", self.goal)
        if self.goal.op == "eq":
            a, b = self.goal.args
            sides = (replace(self, goal=p).shown() for p in (a <= b, b <= a))
            return self.p.axiom("antisymmetry", *sides, x=a, y=b)
        with self.p.scope():
            said, parameters = self.posed(self.goal)
            if found := self._on_boundary(parameters):
                return found
            if (piece := self._piece(said)) is not None:
                return self._by_branches(piece, parameters)
            try:
                return self._by_multipliers(said, parameters)
            except DoesNotFollow:
                if (test := self._doubtful_curvatures()) is None:
                    raise
            return self._by_cases(test)

    def shown_with_history(self) -> Fact:
        """If need be, also with the step that led to the earliest term."""
        try:
            return self.shown()
        except DoesNotFollow as error:
            if any(index.free for _, index in reads(self.goal)):
                with suppress(Rejected):
                    return replace(self, back=1).shown()
            raise error

    # Cases

    def _by_cases(self, test: Term) -> Fact:
        arms = []
        for case in (test, negation(test)):
            with self.p.suppose(case):
                arms.append(replace(self, depth=self.depth + 1).shown())
        return self.p.cases(test, *arms)

    def _piece(self, said: Sequence[Said]) -> Term | None:
        """A maximum or the like: of parameters, innermost first, or one that is in the way."""
        inside = meant(self.goal, *(s.says for s in said if s.says.op != "forall"))
        own = [t for t in inside if t.op in PIECEWISE and is_scalar(t) and t.free]
        own = [t for t in own[::-1] if any(t in meant(u) for u in self._coefficients(said))]
        values = [
            s.says.args[1] for s in self.facts if s.says.args[:1] and s.says.args[0] in self.settled
        ]
        adverse = [adverse_piece(self.goal), *(t for t in values if t.op in PIECEWISE)]
        return next((t for t in (*own, *adverse) if t is not None and t not in self.settled), None)

    def _coefficients(self, said: Sequence[Said]) -> list[Term]:
        return [self.goal, *(s.says for s in said if not is_scalar(s.says))]

    def _by_branches(self, piece: Term, parameters: Parameters) -> Fact:
        def given_that(equal: Fact) -> Fact:
            facts = [*self.facts, Said.of(equal, "in this case")]
            return replace(self, facts=facts, settled=self.settled | {piece}).shown()

        for _, value in branches(piece) if is_scalar(piece) else ():
            if not parameters.signs(normal(piece - value)).any():
                with suppress(Rejected):
                    return given_that(self.p.prove(eq(piece, value)))
        arms = []
        for k, (test, _) in enumerate(branches(piece)):
            with self.p.suppose(test):
                arms.append(given_that(self.p.step("branch", piece, data=k)))
        return self.p.cases(branches(piece)[0][0], *arms)

    def _doubtful_curvatures(self) -> Term | None:
        """That a function's least curvature is below its greatest, if they may be equal."""
        found = [(s, *q) for s in self.given.said if (q := qualities_in(s.says))]
        for low, f, below in (row for row in found if row[0].says.op == "holds"):
            for high, g, above in found:
                if f is g and "low" in below and "high" in above:
                    test = below["low"] < above["high"]
                    if not (self.p.holds(test) or self.p.holds(negation(test))):
                        values = dict(
                            zip((trusted.f, trusted.mu, trusted.modulus), (f, *test.args))
                        )
                        self.p.know(self.given.cite("two_curvatures", values, low, high).fact)
                        return test
        return None

    def _on_boundary(self, parameters: Parameters) -> Fact | None:
        """Where the conditions leave no room: they contradict each other, or fix a parameter."""
        for condition in (p for p in parameters.conditions[::-1] if p.op != "eq"):
            if parameters.count and parameters.room(condition).any():
                continue
            opposite = Term("lt" if condition.op == "le" else "le", condition.args[::-1])
            with suppress(Rejected):
                if not parameters.count:
                    facts = [self.p.prove(condition), self.p.prove(opposite)]
                    clash = self.p.step("combine", ZERO < ZERO, 1, 1, by=facts)
                    return self.p.step("absurd", self.says, by=[clash])
            with suppress(Rejected):
                if condition.op == "le" and (narrower := self._with_equality(condition)):
                    break
        else:
            if not parameters.count:
                raise Stuck("no values of the parameters were found that meet their conditions")
            return None
        return narrower.given.unroll(self.says, narrower.shown())

    def _with_equality(self, condition: Term) -> "Question | None":
        """The question with a value for one variable, which the condition must meet exactly."""
        sides = ratio(unrolled(gap(condition), self.given.values))
        for factor, _ in factors_of(sides)[1] if sides.top else ():
            for x in sorted(
                (x for x in ratio(factor).atoms() if x.op == "var"),
                key=lambda x: (x.sort == "int", x.name),
            )[::-1]:
                start, end = (normal(unrolled(factor, {x: ZERO + n})) for n in (0, 1))
                value = self.p.simplest(start / (start - end)) if start is not end else x
                with suppress(Rejected):
                    if x not in value.free and not ratio(unrolled(factor, {x: value})).top:
                        equal = Said.of(self.p.know(self.p.prove(eq(x, value))), "in this case")
                        if given := self.given.fixing(equal):
                            facts = list(map(given.written, self.facts))
                            goal, *means = (
                                unrolled(t, given.values) for t in (self.goal, *self.means)
                            )
                            return replace(self, given=given, goal=goal, facts=facts, means=means)
        return None

    # Multipliers

    def _by_multipliers(self, said: list[Said], parameters: Parameters) -> Fact:
        left, bound = self.goal.args
        is_squared = self.goal.op == "le" and is_better_squared(left, bound)
        goal = left**2 <= bound**2 if is_squared else self.goal
        model = self.model([gap(goal)], said, parameters)
        found = self._weights(Numeric(model, parameters, self.budget))
        if (test := self._doubtful_sign(found)) is not None:
            return self._by_cases(test)
        fact = self.p.without_choices(added_up(model, goal, found))
        fact = self.p.axiom("unsquare", fact, x=left, y=bound) if is_squared else fact
        if model.noise is None or model.noise.integrable is None or not self.means:
            return fact
        whole = self.p.without_choices(model.noise.integrable)
        with self.p.knowing(*(s.fact for s in model.noise.said[FINITE])):
            exist = [self._finite(mean, whole) for mean in self.means]
        return self.p.step("conjoin", by=[fact, *exist])

    def _finite(self, mean: Term, whole: Fact) -> Fact:
        """`whole` says that a sum of nonnegative terms has a mean, and one of those may be a
        multiple of this one's body."""
        p, (_, _, body), terms = self.p, mean.args, whole.says.args[0].args[2]
        for part in terms.args if terms.op == "add" else [terms]:
            if part.op == "mul" and same(part.args[1], body):
                with p.knowing(whole):
                    others = [t for t in terms.args if t is not part and terms is not part]
                    below, c = body <= terms / part.args[0], 1 / part.args[0]
                    signs = [p.prove(t >= 0) for t in others]
                    p.finite(outcome, p.step("combine", below, *[c] * len(signs), by=signs))
                    return p.prove(finite(mean))
        return p.prove(finite(mean))

    def _solutions(self, numeric: Numeric, samples: Sequence[int]) -> Iterator[Weights]:
        for sample in samples:
            if not numeric.suffice([sample], range(len(numeric.rows))):
                where = numeric.parameters.at(sample).described([self.goal, *numeric.model.stated])
                what = f"at {where}, the" if where else "the"
                raise DoesNotFollow(
                    f"{what} inequalities between the points do not give", self.goal
                )
        with suppress(Rejected, ZeroDivisionError):
            yield from islice(
                Symbolic(numeric, samples, numeric.needed(samples)).solutions(), TRIED
            )

    def _weights(self, numeric: Numeric) -> Weights:
        """Some that serve at every sample, or else at as many as can be."""
        samples, found = numeric.parameters.varied(SAMPLES), list[Weights]()
        for _ in range(ROUNDS):
            count = len(found)
            for weights in self._solutions(numeric, samples):
                if not weights.failing.size:
                    return weights
                found.append(weights)
            if len(found) == count:
                break
            samples = [int(min(found[count:], key=lambda w: w.failing.size).failing[0]), *samples]
        found = found or list(self._solutions(numeric, samples[:1]))
        if not found:
            raise Stuck(
                "it seems to hold, but no formulas were found for the weights in", self.goal
            )
        return min(found, key=lambda w: w.failing.size)

    def _doubtful_sign(self, weights: Weights) -> Term | None:
        """Shows the sign of each factor of the weights, or gives a test that settles one."""
        field, wanted = weights.field, dict[Term, bool]()
        signed = [c for c in weights.signed if not weights.failing.size or (c.values() < 0).any()]
        for c in weights.formulas:
            for factor, e in field.factors(c)[1]:
                t, signs = field.written(factor), field.signs(factor)
                if (c in signed and e % 2) or e < 0:
                    if (signs < 0).any() and (c in signed or not weights.failing.size):
                        return t >= 0 if np.all(signs) else t > 0
                    wanted[t] = wanted.get(t, False) or e < 0
        for t, is_strict in wanted.items():
            try:
                self.p.know(self.p.prove(t > 0 if is_strict else t >= 0))
            except Rejected:
                self.p.know(self.p.direct(t >= 0, shown=False))
                if is_strict:
                    return t > 0
        return None


def as_typed(question: Question, typed: Term, fact: Fact) -> Fact:
    p = question.p
    return p.step("restate", typed, by=[question.given.unroll(typed, fact)])


class Parametric(Prover):
    """For a lemma about a few points, whose coefficients hold parameters."""

    def takes(self, claim: Claim) -> bool:
        goals = claim_goals(claim).values()
        if not (all(map(compares_numbers, goals)) and is_about_vectors(*goals)):
            return False
        sequences = sequences_in(*claim.assumptions)
        is_plain_method = {a.sort for a in sequences} == {"fun vector"}
        return has_free_parameters(claim) or not is_plain_method

    def explains(self, claim: Claim) -> bool:
        fixed = {p.args[0] for p in claim.assumptions if p.op == "eq"}
        is_few_steps = fixed.issuperset(horizons_in(claim.conclusion))
        return is_few_steps and is_about_maps(claim.conclusion, *claim.assumptions)

    def goals(self, claim: Claim, p: Proof) -> Goals:
        question = Question.about(claim, p)
        for name, typed in claim_goals(claim).items():
            goal = unrolled(typed, question.given.values)
            try:
                yield (
                    name,
                    as_typed(question, typed, replace(question, goal=goal).shown_with_history()),
                )
            except Spent:
                raise Stuck("the search for multipliers was given up on", goal) from None
