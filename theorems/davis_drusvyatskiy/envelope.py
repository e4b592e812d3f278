"""(2.1), Theorem 3.1 and (3.4): subgradients of a weakly convex function, and its envelope."""

from typing import Any

from verify import *

rho, rhobar, alpha, epsilon, theta, slope = variables("rho rhobar alpha epsilon theta slope")
x, y, u, v = variables("x y u v", "vector")
g, X, D = WeaklyConvex("g", Bregman), Bregman.X, Bregman.D
px, py = g.prox(x), g.prox(y)
BOXES = [
    shape for shape in GEOMETRIES if shape["kind"] not in ("simplex", "p-norm") and shape["d"] <= 2
]
overshoot = g(x) + dot(v, y - x) - g(y)
excess, rate = overshoot - rho * D(y, x), (1 + abs(rho)) * norm(y - x)


def nearly(p: Proof) -> list[Fact]:
    """Convexity carries the inequality from a point near x, on the way to y, out to y."""
    p.know(p.given("differentiable", epsilon, part=1))
    point, close = theta * y + (1 - theta) * x, theta * norm(y - x) <= near(epsilon)
    with p.scope():
        p.fix({theta: Interval(0, 1)})
        p.know(p.given("domain", y, x, theta))
        with p.suppose(theta > 0), p.suppose(close) as supposed:
            short = p.axiom("unsquare", x=norm(point - x), y=close.args[0])
            p.know(p.show(norm(point - x) <= near(epsilon), short, supposed))
            fact = p.show(
                excess <= epsilon * rate,
                p.given("weak_convexity", y, x, theta),
                p.given("subgradient", epsilon, point),
                p.times(p.prove(-rho <= abs(rho)), D(point, x)),
                p.times(p.given("differentiable", epsilon, point), abs(rho)),
                p.times(short, epsilon * (1 + abs(rho))),
            )
        for condition in (close, theta > 0):
            fact = p.step("discharge", condition, by=[fact])
        fact = p.for_all(theta, fact)
    return [p.at(fact, near(epsilon) / (near(epsilon) + norm(y - x)))]


def subgradient_proof(p: Proof) -> Fact:
    limit = in_the_limit(p, epsilon, excess, rate, lambda: nearly(p))
    return p.bound(overshoot, limit, keep=[D(y, x)])


@family(*BOXES)
def graph_and_point(instance: Instance, **shape: object) -> None:
    subgradient_pair(instance, g, x, v, y, **shape)


subgradient = Claim(
    id="weak_convexity.subgradient",
    cites="(2.1)",
    title="A subgradient of a weakly convex function supports it everywhere",
    given={
        "legendre": Bregman.legendre,
        "weak_convexity": weakly_convex(g)["weak_convexity"],
        **frechet(g, x, v),
        "points": stated("g is finite at x and y.", within(x, X), within(y, X)),
    },
    left=overshoot,
    printed=rho * D(y, x),
    proof=subgradient_proof,
    families=[graph_and_point],
    notes=[
        Note("reading", "As throughout, g is finite only inside the domain of Φ."),
        Note(
            "artefact",
            "Section 2.1 lists ‖x‖ + ‖x‖^r among the Legendre functions. It has no gradient at 0; "
            "‖x‖² + ‖x‖^r is likely meant.",
        ),
        Note(
            "slip",
            "Section 3.2 takes the graph of the proximal map to that of ∂g by (x, y) ↦ "
            "(y, (y − x)/λ). The sign is wrong: the display just above it has (x − y)/λ.",
        ),
    ],
)
given: Given = {
    "legendre": Bregman.legendre,
    **weakly_convex(g),
    "centre": stated("x lies inside the domain of Φ.", within(x, Bregman.U)),
    "gap": rhobar > rho,
    "positive_step": stated("λ = 1/ρ̄ is positive.", rhobar > 0),
}
formula = rhobar * dot(hessian(x, x - px), u)


@family({"side": 1}, {"side": -1}, {"kind": "entropy"}, {"kind": "Burg", "d": 2, "p": 1})
def differentiated(instance: Instance, **shape: Any) -> None:
    differentiated_envelope(instance, g, x, u, slope, **shape)


gradient = Claim(
    id="envelope.gradient",
    cites="Theorem 3.1, (3.3)",
    title="The gradient of the envelope",
    given={
        **given,
        "twice_differentiable": g.smoothness["twice_differentiable"],
        "slope": envelope_slope(g, x, u, slope),
    },
    left=slope,
    printed=formula,
    also=[formula <= slope],
    families=[differentiated],
    expect="holds",
    notes=[
        Note(
            "reading",
            "The one-sided derivative along every u is what (3.3) gives, at kinks too. A proof "
            "needs the continuity of the proximal map. Under (A1), envelope.gradient.remainder "
            "gives one. That the proximal point exists inside the domain of Φ is not audited.",
        )
    ],
)
shift = Bregman.grad(x) - Bregman.grad(y)
shortfall = envelope(g, x) - rhobar * dot(shift, x - px) + rhobar * D(x, y) - envelope(g, y)


def remainder_proof(p: Proof) -> list[Fact]:
    apart, size = Bregman.norm(px - py), Bregman.dual_norm(shift)
    steps = (
        g.beats(p, x, py),
        p.given("strong_convexity", py, px),
        p.given("holder", shift, px - py),
    )
    square = p.square(alpha * (rhobar - rho) * apart - rhobar * size)
    touches = p.show(shortfall >= 0, p.given(g.prox.name, y, px, part=1))
    return [p.bound(shortfall, *steps, square, keep=[size**2]), touches]


@family(*GEOMETRIES)
def two_centres(instance: Instance, **shape: object) -> None:
    proximal_model(instance, g, x, y, **shape)


remainder = Claim(
    id="envelope.gradient.remainder",
    cites="Theorem 3.1, (3.3)",
    title="The envelope follows (3.3) up to terms of second order",
    given={**Bregman.given, **given, "other": stated("So does y.", within(y, Bregman.U))},
    left=shortfall,
    printed=rhobar**2 / (2 * alpha * (rhobar - rho)) * Bregman.dual_norm(shift) ** 2,
    also=[shortfall >= 0],
    proof=remainder_proof,
    families=[two_centres],
    notes=[
        Note(
            "remark",
            "This bound is not in the text. Where Φ is twice differentiable at x, it and D(x, y) "
            "are O(‖y − x‖²), and ∇Φ(y) − ∇Φ(x) is ∇²Φ(x)(y − x) + o(‖y − x‖). That is (3.3).",
        )
    ],
)
local = g.local_norm(g.envelope_gradient(x), x)


def stationarity_proof(p: Proof) -> Fact:
    move, apart = rhobar * (x - px), Bregman.norm(x - px)
    steps = [
        p.inside(lambda t: g.local_norm(t, x), g.gradient_at(p, x)),
        p.inside(lambda t: g.local_norm(hessian(x, move) - t, x), p.given("linear")),
        p.inside(Bregman.norm, p.given("local_norm", x, move, 0 * x)),
        Bregman.scales(p, rhobar, x - px),
        p.times(p.unfold(abs(rhobar)), apart),
    ]
    squared = p.inside(lambda t: t**2, p.show(eq(local, rhobar * apart), *steps))
    curved = p.given("strong_convexity", px, x)
    return p.root(stationarity.left, squared, curved, keep=[D(px, x)])


@family(BOXES[0], BOXES[-1], *BOXES[1:-1])
def one_centre(instance: Instance, **shape: object) -> None:
    proximal_model(instance, g, u, y, **shape)
    instance.define(x, u if instance.relaxed("inside") else py)


stationarity = Claim(
    id="envelope.stationarity",
    cites="Before (3.4)",
    title="The divergence to the proximal point bounds the envelope's gradient",
    given={
        **Bregman.given,
        **given,
        **g.smoothness,
        "linear": stated("The Hessian is linear.", eq(hessian(x, 0 * x), 0 * x)),
        "inside": tacit(within(x, X), words="(A1) gives strong convexity only on the domain of r."),
    },
    left=sqrt(alpha / 2) / rhobar * local,
    printed=sqrt(D(px, x)),
    proof=stationarity_proof,
    families=[one_centre],
)
