"""The set on which a closed form is nonnegative: an interval or a box where it is one, and else a
list of plain conditions."""

from collections.abc import Iterator, Sequence

from verify.kernel.algebra import is_zero, ratio
from verify.kernel.ring import Ratio
from verify.numeric.ranges import constant
from verify.results.closed_forms import plainest
from verify.terms.build import ZERO, Interval, Reals, Space, all_of, eq, holds, named, sqrt, total
from verify.terms.printing import text
from verify.terms.term import Term, term
from verify.terms.tidy import is_negative, negated


def _coefficients(g: Term, atom: Term) -> dict[int, Term]:
    """Of `g` as a polynomial in an atom, by degree."""
    whole, found = ratio(g), dict[int, Ratio]()
    for monomial, c in whole.top.items():
        degree = dict(monomial).get(atom, 0)
        part = Ratio.of({monomial - {(atom, degree)}: c}, whole.bottom)
        found[degree] = found.get(degree, Ratio.number(0)) + part
    return {degree: part.term() for degree, part in found.items()}


def _conditions(g: Term) -> Iterator[Term]:
    """Terms that are all nonnegative just where `g` is: 1 - |x| gives 1 - x and 1 + x."""
    for atom in ratio(g).atoms() if g.free else ():
        parts = _coefficients(g, atom)
        if atom.op not in ("min", "max", "abs") or not parts.keys() <= {0, 1} or 1 not in parts:
            continue
        if not parts[1].free and constant(parts[1] if atom.op == "min" else -parts[1]) > 0:
            for case in (atom.args[0], -atom.args[0]) if atom.op == "abs" else atom.args:
                yield from _conditions(parts.get(0, ZERO) + parts[1] * case)
            return
    if g.free or not constant(g) >= 0:
        yield plainest(g)


def _ends(g: Term, x: Term) -> tuple[list[Term], list[Term]] | None:
    """The lower and upper bounds that g >= 0 puts on x, if `g` is a line or a concave parabola."""
    parts = _coefficients(g, x)
    if any(part.free for part in parts.values()) or not parts.keys() <= {0, 1, 2}:
        return None
    a, b, c = (parts.get(degree, ZERO) for degree in (2, 1, 0))
    if a is ZERO and (constant(b) > 0 or constant(b) < 0):
        return ([-c / b], []) if constant(b) > 0 else ([], [-c / b])
    if constant(a) < 0 and constant(b**2 - 4 * a * c) >= 0:
        root = sqrt(b**2 - 4 * a * c)
        return [(root - b) / (2 * a)], [(-root - b) / (2 * a)]
    return None


def _interval(conditions: Sequence[Term], x: Term) -> Term | None:
    ends = [_ends(g, x) for g in conditions]
    lows, highs = ([end for pair in ends if pair for end in pair[side]] for side in (0, 1))
    if None in ends or lows[1:] or highs[1:]:
        return None
    if lows and highs:
        return Interval(plainest(lows[0]), plainest(highs[0]))
    label = r"[#1, \infty)" if lows else r"(-\infty, #1]"
    return named(label, Reals, *map(plainest, lows + highs)) if lows or highs else Reals


def _relation(g: Term, equation: bool) -> Term:
    """g >= 0 or g = 0, with its unknowns on the left and no minus sign that can be avoided."""
    terms = g.args if g.op == "add" else (g,)
    plus = total(part for part in terms if not is_negative(part))
    minus = total(negated(part) for part in terms if is_negative(part))
    if equation:
        return eq(plus, minus) if plus.free else eq(minus, plus)
    return minus <= plus


def region(g: Term, member: Term, coordinates: Sequence[Term]) -> Term:
    """The points at which g >= 0. `g` is in their `coordinates`, and `member` is one's name."""
    conditions = list(dict.fromkeys(_conditions(g)))
    sides = {_interval([c for c in conditions if x in c.free], x) for x in coordinates}
    if len(sides) == 1 and all(c.free for c in conditions) and (side := sides.pop()) is not None:
        if not coordinates[1:]:
            return side
        d = term(len(coordinates))
        return Space(d) if side is Reals else named("#1^{#2}", side, side, d)
    relations = []
    for k, c in enumerate(conditions):
        opposite = [n for n, other in enumerate(conditions) if is_zero(c + other)]
        if all(n > k for n in opposite):
            relations.append(_relation(c, equation=bool(opposite)))
    relations.sort(key=lambda p: (p.op == "eq", text(p)))
    return named(r"\{#1\}", Reals, holds("#1 : #2", member, all_of(*relations)))
