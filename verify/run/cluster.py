"""Runs the same tasks on Dask. Each of its threads hands them to a guarded process of its own,
since Arb's precision is global to a process and a thread cannot be stopped."""

import asyncio
import logging
import multiprocessing
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any
from uuid import uuid4

from verify.errors import BadInput, described
from verify.run.engine import engine
from verify.run.task import Failure, Outcome, W, Work
from verify.run.workers import TICK, Worker

PATIENCE = 10  # seconds to wait for the scheduler, and whenever it has no worker

_WORKERS: dict[tuple[str, int], Worker] = {}  # by run and thread: a user's module is loaded once


def on_cluster(
    tasks: Sequence[W], address: str, limit: float
) -> Generator[tuple[W, Outcome], None, None]:
    """Yields the tasks as they end. Dask runs those of a lost worker again."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise BadInput("--cluster needs Dask: pip install 'theorem-audit[cluster]'") from None
    # Dask logs a traceback when it loses its scheduler, which is reported below in one line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        asyncio.run(asyncio.wait_for(_greet(address), PATIENCE))
    except Exception as error:
        raise BadInput(f"no Dask scheduler answers at {address}: {described(error)}") from None
    with Client(address, timeout=PATIENCE, set_as_default=False) as client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise BadInput(f"the Dask scheduler at {address} has no worker") from None
        # The scheduler forgets this future once the client is gone, even if it is killed.
        run = client.submit(str, key=f"verify-{uuid4().hex}")
        futures = {
            client.submit(_perform, task, run.key, engine(), limit, pure=False, priority=-k): task
            for k, task in enumerate(tasks)
        }
        ended: SimpleQueue[Any] = SimpleQueue()
        for future in futures:
            future.add_done_callback(ended.put)
        while futures:
            try:
                future = _next(ended, client, limit)
                outcome = future.result()
            except KilledWorker:
                outcome = Failure("stopped", "it crashed every Dask worker that took it")
            except Exception as error:
                raise BadInput(f"the cluster at {address}: {described(error)}") from None
            yield futures.pop(future), outcome


def _next(ended: SimpleQueue[Any], client: Any, limit: float) -> Any:
    """The next future to end. Dask itself would wait for ever for a new worker."""
    last_seen = monotonic()
    while True:
        with suppress(Empty):
            return ended.get(timeout=TICK)
        if client.nthreads():
            last_seen = monotonic()
        elif monotonic() - last_seen > (patience := min(PATIENCE, limit)):
            raise BadInput(f"it lost its last worker, and none came within {patience:g} s")


async def _greet(address: str) -> None:
    """A `Client` that fails to connect hangs as it closes, so the address is tried without one."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
        await scheduler.ncores()


def _perform(task: Work, run: str, version: str, limit: float) -> Outcome:
    if engine() != version:
        raise BadInput("a worker has another version of theorem-audit")
    multiprocessing.current_process().daemon = False  # or a nanny's worker could start no process
    key = run, threading.get_ident()
    if (worker := _WORKERS.get(key)) is None:
        from distributed import get_worker

        host = get_worker()
        worker = _WORKERS[key] = Worker(limit)
        host.loop.add_callback(_dismiss_after_run, host.scheduler, key)
    try:
        return worker.perform(task)
    finally:
        if _WORKERS.get(key) is not worker:  # it was dismissed just as it began
            worker.stop()


async def _dismiss_after_run(scheduler: Any, key: tuple[str, int]) -> None:
    """Ends a process, busy or idle, when the scheduler no longer knows its run."""
    try:
        with suppress(OSError):  # the scheduler is gone
            while any((await scheduler.get_task_status(keys=[key[0]])).values()):
                await asyncio.sleep(TICK)
    finally:
        _WORKERS.pop(key).stop()
