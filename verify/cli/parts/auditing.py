"""The course of `run` and `check`: audit, publish, print."""

import json
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import click

from verify.cli.parts import terminal
from verify.errors import BadInput
from verify.results.stored import Data
from verify.run import publish
from verify.run.catalogue import sources
from verify.run.journal import Journal, journal_name
from verify.run.runner import Machines, exit_status, findings
from verify.run.task import Task


def audit_and_report(
    tasks: Sequence[Task], machines: Machines, out: Path, as_json: bool, whole: bool = False
) -> int:
    """Returns the exit status. Only a run of the `whole` unchanged catalogue writes
    FINDINGS.md."""
    publish.prepare(out)
    saved, rates = out / journal_name(tasks), publish.earlier(out / "rates.json")
    with saved.open("a+b") as file:
        try:
            journal = Journal(file, tasks)
            _fill(journal, tasks, machines)
        finally:
            if not file.seek(0, 2):
                saved.unlink(missing_ok=True)
        found = [_without_evidence(line) for line in journal.lines()]
        refusals = [finding for finding in found if finding.get("failure") == "refused"]
        if len(refusals) < len(found):
            cited = sources([task.entry for task in tasks])
            results = {"format": 1, **asdict(tasks[0].options), "sources": cited, "claims": found}
            _publish(results, rates, journal, out, whole)
            if as_json:
                sys.stdout.writelines(publish.results_json(results, journal.lines()))
            else:
                terminal.summary(found, out)
    saved.unlink(missing_ok=True)
    if refusals:
        raise BadInput(_refusal(refusals, len(found)))
    return exit_status(found)


def _fill(journal: Journal, tasks: Sequence[Task], machines: Machines) -> None:
    left = [task for task in tasks if task not in journal]
    if done := len(tasks) - len(left):
        click.echo(f"Going on from {done} of {len(tasks)} claims that were finished.", err=True)
    with terminal.progress(done, len(tasks)) as advance, closing(findings(left, machines)) as ended:
        for task, finding in ended:
            journal.add(task, finding)
            advance(finding["id"])


def _without_evidence(line: str) -> Data:
    """Certificates are the bulk of a finding, and only results.json needs them."""
    return {key: value for key, value in json.loads(line).items() if key != "evidence"}


def _publish(results: Data, rates: Data | None, journal: Journal, out: Path, whole: bool) -> None:
    """Everything is rendered before anything is replaced, so that the files agree."""
    from verify import report

    texts = {"index.html": report.html(results, rates)}
    if whole:
        texts["FINDINGS.md"] = report.findings(results)
    publish.replace(out / "results.json", publish.results_json(results, journal.lines()))
    for name, text in texts.items():
        publish.replace(out / name, [text])
    publish.write_scripts(results, out)


def _refusal(refusals: Sequence[Data], claims: int) -> str:
    name, reason = refusals[0]["id"], refusals[0]["reason"]
    named = reason if claims == 1 or reason.startswith(f"{name}:") else f"{name}: {reason}"
    return named + f" (and {len(refusals) - 1} more were refused)" * (len(refusals) > 1)
