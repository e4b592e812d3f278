"""The sorts that each operator takes and gives. An ill-sorted term cannot be built. Those of the
functions of numbers are read from `operators.py`.

A sort is `int`, `real`, `vector`, `matrix`, `prop` or `point` (anything: it has no operations), or
one of these behind `fun` (a function to it), `set`, `law` or `sample` (a sequence of it).

No variable that is a set or a law can be bound, and nothing holds one but a function's value. The
checker takes such a variable to be nonempty, so only its rule `cite` may put a term in its place.
"""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from verify.errors import BadInput
from verify.terms.operators import FUNCTIONS

if TYPE_CHECKING:
    from verify.terms.term import Term

# Each takes (variable, domain, body). `build.py` says what `series`, `prod` and `integral` mean.
BINDERS = frozenset({"sum", "series", "prod", "integral", "sup", "E", "forall"})
_DOMAINS = {
    "sum": ("range",),
    "series": ("onward",),
    "prod": ("range", "onward"),
    "integral": ("interval", "above", "below", "every"),
}
RELATIONS = frozenset({"le", "lt", "eq", "ne"})
_SORT = re.compile(r"((fun )?(set|law) )?((fun|sample) )*(int|real|vector|matrix|point)")

# Operators with fixed sorts: (arguments, result).
_FIXED: dict[str, tuple[tuple[str, ...], str]] = {
    **dict.fromkeys(("le", "lt", "ne"), (("real", "real"), "prop")),
    **dict.fromkeys(("trace", "det", "eigmin", "eigmax"), (("matrix",), "real")),
    "pi": ((), "real"),
    "dot": (("vector", "vector"), "real"),
    "entry": (("vector", "int"), "real"),
    "transpose": (("matrix",), "matrix"),
    "identity": (("int",), "matrix"),  # with so many rows, at least 1
    "inv": (("matrix",), "matrix"),  # defined where the determinant is not 0
    "matrix_sqrt": (("matrix",), "matrix"),  # the psd root, of a symmetric psd matrix
    "tabulated": (("fun real", "int"), "vector"),  # f(1), ..., f(d); see `entrywise.py`
    "diagonal": (("vector",), "matrix"),
    "outer": (("vector", "vector"), "matrix"),  # x y'
    "O": (("real",), "real"),  # see `order.py`
    "implies": (("prop", "prop"), "prop"),
    "range": (("int", "int"), "set int"),  # both ends included; empty if they are out of order
    "interval": (("real", "real"), "set real"),  # closed
    "onward": (("int",), "set int"),  # this integer and all greater ones
    **dict.fromkeys(("above", "below"), (("real",), "set real")),  # a closed half-line
    "space": (("int",), "set vector"),  # of this dimension; a shorter vector is padded with zeros
    "sign": ((), "law real"),  # 1 or -1, each with probability 1/2
    "signs": (("int",), "law vector"),  # so many independent signs
    "draws": ((), "law point"),  # see `draws.py`
}
_BY_SORTS_ALONE = {*_FIXED, *FUNCTIONS, "add", "neg", "mul", "div", "eq", "vec", "if", "and", "in"}
_BY_SORTS_ALONE -= {"pow"}
_SORT_OF: dict[tuple[str, ...] | None, str] = {}  # of those, by operator and argument sorts


def element(sort: str) -> str:
    """The sort of what a set or a sample holds, a law draws, or a function gives."""
    return sort.partition(" ")[2]


def is_domain(sort: str) -> bool:
    """Whether this is the sort of a set or a law, or of a function that gives one."""
    return sort.removeprefix("fun ").startswith(("set ", "law "))


@cache
def fits(sort: str, wanted: str) -> bool:
    """Whether a term of `sort` may stand where `wanted` is asked for."""
    if sort == wanted or (sort, wanted) == ("int", "real"):
        return True
    if wanted == "point":
        return sort != "prop"
    kinds = sort.partition(" ")[0], wanted.partition(" ")[0]
    alike = kinds[0] == kinds[1] or kinds == ("law", "set")
    return alike and fits(element(sort), element(wanted))


def sort_of(op: str, args: tuple[Term, ...], data: Any) -> str:
    sorts = [arg.sort for arg in args]
    signature = (op, *sorts) if op in _BY_SORTS_ALONE and len(args) < 4 else None
    if signature in _SORT_OF:
        return _SORT_OF[signature]
    sort = _sort_of(op, args, data, sorts)
    if sort is None or not (sort == "prop" or _SORT.fullmatch(sort)):
        given = ", ".join(f"`{arg}` ({arg.sort})" for arg in args)
        raise BadInput(f"{op} does not apply to {given or data}")
    return _SORT_OF.setdefault(signature, sort) if signature else sort


def _join(sorts: list[str]) -> str | None:
    kinds = dict.fromkeys(sorts)
    return next((s for s in kinds if s != "point" and all(fits(t, s) for t in kinds)), None) or (
        "point" if set(kinds) == {"point"} else None
    )


def _sort_of(op: str, args: tuple[Term, ...], data: Any, sorts: list[str]) -> str | None:
    if op in _FIXED:
        wanted, result = _FIXED[op]
        return result if len(wanted) == len(sorts) and all(map(fits, sorts, wanted)) else None
    scalars = all(fits(sort, "real") for sort in set(sorts))
    if row := FUNCTIONS.get(op):
        counted = len(sorts) >= 2 if row.arity is None else len(sorts) == row.arity
        return (row.sort or _join(sorts)) if scalars and counted else None
    linear = joined if (joined := _join(sorts)) in ("int", "real", "vector", "matrix") else None
    match op, sorts:
        case "num", []:
            return "int" if data.denominator == 1 else "real"
        case "every", []:  # all that is of one sort
            return f"set {data}"
        case "var", []:
            return data[1] if data[1] != "prop" else None
        case ("add", [_, _, *_]) | ("neg", [_]):
            return linear
        case "mul", [_, _, *_] if scalars:
            return linear
        case "mul", ["int" | "real", "vector" | "matrix"] | ["matrix", "vector" | "matrix"]:
            return sorts[1]
        case "mul" | "div", ["vector" | "matrix", "int" | "real"]:
            return sorts[0]
        case "pow", ["int" | "matrix", "int"] if args[1].op == "num" and args[1].data >= 0:
            return sorts[0]
        case "div" | "pow", [_, _] if scalars:
            return "real"
        case "eq", [_, _] if linear:
            return "prop"
        case "vec", [_, *_] if scalars:
            return "vector"
        case "rows", [_, *_] if linear == "vector":
            return "matrix"
        case ("if", ["prop", _, _]) | ("pick", ["int", _, *_]):  # `pick` counts from 1
            return _join(sorts[1:])
        case "named", [sort, *_] if (
            isinstance(data, str) and sort != "prop"
        ):  # means its first argument
            return sort
        case "apply", [function, _, *_] if args[0].op == "var" and function.startswith("fun "):
            return element(function)
        case "lam", [*bound, body] if bound and not any(map(is_domain, bound)):
            distinct = len({v for v in args[:-1] if v.op == "var"}) == len(bound)
            return f"fun {body}" if distinct else None
        case "and" | "or", _ if set(sorts) == {"prop"}:
            return "prop"
        case "provided", ["prop", "int" | "real" | "vector" | "matrix" | "point" as sort]:
            return sort
        case "past", ["int", *sources] if all(fits(sort, "fun point") for sort in sources):
            return "fun point"  # see `chance.past`
        case "given", [law, quantity, known, _] if fits(law, "law point") and fits(
            known, "fun point"
        ):
            # Under this law, the mean of the quantity given what is known, at this outcome. It is
            # any one version of that mean; where outcomes are finitely many there is only one.
            return _averaged(element(quantity)) if quantity.startswith("fun ") else None
        case "draw", ["point", law, "int", "int"] if law.startswith("law "):
            return element(law)
        case "named_law", _ if scalars and isinstance(data, str):
            return "law real"
        case "holds", _ if isinstance(data, str):  # a property that is named, not spelt out
            return "prop"
        case "in", [member, domain] if fits(domain, "set point"):
            return "prop" if fits(member, element(domain)) else None
        case "sample", [laws, "int"] if laws.startswith("fun law "):  # coordinate j has laws(j)
            return f"law sample {element(element(laws))}"
        case "repeat", [outcome]:
            return f"sample {outcome}"
        case "at", [sample, "int"] if sample.startswith("sample "):
            return element(sample)
        case "cut", ["int", first, second] if first.startswith("sample "):  # first, then second
            return _join([first, second])
        case "put", [sample, "int", outcome] if sample.startswith("sample "):
            return _join([sample, f"sample {outcome}"])
        case "finite", [_, *_] if _join(sorts):
            return f"set {_join(sorts)}"
        case "law", ["vector", *outcomes] if _join(outcomes):  # weights, then outcomes
            return f"law {_join(outcomes)}"
        case "region", ["fun real" | "fun int", *probes] if _join(
            probes
        ):  # where the function is >= 0
            return f"set {_join(probes)}"
        case _, [bound, domain, body] if op in BINDERS and args[0].op == "var":
            return _binder(op, bound, domain, body, args[1].op)
    return None


def _binder(op: str, bound: str, domain: str, body: str, domain_op: str) -> str | None:
    if not fits(domain, "set point") or bound != element(domain):
        return None
    if op == "forall":
        return "prop" if body == "prop" else None
    if op == "sup":
        return "real" if fits(body, "real") else None
    if not (domain_op in _DOMAINS[op] if op in _DOMAINS else domain.startswith("law ")):
        return None
    if op in ("prod", "integral"):
        return "real" if fits(body, "real") and (op == "prod" or bound == "real") else None
    return _averaged(body)


def _averaged(sort: str) -> str | None:
    """The sort of a sum or a mean of such terms."""
    return "real" if fits(sort, "real") else sort if sort in ("vector", "matrix") else None
