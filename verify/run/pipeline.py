"""The way of one claim: derive, search, certify, judge, record, question."""

from dataclasses import replace
from time import perf_counter

from verify.explain.answers import answered
from verify.kernel.argument import Argument
from verify.kernel.verdict import Judgement, ceiling, judge
from verify.numeric import balls
from verify.options import EFFORTS, Options
from verify.prove.derive import derive
from verify.results.digest import sealed
from verify.results.formulas import tabled
from verify.results.profiles import profiles, searched
from verify.results.record import record
from verify.results.stored import Data
from verify.search.attack import Attack, attack
from verify.search.constant import bracket
from verify.search.domain import require_defined, require_inhabited
from verify.terms.claim import Claim, Verdict


def _decide(claim: Claim, options: Options) -> tuple[Argument, Attack, Judgement]:
    effort, unproved = EFFORTS[options.effort], Argument(claim, None, {})
    if not claim.families:
        require_defined(claim, options.seed, effort)
    if claim.proof is None:  # the prover is slow to fail, so a false claim never reaches it
        found = attack(claim, options.seed, effort)
        judgement = judge(unproved, found.witnesses, found.others)
        if judgement.counterexample:
            return unproved, found, judgement
        if judgement.worst is None and not claim.families:
            require_inhabited(claim)
            unproved = replace(unproved, obstacle="no proof was sought")
            return unproved, found, judge(unproved, [])
        argument = derive(claim)
    else:
        argument = derive(claim)
        found = attack(claim, options.seed, effort, ceiling(argument), argument.proves)
    return argument, found, judge(argument, found.witnesses, found.others)


@balls.precision(53)  # whatever the caller has set, and for one thread at a time
def audit(claim: Claim, options: Options | None = None) -> Data:
    """The finding on one claim, as an entry of results.json."""
    start, options = perf_counter(), options or Options()
    best = None if claim.sharpen is None else bracket(claim, options)
    claim = claim if best is None else best.claim
    argument, found, judgement = _decide(claim, options)
    finding: Data = record(argument, judgement) | {
        **({"echo": claim.echo} if claim.echo else {}),
        "instances": found.evaluations,
        "searched": searched(found.populations),
        "profiles": profiles(claim, found.populations),
    }
    if best is not None:
        finding["constant"] = best.fields(proved=judgement.verdict is Verdict.PROVED)
        finding["evidence"]["constant"] = best.evidence()
    if judgement.counterexample:
        finding["seconds_to_witness"] = round(found.seconds_to_witness or perf_counter() - start, 4)
    instances = [population.instance for population in found.populations]
    finding = sealed(tabled(answered(finding, argument, judgement, instances, options)))
    return finding | {"seconds": round(perf_counter() - start, 3)}
