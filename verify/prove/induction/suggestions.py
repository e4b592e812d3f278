"""Antiderivatives and antidifferences, from SymPy. Nothing here is trusted."""

from contextlib import suppress
from fractions import Fraction
from functools import cache
from typing import Any

from verify.terms.build import ONE, exp, log, node, pi, product, total, unnamed
from verify.terms.operators import FUNCTIONS
from verify.terms.term import Term, subterms, term

LARGEST = 40  # parts of a term that SymPy is asked about, since it cannot be told when to stop


class _Foreign(Exception):
    """The expression has no counterpart on the other side."""


class _Translation:
    """Each largest part that does not hold x, and is not made by arithmetic, is a symbol."""

    def __init__(self, x: Term) -> None:
        import sympy

        self.sympy, self.x = sympy, x
        self.symbols: dict[Term, Any] = {}

    def there(self, t: Term) -> Any:
        t, sympy = unnamed(t), self.sympy
        if t.op in ("num", "pi"):
            return sympy.pi if t.op == "pi" else sympy.Rational(*t.data.as_integer_ratio())
        if t is self.x or (self.x not in t.free and t.op not in ("add", "neg", "mul", "div")):
            return self.symbols.setdefault(t, sympy.Symbol(f"s{len(self.symbols)}", positive=True))
        if t.op not in FUNCTIONS and t.op not in ("add", "neg", "mul", "div", "pow"):
            raise _Foreign
        a, *rest = args = list(map(self.there, t.args))
        match t.op:
            case "add" | "mul" | "pow":
                return getattr(sympy, t.op.title())(*args)
            case "neg" | "div":
                return a / rest[0] if rest else -a
        if t.op in ("abs", "min", "max", "floor", "ceil") or not hasattr(sympy, t.op):
            raise _Foreign
        return getattr(sympy, t.op)(*args)

    def back(self, e: Any) -> Term:
        """Powers are written in the forms that the kernel differentiates."""
        if e.is_Rational:
            return term(Fraction(e.p, e.q))
        if e.is_Symbol:
            return next(t for t, symbol in self.symbols.items() if symbol == e)
        if e in (self.sympy.pi, self.sympy.E):
            return pi if e == self.sympy.pi else exp(1)
        args, name = list(map(self.back, e.args)), type(e).__name__
        if e.is_Add or e.is_Mul:
            top = [a for a in args if not (a.op == "div" and a.args[0] is ONE)]
            below = [a.args[1] for a in args if a not in top]
            return (
                total(args)
                if e.is_Add
                else product(top) / product(below)
                if below
                else product(top)
            )
        if e.is_Pow and e.exp.is_Rational and e.exp < 0:
            return 1 / self.back(e.base**-e.exp)
        if e.is_Pow:
            return args[0] ** args[1]
        if name not in FUNCTIONS:
            raise _Foreign
        return 1 - node("erfc", *args) if name == "erf" else node(name, *args)


def differentiable(t: Term, x: Term) -> Term:
    """`t` with each power that is not by a number as an exponential."""
    if x not in t.free or t is x:
        return t
    args = tuple(differentiable(arg, x) for arg in t.args)
    if t.op == "pow" and args[1].op != "num":
        return exp(args[1] * log(args[0]))
    row = FUNCTIONS.get(t.op)
    return (
        differentiable(row.definition(*args), x)
        if row and row.definition
        else Term(t.op, args, t.data)
    )


@cache
def antiderivative(f: Term, x: Term) -> Term | None:
    way = _Translation(x)
    with suppress(_Foreign, ArithmeticError, NotImplementedError, ValueError, TypeError):
        if len(list(subterms(f))) <= LARGEST:
            from sympy.integrals.manualintegrate import manualintegrate

            found = manualintegrate(way.sympy.powsimp(way.there(f)), way.there(x))
            generic = found.replace(way.sympy.Piecewise, lambda *cases: _generic(cases))
            return way.back(generic)
    return None


def _generic(cases: Any) -> Any:
    """The case of a piecewise result that is not one of exceptional parameters."""
    return next(value for value, test in cases if type(test).__name__ != "Equality")


@cache
def antidifference(f: Term, k: Term) -> Term | None:
    """G with G(k) - G(k - 1) = f(k), by Gosper's algorithm."""
    way = _Translation(k)
    with suppress(_Foreign, ArithmeticError, NotImplementedError, ValueError, TypeError):
        if len(list(subterms(f))) <= LARGEST:
            from sympy.concrete.gosper import gosper_term

            e, n = way.there(f), way.there(k)
            with suppress(way.sympy.PolynomialError):
                if (r := gosper_term(e, n)) is not None:
                    return way.back(way.sympy.factor(r + 1) * e)
    return None
