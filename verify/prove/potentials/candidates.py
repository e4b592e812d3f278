"""What a potential may be made of, read off the claim and its method."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations_with_replacement, islice
from typing import NamedTuple

from verify.kernel.algebra import is_zero, normal, ratio
from verify.kernel.checker import gap
from verify.kernel.rejection import Rejected
from verify.kernel.ring import Ratio, ordered
from verify.prove.factors import factors
from verify.prove.gram.shapes import by_unknowns
from verify.prove.induction.indices import distance, is_ranged, moved_to, position, reindexed
from verify.prove.parametric.instances import reads
from verify.prove.parametric.parameters import is_scalar
from verify.prove.potentials.horizon import Horizon, with_plain_squares
from verify.prove.potentials.invariants import recursions
from verify.terms import maps
from verify.terms.build import ONE, dot, norm, quotient, total
from verify.terms.chance import is_random, mean, outcome
from verify.terms.declared import minimum_in, qualities_in
from verify.terms.defined import conditions
from verify.terms.forms import meant
from verify.terms.term import Term, fresh, replace, term, variable

MOST_SCALES, MOST_VECTORS = 3, 6


class Candidate(NamedTuple):
    quantity: Term
    growth: Term


@dataclass(frozen=True)
class Plan:
    """The potential falls from `first` to `last`, and that is to give `scale` times the goal. The
    likeliest candidates come first."""

    first: Term
    last: Term
    scale: Term
    candidates: list[Candidate]


def _summands(t: Term, factor: Term = ONE) -> Iterator[tuple[Term, Term]]:
    """A number as coefficients times quantities, each quantity as it was typed."""
    if is_scalar(t):
        yield factor * t, ONE
    elif t.op in ("add", "neg"):
        for arg in t.args:
            yield from _summands(arg, -factor if t.op == "neg" else factor)
    elif t.op == "div" and is_scalar(t.args[1]):
        yield from _summands(t.args[0], factor / t.args[1])
    elif t.op == "mul" and len(inner := [a for a in t.args if not is_scalar(a)]) == 1:
        yield from _summands(inner[0], factor * replace(t, {inner[0]: ONE}))
    elif t.op == "dot" and any(map(is_ranged, meant(t))):  # an average within an inner product
        yield from ((factor * c.term(), q) for q, c in by_unknowns(ratio(t), is_scalar).items())
    else:
        yield factor, t


class Candidates:
    def __init__(self, horizon: Horizon) -> None:
        self.horizon, self.n, self.k = horizon, horizon.n, horizon.k
        self.p, self.given = horizon.question.p, horizon.question.given
        self.goal, self.recursions = horizon.question.goal, recursions(horizon)
        self.parts = list(_summands(-gap(self.goal)))
        inside = meant(*(t for pair in self.parts for t in pair))
        self.sums = [t for t in inside if is_ranged(t) and self.n in position(t).free]

    def _scales(self) -> list[Term]:
        """Each makes one coefficient of the goal free of N: a sum's, or that of the start."""
        summed = [c for c, q in self.parts if any(t in meant(q) for t in self.sums)]
        early = [-c for c, q in self.parts if self.n not in q.free and q is not ONE]
        constant = ratio(-total(c for c, q in self.parts if q is ONE))
        early += [
            Ratio.of({m: constant.top[m]}, constant.bottom).term() for m in ordered(constant.top)
        ]
        found = list[Term]()
        for c in summed[:1] or [c for c in early if self.n in c.free] or early:
            if not is_zero(c) and not any(self.n not in normal(c * s).free for s in found):
                found += islice(self._inverses(c), 1)
        return found[:MOST_SCALES] or [ONE]

    def _inverses(self, c: Term) -> Iterator[Term]:
        """Of a coefficient, or else of its factors that hold N, if it is shown to be positive."""
        own = quotient(Fraction(1), [pair for pair in factors(c)[1] if self.n in pair[0].free])
        for t in (c, own, -own):
            with suppress(Rejected):
                self.p.prove(reindexed(t) > 0)
                yield reindexed(self.p.simplest(1 / t))

    def _spans(self) -> Iterator[tuple[int, int]]:
        """The first index, and how far beyond N the last one is."""
        states = [pair for a, pair in self.recursions.items() if a.sort == "fun vector"]
        start = max((first + depth - 1 for first, depth in states), default=0)
        ends = [distance(self.n, position(t)) or 0 for t in self.sums]
        moving = [d for _, i in reads(self.goal) if (d := distance(self.n, i)) is not None]
        if ends:
            beyond = [max(ends) + 1, max(ends)]
        else:
            beyond = list(dict.fromkeys([min(moving, default=0), max(moving, default=0)]))
        for d in beyond:
            lows = [t.args[1].args[0] for t in self.sums]
            least = [int(t.data) + d - e - 1 for t, e in zip(lows, ends) if t.op == "num"]
            if any(map(_needs_a_term, self.sums)):
                least = [first + 1 for first in least]
            fixed = [int(i.data) for _, i in reads(self.goal) if i.op == "num"]
            yield max(start, *least, min(fixed, default=0)), d

    def _anchors(self) -> list[Term]:
        """The fixed points that distances are measured from: a solution first."""
        named = [x for x in self.given.claim.symbols if x.sort == "vector"]
        starts = [s.says.args[1] for s in self.given.said if s.says.op == "eq"]
        return sorted(named, key=lambda x: (x in starts, x not in self.goal.free))

    def _states(self) -> list[Term]:
        vectors = ((a, pair) for a, pair in self.recursions.items() if a.sort == "fun vector")
        said = self.given.claim.assumptions
        random = {t.args[0] for t in meant(*said) if t.op == "apply" and t.args[2:] == (outcome,)}
        indices = ((a, reindexed(self.k - d)) for a, (_, depth) in vectors for d in range(depth))
        return [a(i, outcome) if a in random else a(i) for a, i in indices]

    def _values(self, points: list[Term]) -> list[Term]:
        """The objective's excess at each point."""
        minima = filter(None, (minimum_in(s.says) for s in self.given.said))
        if least := next(minima, None):
            return [total(f(x) - f(least.point) for f in least.functions) for x in points]
        functions = [f for f in self._maps() if f.sort == maps.FUNCTION]
        ends = [[-f(a) for a in self._anchors()[:1]] for f in functions]
        return [total([f(x), *end]) for x in points for f, end in zip(functions, ends)]

    def _maps(self) -> dict[Term, Term | None]:
        """Each function and operator, with what gives a vector at a point."""
        found: dict[Term, Term | None] = {}
        for f, qualities in filter(None, (qualities_in(s.says) for s in self.given.said)):
            own = f if f.sort == maps.OPERATOR else qualities.get("gradient")
            found[f] = found.get(f) if own is None else own
        return found

    def _growths(self, main: Term) -> list[Term]:
        k = self.k
        if any(t.op == "exp" or (t.op == "pow" and k in t.args[1].free) for t in meant(main)):
            return [main]
        numbers = [a(k) for a in self.recursions if a.sort != "fun vector"]
        own = [g for x in numbers for g in ((1 / x, 1 / x**2) if self._is_small(x) else (x, x**2))]
        found = [ONE, *(own or [k, k**2])]
        r = ratio(main)
        is_polynomial = len(r.bottom) == 1 and all(a is k or k not in a.free for a in r.atoms())
        return found + [main] * (k in main.free and not own and not is_polynomial)

    def _is_small(self, x: Term) -> bool:
        return any((x <= 1) is t for s in self.horizon.question.facts for t in meant(s.says))

    def plan(self, first: int, beyond: int, scale: Term, width: int) -> Plan:
        """At the width 0 it has the goal's own terms, distances and values. At 1 it has every inner
        product of the iterates, and at 2 also of what the method computes at them."""
        k, n, index = self.k, self.n, reindexed(self.k - beyond)

        def moved(t: Term) -> Term:
            return moved_to(_with_index_j(t), n, index)

        late = [(moved(scale * c), moved(q)) for c, q in self.parts if n in q.free]
        main = reindexed(self.p.simplest(late[0][0])) if late else ONE
        # What stays the same, such as the least value, goes with the value at N if it grows alike.
        early = [(moved(scale * c), q) for c, q in self.parts if n not in q.free and q is not ONE]
        early += [(moved(scale * total(c for c, q in self.parts if q is ONE)), ONE)]
        beside = [(reindexed(self.p.simplest(c)), q) for c, q in early if k in normal(c).free]
        alike = [(c, q) for c, q in beside if q is not ONE and k not in normal(c / main).free]
        own = total(_times(self.p.simplest(c / main), q) for c, q in (*late, *alike))
        found = [Candidate(own, main), *(Candidate(q, c) for c, q in beside if (c, q) not in alike)]
        if any(a.sort != "fun vector" and a not in main.free for a in self.recursions):
            found = []  # a bound in N only stands for one in the method's own sequence
        states, anchors, growths = self._states(), self._anchors(), self._growths(main)
        vectors = (
            [x - anchors[0] for x in states] if anchors else [x - states[0] for x in states[1:]]
        )
        squares = [norm(v) ** 2 for v in vectors]
        if width:  # momentum is a multiple of a difference of iterates
            vectors = [*vectors[: bool(anchors)], *(x - states[0] for x in states[1:])]
            squares = []
        if width > 1:
            inside = (v for _, q in late for t in meant(q) if t.op == "dot" for v in t.args)
            vectors += [v for v in inside if v.free <= own.free]
            vectors += [F(x) for x in states[:2] for F in self._maps().values() if F is not None]
            vectors += [
                a(i) - x
                for a, i in reads(self.goal)
                if i.op == "num"
                for x in anchors[:1]
                if a.sort == "fun vector"
            ]
        if width:
            pairs = combinations_with_replacement(_independent(vectors)[:MOST_VECTORS], 2)
            squares += [norm(u) ** 2 if u is v else dot(u, v) for u, v in pairs]
        quantities = [*dict.fromkeys([*squares, *self._values(states), *[own] * (not found)]), ONE]
        quantities = [mean(q) if is_random(q) else q for q in quantities]
        more = [Candidate(q, g) for q in quantities for g in growths if k in (q * g).free]
        found += more
        return Plan(
            term(first), reindexed(n + beyond), scale, [c for c in found if _starts(c, k, first)]
        )

    def plans(self, width: int) -> Iterator[Plan]:
        if width == 1 and len(self._states()) < 2:
            return
        for first, beyond in self._spans():
            for scale in self._scales():
                yield self.plan(first, beyond, scale, width)


def _with_index_j(t: Term) -> Term:
    """So that no sum runs over a k, beside the k of the step."""
    j = fresh(variable("j", "int"), t)
    sums = (u for u in meant(t) if is_ranged(u) and u.args[0].name == "k" and u.free <= t.free)
    return replace(
        t, {u: Term(u.op, (j, u.args[1], moved_to(u.args[2], u.args[0], j))) for u in sums}
    )


def _times(c: Term, quantity: Term) -> Term:
    return quantity if c is ONE else -quantity if c is -ONE else c * quantity


def _needs_a_term(whole: Term) -> bool:
    """Whether algebra takes it only if it is not empty."""
    needs = conditions(with_plain_squares(whole).args[2])
    return whole.op == "sup" or any(whole.args[0] in p.free for p in needs)


def _starts(candidate: Candidate, k: Term, first: int) -> bool:
    """Whether it has a value at the first index."""
    with suppress(Rejected, ArithmeticError):
        start = moved_to(candidate.quantity * candidate.growth, k, first)
        return bool(ratio(start).bottom) and all(
            i.op != "num" or i.data >= 0 for _, i in reads(start)
        )
    return False


def _independent(vectors: list[Term]) -> list[Term]:
    """Those that bring in an atom of their own."""
    seen, found = set[Term](), list[Term]()
    for v in vectors:
        if new := {a for a in ratio(v).atoms() if a.sort == "vector"} - seen:
            seen |= new
            found.append(v)
    return found
