"""Generalised linear models and robust regression on a few feature vectors."""

from collections.abc import Callable, Sequence
from typing import Any

from verify.library.convex.geometry import Bregman
from verify.library.convex.norm_instances import finite_weights, normed_space, short_vector
from verify.numeric.instance import Instance, Picture
from verify.terms.build import (
    ONE,
    ZERO,
    E,
    Law,
    dot,
    exp,
    lam,
    maximum,
    minimum,
    pick,
    placeholders,
    sqrt,
    total,
    vec,
    where,
)
from verify.terms.term import Term, variable

from .linear_models import (
    GeneralisedLinear,
    LinearData,
    LinearModel,
    RobustRegression,
)

(z,) = placeholders(__name__, "z", "int")
(example,) = placeholders(__name__, "z", "point")
(t,) = placeholders(__name__, "t")
w = variable("w", "vector")
Labels = Callable[[Term], Sequence[tuple[Term, Term]]]  # from <w*, x>: each label, with its weight


def _features(instance: Instance, data: LinearData, d: int, atoms: int, norm: str) -> list[Term]:
    """W is w* and one more point, `w`. With the `lp` norm, w* is a corner of the ℓ₁ ball."""
    normed_space(instance, data.space, d, norm)
    instance.define(data.B, instance.positive("reach") / instance.positive(data.R))
    corner = vec(1, *[0] * (d - 1))
    truth = corner if norm == "lp" else short_vector(instance, "truth", d, Bregman.dual)
    instance.define(data.truth, data.B * truth)
    instance.define(w, data.B * short_vector(instance, "guess", d, Bregman.dual))
    finite_weights(instance, data.space, [data.truth, w], d)
    if norm == "lp":
        instance.define(data.sparsity, 1)
    return [
        instance.let(f"x{k}", data.R * short_vector(instance, f"feature{k}", d, Bregman.primal))
        for k in range(1, atoms + 1)
    ]


def _examples(instance: Instance, data: LinearData, features: list[Term], labels: Labels) -> None:
    """An example is a feature vector with one of its labels."""
    shares = [ONE, *(instance.positive(f"weight{k}") for k in range(2, len(features) + 1))]
    cells = []
    for share, x in zip(shares, features):
        pairs = labels(dot(data.truth, x))
        cells += [(x, y, share * weight / total(a for _, a in pairs)) for y, weight in pairs]
    xs, ys, weights = zip(*cells)
    instance.define(data.P, Law(weights, range(1, len(cells) + 1)))
    instance.define(data.x, lam(z, pick(z, *xs)))
    instance.define(data.y, lam(z, pick(z, *ys)))
    outcomes, chances = zip(*labels(dot(data.truth, data.x(z))))
    instance.define(data.Y, lam(z, Law(chances, outcomes)))


def _spectrum(instance: Instance, data: LinearData, d: int, norm: str) -> None:
    """The least eigenvalue of Σ, and the least on the cone |v₂| <= |v₁|, for d <= 2."""
    x = data.x(example)
    a, b, c = (E(example, data.P, x[i] * x[k]) for i, k in ((1, 1), (1, d), (d, d)))
    least = a if d == 1 else (a + c) / 2 - sqrt(((a - c) / 2) ** 2 + b**2)
    if norm == "lp":  # where the least eigenvector is outside the cone, an edge does worst
        instance.define(data.psi, a if d == 1 else where(a <= c, least, (a + c) / 2 - abs(b)))
        instance.builds_in(data.sparse["restricted_eigenvalue"].parts[0])
    else:  # ‖v‖₁² <= d ‖v‖₂²
        instance.define(data.eigenvalue, least if norm == "l2" else least / d)
        instance.builds_in(data.well_conditioned["eigenvalue"].parts[0])


def _declare(instance: Instance, model: LinearModel, *derivatives: Term) -> None:
    for symbol, body in zip((model.f, model.first, model.second), derivatives):
        instance.define(symbol, lam(t, body))
    instance.picture = Picture("t", (-model.reach, model.reach), {model.f.name: lam(t, model.f(t))})


def _constant(instance: Instance, name: str, best: Term) -> Term:
    """The best constant of a hypothesis; or, where that is dropped, any positive number."""
    return instance.misstated(name) if instance.relaxed(name) else best


def _generalised_linear(
    instance: Instance,
    model: GeneralisedLinear,
    d: int = 1,
    atoms: int = 1,
    norm: str = "l2",
    link: str = "parabola",
) -> None:
    """Labels are 0 or 1. The link is logistic, or on [-BR, BR] a rising arc of a parabola."""
    features, r = _features(instance, model, d, atoms, norm), variable("reach")
    if link == "logistic":
        s = 1 / (1 + exp(-t))
        _declare(instance, model, s, s * (1 - s), s * (1 - s) * (1 - 2 * s))
        least, most = model.first(r), ONE
    else:
        rise, bend = instance.share("rise"), instance.real("bend", -1, 1)
        arc = (1 + rise * (t / r + bend * ((t / r) ** 2 - 1) / 2)) / 2
        curvature = rise * bend / (2 * r**2)
        _declare(instance, model, arc, rise * (1 + bend * t / r) / (2 * r), curvature)
        least, steepest = (rise * (1 + side * abs(bend)) / (2 * r) for side in (-1, 1))
        most = maximum(1, steepest, curvature if instance.relaxed("absolute") else abs(curvature))
    instance.define(model.C, _constant(instance, "upper", most))
    instance.define(model.c, _constant(instance, "lower", least))
    _examples(instance, model, features, lambda a: [(ZERO, 1 - model.f(a)), (ONE, model.f(a))])
    _spectrum(instance, model, d, norm)
    built = {**model.given, **model.joint, **({} if instance.relaxed("upper") else model.two_sided)}
    instance.builds_in(*(h for name, h in built.items() if name != "positive"))


def _robust_regression(
    instance: Instance,
    model: RobustRegression,
    d: int = 1,
    atoms: int = 1,
    norm: str = "l2",
    stationary: bool = False,
) -> None:
    """The loss is a parabola plus the bounded loss t²/(1 + t²), and the noise takes three values.

    If `stationary`, there is one feature vector, and the noise's weights are solved for so that
    the gradient vanishes at `w`. Then c is half of h′(0), as in `model.local`.
    """
    features = _features(instance, model, d, atoms, norm)
    stiff = (instance.nonnegative if stationary else instance.positive)("stiffness")
    bounded = ONE if stationary else instance.nonnegative("saturation")
    noise = instance.positive("noise")
    q = 1 + t**2
    _declare(
        instance,
        model,
        stiff * t**2 / 2 + bounded * t**2 / q,
        stiff * t + 2 * bounded * t / q**2,
        stiff + 2 * bounded * (1 - 3 * t**2) / q**3,
    )
    instance.define(model.most, variable("reach") + noise)
    most = maximum(1, stiff + 2 * bounded, stiff * model.reach + bounded)
    instance.define(model.C, _constant(instance, "upper", most))
    if stationary:
        (x,) = features
        error, slope = dot(w - model.truth, x), model.first
        calm = instance.let("calm", -(slope(error - noise) + slope(error + noise)) / slope(error))
        least = (calm * model.second(0) + 2 * model.second(noise)) / (calm + 2) / 2
    else:  # the second derivative falls on [0, 1], and is least at 1
        calm, least = instance.nonnegative("calm"), model.second(minimum(model.reach, 1))
    instance.define(model.c, _constant(instance, "lower", least))
    _examples(instance, model, features, lambda a: [(a - noise, ONE), (a, calm), (a + noise, ONE)])
    _spectrum(instance, model, d, norm)
    built = {**model.given, **model.joint, **({} if instance.relaxed("upper") else model.two_sided)}
    tested = ("positive", "lower") if stationary else ("positive",)
    instance.builds_in(*(h for name, h in built.items() if name not in tested))


def linear_model(instance: Instance, model: LinearModel, **shape: Any) -> None:
    """An instance of the model, with a point `w` of W. The caller says what n is."""
    if isinstance(model, GeneralisedLinear):
        _generalised_linear(instance, model, **shape)
    elif isinstance(model, RobustRegression):
        _robust_regression(instance, model, **shape)
