"""The checker is fed false claims, with the steps that a careless proof would take."""

import json
from fractions import Fraction
from random import Random

import pytest

from verify.prove.writing import closed_form_certificate as write
from verify.scalar import Rejected, check, prove
from verify.terms.build import ONE, ZERO, atan, cos, cosh, exp, floor, gamma, log, pi, sin, sqrt
from verify.terms.signs import ANY, NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE
from verify.terms.term import term, variable

x, y, u, n = variable("x"), variable("y"), variable("u"), variable("n", "int")
HAIR, HALF = Fraction(1, 10**20), Fraction(1, 2)
UP = NONNEGATIVE, False, NONNEGATIVE, NONNEGATIVE  # from a value, with a rising slope
BOX, Z3 = ("bisection", ".", 192), ("z3", False, 100_000)

# A claim with a parameter, its conditions, a true value and a false one.
FAMILIES = [
    (lambda c: cosh(x) <= exp(c * x**2), [], HALF, HALF - HAIR),
    (lambda c: log(1 + x) <= x * (6 + x) / (6 + c * x), [x >= 0], 4, 4 + HAIR),
    (lambda c: atan(x) < pi / 2 - c, [], 0, HAIR),
    (lambda c: x * log(x) >= -c, [x > 0], Fraction(37, 100), Fraction(367, 1000)),
    (lambda c: c * x * y <= x**2 + x * y + y**2, [], Fraction(5, 2), 3 + HAIR),
    (lambda c: (1 + 1 / n) ** n <= exp(c), [n >= 1], 1, 1 - HAIR),
]


@pytest.mark.parametrize(("claim", "conditions", "true", "false"), FAMILIES)
def test_no_alteration_of_a_proof_fits_a_false_neighbour(claim, conditions, true, false):
    certificate, random = prove(claim(true), conditions), Random(0)
    check(claim(true), conditions, certificate)
    for changes in [0, *[1, 2] * 15]:
        altered = json.loads(json.dumps(certificate))
        for step in random.choices(altered["steps"], k=changes):
            step[random.randrange(len(step))] = random.choice([*range(8), True, False, None, "."])
        with pytest.raises(Rejected):
            check(claim(false), conditions, altered)


@pytest.mark.parametrize(("claim", "conditions", "true", "false"), FAMILIES)
def test_a_proof_with_a_step_missing_or_to_spare_is_rejected(claim, conditions, true, false):
    certificate = prove(claim(true), conditions)
    steps = certificate["steps"]
    for altered in (steps[:-1], steps + steps[-1:]):
        with pytest.raises(Rejected):
            check(claim(true), conditions, {**certificate, "steps": altered})


@pytest.mark.parametrize(
    ("claim", "conditions", "steps"),
    [
        (-1 / x >= 1, [x >= 1], [("monotone", x, -ONE, *UP)]),  # across a pole
        (x - 2 * floor(x) >= 0, [x >= 0], [("monotone", x, ZERO, *UP)]),  # across a jump
        (exp(x) >= 1, [], [("monotone", x, ZERO, *UP)]),  # from the wrong side
        (exp(x) >= 2, [x >= 0], [("monotone", x, x + ZERO, *UP)]),
        (exp(x) > 1, [x >= 0], [("monotone", x, ZERO, *UP)]),
        (exp(x) > 1, [x >= 0], [("monotone", x, ZERO, NONNEGATIVE, False, NIL, POSITIVE)]),
        (x >= 0, [], [("monotone", x, None, POSITIVE, True, NONNEGATIVE, POSITIVE)]),
        (log(x) >= 0, [x > 0], [("monotone", x, ZERO, POSITIVE, True, NONNEGATIVE, POSITIVE)]),
        (x**2 >= x, [x >= 0, x <= 1], [("concave", x, ZERO, ONE, False, NONNEGATIVE)]),
        (x**2 <= x, [x >= 0, x <= 2], [("concave", x, ZERO, ONE, False, NONPOSITIVE)]),
        (x**2 < x, [x >= 0, x <= 1], [("concave", x, ZERO, ONE, False, NEGATIVE)]),
        (x * y >= 0, [x >= 0], [("factors", [ANY, ANY])]),
        (x * y >= 0, [x >= 0], [("factors", [])]),
        (x >= 0, [], [("divide", x)]),
        (x > 0, [x >= 0], [("compare", x)]),
        (x >= 0, [], [("have", sqrt(x), NONNEGATIVE)]),
        (x > 0, [x >= 0], [("cases", 1 / x, POSITIVE)]),
        (x >= 1, [x <= -1], [("powers", x, 2)]),
        (x >= 0, [], [("substitute", x, ONE)]),
        (x >= 0, [], [("let", x, ONE)]),
        (x >= 0, [], [("let", u, log(x))]),
        (x >= 1, [x >= HALF], [("let", n, x)]),
        (x <= 4, [], [("periodic", x, 1)]),
        (cos(x / 2) >= 0, [], [("periodic", x, 1), ("cases", x, NEGATIVE), BOX, BOX]),
        (floor(x) >= x, [], [("residues", x, 1)]),
        (floor(x) < x, [], [("relax", floor(x), u, 0)]),
        (x >= 0, [], [("relax", gamma(x), u, 0)]),
        (x >= 0, [y >= 0], [("contrapose", x)]),
        (x >= 0, [x >= -1, x <= 1], [("bisection", "a.", 192)]),
        (x >= 0, [x >= -1, x <= 1], [("bisection", "", 192)]),
        (sin(x) <= x, [], [Z3]),
        (x <= x**2, [], [("z3", True, 100_000)]),
        (term(1) <= 0, [x**2 + y**2 <= 2, x * y >= 1], [Z3]),
    ],
)
def test_a_fallacy_is_rejected(claim, conditions, steps):
    with pytest.raises(Rejected):
        check(claim, conditions, write(steps))


def test_a_proof_written_by_hand_is_accepted():
    assert check(exp(x) >= 1 + x, [x >= 0], write([("monotone", x, ZERO, *UP)])) == frozenset()


@pytest.mark.parametrize(
    "certificate",
    [
        None,
        "proved",
        {},
        {"terms": [], "steps": [[]]},
        {"terms": [], "steps": [["require", True, ""]]},
        {"terms": [], "steps": [["forget", 0]]},
        {"terms": [], "steps": [["bisection", ".", 10**9]]},
        {"terms": [], "steps": [["z3", False, 0]]},
        {"terms": [["num", [], "1/0"]], "steps": []},
        {"terms": [["exp", [0]]], "steps": []},
        {"terms": [["var", [], ["v", "vector"]]], "steps": [["forget", 0]]},
        {"terms": [["num", [], "1"]], "steps": [["have", 0, 8]]},
    ],
)
def test_a_malformed_certificate_is_rejected(certificate):
    with pytest.raises(Rejected):
        check(exp(x) >= 1 + x, [], certificate)
