"""On a finite model every mean exists, so the rules of finiteness are tried on heavy tails.

Each variable is at least 1 and unbounded. A positive term is then of the order of a sum of
monomials, and their exponents say exactly which means and suprema are finite.
"""

from fractions import Fraction
from random import Random

from verify import E, Sup, maximum, sqrt, term, variable, variables
from verify.kernel.finiteness import absolutely, termwise

x, y, s = NAMES = variables("x y s")
(P, Q), X = variables("P Q", "law real"), variable("X", "set real")
BINDERS = {x: (E, P), y: (E, Q), s: (Sup, X)}
FINITE_FOR = {P: lambda e: e < 3, Q: lambda e: e < 2, X: lambda e: e <= 0}  # an exponent


def exponents(t, moving=None):
    """Those of each monomial, by variable. None if a mean or a supremum is infinite, unless no
    variable that is `moving` around it occurs in it: then it stands for some number."""
    if moving is not None and t.free.isdisjoint(moving):
        return [{}]
    if t.op in ("var", "num"):
        return [{t: 1} if t.op == "var" else {}]
    binds = t.op in ("E", "sup")
    moving = {*(moving or ()), *t.args[:binds]}
    parts = [exponents(arg, moving) for arg in t.args[2 * binds :]]
    if None in parts:
        return None
    if binds:
        bound, fine = t.args[0], FINITE_FOR[t.args[1]]
        rest = [{v: e for v, e in m.items() if v is not bound} for m in parts[0]]
        return rest if all(fine(m.get(bound, 0)) for m in parts[0]) else None
    if t.op == "mul":
        return [{v: a.get(v, 0) + b.get(v, 0) for v in a | b} for a in parts[0] for b in parts[1]]
    if t.op in ("sqrt", "pow"):
        power = t.args[1].data if t.op == "pow" else Fraction(1, 2)
        return [{v: power * e for v, e in m.items()} for m in parts[0]]
    return [m for part in parts for m in part]


def holds(p):
    return holds(p.args[2]) if p.op == "forall" else exponents(p.args[0]) is not None


def bound(random, body):
    v = random.choice(NAMES)
    return BINDERS[v][0](v, BINDERS[v][1], body)


def positive(random, depth):
    if not depth:
        return random.choice([term(2), *NAMES, random.choice(NAMES) ** -1])
    a, b = positive(random, depth - 1), positive(random, random.randrange(depth))
    return random.choice([a + b, a * b, a * b, maximum(a, b), sqrt(a), a**2, bound(random, a)])


def test_what_is_finite_by_its_parts_is_finite():
    random, seen = Random(0), set()
    for _ in range(1000):
        body = positive(random, 3)
        t = bound(random, random.choice([body, bound(random, body)]))
        shown, true = all(map(holds, termwise(t))), exponents(t) is not None
        assert true or not shown, t
        seen.add(shown)
    assert seen == {True, False}


def test_two_means_may_change_places_just_where_the_body_has_a_joint_mean():
    random, seen = Random(1), set()
    for _ in range(500):
        body = positive(random, 2)
        shown = all(map(holds, absolutely([("E", x, P), ("E", y, Q)], body)))
        if (monomials := exponents(body, NAMES)) is not None:
            assert shown == all(m.get(x, 0) < 3 and m.get(y, 0) < 2 for m in monomials), body
            seen.add(shown)
    assert seen == {True, False}
