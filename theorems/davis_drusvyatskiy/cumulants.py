"""Section 4: how fast ψ_εL grows, for three kinds of Lipschitz constant. The paper leaves these
constants unnamed."""

from collections.abc import Callable

from verify import *

from .setting import Risk

sigma, nu, most, rate = variables("sigma nu L_max lam")
a, u, theta = variables("a u theta")
z = variable("z", "point")
risk = Risk(Bregman)
L, P = risk.L, risk.P
signed = Symmetrised(P, L)
mean = named(r"\mathbb{E}L", E(z, P, L(z)))
eta, centred = nu + sigma, (L(z) - mean) / nu
moments: Given = {
    "lipschitz": stated("L is nonnegative.", forall(z, P, L(z) >= 0)),
    "second_moment": risk.given["second_moment"],
}
SUBGAUSSIAN: Given = {
    "subgaussian": stated(
        "The sub-Gaussian norm of L − EL is at most ν.", nu > 0, E(z, P, exp(centred**2)) <= 2
    )
}
SUBEXPONENTIAL: Given = {
    "subexponential": stated(
        "The sub-exponential norm of L − EL is at most ν.", nu > 0, E(z, P, exp(abs(centred))) <= 2
    )
}
BOUNDED: Given = {"bounded": stated("L is at most L_max.", most > 0, forall(z, P, L(z) <= most))}


def even(t: Term) -> Term:
    """cosh, as the mean over a random sign gives it."""
    return (exp(t) + exp(-t)) / 2


def below_gaussian(p: Proof, t: Term) -> Fact:
    return always(p, [a], even(a) <= exp(a**2 / 2))(t)


def mean_cosh(p: Proof, fact: Fact) -> Fact:
    """The mean of a bound on cosh(λL), which shows that the generating function is finite."""
    each = p.convert(fact, signed.cosh(rate, z) <= fact.says.args[1])
    p.pass_on(p.finite(z, each))
    return p.mean(z, each)


def below_chord(p: Proof, share: Term, t: Term) -> Fact:
    chord = exp(theta * u) <= 1 + theta * (exp(u) - 1)
    return always(p, [theta, u], chord, theta >= 0, theta <= 1)(share, t)


def uncentred(
    p: Proof, name: str, size: Callable[[Term], Term], why: Callable[[Fact], list[Fact]]
) -> Fact:
    """E exp(size(L / eta) - 1) <= 1 for a convex size: L / eta is at most a mean of 1 and the
    centred L. From a <= 1 + theta (u - 1), `why` gives the steps that size is convex."""
    share = nu / eta
    p.know(p.prove(share <= 1))
    small = p.root(mean, p.mean(z, p.square(L(z) - mean)), p.given("second_moment"))
    p.know(p.show(mean <= sigma, small, p.axiom("unsquare", x=small.says.args[1], y=sigma)))
    p.know(p.show(L(z) / eta <= 1 + share * (centred - 1), p.prove(mean <= sigma)))
    goal = size(a) - 1 <= theta * (size(u) - 1)
    conditions = a >= 0, theta >= 0, theta <= 1, a <= 1 + theta * (u - 1)
    convex = always(
        p, [a, theta, u], lambda: p.show(goal, *why(p.prove(conditions[3]))), *conditions
    )
    chord, raised = (
        below_chord(p, share, size(centred) - 1),
        p.apply("exp", convex(L(z) / eta, share, centred)),
    )
    for fact in (chord, raised):
        p.finite(z, fact)
    steps = (
        p.mean(z, raised),
        p.mean(z, chord),
        p.times(p.given(name, part=1), share * exp(-1)),
        p.times(p.scalar(2 * exp(-1) <= 1), share),
    )
    return p.show(E(z, P, exp(size(L(z) / eta) - 1)) <= 1, *steps)


def subgaussian_proof(p: Proof) -> Fact:
    p.fix({z: P})
    weight, top = minimum(a**2 / 2, 1), exp(3 * a**2 / 4)
    goal = even(a * u) <= top * (1 + weight * (exp(u**2 - 1) - 1))

    def pointwise() -> Fact:
        with p.suppose(a**2 / 2 <= 1):
            chord = p.times(below_chord(p, a**2 / 2, u**2 - 1), top)
            raised = p.axiom("exp_monotone", x=(a * u) ** 2 / 2, y=(a * u) ** 2 / 2 + a**2 / 4)
            value = p.times(p.unfold(weight), top * (exp(u**2 - 1) - 1))
            if_so = p.show(goal, below_gaussian(p, a * u), raised, chord, value)
        with p.suppose(a**2 / 2 > 1) as large:
            above = 3 * a**2 / 4 + u**2 - 1
            ways = [p.show(s * a * u <= above, p.square(a / 2 - s * u), large) for s in (1, -1)]
            value = p.times(p.unfold(weight), top * (exp(u**2 - 1) - 1))
            if_not = p.show(goal, *(p.apply("exp", way) for way in ways), value)
        return p.cases(a**2 / 2 <= 1, if_so, if_not)

    each = always(p, [a, u], pointwise)(rate * eta, L(z) / eta)
    top, weight = (substitute(t, {a: rate * eta}) for t in (top, weight))

    def convex(mixed: Fact) -> list[Fact]:
        both = p.show(a + mixed.says.args[1] >= 0, mixed, p.prove(a >= 0))
        return [p.times(mixed, both), p.times(p.square(u - 1), theta * (1 - theta))]

    tail = p.times(uncentred(p, "subgaussian", lambda t: t**2, convex), top * weight)
    return signed.psi_at_most(p, rate, top.args[0], mean_cosh(p, each), tail)


def subexponential_proof(p: Proof) -> Fact:
    p.fix({z: P})
    goal = even(a * u) <= 1 + a**2 * (exp(1) * exp(abs(u) - 1) - 1) / 2

    def pointwise() -> Fact:
        plain = p.scalar(exp(a * u) + exp(-a * u) - 2 <= a**2 * (exp(u) - 1))
        return p.show(goal, plain, p.inside(lambda t: a**2 * exp(t), p.unfold(abs(u))))

    each = always(p, [a, u], pointwise, a >= 0, a <= 1, u >= 0)(rate * eta, L(z) / eta)

    def convex(mixed: Fact) -> list[Fact]:
        return [mixed, p.unfold(abs(a)), p.times(p.prove(u <= abs(u)), theta)]

    tail = p.times(uncentred(p, "subexponential", abs, convex), (rate * eta) ** 2 * exp(1) / 2)
    whole = p.bound(signed.mgf(rate), mean_cosh(p, each), tail)
    p.know(p.scalar(exp(1) <= 3))
    excess = p.simplest(whole.says.args[1] - 1)
    return signed.psi_at_most(p, rate, excess, whole, p.axiom("exp_tangent", x=excess))


def squares_bounded(p: Proof) -> Fact:
    return squared(p, p.given("bounded", z, part=1))


def bounded_proof(p: Proof) -> Fact:
    p.fix({z: P})
    raised = p.apply("exp", p.times(squares_bounded(p), rate**2 / 2))
    p.finite(z, raised)
    steps = mean_cosh(p, below_gaussian(p, rate * L(z))), p.mean(z, raised)
    return signed.psi_at_most(p, rate, raised.says.args[1].args[0], *steps)


def margin(instance: Instance, name: str) -> Term:
    """A factor above 1, so that balls can confirm the hypothesis; any, where it is dropped."""
    spare = instance.positive(f"spare_{name}")
    return spare if instance.relaxed(name) else 1 + spare


def tail_size(instance: Instance, outcomes: int) -> None:
    """nu and L_max. That nu bounds a norm of L - EL is tested on each instance."""
    instance.define(most, maximum(*map(L, range(1, outcomes + 1))) * margin(instance, "bounded"))
    instance.define(nu, sigma * instance.positive("tail"))


@family(outcomes=[2, 3])
def laws(instance: Instance, outcomes: int) -> None:
    sizes = [instance.nonnegative(f"L{n}") for n in range(1, outcomes + 1)]
    label = variable("z", "int")
    instance.define(P, finite_law(instance, outcomes))
    instance.define(L, lam(label, pick(label, *sizes)))
    instance.define(sigma, sqrt(E(z, P, L(z) ** 2)) * margin(instance, "second_moment"))
    tail_size(instance, outcomes)
    instance.define(rate, instance.real("tilt") / sigma)


subgaussian = Claim(
    id="cumulants.subgaussian",
    cites="Section 4",
    title="The cumulants of εL, where L is sub-Gaussian",
    given={**moments, **SUBGAUSSIAN},
    left=signed.psi(rate),
    printed=3 * (eta * rate) ** 2 / 4,
    proof=subgaussian_proof,
    families=[laws],
    notes=[Note("remark", "The paper has (c/2)(ν + σ)²λ² for some c. This gives c = 3/2.")],
)
bounded = Claim(
    id="cumulants.bounded",
    cites="Section 4",
    title="The cumulants of εL, where L is bounded",
    given={"lipschitz": moments["lipschitz"], **BOUNDED},
    left=signed.psi(rate),
    printed=(most * rate) ** 2 / 2,
    proof=bounded_proof,
    families=[laws],
)
subexponential = Claim(
    id="cumulants.subexponential",
    cites="Section 4",
    title="The cumulants of εL, where L is sub-exponential",
    given={
        **moments,
        **SUBEXPONENTIAL,
        "rate": stated("λ lies between 0 and 1/(ν + σ).", rate >= 0, rate * eta <= 1),
    },
    left=signed.psi(rate),
    printed=(eta * rate) ** 2,
    proof=subexponential_proof,
    families=[laws],
    notes=[Note("remark", "The paper has c²(ν + σ)²λ² for some c. This gives c = 1.")],
)
