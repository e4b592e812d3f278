"""Solves a claim's program at several horizons and values of its parameters, and makes a witness of
the worst case."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain, islice

import numpy as np

from verify.kernel.algebra import normal
from verify.kernel.certificate import granted
from verify.kernel.rejection import Rejected
from verify.kernel.witness import Reading, Witness, read
from verify.numeric.arrays import TooLarge
from verify.options import Effort
from verify.prove.gram.fixed import Comparison, adverse_piece
from verify.prove.gram.given import Given, Said
from verify.prove.gram.worst import Configuration, Solution
from verify.prove.proof import Proof
from verify.search.gram.affine import Formulas, affine_map, with_formula, within_one_disc
from verify.search.gram.configurations import CLOSE, is_attained, rounded, worst_cases
from verify.search.gram.nonlinear import Nonlinear, derived
from verify.search.gram.parameters import Parameters, Values, lipschitz_classes, narrowed
from verify.search.gram.polish import System, scattered
from verify.search.gram.table import tabulated
from verify.search.gram.trees import Binary, trees
from verify.terms.build import eq
from verify.terms.claim import Claim, fixing
from verify.terms.signs import plainly_nonnegative
from verify.terms.term import Term, term
from verify.terms.unrolling import unrolled

NOISE = 2e-11  # an excess below this may be the solver's error
HORIZONS = (1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64)
ALWAYS = 4  # the horizon up to which the search goes on, though the ratio falls
SAMPLES, FOLLOWED = 12, 2  # values of the parameters at the first horizons, and at the later ones
MOST_ON_TREE = 400  # inequalities, beyond which a tree has fewer forks
TABULATED, MOST_TABULATED = 10, 600  # horizons in a table, and inequalities at one of them
MOST_FAILURES = 4  # of models that look false and give no counterexample
CERTIFIED = 3  # configurations of one solution that are put to the kernel
_system = lru_cache(maxsize=4)(System)


def given_by(claim: Claim) -> Given:
    """With a proof of its own, which cites no other claim."""
    return Given(claim, Proof(claim.hypotheses, granted(claim), lambda other: NotImplemented))


def comparisons(given: Given, part: Term) -> Iterator[Comparison]:
    """One for each piece of a maximum on the lesser side."""
    goal = unrolled(part, given.values)
    if (piece := adverse_piece(goal)) is None:
        yield Comparison(given, goal)
        return
    for value in piece.args if piece.op != "abs" else (piece.args[0], -piece.args[0]):
        case = Said.of(given.p.step("assume", eq(piece, normal(value))), "in this case")
        yield Comparison(given, goal, [case])


@dataclass(frozen=True)
class Trial:
    """One inequality of a claim, with all its parameters fixed."""

    claim: Claim
    sides: Comparison
    values: Values = field(default_factory=dict)
    tree: Binary | None = None  # on which `sides` has written out a random claim
    is_narrowed: bool = False  # whether `sides` has narrower classes, for the sake of a table

    @cached_property
    def solution(self) -> Solution | None:
        """A ratio says nothing of where the bound is negative, so there the difference is tried."""
        found = self.sides.by_ratio(lambda near: is_attained(self._system(near), near))
        is_signed = self.sides.sampled.is_nonnegative(self.sides.model.goals[1])
        if found and (
            found.value > 1 + NOISE or is_signed or plainly_nonnegative(self.sides.bound)
        ):
            return found
        other = self.sides.by_difference()
        return found if other and found and other.value < 1e-7 else other

    def _system(self, found: Solution) -> System:
        return _system(self.sides.sampled, found.reduced.left, found.reduced.bound)

    @property
    def excess(self) -> float:
        """Positive if the model has a counterexample, and infinite if it has no bound at all."""
        if (found := self.solution) is None:
            return np.inf
        return found.value - (found.reduced.bound is not None)

    @property
    def is_false(self) -> bool:
        error = self.solution.iterates[-1].error if self.solution else 0
        return bool(self.excess > max(NOISE, 10 * error) - 2 * NOISE * self.claim.strict)

    def on_trees(self) -> Iterator["Trial"]:
        """The model of a random claim only bounds its worst case: it describes no instance."""
        done = set[int]()
        for tree in (tree for tree in trees(self.sides.given) if tree.settled not in done):
            with suppress(Rejected, ArithmeticError, ValueError):
                claim = tree.claim(self.sides.given)
                cases = list(comparisons(given_by(claim), claim.conclusion))
                if len(cases[0].sampled.rows) <= MOST_ON_TREE:
                    done.add(tree.settled)
                    yield max((Trial(self.claim, c, self.values, tree) for c in cases), key=_excess)

    def _from_random_starts(self) -> Iterator[Configuration]:
        """Counterexamples, if the model allows any, and then a mere instance."""
        sampled = self.sides.sampled
        system = (Nonlinear if derived(sampled) else System)(
            sampled, self.sides.model.goals[2], None
        )
        starts = scattered(system, (1, 1, 1, 2, 2, 2, 3, 5), 0)
        aims = [(start, aim) for start in starts for aim in ((1, 1e-2), (1e-3, 1e-6))]
        for start, (target, margin) in aims * self.is_false + [
            (s, (-1e9, 1e-3)) for s in starts[2:4]
        ]:
            at = system.polished(start, target, margin)
            yield from filter(None, [at and rounded(system, at, min(target / 2, 2 * target))])

    def _read(self, at: Configuration, formulas: Formulas) -> Reading | None:
        values = self.sides.given.values
        said = [unrolled(p, values) for p in (self.claim.conclusion, *self.claim.also)]
        witness = tabulated(self.sides.sampled, at, [*map(self.tree or term, said)], formulas)
        if self.tree:
            witness.instance.definitions |= self.tree.definitions
            witness.instance.say(self.tree.words)
        return read(self.claim, witness)

    def _with_formulas(self) -> list[Reading]:
        sampled, found = self.sides.sampled, self.solution
        at = found.configuration(found.iterates[-1], 1e-7) if found else None
        at = at or scattered(System(sampled, self.sides.model.goals[2], None), [1], 0)[0]
        readings = filter(None, (self._read(*pair) for pair in with_formula(sampled, at)))
        return sorted(readings, key=_by_ratio)

    def _in_narrower(self, hypotheses: dict[str, Term], loss: float) -> Iterator[Reading]:
        claim = self.sides.given.claim
        given = given_by(replace(claim, given={**claim.given, **hypotheses}))
        cases = (
            replace(self, sides=c, is_narrowed=True) for c in comparisons(given, claim.conclusion)
        )
        found = max(cases, key=_excess)
        return found.readings(min(loss, max(found.excess / 4, CLOSE)))

    def readings(self, loss: float = CLOSE, exact: bool = False) -> Iterator[Reading]:
        """Of the witnesses that the kernel admits, the likeliest to be worst first."""
        if self.sides.model.noise:
            yield from chain.from_iterable(t.readings(loss, exact) for t in self.on_trees())
            return
        sampled, found = self.sides.sampled, self.solution
        with suppress(Rejected, ArithmeticError, TooLarge, np.linalg.LinAlgError):
            if narrower := lipschitz_classes(self.sides.given.claim):
                yield from self._in_narrower(narrower, loss)
                return
            if narrower := within_one_disc(sampled):
                readings = [
                    *self._with_formulas()[:1],
                    *islice(self._in_narrower(narrower, loss), 1),
                ]
                yield from sorted(readings, key=_by_ratio)
                return
            if (affine := affine_map(sampled)) and not self.is_narrowed:
                yield from self._with_formulas()[:1]
            if affine and affine[0] is not affine[1]:  # no table is known to be of a quadratic
                return
            solved: Iterator[Configuration] = iter(())
            if found is not None:
                solved = worst_cases(self._system(found), found, loss, exact)
            ways = [islice(way, CERTIFIED) for way in (solved, self._from_random_starts())]
            for at in chain(*(ways[::-1] if found and found.is_at_infinity else ways)):
                if reading := self._read(at, {}):
                    yield reading
                elif self.tree:  # it is the tree that is at fault, as a rule
                    return

    def counterexample(self) -> Witness | None:
        if self.sides.model.noise:
            found_on = (t.counterexample() for t in self.on_trees()) if self.is_false else ()
            return next(filter(None, found_on), None)
        excess = max(self.excess, 0)
        loss = min(excess / (1 + excess) / 2, 0.25) if excess < np.inf else 0.25
        by_difference = self.solution is not None and self.solution.reduced.bound is None
        found = self.readings(0.25 if by_difference else max(loss, 1e-12)) if self.is_false else ()
        return next((r.witness for r in found if r.broken is not None), None)


def _by_ratio(reading: Reading) -> tuple[bool, Fraction]:
    return reading.broken is None, -(reading.ratio or Fraction(0))


def _excess(found: Trial) -> float:
    return found.excess


def trial(claim: Claim, values: Values, part: Term) -> Trial | None:
    """The case with the greatest excess. None if the claim has no Gram model."""
    with suppress(Rejected, ArithmeticError):
        cases = comparisons(given_by(fixing(narrowed(claim), values)), part)
        return max((Trial(claim, sides, values) for sides in cases), key=_excess)
    return None


@dataclass
class Outcome:
    counterexample: Witness | None = None
    worst: Witness | None = None
    trials: list[Trial] = field(default_factory=list)
    is_settled: bool = False  # whether no other search could find more


class _Search:
    def __init__(self, claim: Claim, part: Term, found: Outcome, refuting: bool = True) -> None:
        self.claim, self.part, self.found, self.refuting = claim, part, found, refuting
        self.parameters = Parameters(narrowed(claim), given_by(claim).values)
        self.failures = 0

    def at(self, n: int, ranks: tuple[int, ...]) -> Trial | None:
        horizons = self.parameters.at(n)
        values = None if horizons is None else self.parameters.with_ranks(horizons, ranks)
        if values is None or not (found := trial(self.claim, values, self.part)):
            return None
        self.found.trials.append(found)
        return found

    def refutes(self, found: Trial | None) -> bool:
        """A model that is looser than the claim may look false everywhere, so few such are
        tried."""
        if not (self.refuting and found and found.is_false) or self.failures >= MOST_FAILURES:
            return False
        witness = found.counterexample()
        self.failures += (witness is None) * (2 if derived(found.sides.sampled) else 1)
        self.found.counterexample = witness or self.found.counterexample
        return witness is not None

    def run(self, samples: int, longest: int) -> None:
        allowed = (n for n in range(200) if self.parameters.at(n) is not None)
        if (least := next(allowed, None)) is None:
            return
        horizons = [least]
        if self.parameters.horizons:
            horizons += [
                n + max(least - 1, 0)
                for n in HORIZONS
                if least < n + max(least - 1, 0) and n <= longest
            ]
        history: dict[tuple[int, ...], list[float]] = {}
        followed = list(islice(self.parameters.ranks(self.parameters.at(least) or {}), samples))
        for k, n in enumerate(horizons):
            for ranks in followed:
                if self.refutes(found := self.at(n, ranks)):
                    earlier = range(horizons[k - 1] + 1, n) if k else ()
                    any(self.refutes(self.at(m, ranks)) for m in earlier)
                    return
                if found and found.solution:
                    history.setdefault(ranks, []).append(found.excess)
            if k and self.failures < MOST_FAILURES:
                followed = sorted(
                    set(followed) & history.keys(), key=lambda r: (-round(history[r][-1], 7), r)
                )
                followed = followed[: FOLLOWED if n < ALWAYS else 1]
                followed = [r for r in followed if n < least + ALWAYS - 1 or _may_cross(history[r])]
            elif k:
                return


def _may_cross(excesses: list[float]) -> bool:
    """Whether it rises, and fast enough to pass 0. The horizons grow by a constant factor."""
    if len(excesses) < 3 or (rise := excesses[-1] - excesses[-2]) < 1e-7:
        return False
    return excesses[-1] + 6 * rise > 0 or rise > excesses[-2] - excesses[-3]


def _worst_first(trials: list[Trial]) -> list[Trial]:
    return sorted(trials, key=lambda t: -round(t.excess, 8))


def worst_trials(claim: Claim, effort: Effort) -> list[Trial]:
    """Of the conclusion, whether or not it is false."""
    search = _Search(claim, claim.conclusion, Outcome(), refuting=False)
    search.run(SAMPLES, _longest(effort) // 4)
    return _worst_first(search.found.trials)


def by_horizon(claim: Claim, effort: Effort) -> Iterator[Trial]:
    """At each of the first values of the claim's one free horizon, with the other parameters as
    they are worst at the second. It stops where the model grows slow."""
    search = _Search(claim, claim.conclusion, Outcome(), refuting=False)
    allowed = (n for n in range(200) if search.parameters.at(n) is not None)
    horizons = list(islice(allowed, min(TABULATED, _longest(effort) // 2)))
    if len(search.parameters.horizons) != 1 or len(horizons) < 2 or claim.also:
        return
    every = islice(search.parameters.ranks(search.parameters.at(horizons[1]) or {}), SAMPLES)
    tried = {ranks: t for ranks in every if (t := search.at(horizons[1], ranks)) and t.solution}
    for ranks in sorted(tried, key=lambda ranks: -round(tried[ranks].excess, 7))[:1]:
        for found in filter(None, (search.at(n, ranks) for n in horizons)):
            if len(found.sides.sampled.rows) > MOST_TABULATED // (
                5 if found.sides.model.noise else 1
            ):
                return
            yield found


def without_a_hypothesis(claim: Claim, samples: int) -> Witness | None:
    """A short search, for a claim that is likely to be false by far."""
    search = _Search(claim, claim.conclusion, Outcome())
    search.failures = MOST_FAILURES - 2
    search.run(samples, ALWAYS)
    return search.found.counterexample


def _longest(effort: Effort) -> int:
    return effort.generations * 4 // 3


def attack(claim: Claim, effort: Effort) -> Outcome:
    found, main = Outcome(), list[Trial]()
    for part in (p for p in (claim.conclusion, *claim.also) if p.op in ("le", "lt")):
        _Search(claim, part, found).run(SAMPLES, _longest(effort))
        if found.counterexample:
            return Outcome(found.counterexample, found.counterexample, found.trials, True)
        main = main or _worst_first(found.trials)
    best = next(chain.from_iterable(t.readings() for t in main[:2] + main[2:][-1:]), None)
    is_settled = best is not None and not any(t.is_false for t in found.trials)
    return Outcome(None, best.witness if best else None, found.trials, is_settled)
