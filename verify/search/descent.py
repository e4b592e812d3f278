"""A quasi-Newton method (BFGS) from many starts at once, in floats. With a dozen knobs or more,
random moves no longer find a counterexample that lies in a narrow valley."""

import numpy as np

from verify.numeric.arrays import Array
from verify.search.objective import INADMISSIBLE
from verify.search.population import Population

STARTS = 32
PROBE = 1e-7  # the step of a difference quotient
STRIDES = np.array([3, 1, 0.3, 0.05, 0.004])  # multiples of the proposed move that are tried
FARTHEST = 0.1  # that a proposed move goes along any axis


def batch_size(population: Population) -> int:
    """The points that one step scores."""
    return STARTS * (len(population.knobs) + len(STRIDES))


def descend(population: Population, steps: int) -> Array:
    """The positions that it reaches. It stops at a counterexample. A start that has converged, or
    that is inadmissible, is drawn again."""
    rng, width = population.rng, len(population.knobs)
    axes, rows = np.eye(width), np.arange(STARTS)

    def scores(x: Array) -> Array:
        return population.score_of(x.reshape(-1, width).clip(0, 1)).reshape(x.shape[:-1])

    x, moved, before = (np.zeros((STARTS, width)) for _ in range(3))
    height, inverse = np.zeros(STARTS), np.zeros((STARTS, width, width))
    again = np.ones(STARTS, bool)
    for _ in range(steps):
        if again.any():
            x[again], moved[again] = rng.uniform(0.3, 0.75, (again.sum(), width)), 0
            height[again], inverse[again] = scores(x[again]), axes / 100
        slope = ((scores(x[:, None] + PROBE * axes) - height[:, None]) / PROBE).clip(-1e6, 1e6)
        change = before - slope
        bend = (moved * change).sum(1)[:, None, None]
        weight = np.divide(1, bend, out=np.zeros(bend.shape), where=bend > 1e-20)
        turn = axes - weight * moved[:, :, None] * change[:, None]
        inverse = turn @ inverse @ turn.mT + weight * moved[:, :, None] * moved[:, None]
        move = (inverse @ slope[..., None])[..., 0]
        move /= np.maximum(1, np.abs(move).max(1, keepdims=True) / FARTHEST)
        trials = (x + STRIDES[:, None, None] * move).clip(0, 1)
        found = scores(trials)
        choice = found.argmax(0)
        gain = found[choice, rows] - height
        again = (gain < 1e-9) | (found[choice, rows] <= INADMISSIBLE)
        moved, before = trials[choice, rows] - x, slope
        x, height = trials[choice, rows], found[choice, rows]
        if height.max() > 0:
            break
    return x
