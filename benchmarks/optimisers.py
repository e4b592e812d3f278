"""The peers of the search. Each drives down log(1 - ratio) on a cube, and restarts for ever.

The logarithm keeps their steps and their stopping rules alive at any distance from the bound.
"""

import math
import warnings
from contextlib import suppress
from fractions import Fraction
from itertools import count
from time import perf_counter

import hypothesis
import mpmath
import numpy as np
import sympy
from hypothesis import strategies
from scipy.optimize import differential_evolution

from benchmarks.formulas import expression
from verify.kernel.witness import Witness, read

with warnings.catch_warnings(action="ignore"):  # that it cannot plot
    import cma

WORST = 50.0  # the loss where the ratio is undefined, or a candidate was rejected


class Over(BaseException):
    """Ends a search from inside its objective."""


class Scales:
    """Maps from [-1, 1] that span 10^-decades to 10^decades, half of it within 10^-4 to 10^4."""

    def __init__(self, number, decades):
        self.number, self.decades = number, decades

    def positive(self, u):
        u = float(u)
        return self.number(10.0 ** (3 * u + (self.decades - 3) * u**3))

    def real(self, u):
        return self.positive(2 * abs(u) - 1) * int(np.sign(u))

    def share(self, u):
        """In (0, 1), on a log scale towards both ends and towards the middle."""
        r = self.real(u)
        return (1 + r / (1 + r * r) ** 0.5) / 2


class Objective:
    """What a peer minimises. A candidate goes to the product's own exact certification."""

    def __init__(self, case, claim, instance, cut, precise):
        left, right = expression(case.left), expression(case.right)
        symbols = sorted((left / right).free_symbols, key=str)
        self.sides = sympy.lambdify(symbols, (left, right), "mpmath" if precise else "math")
        self.names, self.place, self.size = list(map(str, symbols)), case.place, len(symbols)
        self.claim, self.instance, self.precise = claim, instance, precise
        self.threshold = mpmath.mpf(cut) - 1e-45 if precise else float(cut)  # short of rounding
        self.alarms, self.seconds = 0, None

    def restart(self, number):
        """Narrow and wide ranges take turns."""
        decades = ((20, 60) if self.precise else (6, 20))[number % 2]
        mpmath.mp.dps = 40 + 3 * decades
        self.scales = Scales(mpmath.mpf if self.precise else float, decades)

    def race(self, peer, seed, budget):
        self.start, self.budget = perf_counter(), budget
        with suppress(Over), mpmath.workdps(15), warnings.catch_warnings(action="ignore"):
            peer(self, seed)

    def __call__(self, u):
        if perf_counter() - self.start > self.budget:
            raise Over
        try:
            values = self.place(self.scales, *u)
            left, right = self.sides(*values)
            margin = float(1 - left / right - self.threshold)
        except (ArithmeticError, TypeError, ValueError):
            return WORST
        if not (right > 0 and math.isfinite(margin)):
            return WORST
        if margin >= 0:
            return math.log(margin + 1e-300)
        if self.certified(values):
            self.seconds = perf_counter() - self.start
            raise Over
        self.alarms += 1
        return WORST

    def certified(self, values):
        exact = (Fraction(*mpmath.libmp.to_rational(mpmath.mpf(x)._mpf_)) for x in values)
        named = dict(zip(self.names, exact))
        point = {knob: named[knob.name] for knob in self.instance.knobs}
        reading = read(self.claim, Witness(self.instance, point))
        return reading is not None and reading.broken is not None


def evolution(objective, seed):
    rng, cube = np.random.default_rng(seed), [(-1, 1)] * objective.size
    for number in count():
        objective.restart(number)
        differential_evolution(objective, cube, maxiter=150, tol=1e-4, polish=False, seed=rng)


def cma_es(objective, seed):
    """With a population that doubles every other restart. It needs two coordinates at least."""
    rng, size = np.random.default_rng(seed), objective.size
    for number in count():
        objective.restart(number)
        options = {
            "popsize": 8 << number // 2,
            "seed": int(rng.integers(1, 2**31)),
            "tolx": 1e-17,
            "tolfun": 1e-6,
            "maxiter": 300,
            "verbose": -9,
        }
        strategy = cma.CMAEvolutionStrategy(rng.uniform(-1, 1, max(size, 2)), 0.5, options)
        while not strategy.stop():
            points = strategy.ask()
            mirrored = 1 - np.abs((np.array(points)[:, :size] + 1) % 4 - 2)
            strategy.tell(points, [objective(u) for u in mirrored])


def targeted(objective, seed):
    """Hypothesis, climbing by `target`, and with no time spent on shrinking."""
    cube = strategies.tuples(*[strategies.floats(-1, 1)] * objective.size)
    settings = hypothesis.settings(
        max_examples=500,
        database=None,
        deadline=None,
        phases=["generate", "target"],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    for number in count():
        objective.restart(number)

        @hypothesis.seed(1000 * seed + number)
        @settings
        @hypothesis.given(cube)
        def holds(u):
            hypothesis.target(-objective(u))

        holds()


# The second entry says whether the ratio is computed in mpmath, or else in floats.
PEERS = {
    "Hypothesis, mpmath": (targeted, True),
    "DE, floats": (evolution, False),
    "DE, mpmath": (evolution, True),
    "CMA-ES, mpmath": (cma_es, True),
}
