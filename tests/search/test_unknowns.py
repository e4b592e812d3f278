"""Conditions are built into the instance, so that random values of the knobs meet them."""

from fractions import Fraction

import numpy as np
import pytest

from verify import claim_from_text
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.search.generic import instances


def drawn(conditions):
    """Exact values of the symbols, by name, at random knobs of the last generic instance."""
    claim = claim_from_text("x <= 1", [conditions])
    *_, instance = instances(claim)
    rng, knobs = np.random.default_rng(0), instance.knobs.items()
    points = [
        {x: knob.exact(float(knob.spread(rng.uniform(0.2, 0.9, 1))[0])) for x, knob in knobs}
        for _ in range(40)
    ]
    with balls.precision(256):
        ev = instance.evaluator(Enclosures, points)
        columns = {s.name: np.broadcast_to(ev(s).values, len(points)) for s in claim.symbols}
    return [dict(zip(columns, row)) for row in zip(*columns.values())]


@pytest.mark.parametrize(
    ("conditions", "holds"),
    [
        ("x + 2*y + z = 1", lambda x, y, z: x + 2 * y + z == 1),
        ("x*y = 3, x > 0", lambda x, y: x * y == 3),
        ("x + y = 1, y + z = 5", lambda x, y, z: x + y == 1 and y + z == 5),
        ("x^2 + y^2 = 1", lambda x, y: x**2 + y**2 == 1),
        ("x^2 + y^2 + z^2 = 3", lambda x, y, z: x**2 + y**2 + z**2 == 3),
        ("0 <= x <= y, y <= z", lambda x, y, z: 0 <= x <= y <= z),
        ("y <= x <= y + 1/10^20", lambda x, y: y <= x <= y + Fraction(1, 10**20)),
        ("x >= 0, y >= 0, x + y <= 1", lambda x, y: x >= 0 and y >= 0 and x + y <= 1),
    ],
)
def test_every_draw_is_rational_and_meets_the_conditions_exactly(conditions, holds):
    rows = [{name: balls.rational(v) for name, v in row.items()} for row in drawn(conditions)]
    assert all(holds(**row) for row in rows)
    assert len({row["x"] for row in rows}) > 20


def test_both_roots_of_an_even_power_are_reached():
    assert {bool(row["x"] > 0) for row in drawn("x^2 = 2")} == {True, False}
    assert all(abs(row["x"] ** 2 - 2) < 1e-12 for row in drawn("x^2 = 2"))
