"""Looks for a path of instances along which a claim fails whatever its constant is."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product

from verify.kernel.constant import RATES, STEP, Path, at, fails_along, symbol
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.knobs import Knob
from verify.numeric.ranges import constant, ranges
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, ceil, exp, lam
from verify.terms.claim import Claim
from verify.terms.order import order_of
from verify.terms.sequences import sequences_in
from verify.terms.term import Term, substitute, term, variable

TRIED_AT = (30, 1, 2, 5, 1000)  # steps along a path
MOST_KNOBS = 6
# How fast a knob runs off, the slowest first.
SPEEDS = [
    *((c * STEP) ** k for k, c in product((1, 2, 4, 12), (2, 100))),
    *(exp((c * STEP) ** k) for k, c in product((1, 2, 4), (2, 20))),
]


def _ways(knob: Knob, speed: Term) -> Iterator[Term]:
    """Off to infinity, or in to an end of the knob's range or to 0."""
    far = ceil(speed) if knob.whole and speed.sort != "int" else speed
    for end, other, side in ((knob.high, knob.low, 1), (knob.low, knob.high, -1)):
        if end is None:
            yield side * far if other is None or other == 0 else other + side * far
        elif not knob.whole:
            yield end - side * min(1, 1 if other is None else abs(end - other)) / speed
    if 0 in knob.anchors and 0 not in (knob.low, knob.high) and not knob.whole:
        yield 1 / speed


def _spelt(t: Term, meanings: Mapping[Term, Term]) -> Term:
    while known := t.free & meanings.keys():
        t = substitute(t, {x: meanings[x] for x in known})
    return t


def _seems_true(claim: Claim) -> bool:
    others = [x for x in claim.symbols if x is not STEP]  # the constant, at each end of its range
    for step, side in product(TRIED_AT, (1, -1)):
        values = {STEP: term(step), **dict.fromkeys(others, term(side * step))}
        ev = Evaluator(Enclosures, {}, values)
        with balls.precision(PRECISIONS[0]):
            if not ev.truth(claim.conclusion).sure.all():
                return False
            if not all((t := ev.truth(p)).possible.all() and t.defined.all() for p in claim.also):
                return False
    return True


def _falls_behind(claim: Claim) -> bool:
    """Whether the claim along a path loses its margin as the steps go on. A slow rate looks right
    for long, even where the ratio is bounded."""
    margins = (substitute(claim.bound / claim.left, {STEP: term(step)}) for step in (30, 1000))
    early, late = map(constant, margins)
    return not late > early * 4 / 5


def _with_sums(claim: Claim, fixed: Path) -> Iterator[Path]:
    """One count grows by a term at each step, so that an induction can follow it. Each sequence is
    constant, and the constant grows slowly."""
    counts = [x for x in fixed if x.sort == "int"]
    box, k = ranges(counts, claim.assumptions), variable("k", "int")
    level = {x: lam(k, ONE) for x in claim.symbols if x.sort == "fun real"}
    for x in counts:
        path = fixed | level | {x: STEP + int(box[x].low or 0)}
        rated = (path | {symbol(claim): rate} for rate in RATES)
        found = next((p for p in rated if _seems_true(fails_along(claim, p))), None)
        if found and not _falls_behind(fails_along(claim, found)):
            yield found


def paths(claim: Claim, start: Witness) -> Iterator[Path]:
    """Those that look right at a few steps. One or two of the witness's knobs move, or all."""
    instance, knobs = start.instance, start.instance.knobs
    symbols = [x for x in claim.symbols if x is not claim.sharpen]
    numbers = [x for x in symbols if x.sort in ("int", "real")]
    fixed = {x: term(value) for x, value in start.point.items()} | instance.definitions
    if not all(map(is_closed_form, (at(claim, ONE).conclusion, *claim.assumptions))):
        sequences = sequences_in(claim.conclusion, *claim.assumptions)
        plain = all(x in numbers or (x in sequences and x.sort == "fun real") for x in symbols)
        if plain and order_of(claim) is not None:
            yield from _with_sums(claim, {x: _spelt(x, fixed) for x in numbers})
    if len(knobs) > MOST_KNOBS or numbers != symbols:
        return
    for count, speed in product(sorted({1, 2, min(len(knobs), 3)}), SPEEDS):
        for moving in combinations(knobs, count):
            for ways in product(*(_ways(knobs[x], speed) for x in moving)):
                path = {x: _spelt(x, fixed | dict(zip(moving, ways))) for x in symbols}
                if _seems_true(fails_along(claim, path)):
                    yield path
