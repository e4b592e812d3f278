"""Moves vectors and values until they meet all of a model's inequalities and reach a target, by the
method of Levenberg and Marquardt on what falls short. The dimension stays as it is given."""

from collections.abc import Sequence

import numpy as np

from verify.numeric.arrays import Array
from verify.prove.gram.model import Inequality
from verify.prove.gram.sampled import Block, Sampled, gaps, product
from verify.prove.gram.worst import Configuration
from verify.prove.semidefinite.solver import Program, follow

STEPS, PATIENCE = 60, 8
NEAR = 1e-4  # the shortfall up to which the inequalities are as good as linear
IDLE = 1e5  # times the shortfall: room that no short step uses up


class System:
    """The inequalities, each scaled to a largest coefficient of 1, and then the two sides."""

    def __init__(
        self,
        sampled: Sampled,
        left: Inequality,
        bound: Inequality | None,
        rows: Sequence[Inequality] | None = None,
    ) -> None:
        self.rows = sampled.rows if rows is None else rows
        self.sampled, self.has_bound = sampled, bound is not None
        self.blocks = [*sampled.blocks(self.rows), *sampled.blocks([left])]
        self.blocks += sampled.blocks([bound or left])
        self.equal = np.array([row.is_equation for row in self.rows], bool)
        sizes = [max(map(abs, [*b.matrix.flat, *b.weights, b.constant])) or 1 for b in self.blocks]
        counts = [len(b.vectors) for b in self.blocks]
        self.scales = np.repeat([1 / float(size) for size in sizes], counts)

    def gaps(self, at: Configuration) -> Array:
        """Unscaled, and exact if the configuration is."""
        coordinates = self.sampled.exact if at.atoms.dtype == object else self.sampled.floats
        return gaps(self.blocks, product(coordinates, at.atoms), at.values)

    def meets(self, found: Array, tolerance: float = 0) -> bool:
        own = found[:-2]
        return bool((own >= -tolerance).all() and (own[self.equal] <= tolerance).all())

    def reached(self, found: Array) -> float:
        """The ratio of the two sides; or the left side, if there is no bound."""
        left, bound = map(float, found[-2:])
        return left if not self.has_bound else left / bound if bound > 0 else -np.inf

    def slopes(self, at: Configuration, wanted: Array) -> Array:
        vectors, start = self.sampled.floats @ at.atoms, 0
        found = [np.zeros((0, at.atoms.size + len(at.values)))]
        for block in self.blocks:
            chosen = wanted[start : start + len(block.vectors)]
            start += len(block.vectors)
            found += (
                [self._of_block(block, chosen, vectors, len(at.values))] if chosen.any() else []
            )
        return np.asarray(np.vstack(found) * self.scales[wanted, None])

    def _of_block(self, block: Block, chosen: Array, vectors: Array, count: int) -> Array:
        places = block.vectors[chosen]
        pulls = 2 * block.rough_matrix @ vectors[places]
        by_atoms = self.sampled.floats[places].transpose(0, 2, 1) @ pulls
        by_values = np.zeros((len(places), count))
        where = np.arange(len(places))[:, None], block.values[chosen]
        np.add.at(by_values, where, block.floats[1])
        return np.hstack([by_atoms.reshape(len(places), np.prod(by_atoms.shape[1:])), by_values])

    def polished(
        self, start: Configuration, target: float, margin: float, by_projection: bool = False
    ) -> Configuration | None:
        """Each inequality gets this margin, and the bound keeps its value. None if that fails.

        Where most inequalities are tight, a step that mends some breaks others. A step
        `by_projection` heeds them all, but it is dearer and needs a start that is close."""
        kept = float(self.gaps(start)[-1])
        left = target * kept if self.has_bound else target
        aims = np.append(margin * ~self.equal, self.scales[-2:] * [left, kept])
        both_ways = np.append(self.equal, [False, self.has_bound])

        def excess(at: Configuration) -> Array:
            found = (self.gaps(at) * self.scales - aims).astype(float)
            found[-1] *= self.has_bound
            return np.asarray(found)

        def shortfall(at: Configuration) -> Array:
            return np.asarray(np.minimum(excess(at), np.where(both_ways, np.inf, 0)))

        at = Configuration(start.atoms.astype(np.longdouble), start.values.astype(np.longdouble))
        patience, limit = (1, NEAR) if by_projection else (PATIENCE, np.inf)
        short, history = shortfall(at), [np.inf] * patience
        for _ in range(STEPS):
            history.append(size := float(np.linalg.norm(short)))
            if np.abs(short).max() <= max(margin / 4, 1e-16):
                return at
            if not size < limit or size > 0.7 * history[-patience - 1]:
                break
            rough = Configuration(at.atoms.astype(float), at.values.astype(float))
            if by_projection:
                wanted = np.append(np.ones(len(aims) - 1, bool), self.has_bound)
                slopes = self.slopes(rough, wanted)
                step = size * _shortest_step(slopes, excess(at)[wanted] / size, both_ways[wanted])
            else:
                slopes = self.slopes(rough, wanted := both_ways | (short < 0))
                damping = np.eye(slopes.shape[1]) * (min(size, size**0.5) / 10 + 1e-13)
                step = np.linalg.solve(slopes.T @ slopes + damping, -slopes.T @ short[wanted])
            tries = [_moved(at, share * step) for share in (1.5, 1, 0.3, 0.05)]
            short, at = min(zip(map(shortfall, tries), tries), key=lambda pair: pair[0] @ pair[0])
        return at if margin == 0 and history[-1] < 1e-11 else None


def _shortest_step(slopes: Array, excess: Array, equal: Array) -> Array:
    """The one with the least largest entry at which `excess + slopes @ step` is nonnegative, and
    zero where `equal`. That is a linear program. The step is zero if it has no solution."""
    count = slopes.shape[1]
    rows = np.vstack([excess, 0 * excess, slopes.T]) / np.maximum(excess, 1)
    within = np.vstack([np.zeros(2 * count), np.ones(2 * count), np.kron([1, -1], np.eye(count))])
    signs = np.hstack([rows[:, ~equal & (excess < IDLE)], within])
    found = list(follow(Program(np.zeros((len(rows), 0, 0)), signs, rows[:, equal]), 1e-10))
    return found[-1].multipliers[1:] if found and found[-1].error < 1e-2 else np.zeros(count)


def onto_face(
    system: System, start: Configuration, tight: Array, flat: Array
) -> Configuration | None:
    """One near `start` that meets the `tight` inequalities exactly, and whose atoms meet the
    equations `flat`. Those describe the worst cases. Unlike the ratio, which is level there, they
    let the method converge fast."""
    at = Configuration(start.atoms.astype(float), start.values.astype(float))
    both_ways, least = np.append(tight | system.equal, [False, False]), [np.inf] * 2 * PATIENCE
    linear = np.kron(flat, np.eye(at.atoms.shape[1]))
    linear = np.hstack([linear, np.zeros((len(linear), len(at.values)))])
    size_of = np.linalg.norm(at.atoms)
    for _ in range(STEPS):
        found = system.gaps(at) * system.scales
        wanted = both_ways | (found < 0) & (np.arange(len(found)) < len(tight))
        slopes = system.slopes(at, wanted)
        weights = 1 / (np.linalg.norm(slopes, axis=1) + 1e-3 * size_of)
        slopes = np.vstack([slopes * weights[:, None], linear])
        short = np.append(found[wanted] * weights, flat @ at.atoms)
        size = float(np.linalg.norm(short))
        if size < 1e-13 or not np.isfinite(size) or (size < 1e-7 and size > least[-1] / 2):
            break
        least.append(min(least[-1], size))
        if least[-1] > 0.7 * least[-2 * PATIENCE]:
            break
        damping = np.eye(slopes.shape[1]) * (size / 10 + 1e-13)
        at = _moved(at, np.linalg.solve(slopes.T @ slopes + damping, -slopes.T @ short))
    return at if size < 1e-7 else None


def _moved(at: Configuration, step: Array) -> Configuration:
    size = at.atoms.size
    return Configuration(at.atoms + step[:size].reshape(at.atoms.shape), at.values + step[size:])


def truncated(at: Configuration, dimension: int, seed: int = 0) -> Configuration:
    """On its first axes, or on random ones."""
    size = at.atoms.shape[1]
    axes = (
        np.random.default_rng(seed).normal(size=(size, size)) / dimension**0.5
        if seed
        else np.eye(size)
    )
    return Configuration(at.atoms @ axes[:, :dimension], at.values)


def scattered(system: System, dimensions: Sequence[int], seed: int) -> list[Configuration]:
    """Random starts, for a program that has no solution to start from."""
    rng, sampled = np.random.default_rng(seed), system.sampled
    count = len(sampled.model.values)
    sizes = (10.0 ** ((k % 3) * (-1) ** k / 2) for k in range(len(dimensions)))
    return [
        Configuration(rng.normal(0, size, (len(sampled.basis), d)), rng.normal(0, size**2, count))
        for d, size in zip(dimensions, sizes)
    ]
