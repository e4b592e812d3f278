"""From multipliers for a model's inequalities to a fact: what they leave over is a sum of
squares."""

from collections.abc import Iterator, Mapping

from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.ring import Ratio
from verify.prove.context import Stuck
from verify.prove.gram.model import Inequality, Model
from verify.prove.gram.noise import InMean
from verify.prove.gram.shapes import UNITY, Linear, Shape, collected, written
from verify.terms.build import ONE, dot, lam, total
from verify.terms.term import Term

Products = dict[tuple[Term, Term], Ratio]
Weighted = list[tuple[Term, Fact]]
Shifts = Mapping[Term, Linear]


def _substituted(products: Products, values: Mapping[Term, Linear]) -> Products:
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
    if not (moved := _substituted(products, values)):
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


def _in_formulas(model: Model, products: Products) -> Weighted:
    """By completing squares. Their weights may hold parameters, and are shown to be nonnegative."""
    given, found = model.given, Weighted()
    hole = given.new("point", "vector")
    for atom in reversed(model.span.ordered()):
        value = model.span.definitions[atom].value
        if partner := _partner(products, atom, {**value, atom: UNITY}):
            context = lam(hole, dot(written(partner), hole))
            found.append(
                (-ONE, given.step("congruence", context, by=[model.span.defining(atom).fact]))
            )
            products = _substituted(products, {atom: value})
    while products:
        pivots = [a for a, b in products if a is b]
        if not pivots:
            raise Stuck("what the multipliers leave is no sum of squares")
        atom = min(pivots, key=lambda a: (len(products[a, a].top), a.key))
        weight = products[atom, atom]
        rest = {
            a: (c / weight).scaled(-1) / Ratio.number(2)
            for a, c in _partner(products, atom, {}).items()
        }
        vector = total([atom, *(given.p.factored(c.scaled(-1)) * a for a, c in rest.items())])
        found.append((given.p.factored(weight), given.p.square(vector)))
        products = _substituted(products, {atom: rest})
    return found


def _partner(products: Products, atom: Term, with_itself: Linear) -> Linear:
    """The vector by which the form multiplies `atom`. Its square counts as `with_itself` times
    it."""
    parts = [
        (b if a is atom else a, c) for (a, b), c in products.items() if (a is atom) != (b is atom)
    ]
    square = products.get((atom, atom), Ratio.number(0))
    return collected([*parts, *((a, square * c) for a, c in with_itself.items())])


def concluded(
    model: Model, goal: Term, multipliers: Mapping[Inequality, Term], shifts: Shifts | None = None
) -> Fact:
    """With `shifts`, from `Reduced.shifts`, all coefficients must be numbers. Without, they may be
    formulas. The fact may rest on chosen symbols, so end with `Proof.without_choices`."""
    if model.noise is None:
        return _added_up(model, goal, multipliers, shifts)
    sure = {row: c for row, c in multipliers.items() if not isinstance(row.said(), InMean)}
    others = [(c, said) for row, c in multipliers.items() if isinstance(said := row.said(), InMean)]
    return model.noise.in_mean(goal, others, lambda rest: _added_up(model, rest, sure, shifts))


def _added_up(
    model: Model, goal: Term, multipliers: Mapping[Inequality, Term], shifts: Shifts | None
) -> Fact:
    given = model.given
    given.prepare([row.said().says for row in multipliers])
    used = [(c, given.p.line(row.said().why, row.said().fact)) for row, c in multipliers.items()]
    spent = (ratio(-c) * ratio(gap(fact.says)) for c, fact in used)
    rest = Shape.of(Ratio.sum([ratio(gap(goal)), *spent]), model.sample.knows)
    if rest.values:
        raise Stuck("the multipliers do not cancel", next(iter(rest.values)))
    products = {(rest.vectors[i], rest.vectors[j]): c for (i, j), c in rest.products.items()}
    used += _in_formulas(model, products) if shifts is None else _in_balls(model, products, shifts)
    if rest.constant.constant is None:
        used.append((ONE, given.prove(rest.constant.term() >= 0)))
    fact = given.step("combine", goal, *(c for c, _ in used), by=[fact for _, fact in used])
    return given.p.line("add up", fact)
