"""A claim's hypotheses, with the values of fixed parameters put in. A model states thousands of
inequalities and a proof uses few, so each is put to the kernel only when it is asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property, partial
from typing import Any

from verify.kernel.certificate import granted
from verify.kernel.checker import Fact, Step, infer
from verify.kernel.trusted import TABLE
from verify.numeric.arrays import TooLarge
from verify.numeric.squares import Equations
from verify.prove.proof import Proof
from verify.prove.signs import proportion
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ZERO, all_of
from verify.terms.chance import Omega, outcome
from verify.terms.claim import Claim
from verify.terms.declared import minimum_in
from verify.terms.defined import conditions
from verify.terms.forms import meant
from verify.terms.linear import dimension_of
from verify.terms.properties import FINITE
from verify.terms.sorts import fits
from verify.terms.term import Like, Term, fresh, substitute, term, variable
from verify.terms.unrolling import cases_of, unrolled


class Said:
    """A proposition, the way to prove it, and the reason that a reader is given for it."""

    def __init__(self, says: Term, prove: Callable[[], Fact], why: str) -> None:
        self.says, self._prove, self.why = says, prove, why

    @cached_property
    def fact(self) -> Fact:
        return self._prove()

    @staticmethod
    def of(fact: Fact, why: str) -> "Said":
        return Said(fact.says, lambda: fact, why)


class Given:
    def __init__(self, claim: Claim, p: Proof) -> None:
        self.claim, self.p = claim, p
        self.values: dict[Term, Term] = {}  # of the parameters that equations fix
        self.numbers, self._numbered = Equations(), dict[Term, Said]()  # terms such as theta(3)
        self._equations: list[Fact] = []
        self._taken, self._shown = claim.symbols, dict[Term, Fact]()
        typed = [
            Said(q, partial(p.step, "assume", q), name)
            for name, h in claim.hypotheses.items()
            for q in h.parts
        ]
        if Omega in claim.symbols:  # which the model then reads at one outcome
            p.fix({} if outcome in p.domains else {outcome: Omega})
            finite = (q for q in granted(claim) if _says_finite(q))
            typed += [Said(q, partial(p.step, "assume", q), "") for q in finite]
        while any([self._fixes(said) for said in typed]):  # noqa: C419 (one may enable another)
            pass
        self.said = [self.written(said) for said in typed]
        for said, before in zip(self.said, typed):
            if said is not before and said.says.free and is_closed_form(said.says):
                p.know(said.fact)

    def _fixes(self, said: Said) -> bool:
        if said.says.op != "eq" or (x := said.says.args[0]).op != "var" or x in self.values:
            return False
        said = self.written(said)
        if not (fits((value := said.says.args[1]).sort, x.sort) and is_closed_form(value)):
            return False
        if x in value.free:
            return False
        self._equations = [
            self.step("unroll", Term("eq", (y, unrolled(t, {x: value}))), by=[fact, said.fact])
            for (y, t), fact in zip(self.values.items(), self._equations)
        ] + [said.fact]
        self.values = {fact.says.args[0]: fact.says.args[1] for fact in self._equations}
        return True

    def fixing(self, equation: Said) -> "Given | None":
        """The hypotheses with a value for one more parameter, if the equation gives one."""
        found = copy(self)
        found._shown = {}
        if not found._fixes(equation):
            return None
        found.said = list(map(found.written, self.said))
        return found

    # Steps

    def step(self, rule: str, *terms: Like, by: Sequence[Fact] = (), data: Any = None) -> Fact:
        step = Step(rule, tuple(map(term, terms)), tuple(by), data)
        return infer(step, self.prove, self.p.library)

    def fix_number(self, said: Said) -> None:
        """Takes in an equation such as `theta(3) = ...`, if its right side has a value."""
        with suppress(TooLarge):
            self.numbers.add(*said.says.args)
            self._numbered[said.says.args[0]] = said

    def number_facts(self, *terms: Term) -> list[Fact]:
        free = frozenset().union(*(t.free for t in terms))
        return [said.fact for said in self._numbered.values()] if free else []

    def is_certain(self, p: Term) -> bool:
        with suppress(TooLarge):
            return self.numbers.imply(p)
        return False

    def prove(self, goal: Term) -> Fact:
        """A side condition."""
        if goal not in self._shown:
            if square := self._as_square(goal):
                return square
            if not self.is_certain(goal):
                return self.p.prove(goal)
            self._shown[goal] = self.step("evaluate", goal, by=self.number_facts(goal))
        return self._shown[goal]

    def _as_square(self, goal: Term) -> Fact | None:
        """That a norm is defined, though its square may have been multiplied out."""
        if goal.op != "le" or goal.args[0] is not ZERO or not any(map(_is_square, meant(goal))):
            return None
        if _is_square(goal.args[1]):
            return self.p.axiom("inner_square", v=goal.args[1].args[0])
        said = (unrolled(self.claim.conclusion, self.values), *(s.says for s in self.said))
        for square in filter(_is_square, meant(*said)):
            if proportion(goal, square >= 0):
                return self.p.convert(self.p.axiom("inner_square", v=square.args[0]), goal)
        return None

    def prepare(self, terms: Sequence[Term]) -> None:
        """Shows in one step what these need of a recursion in order to be defined, where a step for
        each would run it again."""
        needs = dict.fromkeys(c for t in terms for c in conditions(t, simple=True) if c.free)
        if len(certain := [c for c in needs if c not in self._shown and self.is_certain(c)]) > 1:
            whole = self.prove(all_of(*certain))
            self._shown |= {c: self.step("part", c, by=[whole]) for c in certain}

    def unroll(self, says: Term, fact: Fact) -> Fact:
        """From a fact that differs only by the parameters' values."""
        return fact if fact.says is says else self.step("unroll", says, by=[fact, *self._equations])

    def new(self, name: str, sort: str) -> Term:
        self._taken = [*self._taken, fresh(variable(name, sort), *self._taken)]
        return self._taken[-1]

    # What follows from what is said

    def written(self, said: Said) -> Said:
        says = unrolled(said.says, self.values)
        return (
            said
            if says is said.says
            else Said(says, lambda: self.unroll(says, said.fact), said.why)
        )

    def at(self, said: Said, *values: Like) -> Said:
        """A universal statement at these values. Its conditions are shown when it is proved."""
        says = said.says
        for value in (*values, None):
            while says.op == "implies":
                says = says.args[1]
            if value is not None:
                says = substitute(says.args[2], {says.args[0]: term(value)})

        def prove() -> Fact:
            fact = said.fact
            for value in (*values, None):
                while fact.says.op == "implies":
                    fact = self.step("detach", by=[fact])
                if value is not None:
                    fact = self.step("specialise", value, by=[fact])
            return fact

        return Said(says, prove, said.why)

    def at_member(self, said: Said, member: Said) -> Said:
        """A statement about all of a set, at one that is said to be in it."""
        x, value = said.says.args[0], member.says.args[0]
        says = substitute(said.says.args[2], {x: value})

        def prove() -> Fact:
            step = Step("specialise", (value,), (said.fact,))
            return infer(step, lambda _: member.fact, self.p.library)

        return Said(says, prove, said.why)

    def part(self, said: Said, k: int) -> Said:
        says = said.says.args[k]
        return Said(says, lambda: self.step("part", says, by=[said.fact]), said.why)

    def parts(self, said: Said) -> Iterator[Said]:
        """Takes apart conjunctions and finite ranges, but not "minimises over a set"."""
        says = said.says
        if says.op == "forall" and says.args[1] is Omega:
            yield from self.parts(self.at(said, outcome))
            return
        if minimum_in(says) or (cases := cases_of(says)) is None:
            yield said
            return
        for k in range(len(cases)):
            if says.op == "and":
                yield from self.parts(self.part(said, k))
            else:
                yield from self.parts(self.written(self.at(said, says.args[1].args[0].data + k)))

    def cite(self, name: str, values: Mapping[Term, Term], *premises: Said) -> Said:
        """A theorem of the trusted table. `values` has new symbols for what it says exists."""
        row = TABLE[name].sequent

        def prove() -> Fact:
            facts = [said.fact for said in premises]
            if row.chosen:
                return self.p.choose(TABLE[name], values, *facts)
            pairs = (t for pair in values.items() for t in pair)
            return self.step("cite", *pairs, by=facts, data=name)

        return Said(substitute(row.conclusion, values), prove, name)

    def combined(self, goal: Term, why: str, *weighted: tuple[Like, Said]) -> Said:
        def prove() -> Fact:
            facts = [said.fact for _, said in weighted]
            return self.step("combine", goal, *(c for c, _ in weighted), by=facts)

        return Said(goal, prove, why)


def has_free_parameters(claim: Claim) -> bool:
    """Whether a number in it, other than the dimension, is given by no equation."""
    fixed = {p.args[0] for p in claim.assumptions if p.op == "eq"}
    return bool({*claim.parameters.values()} - fixed - {dimension_of(claim.assumptions)})


def _says_finite(p: Term) -> bool:
    return _says_finite(p.args[-1]) if p.op in ("forall", "implies") else p.data == FINITE


def _is_square(t: Term) -> bool:
    return t.op == "dot" and t.args[0] is t.args[1]
