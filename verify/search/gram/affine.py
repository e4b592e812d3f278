"""Worst cases in which an operator or a gradient is affine, and is given by its formula.

No table of values shows that a function is quadratic or meets some "for all" of the claim's own,
nor that a rotation is both monotone and Lipschitz. So such a map is taken to be a multiple of the
identity, or of a rotation of the plane.
"""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import fmpq

from verify.kernel.ring import rational
from verify.numeric.arrays import Array
from verify.prove.gram.sampled import Sampled, zeros
from verify.prove.gram.worst import Configuration
from verify.prove.semidefinite.exact import repaired, simple
from verify.terms import maps
from verify.terms.build import Vectors, dot, forall, lam, placeholders, rows, vec
from verify.terms.term import Term

x, y = placeholders(__name__, "x y", "vector")
TURNS = [(fmpq(64 - k * k, 64 + k * k), fmpq(16 * k, 64 + k * k)) for k in range(8, 0, -1)]
Formulas = dict[Term, Term]


def affine_map(sampled: Sampled) -> tuple[Term, Term] | None:
    """A function or an operator whose class may need a formula, and the symbol of its slopes."""
    unlisted = {x for p in sampled.model.classes.of_no_class for x in p.free}
    for f, said in sampled.model.classes.said.items():
        if said["gradient"] and (
            said["quadratic"] or f in unlisted or said["gradient"][0][0] in unlisted
        ):
            return f, said["gradient"][0][0]
        if f.sort == maps.OPERATOR and said["high"] and len(said["low"]) > 1 and not said["prox"]:
            return f, f
    return None


def within_one_disc(sampled: Sampled) -> dict[str, Term]:
    """For each operator that is both monotone and Lipschitz, the narrower class in which its table
    is known to extend."""
    classes, found = sampled.model.classes, {}
    for F, said in classes.said.items():
        low, high = classes.best(F, "low"), classes.best(F, "high")
        if F.sort == maps.OPERATOR and low and high and len(said["low"]) > 1:
            run, rise = y - x, F(y) - F(x)
            inside = dot(rise - low[0] * run, high[0] * run - rise) >= 0
            found[f"the slopes of {F.name}"] = forall([x, y], Vectors, inside)
    return {name: p for name, p in found.items() if name not in sampled.model.given.claim.given}


def _slopes(sampled: Sampled, f: Term, runs: Array, rises: Array) -> Iterator[tuple[fmpq, fmpq]]:
    """Complex numbers by which to multiply: those that fit the worst case, and then extreme
    ones."""
    bounds = (sampled.model.classes.best(f, quality) for quality in ("low", "high"))
    low, high = (sampled.sample(b[0]) if b else fmpq(side) for b, side in zip(bounds, (-9, 9)))
    size = max((runs * runs).sum(), 1e-30)
    along = (runs * rises).sum() / size
    across = max((rises * rises).sum() / size - along**2, 0) ** 0.5 * (f.sort == maps.OPERATOR)
    for denominator in (1000, 10**6):
        a, b = simple(np.array([along, across * (1 - 1e-9)]), denominator)
        yield max(low, min(a, high)), b
    yield from ((low + (high - low) * fmpq(k, 4), fmpq(0)) for k in range(5))
    if f.sort == maps.OPERATOR:
        most = simple(np.array([float(high**2 - low**2) ** 0.5 * (1 - 1e-5)]), 10**6)[0]
        yield from ((low, most * fmpq(k, 8)) for k in range(8, 0, -1))
        yield from ((high * c, high * s) for c, s in TURNS if high * c >= low)


def with_formula(sampled: Sampled, at: Configuration) -> Iterator[tuple[Configuration, Formulas]]:
    """The free vectors lie on a line, about where `at` has them. The others follow exactly."""
    if not (found := affine_map(sampled)) or not (calls := list(sampled.model.calls[found[1]])):
        return
    if any(said["prox"] for said in sampled.model.classes.said.values()):
        return  # its points would not follow from the formula
    (f, slope), span, count = found, sampled.model.span, len(sampled.basis)
    points = np.array([sampled.coordinates(span.linear(c.args[1])) for c in calls])
    images = np.array([sampled.coordinates(span.linear(c)) for c in calls])
    runs, rises, atoms = points - points[0], images - images[0], at.atoms.astype(float)
    free = [k for k, a in enumerate(sampled.basis) if not a.args or a.args[-1].sort == "int"]
    order = [*(k for k in range(count) if k not in free), *free]
    apart = atoms - atoms[free[-1]] * np.isin(range(count), free)[:, None] if free else atoms
    axis = max(apart[free] if free else apart, key=np.linalg.norm)
    line = simple(apart @ axis / (np.linalg.norm(axis) or 1), 1000)
    for a, b in dict.fromkeys(
        _slopes(sampled, f, runs.astype(float) @ atoms, rises.astype(float) @ atoms)
    ):
        matrix = np.array([[a, -b], [b, a]] if b else [[a]], object)
        d = len(matrix)
        equations = np.kron(rises, np.eye(d, dtype=int)) - np.kron(runs, matrix)
        start = np.column_stack([line, zeros(count, d - 1)]).ravel()
        entries = repaired(equations.T, start, [k * d + j for k in order for j in range(d)])
        if entries is not None:
            new = entries.reshape(count, d)
            shift = vec(*map(rational, images[0] @ new - matrix @ (points[0] @ new)))
            product = rows(*(vec(*map(rational, row)) for row in matrix)) * x
            formulas = {slope: lam(x, product + shift)}
            formulas.setdefault(f, lam(x, Fraction(1, 2) * dot(x, product) + dot(shift, x)))
            yield Configuration(new, simple(at.values.astype(float), 10**6)), formulas
