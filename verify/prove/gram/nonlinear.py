"""What is not linear in a Gram matrix: norms that are not squared, minima, maxima and products."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import combinations, product

from verify.kernel import trusted
from verify.kernel.algebra import normal, ratio
from verify.kernel.checker import Fact, branches, gap
from verify.prove.gram.given import Given, Said
from verify.terms.forms import meant
from verify.terms.term import Term

MOST_NORMS = 8


def _is_norm(t: Term) -> bool:
    """Or any other root of an unknown."""
    return t.op == "sqrt" and any(u.sort == "vector" for u in meant(t))


def has_norm(t: Term) -> bool:
    """Whether a norm is left once the squares of norms are multiplied out."""
    return any(map(_is_norm, ratio(t).atoms()))


def is_better_squared(a: Term, b: Term) -> bool:
    """Whether squaring both sides removes the norms and brings in no other product of unknowns."""

    def is_multiple(t: Term) -> bool:
        atoms = [u for u in ratio(t).atoms() if any(w.sort == "vector" for w in meant(u))]
        return len(atoms) <= 1 and all(map(_is_norm, atoms)) and not has_norm(t * t)

    return has_norm(b - a) and is_multiple(a) and is_multiple(b)


def squared(given: Given, said: Said) -> Said | None:
    """a² <= b² from a <= b, where a is a norm or a number; and likewise for an equation."""
    a, b = said.says.args
    if a.sort == "matrix" or not is_better_squared(a, b):
        return None
    if said.says.op == "eq":
        return given.combined(Term("eq", (a * a, b * b)), said.why, (a + b, said))

    def prove() -> Fact:
        total = given.step("combine", a + b >= 0, 1, 2, by=[said.fact, given.prove(a >= 0)])
        both = given.step("product", by=[said.fact, total])
        return given.step("combine", a**2 <= b**2, 1, by=[both])

    return Said(a**2 <= b**2, prove, said.why)


def _one_side(given: Given, piecewise: Term, k: int) -> Said:
    """A minimum is at most its k-th branch, and a maximum or an absolute value at least that."""
    cases = branches(piecewise)
    goal = piecewise <= cases[k][1] if piecewise.op == "min" else cases[k][1] <= piecewise

    def arm(n: int) -> Fact:
        with given.p.suppose(cases[n][0]) as case:
            equal, sign = (
                given.p.step("branch", piecewise, data=n),
                1 if piecewise.op == "min" else -1,
            )
            weight = (n != k) * (2 if piecewise.op == "abs" else 1)
            return given.step("combine", goal, sign, weight, by=[equal, case])

    return Said(
        goal, lambda: given.p.either(cases[0][0], arm(0), arm(1)), f"a property of {piecewise.op}"
    )


def _of_pieces(given: Given, values: Iterable[Term]) -> Iterator[Said]:
    waiting, done = list(values), set()
    while waiting:
        if (t := waiting.pop()).op in ("min", "max", "abs") and t not in done:
            done.add(t)
            for said in map(partial(_one_side, given, t), (0, 1)):
                waiting += ratio(gap(said.says)).atoms()
                yield said


def bounds_on(
    given: Given, values: Iterable[Term], terms: Sequence[Term], unsquared: Sequence[Said]
) -> Iterator[Said]:
    """What is known of the model's values. `terms` hold them as they were written, and `unsquared`
    are the hypotheses of which the model has only the squares."""
    yield from _of_pieces(given, values)
    atoms = [u for t in values for u in ratio(t).atoms()]
    if not any(_is_norm(u) or u.op == "dot" for u in atoms):
        return
    yield from unsquared
    terms = [t for t in terms if t.op != "forall"]
    inside = [t for t in meant(*terms) if t.op == "dot"]
    vectors = list({normal(v): v for t in inside for v in t.args}.values())[:MOST_NORMS]
    facts = given.cite("direction", {trusted.e: given.new("direction", "fun vector")})
    schwarz, square, below, attained, unit = (given.part(facts, k) for k in range(5))
    if any(len(ratio(t).atoms()) > 1 or t.op == "pow" for t in values):
        for a, b in combinations(vectors, 2):
            yield from (given.at(schwarz, a, b), given.at(schwarz, a, -b), given.at(square, a, b))
    measured = [t.args[0].args[0] for t in meant(*terms) if _is_norm(t) and t.args[0].op == "dot"]
    measured = list({normal(v): v for v in measured}.values())[:MOST_NORMS]
    for a in measured:
        yield from (given.at(attained, a), given.at(unit, a))
    for a, b, sign in product(measured, measured, (1, -1)):
        if a is not b or sign < 0:
            yield given.at(below, a, b if sign > 0 else -b)
