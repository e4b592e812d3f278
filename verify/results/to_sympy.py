"""Terms as SymPy expressions, to simplify, plot or typeset. No verdict rests on one."""

from collections.abc import Callable
from functools import cache
from typing import Any

import sympy

from verify.terms.operators import FUNCTIONS
from verify.terms.printing import text
from verify.terms.term import Term

_OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: getattr(sympy, name) for name in FUNCTIONS if hasattr(sympy, name)},
    **{"abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max, "ceil": sympy.ceiling},
    **{"add": sympy.Add, "mul": sympy.Mul, "pow": sympy.Pow, "pi": lambda: sympy.pi},
    **{"neg": lambda a: -a, "div": lambda a, b: a / b, "and": sympy.And},
    **{"le": sympy.Le, "lt": sympy.Lt, "eq": sympy.Eq, "ne": sympy.Ne},
    "if": lambda test, a, b: sympy.Piecewise((a, test), (b, True)),
}
_NUMBERS = ("int", "real", "prop")


def to_sympy(t: Term) -> Any:
    """A variable becomes a real or an integer `Symbol`. A part that SymPy has no counterpart of,
    such as a norm or a mean, becomes one symbol that is named by its formula."""

    @cache
    def convert(t: Term) -> Any:
        plain = all(arg.sort in _NUMBERS for arg in t.args)
        if t.op == "num":
            return sympy.Rational(t.data.numerator, t.data.denominator)
        if t.op == "var":
            return sympy.Symbol(t.name, **{"integer" if t.sort == "int" else "real": True})
        if t.op == "named" and all(x.sort in _NUMBERS for x in t.free):
            return convert(t.args[0])
        if t.op in ("sum", "prod") and t.args[1].op == "range":
            index, body, ends = t.args[0], t.args[2], t.args[1].args
            whole = sympy.Sum if t.op == "sum" else sympy.Product
            return whole(convert(body), tuple(map(convert, (index, *ends))))
        if t.op in _OPERATORS and plain:
            return _OPERATORS[t.op](*map(convert, t.args))
        if t.op in FUNCTIONS and (definition := FUNCTIONS[t.op].definition):
            return convert(definition(*t.args))
        if t.op == "apply" and all(arg.sort in _NUMBERS for arg in t.args[1:]):
            return sympy.Function(t.args[0].name, real=True)(*map(convert, t.args[1:]))
        numbers = sorted((x for x in t.free if x.sort in _NUMBERS), key=lambda x: x.name)
        if numbers:  # so that a sum over one of them does not take this for a constant
            return sympy.Function(text(t), real=True)(*map(convert, numbers))
        return sympy.Symbol(text(t), real=True)

    return convert(t)
