"""Evaluates the lines of a proof on instances, so that a wrong lemma or rule shows itself."""

from collections.abc import Iterator, Sequence

from verify.kernel.certificate import Derivation, Line, granted
from verify.kernel.checker import Fact
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.floats import Floats
from verify.terms.build import Every, forall, implies
from verify.terms.claim import Claim
from verify.terms.term import Term, skeleton


def suppositions(fact: Fact, line: Line, claim: Claim) -> list[Term]:
    """What a line assumes beyond the claim's hypotheses."""
    given = set(map(skeleton, granted(claim)))
    supposed = [*line.fixed, *sorted(fact.assumes, key=lambda p: p.key)]
    return [p for p in dict.fromkeys(supposed) if skeleton(p) not in given]


def closure(fact: Fact, line: Line, claim: Claim) -> Term:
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


def try_lines(
    claim: Claim, derivation: Derivation, certified: Sequence[Witness], others: Sequence[Witness]
) -> Iterator[tuple[Fact, Witness, bool | None]]:
    """Each line on each instance: False if certainly false, None if too large to enumerate.

    The lines are read in balls on `certified`. On `others` floats look first.
    """
    lines = {fact: closure(fact, line, claim) for fact, line in derivation.lines.items()}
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
