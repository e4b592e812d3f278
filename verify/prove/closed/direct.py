"""Methods that build a proof in several variables directly, where a search over moves gets lost:
sums of squares, and tangent bounds that lead to them. Each raises `Rejected` if it fails."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from verify.kernel.closed.certificate import Step
from verify.kernel.closed.region import Goal
from verify.kernel.closed.ring import Ring, factorise, summands
from verify.kernel.closed.rules import RULES
from verify.kernel.rejection import Rejected, require
from verify.numeric.arrays import TooLarge
from verify.prove.closed.effort import Effort, root_order, size
from verify.prove.closed.points import Points
from verify.prove.closed.squares.step import Polynomials, evident_term
from verify.prove.closed.tangents import RootSum, tangent_lines
from verify.prove.closed.view import by_name
from verify.terms.build import ONE, ZERO, total
from verify.terms.signs import NEGATIVE, NIL, NONNEGATIVE, NONZERO, POSITIVE
from verify.terms.term import Term

Method = Callable[[Goal], list[Step]]
SMALL = 16  # operators in a goal on which the search is tried before a sum of squares


def _first(g: Goal, methods: Sequence[Method]) -> list[Step]:
    for method in methods:
        with suppress(Rejected):
            return method(g)
    raise Rejected("no method applies")


class Direct:
    """`search` is a short search over moves, for the goals that arise on the way."""

    def __init__(self, effort: Effort, search: Callable[[Goal], list[Step] | None]) -> None:
        self.effort, self._search = effort, search

    def prove_all(self, wanted: Sequence[Goal]) -> list[Step]:
        """The last goal first: the others most often just say that it is defined."""
        try:
            with np.errstate(all="ignore"):
                proofs = [self.prove(g) for g in wanted[::-1]]
        except (ArithmeticError, TooLarge) as error:
            raise Rejected("the numbers are beyond floats") from error
        return [step for proof in proofs[::-1] for step in proof]

    def prove(self, g: Goal) -> list[Step]:
        if g.signs not in (NONNEGATIVE, POSITIVE) or len(g.term.free) < 2:
            return self.aside(g)
        require(self._points(g).side(g.term) == POSITIVE, "the goal seems false")
        return _first(g, [self.tangent_lines, self.root_sum, self.aside])

    def _points(self, g: Goal) -> Points:
        self.effort.spend(3000 * (1 + 4 * list(g.region.facts.values()).count(NIL)))
        points = Points(g.region, by_name(g.term.free | g.region.variables))
        require(points.count, "no point meets the facts")
        return points

    def step(self, g: Goal, step: Step, *methods: Method) -> list[Step]:
        """The step, and proofs of the goals that it leaves: by `methods` for the last ones."""
        self.effort.spend(200 + 12 * size(g.term))
        left = RULES[step[0]](g, *step[1:])
        methods = (*[self.aside] * (len(left) - len(methods)), *methods)
        proofs = [[] if new.evident else m(new) for new, m in zip(left[::-1], methods[::-1])]
        return [step, *(s for proof in proofs[::-1] for s in proof)]

    def _then(self, step: Step, *methods: Method) -> Method:
        return lambda g: self.step(g, step, *methods)

    def search(self, g: Goal) -> list[Step]:
        if (proof := self._search(g)) is None:
            raise Rejected("the search fails")
        return proof

    def aside(self, g: Goal) -> list[Step]:
        """A goal that should be easy."""
        if g.signs == NONZERO and (side := self._points(g).side(g.term)):
            return _first(
                g, [self.search, self._then(("have", g.term, side), self.algebraic, self.search)]
            )
        f = g.region.normal(g.term)
        if size(f) < SMALL or len(f.free) < 2:
            return _first(g, [self.search, self.algebraic])
        return _first(g, [self.algebraic, self.search] if size(f) < 8 * SMALL else [self.algebraic])

    def algebraic(self, g: Goal) -> list[Step]:
        require(g.signs in (NONNEGATIVE, POSITIVE), "not an inequality")
        factors = g.region.form(g.term).factors
        if len(factors) == 1 and factors[0][1] == 1:
            return _first(g, [self.without_root, self.squares, self.without_equation])
        points, weak = self._points(g), g.signs & NIL
        sides = [points.side(f) if n % 2 else NONZERO for f, n in factors]
        require(all(sides), "a factor changes sign")
        signs = [s | (NIL if n < 0 else weak) for s, (_, n) in zip(sides, factors)]
        return self.step(g, ("factors", signs))

    def squares(self, g: Goal) -> list[Step]:
        identity = Polynomials(g).identity(self.effort)
        self.effort.spend(40 * size(whole := evident_term(g, identity)))
        compare = self._then(("compare", whole), self.search, self.search)
        if g.region.shows(identity.multiplier, NONZERO):
            return compare(g)
        return self.step(g, ("cases", identity.multiplier, POSITIVE), compare, self.search)

    def without_equation(self, g: Goal) -> list[Step]:
        """Solves an equation for a variable. A linear one has been used in full already."""
        for x in by_name(g.region.variables)[::-1]:
            for end, signs in g.region.bounds(x):
                if (
                    signs == NIL
                    and x.sort == "real"
                    and any(n < 0 for _, n in factorise(end).factors)
                ):
                    return self.step(g, ("substitute", x, end), self.algebraic)
        raise Rejected("no equation can be solved")

    def without_root(self, g: Goal) -> list[Step]:
        """Raises both sides to a power, if the goal compares a rational term with one root."""
        f = g.region.normal(g.term)
        rooted = [(c * m) for c, m in summands(f) if root_order(m) > 1]
        root = g.region.normal(total(rooted))
        rest, order = g.region.normal(f - root), root_order(root)
        require(order > 1 and root_order(g.region.normal(root**order)) == 1, "not one root")
        require(root_order(rest) == 1, "not one root")
        points = self._points(g)
        larger, smaller = (root, -rest) if points.side(root) == POSITIVE else (rest, -root)
        require(points.side(larger) == POSITIVE, "both sides change sign")
        powers = self._then(("powers", larger, order), self._raised)
        if points.side(smaller) == POSITIVE:
            return powers(g)
        return self.step(g, ("cases", smaller, NEGATIVE), self.aside, powers)

    def _raised(self, g: Goal) -> list[Step]:
        """Restates the goal without the roots that cancel, which would split its factors."""
        ring = Ring(f := g.region.normal(g.term))
        top, bottom = map(ring.term, ring.fraction(f))
        plain = g.region.normal(top / bottom)
        require(root_order(plain) == 1, "a root is left")
        return self.algebraic(g) if plain is f else self.step(g, ("compare", plain), self.algebraic)

    def root_sum(self, g: Goal) -> list[Step]:
        roots = RootSum(g, self._points(g))
        for left, lost in roots.relaxations(self.effort)[:2]:
            excess = self._then(("compare", lost), self.search, self.search)
            tangents = self._then(("compare", left), excess, self.algebraic)
            whole = (
                tangents if roots.bound is ONE else self._then(("divide", roots.bound), tangents)
            )
            with suppress(Rejected):
                return self._off_the_ends(whole, g)
        raise Rejected("no weights were found")

    def _off_the_ends(self, method: Method, g: Goal) -> list[Step]:
        """Takes apart the cases in which a variable is zero, where a tangent may be vertical."""
        for x in by_name(g.term.free):
            if g.region.signs(x) == NONNEGATIVE:
                at_zero = self._then(("substitute", x, ZERO), self._smaller)
                return self.step(
                    g, ("cases", x, POSITIVE), partial(self._off_the_ends, method), at_zero
                )
        return method(g)

    def _smaller(self, g: Goal) -> list[Step]:
        return _first(g, [self.search, self.root_sum, self.algebraic])

    def tangent_lines(self, g: Goal) -> list[Step]:
        for lemmas in tangent_lines(g, self._points(g)):
            with suppress(Rejected):
                return self.step(
                    g, ("compare", total(lemmas)), self.search, partial(self._each, lemmas, 0)
                )
        raise Rejected("no tangent lies below")

    def _each(self, lemmas: list[Term], done: int, g: Goal) -> list[Step]:
        """Proves each lemma in its one variable, and adds them."""
        if done == len(lemmas):
            return self.step(
                g, ("compare", total(map(g.region.normal, lemmas))), self.search, self.search
            )
        rest = partial(self._each, lemmas, done + 1)
        return self.step(g, ("have", lemmas[done], NONNEGATIVE), self._alone, rest)

    def _alone(self, g: Goal) -> list[Step]:
        others = by_name(g.region.variables - g.term.free)
        return self.step(g, ("forget", others[0]), self._alone) if others else self.search(g)
