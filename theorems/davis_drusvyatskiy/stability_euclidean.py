"""Theorem 4.1 in Euclidean space, where (4.2) and (4.3) hold with 1/2 in place of 2."""

from verify import *

from .setting import Risk, empirical_risk

rho, rhobar, sigma = variables("rho rhobar sigma")
i, m = variables("i m", "int")
y, S = variable("y", "vector"), variable("S", "sample point")
risk = Risk(Euclidean)
A, Astar = risk.prox(y, S), risk.prox(y)
noise = named(r"\bar{e}", Sum(i, 1, m, risk.e(S[i])) / m)
given: Given = {
    **Euclidean.given,
    **risk.given,
    "gap": rhobar > rho,
}


def on_average(p: Proof, quantity: Term, *steps: Fact) -> Fact:
    """Bounds `quantity` by the mean subgradient at A*, whose mean square is sigma² / m."""
    risk.has_means(p)
    risk.balance(p, y)
    above = p.sum(i, p.given("balanced_subgradients", S[i], A))
    square = p.square(noise + (rhobar - rho) * (A - Astar))
    each = p.bound(quantity, above, square, *steps, keep=[dot(noise, noise)])
    spread = variance(p, S, risk.e, lambda v: p.given("balanced_subgradients", v, part=1))
    small = p.given("balanced_subgradients", part=2), p.given("second_moment")
    p.dominate(each)
    return p.bound(E(S, risk.samples, quantity), p.mean(S, each), spread, *small)


def error_proof(p: Proof) -> Fact:
    p.fix({S: risk.samples, i: Range(1, m)})
    return on_average(p, Euclidean.D(A, Astar), risk.beats(p, y, S, Astar))


bias = E(S, risk.samples, risk.envelope(y) - risk.envelope(y, S))


def bias_proof(p: Proof) -> Fact:
    p.fix({S: risk.samples, i: Range(1, m)})
    p.know(p.given("prox_empirical", S, y, Astar, part=1))
    gain = on_average(p, risk.objective(y, S)(Astar) - risk.envelope(y, S))
    return p.bound(bias, gain, risk.unbiased(p, S, Astar))


@family({"m": 1}, {"m": 2}, {"m": 3, "outcomes": 3, "d": 2}, {"m": 30}, {"m": 10_000})
def euclidean_risks(instance: Instance, m: int, outcomes: int = 2, d: int = 1) -> None:
    empirical_risk(instance, risk, y, outcomes, m, d=d)


borrowed = Note(
    "remark",
    "The proof takes one step of convex analysis on trust, `balanced_subgradients`: at A* the "
    "penalised losses have subgradients of mean 0 and mean square at most σ². It is plain where "
    "the losses are differentiable. Otherwise it needs a limit, which the checker has not seen.",
)
prox_error = Claim(
    id="stability.prox_error.improved",
    cites="Theorem 4.1, (4.2)",
    title="In Euclidean space, the proximal error has the constant 1/2",
    given=given,
    left=E(S, risk.samples, Euclidean.D(A, Astar)),
    printed=sigma**2 / (2 * (rhobar - rho) ** 2 * m),
    proof=error_proof,
    families=[euclidean_risks],
    notes=[borrowed],
)
envelope_bias = Claim(
    id="stability.envelope_bias.improved",
    cites="Theorem 4.1, (4.3)",
    title="In Euclidean space, the envelope's bias has the constant 1/2",
    given=given,
    left=bias,
    printed=sigma**2 / (2 * (rhobar - rho) * m),
    proof=bias_proof,
    families=[euclidean_risks],
    notes=[borrowed],
)
