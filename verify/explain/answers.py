"""Adds the answers to a finding. None of them can change its verdict, or stop the audit."""

from collections.abc import Callable, Sequence
from typing import TypeVar, TypeVarTuple

from verify.errors import Unanswered
from verify.explain.units import units
from verify.kernel.argument import Argument
from verify.kernel.verdict import Judgement
from verify.numeric.instance import Instance
from verify.options import Options
from verify.results.finding import Finding
from verify.terms.claim import Verdict

T = TypeVar("T")
Args = TypeVarTuple("Args")


def answered(
    finding: Finding,
    argument: Argument,
    judgement: Judgement,
    searched: Sequence[Instance],
    options: Options,
    in_full: bool = True,
) -> Finding:
    """The terminal shows only the answer about units, so the rest are given only `in_full`."""
    claim, unanswered = argument.claim, dict[str, str]()

    def ask(field: str, question: Callable[[*Args], T], *args: *Args) -> T | None:
        try:
            return question(*args)
        except Unanswered as reason:
            unanswered[field] = str(reason)
        except Exception as error:  # such as from a user's family, when a hypothesis is dropped
            unanswered[field] = f"it failed with {error!r}"[:200]
        return None

    finding = finding | {"units": ask("units", units, claim, judgement), "unanswered": unanswered}
    if not in_full:
        return finding
    from verify.explain.ledger import ledger
    from verify.explain.limit import limit
    from verify.explain.needed import needs, still_met
    from verify.explain.paragraph import paragraph
    from verify.explain.script import script
    from verify.results import needed

    found = ask("needed", needs, argument, judgement, searched, options)
    finding = finding | {
        "limit": ask("limit", limit, argument, judgement),
        "ledger": ask("ledger", ledger, argument, judgement),
        "needed": None if found is None else ask("needed", needed.table, claim, found),
        "evidence": finding["evidence"] | {"needed": needed.evidence(found or {})},
    }
    if judgement.verdict is Verdict.SUPPORTED and (
        met := ask("reason", still_met, claim, searched, options.seed)
    ):
        caveat = f"no family has a form without {', '.join(met)}, so the search says nothing of it"
        finding["reason"] = f"{judgement.reason}; {caveat}"
    if (reading := judgement.counterexample) and (shown := finding["counterexample"]):
        finding["counterexample"] = shown | {
            "script": ask("script", script, claim, reading),
            "paragraph": ask("paragraph", paragraph, claim, reading),
        }
    return finding
