"""`verify scan`."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import click

from verify.cli.parts import options

STATUSES = ("doubtful", "conditional", "holds", "unchecked")


@click.command("scan", short_help="Check the steps of a LaTeX manuscript.")
@click.argument("paper", type=click.Path(path_type=Path))
@click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes.  [default: the cores]"
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="Leave a step unchecked after so long.  [default: 10]",
)
@options.out
@options.as_json
def command(paper: Path, jobs: int | None, timeout: float | None, out: Path, as_json: bool) -> int:
    """Check each step of each display in PAPER, and draft claims from its theorems.

    TeX is never run. The exit status is 1 if a step is doubtful, and else 0.
    """
    from verify.cli.parts import terminal
    from verify.cli.parts.words import printable
    from verify.report.page import scan_html
    from verify.run import folder
    from verify.run.runner import Machines
    from verify.scan.draft import draft
    from verify.scan.manuscript import Manuscript, checked

    manuscript = Manuscript.read(paper)
    folder.prepare(out, ["scan.html", "scan.json", folder.DRAFT])
    for note in manuscript.notes:
        click.echo(f"verify: {printable(note)}", err=True)
    steps: list[dict[str, Any]] = [{}] * len(manuscript.steps)
    counted = f"{len(steps)} step{'s' * (len(steps) != 1)}"
    click.echo(f"Checking {counted} of {printable(manuscript.name)}.", err=True)
    with terminal.progress(0, len(steps)) as advance:
        for number, step in checked(manuscript.steps, Machines(jobs, timeout=timeout)):
            steps[number] = step
            advance(_place(step))
    scan = {"format": 1, "manuscript": manuscript.name, "notes": manuscript.notes, "steps": steps}
    text = json.dumps(scan := scan | {"statements": manuscript.statements}, indent=1)
    folder.write(out / "scan.json", [text, "\n"])
    folder.write(out / folder.DRAFT, [folder.signed(draft(manuscript.statements))])
    folder.write(out / "scan.html", [scan_html(scan)])
    counts = Counter(step["status"] for step in steps)
    if as_json:
        click.echo(text)
    else:
        for status in STATUSES[:2]:
            terminal.section(
                status, (line for s in steps if s["status"] == status for line in _lines(s))
            )
        tally = ", ".join(f"{counts[status]} {status}" for status in STATUSES)
        files = f"The page is {out / 'scan.html'}, and the draft claims are in {out / folder.DRAFT}"
        terminal.say(["", f"{tally}." if steps else "No display with a relation was found.", files])
    return int(bool(counts["doubtful"]))


def _place(step: dict[str, Any]) -> str:
    return f"{step['file']}:{step['line']}"


def _lines(step: dict[str, Any]) -> list[str]:
    return [f"{_place(step)}  {step['text']}", f"    {step['reason']}"]
