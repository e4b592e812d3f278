"""The experiment on one problem: gaps against m and against d, under the catalogue's bounds."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.random import Generator

from verify.errors import Fault
from verify.numeric.arrays import Array
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.prove.derive import derive
from verify.rates.measure import Chart, Curve, envelope_gaps, fitted, modulus
from verify.rates.problem import Composite, Problem
from verify.terms.claim import Claim
from verify.terms.term import Term, term

RISK = 1e-6  # the probability with which a bound may fail
FAR = 2.0 ** np.arange(0, 100, 0.25)  # the sizes among which a bound's first useful one is sought


@dataclass(frozen=True)
class Plan:
    rows: int  # of the population
    sizes: Sequence[int]
    trials: int


PLANS = {
    "quick": Plan(1024, (16, 64, 256, 1024), 6),
    "standard": Plan(4096, (16, 32, 64, 128, 256, 512, 1024), 8),
    "deep": Plan(65536, tuple(2**k for k in range(4, 14)), 32),
}
IN_DIMENSION = 256  # the sample size while d varies


@dataclass(frozen=True)
class Guarantee:
    """A claim's bound on the gap between the envelopes' gradients. `radius(risk, sizes)` holds
    with probability 1 - RISK. It is used only while the claim is proved."""

    label: str
    claim: Claim
    radius: Callable[[Composite, Array], Array]


@dataclass(frozen=True)
class Study:
    """A further experiment, which runs along with a problem. `run(rng, trials)` draws its chart."""

    id: str
    title: str
    problem: Problem
    run: Callable[[Generator, int], Chart]


def value_at(t: Term, /, **values: Term | float | Array) -> Array:
    """A term of a claim in floats, with its symbols given by name."""
    given = {x: values[x.name] for x in t.free}
    knobs = {
        x: Floats.rounded(np.atleast_1d(v) * 1.0)
        for x, v in given.items()
        if not isinstance(v, Term)
    }
    definitions = {x: v for x, v in given.items() if isinstance(v, Term)}
    return np.asarray(Evaluator(Floats, knobs, definitions)(t).mid)


def number(x: float) -> Term:
    return term(Fraction(x))


def chernoff_level(sizes: Array, exponent: Array) -> Array:
    """A level t with psi*(t) >= exponent, where psi is the cumulant of a random sign times one of
    these sizes. Any rate gives one; this is the least over a grid of rates."""
    rates = np.geomspace(1e-16, 1e3, 160) / max(sizes.max(), 1e-300)
    tilts = rates[:, None] * sizes
    with np.errstate(over="ignore"):
        psi = np.minimum(np.log1p((2 * np.sinh(tilts / 2) ** 2).mean(1)), tilts.max(1))
    return np.asarray(((psi + exponent[..., None]) / rates).min(-1))


def _trivial(risk: Composite) -> float:
    """What is known with no theorem: both proximal points lie in the domain, and each is within
    L/rho of the regulariser's."""
    rho, lipschitz = modulus(risk), risk.lipschitz
    return float(min(4 * rho * risk.reach, 2 * (lipschitz.max() + lipschitz.mean())))


def _against(
    guarantee: Guarantee, risk: Composite, sizes: Sequence[int], gaps: Array, error: float
) -> Array:
    radii = guarantee.radius(risk, np.array(sizes, float))
    if not (gaps.max(1) - error <= radii).all():
        raise Fault(f"a measured gap exceeds the proved bound of {guarantee.claim.id}")
    return radii


def experiment(
    problem: Problem, guarantees: Sequence[Guarantee], plan: Plan, rng: Generator
) -> dict[str, Any]:
    guarantees = [g for g in guarantees if derive(g.claim).proves]
    risks = [problem.risk(rng, plan.rows, d) for d in problem.dimensions]
    gaps, error = envelope_gaps(risks[0], plan.sizes, plan.trials, rng)
    in_m = fitted("measured", plan.sizes, gaps, rng)
    wider = [envelope_gaps(risk, [IN_DIMENSION], plan.trials, rng) for risk in risks]
    in_d = fitted("measured", problem.dimensions, np.vstack([g for g, _ in wider]), rng)
    bounds, above_m, above_d = [], [], []
    for g in guarantees:
        radii = _against(g, risks[0], plan.sizes, gaps, error)
        across = [_against(g, risk, [IN_DIMENSION], *found)[0] for risk, found in zip(risks, wider)]
        useful = FAR[g.radius(risks[0], FAR) < _trivial(risks[0])]
        above_m.append(Curve(g.label, np.column_stack([plan.sizes, radii]).tolist(), style="bound"))
        above_d.append(
            Curve(g.label, np.column_stack([problem.dimensions, across]).tolist(), style="bound")
        )
        bounds.append(
            {
                "label": g.label,
                "claim": g.claim.id,
                "overshoot": float(radii[-1] / in_m.points[-1][1]),
                "informative_from": float(np.ceil(useful[0])) if len(useful) else None,
            }
        )
    charts = [
        Chart("m", "gap of the gradients", [in_m, *above_m]),
        Chart("d", "gap of the gradients", [in_d, *above_d]),
    ]
    return {
        "id": problem.id,
        "title": problem.title,
        "slope": in_m.slope,
        "slope_interval": in_m.interval,
        "slope_in_d": in_d.slope,
        "slope_in_d_interval": in_d.interval,
        "d": problem.dimensions[0],
        "rho": modulus(risks[0]),
        "sigma": float(np.sqrt((risks[0].lipschitz ** 2).mean())),
        "solver_error": max(error, *(e for _, e in wider)),
        "bounds": bounds,
        "charts": [asdict(chart) for chart in charts],
    }
