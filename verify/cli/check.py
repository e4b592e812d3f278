"""`verify check`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from verify.cli.parts import options
from verify.options import Options

# With no short option to mistake it for, "-x^2 <= 0" reaches the command as its argument.
LEADING_MINUS = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@click.command("check", short_help="Audit one inequality.", context_settings=LEADING_MINUS)
@click.argument("claim")
@click.option("--where", metavar="CONDITION", multiple=True, help="A condition or a declaration.")
@click.option("--sharpen", metavar="C", help="Find the best value of this constant.")
@click.option(
    "--potential", metavar="EXPR", help="A hint: a quantity in the index k that does not increase."
)
@options.search
@options.machines
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Write the page, results.json and a counterexample's script here.  [default: nothing]",
)
@options.as_json
def command(
    claim: str,
    where: tuple[str, ...],
    sharpen: str | None,
    potential: str | None,
    seed: int,
    effort: str,
    out: Path | None,
    as_json: bool,
    **machines: Any,
) -> int:
    """Audit one inequality. Variables are real unless declared.

    \b
      verify check "cosh(x) <= exp(x^2/2)"
      verify check "2^n >= n^2" --where "n integer" --where "n >= 4"
      verify check "1 - cos(x) <= C*x^2" --sharpen C
    """
    from verify.cli.parts.auditing import audit_and_report
    from verify.run.catalogue import entries
    from verify.run.origins import Line
    from verify.run.runner import Machines, plan

    tasks = plan(entries(Line(claim, where, sharpen, potential)), Options(seed, effort))
    tasks = [replace(task, explained=bool(out or as_json)) for task in tasks]
    return audit_and_report(tasks, Machines(**machines), out, as_json)
