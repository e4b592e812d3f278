"""Theorem 5.1: functions whose values are close have close proximal maps and subdifferentials."""

from verify import *

rho, rhobar, alpha, l, u = variables("rho rhobar alpha l u")
x, v, y, w = variables("x v y w", "vector")
g, h = WeaklyConvex("g", Bregman), WeaklyConvex("h", Bregman)
xg, xh = g.prox(x), h.prox(x)
BOUNDED = [shape for shape in GEOMETRIES if shape["kind"] != "p-norm"]  # so that h - g is too
given: Given = {
    **Bregman.given,
    **weakly_convex(g, h),
    "closeness": closeness(g, h),
    "centre": stated("x lies inside the domain of Φ.", within(x, Bregman.U)),
    "gap": rhobar > rho,
}


def prox_proof(p: Proof) -> Fact:
    p.know(p.show(l <= u, p.given("closeness", xg), p.given("closeness", xg, part=1)))
    close = p.given("closeness", xh), p.given("closeness", xg, part=1)
    return p.bound(Bregman.Dsym(xg, xh), g.beats(p, x, xh), h.beats(p, x, xg), *close)


@family(*BOUNDED)
def close_pairs(instance: Instance, **shape: object) -> None:
    close_pair(instance, g, h, x, False, **shape)


prox = Claim(
    id="attouch.prox",
    cites="Theorem 5.1, (5.2)",
    title="Close functions have close proximal points",
    given=given,
    left=Bregman.Dsym(xg, xh),
    printed=(u - l) / (rhobar - rho),
    proof=prox_proof,
    families=[close_pairs],
)
gradient_gap = g.local_norm(g.envelope_gradient(x) - h.envelope_gradient(x), x)


def gradient_proof(p: Proof) -> Fact:
    p.know(p.show(l <= u, p.given("closeness", xg), p.given("closeness", xg, part=1)))
    apart = p.root(Bregman.norm(xh - xg), p.use(prox), Bregman.curves(p, xh, xg))
    return p.bound(gradient_gap, g.gradient_gap(p, h, x), apart)


@family(*BOUNDED)
def smooth_close_pairs(instance: Instance, **shape: object) -> None:
    close_pair(instance, g, h, x, True, **shape)


gradient = Claim(
    id="attouch.gradient",
    cites="Theorem 5.1, (5.3)",
    title="Close functions have close envelope gradients",
    given={**given, **g.smoothness, **h.smoothness, "positive_step": tacit(rhobar > 0)},
    left=gradient_gap,
    printed=rhobar * sqrt((u - l) / (alpha * (rhobar - rho))),
    proof=gradient_proof,
    families=[smooth_close_pairs],
)
G, H = Graph(WeaklyConvex("g", Euclidean)), Graph(WeaklyConvex("h", Euclidean))
farther = maximum(H.distance(x, v), G.distance(y, w))


def graph_proof(p: Proof) -> Fact:
    p.know(p.show(l <= u, p.given("closeness", x), p.given("closeness", x, part=1)))

    def near(own: Graph, other: Graph, point: Term, slope: Term) -> Fact:
        centre = point + slope / rhobar
        match = other.g.prox(centre)
        fermat = p.inside(lambda t: norm(t - match) ** 2, own.fermat.solves(p, point, slope))
        p.know(other.fermat.stationary(p, centre))
        apart = p.root(
            norm(point - match), p.use(prox, Bregman.symbols_as(Euclidean) | {x: centre}), fermat
        )
        moved = p.root(norm(slope - rhobar * (centre - match)) / rhobar, *apart.step.premises)
        reach = p.given(other.reach.name, point, slope, match, rhobar * (centre - match))
        return p.show(other.distance(point, slope) <= apart.says.args[1], reach, apart, moved)

    there, back = near(G, H, x, v), near(H, G, y, w)
    return p.show(farther <= there.says.args[1], there, back)


@family()
def graphs_on_an_interval(instance: Instance) -> None:
    graph_pair(instance, G, H, x, v, y, w)


graph = Claim(
    id="attouch.graph",
    cites="Theorem 5.1, (5.4)",
    title="Close functions have close subdifferential graphs",
    given={
        **Euclidean.given,
        **weakly_convex(G.g, H.g),
        **G.given,
        **H.given,
        "closeness": closeness(G.g, H.g),
        "points": stated(
            "(x, v) is on the graph of ∂g, and (y, w) on that of ∂h.",
            *(
                within(x, Euclidean.X),
                within(v, G.at(x)),
                within(y, Euclidean.X),
                within(w, H.at(y)),
            ),
        ),
        "gap": rhobar > rho,
        "weight": stated("max(‖x‖, ‖v‖/ρ̄) is a norm.", rhobar > 0),
    },
    left=farther,
    printed=sqrt((u - l) / (rhobar - rho)),
    proof=graph_proof,
    families=[graphs_on_an_interval],
    notes=[
        Note(
            "reading",
            "The Hausdorff distance is the supremum of the left side over the two points. "
            "Each distance is to the whole graph, upright pieces and rays included.",
        )
    ],
)
