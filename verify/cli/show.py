"""`verify show`."""

import json

import click

from verify.cli.parts import options
from verify.errors import BadInput
from verify.options import Options


@click.command("show", short_help="Show one claim in full.")
@click.argument("selector", metavar="ID")
@options.changes
@options.search
@options.as_json
def command(
    selector: str,
    bound: str | None,
    without: tuple[str, ...],
    seed: int,
    effort: str,
    as_json: bool,
) -> int:
    """Audit one claim and show its statement, hypotheses, derivation and worst instance.

    It writes no file. A claim of your own is FILE::ID.
    """
    from verify.cli.parts import details, terminal
    from verify.cli.parts.auditing import raise_faults
    from verify.run.catalogue import one
    from verify.run.runner import Machines, exit_status, findings, plan

    tasks = plan([one(selector)], Options(seed, effort), bound, without)
    [(_, finding)] = findings(tasks, Machines())
    if finding.get("failure") == "refused":
        raise BadInput(finding["reason"])
    raise_faults({}, [finding])
    if as_json:
        click.echo(json.dumps(finding))
    else:
        names = finding["id"], finding["result"], finding["title"]
        terminal.say([": ".join(filter(None, names))], bold=True)
        for heading, lines in details.sections(finding).items():
            terminal.section(heading, lines)
    return exit_status([finding])
