"""The ℓ₂ and ℓ∞ norms in a few dimensions, and points of their unit balls."""

from collections.abc import Sequence

from verify.library.convex.dual_pairs import dual_pair
from verify.library.convex.geometry import Bregman, Euclidean
from verify.library.convex.norms import NormedSpace
from verify.numeric.instance import Instance
from verify.terms.build import (
    ONE,
    Finite,
    Vectors,
    dot,
    lam,
    maximum,
    placeholders,
    total,
    vec,
)
from verify.terms.term import Term, term

(v,) = placeholders(__name__, "v", "vector")


def normed_space(instance: Instance, space: NormedSpace, d: int, kind: str) -> None:
    """`kind` is `l2` or `max`; or `lp`, which is `max` with the ℓp norm for its Ψ."""
    sizes = [abs(v[k]) for k in range(1, d + 1)]
    round_ = kind == "l2"
    instance.define(space.d, d)
    primal, dual = (Euclidean.primal, Euclidean.dual) if round_ else dual_pair(d, None)
    instance.define(Bregman.primal, primal)
    instance.define(Bregman.dual, dual)
    probes = [vec(*[1, -2, 3][:d]), vec(*[-2, 0, 1][:d])]
    instance.definitions[Vectors] = Finite(*probes)
    instance.builds_in(*space.norms.values())
    if not round_:
        instance.builds_in(*space.maximum_norm.values())
    if kind == "lp":
        powers = total(size**space.power for size in sizes)
        instance.define(space.Psi, lam(v, powers ** (2 / space.power)))
        instance.builds_in(*space.p_norm.values())
    else:  # the parallelogram law, and ‖v‖₂² <= d ‖v‖∞²
        instance.define(space.Psi, lam(v, dot(v, v)))
        instance.define(space.beta, ONE if round_ else term(d))
        instance.builds_in(*space.smooth.values())


def short_vector(instance: Instance, name: str, d: int, size: Term) -> Term:
    """Any point at which the norm `size` is at most 1."""
    raw = vec(*(instance.real(f"{name}_{k}" if d > 1 else name, -1, 1) for k in range(1, d + 1)))
    return raw / maximum(1, size(raw)) if d > 1 else raw


def finite_weights(instance: Instance, space: NormedSpace, points: Sequence[Term], d: int) -> None:
    """W is these points, of a space of d dimensions."""
    instance.define(space.W, Finite(*points))
