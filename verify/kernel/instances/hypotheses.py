"""Reduces a hypothesis, on one instance, to closed forms that must always be true.

Finite domains are enumerated, and each member of an infinite one is an unknown. Convexity has
rules of its own, and so has each named property.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.errors import BadInput
from verify.kernel.closed.ring import factorise
from verify.kernel.derivatives import rate
from verify.kernel.instances.curvature import Curvature
from verify.kernel.instances.decision import shown
from verify.kernel.instances.unfolding import MOST_CASES, Unfolding
from verify.kernel.rejection import Rejected
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.terms import build, properties
from verify.terms.build import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Vectors,
    all_of,
    dot,
    eq,
    forall,
    implies,
    vec,
    within,
)
from verify.terms.sorts import element
from verify.terms.term import Term, replace, skeleton, substitute, subterms, term

INFINITE = ("every", "space", "interval", "region")
FEW = 10  # draws, beyond which samples are not enumerated
_PLAIN = ("int", "real", "prop", "fun real", "fun int", "fun vector")
Goals = Iterator[Term]


def _defined(t: Term) -> Term:
    return eq(t, t)


def _below_chords(a: Term, statement: Term) -> Term | None:
    """The f, if the statement is that f lies below each of its chords from `a` to some set."""
    with suppress(LookupError, ValueError):
        b, points, (share, _, relation) = *statement.args[:2], statement.args[2].args
        f = build.lam(a, relation.args[1].args[0].args[1])
        chord = f(share * a + (1 - share) * b) <= share * f(a) + (1 - share) * f(b)
        wanted = forall(b, points, forall(share, build.Interval(0, 1), chord))
        if len({a, b, share} - f.free) == 3 and skeleton(wanted) == skeleton(statement):
            return f
    return None


class Hypotheses:
    def __init__(
        self, ev: Evaluator, claimed: Sequence[Term], unfold: Unfolding | None = None
    ) -> None:
        self.unfold = unfold or Unfolding(ev, claimed)

    def shown(self, p: Term) -> frozenset[str] | None:
        """What it takes on trust that the instance meets `p`; None if that is not shown."""
        trusts: frozenset[str] = frozenset()
        try:
            for goal in self._goals(p):
                for fact in self.unfold.known:
                    goal = implies(fact, goal) if fact.free <= goal.free else goal
                if goal is not TRUE:
                    if (found := shown(goal)) is None:
                        return None
                    trusts |= found
        except (TooLarge, Rejected, RecursionError, BadInput):
            return None
        return trusts

    def _goals(self, p: Term) -> Goals:
        if p.op == "and":
            for part in p.args:
                yield from self._goals(part)
        elif p.op == "implies":
            yield from self._under(p.args[0], self._goals(p.args[1]))
        elif p.op == "holds" and p.data in _PROPERTIES:
            yield from _PROPERTIES[p.data](self, *p.args)
        elif p.op == "forall":
            yield from self._for_all(p)
        else:
            yield self.unfold(p)

    def _under(self, test: Term, goals: Goals) -> Goals:
        condition = self.unfold(test)
        if condition is TRUE:
            yield from goals
        elif condition is not FALSE:
            yield from (implies(condition, goal) for goal in goals)

    def _for_all(self, p: Term) -> Goals:
        x, domain, body = p.args
        kind = (home := self.unfold.resolve(domain)).op
        if kind == "sample" and self.unfold.whole(home.args[1]) > FEW:
            yield from self._goals(substitute(body, {x: self.unfold.any_sample(home)}))
        elif kind not in INFINITE and not self._is_long(home, body):
            for member in self.unfold.cases(p):
                yield from self._goals(substitute(body, {x: member}))
        elif domain is Vectors and self._is_isotropic(p):
            size = 0  # after a rotation the first vector lies on an axis, the next in a plane
            while p.op == "forall" and p.args[1] is Vectors:
                size = min(size + 1, self.unfold.dimension)
                member = vec(*(self.unfold.unknown() for _ in range(size)))
                p = substitute(p.args[2], {p.args[0]: member})
            yield from self._goals(p)
        else:
            member = self.unfold.unknown(x.sort)
            goals = self._by_curvature(x, body, member) if x.sort == "vector" else None
            goals = self._goals(substitute(body, {x: member})) if goals is None else goals
            yield from goals if kind == "every" else self._under(within(member, domain), goals)

    def _is_long(self, domain: Term, body: Term) -> bool:
        """Whether this is a range whose index had better be an unknown."""
        if domain.op != "range":
            return False
        of_samples = body.op == "forall" and "sample" in body.args[0].sort
        return self.unfold.whole(domain.args[1]) > (FEW if of_samples else MOST_CASES)

    def _is_isotropic(self, p: Term) -> bool:
        """Whether `p` names no vector, and reads nothing of any but inner products."""
        symbols, unread, defined = set[Term](), [p], self.unfold.ev.definitions
        parts = set[Term]()
        while unread:
            parts.update(subterms(t := unread.pop()))
            unread += [defined[x] for x in t.free - symbols if x in defined]
            symbols |= t.free
        if any(x.sort == "vector" and x not in defined for x in symbols):
            return False
        linear = ("var", "apply", "named", "add", "neg", "mul", "div")
        others = (t for t in parts - {Vectors} if t.sort != "vector" or t.op not in linear)
        return all(t.sort in _PLAIN and t.op not in ("entry", "holds", "dim") for t in others)

    # Convexity

    def _is_convex(self, f: Term, x: Term) -> bool:
        """Whether the closed form `f` is defined and convex on the whole space, in the vector x."""
        with suppress(TooLarge, Rejected):
            return Curvature(self.unfold, x.args).is_convex(f) and shown(_defined(f)) is not None
        return False

    def _vanishes(self, gap: Term, x: Term, point: Term) -> bool:
        with suppress(TooLarge, Rejected):
            there = dict(zip(x.args, self.unfold(point)))
            return (
                len(there) == len(x.args)
                and not factorise(self.unfold(replace(gap, there))).constant
            )
        return False

    def _by_curvature(self, x: Term, body: Term, member: Term) -> Goals | None:
        """The goals that are left of a statement about the vector x, if a rule of curvature
        applies: a convex function lies below its chords, and above its tangents."""
        if (f := _below_chords(x, body)) is not None:
            return iter([]) if self._is_convex(self.unfold(f(member)), member) else None
        if body.op != "le":
            return None
        gap = self.unfold(substitute(body.args[1] - body.args[0], {x: member}))
        if any(t.op == "sqrt" and t.free & member.free for t in subterms(gap)):  # no derivative
            return None
        points = (t for t in subterms(body) if t.sort == "vector" and t.op in ("vec", "apply"))
        points = (t for t in points if t.free <= body.free - {x} and self._vanishes(gap, member, t))
        if (point := next(points, None)) is None or not self._is_convex(gap, member):
            return None
        way = self.unfold.unknown("vector")
        there = dict(zip(member.args, self.unfold(point)))
        there |= dict(zip(way.args, self.unfold(member - point)))
        goals = [gap >= 0]
        for u in self._ways(way):
            rises = rate(gap, dict(zip(member.args, u.args))) >= 0
            goals.append(rises if u is way else implies(u.args[0] * way.args[0] > 0, rises))
        return iter([self.unfold(replace(all_of(*goals), there))])

    # Named properties

    def _rate(self, value: Term, x: Term, along: Term) -> Term:
        """Of a term as the unknown x moves. It is defined only where the term is."""
        f, velocity = self.unfold(value), self.unfold(along)
        pairs = zip(x.args, velocity) if x.sort == "vector" else [(x, velocity)]
        return rate(f, dict(pairs)) + ZERO * term(f)

    def dimension(self, d: Term) -> Goals:
        sizes = [t.args[1] for t in self.unfold.arrays if t.op == "tabulated"]
        yield from (eq(self.unfold(size), self.unfold.dimension) for size in (*sizes, d))

    def finite_support(self, law: Term) -> Goals:
        yield TRUE if self.unfold.weighted(law) else FALSE

    def symmetric(self, matrix: Term) -> Goals:
        if self.unfold.ev.truth(eq(matrix, build.transpose(matrix))).sure.all():
            return
        for row, column in zip(self.unfold(matrix), self.unfold(build.transpose(matrix))):
            yield from (eq(a, b) for a, b in zip(row, column))

    def curves(self, f: Term, bound: Term, space: Term, side: int = 1) -> Goals:
        """By at least the bound if `side` is 1, and by at most the bound if it is -1."""
        x = self.unfold.unknown(element(space.sort))
        entries = x if x.sort == "vector" else vec(x)
        rest = self.unfold(side * (f(x) - bound * dot(entries, entries) / 2))
        yield TRUE if space.op == "every" and self._is_convex(rest, entries) else FALSE

    def derivative(self, f: Term, slope: Term) -> Goals:
        s = self.unfold.unknown()
        for side in (ONE, -ONE):
            yield eq(self._rate(f(s), s, side), side * self.unfold(slope(s)))

    def one_sided_derivative(self, f: Term, at: Term, along: Term, slope: Term) -> Goals:
        s = self.unfold.unknown()
        yield eq(replace(self._rate(f(at + s * along), s, ONE), {s: ZERO}), self.unfold(slope))

    def gradient(self, f: Term, slope: Term, U: Term) -> Goals:
        """A locally Lipschitz function whose one-sided derivatives are linear is differentiable."""
        y, u = self.unfold.unknown("vector"), self.unfold.unknown("vector")
        goals = (eq(self._rate(f(y), y, v), self.unfold(dot(slope(y), v))) for v in self._ways(u))
        return self._under(within(y, U), goals)

    def quadratic(self, f: Term, space: Term) -> Goals:
        """A measurable function whose third differences vanish is quadratic (Fréchet)."""
        x, u = (self.unfold.unknown(element(space.sort)) for _ in range(2))
        yield self.unfold(eq(f(x + 3 * u) - f(x), 3 * (f(x + 2 * u) - f(x + u))))

    def _ways(self, u: Term) -> list[Term]:
        """Every direction, up to its length."""
        return [vec(1), vec(-1)] if len(u.args) == 1 else [u]

    def hessian(self, Phi: Term, hessian: Term) -> Goals:
        y, u, v = (self.unfold.unknown("vector") for _ in range(3))
        second = self._rate(self._rate(Phi(y), y, u), y, v)
        yield eq(second, self.unfold(dot(hessian(y, u), v)))

    def legendre(self, Phi: Term, slope: Term, X: Term, U: Term) -> Goals:
        """A strictly convex function that is differentiable on the whole space is Legendre."""
        x, y, share = map(self.unfold.unknown, ("vector", "vector", "real"))
        yield self.unfold(within(x, U))
        yield from self.gradient(Phi, slope, U)
        yield self.unfold(implies(dot(x - y, x - y) > 0, dot(slope(x) - slope(y), x - y) > 0))
        region = self.unfold.resolve(X)
        if region.op != "region" or not self._is_convex(-self.unfold(region.args[0](x)), x):
            ends = all_of(within(x, X), within(y, X), share >= 0, share <= 1)
            yield self.unfold(implies(ends, within(share * x + (1 - share) * y, X)))

    def subdifferential(self, f: Term, X: Term, slopes: Term) -> Goals:
        """On a line: v is a subgradient if, each way that stays in X, f rises at the rate v."""
        x, v = map(self.unfold.unknown, ("vector", "vector"))
        region = self.unfold.resolve(X)
        if len(x.args) > 1 or not (region is Vectors or region.op == "region"):
            raise TooLarge
        margin = ONE if region is Vectors else region.args[0](x)
        inside, spare = self.unfold(margin), []
        for way in self._ways(x):
            inward = self._rate(margin, x, way)
            yield implies(eq(inside, 0), build.ne(inward, 0))  # else it is unclear which way X lies
            rise = self._rate(f(x), x, way) - self.unfold(dot(v, way))
            spare.append(build.where(build.maximum(inside, inward) > 0, rise, 0))
        member, supports = self.unfold(within(v, slopes(x))), build.minimum(*spare) >= 0
        yield implies(inside >= 0, all_of(implies(member, supports), implies(supports, member)))


_PROPERTIES: dict[str, Callable[..., Goals]] = {
    properties.DIMENSION: Hypotheses.dimension,
    properties.FINITE_SUPPORT: Hypotheses.finite_support,
    properties.SYMMETRIC: Hypotheses.symmetric,
    properties.CURVES_AT_LEAST: Hypotheses.curves,
    properties.CURVES_AT_MOST: partial(Hypotheses.curves, side=-1),
    properties.DERIVATIVE: Hypotheses.derivative,
    properties.ONE_SIDED_DERIVATIVE: Hypotheses.one_sided_derivative,
    properties.QUADRATIC: Hypotheses.quadratic,
    properties.GRADIENT: Hypotheses.gradient,
    properties.HESSIAN: Hypotheses.hessian,
    properties.LEGENDRE: Hypotheses.legendre,
    properties.SUBDIFFERENTIAL: Hypotheses.subdifferential,
}
