"""Hill climbing from many starts at once, in floats. Evolution settles on one maximum, which is
often a harmless case of equality. This finds the other local maxima too."""

import numpy as np

from verify.numeric.arrays import Array
from verify.search.objective import INADMISSIBLE
from verify.search.population import Population

CLIMBERS = 24
TRIALS = 10  # random moves that each climber tries at each step


def _spaced(positions: Array, count: int, distance: float) -> list[int]:
    """The indices of the first `count` positions that are not near one chosen before."""
    chosen: list[int] = []
    far = np.ones(len(positions), bool)
    while far.any() and len(chosen) < count:
        chosen.append(int(far.argmax()))
        far &= np.abs(positions - positions[chosen[-1]]).max(1) > distance
    return chosen


def climb(population: Population, scattered: int, steps: int) -> tuple[Array, Array]:
    """The positions of distinct local maxima and their scores, the highest first. The climbers
    start from the best of `scattered` random points, and all stop at a counterexample."""
    rng, width = population.rng, len(population.knobs)
    x = rng.random((scattered, width))
    if width > 2:  # then few random points have every knob of moderate size
        x[::2] = rng.uniform(0.2, 0.8, x[::2].shape)
    scores = population.score_of(x)
    order = np.argsort(-scores, kind="stable")
    order = order[scores[order] > INADMISSIBLE] if scores.max() > INADMISSIBLE else order
    starts = order[_spaced(x[order], CLIMBERS, min(0.25, 0.6 * CLIMBERS ** (-1 / width)))]
    x, scores, rows = x[starts], scores[starts], np.arange(len(starts))
    # Each climber adapts its stride, and keeps a momentum that carries it along a ridge.
    stride, momentum = np.full((len(x), 1), 0.01), np.zeros(x.shape)
    for _ in range(steps):
        if scores.max() > 0:
            break
        shape = TRIALS, len(x), width
        sizes = stride * 10.0 ** rng.uniform(-1, 0.5, (*shape[:2], 1))
        moves = sizes * rng.normal(size=shape) * (rng.random(shape) < 0.3 + 0.7 / width)
        moves[:3] = moves[:3] / 4 + momentum * rng.uniform(0.5, 3, (3, len(x), 1))
        trials = np.clip(x + moves, 0, 1)
        found = population.score_of(trials.reshape(-1, width)).reshape(shape[:2])
        best = found.argmax(0)
        better = (found[best, rows] > scores)[:, None]
        move = trials[best, rows] - x
        stride = np.where(better, (stride + 2 * np.abs(move).max(1)[:, None]) / 2, stride / 3)
        momentum = np.where(better, move + momentum / 2, momentum / 2)
        x, scores = np.where(better, x + move, x), np.maximum(scores, found[best, rows])
    order = np.argsort(-scores, kind="stable")
    order = order[_spaced(x[order], CLIMBERS, 0.01)]
    return x[order], scores[order]
