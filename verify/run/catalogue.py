"""Finds claims: those that are built in, those of users' files, and those that a selector names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from theorem_audit.recognise import BUILT_IN, holds_claims
from verify.errors import BadInput
from verify.results.finding import Coverage, SourceRecord
from verify.results.source import Source, labels
from verify.run.modules import built_in_module
from verify.run.origins import File, Module, Origin, claims_of, origin_of
from verify.terms.claim import Claim, suggestion


class Entry(NamedTuple):
    """A claim's address. It is plain data, so any process can find the claim from it."""

    origin: Origin
    id: str

    @property
    def claim(self) -> Claim:
        return claims_of(self.origin)[self.id]

    @property
    def source(self) -> Source | None:
        if not isinstance(self.origin, Module):
            return None
        source: Source = built_in_module(self.origin.name.rpartition(".")[0]).source
        return source

    @property
    def source_name(self) -> str | None:
        if isinstance(self.origin, File):
            return self.origin.name
        return self.source.name if self.source else None


def entries(origin: Origin) -> list[Entry]:
    return [Entry(origin, name) for name in claims_of(origin)]


@cache
def built_in() -> Sequence[Entry]:
    """Source by source, each in its own order. A claim's other forms come right after it."""
    found = _distinct(e for path in _claim_files(BUILT_IN) for e in entries(origin_of(path)))
    written = {entry.id: k for k, entry in enumerate(found)}

    def place(entry: Entry) -> tuple[str, int, int, str]:
        assert entry.source is not None
        results = entry.source.places(entry.claim.cites) or [len(entry.source.results)]
        position = written.get(entry.id.rpartition(".")[0], written[entry.id])
        return entry.source.name, results[0], position, entry.id

    return tuple(sorted(found, key=place))


def select(selectors: Sequence[str], commands: Iterable[str] = ()) -> list[Entry]:
    """The claims that the selectors name, each once. `commands` may be suggested for a typo."""
    if not selectors:
        return list(built_in())
    return _distinct([entry for selector in selectors for entry in _selected(selector, commands)])


def one(selector: str) -> Entry:
    first, *others = select([selector])
    if others:
        raise BadInput(f"{selector} names several claims; choose from {ids([first, *others])}")
    return first


def improved(entry: Entry) -> list[Claim]:
    """The stronger forms of a claim, from the catalogue or from its own file."""
    among = built_in() if isinstance(entry.origin, Module) else entries(entry.origin)
    return [e.claim for e in among if f"{e.id}.".startswith(f"{entry.id}.improved.")]


def ids(some: Sequence[Entry], most: int = 8) -> str:
    return ", ".join(entry.id for entry in some[:most]) + ", …" * (len(some) > most)


def sources(audited: Sequence[Entry]) -> list[SourceRecord]:
    """For each source of these claims, which of its results they cover."""
    records: list[SourceRecord] = []
    for name, source in {e.source.name: e.source for e in audited if e.source}.items():
        places = {e.id: source.places(e.claim.cites) for e in audited if e.source is source}
        coverage: list[Coverage] = []
        for k, result in enumerate(source.results):
            claims = [claim for claim, cited in places.items() if k in cited]
            reason = "" if claims else result.reason or "No claim of this run audits it."
            described = f"{result.label}: {result.words}"
            coverage.append({"result": described, "claims": claims, "reason": reason})
        main = list(source.main)
        records.append(
            {"name": name, "reference": source.reference, "main": main, "coverage": coverage}
        )
    return records


def _selected(selector: str, commands: Iterable[str]) -> list[Entry]:
    name, inside, part = selector.partition("::")
    if inside or name.lower().endswith((".py", ".toml")) or os.sep in name or name in (".", ".."):
        among: Sequence[Entry] = _of_path(Path(name))
        if not inside:
            return list(among)
        selector = part
    else:
        among = built_in()
    if found := _matching(selector, among):
        return found
    if selector and not inside and os.path.exists(selector):
        return _of_path(Path(selector))
    known = [word for e in among for word in (e.id, *_groups(e), *_numbers(e))]
    hint = suggestion(selector, [*known, *commands]) or "; `verify list` shows the claims"
    raise BadInput(f"no claim, result or file is named {selector!r}{hint}")


def _matching(selector: str, among: Sequence[Entry]) -> list[Entry]:
    """An id comes before a group, and Theorem 4.2 before equation (4.2)."""
    wanted = [*labels(selector)[:1], f"({selector})"]
    results = [e for e in among if not _is_corrected_by_parent(e.claim)]
    return (
        [e for e in among if e.id == selector]
        or [
            e
            for e in among
            if selector in _groups(e) or (selector.upper() in _numbers(e) and e in results)
        ]
        or [e for e in results if wanted[0] in labels(e.claim.cites)]
    )


def _is_corrected_by_parent(claim: Claim) -> bool:
    """`X.y` whose correction is `X` shows an edge case of it. The result's number means `X`."""
    return claim.erratum is not None and claim.erratum.corrected.id == claim.id.rpartition(".")[0]


def _groups(entry: Entry) -> list[str]:
    """The prefixes of the id, and the names of the module and of its folder."""
    parts = entry.id.split(".")
    module = entry.origin.name.split(".")[1:] if isinstance(entry.origin, Module) else []
    return [".".join(parts[:k]) for k in range(1, len(parts))] + module


def _numbers(entry: Entry) -> list[str]:
    return [label.split()[1] for label in labels(entry.claim.cites) if " " in label]


def _of_path(path: Path) -> list[Entry]:
    if not path.exists():
        raise BadInput(f"there is no file or folder {path}")
    files = _claim_files(path) if path.is_dir() else [path]
    if found := [entry for file in files for entry in entries(origin_of(file))]:
        return found
    raise BadInput(f"{path} holds no claim")


def _claim_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not path.is_dir():
            if holds_claims(path):
                yield path
        elif not (path.name.startswith(".") or path.is_symlink() or (path / "pyvenv.cfg").exists()):
            yield from _claim_files(path)


def _distinct(found: Iterable[Entry]) -> list[Entry]:
    by_id: dict[str, Entry] = {}
    for entry in found:
        first = by_id.setdefault(entry.id, entry)
        if first != entry and first.claim is not entry.claim:
            homes = [e.origin.name for e in (first, entry) if isinstance(e.origin, Module | File)]
            raise BadInput(f"two claims have the id {entry.id!r}, in {' and '.join(homes)}")
    return list(by_id.values())
