"""Limits, by asymptotic series."""

from fractions import Fraction
from functools import reduce
from math import factorial
from typing import NamedTuple

from verify.kernel.closed.region import Region
from verify.kernel.closed.ring import summands
from verify.kernel.derivatives import derivative
from verify.kernel.rejection import Rejected, require
from verify.terms.build import ONE, ZERO, atan, exp, log, node, pi, total
from verify.terms.signs import NEGATIVE, NONZERO, POSITIVE
from verify.terms.term import Term, fresh, replace, term, variable

Order = tuple[Fraction, int]  # an exponent of h: (r, 0) is r, and (r, 1) is some number above r
NEGLIGIBLE: Order = Fraction(1000), 0  # the order of a series that is exact


class Series(NamedTuple):
    """A sum of c h^e as h falls to 0, with an error O(h^r) for each r below `order`.

    A coefficient may hold the variable that stands for log(1/h), but only under field operations,
    roots and logarithms, so that it and its reciprocal grow more slowly than any power of 1/h.
    """

    parts: dict[Fraction, Term]
    order: Order = NEGLIGIBLE

    @property
    def lead(self) -> Order:
        return (min(self.parts), 0) if self.parts else self.order


def _sum(a: Order, b: Order) -> Order:
    return a[0] + b[0], a[1] | b[1]


def _constant(c: Term) -> Series:
    return Series({} if c is ZERO else {Fraction(0): c})


class _Expansion:
    """Series of at most `size` parts, where x is the series `value` and `logarithm` is log(1/h)."""

    def __init__(self, region: Region, x: Term, logarithm: Term, value: Series, size: int) -> None:
        self.region, self.x, self.logarithm, self.size = region, x, logarithm, size
        self.done = {x: value}

    def gather(self, parts: list[tuple[Fraction, Term]], order: Order) -> Series:
        kept: dict[Fraction, Term] = {}
        for e in sorted({e for e, _ in parts if (e, 0) < order}):
            if len(kept) == self.size:
                return Series(kept, (e, 0))
            if (c := self.region.normal(total(c for f, c in parts if f == e))) is not ZERO:
                kept[e] = c
        return Series(kept, order)

    def add(self, a: Series, b: Series) -> Series:
        return self.gather([*a.parts.items(), *b.parts.items()], min(a.order, b.order))

    def multiply(self, a: Series, b: Series) -> Series:
        parts = [(e + f, c * d) for e, c in a.parts.items() for f, d in b.parts.items()]
        return self.gather(parts, min(_sum(a.order, b.lead), _sum(b.order, a.lead)))

    def analytic(self, f: Term, centre: Term, step: Series) -> Series:
        """Taylor's formula for f(centre + step), where f is analytic at `centre`."""
        require(step.lead > (0, 0) and self.logarithm not in centre.free, "no expansion")
        out, power = Series({}), _constant(ONE)
        for k in range(self.size):
            c = replace(f, {self.x: centre}) / factorial(k)
            out = self.add(out, self.multiply(_constant(c), power))
            f, power = derivative(f, self.x), self.multiply(power, step)
        return self.add(out, Series({}, power.lead))

    def leading(self, a: Series, signs: int) -> tuple[Fraction, Term, Series]:
        """(e, c, rest) such that a = c h^e (1 + rest)."""
        e = a.lead[0]
        require(a.parts and self.region.shows(a.parts[e], signs), "no leading term")
        rest = Series({f: c for f, c in a.parts.items() if f > e}, a.order)
        return e, a.parts[e], self.multiply(rest, Series({-e: 1 / a.parts[e]}))

    def power(self, a: Series, q: Fraction) -> Series:
        if q.denominator == 1 and 0 < q <= 64:
            return reduce(self.multiply, [a] * int(q))
        e, c, rest = self.leading(a, NONZERO if q.denominator == 1 else POSITIVE)
        return self.multiply(Series({e * q: c**q}), self.analytic(self.x**q, ONE, rest))

    def function(self, op: str, a: Series) -> Series:
        if op == "log":
            e, c, rest = self.leading(a, POSITIVE)
            start = _constant(log(c) - e * self.logarithm)
            return self.add(start, self.analytic(log(self.x), ONE, rest))
        centre = a.parts.get(Fraction(0), ZERO)
        step = Series({e: c for e, c in a.parts.items() if e}, a.order)
        if op in ("sin", "cos") and (step.lead <= (0, 0) or self.logarithm in centre.free):
            return Series({}, (Fraction(0), 0))
        if a.parts and a.lead < (0, 0):  # the argument grows like a power of 1/h
            up = self.region.shows(a.parts[a.lead[0]], POSITIVE)
            require(up or self.region.shows(a.parts[a.lead[0]], NEGATIVE), "no leading term")
            if op == "atan":
                inverse = self.analytic(-atan(self.x), ZERO, self.power(a, Fraction(-1)))
                return self.add(_constant(pi / 2 if up else -pi / 2), inverse)
            require(op == "erfc" or (op == "exp" and not up), "no expansion")
            return _constant(term(2) if op == "erfc" and not up else ZERO)
        if op == "exp":
            return self.multiply(self.exponential(centre), self.analytic(exp(self.x), ZERO, step))
        require(op != "asin" or self.region.shows(1 - centre**2, POSITIVE), "no expansion")
        require(op in ("sin", "cos", "asin", "atan", "erfc"), "no expansion")
        return self.analytic(node(op, self.x), centre, step)

    def exponential(self, c: Term) -> Series:
        """exp(d - k log(1/h)) is exp(d) h^k."""
        k = self.region.normal(-derivative(c, self.logarithm))
        d = self.region.normal(c + k * self.logarithm)
        require(self.logarithm not in k.free | d.free, "no expansion")
        if k.op == "num":
            return Series({k.data: exp(d)})
        for least in range(4, -5, -1):
            if self.region.shows(k - least, POSITIVE):
                return Series({}, (Fraction(least), 1))
        raise Rejected("no expansion")

    def of(self, t: Term) -> Series:
        if t not in self.done:
            self.done[t] = self.expand(t) if self.x in t.free else _constant(self.region.normal(t))
        return self.done[t]

    def expand(self, t: Term) -> Series:
        if t.op == "add":
            return reduce(self.add, map(self.of, t.args))
        if t.op == "mul":  # a large exponential may cancel a small one, so they are taken together
            powers = [arg.args[0] for arg in t.args if arg.op == "exp"]
            others = [arg for arg in t.args if arg.op != "exp"]
            return reduce(self.multiply, map(self.of, [exp(total(powers)), *others]))
        if t.op == "pow" and t.args[1].op == "num":
            return self.power(self.of(t.args[0]), t.args[1].data)
        return self.function(t.op, self.of(t.args[0]))

    def limit(self, t: Term) -> Term:
        parts = (self.multiply(_constant(term(q)), self.of(m)) for q, m in summands(t))
        series = reduce(self.add, parts, Series({}))
        require(series.order > (0, 0) and series.lead >= (0, 0), "no finite limit")
        return series.parts.get(Fraction(0), ZERO)


def limit(region: Region, t: Term, x: Term, end: Term | None, side: int) -> Term:
    """The finite limit of a normal form as x falls (`side` 1) or rises (-1) to `end`.

    An `end` of None is infinite. `region` has no fact about x, and `t` is defined on the way.
    """
    logarithm = fresh(variable("L"), t, x, *region.variables, *([] if end is None else [end]))
    inner = region.assume(logarithm - 2**64, POSITIVE)
    if end is None:
        ways = [Series({Fraction(-1): term(-side)}), _constant(-side * logarithm)]
    else:
        ways = [Series({**_constant(region.normal(end)).parts, Fraction(1): term(side)})]
    for size in (2, 4, 7):
        for value in ways:
            try:
                found = _Expansion(inner, x, logarithm, value, size).limit(t)
            except Rejected:
                continue
            if logarithm not in found.free:
                return found
            if end is not None or value is ways[0]:
                return limit(region, found, logarithm, None, -1)
    raise Rejected("no limit was found")
