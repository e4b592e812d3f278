"""The prover that bounds exponential moments, and by them tails and the means of maxima."""

from collections.abc import Iterator
from contextlib import suppress

from verify.kernel.certificate import claim_goals
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.prove.chance.steps import (
    Elimination,
    atoms_beside,
    both,
    compared,
    comparisons,
    finished,
    learn_at,
    learn_signs,
    seems_true,
)
from verify.prove.chance.tails import MOST_ATTEMPTS, tail_bound
from verify.prove.chance.walks import Tilt, Walk
from verify.prove.context import Stuck
from verify.prove.numbers import MOST_WORK, easily, in_general, shown
from verify.prove.pointwise.prover import parts
from verify.prove.pointwise.totals import Total, Totals
from verify.prove.proof import Proof
from verify.prove.prover import Goals, Prover
from verify.terms.abstraction import is_closed_form
from verify.terms.build import (
    ONE,
    ZERO,
    Every,
    exp,
    forall,
    implies,
    lam,
    log,
    placeholders,
    sqrt,
    unnamed,
)
from verify.terms.chance import Omega, averaged, is_random, mean, outcome
from verify.terms.chance import shown as written
from verify.terms.claim import Claim
from verify.terms.term import Term, replace, substitute, subterms

_M, _C, _L, _rate = placeholders(__name__, "M C L λ")


def _target(goal: Term) -> tuple[Term, Term] | None:
    """The goal's first chance, or mean of an exponential or of a maximum, with what it averages."""
    for t in parts(goal):
        body = averaged(t)
        if body is not None and (
            unnamed(body).op in ("exp", "sup") or body.args[1:] == (ONE, ZERO)
        ):
            return t, unnamed(body)
    return None


class Chernoff(Prover):
    most_work = MOST_WORK

    def takes(self, claim: Claim) -> bool:
        return not claim.also and _target(claim.conclusion) is not None

    def explains(self, claim: Claim) -> bool:
        return any(t.op in ("exp", "log") for t in subterms(claim.conclusion))

    def goals(self, claim: Claim, p: Proof) -> Goals:
        goal, p.use_closed_forms = claim_goals(claim)["conclusion"], True
        if found := _target(goal):
            learn_signs(p, goal)
            method = {"if": tail_bound, "exp": _generating_function, "sup": _maximum}[found[1].op]
            said, fact = [goal, *claim.assumptions], None
            with suppress(Rejected), p.scope():
                fact = _with_named_threshold(p, goal, *found, said)
            fact = fact or method(p, goal, *found, said)
            yield "conclusion", finished(p, goal, fact)


def _with_named_threshold(
    p: Proof, goal: Term, whole: Term, body: Term, said: list[Term]
) -> Fact | None:
    """A threshold that is a sum with a root is given a name, which keeps the algebra small."""
    sides = body.args[0].args if body.op == "if" else ()
    long = [t for t in sides if t.op == "add" and is_closed_form(t)]
    if not long or not any(t.op == "sqrt" for t in subterms(long[0])):
        return None
    name = p.new("s")
    named, link = replace(goal, {long[0]: name}), p.let(name, long[0])
    p.know(shown(p, name >= 0))
    chance, happens = (replace(t, {long[0]: name}) for t in (whole, body))
    fact = tail_bound(p, named, chance, happens, said)
    moved = p.step("congruence", lam(name, gap(named)), by=[link])
    return p.without_choices(p.step("combine", goal, 1, -1, by=[fact, moved]))


def _exponents(
    p: Proof, walk: Walk, rate: Term, t: Term, kept: set[Term]
) -> Iterator[tuple[Tilt, Elimination]]:
    """Each way to bound the mean of exp(rate * t), with the logarithm of that bound."""
    known = [fact for fact in comparisons(p) if not is_random(fact.says)]
    for tilt in walk.tilts(rate):
        exponent = Elimination(p, rate * t - tilt.whole, known, lambda atom: atom not in kept)
        if not is_random(exponent.bound):
            yield tilt, exponent


def _generating_function(p: Proof, goal: Term, whole: Term, body: Term, said: list[Term]) -> Fact:
    (power,), problem = body.args, None
    walk, attempts = Walk(p, power, said), 0
    for tilt, exponent in list(_exponents(p, walk, ONE, power, atoms_beside(goal, whole))):
        bound = exp(p.simplest(exponent.bound))
        if attempts < MOST_ATTEMPTS and seems_true(p, replace(goal, {whole: bound})):
            attempts += 1
            try:
                with p.knowing(*(easily(p, need) for need in tilt.needs)):
                    unit = p.know(walk.mean_at_most_one(ONE, tilt))
                    with p.scope():
                        p.fix({outcome: Omega})
                        y = tilt.whole + exponent.bound
                        below = p.mean(
                            outcome, p.axiom("exp_monotone", exponent.fact(), x=power, y=y)
                        )
                        positive = p.mean(outcome, p.axiom("exp_sign", x=power))
                    p.hide(below, positive)
                    steps = [below, both(p, unit)[1]]
                    fact = p.line(
                        "rearrange", p.step("combine", whole <= bound, 1, bound, by=steps)
                    )
                return compared(p, goal, fact, p.know(p.convert(positive, whole > 0)))
            except Stuck as error:
                problem = problem or error
    raise problem or Stuck("no chord, parabola or named law gives this bound on", whole)


def _maximum(p: Proof, goal: Term, whole: Term, body: Term, said: list[Term]) -> Fact:
    """If each of N quantities has E[exp(λ Z)] <= exp(C λ²) for all λ > 0, then the mean of their
    maximum is at most 2 sqrt(C log N)."""
    j, rate, span = p.new("i", "int"), p.new("λ"), body.args[1]
    if span.op != "range":
        raise Stuck("the maximum is not over a range of indices in", whole)
    each, count = (
        substitute(body.args[2], {body.args[0]: j}),
        p.simplest(span.args[1] - span.args[0] + 1),
    )
    with p.suppose(rate > 0), p.scope():
        p.fix({j: span})
        learn_at(p, j)
        walk = Walk(p, each, said)
        for tilt, exponent in _exponents(p, walk, rate, each, atoms_beside(goal, whole)):
            spread = p.simplest(exponent.bound / rate**2)
            bound = 2 * sqrt(spread * log(count))
            if spread.free.isdisjoint([rate, j]) and seems_true(p, replace(goal, {whole: bound})):
                unit = p.for_all(j, walk.mean_at_most_one(rate, tilt))
                break
        else:
            raise Stuck(
                "no bound exp(C*λ^2) gives this claim, for the generating function of",
                written(each),
            )
        below = p.for_all(j, exponent.fact())
    with p.suppose(rate > 0):
        fact = _soft_maximum(p, body, rate, count, unit, below)
        fact = p.line(
            "take the mean", p.convert(fact, rate * whole <= log(count) + spread * rate**2)
        )
    always = p.step(
        "generalise", rate, Every("real"), by=[p.step("discharge", rate > 0, by=[fact])]
    )
    return compared(p, goal, p.line("choose λ", _best_rate(p, always, whole, spread, log(count))))


def _soft_maximum(
    p: Proof, supremum: Term, rate: Term, count: Term, unit: Fact, below: Fact
) -> Fact:
    """As y <= exp(y) - 1, each λ Z is at most G + log N - 1 + the average of the exp(λ Z - G)."""
    j, span, bounded = below.says.args
    exponent = bounded.args[1]
    tilted = averaged(unit.says.args[2].args[1].args[0])
    assert tilted is not None
    with p.scope():
        p.fix({j: span})
        finite, small = both(p, p.at(unit, j))
        finite, summed = p.for_all(j, finite), p.sum(j, small)
    with p.knowing(finite):
        p.fix({outcome: Omega})
        totals = Totals(p, "sum", j, span)
        top = (exponent + log(count) - 1 + totals.whole(tilted) / count) / rate
        one = totals.one_term(Total(totals.whole(tilted), tilted))
        with totals.at_point():
            tangent = p.line(
                "1 + y <= exp(y)", p.axiom("exp_tangent", x=tilted.args[0] - log(count))
            )
            value = substitute(supremum.args[2], {supremum.args[0]: j})
            steps, scales = [p.at(below, j), tangent, one], [1 / rate, 1 / rate, 1 / (rate * count)]
            largest = p.sup(j, p.step("combine", value <= top, *scales, by=steps))
        taken = p.mean(outcome, largest)
    p.hide(taken)
    goal = rate * mean(supremum) <= log(count) + exponent
    return p.step("combine", goal, rate, 1 / count, by=[taken, summed])


def _best_rate(p: Proof, always: Fact, whole: Term, spread: Term, size: Term) -> Fact:
    """From λ M <= L + C λ² for all λ > 0. Unless C is 0, the best is M/(2C)."""
    each = forall(_rate, Every("real"), implies(_rate > 0, _rate * _M <= _L + _C * _rate**2))
    goal = 2 * sqrt(_C * _L) >= _M

    def proof(*given: Fact) -> Fact:
        def case(test: Term, value: Term) -> Fact:
            with p.suppose(test):
                return shown(p, goal, p.at(given[2], value))

        with p.suppose(_M > 0):
            usual = p.either(_C > 0, case(_C > 0, _M / (2 * _C)), case(_C <= 0, (_L + 1) / _M))
        with p.suppose(_M <= 0):
            return p.either(_M > 0, usual, shown(p, goal))

    values = {_M: whole, _C: spread, _L: size}
    return in_general(p, goal, [_C >= 0, _L >= 0, each], values, always, by=proof)
