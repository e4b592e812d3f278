"""Many points of a region, in floats. Unlike `samples.py`, these meet equations."""

from collections.abc import Sequence

import numpy as np

from verify.kernel.closed.region import Region
from verify.numeric.arrays import Array
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.intervals import LINE
from verify.terms.signs import NEGATIVE, NIL, POSITIVE
from verify.terms.term import Term

DRAWS, KEPT, NEWTON_STEPS = 1500, 600, 16
SPREADS = (0.02, 0.2, 0.6, 1.5, 4)  # of the logarithms of the coordinates of one point


class Points:
    """They crowd where inequalities are apt to be tight: near the ends of the ranges, and where
    variables are equal."""

    def __init__(self, region: Region, variables: Sequence[Term]) -> None:
        self._region, self.variables = region, variables
        rng, shape = np.random.default_rng(0), (len(variables), DRAWS)
        knobs = rng.normal(size=shape) * rng.choice(SPREADS, DRAWS)
        knobs = np.where(rng.random(shape) < 0.15, np.roll(knobs, 1, 0), knobs)
        self._knobs = self._feasible(knobs + rng.normal(size=DRAWS))[:, :KEPT]
        self.count = self._knobs.shape[1]
        self._evaluator = self._at(self._knobs)

    def _at(self, knobs: Array) -> Evaluator:
        columns = {}
        for x, u in zip(self.variables, knobs):
            low, high = map(float, self._region.box.get(x, LINE))
            if np.isfinite(high - low):
                u = low + (high - low) / (1 + np.exp(-u))
            elif np.isfinite(low) or np.isfinite(high):
                u = low + np.exp(u) if np.isfinite(low) else high - np.exp(u)
            columns[x] = Floats.rounded(u)
        return Evaluator(Floats, columns, {})

    def _values(self, terms: Sequence[Term], knobs: Array) -> Array:
        at = self._at(knobs)
        return np.array([np.broadcast_to(at(t).mid, knobs.shape[1]) for t in terms])

    def _feasible(self, knobs: Array) -> Array:
        """Moves them onto the equations by Newton's method, and keeps those that meet all facts."""
        facts = self._region.facts
        equations = [t for t, signs in facts.items() if signs == NIL]
        nudges = 1e-7 * np.eye(len(knobs))[:, :, None]
        for t in equations * (NEWTON_STEPS if len(equations) == 1 else 2 * NEWTON_STEPS):
            (off,) = self._values([t], knobs)
            slopes = np.array([self._values([t], knobs + h)[0] - off for h in nudges]) / 1e-7
            step = off * slopes / (slopes**2).sum(0)
            knobs = knobs - step / np.maximum(1, np.abs(step).max(0))
        met = np.isfinite(knobs).all(0)
        for signs, y in zip(facts.values(), map(self._at(knobs), facts)):
            seen = np.where(y.mid > 0, POSITIVE, np.where(y.mid < 0, NEGATIVE, 0))
            met &= np.abs(y.mid) <= 8 * y.error if signs == NIL else seen & signs > 0
        return knobs[:, met]

    def values(self, t: Term) -> Array:
        return np.broadcast_to(self._evaluator(t).mid, self.count)

    def side(self, t: Term) -> int:
        """POSITIVE or NEGATIVE if only that sign is seen beyond rounding errors; else 0."""
        y = self._evaluator(t)
        above, below = ((sign * y.mid > 1e3 * y.error + 1e-9).any() for sign in (1, -1))
        seen = (
            POSITIVE
            if np.nansum(np.sign(y.mid) * (np.abs(y.mid) > 1e3 * y.error)) >= 0
            else NEGATIVE
        )
        return 0 if above and below else POSITIVE if above else NEGATIVE if below else seen

    def least(self, t: Term) -> Array:
        """The coordinates of a point near which `t` is least, by a shrinking random search."""
        rng, knobs = np.random.default_rng(0), self._knobs
        for k in range(14):
            best = knobs[:, [np.nan_to_num(self._values([t], knobs)[0], nan=np.inf).argmin()]]
            near = best + 0.5**k * rng.normal(size=(len(best), 200))
            knobs = np.hstack([best, self._feasible(near)])
        return np.asarray(self._values(self.variables, best)[:, 0])
