"""One reading of a step, put to the engine. Floats only screen; the kernel decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, product

import numpy as np

from verify.kernel import witness
from verify.kernel.argument import Argument
from verify.kernel.checker import Fact
from verify.library.squares import inner_at_most
from verify.numeric.arrays import Array
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.instance import Instance
from verify.options import EFFORTS
from verify.prove.derive import derive
from verify.prove.proof import Proof
from verify.results.judging import judge
from verify.scan.reading import Quantity, Reading
from verify.scan.relation import Relation
from verify.search.attack import attack
from verify.terms import build
from verify.terms.claim import Claim
from verify.terms.term import Term, subterms, variable
from verify.text.latex.layout import Unread
from verify.text.latex.symbols import ORDERS
from verify.text.latex.tree import Node

POINTS = 400
GRID_POINTS = 4000
SIMPLE_POINTS = 40
_SIMPLE = [Fraction(text) for text in ["1", "2", "3", "1/2", "4", "1/3", "5", "1/4", "10", "1/10"]]
_SEARCH = EFFORTS["quick"].lighter()


@lru_cache(maxsize=512)
def _draws(name: str, signed: bool, least: int = 0) -> Floats:
    """Half are about 1, and half run over four orders of magnitude."""
    random = np.random.default_rng(list(name.encode()))
    sizes = least + 10 ** (random.uniform(-1, 1, POINTS) * np.resize([0.6, 2], POINTS))
    if name.endswith("y"):  # vectors on one line are the extreme case of most inequalities
        sizes *= np.resize([1, 1, 0, 0], POINTS)
    return Floats(sizes * (random.choice([-1, 1], POINTS) if signed else 1), np.zeros(POINTS))


@lru_cache(maxsize=512)
def _grid_draws(name: str, signed: bool, least: int = 0) -> Floats:
    """So few values that the case of equality of a textbook inequality is among the points."""
    random = np.random.default_rng(list(name.encode()))
    sizes = [1.0, 1, 2, 4] if least else [0.5, 1, 1, 2]
    values = random.choice([*sizes, 0, *np.negative(sizes)] if signed else sizes, GRID_POINTS)
    return Floats(values * (not name.endswith("y")), np.zeros(GRID_POINTS))


@lru_cache(maxsize=64)
def _whole_draws(name: str, points: int) -> Floats:
    return Floats.integers(np.random.default_rng(list(name.encode())).integers(1, 30, points))


def _coordinates(x: Term) -> list[Term]:
    return [variable(x.name + axis) for axis in "xy"] if x.sort == "vector" else [x]


def _claim(low: Term, sign: str, high: Term, conditions: Sequence[Term]) -> Claim:
    given = {f"condition_{k}": p for k, p in enumerate(conditions, 1)}
    also = [high <= low] * (sign == "=")
    return Claim(id="step", given=given, left=low, printed=high, strict=sign == "<", also=also)


@dataclass(frozen=True)
class Trial:
    """`low sign high`, where the `positive` quantities are so, the `counts` are at least 1, and all
    that is `given` holds."""

    reading: Reading
    low: Term
    sign: str  # <=, < or =
    high: Term
    positive: frozenset[Term] = frozenset()
    counts: frozenset[Term] = frozenset()
    given: tuple[Term, ...] = ()
    on_grid: bool = False  # whether the points that floats try are few and simple
    original: "Trial | None" = None  # whose floats it shares

    @classmethod
    def of(cls, left: Node, sign: str, right: Node, **choices: bool) -> "Trial":
        """On the natural reading: each letter that stands for a number is positive."""
        reading, sign = Reading(left, right, **choices), ORDERS[sign]
        low, high = [reading.side(left), reading.side(right)][:: -1 if ">" in sign else 1]
        letters = (q.variable for q in reading.quantities.values() if q.kind == "parameter")
        positive = frozenset(letters)
        counts = frozenset(x for x in positive if x.sort == "int")
        return cls(reading, low, sign.replace(">", "<"), high, positive, counts)

    def edited(self, left: Node, sign: str, right: Node) -> "Trial":
        """Other sides in the same quantities. What they share with these is evaluated once."""
        low, high = [*map(self.reading.known, (left, right))][:: -1 if ">" in ORDERS[sign] else 1]
        return replace(self, low=low, high=high, original=self)

    @cached_property
    def quantities(self) -> list[Quantity]:
        free = self.low.free.union(self.high.free, *(p.free for p in self.given))
        return [q for q in self.reading.quantities.values() if q.variable in free]

    @property
    def nonnegative(self) -> set[Term]:
        return {*self.positive, *(q.variable for q in self.quantities if q.kind == "size")}

    @property
    def conditions(self) -> list[Term]:
        signed = [q.variable for q in self.quantities if q.variable in self.nonnegative]
        signs = (
            x >= 1 if x in self.counts else x > 0 if x in self.positive else x >= 0 for x in signed
        )
        return [*signs, *self.given]

    def assuming(self, *conditions: Term) -> "Trial":
        return replace(self, given=(*self.given, *conditions))

    def reversed(self) -> "Trial":
        return replace(self, low=self.high, sign="<=", high=self.low)

    @property
    def _points(self) -> int:
        return GRID_POINTS if self.on_grid else POINTS

    @cached_property
    def _floats(self) -> Evaluator:
        if self.original:
            return self.original._floats
        draws = _grid_draws if self.on_grid else _draws
        knobs = {
            x: _whole_draws(x.name, self._points)
            if x.sort == "int"
            else draws(x.name, x not in self.nonnegative, int(x in self.counts))
            for q in self.quantities
            for x in _coordinates(q.variable)
        }
        return Evaluator(Floats, knobs, self._vectors)

    @property
    def _vectors(self) -> dict[Term, Term]:
        vectors = (q.variable for q in self.quantities if q.kind == "vector")
        return {x: build.vec(*_coordinates(x)) for x in vectors}

    def signs(self, t: Term) -> Array:
        """Of `t` at the random points that meet the conditions; 0 where rounding may hide it."""
        value = self._floats(t)
        mid, error = (np.broadcast_to(np.ravel(a), self._points) for a in (value.mid, value.error))
        kept = np.isfinite(mid) & np.isfinite(error)
        for p in self.given:
            kept = kept & np.ravel(self._floats.truth(p).sure)
        signs: Array = np.sign(mid[kept]) * (np.abs(mid[kept]) > 100 * error[kept])
        return signs

    @cached_property
    def margins(self) -> Array:
        return self.signs(self.high - self.low)

    @property
    def seems_true(self) -> bool:
        wrong = self.margins != 0 if self.sign == "=" else self.margins < 0
        return len(self.margins) >= 10 and not wrong.any()

    @property
    def is_sometimes_true(self) -> bool:
        """And sometimes false. An equation must hold on a whole region, as |x − 1| = x − 1 does."""
        if self.sign == "=":
            # Dividing leaves out the points where both sides merely underflow.
            gaps = self.signs((self.high - self.low) / (abs(self.low) + abs(self.high)))
            return 0 < int(np.count_nonzero(gaps)) < 0.95 * len(gaps)
        return {-1, 1} <= set(self.margins)

    @property
    def is_sharp(self) -> bool:
        """Of an inequality: whether it is an equality at a point where nothing in it vanishes, as
        Young's is. One that drops a term is not sharp, nor is one with a minimum or a floor."""
        parts = list(subterms(self.low, self.high))
        if any(t.op in ("min", "max", "floor", "ceil") for t in parts):
            return False
        grid, gap = replace(self, on_grid=True, original=None), self.high - self.low
        inner = (x for t in parts if t.op in ("mul", "pow", "abs", "sqrt") for x in t.args)
        sizes = [x for x in inner if x.sort != "vector"] + [t for t in parts if t.op == "dot"]
        signs = grid.assuming(*(abs(x) > 0 for x in sizes if x.free)).signs(gap)
        return 0 in signs and -1 not in signs

    def may_fail(self, inequality: Term) -> bool:
        return -1 in self.signs(inequality.args[1] - inequality.args[0])

    def stated(self, r: Relation) -> Term | None:
        """Another relation in this step's terms, if it speaks only of the step's quantities."""
        try:
            left, right = map(self.reading.known, (r.left, r.right))
        except Unread:
            return None
        sign, free = ORDERS.get(r.sign, "="), left.free | right.free
        if not free or not free <= self.low.free | self.high.free:
            return None
        low, high = (right, left) if ">" in sign else (left, right)
        return build.eq(low, high) if sign == "=" else low <= high if sign[1:] else low < high

    def proved(self) -> bool:
        """Most steps about vectors are mere algebra or Cauchy-Schwarz, and these are quickest."""
        proofs = (self._by_algebra, self._by_lengths) if self._vectors else ()
        return any(derive(replace(self._claim, proof=proof)).proves for proof in (*proofs, None))

    def _by_algebra(self, p: Proof) -> list[Fact]:
        return [p.show(goal) for goal in (self._claim.conclusion, *self._claim.also)]

    def _by_lengths(self, p: Proof) -> list[Fact]:
        """Take norms and inner products as numbers, of which Cauchy-Schwarz is all we know."""
        pairs = [t.args for t in subterms(self.low, self.high) if t.op == "dot"]
        facts = [p.square(v) for v in dict.fromkeys(v for pair in pairs for v in pair)]
        for u, v in (pair for pair in pairs if pair[0] is not pair[1]):
            bound, inner = build.norm(u) * build.norm(v), build.dot(u, v)
            facts += [inner_at_most(p, u, v), p.show(-inner <= bound, inner_at_most(p, -u, v))]
        return [p.scalar(goal, *facts) for goal in (self._claim.conclusion, *self._claim.also)]

    @cached_property
    def _claim(self) -> Claim:
        return _claim(self.low, self.sign, self.high, self.conditions)

    def refuted_by_search(self) -> bool:
        found = attack(self._claim, 0, _SEARCH)
        return bool(judge(Argument(self._claim, None, {}), found.witnesses).counterexample)

    def _simple_points(self, knobs: Sequence[Term]) -> Iterator[dict[Term, Fraction]]:
        """Whole numbers come first."""
        random = np.random.default_rng(0)
        for k in range(SIMPLE_POINTS if knobs else 1):
            values = [
                _SIMPLE[j] for j in random.integers(min(2 + k // 2, len(_SIMPLE)), size=len(knobs))
            ]
            signs = [
                1 if x in self.nonnegative or k < 4 else int(random.choice([-1, 1])) for x in knobs
            ]
            yield {x: value * sign for x, value, sign in zip(knobs, values, signs)}

    def _failing_points(self, knobs: Sequence[Term]) -> Iterator[dict[Term, Fraction]]:
        """Random points where floats say that the step fails, rounded to one digit and then two."""
        gap = np.broadcast_to(np.ravel(self._floats(self.high - self.low).mid), POINTS)
        failing = np.flatnonzero(np.abs(gap) > 0 if self.sign == "=" else gap < 0)[:SIMPLE_POINTS]
        values = {x: np.ravel(self._floats(x).mid) for x in knobs}
        for digits, k in product((1, 2), failing):
            yield {x: Fraction(f"{values[x][k]:.{digits}g}") for x in knobs}

    def false_at(self) -> dict[str, str] | None:
        """A simple point where the kernel certifies that the step fails."""
        instance = Instance("simple", definitions=self._vectors)
        unknowns = (x for q in self.quantities for x in _coordinates(q.variable))
        knobs = [instance.integer(x) if x.sort == "int" else instance.real(x) for x in unknowns]
        for point in chain(self._simple_points(knobs), self._failing_points(knobs)):
            if any(x.sort == "int" and value.denominator > 1 for x, value in point.items()):
                continue
            found = witness.read(self._claim, witness.Witness(instance, point))
            if found and found.broken is not None:
                typed = {
                    q: ", ".join(str(point[x]) for x in _coordinates(q.variable))
                    for q in self.quantities
                }
                return {q.label: f"({v})" if q.kind == "vector" else v for q, v in typed.items()}
        return None
