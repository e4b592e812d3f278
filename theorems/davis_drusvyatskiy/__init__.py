"""Davis and Drusvyatskiy on the graphical convergence of subgradients."""

from verify import Result, Source

source = Source(
    name="Davis and Drusvyatskiy",
    reference="Damek Davis and Dmitriy Drusvyatskiy, Graphical Convergence of Subgradients in "
    "Nonconvex Optimization and Learning, arXiv 1810.07590",
    main=[
        "concentration.prox",
        "concentration.gradient",
        "graphs.inclusion",
        "attouch.graph",
        "glm.values",
        "glm.gradient",
        "glm.graph",
        "regression.landscape",
    ],
    results=[
        Result(
            "Section 1",
            "the estimates (1.2) to (1.6) of the introduction",
            "They quote earlier work, or summarise Sections 4 and 5 without constants.",
        ),
        Result("(2.1)", "the subgradient inequality of a weakly convex function"),
        Result("Example 3.1", "the ℓ₁ geometry: strong convexity of Φ"),
        Result(
            "Example 3.1",
            "its sufficient conditions for (A2) and (A3)",
            "No claim states them. They are drawn from the strong convexity, and so need d ≥ 3.",
        ),
        Result("Example 3.2", "losses of high-order growth"),
        Result("Section 3.1", "convex compositions"),
        Result("Theorem 3.1", "the gradient of the envelope"),
        Result(
            "Theorem 3.1",
            "existence and uniqueness of the proximal point",
            "It has no constant. The claims take a proximal point as given.",
        ),
        Result("(3.4)", "the envelope's gradient as a measure of stationarity"),
        Result("Theorem 4.1", "stability of regularised empirical risk minimisation"),
        Result("Theorem 4.2", "the extended McDiarmid inequality"),
        Result("Lemma 4.3", "Lipschitz continuity of the proximal map"),
        Result("Theorem 4.4", "concentration of the stationarity measure"),
        Result("Theorem 4.5", "concentration of subdifferential graphs"),
        Result("(4.15)", "Hölder continuity of the ℓ₁ mirror map"),
        Result("Section 4", "the rates in the ℓ₂ and ℓ₁ set-ups"),
        Result("Theorem 5.1", "the quantitative Attouch theorem"),
        Result("Theorem 5.2", "dimension-independent concentration of values"),
        Result("Corollary 5.3", "dimension-independent rates for generalised linear models"),
        Result("Theorem 5.4", "stationary points of the empirical risk in robust regression"),
        Result(
            "Theorem 5.4",
            "the example of Gaussian data that follows it",
            "Its constants are left open or cited. A note on the theorem says that it drops 1/D.",
        ),
        Result("Claim 1", "weak convexity of the regression loss"),
        Result("Claim 2", "stationarity conditions"),
        Result("Claim 3", "constrained stationarity conditions"),
        Result("Definition A.1", "Rademacher complexity", "A definition asserts nothing."),
        Result("Theorem A.2", "uniform deviations by Rademacher complexity"),
        Result("Lemma A.3", "the Rademacher complexity of linear classes"),
        Result("Theorem A.4", "the vector contraction inequality"),
    ],
)
