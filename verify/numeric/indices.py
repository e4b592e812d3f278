"""What evaluation says of an instance's sequences at given indices."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np

from verify.numeric.arrays import TooLarge, Truth
from verify.numeric.evaluate import Evaluator
from verify.numeric.sequences import LONGEST
from verify.terms.build import eq
from verify.terms.forms import meant
from verify.terms.sequences import Rule, Statement, is_recursive, rule_in, shift
from verify.terms.term import Term, substitute

MARGIN = 5  # indices from the last change of formula to the horizon


def _positions(ev: Evaluator, p: Term) -> Iterator[Term]:
    """The indices at which `p` reads a sequence that is defined by a recursion."""
    calls = (t for t in meant(p) if t.op == "apply")
    return (t.args[1] for t in calls if is_recursive(ev.definitions.get(t.args[0], t)))


def _wholes(ev: Evaluator, terms: Iterable[Term]) -> Iterator[int]:
    for t in terms:
        with suppress(TooLarge):
            yield int(ev(t).whole().max())


def latest(ev: Evaluator, p: Term) -> int:
    """The highest index at which `p` reads a recursion."""
    return max(_wholes(ev, _positions(ev, p)), default=0)


def _lead(ev: Evaluator, rule: Rule) -> int:
    """How far past its own index a rule reads a recursion."""
    shifts = (shift(position, rule.k) for position in _positions(ev, rule.condition))
    return max((d for d in shifts if d is not None), default=0)


def aligned(ev: Evaluator, rule: Rule) -> tuple[Statement, int]:
    """The rule's condition, as one about the latest index that it reads, and how far that leads."""
    lead = _lead(ev, rule)
    return Statement(rule.k, substitute(rule.condition, {rule.k: rule.k - lead})), lead


def endless(ev: Evaluator, said: Iterable[Term]) -> Iterator[Statement]:
    """The conditions that go on for ever."""
    rules = filter(None, map(rule_in, said))
    return (aligned(ev, rule)[0] for rule in rules if rule.last is None)


def horizon(ev: Evaluator, first: int) -> int:
    """An index past `first`, and past each number with which a definition compares its index."""
    marks = [
        side
        for f in ev.definitions.values()
        if f.op == "lam" and f.args[0].sort == "int"
        for t in meant(f)
        if t.op == "if" and f.args[0] in t.args[0].args
        for side in t.args[0].args
        if side.sort == "int" and f.args[0] not in side.free
    ]
    return max([first, *_wholes(ev, marks)]) + MARGIN


def in_doubt(ev: Evaluator, said: Statement, first: int, last: int) -> list[int]:
    """The k in first..last at which `said(k)` is not certainly true."""
    if last - first > LONGEST:
        raise TooLarge
    (k, condition), places = said, np.arange(first, last + 1)
    found = Truth.unknown()
    with suppress(TooLarge), np.errstate(all="ignore"):
        if len(places):
            values = {k: ev.kind.integers(places[:, None])}
            found = ev.value(condition, ev.enter(ev.root, k, values, len(places)))
    return [int(k) for k in places[~np.broadcast_to(found.sure, (len(places), 1))[:, 0]]]


def are_defined(ev: Evaluator, a: Term, first: int, last: int) -> bool:
    """Whether each of these terms certainly is. `TooLarge` if one cannot be computed."""
    return all(ev(eq(a(k), a(k))).defined.all() for k in range(first, last + 1))


def seems_still(ev: Evaluator, a: Term, k: int) -> bool:
    """Whether a(k) is the term before it, as far as can be seen."""
    return bool(ev.truth(eq(a(k), a(k - 1))).likely.all())
