"""Worker processes. A claim that hangs or crashes costs its own worker and nothing else.

`concurrent.futures` cannot stop one task, and gives up on all of them when one worker dies.
"""

from __future__ import annotations

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from itertools import pairwise
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Any

from verify.run.task import Failure, Outcome, W, Work
from verify.run.threads import one_blas_thread

PR_SET_PDEATHSIG = 1
TICK = 0.5  # seconds between looks at the clock
Chore = Callable[[], object] | None  # for this process, which would otherwise only wait


class Worker:
    """A process that audits one task after another. It starts when needed, and anew after a death.

    A forked worker inherits the loaded claims and starts in milliseconds. Forking is safe only on
    Linux, and in a process without threads.
    """

    def __init__(self, limit: float, fork: bool = False) -> None:
        self.limit = limit
        self._context: Any = multiprocessing.get_context("fork" if fork else "spawn")
        self._process: multiprocessing.Process | None = None

    def begin(self, task: Work) -> None:
        if self._process is None or not self._process.is_alive():
            one_blas_thread()
            self.pipe, theirs = self._context.Pipe()
            process = self._context.Process(target=_serve, args=(theirs, os.getpid()), daemon=True)
            process.start()
            theirs.close()
            self._process = process
        self._began = monotonic()
        with suppress(ConnectionError):  # `outcome` reports the death
            self.pipe.send(task)

    def outcome(self) -> Outcome | None:
        """None while the task is running and within its time."""
        seconds = monotonic() - self._began
        if self.pipe.poll():
            with suppress(EOFError, OSError):
                outcome: Outcome = self.pipe.recv()
                return outcome
            code = self.stop()
            how = f"exit status {code}" if code >= 0 else signal.strsignal(-code)
            return Failure("stopped", f"its worker crashed ({how})", seconds)
        if seconds < self.limit:
            return None
        self.stop()
        return Failure("stopped", f"it passed the time limit of {self.limit:g} s", seconds)

    def perform(self, task: Work) -> Outcome:
        self.begin(task)
        while (outcome := self.outcome()) is None:
            self.pipe.poll(TICK)
        return outcome

    def stop(self) -> int:
        """Returns the exit status of the process."""
        process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        process.join()
        self.pipe.close()
        return process.exitcode or 0


def on_this_machine(
    tasks: Sequence[W], jobs: int, limit: float, in_runs: bool = False, meanwhile: Chore = None
) -> Generator[tuple[W, Outcome], None, None]:
    """Starts the tasks in order, and yields them as they end. With `in_runs` each worker has a run
    of neighbours to itself, and when that is done it takes from the end of the longest other.
    `meanwhile` is called once, when the workers have started."""
    fork = sys.platform == "linux" and threading.active_count() == 1
    workers = [Worker(limit, fork) for _ in range(min(jobs, len(tasks)))]
    ends = [len(tasks) * k // max(jobs, 1) for k in range(jobs + 1)]
    runs = [deque(tasks[a:b]) for a, b in pairwise(ends)] if in_runs else [deque(tasks)] * jobs
    waiting, busy = dict(zip(workers, runs)), dict[Worker, W]()

    def feed(worker: Worker) -> None:
        if longest := max(runs, key=len):
            task = waiting[worker].popleft() if waiting[worker] else longest.pop()
            worker.begin(task)
            busy[worker] = task

    try:
        for worker in workers:
            feed(worker)
        if meanwhile:
            meanwhile()
        while busy:
            wait([worker.pipe for worker in busy], TICK)
            for worker in list(busy):
                if (outcome := worker.outcome()) is not None:
                    task = busy.pop(worker)
                    feed(worker)
                    yield task, outcome
    finally:
        for worker in workers:
            worker.stop()


def _serve(pipe: Connection, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and stops its workers
    _die_with(parent)
    os.dup2(2, 1)  # what a user's proof prints must stay out of the JSON
    sys.stdout = sys.stderr
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(pipe.recv().perform())


def _die_with(parent: int) -> None:
    """Even if the parent is killed. Linux sees to it while a library holds the interpreter."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)
    else:

        def watch() -> None:
            multiprocessing.parent_process().join()
            os._exit(1)

        threading.Thread(target=watch, daemon=True).start()
