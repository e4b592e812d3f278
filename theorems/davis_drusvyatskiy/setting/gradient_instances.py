"""The gradients of the envelopes of a risk, and points on the graphs of its subdifferentials."""

from collections.abc import Sequence

from verify.library.convex.mirrors import Mirror
from verify.library.convex.proximal_instances import Model, graph_distance, subgradients
from verify.numeric.instance import Instance
from verify.terms.build import (
    Finite,
    lam,
    placeholders,
)
from verify.terms.claim import Hypothesis
from verify.terms.term import Term

from .gradients import EnvelopeGradients, RiskGraphs
from .risk_instances import S

x, y = placeholders(__name__, "x y", "vector")


def linear_losses(space: Mirror) -> None:
    """Narrow an `empirical_risk` to tilts alone, so that a search meets rare events sooner."""
    instance = space.instance
    kinks = [x.name for x in instance.knobs if x.name.startswith(("kink", "knee"))]
    instance.tie(**dict.fromkeys(kinks, 0))


def envelope_gradients(instance: Instance, gradients: EnvelopeGradients) -> None:
    instance.define(gradients.symbol(), lam(y, gradients.formula(y)))
    instance.define(gradients.symbol(S), lam(S, y, gradients.formula(y, S)))
    instance.builds_in(*gradients.given.values())


def graph_points(
    graphs: RiskGraphs,
    models: tuple[Model, Model],
    point: Term,
    C: Term,
    reach: Term,
    chosen: Sequence[tuple[Term, Term]],
    on_graphs: Hypothesis,
) -> None:
    """The graphs of phi_S and of phi on an interval, each with a subgradient at the one point of C.

    `chosen` are the functions of the sample that give the point and the slope, on each graph.
    """
    space = models[0].mirror
    instance = space.instance
    instance.tie(centre=instance.real("place", -1, 1))
    instance.define(C, Finite(point))
    share = instance.real("side", 0, 1)
    for model, sample, (base, slope) in zip(models[::-1], (S, None), chosen):
        read = [] if sample is None else [S]
        instance.define(graphs.reach(sample), lam(*read, x, y, graph_distance(model, x, y)))
        instance.define(graphs.slopes(sample), lam(*read, x, subgradients(model, x)))
        left, right = subgradients(model, point).args[1:]
        instance.define(base, lam(S, point))
        instance.define(slope, lam(S, left + share * (right - left)))
    usual = abs(right[1]) + graphs.risk.sigma * space.root
    instance.define(reach, usual * instance.positive("reach"))
    instance.builds_in(on_graphs, *graphs.given.values())
