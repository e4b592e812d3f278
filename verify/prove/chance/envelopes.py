"""Bounds on exp(r X) whose means are known: a chord, a parabola, or the generating function.

An envelope says that exp(power) <= level + the sum of c*F over its bets, and that this is at most
exp(exponent) once each F is replaced by its mean. Every such bound is proved where it is used.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.prove.chance.steps import comparisons, seems_true, tidy, value_of
from verify.prove.numbers import easily, in_general, shown
from verify.prove.proof import Proof
from verify.prove.sampling import Variables
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, ZERO, exp, lam, log, placeholders, total, unnamed, where
from verify.terms.chance import is_random, law_in
from verify.terms.defined import negation
from verify.terms.properties import FINITE
from verify.terms.solving import bounds
from verify.terms.sorts import RELATIONS
from verify.terms.term import Term, replace, substitute, subterms

_r, _x, _low, _high, _m, _t, _h, _u, _v = placeholders(__name__, "r x a b m t h u v")
# Each c for which exp(t) <= 1 + t + c t^2 is tried where t <= u, with what that needs of u. The
# second is the least, and the others lead to simpler exponents.
_CURVATURES: list[tuple[Term, Term | None]] = [
    (1 / (2 * (1 - _u / 3)), _u < 3),
    ((exp(_u) - 1 - _u) / _u**2, None),
    (ONE, _u <= 1),
    (exp(1) - 2, _u <= 1),
]


@dataclass(frozen=True)
class Envelope:
    words: str
    power: Term
    level: Term
    bets: list[tuple[Term, Term]]  # each a factor and what it multiplies
    exponent: Term
    above: Callable[[], Fact]  # the first inequality
    in_mean: Callable[[], Fact]  # the second
    needs: tuple[Term, ...] = ()  # of the rate


@dataclass(frozen=True)
class Envelopes:
    """For exp(rate * core). `centre` gives the mean of a term, which may be a conditional one."""

    p: Proof
    core: Term
    rate: Term
    centre: Callable[[Term], Term]

    def __iter__(self) -> Iterator[Envelope]:
        yield from self._generating_functions()
        lows, highs = self._ends(-1), self._ends(1)
        if lows and highs:
            yield from self._chords(lows[0], highs[0])
        for side, ends in ((1, highs), (-1, lows)):
            if ends and seems_true(self.p, side * self.rate >= 0):
                yield from self._parabolas(side, ends[0])

    def _ends(self, side: int) -> list[Term]:
        """Upper bounds on the core if `side` is 1, and lower ones if it is -1."""
        if (core := unnamed(self.core)).op == "if" and set(core.args[1:]) == {ZERO, ONE}:
            return [ONE if side > 0 else ZERO]
        names = Variables()
        x, known = names.plain(self.core), [names.plain(f.says) for f in comparisons(self.p)]
        known = [q for q in known if q.op != "eq" and x in q.free]
        found = [end for q in known for s, end in bounds(q, x, lambda _: 0) if s == side]
        return [end for end in map(names.restored, found) if not is_random(end)]

    def _in_mean(self, level: Term, bets: list[tuple[Term, Term]], *steps: Fact) -> Fact:
        """The first of `steps` is the bound at the means' values, and the rest give those."""
        whole = total([level, *(c * self.centre(gain) for c, gain in bets)])
        goal = whole <= steps[0].says.args[1]
        return self.p.step("combine", goal, 1, *(c for c, _ in bets), by=steps)

    # The generating function, from a named law or from a hypothesis

    def _generating_functions(self) -> Iterator[Envelope]:
        p, power = self.p, self.rate * self.core
        whole = self.centre(exp(power))

        def envelope(
            words: str, exponent: Term, proof: Callable[[], Fact], *needs: Term
        ) -> Envelope:
            above = partial(p.step, "combine", exp(power) <= total([ZERO, ONE * exp(power)]))
            return Envelope(words, power, ZERO, [(ONE, exp(power))], exponent, above, proof, needs)

        for fact in list(p.known):
            if (law := law_in(fact.says)) and not is_random(replace(self.core, {law[0]: _x})):
                f = lam(_x, exp(self.rate * replace(self.core, {law[0]: _x})))
                for exponent, needs in self._cumulants(*law):
                    proof = partial(self._by_law, fact, f, exponent)
                    yield envelope(f"the generating function of {law[1]}", exponent, proof, *needs)
            said, needs = self._at_rate(fact)
            if said.says.op == "holds" and said.says.data == FINITE and said is not fact:
                p.know(said)
            if said.says.op in ("le", "eq") and normal(said.says.args[0]) is normal(whole):
                exponent = normal(log(said.says.args[1]))
                proof = partial(self._by_hypothesis, fact, whole <= exp(exponent))
                yield envelope("the bound on the generating function", exponent, proof, *needs)

    def _at_rate(self, fact: Fact, granting: bool = True) -> tuple[Fact, list[Term]]:
        """A hypothesis for all rates, at this one. If it has an alternative, such as that the rate
        is large, then the opposite is needed; `granting` assumes that for now."""
        p = self.p
        if fact.says.op == "forall" and fact.says.args[0].sort == "real":
            with suppress(Rejected):
                fact = p.at(fact, self.rate)
                fact = p.at(fact, *fact.says.args[:1]) if fact.says.op == "forall" else fact
        arms = fact.says.args if fact.says.op == "or" else ()
        needs = [negation(q) for q in arms if is_closed_form(q) and q.op in RELATIONS]
        if needs and len(rest := [q for q in arms if not is_closed_form(q)]) == 1:
            with suppress(Rejected), p.knowing(*(p.step("assume", q) for q in needs if granting)):
                fact = p.step("otherwise", rest[0], by=[fact])
        return fact, needs

    def _by_hypothesis(self, fact: Fact, goal: Term) -> Fact:
        return self.p.convert(self._at_rate(fact, granting=False)[0], goal)

    def _cumulants(
        self, x: Term, name: str, parameters: tuple[Term, ...]
    ) -> Iterator[tuple[Term, list[Term]]]:
        """Guesses at bounds on log E[exp(rate * core)], each with what it needs."""
        r, a, b = self.rate, (*parameters, ONE)[0], (ONE, *parameters)[-1]
        if normal(self.core) is normal(x**2) and name == "Normal" and a is ZERO:
            yield -log(1 - 2 * b * r) / 2, [2 * b * r < 1]
        elif normal(self.core) is not normal(x):
            return
        elif name in ("Bernoulli", "Binomial"):
            n = a if name == "Binomial" else ONE
            exponents = (r * b + r**2 / 8, b * (exp(r) - 1), log(1 - b + b * exp(r)))
            yield from ((n * exponent, []) for exponent in exponents)
        elif name in ("Exponential", "ChiSquared"):
            shape, scale = (ONE, 1 / a) if name == "Exponential" else (a / 2, 2 * ONE)
            yield -shape * log(1 - scale * r), [scale * r < 1]
        else:
            yield (
                {
                    "Normal": r * a + r**2 * b / 2,
                    "Poisson": a * (exp(r) - 1),
                    "Rademacher": r**2 / 2,
                    "Uniform": r * (a + b) / 2 + r**2 * (b - a) ** 2 / 24,
                }[name],
                [],
            )

    def _by_law(self, law: Fact, f: Term, exponent: Term) -> Fact:
        p = self.p
        said = p.step("chance", law.says, f, data="law_mean")
        p.know(said)
        value = p.line("the law's own mean", p.step("part", said.says.args[1], by=[said]))
        mean, formula = value.says.args
        with suppress(Rejected):
            return p.step("combine", mean <= exp(exponent), 1, by=[value])
        values = {_r: self.rate} | dict(zip((_u, _v), law.says.args[2:]))
        bare = {t: x for x, t in values.items() if t.op not in ("num", "var")}
        goal = formula <= exp(exponent)
        if not bare or self.rate not in subterms(goal):
            return p.step("combine", mean <= exp(exponent), 1, 1, by=[value, shown(p, goal)])
        known = [replace(f.says, bare) for f in comparisons(p) if bare.keys() & subterms(f.says)]
        given = [q for q in known if q.free <= replace(goal, bare).free]
        bound = in_general(p, replace(goal, bare), given, {x: t for t, x in bare.items()})
        return p.step("combine", mean <= exp(exponent), 1, 1, by=[value, bound])

    # A chord, between two bounds

    def _chords(self, low: Term, high: Term) -> Iterator[Envelope]:
        p, r = self.p, self.rate
        mean, link = value_of(p, self.centre(self.core))
        try:
            apart = [easily(p, low < high)]
        except Rejected:
            apart = []
        chord = _Chord(p, bool(apart))
        values = {_r: r, _low: low, _high: high}
        slope = substitute(chord.slope, values)
        level, bets = exp(r * low) - slope * low, [(slope, self.core)]

        def above() -> Fact:
            given = [_low <= _x, _x <= _high, *chord.given]
            goal = exp(_r * _x) <= chord.at(_x)
            return in_general(p, goal, given, values | {_x: self.core}, *apart, by=chord.above)

        def in_mean(exponent: Term, proof: Callable[..., Fact], *given: Term) -> Fact:
            goal, given = chord.at(_m) <= exp(exponent), (_low <= _high, *chord.given, *given)
            by = partial(proof, goal)
            ends = [easily(p, q) for q in (low <= self.core, self.core <= high)]
            ordered = p.step("combine", low <= high, 1, 1, by=ends)
            fact = in_general(p, goal, given, values | {_m: mean}, ordered, *apart, by=by)
            return self._in_mean(level, bets, fact, link)

        width = _high - _low
        share, rise = (_m - _low) / width, exp(_r * width) - 1
        exponents: list[tuple[str, Term, Callable[..., Fact], list[Term]]]
        exponents = [("Hoeffding's lemma", _r * _m + _r**2 * width**2 / 8, chord.hoeffding, [])]
        if apart:
            exponents.append(("1 + u <= exp(u)", _r * _low + share * rise, chord.tangent, []))
            entropy = _r * _low + log(1 + share * rise)
            exponents.append(("its mean", entropy, chord.exact, [1 + share * rise > 0]))
        for words, exponent, proof, given in exponents:
            yield Envelope(
                f"a chord of exp, and {words}",
                r * self.core,
                level,
                bets,
                tidy(p, substitute(exponent, values | {_m: mean})),
                above,
                partial(in_mean, exponent, proof, *given),
            )

    # A parabola, below one bound

    def _parabolas(self, side: int, end: Term) -> Iterator[Envelope]:
        """About the mean and about 0. It touches exp there, and meets it again at `end`."""
        p = self.p
        for shift in (self.centre(self.core), ZERO):
            reach = p.simplest(end - value_of(p, shift)[0])
            if not is_random(reach) and seems_true(p, side * reach >= 0):
                for curve, limit in _CURVATURES[: 1 if ratio(reach).constant == 0 else None]:
                    yield self._parabola(side, shift, reach, curve, limit)

    def _parabola(
        self, side: int, shift: Term, reach: Term, curve: Term, limit: Term | None
    ) -> Envelope:
        p, r = self.p, self.rate
        x, flat = self.core if shift is ZERO else self.core - shift, ratio(reach).constant == 0
        centre, link = value_of(p, shift)
        y = self.core if centre is ZERO else self.core - centre
        values = {_r: r, _x: y, _high: reach}
        values = values if side > 0 else {name: -value for name, value in values.items()}
        limits = [] if flat or limit is None else [limit]
        needs = [substitute(q, {_u: _r * _high}) for q in limits]
        bend = _r**2 / 2 if flat else normal(substitute(_u**2 * curve, {_u: _r * _high}) / _high**2)
        level, bets = 1 - r * centre, [(r, self.core), (p.simplest(substitute(bend, values)), x**2)]
        means = [value_of(p, self.centre(gain)) for _, gain in bets]
        exponent = tidy(p, total([level - 1, *(c * m for (c, _), (m, _) in zip(bets, means))]))
        goal = exp(_r * _x) <= 1 + _r * _x + bend * _x**2

        def proof(below: Fact, *signs: Fact) -> Fact:
            unit = exp(_t) <= 1 + _t + _t**2 * curve
            with p.suppose(_r > 0):
                at, scaled = {_t: _r * _x, _u: _r * _high}, p.times(below, _r)
                usual = p.convert(
                    in_general(p, unit, [_t <= _u, _u > 0, *limits], at, scaled), goal
                )
            with p.suppose(_r <= 0):
                return p.either(_r > 0, usual, shown(p, goal))

        def above() -> Fact:
            given = [_x <= _high, _r >= 0, _high <= 0 if flat else _high > 0, *needs]
            fact = in_general(p, goal, given, values, by=None if flat else proof)
            centred = p.step("congruence", lam(_m, (self.core - _m) ** 2), by=[link])
            bound = exp(r * y) <= total([level, *(c * gain for c, gain in bets)])
            return p.step("combine", bound, 1, -bets[1][0], by=[fact, centred])

        def in_mean() -> Fact:
            tangent = p.axiom("exp_tangent", x=exponent)
            return self._in_mean(level, bets, tangent, *(link for _, link in means))

        wanted = tuple(substitute(q, values) for q in needs)
        return Envelope(
            "a parabola above exp", r * y, level, bets, exponent, above, in_mean, wanted
        )


class _Chord:
    """The line through exp(r x) at x = a and x = b. Unless these are known to be `apart`, it is the
    tangent where they are equal. Each proof is about the bare variables."""

    def __init__(self, p: Proof, apart: bool) -> None:
        self.p, self.given = p, [_low < _high] * apart
        self.steep = (exp(_r * _high) - exp(_r * _low)) / (_high - _low)
        self.slope = self.steep if apart else where(_low < _high, self.steep, _r * exp(_r * _low))

    def at(self, x: Term) -> Term:
        return exp(_r * _low) + self.slope * (x - _low)

    def _scaled(self, goal: Term, x: Term, unit: Callable[[dict[Term, Term]], Fact]) -> Fact:
        """The goal, from its like for a = 0, b = 1."""
        p, side = self.p, 1 if goal.args[0].op == "exp" else -1
        with p.suppose(_low < _high):
            steps = [unit({_t: (x - _low) / (_high - _low), _h: _r * (_high - _low)})]
            steps += [] if self.given else [p.unfold(self.slope)]
            multiples = [exp(_r * _low), side * (_low - x)][: len(steps)]
            usual = p.step("combine", goal, *multiples, by=steps)
        if self.given:
            return usual
        with p.suppose(_high <= _low):
            if side > 0:
                return p.either(_low < _high, usual, shown(p, goal))
            steps = [p.axiom("exp_tangent", x=_r * (x - _low)), p.unfold(self.slope)]
            steps.append(p.axiom("exp_monotone", x=_r * x, y=goal.args[1].args[0]))
            rare = p.step("combine", goal, exp(_r * _low), x - _low, 1, by=steps)
            return p.either(_low < _high, usual, rare)

    def above(self, *given: Fact) -> Fact:
        convex = partial(in_general, self.p, exp(_t * _h) <= _LINE, [_t >= 0, _t <= 1])
        return self._scaled(exp(_r * _x) <= self.at(_x), _x, convex)

    def hoeffding(self, goal: Term, *given: Fact) -> Fact:
        """A conditional mean is not known to lie between the ends at each outcome, nor need it."""
        p, unit = self.p, exp(_t * _h + _h**2 / 8) >= _LINE

        def case(*tests: Term) -> Fact:
            with p.scope():
                supposed = [p.know(p.step("assume", test)) for test in tests]
                if len(tests) == 2:
                    return shown(p, unit, *supposed)
                return p.show(unit, shown(p, exp(_t * _h) >= _LINE, *supposed), wider)

        wider = p.axiom("exp_monotone", x=_t * _h, y=_t * _h + _h**2 / 8)
        inside = p.either(_t <= 1, case(_t >= 0, _t <= 1), case(_t > 1))
        always = p.either(_t >= 0, inside, case(_t < 0))
        return self._scaled(goal, _m, partial(in_general, p, unit, [], by=lambda: always))

    def tangent(self, goal: Term, *given: Fact) -> Fact:
        rise = (_m - _low) / (_high - _low) * (exp(_r * (_high - _low)) - 1)
        values = {_t: goal.args[1].args[0], _u: _r * _low, _v: rise}
        unit = exp(_u) * (1 + _v) <= exp(_t)
        return self.p.convert(in_general(self.p, unit, [_u + _v <= _t], values), goal)

    def exact(self, goal: Term, *given: Fact) -> Fact:
        return self.p.step("combine", goal)


_LINE = 1 - _t + _t * exp(_h)
