"""`verify list`."""

import json

import click

from verify.cli.parts import options


@click.command("list", short_help="List the claims.")
@click.argument("selectors", nargs=-1, metavar="[SELECTOR]...")
@options.as_json
def command(selectors: tuple[str, ...], as_json: bool) -> None:
    """List the built-in claims, or those that the selectors name. Nothing is audited."""
    from verify.cli.parts import terminal
    from verify.run.catalogue import select

    claims = [
        {
            "id": entry.id,
            "result": entry.claim.cites,
            "title": entry.claim.title,
            "expected": str(entry.claim.expect),
            "source": entry.source_name,
            "hypotheses": entry.claim.droppable,
            "parameters": sorted(entry.claim.parameters),
        }
        for entry in select(selectors)
    ]
    if as_json:
        click.echo(json.dumps({"format": 1, "claims": claims}))
    else:
        rows = [[str(c[key]) for key in ("id", "result", "expected", "title")] for c in claims]
        terminal.table(("claim", "result", "expected", "title"), rows, "title")
