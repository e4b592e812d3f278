"""Which sequences are random because they are computed from random things, and when each term
is known."""

from collections.abc import Iterator

from verify.terms import chance
from verify.terms.claim import Hypothesis, defining, stated
from verify.terms.forms import apart
from verify.terms.sequences import for_each
from verify.terms.term import Term, subterms, term
from verify.text.indices import Unclear, index_at, is_term, latest, position
from verify.text.names import spelt
from verify.text.relations import noun
from verify.text.scope import Computed, Rule, Scope

MOST_LAG = 50


def _key(t: Term) -> str:
    return spelt(t.args[0].name)


def _plain(t: Term) -> Term:
    """A first value as the term of its sequence."""
    return t.args[1] if t.op == "named" and t.data == "#1" else t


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

    if (
        rule.sign != "=="
    ):  # an inequality is a recursion if one side is a term, the other an earlier
        return next(
            (t for t in sides if t in terms and kin(t)[1:] and kin(t)[-1].args[1] is t.args[1]),
            None,
        )
    if sides[0].op == "apply" and sides[0].args[-1] is chance.outcome and not is_open(sides[0]):
        return None
    likely = [t for t in sides[:1] if is_open(t)] + [t for t in terms if kin(t)[1:]]
    if chance.conditional_mean_in(rule.head) is None:  # E[g(k) | past] = b(k) is about g
        likely += [t for t in sides[1:2] if t in terms] + terms * (noun(rule.head) != "number")
    return kin(likely[0])[-1] if likely else None


def _heads(scope: Scope) -> Iterator[tuple[Rule, Term | None]]:
    """Each rule with its head. A sequence that steps forward, as by `x(k+1) = …`, is not also
    determined by a remark on every x(k), which would make its first value random."""
    pairs = [(rule, _head(scope, rule)) for rule in scope.rules]

    def start(rule: Rule, head: Term) -> int | None:
        base, shift = position(head.args[1])
        first = None if base is None else rule.firsts.get(base)
        return int(first.data) + shift if first is not None and first.op == "num" else None

    stepping = {_key(head) for rule, head in pairs if head is not None and start(rule, head)}
    for rule, head in pairs:
        if head is not None and _key(head) in stepping and start(rule, head) == 0:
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


def infer(scope: Scope) -> None:
    """Bring `scope.inferred` up to date with the conditions that have been read."""
    unclear = []
    for rule, head in _heads(scope):
        if not any(map(chance.is_random, (rule.head, *rule.sources))):
            continue
        if rule.sign == "==" and rule.head.op == "apply" and rule.head.args[1] is chance.outcome:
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
