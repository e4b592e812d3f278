"""A claim from a formula, with its hypotheses in the form in which release 0.1.0 stored them.

That release stated an equation of vectors or matrices by a norm, took the n of `sum(x[k], k=1..n)`
for the dimension without saying so, and said that a sum runs forward even where that follows.
"""

from dataclasses import replace

from verify.results.finding import Finding
from verify.terms.build import eq
from verify.terms.claim import Claim, Hypothesis, tacit
from verify.terms.term import Term
from verify.text.claims import RUNS_FORWARD
from verify.text.implied import follows
from verify.text.relations import distance, echo


def _by_norm(p: Term) -> Term:
    if p.op == "forall":
        return Term("forall", (*p.args[:2], _by_norm(p.args[2])))
    is_array = p.op == "eq" and p.args[0].sort in ("vector", "matrix")
    return eq(distance(*p.args), 0) if is_array else p


def as_released(claim: Claim, then: Claim) -> Claim:
    """It says the same as `claim`. `then` is the claim as it was stored."""
    kept = {n: h for n, h in claim.hypotheses.items() if not (h.tacit and h.definition)}
    given = {n: replace(h, parts=tuple(map(_by_norm, h.parts))) for n, h in kept.items()}
    ours = {n: h for n, h in given.items() if h.words == RUNS_FORWARD}
    stored = {
        n: h for n, h in (then.hypotheses | dict(then.dropped)).items() if n.startswith("sum_")
    }
    theirs = {n: tacit(*h.parts, words=RUNS_FORWARD) for n, h in sorted(stored.items())}
    others = {n: h for n, h in given.items() if n not in ours}
    if not (_give(others | ours, theirs) and _give(others | theirs, ours)):
        return replace(claim, given=given)
    stem = claim.echo.removesuffix(_echoed(ours))
    return replace(claim, given=others | theirs, echo=stem + _echoed(theirs))


def worded_as(claim: Claim, finding: Finding) -> Claim:
    """That release showed a formula's conditions only as terms, and not also as they were typed."""
    bare = {row["name"] for row in finding["statement"]["given"] if not row["words"]}
    given = {n: replace(h, words="") if n in bare else h for n, h in claim.hypotheses.items()}
    return replace(claim, given=given) if claim.echo else claim


def _give(known: dict[str, Hypothesis], wanted: dict[str, Hypothesis]) -> bool:
    facts = [p for h in known.values() for p in h.parts]
    return all(follows(p, facts) for h in wanted.values() for p in h.parts)


def _echoed(hypotheses: dict[str, Hypothesis]) -> str:
    return "".join(f"; {echo(p)}" for h in hypotheses.values() for p in h.parts)
