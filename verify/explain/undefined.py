"""Says where a claim is undefined, and what it needs there."""

from fractions import Fraction

import numpy as np

from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.results.instances import exact_values
from verify.results.numbers import rounded_down, rounded_up
from verify.search.domain import Between, Undefined
from verify.terms.claim import Claim
from verify.terms.sequences import Rule
from verify.text.relations import echo


def where_undefined(claim: Claim, found: Undefined) -> str:
    if isinstance(found.place, Rule):
        rule = found.place
        return (
            f"the condition {echo(rule.condition):.200} is undefined at {rule.k} = {rule.first}, "
            f"as it needs {echo(found.need):.200}: let it start later, with `for {rule.k} >= …`"
        )
    if isinstance(found.place, Between):
        place = _between(claim, found.place)
    else:
        point = (
            exact_values(claim, found.place) if isinstance(found.place, Witness) else found.place
        )
        values = ", ".join(f"{x} = {value}" for x, value in point.items())
        place = f" at {values:.400}".replace("'", "") if values else ""
    converges = " to converge absolutely" * (found.need.sort != "prop")
    return f"the claim is undefined{place}: it needs {echo(found.need):.200}{converges}"


@balls.precision(PRECISIONS[0])
def _between(claim: Claim, between: Between) -> str:
    ev, spans = between.instance.evaluator(Enclosures, between.ends), []
    for name, x in claim.parameters.items():
        low, high = sorted(map(Fraction, np.broadcast_to(ev(x).floats(), 2)))
        low, high = low - abs(low) / 10**14, high + abs(high) / 10**14
        inside = f"{rounded_down(low, 12)} <= {name} <= {rounded_up(high, 12)}"
        spans.append(f"{name} = {round(low)}" if x.sort == "int" else inside)
    return " at a point with " + ", ".join(spans) if spans else " somewhere"
