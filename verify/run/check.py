"""Audits from Python. `check` takes one line, and its result reads well at a prompt and in a
notebook.

The engine is imported only in the process that audits, so the caller does not wait for it twice.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from time import monotonic
from typing import TYPE_CHECKING, Any

from verify.arguments import listed, require_strings
from verify.errors import BadInput
from verify.options import EFFORTS, TIME_LIMITS, Options
from verify.results.coverage import best_constant, covered
from verify.results.finding import Constant, Finding, Interval, Values
from verify.run import interpreters

if TYPE_CHECKING:
    from sympy import Basic

    from verify.terms.claim import Claim


@dataclass(frozen=True)
class Result:
    """`finding` is the whole entry of results.json."""

    echo: str
    verdict: str
    reason: str
    witness: Values | None
    ratio: Interval
    constant: Constant | None
    finding: Finding

    @property
    def best(self) -> Any:
        """The proved best constant as a SymPy expression, or None."""
        if not (self.constant and self.constant["exact"]):
            return None
        from verify.results.to_sympy import to_sympy
        from verify.terms import store

        evidence = self.finding["evidence"]["constant"]
        return to_sympy(store.read(evidence["terms"])[evidence["value"]])

    def __bool__(self) -> bool:
        raise TypeError("a result has four verdicts, not two: compare result.verdict with one")

    def _rows(self) -> list[tuple[str, str]]:
        rows = [(self.verdict, self.echo), ("because", self.reason)]
        if self.verdict == "supported":
            rows.append(("covered", covered(self.finding)))
        if self.verdict == "refuted":
            values = (f"{name} = {value}" for name, value in (self.witness or {}).items())
            rows.append(("false at", ", ".join(values).replace("'", "")))
        if c := self.constant:
            rows.append((f"best {c['name']}", best_constant(c) or "unknown"))
            rows.append(("conjecture", c.get("conjecture") or ""))
        return [(label, words) for label, words in rows if words]

    def __repr__(self) -> str:
        return "\n".join(f"{label}: {words}" for label, words in self._rows())

    def _repr_html_(self) -> str:
        row = '<tr><th>{}</th><td style="text-align: left"><code>{}</code></td></tr>'
        return f"<table>{''.join(row.format(*map(escape, pair)) for pair in self._rows())}</table>"


def check(
    claim: "str | Basic",
    where: "Sequence[str | Basic] | None" = (),
    sharpen: "str | Basic | None" = None,
    sequences: Sequence[str] | None = (),
    *,
    method: Sequence[str] | None = (),
    potential: str | None = None,
    seed: int = 0,
    effort: str = "standard",
    timeout: float | None = None,
) -> Result:
    """Audit one inequality, given as text or in SymPy. Raises `BadInput` if it is malformed,
    undefined somewhere on its domain, or has conditions that cannot all hold. After `timeout`
    seconds, which by default depend on the effort, it is undecided."""
    if effort not in EFFORTS:
        raise BadInput(f"effort is one of {', '.join(EFFORTS)}")
    limit = TIME_LIMITS[effort] if timeout is None else timeout
    if not (isinstance(limit, int | float) and limit > 0):
        raise BadInput("timeout is a positive number of seconds")
    where = (*listed(where), *listed(sequences), *listed(method))
    if "sympy" in sys.modules:  # else none of them can be SymPy's
        from verify.text.from_sympy import as_text

        claim, where, sharpen = as_text(claim, where, sharpen)
    require_strings(claim, *where, sharpen or "", potential or "")
    text = {
        "claim": claim,
        "where": tuple(where),
        "sharpen": sharpen,
        "potential": potential,
    }
    start = monotonic()
    try:
        finding = interpreters.call(_audited, text, Options(seed, effort), limit=limit)
    except interpreters.Stopped as stop:
        finding = _stopped(text, str(stop), monotonic() - start)
    shown = finding["echo"], finding["verdict"], finding["reason"], finding["witness"]
    return Result(*shown, finding["ratio"], finding.get("constant"), finding)


def audit(claim: "Claim", options: Options | None = None) -> Finding:
    """The finding on one claim, as an entry of results.json. It runs in this process."""
    # Every theorem module imports this name, and a replay of it must load no search.
    from verify.run import pipeline

    return pipeline.audit(claim, options or Options())


def derived_bound(claim: "Claim") -> Any:
    """The bound that a claim's proof derives, as a SymPy expression. None if there is no such
    bound, or it rests on a claim that is not proved."""
    from verify.prove.derive import derive
    from verify.results.to_sympy import to_sympy

    argument = derive(claim)
    bound = argument.derivation.bound if argument.derivation and not argument.missing else None
    return None if bound is None else to_sympy(bound)


def _audited(text: dict[str, Any], options: Options) -> Finding:
    from verify.text.claims import claim_from_text

    return audit(claim_from_text(**text), options)


def _stopped(text: dict[str, Any], reason: str, seconds: float) -> Finding:
    from verify.results.digest import sealed
    from verify.run.task import Failure
    from verify.text.claims import claim_from_text

    claim = claim_from_text(**text)
    return sealed(Failure("stopped", reason, seconds).finding(claim) | {"echo": claim.echo})
