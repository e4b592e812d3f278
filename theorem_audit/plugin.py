"""The pytest plugin: one test for each claim, marked `theorem`.

Every pytest run loads this module, so it imports the engine only on meeting a file of claims.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from theorem_audit.namesakes import PACKAGES, OurImports, PlainFolders, has_own_verify, is_taken
from theorem_audit.recognise import holds_claims, is_built_in

if TYPE_CHECKING:
    from verify.plugin import Auditor
    from verify.run.catalogue import Entry

EFFORTS = ("quick", "standard", "deep")
CAVEAT = "theorem_caveat"  # a property of a test that passes with a qualified verdict
_AUDITOR: pytest.StashKey[Auditor] = pytest.StashKey()
_OUR_IMPORTS: pytest.StashKey[OurImports | None] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("theorem-audit")
    group.addoption("--theorem-seed", type=int, help="seed of the search")
    group.addoption("--theorem-effort", choices=EFFORTS, help="how many instances are tried")


def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Undoes what installing our packages does to a project's modules of the same names."""
    # pytest rewrites the asserts of any module named like a package of a plugin's distribution,
    # which changes their messages. It has no public way to take a name off that list.
    rewriter = early_config.pluginmanager.rewrite_hook
    getattr(rewriter, "_must_rewrite", set()).difference_update(PACKAGES)
    finder = PlainFolders({"verify"} if early_config.known_args_namespace.pyargs else {*PACKAGES})
    sys.meta_path.insert(0, finder)
    early_config.add_cleanup(
        lambda: sys.meta_path.remove(finder) if finder in sys.meta_path else None
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "theorem: the audit of one claim")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> ClaimFile | None:
    asked = _asks_for_claims(parent.config)
    if file_path.suffix != ".py":
        wanted = holds_claims(file_path, asked or parent.session.isinitpath(file_path))
    else:  # `from verify import *` may well mean the project's own module
        wanted = holds_claims(file_path) and (
            asked or is_built_in(file_path) or not _verify_is_theirs(file_path, parent.config)
        )
    return ClaimFile.from_parent(parent, path=file_path) if wanted else None


def pytest_terminal_summary(terminalreporter: Any) -> None:
    for report in terminalreporter.stats.get("passed", ()):
        if caveat := dict(getattr(report, "user_properties", ())).get(CAVEAT):
            terminalreporter.write_line(caveat, yellow=True)


def _chosen(config: pytest.Config) -> dict[str, Any]:
    options = {name: config.getoption(f"theorem_{name}") for name in ("seed", "effort")}
    return {name: value for name, value in options.items() if value is not None}


def _asks_for_claims(config: pytest.Config) -> bool:
    selected = re.sub(r"\bnot\s*(\([^)]*\)|\w+)", "", config.option.markexpr)
    return "theorem" in re.findall(r"\w+", selected) or bool(_chosen(config))


def _verify_is_theirs(path: Path, config: pytest.Config) -> bool:
    folders = [folder for folder in path.parents if folder.is_relative_to(config.rootpath)]
    return is_taken("verify") or any(map(has_own_verify, [*folders, config.rootpath]))


def _engine(config: pytest.Config, path: Path) -> AbstractContextManager[None]:
    """Within this, `verify` is ours. The first file of claims settles how, for the whole run."""
    if _OUR_IMPORTS not in config.stash:
        config.stash[_OUR_IMPORTS] = OurImports() if _verify_is_theirs(path, config) else None
    ours = config.stash[_OUR_IMPORTS]
    return ours.in_place() if ours else nullcontext()


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[ClaimTest]:
        here = self.config.invocation_params.dir
        path = self.path.relative_to(here) if self.path.is_relative_to(here) else self.path
        with _engine(self.config, self.path):
            from verify.errors import BadInput, Fault
            from verify.plugin import Auditor

            if _AUDITOR not in self.config.stash:
                self.config.stash[_AUDITOR] = auditor = Auditor(**_chosen(self.config))
                self.config.add_cleanup(auditor.stop)
            try:
                found = self.config.stash[_AUDITOR].entries(path)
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
        with _engine(self.config, self.path):
            passed, words = self.config.stash[_AUDITOR].outcome(self.entry)
        if not passed:
            pytest.fail(words, pytrace=False)
        if words:
            self.user_properties.append((CAVEAT, words))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"claim {self.name}"
