"""Guesses a closed form for a number. A guess is called exact only once it is proved."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import log10

from flint import fmpz_mat

from verify.numeric import balls
from verify.numeric.ranges import constant
from verify.results.closed_forms import neat
from verify.terms.build import cos, cosh, exp, log, pi, sin, sinh, sqrt, tan, tanh
from verify.terms.term import Term, term

DIGITS = 32  # that a guess must match
SPARE = 12  # of those, beyond the digits that its coefficients could fit by chance


def value(t: Term) -> Fraction | None:
    x = constant(t)
    return balls.rational(x) if balls.rational(x) is not None else balls.rational(x.mid())


def matches(t: Term, x: Fraction) -> bool:
    near = value(t)
    return near is not None and abs(near - x) <= (abs(near) or 1) / Fraction(10**DIGITS)


def _relation(numbers: list[Fraction]) -> list[int] | None:
    """Small integers by which these add up to nearly 0."""
    scale = 10**DIGITS / max(map(abs, numbers))
    places = range(len(numbers))
    lattice = [[int(i == j) for j in places] + [round(numbers[i] * scale)] for i in places]
    *found, _ = map(int, fmpz_mat(lattice).lll().tolist()[0])
    return found if sum(log10(1 + abs(c)) for c in found) < DIGITS - SPARE - 4 else None


@cache
def _atoms() -> list[tuple[Term, Fraction]]:
    e, roots = exp(1), [sqrt(n) for n in (2, 3, 5, 6, 7)]
    found = [*roots, pi, e, *(log(n) for n in (2, 3, 5)), pi**2, sqrt(pi), sqrt(2 * pi), exp(2)]
    found += [sqrt(e), sqrt(2 * e), pi * sqrt(2), pi * sqrt(3), pi**3, log(pi), log(2) ** 2]
    found += [f(1) for f in (sin, cos, tan, sinh, cosh, tanh)] + [e * log(2), e / sqrt(2 * pi)]
    found += [
        sqrt(log(2)),
        sqrt(2 * log(2)),
        exp(1 / e),
        *(n ** term(Fraction(1, 3)) for n in (2, 3)),
    ]
    return [(t, value(t) or Fraction(1)) for t in found]


def _linear(a: int, b: int, t: Term) -> Term:
    return term(a) if not b else b * t + a if a else b * t


def _guesses(x: Fraction) -> Iterator[Term]:
    yield term(x.limit_denominator(10**9))
    for t, y in _atoms():
        if (c := _relation([x, Fraction(1), y])) and c[0]:
            yield _linear(-c[1], -c[2], t) / c[0]
    if (square := (x * x).limit_denominator(10**7)) and x:
        yield sqrt(square) if x > 0 else -sqrt(square)
    for t, y in _atoms():
        if c := _relation([x, x * y, Fraction(1), y]):
            yield _linear(-c[2], -c[3], t) / _linear(c[0], c[1], t)


def closed_form(x: Fraction, *hints: Term) -> Term | None:
    """`hints` are tried where no short form fits."""
    for guess in _guesses(x):
        if matches(guess, x):
            with suppress(ArithmeticError):
                return neat(guess)
    return next((hint for hint in hints if matches(hint, x)), None)
