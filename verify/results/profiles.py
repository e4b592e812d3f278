"""What was searched, and how the ratio varies with the parameters. These are floats, for
reading."""

from collections.abc import Sequence
from contextlib import suppress
from math import exp, inf, log10

import numpy as np

from verify.numeric.arrays import TooLarge
from verify.results.finding import Searched
from verify.results.stored import plain
from verify.search.objective import OPPOSITE_SIGNS
from verify.search.population import Population
from verify.terms.claim import Claim

SWEEP = 25  # positions of each knob
SWEPT = 2  # of the best shapes; the others give their best point alone


def _ratio(score: float) -> float | None:
    return float(f"{exp(score):.6g}") if abs(score) < OPPOSITE_SIGNS / 2 else None


def searched(populations: Sequence[Population]) -> list[Searched]:
    return [
        {
            "family": p.instance.family,
            "shape": plain(p.instance.shape),
            "knobs": len(p.knobs),
            "instances": p.evaluations,
            "admissible": p.admissible,
            "ratio": _ratio(p.score),
        }
        for p in populations
    ]


def profiles(claim: Claim, populations: Sequence[Population]) -> dict[str, list[list[float]]]:
    """For each parameter, pairs (size, highest ratio seen near that size), as each knob of the
    best instances is swept across its range."""
    best: dict[str, dict[float, list[float]]] = {name: {} for name in claim.parameters}
    for rank, population in enumerate(sorted(populations, key=lambda p: -round(p.score, 3))):
        positions = population.best_position[None]
        if rank < SWEPT and (width := positions.shape[1]):
            swept = np.tile(positions, (width * SWEEP, 1))
            swept[np.arange(len(swept)), np.arange(width).repeat(SWEEP)] = np.tile(
                np.linspace(0, 1, SWEEP), width
            )
            positions = np.vstack([positions, swept])
        knobs = population.values(positions)
        scores, ev = (
            population.objective.scores(knobs, len(positions)),
            population.objective.evaluator(knobs),
        )
        ratios = list(map(_ratio, scores.tolist()))
        for name, x in claim.parameters.items():
            with suppress(TooLarge):
                sizes = np.broadcast_to(np.abs(ev(x).mid), len(ratios)).tolist()
                for size, ratio in zip(sizes, ratios):
                    if 0 < size < inf and ratio is not None:
                        place = round(log10(size) * (8 if x.sort == "int" else 1))
                        if place not in best[name] or ratio > best[name][place][1]:
                            best[name][place] = [float(f"{size:.4g}"), ratio]
    return {name: sorted(points.values()) for name, points in best.items() if len(points) > 1}
