"""From multipliers and squares that are formulas to a fact of the kernel."""

from collections.abc import Iterator

from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.ring import Ratio
from verify.prove.context import Stuck
from verify.prove.factors import factors_of
from verify.prove.gram.conclude import Products, Weighted, concluded, products_of, substituted
from verify.prove.gram.model import Model
from verify.prove.gram.shapes import UNITY, Linear, Shape, by_unknowns, collected, written
from verify.prove.induction.indices import reindexed
from verify.prove.parametric.formulas import Field, Formula
from verify.prove.parametric.multipliers import Weights
from verify.prove.parametric.parameters import Parameters
from verify.terms.build import ONE, ZERO, dot, eq, lam, total
from verify.terms.term import Term, replace

MOST_SUBSTITUTIONS = 12


def _partner(products: Products, atom: Term, with_itself: Linear) -> Linear:
    """The vector by which the form multiplies `atom`. Its square counts as `with_itself` times
    it."""
    parts = [
        (b if a is atom else a, c) for (a, b), c in products.items() if (a is atom) != (b is atom)
    ]
    square = products.get((atom, atom), Ratio.number(0))
    return collected([*parts, *((a, square * c) for a, c in with_itself.items())])


def _less(rest: Ratio, used: Weighted) -> Ratio:
    return ratio(total([rest.term(), *(-(c * gap(fact.says)) for c, fact in used)]))


def _definitions(model: Model, rest: Ratio) -> Iterator[tuple[Term, Fact]]:
    """Inner products with the equations between vectors, which leave only the free ones."""
    given, products = model.given, products_of(Shape.of(rest, model.sample.knows))
    hole = given.new("point", "vector")
    for atom in reversed(model.span.ordered()):
        value = model.span.definitions[atom].value
        if partner := _partner(products, atom, {**value, atom: UNITY}):
            context = lam(hole, dot(written(partner), hole))
            yield -ONE, given.step("congruence", context, by=[model.span.defining(atom).fact])
            products = substituted(products, {atom: value})


def _vanishing(model: Model, parameters: Parameters, rest: Ratio) -> Iterator[tuple[Term, Fact]]:
    """What is left is zero only by what is known of the parameters."""
    given, p = model.given, model.given.p
    for _ in range(MOST_SUBSTITUTIONS):
        values = ((a, parameters.value_of(a)) for a in rest.atoms() if model.sample.knows(a))
        atom, value = next(((a, v) for a, v in values if v is not None), (ZERO, None))
        if value is None:
            break
        hole = given.new("value", "real")
        context = lam(hole, replace(rest.term(), {atom: hole}))
        equal = p.prove(eq(reindexed(atom), reindexed(value)))
        yield -ONE, given.step("congruence", context, by=[equal])
        rest = ratio(context(value))
    for unknown, c in by_unknowns(rest, model.sample.knows).items():
        zeros = (t for t, e in factors_of(c)[1] if e > 0 and not parameters.signs(t).any())
        if (zero := next(zeros, None)) is None:
            raise Stuck("the multipliers do not cancel", unknown)
        yield -((c / ratio(zero)).term() * unknown), p.prove(eq(reindexed(zero), 0))


def _square(field: Field, vector: dict[Term, Formula]) -> Term:
    parts = []
    for atom, c in vector.items():
        is_negative = field.factors(c)[0] < 0
        size = field.term(-c if is_negative else c)
        part = reindexed(atom) if size is ONE else size * reindexed(atom)
        parts.append((is_negative, -part if is_negative else part))
    return total(part for _, part in sorted(parts, key=lambda pair: pair[0]))


def added_up(model: Model, goal: Term, weights: Weights) -> Fact:
    """It may rest on chosen symbols, so end with `Proof.without_choices`."""
    p, field = model.given.p, weights.field

    def rest(left: Ratio) -> Weighted:
        used = [(field.term(c), p.square(_square(field, v))) for c, v in weights.squares]
        if weights.constant or goal.op == "lt":
            used.append((ONE, p.prove(Term(goal.op, (ZERO, field.term(weights.constant))))))
        equations = list(_definitions(model, left := _less(left, used)))
        return [*used, *equations, *_vanishing(model, field.parameters, _less(left, equations))]

    multipliers = {row: field.term(c) for row, c in weights.multipliers.items()}
    return concluded(model, goal, multipliers, rest)
