"""Writes down a finding. docs/results.md describes the fields."""

from collections.abc import Iterator
from dataclasses import asdict

from verify.kernel.argument import Argument
from verify.kernel.verdict import Judgement
from verify.results import stored, views
from verify.results.formulas import formula
from verify.results.numbers import rounded_down, rounded_up
from verify.results.stored import Data
from verify.terms.printing import text


def foundations(argument: Argument) -> Iterator[Argument]:
    """The arguments that this one cites, directly or not, each after those that it cites."""
    for cited in argument.cited.values():
        yield from foundations(cited)
        yield cited


def conclusions(argument: Argument, judgement: Judgement) -> Data:
    """The fields that follow from the statement, the certificate and the witnesses alone."""
    claim, derivation = argument.claim, argument.derivation
    derived = derivation.bound if derivation else None
    shown = judgement.counterexample or judgement.worst
    return {
        "verdict": str(judgement.verdict),
        "printed": text(claim.bound),
        "derived": None if derived is None else text(derived),
        "ratio": {"low": rounded_down(judgement.low), "high": rounded_up(judgement.high)},
        "sharp": judgement.sharp,
        "hypotheses": claim.droppable,
        "trusts": sorted(judgement.trusts),
        "witness": shown and views.exact_values(claim, shown.witness),
        "rests_on": list(argument.cited),
        "lemmas": [n for n in derivation.cites if n not in argument.cited] if derivation else [],
        "missing": list(argument.missing),
    }


def record(argument: Argument, judgement: Judgement) -> Data:
    claim, derivation = argument.claim, argument.derivation
    cited = {a.claim.id: a for a in foundations(argument)}
    claims = [claim, *(a.claim for a in cited.values())]
    derived, worst, counterexample = (
        derivation.bound if derivation else None,
        judgement.worst,
        judgement.counterexample,
    )
    return {
        "id": claim.id,
        "result": claim.cites,
        "title": claim.title,
        **conclusions(argument, judgement),
        "reason": judgement.reason,
        "expected": str(claim.expect),
        "as_expected": claim.expects(judgement.verdict),
        "changes": {"bound": claim.formula or None, "without": list(claim.dropped)},
        "notes": [asdict(note) for note in claim.notes],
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
        "trusted": [views.trusted(name, claims) for name in sorted(judgement.trusts)],
        "lines": {"tried": judgement.lines_tried, "too_large": judgement.lines_too_large},
        "worst": worst and views.instance(claim, worst.witness),
        "counterexample": counterexample and views.instance(claim, counterexample.witness),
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


def bare(finding: Data) -> Data:
    """Only the name and the verdict: what is left of a finding whose details raise an error."""
    named = ("id", "result", "verdict", "expected", "source", "command", "echo")
    empty = ("printed", "derived", "witness", "worst", "counterexample")
    return {
        **{key: finding.get(key) or "" for key in named},
        **dict.fromkeys(empty),
        "as_expected": finding.get("as_expected"),
        "changes": finding.get("changes"),
        "ratio": {"low": None, "high": None},
        "sharp": False,
        "rests_on": finding.get("rests_on", []),
    }
