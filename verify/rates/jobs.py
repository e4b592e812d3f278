"""Finds the problems that are asked for, and makes each a job for a worker."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from theorem_audit.recognise import BUILT_IN
from verify.errors import BadInput, Fault, described
from verify.options import Options
from verify.rates.experiment import PLANS, Guarantee, Study, experiment
from verify.rates.problem import Problem
from verify.run.modules import built_in_module, users_module
from verify.run.origins import File, Module, origin_of
from verify.run.task import Failure, Outcome
from verify.search.seeds import random_stream
from verify.terms.claim import suggestion

T = TypeVar("T")


def _held(origin: Module | File, kind: type[T] | tuple[type[T], ...]) -> list[T]:
    if isinstance(origin, File):
        origin.load()  # which names the line, if the file does not import
    module = users_module(origin.path) if isinstance(origin, File) else built_in_module(origin.name)
    return [value for value in vars(module).values() if isinstance(value, kind)]


def _built_in() -> Iterator[Module | File]:
    for pattern in ("problems.py", "rate_bounds.py"):
        yield from map(origin_of, sorted(BUILT_IN.glob(f"*/{pattern}")))


@dataclass(frozen=True)
class Job:
    """A problem or a study. It is plain data, so any process can find what it names."""

    origin: Module | File
    id: str
    options: Options

    @property
    def subject(self) -> Problem | Study:
        found: list[Problem | Study] = _held(self.origin, (Problem, Study))
        return next(subject for subject in found if subject.id == self.id)

    def perform(self) -> Outcome:
        plan, rng = PLANS[self.options.effort], random_stream(self.options.seed, self.id)
        try:
            if isinstance(subject := self.subject, Study):
                chart = subject.run(rng, plan.trials)
                return {"id": subject.id, "title": subject.title, "chart": asdict(chart)}
            guarantees = [g for origin in _built_in() for g in _held(origin, Guarantee)]
            return experiment(subject, guarantees, plan, rng)
        except Exception as error:
            own = isinstance(self.origin, File) and not isinstance(error, Fault)
            return Failure("refused" if own else "fault", f"{self.id}: {described(error)}")


def jobs(selectors: Sequence[str], options: Options) -> list[Job]:
    """A selector is a problem's id or a user's .py file. None means all that are built in."""

    def of(origin: Module | File) -> list[Job]:
        found: list[Problem | Study] = _held(origin, (Problem, Study))
        return [Job(origin, subject.id, options) for subject in found]

    known, chosen = [job for origin in _built_in() for job in of(origin)], list[Job]()
    for name in selectors:
        if name.endswith(".py"):
            found = of(origin_of(Path(name)))
        else:
            found = [j for j in known if name in (j.id, getattr(j.subject, "problem", j).id)]
        if not found:
            ids = [job.id for job in known]
            hint = suggestion(name, ids) or f"; the built-in ones are {', '.join(ids)}"
            raise BadInput(f"{name!r} names no problem{hint}")
        chosen += found
    chosen = list(dict.fromkeys(chosen or known))
    if len({job.id for job in chosen}) < len(chosen):
        raise BadInput("two problems have one id")
    return chosen
