"""What the pytest plugin, `theorem_audit.plugin`, asks of the engine."""

from pathlib import Path
from typing import Any

from verify.cli.parts import words
from verify.options import TIME_LIMITS, Options
from verify.run.catalogue import Entry, entries
from verify.run.origins import origin_of
from verify.run.task import Task
from verify.run.workers import Worker


class Auditor:
    """Audits the claims of one pytest run, one after another in one worker."""

    def __init__(self, **options: Any) -> None:
        self._options = Options(**options)
        self._worker = Worker(TIME_LIMITS[self._options.effort])

    def entries(self, path: Path) -> list[Entry]:
        return entries(origin_of(path))

    def outcome(self, entry: Entry) -> tuple[bool, str]:
        """Whether the claim gets the verdict that is expected of it, and what to tell the user."""
        task = Task(entry, self._options)
        finding = task.finding(self._worker.perform(task))
        if finding["as_expected"]:
            caveat = f"{entry.id}: proved, but {finding['reason']}"
            return True, words.printable(caveat) if words.has_no_instance(finding) else ""
        lines = [words.headline(finding), *words.echo(finding), *words.remarks(finding)]
        lines.append(f"reproduce: {finding['command']}")
        return False, "\n".join(map(words.printable, lines))

    def stop(self) -> None:
        self._worker.stop()
