"""Audits the constants in theorems. The public names are those of `verify.api`.

They are imported on first use, so that the command line starts without NumPy and Arb.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return [n for n in vars(import_module("verify.api")) if not n.startswith("_")]
        if name.startswith("_"):
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        if name.isidentifier() and find_spec(f"verify.{name}"):
            return import_module(f"verify.{name}")
        # `check` audits in another process, so this one need not load the engine.
        home = {"check": "run.check", "BadInput": "errors"}.get(name, "api")
        globals()[name] = value = getattr(import_module(f"verify.{home}"), name)
        return value

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), *(name for name in globals() if name.startswith("__"))]
