"""Steps between numbers that the automatic provers share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from verify.kernel.algebra import normal
from verify.kernel.checker import Fact, gap, same
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio
from verify.prove.context import Stuck
from verify.prove.proof import Proof
from verify.prove.sampling import Variables, replaced
from verify.prove.scalar_steps import closed_form
from verify.terms.build import Every, unnamed
from verify.terms.defined import conditions, negation
from verify.terms.sorts import RELATIONS, fits
from verify.terms.term import Term, substitute, subterms

BUDGET, QUICK = 250_000, 30_000  # of the closed-form prover, for a step and for an easy one
MOST_WORK = 2_000_000  # for all the steps of one prover


def shown(p: Proof, goal: Term, *steps: Fact, budget: int = BUDGET) -> Fact:
    """By a closed-form inequality, in which each opaque part is a variable."""
    if fact := closed_form(p, goal, steps, budget):
        return fact
    said = {fact.says for fact in p.known}
    for either in (f for f in p.relevant(goal) if f.says.op == "or" and f.says.free & goal.free):
        first, *rest = either.says.args
        if len(rest) == 1 and compares_numbers(first) and said.isdisjoint([first, *rest]):
            with p.suppose(first):
                if_so = shown(p, goal, *steps, budget=budget)
            with p.suppose(negation(first)):
                other = p.know(p.step("otherwise", rest[0], by=[either]))
                steps += (other,) if compares_numbers(other.says) else ()
                return p.either(first, if_so, shown(p, goal, *steps, budget=budget))
    raise Stuck("the closed-form prover cannot show", goal)


def compares_numbers(p: Term) -> bool:
    return p.op in RELATIONS and fits(p.args[0].sort, "real")


def easily(p: Proof, goal: Term, *steps: Fact) -> Fact:
    with suppress(Rejected), p.knowing(*steps):
        return p.prove(goal)
    return shown(p, goal, *steps, budget=QUICK)


@contextmanager
def unseen(p: Proof) -> Iterator[None]:
    """The lines that are added inside are not shown to a reader."""
    before = set(p.lines)
    try:
        yield
    finally:
        p.hide(*p.lines.keys() - before)


def in_general(
    p: Proof,
    goal: Term,
    given: Sequence[Term],
    values: Mapping[Term, Term],
    *facts: Fact,
    by: Callable[..., Fact] | None = None,
) -> Fact:
    """The goal at these values, where `facts` help to show what is `given`. It is first shown of
    the bare variables, which keeps it small: as a closed form, or `by` a proof from the given."""
    with p.scope(), unseen(p):
        supposed = [p.know(p.step("assume", q)) for q in given]
        fact = by(*supposed) if by else shown(p, goal, *supposed)
    for q in reversed(given):
        fact = p.step("discharge", q, by=[fact])
    for x in reversed(list(values)):
        fact = p.step("generalise", x, Every(x.sort), by=[fact])
    for value in values.values():
        fact = p.step("specialise", value, by=[fact])
    for q in given:
        wanted = substitute(q, values)
        met = next((f for f in facts if same(f.says, wanted)), None) or easily(p, wanted, *facts)
        fact = _detached(p, fact, met)
    return fact


def _detached(p: Proof, implication: Fact, condition: Fact) -> Fact:
    with p.knowing(condition):
        return p.step("detach", by=[implication])


def coefficient(r: Ratio, atom: Term) -> Ratio | None:
    """None unless `r` is linear in the atom, and holds it."""
    inside = {m: c for m, c in r.top.items() if (atom, 1) in m}
    slope = Ratio.of(inside, r.bottom) / Ratio.atom(atom) if inside else None
    if slope is None or atom in subterms(*(r - slope * Ratio.atom(atom)).atoms(), *slope.atoms()):
        return None
    return slope


def by_way_of(p: Proof, goal: Term, t: Term, side: int, end: Term, *steps: Fact) -> Fact:
    """The goal, from its like with `end` for the part `t`. The steps show that `end` is an upper
    bound on `t` if `side` is 1, and else a lower one."""
    names, x = Variables(), p.new("b")
    rest = p.line("closed-form inequality", shown(p, replaced(goal, {unnamed(t): end})))
    loss = names.restored(normal(names.plain(gap(goal) - gap(replaced(goal, {unnamed(t): x})))))
    given = [t <= x if side > 0 else x <= t]
    given += [q for q in conditions(loss, simple=True) if x in q.free and compares_numbers(q)]
    link = in_general(p, loss >= 0, given, {x: end}, *steps)
    return p.line("put in the bound", p.step("combine", goal, 1, 1, by=[rest, link]))
