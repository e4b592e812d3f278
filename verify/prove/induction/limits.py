"""Series and integrals: that they converge, and how they compare with an antiderivative."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.induction import suggestions
from verify.prove.induction.indices import outermost, tidy
from verify.prove.induction.lemmas import Lemma, primitives
from verify.prove.induction.steps import Steps
from verify.prove.numbers import compares_numbers
from verify.terms.abstraction import is_closed_form
from verify.terms.build import Every, Sum, ends, lam
from verify.terms.term import Term, fresh, replace, subterms, variable

STEEP = 10**6  # a slope that exceeds any usual integrand on a bounded range


def limits_in(goal: Term) -> list[Term]:
    return [t for t in outermost(goal) if t.op in ("series", "integral")]


def _antiderivatives(whole: Term, other: Term, y: Term) -> Iterator[tuple[Term, str]]:
    """Terms in y. One is the claim's own bound `other` on a tail, as the tail's end moves."""
    (x, _, f), (low, high) = whole.args, ends(whole.args[1])
    if whole.op == "series":
        if (G := suggestions.antidifference(f, x)) is not None:
            yield replace(G - f, {x: y}), "the series telescopes"
        yield from ((G(y - 1), why) for G, why in primitives(f, x, y))
        return
    if (F := suggestions.antiderivative(replace(f, {x: y}), y)) is not None:
        yield from ((sign * F, "integrate") for sign in (1, -1))
    for end, sign in ((low, -1), (high, 1)):
        if end is not None and end.op == "var" and end not in f.free and is_closed_form(other):
            yield sign * replace(other, {end: y}), "compare with the derivative of the bound"
    if low is not None and high is not None:
        yield STEEP * y, "the integrand is bounded"


class Limit:
    """The series or integral `whole`, which the goal compares with something."""

    def __init__(self, p: Steps, whole: Term, goal: Term) -> None:
        self.p, self.whole, self._rows = p, whole, list[tuple[list[Fact], str]]()
        other, y = goal.args[whole in subterms(goal.args[0])], fresh(variable("y"), goal)
        known = [f for f in p.known if compares_numbers(f.says) and is_closed_form(f.says)]
        for body, why in _antiderivatives(whole, other, y) if is_closed_form(whole.args[2]) else ():
            F = lam(y, suggestions.differentiable(body, y))
            for by_limits in (False, True)[: 1 + (whole.op == "integral")]:
                with suppress(Rejected):
                    rows = p.step("limit", whole, F, by=known, data=by_limits)
                    self._rows.append(([p.step("part", q, by=[rows]) for q in rows.says.args], why))
                    break

    def converges(self) -> Fact:
        for rows, _ in self._rows:
            with suppress(Rejected):
                return self.p.line("it is below one that converges", self.p.at(rows[0]))
        raise Stuck("no antiderivative shows the convergence of", self.whole)

    def bounds(self, upper: bool) -> Iterator[Lemma]:
        for rows, why in self._rows:
            row = rows[1 if upper else 2]

            def show(row: Fact = row, why: str = why) -> list[Fact]:
                return [self.p.line(why, self.p.at(row))]

            yield Lemma((row.says.args[1].args[1],), show)


def by_partial_sums(p: Steps, whole: Term, bound: Term, prove: Callable[[Term], Fact]) -> Fact:
    """That the series is at most the bound, since `prove` shows so of each partial sum."""
    (k, domain, body), m = whole.args, p.new("m", "int")
    first = domain.args[0]
    with p.scope():
        p.fix({m: Every("int")})
        with p.suppose(m > first - 1) as beyond:
            p.know(p.convert(p.axiom("whole_step", beyond, n=m - first + 1), tidy(first) <= m))
            fact = prove(Sum(k, first, m, body) <= bound)
        always = p.for_all(m, p.step("discharge", beyond.says, by=[fact]))
    p.know(always)
    both = p.know(p.step("limit", whole, bound))
    return p.line("no term is negative", p.step("part", both.says.args[1], by=[both]))
