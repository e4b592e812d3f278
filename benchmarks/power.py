"""Seconds to a certified counterexample when a sharp bound is cut, against three optimisers.

Every trial has a fresh process, forked after all sides have been warmed on another claim. The
peers are handed a parametrisation of each claim, and for A.4 the least shape on which it is sharp.
"""

import argparse
import gc
import multiprocessing
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.optimisers import PEERS, Objective
from benchmarks.table import hardware, head, row
from theorems.davis_drusvyatskiy.contraction import contraction, finite_sets
from verify import audit
from verify.options import Options
from verify.search import generic
from verify.text.claims import claim_from_text
from verify.text.expression import with_bound

CUTS = ("1e-6", "1e-12", "1e-20", "1e-30")
SIDES = ("ours", *PEERS)


class Case(NamedTuple):
    left: str
    right: str
    where: str | None  # None for A.4, where the two sides are the peers' copy of the theorem
    place: Callable  # from the cube to the variables, in alphabetical order


KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"
NORM = "sqrt(G12_1**2 + G12_2**2)"


def coins(s, u, v):
    return s.share(u), s.share(v)


KNOWN = {
    "Hoeffding": Case(
        "log(1 - p + p*exp(t)) - p*t",
        "t**2/8",
        "0 <= p <= 1",
        lambda s, u, v: (s.share(u), s.real(v)),
    ),
    "Pinsker": Case("2*(p - q)**2", KL, "0 < p < 1, 0 < q < 1", coins),
    "A.4": Case(
        f"abs(min(F12, {NORM}) - min(0, F12 + {NORM}))/2",
        "sqrt(2)*(abs(G12_1 + G12_2) + abs(G12_1 - G12_2))/4",
        None,
        lambda s, *cube: [s.number(u) for u in cube],  # it is homogeneous, so needs no log scale
    ),
}
# Chosen before any side was run on them. Three are sharp in a limit, the last at x = y = pi/3.
UNTUNED = {
    "Shafer": Case("3*x/(1 + 2*sqrt(1 + x**2))", "atan(x)", "x > 0", lambda s, u: [s.positive(u)]),
    "Hellinger": Case(
        "(sqrt(p) - sqrt(q))**2 + (sqrt(1 - p) - sqrt(1 - q))**2", KL, "0 < p < 1, 0 < q < 1", coins
    ),
    "Lin's mean": Case(
        "(b - a)/log(b/a)",
        "((a**(1/3) + b**(1/3))/2)**3",
        "0 < a < b",
        lambda s, u, v: (s.positive(u), s.positive(u) + s.positive(v)),
    ),
    "Triangle": Case(
        "sin(x) + sin(y) + sin(x + y)",
        "3*sqrt(3)/2",
        "0 <= x <= 3, 0 <= y <= 3",
        lambda s, *cube: [1.5 * (1 + s.number(u)) for u in cube],
    ),
}
WARM_UP = Case("log(1 + x)", "x", "x > 0", lambda s, u: [s.positive(u)])
CASES = KNOWN | UNTUNED | {"warm-up": WARM_UP}


def trial(name, cut, side, seed, budget):
    """Seconds to a witness or None, false alarms, and the seconds of our whole audit."""
    case = CASES[name]
    claim = contraction
    if case.where is not None:
        claim = claim_from_text(f"{case.left} <= {case.right}", case.where)
    if float(cut):
        claim = with_bound(claim, f"(1 - {cut})*printed")
    if side == "ours":
        finding = audit(claim, Options(seed))
        wrong = finding["verdict"] == "refuted" and not float(cut)
        return finding.get("seconds_to_witness"), int(wrong), finding["seconds"]
    if case.where is None:
        instance = finite_sets.instance(claim, {"points": 2, "m": 1, "K": 2})
    else:
        instance = next(generic.instances(claim))
    peer, precise = PEERS[side]
    objective = Objective(case, claim, instance, cut, precise)
    objective.race(peer, seed, budget)
    if objective.seconds and not float(cut):
        raise SystemError(f"{side} has a certified counterexample to {name}, which is true")
    return objective.seconds, objective.alarms, None


def report(names, results, budget):
    def cost(name, cut, side):
        return min(results[name, cut, side][0] or budget, budget)

    head("claim", "cut", *(f"{side}, s" for side in SIDES), "best peer / ours", "whole audit, s")
    races = [(name, cut) for name in names for cut in CUTS]
    for race in races:
        ours, *theirs = costs = [cost(*race, side) for side in SIDES]
        cells = ("miss" if c == budget else f"{c:.4f}" for c in costs)
        row(*race, *cells, f"{min(theirs) / ours:.2g}", f"{results[*race, 'ours'][2]:.2f}")
    found = (sum(cost(*race, side) < budget for race in races) for side in SIDES)
    row(f"**found, of {len(races)}**", "", *found, "", "")
    ours, *theirs = totals = [sum(cost(*race, side) for race in races) for side in SIDES]
    row("**seconds in all**", "", *(f"{t:.2f}" for t in totals), f"{min(theirs) / ours:.2g}", "")
    row("**times ours**", "", *(f"{t / ours:.3g}" for t in totals), "", "")
    alarms = (sum(results[name, "0", side][1] for name in names) for side in SIDES)
    row("**false alarms**", "none", *alarms, "", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", nargs="*", help=f"of {', '.join(KNOWN | UNTUNED)}")
    parser.add_argument("--budget", type=float, default=3.0, help="seconds; what a miss costs")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=2, help="trials at a time")
    chosen = parser.parse_args()
    if unknown := set(chosen.claims) - {*KNOWN, *UNTUNED}:
        parser.error(f"no such claim: {', '.join(unknown)}")
    hardware("hypothesis", "mpmath", "scipy", "cma")
    print(
        f"Seed {chosen.seed}, {chosen.jobs} trials at a time; a miss costs {chosen.budget:g} s. "
        "A false alarm is a candidate against the uncut claim, which certification then rejects."
    )
    for side in SIDES * 2:  # twice, for Hypothesis scans whatever was imported since its last run
        trial("warm-up", "1e-6", side, 0, 1.0)
    gc.freeze()  # or a collection in a trial would copy every page of the parent
    for cases in (KNOWN, UNTUNED):
        if names := [name for name in cases if name in (chosen.claims or cases)]:
            keys = [(name, cut, side) for cut in (*CUTS, "0") for name in names for side in SIDES]
            trials = [(*key, chosen.seed, chosen.budget) for key in keys]
            with multiprocessing.get_context("fork").Pool(chosen.jobs, maxtasksperchild=1) as pool:
                report(names, dict(zip(keys, pool.starmap(trial, trials, 1))), chosen.budget)


if __name__ == "__main__":
    main()
