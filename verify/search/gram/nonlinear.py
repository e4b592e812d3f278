"""For a claim that is not linear in the Gram matrix. Its model has values such as a norm or
exp(f(x)) that stand free; here they are computed from the vectors and the other values."""

import numpy as np

from verify.kernel.algebra import normal
from verify.numeric.arrays import Array
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.prove.gram.model import Inequality
from verify.prove.gram.sampled import Sampled
from verify.prove.gram.worst import Configuration
from verify.search.gram.polish import System
from verify.terms.forms import meant
from verify.terms.term import Term, term

NUDGE = 1e-7  # of a difference quotient


def derived(sampled: Sampled) -> dict[Term, int]:
    """The values that are no calls, with their places."""
    return {t: place for t, place in sampled.model.values.items() if t.op != "apply"}


class Nonlinear(System):
    """The inequalities that only bound such values are left out."""

    def __init__(self, sampled: Sampled, left: Inequality, bound: Inequality | None) -> None:
        bounding = set(sampled.model.bounding)
        super().__init__(sampled, left, bound, [row for row in sampled.rows if row not in bounding])
        self.derived, linear = derived(sampled), sampled.model.span.linear
        self.products = {
            t: np.array([sampled.coordinates(linear(v)) for v in t.args]).astype(float)
            for t in meant(*self.derived)
            if t.op == "dot"
        }

    def _computed(self, atoms: Array, values: Array) -> Array:
        """The derived values of a batch of configurations, whose first axis is the batch."""
        model = self.sampled.model
        known = {t: values[:, place] for t, place in model.values.items() if t.op == "apply"}
        known |= {t: ((u @ atoms) * (v @ atoms)).sum(1) for t, (u, v) in self.products.items()}
        ev = Evaluator(Floats, {t: Floats(x, 0 * x) for t, x in known.items()}, {}, trusting=True)
        for name, value in model.fixed:
            ev.root.values[normal(name)] = ev(term(value))
        return np.array([np.broadcast_to(ev(t).mid, len(values)) for t in self.derived])

    def gaps(self, at: Configuration) -> Array:
        """In floats, even of an exact configuration: the kernel decides."""
        atoms, values = at.atoms.astype(float), at.values.astype(float)
        values[list(self.derived.values())] = self._computed(atoms[None], values[None])[:, 0]
        with np.errstate(all="ignore"):
            return np.nan_to_num(super().gaps(Configuration(atoms, values)), nan=-1e30)

    def slopes(self, at: Configuration, wanted: Array) -> Array:
        flat, size = np.append(at.atoms, at.values), at.atoms.size
        batch = flat + NUDGE * np.eye(len(flat) + 1, len(flat))
        found = self._computed(batch[:, :size].reshape(-1, *at.atoms.shape), batch[:, size:])
        inner = np.nan_to_num((found[:, :-1] - found[:, -1:]) / NUDGE, posinf=0, neginf=0)
        outer, places = super().slopes(at, wanted), [size + k for k in self.derived.values()]
        through = outer[:, places] @ inner
        outer[:, places] = 0
        return np.asarray(outer + through)
