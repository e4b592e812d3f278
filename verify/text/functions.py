"""The functions that a formula may call on values."""

from collections.abc import Callable, Sequence

from verify.errors import BadInput
from verify.terms import build, linear
from verify.terms.operators import FUNCTIONS as SCALAR_FUNCTIONS
from verify.terms.term import Term, term
from verify.text.relations import noun, zero_vector

Dimension = Callable[[], Term]  # asked only by what depends on it
_ONE, _TWO = ("number",), ("number", "number")
_VECTOR, _VECTORS, _MATRIX = ("vector",), ("vector", "vector"), ("matrix",)
_TAKES: dict[str, tuple[str, ...]] = {
    **{op: _ONE * (row.arity or 2) for op, row in SCALAR_FUNCTIONS.items()},
    **dict.fromkeys(("trace", "det", "eigmin", "eigmax", "transpose", "inv", "logdet"), _MATRIX),
    **dict.fromkeys(("dot", "outer", "KL", "TV"), _VECTORS),
    **dict.fromkeys(("entropy", "sum"), _VECTOR),
}
_ALIASES = {
    **{alias: op for op, row in SCALAR_FUNCTIONS.items() for alias in row.aliases},
    **dict.fromkeys(("tr", "Tr"), "trace"),
    **{"inverse": "inv", "inner": "dot", "kl": "KL", "tv": "TV", "sqrtm": "sqrt"},
    **{"lambda_min": "eigmin", "lambda_max": "eigmax", "λ_min": "eigmin", "λ_max": "eigmax"},
}
_DERIVED: dict[str, Callable[..., Term]] = {
    "log2": lambda x: build.log(x) / build.log(2),
    "log10": lambda x: build.log(x) / build.log(10),
    "log1p": lambda x: build.log(1 + x),
    "expm1": lambda x: build.exp(x) - 1,
    "cot": lambda x: build.cos(x) / build.sin(x),
    "sec": lambda x: 1 / build.cos(x),
    "csc": lambda x: 1 / build.sin(x),
    "coth": lambda x: build.cosh(x) / build.sinh(x),
    "sech": lambda x: 1 / build.cosh(x),
    "logdet": linear.logdet,
}
_OF_ENTRIES = {
    **{"KL": linear.kullback_leibler, "TV": linear.total_variation},
    **{"entropy": linear.shannon_entropy, "sum": linear.sum_of_entries},
    **{"max": linear.largest_entry, "min": linear.least_entry},
}
FUNCTIONS = frozenset({*_TAKES, *_ALIASES, *_DERIVED, "norm"})
# These are functions only before a bracket, and may also be the names of variables.
SHARED = frozenset(
    {"inv", "inverse", "logdet", "outer", "inner", "KL", "kl", "TV", "tv", "entropy", "sqrtm"}
    | {"normcdf", "normpdf", "lambda_min", "lambda_max", "λ_min", "λ_max"}
)
OF_MATRICES = frozenset(
    name for name in FUNCTIONS if _TAKES.get(_ALIASES.get(name, name)) == _MATRIX
)
MATRIX_ORDERS: dict[str, str | int] = {
    "fro": "fro",
    "F": "fro",
    "Fro": "fro",
    "op": 2,
    "nuc": "nuc",
}


def norm(x: Term, order: Term | str | int | None, dimension: Dimension) -> Term:
    if noun(x) == "number":
        raise BadInput("a norm needs a vector: declare `x vector`, or write |x| for a number")
    if isinstance(order, Term) and noun(order) != "number":
        if (noun(x), noun(order)) != ("vector", "matrix"):
            raise BadInput("the order of a norm is a number, inf or fro: write norm(x, 1)")
        return build.sqrt(build.dot(x, order * x))
    if order == "nuc" and noun(x) == "matrix":
        return build.trace(build.sqrt(build.transpose(x) * x))
    plain = noun(x) == "matrix" or order is None or order is term(2)
    return linear.norm(x, order, linear.dim if plain else dimension())


def call(name: str, args: Sequence[Term], dimension: Dimension) -> Term:
    op = _ALIASES.get(name, name)
    wanted = _VECTOR if op == "norm" else _TAKES.get(op, _ONE)
    if "vector" in map(noun, args) and wanted == _VECTORS:
        args = list(map(zero_vector, args))
    given = tuple(map(noun, args))
    if name == "log" and given == _TWO:
        return build.log(args[0]) / build.log(args[1])
    if op == "sqrt" and given == _MATRIX:
        return build.sqrt(args[0])
    if op in _OF_ENTRIES and given == (_VECTOR if op in ("min", "max") else wanted):
        return _OF_ENTRIES[op](*args, dimension())
    if given != wanted and not (op in ("min", "max") and args[1:] and set(given) == {"number"}):
        if len(given) != len(wanted):
            advice = "separate arguments with commas, and write decimals with a point"
        elif "number" in wanted:
            advice = f"{name} of a vector or a matrix is unsupported; write x[i] or norm(x)"
        else:
            advice = "declare `x vector`" if "vector" in wanted else "declare `A matrix` or `A pd`"
        raise BadInput(
            f"{name} takes `({', '.join(wanted)})`, not `({', '.join(given)})`: {advice}"
        )
    return _DERIVED[op](*args) if op in _DERIVED else build.node(op, *args)
