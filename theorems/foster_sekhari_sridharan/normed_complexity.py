"""The poster's lemma: one sample's normed Rademacher complexity bounds the mean deviation."""

from collections.abc import Callable
from dataclasses import dataclass

from verify import *

from ..davis_drusvyatskiy import symmetrisation

space = NormedSpace()
i, j, n = variables("i j n", "int")
w, (s, z) = variable("w", "vector"), variables("s z", "point")
S, eps = variable("S", "sample point"), variable("eps", "sample real")
P, (M, delta) = variable("P", "law point"), variables("M delta")
samples, signs, surprise = Sample(P, n), Sample(Sign, n), log(1 / delta)
draws: Given = {"sample_size": stated("The sample is not empty.", n >= 1)}
confidence: Given = {"confidence": stated("δ is a probability.", delta > 0, delta <= 1)}


@dataclass(frozen=True)
class Gradients:
    """`of(w, z)` is the gradient of the loss of the example z."""

    of: Callable[[Term, Term], Term]

    def empirical(self, at: Term, sample: Term = S) -> Term:
        return named(r"\nabla \hat{L}_n(#1)", Sum(j, 1, n, self.of(at, sample[j])) / n, at)

    def error(self, at: Term, sample: Term = S) -> Term:
        return E(z, P, self.of(at, z)) - self.empirical(at, sample)

    def deviation(self, sample: Term = S) -> Term:
        return Sup(w, space.W, space.norm(self.error(w, sample)))

    @property
    def projections(self) -> FunctionClass:
        return FunctionClass(lam(s, z, space.linear(lambda at: self.of(at, z), s)), space.T, P, n)

    def is_finite(self, p: Proof, short: Callable[[Term, Term], Fact]) -> None:
        """Each sample's deviation is finite, where `short(w, z)` bounds the norm of a gradient."""
        k = p.new("j", "int")
        with p.aside():
            p.fix({S: samples, w: space.W, z: P, k: Range(1, n)})
            pair, large = space.attained(p, w, self.error(w))
            true, drawn = (space.along(p, pair, self.of(w, a), short(w, a)) for a in (z, S[k]))
            p.dominate(abs_at_most(p, true[0].says.args[0].args[1], true[0].says.args[1], *true))
            means, most = (p.mean(z, true[0]), p.sum(k, drawn[1])), 2 * true[0].says.args[1]
            each = p.for_all(
                S, p.finite(w, p.show(space.norm(self.error(w)) <= most, large, *means))
            )
        p.know(each)

    def symmetrised(self, p: Proof, short: Callable[[Term, Term], Fact]) -> Fact:
        """The mean deviation, by the complexity of the projections. S is fixed, and `short(w, z)`
        bounds the norm of a gradient."""
        G = self.projections
        with p.aside():
            p.fix({z: P, s: space.T})
            at = p.know(p.given("duality", s)).says.args[0]
            sizes = space.along(p, s, self.of(at, z), short(at, z))
            p.dominate(abs_at_most(p, G.g(s, z), sizes[0].says.args[1], *sizes))
        with p.scope():
            p.fix({s: space.T})
            same = p.show(eq(space.linear(self.error, s), G.error(s, S)))
            bounded, same = p.finite(s, same), p.sup(s, same)
        p.know(bounded)
        each = p.show(self.deviation() <= G.excess(S), space.linearised(p, self.error), same)
        p.pass_on(p.finite(S, each))
        cited = p.use(symmetrisation.symmetrisation, G.symbols)
        left = E(S, samples, self.deviation())
        return p.bound(left, p.mean(S, each), cited, keep=[G.expected_complexity])


gradient = function("grad_loss", "vector")
field = Gradients(gradient)
G = field.projections


def signed(at: Term) -> Term:
    return Sum(j, 1, n, eps[j] * gradient(at, S[j]))


complexity = named(r"\mathfrak{R}(S)", E(eps, signs, Sup(w, space.W, space.norm(signed(w)))), S)
failure = E(S, samples, field.deviation()) > 4 * complexity / n + 4 * M * surprise / n
Z = E(eps, signs, G.correlation(S, eps))


def self_bounding(p: Proof) -> tuple[Fact, Fact]:
    """Z bounds itself. So it is nonnegative, and exp(-Z/M) has a small mean."""
    own, whole = G.g(s, S[i]), Sum(j, 1, n, eps[j] * G.g(s, S[j]))
    split = p.split(whole, i)
    others = Sum(j, 1, i - 1, whole.args[2]) + Sum(j, i + 1, n, whole.args[2])

    def best(sign: Term | int) -> Term:
        return Sup(s, space.T, others + sign * own)

    alone = Sup(s, space.T, others)
    rest = lam(i, S, E(eps, signs, alone))
    halves = p.mean(eps, p.sup(s, split)), averaged(p, eps, i, best)
    middle = p.show(others <= (best(1) + best(-1)) / 2, *(p.member(best(a), s) for a in (1, -1)))
    rises = p.show(rest(i, S) <= Z, p.mean(eps, p.sup(s, middle)), *halves)
    at = p.know(p.given("duality", s)).says.args[0]
    sizes = space.along(p, s, gradient(at, S[i]), p.given("bounded", at, S[i]))
    ends = [
        p.mean(eps, p.sup(s, p.show(others + side * own <= alone + M, p.member(alone, s), small)))
        for side, small in zip((1, -1), sizes)
    ]
    slowly = p.show(Z - rest(i, S) <= M, *ends, *halves)
    shared = p.show(
        whole <= (Sum(i, 1, n, alone) + G.correlation(S, eps)) / n,
        p.sum(i, p.show(whole - eps[i] * own <= alone, split, p.member(alone, s))),
        p.member(G.correlation(S, eps), s),
    )
    itself = p.show(Sum(i, 1, n, Z - rest(i, S)) <= Z, p.mean(eps, p.sup(s, shared)))
    lemma = random_sums
    values = {lemma.g: lam(S, Z), lemma.rest: rest, lemma.m: n}
    facts = [p.for_all(i, p.for_all(S, fact)) for fact in (rises, slowly)]
    mgf = p.use(lemma.self_bounding, {**values, lemma.rate: -1}, *facts, p.for_all(S, itself))
    return p.show(Z >= 0, itself, p.sum(i, rises)), mgf


def proof(p: Proof) -> Fact:
    space.choose_directions(p)
    p.fix({S: samples})
    mean = field.symmetrised(p, lambda at, example: p.given("bounded", at, example))
    p.fix({eps: signs, s: space.T, i: Range(1, n)})
    sign, mgf = self_bounding(p)
    level = M * (surprise + mgf.says.args[1].args[0])
    p.finite(S, p.axiom("exp_monotone", p.times(sign, 1 / M), x=-Z / M, y=0))
    markov = chernoff(p, S, -Z, level, 1 / M)
    rare = p.show(markov.says.args[0] <= delta, markov, p.times(mgf, exp(-level / M)))
    half = p.times(p.mean(S, sign), p.scalar(exp(-1) <= Fraction(1, 2)))
    normed = p.mean(eps, space.normed(p, signed))

    def holds(large: Fact) -> Fact:
        enough = p.show(E(S, samples, Z) <= 2 * Z + 2 * M * surprise, large, half)
        return p.show(failure.args[1] <= failure.args[0], mean, enough, normed)

    return unless(p, S, failure, [rare], holds)


@family({"points": 1, "size": 1}, {"points": 2, "size": 3})
def gradient_tables(instance: Instance, points: int, size: int) -> None:
    label = variable("z", "int")
    rows = [[instance.real(f"slope{q}{k}", -1, 1) for k in (1, 2)] for q in range(1, points + 1)]
    scale = instance.positive(M) * instance.misstated("bounded")
    entry = pick(floor(w[1]), *(pick(label, *row) for row in rows))
    normed_space(instance, space, 1, "l2")
    finite_weights(instance, space, [vec(q) for q in range(1, points + 1)], 1)
    instance.define(gradient, lam(w, label, vec(scale * entry)))
    instance.define(P, Law([1, instance.positive("weight")], [1, 2]))
    instance.define(n, size)
    instance.share(delta)


lemma = Claim(
    id="gradients.symmetrisation",
    cites="Poster, item 8",
    title="The lemma on Normed Rademacher Complexity, with c = 4 sup ‖∇ℓ‖",
    given={
        **space.norms,
        **draws,
        **confidence,
        "bounded": tacit(
            forall(w, space.W, forall(z, P, space.norm(gradient(w, z)) <= M)),
            M > 0,
            words="c is 4M, where M bounds the gradients. No absolute constant will do.",
        ),
    },
    left=Pr(S, samples, failure),
    printed=delta,
    trivial=1,
    proof=proof,
    families=[gradient_tables],
    notes=[
        Note(
            "reading",
            "The left side is a mean and the right side is random. That is well formed, and the "
            "mean must stay: without it, the central limit theorem breaks the statement for "
            "every c. That argument is not certified here.",
        )
    ],
)
