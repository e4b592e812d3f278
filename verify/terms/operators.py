"""The one table of functions of numbers: sort, domain, value, derivative, monotonicity, spelling.

A new function is a new row of `FUNCTIONS`. Formulas can then call it, and the evaluator, the
checkers, the printer and the counterexample scripts read the row. The tests check each field of
each row against mpmath. Only identities stand elsewhere, in `kernel/closed/`.

A stored proof has no step for a goal that was evident to the checker. So a sharper `values` or
`root` in an existing row can make a stored proof fail to replay.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from verify.terms.term import Like, Term

ARITHMETIC = frozenset({"num", "var", "pi", "add", "neg", "mul", "div", "pow"})


class Span(NamedTuple):
    """An interval. An end that is None is infinite; `open` leaves out both ends."""

    low: int | None = None
    high: int | None = None
    open: bool = False

    def conditions(self, x: Term) -> list[Term]:
        low = [] if self.low is None else [x > self.low if self.open else x >= self.low]
        return low + ([] if self.high is None else [x < self.high if self.open else x <= self.high])


class Function(NamedTuple):
    name: str
    floats: str | None
    """The NumPy or SciPy function that computes it. Arb and mpmath then have one called `name`,
    unless `numeric/balls.py` and the scripts bring their own. If None, all use `definition`."""

    definition: Callable[[Term], Term] | None = None
    """The same function in terms of others. The closed-form checker always unfolds it."""

    derivative: Callable[[Term], Term] | None = None
    """Only for a function that is continuous on its domain, and analytic where this is defined."""

    arity: int | None = 1
    """None for two arguments or more."""

    sort: str | None = "real"
    """None if it is that of the arguments."""

    domain: Span = Span()
    """Of the first argument."""

    unless_pole: Callable[[Term], Term] | None = None
    """What must also hold of the argument, where the domain has poles in it."""

    values: Span = Span()
    """An interval that holds them all."""

    direction: int = 0
    """1 if it never falls as an argument rises, and -1 if it never rises."""

    even: bool = False
    """It is a function of |x|, and `direction` is about that."""

    root: int | None = None
    """It is strictly monotone, and is zero here."""

    latex: str | None = None
    """The name in print, or the whole form with #1 and #2 for the arguments. If None, `name`."""

    aliases: tuple[str, ...] = ()
    """Other names by which a formula may call it."""


def _call(op: str, *args: Like) -> Term:
    from verify.terms.build import node  # not at the top: building a term looks up its sort here

    return node(op, *args)


_exp, _log, _sqrt, _sin, _cos = (partial(_call, op) for op in ("exp", "log", "sqrt", "sin", "cos"))
_floor, _pi = partial(_call, "floor"), partial(_call, "pi")
_POSITIVE, _NONNEGATIVE, _UNIT = Span(0, open=True), Span(0), Span(-1, 1)

# fmt: off
_ROWS = [
    Function("abs", "numpy.abs", derivative=lambda x: x / abs(x), sort=None, values=_NONNEGATIVE,
             direction=1, even=True, root=0, latex=r"\left|#1\right|"),
    Function("min", "numpy.minimum", arity=None, sort=None, direction=1, latex=r"\min"),
    Function("max", "numpy.maximum", arity=None, sort=None, direction=1, latex=r"\max"),
    Function("floor", "numpy.floor", sort="int", direction=1,
             latex=r"\left\lfloor #1\right\rfloor "),
    Function("ceil", None, lambda x: -_floor(-x), sort="int", direction=1,
             latex=r"\left\lceil #1\right\rceil ", aliases=("ceiling",)),

    Function("sqrt", "numpy.sqrt", lambda x: x ** Fraction(1, 2), domain=_NONNEGATIVE,
             values=_NONNEGATIVE, direction=1, root=0, latex=r"\sqrt{#1}"),
    Function("exp", "numpy.exp", derivative=_exp, values=_POSITIVE, direction=1, latex=r"\exp"),
    Function("log", "numpy.log", derivative=lambda x: 1 / x, domain=_POSITIVE, direction=1, root=1,
             latex=r"\log", aliases=("ln",)),

    Function("sin", "numpy.sin", derivative=_cos, values=_UNIT, latex=r"\sin"),
    Function("cos", "numpy.cos", derivative=lambda x: -_sin(x), values=_UNIT, latex=r"\cos"),
    Function("tan", "numpy.tan", lambda x: _sin(x) / _cos(x),
             unless_pole=lambda x: _call("ne", _cos(x), 0), latex=r"\tan"),
    Function("asin", "numpy.asin", derivative=lambda x: 1 / _sqrt(1 - x**2), domain=_UNIT,
             direction=1, root=0, latex=r"\arcsin", aliases=("arcsin",)),
    Function("acos", "numpy.acos", lambda x: _pi() / 2 - _call("asin", x), domain=_UNIT,
             values=_NONNEGATIVE, direction=-1, latex=r"\arccos", aliases=("arccos",)),
    Function("atan", "numpy.atan", derivative=lambda x: 1 / (1 + x**2), direction=1, root=0,
             latex=r"\arctan", aliases=("arctan",)),

    Function("sinh", "numpy.sinh", lambda x: (_exp(x) - _exp(-x)) / 2, direction=1, root=0,
             latex=r"\sinh"),
    Function("cosh", "numpy.cosh", lambda x: (_exp(x) + _exp(-x)) / 2, values=Span(1), direction=1,
             even=True, latex=r"\cosh"),
    Function("tanh", "numpy.tanh", lambda x: 1 - 2 / (_exp(2 * x) + 1),
             derivative=lambda x: 1 - _call("tanh", x) ** 2, values=_UNIT, direction=1, root=0,
             latex=r"\tanh"),
    Function("asinh", "numpy.asinh", lambda x: _log(x + _sqrt(x**2 + 1)), direction=1, root=0,
             aliases=("arcsinh", "arsinh")),
    Function("acosh", "numpy.acosh", lambda x: _log(x + _sqrt(x**2 - 1)), domain=Span(1),
             values=_NONNEGATIVE, direction=1, aliases=("arccosh", "arcosh")),
    Function("atanh", "numpy.atanh", lambda x: (_log(1 + x) - _log(1 - x)) / 2,
             domain=Span(-1, 1, open=True), direction=1, root=0, aliases=("arctanh", "artanh")),

    Function("erfc", "scipy.special.erfc", derivative=lambda x: -2 * _exp(-(x**2)) / _sqrt(_pi()),
             values=Span(0, 2, open=True), direction=-1),
    Function("erf", "scipy.special.erf", lambda x: 1 - _call("erfc", x), values=_UNIT, direction=1,
             root=0),
    Function("normcdf", None, lambda x: _call("erfc", -x / _sqrt(2)) / 2,
             values=Span(0, 1, open=True), direction=1),
    Function("normpdf", None, lambda x: _exp(-(x**2) / 2) / _sqrt(2 * _pi()), values=_POSITIVE,
             direction=-1, even=True),

    Function("gamma", "scipy.special.gamma",
             unless_pole=lambda x: _call("implies", x <= 0, _call("ne", x, _floor(x))),
             latex=r"\Gamma", aliases=("Gamma", "Γ")),
    Function("factorial", None, lambda x: _call("gamma", x + 1),
             unless_pole=lambda x: _call("implies", x <= -1, _call("ne", x, _floor(x)))),
    # Γ(a, x)/Γ(a): the chance that a gamma variable of shape a is at least x. It is 1 for x <= 0.
    Function("gamma_tail", "scipy.special.gammaincc", arity=2, domain=_POSITIVE, values=Span(0, 1),
             latex=r"Q\left(#1, #2\right)"),
    Function("binomial", "scipy.special.binom", arity=2, domain=Span(-1, open=True),
             latex=r"\binom{#1}{#2}", aliases=("binom", "choose", "comb")),
]
# fmt: on
FUNCTIONS = {row.name: row for row in _ROWS}
SCALAR = ARITHMETIC.union(FUNCTIONS)  # all the operators of a closed form that give a number


def computable(t: Term) -> Term:
    """`t`, or its definition if no library computes its outermost function."""
    row = FUNCTIONS.get(t.op)
    return row.definition(*t.args) if row and row.definition and not row.floats else t
