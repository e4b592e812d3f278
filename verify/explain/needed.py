"""Which hypotheses a claim needs: each is dropped in turn, and the claim attacked without it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from math import inf
from operator import itemgetter

import numpy as np

from verify.errors import BadInput, Fault, Unanswered
from verify.kernel.argument import Argument
from verify.kernel.verdict import Judgement
from verify.kernel.witness import Witness
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.instance import Instance, Point
from verify.options import EFFORTS, Options
from verify.results.needed import Need, is_unused, refutes
from verify.search import generic
from verify.search.attack import attack
from verify.search.objective import OPPOSITE_SIGNS, Objective
from verify.search.population import FULL_SIZE, Population
from verify.search.seeds import random_stream
from verify.search.shrink import shrink, simpler_values
from verify.terms.abstraction import is_closed_form
from verify.terms.chance import Omega
from verify.terms.claim import Claim, Verdict
from verify.terms.declared import is_about_methods

SHAPES = 2  # of each family, the simplest, for a hypothesis that the text states
BUDGET = 18_000  # operations on a batch of floats, for all the stated hypotheses of a claim
GENERATIONS, OVERHEAD = 12, 4  # batches on one shape: of evolution, and before it
PLAIN, BATCH = 12, 600  # simple values for each knob, and points drawn from them
MOST_STEPS = {"quick": 1, "standard": 8, "deep": 200}  # of a method whose hypotheses are dropped
SAMPLES = 6  # values of its parameters, where a condition on them is dropped
DRAWS = 200  # to see whether a family ever breaks a hypothesis that it does not build in


def _can_break(claim: Claim, name: str, strict: Instance, loose: Instance, seed: int) -> bool:
    """Whether instances that are made without the hypothesis may fail to meet it."""
    if (strict.knobs, strict.definitions) != (loose.knobs, loose.definitions):
        return True
    tested = [p for p in claim.hypotheses[name].parts if p not in strict.built_in]
    rng = random_stream(seed, claim.id, name)
    columns = {x: knob.spread(rng.random(DRAWS)) for x, knob in loose.knobs.items()}
    ev = Evaluator(Floats, {x: Floats(c, 0 * c) for x, c in columns.items()}, loose.definitions)
    return not all(ev.truth(p).possible.all() for p in tested)


def _relaxed(
    claim: Claim, name: str, searched: Sequence[Instance], shapes: int | None, seed: int
) -> Iterator[Instance]:
    without = claim.without(name)
    if not claim.families:  # a generic instance builds in only what is given
        yield from islice(generic.instances(without), shapes and shapes + 1)
    for family in claim.families:
        for strict in [made for made in searched if made.family == family.name][:shapes]:
            loose = family.instance(without, strict.shape)
            if _can_break(claim, name, strict, loose, seed):
                yield loose


def still_met(claim: Claim, searched: Sequence[Instance], seed: int) -> list[str]:
    """The dropped hypotheses that the families build in all the same."""
    families, found = {family.name: family for family in claim.families}, []
    for name, h in claim.dropped.items():
        others = {other: kept for other, kept in claim.dropped.items() if other != name}
        whole = replace(claim, given={**claim.given, name: h}, dropped=others)
        pairs = ((families[made.family].instance(whole, made.shape), made) for made in searched)
        if (
            families
            and searched
            and not any(_can_break(whole, name, *pair, seed) for pair in pairs)
        ):
            found.append(name)
    return found


def _plain(objective: Objective, rng: np.random.Generator) -> Iterator[Point]:
    """One batch of floats at simple rationals. It finds most counterexamples, already short."""
    knobs = objective.instance.knobs
    grids = [simpler_values(knob, knob.anchors[0], inf)[:PLAIN] for knob in knobs.values()]
    if not grids or not all(grids):
        return
    picks = [(rng.random(BATCH) ** 1.5 * len(grid)).astype(int) for grid in grids]
    columns = {x: Floats.of(g).reshaped(itemgetter(k)) for x, g, k in zip(knobs, grids, picks)}
    scores = objective.scores(columns, BATCH)
    # Floats cannot tell a tie, which breaks a strict inequality, from a near miss.
    ties = np.isin(scores, (-OPPOSITE_SIGNS, OPPOSITE_SIGNS)) | (np.abs(scores) < 1e-9)
    suspects = np.flatnonzero((scores > 0) | (ties & (objective.part.op == "lt")))
    for n in sorted(suspects, key=np.sum(picks, 0).__getitem__)[:3]:
        yield {x: grid[k[n]] for x, grid, k in zip(knobs, grids, picks)}


def _evolved(population: Population, generations: int) -> Iterator[Point]:
    """A short evolution, which stops at the first point that floats say is a counterexample."""
    population.scatter(2)
    for _ in range(generations):
        if population.score <= 0:
            population.evolve(1)
    if population.score > 0:
        point, scores_at = population.point(), population.objective.scores_at
        yield shrink(point, population.knobs, lambda points: list(scores_at(points) > 0), 1)
        yield point


def _broken(objective: Objective, points: Iterator[Point]) -> Iterator[Witness]:
    """One exact look first, since a near miss would be read at every precision."""
    return (Witness(objective.instance, point) for point in points if objective.breaks([point])[0])


def _suspects(
    claim: Claim, objectives: Iterator[Objective], budget: int, seed: int
) -> Iterator[Witness]:
    """Likely counterexamples, the cheapest first, until the budget is spent."""
    rng = random_stream(seed, claim.id, *claim.dropped)
    for objective in objectives:
        yield from _broken(objective, _plain(objective, rng))
        population = Population(objective, rng, worst_cost=not claim.families)
        cost = population.cost.calls * FULL_SIZE // population.size
        generations = min(GENERATIONS, budget // cost - OVERHEAD)
        if generations > 0:
            yield from _broken(objective, _evolved(population, generations))
        budget -= cost * (max(generations, 0) + OVERHEAD)
        if budget < cost * OVERHEAD:
            return


def _attacked(claim: Claim, seed: int) -> Iterator[Witness]:
    yield from filter(None, [attack(claim, seed, EFFORTS["standard"]).counterexample])


def _of_a_method(claim: Claim, name: str, effort: str) -> Need:
    """By its semidefinite program, which takes as long again for each hypothesis."""
    from verify.search.gram.attack import without_a_hypothesis

    fixed = (p.args[1] for p in claim.assumptions if p.op == "eq" and p.args[0].sort == "int")
    if any(n.op == "num" and n.data > MOST_STEPS[effort] for n in fixed):
        return Need("open", f"past {MOST_STEPS[effort]} steps it is sought only with more effort")
    is_on_parameters = all(map(is_closed_form, claim.hypotheses[name].parts))
    if witness := without_a_hypothesis(claim.without(name), SAMPLES if is_on_parameters else 1):
        return Need("needed", "without it the claim is false", witness)
    return Need("open", "a short search without it found no counterexample")


def need(claim: Claim, name: str, searched: Sequence[Instance], options: Options) -> Need:
    # A tacit hypothesis is there because it is needed, so it has a budget of its own.
    tacit, without, seed = claim.hypotheses[name].tacit, claim.without(name), options.seed
    deep = options.effort == "deep"
    if is_about_methods(claim) and not searched and (deep or Omega not in claim.symbols):
        return _of_a_method(claim, name, options.effort)
    objectives = (
        Objective(part, instance, instance.constraints(without))
        for instance in _relaxed(claim, name, searched, None if tacit or deep else SHAPES, seed)
        for part in (claim.conclusion, *claim.also)
    )
    if (first := next(objectives, None)) is None:
        return Need("open", "no family has a form without it")
    budget = BUDGET if tacit else BUDGET // len(claim.droppable)
    suspects = _suspects(without, chain([first], objectives), budget, seed)
    for witness in chain(suspects, _attacked(without, seed) if deep else ()):
        if refutes(without, witness):
            return Need("needed", "without it the claim is false", witness)
    return Need("open", "a short search without it found no counterexample")


def needs(
    argument: Argument, judgement: Judgement, searched: Sequence[Instance], options: Options
) -> dict[str, Need]:
    """`searched` are the instances on which the whole claim was attacked."""
    if judgement.verdict is Verdict.REFUTED:
        raise Unanswered("the claim is false with all of its hypotheses")
    claim, found = argument.claim, {}
    for name in claim.droppable:
        if is_unused(argument, name):
            found[name] = Need("unused", "the proof does not use it")
            continue
        try:
            found[name] = need(claim, name, searched, options)
        except (BadInput, Fault) as error:
            found[name] = Need("open", f"the families do not work without it ({error})")
    return found
