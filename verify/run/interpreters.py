"""Calls a function in another Python process, which can be stopped at any moment.

`workers.py` serves our own command. This serves a user's program, where `multiprocessing` will not
do: it would run the user's script again in the new process, or fork it among its threads.
"""

import atexit
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import BoundedSemaphore, Thread
from time import monotonic
from typing import IO, Any

from theorem_audit.recognise import INSTALLED_IN
from verify.run.threads import cores, one_blas_thread

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_TICK = 0.1  # seconds between chances for Python to notice Ctrl-C


class Stopped(Exception):
    """The call passed its time limit, or its process crashed. The message says which."""


class _Interpreter:
    def __init__(self) -> None:
        path = [*filter(None, sys.path), str(INSTALLED_IN)]
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the caller, who then stops this
        )

    def call(self, request: bytes, limit: float) -> tuple[Any, Exception | None]:
        """What the function returned, or what it raised."""
        answers, deadline = SimpleQueue[Any](), monotonic() + limit
        exchange = Thread(target=self._exchange, args=(request, answers), daemon=True)
        exchange.start()
        while (left := deadline - monotonic()) > 0:
            with suppress(Empty):
                answer: tuple[Any, Exception | None] | None = answers.get(timeout=min(left, _TICK))
                exchange.join()
                if answer is None:
                    raise Stopped(f"its worker crashed (exit status {self.stop()})")
                return answer
        raise Stopped(f"it passed the time limit of {limit:g} s")

    def _exchange(self, request: bytes, answers: SimpleQueue[Any]) -> None:
        assert self.process.stdin and self.process.stdout
        try:
            self.process.stdin.write(request)
            self.process.stdin.flush()
            answers.put(pickle.load(self.process.stdout))
        except Exception:  # a process that is cut off can leave any part of an answer
            answers.put(None)

    def stop(self) -> int:
        with suppress(OSError), self.process:
            self.process.kill()
        return self.process.wait()


class _Pool:
    """Processes start when they are needed, at most one for each core, and wait for more calls."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        """A fork of this process must not share its interpreters."""
        self._idle: list[_Interpreter] = []
        self._places = BoundedSemaphore(cores())

    def call(self, function: Callable[..., Any], *args: Any, limit: float) -> Any:
        """Raises what the function raises, or `Stopped` after `limit` seconds."""
        request = pickle.dumps((function, args))
        with self._places:
            interpreter = self._take()
            try:
                value, error = interpreter.call(request, limit)
            except BaseException:
                interpreter.stop()
                raise
            self._idle.append(interpreter)
        if error is not None:
            raise error
        return value

    def _take(self) -> _Interpreter:
        with suppress(IndexError):
            while (interpreter := self._idle.pop()).process.poll() is not None:
                interpreter.stop()
            return interpreter
        return _Interpreter()

    def stop(self) -> None:
        while self._idle:
            self._idle.pop().stop()


_POOL = _Pool()
call = _POOL.call
atexit.register(_POOL.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_POOL.forget)


def serve() -> None:
    """The other process. It ends when its input closes, and so when its caller dies."""
    one_blas_thread()
    answers, requests = os.fdopen(os.dup(1), "wb"), SimpleQueue[Any]()
    os.dup2(2, 1)  # what the function prints must stay out of the answers
    Thread(target=_listen, args=(sys.stdin.buffer, requests), daemon=True).start()
    while True:
        function, args = requests.get()
        try:
            answer: tuple[Any, Exception | None] = function(*args), None
        except Exception as error:
            answer = None, error
        answers.write(pickle.dumps(answer))
        answers.flush()


def _listen(stream: IO[bytes], requests: SimpleQueue[Any]) -> None:
    try:
        while True:
            requests.put(pickle.load(stream))
    finally:
        os._exit(1)
