"""How many true lemmas `verify check` proves, by kind, and the CPU seconds that it takes.

A list is JSON like lemmas.json, whose truths are model-labelled. Its false claims are left out.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.table import hardware, head, row


def checked(case):
    """The verdict, and the CPU seconds of the command with its workers."""
    command = [Path(sys.executable).with_name("verify"), "check", case["claim"], "--json"]
    command += [f"--where={condition}" for condition in case.get("where", [])]
    before = os.times()
    done = subprocess.run([*command, "--timeout=120"], capture_output=True, text=True, check=False)
    after = os.times()
    verdict = json.loads(done.stdout)["claims"][0]["verdict"] if done.stdout else "refused"
    return verdict, sum(after[2:4]) - sum(before[2:4])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", nargs="?", type=Path, default=Path(__file__).with_suffix(".json"))
    parser.add_argument("--every", type=int, default=1, help="take only each so-manyth lemma")
    parser.add_argument("--first", type=int, default=0, help="the place of the first one taken")
    chosen = parser.parse_args()
    cases = [case for case in json.loads(chosen.list.read_text(encoding="utf-8")) if case["truth"]]
    hardware("z3-solver", "sympy")
    head("lemma", "verdict", "CPU s")
    found = defaultdict(list)
    for case in cases[chosen.first :: chosen.every]:
        verdict, seconds = checked(case)
        row(case["id"], verdict, f"{seconds:.1f}")
        for kind in dict.fromkeys([case.get("kind", "all"), "all"]):
            found[kind].append((verdict, seconds))
    head("kind", "proved", "wrongly refuted", "median s of a proof", "most s to give up")
    for kind, answers in sorted(found.items(), key=lambda pair: pair[0] == "all"):
        proofs = [seconds for verdict, seconds in answers if verdict == "proved"]
        others = [seconds for verdict, seconds in answers if verdict != "proved"]
        row(
            kind,
            f"{len(proofs)} of {len(answers)}",
            sum(verdict == "refuted" for verdict, _ in answers),
            f"{median(proofs):.1f}" if proofs else "",
            f"{max(others):.1f}" if others else "",
        )


if __name__ == "__main__":
    main()
