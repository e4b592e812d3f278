"""Keeps our packages apart from a project's own modules named `verify` and `theorems`."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from theorem_audit.recognise import INSTALLED_IN

PACKAGES = ("verify", "theorems")


def is_taken(package: str) -> bool:
    """Whether importing the name would give anything but our package."""
    try:
        spec = find_spec(package)
    except ValueError:  # a stand-in that was put in `sys.modules` by hand
        return True
    return not (spec and spec.origin and _is_ours(Path(spec.origin)))


def has_own_verify(folder: Path) -> bool:
    """pytest adds a folder to the path only as it imports the tests there, so this looks ahead."""
    modules = (folder / "verify.py", folder / "verify" / "__init__.py")
    return any(module.is_file() and not _is_ours(module) for module in modules)


def _is_ours(module: Path) -> bool:
    return module.resolve() in [INSTALLED_IN / package / "__init__.py" for package in PACKAGES]


class PlainFolders:
    """An import finder. Python prefers an installed package to a folder with no `__init__.py`,
    even one that comes earlier on the path. This gives the project its folder back."""

    def __init__(self, packages: set[str]) -> None:
        self.packages = packages

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.packages or Path(sys.path[0]) == INSTALLED_IN:  # as in `OurImports`
            return None
        spec = PathFinder.find_spec(
            name, [p for p in sys.path if Path(p).resolve() != INSTALLED_IN]
        )
        if spec is None or spec.origin is not None:
            return None
        spec.submodule_search_locations = folders = list(spec.submodule_search_locations or ())
        modules = [module for folder in folders for module in Path(folder).rglob("*.py")]
        return spec if modules and not any(_needs_ours(name, m, folders) for m in modules) else None


def _needs_ours(package: str, module: Path, folders: list[str]) -> bool:
    """Whether a module takes from the package of this name what its own folders do not have."""
    imports = rf"^\s*(?:import {package}(?![\w.])|from {package}(?:\.| import[ (\s]*)(\w*))"
    have = {entry.stem for folder in folders for entry in Path(folder).iterdir()}
    return not have.issuperset(re.findall(imports, module.read_text("latin-1"), re.MULTILINE))


class OurImports:
    """Our `verify`, for use in a process where that name is the project's."""

    def __init__(self) -> None:
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def in_place(self) -> Iterator[None]:
        """A worker process that starts meanwhile inherits the path, and so finds ours too."""
        theirs = _swap(self._modules)
        sys.path.insert(0, str(INSTALLED_IN))
        try:
            yield
        finally:
            sys.path.remove(str(INSTALLED_IN))
            self._modules = _swap(theirs)


def _swap(modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
    names = [name for name in sys.modules if name.partition(".")[0] in PACKAGES]
    before = {name: sys.modules.pop(name) for name in names}
    sys.modules.update(modules)
    return before
