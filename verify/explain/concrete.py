"""Terms with an instance's numbers put in, and all that is rational worked out. Sums, means and
functions stay as they are, so that a script can compute them however large the instance is."""

from fractions import Fraction

from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.terms.build import ONE, ZERO, vec
from verify.terms.sequences import is_recursive
from verify.terms.sorts import BINDERS, RELATIONS
from verify.terms.term import Term, term
from verify.terms.tidy import rebuilt, simplified

SHORT = 10**60  # a longer rational keeps its name or its formula


def rational(ev: Evaluator, t: Term) -> Fraction | None:
    """The value of a number, where arithmetic gives it exactly."""
    try:
        with balls.precision(PRECISIONS[0]):
            return balls.rational(ev(t).values[0])
    except TooLarge:
        return None


class Concrete:
    """Rewrites terms on one instance. Functions, and numbers that are not short, keep their
    names."""

    def __init__(self, witness: Witness) -> None:
        self.witness, self._ev = witness, witness.evaluator()
        self._done: dict[tuple[Term, frozenset[Term]], Term] = {}

    def meaning(self, symbol: Term) -> Term:
        """What a knob or a defined symbol is."""
        if symbol in self.witness.point:
            return term(self.witness.point[symbol])
        return self(self.witness.instance.definitions[symbol])

    def __call__(self, t: Term, bound: frozenset[Term] = frozenset()) -> Term:
        key = t, bound & t.free
        if key not in self._done:
            value = None if key[1] or t.op == "num" else self._value(t)
            self._done[key] = self._rebuilt(*key) if value is None else value
        return self._done[key]

    def _value(self, t: Term) -> Term | None:
        if t.sort not in ("int", "real", "vector"):
            return None
        try:
            with balls.precision(PRECISIONS[0]):
                found = self._ev(t)
        except TooLarge:
            return None
        entries = []
        for entry in found if t.sort == "vector" else [found]:
            x = balls.rational(entry.values[0])
            if x is None or max(abs(x.numerator), x.denominator) >= SHORT:
                return None
            entries.append(term(x))
        return vec(*entries) if t.sort == "vector" else entries[0]

    def _rebuilt(self, t: Term, bound: frozenset[Term]) -> Term:
        if not t.args:
            return t
        if t.op == "named":
            return self(t.args[0], bound)
        if t.op == "lam":
            return Term("lam", (*t.args[:-1], self(t.args[-1], bound.union(t.args[:-1]))))
        if t.op == "apply" and t.args[0] not in bound:
            f = self.witness.instance.definitions.get(t.args[0], t)
            if f.op == "lam" and not is_recursive(f) and self(f).args[-1].op == "num":
                return self(f).args[-1]
        if t.op in BINDERS:
            x, domain, body = t.args
            return simplified(rebuilt(t, [x, self(domain, bound), self(body, bound | {x})]))
        if t.op == "if" and t.args[0].op in RELATIONS and t.args[0].free.isdisjoint(bound):
            test = self._value(Term("if", (t.args[0], ONE, ZERO)))
            if test is not None:
                return self(t.args[1 if test is ONE else 2], bound)
        return simplified(rebuilt(t, [self(arg, bound) for arg in t.args]))
