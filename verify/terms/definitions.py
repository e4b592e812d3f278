"""Says what a gradient, a proximal map, a projection, a resolvent or `dim` is, where a module uses
one and does not say so itself. It could otherwise be anything, and a true claim would fail."""

from collections.abc import Iterator, Sequence

from verify.terms import maps, properties
from verify.terms.build import Vectors, eq, function
from verify.terms.forms import meant
from verify.terms.linear import dim, dimension_of
from verify.terms.term import Term, skeleton, subterms


def _definition(t: Term) -> tuple[Term, Term] | None:
    """The map that the label `t` calls, and the proposition that says what it is."""
    if found := maps.gradient_at.read(t):
        f, slope, x = found
        of_vector = x.sort == "vector"
        p = properties.gradient(f, slope, Vectors) if of_vector else properties.derivative(f, slope)
        return slope, p
    if found := maps.prox.read(t):
        h, prox_h, *_, allowed = found
        return prox_h, maps.is_prox(h, prox_h, maps.weak_convexity_in(allowed))
    if found := maps.projection.read(t):
        return found[1], maps.is_projection(*found[:2])
    if found := maps.resolvent.read(t):
        return found[1], maps.is_resolvent(*found[:2])
    return None


def missing_definitions(said: Sequence[Term]) -> Iterator[tuple[str, Term]]:
    """Those that are not among the propositions of a claim, each with the name of its symbol."""
    labels = (t for t in subterms(*said) if t.op == "named")
    found = dict.fromkeys(filter(None, map(_definition, labels)))
    if (d := dimension_of(said)) not in (None, dim) and any(dim in p.free for p in said):
        found[dim, eq(dim, d)] = None
    for symbol, p in found:
        if skeleton(p) not in map(skeleton, said):
            yield symbol.name, p


def unstated_gradients(said: Sequence[Term]) -> Iterator[Term]:
    """That `grad_f` is the gradient of f, for each `Differentiable` f. Its hypotheses are tangent
    inequalities, which a subgradient meets too. This is asked of a witness, and never assumed.
    It is not asked where a property, or an equation for all vectors, says what `grad_f` is."""
    inside = list(meant(*said))
    by_formula = (t.args[2] for t in inside if t.op == "forall" and t.args[1] is Vectors)
    defining = [t for t in meant(*by_formula) if t.op == "eq"]
    tied = {arg for t in inside if t.op == "holds" for arg in t.args}
    tied |= {x for equation in defining for x in equation.free}
    calls = [t for t in inside if t.op == "apply"]
    others = {t.args[0] for t in calls if [arg.sort for arg in t.args[1:]] != ["vector"]}
    maps_of_a_vector = {t.args[0] for t in calls} - others
    for f in sorted(maps_of_a_vector, key=str):
        slope = function(f"grad_{f.name}", "vector")
        if f.sort == maps.FUNCTION and slope in maps_of_a_vector - tied:
            yield properties.gradient(f, slope, Vectors)
