"""A counterexample to a pasted claim must serve for each thing that its names may mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import ceil, floor
from typing import TYPE_CHECKING

from verify.errors import BadInput
from verify.kernel.verdict import Judgement
from verify.kernel.witness import PRECISIONS, Witness, read
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.options import Effort
from verify.search.attack import attack
from verify.terms.claim import Claim, Doubt, Verdict
from verify.terms.term import Term, substitute, term

if TYPE_CHECKING:
    from verify.kernel.constant import Bracket, Path

STEPS = (2, 3, 7)  # at which a path is looked at


@balls.precision(PRECISIONS[0])
def _holds_at(witness: Witness, p: Term) -> bool:
    return bool(witness.evaluator().truth(p).sure.all())


@balls.precision(PRECISIONS[0])
def _holds_along(path: Path, p: Term) -> bool:
    ev, p = Evaluator(Enclosures, {}, {}), substitute(p, path)
    return all(ev.truth(substitute(p, dict.fromkeys(p.free, term(k)))).sure.all() for k in STEPS)


def _left(claim: Claim, holds: Callable[[Term], bool]) -> list[Doubt]:
    own = (d for d in claim.doubts if d.symbol in claim.symbols)  # a sharpened constant is not
    return [d for d in own if d.unless is None or not holds(d.unless)]


def _rounded(claim: Claim, witness: Witness) -> Iterator[Witness]:
    counts = [
        x
        for x in witness.point
        if any(d.symbol is x and d.unless is not None for d in claim.doubts)
    ]
    for ways in product((ceil, floor), repeat=len(counts)):
        whole = {x: Fraction(way(witness.point[x])) for x, way in zip(counts, ways)}
        yield Witness(witness.instance, {**witness.point, **whole})


def beyond_doubt(claim: Claim, witness: Witness, seed: int, effort: Effort) -> Witness:
    """A counterexample that leaves no doubt, or else this one."""
    left = _left(claim, partial(_holds_at, witness))
    if not left or any(d.unless is None for d in left):
        return witness

    def starts() -> Iterator[Witness]:
        yield witness
        bounds = [d.unless for d in claim.doubts if d.unless is not None and d.unless.op == "le"]
        narrower = replace(claim, given={**claim.given, **{str(p): p for p in bounds}})
        if bounds and (other := attack(narrower, seed, effort).counterexample):
            yield other

    for near in (near for start in starts() for near in _rounded(claim, start)):
        reading = read(claim, near)
        if reading and reading.broken is not None and not _left(claim, partial(_holds_at, near)):
            return near
    return witness


def check_doubts(claim: Claim, judgement: Judgement, best: Bracket | None) -> None:
    """Ask the first question on which a refutation, or the refuted end of a constant, depends."""
    if best and best.unbounded:
        holds = partial(_holds_along, best.unbounded[0])
    elif best and best.refuted:
        holds = partial(_holds_at, best.refuted[1])
    elif judgement.verdict is Verdict.REFUTED and judgement.counterexample:
        holds = partial(_holds_at, judgement.counterexample.witness)
    else:
        return
    if left := _left(claim, holds):
        raise BadInput(f"the claim fails as it was read, but {left[0].question}")
