"""Reads a claim on one exact instance, at a precision that rises until the answer is certain."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from flint import arb

from verify.errors import BadInput
from verify.kernel.instances.hypotheses import INFINITE, Hypotheses
from verify.kernel.instances.interpolation import Extension
from verify.kernel.instances.unfolding import Unfolding
from verify.kernel.rejection import Rejected
from verify.numeric import balls, binders
from verify.numeric.arrays import TooLarge
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.instance import Instance, Point
from verify.numeric.rounding import lower_end
from verify.numeric.tables import is_table
from verify.terms.chance import Omega
from verify.terms.claim import Claim
from verify.terms.definitions import unstated_gradients
from verify.terms.draws import DRAWS
from verify.terms.sorts import fits
from verify.terms.term import Term, term

PRECISIONS = (256, 1024, 4096, 16384)  # bits; what the last leaves open stays open
LIGHT = 100  # cells: a larger instance stops at the second precision
DIGITS = 40


@dataclass(frozen=True)
class Witness:
    instance: Instance
    point: Point

    def __hash__(self) -> int:
        return hash((self.instance, frozenset(self.point.items())))

    def evaluator(self, trusting: bool = False) -> Evaluator:
        return self.instance.evaluator(Enclosures, [self.point], trusting)


@dataclass(frozen=True)
class Reading:
    """What is certain about a claim's conclusion on an instance."""

    witness: Witness
    broken: Term | None  # a part of the claim that is certainly false there
    defined: bool
    ratio: Fraction | None  # at most left / bound, where the bound is certainly positive
    informative: bool  # whether the bound is certainly below the trivial one
    light: bool


@dataclass(frozen=True)
class Admission:
    """Whether an instance meets a claim's hypotheses. `unmet` names one that it is not shown to
    meet, and `broken` says that this one is certainly false."""

    unmet: str | None = None
    broken: bool = False
    trusts: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return self.unmet is None


def _is_well_formed(witness: Witness) -> bool:
    """Whether each symbol has one meaning, and that of its own sort."""
    meanings = [(x, term(v)) for x, v in witness.point.items()]
    meanings += witness.instance.definitions.items()
    once = len(dict(meanings)) == len(meanings)
    return once and all(fits(meaning.sort, x.sort) for x, meaning in meanings)


def _is_finite(ev: Evaluator, p: Term) -> bool:
    """Whether `p` may be settled by enumeration."""
    with suppress(TooLarge):
        while p.op == "forall" and ev.resolve(p.args[1], ev.root)[0].op not in INFINITE:
            p = p.args[2]
    return p.op not in ("forall", "holds")


def _ways(
    ev: Evaluator, said: list[Term], p: Term
) -> Iterator[Callable[[Term], frozenset[str] | None]]:
    meanings = [ev.definitions.get(x, x) for x in p.free]
    if any(f.op == "lam" and [x.sort for x in f.args[:-1]] == ["int"] for f in meanings):
        from verify.kernel.instances.recursions import Induction  # few claims need it

        yield Induction(ev, said).shown
    yield Hypotheses(ev, said).shown


def _meets(name: str, p: Term, claim: Claim, witness: Witness, ev: Evaluator) -> Admission:
    """Enclosures settle most hypotheses. An equality, or one about an infinite set, needs more."""
    if Omega in p.free and ev.definitions.get(Omega) is DRAWS:
        from verify.kernel.instances.chance import ordinary
        from verify.numeric.draws import Draws

        with suppress(TooLarge, ValueError):
            parts = dict.fromkeys(ordinary(p, Draws(ev.definitions)))
            met = [_meets(name, q, claim, witness, ev) for q in parts]
            used = frozenset[str]().union(*(part.trusts for part in met))
            return next((part for part in met if not part), Admission(trusts=used))
        return Admission(name)
    finite = _is_finite(ev, p)
    for bits in PRECISIONS:
        with balls.precision(bits):
            if finite and (found := ev.truth(p)).sure.all():
                return Admission()
            if finite and not found.possible.all():
                return Admission(name, broken=True)
            if bits == PRECISIONS[0]:
                said = [*claim.propositions, *map(ev.calls.meaning, ev.calls.listed)]
                for way in _ways(ev, said, p):
                    if (trusts := way(p)) is not None:
                        return Admission(trusts=trusts)
        if not finite or (ev.most_cells > LIGHT and bits > PRECISIONS[0]):
            break
        ev = witness.evaluator()
    with balls.precision(PRECISIONS[0]):  # a few members of an infinite set may yet break it
        return Admission(name, broken=not ev.truth(p).possible.all())


@lru_cache(maxsize=32)
def admission(claim: Claim, witness: Witness) -> Admission:
    """No constructor is believed: each hypothesis is shown from the instance's own terms."""
    if not _is_well_formed(witness):
        family = witness.instance.family
        raise BadInput(f"the family {family} gives a symbol two meanings, or one of another sort")
    ev, trusts = witness.evaluator(), frozenset[str]()
    parts = [(name, p) for name, h in claim.hypotheses.items() for p in h.parts]
    said = [*claim.propositions, *(p for h in claim.dropped.values() for p in h.parts)]
    parts += [(f"that {p.args[1]} is a gradient", p) for p in unstated_gradients(said)]
    if claim.has_matrices and not Unfolding(ev, claim.propositions).has_one_dimension():
        return Admission("that all vectors and matrices have one dimension", broken=True)
    if is_table(ev, claim.symbols):
        try:
            with balls.precision(PRECISIONS[0]):
                met = Extension(ev).meets(p for _, p in parts)
        except Rejected:
            return Admission("that its table of values extends to the stated classes")
        parts, trusts = [row for row in parts if row[1] not in met], frozenset(["interpolation"])
    for name, p in sorted(parts, key=lambda pair: pair[1].op in ("forall", "holds")):
        if not (found := _meets(name, p, claim, witness, ev)):
            return found
        trusts |= found.trusts
    return Admission(trusts=trusts)


def conclusion(claim: Claim, witness: Witness) -> Reading | None:
    """Whatever the hypotheses say. None if the instance is too large to enumerate."""
    for bits in PRECISIONS:
        ev = witness.evaluator()
        with balls.precision(bits):
            reading, settled = _conclude(claim, witness, ev)
        if settled or (ev.most_cells > LIGHT and bits > PRECISIONS[0]):
            break
    return reading


def read(claim: Claim, witness: Witness) -> Reading | None:
    """None unless the instance certainly meets the hypotheses."""
    reading = conclusion(claim, witness)
    return reading if reading and admission(claim, witness) else None


def _conclude(claim: Claim, witness: Witness, ev: Evaluator) -> tuple[Reading | None, bool]:
    try:
        binders.end_samples(ev, claim.assumptions)
        parts = {p: ev(p) for p in (claim.conclusion, *claim.also)}
    except TooLarge:
        return None, True
    left, bound = ev(claim.left).values[0], ev(claim.bound).values[0]
    quotient = balls.divide(left, bound) if bound > 0 else balls.NAN
    broken = next((p for p, t in parts.items() if not t.possible.all()), None)
    defined = broken is not None or all(t.defined.all() for t in parts.values())
    informative = defined and (claim.trivial is None or bool(bound < claim.trivial))
    sharp = not isinstance(quotient, arb) or quotient.rel_accuracy_bits() > 4 * DIGITS
    decided = broken is not None or all(t.sure.all() for t in parts.values())
    reading = Reading(
        witness, broken, defined, lower_end(quotient), informative, ev.most_cells <= LIGHT
    )
    return reading, decided and (sharp or bool(bound <= 0))
