"""The way of one claim: prove and search, judge, record, explain."""

from dataclasses import replace
from time import perf_counter

from verify.errors import BadInput
from verify.explain.answers import answered
from verify.explain.undefined import where_undefined
from verify.kernel.abstraction import is_closed_form
from verify.kernel.argument import Argument
from verify.kernel.verdict import Judgement, ceiling
from verify.numeric import balls
from verify.options import EFFORTS, Effort, Options
from verify.prove.contradiction import is_contradictory
from verify.prove.derive import derive
from verify.results.constant import shown_constant, write_bracket
from verify.results.coverage import rising
from verify.results.digest import sealed
from verify.results.finding import Finding
from verify.results.formulas import tabled
from verify.results.judging import judge
from verify.results.profiles import profiles, searched
from verify.results.record import record
from verify.run.sharpen import sharpened
from verify.search.attack import Attack, attack
from verify.search.domain import undefined
from verify.search.obstacles import obstacle
from verify.terms.chance import Omega
from verify.terms.claim import Claim
from verify.terms.declared import is_about_methods
from verify.terms.linear import dimension_of
from verify.terms.order import order_of

GLANCE = 3  # shapes
Decision = tuple[Argument, Attack, Judgement]


def _prove_then_search(claim: Claim, seed: int, effort: Effort) -> Decision:
    """A written proof is quick, and the bound that it derives tells the search when to stop."""
    argument = derive(claim)
    found = attack(claim, seed, effort, ceiling(argument), argument.proves)
    return argument, found, judge(argument, found.witnesses, found.others)


def _search_then_prove(claim: Claim, seed: int, effort: Effort) -> Decision:
    """An automatic prover is slow to fail, so a false claim never reaches one. Nor does one with
    no instance, unless it is about numbers alone: their equations may have no simple solution."""
    found, argument = attack(claim, seed, effort), Argument(claim, None, {}, "no proof was sought")
    judgement = judge(argument, found.witnesses, found.others)
    numbers = all(map(is_closed_form, (claim.conclusion, *claim.assumptions)))
    may_hold = judgement.worst or claim.families or numbers or is_about_methods(claim)
    if not judgement.counterexample and may_hold:
        argument = derive(claim)
        judgement = judge(argument, found.witnesses, found.others)
    if not judgement.worst and not argument.certificate and (cause := obstacle(claim)):
        argument = Argument(claim, None, {}, cause)
        judgement = judge(argument, found.witnesses, found.others)
    return argument, found, judgement


def _has_many_shapes(claim: Claim) -> bool:
    """Whether it is about random quantities, matrices, or the entries of vectors."""
    matrices = any(x.sort.endswith("matrix") for x in claim.symbols)
    arrays = matrices or dimension_of(claim.assumptions) is not None
    return Omega in claim.conclusion.free or (arrays and not claim.families)


def _glance_then_prove(claim: Claim, seed: int, effort: Effort) -> Decision:
    """A proof is quicker than a search of many shapes."""
    glance = replace(effort.lighter(), shapes=GLANCE)
    argument, found, judgement = _search_then_prove(claim, seed, glance)
    if argument.proves or judgement.counterexample:
        return argument, found, judgement
    return _search_then_prove(claim, seed, effort)


@balls.precision(53)  # whatever the caller has set, and for one thread at a time
def audit(claim: Claim, options: Options) -> Finding:
    """The finding on one claim, as an entry of results.json."""
    start, effort = perf_counter(), EFFORTS[options.effort]
    has_constant = claim.sharpen is not None or order_of(claim) is not None
    best, conjecture = sharpened(claim, options.seed, effort) if has_constant else (None, None)
    claim = claim if best is None else best.claim
    if not claim.families and (hole := undefined(claim, options.seed, effort)):
        raise BadInput(where_undefined(claim, hole))
    decide = _search_then_prove if claim.proof is None else _prove_then_search
    if claim.proof is None and _has_many_shapes(claim):
        decide = _glance_then_prove
    worst = best.refuted[1] if best and best.refuted and is_about_methods(claim) else None
    is_plain = worst is not None and worst.instance.shape.get("dimension", 1) <= 3
    if is_plain and (argument := derive(claim)).proves:
        found = Attack(worst=worst)  # a search would find no worse case, and hardly a plainer one
        judgement = judge(argument, found.witnesses)
    else:
        argument, found, judgement = decide(claim, options.seed, effort)
    if judgement.worst is None and is_contradictory(argument):
        raise BadInput("the claim says nothing: its conditions cannot all hold")
    rows = searched(found.populations)
    if best is not None:
        best = replace(best, rising=rising(rows) is not None)
        judgement = best.judged(judgement)
    finding = record(argument, judgement)
    if claim.echo:
        finding["echo"] = claim.echo
    finding |= {
        "instances": found.evaluations,
        "searched": rows,
        "profiles": profiles(claim, found.populations),
    }
    if best is not None:
        finding["constant"] = shown_constant(best, judgement.verdict, conjecture)
        finding["evidence"]["constant"] = write_bracket(best)
    if judgement.counterexample:
        finding["seconds_to_witness"] = round(found.seconds_to_witness or perf_counter() - start, 4)
    instances = [population.instance for population in found.populations]
    finding = sealed(tabled(answered(finding, argument, judgement, instances, options)))
    return finding | {"seconds": round(perf_counter() - start, 3)}
