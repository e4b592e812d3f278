"""Theorem 4.4: the empirical proximal map is close to the true one, uniformly on a set."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from verify import *

from . import lipschitz_prox, mcdiarmid, stability
from .setting import (
    EnvelopeGradients,
    Risk,
    empirical_risk,
    envelope_gradients,
    linear_losses,
    replaced_sample,
)

rho, rhobar, alpha, sigma, delta, rate, radius, s = variables(
    "rho rhobar alpha sigma delta lam t s"
)
i, k, m = variables("i k m", "int")
x, y, anchor = variables("x y y_1", "vector")
S, (z, other) = variable("S", "sample point"), variables("z z'", "point")
risk, net = stability.risk, Net(Bregman)
L, P, C, N = risk.L, risk.P, net.C, net.N
signed = Symmetrised(P, L)
Plane = replace(Euclidean, U=Bregman.U)  # a bound with a supremum is cited only on a named set


def error(point: Term, sample: Term = S) -> Term:
    return Bregman.norm(risk.prox(point, sample) - risk.prox(point))


def triangle(p: Proof, a: Term, b: Term, c: Term) -> Fact:
    """‖a - c‖ <= ‖a - b‖ + ‖b - c‖."""
    return p.given("norm", a - b, b - c, part=2)


def drift_proof(p: Proof) -> Fact:
    def moves(sample: Term | None) -> Fact:
        g = {lipschitz_prox.g.symbol: lam(x, risk.value(x, sample))}
        prox = {lipschitz_prox.g.prox: lam(x, risk.prox(x, sample))}
        return p.use(lipschitz_prox.lipschitz_prox, g | prox, risk.convexity(p, sample))

    Ax, Ay, Tx, Ty = risk.prox(x, S), risk.prox(y, S), risk.prox(x), risk.prox(y)
    sides = triangle(p, Ax, Ay, Tx), triangle(p, Ay, Ty, Tx), Bregman.scales(p, -1, Tx - Ty)
    return p.bound(error(x) - error(y), moves(S), moves(None), *sides, keep=[net.apart(x, y)])


@family(*GEOMETRIES[:4:3])
def two_centres(instance: Instance, **shape: Any) -> None:
    population, _ = empirical_risk(instance, risk, y, **shape)
    replaced_sample(instance, risk, S, i, z, 2)
    instance.define(x, population.mirror.centre("second"))


steps: Given = {
    "gap": rhobar > rho,
    "positive_step": tacit(rhobar > 0, words="Lemma 4.3 needs it, and ρ may be negative."),
}
drift = Claim(
    id="concentration.drift",
    cites="Theorem 4.4, proof",
    title="The error of the empirical proximal map is Lipschitz in the centre",
    given={
        **Bregman.given,
        **risk.given,
        **steps,
        "points": stated(
            "S is any sample, and x and y lie inside the domain of Φ.",
            *(within(S, risk.samples), within(x, Bregman.U), within(y, Bregman.U)),
        ),
    },
    left=error(x) - error(y),
    printed=2 * rhobar / (alpha * (rhobar - rho)) * net.apart(x, y),
    proof=drift_proof,
    families=[two_centres],
)


def mean_error(p: Proof, point: Term) -> Fact:
    """From (4.2), as the square of a mean is at most the mean of the square."""
    mean = E(S, risk.samples, error(point))
    curved = p.given("strong_convexity", risk.prox(point, S), risk.prox(point))
    turned = Bregman.scales(p, -1, risk.prox(point, S) - risk.prox(point))
    means = curved, p.inside(lambda t: t**2, turned), p.square(error(point) - mean)
    cited = p.use(stability.prox_error, {y: point})
    p.dominate(p.show(error(point) ** 2 <= 2 / alpha * curved.says.args[1], *means[:2]))
    has_mean(p, error(point))
    near = p.show(alpha / 2 * error(point) ** 2 <= curved.says.args[1], *means[:2])
    square = p.bound(mean**2, cited, p.mean(S, near), p.mean(S, means[2]))
    root = split_root(p, square.says.args[1])
    return p.line("take roots", p.axiom("unsquare", square, x=mean, y=root))


def differences(p: Proof, point: Term) -> Fact:
    """From (4.1): replacing z by z′ moves the error by at most a multiple of L(z) + L(z′)."""
    first, second = put(S, i, z), put(S, i, other)
    A, B, best = risk.prox(point, first), risk.prox(point, second), risk.prox(point)
    apart = sqrt(alpha) * Bregman.norm(A - B)
    curved = p.axiom("unsquare", Bregman.curves(p, A, B), x=apart, y=sqrt(Bregman.Dsym(A, B)))
    stable = p.use(stability.replace_one, {y: point, S: first, stability.z: other})
    near = p.bound(Bregman.norm(A - B), curved, stable, keep=[L(z) + L(other)])
    sides = triangle(p, A, B, best), triangle(p, B, A, best), Bregman.scales(p, -1, A - B)
    return p.show(
        abs(error(point, first) - error(point, second)) <= near.says.args[1], near, *sides
    )


def generating(p: Proof, point: Term) -> tuple[Fact, Fact, Term]:
    """By (4.7): log E exp(rate (error - its mean) / unit) <= m psi(rate); that this mean is finite;
    and the unit."""
    p.fix({i: Range(1, m), z: P, other: P})
    bounded = differences(p, point)
    unit = 2 * p.coefficient(bounded, L(z) + L(other))
    f = BoundedDifferences(lam(S, error(point)), lam(i, z, other, bounded.says.args[1]), lam(i, P))
    for bound in (other, z, S, i):
        bounded = p.for_all(bound, bounded)
    symbols = mcdiarmid.f
    values = {symbols.g: f.g, symbols.omega: f.omega, symbols.Z: f.Z, rate: rate / unit}
    halves = [[exp(side * rate * L(draw) / 2) for draw in (z, other)] for side in (1, -1)]
    middle = (signed.cosh(rate, z) + signed.cosh(rate, other)) / 2
    squares = (p.square(a - b) for a, b in halves)
    each = p.show(f.cosh(1, rate / unit, z, other) <= middle, *squares, why="ab ≤ (a² + b²)/2")
    p.dominate(each)
    whole = p.use(mcdiarmid.mgf, values, bounded)
    halved = p.show(f.mgf(1, rate / unit) <= signed.mgf(rate), p.mean(z, p.mean(other, each)))
    left = whole.says.args[0]
    mgf = p.bound(left, whole, p.apply("log", halved), keep=[signed.psi(rate)])
    return mgf, p.prove(finite(left.args[0])), unit


def near_centre(p: Proof, symbols: dict[Term, Term]) -> Fact:
    """The error at the fixed y exceeds that at its centre in the net by little."""
    p.know(p.given("net", y, part=1))
    moved = p.use(drift, symbols | {x: y, y: net.centre(y)})
    return p.bound(moved.says.args[0], moved, p.given("net", y))


def chernoff_proof(p: Proof) -> Fact:
    p.fix({S: risk.samples, k: Range(1, N)})
    centre = net.c(k)
    p.know(p.given("net", k, part=2))
    with p.scope():
        p.fix({y: C})
        near = near_centre(p, {})
    mean, reach = mean_error(p, centre), radius - near.says.args[1]
    with p.scope():
        mgf, exists, unit = generating(p, centre)
    p.know(exists)
    level = (reach - mean.says.args[1]) / unit
    tail = chernoff(p, S, error(centre), reach, rate / unit)
    spare = p.times(mean, rate / unit)
    count = p.coefficient(mgf, signed.psi(rate))
    exponent = count * (signed.psi(rate) - rate * p.simplest(level / count))
    logs = p.apply("exp", p.show(log(tail.says.args[1]) <= exponent, mgf, spare))
    rare = p.show(tail.says.args[0] <= exp(exponent), tail, logs)

    def excluded(absent: Callable[[Term], Fact]) -> Fact:
        p.fix({y: C})
        p.know(p.given("net", y, part=1))
        return p.sup(y, p.show(error(y) <= radius, near, absent(net.nearest(y))))

    return union(p, S, worst > radius, k, rare, excluded)


SHAPES: list[dict[str, Any]] = [
    {"m": 1, "points": 1, "centres": 1, "linear": True},
    {"m": 1, "points": 2, "centres": 1, "linear": True},
    {"m": 30, "points": 3, "centres": 2, "kind": "entropy"},
    {"m": 3, "points": 2, "centres": 1, "outcomes": 3, "kind": "simplex", "d": 3, "p": 1},
]


def covered(
    instance: Instance,
    of: Risk,
    m: int,
    points: int,
    centres: int,
    linear: bool = False,
    **shape: Any,
) -> None:
    space = empirical_risk(instance, of, anchor, m=m, **shape)[0].mirror
    if linear:
        linear_losses(space)
    finite_net(instance, net, delta, finite_set(space, C, anchor, points), centres)


def slack(instance: Instance) -> None:
    draw = instance.real if instance.relaxed("slack") else instance.nonnegative
    instance.define(s, sigma * draw("excess"))


@family(*SHAPES[:3])
def any_radius(instance: Instance, **shape: Any) -> None:
    covered(instance, risk, **shape)
    instance.define(rate, instance.nonnegative("tilt") / sigma)
    instance.define(radius, instance.nonnegative("reach") * sigma / (sqrt(alpha) * (rhobar - rho)))


worst = Sup(y, C, error(y))
cover: Given = {"set": net.inside, "net": net.within(delta)}
given: Given = {**Bregman.given, **risk.given, **steps, **cover}
spread = sqrt(alpha) * (rhobar - rho) * radius / 2 - rhobar * delta / sqrt(alpha) - sigma / sqrt(m)
any_rate = Claim(
    id="concentration.chernoff",
    cites="Theorem 4.4, proof",
    title="The chance of a large error anywhere on the set, for any radius and any rate",
    given={**given, "rate": rate >= 0},
    left=Pr(S, risk.samples, worst > radius),
    printed=N * exp(m * (signed.psi(rate) - rate * spread)),
    trivial=1,
    proof=chernoff_proof,
    families=[any_radius],
    notes=[
        Note(
            "remark",
            "The paper does not display this step. It holds every constant of Theorem 4.4, and "
            "unlike ψ* it is finite for a bounded L, so the rates are derived from it.",
        )
    ],
)
sampling = 4 * (sigma + s) ** 2 / (alpha * (rhobar - rho) ** 2 * m)
covering = 2 * rhobar * delta / (alpha * (rhobar - rho))
tolerance = sqrt(sampling) + covering
failure = N * exp(-(m * signed.conjugate(s / sqrt(m))))
positive_slack: Given = {"slack": tacit(s >= 0, words="The text puts no condition on s.")}


def prox_proof(p: Proof) -> Fact:
    p.fix({S: risk.samples, rate: Reals})
    root = split_root(p, sampling)
    with p.suppose(rate >= 0):
        each = p.use(any_rate, {radius: root + covering})
    tail = signed.optimised(p, S, rate, each)
    plain = p.axiom("unsquare", x=root, y=sqrt(sampling))
    return unless(p, S, worst > tolerance, [tail], lambda no: p.show(worst <= tolerance, no, plain))


@family(*SHAPES)
def finite_sets(instance: Instance, **shape: Any) -> None:
    covered(instance, risk, **shape)
    slack(instance)


prox = Claim(
    id="concentration.prox",
    cites="Theorem 4.4",
    title="The empirical proximal map is uniformly close to the true one",
    given={**given, **positive_slack},
    left=Pr(S, risk.samples, worst > tolerance),
    printed=failure,
    trivial=1,
    proof=prox_proof,
    families=[finite_sets],
    notes=[
        Note(
            "reading", "N is the size of any δ-net, with centres anywhere inside the domain of Φ."
        ),
        Note(
            "slip",
            "The proof's two equations between ψ_εω and ψ_εL, and between their conjugates, are "
            "inequalities. They point the right way, by the convexity of exp.",
        ),
        Note(
            "slip",
            "The last line sets t = 2s/√(αm(ρ̄ − ρ)). The statement needs t = 2s/(√(αm)(ρ̄ − ρ)).",
        ),
    ],
)
doubled = Risk(Bregman, rhobar=2 * rho)
gradients = EnvelopeGradients(doubled)
positive_modulus: Given = {"gap": tacit(rho > 0, words="ρ̄ = 2ρ exceeds ρ only if ρ is positive.")}


def as_gradients(p: Proof, of: EnvelopeGradients, reach: Term, rare: Fact, *room: Fact) -> Fact:
    """The gradients are as seldom `reach` apart as the proximal points are `reach` / ρ̄ apart."""
    largest = Sup(y, C, of.gap(y, S))

    def excluded(close: Fact) -> Fact:
        p.fix({y: C})
        errors, allowed = close.says.args
        same = of.as_prox(p, y, S)
        p.finite(y, p.show(errors.args[2] <= largest / of.risk.rhobar, same, p.member(largest, y)))
        steps = same, p.member(errors, y), close
        near = p.show(of.gap(y, S) <= of.risk.rhobar * allowed, *steps)
        return p.sup(y, p.show(of.gap(y, S) <= reach, near, *room))

    return unless(p, S, largest > reach, [rare], excluded)


def gradient_proof(p: Proof) -> Fact:
    p.fix({S: risk.samples})
    step = {rhobar: 2 * rho}
    scaled = 2 * rho * sqrt(substitute(sampling, step))
    roots = p.axiom("unsquare", x=scaled, y=gradient_tolerance.args[0])
    return as_gradients(p, gradients, gradient_tolerance, p.use(prox, step), roots)


@family(*SHAPES[:3])
def smooth_mirrors(instance: Instance, **shape: Any) -> None:
    covered(instance, doubled, **shape)
    instance.tie(rhobar=2 * variable("gap"))
    if shape["points"] == 1:  # losses of mean zero stray furthest, for their σ
        instance.tie(tilt1=-variable("weight2") * variable("tilt2"))
    envelope_gradients(instance, gradients)
    slack(instance)


gradient_tolerance = sqrt(16 * (sigma + s) ** 2 / (alpha * m)) + 8 * rho * delta / alpha
gradient = Claim(
    id="concentration.gradient",
    cites="Theorem 4.4",
    title="The gradient of the empirical envelope is uniformly close to the true one",
    given={
        **Bregman.given,
        **doubled.given,
        **gradients.given,
        **cover,
        **positive_modulus,
        **positive_slack,
    },
    left=Pr(S, risk.samples, Sup(y, C, gradients.gap(y, S)) > gradient_tolerance),
    printed=failure,
    trivial=1,
    proof=gradient_proof,
    families=[smooth_mirrors],
    notes=[Note("slip", "The local norm is written at x, which is unbound. It is read at y.")],
)
