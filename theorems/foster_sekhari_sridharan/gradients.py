"""Dimension-free uniform convergence of the gradients, for the poster's two models."""

from functools import partial

from verify import *

from . import lipschitz_fields as fields
from .dominance import LABELS, REGULAR, B, C, R, glm, robust, space
from .normed_complexity import Gradients, S, confidence, delta, draws, n, samples
from .setting import LinearModel, linear_model

(w, other), z = variables("w w'", "vector"), variable("z", "point")
a, b, y = variables("a b y")
# Bounds on the slope of the loss, and on its Lipschitz constant
SLOPES = {glm: (2 * C, 2 * C * (C + 1)), robust: (C, C)}


def link_squares(p: Proof, at: Term, label: Term) -> tuple[Fact, Fact]:
    """(σ - y)² <= 1 and σ′² <= C²."""
    unit = [p.given("range", at, part=k) for k in (0, 1)] + [
        p.prove(label >= 0),
        p.prove(label <= 1),
    ]
    steep = p.given("upper", at), p.given("lower", at)
    return square_at_most(p, glm.f(at) - label, 1, *unit), square_at_most(
        p, glm.first(at), C, *steep
    )


def lipschitz_proof(p: Proof) -> Fact:
    rise, turn = glm.f(a) - glm.f(b), glm.first(a) - glm.first(b)
    chords = [
        p.convert(glm.chord(p, order, a, b, -C, C), move**2 <= C**2 * (a - b) ** 2)
        for order, move in enumerate((rise, turn))
    ]
    first = product_at_most(p, chords[0], link_squares(p, a, y)[1])
    second = product_at_most(p, chords[1], link_squares(p, b, y)[0])
    young = p.square(rise * glm.first(a) - C * turn * (glm.f(b) - y))
    return p.bound(lipschitz.left, first, second, young)


span = Interval(-B * R, B * R)


@family(link=["parabola", "logistic"])
def two_predictions(instance: Instance, link: str) -> None:
    linear_model(instance, glm, link=link)
    for end in (a, b):
        instance.define(end, B * R * instance.real(f"share_{end.name}", -1, 1))
    instance.real(y, 0, 1)


lipschitz = Claim(
    id="gradients.lipschitz",
    cites="Poster, item 3",
    title="Generalized Linear Model, assumption (a): the slope of the loss is Lipschitz",
    given={
        **labelled(glm.link, **LABELS),
        **glm.two_sided,
        "predictions": stated("a and b lie in [−BR, BR].", within(a, span), within(b, span)),
        "label": stated("y lies in [0, 1].", y >= 0, y <= 1),
    },
    left=(glm.slope(a, y) - glm.slope(b, y)) ** 2,
    printed=SLOPES[glm][1] ** 2 * (a - b) ** 2,
    proof=lipschitz_proof,
    families=[two_predictions],
    notes=[
        Note(
            "reading",
            "Both assumptions (a) bound the second derivative from above only. That is enough for "
            "gradient dominance. Uniform convergence needs this step, and so its absolute value.",
        )
    ],
)


def size(p: Proof, model: LinearModel, at: Term, example: Term) -> Fact:
    """The square of the slope at <at, x> is at most A²."""
    t, label = model.predicts(p, at, example), model.y(example)
    p.know(p.given("conditional_law", example))
    for part in (0, 1):
        p.know(p.given("labels", example, label, part=part))
    if model is glm:
        bound = product_at_most(p, *link_squares(p, t, label))
        return p.show(glm.slope(t, label) ** 2 <= SLOPES[glm][0] ** 2, bound)
    ends = p.given("upper", t - label), p.given("upper", label - t), p.given("odd", t - label)
    return square_at_most(p, model.slope(t, label), C, *ends)


def constants(model: LinearModel) -> dict[Term, Term]:
    return dict(zip((fields.A, fields.L), SLOPES[model]))


def constant(model: LinearModel) -> Term:
    """The K for which the gradients deviate by at most K/√n."""
    return named("K", substitute(fields.in_mean + fields.spread, constants(model)))


def proof(p: Proof, model: LinearModel) -> Fact:
    with p.scope():
        p.fix({z: model.P, w: space.W, other: space.W})
        bounded, label = size(p, model, w, z), model.y(z)
        s, t = model.predicts(p, w, z), model.predicts(p, other, z)
        if model is glm:
            moves = p.use(lipschitz, {a: s, b: t, y: label})
        else:
            moves = model.chord(p, 1, s - label, t - label, -C, C)
        change = model.slope(s, label) - model.slope(t, label)
        moves = p.show(change**2 <= SLOPES[model][1] ** 2 * (s - t) ** 2, moves)
        facts = [p.for_all(z, p.for_all(w, fact)) for fact in (bounded, p.for_all(other, moves))]
    slope = {fields.q: lam(a, z, model.slope(a, model.y(z))), fields.v: model.x}
    return p.use(fields.tail, slope | constants(model), *facts)


def sampled(model: LinearModel, **shape: object) -> Family:
    @family(size=[2])
    def samples_of_few_features(instance: Instance, size: int) -> None:
        linear_model(instance, model, **shape)
        instance.define(n, size)
        instance.share(delta)

    return samples_of_few_features


def assumptions(model: LinearModel) -> Given:
    return {
        **REGULAR[model],
        **model.two_sided,
        **model.joint,
        **draws,
        **confidence,
        **space.plane,
    }


def convergence(model: LinearModel, name: str, where: str) -> Claim:
    deviation = Gradients(model.example_gradient).deviation()
    unneeded = ("positive", "lower") if model is robust else ()  # its condition on h
    given = {key: h for key, h in assumptions(model).items() if key not in unneeded}
    return Claim(
        id=name,
        cites="Poster, item 4",
        title=f"Dimension-Free Gradient Uniform Convergence: {where}",
        given={**given, **space.smooth},
        left=Pr(S, samples, deviation > constant(model) / sqrt(n)),
        printed=delta,
        trivial=1,
        proof=partial(proof, model=model),
        families=[sampled(model)],
        notes=[
            fields.loose,
            Note(
                "reading",
                "Assumption (a) is read with absolute values. `gradients.lipschitz` is false "
                "without them. To break this bound too takes hundreds of dimensions, which is "
                "beyond exact enumeration.",
            ),
        ],
    )


uniform = convergence(glm, "gradients.uniform", "generalised linear model")
uniform_robust = convergence(robust, "gradients.uniform_robust", "robust regression")
