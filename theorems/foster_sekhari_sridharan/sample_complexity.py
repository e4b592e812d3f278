"""The meta-algorithm, which learns by finding a stationary point of the regularised risk."""

from collections.abc import Callable

from verify import *

from . import dominance
from .dominance import KAPPA, MU, B, glm, space, truth, w
from .excess_risk import K, Pointwise, empirical, only_glm, theorem
from .normed_complexity import delta, n
from .setting import linear_model

ridge, tolerance, epsilon = variables("lam tolerance epsilon")
stationary = space.norm(empirical() + ridge * w) <= tolerance
algorithm: Given = {
    **space.smooth,
    **glm.well_conditioned,
    "euclidean": stated(
        "The norm is its own dual.", forall(w, space.W, eq(space.norm(w), space.dual(w)))
    ),
    "regulariser": stated(
        "λ is appropriate, and the regularised gradient is within a tolerance of 0.",
        ridge >= 0,
        ridge * B + tolerance <= K / sqrt(n),
    ),
}
slow, fast = 4 * (MU * K / epsilon) ** 2, 4 * KAPPA[glm] * K**2 / (glm.eigenvalue * epsilon)


def flat(p: Proof, near: Fact, found: Fact) -> Fact:
    """At the algorithm's output the true gradient is at most 2K/√n."""
    small = p.show(space.norm(w) <= B, p.given("euclidean", w), p.given("weights", w))
    steps = space.scales(p, -ridge, w), p.unfold(abs(ridge))
    pulled = p.step(
        "combine", eq(space.norm(-ridge * w), ridge * space.norm(w)), 1, space.norm(w), by=steps
    )
    triangle = p.given("norm", empirical() + ridge * w, -ridge * w, part=2)
    both = p.bound(near.says.args[0], near, triangle, found, pulled, small)
    goal = near.says.args[0] <= 2 * K / sqrt(n)
    return p.step("combine", goal, 1, 1, by=[both, p.given("regulariser", part=1)])


def at_outputs(goal: Term, shown: Callable[[Proof, Fact], Fact]) -> tuple[Term, Pointwise]:
    """The goal at stationary points alone, with its proof from `flat`."""
    body, level = where(stationary, goal.args[0], 0), goal.args[1]

    def pointwise(p: Proof, near: Fact) -> Fact:
        with p.suppose(stationary) as found:
            steps = shown(p, flat(p, near, found)), p.step("branch", body, data=0)
            if_so = p.show(body <= level, *steps)
        with p.suppose(stationary.args[0] > tolerance):
            if_not = p.show(body <= level, p.step("branch", body, data=1))
        return p.cases(stationary, if_so, if_not)

    return body <= level, pointwise


def accurate(p: Proof, small: Fact) -> Fact:
    (g, most), goal, enough = small.says.args, glm.excess(w) <= epsilon, p.given("enough")

    def at_least(branch: int, size: Term) -> Fact:
        value = p.step("branch", minimum(slow, fast), data=branch)
        return p.step("combine", size <= n, 1, -1, by=[enough, value])

    with p.suppose(slow <= fast):
        squared = p.step(
            "combine", (MU * most) ** 2 <= epsilon**2, epsilon**2 / n, by=[at_least(0, slow)]
        )
        root = p.axiom("unsquare", squared, x=MU * most, y=epsilon)
        risk = p.bound(glm.excess(w), p.use(dominance.smooth), small)
        if_so = p.step("combine", goal, 1, 1, by=[risk, root])
    with p.suppose(slow > fast):
        risk = p.bound(
            glm.excess(w), p.use(dominance.low_dim), p.times(small, p.prove(g + most >= 0))
        )
        if_not = p.step("combine", goal, 1, epsilon / n, by=[risk, at_least(1, fast)])
    return p.cases(slow <= fast, if_so, if_not)


def close(p: Proof, small: Fact) -> Fact:
    (moment,) = dominance.aligned(p, glm, glm.moment(w))
    distance = dominance.distance(p, glm, moment, p.given("eigenvalue", w))
    return p.bound(distance.says.args[0], distance, small)


@family()
def regularised(instance: Instance) -> None:
    linear_model(instance, glm)
    instance.define(n, 2)
    instance.share(delta)
    budget = instance.share("budget") * K / sqrt(n)
    instance.define(ridge, instance.real("split", 0, 1) * budget / B)
    instance.define(tolerance, budget - ridge * B)
    least = minimum(2 * MU * K / sqrt(n), 4 * KAPPA[glm] * K**2 / (glm.eigenvalue * n))
    instance.define(epsilon, least / instance.share("accuracy"))


samples_needed = theorem(
    "sample_complexity",
    13,
    "Meta-Algorithm: the number of samples that gives excess risk ε",
    {
        **algorithm,
        "accuracy": epsilon > 0,
        "enough": stated("n is of the order of 1/ε² or of 1/(λ_min ε).", minimum(slow, fast) <= n),
    },
    *at_outputs(glm.excess(w) <= epsilon, accurate),
    Note(
        "reading",
        "The poster's d/ε needs λ_min of the order of R²/d, which is the most that it can be. "
        "The bound is on every stationary point in W. That there is one is not audited.",
    ),
    Note(
        "remark",
        "Step (b) calls that point guaranteed to exist, which is best read as “with high "
        "probability”. Take x = 1, the link 1/2 + t, W = [−1/4, 1/4] and w* = 1/4. If every label "
        "is 1, the only stationary point is 1/(2 + λ), which is outside W for λ < 2. And for λ ≥ 2 "
        "the excess risk tends to 1/64 or more. That sample is exponentially rare, so this does "
        "not contradict the meta-algorithm's conclusion.",
    ),
    only_glm,
    Note("caveat", "if a stationary point is found"),
    instances=regularised,
)
comparison = theorem(
    "comparison.parameters",
    15,
    "Comparison to Mei et al.: Parameter Convergence",
    algorithm,
    *at_outputs(space.dual(w - truth) <= K / (dominance.c**2 * glm.eigenvalue * sqrt(n)), close),
    Note(
        "remark",
        "K is of the order of BR² + R, so this is the table's R²/(λ_min √n), which matches Mei's "
        "rate at R = √d. The row on uniform convergence prints R/√n, which follows from "
        "`gradients.uniform` only if BR is bounded. At R = √d it would beat Mei's d/√n, "
        "not match it.",
    ),
    only_glm,
    instances=regularised,
)
