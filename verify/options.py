"""How an audit runs. Effort is counted in evaluations, so results do not depend on the machine."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

LEAST_SHARE = 1 / 4
# Python's cycle collector runs after so many new objects, and looks again at those that it has
# seen only after so many runs. Most of them are terms that stay in caches.
GC_THRESHOLDS = 100_000, 100


class Effort(NamedTuple):
    scatter: int  # each shape starts with so many populations of random points
    generations: int  # of differential evolution, for each shape
    leaders: int  # the best shapes, which then get three times as many generations
    polishes: int  # near misses that are polished though they are not the best so far
    rounds: int  # of one polish
    probes: int  # further shapes on which the lines of the proof are tried
    shapes: int | None = None  # the most that are searched, simplest first; None for all
    searches: int = 5  # so many get all of this work each; more of them share that much

    def glance(self) -> "Effort":
        """The work of one search, on the simplest shapes. Most false claims fail there."""
        return self._replace(shapes=3, searches=1)

    def shared(self, searches: int) -> "Effort":
        """For each of so many searches: one for each part of a claim on each shape."""
        share = min(1, max(LEAST_SHARE, self.searches / max(1, searches)))
        return self._replace(
            scatter=ceil(self.scatter * share), generations=ceil(self.generations * share)
        )

    def lighter(self) -> "Effort":
        """For a side question, such as whether a hypothesis is needed."""
        return self._replace(
            scatter=self.scatter // 2,
            generations=self.generations // 3,
            leaders=1,
            polishes=1,
            rounds=8,
        )


EFFORTS = {
    "quick": Effort(4, 9, 1, 2, 30, 1),
    "standard": Effort(8, 24, 2, 4, 60, 3),
    "deep": Effort(40, 240, 6, 12, 200, 12),
}
TIME_LIMITS = {"quick": 60.0, "standard": 120.0, "deep": 1200.0}  # seconds for one claim


@dataclass(frozen=True)
class Options:
    seed: int = 0
    effort: str = "standard"
