"""Finds where a constant stops admitting counterexamples. It only proposes that value.

Each instance is a counterexample up to its own threshold. The search finds an instance, moves it
to push the threshold as far as it goes, and looks for another one beyond that.
"""

from dataclasses import dataclass, replace
from fractions import Fraction

from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.instance import Point
from verify.numeric.knobs import Knob
from verify.numeric.rounding import decimal
from verify.options import Effort
from verify.search.generic import instances
from verify.search.objective import Objective, Outcome, bits_for
from verify.search.polish import polish
from verify.search.shape_by_shape import ShapeByShape
from verify.search.shrink import decade, rounded
from verify.terms.build import ZERO
from verify.terms.claim import Claim
from verify.terms.term import Term, substitute, term

DIGITS = 42  # to which a threshold is found
BEYOND = Fraction(1, 10**33)  # the next search runs so far beyond the threshold
FARTHEST = 10**30  # a constant beyond this is taken to be unbounded
ROUNDS = 6  # of searching for a new counterexample beyond the threshold
MOST_WORK = 20_000  # of one evaluation
PUSHES = 4  # of moving one counterexample to raise its threshold


def size(c: Fraction) -> Fraction:
    """The unit for steps from `c`: a power of ten near it, or 1 if it is about 0."""
    return decade(c) if abs(c) > Fraction(1, FARTHEST) else Fraction(1)


def counterexamples(claim: Claim, seed: int, effort: Effort) -> tuple[int, list[Witness]]:
    """The index of a part that is broken, the conclusion being 0, and points that break it."""
    every = list(instances(claim))
    for k, part in enumerate([claim.conclusion, *claim.also]):
        search = ShapeByShape(claim, part, effort)
        search.run(every, seed)
        if found := search.counterexamples():
            return k, found
    return 0, []


@dataclass(frozen=True)
class Threshold:
    """`witness` breaks `part` when the constant is `value`. Once `solved`, it no longer does just
    beyond that. `way` is 1 if larger values are safer, and -1 if smaller ones are."""

    constant: Term
    claim: Claim
    part: Term
    witness: Witness
    value: Fraction
    way: int = 0

    def objective(self, part: Term) -> Objective:
        """On the witness's instance, with the constant as one more knob."""
        instance = self.witness.instance
        instance = replace(instance, knobs={**instance.knobs, self.constant: Knob()})
        bits = max(PRECISIONS[1], bits_for([self.witness.point]))
        return Objective(part, instance, instance.constraints(self.claim), bits)

    def at(self, values: list[Fraction]) -> list[Outcome]:
        """By how much the part fails at each value, and whether it does."""
        excess = self.part.args[0] - self.part.args[1]
        points = [self.witness.point | {self.constant: c} for c in values]
        return self.objective(Term(self.part.op, (excess, ZERO))).exact(points)

    def outwards(self, way: int) -> list[Fraction]:
        """Values ever farther towards `way`. They crowd around 0, where there may be a pole."""
        c, steps = self.value, [Fraction(10) ** k for k in (-24, -12, -6, -3, -2, -1, 0)]
        steps += [Fraction(10) ** k for k in (1, 2, 3, 6, 12, 30, 60)]
        found = {c + way * step * size(c) for step in steps} | {way * step for step in steps}
        found |= {c * step for step in (Fraction(1, 2), *steps)} | {Fraction(0)}
        return sorted((x for x in found if way * (x - c) > 0), key=lambda x: way * x)

    def _about_the_secant(self, way: int) -> list[Fraction] | None:
        """Two values close on either side of the threshold, if one secant finds it. It does where
        the constant is a factor, and spares a large instance a hundred evaluations."""
        step = way * size(self.value) / 1000
        (up, broken), (down, _) = self.at([self.value, self.value + step])
        if not broken or up is None or down is None or up <= down:
            return None
        root = rounded(self.value + step * up / (up - down), DIGITS + 20)
        close = [root + side * way * size(root) / 10 ** (DIGITS + 2) for side in (-1, 1)]
        return close if [broken for _, broken in self.at(close)] == [True, False] else None

    def solved(self, way: int) -> "Threshold | None":
        """The last value towards `way` at which this witness breaks the part, if there is one."""
        values = self._about_the_secant(way) or [self.value, *self.outwards(way)]
        for _ in range(5 * DIGITS):
            found = self.at(values)
            k = next((k for k, (_, broken) in enumerate(found) if not broken), None)
            if not k:
                return None
            (a, b), (up, _), (down, _) = values[k - 1 : k + 1], found[k - 1], found[k]
            if abs(b - a) < size(a) / 10**DIGITS:
                break
            shares = {Fraction(n, 4) for n in range(5)}
            if up is not None and down is not None and up != down:  # around the secant's root
                root = rounded(up / (up - down), DIGITS + 20)
                shares |= {root + Fraction(s, 10**n) for n in (2, 5, 12, 25, 50) for s in (1, -1)}
            values = [a + (b - a) * share for share in sorted(shares) if 0 <= share <= 1]
        digits = DIGITS + 3 if abs(a) > Fraction(1, FARTHEST) else 4
        return replace(self, value=Fraction(decimal(a, digits, -way)), way=way)

    def _secant_step(self) -> Term:
        """How far away a point's own threshold is, by one step of the secant method, in units of
        the constant's size. It is a term in the knobs, so it can be maximised."""
        excess = self.part.args[0] - self.part.args[1]
        step = self.way * size(self.value) / 10**20
        here, before = (
            substitute(excess, {self.constant: term(self.value - h)}) for h in (0, step)
        )
        return here / abs(before - here) / 10**20

    def farthest(self, others: list[Point]) -> "Threshold":
        """With that one of `others` as the witness whose threshold seems farthest."""
        objective = self.objective(self._secant_step() <= 0)
        objective = replace(objective, bits=max(objective.bits, bits_for(others)))
        found = objective.exact([point | {self.constant: self.value} for point in others])
        rated = [(reach, p) for (reach, _), p in zip(found, others) if reach is not None]
        point = max(rated, key=lambda pair: pair[0])[1] if rated else self.witness.point
        return replace(self, witness=Witness(self.witness.instance, point))

    def work(self, part: Term) -> int:
        """What it costs to evaluate `part` once on the witness."""
        ev = self.witness.instance.evaluator(Enclosures, [self.witness.point])
        ev.entered = None
        with balls.precision(PRECISIONS[0]):
            ev(substitute(part, {self.constant: term(self.value)}))
        return ev.work

    @property
    def is_costly(self) -> bool:
        """Whether the witness is too large to be shrunk, or to be searched around."""
        return self.work(self.part) > MOST_WORK

    def pushed(self, effort: Effort) -> "Threshold":
        """With the witness moved to where its threshold is locally farthest."""
        instance, now = self.witness.instance, self
        for _ in range(PUSHES):
            fixed = {self.constant: term(now.value)}
            met = [substitute(p, fixed) for p in instance.constraints(self.claim)]
            objective = Objective(
                now._secant_step() <= 0, instance, met, now.objective(self.part).bits
            )
            most = 8000 * effort.generations // now.work(objective.part)
            if most < 40 * len(instance.knobs):
                break
            point, _ = polish(objective, now.witness.point, effort.rounds, budget=most)
            moved = replace(now, witness=Witness(instance, point)).solved(self.way)
            if moved is None:
                break
            gain, now = abs(moved.value - now.value), moved
            if gain < size(now.value) / 10**20:
                break
        return now
