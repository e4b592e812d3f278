"""Theorem 4.5: the graphs of the empirical and the true subdifferential are locally close."""

from dataclasses import replace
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


def finite_error(p: Proof) -> Fact:
    """The error is bounded on W, as it is near that at one of finitely many centres."""
    risk, net, k = Risk(Plane), Net(Plane, W), variable("k", "int")
    error = lam(y, Plane.norm(risk.prox(y, S) - risk.prox(y)))
    with p.scope():
        p.fix({y: W})
        near = concentration.near_centre(p, Bregman.symbols_as(Plane))
        largest = p.member(Sup(k, Range(1, net.N), error(net.c(k))), net.nearest(y))
        return p.finite(
            y, p.show(error(y) <= largest.says.args[1] + near.says.args[1], near, largest)
        )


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

    p.know(finite_error(p))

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


def inclusion(geometry: Geometry, stretch: Term, more: Given, **fields: Any) -> Claim:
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
        if linear and geometry is Bregman:  # ρ̄ = 1, at which the two enlargements agree
            instance.tie(gap=1, weight2=1, tilt1=1, tilt2=-1)
        if linear:
            linear_losses(models[0].mirror)
            instance.tie(step=1, aim=variable("place"))
            if not instance.relaxed("weak_convexity"):
                instance.tie(stiffness=1)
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
            **more,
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
corrected = inclusion(
    Plane,
    1 / rhobar,
    {"some": stated("W is not empty.", nonempty(W))},
    id="graphs.inclusion.corrected",
    title="The subdifferential graphs are locally close, in Euclidean space",
    proof=proof,
    notes=[reading, Note("remark", "Φ and the norm are Euclidean, and the net covers C + (r/ρ̄)B.")],
)
erratum = Erratum(
    severity="error",
    printed=r"Let $C$ be any set, $r > 0$ and $\bar{\rho} > \rho$. With probability $1 - "
    r"\mathcal{N}(C + r\bar{\rho}\mathbf{B}, \Phi, \delta) \exp(-m \psi^*_{\varepsilon L}"
    r"(s/\sqrt{m}))$, the part of the graph of $\partial\varphi_S$ in $C \times r\mathbf{B}$ lies "
    r"within $R (\mathbf{B} \times \bar{\rho}\mathbf{B})$ of the graph of $\partial\varphi$, and "
    r"the other way round. Here $R$ stands for $\sqrt{4(\sigma + s)^2/(\alpha(\bar{\rho} - \rho)^2 "
    r"m)} + 2\bar{\rho}\delta/(\alpha(\bar{\rho} - \rho))$.",
    why=r"There are two faults. First, the proof uses the optimality condition of the Euclidean "
    r"proximal map, while the statement is for any $\Phi$. Scaling $\Phi$ up shrinks $R$, and "
    r"leaves the graphs as they are. Second, that condition is $\bar{\rho}(x - y) \in "
    r"\partial\varphi(y)$, and the proof has $1/\bar{\rho}$ for $\bar{\rho}$. So for "
    r"$\bar{\rho} < 1$ the net covers too small a set, even in Euclidean space.",
    shows=r"This instance shows the first fault only: its $\Phi$ is not $\|x\|^2/2$. In it "
    r"$r_{\max}$ is the theorem's $r$, the regulariser $r(x)$ has the domain $X$, and $N$ balls "
    r"cover $W = C + r\bar{\rho}\mathbf{B}$. The left side is the probability that $(x_S, v_S)$ on "
    r"the empirical graph, or $(x_P, v_P)$ on the true one, is too far from the other graph. The "
    r"right side is the most that the theorem allows.",
    example=r"This one shows the first fault only. "
    r"Take $\Phi(x) = 2x^2$, $f(x, z) = \pm x/4$ on $[-1, 1]$ with equal chances, $C = "
    r"\{0\}$, $m = 1$, $\rho = 0$, $\bar{\rho} = 1$, $r = 1/64$ and $s = \delta = 1/16$. Then "
    r"$R = 7/32$, and $(0, 0)$ is always 1/4 from the empirical graph. The theorem says that the "
    r"chance of this is at most 0.878.",
    hidden=["U", "c", "nearest", "dual_norm"],
    corrected=corrected,
    changes=[
        Change(
            r"Take $\Phi = \|x\|_2^2/2$ and the Euclidean norm, so that $\alpha = 1$.",
            *(CONCLUSION, *Bregman.given, *Risk(Bregman).given, "set", "net", "points"),
        ),
        Change(
            r"Let the net cover $C + (r/\bar{\rho})\mathbf{B}$ in place of "
            r"$C + r\bar{\rho}\mathbf{B}$.",
            "enlargement",
        ),
        Change(r"Say that $\bar{\rho} > 0$ and $s \ge 0$."),
        Change("The proof that is checked takes C not to be empty.", "some"),
    ],
    effect="No later result uses Theorem 4.5, and Theorem 4.4 stands.",
)
printed = inclusion(
    Bregman,
    rhobar,
    {},
    id="graphs.inclusion",
    title="The subdifferential graphs are locally close",
    expect="refuted",
    notes=[reading],
    erratum=erratum,
)

# The second fault needs a high dimension, where no law can be enumerated. So the instance is worked
# out by hand, as `shows` says, down to an inequality between numbers.
(m, d), s = variables("m d", "int"), variable("s")
level = s / sqrt(m)
conjugate = named(  # of log cosh, since L = 1
    r"\psi^*_{\varepsilon L}(#1)",
    ((1 + level) * log(1 + level) + (1 - level) * log(1 - level)) / 2,
    level,
)


@family()
def random_coordinates(instance: Instance) -> None:
    instance.define(
        d, floor(2 ** instance.integer(m, 1, 48)) * instance.integer("multiple", 1, 100)
    )
    instance.real(s, 0, 1)
    instance.share(rhobar)


euclidean = Claim(
    id="graphs.inclusion.euclidean",
    cites="Theorem 4.5",
    title="The subdifferential graphs are locally close: a Euclidean instance, reduced to numbers",
    given={
        "sizes": stated("There is a sample, and a coordinate.", m >= 1, d >= 1),
        "slack": stated("s is not negative.", s >= 0),
        "weight": stated("ρ̄ is positive.", rhobar > 0),
        "far": stated(
            "ρ̄R, the distance that the theorem allows between slopes, is less than 1/2.",
            2 * (1 + s) / sqrt(m) + 2 * rhobar**2 < Fraction(1, 2),
        ),
    },
    left=1 - (1 - 2**-m) ** d,
    printed=exp(-(m * conjugate)),
    expect="refuted",
    families=[random_coordinates],
    erratum=replace(
        erratum,
        part=True,
        shows=r"The second fault shows in Euclidean space. Let $f(x, z) = \|z \circ x\|_2$, with "
        r"$z$ uniform on $\{0, 1\}^d$ and no regulariser, so that $\rho = 0$ and $L = \sigma = 1$. "
        r"Take $C = \{0\}$ and $r = 1$. One ball of radius $\delta = \bar{\rho}$ then covers the "
        r"set. If coordinate $j$ is 1 in all $m$ draws, then $e_j \in \partial\varphi_S(0)$, while "
        r"every subgradient $v$ of $\varphi$ has $v_j \le \varphi(e_j) = 1/2$. So (4.13) fails if "
        r"$\bar{\rho}R = 2(1 + s)/\sqrt{m} + 2\bar{\rho}^2 < 1/2$. The left side is the chance "
        r"$1 - (1 - 2^{-m})^d$ that there is such a $j$, and the right side is the most that the "
        r"theorem allows. This argument is not machine-checked: only the numbers at its end are "
        "certified.",
        example=r"For $m = 100$, $d = 2^{100}$, $s = 1$ and $\bar{\rho} = 1/5$, the two are about "
        "0.632 and 0.606.",
    ),
    notes=[Note("caveat", "after an unchecked reduction")],
)
