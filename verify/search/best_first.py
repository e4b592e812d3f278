"""The strategy for a claim's own families, whose author has chosen shapes that come near the bound.

Every shape gets a short search in floats. The best few get a long one, and their best points are
polished in exact arithmetic.
"""

from collections.abc import Iterable
from fractions import Fraction

from verify.kernel.witness import LIGHT
from verify.numeric.instance import Instance, Point
from verify.options import Effort
from verify.search.objective import INADMISSIBLE, InFloats
from verify.search.polish import polish
from verify.search.population import FULL_SIZE, Population
from verify.search.seeds import random_stream
from verify.search.shrink import shrink, simplest_on_grid
from verify.search.strategy import NEAR_MISS, Strategy
from verify.terms.claim import Claim
from verify.terms.term import Term

PLAINLY_BROKEN = 1e-3  # a score that needs no polishing to be certified as a counterexample
STEP_ROUNDS = 8  # of polishing in floats


class BestFirst(Strategy):
    def __init__(
        self, claim: Claim, part: Term, effort: Effort, proved_ratio: Fraction | None = None
    ) -> None:
        super().__init__(claim, part, effort, proved_ratio)
        self.polishes_left = effort.polishes

    def run(self, instances: Iterable[Instance], seed: int, until_broken: bool = False) -> None:
        # Every shape is tried even when the proved bound is attained, to catch a faulty proof.
        for instance in instances:
            self._search_briefly(instance, seed)
            if until_broken and self.breaking:
                return
        self._search_leaders()
        if self.best and not (self.at_ceiling or self.breaking or self._is_remote(self.best_score)):
            self._try_simplest_shape(self.best_score)
        if self.best and self.claim.trivial is not None and not (self.at_ceiling or until_broken):
            self._sharpen_step(*self.best)
        if self.best and not (self.breaking or self._is_proved):
            self._try_on_other_shapes(*self.best)

    @property
    def _is_proved(self) -> bool:
        """Then there is no counterexample to find, only a ratio to raise."""
        return self.ceiling is not None and self.ceiling <= 0

    def _is_cheap(self, population: Population) -> bool:
        return population.cost.cells <= LIGHT

    def _is_remote(self, score: float) -> bool:
        """Whether the left side is a probability that is far below its bound. On a finite sample
        space it is a step function of the knobs, so fine tuning would gain nothing."""
        return self.claim.trivial is not None and score < NEAR_MISS

    def _of_family(self, instance: Instance) -> list[Population]:
        return [p for p in self.populations if p.instance.family == instance.family]

    def _search_briefly(self, instance: Instance, seed: int) -> None:
        rng = random_stream(seed, self.claim.id, instance.family, sorted(instance.shape.items()))
        population = Population(self._objective(instance), rng)
        population.adopt(self._of_family(instance))
        self.populations.append(population)
        population.scatter(max(1, self.effort.scatter // (1 + population.cost.float_cells // 8)))
        self._evolve(population, self.effort.generations // (4 if self.at_ceiling else 1), 0.05)
        if population.score > NEAR_MISS:
            self._examine(population)

    def _search_leaders(self) -> None:
        """Go on with the shapes that scored best. Of two that tie, the simpler comes first."""
        leaders = sorted(self.populations, key=lambda p: -round(p.score, 3))[: self.effort.leaders]
        for population in leaders:
            if self._is_remote(population.score) and self._is_proved:
                if population is leaders[0]:
                    self._evolve(population, self.effort.generations, 0.01)
                self._examine(population)
            elif self.best is None or not (self.at_ceiling or self.breaking):
                self._evolve(population, 3 * self.effort.generations, 1e-5)
                self._try_simplest_shape(population.score)
                self._examine(population)

    def _evolve(self, population: Population, generations: int, least_gain: float) -> None:
        """In stages. If no counterexample is awaited, a stage that gains little is the last."""
        generations = generations * population.size // FULL_SIZE
        stage = max(1, self.effort.generations // 4)
        for start in range(0, generations, stage):
            before = population.score
            if before > 0 and not self.breaking:  # a first counterexample is certified at once
                return
            population.evolve(min(stage, generations - start))
            if (self._is_proved or self.breaking) and population.score < before + least_gain:
                return

    def _examine(self, population: Population) -> None:
        """Evaluate a population's best point exactly, and polish it, if it may be the best of all
        or may break the bound."""
        score, cheap = population.score, self._is_cheap(population)
        better = score > self.best_score + (1e-7 if cheap else 0.01) or self.best is None
        close = cheap and score > max(self.best_score - 0.02, NEAR_MISS) and not self.breaking
        # Without a proof, any shape that comes close may be the one that breaks the bound.
        rival = close and (self.polishes_left > 0 or not self._is_proved)
        if score <= INADMISSIBLE or self.at_ceiling or not (better or rival):
            return
        self.polishes_left -= 1
        for candidate in (self._simplified(population), population.point()):
            if self._consider(population, candidate):
                if better or self.polishes_left >= 0:
                    self._polish(population, candidate, score)
                break

    def _simplified(self, population: Population) -> Point:
        """A point of few digits that scores nearly as well as the population's best."""
        objective, score, point = population.objective, population.score, population.point()
        loss = 0.1 if self._is_remote(score) else 1e-10 if self._is_cheap(population) else 1e-3
        floor = score - min(loss, score / 2 if score > 0 else 1)
        if not self._is_remote(score):
            point = next(iter(simplest_on_grid(objective, floor, point, population.rng)), point)
        return shrink(
            point, population.knobs, lambda ps: list(objective.scores_at(ps) >= floor), passes=2
        )

    def _polish(self, population: Population, point: Point, score: float) -> None:
        """With a ceiling to compare it with, the ratio is worth its digits. Without one, only a
        counterexample is."""
        if self._is_remote(score) or not self._is_cheap(population):
            return
        if self.ceiling is None and (self.breaking or score >= PLAINLY_BROKEN):
            return
        rounds = self.effort.rounds if score > NEAR_MISS or self.ceiling is not None else 6
        rounds = rounds if self.claim.trivial is None else min(rounds, 8)
        point, evaluations = polish(population.objective, point, rounds, ceiling=self.ceiling)
        self.exact_evaluations += evaluations
        self._consider(population, point)

    def _sharpen_step(self, population: Population, point: Point) -> None:
        """A probability's ratio is highest at the edge of a step, which floats find well enough."""
        if self._is_cheap(population) and self.best_score > INADMISSIBLE:
            edge = polish(InFloats(**vars(population.objective)), point, STEP_ROUNDS)[0]
            first = self.breaking.get(population)
            self._consider(population, edge)
            self.breaking |= {population: first} if first else {}

    def _try_simplest_shape(self, score: float) -> None:
        """See whether the first shape reaches the score at simple rationals, as it often does."""
        first, best = self.populations[0], self.best_score
        has_it = self.best is not None and self.best[0] is first and score < best + 1e-7
        if self._is_cheap(first) and not has_it and score > max(best - 1e-7, INADMISSIBLE):
            floor = score - 1e-9
            simple = simplest_on_grid(first.objective, floor, first.point(), first.rng, True)
            for point in simple[:4]:
                self._consider(first, point)
            if self.best is not None and self.best[0] is first:
                self._polish(*self.best, score)

    def _try_on_other_shapes(self, source: Population, point: Point) -> None:
        """There the same knobs may break the bound by less than floats can see."""
        for population in self._of_family(source.instance):
            knobs = population.knobs
            moved = {x: point.get(x, Fraction(0)) for x in knobs}
            fits = population is not source and all(moved[x] in knobs[x] for x in knobs)
            if fits and not self.breaking and population.objective.scores_at([moved]) > NEAR_MISS:
                self._consider(population, moved)
