"""The statement and the derivation, as a reader is to see them."""

from collections.abc import Iterator

from verify.kernel.certificate import Derivation
from verify.kernel.checker import Fact
from verify.prove.closed.description import describe
from verify.results.finding import Given, HypothesisKind, Step, Trusted, Use
from verify.results.formulas import formula
from verify.results.judging import suppositions
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE
from verify.terms.claim import Claim, Hypothesis

_STANDING = {
    "finite_means": "Every mean that the statement mentions exists and is finite.",
    "finite_suprema": "Every supremum that the statement mentions is finite, over a nonempty set.",
    "interpolation": "The interpolation theorems: a table of points, slopes and values that meets "
    "a class's inequalities between every two points extends to a member of that class.",
    "z3": "The z3 solver's word that a system of polynomial inequalities has no solution.",
}


def _kind(h: Hypothesis) -> HypothesisKind:
    return "definition" if h.definition else "tacit" if h.tacit else "stated"


def hypotheses(claim: Claim, derivation: Derivation | None) -> list[Given]:
    return [
        {
            "name": name,
            "kind": _kind(h),
            "words": h.words,
            "says": [formula(p) for p in h.parts],
            "used": name in derivation.used if derivation else None,
        }
        for name, h in claim.hypotheses.items()
    ]


def trusted(name: str) -> Trusted:
    """One name under `trusts`."""
    from verify.kernel.trusted import TABLE  # slow to build, and most closed forms cite nothing

    if theorem := TABLE.get(name):
        row, chosen = theorem.sequent, ", ".join(x.name for x in theorem.sequent.chosen)
        return {
            "name": name,
            "kind": "lemma",
            "words": theorem.title + f". It says that {chosen} can be so chosen" * bool(chosen),
            "source": theorem.source,
            "says": [formula(p) for p in (*row.hypotheses, row.conclusion)],
        }
    built = "This constructor of instances meets hypotheses that balls cannot confirm."
    kind = "standing" if name in _STANDING else "constructor"
    return {
        "name": name,
        "kind": kind,
        "words": _STANDING.get(name, built),
        "source": "",
        "says": [],
    }


def outline(claim: Claim, derivation: Derivation) -> list[str]:
    """How a claim about numbers was proved, which its one line does not tell."""
    alone = claim.proof is None and is_closed_form(claim.conclusion)
    proofs = (f.step.data for f in derivation.lines if alone and f.step.rule == "closed_form")
    return [line for certificate in proofs for line in describe(certificate)]


def steps(claim: Claim, derivation: Derivation) -> list[Step]:
    """The lines that are shown. Each names the earlier ones that it uses, with their
    multipliers."""
    numbers = {fact: n for n, fact in enumerate(derivation.lines, 1)}

    def nearest(fact: Fact, seen: set[Fact]) -> Iterator[Fact]:
        for earlier in (*fact.step.premises, *fact.sides):
            if earlier not in seen:
                seen.add(earlier)
                yield from [earlier] if earlier in numbers else nearest(earlier, seen)

    rows: list[Step] = []
    choices = {fact.says for fact, line in derivation.lines.items() if line.choice}
    for fact, line in derivation.lines.items():
        times = (
            dict(zip(fact.step.premises, fact.step.terms[1:]))
            if fact.step.rule == "combine"
            else {}
        )
        uses: list[Use] = [
            {"line": numbers[f], "times": None if times.get(f, ONE) is ONE else formula(times[f])}
            for f in sorted(nearest(fact, set()), key=numbers.__getitem__)
        ]
        under = [formula(p) for p in suppositions(fact, line, claim) if p not in choices]
        rows.append(
            {
                "line": numbers[fact],
                "why": line.why,
                **formula(fact.says),
                "from": uses,
                "under": under,
            }
        )
    return rows
