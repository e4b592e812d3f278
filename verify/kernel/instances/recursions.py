"""Shows that an instance's sequences meet a condition at every index, however many there are.

Up to a *horizon*, past which no definition changes its formula, the terms are evaluated. The rest
is an induction: the latest term is replaced by its recursion, and those before it are unknowns. It
also shows that each later term is defined, and is computed from earlier ones.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from itertools import product

from verify.errors import BadInput
from verify.kernel.algebra import normal, ratio
from verify.kernel.instances.hypotheses import Hypotheses
from verify.kernel.instances.unfolding import Entries, Unfolding
from verify.kernel.rejection import Rejected
from verify.numeric import balls, indices
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.numeric.values import Value
from verify.terms.build import FALSE, TRUE, Range, eq, implies, lam, node, rows, vec
from verify.terms.defined import conditions
from verify.terms.sequences import Statement, is_recursive, likely_invariants, rule_in
from verify.terms.term import Term, fresh, skeleton, substitute, term

Trusts = frozenset[str] | None  # what a demonstration takes on trust; None if there is none
EDGE, MOST_SINGLY = 8, 200  # indices shown one by one: at each end of a stretch, and in all


def _all(found: Iterable[Trusts]) -> Trusts:
    trusts = frozenset[str]()
    for more in found:
        if more is None:
            return None
        trusts |= more
    return trusts


class _Window(Unfolding):
    """At an index `now` in low..high. With `still`, the induction also claims that each sequence
    which seems to have stopped changing keeps its value."""

    def __init__(
        self, ev: Evaluator, claimed: Sequence[Term], low: int, high: int | None, still: bool
    ) -> None:
        super().__init__(ev, claimed)
        self.low, self.high, self.still = low, high, still
        self.now = term(low) if low == high else self.unknown("int")
        ends = [self.now >= low] + ([] if high is None else [self.now <= high])
        self.known += ends if low != high else []
        self.earlier: dict[tuple[bytes, int], tuple[Term, Term]] = {}  # a sequence, its stand-in

    def __call__(self, t: Term) -> Entries:
        """Indices are put in normal form, and a test that is linear in them is decided."""
        u = super().__call__(t)
        if isinstance(u, tuple) or u.free != {self.now} or conditions(u):
            return u
        if u.op in ("le", "lt") and u.args[0].sort == u.args[1].sort == "int":
            gap = lam(k := self.now, u.args[1] - u.args[0] - int(u.op == "lt"))
            rise, start = (ratio(t).constant for t in (gap(k + 1) - gap(k), gap(self.low)))
            if rise is not None and start is not None:
                end = rise or start if self.high is None else start + rise * (self.high - self.low)
                return TRUE if min(start, end) >= 0 else FALSE if max(start, end) < 0 else u
        return normal(u) if u.sort == "int" else u

    def _back(self, index: Term) -> int:
        if (back := ratio(self.now - self(index)).constant) is None:
            raise TooLarge
        return int(back)

    def _before(self, a: Term, back: int) -> Term:
        """What stands for a(now - back). The induction starts from values that are defined."""
        if (skeleton(a), back) not in self.earlier:
            if back < 0 or not indices.are_defined(self.ev, a, self.low - back, self.low - 1):
                raise TooLarge
            value = a(self.low - 1)
            if not (self.still and back == 1 and indices.seems_still(self.ev, a, self.low)):
                size = range(len(self.ev(value)) if value.sort == "matrix" else 0)
                entries = [vec(*(self.unknown() for _ in size)) for _ in size]
                value = rows(*entries) if size else self.unknown(value.sort)
            self.earlier[skeleton(a), back] = a, value
        return self.earlier[skeleton(a), back][1]

    def _meaning(self, t: Term) -> Term:
        if t.op != "apply" or not is_recursive(f := self.resolve(a := t.args[0])):
            return super()._meaning(t)
        if (index := self(t.args[1])).op != "num":
            return self._before(a, back) if (back := self._back(index)) else f(self.now)
        if not indices.are_defined(self.ev, a, int(index.data), int(index.data)):
            raise TooLarge
        if index is self.now or self(f(index).args[0].args[0]) is TRUE:  # or it is a first value
            return f(index)
        return self._valued(self.ev(t), t.sort) if index is t.args[1] else a(index)

    def _valued(self, value: Value, sort: str) -> Term:
        if isinstance(value, tuple):
            inner, join = ("vector", rows) if sort == "matrix" else ("real", vec)
            return join(*(self._valued(entry, inner) for entry in value))
        exact = balls.rational(value.values[0])
        return self._enclosed(value.values[0]) if exact is None else term(exact)

    def _folded(self, t: Term) -> Entries:
        """A running sum, product or maximum is a sequence too."""
        j, span, body = t.args
        if t.op not in ("sum", "prod", "sup") or self.now not in span.free or span.op != "range":
            return super()._folded(t)
        k, first = fresh(j, t, j), self.whole(span.args[0])
        if not self.unknowns.isdisjoint(body.free) or first > self.low - 3:
            raise TooLarge
        running = lam(k, node(t.op, j, Range(first, k), body))
        if (back := self._back(span.args[1])) > 0:
            return self(self._before(running, back))
        parts = running(self.now - back - 1), substitute(body, {j: self.now - back})
        return self(node({"sum": "add", "prod": "mul", "sup": "max"}[t.op], *parts))


class Induction:
    def __init__(self, ev: Evaluator, claimed: Sequence[Term]) -> None:
        self.ev, self.claimed = ev, claimed
        self._window = cache(lambda *where: _Window(ev, claimed, *where))
        self._invariants = cache(self._find_invariants)

    def shown(self, p: Term) -> Trusts:
        """What it takes on trust that the instance meets `p`; None if that is not shown."""
        with suppress(TooLarge, Rejected, RecursionError, BadInput):
            if (rule := rule_in(p)) is None:
                return self._at(p, indices.latest(self.ev, p))
            whole, (said, lead) = Unfolding(self.ev, ()).whole, indices.aligned(self.ev, rule)
            first, found = whole(rule.first) + lead, list[Trusts]()
            last = indices.horizon(self.ev, first) if rule.last is None else whole(rule.last) + lead
            doubtful = indices.in_doubt(self.ev, said, first, last)
            found += [self._between(said, last + 1, None)] if rule.last is None else []
            middle = [] if None in found else doubtful[EDGE:-EDGE]
            if middle[1:] and (trusts := self._between(said, middle[0], middle[-1])) is not None:
                found, doubtful = [*found, trusts], doubtful[:EDGE] + doubtful[-EDGE:]
            if None not in found and len(doubtful) <= MOST_SINGLY:
                return _all([*found, _all(self._at(said(k), k) for k in doubtful)])
        return None

    def _given(self, window: _Window, facts: Sequence[Statement], p: Term) -> Trusts:
        """`p`, where each of `facts` holds at the two indices before the window's."""
        for fact, back in product(facts[::-1], (1, 2)):
            p = implies(fact(window.now - back), p)
        return Hypotheses(self.ev, self.claimed, window).shown(p)

    def _at(self, p: Term, index: int) -> Trusts:
        return self._given(self._window(index, index, False), (), p)

    def _between(self, said: Statement, low: int, high: int | None) -> Trusts:
        for helped, still in product((False, True), (True, False)):
            window = self._window(low, high, still)
            facts, trusts = self._invariants(window) if helped else ([], frozenset[str]())
            found, done = [trusts, self._given(window, facts, said(window.now))], 0
            while None not in found and done < len(window.earlier):  # which grows on the way
                a, before = list(window.earlier.values())[done]
                kept = before if window.unknowns.isdisjoint(before.free) else a(window.now)
                found.append(self._given(window, facts, eq(a(window.now), kept)))
                done += 1
            if None not in found:
                return _all(found)
        return None

    def _find_invariants(self, window: _Window) -> tuple[list[Statement], Trusts]:
        """The most that hold just before the window, and together carry each other forward."""
        sequences = [a for a, _ in window.earlier.values()]
        found: dict[Statement, Trusts] = {
            fact: _all(self._at(fact(k), k) for k in (window.low - 1, window.low - 2))
            for fact in likely_invariants(sequences, indices.endless(self.ev, self.claimed))
        }
        while True:
            facts = [fact for fact, trusts in found.items() if trusts is not None]
            found = {f: _all([found[f], self._given(window, facts, f(window.now))]) for f in facts}
            if None not in found.values():
                return facts, _all(found.values())
