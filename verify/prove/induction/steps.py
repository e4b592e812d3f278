"""Shows one relation between terms of sequences and sums, as a closed form in those parts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact, gap, same
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio
from verify.prove import signs
from verify.prove.closed.effort import Effort
from verify.prove.closed.prover import search
from verify.prove.context import Stuck
from verify.prove.induction.indices import (
    at,
    distance,
    indexed,
    is_ranged,
    is_read,
    position,
    previous,
    tidy,
)
from verify.prove.inner_products import gram_facts, products_in
from verify.prove.numbers import coefficient, compares_numbers
from verify.prove.proof import Proof
from verify.prove.sampling import Variables
from verify.terms.abstraction import abstracted, is_closed_form
from verify.terms.build import ZERO, eq, lam
from verify.terms.defined import conditions
from verify.terms.sequences import Rule, rule_in
from verify.terms.term import Term, skeleton, substitute

SIDE, USUAL = 30_000, 150_000  # budgets of the closed-form prover, for a side condition and a step
MOST_WORK, OVERHEAD = 1_200_000, 4000  # in those units: for one claim, and for posing one step
FEW = 10  # premises
MOST_UNROLLED = 40  # terms


class Spent(Exception):
    """No more is to be tried."""


def _is_relation(p: Term) -> bool:
    return compares_numbers(p) or (p.op == "eq" and p.args[0].sort == "vector")


class Steps(Proof):
    """Goes on with the proof `p`, and writes its lines there."""

    def __init__(self, p: Proof) -> None:
        vars(self).update(vars(p))
        self.names = {fact: name for name, facts in self._given.items() for fact in facts}
        self._nested, self._lost = 0, 0
        self._certificates: dict[tuple[Term, ...], object] = {}

    def holds(self, p: Term) -> bool:
        """Whether routine reasoning shows this relation between indices."""
        with suppress(Rejected):
            return bool(signs.relation(self, tidy(p)))
        return False

    def _prove(self, goal: Term) -> Fact:
        """A side condition that is no matter of routine may need the rules, or a first term."""
        try:
            return super()._prove(goal)
        except Stuck:
            if not compares_numbers(goal) or self._nested > 1:
                raise
        self._nested, waiting, self._in_progress = self._nested + 1, self._in_progress, []
        try:
            return self.direct(goal, budget=SIDE, shown=False)
        finally:
            self._nested, self._in_progress = self._nested - 1, waiting

    def tidied(self, fact: Fact) -> Fact:
        return self.restated(fact, tidy(fact.says))

    def restated(self, fact: Fact, p: Term) -> Fact:
        return fact if same(fact.says, p) else self.step("restate", p, by=[fact])

    def rules(self) -> Iterator[tuple[Fact, Rule]]:
        """What is known at every index of a range. A conjunction is given part by part."""
        for fact in list(self.known):
            if rule := rule_in(fact.says):
                parts = rule.condition.args if rule.condition.op == "and" else [rule.condition]
                yield from ((fact, rule._replace(condition=p)) for p in parts if _is_relation(p))

    def applies(self, rule: Rule, index: Term) -> bool:
        return self.holds(rule.first <= index) and (
            rule.last is None or self.holds(index <= rule.last)
        )

    def instance_of(self, fact: Fact, rule: Rule, index: Term) -> Fact:
        found = self.at(fact, index)
        if found.says.op == "and":
            found = self.step("part", substitute(rule.condition, {rule.k: index}), by=[found])
        found = self.tidied(found)
        return (
            self.line(self.names[fact], found) if fact in self.names and not self._nested else found
        )

    def peeled(self, whole: Term, which: str) -> Fact:
        fact = self.tidied(self.step("peel", whole, data=which))
        why = {"one": "there is one term", "none": "there is no term"}.get(which)
        return fact if self._nested else self.line(why or f"take out the {which} term", fact)

    def _opened(self, whole: Term, floor: Term | None) -> Fact | None:
        """A sum, a product or a maximum in terms of a shorter one, if that is wanted."""
        first, last = whole.args[1].args
        if (length := distance(first, last)) is not None and length < MOST_UNROLLED:
            return (
                None
                if length < -1
                else self.peeled(whole, {-1: "none", 0: "one"}.get(length, "last"))
            )
        above = None if floor is None else distance(floor, last)
        return self.peeled(whole, "last") if above and 0 < above < MOST_UNROLLED else None

    def _about(self, part: Term, parts: Sequence[Term], floor: Term | None) -> Iterator[Fact]:
        """The rules in which `part` stands. One may bring in earlier parts only above the floor."""
        index, present = position(part), set(map(skeleton, parts))
        if floor is not None and skeleton(previous(part)) in present:
            floor = tidy(index - 1)
        above = distance(ZERO if floor is None or not index.free else floor, index)
        is_new = above is not None and bool(index.free) <= above < MOST_UNROLLED
        if is_ranged(part):
            with suppress(Rejected):
                yield from filter(None, [self._opened(part, floor)])
        for fact, rule in self.rules():
            shifts = {u: distance(rule.k, position(u)) for u in indexed(rule.condition)}
            lead = max((d for d in shifts.values() if d is not None), default=0)
            for u, d in shifts.items():
                if d is None or not same(at(u, rule.k, place := tidy(index - d)), part):
                    continue
                others = [at(v, rule.k, place) for v in shifts if rule.k in v.free]
                closed = all(skeleton(v) in present for v in others)
                alone = len(set(shifts.values()) - {None}) == 1 and all(
                    v.op == "apply" for v in others
                )
                if (closed or (d == lead and (is_new or alone))) and self.applies(rule, place):
                    with suppress(Rejected):
                        yield self.instance_of(fact, rule, place)

    def _between(self, a: Term, b: Term) -> Fact | None:
        """How the sum or product `a` is made from `b`, which has the same last index."""
        (i, span, body), (j, other, second) = a.args, b.args
        if a.op != b.op or span.args[1] is not other.args[1]:
            return None
        if same(lam(i, body), lam(j, second)):
            return (
                self.peeled(a, "first")
                if 0 < (distance(span.args[0], other.args[0]) or 0) < 4
                else None
            )
        if a.op != "sum" or not a.sort == b.sort == "real" or span is not other or a.key > b.key:
            return None
        factor = self.simplest(at(body, i, span.args[1]) / at(second, j, span.args[1]))
        if not is_closed_form(factor) or not (span.args[1].free & body.free & second.free):
            return None
        x = self.new(i.name, "int")
        with self.scope():
            self.fix({x: span})
            termwise = self.direct(eq(at(body, i, x), factor * at(second, j, x)), budget=SIDE)
            return self.line(
                "a common factor", self.restated(self.sum(x, termwise), eq(a, factor * b))
            )

    def sign_of(self, whole: Term) -> Fact | None:
        """That a sum or a maximum is positive, or else that it is not negative."""
        if whole.op == "prod" or whole.sort != "real" or not self.holds(whole >= 0):
            return None
        return self.prove(whole > 0 if self.holds(whole > 0) else whole >= 0)

    def _gathered(self, goal: Term, steps: Sequence[Fact], floor: Term | None) -> list[Fact]:
        facts = {skeleton(fact.says): fact for fact in steps}
        for _ in range(2 * MOST_UNROLLED):
            parts, count = indexed(goal, *(fact.says for fact in facts.values())), len(facts)
            found = [fact for part in parts for fact in self._about(part, parts, floor)]
            ranged = list(filter(is_ranged, parts))
            for a, b in (
                (a, b) for a in ranged for b in ranged if a is not b and floor is not None
            ):
                with suppress(Rejected):
                    found += filter(None, [self._between(a, b)])
            facts = {skeleton(fact.says): fact for fact in found} | facts
            if len(facts) == count:
                break
        opened = {skeleton(f.says.args[0]) for f in facts.values() if f.says.op == "eq"}
        opened -= {
            skeleton(c.args[0]) for c in conditions(goal) if c.op == "ne" and not self._nested
        }
        unopened = (part for part in parts if is_ranged(part) and skeleton(part) not in opened)
        numbers = [fact for fact in facts.values() if compares_numbers(fact.says)]
        equations = [fact for fact in facts.values() if fact not in numbers]
        numbers += filter(None, map(self.sign_of, unopened))
        return numbers + self._gram([goal, *(fact.says for fact in numbers)], equations)

    def _gram(self, said: list[Term], equations: list[Fact]) -> list[Fact]:
        """With the hypotheses on the same vectors, unless the goal is only a side condition."""
        if not (products := products_in(*said)):
            return []
        if self._nested:
            return [self.axiom("inner_square", v=t.args[0]) for t in products if same(*t.args)]
        free = frozenset().union(*(t.free for t in products))
        known = [f for f in self.relevant(said[0]) if _is_relation(f.says) and f.says.free & free]
        equations += [f for f in known if not compares_numbers(f.says)]
        stated = [f.says for f in known if f in self.names and compares_numbers(f.says)]
        with self.scope():
            return gram_facts(self, [*said, *stated], equations)

    def direct(
        self,
        goal: Term,
        *steps: Fact,
        floor: Term | None = None,
        budget: int = USUAL,
        shown: bool = True,
    ) -> Fact:
        """The goal from `steps`, and from the rules at the indices that they read. Sums and
        recursions are unrolled down to the index `floor`, and those of a fixed length in full."""
        plain = tidy(goal)
        facts = self._gathered(plain, [self.tidied(step) for step in steps], floor)
        fact = None
        if not self._nested and products_in(plain) and indexed(plain):
            fact = self._eliminating(plain, facts, SIDE)
        try:
            fact = fact or self._closed(plain, facts, budget)
        except Stuck:
            if self._nested or (fact := self._eliminating(plain, facts, budget)) is None:
                raise
        fact = self.restated(fact, goal)
        return self.line("closed-form inequality", fact) if shown else fact

    def _eliminating(self, goal: Term, facts: list[Fact], budget: int) -> Fact | None:
        """Put its value or its bound in the place of each part in which the goal is linear, the
        latest first. That leaves a closed form in fewer variables."""
        if goal.op not in ("le", "lt"):
            return None
        with self.knowing(*(f for f in facts if f.says.args[0] is ZERO)):
            return self._eliminated(goal, facts, budget)

    def _eliminated(self, goal: Term, facts: list[Fact], budget: int) -> Fact | None:
        names, used, stages = Variables(), list[tuple[Fact, Term]](), []
        rest = ratio(names.plain(gap(goal)))
        left = sorted(facts, key=lambda f: (f.says.op != "eq", not self._is_instance(f)))
        while len(used) < MOST_UNROLLED and (
            found := next(self._removals(names, rest, left), None)
        ):
            fact, multiple = found
            if fact.says.op != "eq":
                stages += [(rest, list(used), list(left))] if used else []
                left.remove(fact)
            used.append((fact, names.restored(self.factored(multiple))))
            rest -= multiple * ratio(names.plain(gap(fact.says)))
        stages += [(rest, used, left)] if used else []
        for rest, used, left in stages[:-3:-1]:
            reduced = Term(goal.op, (ZERO, names.restored(rest.term())))
            with suppress(Rejected):
                fact = self._closed(reduced, _bearing_on(reduced, left), budget)
                self.line("closed-form inequality", fact)
                steps = [fact, *(f for f, _ in used)]
                return self.step("combine", goal, 1, *(c for _, c in used), by=steps)
        return None

    def _is_instance(self, fact: Fact) -> bool:
        return fact.step.rule != "assume" and all(
            f.step.rule != "assume" for f in fact.step.premises
        )

    def _removals(
        self, names: Variables, rest: Ratio, facts: Sequence[Fact]
    ) -> Iterator[tuple[Fact, Ratio]]:
        for fact in facts:
            known = ratio(names.plain(gap(fact.says)))
            if len(known.top) < 2 and fact.says.op != "eq":  # a bare sign gives too much away
                continue
            sides = fact.says.args[: 1 if fact.says.op == "eq" else 2]
            for part in sides if fact.says.op == "eq" else sorted(indexed(*sides), key=_lateness):
                x = names.plain(part)
                if x.op != "var" or x is part:
                    continue
                ours, theirs = coefficient(rest, x), coefficient(known, x)
                if ours and theirs:
                    sign = names.restored((ours / theirs).term()) >= 0
                    if fact.says.op == "eq" or self.holds(sign):
                        yield fact, ours / theirs

    def _closed(self, goal: Term, facts: list[Fact], budget: int) -> Fact:
        """Of the other known relations, those are taken that lead on from the goal's parts."""
        known = [f for f in self.relevant(goal) if compares_numbers(f.says) and f not in facts]
        if self._nested:  # a premise must be defined, which may be just what is being shown
            known = [
                f for f in known if all(c in self.proved for c in conditions(f.says, simple=True))
            ]
        wanted, *said = abstracted(goal, *(f.says for f in (*facts, *known)))
        linked = wanted.free.union(*(p.free for p in said[: len(facts)]))
        others = [(f, p) for f, p in zip(known, said[len(facts) :]) if is_closed_form(p)]
        for _ in range(2):
            linked = linked.union(
                *(p.free for _, p in others if p.free & linked and not _caps(p, linked))
            )
        premises = [*facts, *(f for f, p in others[::-1] if p.free <= linked)]
        key = tuple(abstracted(goal, *(f.says for f in premises)))
        if key not in self._certificates:
            if self._lost > MOST_WORK:
                raise Spent
            weight = max(1, len(premises) / FEW)  # each move redoes work on every premise
            effort = Effort(int(budget / weight))
            self._certificates[key] = search(key[0], key[1:], effort)
            self._lost += budget - int(effort.left * weight) + OVERHEAD
        if self._certificates[key] is None:
            raise Stuck("the closed-form prover cannot show", goal)
        return self.step("closed_form", goal, by=premises, data=self._certificates[key])


def _lateness(part: Term) -> tuple[bool, int]:
    """Terms of sequences come before sums, and later ones before earlier ones."""
    index = position(part)
    offset = distance(ZERO, substitute(index, dict.fromkeys(index.free, ZERO))) or 0
    return not index.free, -2 * offset - is_read(part)


def _bearing_on(goal: Term, facts: list[Fact]) -> list[Fact]:
    """Those that are about the goal's parts, or about what equations say that these are."""
    wanted, *said = abstracted(goal, *(f.says for f in facts))
    linked, parameters = wanted.free, goal.free
    for fact, q in zip(facts * 2, said * 2):
        if fact.says.op == "eq" and q.args[0].free <= linked:
            linked |= q.free
    return [f for f, q in zip(facts, said) if q.free - parameters <= linked]


def _caps(p: Term, linked: frozenset[Term]) -> bool:
    """Whether `p` only says that an index is at most another, which plays no part."""
    return all(x.sort == "int" for x in p.free) and p.args[1].free.isdisjoint(linked)
