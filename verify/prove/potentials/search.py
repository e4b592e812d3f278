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
from verify.prove.parametric.multipliers import fewest
from verify.prove.parametric.parameters import Parameters
from verify.prove.parametric.program import TOLERANCE, Forms, Program
from verify.prove.potentials.candidates import Plan
from verify.prove.potentials.horizon import Horizon, with_plain_squares
from verify.terms.build import ONE, ZERO, eq, total
from verify.terms.forms import meant
from verify.terms.sequences import rule_in
from verify.terms.term import Term
from verify.terms.unrolling import unrolled

INDICES = (0, 1, 4, 25)  # at which the step and the conclusion are asked, above the least
STEEPEST = 1e4  # of a candidate's function of k, beyond which floats say too little
LARGEST = 1e3  # of a coefficient
SAMPLES, GUESSES = 4, 6


class Inequality:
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
            about = [*numbers, *sorted(growths, key=lambda t: t.key)]
            question = horizon.asking(goal >= 0, about=about)
            said, self.parameters = question.posed(*about)
            self.model = question.model(numbers, said, self.parameters)
        self.rows = Sampled(self.model).rows

    def _points(self, values: Sequence[Term]) -> Iterator[Sampled]:
        parameters = Parameters([*values, *self.parameters.conditions], self.parameters.symbols)
        indices = parameters.values(self.index)
        wanted = indices.min(initial=np.inf) + np.array(INDICES if parameters.count else [])
        for place in dict.fromkeys(int(np.abs(indices - i).argmin()) for i in wanted):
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
            step = Inequality(horizon, plan, ZERO, k, (k + 1, k))
        with question.p.suppose(plan.first <= plan.last):
            goal = plan.scale * gap(question.goal)
            self.parts = [step, Inequality(horizon, plan, goal, n, (plan.first, plan.last))]
        # A horizon that sets the step size is a parameter like any other.
        steps = (rule.condition for s in given.said if (rule := rule_in(s.says)))
        varying = set() if any(n in step.free for step in steps) else {n}
        self.names = [
            x for x in given.claim.parameters.values() if x not in {*given.values, *varying}
        ]
        late = [] if varying else [n >= 6]
        self.parameters = question.parameters(*late)
        self.samples, self.instances = self.parameters.varied(SAMPLES, 2), cache(self._instances)

    def _instances(self, sample: int) -> list[tuple[Forms, list[bool]]]:
        numbers = (Fraction(self.parameters.values(x)[sample]) for x in self.names)
        values = list(map(eq, self.names, numbers))
        signed = ([not row.is_equation for row in part.rows] for part in self.parts)
        return [
            (forms, s) for part, s in zip(self.parts, signed) for forms in part.instances(values)
        ]

    def solved(
        self, sample: int, free: Sequence[int], fixed: dict[int, Formula], cost: Array | None = None
    ) -> tuple[float, Array]:
        """The shortfall, and the coefficients of the `free` candidates. Without a cost for each,
        the sum of their sizes is made small."""
        instances, count = self.instances(sample), len(self.plan.candidates)
        start = len(free) * (2 if cost is None else 1)
        program = Program(start + sum(len(s) for _, s in instances), self.horizon.question.budget)
        sizes = np.hstack([np.eye(len(free)), -np.eye(len(free))])
        if cost is None:
            program.nonnegative(np.vstack([0 * sizes[:1], sizes, np.abs(sizes)]), range(start))
        else:
            program.nonnegative(np.vstack([np.ones(2 * start), sizes / LARGEST]), range(start))
        aim = np.zeros(program.count)
        aim[start - len(free) : start] = 1e-6 if cost is None else cost
        values = {k: c.values()[sample] for k, c in fixed.items()}
        for forms, signed in instances:
            kept = [0, *(k + 1 for k in free), *range(count + 1, count + 1 + len(signed))]
            weights = np.eye(len(forms.values))[kept]
            weights[0, 1 : count + 1] = [values.get(k, 0) for k in range(count)]
            places = [*range(len(free)), *range(start, start + len(signed))]
            program.follows(forms.mixed(weights), places, [False] * len(free) + signed)
            start += len(signed)
        shortfall, found = program.solved(aim)
        return shortfall, found[: len(free)]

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
        """First as the first sample has it, and then as all do."""
        every = list(range(len(self.plan.candidates)))[::-1]
        for count in (1, SAMPLES):

            def suffice(some: list[int], count: int = count) -> bool:
                return self.centres(some, {}, count) is not None

            if not suffice(every):
                return
            sizes = np.max([np.abs(self.solved(s, every, {})[1]) for s in self.samples[:count]], 0)
            heavy = [k for k, size in zip(every, sizes) if size > 1e-3 or k < 2]
            yield sorted(fewest(heavy if suffice(heavy) else every, suffice))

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
        needed = self._needed() if all(map(self.instances, self.samples)) else ()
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
