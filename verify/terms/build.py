"""The vocabulary in which claims are written."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce

from verify.errors import BadInput
from verify.terms import spellings
from verify.terms.sorts import BINDERS, element
from verify.terms.term import Like, Term, fresh, is_placeholder, substitute, term, variable

ZERO, ONE = term(0), term(1)
TRUE, FALSE = ZERO <= ZERO, ZERO < ZERO
pi = Term("pi")
Sign = Term("sign")


def Every(sort: str) -> Term:
    return Term("every", (), sort)


Reals, Vectors = Every("real"), Every("vector")


def node(op: str, *args: Like) -> Term:
    """A placeholder that is bound here becomes a variable whose name captures nothing."""
    parts = list(map(term, args))
    for k in range(len(parts) - 1 if op == "lam" else int(op in BINDERS)):
        if is_placeholder(old := parts[k]):
            taken = [v for t in parts for v in t.free if v is not old]
            parts[k] = fresh(variable(old.name, old.sort), *taken)
            parts[-1] = substitute(parts[-1], {old: parts[k]})
    return Term(op, tuple(parts))


def _operator(op: str) -> Callable[..., Term]:
    return lambda *args: node(op, *args)


exp, log = map(_operator, ("exp", "log"))
sin, cos, tan, asin, acos, atan = map(_operator, ("sin", "cos", "tan", "asin", "acos", "atan"))
sinh, cosh, tanh = map(_operator, ("sinh", "cosh", "tanh"))
asinh, acosh, atanh = map(_operator, ("asinh", "acosh", "atanh"))
floor, ceil, erf, erfc = map(_operator, ("floor", "ceil", "erf", "erfc"))
normcdf, normpdf = map(_operator, ("normcdf", "normpdf"))
inv, outer, O = map(_operator, ("inv", "outer", "O"))  # noqa: E741
gamma, factorial, binomial = map(_operator, ("gamma", "factorial", "binomial"))
dot, vec, rows, transpose = map(_operator, ("dot", "vec", "rows", "transpose"))
trace, det, eigmin, eigmax = map(_operator, ("trace", "det", "eigmin", "eigmax"))
eq, ne, implies, within = map(_operator, ("eq", "ne", "implies", "in"))
where, pick, cut, put, repeat = map(_operator, ("if", "pick", "cut", "put", "repeat"))
Range, Interval, Space, Signs = map(_operator, ("range", "interval", "space", "signs"))
Finite, Region = map(_operator, ("finite", "region"))


def _folded(op: str) -> Callable[..., Term]:
    return lambda *args: node(op, *args) if len(args) != 1 else term(args[0])


maximum, minimum, all_of = map(_folded, ("max", "min", "and"))
any_of = _folded(
    "or"
)  # true if one part is defined and true, whether or not the others are defined


def sqrt(x: Like) -> Term:
    """Of a number, or of a symmetric positive semidefinite matrix."""
    return node("matrix_sqrt" if term(x).sort == "matrix" else "sqrt", x)


def provided(test: Term, value: Like) -> Term:
    """`value` where the test is true. Elsewhere it is undefined."""
    return node("provided", test, value)


def variables(names: str, sort: str = "real") -> list[Term]:
    """One variable for each word of `names`."""
    return [variable(name, sort) for name in names.split()]


def placeholders(owner: str, names: str, sort: str = "real") -> list[Term]:
    """Variables for their owner, such as a module of the library, to bind around its users' terms.
    They differ from any variable that another makes, whatever its name, and so capture none."""
    return [Term("var", (), (name, sort, owner)) for name in names.split()]


def function(name: str, to: str = "real") -> Term:
    """An unknown function, whose values are of the sort `to`."""
    return variable(name, f"fun {to}")


def total(parts: Iterable[Like]) -> Term:
    terms = [term(part) for part in parts]
    return Term("add", tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def product(parts: Iterable[Like]) -> Term:
    terms = [term(part) for part in parts]
    return reduce(Term.__mul__, terms) if terms else ONE


def quotient(c: Fraction, powers: Sequence[tuple[Term, int]]) -> Term:
    """c times whole powers, as one fraction with its sign in front."""

    def side(number: int, sign: int) -> Term:
        parts = [base if e == sign else base ** abs(e) for base, e in powers if e * sign > 0]
        return product(parts if number == 1 else [number, *parts])

    if not powers:
        return term(c)
    top, bottom = side(abs(c.numerator), 1), side(c.denominator, -1)
    whole = top if bottom is ONE else top / bottom
    return whole if c > 0 else -whole


def lam(*variables_then_body: Like) -> Term:
    """`lam(x, y, body)` is the function (x, y) -> body."""
    return node("lam", *variables_then_body)


def named(label: str, meaning: Term, *shown: Like) -> Term:
    """`meaning`, printed as `label`: LaTeX in which #1, #2, ... stand for `shown`."""
    if any(f"#{k}" in label for k in range(len(shown) + 1, 10)):
        raise BadInput(f"the label {label} has more places than the {len(shown)} terms for them")
    return Term("named", (meaning, *map(term, shown)), label)


def unnamed(t: Term) -> Term:
    while t.op == "named":
        t = t.args[0]
    return t


def holds(words: str, *about: Term) -> Term:
    """A property that is stated in words, with #1, #2, ... for `about`. Only lemmas can use it."""
    return Term("holds", about, words)


def Sum(index: Term, first: Like, last: Like, body: Like) -> Term:
    return node("sum", index, Range(first, last), body)


def Series(index: Term, first: Like, body: Like) -> Term:
    """The sum from `first` on. It is defined only if it converges absolutely."""
    return node("series", index, node("onward", first), body)


def Prod(index: Term, first: Like, last: Like | None, body: Like) -> Term:
    """An empty product is 1. If `last` is None it has no end, and is defined only if it converges
    absolutely, which is to say that the sum of `abs(body - 1)` is finite."""
    return node("prod", index, node("onward", first) if last is None else Range(first, last), body)


def Integral(x: Term, low: Like | None, high: Like | None, body: Like) -> Term:
    """An end that is None is infinite. Swapping the ends changes the sign. It is defined only if
    the body is defined at each point strictly between the ends, and is absolutely integrable."""
    if low is None:
        return node("integral", x, Reals if high is None else node("below", high), body)
    return node("integral", x, node("above", low) if high is None else Interval(low, high), body)


def ends(domain: Term) -> tuple[Term | None, Term | None]:
    """Of the domain of a sum, a series, a product or an integral. None is infinite."""
    low = None if domain.op in ("below", "every") else domain.args[0]
    return low, None if domain.op in ("onward", "above", "every") else domain.args[-1]


def between(x: Term, low: Term | None, high: Term | None, p: Term) -> Term:
    """`p` holds for every x strictly between the ends. An end that is None is infinite."""
    for bound in ([] if high is None else [x < high]) + ([] if low is None else [x > low]):
        p = implies(bound, p)
    return forall(x, Every(x.sort), p)


def Max(index: Term, first: Like, last: Like, body: Like) -> Term:
    """It is defined only if the range is not empty."""
    largest = Sup(index, Range(first, last), body)
    return named(spellings.LARGEST, largest, largest)


def Min(index: Term, first: Like, last: Like, body: Like) -> Term:
    span = Range(first, last)
    return named(spellings.LEAST, -Sup(index, span, -term(body)), Sup(index, span, body))


def extremum_in(t: Term) -> tuple[str, Term, Term, Term] | None:
    """`("min" or "max", index, range, body)`, if `t` is made by `Min` or `Max`."""
    if t.op != "named" or t.data not in (spellings.LEAST, spellings.LARGEST):
        return None
    if len(t.args) != 2 or t.args[1].op != "sup" or t.args[1].args[1].op != "range":
        return None
    index, span, body = t.args[1].args
    return "min" if t.data == spellings.LEAST else "max", index, span, body


def Sup(member: Term, domain: Term, body: Like) -> Term:
    return node("sup", member, domain, body)


def E(outcome: Term, law: Term, body: Like) -> Term:
    """The mean of `body` as `outcome` is drawn from `law`, independently of all else."""
    return node("E", outcome, law, body)


def indicator(event: Term) -> Term:
    return where(event, 1, 0)


def Pr(outcome: Term, law: Term, event: Term) -> Term:
    return E(outcome, law, indicator(event))


def forall(members: Term | Sequence[Term], domain: Term, statement: Term) -> Term:
    for member in [members] if isinstance(members, Term) else reversed(members):
        statement = node("forall", member, domain, statement)
    return statement


def Sample(law: Term, size: Like) -> Term:
    """The law of `size` independent draws: all from `law`, or draw j from `law(j)`."""
    if law.sort.startswith("law "):
        law = lam(fresh(variable("j", "int"), law), law)
    return node("sample", law, size)


def Law(weights: Sequence[Like], outcomes: Sequence[Like]) -> Term:
    """A finite law. The weights are scaled to sum to 1."""
    if len(weights) != len(outcomes):
        counts = f"{len(weights)} for {len(outcomes)}"
        raise BadInput(f"a law needs one weight for each outcome, but this has {counts}")
    return node("law", vec(*weights), *outcomes)


def member_of(domain: Term, name: str) -> Term:
    """A variable that can range over `domain`."""
    return variable(name, element(domain.sort))


def norm(v: Term) -> Term:
    """The Euclidean norm."""
    return named(r"\|#1\|_2", sqrt(dot(v, v)), v)
