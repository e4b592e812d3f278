"""Hypotheses about all real numbers, such as `a <= b/t + c*t for all t > 0`.

No evaluation shows one to hold. The search tests it on a grid, and asks the kernel about each point
that would be a counterexample, since the search is drawn to those that fail between the nodes.
"""

from collections.abc import Callable
from fractions import Fraction

from verify.kernel.witness import Witness, admission
from verify.numeric.instance import Instance, Point
from verify.terms.build import Finite, Reals
from verify.terms.claim import Claim
from verify.terms.forms import meant
from verify.terms.term import Term

MOST_QUESTIONS = 40  # to the kernel, on one instance
_SIZES = [m * Fraction(10) ** k for k in range(-2, 2) for m in (1, Fraction(3, 2), 2, 3, 5, 7)]
_SIZES += [Fraction(10) ** (side * k) for k in (3, 4, 6, 12, 40) for side in (1, -1)]
_TRANSCENDENTAL = ("exp", "log", "cosh", "sinh", "sin", "cos", "erfc")


def _is_algebraic(p: Term) -> bool:
    return not any(t.op in _TRANSCENDENTAL for t in meant(p))


def on_a_grid(p: Term, stride: int = 1) -> Term:
    """`p` for some of the numbers only. A quantifier within another has a coarser grid."""
    if p.op == "forall" and p.args[1] is Reals:
        stride = 3 if _ranges_over_reals(p.args[2]) else stride
        sizes = _SIZES if _is_algebraic(p) else [size for size in _SIZES if size <= 20]
        grid = Finite(0, *(side * size for size in sizes[::stride] for side in (1, -1)))
        return Term("forall", (p.args[0], grid, on_a_grid(p.args[2], stride)))
    if p.op in ("forall", "implies"):
        return Term(p.op, (*p.args[:-1], on_a_grid(p.args[-1], stride)))
    return Term("and", tuple(on_a_grid(q, stride) for q in p.args)) if p.op == "and" else p


def _ranges_over_reals(p: Term) -> bool:
    return on_a_grid(p) is not p


def confirmation(claim: Claim, instance: Instance) -> Callable[[Point], bool] | None:
    """A test of whether a point meets the hypotheses. None if the grid is not in use, or the kernel
    could not tell: a suspect that it leaves open should then be named in the verdict."""
    sampled = [p for p in instance.constraints(claim) if _ranges_over_reals(p)]
    if not sampled or not all(map(_is_algebraic, sampled)):
        return None
    answers: dict[Witness, bool] = {}

    def confirms(point: Point) -> bool:
        if (witness := Witness(instance, point)) not in answers and len(answers) < MOST_QUESTIONS:
            answers[witness] = bool(admission(claim, witness))
        return answers.get(witness, False)

    return confirms
