"""Finds multipliers that are formulas in the parameters.

First as few inequalities are kept as still prove the goal at some samples. Their multipliers are
unknowns, of which the cancelling of the function values fixes most. What is left must be a sum of
squares, and each further unknown is fixed by a linear equation that this suggests: a factor of an
entry or a pivot of the matrix, or of its derivative or discriminant. The samples say which of these
equations keep the program solvable.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

import numpy as np
from flint import fmpq_mpoly

from verify.kernel.rejection import Unworkable
from verify.numeric.arrays import Array
from verify.prove.gram.model import Inequality, Model
from verify.prove.gram.sampled import Sampled
from verify.prove.gram.shapes import Linear
from verify.prove.parametric.formulas import Field, Formula, coefficients
from verify.prove.parametric.guesses import Guesser
from verify.prove.parametric.parameters import Parameters
from verify.prove.parametric.program import TOLERANCE, Budget, Forms, Program
from verify.prove.semidefinite.solver import eliminated
from verify.terms.term import Term

Vector = dict[int, Formula]  # by places in the basis
Matrix = dict[tuple[int, int], Formula]  # its entries with i <= j that are not zero
MOST_EQUATIONS, MOST_BRANCHES = 60, 3  # that are tried for one unknown; that are followed
LONGEST = 400  # monomials, of a polynomial whose discriminant is taken


def fewest(kept: list[int], suffice: Callable[[list[int]], bool]) -> list[int]:
    """A part of `kept` that suffices and has none to spare. The first ones are given up first."""

    def drop(some: list[int]) -> None:
        nonlocal kept
        if suffice(rest := [k for k in kept if k not in some]):
            kept = rest
        elif len(some) > 1:
            drop(some[: len(some) // 2])
            drop(some[len(some) // 2 :])

    for some in [[k] for k in kept] if len(kept) < 10 else [kept]:
        drop(some)
    return kept


@dataclass(frozen=True)
class Weights:
    """The goal's gap is these multiples of inequalities, plus squares, plus a constant."""

    field: Field
    multipliers: dict[Inequality, Formula]
    squares: list[tuple[Formula, dict[Term, Formula]]]
    constant: Formula

    @property
    def signed(self) -> list[Formula]:
        """What must not be negative."""
        own = (c for row, c in self.multipliers.items() if not row.is_equation)
        return [c for c in (*own, *(c for c, _ in self.squares), self.constant) if c]

    @property
    def formulas(self) -> list[Formula]:
        inside = (c for _, vector in self.squares for c in vector.values())
        return [*self.signed, *self.multipliers.values(), *inside]

    @cached_property
    def failing(self) -> Array:
        """The samples at which a sign is wrong."""
        signs = (self.field.signs(c.top) * self.field.signs(c.bottom) for c in self.signed)
        return np.flatnonzero(sum((s < 0 for s in signs), np.zeros(1, int)))


def _entry(matrix: Matrix, i: int, j: int) -> Formula | None:
    return matrix.get((min(i, j), max(i, j)))


def _added(matrix: Matrix, c: Formula, other: Matrix) -> Matrix:
    found = matrix | {place: c * x + matrix.get(place, c.field.zero) for place, x in other.items()}
    return {place: x for place, x in found.items() if x}


def _outer(u: Vector, v: Vector) -> Matrix:
    """The matrix of twice the inner product."""
    found: Matrix = {}
    for i, a in u.items():
        for j, b in v.items():
            place, x = (min(i, j), max(i, j)), a * b
            found[place] = found.get(place, a.field.zero) + (x + x if i == j else x)
    return found


def _squares(matrix: Matrix) -> Iterator[tuple[Formula, Vector, Matrix]]:
    """Completes one square after another: its weight, its vector, and the matrix that is left. The
    pivots are chosen so as to divide by little, since a divisor must be shown not to vanish."""

    def column(i: int) -> Vector:
        others = {k for place in matrix if i in place for k in place}
        return {j: x / matrix[i, i] for j in sorted(others) if (x := _entry(matrix, i, j))}

    def cost(i: int) -> tuple[int, ...]:
        unknowns = len(matrix[i, i].field.unknowns_in(matrix[i, i].top))
        return unknowns, sum(len(x.bottom) - 1 for x in columns[i].values()), len(matrix[i, i]), i

    while columns := {i: column(i) for i, j in matrix if i == j}:
        weight, vector = matrix[(i := min(columns, key=cost)), i], columns[i]
        square = {(a, b): vector[a] * vector[b] for a in vector for b in vector if a <= b}
        matrix = _added(matrix, -weight, square)
        yield weight, vector, matrix


class Numeric:
    """Whether some of the model's inequalities prove its first goal, at samples."""

    def __init__(self, model: Model, parameters: Parameters, budget: Budget) -> None:
        self.model, self.parameters, self.budget = model, parameters, budget
        self.first = Sampled(model)
        self.rows, self.forms = self.first.rows, cache(self._forms)

    def _forms(self, sample: int) -> tuple[Forms, Array]:
        """Each scaled to the size 1, with what a multiplier of theirs is as one of the model's."""
        sampled = Sampled(self.model, self.parameters.at(sample)) if sample else self.first
        forms = Forms.of(sampled, [self.model.goals[0], *self.rows])
        sizes = forms.sizes
        signs = np.append(1, -np.ones(len(self.rows)))
        return forms.mixed(np.diag(signs / sizes)), sizes[0] / sizes[1:]

    def solved(
        self, sample: int, kept: Sequence[int], equations: Sequence[Array] = (), cost: float = 0
    ) -> tuple[float, Array]:
        """Each equation has a constant and a coefficient for each multiplier, at each sample."""
        (forms, units), places = self.forms(sample), range(len(kept))
        chosen, signed = [0, *(k + 1 for k in kept)], [not self.rows[k].is_equation for k in kept]
        program = Program(len(kept), self.budget)
        some = Forms(forms.matrices[chosen], forms.values[chosen], forms.constants[chosen])
        program.follows(some, places, signed)
        for equation in equations:
            row = equation[:, sample] * np.append(1, units[list(kept)])
            program.zero(row[:, None] / (np.abs(row).max() or 1), places)
        return program.solved(cost * np.array(signed, float))

    def suffice(
        self, samples: Sequence[int], kept: Sequence[int], equations: Sequence[Array] = ()
    ) -> bool:
        return all(self.solved(s, kept, equations)[0] < TOLERANCE for s in samples)

    def needed(self, samples: Sequence[int]) -> list[int]:
        """Those with the least weight in a short proof are the first to go."""
        every = list(range(len(self.rows)))
        weights = np.max([np.abs(self.solved(s, every, cost=1e-5)[1]) for s in samples], 0)
        order = sorted(every, key=lambda k: round(weights[k], 3))
        heavy = [k for k in order if weights[k] > 1e-3]
        kept = heavy if self.suffice(samples, heavy) else order
        return sorted(fewest(kept, lambda some: self.suffice(samples, some)))


class Symbolic:
    """The program on the inequalities that are `kept`, in formulas."""

    def __init__(self, numeric: Numeric, samples: Sequence[int], kept: Sequence[int]) -> None:
        self.numeric, self.samples, self.kept = numeric, samples, kept
        model, self.rows = numeric.model, [numeric.rows[k] for k in kept]
        self._vectors, forms = list(model.vectors), [model.goals[0], *self.rows]
        linear = [*map(model.span.linear, model.vectors)]
        linear += [definition.value for definition in model.span.definitions.values()]
        numbers = [c for v in linear for c in v.values()]
        for shape in (row.shape for row in forms):
            numbers += [*shape.products.values(), *shape.values.values(), shape.constant]
        self.field = field = Field(numeric.parameters, numbers, len(kept))
        self._atoms = {atom: {k: field.one} for k, atom in enumerate(numeric.first.basis)}
        self.matrices = [self._matrix(row) for row in forms]
        self.constants = [field(row.shape.constant) for row in forms]
        self.balances: dict[int, Formula] = {}  # what is left of each value, and must be zero
        for row, c in zip(forms, (-field.one, *field.variables)):
            for place, weight in zip(row.values, row.shape.values.values()):
                self.balances[place] = self.balances.get(place, field.zero) + c * field(weight)

    def _coordinates(self, v: Linear) -> Vector:
        found: Vector = {}
        for atom, c in v.items():
            if atom not in self._atoms:
                self._atoms[atom] = self._coordinates(
                    self.numeric.model.span.definitions[atom].value
                )
            factor = self.field(c)
            for k, x in self._atoms[atom].items():
                found[k] = found.get(k, self.field.zero) + factor * x
        return {k: x for k, x in found.items() if x}

    def _matrix(self, row: Inequality) -> Matrix:
        span, found = self.numeric.model.span, Matrix()
        vectors = [self._coordinates(span.linear(self._vectors[k])) for k in row.vectors]
        for (i, j), c in row.shape.products.items():
            half = self.field(c) / self.field.number(2)
            found = _added(found, half, _outer(vectors[i], vectors[j]))
        return found

    def _fixing(self, multipliers: list[Formula], equation: fmpq_mpoly) -> list[Formula]:
        """Solves an equation for the unknown with the simplest coefficient."""
        unknowns = self.field.unknowns_in(equation)
        place = min(unknowns, key=lambda k: (len(equation.derivative(k)), -k))
        rest, slope = map(self.field.polynomial, coefficients(equation, place))
        return [c.with_value(place, -rest / slope) for c in multipliers]

    def solutions(self) -> Iterator[Weights]:
        count = len(self.rows)
        found = [*self.field.variables[:count], *self.balances.values()]
        for k in range(count, len(found)):
            if found[k] and not self.field.unknowns_in(found[k].top):
                return
            found = self._fixing(found, found[k].top) if found[k] else found
        yield from self._completed(found[:count], [])

    def _completed(self, multipliers: list[Formula], equations: list[Array]) -> Iterator[Weights]:
        matrix, constant, field = self.matrices[0], self.constants[0], self.field
        for c, other, part in zip(multipliers, self.matrices[1:], self.constants[1:]):
            matrix, constant = _added(matrix, -c, other), constant - c * part
        if not any(field.unknowns_in(c.top) for c in multipliers):
            basis, squares = self.numeric.first.basis, list(_squares(matrix))
            if not (squares[-1][2] if squares else matrix):
                named = [(c, {basis[k]: x for k, x in v.items()}) for c, v, _ in squares]
                used = {row: c for row, c in zip(self.rows, multipliers) if c}
                yield Weights(field, used, named, constant)
            return
        found = self._suggestions(matrix, multipliers, constant, equations)
        suggested = islice(found, MOST_EQUATIONS)
        both = ((p, [*equations, self._in_numbers(p)]) for p in suggested)
        possible = (pair for pair in both if self.numeric.suffice(self.samples, self.kept, pair[1]))
        for equation, more in islice(possible, MOST_BRANCHES):
            yield from self._completed(self._fixing(multipliers, equation), more)

    def _in_numbers(self, equation: fmpq_mpoly) -> Array:
        places = range(len(self.rows))
        parts = [equation.subs(dict.fromkeys(places, 0)), *map(equation.derivative, places)]
        return np.array([self.field.values(p) for p in parts])

    @cached_property
    def _guesser(self) -> Guesser:
        entries = (x for matrix in self.matrices for x in matrix.values())
        return Guesser(self.field, self.samples, [*entries, *self.constants])

    def _at_worst_cases(self, matrix: Matrix, centres: Sequence[Array]) -> Iterator[Formula]:
        """The sum of squares vanishes on each worst case. These are the entries of its matrix times
        those worst cases whose coordinates are recognised."""
        nulls, order = list[Array](), None
        for sample, centre in zip(self.samples, centres):
            matrices = self.numeric.forms(sample)[0].matrices[[0, *(k + 1 for k in self.kept)]]
            sizes, axes = np.linalg.eigh(np.tensordot(np.append(1, centre), matrices, 1))
            null = axes[:, sizes < 1e-4].T
            order = eliminated(null, 1e-6)[1] if order is None else order
            if not len(null) == len(order) > 0 or abs(np.linalg.det(null[:, order])) < 1e-6:
                return
            nulls.append(np.linalg.solve(null[:, order], null))
        for case in np.transpose(nulls, (1, 2, 0)):
            vector = [next(self._guesser.near(x), None) for x in case]
            for i in range(len(vector)) if all(x is not None for x in vector) else ():
                parts = (c * x for j, x in enumerate(vector) if x and (c := _entry(matrix, i, j)))
                yield sum(parts, self.field.zero)

    def _near(self, multipliers: list[Formula], centres: Sequence[Array]) -> Iterator[Formula]:
        """Each unknown less a simple formula that is near it at the samples."""
        units = [self.numeric.forms(s)[1][list(self.kept)] for s in self.samples]
        for error in (1e-3, 0.05, 0.5):
            for c, values in zip(multipliers, np.transpose(np.multiply(centres, units))):
                for guess in islice(self._guesser.near(values, error), 2):
                    yield c - guess

    def _suggestions(
        self, matrix: Matrix, multipliers: list[Formula], constant: Formula, equations: list[Array]
    ) -> Iterator[fmpq_mpoly]:
        """Equations that are linear in the unknowns, the likeliest first."""
        field, seen, curved = self.field, set[str](), list[fmpq_mpoly]()

        def linear_factors(polynomials: list[fmpq_mpoly]) -> list[fmpq_mpoly]:
            found = list[fmpq_mpoly]()
            for p in (q for whole in polynomials for q, _ in whole.factor()[1]):
                if field.unknowns_in(p) and str(p) not in seen:
                    seen.add(str(p))
                    is_linear = all(sum(powers[: field.unknowns]) < 2 for powers in p.monoms())
                    (found if is_linear else curved).append(p)
            return sorted(found, key=len)

        centres = [self.numeric.solved(s, self.kept, equations)[1] for s in self.samples]
        if len({k for c in multipliers for k in field.unknowns_in(c.top)}) > 1:
            yield from linear_factors([x.top for x in self._at_worst_cases(matrix, centres)])
        yield from linear_factors([x.top for x in (constant, *multipliers, *matrix.values())])
        with suppress(Unworkable):
            for _, _, rest in _squares(matrix):
                yield from linear_factors([x.top for x in rest.values()])
        yield from linear_factors([x.top for x in self._near(multipliers, centres)])
        while curved:
            some, curved[:] = sorted((p for p in curved if len(p) < LONGEST), key=len)[:6], []
            pairs = [(p, k) for p in some for k in field.unknowns_in(p)]
            yield from linear_factors([p.derivative(k) for p, k in pairs])
            for p, k in pairs:
                if p.degrees()[k] == 2 and len(field.unknowns_in(p)) > 1:
                    yield from linear_factors([p.discriminant(k)])
