"""The interface of a search strategy, and the record that each keeps of its exact points."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import log1p
from time import perf_counter

from verify.kernel.witness import Witness
from verify.numeric.instance import Instance, Point
from verify.options import Effort
from verify.search.objective import INADMISSIBLE, Objective
from verify.search.polish import CLOSE, reaches
from verify.search.population import Population
from verify.search.shrink import shrink, simplest_on_grid
from verify.terms.claim import Claim
from verify.terms.term import Term

NEAR_MISS = -0.05  # a score from which polishing may well break the bound


class Strategy(ABC):
    """A search on one part of a claim. Call `run`, then ask for `worst` or `counterexample`."""

    def __init__(
        self, claim: Claim, part: Term, effort: Effort, proved_ratio: Fraction | None = None
    ) -> None:
        """`proved_ratio` is a proved upper bound on the ratio of the part's sides, if there is
        one. It only says when to stop."""
        self.claim, self.part, self.effort = claim, part, effort
        self.ceiling = None if proved_ratio is None else proved_ratio - 1  # on the excess
        self.populations: list[Population] = []  # one for each instance, the simplest first
        self.best: tuple[Population, Point] | None = None
        self.best_excess: Fraction | None = None
        self.breaking: dict[Population, Point] = {}  # where the part is certainly false
        self.admissible: list[Witness] = []  # simple points that seem to meet the hypotheses
        self.broken_at: float | None = None  # the time of the first breaking point
        self.exact_evaluations = 0

    @abstractmethod
    def run(self, instances: Iterable[Instance], seed: int, until_broken: bool = False) -> None:
        """Search the instances, which come simplest first. With `until_broken`, the caller has no
        use for a higher ratio once the part is broken."""

    @abstractmethod
    def _is_cheap(self, population: Population) -> bool:
        """Whether many of its points can be evaluated exactly."""

    @property
    def evaluations(self) -> int:
        return self.exact_evaluations + sum(p.evaluations for p in self.populations)

    @property
    def at_ceiling(self) -> bool:
        """Whether the best point attains the proved bound, to all the digits that are reported."""
        return self.best_excess is not None and reaches(self.best_excess, self.ceiling)

    @property
    def best_score(self) -> float:
        """`best_excess` on the scale of scores."""
        if self.best_excess is None or self.best_excess + 1 < 1e-15:
            return INADMISSIBLE
        return log1p(float(min(self.best_excess, Fraction(10**300))))

    def worst(self) -> Witness | None:
        """The point of the highest ratio, at the simplest rationals that lose no reported digit."""
        if self.best is None or self.best_excess is None:
            return None
        population, point = self.best
        floor = self.best_excess - CLOSE / 100 * abs(1 + self.best_excess)

        def as_good(points: Sequence[Point]) -> list[bool]:
            return [e is not None and e >= floor for e, _ in population.objective.exact(points)]

        if self._is_cheap(population):
            point = shrink(point, population.knobs, as_good)
            if self.claim.trivial is None:  # a probability is rational wherever the weights are
                point = self._with_exact_ratio(population, point)
            self._consider(population, point)
        return Witness(population.instance, point)

    def first_counterexample(self) -> Witness | None:
        """As it was found, with no work spent on making it short."""
        return next((Witness(p.instance, point) for p, point in self.breaking.items()), None)

    def counterexample(self) -> Witness | None:
        """That of the simplest shape, at the simplest rationals."""
        population = next((p for p in self.populations if p in self.breaking), None)
        if population is None:
            return None
        return Witness(population.instance, self._shrunk(population, self.breaking[population]))

    def _shrunk(self, population: Population, point: Point) -> Point:
        objective, cheap = population.objective, self._is_cheap(population)
        floor, tries = (-1e-9, 4) if cheap else (0.01, 1)
        simple = simplest_on_grid(objective, floor, point, population.rng)[:tries]
        point = next((p for p in simple if objective.breaks([p])[0]), point)
        return shrink(point, population.knobs, objective.breaks, passes=4) if cheap else point

    def _objective(self, instance: Instance) -> Objective:
        return Objective(self.part, instance, instance.constraints(self.claim))

    def _consider(self, population: Population, point: Point) -> bool:
        """Evaluate a point exactly, and record it. False if it is not certainly admissible."""
        ((excess, broken),) = population.objective.exact([point])
        if broken:
            self.breaking[population] = point
            self.broken_at = self.broken_at or perf_counter()
        if excess is not None:
            self._keep_if_best(population, point, excess)
        return excess is not None or broken

    def _keep_if_best(self, population: Population, point: Point, excess: Fraction) -> None:
        if self.best_excess is None or excess > self.best_excess + CLOSE / 1000:
            self.best, self.best_excess = (population, point), excess

    def _with_exact_ratio(self, population: Population, point: Point) -> Point:
        """Where the ratio seems to be a simple rational but is only enclosed, as 1 is by
        sqrt(2)^2 / 2, another point at which it comes out exactly. Failing that, `point`."""
        objective = population.objective
        ((excess, _),) = objective.exact([point])
        simple = (excess or Fraction(0)).limit_denominator(100)
        if excess is None or simple == 0 or not 0 < simple - excess < CLOSE**2:
            return point
        floor = self.best_score - 1e-9
        for _ in range(3):
            others = simplest_on_grid(objective, floor, point, population.rng, patient=True)
            for other, found in zip(others, objective.exact(others)):
                if found.excess == simple:
                    return other
        return point
