"""An empirical stationary point has low excess risk: dominance, with uniform convergence.

"For any algorithm" is a supremum over W inside the probability.
"""

from collections.abc import Callable
from functools import partial

from verify import *

from . import dominance, gradients
from . import lipschitz_fields as fields
from .dominance import KAPPA, MU, R, glm, robust, space, w
from .normed_complexity import Gradients, S, delta, n, samples
from .setting import LinearModel

j = variable("j", "int")
K, M = gradients.constant(glm), gradients.SLOPES[glm][0] * R
Pointwise = Callable[[Proof, Fact], Fact]


def empirical(model: LinearModel = glm) -> Term:
    return Gradients(model.example_gradient).empirical(w)


def error(model: LinearModel) -> Term:
    return Gradients(model.example_gradient).error(w)


def anywhere(body: Term, level: Term) -> Term:
    """The chance that some w in W exceeds the level."""
    return Pr(S, samples, Sup(w, space.W, body) > level)


def short_gradient(p: Proof, model: LinearModel, at: Term, example: Term) -> Fact:
    """One example's gradient is at most R times the bound on the slope."""
    slope = model.slope(dot(at, model.x(example)), model.y(example))
    square, length = gradients.size(p, model, at, example), p.given("features", example)
    return fields.short(p, slope, gradients.SLOPES[model][0], square, length)


def know_deviation_finite(p: Proof, model: LinearModel) -> None:
    space.choose_directions(p)
    Gradients(model.example_gradient).is_finite(p, partial(short_gradient, p, model))


def except_rarely(
    p: Proof, chance: Term, model: LinearModel, rare: Callable[[Proof], Fact], pointwise: Pointwise
) -> Fact:
    """`pointwise` rules the event out at w, from a bound on ‖∇L(w)‖ by the empirical gradient."""
    field = Gradients(model.example_gradient)
    know_deviation_finite(p, model)
    seldom = rare(p)
    p.fix({S: samples})

    def holds(close: Fact) -> Fact:
        with p.scope():
            p.fix({w: space.W})
            near = p.show(
                space.norm(model.gradient(w)) <= space.norm(empirical(model)) + close.says.args[1],
                p.inside(space.norm, p.given("conditional_law", w, part=1)),
                p.given("norm", empirical(model), error(model), part=2),
                p.member(field.deviation(), w),
                close,
            )
            return p.sup(w, pointwise(p, near))

    return unless(p, S, event_of(chance, S), [seldom], holds)


def by_exponent_one(p: Proof, near: Fact, model: LinearModel, dominates: Claim) -> Fact:
    return p.show(slow_rate(model), p.use(dominates), near)


def by_exponent_two(p: Proof, near: Fact, dominates: Claim, goal: Term) -> Fact:
    """The square of the empirical gradient is at most M times its norm."""
    g, (size, rest) = near.says.args[0], near.says.args[1].args
    with p.scope():
        pair, large = space.attained(p, w, empirical())
        p.fix({j: Range(1, n)})
        short = short_gradient(p, glm, w, S[j])
        each = space.along(p, pair, glm.example_gradient(w, S[j]), short)[0]
        bounded = p.show(size <= M, large, p.sum(j, each))
    squared = p.times(near, p.prove(g + size + rest >= 0))
    return p.show(goal, p.use(dominates), squared, p.square(size - rest), p.times(bounded, size))


def in_smooth_norm(p: Proof) -> Fact:
    return p.use(gradients.uniform)


def in_maximum_norm(p: Proof) -> Fact:
    return p.use(gradients.uniform, {space.beta: BETA}, *space.p_smoothness(p))


def theorem(
    name: str,
    item: int,
    title: str,
    given: Given,
    goal: Term,
    pointwise: Pointwise,
    *notes: Note,
    rare: Callable[[Proof], Fact] = in_smooth_norm,
    model: LinearModel = glm,
    instances: Family | None = None,
) -> Claim:
    """With probability 1 - δ, every w in W meets the goal."""
    chance = anywhere(*goal.args)
    return Claim(
        id=name,
        cites=f"Poster, item {item}",
        title=title,
        given={**gradients.assumptions(model), **given},
        left=chance,
        printed=delta,
        trivial=1,
        proof=lambda p: except_rarely(p, chance, model, rare, pointwise),
        families=[instances or gradients.sampled(model)],
        notes=[*notes, fields.loose],
    )


def slow_rate(model: LinearModel) -> Term:
    return model.excess(w) - MU * space.norm(empirical(model)) <= MU * gradients.constant(
        model
    ) / sqrt(n)


def fast_rate(factor: Term, K: Term) -> Term:
    mu, C = 2 * KAPPA[glm] * M, 2 * KAPPA[glm] * K**2
    return glm.excess(w) - factor * mu * space.norm(empirical()) <= factor * C / n


BETA = exp(1) * (space.power - 1)
LOW_DIM = fast_rate(1 / glm.eigenvalue, K)
SPARSE = fast_rate(4 * glm.sparsity / glm.psi, substitute(K, {space.beta: BETA}))
TITLE = "Empirical Stationary Point Implies Low Excess Risk"
unsquared = Note(
    "artefact",
    "The gradient's norm has probably lost a square. The form without it follows, because the "
    "gradients are bounded, but its μ then carries that bound as a factor.",
)
only_glm = Note("caveat", "for the generalised linear model")
smooth = theorem(
    "excess_risk.smooth",
    5,
    f"{TITLE}: smooth high-dimensional setup",
    space.smooth,
    slow_rate(glm),
    partial(by_exponent_one, model=glm, dominates=dominance.smooth),
    Note("artefact", "μ_n and μ_1 are read as the μ_h and μ_l of the theorem's last line."),
    only_glm,
)
smooth_robust = theorem(
    "excess_risk.smooth_robust",
    5,
    f"{TITLE}: robust regression, with h(t)/t ≥ c",
    space.smooth,
    slow_rate(robust),
    partial(by_exponent_one, model=robust, dominates=dominance.corrected),
    dominance.repaired,
    rare=lambda p: p.use(gradients.uniform_robust),
    model=robust,
)
low_dim = theorem(
    "excess_risk.low_dim",
    6,
    f"{TITLE}: low-dimensional ℓ₂/ℓ₂ setup",
    {**space.smooth, **glm.well_conditioned},
    LOW_DIM,
    partial(by_exponent_two, dominates=dominance.low_dim, goal=LOW_DIM),
    only_glm,
    unsquared,
)
sparse = theorem(
    "excess_risk.sparse",
    7,
    f"{TITLE}: sparse ℓ∞/ℓ₁ setup, with log d in its constant",
    {**glm.sparse, **space.p_norm},
    SPARSE,
    partial(by_exponent_two, dominates=dominance.sparse, goal=SPARSE),
    only_glm,
    Note("caveat", "with a factor log d, where the poster says dimension free"),
    Note(
        "reading",
        "The poster calls C_s dimension free; the one derived grows like log d. For robust "
        "regression it must: among 2ⁿ columns of random signs, one is likely to equal the true one "
        "on the whole sample. That instance is too large to be certified here. For this model it "
        "is open whether the factor is needed.",
    ),
    unsquared,
    rare=in_maximum_norm,
    instances=gradients.sampled(glm, norm="lp", d=2),
)
