"""The example after the soft-margin theorem: ϕ(γ) = √γ gives the rate n^(-1/12)."""

from verify import *

from .normed_complexity import confidence, delta

r, g = variables("r g")
root: Given = {"root": stated("r is the twelfth root of n.", r >= 1)}


def poster(fourth_root: Term) -> Term:
    """The poster's bound, where γ is the fourth power of this, and n is r¹²."""
    margin, L = fourth_root**4, log(1 / delta)
    return sqrt(2) * fourth_root + sqrt(L) / (margin * r**6) + 1 / (fourth_root**2 * r**3)


@family()
def sizes(instance: Instance) -> None:
    instance.real(r, 1)
    instance.define(g, instance.positive("multiple") / r)
    instance.share(delta)
    instance.say("n is r¹², and γ is g⁴.")


rate = Claim(
    id="relu.soft_margin.rate",
    cites="Poster, item 18",
    title="Example: for ϕ(γ) = √γ the bound is of the order of n^(−1/12), and no γ does better",
    given={**root, **confidence, "margin": stated("γ is g⁴.", g > 0)},
    left=poster(1 / r),
    printed=(1 + sqrt(2)) / r + sqrt(log(1 / delta)) / r**2,
    also=[1 / r <= poster(g)],
    families=[sizes],
    notes=[
        Note(
            "remark",
            "The choice is γ = n^(−1/3). With it, the bound of `relu.soft_margin` has a first term "
            "√(2γ) and a second of the order of 1/(γ√n), so it improves the rate to n^(−1/6).",
        )
    ],
)
