"""Small tactics for proofs about random quantities."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio
from verify.prove.numbers import coefficient, easily, shown
from verify.prove.pointwise.prover import parts, relations
from verify.prove.proof import Proof
from verify.prove.sampling import Samples, Variables
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, eq, unnamed, within
from verify.terms.chance import Omega, is_random, outcome
from verify.terms.sorts import BINDERS, fits
from verify.terms.term import Term, replace, subterms, variable


def both(p: Proof, conjunction: Fact) -> list[Fact]:
    return [p.step("part", q, by=[conjunction]) for q in conjunction.says.args]


def learn_at(p: Proof, *indices: Term) -> None:
    """Know each hypothesis at these indices, and at the outcome if that is fixed."""

    def cases(fact: Fact, indexed: bool) -> Iterator[Fact]:
        says = fact.says
        if says.op == "and":
            for part in both(p, fact):
                yield from cases(part, indexed)
        elif says.op == "forall" and says.args[1] is Omega and outcome in p.domains:
            yield from cases(p.at(fact, outcome), indexed)
        elif says.op == "forall" and says.args[0].sort == "int" and not indexed:
            for k in indices:
                with suppress(Rejected):
                    yield from cases(p.at(fact, k), True)
        else:
            yield fact

    said = {fact.says for fact in p.known}
    for fact in [fact for fact in p.known if fact.says.op == "forall"]:
        for case in cases(fact, False):
            if case.says not in said:
                said.add(case.says)
                p.know(case)


def comparisons(p: Proof) -> list[Fact]:
    """What is known of numbers, equations first."""
    found = [f for f in p.known if f.says.op in ("eq", "le", "lt")]
    found = [f for f in found if fits(f.says.args[0].sort, "real")]
    return sorted(found, key=lambda fact: fact.says.op != "eq")


def seems_true(p: Proof, goal: Term) -> bool:
    """At random values that meet what is known, with each opaque part as a variable."""
    plain = Variables().plain
    goal = plain(goal)
    known = [plain(q) for q in relations(p)]
    linked = goal.free
    for _ in known:
        linked = linked.union(*(q.free for q in known if q.free & linked))
    samples = Samples([goal], [q for q in known if q.free & linked])
    return not samples.count or samples.allow(goal)


def tidy(p: Proof, t: Term, *said: Term) -> Term:
    """In lowest terms, with each mean written as it is in `t` or in what was `said`."""
    means = (u for u in parts(t, *said) if u.op == "named" and unnamed(u).op in ("E", "given"))
    labels = {normal(u): u for u in means if ratio(u).atoms() == [normal(u)]}
    inner = {u: u for u in ratio(t).atoms() if u.op in BINDERS}
    return replace(p.simplest(t), inner | labels)


def finished(p: Proof, goal: Term, fact: Fact) -> Fact:
    """The goal as the claim states it. There is an outcome, so one that was fixed can be let go."""
    if within(outcome, Omega) in fact.assumes:
        fact = p.step("inhabited", by=[p.step("generalise", outcome, Omega, by=[fact])])
    return p.step("restate", goal, by=[fact])


def _is_value(fact: Fact) -> bool:
    """Whether it says that one mean, say, is a closed form."""
    opaque = [atom for atom in ratio(gap(fact.says)).atoms() if not is_closed_form(atom)]
    return fact.says.op == "eq" and len(opaque) == 1


class Elimination:
    """An upper bound on a term, in which known relations have replaced the unwanted atoms."""

    def __init__(
        self, p: Proof, t: Term, facts: Sequence[Fact], unwanted: Callable[[Term], bool]
    ) -> None:
        self.p, self.start, self.used = p, t, list[tuple[Fact, Term]]()
        rest, left = ratio(t), list(facts)
        while found := next(self._moves(rest, left, unwanted), None):
            fact, multiple = found
            if not _is_value(fact):
                left.remove(fact)
            self.used.append((fact, p.factored(multiple)))
            rest = rest + multiple * ratio(gap(fact.says))
        self.bound = tidy(p, rest.term(), t, *(fact.says for fact, _ in self.used))
        self.left_over = [atom for atom in rest.atoms() if unwanted(atom)]

    def _moves(
        self, rest: Ratio, facts: Sequence[Fact], unwanted: Callable[[Term], bool]
    ) -> Iterator[tuple[Fact, Ratio]]:
        for fact in facts:
            known = ratio(gap(fact.says))
            for atom in (a for a in known.atoms() if not is_closed_form(a) and unwanted(a)):
                ours, theirs = coefficient(rest, atom), coefficient(known, atom)
                if theirs and not ours and _is_value(fact) and atom in rest.atoms():
                    value = (Ratio.atom(atom) - known / theirs).term()
                    multiple = (ratio(replace(rest.term(), {atom: value})) - rest) / known
                    if not any(atom in subterms(a) for m in multiple.bottom for a, _ in m):
                        yield fact, multiple
                elif ours and theirs:
                    multiple = (ours / theirs).scaled(-1)
                    if fact.says.op == "eq" or seems_true(self.p, multiple.term() >= 0):
                        yield fact, multiple

    @property
    def is_strict(self) -> bool:
        return any(fact.says.op == "lt" for fact, _ in self.used)

    def fact(self, strict: bool = False) -> Fact:
        """That the term is at most the bound, or below it."""
        p, goal = self.p, self.start < self.bound if strict else self.start <= self.bound
        inequalities = [(f, c) for f, c in self.used if f.says.op != "eq"]
        signs = [
            easily(p, c > 0 if strict and f.says.op == "lt" else c >= 0) for f, c in inequalities
        ]
        with p.knowing(*signs):
            return p.step("combine", goal, *(c for _, c in self.used), by=[f for f, _ in self.used])


def value_of(p: Proof, t: Term, facts: Sequence[Fact] = ()) -> tuple[Term, Fact]:
    """What known equations say that a mean is, with the fact; or else the mean itself."""
    atoms = set(ratio(t).atoms())
    equations = [fact for fact in facts or comparisons(p) if fact.says.op == "eq"]
    found = Elimination(p, t, equations, atoms.__contains__)
    if found.left_over or not found.used:
        return t, p.step("combine", eq(t, t))
    multiples, facts = (c for _, c in found.used), [fact for fact, _ in found.used]
    return found.bound, p.step("combine", eq(t, found.bound), *multiples, by=facts)


def atoms_beside(goal: Term, t: Term) -> set[Term]:
    """Those in terms of which the goal bounds `t`."""
    rest = parts(replace(goal, {t: variable("bounded ")}))
    return {atom for part in rest if part.sort == "real" for atom in ratio(part).atoms()}


def compared(p: Proof, goal: Term, bound: Fact, *steps: Fact) -> Fact:
    """The goal, from a bound that was derived for one of its parts."""
    with suppress(Rejected):
        return p.convert(bound, goal)
    why, (left, right) = "compare with the printed bound", bound.says.args
    if left is not goal.args[0]:
        return p.line(why, shown(p, goal, bound, *steps))
    rest = right <= goal.args[1] if bound.says.op == "lt" else replace(goal, {left: right})
    last = p.line("closed-form inequality", shown(p, rest, *steps))
    return p.line(why, p.step("combine", goal, 1, 1, by=[bound, last]))


def learn_signs(p: Proof, goal: Term) -> None:
    """Know that each mean or sum of means in the hypotheses is nonnegative, where that is plain,
    and the signs of the goal's own sums. Of those that hold at each index, the first is taken."""
    with p.scope():
        learn_at(p, ONE)
        signs = list[Fact]()
        for fact in comparisons(p):
            for t, other in (fact.says.args, fact.says.args[::-1]):
                if unnamed(t).op in ("E", "sum") and not is_random(t):
                    with suppress(Rejected):
                        signs.append(p.know(p.prove(t >= 0)))
                        signs += [p.prove(other >= 0)] if other.op == "var" else []
    for t in (t for t in parts(goal) if t.op == "sum" and t.sort == "real" and not is_random(t)):
        for sign_of in (t > 0, t >= 0):
            with suppress(Rejected):
                signs.append(p.prove(sign_of))
    for sign in signs:
        p.know(sign)
