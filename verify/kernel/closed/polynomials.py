"""The question that is put to z3: polynomials in atoms, of which it is told only true things."""

from functools import reduce
from operator import eq, ge, gt, le, lt, mul, ne
from typing import Any

from verify.kernel.closed.region import Region
from verify.kernel.closed.ring import Polynomial, Ring
from verify.numeric import balls
from verify.numeric.intervals import outward
from verify.numeric.smt import answer_to
from verify.terms import signs as sign
from verify.terms.term import Term, subterms

MOST_EFFORT = 20_000_000  # that a certificate may name
# Versions of z3 count effort differently, so a check allows far more than the search needed.
CHECK_EFFORT, CHECK_SECONDS = 2_000_000_000, 60
COMPARISONS = {
    sign.NEGATIVE: lt,
    sign.NONPOSITIVE: le,
    sign.NIL: eq,
    sign.NONZERO: ne,
    sign.NONNEGATIVE: ge,
    sign.POSITIVE: gt,
}


def _known(atom: Term) -> list[tuple[Term, int]]:
    """Polynomial facts that tie an atom to its arguments."""
    u = atom.args[0]
    match atom.op:
        case "abs":
            return [(atom**2 - u**2, sign.NIL)]
        case "max" | "min":
            gaps = [atom - a if atom.op == "max" else a - atom for a in atom.args]
            return [(reduce(mul, gaps), sign.NIL), *((gap, sign.NONNEGATIVE) for gap in gaps)]
        case "floor":
            return [(u - atom, sign.NONNEGATIVE), (atom + 1 - u, sign.POSITIVE)]
    return []


def ask(region: Region, whole: bool, effort: int, seconds: int) -> tuple[str, int]:
    """z3's answer, "unsat" if the facts cannot all hold, and the effort that it used.

    `whole` keeps integers whole. If the `seconds` pass, the answer is "timeout".
    """
    if region.empty:
        return "unsat", 0
    import z3

    facts = list(region.facts.items())
    facts += [fact for t in subterms(*region.facts) if t.args for fact in _known(t)]
    ring = Ring(*(t for t, _ in facts))
    fractions = [(*ring.fraction(t), signs) for t, signs in facts]
    ranges = [(region.signs(atom), _ends(region, atom)) for atom in ring.generators]

    def posed(context: Any) -> Any:
        unknowns = [
            z3.ToReal(z3.Int(i, context)) if whole and atom.sort == "int" else z3.Real(i, context)
            for i, atom in enumerate(ring.generators)
        ]

        def number(q: Any) -> Any:
            return z3.RealVal(str(q), context)

        def polynomial(p: Polynomial) -> Any:
            return z3.Sum(
                number(0),
                *(
                    reduce(mul, [x for x, n in zip(unknowns, ns) for _ in range(n)], number(c))
                    for ns, c in p.terms()
                ),
            )

        def has(y: Any, signs: int) -> Any:
            return COMPARISONS[signs](y, number(0)) if signs in COMPARISONS else signs == sign.ANY

        solver = z3.Solver(ctx=context) if whole else z3.Tactic("qfnra-nlsat", context).solver()
        solver.add(*(polynomial(p) == 0 for p in ring.relations))
        for top, bottom, signs in fractions:
            solver.add(has(polynomial(top * bottom), signs), polynomial(bottom) != 0)
        for x, (signs, ends) in zip(unknowns, ranges):
            solver.add(has(x, signs))
            for end, side in ends:
                solver.add(has(x - number(end), side))
        return solver

    return answer_to(posed, z3.Context(), effort, seconds)


def _ends(region: Region, atom: Term) -> list[tuple[Any, int]]:
    """Rational bounds on an atom, each with the sign of the atom less that bound."""
    span = region.enclose(atom)
    with balls.precision(24 if atom.free else 80):
        ends = outward(+span[0], +span[1])
    sides = zip(ends, (sign.NONNEGATIVE, sign.NONPOSITIVE))
    return [(balls.rational(end), side) for end, side in sides if 2.0**-100 < abs(end) < 2**100]
