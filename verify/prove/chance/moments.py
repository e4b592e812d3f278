"""Works out means: from a named law, by independence, or as those of a copy. The mean square of a
sum of centred terms is the sum of their mean squares."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from verify.kernel import trusted
from verify.kernel.algebra import normal, ratio
from verify.kernel.certificate import claim_goals
from verify.kernel.checker import Fact, gap, same
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio
from verify.prove.chance.steps import Elimination, both, comparisons, finished, learn_at, value_of
from verify.prove.chance.walks import alike_means, by_induction, past_at, with_mean
from verify.prove.context import Unsuited
from verify.prove.numbers import MOST_WORK, shown
from verify.prove.pointwise.prover import by_totals, parts
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.terms import chance
from verify.terms import properties as has
from verify.terms.build import (
    ONE,
    ZERO,
    Reals,
    Sum,
    dot,
    eq,
    indicator,
    lam,
    node,
    placeholders,
    sqrt,
    total,
    unnamed,
)
from verify.terms.chance import Omega, averaged, is_random, mean, outcome
from verify.terms.claim import Claim
from verify.terms.defined import negation
from verify.terms.forms import meant
from verify.terms.properties import INDEPENDENT, ONE_LAW
from verify.terms.term import Term, replace, substitute, subterms


def _times(a: Term, b: Term) -> Term:
    return dot(a, b) if a.sort == b.sort == "vector" else a * b


def _function_of(body: Term, source: Term) -> Term | None:
    """The f for which the body is f(source)."""
    (x,) = placeholders(__name__, "x", source.sort)
    inner = [t for t in subterms(body) if averaged(t) is not None and not is_random(t)]
    blind = replace(body, {source: x} | {t: t for t in inner})
    return None if is_random(blind) or x not in blind.free else lam(x, blind)


class Means:
    """Equations between the means of a goal, and those that they lead to."""

    def __init__(self, p: Proof, goal: Term) -> None:
        self.p, self.facts, self._seen = p, list[Fact](), set[Term]()
        calls = (t for t in meant(goal) if t.op == "apply" and t.args[-1] is outcome)
        learn_at(
            p,
            *dict.fromkeys(t.args[1] for t in calls if t.args[2:] and t.args[1].free <= goal.free),
        )
        _expand_squares(p)
        self.said = [fact.says for fact in p.known if fact.says.op == "holds"]
        stated = [goal, *(fact.says for fact in comparisons(p))]
        for body in map(averaged, dict.fromkeys(parts(*stated))):
            if body is not None:
                self._by_law(body)
        if not self.facts or any(q.data == INDEPENDENT for q in self.said):
            self._atoms(*map(gap, stated))

    def _learn(self, why: str, rule: str, *terms: Term) -> bool:
        with suppress(Rejected):
            found = self.p.know(self.p.step("chance", *terms, data=rule))
            equation = both(self.p, found)[1]
            if rule == "law_mean":  # without the provisos, which would hide its value
                whole, value = equation.says.args
                equation = self.p.step("restate", eq(whole, normal(value)), by=[equation])
            self.facts.append(self.p.line(why, equation))
            return True
        return False

    def _by_law(self, body: Term) -> bool:
        for q in self.said:
            if (law := chance.law_in(q)) and (f := _function_of(body, law[0])) is not None:
                return self._learn(f"a mean of {law[1]}", "law_mean", q, f)
        return False

    def _atoms(self, *terms: Term) -> None:
        for atom in (atom for t in terms for atom in ratio(t).atoms()):
            if (body := averaged(atom)) is not None:
                self._reduce(body)
            elif atom.sort == "real":
                self._atoms(*(arg for arg in atom.args if arg.sort == "real" and arg.op != "var"))

    def _reduce(self, body: Term) -> None:
        if body in self._seen or not is_random(body):
            return None
        self._seen.add(body)
        if self._by_law(body):
            return None
        for q in (q for q in self.said if q.data == ONE_LAW):
            first, second = sorted(map(chance.body_of, q.args[:2]), key=lambda t: t.key)
            for a, b in ((first, second), (second, first)):
                if a is not b and (f := _function_of(body, a)) is not None:
                    if self._learn("the laws are equal", "same_law", q, f, a, b):
                        return self._reduce(f(b))
                    if self._learn("the laws are equal", "same_law", q, f, b, a):
                        return None
        for q in (q for q in self.said[::-1] if q.data == INDEPENDENT):
            source = chance.body_of(q.args[0])
            for new, old in _factors(body, source):
                self._reduce(new)
                self._reduce(old)
                if self._learn("independence", "factorise", source, q.args[1], new, old):
                    return None
        return None


def _expand_squares(p: Proof) -> None:
    """Where the mean of ‖u + c‖² is finite and c is not random, so is that of ‖u‖²."""
    for fact in [fact for fact in p.known if fact.says.data == has.FINITE]:
        if (body := averaged(fact.says.args[0])) is None:
            continue
        for v in {t.args[0] for t in meant(body) if t.op == "dot"}:
            if (
                v.op == "add"
                and is_random(u := v.args[0])
                and not is_random(c := total(v.args[1:]))
            ):
                with suppress(Rejected), p.scope():
                    whole = p.step(
                        "termwise", unnamed(mean(body - 2 * dot(u, c) - dot(c, c))), by=[fact]
                    )
                    p.fix({outcome: Omega})
                    equal = p.step("combine", eq(dot(u, u), averaged(whole.says.args[0])))
                    with p.knowing(whole):
                        fact = p.step("dominated", by=[p.for_all(outcome, equal)], data="E")
        p.know(fact)


def _factors(body: Term, source: Term) -> Iterator[tuple[Term, Term]]:
    """The body as a function of the source, times the rest."""
    if body.op == "dot":
        pairs = [body.args, body.args[::-1]]
    else:
        (monomial, *others), whole = ratio(body).top, ratio(body)
        mine = frozenset(pair for pair in monomial if _function_of(pair[0], source) is not None)
        new = Ratio.of({mine: whole.top[monomial]})
        pairs = [] if others else [(new.term(), (whole / new).term())]
    for new_part, old in pairs:
        if _function_of(new_part, source) is not None and is_random(old):
            yield new_part, old


def _inner_products(p: Proof, goal: Term) -> list[Fact]:
    """Each known equation of vectors, times each mean or other vector that is about."""
    equations = [f for f in p.known if f.says.op == "eq" and f.says.args[0].sort == "vector"]
    said = [goal, *(fact.says for fact in equations)]
    about = [
        t for t in parts(*said) if t.sort == "vector" and unnamed(t).op in ("var", "apply", "E")
    ]
    found = []
    for fact, v in product(equations, dict.fromkeys(about)):
        (x,) = placeholders(__name__, "x", "vector")
        found += [p.step("congruence", lam(x, t), by=[fact]) for t in (dot(x, v), dot(v, x))]
    return found


def _square_of_sum(p: Proof, whole: Term, said: list[Term]) -> list[Fact]:
    """The mean square of the sum with each term centred, and what that is or is at most."""
    k, (i,) = p.new("k", "int"), placeholders(__name__, "j", "int")
    span, summand = whole.args[1], substitute(whole.args[2], {whole.args[0]: k})
    moving = [atom for atom in ratio(summand).atoms() if is_random(atom) and atom.op != "given"]
    core, weight = summand, ONE
    if len(moving) == 1 and moving[0].op == "apply":
        inside = {m: c for m, c in ratio(summand).top.items() if (moving[0], 1) in m}
        scale = Ratio.of(inside, ratio(summand).bottom) / Ratio.atom(moving[0])
        core, weight = (moving[0], scale.term()) if inside else (core, weight)
    with p.scope():
        p.fix({k: span, outcome: Omega})
        learn_at(p, k)
        source, past = past_at(p, core)
        if source is not ZERO:
            alike_means(p, source, said)
            for fact in Means(p, mean(core) >= 0).facts if core.sort == "real" else ():
                p.know(fact)
        centre = with_mean(source, past)
        links = [f for f in p.known if f.says.op == "eq" and same(f.says.args[0], centre(core))]
        links.append(p.step("combine", eq(centre(core), centre(core))))
        link = min(links, key=lambda fact: Omega in fact.says.args[1].free)
        gap_from_mean = core - link.says.args[1]
        term = gap_from_mean if weight is ONE else weight * gap_from_mean
        square = _times(term, term)
        each = _mean_square(p, k, square, source, past)

        def partial(last: Term) -> Term:
            return Sum(i, span.args[0], last, substitute(term, {k: i}))

        def squares(last: Term) -> Term:
            return Sum(i, span.args[0], last, substitute(mean(square), {k: i}))

        def statement(last: Term) -> Term:
            return eq(mean(_times(partial(last), partial(last))), squares(last))

        def step(supposed: Fact) -> Fact:
            before, after = partial(k - 1), partial(k + 1 - 1)
            grown = p.convert(p.step("peel", partial(k), data="last"), eq(after, before + term))
            stake, base = 2 * weight * before, _times(before, before) + square
            steps = [
                p.inside(lambda t: _times(t, t), grown),
                p.inside(lambda t: _times(stake, t), link),
            ]
            p.hide(*steps)
            relation = eq(_times(after, after), base + _times(stake, core - centre(core)))
            p.know(p.for_all(outcome, p.step("combine", relation, 1, 1, by=steps)))
            p.know(p.for_all(outcome, p.convert(p.square(after), _times(after, after) >= 0)))
            terms = eq(_times(after, after), base), source, past, stake, core
            bets = p.know(p.step("chance", *terms, data="fair_bets"))
            steps = [p.line("the cross term has mean 0", both(p, bets)[1]), supposed]
            steps.append(p.step("peel", squares(k), data="last"))
            return p.step("combine", statement(k + 1 - 1), 1, 1, -1, by=steps)

        conclude = by_induction(p, k, statement, step)
        summed = [p.sum(k, fact) for fact in each]
    return [conclude(), *summed]


def _mean_square(p: Proof, k: Term, square: Term, source: Term, past: Term) -> list[Fact]:
    """What the hypotheses at the index k say of the mean of one term's square."""
    if source is ZERO:
        for fact in comparisons(p):
            if given := chance.conditional_mean_in(fact.says.args[0]):
                with suppress(Rejected):
                    p.know(_averaged(p, fact, *given))
    else:
        Means(p, mean(square) >= 0)
    facts = [f for f in comparisons(p) if not is_random(f.says)] + _inner_products(p, square >= 0)
    value, link = value_of(p, mean(square), facts)
    if k not in value.free or not any(t.op == "E" for t in subterms(value)):
        return [link]
    bound = Elimination(p, mean(square), facts, lambda atom: atom.op == "E" and k in atom.free)
    return [] if bound.left_over else [bound.fact()]


def _averaged(p: Proof, fact: Fact, body: Term, past: Term) -> Fact:
    """From a bound on the conditional mean of a square, the same bound on its mean. A variance is
    taken about the value that a hypothesis gives its centre."""
    given, bound = fact.says.args
    steps, plain = [fact], body
    for link in (f for f in p.known if f.says.op == "eq" and f.says.args[0] in subterms(body)):
        if chance.conditional_mean_in(link.says.args[0]):
            steps.append(p.inside(lambda t: replace(body, {link.says.args[0]: t}), link))  # noqa: B023
            plain = steps[-1].says.args[1]
            break
    surely = node(fact.says.op, plain, bound + ONE * (body - given))
    p.know(p.for_all(outcome, p.step("combine", surely, *[1, -1][: len(steps)], by=steps)))
    terms = node(fact.says.op, plain, bound), ZERO, past, ONE, body
    found = p.know(p.step("chance", *terms, data="fair_bets"))
    return p.line("take the mean of the conditional mean", both(p, found)[1])


def _by_squares(p: Proof, whole: Term, event: Term, upper: bool) -> list[Fact]:
    """A bound on a chance by the mean of a square: of |Y| >= s by (Y/s)^2, and of Y >= 0 by the
    best (1 + c Y)^2. If it is not to be an `upper` bound, the opposite event is taken."""
    if event.op not in ("le", "lt"):
        return []
    low, high = (event if upper else negation(event)).args
    bad, facts = indicator(event) if upper else 1 - indicator(event), list[Fact]()
    if unnamed(high).op in ("abs", "sqrt") and not is_random(low):
        square = high**2 / low**2 if unnamed(high).op == "sqrt" else (high.args[0] / low) ** 2
    else:
        y = high - low
        for part in (part for part in parts(y) if averaged(part) is not None):
            with suppress(Rejected):
                facts.append(_in_atoms(p, p.prove(part >= 0)))
        with p.scope():
            p.fix({outcome: Omega})
            spread = p.mean(outcome, p.square(y - mean(y)))
        facts.append(_in_atoms(p, spread))
        known = [_in_atoms(p, f) for f in comparisons(p) if Omega in f.says.free]
        size, c = normal(mean(y**2)), -normal(mean(y)) / normal(mean(y**2))
        facts += [p.know(shown(p, need, *facts, *known)) for need in (size > 0, c >= 0)]
        square = (1 + c * y) ** 2
    with p.scope():
        p.fix({outcome: Omega})
        surely = p.line("closed-form inequality", shown(p, bad <= square, *facts[-2:]))
        bound = p.mean(outcome, surely)
    return [
        *facts,
        p.step("combine", (whole if upper else 1 - whole) <= mean(square), 1, by=[bound]),
    ]


def _expanded(t: Term) -> Term:
    means = [
        part for part in parts(t) if part.sort == "real" and unnamed(part).op in ("E", "sum", "dot")
    ]
    return replace(t, {part: normal(part) for part in means})


def _in_atoms(p: Proof, fact: Fact) -> Fact:
    """With each mean multiplied out, so that the closed-form prover sees what they share."""
    return p.step("restate", _expanded(fact.says), by=[fact])


class Moments(Prover):
    most_work = MOST_WORK

    def takes(self, claim: Claim) -> bool:
        goals = claim_goals(claim).values()
        return all(g.op in ("le", "lt") and g.args[0].sort in ("int", "real") for g in goals)

    def goals(self, claim: Claim, p: Proof) -> Goals:
        p.use_closed_forms = True
        for name, goal in claim_goals(claim).items():
            with p.scope():
                yield name, finished(p, goal, _proved(p, goal, claim.assumptions))


def _proved(p: Proof, goal: Term, given: list[Term]) -> Fact:
    with suppress(Rejected):
        return p.line("means are linear", p.step("combine", goal))
    facts = Means(p, goal).facts + _tangents(p, goal)
    means = {t: body for t in parts(goal) if (body := averaged(t)) is not None}
    sums = [t for t in meant(*means.values()) if t.op == "sum" and is_random(t)]
    if sums and sums[0].free <= {outcome, *goal.free}:
        facts += _square_of_sum(p, sums[0], [goal, *given])
    for t, body in means.items():
        if body.args[1:] == (ONE, ZERO) and not any(same(f.says.args[0], t) for f in facts):
            with suppress(Rejected):
                facts += (found := _by_squares(p, t, body.args[0], t in parts(goal.args[0])))
                facts += Means(p, found[-1].says).facts if found else []
        elif (root := unnamed(body)).op in ("abs", "sqrt") and t in parts(goal.args[0]) and facts:
            with suppress(Rejected), p.knowing(*facts), p.scope():
                square = root.args[0] ** 2 if root.op == "abs" else root.args[0]
                facts.append(p.line("Jensen's inequality", by_totals(p, t <= sqrt(mean(square)))))
    facts = [f for f in facts if f.says.args[0].sort != "vector"] + _inner_products(p, goal)
    if not facts:
        raise Unsuited("no mean is worked out by independence or a named law in", goal)
    facts = list(dict.fromkeys(facts + [f for f in comparisons(p) if Omega in f.says.free]))
    with suppress(Rejected):
        return p.show(goal, *facts)
    with suppress(Rejected):
        steps = [_in_atoms(p, fact) for fact in facts]
        return p.line("closed-form inequality", shown(p, _expanded(goal), *steps))
    with p.knowing(*facts):
        return by_totals(p, goal)


def _tangents(p: Proof, goal: Term) -> list[Fact]:
    """A convex function lies above a line that touches it at the mean of its argument."""
    found = []
    for f, low, space in has.curves_at_least.among([fact.says for fact in p.known]):
        calls = (t for t in meant(goal) if t.op == "apply" and t.args[0] is f and space is Reals)
        for x in dict.fromkeys(t.args[1] for t in calls if is_random(t)):
            values = {trusted.f: f, trusted.mu: low, trusted.first: p.new("slope", "fun real")}
            line = p.choose(trusted.supporting_line, values)
            with p.scope():
                p.fix({outcome: Omega})
                taken = p.mean(outcome, p.line("a supporting line", p.at(line, mean(x), x)))
            a, b = map(normal, taken.says.args)
            found.append(p.without_choices(p.step("restate", a <= b, by=[taken])))
    return found
