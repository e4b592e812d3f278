"""The one form of a problem: a convex function of smooth residuals, plus a regulariser.

The residuals depend on x only through a few scores <x, feature>, and are written as terms. Their
derivatives, the modulus of weak convexity and the Lipschitz constants all follow from that.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce

import numpy as np

from verify.errors import BadInput
from verify.kernel.derivatives import derivative
from verify.numeric.arrays import Array
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.rates.convex import OUTERS, Block, support
from verify.terms.build import where
from verify.terms.term import Term, subterms, variable

CELLS = 24  # into which the range of a lone score is cut, to enclose the derivatives closely
_UFUNCS = {"mul": "multiply", "div": "divide", "pow": "power", "neg": "negative", "if": "where"}
_UFUNCS |= {"le": "less_equal", "lt": "less"}


@dataclass(frozen=True)
class Population:
    """A finite law, uniform on its rows: `features[row, score, :]` and `labels[row, :]`."""

    features: Array
    labels: Array
    regulariser: Sequence[Block]  # side by side, they cover the coordinates of x
    truth: Array  # the planted solution; some centres are drawn near it


@dataclass(frozen=True)
class Problem:
    """The loss is `outer` of `residuals(scores, labels)`; `population(rng, rows, d)` draws data."""

    id: str
    title: str
    outer: str
    residuals: Callable[[list[Term], list[Term]], Sequence[Term]]
    population: Callable[[np.random.Generator, int, int], Population]
    dimensions: Sequence[int] = (4, 8, 16)  # the first serves the study in m

    def risk(self, rng: np.random.Generator, rows: int, d: int) -> Composite:
        data = self.population(rng, rows, d)
        features, size = np.asarray(data.features, float), sum(b.size for b in data.regulariser)
        if self.outer not in OUTERS:
            raise BadInput(f"{self.id}: the outer function is one of {', '.join(OUTERS)}")
        if features.ndim != 3 or features.shape[2] != size or len(data.labels) != len(features):
            raise BadInput(f"{self.id}: features must have the shape (rows, scores, {size})")
        labels = np.asarray(data.labels, float).reshape(len(features), -1)
        if not (np.isfinite(features).all() and np.isfinite(labels).all()):
            raise BadInput(f"{self.id}: the population holds a number that is not finite")
        u = [variable(f"u{k}") for k in range(features.shape[1])]
        b = [variable(f"b{k}") for k in range(labels.shape[1])]
        data = replace(data, features=features, labels=labels)
        return Composite(self.outer, tuple(self.residuals(u, b)), (*u, *b), data)


def slope(t: Term, x: Term) -> Term:
    """The derivative. A term may be given in pieces, if they join smoothly."""
    if t.op == "if":
        return where(t.args[0], slope(t.args[1], x), slope(t.args[2], x))
    return derivative(t, x)


@dataclass(frozen=True)
class Composite:
    """A regularised risk: the mean of the loss over the rows of `data`, plus the regulariser."""

    outer: str
    residuals: tuple[Term, ...]
    letters: tuple[Term, ...]  # the scores, then the labels
    data: Population

    def on(self, rows: Array) -> Composite:
        """The empirical risk of these rows."""
        data = replace(self.data, features=self.data.features[rows], labels=self.data.labels[rows])
        return replace(self, data=data)

    @cached_property
    def scores(self) -> tuple[Term, ...]:
        return self.letters[: self.data.features.shape[1]]

    @cached_property
    def slopes(self) -> tuple[Term, ...]:
        return tuple(slope(c, u) for c in self.residuals for u in self.scores)

    @cached_property
    def _program(self) -> list[Term]:
        return [t for t in subterms(*self.residuals, *self.slopes) if t.op != "var"]

    def linearised(self, x: Array) -> tuple[Array, Array]:
        """At each row of x: residuals[point, row, j], and their slopes[point, row, j, score]."""
        rows, count, size = self.data.features.shape
        scores = (x @ self.data.features.reshape(-1, size).T).reshape(len(x), rows, count)
        values = dict(zip(self.letters, [*scores.transpose(2, 0, 1), *self.data.labels.T]))
        for t in self._program:
            f, args = getattr(np, _UFUNCS.get(t.op, t.op), None), [values[a] for a in t.args]
            if t.op == "num":
                values[t] = np.float64(t.data)
            else:
                values[t] = reduce(f, args) if t.op in ("add", "mul") else f(*args)  # type: ignore[arg-type, misc]
        table = np.empty((len(x), rows, len(self.residuals) + len(self.slopes)))
        for k, t in enumerate((*self.residuals, *self.slopes)):
            table[..., k] = values[t]
        c, slopes = np.split(table, [len(self.residuals)], axis=-1)
        return c, slopes.reshape(*c.shape, count)

    def pullback(self, slopes: Array, y: Array) -> Array:
        """The mean over the rows of the gradient of <y, residuals>."""
        weights = np.einsum("prjk,prj->prk", slopes, y).reshape(len(y), -1)
        return np.asarray(weights @ self.data.features.reshape(weights.shape[1], -1) / y.shape[1])

    def parts(self, x: Array) -> list[tuple[Block, Array]]:
        blocks = self.data.regulariser
        return list(
            zip(blocks, np.split(x, np.cumsum([b.size for b in blocks[:-1]], dtype=int), 1))
        )

    def prox(self, w: Array, step: float) -> tuple[Array, Array]:
        """Of the regulariser alone, with its Jacobian."""
        x, jacobian, start = np.empty_like(w), np.zeros((*w.shape, w.shape[1])), 0
        for block, part in self.parts(w):
            span, start = slice(start, start + block.size), start + block.size
            x[:, span], jacobian[:, span, span] = block.prox(part, step)
        return x, jacobian

    def value(self, x: Array) -> Array:
        """At points of the domain."""
        loss = support(self.outer, self.linearised(x)[0]).mean(1)
        return np.asarray(loss + sum(block.value(part) for block, part in self.parts(x)))

    @property
    def reach(self) -> float:
        return float(np.linalg.norm([block.reach for block in self.data.regulariser]))

    def _largest(self, terms: Sequence[Term]) -> Array:
        """For each row, bounds on these terms' sizes over the domain, by interval arithmetic."""
        features, cells = self.data.features, CELLS if len(self.scores) == 1 else 1
        pieces = self.parts(features.reshape(-1, features.shape[2]))
        reach = sum(b.reach * np.linalg.norm(f, axis=1) for b, f in pieces) + np.zeros(1)
        middles = ((2 * np.arange(cells) + 1) / cells - 1)[:, None]
        ranges = [
            Floats((middles * r).ravel(), np.tile(r / cells, cells))
            for r in reach.reshape(len(features), -1).T
        ]
        labels = [Floats.rounded(np.tile(b, cells)) for b in self.data.labels.T]
        ev = Evaluator(Floats, dict(zip(self.letters, ranges + labels)), {})
        sizes = [np.broadcast_to(abs(ev(t).mid) + ev(t).error, ev.batch) for t in terms]
        found = np.reshape(sizes, (len(terms), cells, -1)).max(1).T
        if not np.isfinite(found).all():
            raise BadInput("the residuals' derivatives are not bounded on the domain")
        return np.asarray(found)

    @cached_property
    def _stretch(self) -> Array:
        return np.asarray(np.linalg.norm(self.data.features, 2, axis=(1, 2)))

    @cached_property
    def _outer_lipschitz(self) -> float:
        return 1.0 if self.outer == "norm" else float(np.sqrt(len(self.residuals)))

    @cached_property
    def score_lipschitz(self) -> Array:
        """For each row, a Lipschitz constant of the loss in the scores."""
        steepest: Array = np.linalg.norm(self._largest(self.slopes), axis=1)
        return self._outer_lipschitz * steepest

    @property
    def lipschitz(self) -> Array:
        """For each row, a Lipschitz constant of the loss in x."""
        return np.asarray(self.score_lipschitz * self._stretch)

    @cached_property
    def rho(self) -> float:
        """Each loss is so weakly convex: the outer function's Lipschitz constant times the
        residuals' curvature."""
        count = len(self.scores)
        curves = self._largest([slope(s, u) for s in self.slopes for u in self.scores])
        hessian = np.linalg.norm(curves.reshape(len(curves), -1, count, count), axis=1)
        largest = (np.linalg.norm(hessian, 2, axis=(1, 2)) * self._stretch**2).max()
        return self._outer_lipschitz * float(largest)
