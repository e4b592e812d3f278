"""The search on one part of a claim: across shapes in floats, then exactly where it is
promising."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from hashlib import blake2b
from math import log1p
from time import perf_counter

import numpy as np

from verify.kernel.witness import LIGHT, Witness, constraints
from verify.numeric.instance import Instance, Point
from verify.options import Effort
from verify.search.evolve import POPULATION, Population
from verify.search.polish import CLOSE, polish
from verify.search.score import INADMISSIBLE, Target
from verify.search.simplify import plainest, simplify
from verify.terms.claim import Claim
from verify.terms.term import Term

NEAR = -0.05  # a score from which polishing may well break the bound
GROSS = 1e-3  # a score that breaks it so plainly that only a ceiling is worth polishing for


def generator(seed: int, *task: object) -> np.random.Generator:
    """Each task has its own stream, so that no result depends on the order of the work."""
    digest = blake2b(repr((seed, *task)).encode(), digest_size=16).digest()
    return np.random.default_rng(int.from_bytes(digest))


class Hunt:
    """`merit` is that of the best exact point so far: its ratio less 1, from below."""

    def __init__(self, claim: Claim, part: Term, ceiling: Fraction | None, effort: Effort) -> None:
        self.claim, self.part, self.effort = claim, part, effort
        self.ceiling = None if ceiling is None else ceiling - 1
        self.populations: list[Population] = []
        self.best: tuple[Population, Point] | None = None
        self.merit: Fraction | None = None
        self.breaks: dict[int, Point] = {}  # by the population's place, which is its simplicity
        self.admissible: list[Witness] = []  # points that may have no merit, but are defined
        self.found_at: float | None = None
        self.polishes, self.spent = effort.polishes, 0

    @property
    def done(self) -> bool:
        """Whether the proved ceiling is reached. The other shapes are still tried, against a
        fault."""
        if self.merit is None or self.ceiling is None:
            return False
        return self.ceiling - self.merit <= CLOSE * abs(1 + self.ceiling)

    @property
    def evaluations(self) -> int:
        return self.spent + sum(population.evaluations for population in self.populations)

    @property
    def safe(self) -> bool:
        return self.ceiling is not None and self.ceiling <= 0

    @property
    def record(self) -> float:
        """The merit as a score."""
        if self.merit is None or self.merit + 1 < 1e-15:
            return INADMISSIBLE
        return log1p(float(min(self.merit, Fraction(10**300))))

    def run(self, instances: Iterable[Instance], seed: int, until_broken: bool = False) -> None:
        for instance in instances:
            target = Target(self.part, instance, constraints(self.claim, instance))
            task = self.claim.id, instance.family, sorted(instance.shape.items())
            population = Population(target, generator(seed, *task))
            population.adopt(self._kin(instance))
            self.populations.append(population)
            population.scatter(max(1, self.effort.scatter // (1 + population.float_cells // 8)))
            self._evolve(population, self.effort.generations // (4 if self.done else 1), 0.05)
            if population.score > NEAR:
                self._examine(population)
            if until_broken and self.breaks:
                return
        leaders = sorted(self.populations, key=lambda p: -round(p.score, 3))[: self.effort.leaders]
        for population in leaders:
            if self._is_remote(population.score) and self.safe:
                self._evolve(population, self.effort.generations * (population is leaders[0]), 0.01)
                self._examine(population)
            elif self.best is None or not (self.done or self.breaks):
                self._evolve(population, 3 * self.effort.generations, 1e-5)
                self._match(population.score)
                self._examine(population)
        if self.best and not (self.done or self.breaks or self._is_remote(self.record)):
            self._match(self.record)
        if self.best and not self.breaks and (self.ceiling is None or self.ceiling > 0):
            self._transfer(*self.best)

    def _is_remote(self, score: float) -> bool:
        """A chance moves by jumps, and far below its bound more digits of it say nothing."""
        return self.claim.trivial is not None and score < NEAR

    def _kin(self, instance: Instance) -> list[Population]:
        return [p for p in self.populations if p.target.instance.family == instance.family]

    def _evolve(self, population: Population, generations: int, gain: float) -> None:
        generations = generations * population.size // POPULATION
        stage = max(1, self.effort.generations // 4)
        for start in range(0, generations, stage):
            before = population.score
            if before > 0 and not self.breaks:  # a first counterexample is certified at once
                return
            population.evolve(min(stage, generations - start))
            # Under a proved ceiling there is no counterexample to wait for, only a ratio to raise.
            if (self.safe or self.breaks) and population.score < before + gain:
                return

    def _match(self, score: float) -> None:
        """See whether the simplest shape does as well at simple rationals, as it often does."""
        first = self.populations[0]
        held = self.best is not None and self.best[0] is first and score < self.record + 1e-7
        if self._is_light(first) and not held and score > max(self.record - 1e-7, INADMISSIBLE):
            floor = score - 1e-9
            for point in plainest(first.target, floor, first.point(), first.rng, patient=True)[:4]:
                self._consider(first, point)
            if self.best is not None and self.best[0] is first:
                self._polish(*self.best, score)

    def _polish(self, population: Population, point: Point, score: float) -> None:
        if self._is_remote(score) or (self.breaks and self.ceiling is None):
            return
        if self._is_light(population) and (score < GROSS or self.ceiling is not None):
            rounds = self.effort.rounds if score > NEAR or self.ceiling is not None else 6
            rounds = rounds if self.claim.trivial is None else min(rounds, 8)
            point, spent = polish(population.target, point, self.ceiling, rounds)
            self.spent += spent
            self._consider(population, point)

    def _transfer(self, source: Population, point: Point) -> None:
        """Try the best point on the other shapes, where floats could not see a slight excess."""
        for population in self._kin(source.target.instance):
            knobs = population.knobs
            moved = {x: point.get(x, Fraction(0)) for x in knobs}
            fits = population is not source and all(moved[x] in knobs[x] for x in knobs)
            if fits and not self.breaks and population.target.estimate([moved])[0] > NEAR:
                self._consider(population, moved)

    def _examine(self, population: Population) -> None:
        """Take a population's best point into exact arithmetic, if it may set a record."""
        score, target, light = population.score, population.target, self._is_light(population)
        better = score > self.record + (1e-7 if light else 0.01) or self.best is None
        close = light and score > max(self.record - 0.02, NEAR) and not self.breaks
        # Without a proof, any shape that comes close may be the one that breaks the bound.
        rival = close and (self.polishes > 0 or not self.safe)
        if score <= INADMISSIBLE or self.done or not (better or rival):
            return
        self.polishes -= 1
        slack = 0.1 if self._is_remote(score) else 1e-10 if light else 1e-3
        floor = score - min(slack, score / 2 if score > 0 else 1)
        point = population.point()
        plain = point
        if not self._is_remote(score):
            plain = [*plainest(target, floor, point, population.rng), point][0]
        plain = simplify(plain, population.knobs, lambda ps: list(target.estimate(ps) >= floor), 2)
        for candidate in (plain, point):
            if self._consider(population, candidate):
                if better or self.polishes >= 0:
                    self._polish(population, candidate, score)
                break

    def _consider(self, population: Population, point: Point) -> bool:
        """Note an exact point. False if it is not certainly admissible."""
        ((merit, broken),) = population.target.exact([point])
        if broken:
            self.breaks[self.populations.index(population)] = point
            self.found_at = self.found_at or perf_counter()
        if merit is not None:
            self._note(population, point, merit)
        return merit is not None or broken

    def _note(self, population: Population, point: Point, merit: Fraction) -> None:
        if self.merit is None or merit > self.merit + CLOSE / 1000:
            self.best, self.merit = (population, point), merit

    def _is_light(self, population: Population) -> bool:
        """Whether many of its points can be evaluated exactly."""
        return population.cells <= LIGHT

    def worst(self) -> Witness | None:
        """The best point, at the simplest rationals that lose nothing that is reported."""
        if self.best is None or self.merit is None:
            return None
        population, point = self.best
        floor = self.merit - CLOSE / 100 * abs(1 + self.merit)

        def keeps(points: Sequence[Point]) -> list[bool]:
            return [m is not None and m >= floor for m, _ in population.target.exact(points)]

        if self._is_light(population):
            point = self._exactly(population, simplify(point, population.knobs, keeps))
            self._consider(population, point)
        return Witness(population.target.instance, point)

    def _exactly(self, population: Population, point: Point) -> Point:
        """If a ball hides that the ratio is a simple rational, a point where it is so exactly."""
        ((merit, _),) = population.target.exact([point])
        simple = (merit or Fraction(0)).limit_denominator(100)
        if merit is None or simple == 0 or not 0 < simple - merit < CLOSE**2:
            return point
        for _ in range(3):
            plain = plainest(population.target, self.record - 1e-9, point, population.rng, True)
            for other, (found, _) in zip(plain, population.target.exact(plain) if plain else []):
                if found == simple:
                    return other
        return point

    def first_break(self) -> Witness | None:
        places = ((self.populations[k].target.instance, point) for k, point in self.breaks.items())
        return next((Witness(*place) for place in places), None)

    def shrunk(self) -> Witness | None:
        """The counterexample of the simplest shape, at the simplest rationals."""
        if not self.breaks:
            return None
        population, point = self.populations[min(self.breaks)], self.breaks[min(self.breaks)]
        target, light = population.target, self._is_light(population)

        def breaks(points: Sequence[Point]) -> list[bool]:
            return [broken for _, broken in target.exact(points)]

        plain = plainest(target, -1e-9 if light else 0.01, point, population.rng)[
            : 4 if light else 1
        ]
        point = next((p for p in plain if breaks([p])[0]), point)
        if light:
            point = simplify(point, population.knobs, breaks, 4)
        return Witness(target.instance, point)
