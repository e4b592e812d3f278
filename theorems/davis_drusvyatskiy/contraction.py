"""Theorem A.4: Maurer's contraction inequality, by replacing one coordinate at a time."""

from collections.abc import Callable

from verify import *

i, j, m, K = variables("i j m K", "int")
s, u = variables("s u", "point")
eps, delta = variable("eps", "sample real"), variable("delta", "sample vector")
e, w = variable("e"), variable("w", "vector")
pair = LipschitzPair()
F, G, T = pair.F, pair.G, pair.T
signs, sign_vectors = Sample(Sign, m), Sample(Signs(K), m)


def moves(p: Proof, n: Term) -> tuple[Fact, Term]:
    """By Szarek's inequality F moves by at most c times a mean over signs; and that c."""
    v = G(n, s) - G(n, u)
    spread = E(w, Signs(K), abs(dot(w, v)))
    steps = p.given("lipschitz", n, s, u), p.use(szarek, {variable("v", "vector"): v})
    fact = p.bound(F(n, s) - F(n, u), *steps, keep=[spread])
    return fact, p.coefficient(fact, spread)


def proof(p: Proof) -> Fact:
    p.fix({eps: signs, delta: sign_vectors, s: T, u: T, e: Sign, w: Signs(K)})
    with p.scope():
        p.fix({i: Range(1, m)})
        c = moves(p, i)[1]

    def replaced(n: Term, best: Callable[[Term], Term]) -> list[Fact]:
        rest = lam(s, named("h(#1)", best(term(0)).args[2], s))
        up, down = best(c * dot(w, G(n, s))), best(c * dot(-w, G(n, s)))
        members = [p.member(side, at) for side in (up, down) for at in (s, u)]
        apart = c * abs(dot(w, G(n, s) - G(n, u)))
        either = p.mean(w, p.show(apart + rest(s) + rest(u) <= up + down, *members))
        after = E(w, Signs(K), up)
        steps = moves(p, n)[0], either, p.flip(after)
        first = p.sup(s, p.show(rest(s) + F(n, s) <= 2 * after - rest(u) + F(n, u), *steps))
        second = p.sup(u, p.show(rest(u) - F(n, u) <= 2 * after - best(F(n, s)), first))
        one = p.show(E(e, Sign, best(e * F(n, s))) <= after, second)
        return [
            p.mean(eps, p.mean(delta, one)),
            p.swap(eps, e, n, E(delta, sign_vectors, best(e * F(n, s)))),
            p.mean(eps, p.swap(delta, w, n, up)),
        ]

    def new(n: Term) -> Term:
        return dot(delta[n], G(n, s))

    all_replaced = hybrid(
        p, [eps, delta], s, lambda n: eps[n] * F(n, s), lambda n: c * new(n), replaced
    )
    outside = p.mean(delta, p.rescale(s, c, Sum(j, 1, m, new(j))))
    whole = p.bound(pair.scalar_complexity, all_replaced, outside, keep=[pair.vector_complexity])
    p.know(p.show(whole.says.args[1] >= 0, whole, pair.sign(p)))
    return whole


@family(
    *({"points": 2, "m": 1, "K": size} for size in (1, 2, 3, 5)),
    *({"points": points, "m": size, "K": 2} for points, size in [(3, 1), (2, 2), (3, 2), (2, 3)]),
    {"points": 4, "m": 3, "K": 1},
    *({"points": 2, "m": size, "K": width, "alike": True} for size, width in [(20, 2), (2000, 1)]),
)
def finite_sets(instance: Instance, points: int, m: int, K: int, alike: bool = False) -> None:
    lipschitz_pair(instance, pair, points, m, K, alike)


contraction = Claim(
    id="contraction",
    cites="Theorem A.4",
    title="Vector contraction of Rademacher complexity",
    given={**pair.given, **pair.bounded},
    left=pair.scalar_complexity,
    printed=sqrt(2) * K * pair.vector_complexity,
    proof=proof,
    families=[finite_sets],
    notes=[
        Note(
            "reading",
            "The factor is √2 · K, not √(2K): K undoes the 1/(mK) of Definition A.1, and √2 "
            "is Szarek's constant.",
        )
    ],
)
