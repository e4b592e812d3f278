"""Sets of signs, as bit masks. Every fact and every goal says that a term's sign is in a set."""

from fractions import Fraction

NEGATIVE, NIL, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
SYMBOLS = {1: "<", 2: "=", 3: "<=", 4: ">", 5: "!=", 6: ">="}


def of(number: Fraction | int) -> int:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NIL


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def opposite(signs: int) -> int:
    return signs & NIL | (signs & NEGATIVE and POSITIVE) | (signs & POSITIVE and NEGATIVE)


def times(a: int, b: int) -> int:
    return (a & POSITIVE and b) | (a & NEGATIVE and opposite(b)) | (a & NIL and b and NIL)


def plus(a: int, b: int) -> int:
    if (a & POSITIVE and b & NEGATIVE) or (a & NEGATIVE and b & POSITIVE):
        return ANY
    return (a | b) & NONZERO | a & b & NIL


def power(signs: int, n: int) -> int:
    """The signs of a whole power, where it is defined."""
    if n == 0:
        return POSITIVE
    signs &= NONZERO if n < 0 else ANY
    return signs if n % 2 else signs & NIL | (signs & NONZERO and POSITIVE)
