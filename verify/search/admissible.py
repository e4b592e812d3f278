"""Turns any values of an instance's knobs into values that certainly meet a claim's hypotheses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice

import numpy as np

from verify.kernel.witness import Witness, admission
from verify.numeric.arrays import TooLarge
from verify.numeric.instance import Instance, Point
from verify.search.objective import INADMISSIBLE, Objective
from verify.search.population import Population
from verify.search.quantified import on_a_grid
from verify.terms.build import ONE
from verify.terms.claim import Claim

GENERATIONS = 30  # of the search for a first point
CANDIDATES = 12  # for that point
QUESTIONS = 3  # to the kernel, about the points that floats let pass
SHARES = [Fraction(1, 2**k) for k in (0, 1, 2, 3, 4, 6, 8, 10, 12, 14, 17, 20)]


def _certified(claim: Claim, screen: Objective, points: Sequence[Point]) -> Iterator[Witness]:
    knobs = screen.instance.knobs
    points = [p for p in points if all(p[x] in knob for x, knob in knobs.items())]
    scores = screen.scores_at(points) if points else np.zeros(0)
    likely = (
        Witness(screen.instance, p) for p, score in zip(points, scores) if score > INADMISSIBLE
    )
    return (witness for witness in islice(likely, QUESTIONS) if admission(claim, witness))


def _rounded(point: Point, digits: int) -> Point:
    return {
        x: v if x.sort == "int" else Fraction(f"{float(v):.{digits}g}") for x, v in point.items()
    }


@dataclass(frozen=True)
class Admissible:
    """`anchor` meets the hypotheses, with numbers of moderate size."""

    claim: Claim
    screen: Objective
    anchor: Witness

    @classmethod
    def find(cls, claim: Claim, instance: Instance) -> "Admissible | None":
        screen = Objective(ONE <= 2, instance, [*map(on_a_grid, instance.constraints(claim))])
        with suppress(TooLarge):
            found = Population(screen, np.random.default_rng(0))
            found.scatter(2)
            found.evolve(GENERATIONS * (found.admissible < CANDIDATES))
            positions = found.positions[found.scores > INADMISSIBLE]
            best = positions[np.argsort(found.extremity(positions), kind="stable")[:CANDIDATES]]
            points = [_rounded(found.point_at(u), digits) for digits in (1, 3, 17) for u in best]
            for anchor in _certified(claim, screen, points):
                return cls(claim, screen, anchor)
        return None

    def near(self, point: Point) -> Witness:
        """The point if it meets the hypotheses, and else one on the way from it to the anchor."""
        start, knobs = self.anchor.point, self.screen.instance.knobs

        def between(share: Fraction) -> Point:
            steps = {x: share * (point[x] - start[x]) for x in knobs}
            return {x: start[x] + (round(s) if knobs[x].whole else s) for x, s in steps.items()}

        return next(_certified(self.claim, self.screen, [*map(between, SHARES)]), self.anchor)
