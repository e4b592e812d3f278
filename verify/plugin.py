"""The pytest plugin: one test for each claim, marked `theorem`.

Every pytest run loads this module, so it imports the engine only on meeting a file of claims.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from verify.errors import BadInput, Fault
from verify.options import EFFORTS, Options
from verify.run.recognise import holds_claims

if TYPE_CHECKING:
    from verify.run.catalogue import Entry
    from verify.run.workers import Worker

_WORKER: pytest.StashKey[Worker] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group, default = parser.getgroup("theorem-audit"), Options()
    group.addoption("--theorem-seed", type=int, default=default.seed, help="seed of the search")
    group.addoption("--theorem-effort", choices=list(EFFORTS), default=default.effort)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "theorem: the audit of one claim")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimFile | None:
    return ClaimFile.from_parent(parent, path=file_path) if holds_claims(file_path) else None


def pytest_unconfigure(config: pytest.Config) -> None:
    if _WORKER in config.stash:
        config.stash[_WORKER].stop()


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[ClaimTest]:
        from verify.run.catalogue import entries
        from verify.run.origins import origin_of

        here = self.config.invocation_params.dir
        path = self.path.relative_to(here) if self.path.is_relative_to(here) else self.path
        try:
            found = entries(origin_of(path))
        except (BadInput, Fault) as error:
            raise self.CollectError(str(error)) from None
        for entry in found:
            yield ClaimTest.from_parent(self, name=entry.id, entry=entry)


class ClaimTest(pytest.Item):
    """Passes if the claim gets the verdict that is expected of it."""

    def __init__(self, *, entry: Entry, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.entry = entry
        self.add_marker("theorem")

    def runtest(self) -> None:
        from verify.cli.parts import words
        from verify.run.task import TIME_LIMITS, Task
        from verify.run.workers import Worker

        options = Options(self.config.option.theorem_seed, self.config.option.theorem_effort)
        worker = self.config.stash.setdefault(_WORKER, Worker(TIME_LIMITS[options.effort]))
        task = Task(self.entry, options)
        finding = task.finding(worker.perform(task))
        if not finding["as_expected"]:
            lines = [words.headline(finding), *words.echo(finding), *words.remarks(finding)]
            lines.append(f"reproduce: {finding['command']}")
            pytest.fail("\n".join(map(words.printable, lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"
