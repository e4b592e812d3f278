"""Shows that a table of values extends to functions, sets and operators of the stated classes.

Each has rows (point, slope, value), and the theorems that docs/methods.md lists extend them. A set
is read as the function that is 0 on it, whose slopes are its normals; it is the hull of its points.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from graphlib import CycleError
from itertools import chain

from verify.kernel.checker import same
from verify.kernel.instances.continuation import beginnings
from verify.kernel.rejection import Rejected, require
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.numeric.tables import holds_between
from verify.terms import build as b
from verify.terms import maps
from verify.terms.build import ZERO, dot, eq, vec
from verify.terms.declared import Minimum, membership_in, minimum_in, qualities_in
from verify.terms.interpolation import ONE_ROW, OTHER_ROW, STEEP, pair_condition, slope_symbol
from verify.terms.term import Term, term
from verify.terms.unrolling import cases_of

(x, u, fx), y = ONE_ROW, OTHER_ROW[0]


class Extension:
    def __init__(self, ev: Evaluator) -> None:
        self.ev, self.calls, self.minima = ev, ev.calls, list[Minimum]()
        self.said: dict[Term, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        self.rows: dict[Term, list[tuple[Term, Term, Term]]] = defaultdict(list)

    def sure(self, p: Term) -> None:
        require(self.ev.truth(p).sure.all(), "a condition fails")

    def takes(self, p: Term) -> bool:
        """Whether `p` holds if the table passes all the checks, once this has added to them."""
        listed = not any(" " in t.sort and t in self.ev.definitions for t in p.free)
        if listed and (found := qualities_in(p)):
            for quality, value in found[1].items():
                self.said[found[0]][quality].append(value)
        elif listed and (least := minimum_in(p)):
            self.minima.append(least)
        elif listed and (member := membership_in(p)):
            f, point, slope = member
            self.rows[f].append((point, slope, f(point) if f.sort == maps.FUNCTION else ZERO))
        elif (parts := cases_of(p)) is not None:
            return all(map(self.takes, parts))
        else:  # an equation may be the very definition of its left side, with no rational value
            truth, a = self.ev.truth(p), p.args[0] if p.op == "eq" else None
            equal = a is not None and any(same(t, p.args[1]) for t in (a, self.calls.meaning(a)))
            return bool(truth.sure.all() or (equal and truth.defined.all()))
        return True

    def slope(self, f: Term) -> Term:
        return [*self.said[f]["gradient"], slope_symbol(f)][0] if f.sort == maps.FUNCTION else f

    def ends(self, f: Term) -> tuple[Term, Term | None]:
        """Of a class, perhaps narrower than the stated one, in which the rows can be extended."""
        said = self.said[f]
        convex = bool(said["lipschitz"]) or f.sort in (maps.SET, maps.SET_VALUED)
        highs = said["high"] or [STEEP] * (bool(said["gradient"]) or f.sort == maps.OPERATOR)
        low = b.maximum(-STEEP, *said["low"], *[ZERO] * convex)
        return low, b.minimum(*highs) if highs else None

    def between_rows(self, f: Term, p: Term) -> None:
        require(holds_between(self.ev, p, self.rows[f]), "the rows have no extension")

    def gather(self, f: Term) -> list[Term]:
        """Makes a row of each call of f and of the maps that belong to it, and lists these."""
        said, slope = self.said[f], self.slope(f)
        value = f if f.sort == maps.FUNCTION else b.lam(x, ZERO)
        for call in self.calls.of(f, slope):
            require([t.sort for t in call.args[1:]] == ["vector"], "that is no call at a point")
            self.rows[f].append((call.args[1], slope(call.args[1]), value(call.args[1])))
        for symbol, rho in zip(said["prox"], said["rho"]):
            self.sure(self.ends(f)[0] + rho >= 0)
            for call in self.calls.of(symbol):
                *_, step, centre = term(1), *call.args[1:]
                self.sure(maps.allows_step(step, rho))
                self.rows[f].append((call, (centre - call) / step, value(call)))
        require(len({*said["gradient"]}) < 2, "it has two gradients")
        return [*{f, slope}, *said["prox"]]

    def balance(self, least: Minimum) -> None:
        """Subgradients that balance show the minimum of a convex sum. Any other function must stand
        alone, and no gradient step may promise less: its extension then has no lower value."""
        at, functions, tilt, over = least
        slope = b.total([tilt, *(self.slope(f)(at) for f in functions)])
        if over is None:
            self.sure(eq(slope, vec(0)))
        else:
            self.rows[over].append((at, -slope, ZERO))
        if not self.ev.truth(b.total(self.ends(f)[0] for f in functions) >= 0).sure.all():
            f, high = functions[0], self.ends(functions[0])[1]
            alike = [m for m in self.minima if f in m.functions]
            require(alike == [(at, [f], vec(0), None)], "the sum may not be convex")
            fall = ZERO if high is None else dot(u, u) / (2 * b.provided(high > 0, high))
            self.between_rows(f, f(at) <= fx - fall)

    def check(self, f: Term) -> None:
        said, (low, high) = self.said[f], self.ends(f)
        self.sure(low < (low + 1 if high is None else high))
        self.between_rows(f, pair_condition(f, low, high))
        for quality, w in (("lipschitz", u), ("diameter", x - y)):
            for size in said[quality]:
                self.sure(b.all_of(size >= 0, low <= 0))
                self.between_rows(f, dot(w, w) <= size**2)

    def meets(self, hypotheses: Iterable[Term]) -> list[Term]:
        """The hypotheses that an extension of the table meets. `Rejected` if it may have none."""
        with suppress(TooLarge, RecursionError, CycleError):
            ev, written = self.ev, {p: self.calls.parts(p) for p in hypotheses}
            endless = beginnings(ev, chain(*written.values()))
            met = [p for p, qs in written.items() if all(self.takes(endless.get(q, q)) for q in qs)]
            objects = {*self.said, *self.rows, *(f for m in self.minima for f in m.functions)}
            objects |= {m.over for m in self.minima if m.over is not None}
            objects |= {t.args[0] for t in ev.calls.listed if t.sort == "real"} - ev.calls.sequences
            symbols = [*ev.calls.sequences, *(s for f in objects for s in self.gather(f))]
            others = {t.args[0] for t in ev.calls.listed}.difference(symbols)  # of no stated class
            symbols += [s for f in others for s in self.gather(f)]
            apart = {s for s in symbols if s.op == "var" and s not in ev.definitions}
            require(len(apart) == len(symbols), "a symbol has two meanings")
            for least in self.minima:
                self.balance(least)
            for f in objects | others:
                self.check(f)
            return met
        raise Rejected("the table is incomplete")
