"""Hypothesis strategies, to test code of your own on exact instances of a claim's hypotheses."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import ceil, floor
from typing import TYPE_CHECKING, Any

from hypothesis import reject
from hypothesis import strategies as st

from verify import arguments
from verify.errors import BadInput
from verify.kernel.instances.unfolding import Unfolding
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.knobs import Knob
from verify.numeric.laws import listed
from verify.search import generic
from verify.search.admissible import Admissible
from verify.search.spaces import formulas
from verify.terms.build import vec
from verify.terms.chance import Omega
from verify.terms.claim import Claim
from verify.terms.draws import is_drawn
from verify.terms.term import Term, subterms, term
from verify.text.claims import claim_from_text

if TYPE_CHECKING:
    from sympy import Basic

__all__ = ["instances"]
MOST_KNOBS = 120  # a larger instance is more than Hypothesis can draw
MOST_DIMENSIONS = 6  # unless the claim asks for more
REACH = 1000  # of a number, where its range has no end


@cache
def _numbers(knob: Knob) -> st.SearchStrategy[Fraction]:
    """Scaled integers, which shrink towards 0 or the nearest end, and towards whole numbers."""
    low = min(knob.high or 0, 0) - REACH if knob.low is None else knob.low
    high = max(low, 0) + REACH if knob.high is None else knob.high
    if knob.whole:
        return st.integers(ceil(low), floor(high)).map(Fraction)
    if knob.low is not None and knob.high is not None:
        drawn = st.fractions(0, 1, max_denominator=64).map(lambda share: low + share * (high - low))
        inside = (knob.low + knob.high) / 2
    else:
        start = knob.low if knob.low is not None else knob.high or Fraction(0)
        down, up = knob.low is None, knob.high is None
        small = st.integers(-4 * down, 4 * up).map(Fraction)
        steps = small | st.fractions(-REACH * down, REACH * up, max_denominator=64)
        drawn, inside = steps.map(lambda step: start + step), start + (1 if up else -1)
    # An open end is replaced, not filtered out: Hypothesis gives up on many filters in a row.
    return drawn.map(lambda x: x if x in knob else inside)


def _python(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_python, value))
    if value.free:  # only an enclosure of it is known
        raise TooLarge
    if value.op == "num":
        return int(value.data) if value.sort == "int" else value.data
    from verify.results.to_sympy import to_sympy

    return to_sympy(value)


def _exact(unfold: Unfolding, t: Term) -> Any:
    with balls.precision(PRECISIONS[0]):
        if t.sort.startswith("law "):
            law: dict[Any, Any] = {}
            for outcome, weight in unfold.weighted(t):
                value = _exact(unfold, outcome)
                law[value] = law.get(value, 0) + _exact(unfold, weight)
            return law
        if t.sort == "vector":  # entry by entry, the terms of a recursion are exact too
            return tuple(_exact(unfold, t[k + 1]) for k in range(unfold.dimension))
        if not t.sort.startswith("fun "):
            return _python(unfold(t))

    def function(*values: Any) -> Any:
        terms = (vec(*a) if isinstance(a, Sequence) else term(a) for a in values)
        try:
            return _exact(unfold, t(*terms))
        except TooLarge:  # there is no exact value here, so Hypothesis draws another instance
            reject()

    function.__name__ = function.__qualname__ = t.name
    return function


def _law(unfold: Unfolding, meaning: Term) -> Any:
    """Of a random variable that is one draw, or a sequence of like draws. None for any other."""
    *bound, body = meaning.args
    law = listed(body.args[1]) if body.op == "draw" else None
    finite = law is not None and law.op != "named_law" and law.free.isdisjoint(bound)
    return _exact(unfold, law) if law is not None and finite else None


def _values(witness: Witness, claim: Claim) -> dict[str, Any]:
    made, unfold = witness.instance, Unfolding(witness.evaluator(), claim.assumptions)
    symbols = [
        x for x in claim.symbols if made.has(x) and not {"set", "sample"} & {*x.sort.split()}
    ]
    if not is_drawn(made.definitions):
        return {x.name: _exact(unfold, x) for x in symbols}
    meanings = {x: made.definitions.get(x, x) for x in symbols if x is not Omega}
    values = {
        x.name: _law(unfold, t) if any(s.op == "draw" for s in subterms(t)) else _exact(unfold, x)
        for x, t in meanings.items()
    }
    return {name: value for name, value in values.items() if value is not None}


def _shapes(claim: Claim) -> list[Admissible]:
    """Those that are small and have an instance. Hypothesis times each draw, but not this."""
    if not (every := [*generic.instances(claim)]):
        claim = formulas.with_gradients(claim)
        every, claim = [*formulas.instances(claim)], formulas.left_to_certify(claim)
    if not every:
        raise BadInput(
            "no instance is known of a set, an operator, a proximal map or a function with no "
            "class: state the claim without it, or in a module and give it a family"
        )
    widest = max(MOST_DIMENSIONS, every[0].shape.get("dimension", 1))
    shapes = []
    for made in every:
        is_small = len(made.knobs) <= MOST_KNOBS and made.shape.get("dimension", 1) <= widest
        if is_small and (shape := Admissible.find(claim, made)):
            with suppress(TooLarge):
                _values(shape.anchor, claim)
                shapes.append(shape)
    if not shapes:
        raise BadInput("no small instance of the hypotheses was found: check that they can hold")
    return shapes


def _claim(claim: Any, where: Any) -> Claim:
    if isinstance(claim, Claim):
        return claim
    where = arguments.listed(where)
    if "sympy" in sys.modules:  # else none of them can be SymPy's
        from verify.text.from_sympy import as_text

        claim, where, _ = as_text(claim, where, None)
    arguments.require_strings(claim, *where)
    return claim_from_text(claim, where)


def instances(
    claim: "Claim | str | Basic", where: "Sequence[str | Basic]" = ()
) -> st.SearchStrategy[dict[str, Any]]:
    """Dictionaries from a claim's names to exact values that certainly meet its hypotheses.

    A number is an int, a Fraction or, if it is irrational, a SymPy expression. A vector is a tuple
    and a matrix a tuple of rows. A law maps its outcomes to their probabilities. A function, a
    sequence or a random variable is a callable. Sets and samples are left out. Where the claim
    has independence or a named law, a random variable is given as its law, if that is finite.
    """
    stated = _claim(claim, where)
    shapes = _shapes(stated)

    @st.composite
    def drawn(draw: st.DrawFn) -> dict[str, Any]:
        shape = shapes[draw(st.integers(0, len(shapes) - 1))]
        point = {x: draw(_numbers(knob)) for x, knob in shape.anchor.instance.knobs.items()}
        try:
            return _values(shape.near(point), stated)
        except TooLarge:
            return _values(shape.anchor, stated)

    return drawn()
