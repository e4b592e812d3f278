"""`verify run`."""

from pathlib import Path
from typing import Any

import click

from verify.cli.parts import options
from verify.options import Options


@click.command("run", short_help="Audit claims and write the report.")
@click.argument("selectors", nargs=-1, metavar="[SELECTOR]...")
@options.changes
@options.search
@options.machines
@options.out
@options.as_json
def command(
    selectors: tuple[str, ...],
    bound: str | None,
    without: tuple[str, ...],
    seed: int,
    effort: str,
    out: Path,
    as_json: bool,
    **machines: Any,
) -> int:
    """Audit claims, print a table, and write index.html and results.json.

    A selector is a claim's id, the start of ids (stability), a module's name, a result's number
    (4.1, A.4), or the path of a .py file, a .toml file or a folder. None means all that are built
    in.
    """
    from verify.cli import verify
    from verify.cli.parts.auditing import audit_and_report
    from verify.run.catalogue import select
    from verify.run.runner import Machines, plan

    entries = select(selectors, verify.list_commands(click.get_current_context()))
    tasks = plan(entries, Options(seed, effort), bound, without)
    whole = not selectors and bound is None and not without
    return audit_and_report(tasks, Machines(**machines), out, as_json, whole)
