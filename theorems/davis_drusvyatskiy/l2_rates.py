"""Section 4, the Euclidean set-up: three rates for the gradient of the envelope."""

from verify import *

from . import concentration, rates
from .concentration import C, Plane, S, y
from .rates import B, d, rho
from .setting import EnvelopeGradients, Risk, envelope_gradients

K = 12  # in place of ≲
risk, net = Risk(Plane, rhobar=2 * rho), Net(Plane)
gradients = EnvelopeGradients(risk)
delta, R = rates.grain / rho, named("R", 1 + 2 * rho * B / rates.grain)


def euclidean_rate(tail: rates.Tail) -> Claim:
    reach = K * tail.rate(d, R)

    def proof(p: Proof) -> Fact:
        Plane.prove_norms(p)
        *covers, few = net.by_volume(p, d, delta)
        symbols = Bregman.symbols_as(Plane) | {concentration.delta: delta}
        rare = rates.confidence(p, tail, K / (2 * rho), d, R, symbols, few, covers)
        return concentration.as_gradients(p, gradients, reach, rare)

    @family({"m": 2, "d": 1})
    def two_points(instance: Instance, m: int, d: int) -> None:
        first, second = rates.instances(instance, risk, mirror(instance, Plane, d=d), m)
        # The set is measured in units of 1/ρ, as R has it.
        apart = instance.real("apart") / (abs(rho) * variable("width"))
        instance.tie(point2_=variable("centre") + apart)
        envelope_gradients(instance, gradients)
        diameter(instance, norm(first - second))

    return tail.claim(
        "2",
        Sup(y, C, gradients.gap(y, S)) > reach,
        given={
            **Plane.given,
            **tail.risk(Plane),
            **gradients.given,
            "set": net.inside,
            "diameter": net.diameter(d),
        },
        proof=proof,
        families=[two_points],
        notes=[
            Note("reading", f"≲ is read as ≤ {K} times. R is 1 + 2ρB√(m/d)."),
            Note(
                "slip",
                "The introduction's (1.6) has log(Rρm/γ), with R the radius of the set. The "
                "logarithm derived is that of (1 + 4ρR√(m/d))/γ, and d/m stands beside it without "
                "a factor L².",
            ),
        ],
    )


subgaussian, bounded, subexponential = map(euclidean_rate, rates.TAILS)
