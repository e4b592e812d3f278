"""Corollary 5.3: the subgradients of a generalised linear model concentrate, in any dimension."""

from collections.abc import Callable
from dataclasses import replace

from verify import *

from . import attouch, glm_values
from .glm_values import G, model
from .setting import RiskPair, graph_point, kinked_model, linear_losses

rho, rhobar, t, rate, l, u = variables("rho rhobar t lam l u")
S, m, (z, other) = variable("S", "sample point"), G.m, variables("z z'", "point")
x, v, y, w = (function(name, "vector") for name in ("x_S", "v_S", "y_S", "w_S"))
pair, f, x0, s = RiskPair(G), model.f, model.x0, G.s
Y = lam(z, other, 2 * model.swing(z))
eta = sqrt(32 * model.B**2 * model.K * model.moment / m) + 2 * t
chance = 2 * exp(-(m * G.conjugate(Y, t))) + pair.p_m
given: Given = {
    **glm_values.given,
    **labelled(pair.given, weak_convexity="(C5)"),
    "gap": rhobar > rho,
    "level": tacit(t >= 0),
}


def shifted_values(p: Proof) -> Fact:
    """Theorem 5.2 for f - f(x0, .). Its Y is a(z) + a(z'), which 2 a(z) dominates by convexity."""
    shifted = {f: lam(s, z, f(s, z) - f(x0, z))}
    with p.scope():
        p.fix({z: G.P, other: G.P, rate: Reals})
        halves = ([exp(side * rate * model.swing(a)) for a in (z, other)] for side in (1, -1))
        spread = substitute(glm_values.spread, shifted)
        small, *large = (
            G.differences(size).cosh(1, rate, *pair)
            for size, pair in ((spread, (z, other)), (Y, (z, other)), (Y, (other, z)))
        )
        each = p.show(small <= total(large) / 2, *(p.square(a - b) for a, b in halves))
        p.dominate(each)
        psi = G.compared(p, spread, Y, rate, p.mean(z, p.mean(other, each)))
        return p.use(glm_values.values, {**shifted, glm_values.Y: Y}, p.for_all(rate, psi))


def rarely(p: Proof, failure: Term, theorem: Callable[..., Fact]) -> Fact:
    """Where the values are close and phi_S is weakly convex, Theorem 5.1 rules the failure out."""
    model.bounded(p)
    p.fix({S: G.samples})

    def excluded(near: Fact, _: Fact) -> Fact:
        deviation, width = near.says.args
        ends = {end: side * width - G.error(x0, S) for end, side in ((l, -1), (u, 1))}
        with p.scope():
            p.fix({s: G.T})
            apart, steps = pair.value(s, S) - pair.value(s), (p.member(deviation, s), near)
            close = [p.for_all(s, p.show(a, *steps)) for a in (ends[l] <= apart, apart <= ends[u])]
        return p.show(failure.args[1] <= failure.args[0], theorem(pair.symbols(S) | ends, *close))

    return unless(p, S, failure, [shifted_values(p), p.given("weak_convexity", part=2)], excluded)


gradient_gap = named(
    r"\|\nabla\varphi_{1/\bar{\rho}}(#1) - \nabla(\varphi_S)_{1/\bar{\rho}}(#1)\|",
    rhobar * norm(pair.prox_S(S, x(S)) - pair.prox(x(S))),
    x(S),
)
gradient_bound = rhobar / sqrt(rhobar - rho) * sqrt(eta)


def gradient_proof(p: Proof) -> Fact:
    def theorem(values: dict[Term, Term], *close: Fact) -> Fact:
        euclidean = Bregman.symbols_as(Euclidean) | {attouch.x: x(S)}
        cited = p.use(attouch.prox, values | euclidean, *close)
        square = p.show(gradient_gap**2 <= gradient_bound**2, p.times(cited, rhobar**2))
        return p.axiom("unsquare", square, x=gradient_gap, y=gradient_bound)

    return rarely(p, gradient_gap > gradient_bound, theorem)


def interval(instance: Instance, m: int) -> Mirror:
    """A model on an interval, with rhobar and t."""
    space = kinked_model(instance, model, pair, m)
    instance.define(rhobar, rho * (1 + instance.positive("gap")))
    glm_values.level(instance, Sup(z, G.P, Y(z, z)))
    return space


def centred(instance: Instance, m: int) -> Mirror:
    space = interval(instance, m)
    instance.define(x, lam(S, vec(space.length * instance.real("centre", -1, 1))))
    return space


@family(m=[2, 3])
def tilts(instance: Instance, m: int) -> None:
    """ρ̄ is 2ρ, the losses are linear, and the regulariser bends down as far as ρ allows."""
    linear_losses(centred(instance, m))
    instance.tie(gap=1, curvature=-1)


moreau = Note("reading", "The gradient of an envelope is ρ̄(x − prox(x)), as (3.3) has it.")
centre = stated(
    "x lies in X. It may depend on the sample, so that the supremum over X is covered.",
    forall(S, G.samples, within(x(S), G.T)),
)
corrected = Claim(
    id="glm.gradient.corrected",
    cites="Corollary 5.3",
    title="Envelope gradients of a generalised linear model, with ρ̄ outside the root",
    given={**given, "centre": centre},
    left=Pr(S, G.samples, gradient_gap > gradient_bound),
    printed=chance,
    trivial=1,
    proof=gradient_proof,
    families=[family(m=[2, 24])(centred)],
    notes=[moreau],
)
gradient = replace(
    corrected,
    id="glm.gradient",
    title="Envelope gradients of a generalised linear model",
    given={
        **corrected.given,
        "gap": stated("ρ̄ is 2ρ.", eq(rhobar, 2 * rho)),
    },
    left=Pr(S, G.samples, gradient_gap > sqrt(rhobar / (rhobar - rho)) * sqrt(eta)),
    proof=None,
    families=[tilts],
    expect="refuted",
    notes=[
        moreau,
        Note(
            "reading",
            "The left side has envelopes of parameter 1/2ρ, and the right side has ρ̄. With ρ̄ = 2ρ "
            "the two agree, so a counterexample holds on either reading.",
        ),
    ],
    erratum=Erratum(
        name="Corollary 5.3, the bound on gradients",
        severity="error",
        printed=r"With probability $1 - 2\exp(-m \psi^*_{\varepsilon Y}(t)) - p_m$, every $x$ in "
        r"$X$ has $\|\nabla\varphi_{1/2\rho}(x) - \nabla(\varphi_S)_{1/2\rho}(x)\| \le "
        r"\sqrt{\bar{\rho}/(\bar{\rho} - \rho)} \sqrt{\eta}$. Here $\eta$ stands for "
        r"$\sqrt{32 B^2 K \max_k \mathbb{E}[L(z)^2 \|\phi_k(z)\|_2^2]/m} + 2t$.",
        why=r"The bound lacks a factor $\sqrt{\bar{\rho}}$, and so fails a change of units. "
        r"Multiply $f$, $r$, $\rho$, $\bar{\rho}$ and $t$ by a number: the gradients grow by that "
        "number, and the bound only by its root.",
        shows=r"The instance has $\bar{\rho} = 2\rho$, so that it does not matter which of the two "
        r"is the envelope's parameter. The left side is the probability that the bound fails at "
        r"the point $x_S$, and the right side is the most that the corollary allows.",
        example=r"Take $f(x, z) = 20zx$ on $[-1, 1]$ with $z = \pm 1$, and $m = 1$, $\rho = 20$, "
        r"$\bar{\rho} = 40$, $t = 41$. The corollary then gives 19.76 with probability 1, but at "
        "$x = 0$ the gradients always differ by 20.",
        hidden=["modulus", "prox", "prox_S"],
        corrected=corrected,
        changes=[
            Change(
                r"Write $\bar{\rho}/\sqrt{\bar{\rho} - \rho}$ for "
                r"$\sqrt{\bar{\rho}/(\bar{\rho} - \rho)}$.",
                CONCLUSION,
            ),
            Change(
                r"Give both envelopes the parameter $1/\bar{\rho}$. The bound then holds for every "
                r"$\bar{\rho} > \rho$, and not only for $\bar{\rho} = 2\rho$.",
                "gap",
            ),
            Change(r"Say that $t \ge 0$."),
        ],
        effect=r"The rate $m^{-1/4}$, the bound on the graphs and Theorem 5.4 are untouched.",
    ),
)
farther = maximum(pair.reach_S(S, x(S), v(S)), pair.reach(y(S), w(S)))
graph_bound = 1 / sqrt(rhobar - rho) * sqrt(eta)


def graph_proof(p: Proof) -> Fact:
    def theorem(values: dict[Term, Term], *close: Fact) -> Fact:
        points = {attouch.x: x(S), attouch.v: v(S), attouch.y: y(S), attouch.w: w(S)}
        slopes = p.given(pair.slopes_S.name, S)
        cited = p.use(attouch.graph, values | points, slopes, *close)
        return p.show(farther <= graph_bound, cited, p.prove(cited.says.args[1] <= graph_bound))

    return rarely(p, farther > graph_bound, theorem)


@family(m=[2, 12])
def graphs(instance: Instance, m: int) -> None:
    place = vec(interval(instance, m).length * instance.real("centre"))
    graph_point(instance, pair, x, v, place, empirical=False)
    graph_point(instance, pair, y, w, place, empirical=True)


graph = Claim(
    id="glm.graph",
    cites="Corollary 5.3",
    title="Subdifferential graphs of a generalised linear model",
    given={
        **given,
        **pair.graphs,
        "points": stated(
            "(x, v) is on the graph of ∂φ, and (y, w) on that of ∂φ_S. They may depend on the "
            "sample, so that the Hausdorff distance is covered.",
            *pair.on_graph(x, v, empirical=False),
            *pair.on_graph(y, w, empirical=True),
        ),
    },
    left=Pr(S, G.samples, farther > graph_bound),
    printed=chance,
    trivial=1,
    proof=graph_proof,
    families=[graphs],
    notes=[
        Note(
            "slip",
            "After the shift, Theorem 5.2 has Y = a(z) + a(z′), with a = B L ‖φ‖, where the "
            "corollary has 2a(z). The step is sound, by the convexity of cosh, but is not given.",
        )
    ],
)
