"""Carries statements from each index to the next."""

from collections.abc import Callable, Sequence

from verify.kernel.checker import Fact, gap
from verify.prove.context import Stuck
from verify.prove.induction.indices import at, tidy
from verify.prove.induction.steps import USUAL, Steps
from verify.terms.build import Range, all_of, eq, lam
from verify.terms.term import Term, substitute

Help = Callable[[Term], Sequence[Fact]]  # further facts for the case of this index


def _joined(p: Steps, facts: Sequence[Fact]) -> Fact:
    return p.step("conjoin", by=list(facts)) if len(facts) > 1 else facts[0]


def for_every_index(
    p: Steps,
    k: Term,
    statements: Sequence[Term],
    first: Term,
    last: Term,
    helping: Help = lambda _: (),
    budget: int = USUAL,
) -> Fact:
    """That the statements about `k`, a new variable, hold for k in first..last."""
    statements = list(map(tidy, statements))

    def case(index: Term, what: str, *known: Fact, floor: Term | None = None) -> Fact:
        facts = []
        for statement in statements:
            goal = substitute(statement, {k: index})
            try:
                fact = p.direct(
                    tidy(goal), *known, *helping(tidy(index)), floor=floor, budget=budget
                )
            except Stuck:
                raise Stuck(f"an induction lacks {what}", tidy(goal)) from None
            facts.append(p.restated(p.line(what, fact), goal))
        return _joined(p, facts)

    with p.scope():
        p.know(p.prove(first <= last))
        base = case(first, "the first case", floor=tidy(first - 1) if first.free else None)
        p.fix({k: Range(first, tidy(last - 1))})
        supposed = p.step("assume", all_of(*statements))
        parts = (
            [p.step("part", s, by=[supposed]) for s in statements] if statements[1:] else [supposed]
        )
        parts = [p.know(p.line("the induction hypothesis", part)) for part in parts]
        after = case(k + 1, "the step", *parts, floor=k)
        step = p.for_all(k, p.step("discharge", supposed.says, by=[after]))
    return p.step("induction", by=[base, step])


def at_last(p: Steps, always: Fact, last: Term, why: str) -> list[Fact]:
    """The statements of `for_every_index` at one index."""
    whole = p.at(always, last)
    parts = (
        [p.step("part", s, by=[whole]) for s in whole.says.args]
        if whole.says.op == "and"
        else [whole]
    )
    return [p.line(why, p.tidied(part)) for part in parts]


def apart_from_first(p: Steps, goal: Term, n: Term, low: Term, rest: Callable[[], Fact]) -> Fact:
    """The goal for n = low by itself, and for n >= low + 1 by `rest`. It is known that n >= low."""
    with p.suppose(low < n) as above:
        p.know(p.convert(p.axiom("whole_step", above, n=n - low), tidy(low + 1) <= n))
        late = rest()
    with p.suppose(n <= low):
        moved = p.step("congruence", lam(n, gap(goal)), by=[p.prove(eq(n, low))])
        alone = p.line(f"the case {n} = {low}", p.direct(at(goal, n, low), floor=tidy(low - 1)))
        early = p.step("combine", goal, -1, 1, by=[moved, alone])
    return p.cases(n <= low, early, late)
