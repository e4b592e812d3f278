"""Moves that argue from a derivative. Each starts from an *anchor*: a value of a variable at which
the gap's sign can be shown, and away from which the gap rises."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import takewhile

from verify.kernel.closed.certificate import Step
from verify.kernel.closed.region import linear
from verify.kernel.closed.ring import coefficients, raised
from verify.kernel.derivatives import derivative
from verify.kernel.rejection import Rejected
from verify.kernel.ring import multiply
from verify.numeric import balls
from verify.prove.closed.effort import size
from verify.prove.closed.view import Move, View, atoms, is_algebraic
from verify.terms.build import ONE, ZERO, pi
from verify.terms.signs import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    opposite,
    times,
)
from verify.terms.term import Term, replace, term

SIMPLER_DERIVATIVE = ("log", "atan", "asin", "erfc")  # differentiation removes these


def anchors(v: View, x: Term) -> list[Term]:
    """Values of x at which a claim is apt to be tight."""
    found = [ZERO, ONE, -ONE, term(Fraction(1, 2)), *(y for y in v.variables if y is not x)]
    for atom in v.atoms:
        if x in atom.args[0].free:
            found += v.roots(atom.args[0] - (1 if atom.op in ("log", "pow") else 0), x)
        for inner, row in coefficients(atom.args[0]).items() if atom.op == "log" else ():
            if inner.op == "exp" and len(row) == 2 and 0 in row:  # where its two terms balance
                middles = v.roots(atom.args[0] - 2 * row[0], x)
                found += [*middles, *(v.region.normal(2 * m) for m in middles)]
        if atom.op in ("sin", "cos"):
            found += [pi / 2, pi, -pi / 2, -pi]
    return list(dict.fromkeys(found))


def vanishes(v: View, x: Term, at: Term) -> bool:
    return v.samples.signs(replace(v.f, {x: at})) == NIL


def _monotone_from(v: View, x: Term, end: Term | None, side: int) -> Iterator[Move]:
    """Steps that show that the gap rises as x leaves `end`. `side` is the sign of x - end."""
    start = None if end is None else replace(v.f, {x: end})
    if start is not None and v.samples.signs(start) & NEGATIVE:
        return
    by_limit = start is None or not v.is_defined(start)
    if not by_limit and not v.strict:
        yield [("monotone", x, end, side | NIL, False, NONNEGATIVE, side | NIL)]
    elif not v.strict:
        yield [("monotone", x, end, side, True, NONNEGATIVE, side | NIL)]
    else:
        gap = side if by_limit else side | NIL
        if start is None or by_limit or v.samples.signs(start) == POSITIVE:
            yield [("monotone", x, end, gap, by_limit, POSITIVE, side | NIL)]
        yield [("monotone", x, end, side, by_limit, NONNEGATIVE, side)]


def _divisors(v: View, x: Term) -> list[Term]:
    """Coefficients to divide by: differentiation removes the log of log(x), not of x*log(x)."""
    found = []
    for atom, row in coefficients(v.f).items():
        bare = atom is x and any(a.op in ("exp", "sin", "cos") and x in a.free for a in v.atoms)
        if (bare and max(row) == 1) or (atom.op in SIMPLER_DERIVATIVE and x in atom.free):
            factors = v.region.form(row[max(row)]).factors
            found.append(multiply(raised(f, n) for f, n in factors if x in f.free))
    return list(dict.fromkeys(found))


def _difficulty(v: View, t: Term) -> int:
    """A guess at how hard the sign of `t` is to prove."""
    hard = [f for f, n in v.region.form(t).factors if n % 2 and not v.is_signed(f)]
    v.effort.spend(10 * size(t))
    return sum(size(f) + sum(6 if is_algebraic(a) else 20 for a in atoms(f)) for f in hard)


def _variants(v: View, x: Term) -> Iterator[tuple[Move, View]]:
    """Goals that say the same as this one, and may have a simpler derivative in x."""
    yield [], v
    steps: list[Step] = [("logarithms", side) for side in _sides(v)]
    steps += [
        ("divide", divisor if sign == POSITIVE else -divisor)
        for divisor in _divisors(v, x)
        if divisor is not ONE and (sign := v.samples.side(divisor))
    ]
    for step in steps:
        with suppress(Rejected):
            yield [step], v.after(step)


def _slopes(v: View, x: Term) -> list[tuple[int, Move, View, Term]]:
    """Each variant with its derivative, the easiest first."""
    found = []
    for first, w in _variants(v, x):
        with suppress(Rejected):
            slope = derivative(w.f, x)
            found.append((_difficulty(w, slope), first, w, slope))
    return sorted(found, key=lambda row: row[0])


def _cut_point(v: View, x: Term, t: Term, side: int, short: bool) -> list[Term]:
    """A simple number such that `t` keeps one sign from there to the lower (POSITIVE) or upper end
    of x. If `short`, one near that end."""
    rows = list(zip(v.samples.values(x), v.samples.pattern(t)))[:: 1 if side == POSITIVE else -1]
    rows = [(y, s) for y, s in rows if s & NONZERO]
    run = [y for y, _ in takewhile(lambda row: row[1] == rows[0][1], rows)]
    if len(run) < 3:
        return []
    i = max(1, min(len(run) - 2, 9 if short else len(run) * 3 // 4))
    low, high = sorted(balls.rational(y.mid()) or Fraction(0) for y in run[i - 1 : i + 1])
    for k in range(0, 64):
        if (simple := Fraction(high * 2**k // 1, 2**k)) >= low:
            return [term(simple)]
    return []


def near_end(v: View, x: Term, side: int) -> Iterator[Move]:
    """In one variable: split off a piece, at the lower (POSITIVE) or upper end of x, on which the
    gap is monotone."""
    ends = [b.end for b in v.ends(x, side)]
    for divisor in _divisors(v, x):
        if v.samples.changes_sign(divisor) and (cut := _cut_point(v, x, divisor, side, False)):
            yield [("cases", x - cut[0], side)]
    for short in (False, True):
        for _, first, w, slope in _slopes(v, x):
            seen = [s for s in w.samples.pattern(slope) if s & NONZERO]
            for at in (
                _cut_point(w, x, slope, side, short) if short or not w.samples.side(slope) else ()
            ):
                piece = [*first, ("cases", x - at, side)]
                rises = seen[0 if side == POSITIVE else -1] == side
                start = (ends[0] if ends else None, side) if rises else (at, opposite(side))
                with suppress(Rejected):
                    yield from (piece + move for move in _monotone_from(v.after(*piece), x, *start))


def _in_variable(v: View, x: Term, slope: Term) -> Iterator[tuple[int, Term | None, Move]]:
    """Moves in x, each with a penalty and the anchor that it leads to."""
    seen = v.samples.signs(slope)
    for side in (POSITIVE, NEGATIVE):
        if seen & opposite(side) or not seen:
            continue
        ends = [b.end for b in v.ends(x, side)]
        for end in list[Term | None](ends) or [None]:
            yield from ((0, end, move) for move in _monotone_from(v, x, end, side))
        if len(ends) > 1 and v.samples.changes_sign(ends[0] - ends[1]):
            yield 20, ends[0], [("cases", ends[0] - ends[1], NEGATIVE)]
        for a in anchors(v, x) if seen == NIL or not v.in_one_variable else ():
            if a not in ends and v.samples.side(x - a) == side and vanishes(v, x, a):
                yield from ((10, a, move) for move in _monotone_from(v, x, a, side))
    if v.in_one_variable and seen != NIL:
        return
    turns = v.roots(slope, x)
    for a in dict.fromkeys(turns + anchors(v, x)):
        if v.samples.changes_sign(x - a):
            pairs = zip(v.samples.pattern(slope), v.samples.pattern(x - a))
            if all(times(s, t) != NEGATIVE for s, t in pairs):
                yield 0, a, [("cases", x - a, NEGATIVE)]
            elif vanishes(v, x, a) and v.samples.signs(replace(slope, {x: a})) == NIL:
                yield 20, ZERO, [("cases", x - a, NEGATIVE)]
            elif a in turns or vanishes(v, x, a) or v.samples.signs(replace(slope, {x: a})) == NIL:
                yield 60, a, [("cases", x - a, NEGATIVE)]
    lows, highs = v.ends(x, POSITIVE), v.ends(x, NEGATIVE)
    if lows and highs and seen | NIL == ANY:
        curvature = derivative(slope, x)
        ends = [lows[0].end, highs[0].end]
        by_limit = not all(v.is_defined(replace(v.f, {x: end})) for end in ends)
        for signs in (NONPOSITIVE, NEGATIVE) if v.strict else (NONPOSITIVE,):
            if not v.samples.signs(curvature) & POSITIVE:
                yield 0, ends[0], [("concave", x, *ends, by_limit, signs)]


def linear_moves(v: View) -> Iterator[Move]:
    """In a variable of degree one, the least value is at an end."""
    for x in v.variables:
        if x.sort == "real" and (line := linear(v.f, x)) is not None:
            ends = {
                side: [b.end for b in v.ends(x, side) if not b.end.free]
                for side in (POSITIVE, NEGATIVE)
            }
            if side := v.samples.side(line[1]):
                yield from (move for end in ends[side] for move in _monotone_from(v, x, end, side))
            elif all(ends.values()):
                yield [("concave", x, ends[POSITIVE][0], ends[NEGATIVE][0], False, NONPOSITIVE)]


def monotone_moves(v: View) -> Iterator[Move]:
    """In any variable, the easiest first."""
    ranked = []
    for x in v.variables:
        ranked += [
            (3 * size(v.f) + 60, v.decide_sign(divisor))
            for divisor in ([] if v.in_one_variable else _divisors(v, x))
            if v.samples.changes_sign(divisor)
        ]
        for difficulty, first, w, slope in _slopes(v, x):
            with suppress(Rejected):
                for penalty, anchor, move in _in_variable(w, x, slope):
                    if anchor is not None and w.is_defined(start := replace(w.f, {x: anchor})):
                        penalty += _difficulty(w, start) // 2
                    penalty += 0 if anchor is None else 30 * len(atoms(anchor))
                    ranked.append(
                        (difficulty + penalty, move if move[0][0] == "cases" else first + move)
                    )
    yield from (move for _, move in sorted(ranked, key=lambda pair: pair[0]))


def _sides(v: View) -> list[Term]:
    """Ways to read the gap as one positive term less another, where one is a power."""
    found = []
    for atom, row in coefficients(v.f).items():
        if atom.free and atom.op in ("exp", "pow") and len(row) == 2:
            parts = [c * raised(atom, n) if n else c for n, c in row.items()]
            signs = [v.samples.side(part) for part in parts]
            if sorted(signs) == [NEGATIVE, POSITIVE]:
                found.append(v.region.normal(parts[signs.index(POSITIVE)]))
    return list(dict.fromkeys(found))[:3]


def logarithm_moves(v: View, simplifying: bool) -> Iterator[Move]:
    """Take logarithms of both sides. If `simplifying`, only where that leaves no exponential and no
    nested logarithm; else only where it does."""
    for side in _sides(v):
        with suppress(Rejected):
            left = v.after(("logarithms", side)).atoms
            harder = any(a.op == "exp" or (a not in v.atoms and atoms(a.args[0])) for a in left)
            if (not harder and any(a.op == "exp" for a in v.atoms)) == simplifying:
                yield [("logarithms", side)]
    powers = [row for atom, row in coefficients(v.f).items() if atom.op == "exp" and atom.free]
    for row in powers if (len(powers) > 1) == simplifying else ():
        factors = [f for c in row.values() for f, _ in v.region.form(c).factors]
        changing = [f for f in factors if v.samples.changes_sign(f)]
        if len(row) == 2 and len(changing) == 1 and not atoms(changing[0]):
            yield v.decide_sign(changing[0])  # on one side of it, logarithms can be taken
            return


def root_moves(v: View) -> Iterator[Move]:
    """Raise both sides to a power to remove a root. A root of a polynomial beside an exp or a log
    is left for a derivative to deal with."""
    for atom, row in coefficients(v.f).items():
        if not (atom.op == "pow" and atom.free and is_algebraic(atom) and set(row) == {0, 1}):
            continue
        if all(map(is_algebraic, atoms(atom))) and not all(map(is_algebraic, v.atoms)):
            continue
        if changing := [c for c in row.values() if v.samples.changes_sign(c)]:
            yield v.decide_sign(changing[0])
        else:
            side = row[0] if v.samples.side(row[0]) == POSITIVE else row[1] * atom
            yield [("powers", side, atom.args[1].data.denominator)]
