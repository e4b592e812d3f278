"""Attacks each part of a claim, and returns the exact instances that are worth certifying."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import islice, tee
from time import perf_counter

from verify.kernel.witness import LIGHT, Witness
from verify.options import Effort
from verify.search import generic
from verify.search.evolve import Population
from verify.search.hunt import Hunt
from verify.search.score import INADMISSIBLE
from verify.search.survey import Survey
from verify.terms.claim import Claim

GLANCED = 3  # shapes


@dataclass
class Attack:
    """`worst` has the highest ratio; `counterexample` is shrunk; `others` stand for other
    shapes."""

    worst: Witness | None = None
    counterexample: Witness | None = None
    informative: Witness | None = None  # where the bound is below the trivial one
    others: list[Witness] = field(default_factory=list)
    populations: list[Population] = field(default_factory=list)  # of the main inequality
    evaluations: int = 0
    seconds_to_witness: float | None = None

    @property
    def witnesses(self) -> list[Witness]:
        found = filter(None, (self.counterexample, self.worst, self.informative))
        return list({repr((id(w.instance), w.point)): w for w in found}.values())


def attack(
    claim: Claim, seed: int, effort: Effort, ceiling: Fraction | None = None, proved: bool = False
) -> Attack:
    """`ceiling` is a proved bound on the ratio: it only says when to stop polishing. Of a `proved`
    claim only the main inequality is searched; its other parts are read on the instances found."""
    start, found = perf_counter(), Attack()
    first = Survey(claim, claim.conclusion, None, effort.lighter())
    made, simplest = tee(generic.instances(claim))
    if claim.families and not proved:  # a sharp bound is often attained at simple rationals
        first.glance(islice(simplest, GLANCED), seed)
    instances = list(made)
    search = Hunt if claim.families else Survey
    for k, part in enumerate([claim.conclusion, *([] if proved else claim.also)]):
        hunt = search(claim, part, None if k else ceiling, effort)
        hunt.run(instances, seed)
        found.evaluations += hunt.evaluations
        if not k:
            found.worst, found.populations = hunt.worst(), hunt.populations
            found.others += hunt.admissible[:1]
        if found_at := first.found_at or hunt.found_at:
            found.counterexample = hunt.shrunk() or first.shrunk()
            found.seconds_to_witness = found_at - start
            break
    if found.counterexample and not claim.families:  # a far worse one is often unreadable
        found.worst, found.others = found.counterexample, []
        return found
    if claim.trivial is not None and found.counterexample is None:
        # To break "the bound is trivial" is to find where it says something.
        hunt = search(claim, claim.bound >= claim.trivial, None, effort.lighter())
        hunt.run(instances, seed, until_broken=True)
        found.informative = hunt.first_break()
    if claim.trivial is not None and found.informative and not proved:
        # A ratio of 1 at the trivial bound draws the search, so it looks again away from there.
        small = 2 * claim.bound <= claim.trivial
        away = replace(claim, given={**claim.given, str(small): small})
        hunt = search(away, claim.conclusion, None, effort)
        hunt.run(instances, seed, until_broken=True)
        found.evaluations += hunt.evaluations
        found.counterexample = hunt.shrunk()
    light = [p for p in found.populations if p.cells <= LIGHT and p.score > INADMISSIBLE]
    for population in light[:: max(1, len(light) // effort.probes)]:
        middling = population.point(len(population.scores) // 2)
        found.others.append(Witness(population.target.instance, middling))
    return found
