"""Plants slips in the steps of manuscripts that hold, and counts those that a scan finds.

    python -m benchmarks.slips [PAPER.tex ...]      (default: benchmarks/manuscripts/)

A slip is one edit of a step's LaTeX. Each step gets one of each kind that fits it, at a random
place in one of its sides, so in one line of its chain. An edit after which the step is still proved
is no slip, and is counted apart.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from benchmarks.table import head, row
from verify.run.runner import Machines
from verify.scan.document import Document
from verify.scan.manuscript import checked
from verify.scan.source import Source
from verify.scan.steps import CLOSE, NEARBY, steps
from verify.text.latex.lexer import tokenize

# Each pattern leaves subscripts alone, except the last.
SLIPS = {
    "lost square": (r"\^(2|\{2\})", lambda _: " "),
    "lost factor 2": (
        r"(?<![\d^_/])(?<![\^_]\{)(?<!frac)2(\\cdot|(?=[A-Za-z(\\]))",
        lambda _: " ",
    ),
    "stray factor 2": (r"(?:\A|(?<=[-+]))(?=[A-Za-z(]|\\l)", lambda _: "2"),
    "other number": (r"(?<![\d^_])(?<![\^_]\{)\d(?!\d)", lambda found: str(int(found[0]) + 1)),
    "other sign": (r"(?<![\^_])[-+]", lambda found: "+-"[found[0] == "+"]),
    "other exponent": (r"\^(\d|\{\d\})", lambda found: f"^{int(found[1].strip('{}')) + 1}"),
    "other index": (
        r"(?<!\\sum)(?<!\\max)(?<!\\min)_(?:([kt])|\{([kKtT])[-+]1\})",
        lambda found: f"_{{{found[1]}+1}}" if found[1] else f"_{found[2]} ",
    ),
}
REVERSED = {r"\le": r"\ge", r"\ge": r"\le", "<": ">", ">": "<"}
SUBSCRIPT = re.compile(r"_\{[^{}]*\}")


def edits(step, rng):
    """Each kind of slip that fits, with the LaTeX of the step that has it."""
    sign = step.relation.sign
    for kind, (pattern, edit) in SLIPS.items():
        places = [
            (which, found)
            for which, latex in enumerate(step.latex)
            for found in re.finditer(pattern, latex)
            if not any(s.start() < found.start() < s.end() for s in SUBSCRIPT.finditer(latex))
        ]
        if places:
            (which, found), sides = rng.choice(places), list(step.latex)
            sides[which] = found.string[: found.start()] + edit(found) + found.string[found.end() :]
            yield kind, f" {sign} ".join(sides)
    if sign in REVERSED:
        yield "reversed inequality", f" {REVERSED[sign]} ".join(step.latex)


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
        for kind, latex in edits(step, rng):
            tokens = list(tokenize(latex, "slip"))
            nearby = steps([*around[0], replace(formulas[k], tokens=tokens), *around[1]])
            for slip in (s for s in nearby if s.relation.file == "slip"):
                yield kind, replace(step, relation=slip.relation, latex=slip.latex), str(r)


def main(paths):
    rng = random.Random(0)
    slips = [pair for path in paths for pair in slipped(Path(path), rng)]
    counts = defaultdict(Counter)
    for (kind, step, true), entry in zip(slips, statuses([step for _, step, _ in slips])):
        for group in (kind, "equations" if step.relation.sign == "=" else "inequalities", "all"):
            counts[group][entry["status"]] += 1
        if entry["status"] == "unchecked":
            print(f"missed ({kind}): {entry['text'][:200]}\n    for {true[:200]}")
    head("slips", "doubtful", "conditional", "unchecked", "still true")
    for group in (*SLIPS, "reversed inequality", "equations", "inequalities", "all"):
        row(group, *(counts[group][s] for s in ("doubtful", "conditional", "unchecked", "holds")))


if __name__ == "__main__":
    main(sys.argv[1:] or sorted(Path(__file__).with_name("manuscripts").glob("*.tex")))
