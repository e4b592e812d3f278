"""Theorem 4.5: the graphs of the empirical and the true subdifferential are locally close."""

from typing import Any

from verify import *

from . import concentration
from .concentration import Plane
from .setting import Risk, RiskGraphs, empirical_risk, graph_points, linear_losses

rho, rhobar, alpha, sigma, delta, reach = variables("rho rhobar alpha sigma delta r_max")
a, b, t = variables("a b t")
x, y, v = variables("x y v", "vector")
S, C = variable("S", "sample point"), variable("C", "set vector")
W = variable("W", "set vector")
samples = concentration.risk.samples
# A point of each graph, which may depend on the sample; and the samples of its graph and the other.
PAIRS = [
    (function("x_S", "vector"), function("v_S", "vector"), S, None),
    (function("x_P", "vector"), function("v_P", "vector"), None, S),
]


def strays(geometry: Geometry) -> list[Term]:
    """How far each point is from the other graph, if its slope is at most r."""
    distance = RiskGraphs(Risk(geometry)).distance
    return [
        where(geometry.norm(slope(S)) <= reach, distance(point(S), slope(S), other), 0)
        for point, slope, _, other in PAIRS
    ]


def tolerance(geometry: Geometry) -> Term:
    return substitute(concentration.tolerance, {alpha: geometry.alpha})


def proof(p: Proof) -> Fact:
    p.fix({S: samples})
    Plane.prove_norms(p)
    risk, allowed = Risk(Plane), tolerance(Plane)
    graphs = RiskGraphs(risk)
    larger = always(p, [a, b, t], maximum(a, b) <= t, a <= t, b <= t)
    root, covering = allowed.args
    positive = p.step(
        "combine",
        allowed >= 0,
        1,
        1,
        by=[p.axiom("sqrt_sign", x=root.args[0]), p.prove(covering >= 0)],
    )
    rare = p.use(concentration.prox, Bregman.symbols_as(Plane) | {C: W})

    def near(n: int, close: Fact) -> Fact:
        (point, slope), (_, _, own, other) = (f(S) for f in PAIRS[n][:2]), PAIRS[n]
        for part in range(3):
            p.know(p.given("points", S, part=3 * n + part))
        stray, centre = strays(Plane)[n], point + slope / rhobar
        theirs = [] if other is None else [other]
        with p.suppose(norm(slope) <= reach):
            p.know(p.given("enlargement", point, slope))
            match = risk.prox(centre, other)
            solves = graphs.fermat(p, own).solves(p, point, slope)
            p.know(graphs.fermat(p, other).stationary(p, centre))
            same = p.inside(lambda t: norm(t - match), solves)
            apart = p.show(
                norm(point - match) <= allowed, same, p.member(close.says.args[0], centre), close
            )
            tilt = rhobar * (centre - match)
            moved = p.axiom("unsquare", x=norm(slope - tilt) / rhobar, y=norm(point - match))
            nearest = p.given(
                "graph_distance", *theirs, point, slope, match, tilt, part=len(theirs)
            )
            p.know(p.show(moved.says.args[0] <= allowed, moved, p.know(apart)))
            both = larger(*nearest.says.args[1].args, allowed)
            if_so = p.show(stray <= allowed, p.unfold(stray), nearest, both)
        with p.suppose(norm(slope) > reach):
            if_not = p.step(
                "combine", stray <= allowed, 1, 1, by=[p.step("branch", stray, data=1), positive]
            )
        return p.cases(norm(slope) <= reach, if_so, if_not)

    def excluded(close: Fact) -> Fact:
        for n in range(2):
            p.know(near(n, close))
        return larger(*strays(Plane), allowed)

    return unless(p, S, maximum(*strays(Plane)) > allowed, [rare], excluded)


def inclusion(geometry: Geometry, stretch: Term, **fields: Any) -> Claim:
    """Both inclusions, where the net covers C + r stretch B."""
    risk, net = Risk(geometry), Net(geometry, W)
    graphs = RiskGraphs(risk)
    enlarged = forall(v, Vectors, implies(geometry.norm(v) <= reach, within(x + stretch * v, W)))
    enlargement = stated("W holds C, enlarged by a ball.", forall(x, C, enlarged))
    on_graphs = [
        forall(S, samples, within(member, home))
        for point, slope, own, _ in PAIRS
        for member, home in (
            (point(S), C),
            (point(S), geometry.X),
            (slope(S), graphs.at(point(S), own)),
        )
    ]
    points = stated("For each sample, a point over C is chosen on each graph.", *on_graphs)

    @family({"m": 1, "centres": 1, "linear": True}, {"m": 6, "centres": 4, "linear": False})
    def on_an_interval(instance: Instance, m: int, centres: int, linear: bool) -> None:
        models = empirical_risk(instance, risk, y, m=m)
        instance.tie(rhobar=abs(variable("gap")) * instance.positive("step"))
        if linear:
            linear_losses(models[0].mirror)
            instance.tie(step=1, aim=variable("place"))
            if not instance.relaxed("weak_convexity"):
                instance.tie(stiffness=1)
            instance.say("The point of C is stationary for the regulariser.")
        chosen = [pair[:2] for pair in PAIRS]
        graph_points(graphs, models, y, C, reach, chosen, points)
        even_net(models[0].mirror, net, delta, y, reach * stretch, centres, enlargement)
        concentration.slack(instance)

    return Claim(
        cites="Theorem 4.5",
        given={
            **geometry.given,
            **risk.given,
            **graphs.given,
            "gap": rhobar > rho,
            "weight": stated("max(‖x‖, ‖v‖/ρ̄) is a norm.", rhobar > 0),
            **concentration.positive_slack,
            "radius": stated("The bound r on the slopes is positive.", reach > 0),
            "enlargement": enlargement,
            "set": net.inside,
            "net": net.within(delta),
            "points": points,
        },
        left=Pr(S, samples, maximum(*strays(geometry)) > tolerance(geometry)),
        printed=concentration.failure,
        trivial=1,
        families=[on_an_interval],
        **fields,
    )


reading = Note(
    "reading",
    "An inclusion fails just when some point of one graph, over C and with a slope of norm at most "
    "r, is too far from the other graph. The claim is for any choice of such points, made after "
    "the sample is drawn. Distance is in max(‖x‖, ‖v‖/ρ̄), whose unit ball is B × ρ̄B.",
)
printed = inclusion(
    Bregman,
    rhobar,
    id="graphs.inclusion",
    title="The subdifferential graphs are locally close",
    expect="refuted",
    notes=[
        reading,
        Note(
            "slip",
            "The proof uses the optimality condition of the Euclidean proximal map, while the "
            "statement is for any Φ. With Φ a large multiple of x², the radius shrinks and the "
            "graphs stay as they are.",
        ),
        Note(
            "slip",
            "That condition is ρ̄(x − y) ∈ ∂φ(y), and the proof has 1/ρ̄ for ρ̄. So for ρ̄ < 1 the "
            "net covers C + rρ̄B where it must cover the larger C + (r/ρ̄)B.",
        ),
        Note("effect", "No later result uses Theorem 4.5, and Theorem 4.4 stands."),
    ],
)
corrected = inclusion(
    Plane,
    1 / rhobar,
    id="graphs.inclusion.corrected",
    title="The subdifferential graphs are locally close, in Euclidean space",
    proof=proof,
    notes=[reading, Note("remark", "Φ and the norm are Euclidean, and the net covers C + (r/ρ̄)B.")],
)
