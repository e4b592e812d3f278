"""The course of `run` and `check`: audit, publish, print."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

import click

from verify.cli.parts import terminal
from verify.errors import BadInput, Fault, described
from verify.results.finding import Finding, Results
from verify.run import folder, publish
from verify.run.catalogue import sources
from verify.run.journal import Journal, open_journal
from verify.run.runner import Machines, exit_status, findings
from verify.run.task import Task
from verify.run.workers import Chore

NAMED = 3  # claims, in one line of complaint


def audit_and_report(
    tasks: Sequence[Task], machines: Machines, out: Path | None, as_json: bool, whole: bool = False
) -> int:
    """Returns the exit status. With no `out` nothing is written. Only a run of the `whole`
    unchanged catalogue writes FINDINGS.md."""
    names, rates = folder.script_names(task.entry.id for task in tasks), None
    if out:
        rates = publish.earlier_rates(out)
        folder.prepare(
            out, ["results.json", "index.html", *["FINDINGS.md"] * whole, *names.values()]
        )
    errors: publish.Errors = {}
    with open_journal(out, tasks) as journal:
        _fill(journal, tasks, machines, publish.load_report if out else None)
        found = [_without_evidence(line) for line in journal.lines()]
        if any(finding.get("failure") != "refused" for finding in found):
            cited = sources([task.entry for task in tasks])
            options = tasks[0].options
            results = Results(
                format=1, seed=options.seed, effort=options.effort, sources=cited, claims=found
            )
            scripts = publish.scripts(found)
            if out:
                folder.write(out / "results.json", publish.results_json(results, journal.lines()))
                folder.write_scripts(out, {names[claim]: text for claim, text in scripts.items()})
                errors |= publish.write_page(out, results, rates)
                errors |= publish.write_findings(out, results) if whole else {}
            if as_json:
                sys.stdout.writelines(publish.results_json(results, journal.lines()))
            else:
                paths = {claim: out / names[claim] for claim in scripts} if out else {}
                summary = publish.drawn(lambda r: terminal.Summary.of(r, paths), results, errors)
                summary.print(_whereabouts(out, any(f["counterexample"] for f in found)))
    raise_faults(errors, found)
    refusals = {f["id"]: f["reason"] for f in found if f.get("failure") == "refused"}
    if refusals:
        raise BadInput(_named(refusals, "refused") if found[1:] else found[0]["reason"])
    return exit_status(found)


def _fill(journal: Journal, tasks: Sequence[Task], machines: Machines, meanwhile: Chore) -> None:
    journal.forget_outdated(machines)
    left = [task for task in tasks if task not in journal]
    if done := len(tasks) - len(left):
        click.echo(f"Going on from {done} of {len(tasks)} claims that were finished.", err=True)
    ended = findings(left, machines, meanwhile)
    with terminal.progress(done, len(tasks)) as advance, closing(ended):
        for task, finding in ended:
            journal.add(task, finding)
            advance(finding["id"])


def _without_evidence(line: str) -> Finding:
    """Certificates are the bulk of a finding, and only results.json needs them."""
    finding: Finding = json.loads(line)
    finding.pop("evidence", None)
    return finding


def _whereabouts(out: Path | None, refuted: bool) -> str:
    if out is None:
        script = ", and a script that checks the counterexample" * refuted
        return f"No file was written: add --out DIR for the page{script}."
    page = out / "index.html"
    return f"The report is {page}" if page.exists() else f"The results are {out / 'results.json'}"


def raise_faults(errors: publish.Errors, found: Sequence[Finding] = ()) -> None:
    """Names the claims whose audit contradicted itself, and what could not be drawn."""
    if faults := dict(_faults(errors, found)):
        raise Fault(_named(faults, "at fault")) from next(iter(errors.values()), None)


def _faults(errors: publish.Errors, found: Sequence[Finding]) -> Iterator[tuple[str, str]]:
    for name, error in errors.items():
        yield name, f"it could not be shown in full: {described(error)}"
    for finding in found:
        if finding.get("failure") == "fault":
            users = ", ".join(f["id"] for f in found if finding["id"] in f["rests_on"])
            yield finding["id"], finding["reason"] + f" (cited by {users})" * bool(users)


def _named(reasons: Mapping[str, str], state: str) -> str:
    lines = [f"{name}: {reason.removeprefix(f'{name}: ')}" for name, reason in reasons.items()]
    more = len(lines[NAMED:])
    return "; ".join(lines[:NAMED]) + f" (and {more} more {state})" * bool(more)
