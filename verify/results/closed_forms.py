"""A closed form as a person would write it: expanded, factorised or as it stands, whichever is
the shortest."""

from contextlib import suppress
from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, Context, Decimal
from fractions import Fraction
from functools import lru_cache

from flint import arb

from verify.kernel.algebra import normal
from verify.kernel.rejection import Unworkable
from verify.kernel.ring import ARITHMETIC
from verify.numeric import balls
from verify.numeric.ranges import constant
from verify.prove.factors import factors
from verify.results.numbers import exactly
from verify.terms.build import named, quotient
from verify.terms.printing import text
from verify.terms.term import Term, subterms, term, variable
from verify.terms.tidy import simplified

REWRITTEN = 150  # operators in a formula that is worth expanding and factorising
DIGITS = 6  # of a number that is rounded
ROUNDED = variable("rounded number")  # the meaning of each such number, which is not known


def size(t: Term) -> int:
    """How many operators `t` has when it is written out."""
    sizes: dict[Term, int] = {}
    for part in subterms(t):
        shown = part.args[1:] if part.op == "named" else part.args
        sizes[part] = 1 + sum(sizes[arg] for arg in shown)
    return sizes[t]


def neat(t: Term) -> Term:
    """A closed form as one fraction of factors, such as sqrt(2)/3."""
    c, found = factors(t)
    parts = list(found)
    for k, (base, e) in enumerate(parts):
        if c < 0 and base.op == "add" and e % 2:  # 1 - log(2), not -(log(2) - 1)
            c, parts[k] = -c, (normal(-base), e)
    return quotient(c, parts)


def _degree(t: Term) -> Fraction:
    if t.op == "pow" and t.args[1].op == "num":
        return _degree(t.args[0]) * Fraction(t.args[1].data)
    degrees = list(map(_degree, t.args))
    return Fraction(sum(degrees) if t.op == "mul" else max(degrees, default=int(t.op == "var")))


def _ordered(t: Term) -> Term:
    """The terms of each sum by falling degree, and then by their variables. In a minimum or a
    maximum, constants come last."""
    args = list(map(_ordered, t.args))
    if t.op == "add":
        args.sort(key=lambda arg: (-_degree(arg), sorted(x.name for x in arg.free)))
    if t.op in ("min", "max"):
        args.sort(key=lambda arg: not arg.free)
    return Term(t.op, tuple(args), t.data)


def _decided(t: Term) -> Term:
    """A minimum or a maximum, without the constants that another constant certainly beats."""
    values = {arg: constant(arg if t.op == "max" else -arg) for arg in t.args if not arg.free}
    beaten = {arg for arg in values if any(values[arg] < other for other in values.values())}
    kept = tuple(arg for arg in t.args if arg not in beaten)
    return Term(t.op, kept) if kept[1:] else kept[0]


@lru_cache(maxsize=10_000)
def plainest(t: Term) -> Term:
    """It has the value of `t` wherever that has one."""
    if not t.args:
        return t
    t = simplified(Term(t.op, tuple(map(plainest, t.args)), t.data))
    if t.op in ("min", "max"):
        return _ordered(_decided(t))
    forms = [t]
    if t.op in (*ARITHMETIC, "pow", "sqrt", "abs", "log") and size(t) <= REWRITTEN:
        with suppress(Unworkable):
            forms += [normal(t), neat(t)]
    return min((simplified(_ordered(form)) for form in forms), key=lambda form: len(text(form)))


def _decimal(x: Decimal, meaning: Term) -> Term:
    """Prints as this number. `meaning` is that of its absolute value."""
    digits = x.copy_abs().normalize(Context(MAX_PREC, Emin=MIN_EMIN, Emax=MAX_EMAX))
    label = format(digits, "f" if -5 < digits.adjusted() < DIGITS else "e").replace("+", "")
    return -named(label, meaning) if x < 0 else named(label, meaning)


def _exact(t: Term) -> Term:
    """A long fraction becomes a decimal, where that is exact and shorter."""
    if t.op != "num":
        return Term(t.op, tuple(map(_exact, t.args)), t.data)
    if "/" in (written := exactly(t.data)) or written == text(t):
        return t
    return _decimal(Decimal(written), term(abs(t.data)))


def _is_constant(t: Term) -> bool:
    return not t.free and t.sort in ("int", "real")


def _longest(t: Term) -> int:
    """The letters in the longest constant."""
    return len(text(_exact(t))) if _is_constant(t) else max(map(_longest, t.args), default=0)


def _middles(t: Term) -> Term:
    """Each constant as a rational, which is close to it if it is irrational."""
    if not _is_constant(t):
        return Term(t.op, tuple(map(_middles, t.args)), t.data)
    value = constant(t)
    if isinstance(value, arb) and value.rel_accuracy_bits() > 10 * DIGITS:
        value = value.mid()
    return t if (x := balls.rational(value)) is None else term(x)


def _rounded(t: Term) -> Term:
    if t.op != "num":
        return Term(t.op, tuple(map(_rounded, t.args)), t.data)
    if len(text(t)) <= DIGITS:
        return t
    context = Context(DIGITS, Emin=MIN_EMIN, Emax=MAX_EMAX)
    return _decimal(context.divide(t.data.numerator, t.data.denominator), ROUNDED)


def rounded(t: Term) -> Term:
    """With a decimal for each long coefficient."""
    t = _middles(t)
    with suppress(Unworkable):
        t = _middles(_ordered(normal(t))) if t.free and size(t) <= REWRITTEN else t
    return _rounded(t)


def shortened(t: Term, letters: int) -> Term:
    """`t` exactly, unless it has a constant of more than so many letters."""
    return _exact(t) if size(t) <= REWRITTEN and _longest(t) <= letters else rounded(t)
