"""A single ReLU under a soft margin: its step is replaced by a ramp, at the cost of a bump."""

from functools import partial

from verify import *

from . import lipschitz_fields as fields
from .normed_complexity import Gradients, P, S, confidence, delta, draws, n, samples, space

j, z = variable("j", "int"), variable("z", "point")
w, other, e = variables("w w' e", "vector")
a, b, t, width, phi = variables("a b t gamma phi")
x, length = fields.x, function("length")
clip = lam(t, maximum(0, minimum(1, t)))
ramp, bump = lam(t, clip(Fraction(1, 2) - t / (2 * width))), lam(t, clip(2 - abs(t) / width))
step, near = lam(t, indicator(t < 0)), lam(t, indicator(abs(t) <= 2 * width))


def margin(at: Term, example: Term) -> Term:
    return dot(at, x(example))


def stepping(f: Term) -> Gradients:
    return Gradients(lambda at, example: -length(example) * f(margin(at, example)) * x(example))


def sample_mean(f: Term) -> Term:
    return Sum(j, 1, n, f(margin(w, S[j]))) / n


relu, ramps = stepping(step), stepping(ramp)
bumps = Gradients(lambda at, example: bump(margin(at, example)) * e)
soft = sample_mean(near) <= phi
error = where(soft, space.norm(relu.error(w)), 0)
level = phi + (
    sqrt(space.beta) * (4 / width + 6) + 3 * sqrt(2) * sqrt(log(1 / (delta / 2)))
) / sqrt(n)
failure = Sup(w, space.W, error) > level


def converges(p: Proof, curve: Term, scale: Term, L: Term, v: Term) -> Fact:
    """The tail of the field scale(z) curve(margin) v(z), at half of δ."""
    with p.scope():
        p.fix({z: P, w: space.W, other: space.W})
        s, u = margin(w, z), margin(other, z)
        inner = curve.args[-1].args[1].args[1]  # what is clipped
        ends = [substitute(inner, {t: at}) for at in (s, u)]
        folded = (abs(a) - abs(b)) ** 2 <= (a - b) ** 2
        moves = p.show(
            (curve(s) - curve(u)) ** 2 <= L**2 * (s - u) ** 2,
            always(p, [a, b], (clip(a) - clip(b)) ** 2 <= (a - b) ** 2)(*ends),
            *([always(p, [a, b], folded)(s, u)] if curve is bump else []),
        )
        small = square_at_most(p, scale(z), 1, *(p.given("lengths", z, part=k) for k in (0, 1)))
        moves = product_at_most(p, small, moves)
        bounded = product_at_most(p, small, clipped(p, curve(s)))
        q = lam(t, z, scale(z) * curve(t))
        moves = p.convert(moves, (q(s, z) - q(u, z)) ** 2 <= L**2 * (s - u) ** 2)
        bounded = p.convert(bounded, q(s, z) ** 2 <= 1)
        facts = [p.for_all(z, p.for_all(w, fact)) for fact in (bounded, p.for_all(other, moves))]
    values = {fields.q: q, fields.v: v, fields.L: L, delta: delta / 2}
    return p.use(fields.tail, values | dict.fromkeys((fields.A, fields.B, fields.R), 1), *facts)


def clipped(p: Proof, value: Term) -> Fact:
    """The square of a ramp or a bump is at most 1."""
    return always(p, [a], clip(a) ** 2 <= 1)(value.args[1].args[1])


def short_ramp(p: Proof, at: Term, example: Term) -> Fact:
    height, ends = ramp(margin(at, example)), [p.given("lengths", example, part=k) for k in (0, 1)]
    square = product_at_most(p, square_at_most(p, length(example), 1, *ends), clipped(p, height))
    return fields.short(p, -length(example) * height, term(1), square, p.given("features", example))


def short_bump(p: Proof, at: Term, example: Term) -> Fact:
    height, unit = bump(margin(at, example)), p.show(space.norm(e) <= 1, p.given("unit"))
    return fields.short(p, height, term(1), clipped(p, height), unit)


def residual(p: Proof, pair: Term, example: Term) -> list[Fact]:
    """In any direction, the ramp's gradient is within half a bump of the ReLU's."""
    s = margin(w, example)
    gap = always(p, [a], (ramp(a) - step(a)) ** 2 <= (bump(a) / 2) ** 2, width > 0)(s)
    ends = (p.given("lengths", example, part=k) for k in (0, 1))
    square = product_at_most(p, square_at_most(p, length(example), 1, *ends), gap)
    c = length(example) * (ramp(s) - step(s))
    short = fields.short(p, c, bump(s) / 2, square, p.given("features", example))
    return space.along(p, pair, c * x(example), short)


def proof(p: Proof) -> Fact:
    space.choose_directions(p)
    ramps.is_finite(p, partial(short_ramp, p))
    bumps.is_finite(p, partial(short_bump, p))
    rare = [
        converges(p, ramp, lam(z, -length(z)), 1 / (2 * width), x),
        converges(p, bump, lam(z, 1), 1 / width, lam(z, e)),
    ]
    p.fix({S: samples, w: space.W, z: P, j: Range(1, n)})
    pair, large = space.attained(p, w, relu.error(w))
    surplus = E(z, P, bump(margin(w, z))) - sample_mean(bump)
    along = p.times(p.given("unit"), abs(surplus))
    apart = residual(p, pair, z)
    with p.aside():
        p.dominate(p.axiom("unsquare", clipped(p, height := bump(margin(w, z))), x=height, y=1))
        p.dominate(abs_at_most(p, apart[0].says.args[0].args[1], height / 2, *apart))
    steps = [
        large,
        p.given("duality", pair, ramps.error(w), part=1),
        p.mean(z, apart[0]),
        p.sum(j, residual(p, pair, S[j])[1]),
        p.sum(j, always(p, [a], bump(a) <= near(a), width > 0)(margin(w, S[j]))),
        p.show(
            surplus <= space.norm(bumps.error(w)),
            space.scales(p, surplus, e),
            along,
            p.prove(surplus <= abs(surplus)),
        ),
        *(p.member(field.deviation(), w) for field in (ramps, bumps)),
    ]

    def holds(*close: Fact) -> Fact:
        with p.suppose(soft) as few:
            if_so = p.show(error <= level, p.step("branch", error, data=0), *steps, few, *close)
        with p.suppose(sample_mean(near) > phi):
            if_not = p.show(error <= level, p.step("branch", error, data=1))
        return p.sup(w, p.cases(soft, if_so, if_not))

    return unless(p, S, failure, rare, holds)


@family(size=[2])
def two_examples(instance: Instance, size: int) -> None:
    label = variable("z", "int")
    normed_space(instance, space, 1, "l2")
    finite_weights(instance, space, [vec(-1), vec(1)], 1)
    instance.define(
        x, lam(label, vec(pick(label, *(instance.real(f"margin{k}", -1, 1) for k in (1, 2)))))
    )
    instance.define(length, lam(label, pick(label, 1, instance.real("second_length", 0, 1))))
    instance.define(P, Law([1, instance.positive("weight")], [1, 2]))
    instance.define(e, vec(1))
    instance.define(n, size)
    instance.positive(width)
    instance.real(phi, 0, 1)
    instance.share(delta)


soft_margin = Claim(
    id="relu.soft_margin",
    cites="Poster, item 17",
    title="Uniform Convergence of Gradients under the ϕ-soft-margin condition",
    given={
        **space.norms,
        **space.plane,
        **space.smooth,
        **draws,
        **confidence,
        "features": stated("x(z) is y x/‖x‖.", forall(z, P, space.norm(x(z)) <= 1)),
        "lengths": stated(
            "length(z) is ‖x‖.", *(forall(z, P, h) for h in (length(z) >= 0, length(z) <= 1))
        ),
        "weights": stated("w stands for w/‖w‖.", forall(w, space.W, space.dual(w) <= 1)),
        "unit": stated("The space has a unit vector e.", eq(space.norm(e), 1)),
        "margin": stated("γ is any positive number, and phi is ϕ(2γ).", width > 0, phi >= 0),
    },
    left=Pr(S, samples, failure),
    printed=delta,
    trivial=1,
    proof=proof,
    expect="holds",
    families=[two_examples],
    notes=[
        Note(
            "artefact",
            "As it reads, the last term stands outside the infimum, where γ is free. It is read "
            "inside. The bound here, for any fixed γ, has ϕ(2γ) for √ϕ(4γ) and no such term, so it "
            "is the stronger one up to constants and logarithms. The Euclidean norm has β = 1.",
        ),
        Note(
            "remark",
            "The deviation is at most 2, and the bound is above that on small samples. They cannot "
            "fail it, so the verdict rests on the proof and not on the search.",
        ),
    ],
)
