"""The union bound gives the sum of the chances, and only for an event that needs one of them."""

import pytest

from verify import Claim, Pr, event_of, function, unless, variable, variables
from verify.prove.derive import derive

z, P, X, Y = variable("z", "point"), variable("P", "law point"), function("X"), function("Y")
a, b = variables("a b")


@pytest.mark.parametrize(("level", "follows"), [(3, True), (2, False)])
def test_a_large_sum_needs_a_large_term(level, follows):
    event = X(z) + Y(z) > level

    def proof(p):
        p.fix({z: P})
        rare = [p.given("first"), p.given("second")]
        return unless(p, z, event, rare, lambda *small: p.show(X(z) + Y(z) <= level, *small))

    given = {"first": Pr(z, P, X(z) > 1) <= a, "second": Pr(z, P, Y(z) > 2) <= b}
    claim = Claim(id="sum", given=given, left=Pr(z, P, event), printed=a + b, proof=proof)
    assert derive(claim).proves == follows


def test_an_event_is_read_off_its_chance():
    other = variable("w", "point")
    assert event_of(Pr(z, P, X(z) > 1), other) is (X(other) > 1)
