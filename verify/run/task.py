"""One claim to audit, and what can come of it."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar, cast

from verify.errors import BadInput, Fault, described
from verify.kernel.argument import Argument
from verify.options import Options
from verify.results.digest import sealed
from verify.results.finding import FailureKind, Finding
from verify.results.formulas import tabled
from verify.results.judging import judge
from verify.results.record import bare, record
from verify.run.built import instances_digest
from verify.run.catalogue import Entry
from verify.run.origins import File
from verify.run.pipeline import audit
from verify.terms.claim import Claim
from verify.text.expression import with_bound


@dataclass(frozen=True)
class Failure:
    """Why there is no finding. `refused` is bad input; `stopped` is a hang or a crash; a `fault`
    is an audit that contradicts itself."""

    kind: FailureKind
    reason: str
    seconds: float = 0

    def finding(self, claim: Claim) -> Finding:
        """A claim that gave no finding is undecided, and unexpectedly so."""
        try:
            nothing = Argument(claim, None, {})
            unaudited = sealed(tabled(record(nothing, judge(nothing, []))))
        except Exception:  # writing the claim down may be the very thing that stopped its audit
            unaudited = bare(claim.id, claim.cites, "undecided", str(claim.expect), self.reason)
        return unaudited | {
            "reason": self.reason,
            "failure": self.kind,
            "as_expected": False,
            "instances": 0,
            "searched": [],
            "profiles": {},
            "seconds": round(self.seconds, 3),
        }


Outcome = Mapping[str, Any] | Failure  # plain data, whose shape depends on the work


class Work(Protocol):
    """What a worker can be given. It is hashable, and can be pickled."""

    def perform(self) -> Outcome: ...


W = TypeVar("W", bound=Work)


@dataclass(frozen=True)
class Task:
    entry: Entry
    options: Options = Options()
    bound: str | None = None
    without: tuple[str, ...] = ()
    explained: bool = True  # see `audit`

    @property
    def claim(self) -> Claim:
        claim = self.entry.claim if self.bound is None else with_bound(self.entry.claim, self.bound)
        for name in self.without:
            claim = claim.without(name)
        return claim

    @property
    def size(self) -> int:
        """A guess at the work, good enough to start the long claims first."""
        claim = self.entry.claim
        return (1 + sum(len(family.shapes) for family in claim.families)) * (1 + len(claim.given))

    @property
    def has_users_families(self) -> bool:
        """Whether a user's code builds the instances. It may read anything to do so."""
        return isinstance(self.entry.origin, File) and bool(self.entry.claim.families)

    @property
    def command(self) -> str:
        words = ["verify", *self.entry.origin.command(self.entry.id)]
        words += [] if self.bound is None else ["--bound", self.bound]
        words += [word for name in self.without for word in ("--without", name)]
        for name in ("seed", "effort"):
            if (value := getattr(self.options, name)) != getattr(Options(), name):
                words += [f"--{name}", str(value)]
        return shlex.join(words)

    def perform(self) -> Finding | Failure:
        try:
            if not self.has_users_families:
                return audit(self.claim, self.options, self.explained)
            built = instances_digest(self.claim)
            return audit(self.claim, self.options, self.explained) | {"instances_digest": built}
        except Fault as error:
            return Failure("fault", described(error))
        except (Exception, SystemExit) as error:
            origin = self.entry.origin
            place = origin.blamed(error) if isinstance(origin, File) else None
            if place and not isinstance(error, MemoryError | RecursionError | SystemExit):
                return Failure("refused", f"{place}: {described(error)}")
            if isinstance(error, BadInput):
                return Failure("refused", described(error))
            return Failure("stopped", f"the audit crashed with {described(error)}")

    def finding(self, outcome: Outcome) -> Finding:
        """The entry of results.json."""
        finding = (
            outcome.finding(self.claim) if isinstance(outcome, Failure) else cast(Finding, outcome)
        )
        finding = finding | {"source": self.entry.source_name, "command": self.command}
        if isinstance(origin := self.entry.origin, File):
            finding["file"] = {"name": origin.name, "sha256": origin.sha256}
        kept = {} if isinstance(outcome, Failure) else outcome["digest"]
        return sealed(finding, {key: kept[key] for key in kept.keys() - {"source", "command"}})
