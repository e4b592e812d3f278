"""Which sequences are random because they are computed from random things, and when each term
is known."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from verify.terms import chance
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.forms import apart
from verify.terms.sequences import for_each
from verify.terms.term import Term, subterms, term
from verify.text.declarations import Kind
from verify.text.indices import Unclear, index_at, is_term, latest, position
from verify.text.names import spelt
from verify.text.relations import echo, noun
from verify.text.scope import Computed, Rule, Scope

MOST_LAG = 50
Headed = tuple[Rule, Term | None]


def _key(t: Term) -> str:
    return spelt(t.args[0].name)


def _plain(t: Term) -> Term:
    """A first value as the term of its sequence."""
    return t.args[1] if t.op == "named" and t.data == "#1" else t


def is_first_value(scope: Scope, t: Term) -> bool:
    """Whether `t` is a free, and so not random, first term of a sequence that later is random."""
    return _plain(t) is not t and not chance.is_random(t) and is_term(scope, _plain(t))


def declared_random(scope: Scope, *terms: Term) -> set[Term]:
    kinds = scope.declared.kinds
    return {x for t in terms for x in t.free if kinds.get(spelt(x.name), Kind()).random}


def is_choice_of(scope: Scope, subject: Term, others: Sequence[Term]) -> bool:
    """Whether `subject in others + sets` hands its randomness on to something that it computes.
    Otherwise the members of the sets must make up for it, and cannot be chosen beforehand."""
    said = subject.args[:1] if subject.op == "apply" else (subject, *others)
    declared = declared_random(scope, *said)
    kinds = (scope.kind(spelt(x.name)) for t in said for x in t.free - declared)
    return not declared or any(kind.sequence or kind.random for kind in kinds)


def _head(scope: Scope, rule: Rule) -> Term | None:
    """The term, of a sequence that is not declared random, which a condition determines."""

    def is_open(t: Term) -> bool:
        return is_term(scope, t) and not scope.kind(_key(t)).random

    sides = [_plain(t) for t in (rule.head, *rule.sources)]
    terms = [t for t in subterms(*sides) if is_open(t) and noun(t) == noun(rule.head)]

    def kin(t: Term) -> list[Term]:
        base = position(t.args[1])[0]
        alike = (u for u in terms if u.args[0] is t.args[0] and position(u.args[1])[0] is base)
        return sorted({u.args[1]: u for u in alike}.values(), key=lambda u: position(u.args[1])[1])

    if not rule.determines:  # it is a recursion if one side is a term, the other an earlier
        return next(
            (t for t in sides if t in terms and kin(t)[1:] and kin(t)[-1].args[1] is t.args[1]),
            None,
        )
    if sides[0].op == "apply" and sides[0].args[-1] is chance.outcome and not is_open(sides[0]):
        return None
    likely = [t for t in sides[:1] if is_open(t)] + [t for t in terms if kin(t)[1:]]
    if chance.conditional_mean_in(rule.head) is None:  # E[g(k) | past] = b(k) is about g
        likely += [t for t in subterms(sides[0]) if t in terms and rule.sign == "in"]
        likely += [t for t in sides[1:2] if t in terms] + terms * (noun(rule.head) != "number")
    return kin(likely[0])[-1] if likely else None


def _start(rule: Rule, head: Term) -> int | None:
    """The first index of the terms that a rule with a range determines."""
    base, shift = position(head.args[1])
    first = None if base is None else rule.firsts.get(base)
    return int(first.data) + shift if first is not None and first.op == "num" else None


def _heads(scope: Scope) -> Iterator[Headed]:
    """Each rule with its head. A sequence that steps forward, as by `x(k+1) = …`, is not also
    determined by a remark on every x(k), which would make its first value random."""
    pairs = [(rule, _head(scope, rule)) for rule in scope.rules]

    stepping = {_key(head) for rule, head in pairs if head is not None and _start(rule, head)}
    for rule, head in pairs:
        if head is not None and _key(head) in stepping and _start(rule, head) == 0:
            sides = (rule.head, *rule.sources)
            is_formula = head in sides and not any(map(chance.conditional_mean_in, sides))
            head = head if is_formula else None
        yield rule, head


def _without(t: Term, head: Term) -> Term:
    """`t`, with the term that is being determined made not random."""
    done: dict[Term, Term] = {}
    for u in subterms(t):
        is_head = u.op == "apply" and u.args[:2] == head.args[:2]
        args = tuple(done[arg] for arg in u.args)
        done[u] = chance.fixed_value(u) if is_head else Term(u.op, args, u.data)
    return done[t]


def _computed(scope: Scope, rule: Rule, head: Term, sources: list[Term]) -> Computed:
    base, shift = position(head.args[1])
    start = term(0) if base is None else rule.firsts.get(base)
    first = None if start is None or start.op != "num" else int(start.data) + shift
    lags = []
    for other, last in latest(scope, *sources).items():
        if other is not base and (other is not None or first is None):
            raise Unclear
        lags.append(last - (shift if other is base else first or 0))
    old = scope.inferred.computed.get(_key(head))
    if old is not None:
        first = old.first if first is None else min(first, old.first)
        lags += [] if old.lag is None else [old.lag]
    if first is None or max(lags, default=0) > MOST_LAG:
        raise Unclear
    return Computed(first, max(lags, default=None))


def _named_on_the_right(scope: Scope, heads: Sequence[Headed]) -> Iterator[tuple[Rule, Term]]:
    """Each equation such as `x(2) = y`, where a recursion gives x(2) already, with its y. As it
    stands, it would make x(2) known from the start."""
    starts = [(h.args[0], _start(r, h)) for r, h in heads if h is not None and r.determines]
    for rule, head in heads:
        if rule.sign == "==" and head is not None and head.args[1].op == "num":
            right, index = rule.sources[0], head.args[1].data
            is_name = right.op == "var" or (right.op == "apply" and right.args[1] is chance.outcome)
            is_name |= is_term(scope, right) and not chance.is_random(right)
            is_given = any(x is head.args[0] and n is not None and n <= index for x, n in starts)
            if index > 0 and is_name and is_given and chance.is_random(rule.head):
                yield rule, right


def _is_backward(rule: Rule, head: Term) -> bool:
    """Whether it is solved for an earlier term than its head, as `V(k) = r(k) + V(k+1)/2` is."""
    left, moves = _plain(rule.head), position(head.args[1])[0] is not None
    same = rule.determines and left.op == "apply" and left.args[0] is head.args[0]
    return same and moves and left.args[1] is not head.args[1]


def _left_fixed(scope: Scope, heads: Sequence[Headed]) -> Iterator[tuple[Rule, Term]]:
    """Each equation that computes nothing of its own, with a term in it that it may be meant to
    compute. Were that term read as not random, the equation would rule the noise out."""

    def terms(*sides: Term) -> dict[str, Term]:
        return {_key(t): t for t in subterms(*sides) if is_term(scope, t)}

    moving = [(r, h) for r, h in heads if r.determines and (h is None or h.args[1].free)]
    rules_of = defaultdict(list)
    for rule, head in moving:
        rules_of[None if head is None else _key(head)].append(rule)
    settled = {_key(h) for _, h in heads if h is not None} | scope.inferred.computed.keys()
    for rule, head in moving:
        sides, is_number = (rule.head, *rule.sources), noun(rule.head) == "number"
        if not any(map(chance.is_random, sides)) or any(map(chance.conditional_mean_in, sides)):
            continue
        rivals = [] if head is None else [r for r in rules_of[_key(head)] if r is not rule]
        if head is None and is_term(scope, rule.head):  # of a sequence that is declared random
            is_idle = rule.sign == "==" and not any(map(chance.is_random, rule.sources))
        else:
            is_idle = head is None and not (is_number and chance.is_random(rule.head))
        if rivals or is_idle:
            shared = {key for r in rivals if is_number for key in terms(r.head, *r.sources)}
            for key, t in terms(*sides).items():
                if not chance.is_random(t) and key not in settled | shared:
                    yield from [(rule, t)] * (noun(t) == noun(rule.head))


def infer(scope: Scope) -> None:
    """Bring `scope.inferred` up to date with the conditions that have been read."""
    unclear, backward, heads = [], [], list(_heads(scope))
    for rule, head in heads:
        if not any(map(chance.is_random, (rule.head, *rule.sources))):
            continue
        if rule.determines and rule.head.op == "apply" and rule.head.args[1] is chance.outcome:
            try:
                derived = bool(latest(scope, *rule.sources))
            except Unclear:
                derived = True
            scope.inferred.derived |= {_key(rule.head)} if derived else set()
        elif head is not None:
            sources = [_without(t, head) for t in (rule.head, *rule.sources)]
            if any(map(chance.is_random, sources)):
                try:
                    scope.inferred.computed[_key(head)] = _computed(scope, rule, head, sources)
                except Unclear:
                    unclear.append((rule.place, head.args[0].name))
                backward += [(rule.place, head)] * _is_backward(rule, head)
    for place, head in backward:
        place.refuse(
            f"this may run forward or backward: put `{echo(head)}` on the left, "
            f"or declare `{head.args[0].name} random sequence`"
        )
    for rule, t in (*_left_fixed(scope, heads), *_named_on_the_right(scope, heads)):
        rule.place.refuse(
            f"it is unclear whether this computes `{echo(t)}` from what is random: "
            "if so, put it alone on the left"
        )
    for place, name in unclear:
        place.refuse(
            f"it is unclear on which random terms `{name}` depends: start its rule at a number, "
            f"or declare `{name} random sequence`"
        )


def whole_past(scope: Scope, time: Term) -> Term:
    sequences, others = [], []
    kinds = scope.inferred.kinds | scope.declared.kinds
    for key in sorted(key for key, kind in kinds.items() if kind.random):
        if kinds[key].sequence:
            sequences.append(scope.symbol(scope.use(scope.pieces[key])))
        elif key not in scope.inferred.derived:
            others.append(scope.free(scope.pieces[key]))
    return chance.whole_past(time, sequences, others)


def hypotheses(scope: Scope) -> Iterator[tuple[str, Hypothesis]]:
    """For each computed sequence: that its first values are fixed, and when its terms are known."""
    for key, (first, lag) in sorted(scope.inferred.computed.items()):
        x = scope.symbol(key)
        if fixed := [chance.is_fixed(x(j, chance.outcome)) for j in range(min(first, MOST_LAG))]:
            yield (
                f"{x.name}_start",
                defining(f"{x.name} starts at values that are not random.", *fixed),
            )
        (k,) = apart("k", "int", whole_past(scope, term(0)), x)
        known = whole_past(scope, term(0) if lag is None else index_at(k, lag + 1))
        adapted = for_each(k, 0, None, chance.is_determined(x(k, chance.outcome), known))
        yield f"{x.name}_adapted", stated(f"{x.name}({k}) is determined by {known}.", adapted)
