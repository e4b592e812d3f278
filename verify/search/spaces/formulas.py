"""Instances in which each function of a vector is a formula that a user can call anywhere. The
search itself takes such a function as a table of values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.numeric.instance import Instance
from verify.search.spaces.quadratics import quadratics
from verify.search.spaces.sequences import Sequences
from verify.search.spaces.space import Draft, Space
from verify.terms import maps
from verify.terms import properties as has
from verify.terms import term as terms
from verify.terms.build import eq, lam, maximum, minimum, placeholders, vec
from verify.terms.claim import Claim, Hypothesis
from verify.terms.objects import Function
from verify.terms.sequences import sequences_in
from verify.terms.term import Term, subterms

(x,) = placeholders(__name__, "x", "vector")


def with_gradients(claim: Claim) -> Claim:
    """A narrower claim, in which each subgradient is the gradient of a differentiable function."""
    given, gradients = claim.hypotheses, {}
    for t in subterms(*claim.assumptions):
        if (found := has.is_subgradient.read(t)) and found[1].sort == "vector":
            f = Function(found[0].name)
            gradients[t] = eq(found[2], f.grad(found[1]))
            given[f.grad_symbol.name] = f.differentiable()
    for name, h in given.items():
        if any(t in gradients for t in subterms(*h.parts)):
            given[name] = Hypothesis(tuple(terms.replace(p, gradients) for p in h.parts))
    return replace(claim, given=given)


def _slope_bounds(given: Sequence[Term]) -> dict[Term, Term]:
    return {found[0]: found[1] for found in maps.has_lipschitz_values.among(given)}


def left_to_certify(claim: Claim) -> Claim:
    """Without the bounds on slopes. `_huber` meets each by a share of at most 1 of its constant,
    and the kernel would take a second to show that for each instance."""
    parts = claim.assumptions
    plain = {
        maps.has_lipschitz_values(f, most): most >= 0 for f, most in _slope_bounds(parts).items()
    }
    return replace(claim, given={str(k): plain.get(p, p) for k, p in enumerate(parts)})


def _huber(draft: Draft, f: Term, most: Term, given: Sequence[Term]) -> list[Term]:
    """Define a Lipschitz f as Huber's function of the first entry: a parabola that goes on as two
    lines. Returns the hypotheses that this meets."""
    made = draft.instance
    least = {p: found[0] for p in given if (found := maps.minimiser_in(p)) and found[1](x) is f(x)}
    classes = {p: has.curves_at_least.read(p) or has.curves_at_most.read(p) for p in given}
    bounds = {p: found[1] for p, found in classes.items() if found and found[0] is f}
    lows = [c for p, c in bounds.items() if has.curves_at_least.read(p)]
    highs = [c for p, c in bounds.items() if has.curves_at_most.read(p)]
    centre = next(iter(least.values()))[1] if least else made.real(f"{f.name}_centre")
    width = made.positive(f"{f.name}_width")
    rises = bool(least) or any(c.op == "num" and c.data == 0 for c in lows)
    bend = most * made.real(f"{f.name}_slope", 0 if rises else -1, 1) / width
    made.provisos += [
        *(c <= minimum(bend, 0) for c in lows),
        *(maximum(bend, 0) <= c for c in highs),
    ]
    start, stop = (maximum(x[1] - centre + side * width, 0) for side in (1, -1))
    made.define(f, lam(x, bend * ((start**2 - stop**2) / 2 - width * (x[1] - centre))))
    slopes = {p: pair[1] for p in given if (pair := has.gradient.read(p)) and pair[0] is f}
    for slope in set(slopes.values()):
        made.define(slope, lam(x, vec(bend * (start - stop - width), *[0] * (draft.dimension - 1))))
    return [*bounds, *slopes, *[*least][:1], maps.has_lipschitz_values(f, most)]


class _Formulas(Space):
    def define(self, draft: Draft) -> None:
        given = self.claim.assumptions
        for f, most in _slope_bounds(given).items():
            draft.instance.builds_in(*_huber(draft, f, most, given))
        quadratics(draft, [p for p in given if p not in draft.instance.built_in])
        super().define(draft)


class _FormulasWithSequences(_Formulas, Sequences):
    pass


def instances(claim: Claim) -> Iterator[Instance]:
    free = [a for a in sequences_in(*claim.propositions) if a in claim.symbols]
    space = _FormulasWithSequences(claim, free) if free else _Formulas(claim)
    return space.instances()
