"""Tables and the progress bar. Rich takes long to load, so it draws only the bar."""

import os
import shlex
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

import click
from rich.cells import cell_len, set_cell_size

from verify.cli.parts import words
from verify.results import severity
from verify.results.finding import Results

COLOURS = {"proved": "green", "refuted": "red", "supported": "cyan", "undecided": "yellow"}
UNFOLDED = 10_000  # the width of a pipe: a row stays on one line
GUTTER, LEAST = 2, 10  # the space between two columns, and the least room for the elastic one
VERDICT = 20  # the most room for a verdict, in a terminal


def _shown(string: str) -> str:
    """A terminal that lacks a character gets its escape."""
    encoding = sys.stdout.encoding
    return words.printable(string).encode(encoding, "backslashreplace").decode(encoding)


def _echo(text: str) -> None:
    click.echo(text, color=False if os.environ.get("NO_COLOR") else None)


def say(lines: Iterable[str], bold: bool = False) -> None:
    text = "\n".join(map(_shown, lines))
    _echo(click.style(text, bold=True) if bold else text)


def section(heading: str, lines: Iterable[str]) -> None:
    if indented := [f"  {line}".rstrip() for line in lines]:
        say(["", heading], bold=True)
        say(indented)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], elastic: str) -> None:
    """The `elastic` column gets the room that the others leave, if any. Empty ones are left out."""
    screen = shutil.get_terminal_size().columns if sys.stdout.isatty() else UNFOLDED
    columns = {h: [h, *(_shown(row[k]) for row in rows)] for k, h in enumerate(headings)}
    columns = {heading: cells for heading, cells in columns.items() if any(cells[1:])}
    widths = {heading: max(map(cell_len, cells)) for heading, cells in columns.items()}
    if "verdict" in widths and screen != UNFOLDED:  # what qualifies a verdict may wrap
        widths["verdict"] = min(widths["verdict"], VERDICT)
    room = screen - sum(width + GUTTER for h, width in widths.items() if h != elastic)
    if room < LEAST:
        widths.pop(elastic, None)
    elif elastic in widths:
        widths[elastic] = min(widths[elastic], room)

    def cell(heading: str, k: int) -> list[str]:
        text, width = columns[heading][k], widths[heading]
        if heading == elastic and cell_len(text) > width:
            text = set_cell_size(text, width - 1) + _shown("…")[0]
        lines = textwrap.wrap(text, width) if cell_len(text) > width else [text]
        colour = COLOURS.get(text.partition(",")[0]) if heading in ("verdict", "expected") else None
        bold = not k or colour == "red"
        return [click.style(set_cell_size(line, width), colour, bold=bold) for line in lines]

    for k in range(len(rows) + 1):
        for line in zip_longest(*(cell(heading, k) for heading in widths)):
            _echo((" " * GUTTER).join(c or " " * w for c, w in zip(line, widths.values())))
        if not k:
            rule = "─" if _shown("─") == "─" else "-"
            _echo(rule * (sum(widths.values()) + GUTTER * (len(widths) - 1)))


class Summary(NamedTuple):
    """What a run prints. All of it is worded before any is printed."""

    echo: list[str]
    rows: Sequence[Sequence[str]]
    sections: dict[str, list[str]]
    tally: str

    @classmethod
    def of(cls, results: Results, scripts: Mapping[str, Path]) -> "Summary":
        errata = severity.by_erratum(f for f in results["claims"] if "severity" in f)
        further = {f["id"] for claims in errata for f in claims[1:]}
        rest = (f for f in results["claims"] if "severity" not in f)
        findings, sections = [*chain(*errata), *rest], {}
        rows = [
            (f["id"], f["result"], words.verdict(f), words.derived(f), words.bracket(f))
            for f in findings
        ]
        for f in findings:
            if lines := words.remarks(f, whole=f["id"] not in further):
                if script := scripts.get(f["id"]):
                    lines.append(f"check it with: {shlex.join(['python', str(script)])}")
                sections[words.headline(f)] = [*words.echo(f) * (len(findings) > 1), *lines]
        counts = Counter[str](f["verdict"] for f in findings)
        tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in COLOURS if counts[verdict])
        tally += f". Errata: {', '.join(severity.counts(findings))}" * bool(errata)
        return cls(words.echo(findings[0]) if len(findings) == 1 else [], rows, sections, tally)

    def print(self, whereabouts: str) -> None:
        if self.echo:
            say([*self.echo, ""])
        table(("claim", "result", "verdict", "derived", "left / bound"), self.rows, "derived")
        for heading, lines in self.sections.items():
            section(heading, lines)
        say(["", f"{self.tally}. {whereabouts}"])


@contextmanager
def progress(done: int, total: int) -> Iterator[Callable[[str], None]]:
    """A bar on standard error, if that is a terminal. It has no thread, so workers can fork."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda name: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    with Progress(
        *columns,
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    ) as bar:
        task = bar.add_task("auditing", completed=done, total=total)
        yield lambda name: bar.update(
            task, advance=1, description=words.printable(name), refresh=True
        )
