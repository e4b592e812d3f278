"""Random values for the totals, the parameters and one point, which meet what is known of them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from verify.numeric.arrays import Array, TooLarge
from verify.numeric.evaluate import Evaluator
from verify.numeric.floats import Floats
from verify.numeric.ranges import ranges, sign
from verify.prove.context import Context
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, unnamed
from verify.terms.operators import SCALAR
from verify.terms.solving import bounds, solution
from verify.terms.sorts import fits
from verify.terms.term import Term, replace, skeleton, substitute, variable

DRAWS, KEPT = 20_000, 2_000


def replaced(t: Term, values: Mapping[Term, Term]) -> Term:
    """`t` with new values for some subterms. A label goes if its meaning changes."""
    if (inner := unnamed(t)) in values:
        return values[inner]
    args = tuple(replaced(arg, values) for arg in inner.args)
    return t if args == inner.args else Term(inner.op, args, inner.data)


class Variables:
    """A variable for each number that is no closed form, such as a total or an entry."""

    def __init__(self) -> None:
        self._names: dict[bytes, Term] = {}
        self._meanings: dict[Term, Term] = {}

    def plain(self, t: Term) -> Term:
        """`t` as a closed form in these variables."""
        inner = unnamed(t)
        if inner.sort == "prop" and inner.op in ("forall", "holds", "in"):
            return inner
        numbers = all(arg.sort in ("int", "real", "prop") for arg in inner.args)
        if numbers and (inner.op in SCALAR or inner.op == "if" or inner.sort == "prop"):
            return Term(inner.op, tuple(map(self.plain, inner.args)), inner.data)
        if inner.op == "provided":
            return self.plain(inner.args[1])
        if not fits(t.sort, "real"):
            return t
        x = self._names.setdefault(skeleton(t), variable(f"part {len(self._names)}"))
        self._meanings.setdefault(x, t)
        return x

    def restored(self, t: Term) -> Term:
        return replace(t, self._meanings)


def solved_for(p: Context, relation: Term, t: Term) -> list[tuple[int, Term]]:
    """The upper (1) and lower (-1) bounds on its part `t` that the relation seems to come to."""
    names = Variables()
    said = (fact.says for fact in p.known if fact.says.op in ("le", "lt"))
    known, plain, x = [names.plain(q) for q in said], names.plain(relation), names.plain(t)
    signs = partial(sign, ranges(plain.free, list(filter(is_closed_form, known))))
    return [(side, names.restored(end)) for side, end in bounds(plain, x, signs, goal=True)]


class Samples:
    """Of the variables in `terms` and in `conditions`, all of which are closed forms."""

    def __init__(self, terms: Sequence[Term], conditions: Sequence[Term]) -> None:
        self._solved: dict[Term, Term] = {}
        conditions = list(filter(is_closed_form, conditions))
        for p in (p for p in conditions if p.op == "eq"):
            self._solve(substitute(p, self._solved))
        conditions = [substitute(p, self._solved) for p in conditions if p.op != "eq"]
        free = frozenset().union(*(self._spelt(t).free for t in (*terms, *conditions)))
        rng = np.random.default_rng(0)
        box = ranges(sorted(free, key=str), conditions)
        # Most values are of moderate size, where a wrong coefficient shows best.
        width = rng.choice([0.1, 0.25, 0.5], DRAWS)
        self._columns: dict[Term, Array] = {}
        for x, knob in box.items():
            u = 0.54 + width * rng.uniform(-1, 1, DRAWS)
            if knob.low is None and knob.high is None:
                u = 0.5 + rng.choice([-0.5, 0.5], DRAWS) * u
            bounded = knob.low is not None and knob.high is not None
            self._columns[x] = knob.spread(rng.random(DRAWS) if bounded else u.clip(0, 1))
        met, ev = np.ones(DRAWS, bool), self._evaluator(self._columns)
        for p in conditions:
            met &= ev.truth(p).likely & ev.truth(p).defined
        kept = np.flatnonzero(met)[:KEPT]
        self.count = len(kept)
        self._columns = {x: column[kept] for x, column in self._columns.items()}
        self._ev = self._evaluator(self._columns)

    def _solve(self, equation: Term) -> None:
        for x in sorted(equation.free, key=lambda x: (x.sort == "int", x.name), reverse=True):
            if x.sort == "real" and (found := solution(equation, x, ONE)):
                self._solved = {y: substitute(t, {x: found.value}) for y, t in self._solved.items()}
                self._solved[x] = found.value
                return

    def _spelt(self, t: Term) -> Term:
        return substitute(t, self._solved)

    @staticmethod
    def _evaluator(columns: dict[Term, Array]) -> Evaluator:
        return Evaluator(Floats, {x: Floats.rounded(c) for x, c in columns.items()}, {})

    def values(self, t: Term, zero: Term | None = None) -> Array:
        """With nan where it is undefined. The variable `zero` is then 0 throughout."""
        ev = self._ev
        if zero is not None:
            ev = self._evaluator(self._columns | {zero: np.zeros(self.count)})
        with suppress(TooLarge):
            return np.broadcast_to(ev(self._spelt(t)).mid, self.count)
        return np.full(self.count, np.nan)

    def allow(self, p: Term) -> bool:
        """Whether there are samples, and the proposition may hold at each."""
        return self.count > 0 and bool(self._ev.truth(self._spelt(p)).possible.all())

    def can_vanish(self, x: Term) -> bool:
        return x not in self._solved
