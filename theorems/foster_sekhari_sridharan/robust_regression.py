"""The excess-risk theorem fails for robust regression, whose risk may have a bad stationary point.

The poster gives no values for its constants, so no sample that can be enumerated refutes it: they
could be larger. So `reduction` proves that the theorem needs one inequality with no sample in it,
and `excess_risk` refutes that.
"""

from dataclasses import replace

from verify import *

from . import dominance, gradients
from . import excess_risk as theorem
from .dominance import LABELS, point, robust, space, w
from .normed_complexity import S, delta, n, samples
from .setting import linear_model

mu, C_h = variables("mu C_h")
K, slope, excess = gradients.constant(robust), space.norm(robust.gradient(w)), robust.excess(w)
allowed = mu * (slope + K / sqrt(n)) + C_h / sqrt(n)
holds_at_w = Pr(S, samples, excess <= mu * space.norm(theorem.empirical(robust)) + C_h / sqrt(n))
uniform: Given = {
    **gradients.uniform_robust.given,
    **point,
    "constants": stated("μ and C_h are the theorem's constants.", mu > 0, C_h > 0),
}
stationary: Given = {"stationary": stated("w is stationary.", slope <= 0)}


def proof(p: Proof) -> Fact:
    theorem.know_deviation_finite(p, robust)
    p.fix({S: samples})

    def excluded(close: Fact) -> Fact:
        empirical, error = theorem.empirical(robust), theorem.error(robust)
        near = p.show(
            space.norm(empirical) <= slope + K / sqrt(n),
            p.inside(space.norm, p.given("conditional_law", w, part=1)),
            p.given("norm", empirical + error, -error, part=2),
            space.scales(p, -1, error),
            p.member(close.says.args[0], w),
            close,
        )
        event = event_of(holds_at_w, S)
        return p.show(event.args[1] < excess, p.times(near, mu), p.given("exceeded"))

    return unless(p, S, event_of(holds_at_w, S), [p.use(gradients.uniform_robust)], excluded)


def on_an_axis(instance: Instance) -> None:
    """The proof of uniform convergence asks for a plane, of which one axis is used."""
    linear_model(instance, robust, d=2, norm="max", stationary=True)
    instance.tie(truth_2=0, guess_2=0, feature1_2=0)


@family()
def small_constants(instance: Instance) -> None:
    on_an_axis(instance)
    instance.define(n, 2)
    instance.share(delta)
    instance.define(C_h, instance.share("share") * excess / 2)
    instance.define(mu, C_h / K)


reduction = Claim(
    id="excess_risk.robust.reduction",
    cites="Poster, item 5",
    title="Robust regression: where the excess risk is too high, the theorem's bound seldom holds",
    given={
        **uniform,
        "exceeded": stated(
            "The excess risk exceeds the bound at ‖∇L(w)‖ + K/√n.", excess > allowed
        ),
    },
    left=holds_at_w,
    printed=delta,
    trivial=1,
    proof=proof,
    families=[small_constants],
    notes=[
        Note("caveat", "as a step of the refutation"),
        Note("remark", "The theorem gives this event a probability of 1 − δ, not δ."),
    ],
)


@family()
def stationary_points(instance: Instance) -> None:
    linear_model(instance, robust, stationary=True)
    instance.positive(mu)


@family()
def large_samples(instance: Instance) -> None:
    on_an_axis(instance)
    instance.define(n, floor(10 ** instance.integer("digits", 0, 20)))
    instance.define(delta, Fraction(1, 4))
    for constant in (mu, C_h):
        instance.define(constant, 1000)


erratum = Erratum(
    name="The poster's excess-risk theorem, for robust regression",
    severity="error",
    printed=r"Under assumptions (a) to (c) of Robust Regression Regularity, with probability "
    r"$1 - \delta$ every algorithm has $L_{\mathcal{D}}(\hat{w}) - L^* \le \mu "
    r"\|\nabla \hat{L}_n(\hat{w})\| + C_h/\sqrt{n}$, for constants $\mu$ and $C_h$ of the problem.",
    why=r"Assumption (b) asks that $h'(0) > c$, which controls $h$ only near 0. Further out $h$ "
    r"may vanish, so the risk may have a stationary point $w$ that is not optimal. There the "
    r"empirical gradient tends to 0 as $n$ grows. So the bound tends to 0, whatever its constants "
    r"are, and the excess risk does not.",
    shows=r"The algorithm returns such a $w$. Outside an event of probability $\delta$ its "
    r"empirical gradient is at most $K/\sqrt{n}$, as uniform convergence shows. The left side is "
    r"its excess risk, and the right side is the theorem's bound with that gradient. Larger "
    r"constants only need a larger $n$, and $W$ may as well be the whole ball. Only the first "
    r"coordinate matters. An example $z$ has the feature $x(z)$, and a label $y$ of the law below.",
    example=r"Take $\rho(t) = t^2/(1 + t^2)$, $x = 1$, $w^* = 0$, and noise that is $-2$, $0$ or "
    r"$2$ with probabilities 25/72, 22/72 and 25/72. Then $h'(0) = 22/45$, and $w = 1$ is "
    r"stationary with excess risk 1/12.",
    hidden=["P", "label", "Psi", "beta", "norm", "dual_norm"],
    corrected=theorem.smooth_robust,
    changes=[
        Change(
            r"Assume that, given $x$, $h(t)/t \ge c$ for $0 < |t| \le 2BR$, in place of "
            r"$h'(0) > c$.",
            "lower",
        ),
        Change(
            r"In (a), let $C$ bound $|\rho''|$, and not only $\rho''$. Say that $|y| \le Y$, which "
            r"the interval in (a) presupposes."
        ),
        Change(
            r"Then the gradient dominates the excess risk with $\mu = BC/c$, and the theorem holds "
            r"with $C_h = \mu K$, where $K/\sqrt{n}$ is the rate of uniform convergence.",
            *(CONCLUSION, "point", "constants", "stationary", "likely"),
        ),
    ],
    effect="The bounds of the low-dimensional and sparse setups also tend to 0 at such a point, so "
    "they need the new assumption too. Their corrected forms, and the sample complexity for robust "
    "regression, have not been checked. The generalised linear model is untouched.",
)
excess_risk = Claim(
    id="excess_risk.robust",
    cites="Poster, item 5",
    title=f"{theorem.TITLE}: robust regression",
    given={
        **uniform,
        **labelled({name: robust.local[name] for name in ("positive", "lower")}, **LABELS),
        **stationary,
        "likely": stated("δ is less than 1 − δ.", 2 * delta < 1),
    },
    left=excess,
    printed=allowed,
    expect="refuted",
    families=[large_samples],
    erratum=erratum,
    notes=[
        Note(
            "reading",
            "This is the theorem's bound with ‖∇L(w)‖ + K/√n for the empirical gradient. Where it "
            "fails, so does the theorem: `excess_risk.robust.reduction` proves that.",
        )
    ],
)
gradient_dominance = Claim(
    id="dominance.robust",
    cites="Poster, item 2",
    title="Robust Regression: assumptions (a) to (c) give gradient dominance",
    given={**labelled(robust.local, **LABELS), **point, **stationary, "constant": mu > 0},
    left=excess,
    printed=mu * slope,
    expect="refuted",
    families=[stationary_points],
    erratum=replace(
        erratum,
        part=True,
        corrected=dominance.corrected,
        shows=r"Gradient dominance, on which the theorem rests, fails with it. The left side is "
        r"the excess risk at a stationary point, and the right side is "
        r"$\mu\|\nabla L_{\mathcal{D}}(w)\|$, which is 0 for every $\mu$.",
        example="The same instance serves.",
    ),
    notes=[
        Note(
            "reading",
            "The poster does not display this, but its excess-risk theorem rests on it. It gives "
            "no μ, so the claim is tested at stationary points, where a counterexample breaks "
            "every μ and every exponent.",
        )
    ],
)
