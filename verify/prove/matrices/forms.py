"""Proves a claim from quadratic forms that are nonnegative: those of semidefinite matrices, at the
vectors that the claim itself names, and at their sums and differences."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice

import numpy as np

from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.inner_products import cauchy_schwarz
from verify.prove.matrices.algebra import EXTREMES, Algebra, is_gram, nodes
from verify.prove.numbers import shown
from verify.terms.build import dot, transpose
from verify.terms.term import Term

MOST_VECTORS = 8


def _vectors(*said: Term) -> list[Term]:
    """x, A x and B A x, for an inner product <y, B A x>; and those that start from y."""
    found: list[Term] = []
    for product in nodes(("dot",), *said):
        first, rest = product.args
        found.append(first)
        while rest.op == "mul":
            matrix, rest = rest.args
            found += [rest, matrix * rest, first := transpose(matrix) * first]
        found.append(rest)
    return list(dict.fromkeys(found))


def _distinct(algebra: Algebra, vectors: Sequence[Term]) -> list[Term]:
    probe = algebra.p.new("w", "vector")
    return list({algebra.multiplied_out(dot(probe, v)): v for v in vectors[::-1]}.values())[::-1]


def _support(target: Term, columns: Sequence[Term]) -> list[int] | None:
    """Some of the columns, of which the target is a combination with nonnegative numbers."""
    from scipy.optimize import nnls

    rows = [ratio(t) for t in (*columns, target)]
    keys = [[(m, frozenset(r.bottom.items())) for m in r.top] for r in rows]
    places = {key: k for k, key in enumerate(dict.fromkeys(key for row in keys for key in row))}
    table = np.zeros((len(places), len(rows)))
    for column, (r, row) in enumerate(zip(rows, keys)):
        table[[places[key] for key in row], column] = [float(c) for c in r.top.values()]
    if not places or not columns:
        return None
    weights, miss = nnls(table[:, :-1], table[:, -1])
    return list(np.flatnonzero(weights > 1e-9)) if miss < 1e-9 else None


def _form(algebra: Algebra, order: Fact | None, v: Term) -> Fact:
    if order is None:
        return algebra.expanded(algebra.p.square(v))
    return algebra.nonnegative_form(order, v)


def by_squares(algebra: Algebra, goal: Term, seeds: Sequence[Term]) -> Fact:
    """The gap of the goal, whose products are multiplied out, is a sum of such forms."""
    simple = _distinct(algebra, [*seeds, *_vectors(goal)])[:MOST_VECTORS]
    vectors = [*simple, *(w for u, v in combinations(simple, 2) for w in (u - v, u + v))]
    pairs = [(order, v) for v in vectors for order in (None, *algebra.semidefinite())]
    forms = [dot(v, order.says.args[1].args[0] * v if order else v) for order, v in pairs]
    used = _support(gap(goal), list(map(algebra.multiplied_out, forms)))
    if used is None:
        raise Stuck("no sum of nonnegative quadratic forms was found that gives", goal)
    return algebra.p.show(goal, *(_form(algebra, *pairs[k]) for k in used), why="add these")


def _facts(
    algebra: Algebra, goal: Term, units: Sequence[Term], said: Sequence[Term]
) -> Iterator[Fact]:
    for v in units:
        yield from algebra.at_unit_vector(v, goal, *said)
        for extreme in nodes(EXTREMES, goal, *said):
            if is_gram(square := extreme.args[0]):
                yield algebra.projected(square.args[1] * v, v)
        images = [t.args[0].args[1] * v for t in nodes(EXTREMES, goal) if is_gram(t.args[0])]
        for pair in combinations(images[:3], 2):
            yield algebra.expanded(cauchy_schwarz(algebra.p, *pair))
    for v in islice((v for v in _distinct(algebra, _vectors(goal)) if v not in units), 2):
        for order in (None, *algebra.semidefinite()):
            with suppress(Rejected):
                yield _form(algebra, order, v)
        for extreme in nodes(EXTREMES, goal, *said):
            yield algebra.expanded(algebra.rayleigh(extreme, v))


def by_bounds(
    algebra: Algebra,
    goal: Term,
    units: Sequence[Term],
    said: Sequence[Term],
    budget: int,
    *links: Fact,
) -> Fact:
    """From the bounds on each form at the claim's vectors, and at the unit eigenvectors `units`, by
    a closed-form inequality. `said` are hypotheses, whose extreme eigenvalues count too."""
    facts = {fact.says: fact for fact in _facts(algebra, goal, units, said)}
    return algebra.p.line(
        "closed-form inequality", shown(algebra.p, goal, *facts.values(), *links, budget=budget)
    )
