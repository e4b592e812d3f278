"""A random method in a Gram model, which reads it at one outcome.

Each mean gets a name. Beside what holds surely, the model then has equations that hold only in the
mean: a quantity is its mean, and unbiased noise is orthogonal to all that was known before it. A
proof is a sure inequality, with these added as terms whose mean is 0.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple, NoReturn

from verify.kernel.algebra import normal
from verify.kernel.checker import Fact, gap
from verify.prove.context import Stuck
from verify.prove.gram.given import Given, Said
from verify.prove.gram.span import Sample
from verify.terms import chance
from verify.terms.build import ONE, ZERO, Every, dot, eq, total, unnamed
from verify.terms.chance import Omega, is_random, outcome
from verify.terms.known import known_if
from verify.terms.properties import DETERMINED, FINITE, INDEPENDENT, finite
from verify.terms.term import Term, replace, skeleton, substitute, subterms


class Bet(NamedTuple):
    """As the kernel's rule `fair_bets` takes it, with the facts that it needs there."""

    source: Term
    known: Term
    stake: Term
    gain: Term
    needs: Callable[[], list[Fact]]


class InMean(Said):
    """An equation whose sides differ by a `bet`, or else by a quantity less its own mean."""

    def __init__(self, says: Term, bet: Bet | None = None) -> None:
        super().__init__(says, self._not_sure, "")
        self.bet = bet

    def _not_sure(self) -> NoReturn:
        raise Stuck("it holds only in the mean that", self.says)


def _is_mean(t: Term) -> bool:
    return t.op == "E" and t.args[:2] == (outcome, Omega)


def _means_in(t: Term) -> Iterator[Term]:
    """The means and conditional means, inner ones first, but none under another binder."""
    if Omega in t.free and t.op not in ("forall", "sum", "sup", "prod", "lam", "past"):
        inner = [chance.body_of(t.args[1])] if t.op == "given" else t.args
        for part in inner[: 1 if t.op == "named" else None]:
            yield from _means_in(part)
        yield from [t] * (_is_mean(t) or t.op == "given")


def bodies_in(t: Term) -> list[Term]:
    return [chance.body_of(m.args[1]) if m.op == "given" else m.args[2] for m in _means_in(t)]


@cache
def without_chance(t: Term) -> Term:
    """With no outcome and no mean, only to show which terms of sequences a condition reads."""
    if t.free.isdisjoint([Omega, outcome]) or not t.args:
        return t
    if t.op in ("E", "forall") and t.args[1] is Omega:
        return without_chance(t.args[2])
    if t.op == "named":
        return without_chance(t.args[0])
    if t.op == "given":
        return without_chance(chance.body_of(t.args[1]))
    if t.data in (DETERMINED, INDEPENDENT):
        return eq(*[without_chance(chance.body_of(t.args[0]))] * 2)
    if t.op == "apply" and t.args[2:] == (outcome,):
        return t.args[0](t.args[1])
    return Term(t.op, tuple(map(without_chance, t.args)), t.data)


class Noise:
    def __init__(self, given: Given, sample: Sample) -> None:
        self.given, self.sample = given, sample
        self.names: dict[Term, Term] = {}  # of the means
        self.said: dict[str, list[Said]] = {DETERMINED: [], INDEPENDENT: [], FINITE: []}
        self.conditional: dict[Term, None] = {}
        self.integrable: Fact | None = None  # what the latest proof showed to have a mean
        self._named: dict[Term, Fact] = {}  # that each name is its mean

    # Names. Algebra would spread a mean over its summands, and over what multiplies it.

    def named(self, t: Term) -> Term:
        for m in filter(_is_mean, _means_in(t)):
            if m not in self.names:
                twin = (x for other, x in self.names.items() if skeleton(other) == skeleton(m))
                if (x := next(twin, None)) is None:
                    x = self.given.new("mean", m.sort)
                self.names[m] = x
                self._named.setdefault(x, self.given.p.step("assume", eq(x, m)))
        return replace(t, self.names)

    def _renamed(self, says: Term, fact: Fact) -> Fact:
        names = [self._named[x] for x in self._named if x in says.free | fact.says.free]
        return fact if says is fact.says else self.given.step("unroll", says, by=[fact, *names])

    def _body(self, x: Term) -> Term:
        return self.named(self._named[x].says.args[1].args[2])

    def _inside(self, mean: Term) -> Term:
        """A mean that is not itself named, though those inside it are."""
        return Term("E", (outcome, Omega, self.named(mean.args[2])))

    def at_one_outcome(
        self, said: Sequence[Said], numbers: Sequence[Term]
    ) -> tuple[list[Said], list[Term]]:
        """The hypotheses and the numbers with the means named, and what ties a name to its mean."""
        found = list[Said]()
        for s in said:
            if s.says.op == "holds" and s.says.data in self.said:
                self.said[s.says.data].append(s)
            elif s.says.op != "forall" or Omega not in s.says.free:
                found.append(self._with_names(s, self.named(s.says)))
        numbers = [self.named(t) for t in numbers]
        for t in (*numbers, *(s.says for s in found), *map(self._body, list(self._named))):
            self.conditional |= {m: None for m in _means_in(t) if m.op == "given"}
        tied = [InMean(eq(x, self._body(x))) for x in self._named if x.sort == "real"]
        for m in (m for m in self.conditional if m.sort == "real"):
            gain = chance.body_of(m.args[1])
            tied.append(InMean(eq(m, gain), Bet(ZERO, m.args[2], ONE, gain, list)))
        self._is_fixed = {
            x
            for x in self._named
            for s in found
            if skeleton(s.says) == skeleton(eq(self._body(x), x))
        }
        return [*found, *tied], numbers

    def _with_names(self, said: Said, says: Term) -> Said:
        return Said(says, lambda: self._renamed(says, said.fact), said.why)

    # Unbiased noise

    def _holds(self, p: Term) -> bool:
        a, b = map(self.sample, p.args)
        return bool(a < b if p.op == "lt" else a <= b)

    def _reasons(self, t: Term, known: Term) -> list[Callable[[], Fact]] | None:
        """Why `t` is known, beyond the order of the indices. None if it may not be."""
        found = list[Callable[[], Fact]]()
        with suppress(ValueError, ZeroDivisionError):
            for need in known_if(t, known):
                if need.data == DETERMINED and (reason := self._remembered(need)):
                    found.append(reason)
                elif need.op not in ("le", "lt") or not self._holds(need):
                    return None
            return found
        return None

    def _remembered(self, need: Term) -> Callable[[], Fact] | None:
        t, later, given = chance.body_of(need.args[0]), need.args[1], self.given
        for said in self.said[DETERMINED]:
            own, earlier = chance.body_of(said.says.args[0]), said.says.args[1]
            times = chance.sources(earlier)[0] <= chance.sources(later)[0]
            if normal(own) is normal(t) and self._holds(times):

                def fact(said: Said = said, own: Term = own, earlier: Term = earlier) -> Fact:
                    with given.p.knowing(said.fact):
                        kept = given.step("chance", own, earlier, later, data="remember")
                    return given.p.convert(kept, need)

                return fact
        return None

    def _gains(self) -> Iterator[tuple[Term, Term | None, Term, Term, list[Said]]]:
        """Each vector with a mean, after its source and what is known before it is drawn."""
        for m in (m for m in self.conditional if m.sort == "vector"):
            yield ZERO, m.args[2], chance.body_of(m.args[1]), m, []
        for x in (x for x in self._named if x.sort == "vector" and x not in self._is_fixed):
            gain = self._body(x)
            for said in self.said[INDEPENDENT]:
                source, known = chance.body_of(said.says.args[0]), said.says.args[1]
                if source in subterms(gain):
                    yield source, known, gain, x, [said]
                    break
            else:
                yield ZERO, None, gain, x, []

    def bets(self, atoms: Sequence[Term]) -> Iterator[InMean]:
        """That each noise is orthogonal to those of these vectors that are known before it."""
        for source, known, gain, centre, said in list(self._gains()):
            for stake in atoms:
                says = eq(ZERO, dot(stake, gain - centre))
                if known is None:
                    yield from [InMean(says)] * (not is_random(stake))
                elif (reasons := self._reasons(stake, known)) is not None:
                    needs = [*reasons, *((lambda s=s: s.fact) for s in said)]
                    shown = lambda needs=needs: [need() for need in needs]  # noqa: E731
                    yield InMean(says, Bet(source, known, stake, gain, shown))

    # From one outcome to the mean

    def _finite(self, wanted: set[bytes]) -> dict[bytes, Fact]:
        """That the means of these bodies, given by their skeletons, are finite."""
        found = {}
        for said in self.said[FINITE]:
            if _is_mean(mean := unnamed(said.says.args[0])):
                mean = self._inside(mean)
                if (key := skeleton(mean.args[2])) in wanted and key not in found:
                    found[key] = self._renamed(finite(mean), said.fact)
        return found

    def in_mean(
        self, goal: Term, weighted: Sequence[tuple[Term, InMean]], surely: Callable[[Term], Fact]
    ) -> Fact:
        """The goal, where `surely` proves what is left of it without these multiples of equations.

        A mean that is not known to be finite must stand on the lesser side, with a body that is
        known to be nonnegative. `integrable` then says that the sum of such terms has a mean."""
        given, p, named = self.given, self.given.p, self.named(goal)
        bets = [(c, said.bet) for c, said in weighted if said.bet]
        plain = [(c, said.says) for c, said in weighted if not said.bet]
        bodies = [*map(self._body, self._named), *(bet.gain for _, bet in bets)]
        exist = self._finite(set(map(skeleton, bodies)))
        doubtful = [
            (c, says)
            for c, says in plain
            if says.args[0] in self._named and skeleton(says.args[1]) not in exist
        ]
        whole = total(c * says.args[1] for c, says in doubtful)
        base = total(
            [
                gap(named),
                *(c * says.args[0] for c, says in doubtful),
                *(-c * gap(says) for c, says in plain if (c, says) not in doubtful),
            ]
        )
        now = bets[0][1][:2] if bets else (ZERO, chance.past(0, []))
        terms, won = [*now], list[Term]()
        for c, (source, known, stake, gain, _) in bets:
            centre = chance.mean(gain) if is_random(source) else chance.mean_given(gain, known)
            terms += [
                *(() if now == (source, known) else (now := (source, known))),
                -c * stake,
                gain,
            ]
            factors = -c * stake, gain - centre
            won.append(dot(*factors) if gain.sort == "vector" else factors[0] * factors[1])
        sure = whole <= total([base, *won])
        rest = surely(self._as_named(sure, bets))
        always = p.for_all(outcome, self._renamed(sure, rest))
        needs = [fact for _, bet in bets for fact in bet.needs()]
        with p.knowing(always, *needs, *exist.values()):
            both = given.step("chance", whole <= base, *terms, data="fair_bets")
        exists, means = (p.step("part", q, by=[both]) for q in both.says.args)
        unnamed_again = substitute(exists.says, {x: f.says.args[1] for x, f in self._named.items()})
        self.integrable = self._without_names(self._renamed(unnamed_again, exists))
        p.line("take the mean" + ", in which unbiased noise drops out" * bool(bets), means)
        equations = [(c, self._defining(says)) for c, says in plain]
        used = [(c, fact) for c, fact in equations if fact]
        fact = given.step(
            "combine", named, 1, *(c for c, _ in used), by=[means, *(f for _, f in used)]
        )
        return self._without_names(self._renamed(goal, fact))

    def _as_named(self, sure: Term, bets: Sequence[tuple[Term, Bet]]) -> Term:
        centres = {unnamed(chance.mean(bet.gain)) for _, bet in bets if is_random(bet.source)}
        own = {self._inside(fact.says.args[1]): x for x, fact in self._named.items()}
        return replace(sure, {m: own[m] for m in centres})

    def _defining(self, says: Term) -> Fact | None:
        """The mean of an equation that is no bet."""
        x = says.args[0] if says.args[0] in self._named else says.args[1].args[1].args[1].args[0]
        fact = self._renamed(eq(x, self._inside(self._named[x].says.args[1])), self._named[x])
        if x.sort == "real":
            return fact
        return self.given.p.inside(lambda v: dot(says.args[1].args[0], v), fact)

    def _without_names(self, fact: Fact) -> Fact:
        p = self.given.p
        if chance.outcome in p.domains and any(outcome in q.free for q in fact.assumes):
            fact = p.step("inhabited", by=[p.for_all(outcome, fact)])
        for x, equation in self._named.items():
            if equation.says in fact.assumes:
                provided = p.step("discharge", equation.says, by=[fact])
                always = p.step("generalise", x, Every(x.sort), by=[provided])
                mean = equation.says.args[1]
                with p.knowing(self.given.step("combine", eq(mean, mean))):
                    fact = p.step("detach", by=[p.step("specialise", mean, by=[always])])
        return fact
