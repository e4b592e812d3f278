"""The rescalings under which terms are homogeneous, by exact linear algebra on their exponents.

A rescaling by c > 0 multiplies a number or a vector x by c^[x], and each member of a set or
outcome of a law likewise. A function f becomes x -> c^[f] f(x / c^[f, 1]). Integers stay as they
are. If the exponents solve every equation, each relation that was met keeps its truth value.
"""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import count

from verify.kernel.algebra import ratio
from verify.terms.build import ZERO, all_of, dot, eq, placeholders, unnamed, within
from verify.terms.properties import GRADIENT, HESSIAN, SUBDIFFERENTIAL
from verify.terms.sorts import BINDERS, RELATIONS
from verify.terms.term import Term

Unknown = tuple[Term, int] | int  # a symbol's value (0) or argument; or a bound variable's number
Form = dict[Unknown, Fraction]  # a linear form in the unknown exponents

# Operators whose arguments, from this position on, all scale as their result does.
_ALIKE = {
    **dict.fromkeys(("add", "neg", "abs", "min", "max", "vec", "rows", "transpose", "trace"), 0),
    **dict.fromkeys(("eigmin", "eigmax", "interval", "finite", "repeat", *RELATIONS, "in"), 0),
    **dict.fromkeys(("if", "pick", "cut", "law"), 1),
}


def combined(*pairs: tuple[Fraction | int, Form]) -> Form:
    out: Form = {}
    for c, form in pairs:
        for unknown, e in form.items():
            out[unknown] = out.get(unknown, 0) + c * e
    return {unknown: e for unknown, e in out.items() if e}


def _homogeneous(p: Term) -> Term | None:
    """The f of `for all c and v: f(c v) = |c| f(v)`."""
    bound = []
    while p.op == "forall" and unnamed(p.args[1]).op == "every":
        bound.append(p.args[0])
        p = p.args[2]
    if p.op != "eq" or [x.sort for x in bound] != ["real", "vector"]:
        return None
    (c, v), (a, b) = bound, map(unnamed, p.args)
    if a.op != "apply" or a.args[1:] != (c * v,) or b.op != "mul":
        return None
    return a.args[0] if tuple(map(unnamed, b.args)) == (abs(c), a.args[0](v)) else None


class Scaling:
    """The equations on the exponents so far, each solved for one unknown."""

    def __init__(self, hypotheses: Iterable[Term]) -> None:
        hypotheses = list(hypotheses)
        self._solved: dict[Unknown, Form] = {}
        self._fresh = count()
        self._done: dict[Term, Form] = {}
        self._norms = set(map(_homogeneous, hypotheses))  # these take an argument in any unit
        for p in hypotheses:
            self.exponent(p)

    def reduced(self, form: Form) -> Form:
        """In the unknowns that are still free."""
        return combined(*((e, self._solved.get(u, {u: Fraction(1)})) for u, e in form.items()))

    def equate(self, a: Form, b: Form) -> None:
        if rest := self.reduced(combined((1, a), (-1, b))):
            unknown = next((u for u in rest if isinstance(u, int)), next(iter(rest)))
            self._solved[unknown] = combined((-1 / rest.pop(unknown), rest))
            for other, form in self._solved.items():
                if unknown in form:
                    self._solved[other] = self.reduced(form)

    def fix(self, symbol: Term) -> None:
        """Leave a symbol as it is; for a function, its values and the point where it is taken."""
        for k in (0, 1):
            self.equate({(symbol, k): Fraction(1)}, {})

    def _any(self) -> Form:
        return {next(self._fresh): Fraction(1)}

    def exponent(self, t: Term, bound: Mapping[Term, Form] | None = None) -> Form:
        """The exponent of `t`. What makes it homogeneous is added to the equations."""
        if t is ZERO or t.op in ("every", "space"):  # these are the same in every unit
            return self._any()
        if bound and not t.free.isdisjoint(bound):
            return self._exponent(t, bound)
        if t not in self._done:
            self._done[t] = self._exponent(t, {})
        return self._done[t]

    def _differentiated(self, p: Term, bound: Mapping[Term, Form]) -> None:
        """A gradient or a subgradient has the unit of its function over that of its point, and a
        Hessian has the point's twice."""
        x, v = placeholders(__name__, "x v", "vector")
        inside = {**bound, x: self._any(), v: self._any()}
        if p.data == HESSIAN:
            Phi, hessian = p.args
            self.exponent(eq(dot(hessian(x, v), x) * x, Phi(x) * v), inside)
        elif p.data == GRADIENT:
            f, slope, U = p.args
            self.exponent(all_of(within(x, U), eq(dot(slope(x), x), f(x))), inside)
        elif p.data == SUBDIFFERENTIAL:
            f, X, slopes = p.args
            self.exponent(all_of(within(x, X), within(v, slopes(x)), eq(dot(v, x), f(x))), inside)

    def _exponent(self, t: Term, bound: Mapping[Term, Form]) -> Form:
        if t.op == "var":
            fixed = t.sort.endswith(("int", "point"))
            return bound[t] if t in bound else {} if fixed else {(t, 0): Fraction(1)}
        if t.op == "holds":
            self._differentiated(t, bound)
            return {}
        if t.op == "named":
            return self.exponent(t.args[0], bound)
        if t.op in BINDERS:
            members = self.exponent(t.args[1], bound)
            if t.args[0].sort.endswith("int"):
                self.equate(members, {})
            body = self.exponent(t.args[2], {**bound, t.args[0]: members})
            if t.op == "prod":
                self.equate(body, {})
            return combined((1, body), (1, members)) if t.op == "integral" else body
        if t.op == "lam":
            return self.exponent(t.args[-1], {**bound, **{x: {} for x in t.args[:-1]}})
        forms = [self.exponent(arg, bound) for arg in t.args]
        match t.op:
            case "mul" | "dot" | "outer":
                return combined(*((1, form) for form in forms))
            case "div":
                return combined((1, forms[0]), (-1, forms[1]))
            case "provided" | "given":
                return forms[1]
            case "inv":
                return combined((-1, forms[0]))
            case "sqrt" | "matrix_sqrt":
                return combined((Fraction(1, 2), forms[0]))
            case "pow" if not t.args[1].free and (e := ratio(t.args[1]).constant) is not None:
                return combined((e, forms[0]))
            case "entry" | "at" | "sample":
                return forms[0]
            case "put":
                self.equate(forms[0], forms[2])
                return forms[0]
            case "apply" if t.args[0] in self._norms:
                return combined((1, forms[0]), (1, forms[1]))
            case "apply":
                for k, form in enumerate(forms[1:], 1):
                    self.equate({(t.args[0], k): Fraction(1)}, form)
                return forms[0]
            case "and" | "or" | "implies" | "past":
                return {}
        alike = forms[_ALIKE[t.op] :] if t.op in _ALIKE else [{}, *forms]  # else: pure numbers
        for form in alike[1:]:
            self.equate(alike[0], form)
        return alike[0]
