"""Dimension-free uniform convergence, for any field q(<w, x>, z) v(z) whose q is Lipschitz.

The gradient of a linear model's loss is such a field, as are the ramps that stand in for a ReLU.
"""

from dataclasses import replace
from functools import partial

from verify import *

from ..davis_drusvyatskiy import contraction, mcdiarmid
from .normed_complexity import Gradients, P, confidence, delta, draws, samples, space, surprise

i, j, n = variables("i j n", "int")
(w, other_w), (s, u, z, other) = variables("w w'", "vector"), variables("s u z z'", "point")
S, signs = variable("S", "sample point"), variable("delta", "sample vector")
A, L, B, R, t = variables("A Lambda B R t")
q, x, v = function("q"), function("x", "vector"), function("v", "vector")


def slope(at: Term, example: Term) -> Term:
    return q(dot(at, x(example)), example)


field = Gradients(lambda at, example: slope(at, example) * v(example))
moves = (slope(w, z) - slope(other_w, z)) ** 2 <= L**2 * (dot(w, x(z)) - dot(other_w, x(z))) ** 2
given: Given = {
    **space.norms,
    **space.plane,
    **space.smooth,
    **draws,
    "constants": stated("The constants are positive.", A > 0, L > 0, B > 0, R > 0),
    "features": stated("‖x‖, ‖v‖ ≤ R.", *(forall(z, P, space.norm(f(z)) <= R) for f in (x, v))),
    "weights": stated("‖w‖* ≤ B on W.", forall(w, space.W, space.dual(w) <= B)),
    "bounded": stated("|q| ≤ A.", forall(z, P, forall(w, space.W, slope(w, z) ** 2 <= A**2))),
    "lipschitz": stated("q is Λ-Lipschitz.", forall(z, P, forall([w, other_w], space.W, moves))),
}


def contracted(p: Proof) -> Fact:
    """A projection of the field moves by no more than a vector of <w, x> and <direction, v>."""
    (e, f), example = space.axes, S[i]
    a, b = lam(s, dot(space.point(s), x(example))), lam(s, dot(space.direction(s), v(example)))
    F = lam(i, s, q(a(s), example) * b(s))
    G = lam(i, s, sqrt(2) * (L * R * a(s) * e + A * b(s) * f))
    with p.scope():
        p.fix({i: Range(1, n), s: space.T, u: space.T})
        points = [p.know(p.given("duality", at)).says.args[0] for at in (s, u)]
        dq, da, db = q(a(s), example) - q(a(u), example), a(s) - a(u), b(s) - b(u)
        sizes = space.along(p, s, v(example), p.given("features", example, part=1))
        small = square_at_most(p, b(s), R, *sizes)
        close = sum_below_norm(
            p,
            (dq * b(s), q(a(u), example) * db),
            G(i, s) - G(i, u),
            product_at_most(p, p.given("lipschitz", example, *points), small),
            p.times(p.given("bounded", example, points[1]), db**2),
            *(
                p.times(p.given("axes", part=k), c)
                for k, c in enumerate((da**2, da * db, db**2), 2)
            ),
        )
        close = p.convert(close, F(i, s) - F(i, u) <= close.says.args[1])
        close = p.for_all(i, p.for_all(s, p.for_all(u, close)))
    values = {contraction.F: F, contraction.G: G, contraction.m: n, contraction.T: space.T}
    cited = p.use(contraction.contraction, {**values, contraction.K: 2}, close)

    p.fix({signs: Sample(Signs(2), n), s: space.T})
    steps = {e: lam(j, x(S[j])), f: lam(j, v(S[j]))}
    sums = [Sum(j, 1, n, dot(signs[j], axis) * step(j)) for axis, step in steps.items()]
    at = p.know(p.given("duality", s)).says.args[0]
    linear = p.bound(
        Sum(j, 1, n, dot(signs[j], G(j, s))),
        space.holder(p, at, sums[0], p.given("weights", at), None)[0],
        p.given("duality", s, sums[1], part=1),
        keep=[space.norm(walk) for walk in sums],
    )
    walks = [space.random_sum(p, signs, axis, step, R) for axis, step in steps.items()]
    return p.bound(cited.says.args[0], cited, p.mean(signs, p.sup(s, linear)), *walks)


def know_bounded(p: Proof) -> None:
    """From now on it is known that the predictions and the slopes are bounded on T."""
    with p.aside():
        p.fix({z: P, s: space.T})
        at = p.know(p.given("duality", s)).says.args[0]
        sizes = space.holder(p, at, x(z), p.given("weights", at), p.given("features", z))
        square = p.given("bounded", z, at)
        ends = (p.axiom("unsquare", square, x=side * slope(at, z), y=A) for side in (1, -1))
        each = (
            is_bounded(p, s, dot(at, x(z)), B * R, *sizes),
            is_bounded(p, s, slope(at, z), A, *ends),
        )
        facts = [p.for_all(z, fact) for fact in each]
    for fact in facts:
        p.know(fact)


def mean_proof(p: Proof) -> Fact:
    space.choose_directions(p)
    space.choose_axes(p)
    know_bounded(p)
    p.fix({S: samples})
    symmetrised = field.symmetrised(p, partial(size, p))
    each = p.bound(field.projections.complexity(S), contracted(p))
    return p.bound(symmetrised.says.args[0], symmetrised, p.mean(S, each))


def size(p: Proof, at: Term, example: Term) -> Fact:
    """The field's norm is at most A R."""
    square, length = p.given("bounded", example, at), p.given("features", example, part=1)
    return short(p, slope(at, example), A, square, length)


def short(p: Proof, c: Term, most: Term, square: Fact, length: Fact) -> Fact:
    """‖c v‖ <= most R, from c² <= most² and ‖v‖ <= R."""
    vector, R = length.says.args[0].args[1], length.says.args[1]
    ends = (p.axiom("unsquare", square, x=side * c, y=most) for side in (1, -1))
    both = product_at_most(p, abs_at_most(p, c, most, *ends), length)
    return p.show(space.norm(c * vector) <= most * R, space.scales(p, c, vector), both)


def differences(p: Proof) -> Fact:
    """One example moves the deviation by at most 2AR/n."""
    whole = Sum(j, 1, n, field.of(w, S[j]))
    sizes = [size(p, w, at) for at in (z, other)]

    def falls(old: Term, new: Term) -> Fact:
        before, after = put(S, i, old), put(S, i, new)
        gone, come, error = field.of(w, old), field.of(w, new), field.error(w, after)
        splits = [p.split(substitute(whole, {S: sample}), i) for sample in (before, after)]
        same = p.show(eq(field.error(w, before), error + (come - gone) / n), *splits)
        moved = p.show(
            space.norm(field.error(w, before)) <= field.deviation(after) + 2 * A * R / n,
            p.inside(space.norm, same),
            p.given("norm", error, (come - gone) / n, part=2),
            p.given("norm", come / n, -gone / n, part=2),
            space.divided(p, come, n),
            space.divided(p, gone, n, -1),
            *sizes,
            p.member(field.deviation(after), w),
        )
        return p.sup(w, moved)

    change = field.deviation(put(S, i, z)) - field.deviation(put(S, i, other))
    return p.show(abs(change) <= 2 * A * R / n, falls(z, other), falls(other, z))


def tail_proof(p: Proof) -> Fact:
    """Theorem 4.2 of Davis and Drusvyatskiy, with constant differences."""
    expected = p.use(mean)
    p.fix({i: Range(1, n), S: samples, z: P, other: P, w: space.W})
    bounded = differences(p)
    omega, level = bounded.says.args[1], spread / sqrt(n)
    for at in (other, z, S, i):
        bounded = p.for_all(at, bounded)
    rate, f = level / (n * omega**2), mcdiarmid.f
    values = {f.g: lam(S, field.deviation()), f.omega: lam(i, z, other, omega), f.Z: lam(i, P)}
    mgf = p.use(mcdiarmid.mgf, values | {f.m: n, mcdiarmid.rate: rate}, bounded)
    hoeffding = always(p, [t], log((exp(t) + exp(-t)) / 2) <= t**2 / 2)(rate * omega)
    exponent = p.step("combine", mgf.says.args[0] <= surprise, 1, n, by=[mgf, hoeffding])
    markov = chernoff(p, S, field.deviation() - expected.says.args[0], level, rate)
    scaled = p.times(p.apply("exp", exponent), exp(-rate * level))
    rare = p.show(markov.says.args[0] <= delta, markov, scaled)
    return unless(
        p,
        S,
        failure,
        [rare],
        lambda near: p.show(failure.args[1] <= failure.args[0], near, expected),
    )


@family(size=[1, 3])
def clipped_lines(instance: Instance, size: int) -> None:
    label = variable("z", "int")

    def table(name: str) -> Term:
        return pick(label, *(instance.real(f"{name}{k}", -1, 1) for k in (1, 2)))

    normed_space(instance, space, 1, "l2")
    finite_weights(instance, space, [vec(-instance.positive(B)), vec(B)], 1)
    instance.positive(R)
    for f in (x, v):
        instance.define(f, lam(label, vec(R * table(f.name))))
    instance.define(L, instance.positive(A) * instance.positive("steepness") / (B * R))
    line = A * table("offset") + L * table("tilt") * t
    instance.define(q, lam(t, label, maximum(-A, minimum(A, line))))
    instance.define(P, Law([1, instance.positive("weight")], [1, 2]))
    instance.define(n, size)
    instance.share(delta)


in_mean, spread = 4 * R * sqrt(space.beta) * (L * B * R + A), A * R * sqrt(8) * sqrt(surprise)
failure = field.deviation() > (in_mean + spread) / sqrt(n)
loose = Note(
    "remark",
    "The poster gives no constants; these are derived. They are so cautious that the event is "
    "impossible on small samples, so the verdict rests on the proof and not on the search.",
)
mean = Claim(
    id="gradients.mean",
    cites="Poster, item 4",
    title="Dimension-Free Gradient Uniform Convergence: the mean, for any Lipschitz slope",
    given=given,
    left=E(S, samples, field.deviation()),
    printed=in_mean / sqrt(n),
    proof=mean_proof,
    families=[clipped_lines],
)
tail = Claim(
    id="gradients.tail",
    cites="Poster, item 4",
    title="Dimension-Free Gradient Uniform Convergence: the tail, for any Lipschitz slope",
    given={**given, **confidence},
    left=Pr(S, samples, failure),
    printed=delta,
    trivial=1,
    proof=tail_proof,
    families=[replace(clipped_lines, shapes=clipped_lines.shapes[:1])],
    notes=[loose],
)
