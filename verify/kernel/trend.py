"""Shows that a counterexample stays one as a constant moves on in one direction.

The argument is by the form of the claim: each operator is monotone in the part that holds the
constant, and the signs on which that depends are certified on the instance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.kernel.witness import truth
from verify.numeric.evaluate import Evaluator
from verify.terms.build import forall, log
from verify.terms.solving import is_even
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, subterms

_RISING = frozenset(
    {"add", "min", "max", "exp", "log", "sqrt", "sinh", "tanh", "asin", "atan", "erf"}
    | {"asinh", "acosh", "atanh", "floor", "ceil"}
)
_FALLING = frozenset({"neg", "erfc", "acos"})


class Unknown(Exception):
    """No rule shows the term to be monotone."""


def _agreed(trends: Sequence[int]) -> int:
    if min(trends) < 0 < max(trends):
        raise Unknown
    return min(trends) or max(trends)


@dataclass(frozen=True)
class Ray:
    """The values of `constant` from the one that `ev` gives it, upwards (`way` 1) or downwards
    (-1), as far as the claim stays defined. If `signed`, it also ends at 0."""

    ev: Evaluator
    constant: Term
    way: int
    signed: bool
    binders: tuple[Term, ...] = ()

    def _sign_here(self, t: Term) -> int:
        for s, p in ((1, t >= 0), (-1, t <= 0)):
            for binder in reversed(self.binders):
                p = forall(binder.args[0], binder.args[1], p)
            if truth(self.ev, p).sure.all():
                return s
        raise Unknown

    def sign(self, t: Term) -> int:
        """1 if `t` is nonnegative all along the ray, and -1 if nonpositive."""
        if self.constant not in t.free or (t is self.constant and self.signed):
            return self._sign_here(t)
        if is_even(t) or t.op in ("exp", "sqrt", "cosh"):
            return 1
        if t.op == "pow" and self._sign_or_none(t.args[0]) > 0:
            return 1
        if t.op in ("mul", "div", "neg"):
            negatives = sum(self.sign(arg) < 0 for arg in t.args) + (t.op == "neg")
            return -1 if negatives % 2 else 1
        if t.op == "add" and len(signs := {self._sign_or_none(arg) for arg in t.args}) == 1:
            return signs.pop() or self._moving_away(t)
        return self._moving_away(t)

    def _sign_or_none(self, t: Term) -> int:
        try:
            return self.sign(t)
        except Unknown:
            return 0

    def _moving_away(self, t: Term) -> int:
        if (s := self._sign_here(t)) * self.trend(t) < 0:
            raise Unknown
        return s

    def trend(self, t: Term) -> int:
        """1 if `t` never falls along the ray, -1 if it never rises, and 0 if it is constant."""
        if self.constant not in t.free or t is self.constant:
            return self.way * (t is self.constant)
        u = t.args[0]
        if t.op == "named":
            return self.trend(u)
        if t.op in BINDERS and t.sort == "real" and self.constant not in t.args[1].free:
            return replace(self, binders=(*self.binders, t)).trend(t.args[2])
        if t.op == "if" and u.op in ("le", "lt") and [a.data for a in t.args[1:]] == [1, 0]:
            return self.trend(u.args[1] - u.args[0])
        if t.sort not in ("int", "real") or u.sort not in ("int", "real"):
            raise Unknown
        if t.op in _RISING or t.op in _FALLING:
            return _agreed([self.trend(arg) for arg in t.args]) * (1 if t.op in _RISING else -1)
        if is_even(t) or t.op == "cosh":
            return self.sign(u) * self.trend(u)
        if t.op == "mul":
            return _agreed([self._times(self.trend(a), t.args, k) for k, a in enumerate(t.args)])
        if t.op == "div":  # the ray ends where the denominator vanishes, if it has no jumps
            below = t.args[1]
            moving = (part for part in subterms(below) if self.constant in part.free)
            smooth = not any(part.op in ("floor", "ceil", "if") for part in moving)
            side = self._sign_here(below) if smooth else self.sign(below)
            return _agreed([self.trend(u) * side, self._times(-self.trend(below), t.args, 1)])
        if t.op == "pow" and self.constant not in u.free:
            return self.sign(log(u)) * self.trend(t.args[1])
        if t.op == "pow" and self.constant not in t.args[1].free and self.sign(u) > 0:
            return self.sign(t.args[1]) * self.trend(u)
        raise Unknown

    def _times(self, trend: int, factors: Sequence[Term], skipped: int) -> int:
        for k, factor in enumerate(factors):
            trend *= self.sign(factor) if trend and k != skipped else 1
        return trend

    def keeps(self, p: Term, true: bool) -> bool:
        """Whether a relation that is true, or false, at the start stays so."""
        if self.constant not in p.free:
            return True
        if p.op == "forall" and self.constant not in p.args[1].free:
            return replace(self, binders=(*self.binders, p)).keeps(p.args[2], true)
        if p.op not in ("le", "lt"):
            return False
        try:
            gap = _agreed([self.trend(p.args[1]), -self.trend(p.args[0])])
        except Unknown:
            return False
        return gap >= 0 if true else gap <= 0
