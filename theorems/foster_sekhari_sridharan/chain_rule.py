"""The chain rule for Rademacher complexity, from Maurer's contraction inequality."""

from verify import *

from ..davis_drusvyatskiy import contraction
from .setting import Jacobians

space = NormedSpace()
W, T, s = space.W, space.T, variable("s", "point")
i, j, k, n, K = variables("i j k n K", "int")
w, u, v = variables("w u v", "vector")
eps, delta = variable("eps", "sample real"), variable("delta", "sample vector")
other, (L_F, L_G) = variable("s'", "point"), variables("L_F L_G")
grad_G = function("grad_G", "vector")  # (t, w) -> the gradient of G_t at F_t(w)
F = Jacobians()
row, along, everywhere = F.row, F.along, F.everywhere
signs, sign_vectors, stack = Sample(Sign, n), Sample(Signs(K), n), random_sums.stack


def composite(at: Term) -> Term:
    return Sum(j, 1, n, eps[j] * F.times(j, at, grad_G(j, at)))


def inner(at: Term) -> Term:
    return Sum(j, 1, n, F.times(j, at, delta[j]))


outer_best = Sup(w, W, Sum(j, 1, n, dot(delta[j], grad_G(j, w))))
left = E(eps, signs, Sup(w, W, space.norm(composite(w)))) / 2
of_outer = named(r"\vec{\mathfrak{R}}(\nabla G \circ F)", E(delta, sign_vectors, outer_best))
of_inner = named(r"\mathfrak{R}(\nabla F)", E(delta, sign_vectors, Sup(w, W, space.norm(inner(w)))))
given: Given = {
    **space.norms,
    "sizes": stated(
        "F has K coordinates.",
        n >= 1,
        K >= 1,
        everywhere(lambda i, w: within(grad_G(i, w), Space(K))),
    ),
    "outer": stated(
        "‖∇G‖₂ ≤ L_G.", everywhere(lambda i, w: dot(grad_G(i, w), grad_G(i, w)) <= L_G**2), L_G > 0
    ),
    "inner": stated(
        "The sum of ‖∇F_k‖² is at most L_F².",
        everywhere(lambda i, w: F.frobenius(i, w) <= L_F**2),
        L_F > 0,
    ),
}


def a(t: Term, at: Term) -> Term:
    return grad_G(t, space.point(at))


def b(t: Term, at: Term) -> Term:
    return along(t, space.point(at), space.direction(at))


def all_bounded(p: Proof, stacked: Term, length: Fact, short: Fact) -> list[Fact]:
    """For each i: <a, b> is bounded on T, and so is any linear function of a, b or their stack."""
    p.fix({v: Vectors})
    first = p.given("outer", i, space.point(s))
    both = p.show(dot(stacked, stacked) <= 4 * (L_F * L_G) ** 2, length, first, short)
    sizes = (a(i, s), first), (b(i, s), short), (stacked, both)
    linear = [p.for_all(v, inner_is_bounded(p, s, v, vector, size)) for vector, size in sizes]
    return [
        p.for_all(i, f) for f in (*linear, inner_is_bounded(p, s, a(i, s), b(i, s), first, short))
    ]


def contracted(p: Proof) -> Fact:
    """<a, b> moves by no more than the stack of √2 L_F a and √2 L_G b."""
    top, bottom = lam(i, s, sqrt(2) * L_F * a(i, s)), lam(i, s, sqrt(2) * L_G * b(i, s))
    pairing, G = lam(i, s, dot(a(i, s), b(i, s))), lam(i, s, stack(top(i, s), bottom(i, s)))
    with p.scope():
        p.fix({i: Range(1, n), s: T, other: T, k: Range(1, K)})
        for at in (s, other):
            p.know(p.given("duality", at))
            p.know(p.given("sizes", i, space.point(at), part=2))
            p.know(p.given("directional", i, space.point(at), space.direction(at)))
        at = space.point(s)
        each = p.times(*space.along(p, s, row(i, at, k)))
        derivative = F.derivative(p, i, at, space.direction(s))
        length, products = derivative.dot(p, derivative), p.use(random_sums.stacked_product)
        short = p.show(
            dot(b(i, s), b(i, s)) <= L_F**2, length, p.sum(k, each), p.given("inner", i, at)
        )
        da, db = a(i, s) - a(i, other), b(i, s) - b(i, other)
        halves = [[f(i, at) for f in (top, bottom)] for at in (s, other)]
        lipschitz = sum_below_norm(
            p,
            (dot(da, b(i, s)), dot(db, a(i, other))),
            G(i, s) - G(i, other),
            cauchy_schwarz(p, da, b(i, s)),
            cauchy_schwarz(p, db, a(i, other)),
            p.times(short, dot(da, da)),
            p.times(p.given("outer", i, space.point(other)), dot(db, db)),
            *(p.at(products, *halves[x], *halves[y]) for x, y in ((0, 0), (0, 1), (1, 1))),
        )
        lipschitz = p.convert(
            lipschitz, pairing(i, s) - pairing(i, other) <= lipschitz.says.args[1]
        )
        inside = [p.prove(within(half, Space(K))) for half in halves[0]]
        inside.append(p.given("stacking", *halves[0]))
        facts = [p.for_all(i, p.for_all(s, f)) for f in (*inside, p.for_all(other, lipschitz))]
        with p.aside():
            bounded = all_bounded(p, G(i, s), p.at(products, *halves[0], *halves[0]), short)
    for fact in bounded:
        p.know(fact)
    values = {contraction.F: pairing, contraction.G: G, contraction.m: n, K: 2 * K}
    values[contraction.T] = T
    whole = p.use(contraction.contraction, values, *facts)
    stacks = {random_sums.top: top, random_sums.bottom: bottom, random_sums.m: n, random_sums.T: T}
    parts = p.use(random_sums.stacked_signs, stacks, *facts)
    pairs = (delta, top), (random_sums.other, bottom)
    sums = [Sum(j, 1, n, dot(half[j], f(j, s))) for half, f in pairs]
    with p.scope():
        p.fix({delta: sign_vectors, random_sums.other: sign_vectors, s: T})
        best = [Sup(s, T, one) for one in sums]
        apart = p.sup(s, p.show(total(sums) <= total(best), *(p.member(one, s) for one in best)))
        apart = p.mean(delta, p.mean(random_sums.other, apart))
    keep = [E(half, sign_vectors, one) for (half, _), one in zip(pairs, best)]
    return p.bound(whole.says.args[0], whole, parts, apart, keep=keep)


def proof(p: Proof) -> Fact:
    space.choose_directions(p)
    contracts = contracted(p)
    p.fix({eps: signs, delta: sign_vectors})
    normed = space.normed(p, inner)
    p.fix({s: T, j: Range(1, n)})
    at = p.know(p.given("duality", s)).says.args[0]

    def transposed(weights: Term) -> Fact:
        return F.derivative(p, j, at, space.direction(s)).dot(p, weights)

    products = p.sum(j, p.times(transposed(a(j, s)), eps[j]))
    p.finite(s, p.convert(products, eq(space.linear(composite, s), products.says.args[0])))
    linearised = space.linearised(p, composite)
    first, second = (Sum(j, 1, n, dot(delta[j], f(j, s))) for f in (a, b))
    below = p.show(
        second <= normed.says.args[1],
        p.sum(j, transposed(delta[j])),
        p.member(normed.says.args[0], s),
        normed,
    )
    halves = (p.member(outer_best, at), L_F), (below, L_G)
    return p.bound(
        left,
        p.mean(eps, linearised),
        p.mean(eps, p.sup(s, products)),
        contracts,
        *(p.mean(delta, p.sup(s, p.times(fact, sqrt(2) * L))) for fact, L in halves),
        keep=[of_outer, of_inner],
    )


@family({"points": 2, "size": 2, "width": 1}, points=[1], size=[1], width=[1, 2])
def gradient_tables(instance: Instance, points: int, size: int, width: int) -> None:
    """On a line. Any table of gradients at finitely many points is that of smooth functions."""
    cells = [(t, q) for t in range(1, size + 1) for q in range(1, points + 1)]
    place = (i - 1) * points + floor(w[1])
    normed_space(instance, space, 1, "l2")
    finite_weights(instance, space, [vec(q) for q in range(1, points + 1)], 1)

    def table(name: str, L: Term) -> Term:
        names = ([f"{name}{t}{q}_{c}" for c in range(1, width + 1)] for t, q in cells)
        drawn = pick(place, *(vec(*(instance.real(c, -1, 1) for c in entry)) for entry in names))
        return instance.positive(L) * 2 * drawn / (1 + dot(drawn, drawn))  # the ball, rationally

    slopes = table("F", L_F)
    instance.define(grad_G, lam(i, w, table("G", L_G)))
    instance.define(row, lam(i, w, k, vec(slopes[k])))
    instance.define(along, lam(i, w, u, u[1] * slopes))
    instance.define(stack, random_sums.stacked(width))
    instance.define(n, size)
    instance.builds_in(random_sums.stacking, *F.directional.values())
    instance.define(K, width)


corrected = Claim(
    id="chain_rule.corrected",
    cites="Poster, item 9",
    title="Chain Rule for Rademacher Complexity, with the norm around the last sum",
    given={**given, "stacking": random_sums.stacking, **F.directional},
    left=left,
    printed=L_F * of_outer + L_G * of_inner,
    proof=proof,
    families=[gradient_tables],
)
as_read = Claim(
    id="chain_rule",
    cites="Poster, item 9",
    title="Chain Rule for Rademacher Complexity",
    given=given,
    left=left,
    printed=L_F * of_outer
    + L_G * E(eps, signs, Sup(w, W, Sum(j, 1, n, sqrt(F.frobenius(j, w)) * eps[j]))),
    expect="refuted",
    families=[gradient_tables],
    erratum=Erratum(
        name="The poster's chain rule",
        severity="artefact",
        printed=r"Half of $\mathbb{E} \sup_w \|\sum_t \varepsilon_t \nabla (G_t(F_t(w)))\|$ is at "
        r"most $L_F \mathbb{E} \sup_w \sum_t \langle \varepsilon_t, \nabla G_t(F_t(w)) \rangle + "
        r"L_G \mathbb{E} \sup_w \sum_t \|\nabla F_t(w)\| \varepsilon_t$.",
        why=r"The last term has its norm inside the sum, so it is 0 whenever $W$ is one point. The "
        "bars were probably moved.",
        shows=r"Below, $\nabla G(t, w)$ is $\nabla G_t(F_t(w))$, and $\nabla F(t, w, k)$ is the "
        r"gradient of coordinate $k$ of $F_t$.",
        example=r"With one example on a line, $G(u) = u$, $F(w) = w$ and one point in $W$, the "
        "left side is 1/2 and the right side is 0.",
        hidden=["norm"],
        corrected=corrected,
        changes=[
            Change(
                r"The last term is $L_G \mathbb{E} \sup_w \|\sum_t \nabla F_t(w) \varepsilon_t\|$, "
                r"with the norm around the sum. Each $\varepsilon_t$ is a vector of $K$ signs.",
                CONCLUSION,
            )
        ],
    ),
)
