"""Moves that bring in a known bound or a property of one function, or that combine conditions."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations

from verify.kernel.closed.ring import coefficients, summands
from verify.kernel.closed.rules import chord_gap
from verify.prove.closed.effort import root_order
from verify.prove.closed.roots import roots
from verify.prove.closed.view import Move, View, atoms, by_name, is_algebraic
from verify.terms.build import ONE
from verify.terms.defined import whole_exponents
from verify.terms.signs import NEGATIVE, NIL, NONNEGATIVE, NONPOSITIVE, POSITIVE, within
from verify.terms.term import Term, fresh, replace, subterms, variable


def given_roots(v: View) -> Iterator[Move]:
    """Where an equation such as c^3 = x + 1 names a root, the root takes the place of the name.
    Polynomials are better left as they are, for z3."""
    equations = [t for t, signs in v.region.facts.items() if signs == NIL]
    for t in equations if len(equations) > 1 and not all(map(is_algebraic, v.atoms)) else ():
        for x in by_name(t.free & v.f.free):
            row = coefficients(t).get(x, {})
            named = len(row) == 2 and min(row) == 0 and max(row) > 1 and x.sort == "real"
            if (
                named
                and sum(x in e.free for e in equations) == 1
                and v.region.shows(x, NONNEGATIVE)
            ):
                yield [("substitute", x, (-row[0] / row[max(row)]) ** Fraction(1, max(row)))]


def by_powers_of_constants(v: View) -> Iterator[Move]:
    """A variable against a root of a number, such as x >= 57^(1/3), is compared by their powers."""
    parts = summands(v.f) if v.in_one_variable and not v.atoms else ()
    if len(parts) == 2 and (order := root_order(v.f)) > 1 and parts[0][0] * parts[1][0] < 0:
        c, larger = max(parts, key=lambda part: part[0])
        yield [("powers", c * larger, order)]


def by_both_branches(v: View) -> Iterator[Move]:
    """|u| <= b says that u <= b and -u <= b. Neither needs to know where u changes sign."""
    for t in reversed(list(subterms(v.goal.term))):
        if t.op == "abs" and t.free and v.samples.changes_sign(u := t.args[0]):
            branches = [replace(v.goal.term, {t: value}) for value in (u, -u)]
            if not any(v.samples.refute(b, v.goal.signs) for b in branches):
                yield [*(("have", b, v.goal.signs) for b in branches), ("cases", u, NEGATIVE)]
                return


def by_trigonometric_bounds(v: View) -> Iterator[Move]:
    """Puts 1, -1, or for a sine its argument, in the place of a sine or a cosine."""
    for atom in (a for a in v.atoms if a.op in ("sin", "cos")):
        for bound in (ONE, -ONE, *(atom.args if atom.op == "sin" else ())):
            simpler = replace(v.f, {atom: bound})
            if v.samples.side(v.f - simpler) == POSITIVE == v.samples.side(simpler):
                yield [("compare", simpler)]


def by_written_angles(v: View) -> Iterator[Move]:
    """In one variable: an angle such as (x + pi)/4 becomes the variable, since the normal form has
    no exact value for the sine of x/4 where it has one for this."""
    (x,), u = v.variables, v.new_variable("u")
    for t in subterms(v.goal.term) if x.sort == "real" else ():
        if t.op in ("sin", "cos") and t.free and not atoms(angle := v.region.normal(t.args[0])):
            parts = summands(angle)
            if len(parts) == 2 and any(m is x and q.denominator > 1 for q, m in parts):
                yield from (
                    [("let", u, angle), ("substitute", x, r)] for r in roots(v.region, angle - u, x)
                )
                return


def by_chained_conditions(v: View) -> Iterator[Move]:
    """From a <= |u| and |u| <= b, keeps just a <= b."""
    signed = {
        t: t if within(signs, NONNEGATIVE) else -t
        for t, signs in v.region.facts.items()
        if within(signs, NONNEGATIVE) or within(signs, NONPOSITIVE)
    }
    for s, t in permutations(signed, 2):
        for atom in (a for a in atoms(s) if a.op == "abs" and a not in v.atoms):
            rows = [coefficients(signed[f]).get(atom, {}) for f in (s, t)]
            if all(max(row, default=0) == 1 and row[1].op == "num" for row in rows):
                up, down = (row[1] for row in rows)
                if up.data > 0 > down.data:
                    chained = -down * signed[s] + up * signed[t]
                    yield [("have", chained, NONNEGATIVE), ("drop", s), ("drop", t)]


def by_whole_powers(v: View) -> Iterator[Move]:
    """Names a power of integers, such as 2^n, as an integer. An even exponent is twice one."""
    n = fresh(variable("whole", "int"), v.goal.term, *v.region.variables)
    written = list(subterms(v.goal.term))
    exponents = {t.args[1] for t in written if t.op == "pow"}
    for t in written if n.name == "whole" else ():  # one such name is enough
        if t.op == "pow" and t.args[1].free and t.sort != "int" and whole_exponents(t) is not None:
            base, power = t.args
            if t not in exponents:
                named = {v.region.normal(t): n}
                facts = [(replace(f, named), s) for f, s in v.region.facts.items()]
                restated = [("have", f, signs) for f, signs in facts if n in f.free]
                if restated:
                    yield [("integer", n, t), *restated, ("rewrite", t, n)]
            elif base.op == "num":
                yield [("integer", n, base ** (power - 1)), ("rewrite", t, base * n)]


def by_log_convexity(v: View) -> Iterator[Move]:
    """Bounds a ratio of two gammas whose arguments differ by at most 1."""
    gammas = [a for a in v.atoms if a.op == "gamma"]
    for first, second in permutations(gammas, 2) if len(gammas) == 2 else ():
        a, x, row = first.args[0], second.args[0], coefficients(v.f).get(second, {})
        if set(row) != {0, 1} or (v.samples.signs(x - a) | v.samples.signs(a + 1 - x)) & NEGATIVE:
            continue
        below = v.samples.side(row[1]) == POSITIVE  # gamma(x) is to be bounded from below
        ends: tuple[Term, Term, Term] = (x, a + 1, x + 1) if below else (a, x, a + 1)
        side = row[1] * second if below else row[0]
        yield [("chord", *ends), ("logarithms", side), ("compare", chord_gap(*ends))]
