"""A relation as it was typed, the term that it means, and its echo."""

from collections import Counter
from dataclasses import dataclass

from verify.errors import BadInput
from verify.terms import build, printing
from verify.terms.term import Term
from verify.text.chance import shown

RISING, FALLING = ("<=", "<", "⪯", "≺"), (">=", ">", "⪰", "≻")
_OPS = dict(zip(RISING + FALLING, ("le", "lt") * 4)) | {"==": "eq", "!=": "ne"}


def noun(t: Term) -> str:
    return t.sort if t.sort in ("vector", "matrix") else "number"


def spectral_norm(a: Term) -> Term:
    return build.named(r"\|#1\|_2", build.sqrt(build.eigmax(build.transpose(a) * a)), a)


def _minus(a: Term, b: Term) -> Term:
    """`a - b`, where 0 may stand for the zero vector or matrix."""
    return a if b is build.ZERO else -b if a is build.ZERO else a - b


def _word(t: Term, transposed: bool) -> tuple[object, ...]:
    """The factors of a matrix or of its transpose, numbers first. A word fixes its matrix."""
    if t.sort != "matrix" or t.op == "var":  # a matrix variable is symmetric
        return (t,)
    if t.op == "transpose":
        return _word(t.args[0], not transposed)
    words = [_word(arg, transposed) for arg in t.args]
    if t.op == "add":
        return (frozenset(Counter(words).items()),)
    if t.op != "mul":
        return ((t.op, *words),)
    factors = [f for word in (words[::-1] if transposed else words) for f in word]
    numbers = [f for f in factors if isinstance(f, Term) and f.sort != "matrix"]
    return (*sorted(numbers, key=lambda f: f.key), *(f for f in factors if f not in numbers))


def is_symmetric(matrix: Term) -> bool:
    """Whether it is so by its form."""
    return _word(matrix, False) == _word(matrix, True)


@dataclass(frozen=True)
class Link:
    left: Term
    sign: str
    right: Term

    def meaning(self) -> Term:
        op = _OPS[self.sign]
        low, high = (self.right, self.left) if self.sign in FALLING else (self.left, self.right)
        nouns = {noun(side) for side in (low, high) if side is not build.ZERO} or {"number"}
        if len(nouns) > 1:
            raise BadInput(
                f"a {noun(self.left)} is compared with a {noun(self.right)}: "
                "compare numbers, such as norm(x), x[1] or eigmax(A)"
            )
        if self.sign in "⪯≺⪰≻" and nouns != {"matrix"}:
            raise BadInput(f"{self.sign} orders matrices: declare them, as in `A symmetric`")
        if nouns == {"number"}:
            return build.node(op, low, high)
        if op in ("eq", "ne"):
            gap = _minus(low, high)
            return build.node(op, build.norm(gap) if "vector" in nouns else spectral_norm(gap), 0)
        if nouns == {"vector"}:
            raise BadInput("vectors have no order: compare numbers, such as norm(x) or x[1]")
        gap = _minus(high, low)
        if not is_symmetric(gap):
            raise BadInput("only symmetric matrices are ordered: write A*B + B*A, or use transpose")
        return build.node(op, 0, build.eigmin(gap))

    def tail(self) -> str:
        """The echo of all but the left side."""
        matrices = "matrix" in (self.left.sort, self.right.sort)
        signs = dict(zip(("<=", "<", ">=", ">"), "⪯≺⪰≻")) if matrices else {}
        return f" {signs.get(self.sign, self.sign)} {echo(self.right)}"

    def __str__(self) -> str:
        return echo(self.left) + self.tail()


class _Echo(printing.Style):
    """Keeps the brackets of a*(b*c) and x*(1/2), so that the text reads back to the same term."""

    def spell(self, t: Term, least: int = printing.STATEMENT) -> printing.Spelling:
        if t.op == "named":
            label = printing.text(build.named(t.data, build.ZERO, build.pi))
            return printing.Spelling(label.replace("pi", self.show(t.args[1])))
        if t.op != "mul":
            return super().spell(t, least)
        rest = [self.show(factor, printing.POWER) for factor in t.args[1:]]
        text = "*".join([self.show(t.args[0], printing.PRODUCT), *rest])
        return printing.Spelling(text if least <= printing.PRODUCT else f"({text})")


def echo(t: Term) -> str:
    return _Echo(False, str, str).show(shown(t))
