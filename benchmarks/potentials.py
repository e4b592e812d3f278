"""How many lemmas with parameters, and rates for every N, are proved with no written proof.

The claims of potentials.json are true, and model-labelled. Those under `autolyap` restate the
examples of AutoLyap's documentation that have an explicit rate.
"""

import argparse
import json
from pathlib import Path
from statistics import median
from time import process_time

from benchmarks.table import head, row
from verify.prove.derive import derive
from verify.text.claims import claim_from_text


def main():
    sets = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sets)
    parser.add_argument("--no-potentials", action="store_true", help="leave out the hints")
    chosen, proofs, others = parser.parse_args(), [], []
    head("claim", "proved", "CPU s")
    for case in sets[chosen.set]:
        potential = None if chosen.no_potentials else case.get("potential")
        claim = claim_from_text(case["claim"], case["where"], potential=potential)
        start = process_time()
        proved = derive(claim).proves
        (proofs if proved else others).append(seconds := process_time() - start)
        row(case["id"], "yes" if proved else "no", f"{seconds:.1f}")
    head("proved", "median s of a proof", "most s to give up")
    count = f"{len(proofs)} of {len(proofs) + len(others)}"
    row(count, f"{median(proofs):.1f}", f"{max(others):.1f}" if others else "")


if __name__ == "__main__":
    main()
