"""A relation as it was typed, the term that it means, and its echo."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from verify.errors import BadInput
from verify.terms import build, linear, printing, properties, spellings
from verify.terms.build import ZERO
from verify.terms.chance import shown
from verify.terms.linear import ORIGIN
from verify.terms.term import Term

RISING, FALLING = ("<=", "<", "⪯", "≺"), (">=", ">", "⪰", "≻")
_OPS = dict(zip(RISING + FALLING, ("le", "lt") * 4)) | {"==": "eq", "!=": "ne"}
Symmetric = Callable[[Term], bool]  # whether a matrix variable, or a term of a sequence, is


class Setting(Protocol):
    def dimension(self) -> Term: ...

    def is_declared_symmetric(self, matrix: Term) -> bool: ...


def noun(t: Term) -> str:
    return t.sort if t.sort in ("vector", "matrix") else "number"


def zero_vector(t: Term) -> Term:
    """`t`, where a vector is wanted."""
    return ORIGIN if t is ZERO else t


def _is_zero(t: Term, other: Term) -> bool:
    return t is ZERO or t is ORIGIN or (t.op == "mul" and t.args == (ZERO, other))


def difference(a: Term, b: Term) -> Term:
    """`a - b`, where one may be the zero vector or matrix."""
    return a if _is_zero(b, a) else -b if _is_zero(a, b) else a - b


def distance(a: Term, b: Term) -> Term:
    """Between two vectors or two matrices."""
    return linear.norm(difference(a, b), 2)


def _word(t: Term, transposed: bool, symmetric: Symmetric) -> tuple[object, ...]:
    """The factors of a matrix or of its transpose, numbers first. A word fixes its matrix."""
    if t.sort != "matrix":
        return (t,)
    if t.op in ("var", "apply", "given"):
        return (t,) if symmetric(t) or not transposed else (("transpose", t),)
    if t.op in ("transpose", "named"):
        return _word(t.args[0], transposed ^ (t.op == "transpose"), symmetric)
    words = [_word(arg, transposed, symmetric) for arg in t.args]
    if t.op == "add":
        return (frozenset(Counter(words).items()),)
    if t.op != "mul":
        return ((t.op, *(words[::-1] if transposed and t.op == "outer" else words)),)
    factors = [f for word in (words[::-1] if transposed else words) for f in word]
    numbers = [f for f in factors if isinstance(f, Term) and f.sort != "matrix"]
    return (*sorted(numbers, key=lambda f: f.key), *(f for f in factors if f not in numbers))


def is_symmetric(matrix: Term, symmetric: Symmetric) -> bool:
    """Whether it is so by its form."""
    return _word(matrix, False, symmetric) == _word(matrix, True, symmetric)


def may_be_symmetric(matrix: Term, symmetric: Symmetric) -> bool:
    """Whether it is so if the terms of sequences and the random matrices in it are."""
    return is_symmetric(matrix, lambda t: t.op != "var" or symmetric(t))


@dataclass(frozen=True)
class Said:
    """A proposition, and the words that read back as it."""

    meaning: Term
    words: str


@dataclass(frozen=True)
class Link(Said):
    left: Term
    sign: str
    right: Term
    tail: str  # the echo of all but the left side


def _ordered(op: str, gap: Term, setting: Setting) -> Term:
    order = build.node(op, 0, build.eigmin(gap))
    if is_symmetric(gap, setting.is_declared_symmetric):
        return order
    if may_be_symmetric(gap, setting.is_declared_symmetric):
        return build.all_of(order, properties.is_symmetric(gap))
    raise BadInput("only symmetric matrices are ordered: declare `A symmetric`, or write A*B + B*A")


def _meaning(left: Term, sign: str, right: Term, setting: Setting) -> Term:
    op = _OPS[sign]
    low, high = (right, left) if sign in FALLING else (left, right)
    nouns = {noun(side) for side in (low, high) if side is not ZERO} or {"number"}
    if len(nouns) > 1:
        advice = (
            "write c*I, or eigmax(A)" if "matrix" in nouns else "write max(x), min(x) or norm(x)"
        )
        raise BadInput(
            f"a {noun(left)} is compared with a {noun(right)}: check the declarations, or {advice}"
        )
    if sign in "⪯≺⪰≻" and nouns != {"matrix"}:
        raise BadInput(f"{sign} orders matrices: declare them, as in `A symmetric`")
    if nouns == {"number"}:
        return build.node(op, low, high)
    if op == "ne":
        return build.ne(distance(low, high), 0)
    if op == "eq" and nouns == {"vector"}:
        return build.eq(zero_vector(low), zero_vector(high))
    if op == "eq":
        return build.eq(0 * high if low is ZERO else low, 0 * low if high is ZERO else high)
    if nouns == {"vector"}:
        return linear.entrywise(op, low, high, setting.dimension())
    return _ordered(op, difference(high, low), setting)


def related(left: Term, sign: str, right: Term, setting: Setting) -> Link:
    matrices = "matrix" in (left.sort, right.sort)
    signs = dict(zip(("<=", "<", ">=", ">"), "⪯≺⪰≻")) if matrices else {}
    tail = f" {signs.get(sign, sign)} {echo(right)}"
    return Link(_meaning(left, sign, right, setting), echo(left) + tail, left, sign, right, tail)


class _Echo(printing.Style):
    """Keeps the brackets of a*(b*c) and x*(1/2), so that the text reads back to the same term."""

    def spell(self, t: Term, least: int = printing.STATEMENT) -> printing.Spelling:
        if t is ORIGIN:
            return printing.Spelling("0")
        if t.op == "named" and t.data not in spellings.TYPED and not build.extremum_in(t):
            label = printing.text(build.named(t.data, ZERO, build.pi))
            return printing.Spelling(label.replace("pi", self.show(t.args[1])))
        if t.op == "if" and t is build.indicator(t.args[0]):
            return printing.Spelling(f"indicator({self.show(t.args[0])})")
        if t.op == "if":
            return printing.Spelling(f"cases({', '.join(map(self.show, t.args))})")
        if t.op != "mul":
            return super().spell(t, least)
        rest = [self.show(factor, printing.POWER) for factor in t.args[1:]]
        text = "*".join([self.show(t.args[0], printing.PRODUCT), *rest])
        return printing.Spelling(text if least <= printing.PRODUCT else f"({text})")


def echo(t: Term, least: int = printing.STATEMENT) -> str:
    return _Echo(False, str, str).show(shown(t), least)
