"""The Gram model of a claim: all that its hypotheses say of the finitely many points that occur."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain

from verify.kernel.algebra import normal
from verify.kernel.checker import gap
from verify.kernel.ring import Ratio
from verify.prove.context import Stuck
from verify.prove.gram.classes import Classes, Family
from verify.prove.gram.given import Given, Said
from verify.prove.gram.noise import Noise, bodies_in, without_chance
from verify.prove.gram.nonlinear import bounds_on, has_norm, squared
from verify.prove.gram.shapes import UNITY, Shape
from verify.prove.gram.span import Sample, Span
from verify.terms.build import eq, lam
from verify.terms.chance import Omega, outcome
from verify.terms.declared import minimum_in
from verify.terms.sorts import BINDERS
from verify.terms.steps import Step, step_in
from verify.terms.term import Like, Term, substitute, term

MOST_STEPS, MOST_INEQUALITIES = 200, 60_000


@dataclass(frozen=True, eq=False)
class Inequality:
    """Its gap is `shape` at these vectors and values, which are places in the model's lists."""

    shape: Shape
    vectors: tuple[int, ...]
    values: tuple[int, ...]
    said: Callable[[], Said]
    is_equation: bool = False
    is_near: bool = True  # it is between neighbouring iterates, or has a point that is no iterate


@cache
def indices_in(t: Term) -> frozenset[int]:
    """Those at which `t` reads sequences."""
    is_term = t.op == "apply" and t.args[2:] in ((), (outcome,))
    if is_term and t.args[1].op == "num" and t.args[1].sort == "int":
        return frozenset([int(t.args[1].data)])
    return frozenset().union(*map(indices_in, t.args))


def calls_in(*terms: Term, seen: set[Term] | None = None) -> Iterator[Term]:
    """Each once, inner ones first, but none under a binder."""
    seen = set() if seen is None else seen
    for t in terms:
        if t not in seen and t.op not in (*BINDERS, "lam"):
            seen.add(t)
            yield from calls_in(*t.args[: 1 if t.op == "named" else None], seen=seen)
            yield from [t] * (t.op == "apply")


@cache
def _step_of(point: Term) -> int | None:
    """An average of many iterates counts as no iterate."""
    return max(found) if 0 < len(found := indices_in(point)) < 4 else None


def _are_near(points: Iterable[Term]) -> bool:
    steps = [k for k in map(_step_of, points) if k is not None]
    return not steps or max(steps) - min(steps) <= 1


class Model:
    """`numbers` are the terms to be bounded, and `facts` are known beside the hypotheses.

    An endless condition is taken as far as the terms ask. `sample` has values for the parameters
    that are to stay in coefficients. It only guides choices, such as which points coincide: every
    inequality holds for all values.
    """

    def __init__(
        self,
        given: Given,
        numbers: Sequence[Term],
        facts: Sequence[Said] = (),
        sample: Sample | None = None,
    ) -> None:
        self.given, self.fixed = given, list[tuple[Term, Term]]()
        self.sample = sample or Sample()
        self.span = Span(given, self.sample)
        self.vectors: dict[Term, int] = {}
        self.values: dict[Term, int] = {}
        self.inequalities: list[Inequality] = []
        self.calls: dict[Term, dict[Term, None]] = defaultdict(dict)  # by symbol, as written
        self.stated: list[Term] = []  # the hypotheses, taken apart
        self._seen: set[Term] = set()
        self._merged: set[tuple[Term, Term]] = set()
        self._unsquared: list[Said] = []
        self.classes = Classes(given, self.span, self.calls, self.take)
        self.noise = Noise(given, self.sample) if Omega in given.claim.symbols else None
        said = [part for s in (*given.said, *facts) for part in given.parts(s)]
        self.note(*numbers, *(s.says for s in said))
        said = self._numbers_fixed([*said, *self._cases(said)])
        if self.noise:
            said, numbers = self.noise.at_one_outcome(said, numbers)
            self.calls.clear()
            self._seen.clear()
            self.note(*numbers, *(s.says for s in said))
        self.stated = [s.says for s in said]
        for s in said:
            self.take(s)
        self.goals = [self._single(t, lambda: said[0]) for t in numbers]
        self._close()
        for family in self.classes.universal(any(map(has_norm, numbers))):
            self._add(family)
        self._close()
        for family in self.classes.between_points():
            self._add(family)
        count = len(self.inequalities)
        self._bound_values(numbers)
        self.bounding = self.inequalities[count:]  # those that are about norms, minima and the like
        for bet in self.noise.bets(self._free_atoms()) if self.noise else ():
            self.take(bet)
        for call in calls_in(*list(self.values)):
            if call.sort == "real" and not self.sample.knows(call):
                self.value(call)
        self._identify()

    def resampled(self, values: Mapping[Term, Like]) -> Sample:
        found = Sample()
        for name, value in (*values.items(), *self.fixed):
            found.add(name, term(value))
        return found

    # What the hypotheses say

    def note(self, *terms: Term) -> None:
        inside = [body for t in terms for body in bodies_in(t)] if self.noise else []
        inside += [least.tilt for t in terms if t.op == "and" and (least := minimum_in(t))]
        for call in calls_in(*terms, *inside, seen=self._seen):
            self.calls[call.args[0]][call] = None

    def _last_needed(self, step: Step) -> int:
        reads = step.reads if step.head is None else {step.head: step.ahead}
        ahead = max(reads.values(), default=0)
        calls = (c for t, d in reads.items() if d == ahead for c in self.calls[t.args[0]])
        least = step.first - (step.head is not None)
        return max([least, *(j - ahead for c in calls for j in indices_in(c))])

    def _cases(self, said: Sequence[Said]) -> list[Said]:
        """Of the conditions that hold at many indices."""
        given, found = self.given, list[Said]()

        def add(rule: Said, k: Like) -> None:
            found.extend(parts := list(given.parts(given.written(given.at(rule, k)))))
            self.note(*(part.says for part in parts))

        steps = {s: step for s in said if (step := step_in(without_chance(s.says)))}
        reached, before = {s: step.first for s, step in steps.items()}, -1
        while before < len(found):
            before = len(found)
            for s, step in steps.items():
                if (last := self._last_needed(step)) - step.first > MOST_STEPS:
                    raise Stuck(f"a Gram model takes at most {MOST_STEPS} steps")
                for k in range(reached[s], last + 1):
                    add(s, k)
                reached[s] = max(reached[s], last + 1)
        return found

    def _numbers_fixed(self, said: list[Said]) -> list[Said]:
        """Takes in the equations that give numbers their values, such as step sizes."""
        waiting = [s for s in said if s.says.op == "eq" and s.says.args[0].op == "apply"]
        waiting = [s for s in waiting if s.says.args[0].sort == "real"]
        waiting.sort(key=lambda s: max(indices_in(s.says.args[0]), default=0))
        for _ in range(3):
            for s in waiting:
                if not self.sample.knows(s.says.args[0]) and self.sample.knows(s.says.args[1]):
                    self.fixed.append((s.says.args[0], s.says.args[1]))
                    self.sample.add(*s.says.args)
                    self.given.fix_number(s)
        return said

    def take(self, said: Said) -> None:
        """What a Gram matrix cannot express is left out, which can only weaken the model."""
        says = said.says
        self.note(says)
        with suppress(Stuck):
            if self.classes.takes(said) or says.op not in ("le", "lt", "eq"):
                return
            if says.args[0].sort == "vector":
                self.span.define(said)
            elif square := squared(self.given, said):
                self._unsquared.append(said)
                self._include(square)
            elif says.args[0].sort != "matrix":
                self._include(said)

    def _close(self) -> None:
        """Takes in what proximal points, projections and resolvents are."""
        while self.classes.explain_calls():
            pass
        self._identify()

    def _identify(self) -> None:
        """A function has one value at one point, however that point is written."""
        before = -1
        while before < len(self.span.definitions):
            before = len(self.span.definitions)
            for calls in [*map(list, self.calls.values())]:
                first: dict[tuple[object, ...], Term] = {}
                for call in calls:
                    if call.sort in ("real", "vector") and call.args[-1].sort == "vector":
                        with suppress(Stuck):
                            key = (*map(normal, call.args[1:-1]), self.span.mark(call.args[-1]))
                            self._merge(call, first.setdefault(key, call))

    def _merge(self, call: Term, other: Term) -> None:
        if normal(call) is normal(other) or (call, other) in self._merged:
            return
        self._merged.add((call, other))
        if points := self.span.equal(call.args[-1], other.args[-1]):
            hole = self.given.new("point", "vector")
            context = lam(hole, call.args[0](*call.args[1:-1], hole))
            says = eq(call, context(other.args[-1]))
            prove = lambda: self.given.step("congruence", context, by=[points.fact])  # noqa: E731
            self.take(Said(says, prove, "the two points are equal"))

    def _bound_values(self, numbers: Sequence[Term]) -> None:
        terms = [*numbers, *self.stated]
        for said in bounds_on(self.given, self.values, terms, self._unsquared):
            with suppress(Stuck):
                self._include(said)

    # Inequalities

    def _free_atoms(self) -> list[Term]:
        forms = [*map(self.span.linear, self.vectors)]
        forms += [d.value for d in self.span.definitions.values()]
        return [a for a in dict.fromkeys(chain(*forms)) if a not in self.span.definitions]

    def vector(self, v: Term) -> int:
        if v not in self.vectors:
            self.span.linear(v)
            self.note(v)
        return self.vectors.setdefault(v, len(self.vectors))

    def value(self, t: Term) -> int:
        self.note(t)
        return self.values.setdefault(normal(t), len(self.values))

    def _single(self, number: Term, said: Callable[[], Said], equal: bool = False) -> Inequality:
        try:
            shape = Shape.of(number, self.sample.knows)
        except Stuck:  # as it divides by an unknown, it can only be a value of its own
            shape = Shape([], {}, {number: UNITY}, Ratio.number(0), [])
        places = tuple(map(self.vector, shape.vectors)), tuple(map(self.value, shape.values))
        return Inequality(shape, *places, said, equal)

    def _include(self, said: Said) -> None:
        found = self._single(gap(said.says), lambda: said, said.says.op == "eq")
        if found.shape.products or found.shape.values:
            self.inequalities.append(found)

    def _add(self, family: Family) -> None:
        """The shape is found once. Each member only names its vectors and values."""
        with suppress(Stuck):
            shape = Shape.of(gap(family.template), self.sample.knows)
            if len(self.inequalities) + len(family.members) > MOST_INEQUALITIES:
                return
            if any(t.op != "apply" for t in shape.values):  # such as a norm
                for member in family.members:
                    self.take(family.said(member))
                return
            atoms = [*shape.vectors, *shape.values]
            own = [[k for k, x in enumerate(family.variables) if x in t.free] for t in atoms]

            @cache
            def place(n: int, *terms: Term) -> int:
                t = substitute(atoms[n], {family.variables[k]: u for k, u in zip(own[n], terms)})
                return self.vector(t) if t.sort == "vector" else self.value(t)

            said, equal, cut = cache(family.said), family.template.op == "eq", len(shape.vectors)
            for member in family.members:
                places = tuple([place(n, *[member[k] for k in ks]) for n, ks in enumerate(own)])
                parts = places[:cut], places[cut:], partial(said, member)
                self.inequalities.append(Inequality(shape, *parts, equal, _are_near(member)))
