"""Imports modules of claims, ours and users', and says which claims are a module's own."""

import re
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from hashlib import sha256
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import decode_source, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from theorem_audit.namesakes import is_taken
from theorem_audit.recognise import BUILT_IN
from verify.terms.claim import Claim

THEOREMS = BUILT_IN.name
_FROM_IMPORT = re.compile(r"from +(\.*)([\w.]*) +import *(\((?:#.*+|[^)#])*\)|(?:\\\n|.)*)")
_ALIAS = re.compile(r"(\w+)(?:\s+as\s+(\w+))?")


def built_in_module(name: str) -> ModuleType:
    """A module of our `theorems`. It gets another name where that one is the user's."""
    if is_taken(THEOREMS):
        name = _package_for(BUILT_IN) + name.removeprefix(THEOREMS)
    return import_module(name)


def users_module(path: Path) -> ModuleType:
    """A user's module. It can import its siblings by a relative name, by their bare names, or by
    the name of their package."""
    top = _top_package(path.parent)
    inner = path.parent.relative_to(top).parts
    for depth in range(len(inner) + 1):
        package = _package_for(top, inner[:depth])
    name = f"{package}.{path.stem.replace('.', '_')}"
    if name not in sys.modules:
        _NEIGHBOURS.look_from(path.parent, top)
        spec = spec_from_file_location(name, path)
        assert spec is not None and spec.loader is not None
        sys.modules[name] = module = module_from_spec(spec)
        # Cached bytecode would hide an edit that keeps a file's size and second.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            with redirect_stdout(sys.stderr):
                spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        finally:
            sys.dont_write_bytecode = before
    return sys.modules[name]


def _top_package(folder: Path) -> Path:
    """The outermost package that the folder is part of, or else the folder itself."""
    parent = folder.parent
    inside = (parent / "__init__.py").is_file() or parent.name == THEOREMS
    return _top_package(parent) if inside and folder.name.isidentifier() else folder


def _package_for(top: Path, inner: tuple[str, ...] = ()) -> str:
    """The name of a package that stands for a folder, and that no other folder shares. Its
    `__init__.py` runs only if a name is wanted from it."""
    name = ".".join(["claims_" + sha256(bytes(top)).hexdigest()[:12], *inner])
    folder = top.joinpath(*inner)

    def from_init(wanted: str) -> object:
        is_module = PathFinder.find_spec(wanted, [str(folder)]) is not None
        if wanted.startswith("__") or is_module or not (folder / "__init__.py").is_file():
            raise AttributeError(wanted)
        return getattr(import_module(f"{name}.__init__"), wanted)

    if name not in sys.modules:
        sys.modules[name] = package = module_from_spec(ModuleSpec(name, None, is_package=True))
        vars(package).update(__path__=[str(folder)], __getattr__=from_init)
    return name


class _Neighbours:
    """Puts the folders of users' modules on the import path: behind Python's own, so that no
    library is hidden, and the latest first, so that two papers may each have a `setting.py`.

    It is also an import finder, by which a user's `theorems` comes before the installed one.
    """

    def __init__(self) -> None:
        self._added: set[str] = set()
        self._theorems: ModuleSpec | None = None

    def look_from(self, folder: Path, top: Path) -> None:
        near = [str(place) for place in dict.fromkeys([folder, top.parent])]
        self._added |= {place for place in near if place not in sys.path}
        others = [place for place in sys.path if place in self._added and place not in near]
        sys.path[:] = [place for place in sys.path if place not in self._added]
        sys.path += [place for place in near + others if place in self._added]
        for name in [name for name in sys.modules if "." not in name]:
            loaded = _location(getattr(sys.modules[name], "__spec__", None))
            if loaded and str(loaded.parent) in others and PathFinder.find_spec(name, near):
                _forget(name)
        self._prefer(PathFinder.find_spec(THEOREMS, near))

    def _prefer(self, spec: ModuleSpec | None) -> None:
        if spec is None or (own := _location(spec)) == BUILT_IN:
            return
        if _location(getattr(sys.modules.get(THEOREMS), "__spec__", None)) != own:
            _forget(THEOREMS)
        # Our papers stay in reach under that name, behind the user's modules.
        spec.submodule_search_locations = [*(spec.submodule_search_locations or ()), str(BUILT_IN)]
        self._theorems = spec
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self._theorems if name == THEOREMS else None


_NEIGHBOURS = _Neighbours()


def _location(spec: ModuleSpec | None) -> Path | None:
    """The file of a module, or the folder of a package."""
    if spec is None:
        return None
    place = spec.origin or next(iter(spec.submodule_search_locations or ()), "")
    return Path(place.removesuffix("__init__.py"))


def _forget(package: str) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]


def own_claims(module: ModuleType) -> list[Claim]:
    """The claims that a module keeps under a public name, alone or in a collection, less those
    that it takes from other modules."""
    public = {name: value for name, value in vars(module).items() if not name.startswith("_")}
    if not any(map(_claims_in, public.values())):
        return []
    source = decode_source(Path(str(module.__file__)).read_bytes())
    imported = dict(_imported_names(module, source))
    imported |= {name: v for name, v in vars(module).items() if isinstance(v, ModuleType)}
    taken = {claim for value in _mentioned(source, imported) for claim in _claims_in(value)}
    taken |= {value for value in imported.values() if isinstance(value, Claim)}
    kept = [value for name, value in public.items() if value is not imported.get(name)]
    return [claim for value in kept for claim in _claims_in(value) if claim not in taken]


def _claims_in(value: object) -> list[Claim]:
    held = list(value.values()) if isinstance(value, dict) else value
    return [c for c in (held if isinstance(held, list | tuple) else [held]) if isinstance(c, Claim)]


def _imported_names(module: ModuleType, source: str) -> Iterator[tuple[str, object]]:
    """The module's names that a `from … import …` has bound. A pattern finds the statements much
    faster than a parser, and the values confirm what it finds."""
    for dots, name, listed in _FROM_IMPORT.findall(source):
        package = module.__name__.split(".")[: -len(dots)] if dots else []
        other = sys.modules.get(".".join(filter(None, [*package, name])))
        theirs = {} if other in (None, module) else vars(other)
        pairs = [(n, n) for n in theirs] if listed.startswith("*") else _ALIAS.findall(listed)
        for original, alias in pairs:
            if original in theirs and theirs[original] is vars(module).get(alias or original):
                yield alias or original, theirs[original]


def _mentioned(source: str, imported: dict[str, object]) -> Iterator[object]:
    """The imported values that the source names, as `lemmas` or as `other.lemmas`."""
    for dotted in set(re.findall(r"[\w.]+", source)):
        first, *attributes = dotted.split(".")
        if first in imported:
            yield (value := imported[first])
            for attribute in attributes:
                yield (value := getattr(value, "__dict__", {}).get(attribute))
