"""Closed-form claims decided rightly, wrongly or not at all, against z3 and SymPy.

A list is JSON like claims.json, whose truths are model-labelled. A `truth` of null means undefined
somewhere. An entry may have `"sharp": {"claim": ..., "value": ...}`, the best value of its C.
"""

import argparse
import json
import multiprocessing
from pathlib import Path
from statistics import median
from time import perf_counter

import sympy

from benchmarks.formulas import expression
from benchmarks.provers import by_sympy, by_z3
from benchmarks.table import hardware, head, row
from verify import audit, claim_from_text
from verify.errors import BadInput

RIGHT = {True: "proved", False: "refuted", None: "refused"}
PATIENCE = 60.0  # seconds, for a best constant


def by_us(case):
    try:
        verdict = audit(claim_from_text(case["claim"], case["where"]))["verdict"]
    except BadInput:
        return "refused"
    return verdict if verdict in RIGHT.values() else "open"


def sharpened(case):
    """Whether our bracket on the best constant is wrong, has 12 digits, or is wider."""
    ends = audit(claim_from_text(case["sharp"]["claim"], case["where"], "C"))["constant"]
    value = expression(case["sharp"]["value"])
    low, high = (
        sympy.Rational(ends[end]) if ends[end] else sign * sympy.oo
        for end, sign in (("low", -1), ("high", 1))
    )
    if not low <= value <= high:
        return "wrong"
    return "12 digits" if high - low <= (abs(value) or 1) / 10**12 else "open"


SIDES = {"ours": by_us, "z3": by_z3, "SymPy": by_sympy}


def clocked(side, case):
    start = perf_counter()
    return side(case), perf_counter() - start


def answer(side, case, limit):
    """The answer and its seconds, from a fresh process that is ended at the limit."""
    with multiprocessing.get_context("fork").Pool(1) as pool:
        try:
            return pool.apply_async(clocked, (side, case)).get(limit)
        except multiprocessing.TimeoutError:
            return "out of time", limit


def mark(said, case):
    """To refuse a claim is to leave it open, unless it is undefined."""
    if said == RIGHT[case["truth"]]:
        return "right"
    return "open" if said in ("open", "out of time", "refused") else "wrong"


def verdicts(cases, sides, limit):
    head("claim", "truth", *(cell for name in sides for cell in (name, "s")))
    answers = {name: [] for name in sides}
    for case in cases:
        cells = []
        for name in sides:
            said, seconds = answer(SIDES[name], case, limit)
            answers[name].append((case["truth"], mark(said, case), seconds))
            cells += [f"**{said}, wrongly**" if mark(said, case) == "wrong" else said]
            cells += [f"{seconds:.3f}"]
        row(
            case["id"], "undefined" if case["truth"] is None else str(case["truth"]).lower(), *cells
        )
    shares = "true proved", "false refuted"
    head("side", "right", "wrong", "open", *shares, "median s", "most s", "our right / these")
    ours = sum(m == "right" for _, m, _ in answers["ours"])
    for name, found in answers.items():
        _, marks, seconds = zip(*found)
        row(
            name,
            *map(marks.count, ("right", "wrong", "open")),
            *(share([m == "right" for t, m, _ in found if t is truth]) for truth in (True, False)),
            f"{median(seconds):.3f}",
            f"{max(seconds):.2f}",
            f"{ours / marks.count('right'):.1f}" if "right" in marks else "",
        )


def constants(cases):
    head("claim", "best constant", "our bracket", "s")
    found = []
    for case in cases:
        said, seconds = answer(sharpened, case, PATIENCE)
        found.append(said)
        row(case["id"], f"`{case['sharp']['value']}`", said, f"{seconds:.2f}")
    print(f"\nTo 12 digits: {share([s == '12 digits' for s in found])}.", end=" ")
    print(f"Wrong brackets: {found.count('wrong')}.")


def share(hits):
    return f"{sum(hits)} of {len(hits)} ({sum(hits) / len(hits):.0%})" if hits else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", nargs="?", type=Path, default=Path(__file__).parent / "claims.json")
    parser.add_argument("--limit", type=float, default=20.0, help="seconds, for every side alike")
    parser.add_argument("--alone", action="store_true", help="leave out the peers")
    chosen = parser.parse_args()
    cases = [{"where": []} | case for case in json.loads(chosen.list.read_bytes())]
    hardware("z3-solver", "sympy")
    print(f"Each side has {chosen.limit:g} s for a claim, imports aside.")
    for side in SIDES.values():  # first calls pay for imports
        for claim in ("x <= exp(x)", "x*y <= x**2 + y**2", "x**2 <= x"):
            side({"claim": claim, "where": []})
    verdicts(cases, ["ours"] if chosen.alone else list(SIDES), chosen.limit)
    if sharp := [case for case in cases if "sharp" in case]:
        constants(sharp)


if __name__ == "__main__":
    main()
