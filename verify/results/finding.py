"""The shape of results.json and of a finding in it. docs/results.md describes each field.

They are plain dictionaries, which users get as they are. A number that bears on a verdict is a
string. This module loads nothing else, so that the command line starts quickly.
"""

from typing import TYPE_CHECKING, Any, Literal, NotRequired, TypedDict

if TYPE_CHECKING:
    from verify.terms.term import Term

Data = dict[str, Any]  # other JSON, such as a certificate, which its own reader checks
Values = dict[str, Any]  # by symbol: an exact number as a string, or nested lists of them
Points = list[list[float]]
VerdictName = Literal["proved", "refuted", "supported", "undecided"]
FailureKind = Literal["refused", "stopped", "fault"]
HypothesisKind = Literal["stated", "tacit", "definition"]


class Formula(TypedDict):
    text: str
    latex: str
    term: NotRequired["Term | int"]  # stored as a row of `terms`; release 0.1 has none


# The statement and its proof


class Given(TypedDict):
    name: str
    kind: HypothesisKind
    words: str
    says: list[Formula]
    used: bool | None  # None without a derivation


class Statement(TypedDict):
    left: Formula
    printed: Formula
    derived: Formula | None
    parts: list[Formula]
    trivial: int | None
    given: list[Given]


class Use(TypedDict):
    line: int
    times: Formula | None


_From = TypedDict("_From", {"from": list[Use]})


class Step(Formula, _From):
    line: int
    why: str
    under: list[Formula]


class Trusted(TypedDict):
    name: str
    kind: str
    words: str
    source: str
    says: list[Formula]


class Citation(TypedDict):
    result: str
    title: str


class Note(TypedDict):
    kind: str
    text: str


Prose = list["str | Formula"]
Severity = Literal["error", "edge_case", "artefact"]


class ErratumRecord(TypedDict):
    name: str
    part: bool
    printed: Prose
    why: Prose
    shows: Prose
    example: Prose
    changes: list[Prose]
    corrected: str
    effect: Prose


class Changes(TypedDict):
    bound: str | None
    without: list[str]


# Instances and the search


class Drawing(TypedDict):
    axis: str
    lines: dict[str, Points]
    marks: dict[str, Points]


Meaning = TypedDict("Meaning", {"symbol": Formula, "is": Formula})


class Matrix(TypedDict):
    name: Formula
    rows: list[list[Formula]]


class Described(TypedDict):
    numbers: list[Formula]
    formulas: list[Formula]
    matrices: list[Matrix]
    tables: list[list[list[Formula]]]
    omitted: list[Formula]


class Example(TypedDict):
    """One instance, with its numbers put in."""

    family: str
    shape: Data
    words: str
    values: Values
    knobs: dict[str, str]
    definitions: list[Meaning]
    description: NotRequired[Described]  # release 0.1 has none
    left: str
    bound: str
    picture: Drawing | None
    script: NotRequired[str | None]  # these two, only of the claim's own counterexample
    paragraph: NotRequired[str | None]


class Searched(TypedDict):
    family: str
    shape: Data
    knobs: int
    instances: int
    admissible: int
    ratio: float | None


class LineCounts(TypedDict):
    tried: int
    too_large: int


class Interval(TypedDict):
    low: str | None
    high: str | None


class Constant(Interval):
    name: str
    direction: Literal["min", "max"] | None
    exact: str | None
    conjecture: NotRequired[str | None]
    audited_at: str
    witness: Values | None


class Horizon(Interval):
    """The bracket on the worst ratio after so many steps, `at` these values or else at all."""

    steps: int
    at: dict[str, str]
    proved: bool


class Horizons(TypedDict):
    name: str
    rows: list[Horizon]


# The answers of docs/questions.md


class Limit(Formula):
    exact: bool


class Slack(TypedDict):
    line: int | None
    why: str
    amount: str
    share: float | None
    leaves: NotRequired[str]  # release 0.1 has neither of these
    factor: NotRequired[str | None]


class Ledger(TypedDict):
    total: str
    left: str
    bound: str
    rows: list[Slack]


class Needed(TypedDict):
    name: str
    status: Literal["needed", "unused", "open"]
    reason: str
    counterexample: Example | None


class Repair(Formula):
    parameter: str
    exponent: str


class Units(TypedDict):
    status: str
    flagged: bool
    words: str
    rescalings: list[dict[str, str]]
    repairs: list[Repair]


# What a replay reads


class Proved(TypedDict):
    claim: Data
    certificate: Data | None


class Evidence(Proved):
    witnesses: Data
    cited: dict[str, Proved]
    constant: NotRequired[Data]
    needed: NotRequired[Data]
    horizons: NotRequired[list[Data]]


class FileDigest(TypedDict):
    name: str
    sha256: str


class Conclusions(TypedDict):
    """What follows from the statement, the certificate and the witnesses alone."""

    verdict: VerdictName
    printed: str | None
    derived: str | None
    ratio: Interval
    sharp: bool
    hypotheses: list[str]
    trusts: list[str]
    witness: Values | None
    rests_on: list[str]
    lemmas: list[str]
    missing: list[str]


class _Outline(Conclusions):
    id: str
    result: str
    reason: str
    expected: str
    as_expected: bool
    changes: Changes
    worst: Example | None
    counterexample: Example | None


class Finding(_Outline, total=False):
    """All that is known of one claim. The fields below are added stage by stage, so a finding
    whose audit failed lacks some."""

    # `results.record`
    title: str
    notes: list[Note]
    severity: Severity
    erratum: ErratumRecord
    statement: Statement
    citations: dict[str, Citation]
    derivation: list[Step]
    outline: list[str]
    trusted: list[Trusted]
    lines: LineCounts
    evidence: Evidence
    # `run.pipeline`
    echo: str
    constant: Constant
    horizons: Horizons
    instances: int
    searched: list[Searched]
    profiles: dict[str, Points]
    seconds: float
    seconds_to_witness: float
    terms: list[list[Any]]
    digest: dict[str, str]
    # `explain.answers`
    limit: Limit | None
    ledger: Ledger | None
    needed: list[Needed] | None
    units: Units | None
    unanswered: dict[str, str]
    # `run.task`
    failure: FailureKind
    instances_digest: str
    source: str | None
    command: str
    file: FileDigest


class Coverage(TypedDict):
    result: str
    claims: list[str]
    reason: str


class SourceRecord(TypedDict):
    name: str
    reference: str
    main: list[str]
    coverage: list[Coverage]


class Results(TypedDict):
    format: int
    seed: NotRequired[int]
    effort: NotRequired[str]
    sources: list[SourceRecord]
    claims: list[Finding]


def given_in(finding: Finding) -> list[Given]:
    """The hypotheses that a finding shows. There are none if it has no statement."""
    statement = finding.get("statement")
    return statement.get("given", []) if statement else []
