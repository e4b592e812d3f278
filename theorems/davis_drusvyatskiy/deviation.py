"""Theorem A.2: the Rademacher complexity controls the uniform deviation of sample means."""

from functools import partial

from verify import *

from . import mcdiarmid, symmetrisation

rate, t = variables("lam t")
i, m = variables("i m", "int")
S, (z, other) = variable("S", "sample point"), variables("z z'", "point")
G, Y = FunctionClass(), function("Y")
s = G.s
failure = G.deviation(S) > 2 * G.expected_complexity + t


def one_side(p: Proof, H: FunctionClass) -> Fact:
    """The tail of m X above its mean, where X is the excess of the class H, which is G or -G."""
    f = G.differences(G.spread, lam(S, m * H.excess(S)))
    whole = Sum(i, 1, m, H.g(s, S[i]))

    def falls(a: Term, b: Term) -> Fact:
        sums = [p.split(substitute(whole, {S: put(S, i, c)}), i) for c in (a, b)]
        after = H.excess(put(S, i, b))
        moved = p.show(
            H.error(s, put(S, i, a)) <= after + G.spread(z, other) / m,
            *sums,
            p.member(after, s),
            p.member(G.spread(z, other), s),
        )
        return p.sup(s, moved)

    change = f.g(put(S, i, z)) - f.g(put(S, i, other))
    bounded = p.show(abs(change) <= G.spread(z, other), falls(z, other), falls(other, z))
    for x in (other, z, S, i):
        bounded = p.for_all(x, bounded)
    values = {mcdiarmid.f.g: f.g, mcdiarmid.f.omega: f.omega, mcdiarmid.f.Z: f.Z}
    cited, wide = p.use(mcdiarmid.mgf, values, bounded), G.differences(Y)
    mgf = p.bound(cited.says.args[0], cited, p.given("spread", rate), keep=[wide.psi(1, rate)])
    body = f.g(S) - f.mean
    exponent = partial(cramer_exponent, p, S, body, m * t, wide, rate, mgf)
    return cramer_tail(p, Pr(S, G.samples, body >= m * t), exponent)


def proof(p: Proof) -> Fact:
    p.fix({S: G.samples, s: G.T, i: Range(1, m), z: G.P, other: G.P, rate: Reals})
    G.know_bounded(p)
    sides = G, G.opposite
    means = [p.use(symmetrisation.symmetrisation, H.symbols) for H in sides]
    reflected = p.mean(S, G.reflection(p, S))
    size = failure.args[0]

    def within_bounds(*near: Fact) -> Fact:
        each = [
            p.show(H.error(s, S) <= size, p.member(H.excess(S), s), close, mean, reflected)
            for H, close, mean in zip(sides, near, means)
        ]
        return p.sup(s, p.show(abs(G.error(s, S)) <= size, *each))

    both = unless(p, S, failure, [one_side(p, H) for H in sides], within_bounds)
    return p.bound(both.says.args[0], both, keep=[exp(-(m * G.conjugate(Y, t)))])


@family({"functions": 2, "outcomes": 3, "m": 2}, functions=[1], outcomes=[2], m=[2, 1])
def tables(instance: Instance, **shape: int) -> None:
    table_class(instance, G, **shape)
    least_spread(instance, G, Y, G.spread)
    (instance.real if instance.relaxed("level") else instance.nonnegative)(t)


deviation = Claim(
    id="rademacher.deviation",
    cites="Theorem A.2",
    title="Uniform deviation, by the Rademacher complexity",
    given={
        **symmetrisation.given,
        "spread": stated(
            "Y is sup |g(z) − g(z′)|, or anything for which εY has no smaller a generating "
            "function.",
            G.dominates(Y, G.spread),
        ),
        "level": stated("t is positive. The proof allows t = 0 too.", t >= 0),
    },
    left=Pr(S, G.samples, failure),
    printed=2 * exp(-(m * G.conjugate(Y, t))),
    trivial=1,
    proof=proof,
    families=[tables],
    notes=[
        Note(
            "reading",
            "The text has Y equal to the supremum. A larger Y is allowed here as well, since the "
            "proofs of Theorem 5.2 and Corollary 5.3 use the theorem so.",
        )
    ],
)
