"""The meaning of a condition that holds for all values of some names."""

from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from verify.terms import build, chance
from verify.terms.forms import meant
from verify.terms.printing import SERIES
from verify.terms.sequences import for_each
from verify.terms.term import Term, term
from verify.text import conditions
from verify.text.clauses import Condition, Quantifier, free_names, index_names
from verify.text.declarations import Kind, kind_of, space_in, words_of
from verify.text.grammar import first, nodes, rule
from verify.text.indices import earliest, index_at, is_term, position
from verify.text.maps import is_named
from verify.text.names import spelt
from verify.text.relations import FALLING, RISING, Link, Said, echo, related
from verify.text.scope import Scope
from verify.text.tokens import Piece
from verify.text.words import SIGNS

COUNTERS = ("k", "j", "i", "l", "m", "n")  # after `for all`, these are integers unless declared


@dataclass
class Range:
    """Only an integer has ends. Its `last` is None if it goes on for ever."""

    x: Term
    plain: bool  # whether its kind goes without saying
    first: Term | None = None
    last: Term | None = None

    @property
    def needs(self) -> frozenset[Term]:
        return frozenset().union(*(end.free for end in (self.first, self.last) if end is not None))

    def over(self, p: Term) -> Term:
        if self.first is None:
            return build.forall(self.x, build.Every(self.x.sort), p)
        return for_each(self.x, self.first, self.last, p)

    def words(self) -> str:
        name = self.x.name
        if self.first is None:
            return f"for all {name} {'in Z' if self.x.sort == 'int' else self.x.sort}"
        if self.last is not None:
            return f"for all {name} = {echo(self.first, SERIES)}..{echo(self.last)}"
        if self.plain:
            return f"for all {name} >= {echo(self.first)}"
        return f"for all {name} = {echo(self.first, SERIES)}..inf"


def _sort(scope: Scope, name: Piece, q: Quantifier, condition: Condition) -> str:
    key = spelt(name)
    about = [c.tree for c in q.ranges if key in (spelt(first(s)) for s in c.subjects)]
    words = {str(w.word) for tree in about for w in words_of(tree)} - SIGNS.keys()
    words |= {"integer" for tree in about if rule(tree) == "span"}
    members = [tree.children[-1] for tree in about if rule(tree) == "membership"]
    words |= {space[0] for space in map(space_in, members) if space}
    words |= {"vector" for domain in members if is_named(scope, domain, "convex set")}
    kind = kind_of(name, words) if words else scope.kind(key)
    if kind.values not in ("integer", "real", "vector") or kind.random or kind.sequence:
        name.refuse(
            f"`for all` is unsupported for the kind `{kind}`: range over numbers or vectors"
        )
    if words or key in scope.declared.kinds or kind.values == "vector":
        return kind.sort
    if key in index_names(scope.declared, *condition.trees, entries=True):
        return "int"
    if members:
        return "real"
    parts = [n for tree in condition.trees for n in nodes(tree) if key in free_names(n)]
    calls = [first(n) for n in parts if rule(n) == "call"]
    counts = key in COUNTERS and not any(is_named(scope, f, "real function") for f in calls)
    counted = [c.tree for c in q.ranges if rule(c.tree) == "chain" and ">=" in c.tree.children]
    whole = all(n.isdigit() for tree in counted for n in nodes(tree) if rule(n) == "NUMBER")
    if counts or q.explicit or not (counted and whole):
        return "int" if counts else "real"
    if not any(rule(n) == "factorial" for n in parts) and {"factorial", "binomial"}.isdisjoint(
        calls
    ):
        name.refuse(
            f"`{name}` indexes nothing, so it may be an integer or a real number: write "
            f"`for {name} = m..inf` for the first, or `for all {name} >= m` for the second"
        )
    return "int"


def _limits(scope: Scope, quantifiers: Sequence[Quantifier]) -> list[Said]:
    """An undeclared name that bounds an integer is an integer too."""
    found: list[Said] = []
    counting = all(x.sort == "int" for x in scope.bound.values())
    for subjects, tree in (clause for q in quantifiers for clause in q.ranges):
        for subject in subjects:
            if words := words_of(tree):
                found += conditions.qualified(scope, scope.value(subject), words, True)
            else:
                for side in tree.children[::2] if rule(tree) == "chain" and counting else ():
                    if rule(side) == "NAME" and side != "inf":
                        scope.as_index(side)
                found += conditions.read(scope, tree, subject)
    return found


def _take_end(ranges: Sequence[Range], limit: Said) -> bool:
    """Make the limit an end of an integer's range, if it can be."""
    if not isinstance(limit, Link) or limit.sign not in (*RISING, *FALLING):
        return False
    (low, high), step = limit.meaning.args[:2], int(limit.meaning.op == "lt")
    for k, span in reversed(list(enumerate(ranges))):
        inner = {later.x for later in ranges[k:]}
        if low.sort == high.sort == "int":
            if high is span.x and span.first is None and low.free.isdisjoint(inner):
                span.first = index_at(position(low)[0], position(low)[1] + 1) if step else low
                return True
            if low is span.x and span.last is None and high.free.isdisjoint(inner):
                span.last = index_at(position(high)[0], position(high)[1] - 1) if step else high
                return True
    return False


def _is_signed(x: Term, quantifiers: Sequence[Quantifier], guards: Sequence[Said]) -> bool:
    """Whether what is said of an integer, as in `k in Z` or `k > -1/2`, replaces its start at 0."""
    clauses = (clause for q in quantifiers for clause in q.ranges)
    about = (c.tree for c in clauses if spelt(x.name) in free_names(*c.subjects))
    whole = any(rule(tree) in ("membership", "declaration") for tree in about)
    bounds = (g.meaning for g in guards if g.meaning.op in ("le", "lt"))
    return whole or any(x in p.free and p.args[0] is not x for p in bounds)


def _counts(scope: Scope, x: Term, body: Term) -> bool:
    """Whether `x` is in an index of a sequence, or in a limit of a sum."""
    return any(
        t.op == "range"
        or is_term(scope, t)
        or (t.op == "apply" and spelt(t.args[0].name) in scope.recursive)
        for t in meant(body)
        if x in t.free
    )


def complete(scope: Scope, span: Range, said: Sequence[Said], signed: bool) -> None:
    """An integer starts at 0, or where the terms that it indexes do. An index of entries runs
    through the dimension. A `signed` one that indexes nothing has no start."""
    body = build.all_of(*(part.meaning for part in said))
    entries = (position(t.args[1]) for t in meant(body) if t.op == "entry")
    if shifts := [shift for base, shift in entries if base is span.x]:
        span.first = term(1 - min(shifts)) if span.first is None else span.first
        if span.last is not None:
            scope.note_length(span.x, span.last, body)
        else:
            span.last = index_at(*_plus(scope.dimension(), -max(shifts)))
    elif span.first is None:
        if signed and not _counts(scope, span.x, body):
            return
        span.first = term(max(0, -earliest(partial(is_term, scope), body).get(span.x, 0)))
    scope.firsts[span.x] = span.first


def _plus(t: Term, shift: int) -> tuple[Term | None, int]:
    return position(t)[0], position(t)[1] + shift


def quantified(said: Said, ranges: Sequence[Range], guards: Sequence[Said] = ()) -> Said:
    """It holds surely, for all values in the ranges that meet the guards."""
    p = said.meaning
    # The first link of `0 < mu <= g(t) for all t > 0` has no need of t, nor of its guard.
    idle = {span.x for span in ranges if span.last is None} - p.free
    idle = idle.difference(*(span.needs for span in ranges))
    for _ in guards:
        bound = (g.meaning.free & {span.x for span in ranges} for g in guards)
        idle = idle.difference(*(names for names in bound if not names <= idle))
    guards = [guard for guard in guards if guard.meaning.free.isdisjoint(idle)]
    for guard in reversed(guards):
        p = build.implies(guard.meaning, p)
    p, words = chance.surely(p), list[str]()
    for span in reversed(ranges):
        if span.x in p.free or span.last is not None:
            p, words = span.over(p), [span.words(), *words]
    if guards:
        words.append("with " + " and ".join(map(conditions.bracketed, guards)))
    return Said(p, " ".join([said.words, *words])) if words or p is not said.meaning else said


def read(
    scope: Scope,
    condition: Condition,
    standing: Collection[str],
    body: Callable[[], Sequence[Said]],
) -> list[Said]:
    """`body` reads the condition itself, while the names are bound."""
    ranges: list[Range] = []
    scope.firsts = {}
    with ExitStack() as stack:
        for q in condition.quantifiers:
            for name in q.names:
                x = stack.enter_context(scope.binding(name, _sort(scope, name, q, condition)))
                key = spelt(name)
                other = key in (*standing, *scope.declared.kinds) and scope.kind(key) != Kind(
                    "integer"
                )
                ranges.append(Range(x, key in COUNTERS and not other))
        guards = [g for g in _limits(scope, condition.quantifiers) if not _take_end(ranges, g)]
        scope.defining = True
        try:
            said = body()
        finally:
            scope.defining = False
        for span in ranges if said else ():
            if span.x.sort == "int":
                complete(scope, span, said, _is_signed(span.x, condition.quantifiers, guards))
            if span.first is None and span.last is not None:
                guards.insert(0, related(span.x, "<=", span.last, scope))
                span.last = None
    return [quantified(part, ranges, guards) for part in said]
