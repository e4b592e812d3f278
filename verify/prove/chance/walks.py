"""A random sum as a walk, and the proof that its tilted exponential has mean at most 1."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from verify.kernel.algebra import ratio
from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio
from verify.prove.chance.envelopes import Envelope, Envelopes
from verify.prove.chance.steps import Elimination, both, comparisons, learn_at
from verify.prove.context import Stuck, Unsuited
from verify.prove.numbers import coefficient, in_general, unseen
from verify.prove.proof import Proof
from verify.terms import chance
from verify.terms.build import ONE, ZERO, Sum, all_of, eq, exp, lam, placeholders, total, unnamed
from verify.terms.chance import Omega, is_random, mean, outcome
from verify.terms.forms import meant
from verify.terms.properties import INDEPENDENT, ONE_LAW, finite
from verify.terms.term import Term, replace, substitute, subterms

_S, _T, _z, _g, _G, _level, _x = placeholders(__name__, "S T z g G level x")


def _is_new(t: Term) -> bool:
    """Whether `t` is random other than through conditional means."""
    return is_random(t) and t.op != "given" and (not t.args or any(map(_is_new, t.args)))


def past_at(p: Proof, summand: Term) -> tuple[Term, Term]:
    """What a hypothesis says the summand's source is independent of, after that source. Failing
    that, 0 and what a hypothesis conditions on. The hypotheses must be known at the index."""
    for said in (fact.says for fact in p.known):
        if said.data == INDEPENDENT and chance.body_of(said.args[0]) in subterms(summand):
            return chance.body_of(said.args[0]), said.args[1]
    for t in meant(*(fact.says for fact in p.known[::-1])):
        if t.op == "given" and t.args[2].free & summand.free & p.domains.keys():
            return ZERO, t.args[2]
    raise Stuck("no hypothesis gives independence or a conditional mean for", chance.shown(summand))


def with_mean(source: Term, past: Term) -> Callable[[Term], Term]:
    """How a step is centred, given the results of `past_at`."""
    return mean if is_random(source) else lambda t: chance.mean_given(t, past)


def _finitely(p: Proof, fact: Fact) -> Fact:
    """The fact about a mean, after the fact that this mean is finite."""
    return p.step("conjoin", by=[p.prove(finite(unnamed(fact.says.args[0]))), fact])


def by_induction(
    p: Proof, k: Term, statement: Callable[[Term], Term], step: Callable[[Fact], Fact]
) -> Callable[[], Fact]:
    """A statement about the mean of the terms up to some index, by induction on k, which is fixed
    in their range. `step` goes from k - 1 to k + 1 - 1, and may take the first mean to be finite.
    Call the result once k is no longer fixed. The last mean is then known to be finite too."""
    (first, last), before = p.domains[k].args, statement(k - 1)
    with p.suppose(all_of(finite(unnamed(before.args[0])), before)) as supposed:
        following = _finitely(p, step(both(p, supposed)[1]))
    always = p.for_all(k, p.step("discharge", supposed.says, by=[following]))

    def conclude() -> Fact:
        base = _finitely(p, p.step("combine", substitute(before, {k: first})))
        end = p.know(p.at(p.step("induction", by=[base, always]), last + 1))
        fact = p.convert(both(p, end)[1], statement(last))
        return p.line("by induction on the number of terms", fact)

    return conclude


def alike_means(p: Proof, source: Term, said: list[Term]) -> None:
    """Know that each mean in `said` about another term of an iid sequence is that of `source`."""
    for t in (t for t in meant(*said) if t.op == "E" and t.args[0] is outcome):
        calls = {u for u in meant(t.args[2]) if u.op == "apply" and u.args[-1] is outcome}
        other = calls.pop() if len(calls) == 1 else source
        if other is not source and other.args[0] is source.args[0] and not other.args[1].free:
            with suppress(Rejected), unseen(p):
                learn_at(p, other.args[1])
                (hole,) = placeholders(__name__, "x", other.sort)
                _transferred(p, lam(hole, replace(t.args[2], {other: hole})), other, source)


def _transferred(p: Proof, f: Term, start: Term, end: Term) -> None:
    """By way of the term to whose law the hypotheses tie all the others."""
    laws = [f.says for f in p.known if f.says.op == "holds" and f.says.data == ONE_LAW]
    pairs = {tuple(map(chance.body_of, q.args[:2])): q for q in laws}
    pairs |= {pair[::-1]: q for pair, q in pairs.items()}
    routes = [[start, end], *([start, b, end] for a, b in pairs if a is start)]
    for route in routes:
        if all(hop in pairs for hop in zip(route, route[1:])):
            for hop in zip(route, route[1:]):
                p.know(p.step("chance", pairs[hop], f, *hop, data="same_law"))
            return


@dataclass(frozen=True)
class Tilt:
    """exp(power - exponent) has mean at most 1 at each step, by the envelope of this number."""

    number: int
    words: str
    whole: Term  # the sum of power - exponent
    needs: tuple[Term, ...]


class Walk:
    """The random part of a term: one named variable, or a sum of weight(k) * core(k)."""

    def __init__(self, p: Proof, t: Term, said: list[Term]) -> None:
        self.p, self.said, whole = p, said, ratio(t)
        atoms = [atom for atom in whole.atoms() if _is_new(atom)]
        slopes = [coefficient(whole, atom) for atom in atoms]
        spans = {atom.args[1] if atom.op == "sum" else None for atom in atoms}
        if len(spans) != 1 or not all(c and not is_random(c.term()) for c in slopes):
            raise Unsuited("Chernoff's method needs one variable or one sum in", chance.shown(t))
        self.span, self.k = spans.pop(), p.new("k", "int")
        bodies = [
            a if self.span is None else substitute(a.args[2], {a.args[0]: self.k}) for a in atoms
        ]
        summand = Ratio.sum(c * ratio(body) for c, body in zip(slopes, bodies) if c)
        moving = [atom for atom in summand.atoms() if _is_new(atom)]
        cores = [*moving, *(atom**2 for atom in moving)]
        self.core, self.weight = summand.term(), ONE
        for core in cores:
            if not is_random(weight := p.factored(summand / ratio(core))):
                self.core, self.weight = core, weight

    @contextmanager
    def _at_step(self) -> Iterator[tuple[Term, Term]]:
        """With the index and the outcome fixed. It gives the step's source and past."""
        p = self.p
        with p.scope():
            p.fix({} if self.span is None else {self.k: self.span})
            p.fix({outcome: Omega})
            learn_at(p, self.k)
            source, past = (self.core, ZERO) if self.span is None else past_at(p, self.core)
            if source is not ZERO and self.span is not None:
                alike_means(p, source, self.said)
            yield source, past

    def _envelopes(
        self, rate: Term, source: Term, past: Term
    ) -> Iterator[tuple[Envelope, Elimination]]:
        """Each with a bound on its exponent, from what the hypotheses say of the step's means."""
        p = self.p
        centre = with_mean(source, past)

        def is_mean(atom: Term) -> bool:
            return atom.op in ("E", "given") and self.k in atom.free

        for envelope in Envelopes(p, self.core, p.simplest(rate * self.weight), centre):
            known = comparisons(p)
            with p.knowing(*(p.step("assume", need) for need in envelope.needs)):
                exponent = Elimination(p, envelope.exponent, known, is_mean)
            yield envelope, exponent

    def _sum(self, envelope: Envelope, exponent: Term, last: Term | None = None) -> Term:
        step = envelope.power - exponent
        if self.span is None:
            return step
        (i,) = placeholders(__name__, "j", "int")
        end = self.span.args[1] if last is None else last
        return Sum(i, self.span.args[0], end, substitute(step, {self.k: i}))

    def tilts(self, rate: Term) -> list[Tilt]:
        with self._at_step() as step:
            return [
                Tilt(number, e.words, self._sum(e, exponent.bound), e.needs)
                for number, (e, exponent) in enumerate(self._envelopes(rate, *step))
                if not any(self.k in need.free for need in e.needs)
            ]

    def mean_at_most_one(self, rate: Term, tilt: Tilt) -> Fact:
        """That exp(tilt.whole) is integrable, and its mean is at most 1."""
        p, k = self.p, self.k
        with self._at_step() as (source, past):
            envelope, exponent = list(self._envelopes(rate, source, past))[tilt.number]
            if self.span is None:
                above = p.for_all(outcome, p.line(envelope.words, envelope.above()))
                in_mean = p.line("put in the means", envelope.in_mean())
                steps = [p.line("take the mean", p.step("monotone", by=[above], data="E")), in_mean]
                steps.append(
                    p.axiom("exp_monotone", exponent.fact(), x=exponent.start, y=exponent.bound)
                )
                scales = [exp(-exponent.bound)] * 3
                return _finitely(
                    p, p.step("combine", mean(exp(tilt.whole)) <= 1, *scales, by=steps)
                )
            above = p.line(envelope.words, envelope.above())
            p.hide(*[above] * (envelope.level is ZERO))  # it only says that a term is itself
            facts = above, p.line("put in the means", envelope.in_mean()), exponent.fact()

            def partial(last: Term) -> Term:
                return self._sum(envelope, exponent.bound, last)

            def step(supposed: Fact) -> Fact:
                before, after = partial(k - 1), partial(k + 1 - 1)
                wanted = eq(after, before + envelope.power - exponent.bound)
                grown = p.convert(p.step("peel", partial(k), data="last"), wanted)
                centres = [with_mean(source, past)(gain) for _, gain in envelope.bets]
                p.know(p.for_all(outcome, self._step(envelope, centres, *facts, grown)))
                scale = exp(before - exponent.bound)
                pairs = [t for c, gain in envelope.bets for t in (scale * c, gain)]
                terms = exp(after) <= exp(before), source, past, *pairs
                bets = p.know(p.step("chance", *terms, data="fair_bets"))
                why = (
                    "the next term is independent" if is_random(source) else "condition on the past"
                )
                steps = [p.line(why, both(p, bets)[1]), supposed]
                return p.step("combine", mean(exp(after)) <= 1, 1, 1, by=steps)

            conclude = by_induction(p, k, lambda last: mean(exp(partial(last))) <= 1, step)
        return _finitely(p, conclude())

    def _step(self, envelope: Envelope, centres: list[Term], *facts: Fact) -> Fact:
        """exp(T) is at most exp(S) and some fair bets, where T is S and one more step."""
        p, (after, grown) = self.p, facts[-1].says.args
        names = [placeholders(__name__, f"c{i} F{i} m{i}") for i in range(len(centres))]
        values = {_T: after, _S: grown.args[0].args[0], _z: envelope.power, _level: envelope.level}
        values |= {_g: facts[2].says.args[0], _G: facts[2].says.args[1]}
        for row, bet, centre in zip(names, envelope.bets, centres):
            values |= dict(zip(row, (*bet, centre)))
        given = [exp(_z) <= total([_level, *(c * f for c, f, _ in names)])]
        given += [total([_level, *(c * m for c, _, m in names)]) <= exp(_g)]
        given += [_g <= _G, eq(_T, _S + _z - _G)]
        scale = exp(_S - _G)
        goal = exp(_T) <= total([exp(_S), *(scale * c * (f - m) for c, f, m in names)])

        def proof(above: Fact, in_mean: Fact, raised: Fact, equal: Fact) -> Fact:
            steps = [above, in_mean, p.apply("exp", raised), p.inside(exp, equal)]
            return p.step("combine", goal, scale, scale, scale, 1, by=steps)

        met = [p.convert(fact, substitute(q, values)) for fact, q in zip(facts, given)]
        return in_general(p, goal, given, values, *met, by=proof)
