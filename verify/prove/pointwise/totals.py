"""Sums or means over one domain, and the steps of a proof that go from points to totals."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from verify.kernel import trusted
from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact, gap, same
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.inner_products import products_in
from verify.prove.numbers import BUDGET, compares_numbers, shown
from verify.prove.pointwise.scaling import at_norm_one, has_real_power
from verify.prove.proof import Proof
from verify.terms.build import ONE, Every, Range, eq, forall, lam, node, total, unnamed
from verify.terms.defined import conditions
from verify.terms.entrywise import entry
from verify.terms.term import Term, substitute, subterms


@dataclass(frozen=True, eq=False)
class Total:
    """`term` is the sum or the mean of `summand`. `link` says so, unless algebra does."""

    term: Term
    summand: Term
    link: Fact | None = None


Combination = Mapping[Total, Term]


def spelt(t: Term) -> Term:
    """With x[i] - y[i] for (x - y)[i]."""
    if (t := unnamed(t)).op == "entry":
        return t if _has_matrix(t) else entry(t.args[0], t.args[1], Term.__getitem__)
    return Term(t.op, tuple(map(spelt, t.args)), t.data)


def _has_matrix(t: Term) -> bool:
    return any(u.sort == "matrix" for u in subterms(t))


def at_points(combination: Combination) -> Term:
    return _weighted([(c, t.summand) for t, c in combination.items()])


def _weighted(pairs: Sequence[tuple[Term, Term]]) -> Term:
    """The inequality 0 <= sum of c*t, with each term on the side where it has no minus sign."""
    sides: tuple[list[Term], list[Term]] = [], []
    for c, t in pairs:
        minus = c.op == "neg" or (c.op == "num" and c.data < 0)
        size = (c.args[0] if c.args else -c) if minus else c
        sides[not minus].append(t if size is ONE else size if t is ONE else size * t)
    return total(sides[0]) <= total(sides[1])


class Totals:
    """`op` is "sum" or "E". `point` is the index or the outcome in each summand."""

    def __init__(self, p: Proof, op: str, point: Term, domain: Term) -> None:
        self.p, self.op, self.point, self.domain = p, op, point, domain
        ends = unnamed(domain).args
        count = ONE if op == "E" else ends[1] if ends[0] is ONE else ends[1] - ends[0] + 1
        self.unit = Total(count, ONE)
        self.members: list[Total] = []
        self.suprema: dict[Term, Term] = {}  # over the same domain, with the value at the point
        self.facts: list[Fact] = []  # that hold at the point
        with self.at_point():
            for fact in list(p.known):
                if fact.says.op == "forall" and fact.says.args[0].sort == point.sort:
                    with suppress(Rejected):
                        self.facts.append(p.at(fact, point))

    def whole(self, summand: Term) -> Term:
        return node(self.op, self.point, self.domain, summand)

    def add(self, term: Term, summand: Term, link: Fact | None = None) -> None:
        if not any(same(term, t.term) for t in self.members):
            self.members.append(Total(term, summand, link))
            squares = (t for t in products_in(summand) if same(*t.args))
            self.facts += [self.p.axiom("inner_square", v=t.args[0]) for t in squares]

    def add_supremum(self, supremum: Term, value: Term) -> None:
        if not any(same(supremum, t) for t in self.suprema):
            self.suprema[supremum] = value
            self.require_defined(supremum)
            with self.at_point():
                below = self.p.step("upper", supremum, self.point)
                self.facts.append(below := self.p.convert(below, value <= supremum))
                for cap in (f for f in self.p.known if f.says.op in ("le", "lt")):
                    if (end := ratio(gap(cap.says) + supremum).term()).op in ("num", "var"):
                        self.facts.insert(
                            0, self.p.step("combine", value <= end, 1, 1, by=[below, cap])
                        )

    @contextmanager
    def at_point(self) -> Iterator[None]:
        with self.p.scope():
            self.p.fix({self.point: self.domain})
            for fact in self.facts:
                self.p.know(fact)
            yield

    def require_defined(self, t: Term) -> None:
        """Show, for later steps to use, that the summands in `t` are defined at each point."""
        for need in conditions(t, simple=True):
            if need.op == "forall" and same(need.args[1], self.domain):
                with suppress(Rejected):
                    self.p.know(self._always(need))

    def _always(self, need: Term) -> Fact:
        with suppress(Rejected):
            return self.p.prove(need)
        with self.at_point():
            said = substitute(need.args[2], {need.args[0]: self.point})
            return self.p.for_all(self.point, self.p.convert(self._provided(spelt(said)), said))

    def _provided(self, need: Term) -> Fact:
        if need.op != "implies":
            return shown(self.p, need)
        with self.p.suppose(need.args[0]):
            return self.p.step("discharge", need.args[0], by=[self._provided(need.args[1])])

    def summed(
        self,
        combination: Combination,
        *steps: Fact,
        null: Sequence[Total] = (),
        budget: int = BUDGET,
    ) -> Fact:
        """The combination of the totals is nonnegative, since that of the summands is. `steps` hold
        at the point. The totals in `null` are known to be 0, and their summands nonnegative."""
        p, said = self.p, at_points(combination)
        vanish = total(t.summand for t in null) <= 0
        body = total(c * t.summand for t, c in combination.items())
        with self.at_point():
            if null:
                steps += (p.know(p.step("assume", vanish)),)
            if self.point not in said.free:  # else they are found without being named
                steps += tuple(f for f in self.facts if compares_numbers(f.says))
            fact = self._at_point(said, steps, null, budget)
            fact = p.convert(fact, body >= 0)
            fact = p.step("discharge", vanish, by=[fact]) if null else fact
            always = p.for_all(self.point, fact)
        whole = self._despite(null, always) if null else self._monotone(always)
        linked = [(t.link, c) for t, c in combination.items() if t.link]
        goal = _weighted([(c, t.term) for t, c in combination.items()])
        facts = [whole, self._linearity(combination), *(link for link, _ in linked)]
        fact = p.step("combine", goal, 1, 1, *(-c for _, c in linked), by=facts)
        return p.line("take the mean" if self.op == "E" else f"sum over {self.point}", fact)

    def _at_point(
        self, goal: Term, steps: Sequence[Fact], null: Sequence[Total] = (), budget: int = BUDGET
    ) -> Fact:
        about = (t for t in self.members if t not in null and unnamed(t.term) in subterms(goal))
        try:
            if powers := [(t.term, t.summand) for t in about if has_real_power(t.summand)]:
                fact = at_norm_one(self.p, goal, powers, self.unit.term, steps)
            else:
                fact = shown(self.p, goal, *steps, budget=budget)
        except Stuck:
            each = "outcome" if self.op == "E" else "index"
            raise Stuck(f"it would follow if this were shown at each {each}:", goal) from None
        return self.p.line("closed-form inequality", fact)

    def _monotone(self, always: Fact) -> Fact:
        return self.p.step("monotone", by=[always], data=self.op)

    def _linearity(self, combination: Combination) -> Fact:
        """The total of a combination is the combination of the totals. It is shown of unknown
        functions, since the kernel's algebra would put the summands over one denominator."""
        p, values = self.p, dict[Term, Term]()
        pairs = []
        for t, c in combination.items():
            factor, f = p.new("c"), p.new("f", "fun real")
            values |= {factor: c, f: lam(self.point, t.summand)}
            pairs.append((factor, f(self.point)))
        inside = self.whole(total(c * summand for c, summand in pairs))
        fact = p.step("combine", eq(inside, total(c * self.whole(t) for c, t in pairs)))
        for x in reversed(values):
            fact = p.step("generalise", x, Every(x.sort), by=[fact])
        return p.at(fact, *values.values())

    def _despite(self, null: Sequence[Total], always: Fact) -> Fact:
        """0 <= the total of g, where `always` says 0 <= g wherever the null summands vanish."""
        p, (x, _, said) = self.p, always.says.args
        vanish, then = substitute(said, {x: self.point}).args
        if self.op == "sum":
            with self.at_point(), p.knowing(*map(self.one_term, null)):
                p.know(shown(p, vanish))
                return self._monotone(p.for_all(self.point, p.at(always, self.point)))
        linear = self._linearity(dict.fromkeys(null, ONE))
        none = p.show(
            self.whole(vanish.args[0]) <= 0, linear, *(p.prove(t.term <= 0) for t in null)
        )
        with self.at_point():
            signs = p.for_all(self.point, shown(p, vanish.args[0] >= 0))
        f, g = (lam(self.point, t) for t in (vanish.args[0], then.args[1]))
        values = {trusted.P: self.domain, trusted.f: f, trusted.g: g}
        return p.use(trusted.null_set, values, signs, none, always)

    def one_term(self, t: Total) -> Fact:
        """At the point: a term of a sum is at most the sum, if no term is negative."""
        p, f = self.p, self.p.new("f", "fun real")
        signs, whole = (
            forall(self.point, self.domain, f(self.point) >= 0),
            self.whole(f(self.point)),
        )
        with self.at_point():
            with p.suppose(signs):  # of an unknown function, whose partial sums are plainly defined
                split = p.step("split", whole, self.point)
                (before, _), after = split.says.args[1].args[0].args, split.says.args[1].args[1]
                steps = [split, p.prove(before >= 0), p.prove(after >= 0)]
                fact = p.step("combine", f(self.point) <= whole, -1, 1, 1, by=steps)
            fact = p.step(
                "generalise", f, Every(f.sort), by=[p.step("discharge", signs, by=[fact])]
            )
            with p.knowing(p.for_all(self.point, shown(p, t.summand >= 0))):
                steps = [p.at(fact, lam(self.point, t.summand)), *filter(None, [t.link])]
            fact = p.step("combine", t.summand <= t.term, *[1, -1][: len(steps)], by=steps)
        return p.line("no term is negative", fact)

    def strict_bound(self, supremum: Term, bound: Term) -> Fact:
        """A maximum over a range is below a number if each value is, by induction on the range."""
        p, (x, span, body) = self.p, supremum.args
        with self.at_point():
            each = shown(p, self.suprema[supremum] < bound)
            always = p.for_all(
                self.point, p.convert(each, substitute(body, {x: self.point}) < bound)
            )
        (first, last), k = span.args, p.new("k", "int")

        def upto(end: Term) -> Term:
            return node("sup", x, Range(first, end), body)

        with p.scope():
            base = shown(
                p, upto(first) < bound, p.step("peel", upto(first), data="one"), p.at(always, first)
            )
            p.fix({k: Range(first, last - 1)})
            with p.suppose(upto(k) < bound) as before:
                steps = [p.step("peel", upto(k + 1), data="last"), p.at(always, k + 1)]
                steps.append(p.convert(before, upto(k + 1 - 1) < bound))
                whole = p.induction(k, base, before, shown(p, upto(k + 1) < bound, *steps))
        return p.at(whole, last)

    def least_bound(self, supremum: Term, bound: Term, *steps: Fact) -> Fact:
        """The supremum is at most a bound on each of its values."""
        p, (x, _, body) = self.p, supremum.args
        with self.at_point():
            fact = self._at_point(self.suprema[supremum] <= bound, steps)
            return p.sup(self.point, p.convert(fact, substitute(body, {x: self.point}) <= bound))
