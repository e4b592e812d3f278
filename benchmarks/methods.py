"""Certified brackets on worst cases, beside PEPit's floats for the same methods.

    python benchmarks/methods.py [--horizons 5 40 80] [--limit 300] [METHOD ...]

Each run has a process of its own and one BLAS thread. Times are of the processor, after a first
run at one step, in which either tool loads its modules.
Ours cover the whole audit: reading, solving, both certificates, the kernel and the finding.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
from fractions import Fraction
from math import ceil
from time import process_time

ENOUGH = 20  # times our seconds, after which PEPit is stopped
LOADING = 5  # seconds that it is given beside those, for its first run
START = ["N integer", "xs vector", "norm(x(0) - xs) <= 1"]
SMOOTH = [*START, "f convex, 1-smooth"]
# Our claim and conditions, then PEPit's own example and its arguments beside the horizon.
METHODS = {
    "gradient": (
        "f(x(N)) - f(xs)",
        [
            *SMOOTH,
            "xs minimizes f",
            "x sequence of vectors",
            "x(k+1) = x(k) - grad f(x(k)) for k >= 0",
        ],
        "unconstrained_convex_minimization.wc_gradient_descent",
        {"L": 1, "gamma": 1},
    ),
    "nesterov": (
        "f(x(N)) - f(xs)",
        [*SMOOTH, "xs minimizes f", "x, y sequences of vectors", "y(0) = x(0)"]
        + [
            "x(k+1) = y(k) - grad f(y(k)) for k >= 0",
            "y(k+1) = x(k+1) + (k/(k + 3))*(x(k+1) - x(k)) for k >= 0",
        ],
        "unconstrained_convex_minimization.wc_accelerated_gradient_convex_simplified",
        {"mu": 0, "L": 1},
    ),
    "proximal_point": (
        "h(x(N)) - h(xs)",
        [
            *START,
            "h convex",
            "xs minimizes h",
            "x sequence of vectors",
            "x(k+1) = prox(1*h, x(k)) for k >= 0",
        ],
        "unconstrained_convex_minimization.wc_proximal_point",
        {"gamma": 1},
    ),
    "halpern": (
        "norm(x(N) - T(x(N)))^2",
        [*START, "T operator, nonexpansive", "T(xs) = xs", "x sequence of vectors"]
        + ["x(k+1) = x(0)/(k + 2) + ((k + 1)/(k + 2))*T(x(k)) for k >= 0"],
        "fixed_point_problems.wc_halpern_iteration",
        {},
    ),
}


def ours(method, n):
    from verify.options import Options
    from verify.run.pipeline import audit
    from verify.text.claims import claim_from_text

    left, where, *_ = METHODS[method]
    audit(claim_from_text(f"{left} <= C", [*where, "N = 1"], "C"), Options())  # loads the modules
    start = process_time()
    constant = audit(claim_from_text(f"{left} <= C", [*where, f"N = {n}"], "C"), Options())[
        "constant"
    ]
    low, high = (constant[end] and Fraction(constant[end]) for end in ("low", "high"))
    width = f"within {float((high - low) / high):.0e}" if low and high else "no bracket"
    return process_time() - start, constant["exact"] or f"{float(high or low or 0):.10g}, {width}"


def pepit(method, n):
    from importlib import import_module

    *_, example, arguments = METHODS[method]
    folder, name = example.split(".")
    solve = getattr(import_module(f"PEPit.examples.{folder}"), name)
    solve(n=1, verbose=-1, **arguments)
    start = process_time()
    value, _ = solve(n=n, verbose=-1, **arguments)
    return process_time() - start, f"{value:.10g}"


def timed(tool, method, n, limit):
    """Seconds, megabytes and the result. A run that is stopped has taken at least the limit."""

    def limited():
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    command = [sys.executable, __file__, "--one", tool, method, str(n)]
    threads = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
    ran = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | threads, preexec_fn=limited
    )
    if ran.returncode > 0:
        raise SystemExit(ran.stderr)
    return json.loads(ran.stdout.splitlines()[-1]) if ran.returncode == 0 else (None, 0, "stopped")


def main():
    if sys.argv[1:2] == ["--one"]:
        seconds, result = {"ours": ours, "pepit": pepit}[sys.argv[2]](sys.argv[3], int(sys.argv[4]))
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(json.dumps([seconds, megabytes, result]))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*", default=list(METHODS))
    parser.add_argument("--horizons", nargs="+", type=int, default=[5, 40, 80])
    parser.add_argument("--limit", type=int, default=300, help="seconds of processor for one run")
    asked = parser.parse_args()
    print("| Method | N | Ours | s | MB | PEPit | s | Times sooner |\n" + "| --- " * 8 + "|")
    for n in asked.horizons:
        for method in asked.methods:
            mine, memory, bracket = timed("ours", method, n, asked.limit)
            limit = min(asked.limit, ceil(ENOUGH * (mine or asked.limit)) + LOADING)
            theirs, _, value = timed("pepit", method, n, limit)
            sooner = (
                f"{'over ' * (not theirs)}{(theirs or limit - LOADING) / mine:.1f}" if mine else ""
            )
            mine, theirs = (f"{t:.2f}" if t else "" for t in (mine, theirs))
            print(
                "",
                method,
                n,
                bracket,
                mine,
                memory,
                value,
                theirs,
                sooner,
                "",
                sep=" | ",
                flush=True,
            )


if __name__ == "__main__":
    main()
