"""Gradient dominance, which the poster's applications take from their assumptions (a) to (c).

Both models give two inequalities: the excess risk is at most a multiple of <∇L(w), w - w*>, and so
is E <w - w*, x>². The three set-ups differ only in what they make of these.
"""

from functools import partial

from verify import *

from .setting import GeneralisedLinear, LinearModel, RobustRegression, linear_model

glm, robust = GeneralisedLinear(), RobustRegression()
space, truth = glm.space, glm.truth
B, R, C, c = glm.B, glm.R, glm.C, glm.c
w, z, k = variable("w", "vector"), variable("z", "point"), variable("k", "int")
y, mu = variables("y mu")
point: Given = {"point": within(w, space.W)}
MU, KAPPA = B * C / c, {glm: C / (4 * c**3), robust: C / (2 * c**2)}
LABELS = {"upper": "(a)", "lower": "(b)", "odd": "(b)", "mean": "(c)", "symmetric": "(c)"}
REGULAR = {
    glm: labelled(glm.given, **LABELS),
    robust: {**labelled(robust.given, **LABELS), "lower": robust.given["lower"]},
}  # its `lower` corrects (b)


def glm_given_x(p: Proof, a: Term, b: Term) -> list[Fact]:
    rise = glm.f(a) - glm.f(b)
    mean = p.given("mean", z)
    steep = p.show(
        c * (a - b) ** 2 <= rise * (a - b),
        glm.chord(p, 0, a, b, c, c + C),
        p.square(rise - c * (a - b)),
    )
    aligned = p.show(rise * (a - b) >= 0, steep, p.square(a - b))
    return [
        p.times(mean, rise),
        p.times(mean, glm.first(a) * (a - b)),
        glm.chord(p, 0, a, b, 0 * c, C),
        p.times(p.given("lower", a), aligned),
        steep,
    ]


def robust_given_x(p: Proof, a: Term, b: Term) -> list[Fact]:
    p.fix({y: robust.Y(z)})
    for part in (0, 1):
        p.know(p.given("labels", z, y, part=part))
    p.know(p.at(p.prove(forall(mu, Reals, finite(robust.h(mu, z, -1)))), 0))
    odd = p.mean(y, p.given("odd", y - b))
    centred = p.show(eq(robust.h(0 * c, z, -1), 0), odd, p.given("symmetric", z, 0))
    return [
        p.mean(y, robust.parabola(p, a - y, b - y)),
        p.times(centred, a - b),
        p.times(p.given("symmetric", z, a - b), a - b),
        p.given("lower", z, a - b),
    ]


def alignment(model: LinearModel) -> Term:
    return named(r"\langle \nabla L(#1), #1 - w^* \rangle", dot(model.gradient(w), w - truth), w)


def aligned(p: Proof, model: LinearModel, *lefts: Term) -> list[Fact]:
    """Each of `lefts`, the excess risk or the second moment, is at most a multiple of the
    alignment. That holds given x, so the moment is finite."""
    with p.scope():
        p.fix({z: model.P})
        a, b = model.predicts(p, w, z), model.predicts(p, truth, z)
        steps = (glm_given_x if model is glm else robust_given_x)(p, a, b)
        risks = [E(y, model.Y(z), model.loss(at, y)) for at in (a, b)]
        along = dot(E(y, model.Y(z), model.slope(a, y)) * model.x(z), w - truth)
        given_x = {model.excess(w): risks[0] - risks[1], model.moment(w): (a - b) ** 2}
        each = {left: p.bound(given_x[left], *steps, keep=[along]) for left in lefts}
        if model.moment(w) in each:
            p.finite(z, each[model.moment(w)])
        means = {left: p.mean(z, fact) for left, fact in each.items()}
    return [p.bound(left, fact, keep=[alignment(model)]) for left, fact in means.items()]


def by_radius(p: Proof, model: LinearModel) -> Fact:
    g = model.gradient(w)
    ends = [space.holder(p, a, g, p.given("weights", a), None) for a in (w, truth)]
    (excess,) = aligned(p, model, model.excess(w))
    return p.bound(model.excess(w), excess, ends[0][0], ends[1][1], keep=[space.norm(g)])


def distance(p: Proof, model: LinearModel, moment: Fact, *spread: Fact) -> Fact:
    """‖w - w*‖* <= a multiple of ‖∇L(w)‖, where `spread` bounds its square by the moment."""
    v, g = space.dual(w - truth), model.gradient(w)
    return p.cancel(v, *spread, moment, p.given("holder", w - truth, g), keep=[space.norm(g)])


def by_distance(p: Proof, model: LinearModel, *spread: Fact) -> Fact:
    (excess, moment), g = aligned(p, model, model.excess(w), model.moment(w)), model.gradient(w)
    near = p.times(distance(p, model, moment, *spread), space.norm(g))
    pairing = p.given("holder", w - truth, g)
    return p.bound(model.excess(w), excess, pairing, near, keep=[space.norm(g) ** 2])


def by_eigenvalue(p: Proof, model: LinearModel) -> Fact:
    return by_distance(p, model, p.given("eigenvalue", w))


def off_support(p: Proof) -> Fact:
    """The triangle inequality in one coordinate, where w is y and w* is mu."""
    on, size = indicator(abs(mu) > 0), abs(y - mu)
    return p.show((1 - on) * size - on * size <= abs(y) - abs(mu), p.prove(size >= 0))


def by_sparsity(p: Proof, model: LinearModel) -> Fact:
    inside, outside, square = model.masses(w)
    s, v = model.sparsity, space.dual(w - truth)
    with p.scope():
        p.fix({k: Range(1, space.d)})
        on, size = model.supported(k), abs(w[k] - truth[k])
        triangle = always(p, [y, mu], lambda: off_support(p))(w[k], truth[k])
        arms = []
        for case, (test, root) in enumerate([(on.args[0], y - size), (abs(truth[k]) <= 0, size)]):
            with p.suppose(test):
                steps = p.step("branch", on, data=case), p.square(root)
                arms.append(p.show(2 * y * on * size <= y**2 * on + size**2, *steps))
        tangent = p.cases(on.args[0], *arms)
        with p.scope():
            p.fix({y: Reals})
            summed = p.at(p.for_all(y, p.sum(k, tangent)), inside / s)
        triangle = p.sum(k, triangle)
    norms = [p.given("maximum_norm", a, part=2) for a in (w, truth)]
    cone = p.show(
        outside <= inside, triangle, *norms, p.given("weights", w), p.given("boundary"), why="cone"
    )
    p.know(cone)
    half = p.show(v <= 2 * inside, cone, p.given("maximum_norm", w, truth, part=3))
    squared = p.times(half, p.show(-v <= 2 * inside))
    counted = p.times(p.given("boundary", part=1), inside**2)
    schwarz = p.show(inside**2 <= s * square, summed, counted, why="Cauchy-Schwarz")
    least = p.given("restricted_eigenvalue", w)
    spread = p.show(
        model.psi * v**2 <= 4 * s * model.moment(w), squared, schwarz, p.times(least, s)
    )
    return by_distance(p, model, spread)


def models(model: LinearModel, *shapes: dict[str, object]) -> Family:
    @family(*shapes)
    def few_features(instance: Instance, **shape: object) -> None:
        linear_model(instance, model, **shape)

    return few_features


LINES: list[dict[str, object]] = [{}, {"atoms": 2}]
PLANES: list[dict[str, object]] = [{"d": 2, "atoms": 2}]
CORNERS: list[dict[str, object]] = [{"norm": "lp"}, {"norm": "lp", "d": 2, "atoms": 2}]
LOGISTIC: dict[str, object] = {"link": "logistic"}
unstated = Note(
    "reading",
    "The poster uses this without stating it, and gives no μ. The bound is the one that its "
    "assumptions yield. It does not define Σ, ψ_min or Y; they are read in the usual way.",
)


repaired = Note("caveat", "with h(t)/t ≥ c added")


def three_setups(model: LinearModel, where: str, item: int, ids: list[str]) -> list[Claim]:
    g, kappa = space.norm(model.gradient(w)), KAPPA[model]
    extra = [LOGISTIC] if model is glm else []
    setups = [
        (
            "with exponent 1",
            {},
            MU * g,
            by_radius,
            [*LINES, *extra, *PLANES, {"d": 2, "norm": "max"}],
        ),
        (
            "with exponent 2, in low dimension",
            model.well_conditioned,
            kappa / model.eigenvalue * g**2,
            by_eigenvalue,
            [*LINES, *PLANES],
        ),
        (
            "with exponent 2, for a sparse w*",
            model.sparse,
            4 * kappa * model.sparsity / model.psi * g**2,
            by_sparsity,
            CORNERS,
        ),
    ]
    return [
        Claim(
            id=name,
            cites=f"Poster, item {item}",
            title=f"{where}: gradient dominance {words}",
            given={**REGULAR[model], **point, **given},
            left=model.excess(w),
            printed=printed,
            proof=partial(proof, model=model),
            families=[models(model, *shapes)],
            notes=[unstated, *[repaired] * (model is robust)],
        )
        for name, (words, given, printed, proof, shapes) in zip(ids, setups)
    ]


smooth, low_dim, sparse = three_setups(
    glm,
    "Generalized Linear Model",
    1,
    ["dominance.glm", "dominance.glm_low_dim", "dominance.glm_sparse"],
)


corrected, corrected_low_dim, corrected_sparse = three_setups(
    robust,
    "Robust Regression, with h(t)/t ≥ c",
    2,
    ["dominance.robust.corrected", "dominance.robust_low_dim", "dominance.robust_sparse"],
)
