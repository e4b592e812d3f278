"""What the search knows of one goal."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from verify.kernel.closed.certificate import Step
from verify.kernel.closed.region import Bound, Goal
from verify.numeric.intervals import LINE, ball
from verify.prove.closed.effort import Effort, size
from verify.prove.closed.roots import roots
from verify.prove.closed.samples import Samples
from verify.terms.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from verify.terms.term import Term, fresh, subterms, variable

Move = list[Step]  # each step applies to the last goal that the one before it leaves
ARITHMETIC = ("num", "var", "pi", "add", "neg", "mul", "div")
PIECEWISE = ("abs", "min", "max", "floor")


def by_name(variables: frozenset[Term]) -> list[Term]:
    return sorted(variables, key=lambda x: x.name)


def atoms(t: Term) -> list[Term]:
    """The functions of variables in a normal form, inner ones first."""
    return [
        s
        for s in subterms(t)
        if s.free and s.op not in ARITHMETIC
        if not (s.op == "pow" and s.args[1].op == "num" and s.args[1].sort == "int")
    ]


def is_algebraic(atom: Term) -> bool:
    root = atom.op == "pow" and atom.args[1].op == "num" and atom.args[1].data.denominator <= 12
    return root or atom.op in PIECEWISE


class View:
    """A goal with its normal form `f` and its values at sample points. It is `false` if it fails at
    one of them."""

    def __init__(
        self, goal: Goal, samples: Samples, effort: Effort, after: Callable[[Goal, Move], "View"]
    ) -> None:
        self.goal, self.samples, self.effort, self._after = goal, samples, effort, after
        self.region, self.strict = goal.region, goal.signs == POSITIVE
        self.form = goal.region.form(goal.term)
        self.f = self.form.term
        self.false = samples.refute(self.f, goal.signs)
        self.variables = by_name(self.f.free)
        self.in_one_variable = len(self.f.free | self.region.variables) == 1 == len(self.variables)

    def after(self, *move: Step) -> "View":
        """The last goal that these steps leave."""
        return self._after(self.goal, list(move))

    @cached_property
    def atoms(self) -> list[Term]:
        return atoms(self.f)

    def new_variable(self, name: str) -> Term:
        return fresh(variable(name), self.goal.term, *self.region.variables)

    def ends(self, x: Term, side: int) -> list[Bound]:
        """The bounds that x lies above (POSITIVE) or below, less those that others imply."""
        weak = NONNEGATIVE if side == POSITIVE else NONPOSITIVE
        found = [b for b in self.region.bounds(x) if within(b.signs, weak)]
        for b in list(found):
            if any(c is not b and self.region.shows(c.end - b.end, weak) for c in found):
                found.remove(b)
        return found

    def roots(self, t: Term, x: Term) -> list[Term]:
        """Values of x at which `t` may be zero, if they are defined at every sample."""
        self.effort.spend(20 * size(t))
        low, high = self.region.box.get(x, LINE)
        if not high - low < 13 and any(a.op in ("sin", "cos") and x in a.free for a in atoms(t)):
            return []  # there are too many
        found = roots(self.region, t, x)
        return [self.region.normal(r) for r in found if self.is_defined(r)]

    def is_defined(self, t: Term) -> bool:
        return all(y.is_finite() for y in self.samples.values(t))

    def is_signed(self, t: Term) -> bool:
        return self.region.shows(t, NONNEGATIVE) or self.region.shows(t, NONPOSITIVE)

    def value(self, t: Term) -> Any:
        """A ball around a term without variables."""
        return ball(self.region.enclose(t))

    def decide_sign(self, t: Term) -> Move:
        """A lemma on the sign of `t` if the samples show just one. Else cases: at a root of `t` if
        one is found, since that gives bounds on a variable, or on the sign itself."""
        if side := self.samples.side(t):
            return [("have", t, side | NIL)]
        hard = [f for f, _ in self.region.form(t).factors if self.samples.changes_sign(f)]
        for f in hard:
            for x in by_name(f.free):
                for root in self.roots(f, x):
                    if self.samples.changes_sign(x - root):
                        return [("cases", x - root, NEGATIVE)]
        return [("cases", t, NEGATIVE)]
