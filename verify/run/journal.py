"""The findings of a run, kept on disk as they come. It bounds memory, and survives a kill."""

import json
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import IO

from theorem_audit.recognise import BUILT_IN
from verify.results.stored import Data
from verify.run.origins import File, digest
from verify.run.task import Task

LIBRARIES = ("lark", "mpmath", "numpy", "python-flint", "scipy", "z3-solver")


class Journal:
    """One line for each finding: a key, a space, and JSON. A key stands for all that the finding
    depends on, so a line that is out of date is never looked up."""

    def __init__(self, file: IO[bytes], tasks: Sequence[Task]) -> None:
        self._file, self._tasks = file, tasks
        # A run of one claim is over when that claim is, so it has nothing to go on from.
        setting = _setting(tasks) if len(tasks) > 1 else ""
        self._keys = {t: _hash([setting, repr(t), t.entry.claim.fingerprint]) for t in tasks}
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

    def add(self, task: Task, finding: Data) -> None:
        """A hang or a crash may be the machine's doing, so the next run tries that claim again."""
        key = "-" if "failure" in finding else self._keys[task]
        line = f"{key} {json.dumps(finding)}\n".encode()
        self._file.seek(0, 2)
        self._file.write(line)
        self._file.flush()
        self._places[task] = self._file.tell() - len(line)

    def lines(self) -> Iterator[str]:
        """The findings as JSON, in the order of the tasks."""
        for task in self._tasks:
            self._file.seek(self._places[task])
            yield self._file.readline().partition(b" ")[2].decode().rstrip()


def journal_name(tasks: Sequence[Task]) -> str:
    return f".unfinished-{_hash(task.entry.id for task in tasks)[:12]}"


@cache
def engine() -> str:
    """A digest of the engine and the built-in theorems."""
    folders = Path(__file__).parents[1], BUILT_IN
    return _hash(digest(path) for folder in folders for path in sorted(folder.rglob("*.py")))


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
