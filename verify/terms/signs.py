"""Sets of signs, as bit masks, and the signs that a term has where it is defined."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from operator import or_

from verify.terms.operators import FUNCTIONS, Function
from verify.terms.term import Term

NEGATIVE, NIL, POSITIVE = 1, 2, 4  # NIL is the sign of zero
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
SYMBOLS = {1: "<", 2: "=", 3: "<=", 4: ">", 5: "!=", 6: ">="}


def of(number: Fraction | int) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NIL


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def opposite(signs: int) -> int:
    return signs & NIL | (signs & NEGATIVE and POSITIVE) | (signs & POSITIVE and NEGATIVE)


def times(a: int, b: int) -> int:
    return (a & POSITIVE and b) | (a & NEGATIVE and opposite(b)) | (a & NIL and b and NIL)


def plus(a: int, b: int) -> int:
    if (a & POSITIVE and b & NEGATIVE) or (a & NEGATIVE and b & POSITIVE):
        return ANY
    return (a | b) & NONZERO | a & b & NIL


def power(signs: int, n: int) -> int:
    """The signs of a whole power, where it is defined."""
    if n == 0:
        return POSITIVE
    signs &= NONZERO if n < 0 else ANY
    return signs if n % 2 else signs & NIL | (signs & NONZERO and POSITIVE)


def side(signs: int) -> int:
    """1 for > or >=, -1 for < or <=, and else 0."""
    return bool(signs & POSITIVE) - bool(signs & NEGATIVE)


def _of_function(row: Function, t: Term, signs: Callable[[Term], int]) -> int:
    low, high, is_open = row.values
    found = ANY
    if low is not None and low >= 0:
        found = POSITIVE if is_open or low else NONNEGATIVE
    elif high is not None and high <= 0:
        found = NEGATIVE if is_open or high else NONPOSITIVE
    if row.root is not None:
        beyond = signs(t.args[0] - row.root if row.root else t.args[0])
        found &= times(of(row.direction), power(beyond, 2) if row.even else beyond)
    return found


def of_operator(t: Term, signs: Callable[[Term], int]) -> int:
    """The signs of a number `t`, by its outermost operator and the `signs` of simpler terms."""
    match t.op:
        case "num":
            return of(t.data)
        case "add":
            return reduce(plus, map(signs, t.args))
        case "mul":
            return reduce(times, map(signs, t.args))
        case "div":
            return times(signs(t.args[0]), signs(t.args[1]) & NONZERO)
        case "neg":
            return opposite(signs(t.args[0]))
        case "pow" if t.args[1].op == "num" and t.args[1].sort == "int":
            return power(signs(t.args[0]), t.args[1].data.numerator)
        case "pow":
            base = signs(t.args[0])
            return POSITIVE if base == POSITIVE else ANY if base & NEGATIVE else NONNEGATIVE
        case "min" | "max":
            parts, losing = [*map(signs, t.args)], NEGATIVE if t.op == "max" else POSITIVE
            return reduce(or_, parts) & (ANY if all(s & losing for s in parts) else ~losing)
    return _of_function(FUNCTIONS[t.op], t, signs) if t.op in FUNCTIONS else ANY


@lru_cache(maxsize=50_000)
def by_form(t: Term) -> int:
    """The signs of a number `t`, whatever its variables are."""
    match t.op:
        case "dot" | "mul" if len(t.args) == 2 and t.args[0] is t.args[1]:
            return NONNEGATIVE
        case "eigmax" if t.args[0].op == "mul":
            a, b = t.args[0].args
            return NONNEGATIVE if a.op == "transpose" and a.args[0] is b else ANY
        case "named":
            return by_form(t.args[0])
        case "sum" | "E" | "sup":  # a sum may be empty, and a supremum need not be attained
            return by_form(t.args[2]) | NIL
    return of_operator(t, by_form)


def plainly_nonnegative(t: Term) -> bool:
    return within(by_form(t), NONNEGATIVE)
