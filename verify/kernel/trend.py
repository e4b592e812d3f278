"""Shows that a counterexample stays one as a constant moves on in one direction.

The argument is by the form of the claim: each operator is monotone in the part that holds the
constant, and the signs on which that depends are certified on the instance.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from verify.numeric.evaluate import Evaluator
from verify.terms import signs
from verify.terms.build import forall
from verify.terms.monotonicity import direction
from verify.terms.sorts import fits
from verify.terms.term import Term, subterms

_JUMPS = ("floor", "ceil", "if")


class Unknown(Exception):
    """No rule shows the term to be monotone."""


def _agreed(trends: Sequence[int]) -> int:
    if min(trends) < 0 < max(trends):
        raise Unknown
    return min(trends) or max(trends)


class Ray:
    """The values of `constant` from the one that `ev` gives it, upwards (`way` 1) or downwards
    (-1), as far as the claim stays defined. If `signed`, it also ends at 0."""

    def __init__(
        self, ev: Evaluator, constant: Term, way: int, signed: bool, binders: tuple[Term, ...] = ()
    ) -> None:
        self.ev, self.constant, self.way, self.signed = ev, constant, way, signed
        self.binders = binders  # those around the terms that it is asked about
        self.signs, self.trend = cache(self._signs), cache(self._trend)

    def _inside(self, binder: Term) -> "Ray":
        return Ray(self.ev, self.constant, self.way, self.signed, (*self.binders, binder))

    def _at_start(self, t: Term) -> int:
        for found, p in ((signs.NONNEGATIVE, t >= 0), (signs.NONPOSITIVE, t <= 0)):
            for binder in reversed(self.binders):
                p = forall(binder.args[0], binder.args[1], p)
            if self.ev.truth(p).sure.all():
                return found
        return signs.ANY

    def _signs(self, t: Term) -> int:
        """Those that `t` has all along the ray."""
        if self.constant not in t.free or (t is self.constant and self.signed):
            return self._at_start(t)
        if signs.side(found := signs.of_operator(t, self.signs)):
            return found
        with suppress(Unknown):
            if signs.side(found := self._at_start(t)) * self.trend(t) >= 0:  # away from zero
                return found
        return signs.ANY

    def _direction(self, t: Term, k: int) -> int:
        def side(u: Term) -> int:
            if t.op != "div" or u is not t.args[1]:
                return signs.side(self.signs(u))
            # A denominator without jumps cannot change sides, since the ray ends at its zero.
            jumps = any(part.op in _JUMPS and self.constant in part.free for part in subterms(u))
            return signs.side(self.signs(u) if jumps else self._at_start(u))

        if not (way := direction(t, k, side)):
            raise Unknown
        return way

    def _trend(self, t: Term) -> int:
        """1 if `t` never falls along the ray, -1 if it never rises, and 0 if it is constant."""
        if self.constant not in t.free or t is self.constant:
            return self.way * (t is self.constant)
        u = t.args[0]
        if t.op == "named":
            return self.trend(u)
        if t.op in ("sum", "E", "sup") and t.sort == "real" and self.constant not in t.args[1].free:
            return self._inside(t).trend(t.args[2])
        if t.op == "if" and u.op in ("le", "lt") and [a.data for a in t.args[1:]] == [1, 0]:
            return self.trend(u.args[1] - u.args[0])
        if not all(fits(part.sort, "real") for part in (t, *t.args)):
            raise Unknown
        trends = enumerate(map(self.trend, t.args))
        return _agreed([trend and trend * self._direction(t, k) for k, trend in trends])

    def keeps(self, p: Term, true: bool) -> bool:
        """Whether a relation that is true, or false, at the start stays so."""
        if self.constant not in p.free:
            return True
        if p.op == "forall" and self.constant not in p.args[1].free:
            return self._inside(p).keeps(p.args[2], true)
        if p.op not in ("le", "lt"):
            return False
        try:
            gap = _agreed([self.trend(p.args[1]), -self.trend(p.args[0])])
        except Unknown:
            return False
        return gap >= 0 if true else gap <= 0
