"""The inequalities that functions, sets and operators meet between the points of a model."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise, permutations

from verify.kernel import trusted as t
from verify.kernel.algebra import is_zero
from verify.kernel.checker import gap
from verify.kernel.rejection import Rejected
from verify.prove.gram.given import Given, Said
from verify.prove.gram.span import Span
from verify.terms import maps
from verify.terms import properties as has
from verify.terms.build import ZERO, Vectors, dot, named, placeholders, vec
from verify.terms.declared import Minimum, membership_in, minimum_in, qualities_in
from verify.terms.forms import meant
from verify.terms.interpolation import slope_symbol
from verify.terms.term import Term, replace, substitute
from verify.terms.tidy import simplified

Member = tuple[Term, ...]
x, u, y, v = placeholders(__name__, "x u y v", "vector")
MOST_MEMBERS = 30_000
MOST_READ = 16  # points, up to which a proof's lines are restated for a reader


@dataclass(frozen=True)
class Family:
    """`template` holds with each member in the place of `variables`, as `said` shows."""

    template: Term
    variables: Member
    members: list[Member]
    said: Callable[[Member], Said]


def _once_each(template: Term, variables: Member, members: list[Member]) -> list[Member]:
    """Leaves out a pair's mirror image, where that says the same."""
    half = len(variables) // 2
    mirror = substitute(template, dict(zip(variables, variables[half:] + variables[:half])))
    signs = (1, -1) if template.op == "eq" else (1,)
    if len(variables) % 2 or not any(is_zero(gap(template) - s * gap(mirror)) for s in signs):
        return members
    kept: dict[Member, None] = {}
    for member in members:
        if member[half:] + member[:half] not in kept:
            kept[member] = None
    return list(kept)


@cache
def _readable(template: Term) -> Term:
    """Without the terms that a curvature of 0 leaves."""
    zeros = (v for v in meant(template) if v.op == "neg" and v.sort == "vector" and is_zero(v))
    plain = simplified(replace(template, dict.fromkeys(zeros, vec(0))))
    squares = (p for p in meant(plain) if p.op == "dot" and p.args[0] is p.args[1])
    return replace(plain, {p: named(r"\|#1\|_2^2", p, p.args[0]) for p in squares})


def _as_one_product(p: Term) -> Term:
    """<g, s> <= <g, y> as 0 <= <g, y - s>, which shows that a translation does not change it."""
    a, b = p.args
    shared = a.op == b.op == "dot" and a.args[0] is b.args[0]
    return Term(p.op, (ZERO, dot(a.args[0], b.args[1] - a.args[1]))) if shared else p


class Classes:
    """`calls` lists where each symbol is called, and `take` hands a statement back to the model."""

    def __init__(
        self,
        given: Given,
        span: Span,
        calls: dict[Term, dict[Term, None]],
        take: Callable[[Said], None],
    ) -> None:
        self.given, self.span, self.calls, self.take = given, span, calls, take
        self.said: dict[Term, dict[str, list[tuple[Term, Said]]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self.rows: dict[Term, dict[Member, Said]] = defaultdict(dict)  # a point and a slope there
        self.minima: list[tuple[Minimum, Said]] = []
        self.balancing: dict[tuple[Term, Term], Term] = {}  # a function's slope at a minimiser
        self.of_no_class: list[Term] = []  # hypotheses about all vectors, in the claim's own words
        self._universal: list[Said] = []
        self._explained: set[object] = set()

    def takes(self, said: Said) -> bool:
        says = said.says
        if found := qualities_in(says):
            for quality, value in found[1].items():
                self.said[found[0]][quality].append((value, said))
            if says.op == "forall" and not {"prox", "lipschitz"} & found[1].keys():
                self._universal.append(said)
        elif quadratic := has.is_quadratic.read(says):
            self.said[quadratic[0]]["quadratic"].append((quadratic[0], said))
        elif least := minimum_in(says):
            self.minima.append((least, said))
            if least.over is not None:
                self.take(self.given.part(said, 0))
        elif member := membership_in(says):
            self.rows[member[0]][member[1:]] = said
        elif says.op == "forall" and says.args[0].sort == "vector":
            self._universal.append(said)
            self.of_no_class += [says] * (says.args[1] is Vectors)
        else:
            return False
        return True

    def _is_new(self, key: object) -> bool:
        new = key not in self._explained
        self._explained.add(key)
        return new

    def best(self, f: Term, quality: str) -> tuple[Term, Said] | None:
        """The strongest bound of this kind."""
        sample, sign = self.span.sample, -1 if quality == "low" else 1
        known = [pair for pair in self.said[f][quality] if sample.knows(pair[0])]
        return min(known, key=lambda pair: sign * sample(pair[0]), default=None)

    # Points that are defined by a property

    def explain_calls(self) -> bool:
        """Says what each new proximal point, minimiser and subgradient is. False if none is new."""
        before = len(self._explained)
        for least, said in self.minima:
            if self._is_new(said) and not self._optimality(least, said):
                self._universal.append(said if least.over is None else self.given.part(said, 1))
        for f in list(self.said):
            for symbol, said in self.said[f]["prox"]:
                for call in filter(self._is_new, list(self.calls[symbol])):
                    self._implicit(f, call, self.given.at(said, *call.args[1:]))
            for slope, smooth in self.said[f]["gradient"]:
                for (point, g), said in list(self.rows[f].items()):
                    if self._is_new((f, point, g)):
                        values = {t.f: f, t.G: slope, t.x: point, t.u: g}
                        self.take(self.given.cite("one_subgradient", values, smooth, said))
        return before < len(self._explained)

    def _implicit(self, f: Term, call: Term, said: Said) -> None:
        if f.sort == maps.FUNCTION:
            values = {t.f: f, t.x: call, t.s: call.args[1], t.w: call.args[2]}
            said = self.given.cite("proximal_step", values, said)
        for part in self.given.parts(said):
            self.take(part)

    def _optimality(self, least: Minimum, said: Said) -> bool:
        """Balances subgradients at a minimiser. True if that says all, as it does of a convex
        sum."""
        lows = [low for f in least.functions if (low := self.best(f, "low"))]
        if not 0 < len(lows) == len(least.functions) <= len(t.SUMMANDS) or least.tilt.free:
            return False
        if least.over is not None and not self.said[least.over]["low"]:
            return False
        values, premises = {t.x: least.point}, [said, *(low[1] for low in lows)]
        for f, (bound, _), symbols in zip(least.functions, lows, t.SUMMANDS):
            slope = self.balancing[f, least.point] = self.given.new(f"g_{f.name}", "vector")
            values |= dict(zip(symbols, (f, bound, slope)))
        if least.over is not None:
            values[t.C] = least.over
            premises += [convex for _, convex in self.said[least.over]["low"]]
        name = f"optimality_{len(lows)}" + "_over_set" * (least.over is not None)
        for part in self.given.parts(self.given.cite(name, values, *premises)):
            self.take(part)
        return all(self.span.sample(bound) >= 0 for bound, _ in lows)

    def points(self, f: Term) -> list[Term]:
        """Those at which anything is known or asked of f, each once."""
        symbols = [f, *(slope for slope, _ in self.said[f]["gradient"])]
        found = [point for point, _ in self.rows[f]]
        found += [c.args[1] for s in symbols for c in self.calls[s] if len(c.args) == 2]
        return self._distinct([point for point in found if point.sort == "vector"])

    def _distinct(self, points: list[Term]) -> list[Term]:
        first: dict[int, Term] = {}
        for point in points:
            with suppress(Rejected):
                first.setdefault(self.span.mark(point), point)
        return list(first.values())

    # Hypotheses about all points

    def _candidates(self, z: Term, domain: Term, body: Term) -> list[tuple[Term, Said | None]]:
        """Values for a bound variable, each with the reason that it is in the domain."""
        if domain is not Vectors:
            rows = self.rows[domain.args[0] if domain.args else domain].items()
            if domain.args:
                return [(row[1], said) for row, said in rows if row[:1] == domain.args[1:]]
            kept = self._distinct([row[0] for row, _ in rows])
            return [(row[0], said) for row, said in rows if row[0] in kept]
        called = [c.args[0] for c in meant(body) if c.op == "apply" and c.args[1:] == (z,)]
        owners = [f for f in self.said for slope, _ in self.said[f]["gradient"] if slope in called]
        points = [p for f in dict.fromkeys(called + owners) for p in self.points(f)]
        others = (a for a in self.given.claim.symbols if a.sort == "vector")
        return [(p, None) for p in self._distinct(points if called else list(others))]

    def _instances(self, says: Term, values: dict[Term, Term]) -> Iterator[list[Term | Said]]:
        if says.op != "forall":
            yield []
            return
        z, domain, body = says.args
        for point, reason in self._candidates(z, substitute(domain, values), body):
            for rest in self._instances(body, values | {z: point}):
                yield [reason or point, *rest]

    def _at(self, said: Said, ways: dict[Member, list[Term | Said]], member: Member) -> Said:
        for way in ways[member]:
            given = self.given
            said = given.at_member(said, way) if isinstance(way, Said) else given.at(said, way)
        return said

    def universal(self, with_norms: bool) -> Iterator[Family]:
        """Short subgradients say all of a Lipschitz function, except beside unsquared norms."""
        functions = (f for f in self.said.values() if with_norms or not f["low"])
        steep = [said for f in functions for _, said in f["lipschitz"]]
        for said in self._universal + steep:
            body, variables = said.says, Member()
            while body.op == "forall" and body.args[0].sort == "vector":
                variables, body = (*variables, body.args[0]), body.args[2]
            if body.op not in ("le", "lt", "eq") or body.args[0].sort not in ("int", "real"):
                continue
            ways: dict[Member, list[Term | Said]] = {}
            for way, _ in zip(self._instances(said.says, {}), range(MOST_MEMBERS)):
                member = tuple(w.says.args[0] if isinstance(w, Said) else w for w in way)
                ways[member] = way
            members = _once_each(body, variables, list(ways)) if len(variables) == 2 else list(ways)
            yield Family(_as_one_product(body), variables, members, partial(self._at, said, ways))

    # Interpolation inequalities

    def subgradients(self, f: Term) -> dict[Member, Said]:
        """At least one at each of the function's points, if its class gives it any."""
        given, rows, points = self.given, self.rows[f], self.points(f)
        for slope, smooth in self.said[f]["gradient"][:1]:
            values = ({t.f: f, t.G: slope, t.x: point} for point in points)
            return {(at[t.x], slope(at[t.x])): given.cite("gradient", at, smooth) for at in values}
        if low := self.best(f, "low"):
            slope, have = slope_symbol(f), {self.span.mark(point) for point, _ in rows}
            some = given.cite("subgradients", {t.f: f, t.mu: low[0], t.e: slope}, low[1])
            rows |= {
                (p, slope(p)): given.at(some, p) for p in points if self.span.mark(p) not in have
            }
        return rows

    def _labelled(self, v: Term) -> Term:
        """A gradient as a claim writes it."""
        for f, said in self.said.items():
            if v.op == "apply" and any(slope is v.args[0] for slope, _ in said["gradient"]):
                return maps.gradient_at(f, *v.args)
        return v

    def _cited(
        self, name: str, values: dict[Term, Term], rows: dict[Member, Said], *premises: Said
    ) -> Family:
        """A theorem about a point x with a slope u, or also about another, y with v."""
        conclusion = t.TABLE[name].sequent.conclusion
        count = 2 if t.y in conclusion.free else 1
        theirs, ours = (t.x, t.u, t.y, t.v)[: 2 * count], (x, u, y, v)[: 2 * count]
        template = _readable(substitute(conclusion, values | dict(zip(theirs, ours))))
        members = [sum(some, ()) for some in permutations(rows, count)]

        def said(member: Member) -> Said:
            slopes = (rows[member[k : k + 2]] for k in range(0, len(member), 2))
            cited = self.given.cite(name, values | dict(zip(theirs, member)), *premises, *slopes)
            if len(rows) > MOST_READ:
                return cited
            says = substitute(template, dict(zip(ours, map(self._labelled, member))))
            return Said(says, lambda: self.given.step("restate", says, by=[cited.fact]), name)

        return Family(template, ours, _once_each(template, ours, members), said)

    def _is_below(self, low: Term, high: Term) -> bool:
        with suppress(Rejected):
            return self.span.sample(low) < self.span.sample(high) and bool(
                self.given.prove(low < high)
            )
        return False

    def between_points(self) -> Iterator[Family]:
        for f in list(self.said):
            if f.sort == maps.FUNCTION:
                rows, first = self.subgradients(f), dict[object, Member]()
                for row in rows:  # each once, however it is written
                    with suppress(Rejected):
                        first.setdefault(tuple(map(self.span.mark, row)), row)
                yield from self._of_function(f, {row: rows[row] for row in first.values()})
            for _, said in self.said[f]["low"]:
                if has.is_maximal_monotone.read(said.says):
                    yield self._cited("monotone_graph", {t.A: f}, self.rows[f], said)

    def _of_function(self, f: Term, rows: dict[Member, Said]) -> Iterator[Family]:
        low, high, steepest = (self.best(f, quality) for quality in ("low", "high", "lipschitz"))
        if low and high and self.said[f]["quadratic"]:
            yield from self._of_quadratic(f, low, high)
        elif low and high and self._is_below(low[0], high[0]):
            values = {t.f: f, t.mu: low[0], t.modulus: high[0]}
            yield self._cited("two_points", values, rows, low[1], high[1])
        else:
            if low and high and is_zero(high[0] - low[0]):
                self._of_parabola(f, rows, low, high)
            for name, bound, symbol in (
                ("lower_model", low, t.mu),
                ("upper_model", high, t.modulus),
            ):
                if bound:
                    yield self._cited(name, {t.f: f, symbol: bound[0]}, rows, bound[1])
        if steepest:
            yield self._cited("bounded_slope", {t.f: f, t.B: steepest[0]}, rows, steepest[1])
        for least, said in self.minima if high and self.span.sample(high[0]) > 0 else ():
            convex = low and self.span.sample(low[0]) >= 0
            if high and not convex and least.functions == [f] and least.over is None:
                yield self._floor(f, rows, least.point, said, high)

    def _of_parabola(
        self, f: Term, rows: dict[Member, Said], low: tuple[Term, Said], high: tuple[Term, Said]
    ) -> None:
        for one, other in pairwise(list(rows)):
            values = {t.f: f, t.mu: low[0], t.modulus: high[0]}
            values |= dict(zip((t.x, t.u, t.y, t.v), one + other))
            premises = low[1], high[1], rows[one], rows[other]
            self.take(self.given.cite("one_curvature", values, *premises))

    def _floor(
        self, f: Term, rows: dict[Member, Said], at: Term, least: Said, high: tuple[Term, Said]
    ) -> Family:
        """The least value is at most that which a gradient step promises."""
        L, given = high[0], self.given
        template = f(at) <= f(x) - dot(u, u) / (2 * L)

        def said(member: Member) -> Said:
            point, slope = member
            values = {t.f: f, t.modulus: L, t.x: point, t.u: slope, t.y: point - slope / L}
            step = given.cite("upper_model", values, high[1], rows[member])
            goal = substitute(template, {x: point, u: slope})
            return given.combined(goal, least.why, (1, step), (1, given.at(least, values[t.y])))

        return Family(template, (x, u), list(rows), said)

    def _of_quadratic(
        self, f: Term, low: tuple[Term, Said], high: tuple[Term, Said]
    ) -> Iterator[Family]:
        given, points, (slope, smooth) = self.given, self.points(f), self.said[f]["gradient"][0]
        root = given.new(f"root_{f.name}", "fun vector")
        values = {t.f: f, t.G: slope, t.mu: low[0], t.modulus: high[0], t.e: root}
        both = given.cite(
            "quadratic", values, self.said[f]["quadratic"][0][1], smooth, low[1], high[1]
        )
        pairs = [(a, b) for k, a in enumerate(points) for b in points[k:]]
        rises = [pair for pair in pairs if pair[0] is not pair[1]]
        bends = [(*pair, points[0]) for pair in pairs if points[0] not in pair]
        for k, variables, members in ((0, (x, y), rises), (1, (x, y, u), bends)):
            part = given.part(both, k)
            at = partial(lambda said, member: given.at(said, *member), part)
            yield Family(given.at(part, *variables).says, variables, list(members), at)
