"""`verify replay`."""

import json
import os
from pathlib import Path
from typing import Any

import click

from verify.cli.parts import options


@click.command("replay", short_help="Check a results.json again, with no search.")
@click.argument("path", type=click.Path(path_type=Path), metavar="RESULTS_JSON")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@options.as_json
def command(path: Path, files: tuple[str, ...], as_json: bool) -> int:
    """Check every certificate and witness again. The exit status is 0 if all stand, 1 if one is
    wrong, and otherwise 3 if one could not be rechecked.

    Statements are compared with the built-in claims, and with those of each FILE. Nothing that
    the JSON names is imported.
    """
    from verify.cli.parts import terminal
    from verify.results.replay import Complaint, recheck
    from verify.run.catalogue import built_in, select
    from verify.run.publish import read_json

    results = read_json(path)
    own = _from_files(results.get("claims"))  # a user's claim may share its id with one of ours
    current = {e.id: e.claim for e in built_in() if e.id not in own}
    current |= {e.id: e.claim for e in (select(files) if files else [])}
    complaints = recheck(results, current) + [Complaint(*pair) for pair in _edited(own)]
    wrong = {c.id for c in complaints if c.wrong}
    unchecked = {c.id for c in complaints} - wrong
    total = len(results["claims"])
    if as_json:
        answer: dict[str, Any] = {"format": 1, "stands": not complaints, "replayed": total}
        for key, kind in (("complaints", True), ("not_rechecked", False)):
            answer[key] = [
                {"id": c.id, "complaint": c.words} for c in complaints if c.wrong == kind
            ]
        click.echo(json.dumps(answer))
    else:
        summary = f"{total - len(wrong | unchecked)} of {total} findings stand."
        if unchecked:
            summary += f" {len(unchecked)} could not be rechecked, which shows no fault."
        terminal.say([*(f"{c.id}: {c.words}" for c in complaints), summary])
    return 1 if wrong else 3 if unchecked else 0


def _from_files(findings: Any) -> dict[str, tuple[str, str]]:
    """The file and its digest, for each claim that came from one."""
    files = {}
    for finding in findings if isinstance(findings, list) else []:
        match finding:
            case {"id": str(claim), "file": {"name": str(name), "sha256": str(then)}}:
                files[claim] = name, then
    return files


def _edited(files: dict[str, tuple[str, str]]) -> list[tuple[str, str]]:
    """The claims whose file is still there, and has other bytes. It is read, never run."""
    from verify.run.origins import digest

    names = {name for name, _ in files.values() if name.lower().endswith((".py", ".toml"))}
    today = {name: digest(Path(name)) for name in names if os.path.isfile(name)}
    return [
        (claim, f"{name} has changed since the audit")
        for claim, (name, then) in files.items()
        if today.get(name, then) != then
    ]
