"""Attacks each part of a claim, and returns the exact instances that are worth certifying."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, tee
from time import perf_counter

from verify.kernel.witness import LIGHT, Witness, admission
from verify.numeric.instance import Instance
from verify.options import Effort
from verify.search import generic
from verify.search.best_first import BestFirst
from verify.search.objective import INADMISSIBLE
from verify.search.population import Population
from verify.search.shape_by_shape import ShapeByShape, SimplePoints
from verify.search.strategy import Strategy
from verify.terms.claim import Claim
from verify.terms.declared import is_about_methods
from verify.terms.sequences import sequences_in
from verify.terms.term import Like, Term

FIRST_PASS_SHAPES = 3
RETRIES = 3
SIMPLEST = 2  # generic shapes that a retry searches again, for a witness that can be shown


@dataclass
class Attack:
    """What the search found. None of it is certified yet."""

    worst: Witness | None = None  # of the highest ratio
    counterexample: Witness | None = None  # shrunk to simple numbers
    informative: Witness | None = None  # where the bound is below the trivial one
    others: list[Witness] = field(default_factory=list)  # ordinary points, to try a proof's lines
    populations: list[Population] = field(default_factory=list)  # of the main inequality
    evaluations: int = 0
    seconds_to_witness: float | None = None
    is_complete: bool = False  # whether a wider search would find no more

    @property
    def witnesses(self) -> list[Witness]:
        found = filter(None, (self.counterexample, self.worst, self.informative))
        return list(dict.fromkeys(found))


def _strategy(claim: Claim) -> type[Strategy]:
    return BestFirst if claim.families else ShapeByShape


def attack(
    claim: Claim, seed: int, effort: Effort, ceiling: Fraction | None = None, proved: bool = False
) -> Attack:
    """`ceiling` is a proved bound on the ratio: it only says when to stop polishing. Of a `proved`
    claim only the main inequality is searched; its other parts are read on the instances found.

    Where the kernel cannot show that a witness meets the hypotheses, the search runs again without
    that shape. The witness is still handed on, so that the verdict can name it.
    """
    if not is_about_methods(claim):
        return _on_instances(claim, seed, effort, ceiling, proved)
    from verify.search.gram.attack import attack as by_gram_model

    solved = by_gram_model(claim, effort)
    found = Attack() if solved.is_settled else _on_instances(claim, seed, effort, ceiling, proved)
    found.evaluations += len(solved.trials)
    found.counterexample = solved.counterexample or found.counterexample
    found.others += filter(None, [found.worst and solved.worst])
    found.worst = found.worst or solved.worst
    # The model has short horizons. Only a function or a set keeps instances from going farther.
    found.is_complete = solved.is_settled and not set(claim.symbols) <= _plain_symbols(claim)
    return found


def _plain_symbols(claim: Claim) -> set[Term]:
    values = (x for x in claim.symbols if " " not in x.sort)
    return {*values, *sequences_in(claim.conclusion, *claim.assumptions)}


def widened(glanced: Attack, claim: Claim, seed: int, effort: Effort) -> Attack:
    """The search of every shape, after a glance that has settled nothing."""
    found = _on_instances(claim, seed, effort, None, False)
    found.evaluations += glanced.evaluations
    if glanced.worst and not found.counterexample:
        found.others.append(glanced.worst)
        found.worst = found.worst or glanced.worst
    return found


def _on_instances(
    claim: Claim, seed: int, effort: Effort, ceiling: Fraction | None, proved: bool
) -> Attack:
    every, again = tee(islice(generic.instances(claim), effort.shapes))
    found = first = _attack(claim, every, seed, effort, ceiling, proved)
    unshown: list[Witness] = []
    searched: set[Instance] = set()
    for _ in range(RETRIES):
        if not (new := [w for w in found.witnesses if not admission(claim, w)]):
            break
        unshown += new
        searched |= set() if claim.families else {p.instance for p in found.populations}
        again, every = tee(i for i in again if all(i is not w.instance.root for w in unshown))
        every = (i for k, i in enumerate(every) if k < SIMPLEST or i not in searched)
        found = _attack(claim, every, seed, effort, ceiling, proved)
        first.evaluations += found.evaluations
    others = [*found.others, *unshown]
    return replace(
        found, others=others, populations=first.populations, evaluations=first.evaluations
    )


def _attack(
    claim: Claim,
    among: Iterator[Instance],
    seed: int,
    effort: Effort,
    ceiling: Fraction | None,
    proved: bool,
) -> Attack:
    start, found = perf_counter(), Attack()
    first_pass = SimplePoints(claim, claim.conclusion, effort.lighter())
    every, simplest = tee(among)
    if claim.families and not proved:
        first_pass.run(islice(simplest, FIRST_PASS_SHAPES), seed)
    instances = list(every)
    parts = [claim.conclusion, *([] if proved else claim.also)]
    each = effort if claim.families else effort.shared(len(instances) * len(parts))
    is_single = len(instances) <= 1 and each == effort and not any(i.larger for i in instances)
    found.is_complete = is_single or effort.shapes is None
    for k, part in enumerate(parts):
        search = _strategy(claim)(claim, part, each, ceiling if k == 0 else None)
        search.run(instances, seed)
        found.evaluations += search.evaluations
        if k == 0:
            found.worst, found.populations = search.worst(), search.populations
            found.others += search.admissible[:1]
        if broken_at := first_pass.broken_at or search.broken_at:
            found.counterexample = search.counterexample() or first_pass.counterexample()
            found.seconds_to_witness = broken_at - start
            break
    if found.counterexample and not claim.families:  # the worst one is often too long to read
        found.worst, found.others = found.counterexample, []
        return found
    if claim.trivial is not None and found.counterexample is None:
        found.informative = _informative(claim, claim.trivial, instances, seed, each)
    if claim.trivial is not None and found.informative and not proved:
        # Where the bound is trivial the ratio may be 1, which draws the search away from a
        # counterexample. So it runs again, kept to where the bound is well below that.
        small = 2 * claim.bound <= claim.trivial
        away = replace(claim, given={**claim.given, str(small): small})
        search = _strategy(claim)(away, claim.conclusion, each)
        search.run(instances, seed, until_broken=True)
        found.evaluations += search.evaluations
        found.counterexample = search.counterexample()
    found.others += _ordinary_points(found.populations, effort.probes)
    if found.populations and not (found.witnesses or found.others):  # to name what is not met
        nearest = max(found.populations, key=lambda p: p.score)
        found.others.append(Witness(nearest.instance, nearest.point()))
    return found


def _informative(
    claim: Claim, trivial: Like, instances: list[Instance], seed: int, effort: Effort
) -> Witness | None:
    """A point where the bound says something is a counterexample to "the bound is trivial"."""
    search = _strategy(claim)(claim, claim.bound >= trivial, effort.lighter())
    search.run(instances, seed, until_broken=True)
    return search.first_counterexample()


def _ordinary_points(populations: list[Population], count: int) -> list[Witness]:
    """The point of median score on each of about `count` small instances."""
    small = [p for p in populations if p.cost.cells <= LIGHT and p.score > INADMISSIBLE]
    chosen = small[:: max(1, len(small) // count)]
    return [Witness(p.instance, p.point(len(p.scores) // 2)) for p in chosen]
