"""The prover for claims about sums over entries, other sums, and means."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from verify.kernel import trusted
from verify.kernel.algebra import normal, ratio
from verify.kernel.certificate import claim_goals
from verify.kernel.checker import Fact, same
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck, Unsuited
from verify.prove.induction.carry import for_every_index
from verify.prove.induction.steps import Spent, Steps
from verify.prove.inner_products import direction_row, products_in
from verify.prove.numbers import MOST_WORK, by_way_of, compares_numbers, shown, unseen
from verify.prove.pointwise.combinations import Bound, Combinations
from verify.prove.pointwise.totals import Combination, Total, Totals, spelt
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.prove.sampling import replaced, solved_for
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, ZERO, Prod, Range, Sum, dot, eq, exp, log, norm, sqrt, unnamed
from verify.terms.claim import Claim
from verify.terms.defined import conditions
from verify.terms.linear import dimension_of
from verify.terms.sorts import BINDERS, RELATIONS
from verify.terms.term import Term, replace, substitute, variable

QUICK = 20_000  # of the closed-form prover, for a step that is easy if it is true
MOST_ATTEMPTS = 3  # combinations that go to the closed-form prover, for one bound


def parts(*roots: Term) -> Iterator[Term]:
    """The subterms that hold no bound variable, outermost first, each with its label if any."""

    def walk(t: Term, bound: frozenset[Term]) -> Iterator[Term]:
        if t.free.isdisjoint(bound):
            yield t
        t = unnamed(t)
        inner = bound | {t.args[0]} if t.op in BINDERS else bound
        for arg in t.args[2 * (t.op in BINDERS) :] if t.op != "lam" else ():
            yield from walk(arg, inner)

    return (t for root in roots for t in walk(root, frozenset()))


def relations(p: Proof) -> list[Term]:
    """What is known of numbers."""
    said = (fact.says for fact in p.known)
    return [q for q in said if q.op == "or" or compares_numbers(q)]


def _is_total(t: Term) -> bool:
    return unnamed(t).op in ("sum", "E") and t.sort == "real"


def dimension_in(p: Proof) -> Term | None:
    """The claim's, if it has one. That it is at least 1 is known from now on."""
    if (d := dimension_of(fact.says for fact in p.known)) is not None:
        p.know(p.step("part", d >= 1, by=[p.instance(trusted.entries.id, {trusted.d: d})]))
    return d


def _unconditional(t: Term) -> Term:
    """Without the provisos of terms such as norm(x, p), which would hide what they are."""
    inner = {u: _unconditional(u.args[1]) for u in map(unnamed, parts(t)) if u.op == "provided"}
    return replaced(t, inner)


def totals_of(p: Proof, goal: Term, *first: Term) -> Totals:
    """Those over the domain of the `first` total, or else of the goal's first sum, mean or
    supremum. Where that is 1..d, inner products are among them."""
    d, found = dimension_in(p), list(dict.fromkeys(parts(goal, *relations(p))))
    binders = [t for t in found if _is_total(t) or unnamed(t).op == "sup"]
    if not (models := [*first, *binders]) and d is None:
        raise Stuck("there is no sum or mean in", goal)
    x, domain = unnamed(models[0]).args[:2] if models else (variable("i", "int"), Range(1, d))
    op = "E" if domain.sort.startswith("law ") else "sum"
    if op == "sum" and unnamed(domain).op != "range":
        raise Stuck("no prover takes a supremum over", domain)
    totals = Totals(p, op, i := p.new(x.name, x.sort), domain)
    for t in binders:
        x, over, body = unnamed(t).args
        if same(over, domain) and _is_total(t):
            totals.add(t, spelt(substitute(body, {x: i})))
        elif same(over, domain):
            totals.add_supremum(unnamed(t), spelt(substitute(body, {x: i})))
    if d is not None and same(domain, Range(1, d)):
        for t in (t for t in found if t.op == "dot"):
            u, v = t.args
            row = p.instance(trusted.entries.id, {trusted.d: d, trusted.u: u, trusted.v: v})
            link = p.step("part", row.says.args[1], by=[row])
            totals.add(t, spelt(u[i] ** 2 if u is v else u[i] * v[i]), link)
    for t in binders:  # such as E[X + Y], beside E[X] and E[Y]
        atoms = ratio(t).atoms()
        if (
            _is_total(t)
            and atoms[1:]
            and all(any(same(a, normal(u)) for u in binders) for a in atoms)
        ):
            alike = {normal(u): u for u in binders if ratio(u).atoms() == [normal(u)]}
            p.know(p.step("combine", eq(t, replace(normal(t), alike))))
    return totals


class Search:
    """The search for a proof of goals about these totals."""

    def __init__(self, totals: Totals) -> None:
        self.totals, self.p = totals, totals.p
        self.nonnegative: list[Total] = []  # at each point
        self.missing: Stuck | None = None  # the first step that was tried and not shown
        self._attempts, self._asked = 0, set[Term]()
        for t in totals.members:
            totals.require_defined(t.term)
            totals.require_defined(totals.whole(t.summand))
        self._learn_signs()

    def _learn_signs(self) -> None:
        totals, p = self.totals, self.p
        suggest = self._combinations(ZERO <= 0)
        for t in totals.members:
            if suggest.holds({t: ONE}):
                with suppress(Rejected), unseen(self.p):
                    p.know(totals.summed({t: ONE}))
                    self.nonnegative.append(t)
        for supremum, value in totals.suprema.items():
            with suppress(Rejected):
                p.know(p.prove(supremum >= 0))
            if totals.op == "sum" and suggest.samples.allow(suggest.plain(value < 0)):
                with suppress(Rejected), unseen(p):
                    p.know(totals.strict_bound(supremum, ZERO))

    def _combinations(self, goal: Term) -> Combinations:
        with self.totals.at_point():
            return Combinations(self.totals, goal, relations(self.p))

    def prove(self, goal: Term) -> Fact:
        """The goal, which is thereby also shown to be defined."""
        p = self.p
        for need in conditions(goal, simple=True):
            if need.op in RELATIONS:
                p.know(self._sign(need))
        stated, goal = goal, _unconditional(goal)
        if goal.op == "eq":
            a, b = goal.args
            fact = p.axiom(
                "antisymmetry", self._inequality(a <= b), self._inequality(b <= a), x=a, y=b
            )
        elif (bars := unnamed(goal.args[0])).op == "abs":
            sides = [
                self._inequality(Term(goal.op, (x, goal.args[1])))
                for x in (bars.args[0], -bars.args[0])
            ]
            fact = p.line("both signs", shown(p, goal, *sides))
        else:
            fact = self._inequality(goal)
        return p.step("restate", stated, by=[fact])

    def _sign(self, need: Term) -> Fact:
        """A condition for being defined, such as that a sum is not 0."""
        with suppress(Rejected):
            return self.p.prove(need)
        with suppress(Rejected):
            return shown(self.p, need, budget=QUICK)
        for t in self.nonnegative:
            if any(same(t.term, part) for part in parts(need)):
                with suppress(Rejected), unseen(self.p):
                    self.p.know(self._positive(t))
        with suppress(Rejected):
            return shown(self.p, need)
        if need.op != "le" or need in self._asked:
            raise Stuck("cannot show", need)
        self._asked.add(need)
        return self._inequality(need)

    def _positive(self, t: Total) -> Fact:
        """If the total were 0, so would be another that is known to be positive."""
        p, totals = self.p, self.totals
        with p.suppose(t.term > 0) as positive:
            pass
        for other in (other for other in [totals.unit, *self.nonnegative] if other is not t):
            with suppress(Rejected), p.suppose(t.term <= 0):
                some = p.prove(other.term > 0)
                none = totals.summed({other: -ONE}, null=[t], budget=QUICK)
                clash = p.step("combine", ZERO < 0, 1, 1, by=[some, none])
                return p.either(t.term > 0, positive, p.step("absurd", t.term > 0, by=[clash]))
        raise Stuck("cannot show", t.term > 0)

    def _inequality(self, goal: Term) -> Fact:
        suggest = self._combinations(goal)
        for bounds in suggest.bounds():
            self._attempts = 0
            with suppress(Rejected):
                return self._concluded(goal, [self._bound(suggest, bound) for bound in bounds])
        for combinations in islice(suggest.chords(), MOST_ATTEMPTS):
            with suppress(Rejected):
                chords = [self.totals.summed(chord) for chord in combinations[:-2]]
                with unseen(self.p):
                    ends = list(map(self.totals.summed, combinations[-2:]))
                with self.p.knowing(*ends):
                    return self._concluded(goal, chords)
        with suppress(Rejected):
            if goal.op == "lt":  # it may only ask that a total is not 0
                return self._sign(goal)
            return self.p.line("closed-form inequality", shown(self.p, goal, budget=QUICK))
        where = "each outcome" if self.totals.op == "E" else "each index"
        raise self.missing or Stuck(f"no inequality at {where} was found that adds up to", goal)

    def _concluded(self, goal: Term, steps: Sequence[Fact]) -> Fact:
        with suppress(Rejected):
            return self.p.convert(steps[0], goal)
        try:
            return self.p.line("closed-form inequality", shown(self.p, goal, *steps))
        except Stuck:
            for step, t in product(steps[:1], self.totals.members):
                if t.term in parts(goal) and t.term in parts(step.says):
                    for side, end in solved_for(self.p, step.says, t.term)[:1]:
                        return by_way_of(self.p, goal, t.term, side, end, step)
            raise

    def _bound(self, suggest: Combinations, bound: Bound) -> Fact:
        target, value = map(suggest.names.restored, (bound.target, bound.value))
        wanted = target <= value if bound.side > 0 else value <= target
        if bound.target not in suggest.by_name:
            if bound.side < 0:
                raise Stuck("cannot show", wanted)
            terms = [self.totals.one_term(t) for t in self.nonnegative if self.totals.op == "sum"]
            return self.totals.least_bound(unnamed(target), value, *terms)
        for combination, capped in self._candidates(suggest, bound):
            if self._attempts < MOST_ATTEMPTS:
                self._attempts += 1
                try:
                    return self._by_cases(suggest, wanted, combination, capped, [])
                except Stuck as error:
                    if any(self.totals.point in t.free for t in error.args[1:]):
                        self.missing = self.missing or error
        raise Stuck("cannot show", wanted)

    def _candidates(
        self, suggest: Combinations, bound: Bound
    ) -> Iterator[tuple[Combination, list[Total]]]:
        """Each with the sums of which it needs that a term is at most the whole."""
        yield from ((found, []) for found in suggest.tangents(bound))
        for t in self.nonnegative if self.totals.op == "sum" else ():
            capped = suggest.knowing(t.summand <= t.term)
            for other in sorted(self.nonnegative, key=lambda other: other is not t):
                yield from ((found, [t]) for found in capped.shares(bound, other))
            yield from ((found, [t]) for found in islice(capped.planes(bound), 1))

    def _by_cases(
        self,
        suggest: Combinations,
        goal: Term,
        combination: Combination,
        capped: list[Total],
        null: list[Total],
        positive: Sequence[Total] = (),
    ) -> Fact:
        """A coefficient may be undefined where a total is 0. Then that total's summand vanishes,
        and such coefficients are left out."""
        p = self.p
        for t in (t for t in self.nonnegative if t not in positive):
            kept = {u: c for u, c in combination.items() if not suggest.undefined_at_zero(t, c)}
            if len(kept) == len(combination):
                continue
            with suppress(Rejected):
                p.prove(t.term > 0)
                continue
            with suppress(Rejected), unseen(self.p):
                p.know(self._positive(t))
                continue
            with p.suppose(t.term > 0):
                usual = self._by_cases(suggest, goal, combination, capped, null, [*positive, t])
            with p.suppose(t.term <= 0), unseen(self.p):
                rare = self._by_cases(suggest, goal, kept, [], [*null, t], positive)
            if usual in p.lines and usual.step.rule == "cases":
                p.hide(usual)
            why = "so too if a total is 0, for then so are its terms"
            return p.line(why, p.either(t.term > 0, usual, rare))
        for need in (need for c in combination.values() for need in conditions(c, simple=True)):
            if need.op in RELATIONS:
                p.know(self._sign(need))
        steps = [self.totals.one_term(t) for t in capped]
        return self._concluded(goal, [self.totals.summed(combination, *steps, null=null)])


class Pointwise(Prover):
    most_work = MOST_WORK

    def takes(self, claim: Claim) -> bool:
        goals = claim_goals(claim).values()
        numbers = all(goal.op in ("le", "lt", "eq") and compares_numbers(goal) for goal in goals)
        ops = ("sup", "dot") if dimension_of(claim.assumptions) is not None else ("sup",)
        return numbers and any(unnamed(t).op in ("sum", "prod", "E", *ops) for t in parts(*goals))

    def goals(self, claim: Claim, p: Proof) -> Goals:
        p.use_closed_forms = True
        for name, goal in claim_goals(claim).items():
            with p.scope():
                yield name, by_totals(p, goal)


def by_totals(p: Proof, goal: Term) -> Fact:
    """A product is the exponential of a sum. The length of a sum or a mean of vectors is its inner
    product with a unit vector."""
    for factors in (t for t in parts(goal) if t.op == "prod" and t.args[1].op == "range"):
        value = _by_logarithms(p, factors)
        p.know(shown(p, factors > 0, value))
        summed = by_totals(p, replaced(goal, {factors: value.says.args[1]}))
        return p.step("restate", goal, by=[p.line("that is", shown(p, goal, summed, value))])
    lengths = [
        t for t in products_in(goal) if same(*t.args) and _vector_total(t.args[0]) is not None
    ]
    if not lengths:
        return Search(totals_of(p, goal)).prove(goal)
    (square, *_), (*_, below, attained, _) = lengths, direction_row(p)
    whole = _vector_total(square.args[0])
    assert whole is not None
    link = p.line("along its own direction", p.at(attained, whole))
    along, size = link.says.args[0], p.simplest(square / dot(whole, whole))
    plain = replaced(goal, {sqrt(square): sqrt(size) * along, square: size * along**2})
    totals = totals_of(p, plain, whole)
    each = substitute(whole.args[2], {whole.args[0]: totals.point})
    totals.add(along, dot(along.args[0], each))
    with totals.at_point():
        totals.facts += [
            p.convert(p.at(below, whole, each), dot(along.args[0], each) <= norm(each))
        ]
        totals.facts += [
            p.convert(p.at(below, whole, -each), -dot(along.args[0], each) <= norm(each))
        ]
        totals.facts += [p.axiom("inner_square", v=each)]
    signs = [
        p.axiom("inner_square", v=whole),
        p.step("combine", eq(square, size * dot(whole, whole))),
    ]
    p.know(shown(p, along >= 0, link, *signs))
    fact = shown(p, goal, Search(totals).prove(plain), link, *signs)
    return p.step("restate", goal, by=[p.without_choices(p.line("that is", fact))])


def _by_logarithms(p: Proof, whole: Term) -> Fact:
    (i, span, body), k = whole.args, p.new("m", "int")
    (first, last), steps = span.args, Steps(p)
    said = eq(Prod(i, first, k, body), exp(Sum(i, first, k, log(body))))
    try:
        with unseen(p), steps.scope():
            fact = steps.at(for_every_index(steps, k, [said], first, last), last)
    except (Spent, Stuck):
        raise Unsuited("cannot show that each factor is positive in", whole) from None
    return p.line("by induction, as each factor is positive", fact)


def _vector_total(v: Term) -> Term | None:
    """The sum or the mean of which `v` is a multiple."""
    found = [unnamed(t) for t in parts(v) if unnamed(t).op in ("sum", "E") and t.sort == "vector"]
    return (
        found[0] if found and is_closed_form(normal(dot(v, v) / dot(found[0], found[0]))) else None
    )
