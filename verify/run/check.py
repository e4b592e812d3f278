"""One line from Python, with a result that reads well at a prompt and in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from verify.errors import BadInput
from verify.options import EFFORTS, Options
from verify.run.pipeline import audit
from verify.text.claims import claim_from_text


@dataclass(frozen=True)
class Result:
    """`finding` is the whole entry of results.json."""

    echo: str
    verdict: str
    reason: str
    witness: dict[str, Any] | None
    ratio: dict[str, str | None]
    constant: dict[str, str | None] | None
    finding: dict[str, Any]

    def __bool__(self) -> bool:
        raise TypeError("a result has four verdicts, not two: compare result.verdict with one")

    def _rows(self) -> list[tuple[str, str]]:
        rows = [(self.verdict, self.echo), ("because", self.reason)]
        if self.verdict == "refuted":
            values = (f"{name} = {value}" for name, value in (self.witness or {}).items())
            rows.append(("false at", ", ".join(values).replace("'", "")))
        if c := self.constant:
            between = f"between {c['low'] or 'unknown'} and {c['high'] or 'unknown'}"
            rows.append((f"best {c['name']}", c["exact"] or between))
        return [(label, words) for label, words in rows if words]

    def __repr__(self) -> str:
        return "\n".join(f"{label}: {words}" for label, words in self._rows())

    def _repr_html_(self) -> str:
        row = '<tr><th>{}</th><td style="text-align: left"><code>{}</code></td></tr>'
        return f"<table>{''.join(row.format(*map(escape, pair)) for pair in self._rows())}</table>"


def check(
    claim: str,
    where: Sequence[str] = (),
    sharpen: str | None = None,
    sequences: Sequence[str] = (),
    *,
    seed: int = 0,
    effort: str = "standard",
) -> Result:
    """Audit one inequality. Raises `BadInput` if it is malformed, undefined somewhere on its
    domain, or has conditions that cannot all hold."""
    if effort not in EFFORTS:
        raise BadInput(f"effort is one of {', '.join(EFFORTS)}")
    finding = audit(claim_from_text(claim, where, sharpen, sequences), Options(seed, effort))
    shown = {key: finding[key] for key in ("echo", "verdict", "reason", "witness", "ratio")}
    return Result(**shown, constant=finding.get("constant"), finding=finding)
