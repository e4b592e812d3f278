"""Symmetrisation, the step for the mean in Theorem A.2. The paper cites it; here it is derived."""

from collections.abc import Callable

from verify import *

j, m = variables("j m", "int")
S, W = variables("S W", "sample point")
eps = variable("eps", "sample real")
G = FunctionClass()
g, s = G.g, G.s
given: Given = {**G.given, **G.bounded}


def apart(k: Term) -> Term:
    """W is a ghost sample."""
    return g(s, W[k]) - g(s, S[k])


def proof(p: Proof) -> Fact:
    p.fix({eps: G.signs, S: G.samples, W: G.samples, s: G.T, j: Range(1, m)})
    G.know_bounded(p)
    gap, signed = Sum(j, 1, m, apart(j)), Sum(j, 1, m, eps[j] * apart(j))
    ghost = p.show(
        G.error(s, S) <= E(W, G.samples, Sup(s, G.T, gap)) / m,
        p.mean(W, p.member(Sup(s, G.T, gap), s)),
        p.sum(j, marginal(p, W, j, lambda z: g(s, z))),
        why="a mean is the mean over a ghost sample",
    )

    def exchanged(i: Term, best: Callable[[Term], Term]) -> list[Fact]:
        def mean(sign: Term) -> Term:
            return E(S, G.samples, E(W, G.samples, best(sign * apart(i))))

        return [p.mean(eps, p.swap(S, W, i, best(apart(i)))), averaged(p, eps, i, mean)]

    halves = p.member(G.correlation(W, eps), s), p.member(G.opposite.correlation(S, eps), s)
    split = p.sup(
        s, p.show(signed <= G.correlation(W, eps) + G.opposite.correlation(S, eps), *halves)
    )
    return p.bound(
        E(S, G.samples, G.excess(S)),
        p.mean(S, p.sup(s, ghost)),
        hybrid(p, [eps, S, W], s, apart, lambda k: eps[k] * apart(k), exchanged),
        p.mean(eps, p.mean(S, p.mean(W, split))),
        p.mean(S, G.reflection(p, S)),
        keep=[G.expected_complexity],
    )


@family(
    *({"functions": n, "outcomes": n, "m": size} for n, size in [(2, 1), (3, 1), (2, 3), (3, 2)])
)
def tables(instance: Instance, **shape: int) -> None:
    table_class(instance, G, **shape)


symmetrisation = Claim(
    id="rademacher.symmetrisation",
    cites="Theorem A.2",
    title="Symmetrisation: the mean deviation is at most twice the Rademacher complexity",
    given=given,
    left=E(S, G.samples, G.excess(S)),
    printed=2 * G.expected_complexity,
    proof=proof,
    families=[tables],
    notes=[
        Note(
            "remark",
            "The factor 2 is best: with m = 1, zero and the indicator of an event of chance p give "
            "the ratio 1 − p.",
        )
    ],
)
