"""Suggests the condition on which an inequality turns: a factor of its gap, or a bound by 1."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import add, mul
from typing import Any

from flint import fmpz_mpoly_ctx

from verify.scan.trial import Trial
from verify.scan.views import COUNTS
from verify.terms.term import Term, subterms, term
from verify.text.latex.symbols import commands
from verify.text.latex.tree import stem

DEGREE = 8  # the highest power that is multiplied out
TERMS = 6  # of a condition that is worth showing
LENGTHS = {*"DRGL", r"\sigma"}  # nobody supposes that one of these is above or below 1
_STEP_SIZES = {"h"} | commands("eta gamma alpha tau")
_SMALL = commands("eta gamma epsilon varepsilon")


def _is_rational(t: Term) -> bool:
    if t.op == "pow":
        power = t.args[1]
        return power.op == "num" and power.data.denominator == 1 and abs(power.data) <= DEGREE
    return t.op in ("add", "mul", "neg", "div", "num")


def _atoms(t: Term) -> Iterator[Term]:
    if not _is_rational(t):
        yield t
        return
    for arg in t.args:
        yield from _atoms(arg)


def _fraction(t: Term, atoms: dict[Term, Any], one: Any) -> tuple[Any, Any]:
    """A numerator and a denominator."""
    if t in atoms:
        return atoms[t], one
    if t.op == "num":
        return one * t.data.numerator, one * t.data.denominator
    (a, b), *others = (_fraction(arg, atoms, one) for arg in t.args)
    if t.op == "pow":
        n = int(t.args[1].data)
        return (a**n, b**n) if n >= 0 else (b**-n, a**-n)
    for c, d in others:
        a, b = {"add": (a * d + b * c, b * d), "mul": (a * c, b * d), "div": (a * d, b * c)}[t.op]
    return -a if t.op == "neg" else a, b


def _term(monomials: dict[tuple[int, ...], int], atoms: list[Term]) -> Term:
    def monomial(powers: tuple[int, ...], size: int) -> Term:
        factors = [x if n == 1 else x ** int(n) for x, n in zip(atoms, powers) if n]
        return reduce(mul, [term(size)] * (size != 1 or not factors) + factors)

    signed = sorted(monomials.items(), key=lambda pair: pair[1] < 0)
    parts = [monomial(m, c) if c > 0 else -monomial(m, -c) for m, c in signed]
    return reduce(add, parts) if parts else term(Fraction(0))


def needed(trial: Trial) -> Term | None:
    """If just one factor of the gap can change its sign, that it has the right one."""
    gap = trial.high - trial.low
    atoms = list(dict.fromkeys(_atoms(gap)))
    ring = fmpz_mpoly_ctx.get(("x", len(atoms) + 1))
    top, bottom = _fraction(gap, dict(zip(atoms, ring.gens())), ring.constant(1))
    content, factors = (top * bottom).factor()
    sign, open_factors = 1 if content > 0 else -1, []
    for factor, times in factors:
        monomials = {powers: int(c) for powers, c in factor.to_dict().items()}
        seen = set(trial.signs(_term(monomials, atoms))) if times % 2 else set()
        if {-1, 1} <= seen:
            open_factors.append(monomials)
        elif -1 in seen:
            sign = -sign
    if len(open_factors) != 1 or len(open_factors[0]) > TERMS:
        return None
    monomials = {powers: sign * c for powers, c in open_factors[0].items()}
    used = (x for k, x in enumerate(atoms) if any(m[k] for m in monomials))
    plain = all(x.op == "var" or x.op == "sqrt" for x in used)  # or it only says it again
    return _solved(monomials, atoms, trial) if plain else None


def _solved(monomials: dict[tuple[int, ...], int], atoms: list[Term], trial: Trial) -> Term:
    """That a polynomial is nonnegative, if possible as a bound on a step size or other letter."""
    steps = {q.variable for q in trial.quantities if stem(q.node) in _STEP_SIZES}
    letters = [k for k, x in enumerate(atoms) if x in trial.positive]
    for k in sorted(letters, key=lambda k: atoms[k] not in steps):
        slope = {(*m[:k], 0, *m[k + 1 :]): c for m, c in monomials.items() if m[k]}
        sure = all(atoms[j] in trial.positive for m in slope for j, n in enumerate(m) if n)
        one_way = len({c > 0 for c in slope.values()}) == 1
        if sure and one_way and max(m[k] for m in monomials) == 1:
            falling = min(slope.values()) < 0
            rest = {m: c if falling else -c for m, c in monomials.items() if not m[k]}
            bound, by = _term(rest, atoms), _term({m: abs(c) for m, c in slope.items()}, atoms)
            bound = bound if by is term(1) else bound / by
            return atoms[k] <= bound if falling else bound <= atoms[k]
    below, above = ({m: c * way for m, c in monomials.items() if c * way > 0} for way in (-1, 1))
    return _term(below, atoms) <= _term(above, atoms)


def bound_by_one(trial: Trial) -> list[Term]:
    """That a letter, a logarithm or the base of a power is at most 1, or at least 1, if that is
    natural and the inequality then seems true. Nobody supposes it of a norm."""
    stems = {q.variable: stem(q.node) for q in trial.quantities}
    norms = {q.variable for q in trial.quantities if q.kind == "vector" or q.node.op == "norm"}
    parts = list(subterms(trial.low, trial.high))
    letters = [t for t in parts if t in trial.positive and stems[t] not in LENGTHS]
    bases = [t.args[0] for t in parts if t.op == "pow" and t.args[0] not in trial.positive]
    logs = [t for t in parts if t.op == "log"]
    small = [x for x in (*letters, *bases) if stems.get(x) not in COUNTS]
    large = [x for x in (*logs, *bases, *letters) if stems.get(x) not in _SMALL]
    choices = [(x, [x <= 1] if x in trial.nonnegative else [x >= 0, x <= 1]) for x in small]
    for x, bounds in (*choices, *((x, [x >= 1]) for x in large)):
        if x.free and not x.free & norms and trial.assuming(*bounds).seems_true:
            return bounds
    return []
