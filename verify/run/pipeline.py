"""The way of one claim: prove and search, judge, record, explain.

What a plain inequality does not need is imported where it is used.
"""

from __future__ import annotations

from dataclasses import replace
from time import perf_counter
from typing import TYPE_CHECKING

from verify.errors import BadInput
from verify.explain.answers import answered
from verify.explain.undefined import where_undefined
from verify.kernel.argument import Argument
from verify.kernel.verdict import ceiling
from verify.kernel.witness import Witness, read
from verify.numeric import balls
from verify.options import EFFORTS, Effort, Options
from verify.prove.contradiction import is_contradictory
from verify.prove.derive import derive, seldom_collecting_garbage
from verify.results import horizons
from verify.results.coverage import rising
from verify.results.digest import sealed
from verify.results.finding import Finding
from verify.results.formulas import tabled
from verify.results.judging import judge
from verify.results.profiles import profiles, searched
from verify.results.record import record
from verify.search.attack import Attack, attack, widened
from verify.search.domain import undefined
from verify.search.doubts import beyond_doubt, check_doubts
from verify.terms.claim import Claim
from verify.terms.declared import is_about_methods
from verify.terms.order import order_of

if TYPE_CHECKING:
    from verify.kernel.constant import Bracket

Decision = tuple[Argument, Attack]


def _with_written_proof(claim: Claim, seed: int, effort: Effort) -> Decision:
    """A written proof is quick, and the bound that it derives tells the search when to stop."""
    argument = derive(claim)
    return argument, attack(claim, seed, effort, ceiling(argument), argument.proves)


def _without_written_proof(
    claim: Claim, seed: int, effort: Effort, known: Witness | None
) -> Decision:
    """A glance of the search, the provers, and then the full search. A prover is slow to fail, so
    a plainly false claim never reaches one; and a proof is quicker than a search of many shapes.

    A `known` worst case stands in for the glance. The shapes of a family were chosen to come near
    the bound, so all of them are searched at once."""
    first = effort if claim.families else effort.glance()
    found = Attack(worst=known) if known else attack(claim, seed, first)
    reading = read(claim, found.counterexample) if found.counterexample else None
    if reading and reading.broken is not None:
        return Argument(claim, None, {}, "no proof was sought"), found
    argument = derive(claim)
    is_settled = argument.proves and any(read(claim, witness) for witness in found.witnesses)
    if not (is_settled or found.is_complete):
        found = widened(found, claim, seed, effort)
    return argument, found


def _plain_worst_case(claim: Claim, best: Bracket | None) -> Witness | None:
    """Of a sharpened method. A search would find no worse case, and hardly a plainer one."""
    worst = best.refuted[1] if best and best.refuted and is_about_methods(claim) else None
    return worst if worst and worst.instance.shape.get("dimension", 1) <= 3 else None


def _first_horizons(argument: Argument, found: Attack, effort: Effort) -> list[horizons.Case]:
    """Of a rate that is still open. Their worst cases join those that were found."""
    if argument.proves or not is_about_methods(argument.claim):
        return []
    from verify.run.horizons import cases, counterexample

    decided = cases(argument.claim, effort)
    found.others += (witnesses := [w for case in decided for w in case.witnesses])
    found.counterexample = counterexample(argument.claim, witnesses)
    return decided


@balls.precision(53)  # whatever the caller has set, and for one thread at a time
@seldom_collecting_garbage()
def audit(claim: Claim, options: Options, explained: bool = True) -> Finding:
    """The finding on one claim, as an entry of results.json. Unless it is to be `explained`, it
    lacks what only the page and the file show, such as which hypotheses are needed."""
    start, effort = perf_counter(), EFFORTS[options.effort]
    best, conjecture = None, None
    if claim.sharpen is not None or order_of(claim) is not None:
        from verify.run.sharpen import sharpened

        best, conjecture = sharpened(claim, options.seed, effort)
        claim = best.claim
    if not claim.families and (hole := undefined(claim, options.seed, effort)):
        raise BadInput(where_undefined(claim, hole))
    if claim.proof is None:
        argument, found = _without_written_proof(
            claim, options.seed, effort, _plain_worst_case(claim, best)
        )
    else:
        argument, found = _with_written_proof(claim, options.seed, effort)
    cases = [] if best or found.counterexample else _first_horizons(argument, found, effort)
    if claim.doubts and found.counterexample:
        found.counterexample = beyond_doubt(claim, found.counterexample, options.seed, effort)
    judgement = judge(argument, found.witnesses, found.others)
    if not (judgement.worst or argument.certificate or claim.proof):
        from verify.search.obstacles import obstacle

        if cause := obstacle(claim):
            argument = Argument(claim, None, {}, cause)
            judgement = judge(argument, found.witnesses, found.others)
    if judgement.worst is None and is_contradictory(argument):
        raise BadInput("the claim says nothing: its conditions cannot all hold")
    rows = searched(found.populations)
    if best is not None:
        best = replace(best, rising=rising(rows) is not None)
        judgement = best.judged(judgement)
    check_doubts(claim, judgement, best)
    finding = record(argument, judgement)
    if claim.echo:
        finding["echo"] = claim.echo
    finding |= {
        "instances": found.evaluations,
        "searched": rows,
        "profiles": profiles(claim, found.populations),
    }
    if best is not None:
        from verify.results.constant import shown_constant, write_bracket

        finding["constant"] = shown_constant(best, judgement.verdict, conjecture)
        finding["evidence"]["constant"] = write_bracket(best)
    if cases and not judgement.counterexample:
        finding["horizons"] = horizons.table(claim, cases)
        finding["evidence"]["horizons"] = horizons.write_cases(cases)
    if judgement.counterexample:
        finding["seconds_to_witness"] = round(found.seconds_to_witness or perf_counter() - start, 4)
    instances = [population.instance for population in found.populations]
    finding = answered(finding, argument, judgement, instances, options, explained)
    return sealed(tabled(finding)) | {"seconds": round(perf_counter() - start, 3)}
