"""Theorem 5.2: the values of a generalised linear model concentrate, in any dimension."""

from collections.abc import Callable

from verify import *

from . import contraction, deviation, linear_class
from .setting import FeatureLoss, finite_model

t, rate = variables("t lam")
i, j, k, m = variables("i j k m", "int")
u, w = variables("u w", "vector")
z, other = variables("z z'", "point")
S, eps = variable("S", "sample point"), variable("eps", "sample real")
delta = variable("delta", "sample vector")
model, Y = FeatureLoss(), function("Y")
f, phi, L, K, B, x0, G = model.f, model.phi, model.L, model.K, model.B, model.x0, model.losses
s, X, P = G.s, G.T, G.P
given: Given = {**labelled(model.given, region="(C2)", lipschitz="(C4)")}
rate_of_mean = sqrt(2 * B**2 * K * model.moment / m)


def scaled(n: Term, at: Term) -> Term:
    return L(S[n]) * model.scores(at, S[n])


def contracted(p: Proof) -> Fact:
    """(A.1): by Theorem A.4, the scaled inner products may stand for the losses."""
    moves = p.given("lipschitz", S[i], s, u)
    most, length = moves.says.args[1], norm(scaled(i, s) - scaled(i, u))
    squares = p.show(most**2 <= length**2, model.scores_apart(p, s, u, S[i]))
    below = p.axiom("unsquare", squares, x=most, y=length)
    lipschitz = p.show(
        f(s, S[i]) - f(u, S[i]) <= length, p.show(f(s, S[i]) - f(u, S[i]) <= most, moves), below
    )
    pair = contraction.pair
    values = {pair.F: lam(i, s, f(s, S[i])), pair.G: lam(i, s, scaled(i, s)), pair.T: X}
    return p.use(
        contraction.contraction, values, p.for_all(i, p.for_all(s, p.for_all(u, lipschitz)))
    )


def complexity_proof(p: Proof) -> Fact:
    model.bounded(p)
    p.fix({S: G.samples, eps: G.signs, delta: Sample(Signs(K), m), w: Signs(K)})
    p.fix({s: X, u: X, i: Range(1, m), k: Range(1, K)})

    def paired(n: Term) -> Term:
        return dot(delta[n], scaled(n, s))

    def unchanged(n: Term, best: Callable[[Term], Term]) -> list[Fact]:
        """A further sign leaves the law of a vector of signs as it is."""
        own, vectors = dot(w, scaled(n, s)), p.domains[delta]
        return [
            averaged(p, eps, n, lambda sign: E(delta, vectors, best(sign * paired(n)))),
            *(p.mean(eps, p.swap(delta, w, n, best(side * own))) for side in (1, -1)),
            p.mean(eps, p.mean(delta, p.flip(E(w, Signs(K), best(own))))),
        ]

    signed = hybrid(p, [eps, delta], s, paired, lambda n: eps[n] * paired(n), unchanged)

    def point(n: Term) -> Term:
        return L(S[n]) * model.combination(delta[n], S[n])

    near = p.given("region", s)
    inside = p.root(norm((s - x0) / B), squared(p, near))
    unit = p.for_all(s, p.show(norm((s - x0) / B) <= 1, inside))
    values = {
        linear_class.w: lam(s, (s - x0) / B),
        linear_class.z: lam(i, point(i)),
        linear_class.T: X,
    }
    best, energy = (substitute(a, values) for a in (linear_class.best, linear_class.energy))
    coordinates = p.times(
        p.inside(lambda a: eps[i] * a, model.scores_weighed(p, s, delta[i], S[i])), L(S[i])
    )
    shifted = p.show(
        Sum(j, 1, m, eps[j] * paired(j)) <= B * best + Sum(j, 1, m, eps[j] * dot(x0, point(j))),
        p.sum(i, coordinates),
        p.member(best, s),
    )
    linear = p.bound(
        E(eps, G.signs, Sup(s, X, shifted.says.args[0])),
        p.mean(eps, p.sup(s, shifted)),
        p.sum(i, averaged(p, eps, i, lambda sign: sign * dot(x0, point(i)))),
        p.use(linear_class.improved, values, unit),
        keep=[sqrt(energy)],
    )

    def weight(draw: Term) -> Term:
        return L(draw) ** 2 * model.size(draw)

    vectors, weights = p.domains[delta], Sum(j, 1, m, weight(S[j]))
    each = p.show(
        E(delta, vectors, dot(point(i), point(i))) <= weight(S[i]),
        marginal(p, delta, i, lambda a: (L(S[i]) * norm(model.combination(a, S[i]))) ** 2),
        p.times(
            p.use(parallelogram, {function("u", "vector"): lam(k, phi(k, S[i]))}), L(S[i]) ** 2
        ),
    )
    one_sample = p.bound(
        G.complexity(S),
        contracted(p),
        signed,
        p.mean(delta, linear),
        mean_root(p, delta, energy),
        p.apply("sqrt", p.show(E(delta, vectors, energy) <= weights, p.sum(i, each))),
        keep=[sqrt(weights)],
    )
    steps = p.sum(i, marginal(p, S, i, weight)), p.sum(k, p.member(model.moment, k))
    roots = p.apply("sqrt", p.show(E(S, G.samples, weights) <= m * K * model.moment, *steps))
    means = p.mean(S, one_sample), mean_root(p, S, weights)
    return p.bound(G.expected_complexity, *means, roots, keep=[roots.says.args[1]])


@family({"m": 1}, {"m": 1, "points": 3}, {"m": 2, "points": 3, "d": 2, "K": 2})
def finite_sets(instance: Instance, **shape: int) -> None:
    finite_model(instance, model, **shape)


complexity = Claim(
    id="glm.complexity",
    cites="Theorem 5.2",
    title="The Rademacher complexity of a generalised linear model",
    given=given,
    left=G.expected_complexity,
    printed=rate_of_mean,
    proof=complexity_proof,
    families=[finite_sets],
    notes=[
        Note(
            "slip",
            "In the last display of the proof the second equality is an inequality, and in (A.1) "
            "the mean over the signs is left out. The step that cites Lemma A.3 needs its sharp "
            "form.",
        )
    ],
)
spread = lam(z, other, abs(f(x0, z) - f(x0, other)) + model.swing(z) + model.swing(other))
threshold = 2 * rate_of_mean + t
failure = G.deviation(S) > threshold


def values_proof(p: Proof) -> Fact:
    model.bounded(p)
    p.fix({S: G.samples, s: X, z: P, other: P, rate: Reals})
    least, most = G.spread(z, other), spread(z, other)
    below = p.sup(
        s, p.show(least.args[2] <= most, *(f for a in (z, other) for f in model.swings(p, s, a)))
    )
    squares = p.times(p.times(below, p.prove(least + most >= 0)), rate**2)
    cosh = p.axiom("cosh_monotone", squares, x=rate * least, y=rate * most)
    narrow, wide = (G.differences(a).cosh(1, rate, z, other) for a in (G.spread, spread))
    p.dominate(each := p.convert(cosh, narrow <= wide))
    psi = G.compared(p, G.spread, spread, rate, p.mean(z, p.mean(other, each)))
    dominated = p.show(G.psi(G.spread, rate) <= G.psi(Y, rate), psi, p.given("spread", rate))
    rare, mean = (
        p.use(deviation.deviation, G.symbols, p.for_all(rate, dominated)),
        p.use(complexity),
    )
    small = p.prove(mean.says.args[1] <= rate_of_mean)
    return unless(
        p, S, failure, [rare], lambda near: p.show(G.deviation(S) <= threshold, near, mean, small)
    )


def level(instance: Instance, most: Term) -> None:
    """From the largest Y on the conjugate is not attained, so t is a share of that.

    Without the hypothesis t is negative, since only there does the claim say anything new.
    """
    side = -1 if instance.relaxed("level") else 1
    instance.define(t, side * most * instance.share("share"))


@family({"m": 2}, {"m": 24}, {"m": 3, "d": 2, "K": 2})
def samples_on_finite_sets(instance: Instance, **shape: int) -> None:
    finite_model(instance, model, **shape)
    least_spread(instance, G, Y, spread)
    level(instance, Sup(z, P, Sup(other, P, Y(z, other))))


values = Claim(
    id="glm.values",
    cites="Theorem 5.2",
    title="Dimension-independent concentration of a generalised linear model",
    given={
        **given,
        "spread": stated(
            "Y is |f(x₀, z) − f(x₀, z′)| + B L(z) ‖φ(z)‖ + B L(z′) ‖φ(z′)‖, or anything for which "
            "εY has no smaller a generating function.",
            G.dominates(Y, spread),
        ),
        "level": tacit(t >= 0),
    },
    left=Pr(S, G.samples, failure),
    printed=2 * exp(-(m * G.conjugate(Y, t))),
    trivial=1,
    proof=values_proof,
    families=[samples_on_finite_sets],
    notes=[
        Note(
            "reading",
            "The sample has m points, where the text once writes n. A larger Y than the text's is "
            "allowed as well, since Corollary 5.3 uses the theorem so.",
        )
    ],
)
