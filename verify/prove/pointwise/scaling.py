"""An inequality at a point with real powers, as in Hölder's, is shown at norm 1."""

from collections.abc import Sequence
from contextlib import suppress

from verify.kernel.algebra import normal
from verify.kernel.checker import Fact, gap
from verify.kernel.rejection import Rejected
from verify.prove.numbers import BUDGET, in_general, shown
from verify.prove.proof import Proof
from verify.prove.sampling import Variables, replaced
from verify.terms.abstraction import is_closed_form
from verify.terms.build import ONE, unnamed
from verify.terms.term import Term, substitute


def has_real_power(summand: Term) -> bool:
    return (t := unnamed(summand)).op == "pow" and t.args[1].op != "num"


def at_norm_one(
    p: Proof, goal: Term, powers: Sequence[tuple[Term, Term]], count: Term, steps: Sequence[Fact]
) -> Fact:
    """`powers` are totals, each with its summand z^e. With A^e for the total and A u for z, the A
    cancel. If the `count` of summands matters, A^e stands for their average."""
    bases = [unnamed(summand).args[0] for _, summand in powers]
    sizes = {z.args[0]: z for z in bases if z.op == "abs"}
    for sign in (1, -1) if sizes else ():
        signed = {x: sign * z if z is bases[0] and sign < 0 else z for x, z in sizes.items()}
        stronger = replaced(goal, signed | {z: z for z in bases})
        with suppress(Rejected):
            if stronger is not goal:
                first = shown(p, normal(gap(goal) - gap(stronger)) >= 0)
                rest = _with_zeros(p, stronger, powers, count, steps)
                return p.step("combine", goal, 1, 1, by=[first, rest])
    return _with_zeros(p, goal, powers, count, steps)


def _with_zeros(
    p: Proof, goal: Term, powers: Sequence[tuple[Term, Term]], count: Term, steps: Sequence[Fact]
) -> Fact:
    """A total that may be 0 is then too plain to need scaling."""
    for whole, _ in powers:
        try:
            p.prove(whole > 0)
        except Rejected:
            with p.suppose(whole > 0):
                usual = _with_zeros(p, goal, powers, count, steps)
            with p.suppose(whole <= 0):
                return p.either(whole > 0, usual, shown(p, goal, *steps))
    return _scaled(p, goal, powers, count if count in Variables().plain(goal).free else ONE, steps)


def _scaled(
    p: Proof, goal: Term, powers: Sequence[tuple[Term, Term]], count: Term, steps: Sequence[Fact]
) -> Fact:
    change, values, given = dict[Term, Term](), dict[Term, Term](), list[Term]()
    for k, (whole, summand) in enumerate(powers):
        (z, e), norm, u = unnamed(summand).args, p.new(f"A{k + 1}"), p.new(f"u{k + 1}")
        change[unnamed(whole)] = norm**e if count is ONE else count * norm**e
        values[norm] = (whole if count is ONE else whole / count) ** (1 / e)
        change |= {values[norm]: norm} if count is ONE else {}
        given.append(norm > 0)
        if z not in change:
            change[z], values[u] = norm * u, z / values[norm]
            given.append(u >= 0)
    general = replaced(goal, change)
    names = Variables().plain
    moved = [new for f in steps if (new := replaced(f.says, change)) is not f.says]
    given += [q for q in moved if is_closed_form(q) or names(q).free <= names(general).free]
    facts = [shown(p, substitute(q, values), *steps) for q in given]

    scaled: list[Fact] = []

    def proof(*supposed: Fact) -> Fact:
        scaled.append(shown(p, general, *supposed, budget=3 * BUDGET))
        return scaled[0]

    fact = in_general(p, general, given, values, *facts, by=proof)
    p.line("closed-form inequality, for a norm A and an entry A*u", scaled[0])
    return shown(p, goal, fact)
