"""The conditions that hold at many indices, taken at just those that a statement reads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from verify.kernel.rejection import Rejected
from verify.prove import signs
from verify.prove.context import Stuck
from verify.prove.gram.given import Given, Said
from verify.prove.induction.indices import distance, is_ranged, position, reindexed
from verify.terms.build import ZERO
from verify.terms.forms import meant
from verify.terms.sequences import Rule, rule_in
from verify.terms.term import Term

MOST_INSTANCES = 60
Read = tuple[Term, Term]  # a sequence and an index


def reads(*terms: Term) -> list[Read]:
    """The terms of sequences in these, but none whose index a sum or a maximum binds."""
    calls = ((t, u) for t in terms for u in meant(t) if u.op == "apply")
    indexed = (u for t, u in calls if u.args[1].sort == "int" and u.args[1].free <= t.free)
    return list(dict.fromkeys((u.args[0], reindexed(u.args[1])) for u in indexed))


def horizons_in(goal: Term) -> list[Term]:
    """The integers that say how far the goal reads its sequences."""
    ends = [*(i for _, i in reads(goal)), *(position(t) for t in meant(goal) if is_ranged(t))]
    return sorted({x for end in ends for x in end.free & goal.free}, key=str)


@lru_cache(maxsize=1000)
def shifts(rule: Rule) -> list[tuple[Term, int]]:
    """Each sequence that the rule reads, with how far ahead of its index."""
    found = ((a, distance(rule.k, index)) for a, index in reads(rule.condition))
    return [(a, d) for a, d in found if d is not None]


def _holds(given: Given, relation: Term) -> bool:
    with suppress(Rejected):
        return bool(signs.relation(given.p, reindexed(relation)))
    return False


@lru_cache(maxsize=1000)
def _head(rule: Rule) -> list[tuple[Term, int]]:
    """The terms that it is about: the left side of an equation, or else the latest ones."""
    condition = rule.condition
    while condition.op == "forall":
        condition = condition.args[2]
    left = condition.args[0] if condition.op == "eq" else condition
    is_term = left.op == "apply" and left.args[1].sort == "int"
    found = shifts(rule._replace(condition=left) if is_term else rule) or shifts(rule)
    return [(a, d) for a, d in found if d == max(d for _, d in found)]


def _places(rule: Rule, read: Read, floors: Sequence[Term]) -> Iterator[Term]:
    """Where the rule says what this term is, from terms that are not below a floor."""
    for lead in (d for a, d in _head(rule) if a is read[0]):
        reach = lead - min(d for _, d in shifts(rule))
        heights = [distance(floor, read[1]) for floor in (ZERO, *floors)]
        if not reach or any(h is not None and h >= reach for h in heights):
            yield reindexed(read[1] - lead)


def instances(given: Given, terms: Sequence[Term], facts: Sequence[Said], back: int) -> list[Said]:
    """The hypotheses and the facts, with instances in the place of those about many indices. A
    recursion is followed back to its start, or from a free index to `back` steps before the
    earliest that is read."""
    said = [part for s in (*given.said, *facts) for part in given.parts(s)]
    rules = [(s, rule) for s in said if (rule := rule_in(s.says))]
    found, taken = [s for s in said if not rule_in(s.says)], set[tuple[Said, Term]]()
    waiting = reads(*terms, *(s.says for s in found))
    floors = [(a.sort, index - back) for a, index in waiting if index.free]
    numbers = [index for _, index in floors]
    vectors = [index for sort, index in floors if sort == "fun vector"]
    for read in waiting:
        for s, rule in rules:
            for place in _places(rule, read, vectors if read[0].sort == "fun vector" else numbers):
                ends = [rule.first <= place, *([] if rule.last is None else [place <= rule.last])]
                if (s, place) not in taken and all(_holds(given, end) for end in ends):
                    taken.add((s, place))
                    new = list(given.parts(given.written(given.at(s, place))))
                    found += new
                    waiting += [r for r in reads(*(part.says for part in new)) if r not in waiting]
        if len(taken) > MOST_INSTANCES:
            raise Stuck("these are too many steps for multipliers that are formulas")
    return found
