"""Terms with an instance's numbers put in, and all that is rational worked out."""

from collections.abc import Collection
from fractions import Fraction
from functools import reduce
from operator import mul

from verify.kernel.algebra import factors, normal
from verify.kernel.witness import PRECISIONS, Witness
from verify.numeric import balls
from verify.numeric.arrays import TooLarge
from verify.numeric.evaluate import Evaluator
from verify.terms.build import ONE, ZERO, product, quotient, total, vec
from verify.terms.sequences import is_recursive
from verify.terms.sorts import BINDERS, RELATIONS, element, fits
from verify.terms.term import Term, substitute, subterms, term, variable

SHORT = 10**60  # a longer rational keeps its name or its formula


def rational(ev: Evaluator, t: Term) -> Fraction | None:
    """The value of a number, where arithmetic gives it exactly."""
    try:
        with balls.precision(PRECISIONS[0]):
            return balls.rational(ev(t).values[0])
    except TooLarge:
        return None


def size(t: Term) -> int:
    """How many operators `t` has when it is written out."""
    sizes: dict[Term, int] = {}
    for part in subterms(t):
        shown = part.args[1:] if part.op == "named" else part.args
        sizes[part] = 1 + sum(sizes[arg] for arg in shown)
    return sizes[t]


def neat(t: Term) -> Term:
    """A closed form as one fraction of factors, such as sqrt(2)/3."""
    c, found = factors(t)
    parts = list(found)
    for k, (base, e) in enumerate(parts):
        if c < 0 and base.op == "add" and e % 2:  # 1 - log(2), not -(log(2) - 1)
            c, parts[k] = -c, (normal(-base), e)
    return quotient(c, parts)


def _is_zero(t: Term) -> bool:
    if t.op == "mul":
        return ZERO in t.args
    return t is ZERO or (t.op == "vec" and set(t.args) == {ZERO})


def _gathered(op: str, args: list[Term]) -> Term:
    """A sum or a product of numbers, with its constants as one."""
    flat = [part for arg in args for part in (arg.args if arg.op == op else [arg])]
    constants, rest = [a.data for a in flat if a.op == "num"], [a for a in flat if a.op != "num"]
    if op == "add":
        return total([*rest, *[sum(constants)] * bool(sum(constants))])
    c = reduce(mul, constants, Fraction(1))
    rest = [term(abs(c))] * (abs(c) != 1) + rest
    whole = Term("mul", tuple(rest)) if len(rest) > 1 else product(rest)
    return ZERO if not c else whole if c > 0 else -whole


def _reduced(t: Term, args: list[Term]) -> Term:
    """`t` on new arguments. It keeps its value wherever it has one."""
    first, last, scalar = args[0], args[-1], fits(t.sort, "real")
    match t.op:
        case "add" | "mul" if scalar:
            return _gathered(t.op, args)
        case "add":
            return total([a for a in args if not _is_zero(a)] or [first])
        case "mul" | "div" | "pow" if last is ONE:
            return first
        case "mul" if first is ONE:
            return last
        case "div" if scalar and (first is ZERO or (last.op == "num" and last.data)):
            return ZERO if first is ZERO else _gathered("mul", [first, term(1 / last.data)])
        case "neg":
            return first.args[0] if first.op == "neg" else first if _is_zero(first) else -first
        case "dot" if _is_zero(first) or _is_zero(last):
            return ZERO
        case "min" | "max" if len(set(args)) == 1:
            return first
        case "min" if first.op == "max" and args[1:] == [last] and last in first.args:
            return last
        case "pick" if len(set(args[1:])) == 1:
            return last
        case "pick" if first.op == "num" and 1 <= first.data < len(args):
            return args[int(first.data)]
        case "entry" if (
            first.op == "vec" and last.op == "num" and 1 <= last.data <= len(first.args)
        ):
            return first.args[int(last.data) - 1]
    return Term(t.op, tuple(args), t.data)


class Concrete:
    """Rewrites terms on one instance. Functions, and numbers that are not short, keep their
    names."""

    def __init__(self, witness: Witness) -> None:
        self.witness, self._ev = witness, witness.evaluator()
        self._done: dict[tuple[Term, frozenset[Term]], Term] = {}

    def meaning(self, symbol: Term) -> Term:
        """What a knob or a defined symbol is."""
        if symbol in self.witness.point:
            return term(self.witness.point[symbol])
        return self(self.witness.instance.definitions[symbol])

    def closed(self, t: Term, kept: Collection[Term] = ()) -> Term:
        """`t` with every name spelt out, but those of the functions in `kept`."""
        t, made = self(t), self.witness.instance
        names = [x for x in t.free if made.has(x) and not (x in kept and x.sort.startswith("fun "))]
        names = [x for x in names if not is_recursive(made.definitions.get(x, x))]
        if not names:
            return t
        return self(substitute(t, {x: self.closed(self.meaning(x), kept) for x in names}))

    def __call__(self, t: Term, bound: frozenset[Term] = frozenset()) -> Term:
        key = t, bound & t.free
        if key not in self._done:
            value = None if key[1] or t.op == "num" else self._value(t)
            self._done[key] = self._rebuilt(*key) if value is None else value
        return self._done[key]

    def _value(self, t: Term) -> Term | None:
        if t.sort not in ("int", "real", "vector"):
            return None
        try:
            with balls.precision(PRECISIONS[0]):
                found = self._ev(t)
        except TooLarge:
            return None
        entries = []
        for entry in found if t.sort == "vector" else [found]:
            x = balls.rational(entry.values[0])
            if x is None or max(abs(x.numerator), x.denominator) >= SHORT:
                return None
            entries.append(term(x))
        return vec(*entries) if t.sort == "vector" else entries[0]

    def _rebuilt(self, t: Term, bound: frozenset[Term]) -> Term:
        if not t.args:
            return t
        if t.op == "named":
            return self(t.args[0], bound)
        if t.op == "lam":
            return Term("lam", (*t.args[:-1], self(t.args[-1], bound.union(t.args[:-1]))))
        if t.op == "apply" and t.args[0] not in bound:
            f = self.witness.instance.definitions.get(t.args[0], t)
            if f.op == "lam" and not is_recursive(f) and self(f).args[-1].op == "num":
                return self(f).args[-1]
        if t.op in BINDERS:
            x, domain, body = (
                t.args[0],
                self(t.args[1], bound),
                self(t.args[2], bound | {t.args[0]}),
            )
            if body is ZERO and t.op != "forall":
                return ZERO
            # A law on reals may prove to be on integers.
            new = variable(x.name, element(domain.sort))
            return Term(t.op, (new, domain, substitute(body, {x: new})))
        if t.op == "if" and t.args[0].op in RELATIONS and t.args[0].free.isdisjoint(bound):
            test = self._value(Term("if", (t.args[0], ONE, ZERO)))
            if test is not None:
                return self(t.args[1 if test is ONE else 2], bound)
        return _reduced(t, [self(arg, bound) for arg in t.args])
