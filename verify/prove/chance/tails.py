"""Chernoff's method for the chance that a random sum or a named variable is large."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, product

from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio
from verify.prove.chance.steps import (
    Elimination,
    atoms_beside,
    both,
    compared,
    comparisons,
    seems_true,
)
from verify.prove.chance.walks import Tilt, Walk
from verify.prove.context import Stuck, Unsuited
from verify.prove.numbers import coefficient, easily, in_general, shown, unseen
from verify.prove.pointwise.combinations import slope
from verify.prove.pointwise.prover import parts
from verify.prove.proof import Proof
from verify.prove.sampling import Variables, solved_for
from verify.terms.build import ZERO, Every, exp, log, minimum, node, total
from verify.terms.chance import Omega, is_random, mean, outcome
from verify.terms.defined import negation
from verify.terms.term import Term, replace, substitute

MOST_CASES, MOST_CHOICES, MOST_ATTEMPTS = 4, 100, 2
Case = list[Term]  # relations that hold together


def _cases(event: Term, true: bool) -> list[Case]:
    """Where the event is `true`, or else where it is false, one of these cases holds."""
    if event.op in ("and", "or"):
        arms = [_cases(part, true) for part in event.args]
        if (event.op == "or") == true:
            return [case for arm in arms for case in arm]
        return [[q for case in cases for q in case] for cases in product(*arms)]
    if event.op not in ("le", "lt"):
        raise Unsuited("Chernoff's method needs an inequality, not", event)
    q = event if true else negation(event)
    bars = next((t for t in parts(q) if t.op == "abs" and is_random(t)), None)
    if bars is None:
        return [[q]]
    signed = [replace(q, {bars: value}) for value in (bars.args[0], -bars.args[0])]
    return [case for one in signed for case in _cases(one, True)]


def _rates(exponent: Term, rate: Term, p: Proof) -> Iterator[Term]:
    """Where the exponent is least as a function of the rate, where its parabola at 0 is, and
    for a rational exponent that rate as it is damped by the third derivative."""
    names = Variables()
    with suppress(Rejected, ArithmeticError):
        first = slope(names.plain(normal(exponent)), rate)
        for root in _roots(Ratio.of(ratio(first).top), rate, p):
            yield names.restored(root)
        second = normal(slope(first, rate))
        a, b, c = (substitute(t, {rate: ZERO}) for t in (first, second, slope(second, rate)))
        yield names.restored(p.simplest(-a / b))
        if all(atom is rate or rate not in atom.free for atom in ratio(first).atoms()):
            yield names.restored(p.simplest(-a / (b - a * c / (3 * b))))


def _roots(r: Ratio, rate: Term, p: Proof) -> Iterator[Term]:
    """Of a polynomial with just two powers of the rate, or of one exponential of it."""
    moving = [atom for atom in r.atoms() if rate in atom.free]
    powers = sorted({dict(m).get(atom, 0) for m in r.top for atom in moving})
    if len(moving) == 1 and len(powers) == 2:
        (atom,), step = moving, powers[1] - powers[0]
        low, high = (
            Ratio.of({m: c for m, c in r.top.items() if dict(m).get(atom, 0) == e}) for e in powers
        )
        value = p.factored((low * Ratio.atom(atom, step) / high).scaled(-1))
        if atom is rate and step == 1:
            yield value
        elif atom.op == "exp":
            yield log(value) / p.simplest(step * atom.args[0] / rate)


@dataclass(frozen=True)
class Choice:
    """For one case: the chance of it is at most exp(exponent), at this value of the rate."""

    tilt: Tilt
    rate: Term  # a variable, unless only one value makes the exponent certain
    exponent: Term
    value: Term
    bound: Term


class Tail:
    """The chance of one case. Its first relation about a walk is the one that is tilted."""

    def __init__(self, p: Proof, case: Case, said: list[Term], kept: set[Term]) -> None:
        self.p, self.case, self.kept = p, case, kept
        self.rate = p.new("λ")
        problem = Stuck("there is no random sum in", *case)
        for q in case:
            try:
                self.walk = Walk(p, gap(q), said)
                return
            except Stuck as error:
                problem = error
        raise problem

    def eliminated(self, tilt: Tilt, supposed: Sequence[Fact]) -> Elimination:
        """A bound on -tilt.whole in this case, in terms of what the claim's own bound holds."""
        known = [f for f in comparisons(self.p) if not is_random(f.says)]
        with self.p.knowing(*(self.p.step("assume", need) for need in tilt.needs)):
            return Elimination(
                self.p, -tilt.whole, [*supposed, *known], lambda a: a not in self.kept
            )

    def _exponents(self, rate: Term) -> list[tuple[Tilt, Term]]:
        with self.p.suppose(rate > 0):
            supposed = [self.p.step("assume", q) for q in self.case]
            return [(t, self.eliminated(t, supposed).bound) for t in self.walk.tilts(rate)]

    def choices(self) -> Iterator[Choice]:
        p, rate = self.p, self.rate
        for tilt, exponent in self._exponents(rate):
            if is_random(exponent):
                yield from self._cancelling(tilt, exponent)
                continue
            values = list(dict.fromkeys(_rates(exponent, rate, p)))
            caps = (
                end
                for need in tilt.needs
                if need.op == "le"
                for side, end in solved_for(p, need, rate)
                if side > 0
            )
            for value in [*values, *(minimum(v, cap) for cap in caps for v in values[:1])]:
                with suppress(ArithmeticError):
                    best = p.simplest(substitute(exponent, {rate: value}))
                    yield Choice(tilt, rate, exponent, value, exp(best))

    def _cancelling(self, tilt: Tilt, exponent: Term) -> Iterator[Choice]:
        """The rate at which a sum of conditional moments in the event leaves the exponent."""
        whole = ratio(exponent)
        slopes = (coefficient(whole, atom) for atom in whole.atoms() if is_random(atom))
        if (c := next(slopes)) is not None:
            for value in _roots(Ratio.of(c.top), self.rate, self.p):
                for fixed, certain in self._exponents(value):
                    if fixed.number == tilt.number and not is_random(certain):
                        yield Choice(fixed, value, certain, value, exp(certain))

    def needs(self, choice: Choice) -> dict[Term, Fact]:
        """The conditions on the rate, each with the proof that its value meets it."""

        def met(need: Term) -> tuple[Term, Fact]:
            return need, easily(self.p, substitute(need, {self.rate: choice.value}))

        try:
            sign = met(choice.rate > 0)
        except Rejected:
            sign = met(choice.rate >= 0)
        return dict([sign, *map(met, choice.tilt.needs)])


def tail_bound(p: Proof, goal: Term, chance: Term, happens: Term, said: list[Term]) -> Fact:
    x = p.new("P")
    linear = coefficient(ratio(gap(replace(goal, {chance: x}))), x)
    upper = linear is None or seems_true(p, linear.term() <= 0)
    cases = _cases(happens.args[0], upper)
    if len(cases) > MOST_CASES:
        raise Stuck("there are too many cases in", chance)
    kept = atoms_beside(goal, chance)
    tails = [Tail(p, case, said, kept) for case in cases]
    options = [list(tail.choices()) for tail in tails]
    if not all(options):
        raise Stuck("the hypotheses bound no generating function of the sum in", chance)
    problem, attempts = None, 0
    for choices in islice(dict.fromkeys(chain(zip(*options), product(*options))), MOST_CHOICES):
        bound = total(choice.bound for choice in choices)
        wanted = replace(goal, {chance: bound if upper else 1 - bound})
        if attempts < MOST_ATTEMPTS and seems_true(p, wanted.args[0] <= wanted.args[1]):
            try:
                needs = [tail.needs(choice) for tail, choice in zip(tails, choices)]
                attempts += 1
                fact = _union(p, happens if upper else 1 - happens, tails, choices, needs)
                left = chance if upper else 1 - chance
                return compared(
                    p, goal, p.line("choose λ", p.convert(fact, node(fact.says.op, left, bound)))
                )
            except Rejected as error:
                problem = problem or error
    best = total(choices[0].bound for choices in options)
    raise problem or Stuck("Chernoff's method gives only the bound", best)


def _union(
    p: Proof,
    bad: Term,
    tails: list[Tail],
    choices: Sequence[Choice],
    needs: list[dict[Term, Fact]],
) -> Fact:
    """The mean of `bad`, which is 0 outside the cases and 1 at most, for the chosen rates."""
    with p.scope():
        for need in (need for each in needs for need in each):
            p.know(p.step("assume", need))
        means = [p.know(t.walk.mean_at_most_one(c.rate, c.tilt)) for t, c in zip(tails, choices)]
        with p.scope():
            p.fix({outcome: Omega})
            surely = p.line("Markov's bound", _covered(p, bad, tails, choices))
            always = p.for_all(outcome, surely)
        averaged = p.step("monotone", by=[always], data="E")
        scales = [exp(choice.exponent) for choice in choices]
        goal = node(averaged.says.op, mean(bad), total(scales))
        steps = [averaged, *(both(p, fact)[1] for fact in means)]
        fact = p.line("take the mean", p.step("combine", goal, 1, *scales, by=steps))
    for tail, choice, each in zip(tails, choices, needs):
        for need in reversed(each):
            fact = p.step("discharge", need, by=[fact])
        with p.knowing(*each.values()):
            fact = p.at(p.step("generalise", tail.rate, Every("real"), by=[fact]), choice.value)
    return fact


def _covered(p: Proof, bad: Term, tails: list[Tail], choices: Sequence[Choice]) -> Fact:
    """At an outcome, `bad` is at most the sum of the exp(exponent + whole), since each of these
    exponents is nonnegative in its own case."""
    powers = [choice.exponent + choice.tilt.whole for choice in choices]
    names = [(p.new(f"a{k}"), p.new(f"b{k}")) for k in range(len(powers))]
    values = {
        x: t for pair, c in zip(names, choices) for x, t in zip(pair, (c.exponent, c.tilt.whole))
    }
    bounds = [
        t.eliminated(c.tilt, [p.step("assume", q) for q in t.case]) for t, c in zip(tails, choices)
    ]
    try:
        reached = [bound.fact(strict=True) for bound in bounds if bound.is_strict]
    except Rejected:
        reached = []
    op = "lt" if len(reached) == len(bounds) else "le"
    reached = reached if op == "lt" else [bound.fact() for bound in bounds]
    cover, one = total(exp(a) * exp(b) for a, b in names), p.new("one")

    def below(size: int, *given: Fact, sign: Sequence[Term] = ()) -> Fact:
        small = shown(p, bad <= size, *given) if not size else shown(p, bad <= 1)
        goal, conditions = node(op, one, cover), [one <= size, *sign]
        return in_general(p, goal, conditions, values | {one: bad}, small, *given)

    def split(k: int, i: int, failed: list[Fact]) -> Fact:
        """The cases before the k-th have `failed`, and its relations before the i-th hold."""
        if k == len(tails):
            return below(0, *failed)
        if i == len(tails[k].case):
            sign = p.convert(reached[k], node(op, 0, powers[k]))
            return below(1, sign, sign=[node(op, 0, total(names[k]))])
        test = tails[k].case[i]
        no = p.step("assume", negation(test))
        return p.either(test, split(k, i + 1, failed), split(k + 1, 0, [*failed, no]))

    with unseen(p):
        return split(0, 0, [])
