"""The findings of a run, kept on disk as they come. It bounds memory, and survives a kill."""

import json
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import IO

from verify.options import TIME_LIMITS
from verify.results.finding import Data, Finding
from verify.run.built import instances_digest
from verify.run.engine import engine
from verify.run.origins import File, digest
from verify.run.runner import Machines, outcomes
from verify.run.task import Failure, Task
from verify.terms.claim import Claim

LIBRARIES = ("lark", "mpmath", "numpy", "python-flint", "scipy", "z3-solver")


class Journal:
    """One line for each finding: a key, a space, and JSON. A key stands for the options, the
    statement and the code, so a line that is out of date in those is never looked up."""

    def __init__(self, file: IO[bytes], tasks: Sequence[Task]) -> None:
        self._file, self._tasks = file, tasks
        # A run of one claim is over when that claim is, so it has nothing to go on from.
        setting = _setting(tasks) if len(tasks) > 1 else ""
        self._keys = {t: _hash([setting, repr(t), *_statement(t.entry.claim)]) for t in tasks}
        self._places: dict[Task, int] = {}
        wanted = {key.encode(): task for task, key in self._keys.items() if setting}
        place = file.seek(0)
        for line in file:
            if not line.endswith(b"\n"):  # cut short by a kill
                file.truncate(place)
                break
            if task := wanted.get(line.partition(b" ")[0]):
                self._places[task] = place
            place += len(line)

    def __contains__(self, task: Task) -> bool:
        return task in self._places

    def add(self, task: Task, finding: Finding) -> None:
        """A hang or a crash may be the machine's doing, so the next run tries that claim again."""
        key = "-" if "failure" in finding else self._keys[task]
        line = f"{key} {json.dumps(finding)}\n".encode()
        self._file.seek(0, 2)
        self._file.write(line)
        self._file.flush()
        self._places[task] = self._file.tell() - len(line)

    def forget_outdated(self, machines: Machines) -> None:
        """Drops the findings whose instances are no longer the ones that their families build.
        They are built in the workers, like all that may hang or crash."""
        if not (work := [_Rebuild(task) for task in self._places if task.has_users_families]):
            return
        limit = TIME_LIMITS[self._tasks[0].options.effort]
        with closing(outcomes(work, machines, limit)) as ended:
            for job, now in ended:
                then = json.loads(self._line(job.task))["instances_digest"]
                if isinstance(now, Failure) or now["digest"] != then:
                    del self._places[job.task]

    def lines(self) -> Iterator[str]:
        """The findings as JSON, in the order of the tasks."""
        return map(self._line, self._tasks)

    def _line(self, task: Task) -> str:
        self._file.seek(self._places[task])
        return self._file.readline().partition(b" ")[2].decode().rstrip()


@dataclass(frozen=True)
class _Rebuild:
    task: Task

    def perform(self) -> Data:
        return {"digest": instances_digest(self.task.claim)}


@contextmanager
def open_journal(out: Path | None, tasks: Sequence[Task]) -> Iterator[Journal]:
    """Its file outlasts only a run that is cut short with something to save. With no `out` it is
    kept in memory."""
    if out is None:
        yield Journal(BytesIO(), tasks)
        return
    path, finished = out / f".unfinished-{_hash(task.entry.id for task in tasks)[:12]}", False
    try:
        with path.open("a+b") as file:
            yield Journal(file, tasks)
        finished = True
    finally:  # the file is closed by now, since Windows does not delete an open one
        if finished or (path.exists() and not path.stat().st_size):
            path.unlink(missing_ok=True)


def _statement(claim: Claim) -> list[str]:
    """What a module says of a claim. It may have read any of it from a data file."""
    said = claim.cites, claim.title, claim.expect, claim.trivial, claim.notes
    return [claim.fingerprint, repr(said), *(h.words for h in claim.hypotheses.values())]


def _setting(tasks: Sequence[Task]) -> str:
    """The engine, its libraries, and the code that a user's module may take its families from:
    its folder, and whatever else was imported from outside Python's own folders."""
    from importlib.metadata import version

    origins = {task.entry.origin for task in tasks}
    folders = {o.path.parent for o in origins if isinstance(o, File) and o.path.suffix == ".py"}
    files = {path for folder in folders for path in folder.glob("*.py")}
    if folders:
        own = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib", "scripts")]
        own += [str(Path(__file__).parents[1])]
        loaded = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
        files |= {Path(name) for name in loaded if name and not name.startswith(tuple(own))}
    code = [digest(path) for path in sorted(files) if path.is_file()]
    return _hash([engine(), sys.version, *map(version, LIBRARIES), *code])


def _hash(words: Iterable[str]) -> str:
    return sha256(json.dumps(list(words)).encode()).hexdigest()
