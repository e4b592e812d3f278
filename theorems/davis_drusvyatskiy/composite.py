"""Section 3.1: a convex Lipschitz function of a smooth map meets (A2) and (A3)."""

from dataclasses import replace

from verify import *

from .polynomial_growth import weight
from .setting import Composition, Radial, polynomial_map

model = Composition()
f, c, J, q, ell = model.f, model.c, model.jacobian, model.q, model.ell
x, y, w = variables("x y w", "vector")
s, t, theta = variables("s t theta")
i, step = variable("i", "int"), x - y
segment = stated("The point lies between x and y.", within(theta, Interval(0, 1)))
sag = theta * (1 - theta) / 2 * norm(step) ** 2


def convexity_proof(p: Proof) -> Fact:
    """c is near its tangent at the middle point, and so near its chord."""
    between, line = theta * x + (1 - theta) * y, model.along(w, y, step)
    chord, modulus = theta * c(x) + (1 - theta) * c(y), model.beta * norm(w) * norm(step) ** 2
    with p.scope():
        p.fix({w: Vectors, s: Reals, t: Reals})
        ends = y + s * step, y + t * step
        moves = J(ends[0], step) - J(ends[1], step)
        turn, most = abs(dot(w, moves)), modulus * abs(s - t)
        steps = [
            cauchy_schwarz(p, w, moves),
            p.times(squared(p, p.given("smoothness", *ends, step)), dot(w, w)),
            always(p, [s], abs(s) ** 2 <= s**2)(dot(w, moves)),
            p.times(always(p, [s], s**2 <= abs(s) ** 2)(s - t), modulus**2),
        ]
        lipschitz = p.axiom("unsquare", p.show(turn**2 <= most**2, *steps), x=turn, y=most)
        facts = p.for_all(s, p.for_all(t, lipschitz)), p.given("differentiable", w, y, step)
        at = line | {calculus.b: theta, calculus.modulus: modulus}
        near = [p.use(calculus.descent, at | {calculus.a: end}, *facts) for end in (0, 1)]
        signs = [always(p, [s], -s <= abs(s))(fact.says.args[0].args[0]) for fact in near]
        along = p.bound(dot(w, c(between) - chord), *near, *signs, keep=[norm(w) * sag])
        along = p.for_all(w, along)
    error = p.cancel(norm(c(between) - chord), p.at(along, c(between) - chord), keep=[sag])
    outer = p.given("lipschitz", c(between), chord), p.given("convexity", c(x), c(y), theta)
    return p.bound(weak_convexity.left, *outer, error, keep=[sag])


def pairs(instance: Instance, d: int, k: int = 1, linear: bool = True) -> None:
    polynomial_map(instance, model, d, k, linear)
    free_vectors(instance, d, x, y)


def chords(instance: Instance, d: int, k: int = 1) -> None:
    pairs(instance, d, k)
    instance.real(theta, 0, 1)


weak_convexity = Claim(
    id="composite.weak_convexity",
    cites="Section 3.1",
    title="A convex composition is ℓβ-weakly convex",
    given={**model.given, **model.smooth, "segment": segment},
    left=above_chord(f, x, y, theta),
    printed=ell * model.beta * sag,
    proof=convexity_proof,
    families=[family(d=[1, 2])(chords)],
)
Phi = Radial(lam(i, q.coefficient(i) + weight(i) * model.p.coefficient(i)), r"\omega")
SHAPES = [{"d": 1, "k": 1}, {"d": 2, "k": 2}]
from_zero = Note("reading", "p and q are read as sums from i = 0, as Φ is. The text has i = 1.")


def growth_proof(p: Proof) -> Fact:
    """Integrate the Jacobian from y to x, where q lies below its chord."""
    moved, rise = c(x) - c(y), abs(f(x) - f(y))
    low, high = ((norm(moved) ** 2 + model.L1**2 * q(end) * norm(step) ** 2) / 2 for end in (y, x))
    with p.scope():
        p.fix({s: Interval(0, 1)})
        point = y + s * step
        p.know(q.sign(p, point))
        steps = p.square(moved - J(point, step)), squared(p, p.given("growth", point, step))
        below = p.times(q.convex(p, x, y, s), model.L1**2 * norm(step) ** 2)
        slope = p.for_all(
            s, p.show(dot(moved, J(point, step)) <= (1 - s) * low + s * high, *steps, below)
        )
    values = model.along(moved, y, step) | {calculus.low: low, calculus.high: high}
    inner = p.use(calculus.trapezium, values, slope, p.given("differentiable", moved, y, step))
    ways = p.given("lipschitz", c(x), c(y)), p.given("lipschitz", c(y), c(x))
    outer = squared(p, p.show(rise <= ell * norm(moved), *ways))
    for end in (x, y):
        p.know(q.sign(p, end))
    curved = Phi.curves(p, q, 1, x, y)
    p.know(p.show(Phi.Dsym(x, y) >= 0, curved, p.prove(curved.says.args[0] >= 0)))
    return p.root(rise, outer, inner, curved, keep=[Phi.Dsym(x, y)])


corrected = Claim(
    id="composite.growth.corrected",
    cites="Section 3.1",
    title="A composition of polynomial growth meets (A3) with L = ℓ L₁",
    given={**model.given, **model.growing},
    left=abs(f(x) - f(y)),
    printed=ell * model.L1 * sqrt(Phi.Dsym(x, y)),
    proof=growth_proof,
    families=[family(*SHAPES)(pairs)],
    expect="holds",
    notes=[from_zero, Note("remark", "With q = 1 the proof gives the Euclidean L = ℓM too.")],
)


@family()
def steep_pairs(instance: Instance) -> None:
    """The ratio grows without bound, as the root of ℓ. So that root is the knob."""
    pairs(instance, d=1, k=2, linear=False)
    instance.tie(steepness=instance.positive("root") ** 2)


as_printed = replace(
    corrected,
    id="composite.growth",
    title="A composition of polynomial growth meets (A3)",
    given={
        **corrected.given,
        "from_one": stated(
            "p and q have no constant term.", *(eq(g.coefficient(0), 0) for g in (model.p, q))
        ),
    },
    printed=sqrt(2 * ell) * model.L1 * sqrt(Phi.Dsym(x, y)),
    proof=None,
    families=[steep_pairs],
    expect="refuted",
    notes=[
        Note(
            "reading",
            "The sums start at i = 1, as printed. A counterexample is then one from i = 0 too.",
        ),
    ],
    erratum=Erratum(
        name="The Lipschitz constant in Section 3.1",
        severity="artefact",
        printed=r"Let $h$ be convex and $\ell$-Lipschitz, and let $\nabla c$ grow as the "
        r"polynomials $p$ and $q$ allow. Then $f = h(c)$ meets (A3) with $L = \sqrt{2\ell} L_1$.",
        why=r"The constant must grow like $\ell$, as $f$ does. The root probably covers only the "
        r"2, and $\sqrt{2} \ell L_1$ is right. As it reads, it can fail only for $\ell > 2$.",
        shows=r"The two sides are those of (A3). The coefficients of $p$ are $a(i)$, and those of "
        r"$q$ are $b(i)$.",
        example=r"For $h(u) = 100u$, $c(x) = x^3/3$, $p(u) = u$, $q(u) = u^4$ and $L_1 = 1$, at "
        r"$x = 0$ and $y = 2$ the change in $f$ is 800/3, and (A3) allows about 169.7.",
        corrected=corrected,
        changes=[
            Change(r"$L = \sqrt{2} \ell L_1$. Even $L = \ell L_1$ serves.", CONCLUSION),
            Change(
                r"The sums in $p$ and $q$ may start at $i = 0$, as that in $\Phi$ does.", "from_one"
            ),
        ],
        effect="No later result uses this constant.",
    ),
)
relative = Claim(
    id="composite.growth.weak_convexity",
    cites="Section 3.1",
    title="A composition of polynomial growth meets (A2) with ρ = ℓ",
    given={**corrected.given, "segment": segment},
    left=weak_convexity.left,
    printed=-ell * above_chord(lam(w, Phi.potential(w)), x, y, theta),
    families=[family(*SHAPES)(chords)],
    expect="holds",
    notes=[from_zero, Note("remark", "The worst instances found need only ρ = 2ℓ/7.")],
)
