"""Moves that reshape a goal: by factors, cases, substitutions and relaxations."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import permutations
from math import lcm

from verify.kernel.closed.region import linear
from verify.kernel.closed.ring import summands, unscale
from verify.kernel.derivatives import derivative
from verify.kernel.rejection import Rejected
from verify.numeric import balls
from verify.numeric.intervals import LINE, Box, ball
from verify.prove.closed.effort import size
from verify.prove.closed.roots import roots
from verify.prove.closed.slopes import anchors, vanishes
from verify.prove.closed.view import Move, View, atoms, by_name, is_algebraic
from verify.terms import signs as sign
from verify.terms.build import ONE, pi
from verify.terms.signs import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    within,
)
from verify.terms.term import Term, replace, subterms, term

FEW = 6  # integers that are taken one by one


def forced(v: View) -> Iterator[Move]:
    """Steps that lose nothing, so that no other need be tried."""
    region = v.region
    for x in sorted(by_name(region.variables), key=lambda x: x.sort == "int"):
        low, high = region.box.get(x, LINE)
        if low == high and (value := balls.rational(low)) is not None:
            yield [("substitute", x, term(value))]
        for end, signs in region.bounds(x):
            if signs == NIL and (x.sort == "real" or end.sort == "int"):
                yield [("substitute", x, end)]
    if v.goal.signs == NIL:
        yield [("have", v.f, NONNEGATIVE), ("have", v.f, NONPOSITIVE)]
    for x in by_name(region.variables - v.f.free):
        if sum(x in t.free for t in region.facts) == len(region.bounds(x)) and x.sort == "real":
            yield [("forget", x)]


def roundings(v: View) -> Iterator[Move]:
    """Prove the claim with 1/2 in place of 1/2 + 1e-13, say. The simpler claim is exactly tight on
    some curve, from which a derivative can be followed."""
    for t in reversed(list(subterms(v.goal.term))) if len(v.variables) > 1 else ():
        if not t.free and (c := v.region.normal(t)).op == "num":
            simple = c.data.limit_denominator(1000)
            if 0 < abs(c.data - simple) < abs(simple) / 10**10:
                sharper = replace(v.goal.term, {t: term(simple)})
                if v.samples.signs(sharper) != NIL:
                    yield [("compare", sharper)]
                return


def by_factors(v: View) -> Iterator[Move]:
    """Prove of each factor the sign that it has at all the samples."""
    constant, factors = v.form
    if not factors or (len(factors) == 1 and factors[0][1] == 1) or not v.samples.count:
        return
    wanted, product = [], sign.of(constant)
    for f, n in factors:
        side = NONZERO if n % 2 == 0 or v.goal.signs == NONZERO else v.samples.side(f)
        wanted.append(side | NIL if side and (n < 0 or v.goal.signs & NIL) else side or ANY)
        product = sign.times(product, sign.power(wanted[-1], n))
    if within(product, v.goal.signs):
        yield [("factors", wanted)]


def by_changing_factors(v: View) -> Iterator[Move]:
    """Cases on the smallest factor that changes sign."""
    changing = [f for f, n in v.form.factors if n % 2 and not v.samples.side(f)]
    if len(v.form.factors) > 1 and changing:
        yield v.decide_sign(min(changing, key=size))


def by_pieces(v: View, among: Iterable[Term]) -> Iterator[Move]:
    """Cases that remove an abs, a min, a max, or a power whose base may be zero."""
    for atom in (a for t in among for a in atoms(t)):
        u = atom.args[0]
        if atom.op == "abs" and not v.is_signed(u):
            yield v.decide_sign(u)
        elif atom.op in ("min", "max") and v.region.normal(atom) is atom:
            yield v.decide_sign(u - atom.args[1])
        elif atom.op != "pow" or atom.args[1].op == "num" or atom not in v.atoms:
            continue
        elif v.region.shows(u, NIL):
            yield [("cases", atom.args[1], NIL)]
        elif not v.region.shows(u, NEGATIVE):
            yield [("cases", u, NEGATIVE if v.region.shows(u, NONPOSITIVE) else POSITIVE)]
        else:
            continue
        return


def by_signs(v: View) -> Iterator[Move]:
    """Signs that would let a logarithm or a root of a product be taken apart."""
    for atom in v.atoms:
        if atom.op in ("log", "pow") and len(factors := v.region.form(atom.args[0]).factors) > 1:
            yield from (v.decide_sign(f) for f, _ in factors[:1] if not v.is_signed(f))
        elif atom.op == "binomial":
            n, k = atom.args
            yield from (
                [("cases", t, POSITIVE)]
                for t in (k + 1, n - k + 1)
                if not v.region.shows(t, POSITIVE)
            )


def by_conditions(v: View) -> Iterator[Move]:
    """Turn a condition that is not linear, such as x^2 < 2, into bounds on a variable."""
    for t, signs in v.region.facts.items():
        if any(linear(t, x) for x in t.free) and len(t.free) == 1:
            continue
        for x in by_name(t.free):
            for root in [] if linear(t, x) or (len(t.free) > 1 and signs != NIL) else v.roots(t, x):
                if v.is_signed(x - root):
                    continue
                seen = v.samples.signs(x - root)
                if signs == NIL:
                    yield [("cases", x - root, NIL)]
                elif seen | NIL != ANY:
                    yield [("have", x - root, seen | NIL)]
                else:
                    yield [("cases", x - root, NEGATIVE)]


def contrapositions(v: View) -> Iterator[Move]:
    """Suppose the goal false and refute a condition, the largest first."""
    for t in sorted(v.region.facts, key=size, reverse=True):
        plain = v.region.facts[t] == NONZERO or any(linear(t, x) for x in t.free)
        if not (v.samples.count and plain):
            yield [("contrapose", t)]


def by_integers(v: View, few_only: bool) -> Iterator[Move]:
    """Halve a short range of an integer, or split the first values off a long one."""
    for x in v.variables:
        low, high = (balls.rational(end) for end in v.region.box.get(x, LINE))
        if x.sort != "int":
            continue
        if low is not None and high is not None and high - low <= (FEW if few_only else 64):
            yield [("cases", x - (low + high) // 2, POSITIVE)]
        elif not few_only and v.samples.count:
            start, way = (low, 1) if low is not None else (high, -1) if high is not None else (0, 0)
            for k in (0, 2, 6, 30) if way else (0,):
                yield [("cases", x - start - way * k, NEGATIVE if way < 0 else POSITIVE)]


def by_residues(v: View) -> Iterator[Move]:
    """Remainders that would decide_sign a floor, or a power of -1."""
    for atom in v.atoms:
        if atom.op == "floor" or (atom.op == "pow" and atom.args[0] is -ONE):
            for q, x in summands(atom.args[-1]):
                modulus = q.denominator if atom.op == "floor" else 2
                if x.op == "var" and x.sort == "int" and 1 < modulus <= 12:
                    yield [("residues", x, modulus)]
                    return


def by_parity(v: View) -> Iterator[Move]:
    """A power of -1 is taken as 1 and as -1."""
    yield from [[("parity", a)] for a in v.atoms if a.op == "pow" and a.args[0] is -ONE][:1]


def inversions(v: View) -> Iterator[Move]:
    """In one variable: the argument of a function becomes the variable."""
    (x,), u = v.variables, v.new_variable("u")
    for t in dict.fromkeys(a.args[0] for a in v.atoms if not is_algebraic(a)):
        if x.sort == "real" and t is not x and not atoms(t):
            for value in roots(v.region, t - u, x):
                if v.samples.signs(replace(value, {u: t}) - x) == NIL:
                    yield [("let", u, t), ("substitute", x, value)]
                    return


def relaxations(v: View) -> Iterator[Move]:
    """Bound a floor or a gamma by smooth terms, or take its small arguments apart."""
    for atom in reversed(v.atoms):
        u = atom.args[0]
        if atom.op == "floor":
            low, high = map(balls.rational, v.region.enclose(u))
            yield [("relax", atom, v.new_variable("θ"), 0)]
            if low is not None:  # the first values, one by one or by halves
                k = (low + high) // 2 + 1 if high is not None and high - low < 40 else low // 1 + 1
                for j in (k, k + 1, k + 4):
                    if v.samples.changes_sign(u - j) or v.samples.signs(u - j) & NIL:
                        yield [("cases", u - j, NEGATIVE)]
            return
        if atom.op == "gamma":
            gammas = [
                (a, v.new_variable(f"θ{i}")) for i, a in enumerate(v.atoms) if a.op == "gamma"
            ]
            yield from ([("relax", *pair, n) for pair in gammas] for n in (0, 1, 2, 4))
            if v.in_one_variable:
                yield from (
                    [("cases", u - k, NEGATIVE)] for k in (4, 32) if v.samples.changes_sign(u - k)
                )
            return


def changes_of_variable(v: View) -> Iterator[Move]:
    """Where two variables occur only as their sum, product or ratio, make that one variable."""
    if len(v.variables) < 2:
        return
    u = v.new_variable("u")
    inner = [a.args[0] for a in v.atoms if len(a.args[0].free) > 1]
    for t in dict.fromkeys([*inner, *(x / y for x, y in permutations(v.variables[:3], 2))]):
        for x in by_name(t.free):
            with suppress(Rejected):
                slope = v.region.normal(derivative(t, x))
                if x in slope.free or x.sort == "int" or not v.region.shows(slope, NONZERO):
                    continue
                if not v.is_defined(t):
                    continue
                value = v.region.normal(x + (u - t) / slope)
                region = v.region.assume(u, v.region.signs(t))
                factors = region.form(replace(v.f, {x: value})).factors
                if max((len(f.free) for f, _ in factors), default=0) < len(v.variables):
                    yield [("let", u, t), ("substitute", x, value)]
                    return


def without_roots(v: View) -> Iterator[Move]:
    """Where several variables stand under square roots, make those roots the variables."""
    roots = [a for a in v.atoms if a.op == "pow" and a.args[1] is term(Fraction(1, 2))]
    bare = [a for a in roots if a.args[0].op == "var" and a.args[0].sort == "real"]
    if bare and len(roots) > 1:
        names = [(v.new_variable(f"r{k}"), a) for k, a in enumerate(bare)]
        yield [step for u, a in names for step in (("let", u, a), ("substitute", a.args[0], u**2))]


def zeros(v: View, stuck: Box | None) -> Iterator[Move]:
    """In one variable: cases at an exact zero of the gap, near the box where bisection stuck."""
    (x,) = v.variables
    points = []
    for end, signs in v.region.bounds(x):
        if signs == NONZERO and not v.is_signed(x - end):
            yield [("cases", x - end, NEGATIVE)]
            return
    if v.samples.signs(v.f) == NIL:
        return
    if stuck is None:
        points = anchors(v, x)
    elif (place := balls.rational(ball(stuck.get(x, LINE)).mid())) is not None:
        turns = balls.rational((balls.exact(place) / v.value(pi)).mid()) or Fraction(0)
        points = [term(place.limit_denominator(10**6)), turns.limit_denominator(24) * pi]
        for divisor in (ONE, *v.atoms, x):
            with suppress(Rejected):
                points += v.roots(derivative(v.f / divisor, x), x)
    low, high = v.region.box.get(x, LINE)
    for a in points:
        if low < v.value(a) < high and vanishes(v, x, a) and not v.is_signed(x - a):
            yield [("cases", x - a, NEGATIVE)]
            return


def by_periods(v: View) -> Iterator[Move]:
    """Look at one period, where a variable's range is longer."""
    for x in v.variables:
        low, high = v.region.box.get(x, LINE)
        angles = [unscale(a.args[0]) for a in v.atoms if a.op in ("sin", "cos")]
        turns = lcm(*(q.denominator for q, inner in angles if inner is x))
        if angles and not high - low < 7 * turns:
            yield [("periodic", x, turns)]


def open_ends(v: View) -> Iterator[Move]:
    """Treat the end of a range as a case of its own, so that the rest may divide by x - end."""
    for x in v.variables:
        for end, signs in v.ends(x, POSITIVE) + v.ends(x, NEGATIVE):
            if signs & NIL and x.sort == "real" and not v.region.shows(x - end, NONZERO):
                yield [("cases", x - end, NIL)]
