"""The functions that a formula may call on values."""

from collections.abc import Callable, Sequence

from verify.errors import BadInput
from verify.terms import build
from verify.terms.operators import FUNCTIONS as SCALAR_FUNCTIONS
from verify.terms.term import Term, term
from verify.text.relations import noun, spectral_norm

_ONE, _TWO = ("number",), ("number", "number")
_TAKES: dict[str, tuple[str, ...]] = {
    **{op: _ONE * (row.arity or 2) for op, row in SCALAR_FUNCTIONS.items()},
    **dict.fromkeys(("trace", "det", "eigmin", "eigmax", "transpose"), ("matrix",)),
    "dot": ("vector", "vector"),
}
_ALIASES = {
    **{alias: op for op, row in SCALAR_FUNCTIONS.items() for alias in row.aliases},
    **dict.fromkeys(("tr", "Tr"), "trace"),
}
_DERIVED: dict[str, Callable[[Term], Term]] = {
    "log2": lambda x: build.log(x) / build.log(2),
    "log10": lambda x: build.log(x) / build.log(10),
    "log1p": lambda x: build.log(1 + x),
    "expm1": lambda x: build.exp(x) - 1,
    "cot": lambda x: build.cos(x) / build.sin(x),
    "sec": lambda x: 1 / build.cos(x),
    "csc": lambda x: 1 / build.sin(x),
    "coth": lambda x: build.cosh(x) / build.sinh(x),
    "sech": lambda x: 1 / build.cosh(x),
}
FUNCTIONS = frozenset({*_TAKES, *_ALIASES, *_DERIVED, "norm", "sum"})


def norm(x: Term, order: Term | None) -> Term:
    if noun(x) == "number":
        raise BadInput("a norm needs a vector: declare `x vector`, or write |x| for a number")
    if order is not None and order is not term(2):
        raise BadInput("only the 2-norm is read: write others as sums, as in sum(|x[k]|, k=1..n)")
    if noun(x) == "matrix" and order is None:
        raise BadInput(
            "a matrix has several norms: write norm(A, 2) or sqrt(trace(transpose(A)*A))"
        )
    return build.norm(x) if noun(x) == "vector" else spectral_norm(x)


def call(name: str, args: Sequence[Term]) -> Term:
    op, given = _ALIASES.get(name, name), tuple(map(noun, args))
    if op == "norm" and len(args) <= 2:
        return norm(args[0], args[1] if args[1:] else None)
    if name == "log" and given == _TWO:
        return build.log(args[0]) / build.log(args[1])
    wanted = ("vector",) if op == "norm" else _TAKES.get(op, _ONE)
    if given != wanted and not (op in ("min", "max") and args[1:] and set(given) == {"number"}):
        advice = (
            "separate arguments with commas, and write decimals with a point"
            if len(given) != len(wanted)
            else "declare `x vector` or `A symmetric`, and write norm(x) for a length"
        )
        raise BadInput(
            f"{name} takes `({', '.join(wanted)})`, not `({', '.join(given)})`: {advice}"
        )
    return _DERIVED[op](*args) if op in _DERIVED else build.node(op, *args)
