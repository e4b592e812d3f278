"""Values at fixed points of a region, which tell the search what is worth trying to prove."""

from functools import reduce
from operator import add, mul
from random import Random
from typing import Any

from flint import arb

from verify.kernel.closed.region import Region
from verify.kernel.rejection import Rejected
from verify.numeric import balls
from verify.numeric.intervals import LINE
from verify.prove.closed.effort import Effort
from verify.terms.operators import computable
from verify.terms.signs import ANY, NEGATIVE, NIL, POSITIVE
from verify.terms.term import Term

POINTS = 48
TINY = arb(2) ** -140
_NEAR = [2.0**-k for k in (40, 26, 16, 11, 8, 6, 5)]
# Where samples lie: at these fractions of a bounded range, or distances from the end of a ray.
FRACTIONS = [0, *_NEAR, *(k / 24 for k in range(1, 24)), *(1 - h for h in reversed(_NEAR)), 1]
DISTANCES = [0, *_NEAR, *(k / 8 for k in range(1, 13)), 1.75, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 10]
DISTANCES += [13, 16, 24, 32, 64, 128, 512, 2**12, 2**16, 2**24, 2**40]


def sign_at(y: Any) -> int:
    """NIL if the value is zero as far as can be seen, and 0 if nothing can be seen."""
    return POSITIVE if y > 0 else NEGATIVE if y < 0 else NIL if abs(y) < TINY else 0


def _places(low: Any, high: Any) -> list[Any]:
    if low.is_finite() and high.is_finite():
        if high - low > 100:
            inner = [x for x in _places(low, LINE[1]) + _places(*LINE) if low <= x < high]
            return sorted([*inner, *(high - h for h in DISTANCES[:9])], key=lambda x: x.mid())
        return [low + (high - low) * h for h in FRACTIONS]
    if low.is_finite():
        return [low + h for h in DISTANCES]
    if high.is_finite():
        return [high - h for h in reversed(DISTANCES)]
    return [arb(h) for h in sorted({*DISTANCES[1::2], *(-h for h in DISTANCES[::2])})]


def _draw(low: Any, high: Any, random: Random) -> Any:
    if not (low.is_finite() or high.is_finite()):
        return _draw(arb(0), high, random) * random.choice((-1, 1))
    chance = random.random()
    if low.is_finite() and high.is_finite():
        h = random.choice(FRACTIONS[:6] + FRACTIONS[-6:]) if chance < 0.3 else random.random()
        return low + (high - low) * h
    h = 0 if chance < 0.05 else 2 ** random.gauss(0, 7 if chance < 0.35 else 1.7)
    return low + h if low.is_finite() else high - h


class Samples:
    """In a region of one variable the points are in increasing order."""

    def __init__(self, region: Region, variables: list[Term], effort: Effort) -> None:
        self._effort = effort
        for count in (POINTS, 8 * POINTS):
            self._fill(region, variables, count)
            if len(variables) < 2 or self.count >= POINTS // 3:
                break

    def _fill(self, region: Region, variables: list[Term], count: int) -> None:
        self.count = count if len(variables) > 1 else 1
        self._columns: dict[Term, list[Any]] = {}
        random = Random(0)
        for i, x in enumerate(variables):
            spans = [region.box.get(x, LINE)] * self.count
            for end, signs in region.bounds(x):
                if end.free.issubset(variables[:i]):
                    spans = [
                        (
                            y if not signs & NEGATIVE and y.is_finite() and not y < low else low,
                            y if not signs & POSITIVE and y.is_finite() and not y > high else high,
                        )
                        for (low, high), y in zip(spans, self.values(end))
                    ]
            if len(variables) == 1:
                column = _places(*spans[0])
                self.count, self._columns = len(column), {}
            else:
                column = [_draw(*span, random) for span in spans]
            self._columns[x] = (
                [(y + 0.5).mid().floor() for y in column] if x.sort == "int" else column
            )
        kept = list(range(self.count))
        for t, signs in region.facts.items():
            seen = self.pattern(t)
            kept = [i for i in kept if seen[i] & signs]
        kept = kept[: 2 * POINTS]
        self.count = len(kept)
        self._columns = {t: [column[i] for i in kept] for t, column in self._columns.items()}

    def values(self, t: Term) -> list[Any]:
        if (t := computable(t)) not in self._columns:
            self._effort.spend(1 + self.count // 8)
            self._columns[t] = self._evaluate(t, [self.values(arg) for arg in t.args])
        return self._columns[t]

    def _evaluate(self, t: Term, args: list[list[Any]]) -> list[Any]:
        match t.op:
            case "var":  # one that cancels in the normal form
                raise Rejected(f"{t} has no samples")
            case "num" | "pi":
                return [arb.pi() if t.op == "pi" else arb(balls.exact(t.data))] * self.count
            case "neg":
                return [-y for y in args[0]]
            case "add" | "mul":
                join = add if t.op == "add" else mul
                return reduce(lambda a, b: list(map(join, a, b)), args)
            case "min" | "max":
                return [reduce(balls.FUNCTIONS[t.op], row) for row in zip(*args)]
            case "pow" if t.args[1].op == "num" and t.args[1].sort == "int":
                n = int(t.args[1].data)
                return [y * y if n == 2 else y**n for y in args[0]]
            case "pow" | "sqrt" if t.op == "sqrt" or t.args[1].op == "num":
                q = arb(0.5) if t.op == "sqrt" else args[1][0] if self.count else arb(1)
                return [(arb(0) if y.contains(0) and sign_at(y) else y) ** q for y in args[0]]
            case "exp" | "log":
                return list(map(getattr(arb, t.op), args[0]))
        return [arb(y) for y in map(balls.FUNCTIONS[t.op], *args)]

    def pattern(self, t: Term) -> list[int]:
        """The sign at each point."""
        return [sign_at(y) for y in self.values(t)]

    def signs(self, t: Term) -> int:
        """The signs that are seen."""
        return reduce(int.__or__, self.pattern(t), 0)

    def side(self, t: Term) -> int:
        """POSITIVE or NEGATIVE if only that sign is seen, zeros apart; else 0."""
        seen = self.signs(t) & ~NIL
        return seen if seen in (NEGATIVE, POSITIVE) else 0

    def changes_sign(self, t: Term) -> bool:
        return self.signs(t) | NIL == ANY

    def refute(self, t: Term, signs: int) -> bool:
        """Whether `t` certainly has another sign at some point."""
        return any(
            (seen != NIL or y.is_zero()) and seen & ~signs
            for y, seen in zip(self.values(t), self.pattern(t))
        )
