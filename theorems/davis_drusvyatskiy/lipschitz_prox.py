"""Lemma 4.3: the Bregman proximal map of a weakly convex function is Lipschitz."""

from dataclasses import replace

from verify import *

rho, rhobar, alpha = variables("rho rhobar alpha")
x, y = variables("x y", "vector")
g = WeaklyConvex("g", Bregman)
px, py = g.prox(x), g.prox(y)
shift = Bregman.grad(x) - Bregman.grad(y)
apart = Bregman.norm(px - py)


def proof(p: Proof) -> Fact:
    steps = g.beats(p, x, py), g.beats(p, y, px), Bregman.curves(p, px, py)
    return p.cancel(
        apart, *steps, p.given("holder", shift, px - py), keep=[Bregman.dual_norm(shift)]
    )


@family(*GEOMETRIES)
def kinked_functions(instance: Instance, **shape: object) -> None:
    proximal_model(instance, g, x, y, **shape)


lipschitz_prox = Claim(
    id="lipschitz_prox",
    cites="Lemma 4.3",
    title="The proximal map is Lipschitz",
    given={
        **Bregman.given,
        **weakly_convex(g),
        "centres": stated(
            "x and y lie inside the domain of Φ.", within(x, Bregman.U), within(y, Bregman.U)
        ),
        "gap": rhobar > rho,
        "positive_step": tacit(rhobar > 0, words="ρ may be negative, so ρ̄ > ρ does not give this."),
    },
    left=apart,
    printed=rhobar / (alpha * (rhobar - rho)) * Bregman.dual_norm(shift),
    proof=proof,
    families=[kinked_functions],
    notes=[Note("caveat", "for ρ̄ > 0")],
)


@family()
def any_step(instance: Instance) -> None:
    instance.dropped = {**instance.dropped, **_any_sign.dropped}
    proximal_model(instance, g, x, y)


_any_sign = lipschitz_prox.without("positive_step")
negative_step = replace(
    _any_sign,
    id="lipschitz_prox.negative_step",
    title="The proximal map is Lipschitz, whatever the sign of ρ̄",
    dropped={},
    proof=None,
    notes=[],
    families=[any_step],
    expect="refuted",
    erratum=Erratum(
        severity="edge_case",
        printed=r"If $g$ is $\rho$-weakly convex and $\Phi$ is $\alpha$-strongly convex, then for "
        r"any $\bar{\rho} > \rho$ the proximal points of $x$ and $y$ are at most "
        r"$\bar{\rho} \|\nabla\Phi(x) - \nabla\Phi(y)\|_*/(\alpha(\bar{\rho} - \rho))$ apart.",
        why=r"Section 2.1 lets $\rho$ be negative. Then $\bar{\rho}$ may be negative too, and the "
        r"bound with it. A positive step $1/\bar{\rho}$ is surely meant.",
        shows="The left side is the distance between the proximal points.",
        example=r"For $g(x) = x^2$, $\Phi(x) = x^2/2$, $\rho = -2$ and $\bar{\rho} = -1$, the "
        r"distance is $|x - y|$ and the bound is $-|x - y|$.",
        hidden=["U"],
        corrected=lipschitz_prox,
        changes=[Change(r"Say that $\bar{\rho} > 0$.", "positive_step")],
        effect="Theorem 4.4 needs the same words.",
    ),
)
