"""Random terms and finite models of their variables. The evaluator, which shares no code with the
checker, says what is true in a model."""

from fractions import Fraction

import pytest

from verify.numeric.arrays import TooLarge, Truth
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.terms.build import (
    E,
    Finite,
    Law,
    Range,
    Sample,
    Sign,
    Signs,
    Sum,
    Sup,
    cut,
    dot,
    exp,
    function,
    lam,
    log,
    named,
    node,
    put,
    repeat,
    rows,
    sqrt,
    trace,
    variables,
    vec,
    where,
)
from verify.terms.term import term, variable

NUMBERS = [*map(Fraction, (-2, -1, 0, 0, 1, 1, 2, 4)), Fraction(1, 2), Fraction(-1, 4)]


class Model:
    """A value for each variable, drawn when it is first met."""

    def __init__(self, random):
        self.random, self.values = random, {}
        self.outcomes = [Fraction(1, 2), *random.sample(NUMBERS, 1)]

    def _draw(self, x):
        pick, t = self.random.choice, variable("t")
        match x.sort:
            case "real":
                return term(pick(NUMBERS + 2 * self.outcomes))
            case "int":
                return term(pick([2, 3] if x.name == "n" else [-1, 0, 1, 1, 2, 2, 3]))
            case "vector":
                return vec(*(pick(NUMBERS) for _ in range(pick([1, 2, 2]))))
            case "matrix":
                return rows(*(vec(pick(NUMBERS), pick(NUMBERS)) for _ in range(2)))
            case "fun real":
                return lam(t, pick(NUMBERS) * t * t + pick(NUMBERS) * t + pick(NUMBERS))
            case "law real":
                return Law([1, pick([1, 2, 5])], self.outcomes if x.name == "P" else NUMBERS[-2:])
            case "set real":
                return Finite(Fraction(1, 2), pick(NUMBERS))
            case "sample real":
                return put(repeat(self.outcomes[0]), pick([1, 2]), pick(self.outcomes))
        raise NotImplementedError(x.sort)

    def __call__(self, p):
        for x in sorted(p.free - self.values.keys(), key=lambda x: x.data):
            self.values[x] = self._draw(x)
        try:
            return Evaluator(Enclosures, {}, self.values)(p)
        except TooLarge:
            return Truth.unknown()._replace(defined=Truth.unknown().sure)

    def meets(self, propositions):
        return all(self(p).sure.all() for p in sorted(propositions, key=lambda p: p.key))


class Terms:
    """There are few names, so that they clash: with each other, across sorts, and with those that
    the normal form gives to bound variables."""

    reals, integers = variables("x s j"), variables("i j", "int")
    vectors, samples = variables("v w", "vector"), variables("S T", "sample real")
    n, f, matrices = variable("n", "int"), function("f"), variables("A B", "matrix")
    P, Q = variables("P Q", "law real")

    def __init__(self, random):
        self.pick = random.choice

    def one(self, *makers):
        return self.pick(makers)()

    def index(self):
        i = self.pick(self.integers)
        return term(self.pick([i, i, i, i - 1, i + 1, 0, 1, 1, 2, self.n, self.n]))

    def span(self):
        return Range(self.pick([1, 1, self.index()]), self.pick([self.n, self.index()]))

    def law(self):
        """A variable and a law for it."""
        x, v, S = map(self.pick, (self.reals, self.vectors, self.samples))
        return self.one(
            lambda: (x, self.pick([self.P, self.P, self.Q, Sign])),
            lambda: (x, Law([1, 2], [Fraction(1, 2), self.real(0)])),
            lambda: (S, Sample(self.P, self.n)),
            lambda: (v, Signs(2)),
        )

    def domain(self):
        x, domain = self.one(
            self.law,
            lambda: (self.pick(self.integers), self.span()),
            lambda: (self.pick(self.reals), variable("X", "set real")),
        )
        return x, self.pick([domain, domain, named("D", domain)])

    def about(self, x, depth=1):
        """A number that is likely to depend on x."""
        if x.sort == "sample real":
            read = self.one(lambda: x, lambda: self.spliced(x, 1))[self.index()]
        elif x.sort == "int":
            read = self.one(lambda: x, lambda: self.sample(2)[x])
        else:
            read = dot(x, self.vector(0)) if x.sort == "vector" else x
        other = self.real(depth)
        return self.pick(
            [read * other, read + other, self.f(read) * other, read * read - other, other]
            + [other / (read * read + 1)]
        )

    def spliced(self, S, depth):
        return self.one(
            lambda: cut(self.index(), S, self.sample(depth - 1)),
            lambda: cut(self.index(), self.sample(depth - 1), S),
            lambda: put(S, self.index(), self.pick(self.reals)),
            lambda: put(S, (i := self.index()), self.pick(self.samples)[i]),
        )

    def sample(self, depth):
        if depth <= 0 or self.pick([True, False, False]):
            return self.pick(self.samples)
        return self.spliced(self.sample(depth - 1), depth)

    def mean(self, depth):
        x, law = self.law()
        return E(x, law, self.about(x, depth))

    def sum(self, depth):
        i = self.pick(self.integers)
        return Sum(i, *self.span().args, self.about(i, depth))

    def sup(self, depth):
        x, domain = self.domain()
        return Sup(x, domain, self.about(x, depth))

    def vector(self, depth):
        if depth <= 0:
            return self.pick(self.vectors)
        d, i, x = depth - 1, self.pick(self.integers), self.pick(self.reals)
        A, B = self.pick(self.matrices), self.pick(self.matrices)
        return self.one(
            lambda: self.vector(d) - self.real(d) * self.vector(d),
            lambda: self.vector(d) / self.real(0),
            lambda: vec(self.real(d), self.real(0)),
            lambda: A * (B * self.vector(d)) - B * (A * self.vector(d)),
            lambda: Sum(i, *self.span().args, self.about(i, 0) * self.vector(d)),
            lambda: E(x, self.P, self.about(x, 0) * self.vector(d)),
        )

    def piecewise(self, depth):
        a, b, c = (self.real(depth) for _ in range(3))
        extreme = node(self.pick(["min", "max"]), *self.pick([(a, b), (a, b, c)]))
        return self.pick([abs(a), extreme, where(self.relation(0), a, b)])

    def real(self, depth):
        if depth <= 0:
            return term(self.pick([*self.reals, *self.reals, *self.integers, self.pick(NUMBERS)]))
        d, (A, B) = depth - 1, self.matrices
        return self.one(
            lambda: self.real(d) + self.real(d),
            lambda: self.real(d) * self.real(d) - self.real(d),
            lambda: self.real(d) / self.real(d),
            lambda: self.real(d) ** self.pick([2, 3, -1, 0, *NUMBERS[-2:], self.real(0)]),
            lambda: self.pick([sqrt, log, exp, self.f])(self.pick(NUMBERS) * self.real(d)),
            lambda: sqrt((a := self.real(d)) * self.pick([a, 8, self.real(0)])) ** self.index(),
            lambda: exp(self.pick(NUMBERS) * log(self.real(d)) + self.real(0)),
            lambda: log(exp(self.real(0)) * self.real(d)),
            lambda: named("N(#1)", self.real(d), self.real(0)),
            lambda: dot(self.vector(d), self.vector(d)) + trace(A * B * A),
            lambda: self.sample(2)[self.index()],
            lambda: self.piecewise(d),
            *(lambda make=make: make(d) for make in 2 * (self.mean, self.sum, self.sup)),
        )

    def order(self):
        return self.pick(["le", "le", "lt", "eq", "ne"])

    def relation(self, depth=1):
        return node(self.order(), self.real(depth), self.real(0))


@pytest.fixture(scope="session")
def model():
    return Model


@pytest.fixture(scope="session")
def terms():
    return Terms
