"""Digits of the sharp constant of Lemma 4.3, rhobar / (rhobar - rho), against PEPit.

PEPit solves one semidefinite programme for each pair of values, in the Euclidean case. Our one
bracket is on the worst ratio over all values and all Bregman geometries.
"""

import math
import warnings
from fractions import Fraction
from time import perf_counter

from PEPit import PEP
from PEPit.functions import ConvexFunction
from PEPit.primitive_steps import proximal_step

from benchmarks.table import hardware, head, row
from theorems.davis_drusvyatskiy.lipschitz_prox import lipschitz_prox
from verify import audit, claim_from_text

PAIRS = ((1, 2), (1, 10), (2, 3), (-1, 2), (9, 10), (999, 1000))
SOLVERS = (
    {"solver": "CLARABEL"},
    {"solver": "CLARABEL", "tol_gap_abs": 1e-14, "tol_gap_rel": 1e-14, "tol_feas": 1e-14},
    {"solver": "SCS", "eps": 1e-14, "max_iters": 20_000},
)


def digits(error):
    return math.floor(-math.log10(error)) if error else math.inf


def pepit(rho, rhobar, solver):
    """Digits and seconds. g + rho |x|^2 / 2 is convex, and its proximal points are those of g."""
    start, problem, gap = perf_counter(), PEP(), rhobar - rho
    convex = problem.declare_function(ConvexFunction)
    x, y = problem.set_initial_point(), problem.set_initial_point()
    px, py = (proximal_step(rhobar / gap * centre, convex, 1 / gap)[0] for centre in (x, y))
    problem.set_initial_condition((x - y) ** 2 <= 1)
    problem.set_performance_metric((px - py) ** 2)
    with warnings.catch_warnings(action="ignore"):  # that the tolerance was not met
        square = problem.solve(verbose=0, **solver)
    seconds = perf_counter() - start
    if square is None:
        return 0, seconds
    error = abs(Fraction(square) / Fraction(rhobar, gap) ** 2 - 1) / 2
    return min(digits(error), 16), seconds  # a float holds no more


def main():
    hardware("pepit", "cvxpy", "clarabel", "scs")
    pepit(0, 1, SOLVERS[0]), audit(claim_from_text("x <= exp(x)"))  # first calls pay for imports
    finding = audit(lipschitz_prox)
    ours = digits(Fraction(finding["ratio"]["high"]) - Fraction(finding["ratio"]["low"]))
    head("side", "rho, rhobar", "digits", "by default", "certified", "s", "our s / these")
    row("ours", "all", *["exact" if ours == math.inf else ours] * 2, "yes", finding["seconds"], "")
    for pair in PAIRS:
        runs = [pepit(*pair, solver) for solver in SOLVERS]
        best, seconds = max(runs, key=lambda run: (run[0], -run[1]))
        ratio = f"{finding['seconds'] / seconds:.0f}"
        row("PEPit", ", ".join(map(str, pair)), best, runs[0][0], "no", f"{seconds:.3f}", ratio)
    print(
        f"\nPEPit's digits are the best of {len(SOLVERS)} settings, chosen by the true value; "
        "by default is Clarabel's own tolerances. Our seconds are the whole audit."
    )


if __name__ == "__main__":
    main()
