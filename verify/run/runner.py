"""Plans a run, and carries it out."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from typing import NamedTuple

from verify.options import TIME_LIMITS, Options
from verify.results.finding import Finding
from verify.run.catalogue import Entry
from verify.run.task import Outcome, Task, W
from verify.run.threads import cores
from verify.run.workers import Chore, on_this_machine

RUN = 20  # claims for each worker, from which each gets a run of neighbours


class Machines(NamedTuple):
    """Where the tasks run. None of this bears on a finding that is finished."""

    jobs: int | None = None
    cluster: str | None = None
    timeout: float | None = None


def plan(
    entries: Sequence[Entry],
    options: Options,
    bound: str | None = None,
    without: Iterable[str] = (),
) -> list[Task]:
    """A bad bound or hypothesis is named here, before any work starts. Of several claims, those
    that lack a hypothesis to be dropped are left out."""
    dropped = tuple(dict.fromkeys(without))
    having = [e for e in entries if not dropped or set(dropped) <= set(e.claim.droppable)]
    tasks = [Task(entry, options, bound, dropped) for entry in having or entries]
    for task in tasks:
        _ = task.claim
    return tasks


def outcomes(
    work: Sequence[W],
    machines: Machines,
    limit: float,
    in_runs: bool = False,
    meanwhile: Chore = None,
) -> Generator[tuple[W, Outcome], None, None]:
    """Each piece of work with its outcome, as it ends. Closing the generator stops the workers."""
    if machines.cluster is None:
        jobs = min(machines.jobs or cores(), len(work))
        limit = machines.timeout or limit * max(1, jobs / cores())
        return on_this_machine(work, jobs, limit, in_runs, meanwhile)
    from verify.run.cluster import on_cluster

    return on_cluster(work, machines.cluster, machines.timeout or limit)


def findings(
    tasks: Sequence[Task], machines: Machines, meanwhile: Chore = None
) -> Generator[tuple[Task, Finding], None, None]:
    """Each task with its finding, as it ends."""
    if not tasks:
        return
    # Neighbours cite the same claims, which a worker proves only once. Among few claims it matters
    # more that the long ones start first.
    in_runs = machines.cluster is None and len(tasks) >= RUN * (machines.jobs or cores())
    tasks = tasks if in_runs else sorted(tasks, key=lambda task: -task.size)
    limit = TIME_LIMITS[tasks[0].options.effort]
    with closing(outcomes(tasks, machines, limit, in_runs, meanwhile)) as ended:
        for task, outcome in ended:
            yield task, task.finding(outcome)


def exit_status(findings: Iterable[Finding]) -> int:
    unexpected = {finding["verdict"] for finding in findings if not finding["as_expected"]}
    return 1 if "refuted" in unexpected else 3 if unexpected else 0
