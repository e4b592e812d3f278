"""Exact vectors and values that meet a model's inequalities, in as few dimensions as can be
found."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import isqrt

import numpy as np
from flint import fmpq, fmpq_mat

from verify.numeric.arrays import Array
from verify.prove.gram.rounding import ranges
from verify.prove.gram.sampled import zeros
from verify.prove.gram.worst import FEW, Configuration, Solution
from verify.prove.semidefinite.exact import repaired, simple
from verify.prove.semidefinite.solver import eliminated
from verify.search.gram.polish import System, onto_face, truncated

CLOSE = 4e-10  # the share of the worst ratio that may be given up for the sake of a margin
DIGITS = (0, 1, 2, 3, 4, 6, 9, 12, 15, 19)
MOST_INSIDE = 24  # atoms, each of which then takes several dimensions
MOST_RESTARTED = 40  # atoms, up to which a polishing that fails is begun again elsewhere
MOST_UNKNOWNS = 700  # of a polishing


def _decimals(a: Array, digits: int) -> Array:
    scaled = (Fraction(*x.as_integer_ratio()) * 10**digits for x in a.flat)
    return np.array([fmpq(round(x), 10**digits) for x in scaled], object).reshape(a.shape)


def _by_values(system: System, wanted: Array) -> Array:
    """The weights of the values in these inequalities, as columns."""
    rows = [row for row, chosen in zip(system.rows, wanted) if chosen]
    found = zeros(len(system.sampled.model.values), len(rows))
    for k, row in enumerate(rows):
        for place, c in zip(row.values, system.sampled.numbers(row.shape)[1]):
            found[place, k] += c
    return found


def rounded(system: System, at: Configuration, least: float) -> Configuration | None:
    """To the fewest decimals at which it meets the inequalities and reaches `least`."""
    for digits in DIGITS:
        rough = Configuration(at.atoms.round(digits), at.values.round(digits + 1))
        found = system.gaps(rough)
        found[:-2][system.equal] = 0
        if not (system.meets(found, 1e-15) and system.reached(found) >= least):
            continue
        exact = Configuration(_decimals(at.atoms, digits), _decimals(at.values, digits + 1))
        if system.equal.any():
            weights = np.vstack(
                [_by_values(system, system.equal), system.gaps(exact)[:-2][system.equal]]
            )
            moves = repaired(
                weights, np.append(zeros(len(at.values)), fmpq(1)), range(len(at.values))
            )
            exact = (
                exact if moves is None else Configuration(exact.atoms, exact.values + moves[:-1])
            )
        if system.meets(found := system.gaps(exact)) and system.reached(found) >= least:
            return exact
    return None


def _as_squares(x: fmpq) -> list[fmpq]:
    """A few fractions whose squares add up to x."""
    rest, roots = int(x.p * x.q), []
    while rest:
        tries = range(isqrt(rest), max(isqrt(rest) - (2000 if rest < 10**12 else 1), 0), -1)
        roots.append(next((a for a in tries if isqrt(rest - a * a) ** 2 == rest - a * a), tries[0]))
        rest -= roots[-1] ** 2
    return [fmpq(a, x.q) for a in roots]


def _with_products(gram: Array) -> Array | None:
    """Rational vectors, as rows, with these inner products. None unless they are independent."""
    columns = []
    for k in range(len(gram)):
        if gram[k, k] <= 0:
            return None
        column = gram[k] / gram[k, k]
        columns += [column * root for root in _as_squares(gram[k, k])]
        gram = gram - np.outer(column, gram[k])
    return np.column_stack(columns) if columns else None


def _kept_part(solution: Solution, at: Configuration) -> Array:
    reduced = solution.reduced
    shifts = reduced.directions.astype(float).T @ at.atoms[reduced.origins]
    return np.asarray((at.atoms - shifts)[reduced.kept], float)


def on_face(
    system: System, solution: Solution, at: Configuration, span: Array, tight: Array
) -> Iterator[Configuration]:
    """Configurations near `at` that meet the `tight` inequalities exactly.

    The kept atoms are the combinations `span` of a few vectors. All is then linear in the inner
    products of those vectors, with each other and with the origins, and in the values.
    """
    reduced, sampled, rank = solution.reduced, system.sampled, len(span)
    few = np.linalg.lstsq(span.T.astype(float), _kept_part(solution, at), rcond=None)[0]
    if reduced.is_homogeneous and rank and (size := np.linalg.norm(few[0])) > 0:
        few, at = few / size, Configuration(at.atoms / size, at.values / size**2)
    rough = np.vstack([few, at.atoms[reduced.origins].astype(float)]) @ few.T
    pairs = [(i, j) for i, j in np.ndindex(rough.shape) if i >= j]
    coordinates = np.hstack(
        [reduced.exact[:, reduced.kept] @ span.T, reduced.exact[:, reduced.origins]]
    )
    columns, start = [zeros(len(pairs) + 1, 0)], 0
    for block in system.blocks[:-2]:
        v = coordinates[block.vectors[tight[start : start + len(block.vectors)]]]
        start += len(block.vectors)
        forms = v.transpose(0, 2, 1) @ (block.matrix @ v[:, :, :rank]) + fmpq(0)
        products = [forms[:, i, j] * (1 + (i != j)) for i, j in pairs]
        columns.append(np.array([*products, np.full(len(v), block.constant)], object))
    equations = np.vstack([_by_values(system, tight), np.hstack(columns)])
    count = len(at.values)
    guess = np.array([*at.values.astype(float), *(rough[pair] for pair in pairs), 1.0])
    order = [*range(count), *reversed(range(count, len(guess) - 1))]
    for denominator in (1, 24, 10**4, 10**12):
        if (point := repaired(equations, simple(guess, denominator), order)) is None:
            return
        gram = zeros(*rough.shape)
        for (i, j), x in zip(pairs, point[count:]):
            gram[i, j] = x
        gram[:rank] = gram[:rank] + np.tril(gram[:rank], -1).T
        if (vectors := _with_products(gram[:rank])) is not None:
            inverse = np.array(fmpq_mat(gram[:rank].tolist()).inv().tolist(), object)
            atoms = zeros(len(sampled.basis), vectors.shape[1])
            atoms[reduced.kept] = span.T @ vectors
            atoms = atoms + reduced.directions.T @ (gram[rank:] @ inverse @ vectors)
            yield Configuration(atoms, point[:count])


def _attaining(
    system: System,
    solution: Solution,
    at: Configuration,
    span: Array,
    least: float,
    tolerance: float,
) -> Configuration | None:
    """One that meets exactly what `at` meets within `tolerance`. Of many such inequalities, those
    between neighbours imply the rest as a rule."""
    tight = system.equal | ((system.gaps(at) * system.scales)[:-2] < tolerance)
    near = tight & np.array([row.is_near or row.is_equation for row in system.rows], bool)
    faces = [near, tight] if tight.sum() - near.sum() > FEW else [tight]
    for found in (c for face in faces for c in on_face(system, solution, at, span, face)):
        rough = Configuration(found.atoms.astype(float), found.values.astype(float))
        if not system.meets(system.gaps(rough) * system.scales, 1e-9):
            continue
        if system.meets(exact := system.gaps(found)) and system.reached(exact) >= least:
            return found
    return None


def _spans(solution: Solution, at: Configuration) -> Iterator[Array]:
    """Small fractions near the span of a configuration's kept atoms."""
    basis, before = eliminated(_kept_part(solution, at).T, 1e-7)[0], None
    for denominator in (12, 300, 10**4, 10**6):
        found = simple(basis, denominator)
        near = np.abs(basis - found.astype(float)).max(initial=0) < 0.03 / denominator**2
        if len(found) and near and (before is None or (found != before).any()):
            yield (before := found)


def _level(system: System, solution: Solution, at: Configuration) -> float:
    """What the solution reaches, in the terms of `System.reached`."""
    return solution.value if system.has_bound else system.reached(system.gaps(at))


def _size(level: float) -> float:
    """Of which a share may be given up, even where the worst value is 0."""
    return abs(level) if abs(level) > 1e-9 else 1e-3


def _dimensions(at: Configuration) -> list[int]:
    most = at.atoms.shape[1]
    return [
        d
        for d in dict.fromkeys((1, 2, 3, 4, 6, most))
        if d <= most and d * len(at.atoms) <= MOST_UNKNOWNS
    ]


def face_of(system: System, solution: Solution) -> tuple[Array, Array]:
    """What every worst case meets exactly: the inequalities that the proof uses, and the vanishing
    of its squares."""
    last, used = solution.iterates[-1], set(solution.sparser.reduced.rows)
    sizes, axes = np.linalg.eigh(last.squares)
    squared = axes[:, sizes > np.einsum("ik,ij,jk->k", axes, last.gram, axes)]
    whole = Configuration(np.eye(len(system.sampled.basis)), np.zeros(0))
    return np.array([row in used for row in system.rows]), squared.T @ _kept_part(solution, whole)


def _seeds(whole: Configuration) -> range:
    """The solver blends all worst cases. If there are several, a random view may be near one."""
    return range(4 if whole.atoms.shape[1] > 2 and len(whole.atoms) <= MOST_RESTARTED else 1)


@lru_cache(maxsize=16)
def in_few_dimensions(system: System, solution: Solution, dimension: int) -> Configuration | None:
    """A worst case in floats, which meets also the inequalities that the solution leaves out."""
    whole = solution.configuration(solution.iterates[-1], 1e-7)
    level, at = _level(system, solution, whole), truncated(whole, dimension)
    if system.meets(found := system.gaps(at), 1e-8) and system.reached(found) >= level - 1e-7:
        return at
    face = face_of(system, solution)
    for seed in _seeds(whole):
        moved = onto_face(system, truncated(whole, dimension, seed), *face)
        is_large = moved and np.linalg.norm(moved.atoms) > 1e-2 * np.linalg.norm(whole.atoms)
        if moved and is_large and system.reached(system.gaps(moved)) >= level - 1e-5 * _size(level):
            return moved
    return None


def is_attained(system: System, solution: Solution) -> bool:
    """Whether no further inequality can lower the value, as a simple worst case meets them all."""
    return any(in_few_dimensions(system, solution, d) for d in (1, 2))


def exactly_worst(system: System, solution: Solution, dimension: int) -> Configuration | None:
    """One of small fractions that attains the worst case, as Huber's function does."""
    if (at := in_few_dimensions(system, solution, dimension)) is None:
        return None
    level = _level(system, solution, at)
    least = level - max(CLOSE, 2 * solution.iterates[-1].error) * _size(level)
    tries = (_attaining(system, solution, at, span, least, 1e-8) for span in _spans(solution, at))
    return next(filter(None, tries), None)


def widest_worst(system: System, solution: Solution, precisely: bool) -> Configuration | None:
    """One that attains the worst case exactly, in the span of all worst cases. It is seldom
    simple."""
    if not solution.iterates:
        return None
    at = solution.configuration(solution.iterates[-1], 1e-7)
    level = _level(system, solution, at)
    spans = (span for _, span in ranges(solution, precisely))
    least = level - CLOSE * _size(level)
    tries = (
        _attaining(system, solution, at, s, least, near) for s in spans for near in (1e-9, 1e-6)
    )
    return next(filter(None, tries), None)


def nearly_worst(
    system: System, solution: Solution, dimension: int, loss: float
) -> Configuration | None:
    """One that gives up this share of the worst case, to meet every inequality with room to
    round."""
    last = solution.iterates[-1]
    whole = solution.configuration(last, 1e-7)
    level, found = _level(system, solution, whole), system.gaps(whole)
    spare = loss * _size(found[-2]) * system.scales[-2]
    margin = spare / (2 * np.abs(last.multipliers[1:]).sum() + 2)
    first = in_few_dimensions(system, solution, dimension) or truncated(whole, dimension)
    ways = [(first, 1.0, False), (first, 0.002, True), (first, 0.02, False)]
    ways += [(truncated(whole, dimension, k), 0.02, False) for k in range(1, 4) if loss > 1e-3]
    target = level - 0.9 * loss * _size(level)
    for start, share, by_projection in ways:
        at = system.polished(start, target, share * margin, by_projection)
        if at is not None:
            least = level - loss * _size(level)
            span = simple(eliminated(_kept_part(solution, at).T, 1e-12)[0], 10**17)
            return rounded(system, at, least) or _attaining(
                system, solution, at, span, least, -np.inf
            )
    return None


def interior(system: System, solution: Solution) -> Iterator[Configuration]:
    """An iterate of the solver lies strictly inside, at the price of a dimension for each atom."""
    latest = solution.iterates[::-1][:6] if len(solution.reduced.kept) <= MOST_INSIDE else []
    inside = [solution.configuration(it) for it in latest]
    for at, it in zip(inside, latest):
        level = _level(system, solution, at)
        moved = system.polished(at, level - (CLOSE + 10 * it.error) * _size(level), it.error / 1000)
        yield from filter(None, [moved and rounded(system, moved, -np.inf)])
    span = zeros(1, 1) + np.eye(len(solution.reduced.kept), dtype=int)
    for at in inside if system.equal.any() else ():  # which no rounded vectors would meet
        yield from filter(None, [_attaining(system, solution, at, span, -np.inf, -np.inf)])


def worst_cases(
    system: System, solution: Solution, loss: float = CLOSE, exact: bool = False
) -> Iterator[Configuration]:
    """The simplest first, of those that give up at most the share `loss`; then worse ones. If
    `exact`, attaining the worst case counts for more than being simple."""
    if solution.violated() and not is_attained(system, solution):
        solution = solution.complete
    rational = system.sampled.sample.is_exact
    dimensions = _dimensions(solution.configuration(solution.iterates[-1], 1e-7))

    def tries() -> Iterator[Configuration | None]:
        if rational and exact:
            yield from (exactly_worst(system, solution, d) for d in dimensions)
            yield widest_worst(system, solution.complete, precisely=True)
        for d in dimensions:
            simplest = exactly_worst(system, solution, d) if rational and not exact else None
            yield simplest if simplest and simplest.atoms.shape[1] <= d else None
            yield nearly_worst(system, solution, d, loss)
            yield simplest if simplest and simplest.atoms.shape[1] > d else None
        yield widest_worst(system, solution.complete, False) if rational and not exact else None
        yield next(interior(system, solution.complete), None)
        for worse in (w for w in (1e-8, 1e-6, 1e-3) if w > solution.iterates[-1].error):
            yield from (
                nearly_worst(system, solution, d, worse) for d in dimensions if worse > loss
            )

    return filter(None, tries())
