"""The example after Theorem 5.1: a sine of height δ moves the proximal point by about √δ."""

from verify import *

from . import attouch

delta, rho, rhobar, y = variables("delta rho rhobar y")
h = lam(y, delta * sin(y / sqrt(delta)))
# y is the proximal point of h at the centre y + h'(y) / rhobar, and that of g = 0 is the centre.
moved = named(r"\hat{x}_g - \hat{x}_h", sqrt(delta) * cos(y / sqrt(delta)) / rhobar)
tightest = {attouch.l: -delta, attouch.u: delta}  # h - g fills this interval


def proof(p: Proof) -> Fact:
    return p.scalar(moved**2 <= delta * (1 / (4 * (rhobar - rho))))


@family()
def sines(instance: Instance) -> None:
    instance.define(delta, instance.positive("root") ** 2)
    instance.define(
        rhobar,
        instance.real(rho, None if instance.relaxed("weak_convexity") else 1)
        + instance.positive("gap"),
    )
    instance.define(y, sqrt(delta) * instance.real("phase"))
    instance.picture = Picture(
        "x", (y - 7 * sqrt(delta), y + 7 * sqrt(delta)), {"h": h}, {"y": [(y, h(y))]}
    )


sine = Claim(
    id="attouch.sine_example",
    cites="After Theorem 5.1",
    title="The sine example attains the rate of (5.2), and an eighth of its constant",
    given={
        "height": delta > 0,
        "weak_convexity": stated("h is ρ-weakly convex: h″ falls to −1.", rho >= 1),
        "gap": rhobar > rho,
    },
    left=moved**2,
    printed=substitute(attouch.prox.bound, tightest),
    proof=proof,
    families=[sines],
    expect="holds",
    notes=[
        Note(
            "remark",
            "The text offers h = δ sin(x/√δ) and g = 0 as showing that Theorem 5.1 is tight. It "
            "shows the rate in δ, but reaches only 1/8 of the bound, at ρ̄ = 2. A linear tilt on an "
            "interval attains the constant.",
        )
    ],
)
