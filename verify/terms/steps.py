"""A condition that holds at every index from some one on, read as a step of a method."""

from collections.abc import Mapping
from dataclasses import dataclass

from verify.terms import maps
from verify.terms.build import Vectors, all_of, norm, sqrt, unnamed
from verify.terms.declared import membership_in, minimum_in
from verify.terms.forms import form, meant
from verify.terms.properties import gradient
from verify.terms.sequences import offset, rule_in
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, substitute, term


@dataclass(frozen=True, eq=False)
class Step:
    """The condition picks the term `head`, such as x(k+1), from `sources`: as their value, as a
    subgradient there, or as a minimiser of a linear function. If `head` is None it picks nothing,
    and `sources` is the whole condition. `reads` gives each term a(k + d) in the sources its d."""

    index: Term
    first: int
    condition: Term
    head: Term | None
    ahead: int
    sources: tuple[Term, ...]
    reads: dict[Term, int]

    def at(self, k: int | Term) -> Term:
        return substitute(self.condition, {self.index: term(k)})

    @property
    def is_stationary(self) -> bool:
        """Whether the index occurs only as in a(k)."""

        def elsewhere(t: Term) -> bool:
            inner = () if self.reads.get(t) == 0 or self.index not in t.free else t.args
            return t is self.index or any(map(elsewhere, inner))

        return not any(map(elsewhere, self.sources))

    @property
    def is_plain(self) -> bool:
        """Whether `reads` are all the terms of sequences that change with the index, and whether
        nothing but `defined.conditions` can make the sources undefined."""
        moving = [t for t in meant(*self.sources) if self.index in t.free]
        calls = (t for t in moving if t.op == "apply" and t.args[-1].sort != "vector")
        hidden = any(t.op in (*BINDERS, "lam", "entry", "pick", "at") for t in moving)
        return not hidden and all(t in self.reads for t in calls)


def _ahead(t: Term, index: Term) -> int | None:
    return offset(t.args[1], index) if t.op == "apply" and len(t.args) == 2 else None


def step_in(p: Term) -> Step | None:
    rule = rule_in(p)
    if rule is None or rule.last is not None or rule.first.op != "num":
        return None
    index, _, _, condition = rule
    head, sources = condition, [condition]
    if condition.op == "eq":
        head, *sources = condition.args
    elif (member := membership_in(condition)) and member[0].sort == maps.FUNCTION:
        head, sources = member[2], [*member[:2]]
    elif (least := minimum_in(condition)) and least.over is not None and not least.functions:
        head, sources = least.point, [least.tilt, least.over]
    if (ahead := _ahead(head := unnamed(head), index)) is None:
        sources = [condition]
    reads = {t: d for t in meant(*sources) if (d := _ahead(t, index)) is not None}
    picked = None if ahead is None else head
    return Step(index, int(rule.first.data), condition, picked, ahead or 0, tuple(sources), reads)


_short = form("vector", "real")(lambda v, size: norm(v) <= size)
_short_squared = form("vector", "real")(lambda v, square: norm(v) ** 2 <= square)


def as_lipschitz(step: Step, made: Mapping[Term, Step]) -> Term | None:
    """That f is Lipschitz, if this implies the step: a constant bound on the norm of a gradient, or
    of a term that `made`, the step of each sequence, picks as a subgradient wherever it is read."""
    found = _short.read(step.condition) or _short_squared.read(step.condition)
    if not found or step.index in found[1].free:
        return None
    v, size = found[0], found[1] if _short.read(step.condition) else sqrt(found[1])
    by = made.get(v.args[0]) if v in step.reads else None
    picks = by.condition if by and by.first + by.ahead <= step.first + step.reads[v] else v
    if of := maps.gradient_at.read(picks.args[1] if picks.op == "eq" else v):
        return all_of(maps.has_lipschitz_values(of[0], size), gradient(*of[:2], Vectors))
    return maps.has_lipschitz_values(of[0], size) if (of := membership_in(picks)) else None


def is_polynomial(meaning: Term) -> bool:
    """Whether a definition is plainly a polynomial with rational coefficients, so has every
    value."""
    plain = ("lam", "var", "num", "add", "neg", "mul", "dot", "vec", "rows")
    return not meaning.free and all(t.op in plain for t in meant(meaning))
