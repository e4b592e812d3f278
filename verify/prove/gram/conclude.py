"""From multipliers for a model's inequalities to a fact: what they leave over is a sum of
squares."""

from collections.abc import Callable, Iterator, Mapping

from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.ring import Ratio
from verify.prove.context import Stuck
from verify.prove.gram.model import Inequality, Model
from verify.prove.gram.noise import InMean
from verify.prove.gram.shapes import UNITY, Linear, Shape, collected, written
from verify.terms.build import ONE, dot, total
from verify.terms.term import Term

Products = dict[tuple[Term, Term], Ratio]
Weighted = list[tuple[Term, Fact]]
Shifts = Mapping[Term, Linear]


def substituted(products: Products, values: Mapping[Term, Linear]) -> Products:
    def pairs() -> Iterator[tuple[tuple[Term, Term], Ratio]]:
        for (a, b), c in products.items():
            for u, d in values.get(a, {a: UNITY}).items():
                for v, e in values.get(b, {b: UNITY}).items():
                    yield (u, v) if u.key <= v.key else (v, u), c * d * e

    return collected(pairs())


def _in_balls(model: Model, products: Products, shifts: Shifts) -> Weighted:
    """By the kernel's test of a matrix, in which each atom is measured from its shift. A direction
    that nothing bounds then has a row of exact zeros, which balls could not show otherwise."""
    span, given = model.span, model.given
    names = {a: a - written(shift) for a, shift in shifts.items()}
    values = {a: {names[a]: UNITY, **shift} for a, shift in shifts.items()}
    if not (moved := substituted(products, values)):
        return []
    equations = []
    for atom in span.ordered():
        definition = span.definitions[atom]
        parts = [(o, c.scaled(-1)) for o, c in shifts.get(atom, {}).items()]
        for a, c in definition.value.items():
            parts += [(u, c * d) for u, d in values.get(a, {a: UNITY}).items()]
        value = written(collected(parts)) if collected(parts) else 0 * atom
        equations.append(span.equation(names.get(atom, atom), value, definition.sum_of))
    form = total(c.term() * dot(*pair) for pair, c in moved.items())
    terms = [form, *(said.says for said in equations)]
    given.prepare(terms + [s.says for d in span.definitions.values() for _, s in d.sum_of])
    facts = [*given.number_facts(*terms), *(said.fact for said in equations)]
    return [(ONE, given.p.line("a sum of squares", given.step("squares", form, by=facts)))]


def concluded(
    model: Model,
    goal: Term,
    multipliers: Mapping[Inequality, Term],
    rest: Callable[[Ratio], Weighted],
) -> Fact:
    """`rest` gives the further facts that make up what the multipliers leave. The fact may rest on
    chosen symbols, so end with `Proof.without_choices`."""
    if model.noise is None:
        return _added_up(model, goal, multipliers, rest)
    sure = {row: c for row, c in multipliers.items() if not isinstance(row.said(), InMean)}
    others = [(c, said) for row, c in multipliers.items() if isinstance(said := row.said(), InMean)]
    return model.noise.in_mean(goal, others, lambda goal: _added_up(model, goal, sure, rest))


def _added_up(
    model: Model,
    goal: Term,
    multipliers: Mapping[Inequality, Term],
    rest: Callable[[Ratio], Weighted],
) -> Fact:
    given = model.given
    given.prepare([row.said().says for row in multipliers])
    used = [(c, given.p.line(row.said().why, row.said().fact)) for row, c in multipliers.items()]
    used += rest(ratio(total([gap(goal), *(-(c * gap(fact.says)) for c, fact in used)])))
    fact = given.step("combine", goal, *(c for c, _ in used), by=[fact for _, fact in used])
    return given.p.line("add up", fact)


def in_numbers(model: Model, shifts: Shifts, left: Ratio) -> Weighted:
    """For what is left where all coefficients are numbers. `shifts` is from `Reduced.shifts`."""
    rest = Shape.of(left, model.sample.knows)
    if rest.values:
        raise Stuck("the multipliers do not cancel", next(iter(rest.values)))
    found = _in_balls(model, products_of(rest), shifts)
    if rest.constant.constant is None:
        found.append((ONE, model.given.prove(rest.constant.term() >= 0)))
    return found


def products_of(shape: Shape) -> Products:
    return {(shape.vectors[i], shape.vectors[j]): c for (i, j), c in shape.products.items()}
