"""Where a claim comes from: a built-in module, a user's file, or one line of text."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import cache
from hashlib import file_digest, sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from verify.errors import BadInput, Fault, described
from verify.run.recognise import BUILT_IN, is_built_in
from verify.terms.claim import Claim


@dataclass(frozen=True)
class Module:
    name: str

    def load(self) -> list[Claim]:
        try:
            return list(_defined_in(import_module(self.name)))
        except Exception as error:
            raise Fault(f"{self.name} does not import: {described(error)}") from error

    def command(self, claim: str) -> list[str]:
        return ["run", claim]


@dataclass(frozen=True)
class File:
    path: Path
    sha256: str
    name: str = field(compare=False)  # the path as it was typed

    def load(self) -> list[Claim]:
        if not self.path.is_file() or digest(self.path) != self.sha256:
            raise BadInput(f"{self.path} is missing or different where its claims are audited")
        if self.path.suffix == ".toml":
            from verify.text.files import read_claims

            return read_claims(self.path)
        try:
            return list(_defined_in(imported(self.path)))
        except (Exception, SystemExit) as error:
            place = self.blamed(error) or self.name
            raise BadInput(f"{place}: {described(error)}") from error

    def command(self, claim: str) -> list[str]:
        return ["run", f"{'./' * self.name.startswith('-')}{self.name}::{claim}"]

    def blamed(self, error: BaseException) -> str | None:
        """The last line of this file through which the error passed."""
        lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename == str(self.path)]
        return f"{self.name}, line {lines[-1]}" if lines else None


@dataclass(frozen=True)
class Line:
    text: str
    where: tuple[str, ...] = ()
    sharpen: str | None = None

    def load(self) -> list[Claim]:
        from verify.text.claims import claim_from_text

        return [claim_from_text(self.text, self.where, self.sharpen)]

    def command(self, claim: str) -> list[str]:
        conditions = [word for condition in self.where for word in ("--where", condition)]
        sharpen = ["--sharpen", self.sharpen] if self.sharpen else []
        return ["check", self.text, *conditions, *sharpen]


Origin = Module | File | Line


def origin_of(path: Path) -> Module | File:
    if is_built_in(path):
        return Module(".".join(path.resolve().relative_to(BUILT_IN.parent).with_suffix("").parts))
    if path.suffix not in (".py", ".toml") or not path.is_file():
        raise BadInput(f"{path} is neither a .py nor a .toml file")
    return File(path.resolve(), digest(path), str(path))


@cache
def claims_of(origin: Origin) -> Mapping[str, Claim]:
    claims: dict[str, Claim] = {}
    for claim in origin.load():
        if claims.setdefault(claim.id, claim) is not claim:
            raise BadInput(f"two claims have the id {claim.id!r} in {getattr(origin, 'name', '')}")
    return claims


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _defined_in(module: ModuleType) -> Iterator[Claim]:
    """The claims that the module made and keeps under a public name, alone or in a collection."""
    for name, value in vars(module).items():
        held = list(value.values()) if isinstance(value, dict) else value
        for claim in held if isinstance(held, list | tuple) else [held]:
            if isinstance(claim, Claim) and claim.module == module.__name__ and name[0] != "_":
                yield claim


def imported(path: Path) -> ModuleType:
    """A user's module, in a package that stands for its folder, so that it can import siblings."""
    package = "claims_" + sha256(bytes(path.parent)).hexdigest()[:12]
    name = f"{package}.{path.stem.replace('.', '_')}"
    if package not in sys.modules:
        sys.modules[package] = ModuleType(package)
        sys.modules[package].__path__ = [str(path.parent)]
        sys.path.append(str(path.parent))
    if name not in sys.modules:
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
