"""Theorem 4.1: regularised empirical risk minimisation is stable, and so nearly unbiased."""

from collections.abc import Callable
from typing import Any

from verify import *

from .setting import Risk, empirical_risk, replaced_sample

rho, rhobar, sigma = variables("rho rhobar sigma")
i, m = variables("i m", "int")
y, S, z = variable("y", "vector"), variable("S", "sample point"), variable("z'", "point")
risk = Risk(Bregman)
f, L, P = risk.f, risk.L, risk.P
Si = put(S, i, z)
A, Ai, Astar = risk.prox(y, S), risk.prox(y, Si), risk.prox(y)
moved = sqrt(Bregman.Dsym(A, Ai))
given: Given = {
    **Bregman.given,
    **risk.given,
    "centre": stated("y lies inside the domain of Φ.", within(y, Bregman.U)),
    "gap": rhobar > rho,
}


def replace_one_proof(p: Proof) -> Fact:
    steps = [risk.beats(p, y, S, Ai), risk.beats(p, y, Si, A)]
    steps += [p.split(risk.losses(point, sample), i) for point in (A, Ai) for sample in (S, Si)]
    steps += [risk.rises(p, S[i], Ai, A), risk.rises(p, z, A, Ai)]
    return p.cancel(moved, *steps, keep=[L(S[i]) + L(z)])


@family(*({"outcomes": 2 + shape["d"] // 2, **shape} for shape in GEOMETRIES))
def one_replacement(instance: Instance, outcomes: int, **shape: Any) -> None:
    empirical_risk(instance, risk, y, outcomes, None, **shape)
    replaced_sample(instance, risk, S, i, z, outcomes)


replace_one = Claim(
    id="stability.replace_one",
    cites="Theorem 4.1, (4.1)",
    title="Replacing one sample moves the proximal point little",
    given={
        **given,
        "replacement": stated(
            "S is any sample, i any index and z′ any outcome.",
            *(within(S, risk.samples), within(i, Range(1, m)), within(z, P)),
        ),
    },
    left=moved,
    printed=(L(S[i]) + L(z)) / ((rhobar - rho) * m),
    proof=replace_one_proof,
    families=[one_replacement],
    notes=[
        Note(
            "artefact",
            "The statement swaps x and y inside the argmin. It is read as in the proof: y is "
            "the centre.",
        )
    ],
)


def mean(body: Term) -> Term:
    return E(S, risk.samples, body)


def generalisation(p: Proof) -> Fact:
    """Bounds E[phi(A) - phi_S(A)]: the replace-one identity (4.5), then (4.1) and Cauchy-
    Schwarz."""
    p.fix({z: P, i: Range(1, m)})
    stable, change = p.times(p.use(replace_one), L(S[i])), f(Ai, S[i]) - f(A, S[i])
    size = p.show(abs(change) <= stable.says.args[1], p.given("lipschitz", S[i], Ai, A), stable)
    p.dominate(size)
    rise = p.mean(S, p.mean(z, p.show(change <= stable.says.args[1], size)))
    laws = marginal(p, S, i, L), marginal(p, S, i, lambda draw: L(draw) ** 2)
    spread = p.line("Cauchy-Schwarz", p.mean(z, p.square(L(z) - E(z, P, L(z)))))
    steps = (
        p.swap(S, z, i, f(A, z)),
        p.times(laws[0], E(z, P, L(z))),
        laws[1],
        spread,
        p.given("second_moment"),
    )
    each = p.bound(mean(E(z, P, f(A, z)) - f(A, S[i])), rise, *steps)
    return p.bound(mean(risk.value(A) - risk.value(A, S)), p.sum(i, each))


def averaging(p: Proof) -> Callable[[Fact], Fact]:
    """Fixes S. The result takes the mean of an inequality between the objectives at A and A*."""
    p.fix({S: risk.samples})
    risk.has_means(p)
    most, steps = risk.stays_near(p, y, S)
    with p.aside():
        close = p.show(Bregman.D(A, Astar) <= most / (rhobar - rho), *steps)
    p.pass_on(p.finite(S, close))
    return lambda fact: mean_of_gap(p, S, fact, most, *steps)


def optimism(p: Proof, averaged: Callable[[Fact], Fact]) -> Fact:
    """On average the empirical envelope is below the population's, since A(S) beats A* on S."""
    return p.show(
        bias >= 0,
        averaged(p.given("prox_empirical", S, y, Astar, part=1)),
        risk.unbiased(p, S, Astar),
    )


bias = mean(risk.envelope(y) - risk.envelope(y, S))
error = mean(Bregman.D(A, Astar))


def error_proof(p: Proof) -> Fact:
    averaged = averaging(p)
    steps = generalisation(p), optimism(p, averaged), averaged(risk.beats(p, y, None, A))
    return p.bound(error, *steps)


def bias_proof(p: Proof) -> list[Fact]:
    averaged = averaging(p)
    steps = generalisation(p), averaged(p.given("prox_population", y, A, part=1))
    return [p.bound(bias, *steps), optimism(p, averaged)]


@family(
    *({"m": size} for size in (1, 2, 5, 30)),
    {"m": 3, "outcomes": 3},
    *({"m": shape["d"], "outcomes": min(3, 1 + shape["d"]), **shape} for shape in GEOMETRIES[1:]),
    *({"m": size} for size in (500, 10_000)),
)
def finite_risks(instance: Instance, m: int, outcomes: int = 2, **shape: Any) -> None:
    empirical_risk(instance, risk, y, outcomes, m, **shape)


prox_error = Claim(
    id="stability.prox_error",
    cites="Theorem 4.1, (4.2)",
    title="The empirical proximal point is near the true one",
    given=given,
    left=error,
    printed=2 * sigma**2 / ((rhobar - rho) ** 2 * m),
    proof=error_proof,
    families=[finite_risks],
    notes=[
        Note(
            "remark",
            "In Euclidean space the worst ratio is 1/4. For a general Φ it lies between 1/4 and 1: "
            "no entropic, Burg, cubic or p-norm instance that was searched exceeds 1/4.",
        )
    ],
)
envelope_bias = Claim(
    id="stability.envelope_bias",
    cites="Theorem 4.1, (4.3)",
    title="The empirical envelope is nearly unbiased",
    given=given,
    left=bias,
    printed=2 * sigma**2 / ((rhobar - rho) * m),
    also=[bias >= 0],
    proof=bias_proof,
    families=[finite_risks],
)
