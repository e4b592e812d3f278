"""The kernel's verdict, with a check on the kernel itself: each line of the proof is evaluated on
instances, so that a wrong lemma or rule shows itself. The check can only withhold a verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from verify.errors import Fault
from verify.kernel.argument import Argument
from verify.kernel.certificate import Derivation, Line, granted
from verify.kernel.checker import Fact
from verify.kernel.verdict import Judgement, decide
from verify.kernel.witness import PRECISIONS, Witness, admission
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.floats import Floats
from verify.terms.build import Every, forall, implies
from verify.terms.claim import Claim, Verdict
from verify.terms.term import Term, skeleton


@lru_cache(maxsize=1)
def _granted(claim: Claim) -> set[bytes]:
    return set(map(skeleton, granted(claim)))


def suppositions(fact: Fact, line: Line, claim: Claim) -> list[Term]:
    """What a line assumes beyond the claim's hypotheses."""
    supposed = [*line.fixed, *sorted(fact.assumes, key=lambda p: p.key)]
    return [p for p in dict.fromkeys(supposed) if skeleton(p) not in _granted(claim)]


def _closure(fact: Fact, line: Line, claim: Claim) -> Term:
    """A line as a statement about the claim's symbols, for all values of its own variables."""
    supposed, symbols = suppositions(fact, line, claim), set(claim.symbols)
    domains = {p.args[0]: p.args[1] for p in supposed if p.op == "in" and p.args[0].op == "var"}
    domains = {x: domain for x, domain in domains.items() if x not in symbols}
    said = fact.says
    for p in supposed:
        if not (p.op == "in" and domains.get(p.args[0]) is p.args[1]):
            said = implies(p, said)
    while own := sorted(
        (x for x in said.free - symbols if " " not in x.sort or x in domains), key=str
    ):
        # A variable is bound inside those on which its domain depends.
        x = next(
            (x for x in own if not any(x in domains[y].free for y in own if y in domains)), own[0]
        )
        said = forall(x, domains.get(x, Every(x.sort)), said)
    return said


def _try_lines(
    claim: Claim, derivation: Derivation, certified: Sequence[Witness], others: Sequence[Witness]
) -> Iterator[tuple[Fact, Witness, bool | None]]:
    """Each line on each instance: False if certainly false, None if too large to enumerate.

    The lines are read in balls on `certified`. On `others` floats look first.
    """
    lines = {fact: _closure(fact, line, claim) for fact, line in derivation.lines.items()}
    for witness in (*certified, *others):
        exact = witness.evaluator(trusting=True)
        rough = witness.instance.evaluator(Floats, [witness.point], trusting=True)
        for fact, said in lines.items():
            try:
                with balls.precision(PRECISIONS[0]):
                    passes = witness not in certified and rough(said).possible.all()
                    yield fact, witness, bool(passes or exact(said).possible.all())
            except TooLarge:
                yield fact, witness, None


def judge(
    argument: Argument, witnesses: Sequence[Witness], others: Sequence[Witness] = ()
) -> Judgement:
    """`witnesses` come simplest first. `others` are further instances to try the proof on."""
    claim, judgement = argument.claim, decide(argument, [*witnesses, *others])
    if argument.derivation is None:
        return judgement
    exact = [r.witness for r in judgement.readings if r.witness in witnesses and r.light]
    further = [r.witness for r in judgement.readings if r.witness not in exact]
    tried = list(_try_lines(claim, argument.derivation, exact, further))
    too_large = sum(stands is None for *_, stands in tried)
    judgement = replace(judgement, lines_tried=len(tried) - too_large, lines_too_large=too_large)
    for fact, witness, stands in tried:
        if stands is False and admission(claim, witness):
            return _withheld(argument, judgement, fact, witness)
    return judgement


def _withheld(argument: Argument, judgement: Judgement, false: Fact, on: Witness) -> Judgement:
    """A false line is a fault of the product, unless it rests on a claim that is not proved."""
    if not argument.missing:
        line, name, family = str(false.says)[:200], argument.claim.id, on.instance.family
        raise Fault(f"{name}: the proof's line `{line}` is false on an instance of {family}")
    deciding = (r.witness for r in judgement.readings if r.witness in (*judgement.deciding, on))
    judgement = replace(judgement, deciding=tuple(deciding))
    if judgement.verdict is Verdict.REFUTED:
        return judgement
    why = f"{argument.gap}; its line `{false.says}` is false on an instance"
    return replace(judgement, verdict=Verdict.UNDECIDED, reason=why)
