"""Tables and the progress bar. Strings reach Rich as `Text`, so none is read as markup."""

import shlex
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from verify.cli.parts import words
from verify.results import severity
from verify.results.finding import Results

COLOURS = {"proved": "green", "refuted": "bold red", "supported": "cyan", "undecided": "yellow"}
UNFOLDED = 10_000  # the width of a pipe: a row stays on one line
GUTTER, LEAST = 2, 10  # the space between two columns, and the least room for the elastic one
VERDICT = 20  # the most room for a verdict, in a terminal


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else UNFOLDED, highlight=False)


def _text(string: str, style: str = "") -> Text:
    """A terminal that lacks a character gets its escape."""
    encoding = sys.stdout.encoding
    return Text(
        words.printable(string).encode(encoding, "backslashreplace").decode(encoding), style
    )


def say(lines: Iterable[str], style: str = "") -> None:
    _console().print(Text("\n").join(_text(line, style) for line in lines), soft_wrap=True)


def section(heading: str, lines: Iterable[str]) -> None:
    if indented := [f"  {line}".rstrip() for line in lines]:
        say(["", heading], "bold")
        say(indented)


def table(headings: Sequence[str], rows: Sequence[Sequence[str]], elastic: str) -> None:
    """The `elastic` column gets the room that the others leave, if any. Empty ones are left out."""
    console = _console()
    columns = {h: [_text(row[k]) for row in rows] for k, h in enumerate(headings)}
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    widths = {h: max(len(h), *(c.cell_len for c in cs)) for h, cs in columns.items()}
    if "verdict" in widths and console.width != UNFOLDED:  # what qualifies a verdict may wrap
        widths["verdict"] = min(widths["verdict"], VERDICT)
    room = console.width - sum(width + GUTTER for h, width in widths.items() if h != elastic)
    if room < LEAST:
        columns.pop(elastic, None)
    for cell in columns.get(elastic, []):
        cell.truncate(room, overflow="ellipsis")
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, cells in columns.items():
        width = widths[heading] if heading == "verdict" else None
        made.add_column(
            heading, overflow="fold", width=width, no_wrap=heading in ("claim", elastic)
        )
        for cell in cells if heading in ("verdict", "expected") else []:
            cell.stylize(COLOURS.get(cell.plain.partition(",")[0], ""))
    for row in zip(*columns.values()):
        made.add_row(*row)
    console.print(made)


@dataclass(frozen=True)
class Summary:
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
    if not sys.stderr.isatty():
        yield lambda name: None
        return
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
