"""Moves vectors and values until they meet all of a model's inequalities and reach a target, by the
method of Levenberg and Marquardt on what falls short. The dimension stays as it is given."""

from collections.abc import Sequence

import numpy as np

from verify.numeric.arrays import Array
from verify.prove.gram.model import Inequality
from verify.prove.gram.sampled import Block, Sampled, gaps, product
from verify.prove.gram.worst import Configuration

STEPS, PATIENCE = 60, 8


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

    def polished(self, start: Configuration, target: float, margin: float) -> Configuration | None:
        """Each inequality gets this margin, and the bound keeps its value. None if that fails."""
        kept = float(self.gaps(start)[-1])
        left = target * kept if self.has_bound else target
        aims = np.append(margin * ~self.equal, self.scales[-2:] * [left, kept])
        both_ways = np.append(self.equal, [False, self.has_bound])

        def shortfall(at: Configuration) -> Array:
            found = (self.gaps(at) * self.scales - aims).astype(float)
            found[-1] *= self.has_bound
            return np.asarray(np.where(both_ways, found, np.minimum(found, 0)))

        at = Configuration(start.atoms.astype(np.longdouble), start.values.astype(np.longdouble))
        short, history = shortfall(at), list[float]()
        for _ in range(STEPS):
            history.append(size := float(np.linalg.norm(short)))
            if np.abs(short).max() <= max(margin / 4, 1e-16):
                return at
            if (
                not np.isfinite(size)
                or size > 0.7 * (history[-PATIENCE - 1 : -PATIENCE] or [np.inf])[0]
            ):
                break
            rough = Configuration(at.atoms.astype(float), at.values.astype(float))
            wanted = both_ways | (short < 0)
            slopes = self.slopes(rough, wanted)
            damping = np.eye(slopes.shape[1]) * (min(size, size**0.5) / 10 + 1e-13)
            step = np.linalg.solve(slopes.T @ slopes + damping, -slopes.T @ short[wanted])
            tries = [_moved(at, share * step) for share in (1.5, 1, 0.3, 0.05)]
            short, at = min(zip(map(shortfall, tries), tries), key=lambda pair: pair[0] @ pair[0])
        return at if margin == 0 and history[-1] < 1e-11 else None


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
