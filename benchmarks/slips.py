"""Plants slips in the steps of manuscripts that hold, and counts those that a scan finds.

    python benchmarks/slips.py PAPER.tex ...

A slip is an edit of the LaTeX of one side. Each step gets one of each kind that fits it, at a
random place. An edit after which the step is still proved is no slip, and is counted apart.
"""

import random
import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from verify.run.runner import Machines
from verify.scan.document import Document
from verify.scan.manuscript import checked
from verify.scan.source import Source
from verify.scan.steps import CLOSE, NEARBY, steps
from verify.text.latex.lexer import tokenize

SLIPS = {
    "lost square": (r"\^(2|\{2\})", lambda _: " "),
    "lost factor 2": (r"(?<![\d^_/])(?<![\^_]\{)2(?=[A-Za-z(\\])", lambda _: " "),
    "other number": (r"(?<![\d^_])(?<![\^_]\{)\d(?!\d)", lambda found: str(int(found[0]) + 1)),
    "other sign": (r"(?<![\^_])[-+]", lambda found: "+-"[found[0] == "+"]),
    "stray factor 2": (r"(?:\A|(?<=[-+]))(?=[A-Za-z(]|\\l)", lambda _: "2"),
}
SUBSCRIPT = re.compile(r"_\{[^{}]*\}")  # an edit there names another quantity


def planted(latex, pattern, edit, rng):
    hidden = SUBSCRIPT.sub(lambda found: "_" * len(found[0]), latex)
    places = list(re.finditer(pattern, hidden))
    if not places:
        return None
    found = rng.choice(places)
    return latex[: found.start()] + edit(found) + latex[found.end() :]


def statuses(found):
    return [entry for _, entry in sorted(checked(found, Machines(jobs=1, timeout=30)))]


def slipped(path, rng):
    """Each slip is a step among the same formulas as the true one."""
    source = Source(path)
    formulas = Document(source.tokens, source.theorems).formulas
    found = steps(formulas)
    for step, entry in zip(found, statuses(found)):
        if entry["status"] != "holds":
            continue
        r = step.relation
        k = next(
            k
            for k, f in enumerate(formulas)
            if f.displayed and any((t.file, t.line) == (r.file, r.line) for t in f.tokens)
        )
        around = [*formulas[max(k - NEARBY, 0) : k + 1]], formulas[k + 1 : k + 1 + CLOSE]
        for kind, (pattern, edit) in SLIPS.items():
            sides, which = list(step.latex), rng.randrange(2)
            sides[which] = planted(sides[which], pattern, edit, rng)
            if sides[which] is not None:
                tokens = list(tokenize(f"{sides[0]} {r.sign} {sides[1]}", "slip"))
                nearby = steps([*around[0], replace(formulas[k], tokens=tokens), *around[1]])
                for slip in (s for s in nearby if s.relation.file == "slip"):
                    yield kind, replace(step, relation=slip.relation, latex=slip.latex)


def main(paths):
    rng = random.Random(0)
    slips = [pair for path in paths for pair in slipped(Path(path), rng)]
    counts = Counter()
    for (kind, step), entry in zip(slips, statuses([step for _, step in slips])):
        counts["equation" if step.relation.sign == "=" else "inequality", entry["status"]] += 1
        if entry["status"] == "unchecked":
            print(f"missed ({kind}): {entry['text'][:200]}\n    {entry['reason'][:100]}")
    for (relation, status), count in sorted(counts.items()):
        print(f"{count:5}  {relation:10}  {'still true' if status == 'holds' else status}")


if __name__ == "__main__":
    main(sys.argv[1:])
