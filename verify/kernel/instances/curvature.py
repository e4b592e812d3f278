"""Shows that a closed form is convex, from the way in which it is built.

It must be a sum of a quadratic, of nonnegative multiples of convex parts, and of any multiples of
squared ramps max(u, 0)^2 with u affine. Those make up functions such as Huber's.
"""

from collections.abc import Sequence
from itertools import accumulate

from verify.kernel.closed.ring import factorise, summands
from verify.kernel.derivatives import is_squared_ramp, rate
from verify.kernel.instances.unfolding import Unfolding
from verify.terms.build import ONE, TRUE, ZERO, eigmin, product, rows, total, vec
from verify.terms.term import Term, replace, subterms, term

_POLYNOMIAL = ("add", "neg", "mul", "div", "pow", "var")


class Curvature:
    """In the unknowns `xs`, whatever the others are."""

    def __init__(self, unfold: Unfolding, xs: Sequence[Term]) -> None:
        self.unfold, self.xs = unfold, xs

    def _moves(self, t: Term) -> bool:
        return not t.free.isdisjoint(self.xs)

    def _slopes(self, t: Term) -> list[Term] | None:
        """The gradient of a rational function; None for any other term."""
        moving = list(filter(self._moves, subterms(t)))
        exponents = (u.args[1] for u in moving if u.op == "pow")  # (x^2)^(1/2) has a kink
        if any(u.op not in _POLYNOMIAL for u in moving) or any(e.sort != "int" for e in exponents):
            return None
        return [factorise(rate(t, {x: ONE})).term for x in self.xs]

    def _is_affine(self, t: Term) -> bool:
        return (slopes := self._slopes(t)) is not None and not any(s.free for s in slopes)

    def _bends(self, part: Term, side: int) -> bool:
        """Whether one part is convex (`side` 1) or concave (-1)."""
        u = part.args[0] if part.args else part
        if part.op in ("max", "min") and (part.op == "max") == (side > 0):
            return all(self.is_convex(side * arg) for arg in part.args)
        if part.op == "pow" and u.op == "abs" and part.args[1].op == "num":
            return part.args[1].data >= 1 and self._bends(u, side)
        if part.op == "sqrt" and side > 0:  # a Euclidean norm
            squares = u.args if u.op == "add" else [u]
            return all(
                s.op == "pow" and s.args[1] is term(2) and self._is_affine(s.args[0])
                for s in squares
            )
        return side > 0 and part.op in ("abs", "exp", "cosh") and self._is_affine(u)

    def is_convex(self, f: Term) -> bool:
        """On the whole space, where it must be known to be defined."""
        hessian = [[[ZERO] for _ in self.xs] for _ in self.xs]
        ramps: dict[tuple[Term, ...], list[tuple[Term, Term]]] = {}  # by their direction
        for q, monomial in summands(f):
            factors = monomial.args if monomial.op == "mul" else [monomial]
            part = product(u for u in factors if self._moves(u))
            c = q * product(u for u in factors if not self._moves(u))
            if (slopes := self._slopes(part)) is not None:
                for row, slope in zip(hessian, slopes):
                    for cell, x in zip(row, self.xs):
                        second = factorise(rate(slope, {x: ONE})).term
                        cell += [c * second] * (second is not ZERO)
            elif is_squared_ramp(part) and self._is_affine(u := part.args[0].args[0]):
                start = factorise(-replace(u, dict.fromkeys(self.xs, ZERO))).term
                direction = tuple(self._slopes(u) or ())
                ramps.setdefault(direction, []).append((start, 2 * c))
            elif not any(
                self._shows(side * c >= 0) and self._bends(part, side) for side in (1, -1)
            ):
                return False
        for direction, pieces in ramps.items():
            # The second derivative in this direction sums over the ramps that have started.
            if any(start.op != "num" for start, _ in pieces):
                return False
            starts = sorted({start.data for start, _ in pieces})
            jumps = (total(c for start, c in pieces if start.data == s) for s in starts)
            least = Term("min", tuple(accumulate(jumps, initial=ZERO)))
            for row, a in zip(hessian, direction):
                for cell, b in zip(row, direction):
                    cell.append(least * a * b)
        matrix = rows(*(vec(*map(total, row)) for row in hessian))
        return self._shows(eigmin(matrix) >= 0)

    def _shows(self, p: Term) -> bool:
        return not p.free and self.unfold(p) is TRUE
