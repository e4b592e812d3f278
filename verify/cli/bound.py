"""`verify bound`."""

import json

import click

from verify.cli.parts import options
from verify.errors import BadInput


@click.command("bound", short_help="Evaluate a bound, or solve for a parameter.")
@click.argument("selector", metavar="ID")
@click.argument("more", nargs=-1, metavar="")
@click.option("--set", "settings", metavar="NAME=VALUE...", multiple=True, help="Parameters.")
@click.option("--target", metavar="VALUE", help="What the printed bound is to come down to.")
@click.option("--solve", metavar="NAME", help="Find the least value that meets the target.")
@options.as_json
def command(
    selector: str,
    more: tuple[str, ...],
    settings: tuple[str, ...],
    target: str | None,
    solve: str | None,
    as_json: bool,
) -> None:
    """The printed and the best proved bound at the given values, exactly.

    \b
      verify bound stability.prox_error --set sigma=1 rho=0 rhobar=1 m=100
      verify bound stability.prox_error --set sigma=1 rho=0 rhobar=1 --target 0.01 --solve m
    """
    from verify.cli.parts import terminal
    from verify.explain.calculator import calculate
    from verify.run.catalogue import improved, one

    values = _values([*settings, *more])
    entry = one(selector)
    answer = calculate(entry.claim, values, target, solve, improved(entry))
    if as_json:
        click.echo(json.dumps(answer))
        return
    labels = {"solution": f"least {solve}", "printed": "printed bound", "best": "best proved bound"}
    for key, label in labels.items():
        exact, decimal = answer[key], answer["decimals"][key]
        if exact is not None:
            terminal.say([f"{label}: {exact}" + f"  ({decimal})" * (decimal not in (None, exact))])
    for note in answer["notes"]:
        terminal.say([f"note: {note}"])


def _values(settings: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings:
        name, _, value = map(str.strip, setting.partition("="))
        if not (name and value):
            raise BadInput(f"a setting is NAME=VALUE, and {setting!r} is not")
        if values.setdefault(name, value) != value:
            raise BadInput(f"{name} is set twice")
    return values
