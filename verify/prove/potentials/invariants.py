"""What a method keeps true at every index, though no hypothesis says so."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from verify.kernel import trusted as t
from verify.kernel.checker import Fact
from verify.kernel.rejection import Rejected
from verify.prove.context import Stuck
from verify.prove.gram.given import Said
from verify.prove.gram.model import Model
from verify.prove.induction.carry import for_every_index
from verify.prove.induction.indices import reindexed
from verify.prove.induction.steps import SIDE
from verify.prove.parametric.instances import shifts
from verify.prove.parametric.parameters import is_scalar
from verify.prove.potentials.horizon import Horizon
from verify.terms import maps
from verify.terms.build import Vectors, dot, eq, within
from verify.terms.sequences import rule_in
from verify.terms.term import Term, term


def recursions(horizon: Horizon) -> dict[Term, tuple[int, int]]:
    """The sequences whose terms come from earlier ones: the first index of each, and how many
    earlier terms a step may read."""
    given, found = horizon.question.given, dict[Term, tuple[int, int]]()
    for rule in filter(None, (rule_in(part.says) for s in given.said for part in given.parts(s))):
        read = shifts(rule) if rule.first.op == "num" else []
        lead, least = (f((d for _, d in read), default=0) for f in (max, min))
        for a, d in read if lead > least else ():
            if d == lead and (a.sort == "fun vector" or is_scalar(rule.condition)):
                start, depth = found.get(a, (int(rule.first.data) + least, 1))
                found[a] = min(start, int(rule.first.data) + least), max(depth, lead - least)
    return found


def _ends(horizon: Horizon) -> list[Term]:
    """Steps may be stated only up to the horizon."""
    rules = filter(None, (rule_in(s.says) for s in horizon.question.given.said))
    endless = all(rule.last is None for rule in rules)
    return [horizon.n + 2] if endless else [horizon.n + 1, horizon.n]


def _bounds(horizon: Horizon, a: Term, start: int) -> Iterator[Said]:
    """Signs, and the growth of the sequences that accelerate a method: a(k + 1)² - a(k + 1) = a(k)²
    gains a half at each step, and so does the inverse, or the root, of its other forms."""
    p, k = horizon.question.p, horizon.k
    x, steps = a(k), reindexed(k - start)
    growing = [x >= a(start) + steps / 2, x * (steps * a(start) + 2) <= 2 * a(start)]
    for kinds in ([x >= 1, x > 0, x >= 0], [x <= 1], growing, [4 * x >= steps**2]):
        for statement, last in ((s, last) for s in kinds for last in _ends(horizon)):
            with suppress(Rejected), p.aside():
                always = for_every_index(p, k, [statement], term(start), last, budget=2 * SIDE)
                break
        else:
            continue
        yield Said.of(p.know(p.line("by induction", always)), "by induction")


def _moved(horizon: Horizon, membership: Fact, equation: Fact) -> Fact:
    """From b in C and a = b: a in C."""
    p, (a, b), home = horizon.question.p, equation.says.args, membership.says.args[1]
    z = p.new("z", "vector")
    renamed = p.step("unroll", within(z, home), by=[membership, p.step("assume", eq(z, b))])
    always = p.step("generalise", z, Vectors, by=[p.step("discharge", eq(z, b), by=[renamed])])
    with p.knowing(equation):
        return p.at(always, a)


def _share(model: Model, point: Term, one: Term, other: Term) -> Term | None:
    """The s for which the point may be one + s (other - one)."""
    way, _ = model.span.in_free_atoms(other - one)
    atom = next(iter(way), None)
    part = model.span.in_free_atoms(point - one)[0].get(atom) if atom is not None else None
    return None if atom is None or part is None else reindexed((part / way[atom]).term())


def _member(horizon: Horizon, point: Term, home: Term, *facts: Said) -> Fact:
    """It is one that is known to be in the set, or lies between two such."""
    question = replace(horizon.knowing(*facts).question, goal=dot(point, point) >= 0)
    with question.p.scope():
        model = question.model([dot(point, point)], *question.posed(question.goal))
        members = {row[0]: said for row, said in model.classes.rows[home].items()}
        candidates = list(members.items())
        for (x, one), (y, other) in combinations(members.items(), 2):
            for _, convex in model.classes.said[home]["low"][:1]:
                if (s := _share(model, point, x, y)) is not None:
                    values = {t.C: home, t.x: x, t.y: y, t.s: s}
                    said = model.given.cite("segment", values, convex, one, other)
                    candidates.append((said.says.args[0], said))
        for other_point, said in candidates:
            with suppress(Rejected):
                if other_point is point:
                    return said.fact
                if equal := model.span.equal(point, other_point):
                    return _moved(horizon, said.fact, equal.fact)
    raise Stuck("cannot show", within(point, home))


def _memberships(horizon: Horizon, x: Term, start: int, home: Term) -> Iterator[Said]:
    p, k = horizon.question.p, horizon.k

    def step(before: Fact) -> Fact:
        return _member(horizon, x(k + 1), home, Said.of(before, "the induction hypothesis"))

    for first, last in ((term(start + d), last) for d in (0, 1) for last in _ends(horizon)):
        with suppress(Rejected), p.aside():
            base = _member(horizon, x(first), home)
            always = horizon.always(within(x(k), home), first, last, base, step)
            break
    else:
        return
    yield Said.of(p.line("by induction", always), "by induction")


def with_invariants(horizon: Horizon) -> Horizon:
    found, symbols = recursions(horizon), horizon.question.given.claim.symbols
    for a, (start, _) in found.items():
        if a.sort != "fun vector":
            horizon = horizon.knowing(*_bounds(horizon, a, start))
    for home in (x for x in symbols if x.sort == maps.SET):
        for a, (start, _) in found.items():
            if a.sort == "fun vector":
                horizon = horizon.knowing(*_memberships(horizon, a, start, home))
    return horizon
