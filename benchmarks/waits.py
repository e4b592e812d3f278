"""Wall time and peak memory of all that a user waits for, through the real commands.

Memory is the sampled peak of the whole process tree; on Linux a shared page counts once.
"""

import argparse
import compileall
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from threading import Event, Thread
from time import perf_counter

import psutil

from benchmarks.table import hardware, head, row

ROOT = Path(__file__).parents[1]
VERIFY = [Path(sys.executable).with_name("verify")]
FIVE = [
    *("stability.replace_one", "stability.prox_error", "stability.envelope_bias"),
    *("mcdiarmid.mgf", "mcdiarmid.tail", "lipschitz_prox"),
    *("attouch.prox", "attouch.gradient", "attouch.graph", "contraction"),
]
RENDER = (
    "import json, pathlib, sys; from verify import report; "
    "report.html(json.loads(pathlib.Path(sys.argv[1]).read_bytes()))"
)
# Each row runs in a scratch folder, and a command that writes does so under the row's name.
ROWS = {
    "help": [*VERIFY, "--help"],
    "libraries": [sys.executable, "-c", "import numpy, flint"],
    "line": [*VERIFY, "check", "cosh(x) <= exp(x^2/2)"],
    "check": [*VERIFY, "check", "cosh(x) <= exp(x^2/2)", "--out"],
    "theorem": [*VERIFY, "run", "lipschitz_prox", "--out"],
    "five": [*VERIFY, "run", *FIVE, "--jobs", "2", "--out"],
    "five-one-job": [*VERIFY, "run", *FIVE, "--jobs", "1", "--out"],
    "replay-five": [*VERIFY, "replay", "five/results.json"],
    "render-five": [sys.executable, "-c", RENDER, "five/results.json"],
    "theorem-deep": [*VERIFY, "run", "lipschitz_prox", "--effort", "deep", "--out"],
    "file-100": [*VERIFY, "run", "100.toml", "--out"],
}
SLOW = {
    "file-1000": [*VERIFY, "run", "1000.toml", "--out"],
    "catalogue": [*VERIFY, "run", "--out"],
    "replay": [*VERIFY, "replay", "catalogue/results.json"],
    "render": [sys.executable, "-c", RENDER, "catalogue/results.json"],
    "rates": [*VERIFY, "rates", "--out"],
    "pytest": [sys.executable, "-m", "pytest", "-q", "-m", "theorem", ROOT / "theorems"],
}
EVERY = ROWS | SLOW
SHORT, REPEATS = {"help", "libraries", "line", "check"}, 11  # of which the median run is shown
NEEDS = {
    "replay-five": "five",
    "render-five": "five",
    "replay": "catalogue",
    "render": "catalogue",
}
PAIRS = (("five-one-job", "five"), ("theorem-deep", "theorem"), ("file-1000", "file-100"))
KINDS = (
    ("1 + {k}*x <= exp({k}*x)", [], "proved"),
    ("2*x*y <= {k}*x^2 + y^2/{k}", [], "proved"),
    ("log(1 + x) <= x + {k}", ["x >= 0"], "proved"),
    ("sqrt(x + {k}) <= x", ["x >= 0"], "refuted"),
)


def claim_file(size):
    """Distinct claims, of four kinds in turn."""
    for k in range(size):
        claim, where, expect = KINDS[k % len(KINDS)]
        yield f'[[claim]]\nclaim = "{claim.format(k=k + 2)}"\n'
        yield f'where = {json.dumps(where)}\nexpect = "{expect}"\n'


def memory(root):
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):
                info = process.memory_full_info()
                total += getattr(info, "pss", info.rss)
    return total


def processor_seconds():
    times = os.times()
    return times.children_user + times.children_system


def measure(command, folder):
    """Seconds, megabytes and the exit status. The output is shown only on a failure."""
    start, ended, samples = perf_counter(), Event(), [0]
    with (folder / "output").open("w") as output:
        process = psutil.Popen(command, cwd=folder, stdout=output)

    def watch():
        while not ended.wait(min(0.2, 0.01 + (perf_counter() - start) / 20)):
            samples.append(memory(process))

    Thread(target=watch, daemon=True).start()
    status = process.wait()
    ended.set()
    if status:
        sys.stderr.write((folder / "output").read_text())
    return perf_counter() - start, max(samples) / 1e6, int(status)


def findings(folder):
    """The claims of a results.json, timings aside."""
    claims = json.loads((folder / "results.json").read_bytes())["claims"]
    return [{key: x for key, x in c.items() if not key.startswith("seconds")} for c in claims]


def compare(measured, folder):
    head("rows", "time", "memory", "instances", "same results")
    for a, b in PAIRS:
        if a in measured and b in measured:
            found = [findings(folder / name) for name in (a, b)]
            work = [sum(claim["instances"] for claim in claims) for claims in found]
            ratios = [x / y for x, y in (*zip(measured[a], measured[b]), work)]
            same = ("yes" if found[0] == found[1] else "**no**") if a == "five-one-job" else ""
            row(f"{a} / {b}", *(f"{ratio:.2f}" for ratio in ratios), same)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"default: {' '.join(ROWS)}")
    parser.add_argument("--slow", action="store_true", help=f"also: {' '.join(SLOW)}")
    chosen = parser.parse_args()
    names = {*(chosen.rows or ROWS), *(SLOW if chosen.slow else ())}
    if unknown := names - EVERY.keys():
        parser.error(f"no such row: {', '.join(unknown)}")
    names |= {NEEDS[name] for name in names & NEEDS.keys()}
    for package in ("verify", "theorems"):  # as an installation does
        compileall.compile_dir(ROOT / package, quiet=1)
    hardware()
    head("row", "s", "processor s", "peak MB", "exit status")
    with TemporaryDirectory() as scratch:
        folder, measured = Path(scratch), {}
        for size in (100, 1000):
            (folder / f"{size}.toml").write_text("".join(claim_file(size)))
        for name in filter(names.__contains__, EVERY):
            command = EVERY[name] + [name] * (EVERY[name][-1] == "--out")
            before = processor_seconds()
            runs = [measure(command, folder) for _ in range(REPEATS if name in SHORT else 1)]
            seconds, megabytes, status = median_low(runs)
            measured[name] = seconds, megabytes
            spent = (processor_seconds() - before) / len(runs)
            row(name, f"{seconds:.2f}", f"{spent:.1f}", f"{megabytes:.0f}", status)
        if any(measured.keys() >= set(pair) for pair in PAIRS):
            compare(measured, folder)
        if measured.keys() >= {"line", "libraries"}:
            print(f"\nline / libraries: {measured['line'][0] / measured['libraries'][0]:.1f}")


if __name__ == "__main__":
    main()
