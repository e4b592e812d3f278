"""SymPy relations as formulas of our own, with their symbols' assumptions as conditions.

The tree is walked and written out, so nothing is evaluated or simplified on the way.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from verify.errors import BadInput
from verify.terms.operators import FUNCTIONS
from verify.text.names import NAME, is_symbol, spelt

_CALLS = {name: row.name for row in FUNCTIONS.values() for name in (row.name, *row.aliases)}
_CALLS |= {"Abs": "abs", "Max": "max", "Min": "min"}
_CALLS |= {"Trace": "trace", "Determinant": "det", "Transpose": "transpose", "Inverse": "inv"}
_RANGED = {sympy.Sum: "sum", sympy.Product: "prod", sympy.Integral: "integral"}
_CONSTANTS = {sympy.pi: "pi", sympy.E: "exp(1)", sympy.oo: "inf", -sympy.oo: "-inf"}
# The assumptions that a condition can state, the strongest of each kind first.
_SIGNS = {"zero": "= 0", "positive": "> 0", "negative": "< 0"}
_SIGNS |= {"nonnegative": ">= 0", "nonpositive": "<= 0", "nonzero": "!= 0"}
_KINDS = {"real": "real", "integer": "integer", "symmetric": "symmetric", "positive_definite": "pd"}
_SETS = {sympy.S.Reals: "real", sympy.S.Integers: "integer"}
_SETS |= {sympy.S.Naturals: "positive integer", sympy.S.Naturals0: "nonnegative integer"}
_PARITIES = {"even": "", "odd": " + 1"}
# Of the assumptions that cannot be stated, those from which SymPy derives the others come first.
_TELLING = ("commutative", "imaginary", "finite", "real", "integer", "positive", "negative")
_MOST_DIGITS = 12  # of a Float


def _name(symbol: Any) -> str:
    """`\\alpha_{1}` is `alpha_1`."""
    name = re.sub(r"[\\{}]", "", symbol.name)
    if not re.fullmatch(NAME, name) or name in ("pi", "E", "e", "inf", "oo"):
        raise BadInput(f"the symbol {symbol.name!r:.70} cannot be a variable's name: rename it")
    return name


def _decimal(number: Any) -> str:
    """A float means the decimal that it prints as, unless that is long enough to be rounded."""
    printed: str = sympy.sstr(number, full_prec=False)
    if len(re.sub(r"e.*|\D", "", printed).strip("0")) > _MOST_DIGITS:
        raise BadInput(f"the Float {printed:.40} may be rounded: write it exactly, as S(1)/3")
    return printed


def _check_indices(e: Any) -> None:
    """Of a sum, a product or an integral. Text tells an index from other symbols by its name."""
    for depth, (index, *_) in enumerate(e.limits):
        inside = e.function.free_symbols.union(*(inner.free_symbols for inner in e.limits[:depth]))
        own = {index, *index.free_symbols}
        if any(spelt(_name(x)) == spelt(_name(index)) for x in inside - own if x.is_Symbol):
            raise BadInput(f"two different SymPy symbols are both named {index.name}")


def _check_forward(e: Any, around: Sequence[Any] = ()) -> None:
    """SymPy takes a sum from 3 to 1 for minus its term at 2, where text takes it for 0. For ends
    that are free, the reader adds a condition. `around` are the limits of the sums about `e`."""
    if not isinstance(e, sympy.Sum | sympy.Product):
        for arg in e.args:
            _check_forward(arg, around)
        return
    for index, first, last in e.limits[::-1]:
        count = last - first + 1
        is_free = count.free_symbols and not count.has(*(limit[0] for limit in around))
        for outer, low, high in around[::-1]:  # to the least count, if it is linear
            if (slope := count.diff(outer)).is_Rational:
                count = count.subs(outer, low if slope >= 0 else high)
        if not (is_free or count.is_extended_nonnegative):
            raise BadInput(
                f"the range of {index} from {first} to {last} may run backwards, where SymPy "
                "does not take it for empty: write the claim as text"
            )
        around = [*around, (index, first, last)]
    _check_forward(e.function, around)


def _written(e: Any) -> str:
    if e in (sympy.true, sympy.false):
        raise BadInput(f"SymPy has already reduced a relation to {e}: build it with evaluate=False")
    if e in _CONSTANTS:
        return _CONSTANTS[e]
    if isinstance(e, sympy.Rational | sympy.Float):
        return f"({_decimal(e) if e.is_Float else e})"
    if isinstance(e, sympy.Symbol | sympy.MatrixSymbol):
        return _name(e)
    if isinstance(e, sympy.Idx) and e.lower is None:
        return _name(e)
    if isinstance(e, sympy.Identity | sympy.ZeroMatrix):
        return "I" if isinstance(e, sympy.Identity) else "0"
    if isinstance(e, MatrixElement) and e.parent.shape[1] == 1 != e.parent.shape[0]:
        return f"{_written(e.parent)}[{_written(e.i + 1)}]"  # SymPy counts from 0
    if isinstance(e, sympy.sign | sympy.Heaviside) and e.args[0].is_real:
        return _written(e.rewrite(sympy.Piecewise))
    if isinstance(e, sympy.Piecewise):
        *pieces, (value, otherwise) = e.args
        if otherwise is not sympy.true:
            raise BadInput(f"a Piecewise needs a last piece (value, True), as in {str(e)[:80]}")
        tests = "".join(f"cases({_written(test)}, {_written(piece)}, " for piece, test in pieces)
        return tests + _written(value) + ")" * len(pieces)
    if type(e) in _RANGED and all(len(limit) == 3 for limit in e.limits):
        _check_indices(e)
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
    if isinstance(e, sympy.Not | sympy.Implies | sympy.ITE):
        with suppress(ValueError):  # SymPy cannot negate everything
            if (plain := e.to_nnf(False)) != e:
                return _written(plain)
    if isinstance(e, sympy.And | sympy.Or):
        return f"({f' {type(e).__name__.lower()} '.join(map(_written, e.args))})"
    if isinstance(e, sympy.Add):
        terms = e.args if e.is_Matrix else e.as_ordered_terms()
        return f"({' + '.join(map(_written, terms))})"
    if isinstance(e, sympy.Mul):
        negated = e.args[0] is sympy.S.NegativeOne
        return f"({'-' * negated}{'*'.join(map(_written, e.args[negated:]))})"
    if isinstance(e, sympy.Pow | sympy.MatPow):
        base = _written(e.base)
        inverse = f"inv({base})" if e.is_Matrix else f"(1/{base})"
        return {sympy.S.Half: f"sqrt({base})", sympy.S.NegativeOne: inverse}.get(
            e.exp
        ) or f"({base}^{_written(e.exp)})"
    name = type(e).__name__
    if not isinstance(e, sympy.core.function.AppliedUndef):
        if name in _CALLS:
            arguments = e.args[:1] if e.is_Matrix else e.args  # an Inverse holds its power too
            return f"{_CALLS[name]}({', '.join(map(_written, arguments))})"
    elif is_symbol(name) and name not in (*_CALLS, *"EPO") and len(e.args) == 1:
        if e.func.default_assumptions.keys() - sympy.Symbol("x", real=True).assumptions0.keys():
            raise BadInput(f"assumptions on {name} are not supported: state them as conditions")
        return f"{_name(e)}({_written(e.args[0])})"  # a condition must say what it is
    raise BadInput(
        f"SymPy's {name} is not supported, as in {str(e)[:80]}: "
        "write it with what docs/formulas.md lists"
    )


def _first_index(k: Any, claim: Any, where: Sequence[Any]) -> int | None:
    """Where `k` starts, if it only runs over the terms of sequences in conditions."""
    if not all(isinstance(e, sympy.Basic) for e in (claim, *where)) or k in claim.free_symbols:
        return None
    having = [e for e in where if k in e.free_symbols]
    runs = having and all(any(k in t.free_symbols for t in e.atoms(sympy.Indexed)) for e in having)
    firsts = {sympy.Symbol(k.name): 0, sympy.Symbol(k.name, integer=True, nonnegative=True): 0}
    firsts[sympy.Symbol(k.name, integer=True, positive=True)] = 1
    return firsts.get(k) if runs else None


def _condition(e: Any, ranges: dict[Any, int]) -> str:
    """Which may be a declaration. It holds for each index that `ranges` has a first value of."""
    if isinstance(e, sympy.And):
        return "; ".join(_condition(part, ranges) for part in e.args)
    if isinstance(e, sympy.AppliedPredicate) and e.function.name in _KINDS:
        return f"{_written(e.arguments[0])} {_KINDS[e.function.name]}"
    if isinstance(e, sympy.Contains) and e.args[1] in _SETS:
        return f"{_written(e.args[0])} {_SETS[e.args[1]]}"
    indices = [f"{_name(k)} >= {first}" for k, first in ranges.items() if k in e.free_symbols]
    return _written(e) + "".join(f" for all {index}" for index in indices)


def _space(matrix: Any) -> str:
    rows, columns = matrix.shape
    if columns not in (1, rows) or not rows.is_Atom:
        raise BadInput(
            f"{matrix} must be square or a column, with a number or a symbol as its size"
        )
    size = _name(rows) if rows.is_Symbol else rows
    return f"{_name(matrix)} in R^{size if columns == 1 else f'({size}*{size})'}"


def _terms(base: Any) -> str:
    """The declaration of an IndexedBase."""
    known = base.assumptions0
    sign = next((key for key in _SIGNS if known.get(key) and key != "zero"), None)
    stated = sympy.Symbol("x", **{sign or "real": True}).assumptions0
    if any(stated.get(key) is not value for key, value in known.items()):
        raise BadInput(f"of the assumptions on {base} only a sign is read: state conditions")
    return f"{_name(base.label)} {sign or ''} sequence"


def _assumed(symbol: Any) -> list[str]:
    """A symbol is real, though SymPy's are complex by default. An assumption that no condition can
    state is refused, since a true claim might be refuted without it."""
    name, known = _name(symbol), symbol.assumptions0
    sign = next((key for key in _SIGNS if known.get(key)), None)
    parity = next((key for key in _PARITIES if known.get(key)), None)
    kind = "integer" if known.get("integer") else "real"
    stated = sympy.Symbol(name, **dict.fromkeys(filter(None, (kind, sign, parity)), True))
    lost = [key for key, value in known.items() if stated.assumptions0.get(key) is not value]
    if lost := lost or ["complex"] * (symbol.is_complex is True and not symbol.is_real):
        held = (key for key in ("prime", "rational", "irrational") if known.get(key))
        key = next((key for key in (*held, *_TELLING) if key in lost), min(lost))
        raise BadInput(f"an assumption on {name} is not supported: {key}={known[key]}")
    conditions = [f"{name} {kind}"] + ([f"{name} {_SIGNS[sign]}"] if sign else [])
    return conditions + ([f"{name} = 2*floor({name}/2){_PARITIES[parity]}"] if parity else [])


def as_text(claim: Any, where: Sequence[Any], sharpen: Any) -> tuple[str, list[str], str | None]:
    """Any of these may be text already."""
    if isinstance(claim, sympy.Implies):
        claim, where = claim.args[1], [*where, claim.args[0]]
    if not any(isinstance(e, str) for e in (claim, *where)):
        # What SymPy found true follows from the assumptions, which only text would not carry.
        where = [e for e in where if e is not sympy.true]
    built = [sympy.S(e) for e in (claim, *where) if isinstance(e, sympy.Basic | bool)]
    bases = sorted({i.base for e in built for i in e.atoms(sympy.Indexed)}, key=str)
    matrices = sorted({m for e in built for m in e.atoms(sympy.MatrixSymbol)}, key=str)
    identities = sorted({m.rows for e in built for m in e.atoms(sympy.Identity)}, key=str)
    sizes = {size for size in (*identities, *(m.rows for m in matrices)) if size.is_Symbol}
    for e in built:
        _check_forward(e)
    labels = {base.label for base in bases}
    free = {x for e in built for x in e.free_symbols if isinstance(x, sympy.Symbol)}
    symbols = sorted((free | sizes) - labels, key=str)
    named = [spelt(_name(x)) for x in (*symbols, *labels, *matrices)]
    if twice := [name for name in named if named.count(name) > 1]:
        raise BadInput(f"two different SymPy symbols are both named {twice[0]}")
    if "I" in named and any(e.has(sympy.Identity) for e in built):
        raise BadInput("the name I is needed for the identity: rename that symbol")
    declared = [*map(_terms, bases), *map(_space, matrices)]
    declared += [f"0 in R^{_written(n)}" for n in identities if all(m.rows != n for m in matrices)]
    ranges = {k: first for k in symbols if (first := _first_index(k, claim, where)) is not None}
    declared += [condition for x in symbols if x not in ranges for condition in _assumed(x)]
    conditions = [
        _condition(sympy.S(e), ranges) if isinstance(e, sympy.Basic | bool) else e for e in where
    ]
    return (
        _written(sympy.S(claim)) if isinstance(claim, sympy.Basic | bool) else claim,
        [*declared, *conditions],
        _name(sharpen) if isinstance(sharpen, sympy.Symbol) else sharpen,
    )
