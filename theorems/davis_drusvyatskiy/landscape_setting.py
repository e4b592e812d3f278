"""The setting of Theorem 5.4, and why Corollary 5.3 applies in it."""

from verify import *
from verify.terms.convexity import is_ball

from . import glm_subgradients as corollary
from . import regression
from .regression import D, G, X, model, tau
from .setting import FeatureLoss, RiskPair, line_with_outlier

rho, rhobar, t, theta = variables("rho rhobar t theta")
a, b = variables("x y", "vector")
S, z = variable("S", "sample point"), variable("z", "point")
x, v = corollary.x, corollary.v
loss = model.as_features
pair = RiskPair(G, lam(a, 0), lam(S, rho + model.spread(S) - tau))
energy = E(z, G.P, norm(model.data(z)) ** 2)
root = sqrt(8 * model.radius**2 * model.most**2 * energy / G.m)
eta = named(r"\eta", 2 * (root + t))
Y = lam(z, corollary.other, 2 * model.radius * model.most * norm(model.data(z)))
chance = 2 * exp(-(G.m * G.conjugate(Y, t))) + pair.p_m
gap = D**2 / (16 * eta)
given: Given = {
    **Euclidean.given,
    **regression.given,
    **model.sampled,
    "noise": stated("(D3): ξ has a finite first moment.", finite(E(z, G.P, model.xi(z)))),
    "concentration": stated(
        "(D5): the mean of z zᵀ has norm at most τ_m, except with probability p_m.",
        Pr(S, G.samples, model.spread(S) > tau) <= pair.p_m,
        tau > 0,
    ),
    "few_outliers": model.p_fail < model.least * model.c / (2 * model.most * model.C),
    "modulus": stated(
        "ρ is max{2LC², 2Lτ_m}, or larger. The text divides by it, and by ‖x̄‖.",
        rho >= 2 * model.L * model.C**2,
        rho >= 2 * model.L * tau,
        rho > 0,
        norm(model.truth) > 0,
    ),
    "whole_ball": stated("X holds the whole ball.", is_ball(X, model.radius)[1]),
    "scores": loss.given["scores"],
    pair.slopes_S.name: pair.graphs[pair.slopes_S.name],
    "point": stated(
        "(x, v) is on the graph of ∂φ_S. It may depend on the sample, so every pair is covered.",
        *pair.on_graph(x, v, empirical=True),
    ),
}


def weakly_convex_risks(p: Proof, domain: Term) -> list[Fact]:
    """Claim 1, in the form of (C5), on X or on the whole space."""

    def convex(claim: Claim, sample: Term | None, part: int) -> Fact:
        cited = p.use(claim)
        lifted = lam(a, pair.value(a, sample) + rho * Euclidean.Phi(a))
        goal = lifted(regression.between) <= theta * lifted(a) + (1 - theta) * lifted(b)
        fact = p.show(
            goal,
            cited,
            p.times(p.given("modulus", part=part), regression.sag),
            p.prove(cited.says.args[1] >= 0),
        )
        return p.for_all(a, p.for_all(b, p.for_all(theta, fact)))

    with p.scope():
        p.fix({a: domain, b: domain, theta: Interval(0, 1)})
        population, good = convex(regression.improved, None, 0), pair.modulus(S) <= rho
        with p.suppose(good):
            sampled = p.step("discharge", good, by=[convex(regression.empirical, S, 1)])
    return [population, p.for_all(S, sampled)]


def lipschitz_losses(p: Proof) -> Fact:
    """(C4): the link is C_σ-Lipschitz on X, and |·| is 1-Lipschitz."""
    R, r, low, high, e, c = variables("R r low high e c")
    with p.scope():
        p.fix({z: G.P, a: X, b: X})
        rise, run = model.fit(a, z) - model.fit(b, z), model.score(a - b, z)
        slopes = R**2 + low * high * r**2 <= (low + high) * R * r
        steep = always(p, [R, r, low, high], high**2 * r**2 >= R**2, low > 0, low <= high, slopes)
        p.know(model.chord(p, a, b, z))
        most = model.most * sqrt(loss.apart(a, b, z))
        squares = steep(rise, run, model.least, model.most)
        for side in (1, -1):
            p.know(p.axiom("unsquare", squares, x=side * rise, y=most))
        folded = always(p, [R, e, c], abs(abs(R) - abs(e)) <= c, R - e <= c, e - R <= c)
        fact = folded(model.residual(a, z), model.residual(b, z), most)
        return p.for_all(z, p.for_all(a, p.for_all(b, fact)))


def graphs_are_close(p: Proof) -> Fact:
    """Corollary 5.3 with one feature, for (x, v) and any one point of the graph of ∂φ."""
    model.has_risk(p)
    pair.choose_graphs(p, model.radius, *weakly_convex_risks(p, Vectors))
    general, risks, origin = FeatureLoss(), corollary.pair, loss.x0
    values = {getattr(general, n): getattr(loss, n) for n in ("f", "phi", "L", "K", "B", "x0")}
    values |= {risks.r: pair.r, risks.modulus: pair.modulus, corollary.y: x, corollary.w: v}
    values |= {
        corollary.x: lam(S, pair.near(origin, origin)),
        corollary.v: lam(S, pair.near_slope(origin, origin)),
    }
    values[risks.reach_S] = lam(S, a, b, 0)  # only the distance to the graph of ∂φ is of interest
    convex = weakly_convex_risks(p, X)
    p.know(convex[0])
    with p.aside():
        p.fix({z: G.P, corollary.other: G.P, corollary.rate: Reals})
        theirs, ours = (
            G.differences(size).cosh(1, corollary.rate, z, corollary.other)
            for size in (substitute(corollary.Y, values), Y)
        )
        p.dominate(p.prove(theirs <= ours))
    return p.use(corollary.graph, values, *convex, lipschitz_losses(p))


def supports(p: Proof, point: Term, slope: Term) -> Fact:
    """By Fermat's rule a subgradient supports f on X, up to a quadratic of curvature ρ̄."""
    centre, goal = point + slope / rhobar, model.subgradient(point, slope, rhobar).parts[0]
    other, _, below = goal.args
    with p.scope():
        p.fix({other: X})
        fermat = p.inside(
            lambda c: pair.value(c) + rhobar * Euclidean.D(c, centre),
            pair.fermat.solves(p, point, slope),
        )
        return p.for_all(
            other, p.show(below, p.given(pair.prox.name, centre, other, part=1), fermat)
        )


def lines(level: int, samples: int) -> Family:
    """The link is straight, so ρ is free: it is a share of the largest that m and t allow."""

    @family(m=[2, 200])
    def line_with_an_outlier(instance: Instance, m: int) -> None:
        line_with_outlier(instance, model, pair, x, v, m)
        instance.define(tau, model.C**2)
        instance.define(t, Sup(z, G.P, Y(z, z)) * instance.share("share"))
        most = minimum(1 / (level * t), sqrt(8 / (samples * root**2)))
        instance.define(rho, D**2 * most * instance.share("room"))

    return line_with_an_outlier
