"""Whether a closed form is defined and true for all values of its variables.

z3 is asked about polynomials, with abs, min, max, conditionals and roots as they are. Any other
part is a new variable, of which it is told only true things.
"""

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from typing import Any

from flint import arb

from verify.kernel.closed.certificate import goals
from verify.kernel.closed.ring import factorise
from verify.kernel.rejection import Rejected
from verify.numeric import balls
from verify.numeric.enclosures import Enclosures
from verify.numeric.evaluate import Evaluator
from verify.numeric.smt import answer_to
from verify.terms.build import ZERO, all_of, eq, implies, total
from verify.terms.defined import conditions
from verify.terms.operators import FUNCTIONS, Span
from verify.terms.signs import plainly_nonnegative
from verify.terms.term import Term, subterms

EFFORT, SECONDS = 1_000_000, 5  # for one question; the first is in z3's resource units
MOST_DEGREE = 16  # a higher power or root is a new variable
_CONTEXTS: list[Any] = []  # of z3, to use again: making one takes longer than most questions
_NAMES = {"add": "+", "neg": "-", "mul": "*", "div": "/", "if": "ite", "and": "and"}
_NAMES |= {"implies": "=>", "le": "<=", "lt": "<", "eq": "=", "ne": "distinct"}


def _number(q: Fraction) -> str:
    top, bottom = (str(balls.exact(abs(n))) for n in q.as_integer_ratio())
    return f"(- (/ {top}.0 {bottom}.0))" if q < 0 else f"(/ {top}.0 {bottom}.0)"


def _raised(x: str, n: int) -> str:
    power = f"(* 1.0 1.0{f' {x}' * abs(n)})"
    return power if n >= 0 else f"(/ 1.0 {power})"


def _exponent(t: Term) -> Fraction | None:
    e = Fraction(1, 2) if t.op == "sqrt" else t.args[1].data if t.op == "pow" else None
    small = isinstance(e, Fraction) and max(abs(e.numerator), e.denominator) <= MOST_DEGREE
    return e if small else None


def _formula(t: Term, args: list[str]) -> str | None:
    if t.op == "num":
        return _number(t.data)
    if t.op in _NAMES:
        return f"({_NAMES[t.op]} {' '.join(args)})"
    if t.op == "abs":
        return f"(ite (< {args[0]} 0.0) (- {args[0]}) {args[0]})"
    if t.op in ("min", "max"):
        best, beats = args[0], "<" if t.op == "min" else ">"
        for arg in args[1:]:
            best = f"(let ((best {best})) (ite ({beats} {arg} best) {arg} best))"
        return best
    e = _exponent(t)
    return _raised(args[0], int(e)) if e is not None and e.denominator == 1 else None


def _known(t: Term, x: str, args: list[str]) -> str:
    """What is true of a part that is a new variable x. Some x meets it, whatever the `args` are."""
    if (e := _exponent(t)) is not None:
        root = f"(= {_raised(x, e.denominator)} {_raised(args[0], e.numerator)})"
        known = f"(and (>= {x} 0.0) {root})"
        if e > 0 and plainly_nonnegative(t.args[0]):
            return known
        return f"(=> ({'>=' if e > 0 else '>'} {args[0]} 0.0) {known})"
    value = balls.NAN if t.free else arb(Evaluator(Enclosures, {}, {})(t).values[0])
    if 1e-300 < abs(value) < 1e300:
        with balls.precision(100):
            low, high = balls.rational(value.lower()), balls.rational(value.upper())
        return "true" if low is None or high is None else f"(<= {_number(low)} {x} {_number(high)})"
    if t.op == "pow":
        return f"(and (=> (>= {args[0]} 0.0) (>= {x} 0.0)) (=> (> {args[0]} 0.0) (> {x} 0.0)))"
    if t.op in ("floor", "ceil"):
        short = f"(- {args[0]} {x})" if t.op == "floor" else f"(- {x} {args[0]})"
        return f"(and (<= 0.0 {short}) (< {short} 1.0))"
    least, most, is_open = FUNCTIONS[t.op].values if t.op in FUNCTIONS else Span()
    ends = [_number(Fraction(least))] if least is not None else []
    ends += [x] + ([_number(Fraction(most))] if most is not None else [])
    return f"({'<' if is_open else '<='} {' '.join(ends)})" if len(ends) > 1 else "true"


def _counterexample_wanted(p: Term) -> str:
    """In the SMT-LIB language. Each part has a name, so what is shared is written once."""
    names: dict[Term, str] = {}
    lines = []
    for t in subterms(p):
        names[t] = x = f"t{len(names)}"
        args = [names[arg] for arg in t.args]
        if (formula := _formula(t, args)) is not None:
            lines.append(f"(define-fun {x} () {'Bool' if t.sort == 'prop' else 'Real'} {formula})")
        else:
            lines.append(f"(declare-const {x} Real) (assert {_known(t, x, args)})")
    return "\n".join([*lines, f"(assert (not {names[p]}))"])


def _is_linear(t: Term) -> bool:
    """Whether a part keeps a formula piecewise linear, for which z3 has a faster method."""
    if t.op == "mul":
        return sum(arg.op != "num" for arg in t.args) < 2
    return t.args[1].op == "num" if t.op == "div" else _exponent(t) is None


def _z3_agrees(p: Term) -> bool:
    import z3

    question, linear = _counterexample_wanted(p), all(map(_is_linear, subterms(p)))

    def posed(context: Any) -> Any:
        solver = z3.SimpleSolver(context) if linear else z3.Tactic("qfnra-nlsat", context).solver()
        solver.from_string(question)
        return solver

    context = _CONTEXTS.pop() if _CONTEXTS else z3.Context()
    answer = answer_to(posed, context, EFFORT, SECONDS)[0]
    if answer in ("sat", "unsat"):
        _CONTEXTS.append(context)
    return answer == "unsat"


def _is_identity(p: Term) -> bool:
    """Whether `p` concludes that two terms with one normal form are equal, or in order."""
    while p.op == "implies":
        p = p.args[1]
    if p.op == "and":
        return all(map(_is_identity, p.args))
    if any(t.op == "if" for t in subterms(p)):  # whose branches may divide by zero
        return False
    with suppress(Rejected):
        return p.op in ("eq", "le") and not factorise(p.args[1] - p.args[0]).constant
    return False


def _is_plain(p: Term) -> bool:
    while p.op == "implies":
        p = p.args[1]
    return p.op == "le" and p.args[0] is ZERO and plainly_nonnegative(p.args[1])


def _is_evident(p: Term) -> bool:
    """By the enclosures and identities of the closed-form checker, with no step of proof. A single
    variable is taken sign by sign, which lets powers of it be simplified."""
    cases = [[q] for x in p.free for q in (x < 0, eq(x, 0), x > 0)] if len(p.free) == 1 else [[]]
    with suppress(Rejected):
        return not any(goals(p, case) for case in cases)
    return False


def _summands(t: Term) -> list[Term]:
    first, last = (t.args or [t])[0], (t.args or [t])[-1]
    if t.op == "neg":
        return [-part for part in _summands(first)]
    if t.op == "mul" and len(t.args) == 2 and not first.free:
        return [first * part for part in _summands(last)]
    if t.op == "div" and not last.free:
        return [part / last for part in _summands(first)]
    return [part for arg in t.args for part in _summands(arg)] if t.op == "add" else [t]


def _separated(p: Term) -> list[Term]:
    """Statements that together give `p`: an inequality is cut into sums with no common variable."""
    if p.op == "implies":
        return [implies(p.args[0], part) for part in _separated(p.args[1])]
    if p.op != "le":
        return [q for part in p.args for q in _separated(part)] if p.op == "and" else [p]
    groups: list[Term] = []
    for t in _summands(p.args[1] - p.args[0]):
        linked = [g for g in groups if g.free & t.free or g.free == t.free]
        groups = [*(g for g in groups if g not in linked), total([*linked, t])]
    return [group >= 0 for group in groups]


@lru_cache(maxsize=5000)
def shown(p: Term) -> frozenset[str] | None:
    """What it takes on trust that `p` is always defined and true; None if that is not shown."""
    wanted = [*conditions(p), *[p] * (not _is_identity(p))]
    wanted = [q for q in wanted if not (_is_plain(q) if q.free else _is_evident(q))]
    if not wanted:
        return frozenset()
    parts = _separated(p) if p in wanted else []
    apart = [all_of(*(q for q in wanted if q is not p), part) for part in parts]
    if (len(parts) > 1 and all(map(_z3_agrees, apart))) or _z3_agrees(all_of(*wanted)):
        return frozenset(["z3"])
    return frozenset() if _is_evident(p) else None
