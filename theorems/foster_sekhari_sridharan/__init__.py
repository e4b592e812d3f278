"""The poster of Foster, Sekhari and Sridharan on the uniform convergence of gradients.

The poster numbers nothing. The item numbers are ours, and the words say where each item stands.
"""

from verify import Result, Source

NEEDS_CORRECTION = (
    "It rests on gradient dominance, which fails without the correction to item 5. No corrected "
    "form of it is derived here."
)
source = Source(
    name="Foster, Sekhari and Sridharan",
    reference="Dylan Foster, Ayush Sekhari and Karthik Sridharan, Uniform Convergence of Gradients "
    "for Non-Convex Learning and Optimization, the poster of arXiv 1810.11059",
    main=[
        "gradients.uniform",
        "dominance.glm",
        "excess_risk.smooth",
        "excess_risk.robust",
        "excess_risk.low_dim",
        "excess_risk.sparse",
        "chain_rule",
        "relu.lower_bound",
        "relu.soft_margin",
    ],
    results=[
        Result("Item 1", "gradient dominance under Generalized Linear Model Regularity"),
        Result("Item 2", "gradient dominance under Robust Regression Regularity"),
        Result("Item 3", "regularity assumption (a), on the first two derivatives"),
        Result("Item 4", "Dimension-Free Gradient Uniform Convergence"),
        Result("Item 5", "Empirical Stationary Point Implies Low Excess Risk, smooth setup"),
        Result("Item 6", "the same theorem, low-dimensional ℓ₂/ℓ₂ setup"),
        Result("Item 6", "that setup, for robust regression", NEEDS_CORRECTION),
        Result("Item 7", "the same theorem, sparse ℓ∞/ℓ₁ setup"),
        Result("Item 7", "that setup, for robust regression", NEEDS_CORRECTION),
        Result("Item 8", "the lemma on Normed Rademacher Complexity"),
        Result("Item 9", "Chain Rule for Rademacher Complexity"),
        Result("Item 10", "the example of the logistic link function"),
        Result("Item 11", "the example of Tukey's biweight loss"),
        Result(
            "Item 12",
            "the meta-algorithm's stationary point, “guaranteed to exist”",
            "The poster leaves λ open. A remark on item 13 says why this cannot hold surely.",
        ),
        Result("Item 13", "the meta-algorithm's sample complexity"),
        Result("Item 13", "the same, for robust regression", NEEDS_CORRECTION),
        Result(
            "Item 14",
            "Optimal sample complexity, and the table of others' rates",
            "Minimax optimality and the rates of other papers are cited, with no constants.",
        ),
        Result("Item 15", "Comparison to Mei et al. (2016)"),
        Result("Item 15", "the same, for robust regression", NEEDS_CORRECTION),
        Result("Item 16", "Dimension Dependent Lower Bound for a single ReLU"),
        Result("Item 17", "Uniform Convergence of Gradients under the ϕ-soft-margin condition"),
        Result("Item 18", "the example ϕ(γ) = √γ, with the rate n^(−1/12)"),
    ],
)
