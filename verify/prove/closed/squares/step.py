"""A term that equals a goal's polynomial, and whose sign is evident as it is written."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from flint import fmpq_mpoly_ctx

from verify.kernel.closed.region import Goal
from verify.kernel.closed.ring import Polynomial, Ring
from verify.kernel.rejection import Rejected, require
from verify.kernel.ring import limit, multiply, rational
from verify.prove.closed.effort import Effort
from verify.prove.closed.squares.problem import Problem, by_degree, divided, homogenised
from verify.prove.closed.squares.program import Square, squares
from verify.terms.build import ONE, total
from verify.terms.signs import NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from verify.terms.term import Term, term

MOST_ATOMS = 7


class Identity(NamedTuple):
    """`multiplier` times the polynomial is the sum of the `squares` and of the `zeros`."""

    multiplier: Term
    squares: list[Term]
    zeros: list[Term]


class _Known(NamedTuple):
    written: Term  # as the region knows its sign
    value: Polynomial


class Polynomials:
    """A goal and its facts as polynomials in atoms, with one more variable, `unit`, that stands for
    1 and makes them homogeneous."""

    def __init__(self, g: Goal) -> None:
        region, f = g.region, g.region.normal(g.term)
        facts = {
            t: s for t, s in region.facts.items() if s | NIL in (NIL, NONNEGATIVE, NONPOSITIVE)
        }
        self.ring = ring = Ring(f, *facts)
        limit(len(ring.generators), MOST_ATOMS)
        self.context = fmpq_mpoly_ctx.get(("x", len(ring.generators) + 1), "lex")
        self.unit = self.context.gens()[-1]
        top, bottom = ring.fraction(f)
        require(top and bottom.is_one(), "not a polynomial")
        self.target = self._lifted(top)
        self.relations = [self._lifted(r) for r in ring.relations]
        self.conditions: list[_Known] = []
        self.equations: list[_Known] = []
        for t, signs in [*((x, region.signs(x)) for x in ring.generators), *facts.items()]:
            top, bottom = ring.fraction(t)
            if bottom.is_one() and not top.is_constant():
                self._know(t, self._lifted(top), signs)

    def _lifted(self, p: Polynomial) -> Polynomial:
        return self.context.from_dict({(*ns, 0): c for ns, c in p.terms()})

    def _know(self, t: Term, p: Polynomial, signs: int) -> None:
        if signs == NIL:
            self.equations.append(_Known(t, p))
        elif within(signs, NONPOSITIVE):
            self._know(-t, -p, NONNEGATIVE)
        elif within(signs, NONNEGATIVE) and not self._is_plain(p):
            self.conditions.append(_Known(t, p))

    def _is_plain(self, p: Polynomial) -> bool:
        """Whether each of its terms is nonnegative, by the signs of the atoms."""
        signed = [any(x == known.value for known in self.conditions) for x in self.context.gens()]
        return all(
            c > 0 and all(s or n % 2 == 0 for s, n in zip(signed, ns)) for ns, c in p.terms()
        )

    def _term(self, p: Polynomial) -> Term:
        """With 1 for the unit."""
        plain = p.subs({len(self.ring.generators): 1})
        parts = self.ring.monomials(plain)
        return total(
            multiply([term(c), m]) if c > 0 else -multiply([term(-c), m]) for c, m in parts
        )

    def _filled(self, p: Polynomial) -> Polynomial:
        """With each term brought up to the full degree by powers of the unit."""
        degree = int(p.total_degree())
        return sum(part * self.unit ** (degree - n) for n, part in by_degree(p).items())

    def _homogeneous(self) -> Iterator[tuple[Problem, list[_Known], Polynomial]]:
        """Problems, each with its conditions and with what it has multiplied the target by.

        An equation between two homogeneous sides can make up the degrees, and is then used up.
        """
        zeros, one = [*(e.value for e in self.equations), *self.relations], self.unit**0
        if len(zeros) == 1 and len(sides := by_degree(zeros[0])) == 2:
            low, high = (sides[n] for n in sorted(sides))
            low, high = low / low.leading_coefficient(), -high / low.leading_coefficient()
            if self._is_plain(low) and (found := homogenised(self.target, high, low)) and found[0]:
                kept = [k for k in self.conditions if len(by_degree(k.value)) == 1]
                yield Problem(found[0], tuple(k.value for k in kept), ()), kept, found[1]
        plain = self.target, *(k.value for k in self.conditions), *zeros
        target, *rest = map(self._filled, plain)
        known = [_Known(k.written, p) for k, p in zip(self.conditions, rest)]
        if any(p.degrees()[-1] > 0 for p in (target, *rest)):
            known.append(_Known(ONE, self.unit))
        equations = tuple(rest[len(self.conditions) :])
        yield Problem(target, tuple(k.value for k in known), equations), known, one

    def _multipliers(self, problem: Problem) -> list[Polynomial]:
        """A nonnegative polynomial may be a sum of squares only after one of these raises its
        degree."""
        if problem.equations and self.unit in problem.conditions:
            return [self.unit**n for n in range(3)]
        signed = all(x in problem.conditions for x in problem.variables)
        size = sum(x if signed else x * x for x in problem.variables)
        more = [self.unit] if self.unit in problem.conditions and not signed else []
        return [size**0, *more, size, *([size**2] if signed else [])]

    def identity(self, effort: Effort) -> Identity:
        for problem, known, factor in self._homogeneous():
            for multiplier in self._multipliers(problem):
                with suppress(Rejected, np.linalg.LinAlgError):
                    found = squares(problem.times(multiplier), effort)
                    return self._written(problem, known, factor * multiplier, found)
        raise Rejected("no sum of squares was found")

    def _written(
        self, problem: Problem, known: list[_Known], multiplier: Polynomial, found: list[Square]
    ) -> Identity:
        parts, rest = [], multiplier * self.target
        for chosen, c, root in found:
            rest -= c * problem.product(chosen) * root**2
            square = ONE if (inner := self._term(root)) is ONE else inner**2
            parts.append(multiply([term(rational(c)), *(known[i].written for i in chosen), square]))
        zeros = [*(e.value for e in self.equations), *self.relations]
        quotients, _ = divided(rest.subs({len(self.ring.generators): 1}), zeros)
        multiples = [self._term(q) * e.written for q, e in zip(quotients, self.equations) if q]
        return Identity(self._term(multiplier), parts, multiples)


def evident_term(g: Goal, identity: Identity) -> Term:
    """What to compare the goal with. For a strict goal, it leaves out a square that is positive."""
    parts = identity.squares
    if g.signs == POSITIVE:
        spare = next((t for t in parts[::-1] if g.region.shows(t, POSITIVE)), None)
        require(spare is not None, "no square is positive")
        parts = [t for t in parts if t is not spare]
    whole = total([*parts, *identity.zeros])
    return whole if identity.multiplier is ONE else whole / identity.multiplier
