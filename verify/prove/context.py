"""What is known at a point of a proof, and the routine logic that gets side conditions from it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from math import inf
from typing import Any

from verify.kernel import axioms
from verify.kernel.algebra import normal
from verify.kernel.certificate import trusted_sequents
from verify.kernel.checker import Fact, Sequent, Step, infer, same
from verify.kernel.rejection import Rejected
from verify.prove import finiteness, signs
from verify.prove.matching import guesses, opened
from verify.terms.build import ZERO, placeholders, unnamed, within
from verify.terms.defined import negation
from verify.terms.properties import FINITE
from verify.terms.sorts import RELATIONS
from verify.terms.term import Like, Term, fresh, substitute, term

EFFORT = 1500  # monomials whose sign may be tried, for one side condition


class Stuck(Rejected):
    """The tactics found no proof. That says nothing of whether there is one."""

    def __init__(self, what: str, *terms: Term) -> None:
        super().__init__(what, *terms)

    def __str__(self) -> str:
        what, *terms = self.args
        return " ".join([what, *(f"`{str(t)[:300]}`" for t in terms)])


class _Library(dict[str, Sequent]):
    """What a proof may cite. The trusted table is loaded when a row of it is first cited."""

    def __missing__(self, name: str) -> Sequent:
        return trusted_sequents()[name]


class Unsuited(Stuck):
    """A prover's method has no hold on the claim, so another prover's obstacle says more."""


class Context:
    def __init__(self) -> None:
        self.library: dict[str, Sequent] = _Library(axioms.AXIOMS)
        self.known: list[Fact] = []
        self.sizes: list[Fact] = []  # each |a| <= b for all values, to show means of `a` finite
        self.domains: dict[Term, Term] = {}  # of the variables that were fixed
        self.use_closed_forms = False  # whether signs may go to that slower prover
        self.work_left = inf  # that may go to it, in its own units
        self.proved: dict[Any, Fact] = {}  # side conditions and signs that are already shown
        self.failed: set[Any] = set()  # attempts at signs that failed with what is known now
        self.unshown: set[bytes] = set()  # means and suprema, within one side condition
        self._in_progress: list[Term] = []  # a side condition, then those that it asked for
        self._spent = 0
        self.lacking = ""  # the remedy, if the latest step failed to show something finite
        self._made = 0  # variables, by `new`

    def spend(self, monomials: int) -> None:
        """Count the work on one side condition, so that a hopeless one is soon given up."""
        if self._in_progress:
            self._spent += monomials
            if self._spent > EFFORT:
                raise Stuck("gave up on", self._in_progress[0])

    def step(
        self, rule: str, *terms: Like, by: tuple[Fact, ...] | list[Fact] = (), data: Any = None
    ) -> Fact:
        """Apply one of the checker's rules."""
        step = Step(rule, tuple(map(term, terms)), tuple(by), data)
        return infer(step, self.prove, self.library)

    def instance(self, name: str, values: Mapping[Term, Like], *premises: Fact) -> Fact:
        """The library's statement of this name, with `values` for its symbols."""
        return self.step(
            "cite", *(t for pair in values.items() for t in pair), by=premises, data=name
        )

    def axiom(self, name: str, *premises: Fact, **values: Like) -> Fact:
        """One of `axioms.AXIOMS`. Premises are restated to meet its first hypotheses."""
        given = {getattr(axioms, letter): term(value) for letter, value in values.items()}
        wanted = [substitute(h, given) for h in axioms.AXIOMS[name].hypotheses]
        return self.instance(name, given, *map(self.convert, premises, wanted))

    def know(self, fact: Fact) -> Fact:
        """Let side conditions use this fact from now on."""
        self.known.append(fact)
        self.failed.clear()
        says = fact.says
        if says.op == "and":
            for part in says.args:
                self.know(self.step("part", part, by=[fact]))
        elif says.op == "in" and unnamed(says.args[1]).op in ("range", "interval", "sign"):
            self.know(self.step("bounds", by=[fact]))
        return fact

    def new(self, name: str, sort: str = "real") -> Term:
        """A variable for a move to fix or bind. It differs from every other, whatever its name."""
        self._made += 1
        (x,) = placeholders(f"move {self._made}", name, sort)
        return fresh(x, *self.domains)

    def fix(self, domains: Mapping[Term, Term]) -> None:
        """Let each variable be an arbitrary member of its set, or an outcome of its law."""
        for x, domain in domains.items():
            self.domains[x] = domain
            self.know(self.step("assume", within(x, domain)))

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is fixed or learnt inside is forgotten after, but for `sizes` that hold outside."""
        count, domains, proved = len(self.known), dict(self.domains), dict(self.proved)
        sizes = len(self.sizes)
        try:
            yield
        finally:
            del self.known[count:]
            assumed = frozenset().union(*(fact.assumes for fact in self.known))
            self.sizes[sizes:] = [fact for fact in self.sizes[sizes:] if fact.assumes <= assumed]
            kept = {key: fact for key, fact in self.proved.items() if fact.assumes <= assumed}
            self.domains, self.proved = domains, proved | kept

    @contextmanager
    def knowing(self, *facts: Fact) -> Iterator[None]:
        with self.scope():
            for fact in facts:
                self.know(fact)
            yield

    @contextmanager
    def suppose(self, p: Term) -> Iterator[Fact]:
        with self.scope():
            yield self.know(self.step("assume", p))

    def either(self, test: Term, if_so: Fact, if_not: Fact) -> Fact:
        """Join two proofs of one statement: one supposes `test`, the other its negation."""
        arms = [(test, if_so), (negation(test), self.convert(if_not, if_so.says))]
        return self.step("cases", by=[self.step("discharge", p, by=[fact]) for p, fact in arms])

    def for_all(self, x: Term, fact: Fact) -> Fact:
        return self.step("generalise", x, self.domains[x], by=[fact])

    def at(self, fact: Fact, *values: Like) -> Fact:
        """A universal fact at these values, with its conditions proved."""
        for value in values:
            fact = self.step("specialise", value, by=[self._without_conditions(fact)])
        return self._without_conditions(fact)

    def _without_conditions(self, fact: Fact) -> Fact:
        while fact.says.op == "implies":
            fact = self.step("detach", by=[fact])
        return fact

    def convert(self, fact: Fact, goal: Term) -> Fact:
        """The same fact in other words, or a weakening of it by a number."""
        if same(fact.says, goal):
            return fact
        if goal.op in ("le", "lt", "eq") and fact.says.op in ("le", "lt", "eq"):
            c = signs.proportion(goal, fact.says)
            if c is None:
                raise Stuck("does not follow:", goal, fact.says)
            return self.step("combine", goal, c, by=[fact])
        return self.step("restate", goal, by=[fact])

    def relevant(self, goal: Term) -> Iterator[Fact]:
        """Known facts, latest first, but none that would tie the goal to another fixed variable."""
        fixed = set(goal.free & self.domains.keys())
        for x in list(fixed):
            fixed |= self.domains[x].free
        others = self.domains.keys() - fixed
        return (f for f in self.known[::-1] if all(a.free.isdisjoint(others) for a in f.assumes))

    def lookup(self, goal: Term) -> Fact | None:
        """The goal from a single known fact, which may be universal."""
        for fact in self.relevant(goal):
            names, body = opened(fact.says)
            if body.op != goal.op and not {body.op, goal.op} <= {"le", "lt", "eq"}:
                continue
            if not _variables(body) <= goal.free.union(names):
                continue
            for values in guesses(body, names, goal) if names else [{}]:
                with suppress(Rejected):
                    if _gives(substitute(body, values), goal):
                        return self.convert(self.at(fact, *(values[x] for x in names)), goal)
        return None

    def prove(self, goal: Term) -> Fact:
        """A side condition: a sign, a membership, or a known fact in other words."""
        if goal in self.proved:
            return self.proved[goal]
        if goal in self._in_progress:
            raise Stuck("cannot show", goal)
        if not self._in_progress and (self._spent or self.unshown):
            self._spent = 0
            self.unshown.clear()
            self.failed.clear()  # it may hold attempts that were only cut short
        self._in_progress.append(goal)
        try:
            fact = next((f for f in self.known if same(f.says, goal)), None) or self._prove(goal)
        finally:
            self._in_progress.remove(goal)
        self.proved[goal] = fact
        return fact

    def _prove(self, goal: Term) -> Fact:
        if goal.op == "forall":
            old, domain, body = goal.args
            x = fresh(old, goal, *self.domains, *(fact.says for fact in self.known))
            with self.scope():
                self.fix({x: domain})
                return self.for_all(x, self.prove(substitute(body, {old: x})))
        if goal.op == "and":
            return self.step("conjoin", by=list(map(self.prove, goal.args)))
        if goal.op == "implies":
            test, then = goal.args
            with self.suppose(test) as case:
                # Powers give conditions such as `e < 0 implies x != 0`, whose test often fails.
                sign = test.op in ("le", "lt") and test.args[1] is ZERO
                fact = (signs.vacuous(self, case, then) if sign else None) or self.prove(then)
                return self.step("discharge", test, by=[fact])
        if goal.op == "holds" and goal.data == FINITE:
            found = None
        else:
            found = signs.relation(self, goal) if goal.op in RELATIONS else self.lookup(goal)
        if found is None and goal.op == "in":
            found = self._membership(goal)
        if found is None and goal.op == "holds" and goal.data in finiteness.PROPERTIES:
            spent, self._spent = self._spent, 0  # the signs that it needs are counted apart
            found = finiteness.shown(self, goal)
            self._spent = spent + 1
            self.lacking = "" if found else finiteness.remedy(self, goal)
            if found is None:
                raise Stuck(self.lacking)
        if found is None:
            raise Stuck("cannot show", goal)
        return found

    def _membership(self, goal: Term) -> Fact:
        value, domain = goal.args
        if unnamed(value).op == "at":
            sample, i = unnamed(value).args
            if (plain := normal(value)) is not value and not same(plain, value):
                return self.convert(self.prove(within(plain, domain)), goal)
            for fact in self.known:
                if fact.says.op == "in" and fact.says.args[0] in sample.free:
                    with suppress(Rejected):
                        drawn = self.prove(within(sample, fact.says.args[1]))
                        return self.convert(self.step("coordinate", i, by=[drawn]), goal)
        for fact in self.relevant(goal):  # a set that lies within another
            if fact.says.op != "forall":
                continue
            x, _, body = fact.says.args
            if body.op == "in" and body.args[0] is x and same(body.args[1], domain):
                with suppress(Rejected):
                    return self.at(fact, value)
        try:
            return self.step("member", value, domain)
        except Rejected as error:
            raise error if isinstance(error, Stuck) else Stuck("cannot show", goal) from None


@lru_cache(maxsize=10_000)
def _variables(p: Term) -> frozenset[Term]:
    """The variables that do not cancel. A fact with one that the goal lacks cannot be the goal."""
    with suppress(ArithmeticError):
        return normal(p).free
    return p.free


def _gives(p: Term, goal: Term) -> bool:
    if goal.op in ("le", "lt", "eq"):
        return signs.proportion(goal, p) is not None
    return same(p, goal) or normal(p) is normal(goal)
