"""A model in numbers: each vector as coordinates in a basis of free atoms, each inequality as a
matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, compress, groupby

import numpy as np
from flint import fmpq, fmpq_mat

from verify.kernel.ring import Ratio, rational
from verify.numeric.arrays import Array
from verify.prove.gram.model import Inequality, Model
from verify.prove.gram.shapes import Linear, Shape
from verify.prove.gram.span import Sample
from verify.prove.semidefinite.exact import simple
from verify.prove.semidefinite.solver import Program, eliminated, null_space, precise
from verify.terms.term import Term

NEGLIGIBLE = fmpq(1, 10**100)  # what the rounding of irrational coefficients leaves of a zero


def zeros(*shape: int) -> Array:
    return np.full(shape, fmpq(0), object)


def product(a: Array, b: Array) -> Array:
    """Of two matrices. FLINT multiplies exact ones much sooner than NumPy."""
    if not (a.dtype.hasobject and a.size and b.size):
        return np.asarray(a @ b)
    found = fmpq_mat(*a.shape, a.ravel().tolist()) * fmpq_mat(*b.shape, b.ravel().tolist())
    return np.array(found.entries(), object).reshape(len(a), -1)


@dataclass(frozen=True)
class Block:
    """Inequalities of one shape, to be evaluated together."""

    matrix: Array
    weights: Array
    constant: fmpq
    vectors: Array
    values: Array

    @cached_property
    def products(self) -> tuple[Array, Array, Array]:
        """The two vectors of each inner product, and its coefficient."""
        i, j = np.nonzero(np.triu(self.matrix != 0))
        sizes = self.matrix[i, j] * (1 + (i != j)).astype(object)
        return self.vectors[:, i], self.vectors[:, j], sizes

    @cached_property
    def rough_matrix(self) -> Array:
        return self.matrix.astype(float)

    @cached_property
    def floats(self) -> tuple[Array, Array, float]:
        return self.products[2].astype(float), self.weights.astype(float), float(self.constant)


class Sampled:
    def __init__(self, model: Model, sample: Sample | None = None) -> None:
        self.model, self.sample, span = model, sample or model.sample, model.span
        self.numbers = cache(self._numbers)
        calls = [c for calls in model.calls.values() for c in calls if c.sort == "vector"]
        forms = [span.linear(v) for v in model.vectors] + [
            d.value for d in span.definitions.values()
        ]
        named = [x for x in model.given.claim.symbols if x.sort == "vector"]
        atoms = dict.fromkeys(a for v in (*forms, *map(span.linear, named + calls)) for a in v)
        self.basis = [a for a in atoms if a not in span.definitions]
        self.atoms = dict(zip(self.basis, zeros(1, 1) + np.eye(len(self.basis), dtype=int)))
        for atom in span.ordered():
            self.atoms[atom] = self.coordinates(span.definitions[atom].value)
        size = len(model.vectors), len(self.basis)
        self.exact = np.array([*map(self.coordinates, forms[: size[0]])], object).reshape(size)
        self.floats = self.exact.astype(float)
        self.floats[np.abs(self.floats) < float(NEGLIGIBLE)] = 0
        wanted = chain.from_iterable(map(self._say_something, self.blocks(model.inequalities)))
        self.rows = list(compress(model.inequalities, wanted))

    def coordinates(self, v: Linear) -> Array:
        return sum((self.atoms[a] * self.sample(c) for a, c in v.items()), zeros(len(self.basis)))

    def _numbers(self, shape: Shape) -> tuple[Array, Array, fmpq]:
        matrix = zeros(len(shape.vectors), len(shape.vectors))
        for place, c in shape.products.items():
            matrix[place] = self.sample(c) / 2
        weights = np.array([self.sample(c) for c in shape.values.values()], object)
        return matrix + matrix.T, weights, self.sample(shape.constant)

    def _say_something(self, block: Block) -> Array:
        """Which are about the unknowns, as one between a point and itself is not."""
        alike = block.values[:, :, None] == block.values[:, None]
        says = (np.abs(alike @ block.floats[1]) >= 1e-13).any(1)
        probe = self.floats @ np.sqrt(np.arange(2, len(self.basis) + 2))
        places = block.vectors[~says]
        seen = (probe[places] @ block.rough_matrix)[:, None] @ self.floats[places]
        says[~says] = (np.abs(seen) >= 1e-13).any((1, 2))
        return np.asarray(says | (alike.sum((1, 2)) == alike.shape[1]) & (alike.shape[1] > 0))

    def is_nonnegative(self, form: Inequality) -> bool:
        """Whatever the vectors and the values are, as far as floats can tell."""
        matrix, weights, constant = self.numbers(form.shape)
        sizes = np.linalg.eigvalsh(matrix.astype(float))
        return not any(weights) and constant >= 0 and bool((sizes >= -1e-12 * sizes[-1:]).all())

    def blocks(self, rows: Sequence[Inequality]) -> list[Block]:
        found = []
        for shape, alike in groupby(rows, lambda row: row.shape):
            vectors, values = zip(*((row.vectors, row.values) for row in alike))
            found.append(Block(*self.numbers(shape), np.array(vectors, int), np.array(values, int)))
        return found


def gaps(blocks: Sequence[Block], vectors: Array, values: Array) -> Array:
    """Of each inequality, with these vectors (as rows) and values, in their type of number."""
    kind, gram = vectors.dtype, product(vectors, vectors.T)
    found = [np.zeros(0, kind)]
    for b in blocks:
        one, other, exact = b.products
        sizes, weights, constant = (exact, b.weights, b.constant) if kind.hasobject else b.floats
        found.append(
            (gram[one, other] * sizes).sum(1) + (values[b.values] * weights).sum(1) + constant
        )
    return np.concatenate(found)


class Reduced:
    """The program that seeks the least c for which `c*bound - left` follows from `rows`. Without a
    bound it takes the trace of the Gram matrix, so that only the sign of c has a meaning.

    Along a direction that no square measures, such as a translation, the Gram matrix is unbounded
    and a proof's matrix is zero. Such directions replace the atoms `origins`, and their inner
    products become linear unknowns, like the function values.
    """

    def __init__(
        self,
        sampled: Sampled,
        rows: Sequence[Inequality],
        left: Inequality,
        bound: Inequality | None,
    ) -> None:
        self.sampled, self.rows, self.left, self.bound = sampled, list(rows), left, bound
        self.forms = [left, bound or left, *rows]
        directions, self.origins = self._unbounded()
        self.directions = simple(directions, 10**6)
        self.kept = [k for k in range(len(sampled.basis)) if k not in self.origins]
        self.exact = sampled.exact.copy()
        for o, direction in zip(self.origins, self.directions):
            used = np.flatnonzero(direction != 0)
            column = sampled.exact[:, used] @ direction[used]
            self.exact[:, o] = [x if abs(x) > NEGLIGIBLE else fmpq(0) for x in column]
        sizes = (
            np.concatenate([np.ravel(x) for x in sampled.numbers(r.shape)]) for r in self.forms
        )
        largest = [max(abs(size), default=0) or fmpq(1) for size in sizes]
        self.scales = np.array([(1 if k == 1 else -1) / x for k, x in enumerate(largest)], object)
        if bound is None:
            self.scales[1] = fmpq(0)

    def _unbounded(self) -> tuple[Array, list[int]]:
        """Directions on which one factor of every inner product vanishes."""
        sampled = self.sampled

        @cache
        def factors(shape: Shape) -> Array:
            found = np.zeros((len(shape.factors), 2, len(shape.vectors)))
            for n, k in np.ndindex(found.shape[:2]):
                for atom, c in shape.factors[n][k].items():
                    found[n, k, shape.vectors.index(atom)] = float(sampled.sample(c))
            return found

        pairs = np.concatenate(
            [factors(r.shape) @ sampled.floats[list(r.vectors)] for r in self.forms]
        )
        squares = (pairs[:, 0] == pairs[:, 1]).all(1)
        free, origins = null_space(pairs[squares, 0], 1e-10)
        for one, other in pairs[~squares][::-1]:
            if min(np.abs(free @ side).max(initial=0) for side in (one, other)) > 1e-10:
                fewer, places = null_space((free @ other)[None], 0)
                free, origins = fewer @ free, [origins[k] for k in places]
        named = np.array([1000 if atom.op == "var" else 1 for atom in sampled.basis])
        free, origins = eliminated(free * named, 0)  # so that it is a minimiser that goes to 0
        return free * named[origins, None] / named, origins

    @cached_property
    def shifts(self) -> dict[Term, Linear]:
        """Each atom's share of the unbounded directions."""
        basis, found = self.sampled.basis, {}
        origins = [basis[o] for o in self.origins]
        for atom, coordinates in self.sampled.atoms.items():
            used = np.flatnonzero(coordinates != 0)
            shares = simple(self.directions[:, used] @ coordinates[used] + fmpq(0), 10**30)
            if shift := {o: Ratio.number(rational(c)) for o, c in zip(origins, shares) if c}:
                found[atom] = shift
        return {atom: shift for atom, shift in found.items() if atom not in origins}

    def matrices(self, coordinates: Array, one: Sequence[int], other: Sequence[int]) -> Array:
        """These rows and columns of each form's matrix."""
        shape = len(self.forms), len(one), len(other)
        found = zeros(*shape) if coordinates.dtype.hasobject else np.zeros(shape)
        for k, (form, scale) in enumerate(zip(self.forms, self.scales)):
            v = coordinates[list(form.vectors)]
            matrix = (self.sampled.numbers(form.shape)[0] * scale).astype(v.dtype)
            pulls = v[:, one].T @ matrix
            if (used := pulls.astype(bool).any(0)).any():
                found[k] = pulls[:, used] @ v[used][:, other]
        if self.bound is None:
            found[1] = 0 * found[1] + np.equal.outer(one, other) * np.isin(other, self.kept) * 1
        return found

    @cached_property
    def exact_matrices(self) -> Array:
        return self.matrices(self.exact, self.kept, self.kept)

    @cached_property
    def equations(self) -> Array:
        """Each form's weights on the values, and then on the products of origins and kept atoms."""
        weights = zeros(len(self.forms), len(self.sampled.model.values))
        for k, (form, scale) in enumerate(zip(self.forms, self.scales)):
            for place, c in zip(form.values, self.sampled.numbers(form.shape)[1]):
                weights[k, place] += c * scale
        crossed = self.matrices(self.exact, self.origins, self.kept)
        return np.hstack([weights, crossed.reshape(len(weights), -1) * 2])

    @cached_property
    def signs(self) -> Array:
        """What must be nonnegative: the multiplier of each inequality, and then the constant,
        unless all constants are zero."""
        constants = self.scales * [self.sampled.numbers(form.shape)[2] for form in self.forms]
        self.is_homogeneous = not any(constants)
        constants[1] += self.bound is None
        own = zeros(len(self.forms), len(self.signed))
        own[self.signed, range(len(self.signed))] = fmpq(1)
        return own if self.is_homogeneous else np.column_stack([own, constants])

    @cached_property
    def signed(self) -> list[int]:
        return [k for k, row in enumerate(self.rows, 2) if not row.is_equation]

    @cached_property
    def program(self) -> Program:
        matrices = self.matrices(self.exact.astype(float), self.kept, self.kept)
        return Program(matrices, self.signs.astype(float), self.equations.astype(float))

    def precise_program(self) -> Program:
        return Program(*map(precise, (self.exact_matrices, self.signs, self.equations)))

    def unscaled(self, multipliers: Array) -> Array:
        """c, and the multipliers of the rows as the model states them."""
        found = multipliers * np.abs(self.scales[1:] / self.scales[0]).astype(multipliers.dtype)
        found[0] = multipliers[0] if self.bound is None else found[0]
        return np.asarray(found)
