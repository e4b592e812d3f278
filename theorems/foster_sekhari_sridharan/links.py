"""The poster's two examples: whether they meet the assumptions under which they are listed."""

from verify import *

s, reach, t0, r = variables("s reach t0 r")

slope = named(r"\sigma'(#1)", exp(s) / (1 + exp(s)) ** 2, s)
curvature = named(r"\sigma''(#1)", exp(s) * (1 - exp(s)) / (1 + exp(s)) ** 3, s)


@family()
def arguments(instance: Instance) -> None:
    instance.define(reach, abs(instance.real(s)) + instance.nonnegative("slack"))
    instance.picture = Picture("s", (-reach - 1, reach + 1), {"σ′": lam(s, slope)})


def logistic_proof(p: Proof) -> list[Fact]:
    bounds = slope <= Fraction(1, 4), abs(curvature) <= 1, exp(-reach) / 4 <= slope
    return list(map(p.scalar, bounds))


logistic = Claim(
    id="links.logistic",
    cites="Poster, item 10",
    title="Generalized Linear Model: the logistic link meets (a) and (b)",
    given={"interval": stated("s lies in [−BR, BR]; BR is `reach`.", -reach <= s, s <= reach)},
    left=slope,
    printed=1,
    also=[abs(curvature) <= 1, exp(-reach) / 4 <= slope],
    proof=logistic_proof,
    families=[arguments],
    notes=[
        Note(
            "reading",
            "The poster gives no constants. C = 1 and c = exp(−BR)/4 serve, so every bound that "
            "divides by c is exponential in BR. Assumption (c) concerns the data, not the link.",
        )
    ],
)

u = (s / t0) ** 2
influence = named(r"\rho'(#1)", where(abs(s) <= t0, 6 * s / t0**2 * (1 - u) ** 2, 0), s)
bending = named(r"\rho''(#1)", 6 / t0**2 * (1 - u) * (1 - 5 * u), s)
flattest = 6 * (1 - r**2) * (1 - 5 * r**2) / t0**2


@family()
def residuals(instance: Instance) -> None:
    instance.define(s, instance.positive(t0) * instance.positive("share"))
    instance.picture = Picture("s", (0 * t0, 2 * t0), {"ρ′": lam(s, influence)})


@family()
def small_residuals(instance: Instance) -> None:
    instance.define(
        s, instance.positive(t0) * instance.real(r, 0, 1) * instance.real("share", -1, 1)
    )
    instance.picture = Picture("s", (-t0, t0), {"ρ″": lam(s, bending)})


def tukey_proof(p: Proof) -> list[Fact]:
    """The second derivative falls in u = (s/t₀)² as far as u = 3/5."""
    near, convex = p.times(p.given("small"), 1 / t0**2), p.given("convex")
    falling = p.times(near, p.show(5 * (u + r**2) <= 6, near, convex))
    top = p.times(p.square(s / t0), p.show(5 * u <= 6, near, convex))
    return [
        p.step("combine", goal, 6 / t0**2, by=[fact])
        for goal, fact in ((flattest <= bending, falling), (bending <= 6 / t0**2, top))
    ]


tukey_corrected = Claim(
    id="links.tukey.corrected",
    cites="Poster, item 11",
    title="Robust Regression: Tukey's loss is strongly convex on residuals below t₀/√5",
    given={
        "scale": t0 > 0,
        "small": stated("Residuals are at most r t₀.", s**2 <= (r * t0) ** 2),
        "convex": 5 * r**2 < 1,
    },
    left=flattest,
    printed=bending,
    also=[bending <= 6 / t0**2],
    proof=tukey_proof,
    families=[small_residuals],
    notes=[
        Note(
            "reading",
            "If 2BR + |ζ| ≤ r t₀ surely, the left side is a c for `dominance.robust.corrected`, "
            "whose proof does not use that ρ′ is positive.",
        )
    ],
)
tukey = Claim(
    id="links.tukey",
    cites="Poster, item 11",
    title="Robust Regression: Tukey's biweight loss meets (b), that ρ′(s) > 0 for s > 0",
    given={"scale": t0 > 0, "positive": s > 0},
    left=term(0),
    printed=influence,
    strict=True,
    expect="refuted",
    families=[residuals],
    erratum=Erratum(
        name="The poster's example of Tukey's loss",
        severity="edge_case",
        printed=r"Tukey's biweight loss is the example for Robust Regression Regularity, whose "
        r"assumption (b) asks that $\rho'(s) > 0$ for all $s > 0$.",
        why=r"The loss is constant from $t_0$ on, so there $\rho'(s) = 0$. Assumption (a) holds.",
        shows=r"The two sides are those of $0 < \rho'(s)$.",
        example=r"Take $s = t_0$.",
        corrected=tukey_corrected,
        changes=[
            Change(
                r"Say that the residuals are at most $r t_0$ in size, for some $r$ with "
                r"$r^2 < 1/5$.",
                *("small", "convex", "positive"),
            ),
            Change(
                r"On them, ask for $\rho''(s) \ge 6(1 - r^2)(1 - 5r^2)/t_0^2$ in place of (b). The "
                r"loss meets that, and $\rho''(s) \le 6/t_0^2$.",
                CONCLUSION,
            ),
        ],
        effect=r"Some restriction is needed: with $x = 1$, no noise and $w - w^* = t_0$, the "
        "gradient is 0 and the excess risk is 1.",
    ),
)
