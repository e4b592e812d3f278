"""The strategy for generic instances. Nothing is known of them: no shape promises more than
another, and a counterexample may lie anywhere.

So each shape gets about the same work, and every optimiser in turn: the lattice of simple points,
differential evolution, hill climbing, and polishing. It stops at the first shape that breaks.
Unless the effort limits the shapes, one that can grow does so for as long as its ratio rises.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

import numpy as np

from verify.kernel.witness import LIGHT, PRECISIONS, Witness
from verify.numeric.arrays import Array
from verify.numeric.instance import Instance, Point
from verify.options import Effort
from verify.search import descent
from verify.search.climb import CLIMBERS, TRIALS, climb
from verify.search.lattice import lattices
from verify.search.objective import INADMISSIBLE, OPPOSITE_SIGNS, Objective, balanced, bits_for
from verify.search.polish import polish
from verify.search.population import FULL_SIZE, Population
from verify.search.quantified import confirmation, on_a_grid
from verify.search.seeds import random_stream
from verify.search.shrink import shrink, shrink_integers
from verify.search.strategy import NEAR_MISS, Strategy
from verify.terms.claim import Claim
from verify.terms.term import Term, subterms

WORK_PER_GENERATION = 2500  # of the effort, in the units of `cost`
EXACT_BATCH = 48  # the most points that are evaluated exactly at once
POLISH_BITS = 640
HIGH_BITS = PRECISIONS[2]
RISE = 1e-6  # of the score, from one shape to a larger one, for it to be followed further
GROWTH = 40_000  # calls to NumPy for one point of each grown shape, after which no more grow
MANY = 6  # knobs, from which a near miss is also sought along the gradient
MOST_HINTS = 6  # numbers of the claim's own text that join the lattice


class ShapeByShape(Strategy):
    LATTICE_POINTS = 6000  # the most that are screened in floats
    DOUBTFUL_POINTS = 900  # the most of those that are then evaluated exactly

    def __init__(
        self, claim: Claim, part: Term, effort: Effort, proved_ratio: Fraction | None = None
    ) -> None:
        super().__init__(claim, part if claim.proof else balanced(part), effort, proved_ratio)
        self.budget = WORK_PER_GENERATION * effort.generations  # for each optimiser on each shape
        numbers = (t.data for t in subterms(part, *claim.assumptions) if t.op == "num")
        self.hints = [x for x in numbers if abs(x) not in (0, 1, 2, 3)][:MOST_HINTS]
        self._broken_together: list[Point] = []  # in the last batch that was evaluated exactly

    def run(self, instances: Iterable[Instance], seed: int, until_broken: bool = True) -> None:
        calls_left = 0 if self.effort.shapes else max(GROWTH, self.budget)
        for instance in instances:
            population, before = self._search(instance, seed), INADMISSIBLE
            while not self.breaking and population.score > before + RISE and calls_left > 0:
                grow, before = population.instance.larger, population.score
                if grow is None or (larger := grow()) is None:
                    break
                population = self._search(larger, seed, population)
                calls_left -= population.cost.calls
            if self.breaking:
                return

    def _search(self, instance: Instance, seed: int, *smaller: Population) -> Population:
        population = self._start(instance, seed)
        self._try_lattices(population)
        population.scatter(1)
        population.adopt(smaller)
        if not self.breaking and population.knobs:
            self._optimise(population)
        return population

    def counterexamples(self) -> list[Witness]:
        """All that were found at once, as they were found."""
        return [
            Witness(population.instance, point)
            for population, first in self.breaking.items()
            for point in self._broken_together or [first]
        ]

    def _objective(self, instance: Instance) -> Objective:
        tested = list(map(on_a_grid, instance.constraints(self.claim)))
        return Objective(self.part, instance, tested, confirms=confirmation(self.claim, instance))

    def _start(self, instance: Instance, seed: int) -> Population:
        rng = random_stream(seed, sorted(instance.shape.items()))
        population = Population(self._objective(instance), rng, worst_cost=True)
        population.size = max(8, min(FULL_SIZE, population.cost.float_points(self.budget // 30)))
        self.populations.append(population)
        return population

    def _exact_points(self, population: Population, share: float = 1) -> int:
        """How many points this share of the budget evaluates exactly."""
        return population.cost.exact_points(share * self.budget)

    def _is_cheap(self, population: Population) -> bool:
        return self._exact_points(population) > 10 * len(population.knobs)

    def _try_lattices(self, population: Population) -> None:
        """Evaluate exactly the simple points that floats leave in doubt, and a few others."""
        size = max(8, min(self.LATTICE_POINTS, population.cost.float_points(self.budget // 4)))
        most = max(2, min(self.DOUBTFUL_POINTS, self._exact_points(population, 0.3)))
        few = max(1, min(8, self._exact_points(population, 0.1)))
        for lattice in lattices(population.objective, self.hints, size, population.rng):
            population.evaluations += len(lattice)
            simplest = list(islice(lattice.admissible(), few))
            self.admissible += [Witness(population.instance, point) for point in simplest[:1]]
            self._try_points(population, chain(islice(lattice.doubtful(), most), simplest))
            if self.breaking:
                return

    def _try_points(self, population: Population, points: Iterator[Point]) -> None:
        """Exactly, in growing batches, until one breaks the part. High precision is slow, so only
        a few of the points that need it are tried, and last."""
        retry, long, size = list[Point](), list[Point](), EXACT_BATCH // 4
        while not self.breaking and (batch := list(islice(points, size))):
            needs = [(bits_for([point]), point) for point in batch]
            short = [point for bits, point in needs if bits < HIGH_BITS]
            long += [point for bits, point in needs if bits >= HIGH_BITS]
            if short:
                self._evaluate(population, short, bits_for(short))
            # 1000 is short to write, but exp(-1000) beside 1 takes many digits to see.
            retry += [p for p in short if any(999 <= abs(x) <= 1001 for x in p.values())]
            size = min(2 * size, EXACT_BATCH)
        few = min(24, self._exact_points(population, 0.01))
        half = few // 2  # the simplest of the long points, and an even spread of the others
        long = long[:half] + long[half :: 1 + len(long) // (1 + half)][:few]
        for batch, bits in [(retry[:few], HIGH_BITS), (long, bits_for(long))]:
            if batch and not self.breaking:
                self._evaluate(population, batch, bits)

    def _evaluate(self, population: Population, points: list[Point], bits: int) -> None:
        """Exactly, at this precision. A counterexample or else the best point is recorded."""
        objective = replace(population.objective, bits=bits)
        found = list(zip(objective.exact(points), points))
        self.exact_evaluations += len(points)
        self._broken_together = [point for outcome, point in found if outcome.broken]
        if self._broken_together:  # shrinking it will need the precision that showed it
            population.objective = replace(objective, bits=max(bits, population.objective.bits))
            self._consider(population, self._broken_together[0])
        elif rated := [(excess, point) for (excess, _), point in found if excess is not None]:
            excess, point = max(rated, key=lambda pair: pair[0])
            self._keep_if_best(population, point, excess)

    def _optimise(self, population: Population) -> None:
        self._evolve(population)
        if population.score > 0:
            self._evaluate(population, [population.point(k) for k in range(2)], PRECISIONS[1])
        maxima, scores = population.best_position[None], np.array([population.score])
        batch = CLIMBERS * TRIALS
        steps = min(self.effort.generations, population.cost.float_batches(self.budget, batch))
        if not self.breaking and steps > 3:
            others, heights = climb(population, 4 * batch, steps)
            population.add(others)
            maxima, scores = np.vstack([maxima, others]), np.concatenate([scores, heights])
        if not self.breaking and population.score > NEAR_MISS and len(population.knobs) >= MANY:
            self._descend(population)
        for point in self._promising(population, maxima, scores):
            if self.breaking or self.at_ceiling:
                break
            self._polish(population, point)

    def _descend(self, population: Population) -> None:
        affordable = population.cost.float_batches(self.budget, descent.batch_size(population))
        if affordable > 10:
            population.add(
                descent.descend(population, min(affordable, 3 * self.effort.generations))
            )
        if population.score > 0:
            self._evaluate(population, [population.point()], PRECISIONS[1])

    def _evolve(self, population: Population) -> None:
        """Until the budget is spent, or floats see a counterexample."""
        effort, cost = self.effort, population.cost
        scatter = min(effort.scatter, cost.float_points(self.budget // 4) // population.size)
        population.scatter(max(1, scatter))
        affordable = cost.float_batches(self.budget, population.size)
        wanted = effort.generations * min(len(population.knobs), 6) // 2
        for _ in range(max(1, min(affordable, wanted) // 4)):
            if population.score <= 0:
                population.evolve(min(4, affordable))

    def _promising(self, population: Population, maxima: Array, scores: Array) -> Iterator[Point]:
        """The highest of the local maxima, then other near misses. Those of moderate size come
        first, since one near an end of a range is usually a harmless limit."""
        best = int(scores.argmax())
        near = (scores > NEAR_MISS / 10) | (np.abs(scores + OPPOSITE_SIGNS) < 1e-3)
        near &= np.abs(maxima - maxima[best]).max(1) > 0.01
        others = np.flatnonzero(near)
        others = others[np.argsort(population.extremity(maxima[others]), kind="stable")]
        for k in [best, *others[: self.effort.polishes // 2]]:
            if scores[k] > INADMISSIBLE:
                yield population.point_at(maxima[k])

    def _polish(self, population: Population, point: Point) -> None:
        budget = self._exact_points(population, 0.6)
        if budget > 40 * len(point):
            objective, rounds = replace(population.objective, bits=POLISH_BITS), self.effort.rounds
            point, evaluations = polish(
                objective, point, rounds, ceiling=self.ceiling, budget=budget, until_broken=True
            )
            self.exact_evaluations += evaluations
        self._evaluate(population, [point], bits_for([point]))

    def _shrunk(self, population: Population, point: Point) -> Point:
        """A costly instance is shrunk in floats, and only the result is confirmed exactly."""
        objective, knobs = population.objective, population.knobs

        def seems_broken(points: Sequence[Point]) -> list[bool]:
            return list(objective.scores_at(points) > 0)

        if self._is_cheap(population):
            point = super()._shrunk(population, point)
            simple = shrink_integers(point, knobs, objective.breaks)
        else:
            affordable = population.cost.float_batches(10 * self.budget, 10 * len(point)) > 5
            simple = shrink(point, knobs, seems_broken) if affordable else point
            simple = shrink_integers(simple, knobs, seems_broken)
        return simple if objective.breaks([simple])[0] else point


class SimplePoints(ShapeByShape):
    """A quick first pass: only a small lattice, and only on small instances. A sharp bound is
    often attained at simple rationals, so that is where a slightly smaller one fails."""

    LATTICE_POINTS = 500
    DOUBTFUL_POINTS = EXACT_BATCH

    def run(self, instances: Iterable[Instance], seed: int, until_broken: bool = True) -> None:
        for instance in instances:
            population = self._start(instance, seed)
            if population.cost.cells <= LIGHT:
                self._try_lattices(population)
            if self.breaking:
                return
