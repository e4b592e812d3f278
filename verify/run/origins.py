"""Where a claim comes from: a built-in module, a user's file, or one line of text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from hashlib import file_digest
from pathlib import Path
from traceback import extract_tb

from theorem_audit.recognise import BUILT_IN, is_built_in
from verify.errors import BadInput, Fault, described
from verify.run.modules import built_in_module, own_claims, users_module
from verify.terms.claim import Claim


@dataclass(frozen=True)
class Module:
    name: str

    def load(self) -> list[Claim]:
        try:
            return own_claims(built_in_module(self.name))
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
        if self.path.suffix != ".py":
            from verify.text.files import read_claims

            return read_claims(self.path)
        try:
            return own_claims(users_module(self.path))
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
    potential: str | None = None

    def load(self) -> list[Claim]:
        from verify.text.claims import claim_from_text

        return [claim_from_text(self.text, self.where, self.sharpen, potential=self.potential)]

    def command(self, claim: str) -> list[str]:
        conditions = [word for condition in self.where for word in ("--where", condition)]
        sharpen = ["--sharpen", self.sharpen] if self.sharpen else []
        potential = ["--potential", self.potential] if self.potential else []
        return ["check", self.text, *conditions, *sharpen, *potential]


Origin = Module | File | Line


def origin_of(path: Path) -> Module | File:
    if is_built_in(path):
        return Module(".".join(path.resolve().relative_to(BUILT_IN.parent).with_suffix("").parts))
    if not (path.suffix == ".py" or path.suffix.lower() == ".toml") or not path.is_file():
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
