"""`verify rates`."""

import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from verify.cli.parts import options
from verify.errors import BadInput, Fault
from verify.options import Options

HOUR = 3600.0


@click.command("rates", short_help="Measure the rates in the sample size on real problems.")
@click.argument("problems", nargs=-1, metavar="[PROBLEM]...")
@options.search
@options.machines
@options.out
@options.as_json
def command(
    problems: tuple[str, ...],
    seed: int,
    effort: str,
    jobs: int | None,
    cluster: str | None,
    timeout: float | None,
    out: Path,
    as_json: bool,
) -> int:
    """Measure how the gradients of the Moreau envelope concentrate, under the proved bounds.

    A PROBLEM is an id, such as phase_retrieval, or a .py file of your own. None means all that are
    built in. Writes rates.json, and adds its section to the report in --out.
    """
    from verify.cli.parts import terminal
    from verify.cli.parts.auditing import raise_faults
    from verify.rates import experiment, measure
    from verify.rates import jobs as planning
    from verify.run import folder, publish
    from verify.run.runner import Machines, outcomes
    from verify.run.task import Failure

    chosen, plan = Options(seed, effort), experiment.PLANS[effort]
    work, found = planning.jobs(problems, chosen), {}
    folder.prepare(out, ["rates.json", "index.html"])
    results = publish.earlier_results(out)
    running = outcomes(work[::-1], Machines(jobs, cluster, timeout), HOUR)
    with terminal.progress(0, len(work)) as advance, closing(running):
        for job, outcome in running:
            if isinstance(outcome, Failure):
                reason = f"{job.id}: {outcome.reason.removeprefix(f'{job.id}: ')}"
                raise Fault(reason) if outcome.kind == "fault" else BadInput(reason)
            found[job] = outcome
            advance(job.id)
    rates: dict[str, Any] = {
        "format": 1,
        **asdict(chosen),
        "method": asdict(plan)
        | {
            "centres": measure.CENTRES,
            "risk": experiment.RISK,
            "size_in_d": experiment.IN_DIMENSION,
        },
        "problems": [found[job] for job in work if "slope" in found[job]],
        "studies": [found[job] for job in work if "chart" in found[job]],
    }
    folder.write(out / "rates.json", [json.dumps(rates)])
    errors = publish.write_page(out, results, rates)
    if as_json:
        click.echo(json.dumps(rates))
    else:
        _print(rates, out)
    raise_faults(errors)
    return 0


def _print(rates: dict[str, Any], out: Path) -> None:
    from verify.cli.parts import terminal

    labels = list(dict.fromkeys(b["label"] for p in rates["problems"] for b in p["bounds"]))
    rows = [
        [
            p["id"],
            f"{p['slope']:.2f}",
            f"{p['slope_in_d']:.2f}",
            *(f"{b['overshoot']:,.0f} ×" for b in p["bounds"]),
        ]
        for p in rates["problems"]
    ]
    terminal.table(["problem", "exponent in m", "in d", *labels], rows, "problem")
    terminal.say(
        [
            "",
            "These are statistical evidence. The last columns say how far each bound overshoots.",
            f"Report: {out / 'index.html'}",
        ]
    )
