"""A whole scan: read the manuscript, then give each step its status in worker processes."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from verify.errors import BadInput, described
from verify.numeric import balls
from verify.run.runner import Machines, outcomes
from verify.run.task import Failure
from verify.scan.document import Document
from verify.scan.draft import Statement, statement
from verify.scan.source import Source
from verify.scan.status import Status, status, unchecked
from verify.scan.steps import Step, steps
from verify.text.latex.symbols import RELATIONS, SPELLINGS

STEPS = 20_000
TOKENS = 600_000
TIME_LIMIT = 10.0  # seconds for one step


@dataclass(frozen=True)
class Manuscript:
    name: str
    steps: list[Step]
    statements: list[Statement]
    notes: list[str]  # on what was left out

    @classmethod
    def read(cls, path: Path) -> "Manuscript":
        source = Source(path)
        document = Document(source.tokens, source.theorems)
        tokens = (t for formula in document.formulas if formula.displayed for t in formula.tokens)
        signs = sum(SPELLINGS.get(t.text, t.text) in RELATIONS for t in tokens)
        if max(len(document.formulas), signs) > STEPS:
            raise BadInput(
                f"{path.name} is too large: the limit is {STEPS:,} formulas or relations"
            )
        if sum(len(formula.tokens) for formula in document.formulas) > TOKENS:
            raise BadInput(f"{path.name} is too large: the limit is {TOKENS:,} tokens in formulas")
        statements = [statement(theorem) for theorem in document.theorems]
        return cls(path.name, steps(document.formulas), statements, source.notes + document.notes)


@dataclass(frozen=True)
class _Check:
    number: int
    step: Step

    def perform(self) -> Status | Failure:
        try:
            with balls.precision(53):
                return status(self.step)
        except Exception as error:  # one odd step must not cost the whole scan
            return Failure("stopped", f"its check crashed with {described(error)}")


def checked(found: Sequence[Step], machines: Machines) -> Iterator[tuple[int, dict[str, Any]]]:
    """The number of each step and its entry of the JSON, as they end."""
    work = [_Check(number, step) for number, step in enumerate(found)]
    with closing(outcomes(work, machines, TIME_LIMIT)) as ended:
        for check, outcome in ended:
            failed = isinstance(outcome, Failure) and unchecked("undecided", outcome.reason)
            r, (left, right) = check.step.relation, check.step.latex
            place = {"file": r.file, "line": r.line, "text": str(r)}
            place["latex"] = f"{left} {r.sign} {right}".strip()
            yield check.number, place | dict(failed or cast(Status, outcome))
