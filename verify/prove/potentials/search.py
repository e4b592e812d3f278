"""Finds a potential: a sum of *candidates*, each a quantity at the index k times a function of k.

Its coefficients enter the step and the conclusion linearly. So at given values of the parameters
one semidefinite program asks for both, at several k and N. As few candidates are kept as still
solve it, and their coefficients are then recognised as formulas, one by one.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice

import numpy as np

from verify.kernel.algebra import ratio
from verify.kernel.checker import gap
from verify.numeric.arrays import Array
from verify.prove.gram.sampled import Sampled
from verify.prove.induction.indices import moved_to, reindexed
from verify.prove.parametric.formulas import Field, Formula
from verify.prove.parametric.guesses import Guesser
from verify.prove.parametric.instances import reads
from verify.prove.parametric.multipliers import fewest
from verify.prove.parametric.parameters import Parameters
from verify.prove.parametric.program import TOLERANCE, Forms, Program
from verify.prove.potentials.candidates import Plan
from verify.prove.potentials.horizon import Horizon, with_plain_squares
from verify.prove.potentials.invariants import recursions
from verify.terms.build import ONE, ZERO, eq, total
from verify.terms.forms import meant
from verify.terms.sequences import rule_in
from verify.terms.term import Term
from verify.terms.unrolling import unrolled

INDICES = (0, 1, 3, 8, 30)  # at which the step and the conclusion are asked, above the least
STEEPEST = 1e4  # of a candidate's function of k, beyond which floats say too little
LARGEST = 1e3  # of a coefficient
INSTANCES_COST = 150  # of setting up those of one sample, in the units of the solver's work
SAMPLES, GUESSES = 4, 6


class Condition:
    """The step or the conclusion: `goal` is at least the potential's fall from `start` to `end`,
    less what the method's inequalities give. `index` varies from one instance to the next."""

    def __init__(
        self, horizon: Horizon, plan: Plan, goal: Term, index: Term, ends: tuple[Term, Term]
    ) -> None:
        self.plan, self.index, self.ends, self.k = plan, index, ends, horizon.k
        self.quantities = list(dict.fromkeys(c.quantity for c in plan.candidates))
        numbers = [
            goal,
            *(
                unrolled(moved_to(with_plain_squares(q), self.k, i))
                for i in ends
                for q in self.quantities
            ),
        ]
        growths = {moved_to(c.growth, self.k, i) for i in ends for c in plan.candidates}
        with horizon.question.p.aside():
            # The step before the last bounds the last term of a sequence of numbers.
            earlier = [a(ends[1] - 1) for a in recursions(horizon) if a.sort != "fun vector"]
            about = [
                *numbers,
                *sorted(growths, key=lambda t: t.key),
                *earlier * (index is not self.k),
            ]
            question = horizon.asking(goal >= 0, about=about)
            said, self.parameters = question.posed(*about)
            self.model = question.model(numbers, said, self.parameters)
        self.rows = Sampled(self.model).rows
        self.kept = list(range(len(self.rows)))  # those that the search still uses

    def _points(self, values: Sequence[Term]) -> Iterator[Sampled]:
        parameters = Parameters([*values, *self.parameters.conditions], self.parameters.symbols)
        indices = parameters.values(self.index)
        wanted = indices.min(initial=np.inf) + np.array(INDICES if parameters.count else [])
        # Where a sequence is known only by its bounds, it is taken as near to them as can be.
        bounds = [p for p in parameters.conditions if any(i.free for _, i in reads(p))]
        room = sum((parameters.room(p) for p in bounds if p.op != "eq"), np.zeros(len(indices)))
        places = [np.lexsort((room, np.abs(indices - i)))[0] for i in wanted]
        for place in dict.fromkeys(
            map(int, [*places, *(parameters.varied(3, 2) if bounds else ())])
        ):
            with suppress(ZeroDivisionError):
                yield Sampled(self.model, parameters.at(place))

    def instances(self, values: Sequence[Term]) -> Iterator[Forms]:
        """Each has the goal, each candidate's rise, and then the method's inequalities."""
        count, candidates = len(self.quantities), self.plan.candidates
        for sampled in self._points(values):
            forms = Forms.of(sampled, [*self.model.goals, *self.rows])
            weights = np.zeros((1 + len(candidates) + len(self.rows), len(forms.values)))
            weights[0, 0] = 1
            for n, c in enumerate(candidates, 1):
                for side, sign in enumerate((-1, 1)):
                    growth = float(sampled.sample(moved_to(c.growth, self.k, self.ends[side])))
                    weights[n, 1 + side * count + self.quantities.index(c.quantity)] = sign * growth
            largest = np.abs(weights).max()
            weights /= largest
            weights[1 + len(candidates) :, 1 + 2 * count :] = -np.diag(
                1 / forms.sizes[1 + 2 * count :]
            )
            if largest < STEEPEST or sampled.sample(self.index) < 3:
                yield forms.mixed(weights)


class Search:
    def __init__(self, horizon: Horizon, plan: Plan) -> None:
        self.horizon, self.plan, question = horizon, plan, horizon.question
        k, n, given = horizon.k, horizon.n, question.given
        with horizon.at_any_index(plan.first, plan.last):
            step = Condition(horizon, plan, ZERO, k, (k + 1, k))
        with question.p.suppose(plan.first <= plan.last):
            goal = plan.scale * gap(question.goal)
            self.parts = [step, Condition(horizon, plan, goal, n, (plan.first, plan.last))]
        # A horizon that sets the step size is a parameter like any other.
        steps = (rule.condition for s in given.said if (rule := rule_in(s.says)))
        varying = set() if any(n in step.free for step in steps) else {n}
        self.names = [
            x for x in given.claim.parameters.values() if x not in {*given.values, *varying}
        ]
        late = [] if varying else [n >= 6]
        self.parameters = question.parameters(*late)
        self.samples, self.instances = self.parameters.varied(SAMPLES, 2), cache(self._instances)
        self._values = cache(Formula.values)

    def _instances(self, sample: int) -> list[tuple[Condition, Forms]]:
        self.horizon.question.budget.spend(INSTANCES_COST)
        numbers = (Fraction(self.parameters.values(x)[sample]) for x in self.names)
        values = list(map(eq, self.names, numbers))
        return [(part, forms) for part in self.parts for forms in part.instances(values)]

    def _program(
        self, sample: int, free: Sequence[int], fixed: dict[int, Formula], spare: int = 0
    ) -> Program:
        """Its unknowns are the `free` coefficients, some `spare` ones, and then the multipliers."""
        instances, count = self.instances(sample), len(self.plan.candidates)
        start, budget = len(free) + spare, self.horizon.question.budget
        program = Program(start + sum(len(part.kept) for part, _ in instances), budget)
        values = {k: self._values(c)[sample] for k, c in fixed.items()}
        for part, forms in instances:
            kept = [0, *(k + 1 for k in free), *(count + 1 + k for k in part.kept)]
            weights = np.eye(len(forms.values))[kept]
            weights[0, 1 : count + 1] = [values.get(k, 0) for k in range(count)]
            places = [*range(len(free)), *range(start, start + len(part.kept))]
            start += len(part.kept)
            signed = [False] * len(free) + [not part.rows[k].is_equation for k in part.kept]
            program.follows(forms.mixed(weights), places, signed)
        box = np.hstack([np.eye(len(free)), -np.eye(len(free))]) / LARGEST
        program.nonnegative(np.vstack([np.ones(2 * len(free)), box]), range(len(free)))
        return program

    def solved(
        self, sample: int, free: Sequence[int], fixed: dict[int, Formula], cost: Array
    ) -> tuple[float, Array]:
        """The shortfall, and the coefficients of the `free` candidates."""
        program = self._program(sample, free, fixed)
        shortfall, found = program.solved(np.pad(cost, (0, program.count - len(cost))))
        return shortfall, found[: len(free)]

    def _sparse(self, sample: int, free: Sequence[int]) -> tuple[Array, dict[Condition, Array]]:
        """The sizes of the coefficients and of each part's multipliers, in a short proof."""
        program, n = self._program(sample, free, {}, len(free)), len(free)
        both = np.hstack([np.eye(n), -np.eye(n)])
        program.nonnegative(np.vstack([np.zeros(2 * n), both, np.abs(both)]), range(2 * n))
        parts = [part for part, _ in self.instances(sample)]
        signed = [not part.rows[k].is_equation for part in parts for k in part.kept]
        found = np.abs(
            program.solved(np.r_[np.zeros(n), np.ones(n), 0.3 * np.array(signed)] * 2e-6)[1]
        )
        sizes, start = dict[Condition, Array](), 2 * n
        for part in parts:
            own = found[start : (start := start + len(part.kept))]
            sizes[part] = np.maximum(sizes.get(part, 0), own / (own.max(initial=0) or 1))
        return found[:n], sizes

    def centres(
        self, free: Sequence[int], fixed: dict[int, Formula], samples: int = SAMPLES
    ) -> Array | None:
        """Coefficients that serve, for each of so many samples."""
        found = []
        for sample in self.samples[:samples]:
            shortfall, centre = self.solved(sample, free, fixed, np.zeros(len(free)))
            if shortfall > TOLERANCE:
                return None
            found.append(centre)
        return np.array(found)

    def _needed(self) -> Iterator[list[int]]:
        """First as the first sample has it, on the inequalities that weigh most; then as all do."""
        every = list(range(len(self.plan.candidates)))[::-1]
        for count in (1, SAMPLES):

            def suffice(some: list[int], count: int = count) -> bool:
                return self.centres(some, {}, count) is not None

            if not suffice(every):
                return
            sparse = [self._sparse(s, every) for s in self.samples[:count]]
            sizes = np.max([own for own, _ in sparse], 0)
            heavy = [k for k, size in zip(every, sizes) if size > 1e-3 or k == 0]
            for part, weights in sparse[0][1].items() if count == 1 else ():
                part.kept = [k for k in part.kept if weights[k] > 1e-3 or part.rows[k].is_equation]
            if not (is_enough := suffice(heavy)):
                self._keep_all()
            yield sorted(fewest(heavy if is_enough or suffice(heavy) else every, suffice))
            self._keep_all()

    def _keep_all(self) -> None:
        for part in self.parts:
            part.kept = list(range(len(part.rows)))

    @cached_property
    def guesser(self) -> Guesser:
        """Its factors are those of the claim's own numbers."""
        question, names = self.horizon.question, {*self.names}
        said = [question.goal, *(s.says for s in question.given.said)]
        said += [gap(p) for p in self.parameters.conditions]
        numbers = [
            t for t in meant(*said) if t.sort in ("int", "real") and t.free and t.free <= names
        ]
        ratios = [ratio(t) for t in (*self.names, *sorted(numbers, key=lambda t: t.key))]
        field = Field(self.parameters, ratios, 0)
        return Guesser(field, self.samples, map(field, ratios))

    def _guesses(
        self, free: list[int], fixed: dict[int, Formula], centres: Array
    ) -> Iterator[dict[int, Formula]]:
        """For all the coefficients at once, which will do if they have no room; then for one."""
        near = {
            k: c
            for k, x in zip(free, centres.T)
            if (c := next(self.guesser.near(x, 1e-2), None)) is not None
        }
        yield from [near] * (len(near) == len(free))
        for place, k in enumerate(free):
            cost = 3e-4 * np.eye(len(free))[place]
            low, high = (
                np.array([self.solved(s, free, fixed, way * cost)[1][place] for s in self.samples])
                for way in (1, -1)
            )
            room = 2e-3 * np.minimum(np.abs(low), np.abs(high)) + 1e-5
            yield from (
                {k: c} for c in islice(self.guesser.between(low - room, high + room), GUESSES)
            )

    def _recognised(self, free: list[int], centres: Array | None) -> dict[int, Formula] | None:
        fixed: dict[int, Formula] = {}
        while free and centres is not None:
            for guess in self._guesses(free, fixed, centres):
                rest = [k for k in free if k not in guess]
                if (centres := self.centres(rest, fixed | guess)) is not None:
                    free, fixed = rest, fixed | guess
                    break
            else:
                return None
        return None if free else fixed

    def potential(self) -> Term | None:
        needed = self._needed() if self.samples and self.instances(self.samples[0]) else ()
        found = next(
            filter(None, (self._recognised(some, self.centres(some, {})) for some in needed)), None
        )
        if found is None:
            return None
        parts: dict[Term, list[Term]] = {}
        for k, c in sorted(found.items()):
            candidate = self.plan.candidates[k]
            parts.setdefault(candidate.quantity, []).append(c.field.term(c) * candidate.growth)
        factors = {
            q: reindexed(self.horizon.question.p.simplest(total(cs))) for q, cs in parts.items()
        }
        return total(
            q if c is ONE else c if q is ONE else c * q for q, c in factors.items() if c is not ZERO
        )
