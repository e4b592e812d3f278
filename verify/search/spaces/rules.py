"""Solves each condition on sequences for the latest term that it reads."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from verify.kernel.algebra import normal
from verify.terms.build import ONE, Sum, unnamed
from verify.terms.defined import conditions
from verify.terms.forms import meant
from verify.terms.monotonicity import Side
from verify.terms.sequences import Rule, shift
from verify.terms.solving import bounds, degree, solution
from verify.terms.sorts import BINDERS
from verify.terms.term import Term, fresh, replace, substitute, subterms


@dataclass(frozen=True)
class Limit:
    """`sequence(k)` is at most `value` (`side` 1), at least it (-1), or equal to it (0), for k from
    `first` to `last`. It has a value only where `needs` hold."""

    sequence: Term
    side: int
    value: Term
    strict: bool
    first: Term
    last: Term | None
    needs: tuple[Term, ...] = ()


def reads(t: Term, sequences: Sequence[Term]) -> list[Term]:
    """The terms of these sequences that stand in `t`."""
    return [u for u in subterms(t) if u.op == "apply" and u.args[0] in sequences]


def extreme_indices(t: Term, sequences: Sequence[Term], end: int) -> Iterator[tuple[Term, Term]]:
    """Each sequence that `t` reads, with the index at which it does so when each bound variable is
    at the lower (`end` 0) or the upper (-1) end of its range. An endless range has only a lower."""
    t = unnamed(t)
    if t.op in BINDERS and t.args[1].op in ("range", "onward"):
        for a, index in extreme_indices(t.args[2], sequences, end):
            yield a, normal(substitute(index, {t.args[0]: t.args[1].args[end]}))
    elif t.op == "apply" and t.args[0] in sequences:
        yield t.args[0], t.args[1]
    else:
        for arg in t.args:
            yield from extreme_indices(arg, sequences, end)


def shifted(t: Term, old: Term, new: Term) -> Term:
    """`t` with `new` for the index `old`, and k for the likes of (k - 1) + 1."""
    t = substitute(t, {old: new})
    sums = [u for u in subterms(t) if u.op == "add" and u.sort == "int" and new in u.args]
    return replace(
        t, {u: normal(u) for u in sums if all(a is new or a.op == "num" for a in u.args)}
    )


def _solved(p: Term, target: Term, sign: Side) -> list[tuple[int, Term]]:
    """Bounds on the term `target` that together say `p`, as far as its form shows."""
    for side, other in (p.args, p.args[::-1]) if p.op == "eq" else ():
        if side is target and target not in meant(other):
            return [(0, other)]
    if (
        p.op not in ("le", "lt", "eq")
        or target.sort != "real"
        or p.args[0].sort not in ("int", "real")
    ):
        return []
    x = fresh(target.args[0], p, sort="real")
    plain = replace(p, {target: x})
    if p.op == "eq":
        if (found := solution(plain, x, ONE)) is None:
            return []
        # A quadratic's coefficients come as differences, whose rounding errors would pile up.
        return [
            (
                0,
                normal(found.value)
                if degree(plain.args[0] - plain.args[1], frozenset([x])) == 2
                else found.value,
            )
        ]
    return list(bounds(plain, x, lambda t: sign(replace(t, {x: target}))))


def _last_terms_apart(p: Term, a: Term, k: Term) -> Term:
    """With a(k) taken out of each sum that ends with it."""
    sums = (t for t in subterms(p) if t.op == "sum" and t.args[1].op == "range")
    parts = (t.args for t in sums if t.args[1].args[1] is k and a(t.args[0]) in subterms(t))
    return replace(
        p,
        {
            Term("sum", (j, span, body)): Sum(j, span.args[0], k - 1, body)
            + substitute(body, {j: k})
            for j, span, body in parts
        },
    )


def limits(rule: Rule, k: Term, order: Sequence[Term], sign: Side) -> list[Limit]:
    """What the rule says of one sequence's latest term, with `k` for its index. Of several that it
    reads there, one that stands alone in an equation is taken, or else the last in `order`."""
    latest = {(a, shift(index, rule.k)) for a, index in extreme_indices(rule.condition, order, -1)}
    lead = max((d for _, d in latest if d is not None), default=0)
    p = shifted(rule.condition, rule.k, k - lead if lead else k)
    first, last = normal(rule.first + lead), None if rule.last is None else normal(rule.last + lead)
    candidates = [a for a in order[::-1] if (a, lead) in latest and a(k) in subterms(p)]
    for a in sorted(candidates, key=lambda a: p.op != "eq" or a(k) is not p.args[0]):
        p = _last_terms_apart(p, a, k)
        found = [
            Limit(a, side, value, p.op == "lt", first, last, _new_needs(value, p))
            for side, value in _solved(p, a(k), sign)
            if not any(b is a and index is k for b, index in extreme_indices(value, order, -1))
        ]
        if found:
            return found
    return []


def solved_rules(
    rules: Sequence[Rule], k: Term, sequences: Sequence[Term], sign: Side
) -> dict[Rule, list[Limit]]:
    """Two equations may define two terms together, as `A(k) = A(k-1) + a(k)` and `a(k)^2 = A(k)`
    do. Then the second is solved with the first put in."""
    solved = {rule: limits(rule, k, sequences, sign) for rule in rules}
    kept = _without_circles(solved, k, sequences)
    defined: dict[Term, Limit] = {}
    for rule, found in kept.items():
        if rule.condition.op == "eq" and (not found or found[0].sequence in defined):
            calls = (t for t in reads(rule.condition, list(defined)) if rule.k in t.free)
            lead = max((shift(t.args[1], rule.k) or 0 for t in calls), default=0)
            index = rule.k + lead if lead else rule.k
            values = {a(index): shifted(x.value, k, index) for a, x in defined.items()}
            others = [a for a in sequences if a not in defined]
            put_in = rule._replace(condition=replace(rule.condition, values))
            solved[rule] = limits(put_in, k, others, sign) or solved[rule]
        elif found and not found[0].side:
            defined[found[0].sequence] = found[0]
    return _without_circles(solved, k, sequences)


def _without_circles(
    solved: Mapping[Rule, list[Limit]], k: Term, sequences: Sequence[Term]
) -> dict[Rule, list[Limit]]:
    """A rule is left unsolved, for the search to test, if it would make a term depend on itself
    through the terms of other sequences at the same index."""
    before: dict[Term, set[Term]] = {a: set() for a in sequences}
    kept: dict[Rule, list[Limit]] = {rule: [] for rule in solved}
    for rule, found in sorted(solved.items(), key=lambda pair: pair[0].condition.op != "eq"):
        tried = {a: set(others) for a, others in before.items()}
        for limit in found:
            indices = extreme_indices(limit.value, sequences, -1)
            tried[limit.sequence] |= {a for a, index in indices if index is k}
        with suppress(CycleError):
            TopologicalSorter(tried).prepare()
            before, kept[rule] = tried, found
    return kept


def _new_needs(value: Term, p: Term) -> tuple[Term, ...]:
    """Solving a x <= b for x divides by a, which may be 0."""
    return tuple(c for c in conditions(value) if c.op == "ne" and c not in conditions(p))
