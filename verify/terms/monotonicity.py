"""How a term moves with each of its arguments. Monotonicity of a whole term follows by the chain
rule, as in `kernel/trend.py` and `solving.bounds`."""

from collections.abc import Callable
from math import prod

from verify.terms.build import log
from verify.terms.operators import FUNCTIONS
from verify.terms.term import Term

Side = Callable[[Term], int]  # 1 for a term that stays >= 0, -1 for one that stays <= 0, else 0


def is_even(t: Term) -> bool:
    """Whether `t` is an absolute value or a positive even power."""
    power = t.op == "pow" and t.args[1].op == "num" and t.args[1].data > 0
    return t.op == "abs" or (power and t.args[1].data % 2 == 0)


def direction(t: Term, k: int, side: Side) -> int:
    """1 if the number `t` never falls as its argument `k` rises, -1 if it never rises, and 0 if no
    rule says. This holds where `t` is defined and the terms that `side` is asked about keep their
    sides."""
    first = t.args[0]
    if row := FUNCTIONS.get(t.op):
        return row.direction * (side(first) if row.even else 1)
    match t.op:
        case "add":
            return 1
        case "neg":
            return -1
        case "mul":
            return prod(side(factor) for i, factor in enumerate(t.args) if i != k)
        case "div":  # a quotient jumps where its denominator changes sides
            return -side(first) * abs(side(t.args[1])) if k else side(t.args[1])
        case "pow" if k:
            return side(log(first)) if side(first) > 0 else 0
        case "pow" if is_even(t):
            return side(first)
        case "pow":
            return side(t.args[1]) if side(first) > 0 else 0
    return 0
