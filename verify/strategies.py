"""Hypothesis strategies, to test code of your own on exact instances of a claim's hypotheses."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil, floor
from typing import Any

from hypothesis import reject
from hypothesis import strategies as st

from verify.errors import BadInput
from verify.kernel.instances.unfolding import Unfolding
from verify.kernel.witness import PRECISIONS, Witness, admission
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.knobs import Knob
from verify.search import generic
from verify.terms.build import vec
from verify.terms.claim import Claim
from verify.terms.term import Term, term
from verify.text.claims import claim_from_text

__all__ = ["instances"]
MOST_KNOBS = 120  # a larger instance is more than Hypothesis can draw
REACH = 1000  # of a number, where its range has no end
TRIES = 8  # for one example, before it is given up


def _numbers(knob: Knob) -> st.SearchStrategy[Fraction]:
    """Scaled integers, which shrink towards 0 or the nearest end, and towards whole numbers."""
    low = min(knob.high or 0, 0) - REACH if knob.low is None else knob.low
    high = max(low, 0) + REACH if knob.high is None else knob.high
    if knob.whole:
        return st.integers(ceil(low), floor(high)).map(Fraction)
    if knob.low is not None and knob.high is not None:
        drawn = st.fractions(0, 1, max_denominator=64).map(lambda share: low + share * (high - low))
    else:
        start = knob.low if knob.low is not None else knob.high or Fraction(0)
        steps = st.fractions(
            None if knob.low is None else 0, None if knob.high is None else 0, max_denominator=64
        )
        small = st.integers(-4 * (knob.low is None), 4 * (knob.high is None)).map(Fraction)
        drawn = (small | steps.filter(lambda x: abs(x) <= REACH)).map(lambda step: start + step)
    return drawn.filter(knob.__contains__)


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
            return {_exact(unfold, k): _exact(unfold, w) for k, w in unfold.weighted(t)}
        if not t.sort.startswith("fun "):
            return _python(unfold(t))

    def function(*arguments: Any) -> Any:
        terms = (vec(*a) if isinstance(a, Sequence) else term(a) for a in arguments)
        return _exact(unfold, t(*terms))

    function.__name__ = function.__qualname__ = t.name
    return function


def instances(claim: Claim | str, where: Sequence[str] = ()) -> st.SearchStrategy[dict[str, Any]]:
    """Dictionaries from a claim's names to exact values that certainly meet its hypotheses.

    A number is an int, a Fraction or, if it is irrational, a SymPy expression. A vector is a tuple
    and a matrix a tuple of rows. A law maps its outcomes to their probabilities. A function, a
    sequence or a random variable is a callable. Sets and samples are left out.
    """
    stated = claim_from_text(claim, where) if isinstance(claim, str) else claim
    shapes = [made for made in generic.instances(stated) if len(made.knobs) <= MOST_KNOBS]
    if not shapes:
        raise BadInput(f"{stated.id} has a symbol that no instance is known for: give it a family")
    symbols = [x for x in stated.symbols if not ({"set", "sample"} & set(x.sort.split()))]

    @st.composite
    def drawn(draw: st.DrawFn) -> dict[str, Any]:
        for _ in range(TRIES):
            made = shapes[draw(st.integers(0, len(shapes) - 1))]
            witness = Witness(made, {x: draw(_numbers(knob)) for x, knob in made.knobs.items()})
            if admission(stated, witness):
                unfold = Unfolding(witness.evaluator(), stated.assumptions)
                try:
                    return {x.name: _exact(unfold, x) for x in symbols if made.has(x)}
                except TooLarge:
                    continue
        return reject()

    return drawn()
