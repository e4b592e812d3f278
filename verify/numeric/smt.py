"""Runs z3 within limits, so that it can be interrupted."""

import signal
from collections.abc import Callable
from typing import Any


def answer_to(
    posed: Callable[[Any], Any], context: Any, effort: int, seconds: int
) -> tuple[str, int]:
    """The answer of the solver that `posed` makes in this context, and the effort that it used.

    z3 runs in a thread, so that Ctrl-C reaches this one: in z3's own calls and destructors it would
    be lost. A worker ignores Ctrl-C, and is spared the thread.
    """

    def solve(context: Any) -> tuple[str, int]:
        solver = posed(context)
        solver.set(rlimit=effort, timeout=1000 * seconds, ctrl_c=False)
        answer, used = str(solver.check()), int(getattr(solver.statistics(), "rlimit_count", 0))
        timed_out = answer == "unknown" and solver.reason_unknown() == "timeout"
        return "timeout" if timed_out else answer, used

    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        return solve(context)
    from concurrent.futures import ThreadPoolExecutor, wait

    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(solve, context)
        try:
            return answer.result()
        finally:
            while not answer.done():  # z3 forgets an interruption that comes before it starts
                context.interrupt()
                wait([answer], 0.01)
