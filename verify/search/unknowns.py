"""Turns unknown numbers and the conditions on them into knobs, since a random point would never
meet an equation, and seldom a narrow inequality.

An equation is solved for one unknown, which then needs no knob. On request an unknown is also
*tied* to those that bound it: under `y <= x` it becomes `x - slack`, with a knob for the slack.
That puts the boundary and thin regions within reach.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, combinations, product

from verify.kernel.algebra import ratio
from verify.kernel.rejection import Rejected
from verify.numeric.instance import Instance
from verify.numeric.knobs import Knob
from verify.numeric.ranges import constant, ranges, sign
from verify.terms.build import ceil, floor, maximum, minimum, total
from verify.terms.solving import bounds, degree, solution
from verify.terms.term import Term, fresh, substitute, subterms, term, variable

SINGULAR = "singular"  # the variant of a shape in which no equation is solved by an inverse
GRAIN = 10**45  # an irrational bound is moved inwards to a multiple of its inverse
MOST_IMPLIED = 60  # conditions that eliminating variables may add
_RATIONAL = frozenset({"num", "var", "add", "neg", "mul", "div", "abs", "min", "max"})
_SMALL = [*map(Fraction, (1, -1, 2, 3, 4, 5, 10)), Fraction(1, 2)]


def is_rational(t: Term) -> bool:
    """Whether `t` is rational wherever its variables are."""
    return all(
        u.op in _RATIONAL or (u.op == "pow" and u.args[1].sort == "int") for u in subterms(t)
    )


def _is_identity(p: Term) -> bool:
    with suppress(Rejected, ArithmeticError):
        return ratio(p.args[0] - p.args[1]).constant == 0
    return False


def _on_quadric(gap: Term, xs: Sequence[Term]) -> dict[Term, Term] | None:
    """A rational point of gap = 0 at which it is smooth, if there is a very simple one."""
    supports = chain(combinations(xs, 1), [xs], combinations(xs[:12], 2))
    for support, size in product(supports, _SMALL):
        point = {x: term(size if x in support else 0) for x in xs}
        if constant(substitute(gap, point)) == 0:
            x = support[0]
            up, down = (constant(substitute(gap, point | {x: point[x] + h})) for h in (1, -1))
            if up != down:
                return point
    return None


class Unknowns:
    """Says in `instance` what each of `variables` is: call `solve`, and then `make_knobs`."""

    def __init__(
        self,
        instance: Instance,
        variables: Sequence[Term],
        conditions: Sequence[Term],
        negative: bool = False,
    ) -> None:
        """`negative` asks for the root x = -1 of an equation such as x^n = 1, and not for x = 1."""
        self.instance, self.free = instance, list(variables)
        self.negative, self.has_negative_root = negative, False
        self.conditions = [p for p in conditions if not p.free.isdisjoint(variables)]
        self.solved: set[Term] = set()  # the equations that hold by construction
        self._names = list(variables)
        self._open: list[Term] = []  # the equations that are still to be solved

    def _new(self, name: str, sort: str = "real") -> Term:
        self._names.append(fresh(variable(name, sort), *self._names))
        return self._names[-1]

    def solve(self) -> None:
        """Solve as many equations as it can, preferring ways that keep the point rational."""
        equations = {p: p for p in self.conditions if p.op == "eq"}
        while equations:
            if SINGULAR in self.instance.shape:  # where some equations follow from the others
                equations = {p: now for p, now in equations.items() if not _is_identity(now)}
            self._open = list(equations.values())
            ways = (
                (p, values)
                for way in (self._rationally, self._by_chords, self._by_roots)
                for p, now in equations.items()
                for values in way(now)
            )
            if (found := next(ways, None)) is None:
                return
            p, values = found
            del equations[p]
            if all(x.sort == "real" for x in values):
                self.solved.add(p)
                self.instance.provisos.append(abs(p.args[0] - p.args[1]) < 1 + abs(p.args[0]))
            for x, value in values.items():
                self.free.remove(x)
                self.instance.define(x, value)
            equations = {q: substitute(now, values) for q, now in equations.items()}
            self.conditions = [substitute(q, values) for q in self.conditions if q.op != "eq"]

    def _unknowns(self, p: Term) -> list[Term]:
        """Those in the fewest equations come first, since solving for them spoils no other."""
        among = [x for x in self.free[::-1] if x in p.free]
        return sorted(among, key=lambda x: (x.sort == "int", sum(x in q.free for q in self._open)))

    def _is_negative(self, base: Term) -> bool:
        possible = sign(ranges(base.free, self.conditions), base) <= 0
        self.has_negative_root |= possible
        return possible and self.negative

    def _rationally(self, p: Term) -> Iterator[dict[Term, Term]]:
        return self._by_roots(p, rational=True)

    def _by_roots(self, p: Term, rational: bool = False) -> Iterator[dict[Term, Term]]:
        """Solve for one unknown. A knob that is 0 or 1 chooses the sign of an even root."""
        choice = self._new("branch", "int")
        unknowns = self._unknowns(p)
        if rational:  # a rounded integer seldom meets the equation, so a root is better
            unknowns = [x for x in unknowns if x.sort == unknowns[0].sort]
        for x in unknowns:
            found = solution(p, x, 2 * choice - 1, self._is_negative)
            if found is None or (rational and not is_rational(found.value)):
                continue
            if choice in found.value.free:
                self.free.append(choice)
                self.conditions += [choice >= 0, choice <= 1]
            self.instance.provisos += found.provisos
            self.conditions += found.provisos
            yield {x: found.value if x.sort == "real" else floor(found.value + Fraction(1, 2))}
        self._names.remove(choice)

    def _by_chords(self, p: Term) -> Iterator[dict[Term, Term]]:
        """A line through a rational point of a quadric meets it again at a rational point."""
        a, b = p.args
        if a.op == "sqrt" and (b.op == "sqrt" or (b.op == "num" and b.data > 0)):
            a, b = a.args[0], b.args[0] if b.args else b**2
        a, b = (_without_roots(side) for side in (a, b))
        gap, xs = a - b, self._unknowns(p)
        real = len(xs) > 1 and all(x.sort == "real" for x in xs)
        if not (real and degree(gap, frozenset(xs)) == 2 and is_rational(gap)):
            return
        if (base := _on_quadric(gap, xs)) is not None:
            way = {x: self._new(f"toward_{x.name}") for x in xs}
            self.free += way.values()
            up, down = (substitute(gap, {x: base[x] + s * way[x] for x in xs}) for s in (1, -1))
            yield {x: base[x] + way[x] * ((down - up) / (up + down)) for x in xs}

    def make_knobs(self, tied: bool) -> bool:
        """For the unknowns that are left. Returns whether any can be tied to others. They are
        taken out one by one, as in Fourier-Motzkin elimination, so no tie is circular."""
        box, any_tied = ranges(self.free, self.conditions), False
        coupled = [p for p in self.conditions if p.op in ("le", "lt") and len(p.free) > 1]
        implied: list[Term] = []
        ties: dict[Term, list[tuple[int, Term, bool]]] = {}
        while coupled:
            solved = {
                x: {p: list(bounds(p, x, partial(sign, box))) for p in coupled if x in p.free}
                for x in self.free[::-1]
                if x not in ties
            }
            usable = [x for x in solved if any(solved[x].values())]
            if not usable:
                break
            x = min(usable, key=lambda x: (not all(solved[x].values()), x.sort == "int"))
            ties[x] = [(s, end, p.op == "lt") for p, ends in solved[x].items() for s, end in ends]
            any_tied, knob = True, box[x]
            ends = [(-1, knob.low, knob.open_low), (1, knob.high, knob.open_high)]
            ties[x] += [(s, term(end), strict) for s, end, strict in ends if end is not None]
            new = [
                low < high if strict or also else low <= high
                for (s, low, strict), (t, high, also) in product(ties[x], repeat=2)
                if s < t and (low.free or high.free)
            ][: MOST_IMPLIED - len(implied)]
            implied += new
            coupled = [p for p in coupled + new if x not in p.free and len(p.free) > 1]
            box = ranges(self.free, self.conditions + implied)
        for x in self.free:
            if tied and x in ties:
                self._tie(x, ties[x])
            else:
                self.instance.knob(x, box[x])
        return any_tied

    def _tie(self, x: Term, ends: Sequence[tuple[int, Term, bool]]) -> None:
        """Put x between its `ends`. Each is (1 for an upper bound or -1, the bound, strict)."""

        def inner(side: int, end: Term, strict: bool) -> Term:
            inward, outward = (floor, ceil) if side > 0 else (ceil, floor)
            if x.sort == "int":
                return outward(end) - side if strict else inward(end)
            return end if is_rational(end) else inward(end * GRAIN) / GRAIN

        lows, highs = ([inner(*end) for end in ends if end[0] == side] for side in (-1, 1))
        open_low, open_high = (
            x.sort == "real" and any(strict for s, _, strict in ends if s == side)
            for side in (-1, 1)
        )
        knob = Knob(Fraction(0), None, open_low or (open_high and not lows), whole=x.sort == "int")
        if lows and highs:
            knob = replace(knob, high=Fraction(1), open_high=open_high, whole=False)
        slack = self.instance.knob(
            self._new(f"slack_{x.name}", "int" if knob.whole else "real"), knob
        )
        if lows and highs:
            slack = (minimum(*highs) - maximum(*lows)) * slack
            slack = floor(slack + Fraction(1, 2)) if x.sort == "int" else slack
        self.instance.define(x, maximum(*lows) + slack if lows else minimum(*highs) - slack)


def _without_roots(t: Term) -> Term:
    """`t` with u for each sqrt(u)^2 among its summands. They are equal where `t` is defined."""
    if t.op == "add":
        return total(map(_without_roots, t.args))
    squared = t.op == "pow" and t.args[0].op == "sqrt" and t.args[1] is term(2)
    return t.args[0].args[0] if squared else t
