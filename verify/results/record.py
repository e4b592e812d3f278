"""Writes down a finding. docs/results.md describes the fields."""

from collections.abc import Iterator

from verify.kernel.argument import Argument
from verify.kernel.verdict import Judgement
from verify.results import errata, instances, stored, views
from verify.results.finding import Finding, VerdictName
from verify.results.formulas import formula
from verify.results.numbers import rounded_down, rounded_up
from verify.terms.printing import text


def foundations(argument: Argument) -> Iterator[Argument]:
    """The arguments that this one cites, directly or not, each after those that it cites."""
    for cited in argument.cited.values():
        yield from foundations(cited)
        yield cited


def record(argument: Argument, judgement: Judgement) -> Finding:
    claim, derivation = argument.claim, argument.derivation
    cited = {a.claim.id: a for a in foundations(argument)}
    derived = derivation.bound if derivation else None
    worst, counterexample = judgement.worst, judgement.counterexample
    shown = counterexample or worst
    finding: Finding = {
        "id": claim.id,
        "result": claim.cites,
        "title": claim.title,
        "verdict": judgement.verdict.value,
        "printed": text(claim.bound),
        "derived": None if derived is None else text(derived),
        "ratio": {"low": rounded_down(judgement.low), "high": rounded_up(judgement.high)},
        "sharp": judgement.sharp,
        "hypotheses": claim.droppable,
        "trusts": sorted(judgement.trusts),
        "witness": instances.exact_values(claim, shown.witness) if shown else None,
        "rests_on": list(argument.cited),
        "lemmas": [n for n in derivation.cites if n not in argument.cited] if derivation else [],
        "missing": list(argument.missing),
        "reason": judgement.reason,
        "expected": str(claim.expect),
        "as_expected": claim.expects(judgement.verdict),
        "changes": {"bound": claim.formula or None, "without": list(claim.dropped)},
        "notes": [{"kind": note.kind, "text": note.text} for note in claim.notes],
        "statement": {
            "left": formula(claim.left),
            "printed": formula(claim.bound),
            "derived": None if derived is None else formula(derived),
            "parts": [formula(p) for p in (claim.conclusion, *claim.also)],
            "trivial": claim.trivial,
            "given": views.hypotheses(claim, derivation),
        },
        "citations": {
            name: {"result": a.claim.cites, "title": a.claim.title}
            for name, a in argument.cited.items()
        },
        "derivation": views.steps(claim, derivation) if derivation else [],
        "outline": views.outline(claim, derivation) if derivation else [],
        "trusted": [views.trusted(name) for name in sorted(judgement.trusts)],
        "lines": {"tried": judgement.lines_tried, "too_large": judgement.lines_too_large},
        "worst": instances.instance(claim, worst.witness, refuting=False) if worst else None,
        "counterexample": instances.instance(claim, counterexample.witness, refuting=True)
        if counterexample
        else None,
        "evidence": {
            "claim": stored.write_claim(claim),
            "certificate": argument.certificate,
            "witnesses": stored.write_witnesses(judgement.deciding),
            "cited": {
                name: {"claim": stored.write_claim(a.claim), "certificate": a.certificate}
                for name, a in cited.items()
            },
        },
    }
    if counterexample and claim.erratum:
        finding["severity"] = claim.erratum.severity
        finding["erratum"] = errata.written(claim.erratum, claim)
    return finding


def bare(id: str, result: str, verdict: VerdictName, expected: str, reason: str) -> Finding:
    """Only a name and a verdict, for a finding whose details raise an error."""
    return {
        "id": id,
        "result": result,
        "verdict": verdict,
        "printed": None,
        "derived": None,
        "ratio": {"low": None, "high": None},
        "sharp": False,
        "hypotheses": [],
        "trusts": [],
        "witness": None,
        "rests_on": [],
        "lemmas": [],
        "missing": [],
        "reason": reason,
        "expected": expected,
        "as_expected": False,
        "changes": {"bound": None, "without": []},
        "worst": None,
        "counterexample": None,
    }
