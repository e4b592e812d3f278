"""The command line. Each module beside this one is a command, and defines it as `command`.

They import the engine inside their functions, so that `verify --help` does not wait for it.
"""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import NoReturn

import click

from verify.errors import BadInput, Fault, described
from verify.options import GC_THRESHOLDS
from verify.run.threads import one_blas_thread


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if not module.ispkg]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*self.list_commands(ctx), "-h", "--help", "--version"):
            args = ["run", *args]
        return super().parse_args(ctx, args)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="theorem-audit")
def verify() -> None:
    """Audits the constants in theorems. Without a command it means `verify run`.

    \b
    Exit status:
      0  every claim got the verdict that was expected of it
      1  something else was refuted
      2  bad input
      3  something else was left open
      4  an internal fault
    """


def main(args: list[str] | None = None) -> NoReturn:
    one_blas_thread()
    # Collections while the engine is imported, and at exit, would take a sixth of a short check.
    gc.set_threshold(*GC_THRESHOLDS)
    atexit.register(gc.freeze)
    try:
        status = verify.main(args, prog_name="verify", standalone_mode=False) or 0
    except click.ClickException as error:
        status = _stop(2, error.format_message())
    except BadInput as error:
        status = _stop(2, str(error))
    except OSError as error:
        path = error.filename2 or error.filename
        status = _stop(2, f"{path}: {error.strerror}" if path else described(error))
    except (click.Abort, KeyboardInterrupt):
        status = _stop(130, "interrupted; a run of claims goes on from those that are finished")
    except Exception as error:
        if os.environ.get("VERIFY_TRACEBACK"):
            raise
        kind = "internal fault" if isinstance(error, Fault) else "internal error"
        status = _stop(4, f"{kind}: {described(error)}")
    sys.exit(status)


def _stop(status: int, message: str) -> int:
    from verify.cli.parts.words import printable

    click.echo(f"verify: {printable(' '.join(message.splitlines()))}", err=True)
    return status
