"""From propositions to facts and goals: what must be shown for a term to be defined."""

from collections.abc import Sequence

from verify.kernel.closed.region import Goal, Region, goal
from verify.kernel.rejection import require
from verify.terms.defined import conditions, negation
from verify.terms.signs import NIL, NONNEGATIVE, NONZERO, POSITIVE
from verify.terms.term import Term, replace, subterms

RELATIONS = {"le": NONNEGATIVE, "lt": POSITIVE, "eq": NIL, "ne": NONZERO}


def _first_choice(t: Term) -> Term | None:
    """An `if` that is certainly evaluated, and whose test holds no other."""
    for arg in t.args[:1] if t.op == "if" else t.args:
        if any(s.op == "if" for s in subterms(arg)):
            return _first_choice(arg)
    return t if t.op == "if" else None


def unfold(region: Region, items: Sequence[tuple[Term, bool]], out: list[Goal]) -> Region:
    """Assumes propositions in turn. Those marked true are first put in `out`, to be proved.

    Returns a region that holds every point at which they are all true.
    """
    for i, (p, asked) in enumerate(items):
        if region.empty:
            break
        if p.op == "and":
            return unfold(region, [*((q, asked) for q in p.args), *items[i + 1 :]], out)
        if p.op == "implies":
            test, then = p.args
            require(test.op in RELATIONS, "a test is nested")
            if asked:
                unfold(region, [(test, False), (then, True)], out)
            if _first_choice(p) is None and unfold(region, [(negation(test), False)], []).empty:
                region = unfold(region, [(then, False)], [])
        elif (choice := _first_choice(p)) is not None:
            test, yes, no = choice.args
            tests = test.args if test.op == "and" else (test,)
            require(all(q.op in RELATIONS for q in tests), "a test is nested")
            for case, value in [(test, yes), *((negation(q), no) for q in tests)]:
                chosen = [(case, False), (replace(p, {choice: value}), asked)]
                unfold(region, [*chosen, *items[i + 1 :]], out)
                require(len(out) < 1000, "too many cases")
            break
        else:
            gap, signs = p.args[1] - p.args[0], RELATIONS[p.op]
            if asked:
                out.append(goal(region, gap, signs))
            region = region.assume(gap, signs)
    return region


def ask_defined(region: Region, t: Term, out: list[Goal]) -> Region:
    return unfold(region, [(c, True) for c in conditions(t, simple=True)], out)


def ask(region: Region, t: Term, signs: int, out: list[Goal]) -> Region:
    """Asks that `t` be defined and of these signs, and returns the region that knows it."""
    region = ask_defined(region, t, out)
    out.append(goal(region, t, signs))
    return region.assume(t, signs)
