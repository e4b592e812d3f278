"""Sequences: conditions that hold at each index, and a recursion as one term.

A free sequence is a variable of sort "fun real", "fun vector" or "fun matrix" that is applied to an
integer. Nothing ties it but its conditions, and no claim reads it at a negative index.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.terms.build import Every, Range, forall, implies, lam, named, node, pick, unnamed, where
from verify.terms.defined import conditions
from verify.terms.forms import apart, meant
from verify.terms.sorts import fits
from verify.terms.term import Like, Term, substitute, term

_LABEL = "#1"


def recursive(first: int, initial: Sequence[Term], index: Term, step: Term) -> Term:
    """The meaning of a sequence that starts at `first`. `step` may hold its earlier values."""
    early = pick(index + (1 - first), *initial)
    body = where(index < first + len(initial), early, step)
    return lam(index, named(_LABEL, body, body))


def is_recursive(meaning: Term) -> bool:
    body = meaning.args[-1] if meaning.op == "lam" else meaning
    return body.op == "named" and body.data == _LABEL and body.args[0].op == "if"


def starts_with_list(meaning: Term) -> bool:
    """Whether it has the form that `recursive` gives, even if its step reads no earlier term."""
    body = (
        unnamed(meaning.args[-1])
        if meaning.op == "lam" and meaning.args[0].sort == "int"
        else meaning
    )
    return body.op == "if" and body.args[0].op == "lt" and body.args[1].op == "pick"


def for_each(index: Term, first: Like, last: Like | None, condition: Term) -> Term:
    """The condition holds at each integer from `first` to `last`, or for ever if that is None."""
    if last is None:
        return forall(index, Every("int"), implies(index >= first, condition))
    return forall(index, Range(first, last), condition)


class Rule(NamedTuple):
    k: Term  # the index
    first: Term
    last: Term | None
    condition: Term


class Statement(NamedTuple):
    """A proposition about the index `k`. Calling it puts another index in."""

    k: Term
    says: Term

    def __call__(self, index: Like) -> Term:
        return substitute(self.says, {self.k: term(index)})


def rule_in(p: Term) -> Rule | None:
    """The arguments from which `for_each` made `p`."""
    if p.op != "forall":
        return None
    index, domain, body = p.args
    if domain.op == "range":
        return Rule(index, domain.args[0], domain.args[1], body)
    if domain is Every("int") and body.op == "implies" and body.args[0].op == "le":
        first, later = body.args[0].args
        if later is index and first.sort == "int" and index not in first.free:
            return Rule(index, first, None, body.args[1])
    return None


def sequences_in(*terms: Term) -> list[Term]:
    """The variables that are always applied to an integer, and to an outcome if they are random.
    A family of laws or of sets is none, and nor is one of integers."""
    inside = list(meant(*terms))
    calls = [t for t in inside if t.op == "apply"]
    indexed = [t for t in calls if [a.sort for a in t.args[1:]] in (["int"], ["int", "point"])]
    others = {t.args[0] for t in calls} - {t.args[0] for t in indexed}
    others |= {t.args[0] for t in calls if t.args[1].sort == "real" or " " in t.sort}
    others |= {t.args[0] for t in calls if t.sort == "int"}
    others |= {arg for t in inside if t.op == "holds" for arg in t.args}
    return sorted({t.args[0] for t in indexed} - others, key=lambda x: x.name)


def shift(position: Term, origin: Term) -> int | None:
    """The number d for which `position` is plainly `origin + d`."""

    def split(t: Term) -> tuple[list[Term], int]:
        if t.op == "add":
            parts = list(map(split, t.args))
            return [u for rest, _ in parts for u in rest], sum(d for _, d in parts)
        return ([], int(t.data)) if t.op == "num" else ([t], 0)

    (a, c), (b, d) = split(position), split(origin)
    return c - d if a == b else None


def likely_invariants(sequences: Iterable[Term], rules: Iterable[Statement]) -> list[Statement]:
    """Guesses at what holds of every late term: simple bounds on
    `sequences`, and the inequalities among `rules`."""
    found = []
    for a in sequences:
        (k,) = apart("k", "int", a)
        if fits(a.sort, "fun real"):
            bounds = a(k) > 0, a(k) >= 0, a(k) <= 0, a(k) >= 1, a(k) <= 1
            found += [Statement(k, p) for p in bounds]
        elif a.sort == "fun matrix":
            found += [Statement(k, node(size, a(k)) > 0) for size in ("trace", "det")]
    for k, said in rules:
        parts = said.args if said.op == "and" else [said]
        plain = (p for p in parts if not sequences_in(*conditions(p)))  # defined for any terms
        found += [Statement(k, p) for p in plain if p.op in ("le", "lt")]
    return found


def offset(position: Term, index: Term | None) -> int | None:
    """The number d for which `position` is `index + d`, or is d if there is no index."""
    parts = position.args if position.op == "add" else (position,)
    if [part for part in parts if part.op != "num"] != ([] if index is None else [index]):
        return None
    return int(sum(part.data for part in parts if part.op == "num"))
