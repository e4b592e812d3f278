"""Shows that the sequences of a table of values go on for ever, as their conditions do."""

from collections.abc import Iterable, Mapping
from graphlib import TopologicalSorter

from verify.kernel.algebra import normal
from verify.kernel.checker import gap
from verify.kernel.instances.decision import shown
from verify.kernel.rejection import require
from verify.numeric.evaluate import Evaluator
from verify.terms.abstraction import abstracted, is_closed_form
from verify.terms.build import TRUE, all_of, eq, implies
from verify.terms.defined import conditions
from verify.terms.forms import meant
from verify.terms.signs import plainly_nonnegative
from verify.terms.steps import Step, as_lipschitz, is_polynomial, step_in
from verify.terms.term import Term, replace


def _stays_defined(step: Step, last: int, made: Mapping[Term, Step]) -> bool:
    """Past the index `last`, given the steps of the sequences of numbers that it reads."""
    known = [step.index >= last + 1]
    for t, d in step.reads.items():
        by = made.get(t.args[0]) if t.sort == "real" else None
        if by and by.condition.op == "eq" and last + 1 + d - by.ahead >= by.first:
            known.append(eq(t, by.at(step.index + (d - by.ahead)).args[1]))
    needs = (c for t in step.sources for c in conditions(t))
    goals = (
        abstracted(c, *known) for c in needs if c.op != "le" or not plainly_nonnegative(gap(c))
    )
    return all(
        all(map(is_closed_form, [c, *given])) and shown(implies(all_of(*given), c)) is not None
        for c, *given in goals
    )


def _follows(step: Step, made: Mapping[Term, Step]) -> bool:
    """Whether an inequality is plainly true, with the values that equations give at its index."""
    heads = {t: by for t, d in step.reads.items() if (by := made.get(t.args[0])) and by.ahead == d}
    equal = {t: by for t, by in heads.items() if by.condition.op == "eq" and by.first <= step.first}
    p = replace(step.condition, {t: by.at(step.index).args[1] for t, by in equal.items()})
    defined = step.is_plain and _stays_defined(step, step.first - 1, made)
    return p.op == "le" and defined and plainly_nonnegative(normal(gap(p)))


def beginnings(ev: Evaluator, hypotheses: Iterable[Term]) -> dict[Term, Term]:
    """Of each endless condition, its cases within the table. Beyond it, a step picks each term from
    earlier ones, and any other sequence repeats its last term. Of a bound on the slopes that a
    method meets, the stronger property that the function is Lipschitz."""
    steps, found = {p: step for p in hypotheses if (step := step_in(p))}, {}
    made = {step.head.args[0]: step for step in steps.values() if step.head is not None}
    require(len(made) == sum(s.head is not None for s in steps.values()), "a term is picked twice")
    order: TopologicalSorter[Term] = TopologicalSorter()
    for p, step in steps.items():
        reads = [(t.args[0], d) for t, d in step.reads.items() if t.args[0] in made]
        explicit = [x for x in p.free if x in ev.definitions and " " in x.sort]
        if step.head is None and not explicit and _follows(step, made):
            last = step.first - 1
        elif reads and not explicit and (stronger := as_lipschitz(step, made)) is not None:
            require(step.is_plain and _stays_defined(step, step.first - 1, made), "it may stop")
            found[p] = stronger
            continue
        elif step.head is None:
            last = max([step.first, *ev.calls.indices(lambda a: a not in made)])
            require(step.is_stationary and not reads and not explicit, "it may fail later")
        else:
            a = step.head.args[0]
            listed = (j - step.ahead for j in ev.calls.indices({a}.__contains__))
            last = max([step.first - 1, *listed])
            order.add(a, *(other for other, d in reads if d == step.ahead))
            fixed = (t for t in meant(*step.sources) if t.op == "apply" and t not in step.reads)
            known = all(t in ev.definitions for t in fixed if t.args[0] in made)
            require(known and all(d <= step.ahead for _, d in reads), "it reads a later term")
            total = all(x is not a and is_polynomial(ev.definitions[x]) for x in explicit)
            require(total and step.is_plain and _stays_defined(step, last, made), "it may stop")
        found[p] = ev.calls.written(all_of(TRUE, *map(step.at, range(step.first, last + 1))))
    order.prepare()  # which refuses a circle
    return found
