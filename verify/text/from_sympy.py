"""SymPy relations as formulas of our own, with their symbols' assumptions as conditions.

The tree is walked and written out, so nothing is evaluated or simplified on the way.
"""

import re
from collections.abc import Sequence
from typing import Any

import sympy

from verify.errors import BadInput
from verify.terms.operators import FUNCTIONS
from verify.text.names import NAME, spelt

_CALLS = {name: row.name for row in FUNCTIONS.values() for name in (row.name, *row.aliases)}
_CALLS |= {"Abs": "abs", "Max": "max", "Min": "min"}
_RANGED = {sympy.Sum: "sum", sympy.Product: "prod", sympy.Integral: "integral"}
_CONSTANTS = {sympy.pi: "pi", sympy.E: "exp(1)", sympy.oo: "inf", -sympy.oo: "-inf"}
# The assumptions that a condition can state, the strongest of each kind first.
_SIGNS = {"zero": "= 0", "positive": "> 0", "negative": "< 0"}
_SIGNS |= {"nonnegative": ">= 0", "nonpositive": "<= 0", "nonzero": "!= 0"}
_PARITIES = {"even": "", "odd": " + 1"}


def _name(symbol: Any) -> str:
    """`\\alpha_{1}` is `alpha_1`."""
    name = re.sub(r"[\\{}]", "", symbol.name)
    if not re.fullmatch(NAME, name) or name in ("pi", "E", "e", "inf", "oo"):
        raise BadInput(f"the symbol {symbol.name!r:.70} cannot be a variable's name: rename it")
    return name


def _written(e: Any) -> str:
    if e in (sympy.true, sympy.false):
        raise BadInput(f"SymPy has already reduced a relation to {e}: build it with evaluate=False")
    if e in _CONSTANTS:
        return _CONSTANTS[e]
    if isinstance(e, sympy.Rational | sympy.Float):  # a float means the decimal that it prints as
        return f"({sympy.sstr(e, full_prec=False)})"
    if isinstance(e, sympy.Symbol):
        return _name(e)
    if type(e) in _RANGED and all(len(limit) == 3 for limit in e.limits):
        body = _written(e.function)
        for index, first, last in e.limits:
            body = f"{_RANGED[type(e)]}({body}, {_name(index)}={_written(first)}..{_written(last)})"
        return body
    if isinstance(e, sympy.Indexed) and len(e.indices) == 1:
        return f"{_name(e.base.label)}({_written(e.indices[0])})"
    if isinstance(e, sympy.core.relational.Relational):
        return f"{_written(e.lhs)} {e.rel_op} {_written(e.rhs)}"
    if isinstance(e, sympy.Contains) and isinstance(e.args[1], sympy.Interval):
        return _written(e.args[1].as_relational(e.args[0]))
    if isinstance(e, sympy.AppliedPredicate) and e.function.name in _SIGNS:
        return f"{_written(e.arguments[0])} {_SIGNS[e.function.name]}"
    if isinstance(e, sympy.And | sympy.Or):
        if any(isinstance(part, sympy.And | sympy.Or) for part in e.args):
            raise BadInput("an And within an Or, or an Or within an And, is not supported")
        return f" {type(e).__name__.lower()} ".join(map(_written, e.args))
    if isinstance(e, sympy.Add):
        return f"({' + '.join(map(_written, e.as_ordered_terms()))})"
    if isinstance(e, sympy.Mul):
        return f"({'*'.join(map(_written, e.args))})"
    if isinstance(e, sympy.Pow):
        base = _written(e.base)
        plain = {sympy.S.Half: f"sqrt({base})", sympy.S.NegativeOne: f"(1/{base})"}
        return plain.get(e.exp) or f"({base}^{_written(e.exp)})"
    own = isinstance(e, sympy.core.function.AppliedUndef)
    if type(e).__name__ in _CALLS and not own:
        return f"{_CALLS[type(e).__name__]}({', '.join(map(_written, e.args))})"
    raise BadInput(f"SymPy's {type(e).__name__} is not supported, as in {str(e)[:80]}")


def _assumed(symbol: Any) -> list[str]:
    """A symbol is real, though SymPy's are complex by default. An assumption that no condition can
    state is refused, since a true claim might be refuted without it."""
    name, known = _name(symbol), symbol.assumptions0
    sign = next((key for key in _SIGNS if known.get(key)), None)
    parity = next((key for key in _PARITIES if known.get(key)), None)
    kind = "integer" if known.get("integer") else "real"
    stated = sympy.Symbol(name, **dict.fromkeys(filter(None, (kind, sign, parity)), True))
    if lost := [key for key, value in known.items() if stated.assumptions0.get(key) is not value]:
        raise BadInput(f"an assumption on {name} is not supported: {min(lost)}={known[min(lost)]}")
    conditions = [f"{name} {kind}"] + ([f"{name} {_SIGNS[sign]}"] if sign else [])
    return conditions + ([f"{name} = 2*floor({name}/2){_PARITIES[parity]}"] if parity else [])


def as_text(claim: Any, where: Sequence[Any], sharpen: Any) -> tuple[str, list[str], str | None]:
    """Any of these may be text already."""
    built = [sympy.S(e) for e in (claim, *where) if isinstance(e, sympy.Basic | bool)]
    bases = {i.base for e in built for i in e.atoms(sympy.Indexed)}
    labels = {base.label for base in bases}
    free = {x for e in built for x in e.free_symbols if isinstance(x, sympy.Symbol)}
    symbols = sorted(free - labels, key=str)
    named = [spelt(_name(x)) for x in (*symbols, *labels)]
    if twice := [name for name in named if named.count(name) > 1]:
        raise BadInput(f"two different SymPy symbols are both named {twice[0]}")
    if any(base.assumptions0.keys() - {"commutative"} for base in bases):
        raise BadInput("assumptions on an IndexedBase are not supported: state them as conditions")
    claim, *where = (
        _written(sympy.S(e)) if isinstance(e, sympy.Basic | bool) else e for e in (claim, *where)
    )
    declared = [f"{_name(label)} sequence" for label in sorted(labels, key=str)]
    declared += [condition for x in symbols for condition in _assumed(x)]
    return (
        claim,
        [*declared, *where],
        _name(sharpen) if isinstance(sharpen, sympy.Symbol) else sharpen,
    )
