"""The search on generic instances, of which nothing is known: no shape promises more than another,
and the counterexample may sit anywhere. Each shape gets a like amount of work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

import numpy as np

from verify.kernel.witness import LIGHT, PRECISIONS, Witness, constraints
from verify.numeric.instance import Instance, Point
from verify.options import Effort
from verify.search.climb import CLIMBERS, TRIALS, climb
from verify.search.evolve import POPULATION, Population
from verify.search.hunt import NEAR, Hunt, generator
from verify.search.lattice import lattices
from verify.search.polish import polish
from verify.search.score import APART, INADMISSIBLE, Target
from verify.search.simplify import least, simplify
from verify.terms.build import ZERO, total
from verify.terms.claim import Claim
from verify.terms.term import Term, subterms

WORK = 2500  # for each generation of the effort, and each stage; one is about an exact operation
CHUNK = 48
BRIEF = 500  # points of a lattice, at a glance
BITS = 640  # of a polish
HINTS = 6  # of the claim's own numbers, which join the lattice


def balanced(part: Term) -> Term:
    """`0 <= a - b` as `b <= a`, so that the ratio of the sides says how near it is to failing."""
    if part.op not in ("le", "lt") or ZERO not in part.args:
        return part
    sides: tuple[list[Term], list[Term]] = [], []

    def place(t: Term, side: int) -> None:
        if t.op in ("add", "neg"):
            for arg in t.args:
                place(arg, side if t.op == "add" else 1 - side)
        elif t is not ZERO:
            negative = t.op == "num" and t.data < 0
            sides[1 - side if negative else side].append(-t if negative else t)

    for side, t in enumerate(part.args):
        place(t, side)
    return Term(part.op, tuple(map(total, sides))) if all(sides) else part


def bits_for(points: Iterable[Point]) -> int:
    """Enough precision for a contact of high order at these points."""
    sizes = (max(abs(x.numerator), x.denominator).bit_length() for p in points for x in p.values())
    return min(PRECISIONS[-1], 300 + 6 * max(sizes, default=0))


class Survey(Hunt):
    """It stops at the first shape on which the part is broken."""

    def __init__(self, claim: Claim, part: Term, ceiling: Fraction | None, effort: Effort) -> None:
        super().__init__(claim, part if claim.proof else balanced(part), ceiling, effort)
        self.budget = WORK * effort.generations
        numbers = (t.data for t in subterms(part, *claim.assumptions) if t.op == "num")
        self.hints = [x for x in numbers if abs(x) not in (0, 1, 2, 3)][:HINTS]
        self.broken: list[Point] = []  # of the last shape

    def _population(self, instance: Instance, seed: int) -> Population:
        target = Target(self.part, instance, constraints(self.claim, instance))
        rng = generator(seed, sorted(instance.shape.items()))
        population = Population(target, rng, largest=True)
        population.size = max(8, min(POPULATION, population.affords(self.budget // 30)))
        self.populations.append(population)
        return population

    def glance(self, instances: Iterable[Instance], seed: int) -> None:
        """A small lattice alone, on those instances that are small."""
        for instance in instances:
            if (population := self._population(instance, seed)).cells <= LIGHT:
                self._probe(population, brief=True)
            if self.breaks:
                return

    def run(self, instances: Iterable[Instance], seed: int, until_broken: bool = True) -> None:
        for instance in instances:
            self._probe(population := self._population(instance, seed))
            population.scatter(1)
            if not self.breaks and population.knobs:
                self._explore(population)
            if self.breaks:
                return

    def _affords(self, population: Population, share: float = 1) -> int:
        """How many points this share of a stage's work evaluates exactly. Long sums of fractions
        cost more than their length."""
        return int(share * self.budget / population.work / (5 if population.cells > 40 else 1))

    def _probe(self, population: Population, brief: bool = False) -> None:
        size = max(8, min(BRIEF if brief else 6000, population.affords(self.budget // 4)))
        for lattice in lattices(population.target, self.hints, size, population.rng):
            population.evaluations += len(lattice.picks)
            most = max(2, min(CHUNK if brief else 900, self._affords(population, 0.3)))
            few = max(1, min(8, self._affords(population, 0.1)))
            plain = list(lattice.points(lattice.admissible[:few]))
            self.admissible += [Witness(population.target.instance, point) for point in plain[:1]]
            self._try(population, chain(islice(lattice.doubtful(), most), plain))
            if self.breaks:
                return

    def _try(self, population: Population, points: Iterator[Point]) -> None:
        """Exactly, a few at a time. Those that need a high precision come last."""
        again, vast, size = list[Point](), list[Point](), CHUNK // 4
        while not self.breaks and (drawn := list(islice(points, size))):
            needs = [(bits_for([point]), point) for point in drawn]
            usual = [pair for pair in needs if pair[0] < PRECISIONS[2]]
            vast += [point for bits, point in needs if bits >= PRECISIONS[2]]
            if usual:
                self._weigh(population, [p for _, p in usual], max(bits for bits, _ in usual))
            if not self.breaks:
                again += [p for _, p in usual if any(999 <= abs(x) <= 1001 for x in p.values())]
            size = min(2 * size, CHUNK)
        few = min(24, self._affords(population, 0.01))
        vast = vast[: few // 2] + vast[few // 2 :][:: 1 + len(vast) // (1 + few // 2)][:few]
        for batch, bits in [(again[:few], PRECISIONS[2]), (vast, 0)]:
            if batch and not self.breaks:
                self._weigh(population, batch, bits or bits_for(batch))

    def _weigh(self, population: Population, points: list[Point], bits: int) -> None:
        target = replace(population.target, bits=bits)
        found = list(zip(target.exact(points), points))
        self.spent += len(points)
        self.broken = [point for (_, broken), point in found if broken]
        if self.broken:
            population.target = replace(target, bits=max(bits, population.target.bits))
            self._consider(population, self.broken[0])
        elif merits := [(merit, point) for (merit, _), point in found if merit is not None]:
            merit, point = max(merits, key=lambda pair: pair[0])
            self._note(population, point, merit)

    def _explore(self, population: Population) -> None:
        effort, batch = self.effort, CLIMBERS * TRIALS
        scatter = min(effort.scatter, population.affords(self.budget // 4) // population.size)
        population.scatter(max(1, scatter))
        generations = population.batches(self.budget, population.size)
        wanted = effort.generations * min(len(population.knobs), 6) // 2
        for _ in range(max(1, min(generations, wanted) // 4)):
            if population.score <= 0:
                population.evolve(min(4, generations))
        if population.score > 0:
            self._weigh(population, [population.point(k) for k in range(2)], PRECISIONS[1])
        summits = population.positions[[population.scores.argmax()]]
        scores = np.array([population.score])
        steps = min(effort.generations, population.batches(self.budget, batch))
        if not self.breaks and steps > 3:
            others, heights = climb(population, 4 * batch, steps)
            population.add(others)
            summits, scores = np.vstack([summits, others]), np.concatenate([scores, heights])
        for point in self._promising(population, summits, scores):
            if self.breaks or self.done:
                break
            self._refine(population, point)

    def _promising(
        self, population: Population, summits: np.ndarray, scores: np.ndarray
    ) -> Iterator[Point]:
        """The highest summit, and those nearly as high that lie away from ends and limits."""
        best = int(scores.argmax())
        near = (scores > NEAR / 10) | (np.abs(scores + APART) < 1e-3)
        near &= np.abs(summits - summits[best]).max(1) > 0.01
        inner = np.flatnonzero(near)
        inner = inner[np.argsort(population.extremity(summits[inner]), kind="stable")]
        for k in [best, *inner[: self.effort.polishes // 2]]:
            if scores[k] > INADMISSIBLE:
                yield population.point_at(summits[k])

    def _refine(self, population: Population, point: Point) -> None:
        most = self._affords(population, 0.6)
        if most > 40 * len(point):
            target, rounds = replace(population.target, bits=BITS), self.effort.rounds
            point, spent = polish(target, point, self.ceiling, rounds, most, until_broken=True)
            self.spent += spent
        self._weigh(population, [point], bits_for([point]))

    def _is_light(self, population: Population) -> bool:
        return self._affords(population) > 10 * len(population.knobs)

    def shrunk(self) -> Witness | None:
        if not self.breaks:
            return None
        ((place, point),) = self.breaks.items()
        population = self.populations[place]
        target, light = population.target, self._is_light(population)
        if light and (witness := super().shrunk()):
            point = witness.point

        def breaks(points: Sequence[Point]) -> list[bool]:
            if light:
                return [broken for _, broken in target.exact(points)]
            return list(target.estimate(points) > 0)

        plain = point
        if not light and population.batches(10 * self.budget, 10 * len(point)) > 5:
            plain = simplify(point, population.knobs, breaks)
        plain = least(plain, population.knobs, breaks)
        return Witness(target.instance, plain if target.exact([plain])[0][1] else point)
