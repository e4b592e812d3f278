"""Vectors and matrices that meet an equation, or have a given size, by construction."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from verify.search.unknowns import SINGULAR
from verify.terms import build, linear
from verify.terms.build import ZERO, dot, inv, node, total, trace, unnamed
from verify.terms.properties import is_symmetric
from verify.terms.term import Term, fresh, substitute, subterms
from verify.text import relations

if TYPE_CHECKING:
    from verify.search.spaces.space import Draft

_RATIONAL_SIZES = (linear.sum_of_entries, linear.one_norm, linear.max_norm)
_OTHER_SIZES = (linear.p_norm, linear.frobenius_norm)


def conjuncts(hypotheses: Iterable[Term]) -> Iterator[Term]:
    for p in hypotheses:
        yield from conjuncts(p.args) if p.op == "and" else [p]


def arrays(t: Term) -> set[Term]:
    """The symbols in `t` that are no numbers."""
    return {x for x in t.free if x.sort not in ("int", "real")}


def is_order(p: Term) -> bool:
    """Whether `p` says that a matrix is positive definite or semidefinite."""
    return p.op in ("le", "lt") and p.args[0] is ZERO and p.args[1].op == "eigmin"


def is_identity(t: Term) -> bool:
    return t.op == "identity" or (t.op == "pow" and t.sort == "matrix" and t.args[1] is ZERO)


def _undone(t: Term, k: int, value: Term) -> Term | None:
    """Its argument number k, where `t = value`."""
    rest = t.args[:k] + t.args[k + 1 :]
    match t.op:
        case "add":
            return value - total(rest)
        case "neg" | "transpose" | "inv":
            return node(t.op, value)
        case "matrix_sqrt":
            return value * value
        case "div":
            return rest[0] * value
        case "mul" if rest[0].sort != "matrix":
            return value / rest[0]
        case "mul" if is_identity(value):
            return inv(rest[0])
        case "mul":
            return inv(rest[0]) * value if k else value * inv(rest[0])
    return None


def isolated(t: Term, x: Term, value: Term) -> Term | None:
    """The x for which `t = value`, if x stands once in `t`, under steps that can be undone."""
    if (t := unnamed(t)) is x:
        return value
    inside = [k for k, arg in enumerate(t.args) if x in arg.free]
    if len(inside) != 1 or t.args[inside[0]].sort != t.sort:
        return None
    inner = _undone(t, inside[0], value)
    return None if inner is None else isolated(t.args[inside[0]], x, inner)


class Arrays:
    """The vectors and matrices of a draft, and the hypotheses that it has still to meet."""

    def __init__(self, draft: Draft, hypotheses: Sequence[Term]) -> None:
        self.draft, self.instance = draft, draft.instance
        self.hypotheses = [p for p in conjuncts(hypotheses) if p not in self.instance.built_in]
        self.symmetric = {a for (a,) in is_symmetric.among(self.hypotheses)}

    def free(self, *sorts: str) -> list[Term]:
        return [x for x in self.draft.symbols if x.sort in sorts and not self.instance.has(x)]

    def reaches(self, t: Term, x: Term) -> bool:
        meanings = (self.instance.definitions[y] for y in t.free if y in self.instance.definitions)
        return x in t.free or any(self.reaches(meaning, x) for meaning in meanings)

    def own(self, x: Term) -> list[Term]:
        """The conditions on x and numbers alone, but that it is symmetric."""
        return [p for p in self.hypotheses if arrays(p) == {x} and p.op != "holds"]

    def is_plainly_symmetric(self, t: Term) -> bool:
        return relations.is_symmetric(t, self.symmetric.__contains__)

    def define(self, x: Term, value: Term, *met: Term) -> None:
        """The hypotheses `met` then hold wherever the value is defined."""
        self.instance.define(x, value)
        self.instance.builds_in(*met)
        self.instance.provisos.append(abs(trace(x) if x.sort == "matrix" else dot(x, x)) > -1)

    def solve_equations(self) -> None:
        """Each for the symbol that has the fewest conditions of its own."""

        def cost(x: Term, p: Term) -> tuple[int, ...]:
            return sum(not is_order(q) for q in self.own(x)), x in self.symmetric, x not in p.args

        for p in self.hypotheses:
            if p.op == "eq" and p.args[0].sort in ("vector", "matrix"):
                for x, value in sorted(self._solutions(p), key=lambda way: cost(way[0], p))[:1]:
                    self.define(x, value, p)
                    self.draft.variants += [SINGULAR] * (
                        self.draft.dimension < 3 and self._inverts(p, value)
                    )

    def _inverts(self, p: Term, value: Term) -> bool:
        """Whether a solution of `p` leaves out the case of a singular matrix."""
        return any(t.op == "inv" and t not in subterms(p) for t in subterms(value))

    def _solutions(self, p: Term) -> Iterator[tuple[Term, Term]]:
        for x in reversed(self.free(p.args[0].sort)):
            for side, other in (p.args, p.args[::-1]):
                value = isolated(side, x, other)
                if value is None or self.reaches(value, x):
                    continue
                if SINGULAR in self.instance.shape and self._inverts(p, value):
                    continue
                if x not in self.symmetric or self.is_plainly_symmetric(value):
                    yield x, value

    def size(self, x: Term, rational: bool) -> Term | None:
        """A hypothesis that a sum or a norm of x is a positive number. Unless the size must be
        `rational` in the entries, it may also be any norm, and a bound from above."""
        for p in self.own(x):
            if p.op not in (("eq",) if rational else ("eq", "le", "lt")):
                continue
            size, value = p.args
            forms = _RATIONAL_SIZES if rational else (*_RATIONAL_SIZES, *_OTHER_SIZES)
            fits = any((found := form.read(size)) and found[0] is x for form in forms)
            fits |= not rational and size is (trace(x) if x.sort == "matrix" else build.norm(x))
            if fits and value.op == "num" and value.data > 0:
                return p
        return None

    def scale(self, x: Term, shape: Term, size: Term) -> None:
        """Let x be the multiple of `shape` that meets the hypothesis `size`."""
        draft, (measure, value) = self.draft, size.args
        weights = self.instance.define(fresh(x, *draft.symbols), shape)
        if size.op != "eq":
            share = draft.number(f"{x}_share")
            draft.conditions += [share >= 0, share < 1]
            value = value * share
        whole = substitute(measure, {x: weights})
        self.instance.provisos.append(whole > 0)
        self.define(x, weights * (value / whole), size)
        for p in self.own(x):
            said = p.args[2] if p.op == "forall" else p
            if said.op in ("le", "lt") and said.args[0] is ZERO:
                part = said.args[1]
                if part.op in ("entry", "eigmin") and part.args[0] is x:
                    draft.restated[p] = substitute(p, {x: weights})
